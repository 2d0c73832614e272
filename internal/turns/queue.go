package turns

import (
	"context"
	"errors"

	"batchwright/internal/agent"
	"batchwright/internal/agent/queue"
	"batchwright/internal/plan"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
)

func openQueue(w *workspace.Workspace, warn func(string)) (*queue.Queue, error) {
	return queue.Open(w.Config, w.Store.Ledger.Queue, workspace.StatePath(w.Config, "queue-prompts"), w.Now, warn)
}

// OpenQueue readies the providers' queues, if the run is to use them or an earlier run left something there.
func (p *Payer) OpenQueue(ctx context.Context, planned *plan.Plan, useQueue bool, warn func(string)) error {
	p.useQueue = useQueue
	jobs, err := p.w.Store.Ledger.Queue.Jobs()
	sends := useQueue && planned.Paid > 0
	if err != nil || !sends && len(jobs)+planned.Ordered == 0 {
		return err
	}
	p.queue, err = openQueue(p.w, warn)
	if err != nil && planned.Paid == 0 {
		warn(err.Error()) // a run that buys nothing needs no key
		return nil
	}
	if err != nil {
		return err
	}
	if useQueue || planned.Ordered > 0 {
		p.agents.Watched = p.queue
		p.pacer = newPacer(p.w, planned, useQueue, warn)
		p.Slots = p.pacer.size
		p.workSlots = make(chan struct{}, p.w.Config.Concurrency)
	}
	if !sends {
		return nil
	}
	for seat := range p.agents.Seats {
		if p.queue.Serves(seat) {
			p.agents.Seats[seat] = p.queue
		}
	}
	return p.queue.Probe(ctx)
}

func (p *Payer) goesToQueue(seat string) bool {
	_, queued := p.agents.Seats[seat].(*queue.Queue)
	return queued
}

// maySubmit keeps back the turns that were still waiting for submission when the run stopped.
func (p *Payer) maySubmit(role agent.Role) error {
	step := history.ReviewStep
	if role == agent.Implementer {
		step = history.RepairStep
	}
	if p.Stops.Forbids(step) {
		return ErrStopping
	}
	return nil
}

// CloseQueue collects the jobs that have ended, and records the cost of answers that no topic will ask for.
func (p *Payer) CloseQueue(ctx context.Context, policy topic.Policy, warn func(string)) error {
	if p.pacer != nil {
		close(p.pacer.ready)
	}
	if p.queue != nil {
		err := p.queue.Finish(ctx)
		if errors.Is(err, agent.ErrProvider) {
			warn(err.Error()) // the topics are done with, and the next run looks again
		} else if err != nil {
			return err
		}
	}
	lines, err := p.w.Store.Ledger.Queue.Lines()
	if err != nil {
		return err
	}
	var unwanted []ledger.QueueLine
	for _, line := range lines {
		if line.Answered && !p.stillWanted(line, policy) {
			unwanted = append(unwanted, line)
		}
	}
	if len(unwanted) == 0 {
		return nil
	}
	if p.run != 0 {
		return p.dropAnswers(unwanted)
	}
	if err := p.BeginRun(); err != nil { // their cost must count under some run
		return err
	}
	return errors.Join(p.dropAnswers(unwanted), p.EndRun())
}

func (p *Payer) stillWanted(line ledger.QueueLine, policy topic.Policy) bool {
	t := p.w.AtPath(line.Path)
	if t == nil {
		return line.Path != "" && line.Sheet != p.w.SheetName // a run of that other sheet may want it
	}
	return t.Turns == line.Number && topic.Next(&t.State, policy).Step != topic.StepSkip
}

func (p *Payer) dropAnswers(lines []ledger.QueueLine) error {
	var turnIDs []string
	var events []history.Event
	for _, line := range lines {
		event := history.Event{
			Run:     p.run,
			At:      p.w.Now(),
			Path:    line.Path,
			Kind:    history.TurnEvent,
			Role:    agent.Reviewer,
			Seat:    line.Seat,
			Outcome: history.Dropped,
			Detail:  "it came back from the queue when it was no longer needed",
			Usage:   line.Usage,
		}
		switch {
		case line.Seat == string(agent.Implementer):
			event.Role = agent.Implementer
		case line.Path == "":
			event.Kind = history.TrialEvent
		}
		turnIDs = append(turnIDs, line.Turn)
		events = append(events, event)
		p.addPrepaid(line.Usage)
	}
	return p.w.Store.Ledger.Queue.DropLines(turnIDs, events)
}

// CancelQueue has the providers stop every job. It waits for the answers that were ready by then,
// which the next run takes up.
func CancelQueue(ctx context.Context, w *workspace.Workspace, warn func(string)) error {
	q, err := openQueue(w, warn)
	if err != nil {
		return err
	}
	err = q.Cancel(ctx)
	if ctx.Err() != nil {
		return nil // the person stopped waiting, and the report lists the jobs that are left
	}
	return err
}

// ForgetQueue gives every job up as lost, and tells the providers nothing.
func ForgetQueue(w *workspace.Workspace) error { return queue.Forget(w.Store.Ledger.Queue) }
