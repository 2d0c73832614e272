package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/storage/ledger"
)

// An Order is a turn whose answer is to come from the queue. It holds no prompt, so thousands can wait at once:
// whoever asks for the reply words the turn again. One goroutine at a time uses an Order.
type Order struct {
	q         *Queue
	request   *request // the latest try
	inherited bool     // an earlier run submitted it
	sends     int      // the tries that never came back, and count towards maxSends
}

var (
	// ErrWaiting means that an order has no reply yet.
	ErrWaiting = errors.New("the turn waits in the provider's queue")
	// ErrLost means that no answer came back for an earlier run's order, so the turn must be bought again.
	ErrLost = errors.New("the turn never came back from the provider's queue")
)

// maxSends is how often one run sends a turn that never comes back.
const maxSends = 5

// Place has the turn sent with the next job. If the origin names a topic, the ledger keeps the answer until
// the topic's history records the turn, so a crash cannot lose it. Other answers are deleted once they are read.
func (q *Queue) Place(t agent.Turn, origin ledger.Origin) (*Order, error) {
	o := &Order{q: q}
	return o, o.send(t, origin)
}

func (o *Order) send(t agent.Turn, origin ledger.Origin) error {
	o.request = &request{
		QueueLine: ledger.QueueLine{
			Turn:   t.ID,
			Seat:   t.Seat,
			Origin: origin,
			Prompt: o.q.promptHash(&t),
			Input:  t.InputTokens(),
			Limit:  t.MaxOutput,
		},
		added: time.Now(),
	}
	return o.q.pending.enqueue(o.request, t)
}

// Inherit returns the order under which an earlier run submitted the turn, or nil. It hands each out once.
func (q *Queue) Inherit(t agent.Turn) *Order {
	q.mu.Lock()
	defer q.mu.Unlock()
	req := q.inherited[t.ID]
	delete(q.inherited, t.ID)
	if req == nil || !q.Serves(t.Seat) {
		return nil
	}
	return &Order{q: q, request: req, inherited: true}
}

// Notify calls ready once, when it is worth asking for the reply again. Ready must not block.
func (o *Order) Notify(ready func()) { o.q.endings.notify(o.request, ready) }

// Reply returns the reply to t, which is the turn that was ordered, or ErrWaiting. It does not wait.
// It sends the turn again if this run ordered it and no answer came back.
func (o *Order) Reply(t agent.Turn) (agent.Reply, error) {
	ended, stopped := o.q.endings.check(o.request)
	switch {
	case !ended && stopped != nil:
		return agent.Reply{}, stopped
	case !ended:
		return agent.Reply{}, ErrWaiting
	case o.request.noAnswer != nil && o.inherited:
		return agent.Reply{}, ErrLost
	case o.request.noAnswer != nil:
		return o.tryAgain(t)
	}
	reply, err := o.q.read(o.request, t)
	olderPromptRefused := reply.Stale && reply.Usage.Tokens() == 0
	if err != nil || !o.inherited || !olderPromptRefused {
		return reply, err
	}
	if err := o.q.ledger.DropLines([]string{t.ID}, nil); err != nil {
		return agent.Reply{}, err
	}
	return agent.Reply{}, ErrLost
}

func (o *Order) tryAgain(t agent.Turn) (agent.Reply, error) {
	m := o.request.noAnswer
	if !m.free {
		o.sends++
	}
	switch {
	case m.forbidden != nil:
		return agent.Reply{}, m.forbidden
	case m.fatal != nil:
		return agent.Reply{}, o.q.fail(m.fatal)
	case o.sends == maxSends && m.outage:
		const format = "a turn was sent %d times, and its jobs delivered nothing; last, %s"
		return agent.Reply{}, o.q.fail(o.q.seats[t.Seat].stop(format, o.sends, m.why))
	case o.sends == maxSends:
		why := fmt.Sprintf("it went into the queue %d times and never came back; last, %s", o.sends, m.why)
		return agent.Reply{Fault: agent.Refused, Detail: why}, nil
	}
	t.MaxOutput = o.request.Limit
	if err := o.send(t, o.request.Origin); err != nil {
		return agent.Reply{}, err
	}
	return agent.Reply{}, ErrWaiting
}

// Await is Reply for a caller that can afford to wait with the turn in memory.
func (o *Order) Await(ctx context.Context, t agent.Turn) (agent.Reply, error) {
	for ctx.Err() == nil {
		reply, err := o.Reply(t)
		if !errors.Is(err, ErrWaiting) {
			return reply, err
		}
		ready := make(chan struct{})
		o.Notify(func() { close(ready) })
		select {
		case <-ready:
		case <-ctx.Done():
		}
	}
	return agent.Reply{}, ctx.Err()
}
