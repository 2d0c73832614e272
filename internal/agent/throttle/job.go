package throttle

import (
	"container/list"
	"context"
	"time"
)

// A Job is one request, over as many tries as it takes. After each Acquire that succeeds, the caller must call
// one of Done, Busy and Failed. Only one goroutine may use a job.
type Job struct {
	lane    *Lane
	begun   bool          // its topic is under way, so it goes ahead of those that are not
	tokens  int           // the most that it may use
	order   int           // its number among the jobs, which keeps its place in the queue over retries
	element *list.Element // its entry in a queue, while it waits
	ready   chan struct{} // receives when the job is admitted

	// The current try.
	number         int // among the limiter's requests
	sentAt         time.Time
	answered       bool
	reservation    *reservation
	requestsBefore int // what the lane's quotas had counted when this try was sent
	tokensBefore   int

	// Earlier tries.
	since            time.Time     // when the first try was turned away
	delay            time.Duration // before the next try
	retries          int           // tries that ended in Busy or Failed
	failures         int           // tries that ended in Failed
	failing          bool          // the job is counted in Limiter.failing
	overtakes        int           // retries before which the same model had answered a later request
	sentAtFirstRetry int           // Limiter.sent when the first try was turned away
	mark             int           // Limiter.sent at that time, or at the latest overtake
}

// Job returns a job that may use up to tokens. One that is begun goes ahead of those that are not.
func (l *Lane) Job(begun bool, tokens int) *Job {
	return &Job{lane: l, begun: begun, tokens: tokens, ready: make(chan struct{}, 1)}
}

// Resize changes the most tokens that the job may use. Call it only between tries.
func (j *Job) Resize(tokens int) { j.tokens = tokens }

// Acquire waits until the job may send a request. Its error is the context's, or the one given to Limiter.Stop.
func (j *Job) Acquire(ctx context.Context) error {
	lim := j.lane.limiter
	if j.delay > 0 {
		j.sleep(ctx)
	}
	lim.mu.Lock()
	if j.order == 0 {
		lim.jobs++
		j.order = lim.jobs
	}
	j.queue().add(j)
	if ctx.Err() == nil {
		lim.dispatch()
	}
	lim.mu.Unlock()

	select {
	case <-j.ready:
	case <-ctx.Done():
	case <-lim.stopped:
	}

	lim.mu.Lock()
	defer lim.mu.Unlock()
	err := lim.cause
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		return nil
	}
	j.clearFailing()
	if j.element != nil {
		j.queue().remove(j)
	} else {
		j.release(0)
	}
	lim.dispatch()
	return err
}

// sleep waits out the delay before a retry.
func (j *Job) sleep(ctx context.Context) {
	lim := j.lane.limiter
	select {
	case <-time.After(j.delay):
	case <-ctx.Done():
	case <-lim.stopped:
	}
	lim.mu.Lock()
	defer lim.mu.Unlock()
	j.delay = 0
	j.lane.delayed--
}

// admit gives the job a slot, counts its request against the rates, and wakes its Acquire.
func (j *Job) admit(now time.Time) {
	l, lim := j.lane, j.lane.limiter
	j.queue().remove(j)
	lim.capacity.admit(lim.running, now)
	lim.health.admit(now)
	lim.running++
	lim.pending++
	lim.sent++
	j.number = lim.sent
	j.sentAt = now
	j.answered = false
	j.reservation = l.rateWindow.take(j.tokens, now)
	j.requestsBefore = l.requests.take(1, now)
	j.tokensBefore = l.tokens.take(j.tokens, now)
	j.ready <- struct{}{}
}

// release frees the job's slot, and corrects its reservation to the tokens that it really used.
func (j *Job) release(tokens int) {
	lim := j.lane.limiter
	lim.running--
	if !j.answered {
		lim.pending--
	}
	j.lane.rateWindow.settle(j.reservation, tokens)
}

// Report passes on what the provider says is left of its rate limits.
func (j *Job) Report(requests, tokens Allowance) {
	l := j.lane
	now := time.Now()
	l.limiter.mu.Lock()
	defer l.limiter.mu.Unlock()
	l.requests.report(requests, j.requestsBefore, now)
	l.tokens.report(tokens, j.tokensBefore, now)
	l.limiter.dispatch()
}

// Answered records that the model has begun to answer.
func (j *Job) Answered() {
	if j.answered {
		return
	}
	l, lim := j.lane, j.lane.limiter
	lim.mu.Lock()
	defer lim.mu.Unlock()
	j.answered = true
	lim.pending--
	l.served = max(l.served, j.number)
	l.servedAt = time.Now()
	lim.served = max(lim.served, j.number)
	j.clearFailing()
	lim.health = health{}
	lim.capacity.refusalsInRow = 0
	lim.dispatch()
}

// Done frees the job's slot. Its request used this many tokens.
func (j *Job) Done(tokens int) {
	lim := j.lane.limiter
	lim.mu.Lock()
	defer lim.mu.Unlock()
	if j.answered {
		lim.capacity.served(lim.running, time.Since(j.sentAt))
	}
	j.clearFailing()
	j.release(tokens)
	lim.dispatch()
}

func (j *Job) before(k *Job) bool {
	if j.begun != k.begun {
		return j.begun
	}
	return j.order < k.order
}

func (j *Job) queue() *queue {
	if j.begun {
		return &j.lane.begun
	}
	return &j.lane.fresh
}

// A queue holds waiting jobs, oldest first.
type queue struct{ jobs list.List }

func (q *queue) add(j *Job) {
	for e := q.jobs.Back(); e != nil; e = e.Prev() {
		if e.Value.(*Job).before(j) {
			j.element = q.jobs.InsertAfter(j, e)
			return
		}
	}
	j.element = q.jobs.PushFront(j)
}

func (q *queue) remove(j *Job) {
	q.jobs.Remove(j.element)
	j.element = nil
}

func (q *queue) head() *Job {
	if e := q.jobs.Front(); e != nil {
		return e.Value.(*Job)
	}
	return nil
}
