// Package throttle limits the requests that are sent to a provider. It learns the provider's capacity from its
// refusals, keeps to the rates that the user or the provider states, and tells an outage from a single request
// that always fails. It knows nothing of HTTP.
//
// A Limiter serves one endpoint, and has a Lane for each model. A Job is one request with its retries.
package throttle

import (
	"fmt"
	"sync"
	"time"
)

// A Limiter decides when each request to one endpoint may be sent.
type Limiter struct {
	mu       sync.Mutex // guards the limiter, its lanes and their jobs
	lanes    []*Lane
	windows  map[Rates]*rateWindow
	capacity capacity
	health   health
	running  int         // requests in flight
	pending  int         // requests in flight whose answer has not begun
	failing  int         // jobs that have failed twice or more
	jobs     int         // the number of the latest job
	sent     int         // the number of the latest request
	served   int         // the highest number of a request that was answered
	timer    *time.Timer // calls dispatch when the next job is due

	stopped chan struct{} // closed by Stop
	cause   error         // given to Stop
}

// New returns a limiter that allows concurrency requests at once, until the provider refuses some.
func New(concurrency int) *Limiter {
	ceiling := max(concurrency, 1)
	return &Limiter{
		windows:  map[Rates]*rateWindow{},
		capacity: capacity{ceiling: ceiling, limit: ceiling},
		stopped:  make(chan struct{}),
	}
}

// A Lane holds the waiting jobs and the rate limits of one model. Models are kept apart because providers
// set rates by model, and because one model may be down while another works.
type Lane struct {
	limiter          *Limiter
	begun, fresh     queue       // waiting jobs of topics that are under way, and of topics that are not
	rateWindow       *rateWindow // the rates that the user states
	requests, tokens quota       // the rates that the provider reports
	served           int         // the highest number of a request in this lane that was answered
	servedAt         time.Time
	delayed          int // jobs that wait to try again
}

// Lane adds a lane. Lanes with equal rates count their requests against them together.
func (lim *Limiter) Lane(r Rates) *Lane {
	lim.mu.Lock()
	defer lim.mu.Unlock()
	if lim.windows[r] == nil {
		lim.windows[r] = &rateWindow{Rates: r}
	}
	l := &Lane{limiter: lim, rateWindow: lim.windows[r]}
	lim.lanes = append(lim.lanes, l)
	return l
}

// Stop makes every Acquire, now and later, fail with cause.
func (lim *Limiter) Stop(cause error) {
	lim.mu.Lock()
	defer lim.mu.Unlock()
	if lim.cause == nil {
		lim.cause = cause
		close(lim.stopped)
	}
}

// Served reports whether the model has ever answered.
func (l *Lane) Served() bool {
	l.limiter.mu.Lock()
	defer l.limiter.mu.Unlock()
	return l.served > 0
}

// Held says what the lane's jobs are waiting for, or "" if none is held back.
func (l *Lane) Held() string {
	lim := l.limiter
	now := time.Now()
	lim.mu.Lock()
	defer lim.mu.Unlock()
	j := l.head()
	switch {
	case lim.cause != nil, j == nil && l.delayed == 0:
		return ""
	case lim.health.down():
		return "provider is down; next try in " + seconds(lim.health.next.Sub(now))
	case j == nil:
		return fmt.Sprintf("%d waiting to ask the provider again", l.delayed)
	case l.quotaAt(j.tokens).After(now):
		return "the provider's rate limit resets in " + seconds(l.quotaAt(j.tokens).Sub(now))
	case l.rateWindow.readyAt(j.tokens, now).After(now):
		return "keeping to " + l.rateWindow.String()
	}
	return lim.capacity.describe(now)
}

func seconds(d time.Duration) string { return max(d.Round(time.Second), time.Second).String() }

// head returns the lane's next job, or nil if none waits.
func (l *Lane) head() *Job {
	if j := l.begun.head(); j != nil {
		return j
	}
	return l.fresh.head()
}

// quotaAt returns the time from which the provider's reported limits allow a request of so many tokens.
func (l *Lane) quotaAt(tokens int) time.Time {
	return later(l.requests.readyAt(1), l.tokens.readyAt(tokens))
}

// dispatch admits every job that may be sent now, and sets the timer for the next. The caller holds lim.mu.
func (lim *Limiter) dispatch() {
	now := time.Now()
	for lim.cause == nil {
		j, at := lim.next(now)
		if j == nil || lim.running >= lim.capacity.ceiling {
			return
		}
		at = later(at, later(lim.health.next, lim.capacity.readyAt(lim.running)))
		if at.After(now) {
			if lim.timer == nil {
				lim.timer = time.AfterFunc(at.Sub(now), lim.wake)
			} else {
				lim.timer.Reset(at.Sub(now))
			}
			return
		}
		j.admit(now)
	}
}

func (lim *Limiter) wake() {
	lim.mu.Lock()
	defer lim.mu.Unlock()
	lim.dispatch()
}

// next returns the job to send next, and the time from which its lane's rates allow that.
func (lim *Limiter) next(now time.Time) (best *Job, bestAt time.Time) {
	for _, l := range lim.lanes {
		j := l.head()
		if j == nil {
			continue
		}
		at := later(now, later(l.quotaAt(j.tokens), l.rateWindow.readyAt(j.tokens, now)))
		if best == nil || at.Before(bestAt) || at.Equal(bestAt) && j.before(best) {
			best = j
			bestAt = at
		}
	}
	return best, bestAt
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
