// Package queue carries out turns through a provider's Batch API, at a lower price and within a day.
//
// Do adds a turn to the pending requests and waits. One background goroutine (loop.go) has the submitter gather
// the pending requests into jobs and submit them, and the poller follow the jobs and store their answers. Each step is
// written to the ledger before the provider is called, so a later run can resume any job. docs/reference/queue.md describes the
// behaviour.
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

	// reading lets one turn at a time read its answer. A job wakes thousands of turns at once,
	// and their reads would otherwise keep the run's commits from the ledger.
	reading sync.Mutex

	mu        sync.Mutex
	inherited map[string]*request // submitted by earlier runs; by the turn's ID
	failure   error               // see fail
	failed    chan struct{}       // closed once failure is set
}

// An environment is what a Queue shares with its submitter and its poller. It does not change during a run.
type environment struct {
	ledger ledger.Queue
	now    func() time.Time // for the times that the ledger stores
	warn   func(string)
	limits limits
}

// A request is one try at one turn. It becomes one line of a job's input file.
type request struct {
	ledger.QueueLine
	turn     *agent.Turn // nil once it is submitted
	added    time.Time
	done     chan struct{} // closed when the try has ended
	noAnswer *noAnswer     // read it after done; nil means that the ledger has the answer
}

// A noAnswer says why a request ended without an answer.
type noAnswer struct {
	why       string
	free      bool  // the turn is not at fault, so this try does not count towards maxSends
	outage    bool  // the provider seems to be at fault, not this topic
	fatal     error // the run must stop
	forbidden error // from submitter.maySubmit: the request was never submitted
}

// maxSends is how often one run sends a turn that never comes back.
const maxSends = 5

// Serves reports whether the seat holds a model.
func (q *Queue) Serves(seat string) bool { return q.seats[seat] != nil }

type originKey struct{}

// WithOrigin returns a context that tells Do which topic a turn belongs to. The ledger then keeps the answer until
// the topic's history records the turn, so a crash cannot lose it. Other answers are deleted once they are read.
func WithOrigin(ctx context.Context, o ledger.Origin) context.Context {
	return context.WithValue(ctx, originKey{}, o)
}

// Do sends the turn with the next job, and waits for its answer. It sends it again if no answer comes back.
func (q *Queue) Do(ctx context.Context, t agent.Turn) (agent.Reply, error) {
	if reply, found, err := q.Collect(ctx, t); found || err != nil {
		return reply, err
	}
	line := ledger.QueueLine{
		Turn:   t.ID,
		Seat:   t.Seat,
		Prompt: q.promptHash(&t),
		Input:  t.InputTokens(),
		Limit:  t.MaxOutput,
	}
	if origin, ok := ctx.Value(originKey{}).(ledger.Origin); ok {
		line.Origin = origin
	}
	for sends := 0; ctx.Err() == nil; {
		req := &request{QueueLine: line, turn: &t, added: time.Now(), done: make(chan struct{})}
		q.pending.enqueue(req)
		if err := q.await(ctx, req); err != nil {
			return agent.Reply{}, err
		}
		m := req.noAnswer
		if m == nil {
			return q.read(req, t)
		}
		if !m.free {
			sends++
		}
		switch {
		case m.forbidden != nil:
			return agent.Reply{}, m.forbidden
		case m.fatal != nil:
			return agent.Reply{}, q.fail(m.fatal)
		case sends == maxSends && m.outage:
			err := q.seats[t.Seat].stop("a turn was sent %d times, and its jobs delivered nothing; last, %s", sends,
				m.why)
			return agent.Reply{}, q.fail(err)
		case sends == maxSends:
			why := fmt.Sprintf("it went into the queue %d times and never came back; last, %s", sends, m.why)
			return agent.Reply{Fault: agent.Refused, Detail: why}, nil
		}
	}
	return agent.Reply{}, ctx.Err()
}

// Collect waits for the answer to a turn that an earlier run submitted. It submits nothing itself.
// found is false if no run submitted the turn, or if no answer came back.
func (q *Queue) Collect(ctx context.Context, t agent.Turn) (_ agent.Reply, found bool, err error) {
	q.mu.Lock()
	req := q.inherited[t.ID]
	delete(q.inherited, t.ID)
	q.mu.Unlock()
	if req == nil || !q.Serves(t.Seat) {
		return agent.Reply{}, false, nil
	}
	if err := q.await(ctx, req); err != nil || req.noAnswer != nil {
		return agent.Reply{}, false, err
	}
	reply, err := q.read(req, t)
	if reply.Stale && reply.Usage.Tokens() == 0 { // an older prompt was refused, and the new one deserves a try
		return agent.Reply{}, false, q.ledger.DropLines([]string{t.ID}, nil)
	}
	return reply, err == nil, err
}

// promptHash identifies the model and the prompt, so that read can tell an answer to an older prompt.
func (q *Queue) promptHash(t *agent.Turn) topic.Hash {
	c := q.seats[t.Seat].config
	return topic.Sum(c.Model, llm.Prompt(c, *t))
}

func (q *Queue) await(ctx context.Context, t *request) error {
	select {
	case <-t.done:
		return nil
	case <-q.failed:
		return q.failure
	case <-ctx.Done():
		return ctx.Err()
	}
}

// read turns a stored answer into the reply to t.
func (q *Queue) read(req *request, t agent.Turn) (agent.Reply, error) {
	q.reading.Lock()
	defer q.reading.Unlock()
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
