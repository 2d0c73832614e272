package queue

import (
	"slices"
	"sync"
	"time"

	"batchwright/internal/storage/ledger"
)

// A job is a ledger.QueueJob with the state that only this run needs. Only the background goroutine changes it,
// and holds jobList.mu while it changes a field that Held reads.
type job struct {
	ledger.QueueJob
	seat         *seat
	requests     map[string]*request // by the turn's ID
	pollingSince time.Time           // polls grow rarer with the time since this
	next         time.Time           // of the next poll
	failingSince time.Time           // when its calls began to fail; zero while they work
	rereads      int                 // how often its results were read again because answers were missing
	refusals     map[string]refusal  // by the turn's ID; collect decides whether they are stored
	foreign      []string            // the provider's jobs that recover has found not to be this one
	cancel       bool                // the user asked to cancel it
}

// A jobList holds the jobs that are open or still have files at the provider, and writes their changes to the ledger.
// Only the background goroutine changes it, so that goroutine may read it without the lock.
type jobList struct {
	ledger  ledger.Queue
	endings *endings
	mu      sync.Mutex
	all     []*job
}

func (l *jobList) add(j *job) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(l.all, j)
}

// progress counts the lines of the open jobs and those that are done, and says when the first of them was created.
func (l *jobList) progress() (lines, done int, since time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, j := range l.all {
		if !j.Closed {
			lines += j.Lines
			done += j.Done
			if since.IsZero() {
				since = j.Created
			}
		}
	}
	return lines, done, since
}

// update changes a job, and returns once the ledger has the change.
func (l *jobList) update(j *job, change func()) error {
	l.mu.Lock()
	change()
	if j.Closed && len(j.Undeleted) == 0 {
		l.all = slices.DeleteFunc(l.all, func(other *job) bool { return other == j })
	}
	l.mu.Unlock()
	return l.ledger.SaveJob(&j.QueueJob)
}

// closeJob marks the job as closed and its files as to be deleted, and ends the wait of each of its requests.
// Those that have no answer, and no reason of their own for that, get m.
func (l *jobList) closeJob(j *job, m noAnswer, files ...string) error {
	toDelete := slices.DeleteFunc(append(files, j.Upload), func(id string) bool { return id == "" })
	err := l.update(j, func() {
		j.Closed = true
		j.Undeleted = toDelete
	})
	if err != nil {
		return err
	}
	for _, t := range j.requests {
		switch {
		case t.Answered:
			t.noAnswer = nil
		case t.noAnswer == nil:
			t.noAnswer = &m
		default:
			t.noAnswer.outage = m.outage
		}
		l.endings.end(t)
	}
	j.requests = nil
	j.next = time.Time{}
	return nil
}

// tokensOut returns the input tokens of the open jobs that count against the seat's capacity.
func (l *jobList) tokensOut(s *seat) (tokens int) {
	for _, j := range l.all {
		if !j.Closed && j.seat.account() == s.account() {
			tokens += j.Tokens
		}
	}
	return tokens
}
