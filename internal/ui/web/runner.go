package web

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"batchwright/batch"
	"batchwright/internal/input/config"
	"batchwright/internal/report"
	"batchwright/internal/text/words"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
)

// A runner carries out the runs that pages start, one at a time, and lets the server end between changes.
type runner struct {
	mu      sync.Mutex
	state   runState
	cancel  context.CancelFunc
	closed  bool
	working sync.WaitGroup
}

// A runState is the run that a page started last.
type runState struct {
	Number            int // counts the runs of this server, so that Stop can name the one that was seen
	Running, Stopping bool
	Progress          batch.Progress
	Problem           string        // why it ended early, if it did
	Budget            config.Budget // that it stopped at, if it did
	Cause             string        // of that stop
	ended             time.Time
}

var errClosed = errors.New("the server is ending")

func (r *runner) status() runState {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state
}

func (r *runner) update(change func(*runState)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.state)
}

// hold keeps the server from ending until release is called.
func (r *runner) hold() (release func(), err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, errClosed
	}
	r.working.Add(1)
	return r.working.Done, nil
}

// start returns once the run is under way, or has been refused.
func (r *runner) start(c *cache, request runRequest) error {
	begun := make(chan error, 1)
	announce := func(err error) {
		select {
		case begun <- err:
		default: // start waits only for the first call
		}
	}
	r.mu.Lock()
	switch {
	case r.closed:
		announce(errClosed)
	case r.state.Running:
		announce(errors.New("a run is under way already"))
	default:
		var ctx context.Context
		ctx, r.cancel = context.WithCancel(context.Background())
		r.state = runState{Number: r.state.Number + 1, Running: true}
		r.working.Go(func() {
			err := r.execute(ctx, c, request, func() { announce(nil) })
			announce(err)
		})
	}
	r.mu.Unlock()
	return <-begun
}

func (r *runner) execute(ctx context.Context, c *cache, request runRequest, underWay func()) error {
	var result *report.Report
	var budget config.Budget
	err := c.use(workspace.Writing, func(w *workspace.Workspace) error {
		budget = request.budget(w.Config.Budget)
		w.Config.Budget = budget // this Config was loaded for this run alone
		options, err := request.options(w)
		if err != nil {
			return err
		}
		options.Progress = func(p batch.Progress) {
			r.update(func(s *runState) { s.Progress = p })
			underWay()
		}
		result, err = batch.Run(ctx, w, options)
		return err
	})
	c.invalidate()
	r.update(func(s *runState) {
		began := s.Progress.Total > 0
		*s = runState{Number: s.Number, ended: time.Now()}
		switch {
		case err != nil && !began: // start returns this error to the form
		case err != nil:
			s.Problem = err.Error()
		case result.Stopped == history.StopBudget:
			s.Budget = budget
			s.Cause = result.Cause
		case result.Stopped != "":
			s.Problem = fmt.Sprintf("The run stopped early (%s): %s.", result.Stopped, result.Cause)
		case result.Git != nil && len(result.Git.Problems) > 0:
			s.Problem = "Not committed: " + words.Some(result.Git.Problems, 3)
		}
	})
	return err
}

// stop interrupts the run with that number, as Ctrl-C would.
func (r *runner) stop(number int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.state.Running && r.state.Number == number {
		r.state.Stopping = true
		r.cancel()
	}
}

func (r *runner) close() {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.stop(r.status().Number)
	r.working.Wait()
}
