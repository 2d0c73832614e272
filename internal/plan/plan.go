// Package plan works out what a run would do: each topic's action, what that should cost, and what each
// agent would be told. It calls no agent and writes nothing.
package plan

import (
	"errors"
	"slices"

	"batchwright/internal/agent"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// Options say what a run works on.
type Options struct {
	Only, Redo []string // slugs or paths
	Limit      int      // work on the first so many topics that need it; 0 is all
	Recheck    bool     // review again what another reviewer passed
	SkipFailed bool     // leave alone what failed with the present inputs
	Queue      bool     // send models' turns through their provider's queue
}

// A Plan is what a run would do, and what that should cost.
type Plan struct {
	Topics []Entry `json:"topics"`
	Cost
	Paid        int        `json:"paid_topics"`    // those that need a request
	Ordered     int        `json:"ordered_topics"` // those of them whose next turn is in a queue already
	Warnings    []string   `json:"warnings"`
	CostlyCards []CardCost `json:"costly_cards"` // those that make up most of the estimate, if any do
	// Questions counts the edited cards that get one request each, which may clear Clearable of the paid topics.
	Questions int `json:"card_questions"`
	Clearable int `json:"clearable_topics"`

	Policy topic.Policy                           `json:"-"`
	Work   []*workspace.Topic                     `json:"-"` // in the order of dispatch
	Chosen []*workspace.Topic                     `json:"-"` // those whose state decides the exit code
	Orders map[*workspace.Topic]*ledger.QueueLine `json:"-"` // the turns that earlier runs left in a queue
}

// An Entry is one topic's part in a Plan.
type Entry struct {
	Slug   string   `json:"slug"`
	Name   string   `json:"name"` // how lists and commands name it
	Path   string   `json:"path"`
	Title  string   `json:"title"`
	Cards  []string `json:"cards"`
	Action Action   `json:"action"`
	Why    string   `json:"why"`
}

// An Action is what a run does about a topic, as far as money goes.
type Action string

// The actions.
const (
	Write   Action = "write"
	Review  Action = "review"
	Restore Action = "restore" // puts on disk what is paid for already
	Skip    Action = "skip"
)

// Paid reports whether the action needs a request.
func (a Action) Paid() bool { return a == Write || a == Review }

// ActionOf names the action that a decision about the topic begins.
func ActionOf(t *workspace.Topic, d topic.Decision) Action {
	switch d.Step {
	case topic.StepWrite:
		return Write
	case topic.StepRepair:
		if t.EditsOnly() {
			return Review
		}
		return Write
	case topic.StepReopen, topic.StepCheck, topic.StepReview, topic.StepAskPanel:
		return Review
	case topic.StepRestore, topic.StepPublish:
		return Restore
	}
	return Skip
}

// New plans a run with these options. The topics that they name are marked so, in memory.
func New(w *workspace.Workspace, o Options) (*Plan, error) {
	only, onlyErr := w.Find(o.Only...)
	redo, redoErr := w.Find(o.Redo...)
	if err := errors.Join(onlyErr, redoErr); err != nil {
		return nil, err
	}
	if o.Queue {
		if err := checkQueue(w); err != nil {
			return nil, err
		}
	}
	orders, err := resumeOrders(w)
	if err != nil {
		return nil, err
	}
	for _, t := range only {
		t.Work().Select()
	}
	for _, t := range redo {
		t.Work().Redo()
	}

	p := &Plan{Policy: w.Policy.WithRecheck(o.Recheck), Chosen: w.Topics, Orders: orders}
	named := slices.Concat(only, redo)
	paid := p.decide(w.Topics, o, named)
	switch {
	case o.Limit > 0 && len(p.Work) > 0:
		p.Chosen = slices.Clone(p.Work)
	case len(only) > 0:
		p.Chosen = named
	}
	p.order(w.Config.Concurrency)
	p.Paid = len(paid)
	p.Warnings = warnings(w, paid)
	if p.Ordered > 0 && !o.Queue {
		p.Warnings = append(p.Warnings, leavingQueueWarning)
	}
	p.CostlyCards = costliestCards(w, paid)
	if len(p.CostlyCards) > 0 {
		p.Warnings = append(p.Warnings, costlyCardsWarning(p.CostlyCards))
	}
	if err := w.RefuseExpired(paid); err != nil {
		return nil, err
	}
	p.Cost, err = estimate(w, p.Policy, paid)
	if err != nil {
		return nil, err
	}
	if o.Queue {
		p.Estimate.Cost = p.QueueCost
	}
	if err := p.addQuestions(w); err != nil {
		return nil, err
	}
	return p, nil
}

// decide fills in Topics and Work, and returns the topics that need a request.
func (p *Plan) decide(topics []*workspace.Topic, o Options, named []*workspace.Topic) (paid []*workspace.Topic) {
	isNamed := map[*workspace.Topic]bool{}
	for _, t := range named {
		isNamed[t] = true
	}
	p.Topics = make([]Entry, len(topics))
	position := make(map[*workspace.Topic]int, len(topics))
	for i, t := range topics {
		position[t] = i
	}
	for _, t := range slices.Concat(workspace.ByGeneration(topics)...) {
		d := topic.Next(&t.State, p.Policy)
		if t.Original != nil && p.Topics[position[t.Original]].Action != Skip {
			d = afterOriginal(t, p.Policy, p.Topics[position[t.Original]].Action)
		}
		switch {
		case d.Step == topic.StepSkip, d.Step == topic.StepHold:
		case len(o.Only) > 0 && !isNamed[t]:
			d = topic.Skip("--only does not name it")
		case o.SkipFailed && t.Failures(p.Policy) > 0:
			d = topic.Skip("it failed with these very inputs")
		case o.Limit > 0 && (ActionOf(t, d) == Skip || len(p.Work) == o.Limit):
			d = topic.Skip("--limit leaves it out")
		default:
			p.Work = append(p.Work, t)
		}
		entry := Entry{t.Row.Slug, t.Name, t.Path, t.Row.Title, t.CardNames, ActionOf(t, d), d.Why}
		if entry.Action.Paid() {
			paid = append(paid, t)
			if p.Orders[t] != nil {
				p.Ordered++
				entry.Why += "; its next turn is in the queue"
			}
		}
		p.Topics[position[t]] = entry
	}
	return paid
}

// rank orders the work. Begun topics go first. Those that failed most often go last, so that they cannot
// stop a run for quality before the others have had their turn.
func (p *Plan) rank(t *workspace.Topic) int {
	switch {
	case p.Orders[t] != nil:
		return -1
	case t.Failure != nil:
		return 2 + t.Failures(p.Policy)
	case t.Begun():
		return 0
	}
	return 1
}

// resumeOrders returns the topics that wait for a queue. It names them again as the run that ordered
// their turns did, so that a person need not repeat --redo or --only.
func resumeOrders(w *workspace.Workspace) (map[*workspace.Topic]*ledger.QueueLine, error) {
	lines, err := w.Store.Ledger.Queue.Lines()
	if err != nil {
		return nil, err
	}
	orders := w.Store.Orders(lines)
	for t, line := range orders {
		switch {
		case line.Redo:
			t.Work().ResumeRedo()
		case line.Named && !t.SetAside():
			t.Work().Select()
		}
	}
	return orders, nil
}

// checkQueue says why the workspace's settings cannot go with --queue.
func checkQueue(w *workspace.Workspace) error {
	if w.Config.Temporal.Address != "" {
		return errors.New("--queue sends turns to the provider from this machine, and `temporal` hands them " +
			"to workers; leave out one of the two")
	}
	for _, seat := range w.Seats {
		if !seat.IsProgram() {
			return nil
		}
	}
	return errors.New("--queue is for models, and every agent here is a program; run without it")
}

// Cost is what a plan should cost.
type Cost struct {
	Estimate  agent.Usage `json:"estimate"`
	LiveCost  float64     `json:"live_cost"`  // of the estimate, at the full price
	FlexCost  float64     `json:"flex_cost"`  // on the flex tier; LiveCost where there is none
	QueueCost float64     `json:"queue_cost"` // with --queue; LiveCost where there is no queue
	// LearntFrom counts the earlier topics that the estimate rests on. With none it is a rule of thumb.
	LearntFrom int `json:"learnt_from"`
}
