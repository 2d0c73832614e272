package llm

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/agent/provider"
	"batchwright/internal/agent/throttle"
	"batchwright/internal/input/config"
)

// A Model carries out the turns of one seat over HTTP. It implements agent.Agent and agent.Holder.
type Model struct {
	config       config.Agent
	provider     provider.Provider
	extra        jsonObject // the user's extra_body
	access       *access
	pool         *Pool
	endpoint     *endpoint
	lane         *throttle.Lane
	learned      learnedQuirks
	explainer    explainer
	timeouts     timeouts
	cache        cacheTracker
	track        track
	lastAnswered atomic.Pointer[agent.Turn] // for checkHealth and probe
}

const (
	// maxAdaptations is how often one turn is sent again in another form: see adapt.
	maxAdaptations = 12
	// connectGrace is how long an address that has never responded is retried. It is more likely wrong than down.
	connectGrace = 2 * time.Second
	// healthCheckOutput is the lowest output limit that every provider accepts.
	healthCheckOutput = 16
)

// Do carries out one turn. It retries requests that failed before anything was billed, and no others.
// An error is the context's, or means that the whole run must stop.
func (m *Model) Do(ctx context.Context, t agent.Turn) (agent.Reply, error) {
	r := m.newRequest(t)
	m.pool.sending.Add(1)
	reply, err := m.send(ctx, r)
	if err == nil && reply.Fault != agent.Refused {
		m.track.completed.Store(true)
	}
	m.pool.sending.Add(-1)
	switch {
	case err != nil:
		return reply, err
	case reply.Fault == agent.Cut && r.shortOfCredit != nil:
		return agent.Reply{Usage: reply.Usage}, m.stop(r.shortOfCredit, creditAdvice)
	case r.refusal != nil:
		spent, err := m.blame(ctx, r)
		if err == nil {
			reply.Usage = reply.Usage.Add(spent)
			return reply, nil
		}
		return agent.Reply{Usage: reply.Usage.Add(spent)}, err
	case reply.Fault == "":
		m.lastAnswered.Store(&t)
	}
	return reply, nil
}

// send sends a request until it is answered or refused for good.
func (m *Model) send(ctx context.Context, r *request) (reply agent.Reply, err error) {
	var healthUsage agent.Usage // health checks are billed to the turn that needed them
	defer func() { reply.Usage = reply.Usage.Add(healthUsage) }()
	job := m.lane.Job(r.turn.Begun, r.maxTokens())
	began := time.Now()
	adaptations := 0
	for {
		if err := job.Acquire(ctx); err != nil {
			return agent.Reply{}, err
		}
		r.applyQuirks(*m.learned.current.Load())
		reply, failure := m.exchange(ctx, r, job)
		if ctx.Err() != nil && (failure != nil || reply.Fault != "") {
			job.Done(reply.Usage.Tokens())
			return agent.Reply{Usage: reply.Usage}, ctx.Err()
		}
		if failure == nil {
			job.Done(reply.Usage.Tokens())
			return reply, nil
		}
		if adaptations < maxAdaptations && m.learned.adapt(r, failure) {
			adaptations++
			job.Done(0)
			job.Resize(r.maxTokens())
			continue
		}

		action, advice := failure.classify(m.lane.Served())
		if failure.status == 0 && !m.endpoint.reached.Load() && time.Since(began) > connectGrace {
			action = stopRun
			advice = "check base_url, and that the server is running"
		}
		switch action {
		case retryBusy:
			m.noteRateRefusal(r, failure)
			err = job.Busy(failure.retryAfter)
		case retryFailed:
			err = job.Failed(failure.retryAfter)
			if err == nil && failure.retryAfter == 0 && job.NeedsHealthCheck() {
				healthUsage = healthUsage.Add(m.checkHealth(ctx))
			}
		case failTurn:
			job.Done(0)
			r.refusal = failure
			return m.explainer.refused(failure, advice), nil
		case stopRun:
			err = m.stop(failure, advice) // before the slot is freed, or a waiting turn would be sent
			job.Done(0)
			return agent.Reply{}, err
		}
		if err != nil {
			return m.giveUp(failure, err)
		}
	}
}

// giveUp returns the outcome of a turn that the throttle will not retry, for the reason why.
func (m *Model) giveUp(failure *apiError, why error) (agent.Reply, error) {
	switch {
	case errors.Is(why, throttle.ErrAlwaysFails):
		return m.explainer.refused(failure, "it served other topics meanwhile, and never this one"), nil
	case failure.retryAfter > throttle.Outage:
		wait := failure.retryAfter.Round(time.Minute)
		return agent.Reply{}, m.stop(failure, fmt.Sprintf("it asks for a wait of %s, so run again after that", wait))
	}
	advice := "it has served nothing for ten minutes, so run again when it is back"
	if m.config.Flex {
		advice += ", or without flex"
	}
	return agent.Reply{}, m.stop(failure, advice)
}

// checkHealth asks for the first few tokens of a turn that was answered before. When no other request is being
// sent, this is the only way to tell an outage from one prompt that the server fails on.
func (m *Model) checkHealth(ctx context.Context) agent.Usage {
	last := m.lastAnswered.Swap(nil) // taking it keeps other jobs from checking at the same time
	if last == nil {
		return agent.Usage{}
	}
	defer m.lastAnswered.CompareAndSwap(nil, last)
	t := *last
	t.MaxOutput = healthCheckOutput
	job := m.lane.Job(true, t.InputTokens()+healthCheckOutput)
	if job.Acquire(ctx) != nil {
		return agent.Usage{} // the caller's next Acquire returns the same error
	}
	reply, failure := m.exchange(ctx, m.newRequest(t), job)
	// hidden reasoning may have used up the few tokens, which is still an answer
	if failure == nil && reply.Fault == agent.Cut {
		job.Answered()
	}
	job.Done(reply.Usage.Tokens())
	return reply.Usage
}

// Held says why this model's turns are waiting, or "" if none is.
func (m *Model) Held() string { return m.lane.Held() }

// Redact returns text without this model's key and header secrets, which providers echo.
func (m *Model) Redact(text string) string { return m.access.redactor.Replace(text) }

// stop returns a providerError, and makes every other turn at this endpoint end with it too.
func (m *Model) stop(failure *apiError, advice string) error {
	err := m.explainer.providerError(failure, advice)
	m.endpoint.limiter.Stop(err)
	return err
}
