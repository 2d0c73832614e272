// Package turns pays for turns. Every request to an agent, from a run or a calibration, goes through
// an Account, which reserves its worst case in the budget, has it carried out, and settles the bill.
package turns

import (
	"context"
	"errors"
	"sync"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/agent/queue"
	"batchwright/internal/agent/seats"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/turns/budget"
	"batchwright/internal/workspace"
)

// maxWorking bounds the topics whose replies are checked and saved at once; the others wait in order of arrival.
// When a thousand replies come together, the first topics then send their next requests at once, and do not all
// finish late. It is large enough for many saves to share one sync.
const maxWorking = 32

// A Payer buys the turns of one run. It is safe for concurrent use.
type Payer struct {
	Stops *Stops
	// Slots is how many topics may be at work at once.
	Slots int

	w         *workspace.Workspace
	agents    *seats.Set
	noAgents  error // why agents is empty, if it is
	budget    *budget.Budget
	shared    *budget.Shared // nil unless other runs live on the same budget
	run       int64
	workSlots chan struct{} // a topic holds one while it checks or saves, and not while it waits for a reply

	useQueue bool         // new turns of models go to the queue
	queue    *queue.Queue // nil unless this run or an earlier one uses it
	pacer    *pacer       // nil unless topics wait for the queue

	mu      sync.Mutex
	prepaid agent.Usage // of turns that earlier runs ordered
}

// NewPayer returns a Payer that has these agents carry out the turns.
func NewPayer(w *workspace.Workspace, agents *seats.Set) *Payer {
	slots := max(agents.Slots, 1)
	working := maxWorking
	if len(agents.Checks) > 0 { // the team's own checks may take long, and use no processor meanwhile
		working = slots
	}
	return &Payer{
		Stops:     new(Stops),
		Slots:     slots,
		w:         w,
		agents:    agents,
		budget:    budget.New(w.Config.Budget),
		workSlots: make(chan struct{}, working),
	}
}

// NewIdlePayer returns a Payer for a run that expects to buy nothing, and whose agents could not be readied.
// If a turn is needed after all, it fails with why.
func NewIdlePayer(w *workspace.Workspace, why error) *Payer {
	p := NewPayer(w, &seats.Set{Slots: w.Config.Concurrency})
	p.noAgents = why
	return p
}

// Checker returns the checks that stand before publishing, with the team's own commands among them.
func (p *Payer) Checker() *workspace.Checker { return workspace.NewChecker(p.w, p.agents.Checks) }

// ShareBudget makes this run one of several on one budget. Close brings shared up to date.
func (p *Payer) ShareBudget(shared *budget.Shared) {
	p.shared = shared
	p.budget.Charge(shared.Charged)
}

// Close ends what the agents hold open.
func (p *Payer) Close() error {
	if p.shared != nil {
		stop, _ := p.Stops.Stopped()
		p.shared.Charged = p.budget.Charged()
		p.shared.Spent = stop == history.StopBudget
	}
	return p.agents.Close()
}

// BeginRun opens the ledger's record of a run, under which turns are counted from now on.
func (p *Payer) BeginRun() (err error) {
	w := p.w
	p.run, err = w.Store.Ledger.BeginRun(history.Run{
		Started:     w.Now(),
		Sheet:       w.SheetName,
		Spec:        w.Spec,
		Prompts:     topic.Sum(w.Implementer.Wording, w.Reviewer.Wording),
		Implementer: workspace.AgentName(w.Config.Implementer),
		Reviewer:    workspace.AgentName(w.Config.Reviewer),
	})
	return err
}

// EndRun closes the record that BeginRun opened.
func (p *Payer) EndRun() error {
	stop, _ := p.Stops.Stopped()
	return p.w.Store.Ledger.EndRun(p.run, p.w.Now(), string(stop))
}

// RunID is the ledger's number for the run, or 0 before BeginRun.
func (p *Payer) RunID() int64 { return p.run }

// Spent is what the turns of this run have used so far.
func (p *Payer) Spent() agent.Usage { return p.budget.Spent() }

// Usage is Spent, with the turns that earlier runs ordered and this one collected.
func (p *Payer) Usage() agent.Usage {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.Spent().Add(p.prepaid)
}

func (p *Payer) addPrepaid(u agent.Usage) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.prepaid = p.prepaid.Add(u)
}

// WaitingFor says what holds the agents back, or "" if nothing does.
func (p *Payer) WaitingFor() string { return p.agents.Held() }

// Start returns the context for the run's turns, and a function to call when they have all ended.
func (p *Payer) Start(ctx context.Context) (_ context.Context, finish func()) {
	var used time.Duration
	if p.shared != nil {
		used = p.w.Now().Sub(p.shared.Began)
	}
	ctx, finish = p.Stops.watch(ctx, used, p.w.Config.Budget.Time)
	if p.queue != nil {
		p.queue.Start(ctx, p.maySubmit)
	}
	return ctx, finish
}

// ErrRefused means that the provider will not take this one topic.
var ErrRefused = errors.New("the provider refused this topic")
