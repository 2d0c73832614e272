// Package queue carries out turns through a provider's Batch API, at a lower price and within a day.
//
// Place adds a turn to the pending requests. One background goroutine (loop.go) has the submitter gather
// the pending requests into jobs and submit them, and the poller follow the jobs and store their answers. Each step is
// written to the ledger before the provider is called, so a later run can resume any job.
// docs/reference/queue.md describes the behaviour.
package queue

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/agent/llm"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/topic"
)

// A Queue carries out the turns of every seat that has a model. It implements agent.Agent and agent.Holder.
type Queue struct {
	*environment
	pool  *llm.Pool
	seats map[string]*seat

	pending   *pendingList
	jobs      *jobList
	submitter *submitter
	poller    *poller
	stop      func() // ends the background goroutine, and waits for it

	mu        sync.Mutex
	inherited map[string]*request // submitted by earlier runs; by the turn's ID
	failure   error               // see fail
	failed    chan struct{}       // closed once failure is set
}

// An environment is what a Queue shares with its submitter and its poller. It does not change during a run.
type environment struct {
	ledger  ledger.Queue
	now     func() time.Time // for the times that the ledger stores
	warn    func(string)
	endings *endings
	limits  limits
}

// A request is one try at one turn. It becomes one line of a job's input file.
type request struct {
	ledger.QueueLine
	turn     *pendingTurn // nil once it is submitted
	added    time.Time
	ended    bool      // guarded by endings.mu
	noAnswer *noAnswer // read it once the try has ended; nil means that the ledger has the answer
}

// A noAnswer says why a request ended without an answer.
type noAnswer struct {
	why       string
	free      bool  // the turn is not at fault, so this try does not count towards maxSends
	outage    bool  // the provider seems to be at fault, not this topic
	fatal     error // the run must stop
	forbidden error // from submitter.maySubmit: the request was never submitted
}

// Serves reports whether the seat holds a model.
func (q *Queue) Serves(seat string) bool { return q.seats[seat] != nil }

// Do sends a turn that belongs to no topic with the next job, and waits for its answer.
func (q *Queue) Do(ctx context.Context, t agent.Turn) (agent.Reply, error) {
	order, err := q.Place(t, ledger.Origin{})
	if err != nil {
		return agent.Reply{}, err
	}
	return order.Await(ctx, t)
}

// promptHash identifies the model and the prompt, so that read can tell an answer to an older prompt.
func (q *Queue) promptHash(t *agent.Turn) topic.Hash {
	c := q.seats[t.Seat].config
	return topic.Sum(c.Model, llm.Prompt(c, *t))
}

// read turns a stored answer into the reply to t.
func (q *Queue) read(req *request, t agent.Turn) (agent.Reply, error) {
	answer, err := q.ledger.Answer(req.Turn)
	if err != nil {
		return agent.Reply{}, err
	}
	stale := req.Prompt != q.promptHash(&t)
	t.MaxOutput = req.Limit
	if stale {
		// Decode compares the prompt's length with the usage, and would take a longer prompt for a truncated one.
		t.System = ""
		t.User = ""
	}
	s := q.seats[t.Seat]
	if s.setupErr != nil {
		return agent.Reply{}, s.setupErr
	}
	reply, err := s.model.Decode(t, s.config.QueuePrice(), answer.Status, []byte(answer.Body))
	if err != nil { // it was decoded before it was stored, so the seat's settings must have changed
		reply = agent.Reply{Fault: agent.Broken, Detail: "its answer from the queue no longer suits the model's settings"}
	}
	reply.Usage = answer.Usage
	reply.Stale = stale
	if req.Path == "" {
		return reply, q.ledger.DropLines([]string{req.Turn}, nil)
	}
	return reply, nil
}

// fail ends every turn's wait with an error, and returns it. If it is called again, the first error stands.
// The jobs go on at the provider, for a later run to collect.
func (q *Queue) fail(err error) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.failure == nil {
		q.failure = err
		close(q.failed)
		q.endings.stop(err)
	}
	return q.failure
}

// StatusPrefix is the prefix of every message from Held.
const StatusPrefix = "queue: "

// Held describes the progress of the open jobs, or returns "" if there are none.
func (q *Queue) Held() string {
	lines, done, since := q.jobs.progress()
	if lines == 0 {
		return ""
	}
	return StatusPrefix + fmt.Sprintf("%d of %d answered after %s", done, lines, q.now().Sub(since).Round(time.Second))
}

const forgetAdvice = "give the job up with `batch cancel --forget`"

// Forget drops every job from the ledger without calling the provider. Stored answers stay.
func Forget(l ledger.Queue) error {
	jobs, err := l.Jobs()
	for _, j := range jobs {
		j.Closed = true
		j.Undeleted = nil
		err = errors.Join(err, l.SaveJob(&j))
	}
	return err
}
