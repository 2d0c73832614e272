package queue

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/test/e2e/queuetest"
	"batchwright/internal/test/scripted"
)

func newAnthropicFixture(tb testing.TB, s queuetest.Settings) *fixture {
	b := newFixture(tb, s)
	b.cfg.Implementer.API = "messages"
	return b
}

func TestAnthropicDeliversPastFailedAndExpiredLines(t *testing.T) {
	t.Parallel()
	b := newAnthropicFixture(t, queuetest.Settings{Fail: 0.1, Expire: 0.1})
	b.limits.debounce = 50 * time.Millisecond
	if tally := b.delivers(40); tally.Failed == 0 || tally.Expired == 0 {
		t.Errorf("%+v", tally)
	}
}

func TestAnthropicLeavesSomebodyElsesJobAlone(t *testing.T) {
	t.Parallel()
	b := newAnthropicFixture(t, queuetest.Settings{})
	s := b.open().seats["implementer"]
	other := `{"requests":[{"custom_id":"theirs","params":{"model":"m","messages":[{"role":"user","content":"Hi"}]}}]}`
	if err := s.do(t.Context(), call{method: http.MethodPost, path: anthropicBatches, body: [][]byte{[]byte(other)}}); err != nil {
		t.Fatal(err)
	}
	b.Set(once("create", false, func(w http.ResponseWriter, _ string) { w.WriteHeader(http.StatusBadGateway) }))
	replies, err := b.run(1)
	if tally := b.Tally(); err != nil || replies[0].Text != turn(0).User || tally.Files != 1 || len(tally.Jobs) != 2 {
		t.Errorf("%+v, %v, and the provider has %+v", replies, err, tally)
	}
	if _, err := s.service.status(t.Context(), "msgbatch_1"); err != nil {
		t.Errorf("the other job: %v", err)
	}
}

func TestTheSameRefusalOfEveryLineStopsTheRun(t *testing.T) {
	for name, start := range map[string]func(testing.TB, queuetest.Settings) *fixture{
		"OpenAI": newFixture, "Anthropic": newAnthropicFixture,
	} {
		for refuses, stops := range map[string]bool{"": true, "001": false} {
			b := start(t, queuetest.Settings{})
			b.limits.debounce = 100 * time.Millisecond
			b.model.Always(scripted.Cue{}, func(r *scripted.Request) scripted.Answer {
				if strings.Contains(r.Prompt, refuses) {
					return scripted.Answer{Status: http.StatusBadRequest, Message: "The moon is full."}
				}
				return scripted.Answer{Text: "fine"}
			})
			replies, err := b.run(4)
			if errors.Is(err, agent.ErrProvider) != stops || (replies[1].Fault == agent.Refused) == stops ||
				!strings.Contains(fmt.Sprint(replies, err), "The moon is full") {
				t.Errorf("%s, refusing %q: %+v, %v", name, refuses, replies, err)
			}
		}
	}
}

// Azure processes an upload before it may be used, and its examples give times in RFC 3339.
func TestAzureFilesAndTimes(t *testing.T) {
	t.Parallel()
	seconds := regexp.MustCompile(`"(created|expires)_at":\w+`)
	b := newFixture(t, queuetest.Settings{})
	b.limits.debounce = 50 * time.Millisecond
	b.Set(queuetest.Settings{
		PendingLooks: 2,
		Around: func(call string, w http.ResponseWriter, r *http.Request, handle http.HandlerFunc) {
			answer := httptest.NewRecorder()
			handle(answer, r)
			w.WriteHeader(answer.Code)
			_, _ = io.WriteString(w, seconds.ReplaceAllString(answer.Body.String(), `"${1}_at":"2024-07-19T17:13:57.2491382+00:00"`))
		},
	})
	if jobs := b.delivers(3).Jobs; len(jobs) == 0 {
		t.Error("no job was made")
	}
}

func TestAnUploadIsNamedWithoutAPath(t *testing.T) {
	t.Parallel()
	want := regexp.MustCompile(`filename="batchwright-\w+\.jsonl"\r\nContent-Type: \w`)
	newFixture(t, queuetest.Settings{Around: func(call string, w http.ResponseWriter, r *http.Request, handle http.HandlerFunc) {
		var sent strings.Builder
		r.Body = io.NopCloser(io.TeeReader(r.Body, &sent))
		handle(w, r)
		if call == "upload" && !want.MatchString(sent.String()) {
			t.Errorf("uploaded %.400s", sent.String())
		}
	}}).delivers(1)
}

// Gemini's compatible endpoint is like this.
func TestProbeRefusesAQueueWithoutFiles(t *testing.T) {
	t.Parallel()
	b := newFixture(t, queuetest.Settings{Around: func(call string, w http.ResponseWriter, r *http.Request, handle http.HandlerFunc) {
		if strings.Contains(r.URL.Path, "/files") {
			handle = http.NotFound
		}
		handle(w, r)
	}})
	if err := b.open().Probe(t.Context()); !errors.Is(err, agent.ErrProvider) || !strings.Contains(err.Error(), "without --queue") {
		t.Errorf("got %v", err)
	}
}

func TestStoredTimesComeFromTheClock(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	b := newFixture(t, queuetest.Settings{Hold: true, Around: func(call string, w http.ResponseWriter, r *http.Request, handle http.HandlerFunc) {
		if call == "poll" {
			cancel()
		}
		handle(w, r)
	}})
	then := time.Date(2031, 5, 6, 7, 8, 9, 0, time.UTC)
	q := b.open()
	q.now = func() time.Time { return then }
	q.Start(ctx, func(agent.Role) error { return nil })
	if _, err := q.Do(ctx, turn(0)); !errors.Is(err, context.Canceled) || q.Finish(ctx) != nil {
		t.Fatal(err)
	}
	if jobs, err := b.ledger.Queue.Jobs(); err != nil || !jobs[0].Created.Equal(then) || !jobs[0].Uploaded.Equal(then) {
		t.Errorf("%+v, %v", jobs, err)
	}
}
