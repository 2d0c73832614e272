package turns

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/agent/provider"
	"batchwright/internal/plan"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/turns/budget"
	"batchwright/internal/workspace"
)

// An Account buys the turns of one topic. One goroutine at a time uses it.
type Account struct {
	payer  *Payer
	topic  *workspace.Topic // nil for a Request
	cuts   int              // the answers to a Request that the token limit ended
	budget *budget.Account
	slot   *Slot
	order  *order // the turn that waits in a queue, if any
}

// OpenAccount starts the work on a topic. The slot is from Admit, or nil outside a run.
func (p *Payer) OpenAccount(t *workspace.Topic, slot *Slot) *Account {
	return &Account{payer: p, topic: t, budget: p.budget.Account(slot != nil && slot.begun), slot: slot}
}

// Close says that the topic needs no more turns.
func (a *Account) Close() {
	if a.order != nil {
		a.order.settle(agent.Reply{}) // a later run collects it
	}
	a.budget.Close()
}

// A Receipt is a reply, and how long it took.
type Receipt struct {
	agent.Reply
	Took time.Duration
}

// Next gets the reply to the topic's next turn: from the queue if an earlier run ordered it, or else by buying it.
// With an error, the Receipt still says what was billed. After ErrWaiting, the caller asks for the same turn again.
func (a *Account) Next(ctx context.Context, turn agent.Turn, step history.Step) (Receipt, error) {
	p, t := a.payer, a.topic
	if !a.Waiting() && p.Stops.Forbids(step) {
		return Receipt{}, ErrStopping
	}
	turn.ID = "batch-" + string(topic.Sum(p.w.Store.ID(), t.Path, turn.Seat, strconv.Itoa(t.Turns)))
	turn.Begun = t.Begun()
	if receipt, err := a.collect(ctx, turn); !errors.Is(err, errNotOrdered) {
		return receipt, err
	}

	defer a.slot.resumeWork()
	if p.goesToQueue(turn.Seat) {
		return a.placeOrder(ctx, turn, step)
	}
	return a.Buy(ctx, turn, step)
}

// AboutCard is Next for a turn that belongs to no topic. Its ID comes from its words, so that a later run finds it
// in the queue.
func (a *Account) AboutCard(ctx context.Context, turn agent.Turn) (Receipt, error) {
	turn.ID = "batch-" + string(topic.Sum(a.payer.w.Store.ID(), turn.Seat, turn.User))
	if receipt, err := a.collect(ctx, turn); !errors.Is(err, errNotOrdered) {
		return receipt, err
	}
	return a.Buy(ctx, turn, history.ReviewStep)
}

// Buy reserves the turn's worst case, has the turn carried out, and settles the bill.
func (a *Account) Buy(ctx context.Context, turn agent.Turn, step history.Step) (r Receipt, err error) {
	p := a.payer
	reserved, err := a.reserve(ctx, &turn)
	if err != nil {
		return r, err
	}
	defer func() { reserved.settle(r.Reply) }()
	release := a.slot.acquireAgent(p.goesToQueue(turn.Seat))
	defer release()
	if p.Stops.Forbids(step) { // the run may have stopped during the wait
		return r, ErrStopping
	}

	began := p.w.Now()
	r.Reply, err = p.agents.Seats[turn.Seat].Do(ctx, turn)
	r.Took = p.w.Now().Sub(began)
	return r, cmp.Or(reserved.checkCut(r.Reply), err)
}

// A reservation is the part of the budget that is held for one turn.
type reservation struct {
	settle      func(agent.Reply)
	limit, most int // tokens of output: what the budget allows, and what the turn may need
}

// reserve comes before all spending. It waits until the budget can hold the turn's worst case,
// and readies the turn to be sent.
func (a *Account) reserve(ctx context.Context, turn *agent.Turn) (reservation, error) {
	if a.payer.noAgents != nil {
		return reservation{}, a.payer.noAgents
	}
	a.slot.pauseWork() // the topics whose replies would free the budget need work slots to read them
	claim := a.claimFor(*turn)
	limit, settle, err := a.budget.Reserve(ctx, claim)
	turn.MaxOutput = limit
	if a.topic != nil {
		turn.Slug = a.topic.Row.Slug
	}
	return reservation{settle: settle, limit: limit, most: claim.Most}, err
}

// checkCut returns budget.ErrSpent if the reply was cut by a limit that the budget lowered.
// That is no fault of the topic's.
func (r reservation) checkCut(reply agent.Reply) error {
	if reply.Fault == agent.Cut && r.limit < r.most && reply.Usage.Output > r.limit/2 {
		return budget.ErrSpent
	}
	return nil
}

const (
	// reasoningTokens is the output that every answer may take beside its text.
	reasoningTokens = 16_000
	// tokensPerWord is generous for English and Chinese alike, since it is a bound and not an estimate.
	tokensPerWord = 4
)

// claimFor bounds what a turn can cost. The output limit doubles after a cut answer, twice at most.
func (a *Account) claimFor(turn agent.Turn) budget.Claim {
	w, t := a.payer.w, a.topic
	seat := w.Seats[turn.Seat]
	claim := budget.Claim{
		Seat:    turn.Seat,
		Price:   seat.Price,
		Program: seat.IsProgram(),
		Input:   turn.InputTokens(),
		Wide:    agent.CountWide(turn.System) + agent.CountWide(turn.User),
		Least:   1000,
		Most:    reasoningTokens,
	}
	if turn.Role == agent.Implementer {
		claim.Least = 2 * plan.GuessWrite(w, t).Output
		claim.Most += max(tokensPerWord*max(t.Rules.Min, t.Rules.Max), 2*agent.Tokens(turn.Article))
		claim.Then = plan.GuessReview(w, t)
	}
	cuts := a.cuts
	if t != nil {
		cuts = t.Effort.Cuts
	}
	claim.Most = cmp.Or(seat.MaxOutput, claim.Most<<min(cuts, 2))
	if a.payer.useQueue {
		claim.Price = seat.QueuePrice()
		claim.Then = w.Config.Reviewer.QueuePrice().Bill(claim.Then)
	}
	// The whole prompt may be written to the provider's cache, which costs more than plain input.
	claim.Price.Input *= 1 + provider.At(seat.BaseURL).WriteSurcharge
	return claim
}
