package batch

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"batchwright/internal/topic"
	"batchwright/internal/turns"
	"batchwright/internal/workspace"
)

// work takes every topic of the plan as far as it can go.
func (r *run) work(ctx context.Context) error {
	if err := r.payer.BeginRun(); err != nil {
		return err
	}
	if err := r.restoreLostFiles(); err != nil {
		return err
	}
	ctx, finish := r.payer.Start(ctx)
	defer finish()
	if err := r.relateFacts(ctx); err != nil {
		return err
	}
	r.checker = r.payer.Checker()
	defer func() { r.checker = nil }() // its index of all articles is large, and the closing audit needs none
	stopReporting := r.tally.reportProgress(r.payer)
	for _, generation := range workspace.ByGeneration(r.plan.Work) {
		r.workOn(ctx, generation)
	}
	stopReporting()

	if err := r.payer.Stops.Err(); err != nil {
		return err
	}
	return r.payer.EndRun()
}

// workOn returns once each of the topics is published or has ended otherwise, so that their translations can follow.
func (r *run) workOn(ctx context.Context, topics []*workspace.Topic) {
	for _, t := range topics {
		if t.Original != nil {
			t.FollowOriginal()
			t.Reconcile().Refresh()
		}
	}
	r.passed = make(chan *job, publishGroup)
	var publisher sync.WaitGroup
	publisher.Go(r.publishPassed)
	r.dispatch(ctx, topics)
	close(r.passed)
	publisher.Wait()
}

// restoreLostFiles puts deleted articles back in groups, which is far quicker than one job at a time.
func (r *run) restoreLostFiles() error {
	lost := workspace.Filter(r.plan.Work, func(t *workspace.Topic) bool { return r.next(t).Step == topic.StepRestore })
	for group := range slices.Chunk(lost, publishGroup) {
		if err := r.w.Publisher.Restore(r.payer.RunID(), group...); err != nil {
			return err
		}
	}
	return nil
}

// dispatch gives each topic a slot, which it keeps from its first request to its last.
// So topics that have begun finish before new ones start.
func (r *run) dispatch(ctx context.Context, topics []*workspace.Topic) {
	var jobs errgroup.Group
	jobs.SetLimit(r.payer.Slots)
	for _, t := range topics {
		if !r.payer.Stops.MayBegin(ctx) {
			break
		}
		slot := r.payer.Admit(ctx, t.Begun() || r.plan.Orders[t] != nil)
		jobs.Go(func() error {
			r.startJob(ctx, t, slot)
			return nil
		})
	}
	_ = jobs.Wait() // errors go to the payer's Stops, so that one topic's error does not cancel another
	r.suspended.Wait()
}

func (r *run) startJob(ctx context.Context, t *workspace.Topic, slot *turns.Slot) {
	if !r.payer.Stops.MayBegin(ctx) { // the run may have stopped during the wait for a slot
		slot.Release(false)
		return
	}
	r.tally.begin()
	r.runJob(ctx, newJob(r, t, r.payer.OpenAccount(t, slot)), slot)
}

// runJob takes the job to its end, or to its next wait for a provider's queue. It is called again after that wait.
func (r *run) runJob(ctx context.Context, j *job, slot *turns.Slot) {
	err := j.loop(ctx)
	if errors.Is(err, turns.ErrWaiting) {
		err = j.suspend()
		if err == nil {
			r.suspended.Add(1)
			j.account.WhenReady(func() {
				defer r.suspended.Done()
				r.runJob(ctx, j, slot)
			})
			return
		}
	}
	if err != nil {
		r.tally.abandon()
		r.payer.Stops.Handle(ctx, err)
	}
	j.account.Close()
	slot.Release(err == nil && j.paid && !j.GaveUp())
}
