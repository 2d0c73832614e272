package queue

import (
	"fmt"
	"time"

	"batchwright/internal/agent/llm"
	"batchwright/internal/input/config"
	"batchwright/internal/storage/ledger"
)

// Open loads the jobs that earlier runs left in the ledger. It makes no call to a provider.
// The times that the queue stores in the ledger come from now. It may overwrite and remove scratchFile.
func Open(cfg *config.Config, l ledger.Queue, scratchFile string, now func() time.Time, warn func(string)) (
	*Queue, error,
) {
	ends := &endings{waiting: map[*request]func(){}}
	env := &environment{ledger: l, now: now, warn: warn, endings: ends, limits: defaultLimits}
	pending := &pendingList{bySeat: map[string][]*request{}, wake: make(chan struct{}, 1), fileName: scratchFile}
	jobs := &jobList{ledger: l, endings: ends}
	sub := &submitter{environment: env, jobs: jobs, pending: pending, capacities: map[string]*capacity{}}
	q := &Queue{
		environment: env,
		pool:        llm.NewPool(1, cfg.Limits),
		seats:       map[string]*seat{},
		pending:     pending,
		jobs:        jobs,
		submitter:   sub,
		poller:      &poller{environment: env, jobs: jobs, submitter: sub},
		stop:        func() {},
		inherited:   map[string]*request{},
		failed:      make(chan struct{}),
	}
	for name, c := range cfg.Seats() {
		if !c.IsProgram() {
			q.seats[name] = newSeat(q.pool, name, c)
		}
	}
	if err := q.loadJobs(); err != nil {
		return nil, err
	}
	if err := q.loadRequests(); err != nil {
		return nil, err
	}
	return q, nil
}

// loadJobs reads the ledger's jobs. It fails if a job's seat can no longer reach the provider that has the job.
func (q *Queue) loadJobs() error {
	records, err := q.ledger.Jobs()
	if err != nil {
		return err
	}
	for _, record := range records {
		j := &job{
			QueueJob:     record,
			seat:         q.seats[record.Seat],
			requests:     map[string]*request{},
			pollingSince: time.Now().Add(record.Created.Sub(q.now())),
		}
		switch {
		case j.seat == nil || j.seat.address != j.Address:
			return fmt.Errorf("%d turns of the %s are in the queue at %s, where its base_url no longer leads; "+
				"put that back, or %s", j.Lines, j.Seat, j.Host, forgetAdvice)
		case j.seat.setupErr != nil:
			return fmt.Errorf("the %s has a job in the queue: %w", j.Seat, j.seat.setupErr)
		}
		q.jobs.add(j)
	}
	return nil
}

// loadRequests reads the requests that earlier runs submitted, and attaches each to its job.
func (q *Queue) loadRequests() error {
	lines, err := q.ledger.Lines()
	if err != nil {
		return err
	}
	byKey := map[string]*job{}
	for _, j := range q.jobs.all {
		byKey[j.Key] = j
	}
	for _, line := range lines {
		req := &request{QueueLine: line}
		// Even an answered request waits while its job is open: collect needs all of a job's requests to close it.
		if j := byKey[line.Job]; j != nil && !j.Closed {
			j.requests[req.Turn] = req
		} else {
			req.ended = true
		}
		q.inherited[req.Turn] = req
	}
	return nil
}
