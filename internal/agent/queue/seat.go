package queue

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/agent/llm"
	"batchwright/internal/agent/provider"
	"batchwright/internal/input/config"
	"batchwright/internal/text/chars"
	"batchwright/internal/topic"
)

// A seat is one configured model, with its provider's Batch API.
type seat struct {
	name     string
	config   config.Agent
	host     string
	address  topic.Hash // of the endpoint; stored with each job, to notice a change of base_url
	model    *llm.Model
	service  service
	setupErr error // such as a missing key, which matters only once the seat is needed
}

func newSeat(pool *llm.Pool, name string, c config.Agent) *seat {
	s := &seat{name: name, config: c, address: topic.Sum(c.BaseURL)}
	if u, err := url.Parse(c.BaseURL); err == nil {
		s.host = u.Host
		s.address = topic.Sum(u.Host, u.Path)
	}
	s.model, s.setupErr = pool.Model(c)
	s.service = openAIService{s}
	if c.API == provider.Messages {
		s.service = anthropicService{s}
	}
	return s
}

// account names what a provider's limit on queued tokens applies to.
func (s *seat) account() string { return string(s.address) + s.config.Model }

// stop makes an error that ends the run.
func (s *seat) stop(format string, args ...any) error {
	return fmt.Errorf("%w: the queue of %s at %s: %s", agent.ErrProvider, s.config.Model, s.host,
		fmt.Sprintf(format, args...))
}

// quote makes a provider's words fit to show: no secret, and one short line.
func (s *seat) quote(text string) string {
	return strings.TrimSuffix(fmt.Sprintf("%.400s", chars.OneLine(s.model.Redact(text))), ".")
}

// explain returns the error that ends the run after a call has failed for good, with advice for the user.
func (s *seat) explain(e *callError) error {
	switch {
	case e.status == http.StatusUnauthorized, e.status == http.StatusForbidden:
		return s.stop("%s; check the key in the variable that api_key_env names, and that it may use files and batches",
			e)
	case e.noSuchAPI():
		return s.stop("this endpoint has no Batch API (%s); run without --queue, or check base_url", e)
	case e.status == 0:
		return s.stop("%s; check base_url and the network, then run again", e)
	}
	return s.stop("%s", e)
}

// Probe checks that every model's endpoint has a Batch API, so that no draft is bought that could not be reviewed.
func (q *Queue) Probe(ctx context.Context) error {
	probed := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(q.seats)) {
		s := q.seats[name]
		if s.setupErr != nil {
			return s.setupErr
		}
		if !s.config.HasQueue() {
			return s.stop("this provider has no Batch API that takes our jobs; run without --queue")
		}
		endpoint := string(s.address) + s.config.API
		if probed[endpoint] {
			continue
		}
		probed[endpoint] = true
		if err := q.probeSeat(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// probeSeat probes one endpoint, and retries temporary errors. It leaves an ended context to its caller to notice.
func (q *Queue) probeSeat(ctx context.Context, s *seat) error {
	const tries = 4
	for try := 1; ctx.Err() == nil; try++ {
		err := s.service.probe(ctx)
		e, failed := errors.AsType[*callError](err)
		if !failed || ctx.Err() != nil {
			return nil
		}
		if !e.temporary() || try == tries {
			return s.explain(e)
		}
		sleep(ctx, time.Duration(try)*q.limits.debounce, nil)
	}
	return nil
}

func (s *seat) delete(ctx context.Context, file string) error {
	_, path := s.service.paths(file)
	err := s.do(ctx, call{method: http.MethodDelete, path: path})
	if statusOf(err) == http.StatusNotFound {
		return nil
	}
	return err
}
