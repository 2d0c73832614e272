package queue

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"batchwright/internal/agent"
)

// Start submits and polls jobs in the background, until ctx ends or Finish is called. maySubmit is asked just
// before turns are submitted. If it returns an error for their role, they end with that error instead.
func (q *Queue) Start(ctx context.Context, maySubmit func(agent.Role) error) {
	q.submitter.maySubmit = maySubmit
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		err := q.loop(ctx, func() bool { return true })
		if ctx.Err() == nil {
			_ = q.fail(err) // every waiting turn returns this error
		}
		q.endings.stop(ctx.Err())
	})
	q.stop = func() {
		cancel()
		running.Wait()
	}
}

// Finish stops the background goroutine. Unless ctx has ended, it polls each job once more, to collect
// those that have ended and delete their files. The others go on at the provider.
func (q *Queue) Finish(ctx context.Context) (err error) {
	q.stop()
	defer q.pool.Close()
	if err := q.pending.removeFile(); err != nil {
		return err
	}
	for _, j := range slices.Clone(q.jobs.all) {
		if ctx.Err() == nil && err == nil && (q.failure == nil || j.Closed) {
			err = q.poller.advance(ctx, j)
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// Cancel has the provider stop every job, and waits to store what each had delivered by then.
func (q *Queue) Cancel(ctx context.Context) error {
	for _, j := range q.jobs.all {
		j.cancel = true
		j.pollingSince = time.Now()
	}
	isOpen := func(j *job) bool { return !j.Closed }
	return q.loop(ctx, func() bool { return slices.ContainsFunc(q.jobs.all, isOpen) })
}

// loop advances the jobs that are due and submits pending requests, for as long as more returns true.
func (q *Queue) loop(ctx context.Context, more func() bool) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-q.failed:
			return q.failure
		default:
		}
		wake := time.Now().Add(q.limits.maxPoll)
		sooner := func(t time.Time) {
			if !t.IsZero() && t.Before(wake) {
				wake = t
			}
		}
		for _, j := range slices.Clone(q.jobs.all) {
			if !time.Now().Before(j.next) {
				if err := q.poller.advance(ctx, j); err != nil {
					return err
				}
			}
			sooner(j.next)
		}
		for _, name := range slices.Sorted(maps.Keys(q.seats)) {
			again, err := q.submitter.submitPending(ctx, q.seats[name])
			if err != nil {
				return err
			}
			sooner(again)
		}
		if !more() {
			return nil
		}
		sleep(ctx, time.Until(wake), q.pending.wake)
	}
}
