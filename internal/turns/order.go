package turns

import (
	"cmp"
	"context"
	"errors"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/agent/queue"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
)

// ErrWaiting means that the topic's turn is in a provider's queue. That can take a day, so the caller frees
// what memory it can, and returns. Account.WhenReady calls it back.
var ErrWaiting = queue.ErrWaiting

var errNotOrdered = errors.New("the turn is in no queue")

// An order is a turn that waits in a provider's queue.
type order struct {
	*queue.Order
	reservation
	began time.Time
}

// Waiting reports whether the topic's last call of Next ended with ErrWaiting.
func (a *Account) Waiting() bool { return a.order != nil }

// WhenReady follows ErrWaiting. It releases the topic's work slot, and calls resume in a new goroutine
// once it is worth calling Next again and the topic has a work slot.
func (a *Account) WhenReady(resume func()) {
	slot := a.slot
	slot.pauseWork()
	a.order.Notify(func() { slot.pacer.ready <- readyTopic{slot, resume} })
}

// placeOrder is Buy for a topic's turn that goes to the queue.
func (a *Account) placeOrder(ctx context.Context, turn agent.Turn, step history.Step) (Receipt, error) {
	p, t := a.payer, a.topic
	reserved, err := a.reserve(ctx, &turn)
	if err != nil {
		return Receipt{}, err
	}
	a.slot.endStart()
	if p.Stops.Forbids(step) { // the run may have stopped during the wait
		reserved.settle(agent.Reply{})
		return Receipt{}, ErrStopping
	}
	placed, err := p.queue.Place(turn, ledger.Origin{
		Path:   t.Path,
		Number: t.Turns,
		Sheet:  p.w.SheetName,
		Named:  t.Selection != topic.NotNamed,
		Redo:   t.Selection == topic.NamedForRedo && t.Draft == nil,
	})
	if err != nil {
		reserved.settle(agent.Reply{})
		return Receipt{}, err
	}
	a.order = &order{Order: placed, reservation: reserved, began: p.w.Now()}
	return a.collect(ctx, turn)
}

// collect returns the reply to a turn that this run or an earlier one has ordered, or else errNotOrdered.
func (a *Account) collect(ctx context.Context, turn agent.Turn) (r Receipt, err error) {
	if a.order == nil {
		a.order = a.payer.inherit(turn)
	}
	o := a.order
	switch {
	case o == nil:
		return r, errNotOrdered
	case a.slot.paced():
		r.Reply, err = o.Reply(turn)
	default:
		r.Reply, err = o.Await(ctx, turn)
	}
	if errors.Is(err, ErrWaiting) {
		return r, err
	}
	a.order = nil
	o.settle(r.Reply)
	if errors.Is(err, queue.ErrLost) {
		return r, errNotOrdered
	}
	r.Took = a.payer.w.Now().Sub(o.began)
	return r, cmp.Or(o.checkCut(r.Reply), err)
}

// inherit returns an earlier run's order of the turn, or nil. That run reserved it,
// so it neither waits for this run's budget nor counts against it.
func (p *Payer) inherit(turn agent.Turn) *order {
	if p.queue == nil {
		return nil
	}
	inherited := p.queue.Inherit(turn)
	if inherited == nil {
		return nil
	}
	prepaid := reservation{settle: func(reply agent.Reply) { p.addPrepaid(reply.Usage) }}
	return &order{Order: inherited, reservation: prepaid, began: p.w.Now()}
}
