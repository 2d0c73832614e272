package turns

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/topic/history"
	"batchwright/internal/turns/budget"
)

// ErrStopping means that the run is stopping, so the topic stays as it is.
var ErrStopping = errors.New("the run is stopping")

// Stops records why a run is ending early, and says what may still be bought. It is safe for concurrent use.
type Stops struct {
	timeLimit time.Duration
	cancel    context.CancelCauseFunc // ends the turns in flight

	mu         sync.Mutex
	stop       history.Stop
	cause      string // of the stop, in words
	failure    error  // why batch itself cannot go on
	noMoreWork bool   // not even reviews, because the reviewer cannot be trusted
}

// watch returns a context that Abort and the time limit cancel, and what to call when the turns have ended.
// Earlier runs on the same budget have used some of the limit already. A limit of 0 is none.
func (s *Stops) watch(ctx context.Context, used, timeLimit time.Duration) (context.Context, func()) {
	ctx, s.cancel = context.WithCancelCause(ctx)
	s.timeLimit = timeLimit
	if timeLimit == 0 {
		timeLimit = math.MaxInt64
	}
	left := timeLimit - used
	if left <= 0 {
		s.cancel(budget.ErrSpent) // at once, or a turn could start before the timer fires
	}
	timer := time.AfterFunc(left, func() { s.cancel(budget.ErrSpent) })
	return ctx, func() {
		timer.Stop()
		s.cancel(nil)
	}
}

// Stop has the run start no further topic. Turns in flight are paid for, so they run to their end.
// The first cause is the one that is reported, except that a provider's outranks any other.
func (s *Stops) Stop(stop history.Stop, cause string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stop == history.NotStopped || stop == history.StopProvider && s.stop != stop {
		s.stop = stop
		s.cause = cause
	}
}

// DistrustReviewer stops the run for quality, and forbids reviews too.
func (s *Stops) DistrustReviewer(cause string) {
	s.Stop(history.StopQuality, cause)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noMoreWork = true
}

// Abort ends the run at once, because what is bought now might not be recorded or published.
func (s *Stops) Abort(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure == nil {
		s.failure = err
	}
	s.cancel(fmt.Errorf("%w: %w", ErrStopping, err))
}

// Handle takes the error with which the work on a topic ended, and stops or aborts the run as that demands.
func (s *Stops) Handle(ctx context.Context, err error) {
	cancelled := ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx)))
	switch {
	case errors.Is(err, agent.ErrProvider):
		s.Stop(history.StopProvider, err.Error())
	case errors.Is(err, budget.ErrSpent):
		s.Stop(history.StopBudget, budgetCause(err))
	case errors.Is(err, ErrStopping):
	case cancelled:
		s.noteCancellation(ctx)
	default:
		s.Abort(err)
	}
}

// budgetCause words a stop at the budget, with a budget that would have let the run go on, if that is known.
func budgetCause(err error) string {
	const cause = "the next request could pass the budget"
	shortfall, known := errors.AsType[*budget.Shortfall](err)
	switch {
	case known && shortfall.Needed.Cost > 0:
		cost := math.Ceil(shortfall.Needed.Cost*1e4) / 1e4
		return fmt.Sprintf("%s; with room for a long answer, it takes a budget of about %.4f to go on", cause, cost)
	case known && shortfall.Needed.Tokens > 0:
		return fmt.Sprintf("%s; with room for a long answer, it takes a budget of about %d tokens to go on",
			cause, shortfall.Needed.Tokens)
	}
	return cause
}

func (s *Stops) noteCancellation(ctx context.Context) {
	switch cause := context.Cause(ctx); {
	case cause == nil, errors.Is(cause, ErrStopping):
	case errors.Is(cause, budget.ErrSpent):
		s.Stop(history.StopBudget, fmt.Sprintf("the budget of %s has passed", s.timeLimit))
	default:
		s.Stop(history.StopInterrupted, "the topics that it finished are kept")
	}
}

// MayBegin reports whether another topic may start.
func (s *Stops) MayBegin(ctx context.Context) bool {
	s.noteCancellation(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stop == history.NotStopped && s.failure == nil
}

// Forbids reports whether a topic that has begun may not take that step.
func (s *Stops) Forbids(step history.Step) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.failure != nil, s.noMoreWork, s.stop == history.StopProvider:
		return true
	case s.stop == history.StopBudget:
		return step == history.WriteStep // what is left of the budget is for topics that were paid for
	case s.stop == history.StopQuality:
		return step != history.ReviewStep && step != history.PanelStep // a draft gets its review, and no retry
	}
	return false
}

// Stopped returns why the run stopped early, if it did.
func (s *Stops) Stopped() (stop history.Stop, cause string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stop, s.cause
}

// Err returns the error that aborted the run, if any.
func (s *Stops) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure
}
