package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"batchwright/internal/agent/seats"
	"batchwright/internal/plan"
	"batchwright/internal/report"
	"batchwright/internal/topic"
	"batchwright/internal/turns"
	"batchwright/internal/turns/budget"
	"batchwright/internal/workspace"
)

// Options say what a run works on, and whom it tells. The functions may be nil.
type Options struct {
	plan.Options

	Budget *budget.Shared // for runs that live on one budget; nil gives this run its own

	Confirm  func(*plan.Plan) error // asked before money is spent; an error ends the run
	Warn     func(string)
	Finished func(report.Topic)
	Progress func(Progress) // called a few times a second
}

// A run is what all the jobs of one `batch run` share.
type run struct {
	w       *workspace.Workspace
	options Options
	plan    *plan.Plan
	payer   *turns.Payer
	tally   *tally

	checker   *workspace.Checker
	sentinels sentinelScore
	passed    chan *job           // to the goroutine that publishes
	suspended sync.WaitGroup      // the jobs that wait for a provider's queue
	corrected []report.Correction // written by the goroutine that publishes
}

// Run works on the topics that need it, and then audits the disk. The workspace must be open for Writing.
// Cancelling ctx interrupts the run. Where it could not do all of its work, it may return a report and an error.
func Run(ctx context.Context, w *workspace.Workspace, o Options) (_ *report.Report, err error) {
	planned, err := plan.New(w, o.Options)
	if err != nil {
		return nil, err
	}
	r := newRun(w, o, planned)
	for _, warning := range planned.Warnings {
		r.tally.warn(warning)
	}
	r.payer, err = r.readyAgents()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.payer.Close()) }()
	if o.Budget != nil {
		r.payer.ShareBudget(o.Budget)
	}
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}

	dropped, err := report.DroppedFigures(w) // before the work, which leaves no article stale
	if err == nil && len(planned.Work) > 0 {
		err = r.work(ctx)
	}
	err = errors.Join(err, r.payer.CloseQueue(ctx, planned.Policy, r.tally.warn))
	if err == nil {
		err = w.Store.WriteLock()
	}
	return r.audit(ctx, dropped, err)
}

func newRun(w *workspace.Workspace, o Options, planned *plan.Plan) *run {
	return &run{w: w, options: o, plan: planned, tally: &tally{options: o, total: len(planned.Work), now: w.Now}}
}

// readyAgents does not fail for a missing key where the plan buys nothing.
func (r *run) readyAgents() (*turns.Payer, error) {
	cfg := r.w.Config
	if len(r.plan.Work) == 0 {
		return turns.NewIdlePayer(r.w, turns.ErrStopping), nil
	}
	agents, err := seats.Open(cfg)
	switch {
	case err != nil && r.plan.Paid == 0 && len(cfg.Checks.Commands) == 0:
		return turns.NewIdlePayer(r.w, err), nil
	case err != nil:
		return nil, err
	case agents.Slots < min(cfg.Concurrency, r.plan.Paid):
		r.tally.warn(fmt.Sprintf("the limit on open files allows %d agents at once; raise it with `ulimit -n`",
			agents.Slots))
	}
	return turns.NewPayer(r.w, agents), nil
}

// prepare does all that can fail before money is spent.
func (r *run) prepare(ctx context.Context) error {
	if err := r.w.CheckGit(ctx); err != nil {
		return err
	}
	if r.options.Confirm != nil && r.plan.Paid > 0 {
		if err := r.options.Confirm(r.plan); err != nil {
			return err
		}
	}
	if err := r.payer.OpenQueue(ctx, r.plan, r.options.Queue, r.tally.warn); err != nil {
		return err
	}
	if len(r.plan.Work) > 0 {
		if err := r.w.Publisher.Probe(); err != nil {
			return err
		}
	}
	notices, err := r.w.PrepareToWrite()
	for _, notice := range notices {
		r.tally.warn(notice)
	}
	return err
}

// next decides what a topic needs in this run.
func (r *run) next(t *workspace.Topic) topic.Decision { return topic.Next(&t.State, r.plan.Policy) }

// audit closes a run whose work ended with workErr. It reads every file again, and does not trust the run's own account.
func (r *run) audit(ctx context.Context, dropped report.Figures, workErr error) (*report.Report, error) {
	w, chosen, err := r.current()
	err = errors.Join(workErr, err)
	result, auditErr := report.AfterRun(w, chosen, dropped)
	if auditErr != nil {
		return nil, errors.Join(err, auditErr)
	}
	result.Usage = r.payer.Usage()
	result.Corrected = append(result.Corrected, r.corrected...)
	slices.SortFunc(result.Corrected, func(a, b report.Correction) int { return cmp.Compare(a.Topic, b.Topic) })
	result.Stopped, result.Cause = r.payer.Stops.Stopped()
	result.Queue.Used = r.options.Queue
	if err == nil {
		err = result.SaveOutdated(w)
	}
	if err == nil && r.w.Config.Git.Commit {
		message := fmt.Sprintf("Publish reviewed articles from %s\n\n%d of %d are on disk.",
			r.w.SheetName, result.OnDisk, result.Expected)
		result.AddCommit(r.w.Commit(context.WithoutCancel(ctx), message))
	}
	return result, err
}

// current returns the workspace as it is now, and the chosen topics in it. People may have edited the articles
// or the inputs during the run. With an error, it returns the workspace as the run knew it.
func (r *run) current() (*workspace.Workspace, []*workspace.Topic, error) {
	if !r.w.InputsChanged() {
		if len(r.plan.Work) == 0 {
			return r.w, r.plan.Chosen, nil
		}
		return r.w, r.plan.Chosen, r.w.Rescan()
	}
	w, err := r.w.Reload()
	if err != nil {
		return r.w, r.plan.Chosen, fmt.Errorf("an input was changed during the run, and cannot be read now:\n%w", err)
	}
	if len(r.plan.Chosen) == len(r.w.Topics) {
		return w, w.Topics, nil
	}
	var chosen []*workspace.Topic
	for _, before := range r.plan.Chosen {
		if t := w.AtPath(before.Path); t != nil {
			chosen = append(chosen, t)
		}
	}
	return w, chosen, nil
}
