package queue

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/storage/ledger"
)

// Once a run has submitted unthrottledJobs, it leaves jobGap between jobs: providers take 2,000 jobs an hour.
const unthrottledJobs, jobGap = 200, 10 * time.Second

// A submitter gathers pending requests into jobs, and hands those to the provider as far as it has capacity.
// Only the background goroutine uses it.
type submitter struct {
	*environment
	jobs       *jobList
	pending    *pendingList
	maySubmit  func(agent.Role) error // see Queue.Start
	capacities map[string]*capacity   // by seat.account
	submitted  int                    // jobs that this run has submitted
	lastSent   time.Time
}

// submitPending submits the seat's pending requests, as far as they are due and the provider has capacity.
// It returns when it should be called again, or the zero time if only a new request or a finished job calls for that.
func (sub *submitter) submitPending(ctx context.Context, s *seat) (again time.Time, err error) {
	capacity := sub.capacity(s)
	for {
		pending, newest := sub.pending.peek(s)
		if len(pending) == 0 {
			return again, nil
		}
		if err := sub.maySubmit(pending[0].turn.role); err != nil {
			sub.pending.dequeue(s, len(pending))
			for _, req := range pending {
				req.noAnswer = &noAnswer{forbidden: err}
				sub.endings.end(req)
			}
			continue
		}
		due := later(sub.dueAt(pending[0].added, newest), capacity.retry)
		if time.Now().Before(due) {
			return due, nil
		}
		group := capacity.fit(pending[:min(len(pending), sub.limits.lines)], sub.jobs.tokensOut(s))
		if len(group) == 0 {
			return again, nil // nothing fits until a job ends
		}
		err := sub.submit(ctx, s, group)
		if err != nil {
			capacity.backOff(sub.limits)
		}
		if err := sub.limits.tolerate(s, &capacity.failingSince, err); err != nil {
			return again, err
		}
		again = time.Now().Add(sub.limits.minPoll)
	}
}

// dueAt returns when to submit pending requests, given when the oldest and the newest were added.
func (sub *submitter) dueAt(oldest, newest time.Time) time.Time {
	due := newest.Add(sub.limits.debounce)
	if deadline := oldest.Add(sub.limits.maxWait); deadline.Before(due) {
		due = deadline
	}
	if sub.submitted >= unthrottledJobs {
		due = later(due, sub.lastSent.Add(jobGap))
	}
	return due
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// submit sends as many of the requests as one job holds. It records the job in the ledger before it calls the
// provider, so that service.recover can find out what became of the job if a call fails.
func (sub *submitter) submit(ctx context.Context, s *seat, group []*request) error {
	j := sub.newJob(s)
	endpoint, encoded, err := sub.encode(s, group)
	if err != nil {
		return fmt.Errorf("a job for the queue could not be written: %w", err)
	}
	n := len(encoded)
	lines := make([]ledger.QueueLine, n)
	for i, t := range group[:n] {
		lines[i] = t.QueueLine
		j.requests[t.Turn] = t
		j.Lines++
		j.Tokens += t.Input
	}
	if err := sub.ledger.SaveJob(&j.QueueJob, lines...); err != nil {
		return err
	}
	sub.pending.dequeue(s, n)
	sub.jobs.add(j)
	sub.submitted++
	sub.lastSent = time.Now()
	return s.service.create(ctx, sub, j, endpoint, encoded)
}

func (sub *submitter) newJob(s *seat) *job {
	return &job{
		QueueJob: ledger.QueueJob{
			Key:     strings.ToLower(rand.Text()),
			Seat:    s.name,
			Model:   s.config.Model,
			Host:    s.host,
			Address: s.address,
			Price:   s.config.QueuePrice(),
			Created: sub.now(),
		},
		seat:         s,
		requests:     map[string]*request{},
		pollingSince: time.Now(),
	}
}

// noteCreated records the outcome of the call that creates a job at the provider.
func (sub *submitter) noteCreated(j *job, id, status string, err error) error {
	if err != nil {
		j.Uploaded = sub.now() // limits.listDelay counts from here, since the job may just have been created
		return sub.closeIfRejected(j, err)
	}
	j.pollingSince = time.Now()
	return sub.jobs.update(j, func() {
		j.ID = id
		j.Status = j.seat.quote(status)
	})
}

// mayStillAppear reports whether a job that the provider has created may not be in its list yet.
func (sub *submitter) mayStillAppear(j *job) bool {
	return sub.now().Sub(j.Uploaded).Abs() < sub.limits.listDelay
}

// notTaken is the outcome of a job that never appeared in the provider's list.
var notTaken = noAnswer{why: "the provider did not take its job", outage: true}

// closeIfRejected closes the job if err shows that the provider has not taken it. After any other error
// the provider may have, so the job stays open for service.recover.
func (sub *submitter) closeIfRejected(j *job, err error) error {
	if status := statusOf(err); status/100 != 4 || status == http.StatusRequestTimeout || status == http.StatusConflict {
		return err
	}
	m := noAnswer{free: true}
	if overTokenLimit(err.Error()) {
		m = sub.overCapacity(j, err.Error())
		err = nil
	}
	if closeErr := sub.jobs.closeJob(j, m); closeErr != nil {
		return closeErr
	}
	return err
}

// encode returns a line for each of the first requests of group, as many as limits.bytes allows.
func (sub *submitter) encode(s *seat, group []*request) (endpoint string, lines [][]byte, err error) {
	size := 0
	for _, req := range group {
		turn, err := sub.pending.turnOf(req)
		if err != nil {
			return "", nil, err
		}
		var body []byte
		endpoint, body, err = s.model.Body(turn)
		if err != nil {
			return "", nil, err
		}
		line := s.service.line(req.Turn, endpoint, body)
		size += len(line)
		if size > sub.limits.bytes && len(lines) > 0 {
			break
		}
		lines = append(lines, line)
	}
	return endpoint, lines, nil
}
