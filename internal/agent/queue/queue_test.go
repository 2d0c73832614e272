package queue

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/input/config"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/test/e2e/queuetest"
	"batchwright/internal/test/scripted"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
)

// A fixture is a provider whose model echoes each prompt, and a ledger that outlasts the runs.
type fixture struct {
	*queuetest.Provider
	tb        testing.TB
	model     *scripted.Model
	cfg       *config.Config
	ledger    *ledger.Ledger
	limits    limits
	forbidden error // what Start's maySubmit returns
}

func newFixture(tb testing.TB, s queuetest.Settings) *fixture {
	b := &fixture{tb: tb, model: new(scripted.Model), limits: defaultLimits}
	b.model.Always(scripted.Cue{},
		func(r *scripted.Request) scripted.Answer { return scripted.Answer{Text: strings.TrimSpace(r.Prompt)} })
	b.Provider = queuetest.New(tb, b.model)
	b.Set(s)
	seat := config.Agent{Model: "m", BaseURL: b.URL, API: "chat", Tools: true,
		Price: agent.Price{Input: 2e6, Output: 4e6}}
	b.cfg = &config.Config{Dir: tb.TempDir(), Implementer: seat, Reviewer: seat}
	b.limits.debounce, b.limits.minPoll, b.limits.maxPoll, b.limits.listDelay = 5*time.Millisecond, time.Millisecond, 20*time.Millisecond, 20*time.Millisecond
	var err error
	if b.ledger, err = ledger.Open(filepath.Join(b.cfg.Dir, "ledger.db")); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = b.ledger.Close() })
	return b
}

func (b *fixture) open() *Queue {
	q, err := Open(b.cfg, b.ledger.Queue, filepath.Join(b.cfg.Dir, "prompts"), time.Now, func(string) {})
	if err != nil {
		b.tb.Fatal(err)
	}
	q.limits = b.limits
	return q
}

func turn(i int) agent.Turn {
	return agent.Turn{ID: fmt.Sprint("turn-", i), Seat: "implementer",
		User: fmt.Sprintf("%03d %s.", i, strings.Repeat("word ", 200)), MaxOutput: 1000}
}

// ask collects the turn if an earlier run ordered it, and orders it otherwise.
func ask(ctx context.Context, q *Queue, t agent.Turn, origin ledger.Origin) (agent.Reply, error) {
	if order := q.Inherit(t); order != nil {
		if reply, err := order.Await(ctx, t); !errors.Is(err, ErrLost) {
			return reply, err
		}
	}
	order, err := q.Place(t, origin)
	if err != nil {
		return agent.Reply{}, err
	}
	return order.Await(ctx, t)
}

// run has n turns carried out at once, each for a topic of its own.
func (b *fixture) run(n int) ([]agent.Reply, error) {
	ctx, cancel := context.WithTimeout(b.tb.Context(), time.Minute)
	defer cancel()
	q := b.open()
	q.Start(ctx, func(agent.Role) error { return b.forbidden })
	replies, errs := make([]agent.Reply, n), make([]error, n)
	var turns sync.WaitGroup
	for i := range n {
		turns.Go(func() { replies[i], errs[i] = ask(ctx, q, turn(i), ledger.Origin{Path: fmt.Sprint(i)}) })
	}
	turns.Wait()
	return replies, errors.Join(append(errs, q.Finish(ctx))...)
}

// delivers wants each of n turns to get its own answer, bought once at half price, and no file left.
func (b *fixture) delivers(n int) queuetest.Tally {
	b.tb.Helper()
	replies, err := b.run(n)
	if err != nil {
		b.tb.Fatal(err)
	}
	tally := b.Tally()
	for i, r := range replies {
		if t := turn(i); r.Text != t.User || r.Stale || r.Usage.Cost != float64(r.Usage.Input+2*r.Usage.Output) ||
			tally.Billed[t.ID] != 1 {
			b.tb.Fatalf("%s was bought %d times, and got %+v", t.ID, tally.Billed[t.ID], r)
		}
	}
	if tally.Files > 0 {
		b.tb.Errorf("%d files are left", tally.Files)
	}
	return tally
}

