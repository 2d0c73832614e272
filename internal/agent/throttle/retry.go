package throttle

import (
	"errors"
	"math/rand/v2"
	"time"
)

// Outage is how long a model may answer no request before its jobs give up.
const Outage = 10 * time.Minute

const (
	minDelay = 50 * time.Millisecond
	maxDelay = 8 * time.Second
	// maxFailures is how often a job may fail while others succeed. If half of all requests fail at random,
	// one job in 4,096 reaches it by chance.
	maxFailures = 12
	// maxOvertakes is how often later requests may be answered between the tries of a job that is turned away.
	maxOvertakes = 20
)

// Busy and Failed return these errors when a job should not be tried again.
var (
	ErrOutage      = errors.New("the provider serves nobody")
	ErrAlwaysFails = errors.New("the provider serves others and never this request")
)

// Busy frees the slot of a request that the provider was too busy to take. The next Acquire first waits for
// retryAfter, or backs off if that is zero. After an error the job must not be tried again.
func (j *Job) Busy(retryAfter time.Duration) error {
	lim := j.lane.limiter
	now := time.Now()
	lim.mu.Lock()
	defer lim.mu.Unlock()
	defer lim.dispatch()
	j.recordRetry(now)
	j.lowerCapacity(now)
	if retryAfter <= 0 {
		retryAfter = backoff(j.retries + 2)
	}
	return j.retry(max(retryAfter, minDelay), now)
}

// Failed is Busy for a request that the provider or the network failed.
func (j *Job) Failed(retryAfter time.Duration) error {
	lim := j.lane.limiter
	now := time.Now()
	lim.mu.Lock()
	defer lim.mu.Unlock()
	defer lim.dispatch()
	j.recordRetry(now)
	j.failures++
	if j.failures == 2 {
		j.failing = true
		lim.failing++
	}
	// A stray failure leaves the capacity alone. But some providers answer with errors when they are overloaded,
	// so the capacity is lowered if it has just been raised, or if many jobs keep failing.
	if lim.capacity.probing() || lim.failing >= 4 && lim.failing > lim.running/4 {
		j.lowerCapacity(now)
	}
	// If later requests were answered, this job's failure is no sign of an outage. It then gives up after
	// maxFailures, unless other requests are failing now too.
	if !j.overtaken() {
		lim.health.failed(lim.pending, now)
	} else if j.failures >= maxFailures && lim.health.failuresInRow == 0 {
		j.clearFailing()
		return ErrAlwaysFails
	}
	return j.retry(max(retryAfter, backoff(j.failures)), now)
}

// overtaken reports whether the model works, and a request sent after this job's first failure was answered.
func (j *Job) overtaken() bool {
	return j.lane.served > 0 && j.lane.limiter.served > j.sentAtFirstRetry
}

// NeedsHealthCheck reports whether the caller should send a request that is known to work. The job keeps failing,
// and no later request has shown whether the provider is up. If that request is answered, the job can end with
// ErrAlwaysFails and need not wait out an outage. It is true at every fourth failure from the eighth on.
func (j *Job) NeedsHealthCheck() bool {
	j.lane.limiter.mu.Lock()
	defer j.lane.limiter.mu.Unlock()
	return j.failures >= downAfter && j.failures%4 == 0 && !j.overtaken()
}

// lowerCapacity takes the job's refusal as a sign that too many requests are in flight.
func (j *Job) lowerCapacity(now time.Time) {
	if j.overtakes >= 3 { // a job that is refused while others are served says nothing about capacity
		return
	}
	lim := j.lane.limiter
	othersWait := j.lane.head() != nil
	lim.capacity.refused(lim.running, j.sentAt, othersWait, now)
}

// clearFailing takes the job out of the limiter's count of failing jobs.
func (j *Job) clearFailing() {
	if j.failing {
		j.failing = false
		j.lane.limiter.failing--
	}
}

// recordRetry frees the slot of a try that was turned away, and counts the try.
func (j *Job) recordRetry(now time.Time) {
	j.release(0)
	j.retries++
	sent := j.lane.limiter.sent
	switch {
	case j.retries == 1:
		j.since = now
		j.sentAtFirstRetry = sent
		j.mark = sent
	case j.lane.served > j.mark:
		j.overtakes++
		j.mark = sent
	}
}

// retry sets the delay before the next try, or returns why there should be none.
func (j *Job) retry(delay time.Duration, now time.Time) error {
	l := j.lane
	switch {
	case j.overtakes >= maxOvertakes:
		j.clearFailing()
		return ErrAlwaysFails
	case delay > Outage, now.Sub(later(j.since, l.servedAt)) >= Outage:
		j.clearFailing()
		return ErrOutage
	}
	j.delay = delay
	l.delayed++
	return nil
}

// backoff returns the delay before the nth retry. Its jitter keeps jobs from all retrying at the same moment.
func backoff(n int) time.Duration {
	d := min(minDelay<<min(n-1, 10), maxDelay)
	return d - rand.N(d/4)
}
