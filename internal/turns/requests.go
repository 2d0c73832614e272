package turns

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"batchwright/internal/agent"
	"batchwright/internal/agent/seats"
	"batchwright/internal/plan"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
)

// A Request is a turn of the reviewer that belongs to no topic. Its result, a T, is kept in the ledger as JSON under
// the hash of the prompt, so the same request is never paid for twice.
type Request[T any] struct {
	Name string // of what it is about, for a person
	// Turn words the turn when it is sent, so that thousands of requests need not hold their prompts.
	// An error at that time becomes the Fault.
	Turn   func() (agent.Turn, error)
	Read   func(agent.Reply) (T, agent.Fault, string)
	Output int // the tokens that its reply is likely to have

	Result T
	Done   bool   // Result is set
	Fault  string // why it is not, if the agent gave no usable reply

	key   topic.Hash
	input int // the tokens of its prompt
}

// Requests are the requests of one command.
type Requests[T any] struct {
	w         *workspace.Workspace
	step      history.Step
	open      [][]*Request[T]    // those with no result yet; equal ones stand together
	positions map[topic.Hash]int // in open
}

// Spending tells what requests should cost, and what they did.
type Spending struct {
	Estimate agent.Usage  `json:"estimate"` // of those that were not remembered
	Usage    agent.Usage  `json:"usage"`
	Stopped  history.Stop `json:"stopped"`
	Cause    string       `json:"cause,omitempty"` // of the stop
}

// NewRequests returns an empty list. The step is how the history names its turns.
func NewRequests[T any](w *workspace.Workspace, step history.Step) *Requests[T] {
	return &Requests[T]{w: w, step: step, positions: map[topic.Hash]int{}}
}

// Add fills in the request's result if the ledger remembers it, and otherwise leaves the request to Buy.
func (r *Requests[T]) Add(request *Request[T]) error {
	turn, err := request.Turn()
	if err != nil {
		return err
	}
	request.key = topic.Sum(workspace.AgentName(r.w.Config.Reviewer), turn.System, turn.User)
	request.input = turn.InputTokens()
	body, err := r.w.Store.Ledger.Reply(request.key)
	if err != nil {
		return err
	}
	request.Done = json.Unmarshal([]byte(body), &request.Result) == nil
	if request.Done {
		return nil
	}
	at, seen := r.positions[request.key]
	if !seen {
		at = len(r.open)
		r.positions[request.key] = at
		r.open = append(r.open, nil)
	}
	r.open[at] = append(r.open[at], request)
	return nil
}

// Estimate is what the requests that are left should cost.
func (r *Requests[T]) Estimate() agent.Usage {
	var usage agent.Usage
	for _, equal := range r.open {
		usage = usage.Add(agent.Usage{Requests: 1, Input: equal[0].input, Output: equal[0].Output})
	}
	return plan.Priced(usage, r.w.Config.Reviewer.Price)
}

// Buy has the requests that are left carried out, within the budget. Progress hears of each that ends.
// With none left it needs no key.
func (r *Requests[T]) Buy(ctx context.Context, progress func(done, total int)) (spending Spending, err error) {
	spending.Estimate = r.Estimate()
	if len(r.open) == 0 {
		return spending, nil
	}
	agents, err := seats.Open(r.w.Config)
	if err != nil {
		return spending, err
	}
	payer := NewPayer(r.w, agents)
	defer func() { err = errors.Join(err, payer.Close()) }()
	ctx, finish := payer.Start(ctx)
	defer finish()

	var done atomic.Int64
	var workers errgroup.Group
	workers.SetLimit(payer.Slots)
	for _, equal := range r.open {
		workers.Go(func() error {
			if !payer.Stops.MayBegin(ctx) {
				return nil
			}
			first := equal[0]
			if err := r.ask(ctx, payer, first); err != nil {
				payer.Stops.Handle(ctx, err)
				return nil
			}
			for _, other := range equal[1:] {
				other.Result = first.Result
				other.Done = first.Done
				other.Fault = first.Fault
			}
			progress(int(done.Add(1)), len(r.open))
			return nil
		})
	}
	_ = workers.Wait() // errors go to Stops, so no worker returns one
	spending.Usage = payer.Spent()
	if slices.ContainsFunc(r.open, func(equal []*Request[T]) bool { return !equal[0].Done }) {
		spending.Stopped, spending.Cause = payer.Stops.Stopped()
	}
	if spending.Stopped == history.StopInterrupted {
		spending.Cause = "the replies that had arrived are kept"
	}
	return spending, payer.Stops.Err()
}

// ask tries one request until its reply can be used, or the configured attempts are spent.
func (r *Requests[T]) ask(ctx context.Context, payer *Payer, request *Request[T]) error {
	worded, err := request.Turn()
	if err != nil {
		request.Fault = err.Error()
		return nil
	}
	worded.Seat = string(agent.Reviewer)
	account := &Account{payer: payer, budget: payer.budget.Account(false)}
	defer account.Close()
	nudge := ""
	for attempt := 1; attempt <= r.w.Config.Limits.Attempts; attempt++ {
		turn := worded
		turn.ID = "batch-" + string(topic.Sum(rand.Text()))
		turn.Attempt = attempt
		turn.Begun = attempt > 1
		if nudge != "" {
			turn.User += "\n\nYour last answer could not be used: " + nudge + ". Give your answer now."
		}
		receipt, err := account.Buy(ctx, turn, history.ReviewStep)
		if err != nil {
			return errors.Join(err, r.record(request, receipt, history.Dropped))
		}
		result, fault, detail := request.Read(receipt.Reply)
		if fault == agent.NoFault {
			request.Result = result
			request.Done = true
			request.Fault = ""
			return r.record(request, receipt, history.Answered)
		}
		request.Fault = topic.Clip(string(fault) + ": " + detail)
		if err := r.record(request, receipt, string(fault)); err != nil || fault == agent.Refused {
			return err
		}
		if fault == agent.Cut {
			account.cuts++
		}
		_, nudge = plan.Remedy(topic.Effort{Fault: fault, Detail: detail}, r.step)
	}
	return nil
}

// record stores what a turn cost, and the request's result if it has one.
func (r *Requests[T]) record(request *Request[T], receipt Receipt, outcome string) error {
	if outcome == history.Dropped && receipt.Usage.Requests == 0 {
		return nil
	}
	change := &ledger.Change{Events: []history.Event{{
		At:      r.w.Now(),
		Kind:    history.RequestEvent,
		Role:    agent.Reviewer,
		Seat:    string(agent.Reviewer),
		Step:    r.step,
		Outcome: outcome,
		Detail:  topic.Clip(request.Name),
		Took:    receipt.Took,
		Usage:   receipt.Usage,
	}}}
	if request.Done {
		body, err := json.Marshal(request.Result)
		if err != nil {
			return err
		}
		change.Replies = []ledger.Reply{{Request: request.key, Body: string(body)}}
	}
	return r.w.Store.Ledger.Commit(change)
}