func TestSplitsAtTheLimits(t *testing.T) {
	t.Parallel()
	b := newFixture(t, queuetest.Settings{})
	b.limits.lines = 7
	if jobs := b.delivers(20).Jobs; slices.Max(jobs) > 7 {
		t.Errorf("by lines: %v", jobs)
	}
	b = newFixture(t, queuetest.Settings{})
	b.limits.bytes = 4000
	if jobs := b.delivers(20).Jobs; slices.Max(jobs) > 3 {
		t.Errorf("by bytes: %v", jobs)
	}
}

func TestLearnsTheLimitOnQueuedTokens(t *testing.T) {
	t.Parallel()
	b := newFixture(t, queuetest.Settings{Tokens: 3000})
	b.limits.debounce = 50 * time.Millisecond
	if tally := b.delivers(60); tally.Crowded == 0 || tally.Crowded > 8 {
		t.Errorf("%d of the jobs %v were refused", tally.Crowded, tally.Jobs)
	}
}

func TestReadsAStatedLimit(t *testing.T) {
	for message, want := range map[string]int{
		"Limit: 90,000 enqueued tokens.":       81_000,
		"over the configured limit of 30K for": 27_000,
		"the limit is 2M":                      1_800_000,
		"token limit reached for gpt-4o":       0,
	} {
		sub := &submitter{environment: &environment{}, jobs: &jobList{}, capacities: map[string]*capacity{}}
		j := &job{seat: &seat{}}
		sub.overCapacity(j, message)
		if sub.capacity(j.seat).stated != want {
			t.Errorf("%q: %d, want %d", message, sub.capacity(j.seat).stated, want)
		}
	}
}

func TestAnAnswerStaysUntilItsTurnIsRecorded(t *testing.T) {
	t.Parallel()
	b := newFixture(t, queuetest.Settings{})
	b.delivers(2)
	b.delivers(2)
	if err := b.ledger.Commit(&ledger.Change{Records: []*topic.Record{{Path: "0", Turns: 1}},
		Events: []history.Event{{Path: "0", Kind: history.TurnEvent, Seat: "implementer"}}}); err != nil {
		t.Fatal(err)
	}
	q, changed := b.open(), turn(1)
	if q.Inherit(turn(0)) != nil {
		t.Error("a recorded turn was found")
	}
	changed.User = strings.Repeat(changed.User, 20)
	if r, err := q.Inherit(changed).Reply(changed); !r.Stale || r.Fault != "" || err != nil {
		t.Errorf("a turn with another prompt: %+v, %v", r, err)
	}
}

// once spoils the first call of that name, after carrying it out or without.
func once(name string, carryOut bool, spoil func(w http.ResponseWriter, answer string)) queuetest.Settings {
	var done atomic.Bool
	return queuetest.Settings{Around: func(call string, w http.ResponseWriter, r *http.Request, handle http.HandlerFunc) {
		if call != name || done.Swap(true) {
			handle(w, r)
			return
		}
		answer := httptest.NewRecorder()
		if carryOut {
			handle(answer, r)
		}
		spoil(w, answer.Body.String())
	}}
}

func TestBuysNothingTwiceWhenACallFails(t *testing.T) {
	for _, call := range []string{"upload", "create", "poll", "download", "delete"} {
		for how, spoil := range map[string]func(http.ResponseWriter, string){
			"502":      func(w http.ResponseWriter, _ string) { w.WriteHeader(http.StatusBadGateway) },
			"hangs up": func(http.ResponseWriter, string) { panic(http.ErrAbortHandler) },
			"half":     func(w http.ResponseWriter, answer string) { _, _ = io.WriteString(w, answer[:len(answer)/2]) },
		} {
			for _, carryOut := range []bool{false, true} {
				if call == "delete" && how == "half" {
					continue // that is a success
				}
				t.Run(fmt.Sprint(call, " ", how, " ", carryOut), func(t *testing.T) {
					t.Parallel()
					newFixture(t, once(call, carryOut, spoil)).delivers(3)
					newAnthropicFixture(t, once(call, carryOut, spoil)).delivers(3)
				})
			}
		}
	}
}

func TestStopsTheRun(t *testing.T) {
	answering := func(name string, status int, body string) queuetest.Settings {
		return queuetest.Settings{Around: func(call string, w http.ResponseWriter, r *http.Request,
			handle http.HandlerFunc) {
			if call != name {
				handle(w, r)
				return
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}}
	}
	for want, s := range map[string]queuetest.Settings{
		"this model has no queue":    {Reject: "this model has no queue"},
		"its jobs delivered nothing": {Expire: 1},
		"has no Batch API":           answering("create", 404, "<html>"),
		"Billing limit":              answering("create", 400, `{"error":{"message":"Billing limit reached"}}`),
		"[redacted]; check the key":  answering("upload", 401, `{"error":{"message":"Unknown key queue-secret"}}`),
		"when it is back":            answering("poll", 503, ""),
		"batch cancel --forget":      answering("poll", 404, ""),
		"cancelled at the provider":  answering("poll", 200, `{"status":"cancelled"}`),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			b := newFixture(t, s)
			b.cfg.Implementer.Headers, b.limits.outage = map[string]string{"Api-Key": "queue-secret"}, 50*time.Millisecond
			if _, err := b.run(1); !errors.Is(err, agent.ErrProvider) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			if tally := b.Tally(); tally.Files > tally.Open || len(tally.Jobs) > maxSends {
				t.Errorf("it left %+v", tally)
			}
		})
	}
}

func TestGivesUpOnALineThatAlwaysFails(t *testing.T) {
	t.Parallel()
	b := newFixture(t, queuetest.Settings{})
	b.limits.debounce = 50 * time.Millisecond
	b.model.Always(scripted.Cue{}, func(r *scripted.Request) scripted.Answer {
		if strings.HasPrefix(r.Prompt, "001") {
			return scripted.Down(r)
		}
		return scripted.Answer{Text: "fine"}
	})
	replies, err := b.run(2)
	if err != nil || replies[0].Fault != "" || replies[1].Fault != agent.Refused || b.model.Tally().Refused != maxSends {
		t.Errorf("after %d tries: %+v, %v", b.model.Tally().Refused, replies, err)
	}
}

func TestSubmitsNothingOnceForbidden(t *testing.T) {
	t.Parallel()
	b := newFixture(t, queuetest.Settings{})
	b.forbidden = errors.New("stopping")
	if _, err := b.run(2); !errors.Is(err, b.forbidden) || len(b.Tally().Jobs) > 0 {
		t.Errorf("got %v and the jobs %v", err, b.Tally().Jobs)
	}
}

// FuzzScan wants at most one answer for a turn, and none for a stranger's.
func FuzzScan(f *testing.F) {
	chat := `{"custom_id":"a","response":{"status_code":200,"body":{"choices":[{"message":{"content":"x"},"finish_reason":"stop"}]}}}` + "\n"
	f.Add(chat + chat + strings.Replace(chat, `"a"`, `"b"`, 1))
	f.Add(`{"custom_id":"a","response":null,"error":{"code":"batch_expired"}}` + "\r\n\n{")
	s := newFixture(f, queuetest.Settings{}).open().seats["implementer"]
	f.Fuzz(func(t *testing.T, results string) {
		j := &job{seat: s, requests: map[string]*request{"a": {QueueLine: ledger.QueueLine{Turn: "a"}}}}
		var saved []ledger.QueueAnswer
		err := j.scan(strings.NewReader(results),
			func(a []ledger.QueueAnswer) error { saved = append(saved, a...); return nil })
		if err != nil || len(saved) > 1 || j.requests["a"].Answered != (len(saved) == 1) ||
			len(saved) == 1 && saved[0].Status == 0 {
			t.Errorf("saved %+v, %v", saved, err)
		}
	})
}

func TestReadsAnAnswerOfTheResponsesAPI(t *testing.T) {
	b := newFixture(t, queuetest.Settings{})
	b.cfg.Implementer.API = "responses"
	j := &job{seat: b.open().seats["implementer"], requests: map[string]*request{"a": {}},
		QueueJob: ledger.QueueJob{Price: agent.Price{Input: 1e6, Output: 1e6}}}
	var saved []ledger.QueueAnswer
	err := j.scan(strings.NewReader(`{"custom_id":"a","error":null,"response":{"status_code":200,"body":{"object":"response","status":"completed","error":null,`+
		`"output":[{"type":"function_call","name":"write_article","arguments":"{}"}],"usage":{"input_tokens":7,"output_tokens":3}}}}`),
		func(a []ledger.QueueAnswer) error { saved = a; return nil })
	if err != nil || len(saved) != 1 || saved[0].Usage.Cost != 10 {
		t.Errorf("saved %+v, %v", saved, err)
	}
}
