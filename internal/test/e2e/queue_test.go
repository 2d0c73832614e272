package e2e

import (
	"math"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"batchwright/internal/agent"
	"batchwright/internal/test/e2e/queuetest"
	"batchwright/internal/test/scripted"
)

// withQueue is New, with a Batch API at the model's address.
func withQueue(tb testing.TB, topics ...string) (*Workspace, *queuetest.Provider) {
	tb.Helper()
	w := New(tb, topics...)
	p := queuetest.New(tb, w.Model)
	w.Configure("implementer: {base_url: %q}", p.URL)
	return w, p
}

// leaveInQueue runs until the provider holds a job, and then presses Ctrl-C.
func leaveInQueue(w *Workspace, p *queuetest.Provider, args ...string) Result {
	w.tb.Helper()
	polled := make(chan struct{}, 1)
	p.Set(queuetest.Settings{Hold: true,
		Around: func(call string, rw http.ResponseWriter, r *http.Request, handle http.HandlerFunc) {
			if handle(rw, r); call == "poll" && len(polled) == 0 {
				polled <- struct{}{}
			}
		}})
	run := w.Start(append([]string{"run", "--queue"}, args...)...)
	run.Until("it looked at its job", func() bool { return len(polled) > 0 })
	run.Signal(os.Interrupt)
	result := run.Wait(1)
	p.Set(queuetest.Settings{})
	return result
}

// queueBill is what the provider charges for its queue: half of the configured prices.
func queueBill(p *queuetest.Provider) agent.Usage {
	used := p.Tally().Usage
	return agent.Price{Input: 0.5, Output: 2}.Bill(used["writer"]).Add(agent.Price{Input: 1, Output: 4}.Bill(used["judge"]))
}

// queueIsSquare wants nothing bought twice, nothing left on either side, and the whole bill in the audit.
func queueIsSquare(w *Workspace, p *queuetest.Provider) {
	w.tb.Helper()
	tally, audit := p.Tally(), w.Audit(AnyExit)
	for id, times := range tally.Billed {
		if times > 1 {
			w.tb.Errorf("%s was bought %d times", id, times)
		}
	}
	if q := audit.Queue; tally.Files+tally.Open+len(q.Jobs)+q.Ready > 0 {
		w.tb.Errorf("the provider holds %d files and %d jobs, and the audit has %+v", tally.Files, tally.Open, q)
	}
	if bill := queueBill(p); tally.Live == 0 &&
		(audit.Usage.Tokens() != bill.Tokens() || math.Abs(audit.Usage.Cost-bill.Cost) > 1e-9) {
		w.tb.Errorf("the audit counts %+v, and the provider %+v", audit.Usage, bill)
	}
}

func TestQueueSendsDraftsReviewsAndRepairsInWaves(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, Names(6)...)
	w.Model.Next(scripted.Writing("t002"), scripted.Short)
	w.Model.Next(scripted.Reviewing("t003"), scripted.Idle)
	w.Model.Always(scripted.Writing("t004"), scripted.Filter)
	if plan := w.Plan("--queue"); plan.LiveCost == 0 || plan.QueueCost != plan.LiveCost/2 ||
		plan.Estimate.Cost != plan.QueueCost {
		t.Errorf("the plan's prices: %+v", plan)
	}
	w.Batch(0, "run", "--dry-run").Says(" live, or ", "with --queue")

	report := w.Run(1, "--queue").Are("PASS", "PASS_WITH_FIXES", "PASS", "provider", "PASS", "PASS")
	if bill := queueBill(p); math.Abs(report.Usage.Cost-bill.Cost) > 1e-9 || p.Tally().Live > 0 {
		t.Errorf("the run counts %+v, and the provider %+v with %d live requests", report.Usage, bill, p.Tally().Live)
	}
	queueIsSquare(w, p)
}

func TestQueueIsCollectedByAPlainRun(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, "a")
	w.Configure("implementer: {api_key_env: QUEUE_KEY}")
	w.Env = []string{"QUEUE_KEY=secret-of-the-queue"}
	leaveInQueue(w, p).Says("STOPPED (interrupted)", "Jobs that go on in the queue (1)", "batch cancel")

	withKey := w.Env
	w.Env = nil
	w.Batch(1, "audit").Says("batch_1", "1 turn of the implementer", "since 20")
	if q := w.Audit(1).Queue; len(q.Jobs) != 1 || q.Jobs[0].Since.IsZero() || !slices.Equal(q.Topics, []string{"a"}) {
		t.Errorf("the audit has %+v", q)
	}
	w.Batch(0, "run", "--dry-run").Says("its next turn is in the queue")

	w.Env = withKey
	w.Topics("a", "b")
	w.Run(0).Are("PASS", "PASS")
	if n, live := w.Model.Count(scripted.Writing("a")), p.Tally().Live; n != 1 || live != 3 {
		t.Errorf("a was written %d times, and %d requests were live", n, live)
	}
	queueIsSquare(w, p)
	for name, content := range w.Files(".batch") {
		if strings.Contains(content, "secret-of-the-queue") {
			t.Errorf("%s holds the key", name)
		}
	}
}

func TestQueueHoldsAnswersAgainstInputsThatChanged(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, "a")
	leaveInQueue(w, p)
	w.Replace("factcards/alder.md", "417", "420")
	p.Work()
	leaveInQueueAtReview := func() {
		p.Set(queuetest.Settings{Hold: true})
		run := w.Start("run", "--queue")
		run.Until("the review was ordered", func() bool { return len(p.Tally().Jobs) == 2 })
		run.Kill()
		p.Set(queuetest.Settings{})
	}
	leaveInQueueAtReview()
	w.Replace("factcards/alder.md", "420", "430")

	w.Run(0, "--queue").Are("PASS_WITH_FIXES")
	Holds(t, w.Article("a"), "430 litres")
	Lacks(t, w.Article("a"), "417", "420")
	if n := w.Model.Count(scripted.Writing("")); n != 1 {
		t.Errorf("the draft was bought %d times", n)
	}
	queueIsSquare(w, p)
}

func TestQueueCountsWhatNoTopicAsksFor(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, "kept")
	w.Run(0, "--queue")
	w.Topics("kept", "gone")
	leaveInQueue(w, p)
	w.Topics("kept")
	if report := w.Run(0); report.Usage.Requests != 1 || report.Usage.Cost == 0 {
		t.Errorf("the run counts %+v", report.Usage)
	}
	queueIsSquare(w, p)
}

func TestQueueRemembersARedo(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, "a")
	w.Run(0, "--queue")
	old := w.Article("a")
	leaveInQueue(w, p, "--redo", "a")
	if w.Run(0, "--queue"); w.Article("a") == old {
		t.Error("the article that was ordered is not published")
	}
	queueIsSquare(w, p)
}

func TestQueueCancelKeepsWhatWasAnswered(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, Names(4)...)
	leaveInQueue(w, p)
	p.Set(queuetest.Settings{Hold: true})
	w.Batch(0, "cancel").Says("Ended ")
	tally, audit := p.Tally(), w.Audit(1)
	if tally.Open+tally.Files > 0 || audit.Queue.Ready != len(tally.Billed) ||
		audit.Usage.Tokens() != queueBill(p).Tokens() {
		t.Errorf("the provider has %+v, and the audit %+v and %+v", tally, audit.Queue, audit.Usage)
	}
	w.Batch(0, "cancel").Says("No job")

	p.Set(queuetest.Settings{})
	w.Run(0, "--queue")
	queueIsSquare(w, p)
}

func TestQueueAtAnotherAddressStopsTheRunUntilItIsForgotten(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, "a")
	leaveInQueue(w, p)
	w.Configure("implementer: {base_url: %q}", w.URL)
	w.Batch(2, "run").Says("base_url no longer leads", "batch cancel --forget")
	w.Batch(0, "cancel", "--forget").Says("Forgot 1 job")
	w.Run(0).Are("PASS")
}

func TestQueueIsRefusedBeforeMoneyIsSpent(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, "a")
	w.Configure("reviewer: {base_url: %q}", w.URL)
	w.Batch(2, "run", "--queue").Says("has no Batch API", "without --queue")
	w.Configure("temporal: {address: %q}", strings.TrimSuffix(strings.TrimPrefix(w.URL, "http://"), "/v1"))
	w.Batch(2, "run", "--queue").Says("leave out one of the two")
	if tally := p.Tally(); len(tally.Jobs)+tally.Files+w.Model.Count(scripted.Cue{}) > 0 {
		t.Errorf("something was sent: %+v", tally)
	}
}

func TestQueueReservesBeforeItSubmits(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, Names(40)...)
	const limit = 0.012
	w.Configure("{budget: {cost: %v}, implementer: {max_output: 500}}", limit)
	report := w.Run(1, "--queue")
	// A draft may cost 0.001 in output alone, so the budget never has room for more than twelve.
	if cost := queueBill(p).Cost; report.Stopped != "budget" || cost > limit || cost < limit/2 ||
		slices.Max(p.Tally().Jobs) > 12 {
		t.Errorf("it stopped as %q at a cost of %v, after the jobs %v", report.Stopped, cost, p.Tally().Jobs)
	}
	queueIsSquare(w, p)
}

func TestQueueOutlastsTheBudgetsOfItsRuns(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, "a")
	leaveInQueue(w, p)
	p.Set(queuetest.Settings{Hold: true})
	w.Configure("budget: {time: 200ms}")
	if report := w.Run(1, "--queue"); report.Stopped != "budget" || len(report.Queue.Jobs) != 1 || p.Tally().Open != 1 {
		t.Errorf("it stopped as %q with %+v", report.Stopped, report.Queue)
	}
	p.Set(queuetest.Settings{})
	w.Configure("budget: {time: null, tokens: 1}")
	if report := w.Run(1, "--queue"); report.Stopped != "budget" || report.Topic("a").Draft == "" ||
		report.Usage.Requests != 1 {
		t.Errorf("a spent budget kept the draft from arriving: %+v", report.Report)
	}
	queueIsSquare(w, p)
}

func TestQueueTriesAFewBeforeALargeWave(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, Names(600)...)
	w.Model.Always(scripted.Writing(""), scripted.Filter)
	report := w.Run(1, "--queue")
	if n := w.Model.Count(scripted.Cue{}); report.Stopped != "quality" || n > 80 {
		t.Errorf("it stopped as %q after %d requests", report.Stopped, n)
	}
	queueIsSquare(w, p)
}

func TestQueueServesPanelAndSentinelsBesideAProgram(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, Names(3)...)
	// The program fails if another is at work, and its article must pass for each topic's own.
	busy := t.TempDir() + "/busy"
	w.Write("write.sh", "mkdir "+busy+" || exit 1\nsleep 0.05\n"+
		`printf '# %s\n\nThe Alder pump moves 417 litres per minute.\n' "$BATCH_SLUG" > article.md`+"\nrmdir "+busy+"\n")
	w.Configure(`{concurrency: 1, sandbox: false, sentinels: 1, checks: {length: {min: 5}, severity: {duplicate: "off"}},
		implementer: {command: [sh, %q], model: null, base_url: null, price: null}, reviewer: {base_url: %q},
		panel: {sits: always, members: [{name: second}]}}`, w.Path("write.sh"), p.URL)
	w.Run(0, "--queue").Are("PASS", "PASS", "PASS")
	if tally := p.Tally(); len(tally.Billed) != 9 || tally.Live+tally.Files > 0 {
		t.Errorf("want a review, a sentinel and a vote for each: %+v", tally)
	}
}

func TestQueueKeepsARepairWhosePromptWasReworded(t *testing.T) {
	t.Parallel()
	for edited, requests := range map[bool]int{false: 2, true: 3} {
		w, p := withQueue(t, "a")
		w.Model.Next(scripted.Writing("a"), scripted.Short)
		leaveInQueue(w, p)
		p.Work()
		p.Set(queuetest.Settings{Hold: true})
		run := w.Start("run", "--queue")
		run.Until("the repair was ordered", func() bool { return len(p.Tally().Jobs) == 2 })
		run.Kill()
		p.Set(queuetest.Settings{})

		w.Batch(0, "prompts")
		w.Append("prompts/implementer.md", "\nBe brief.\n")
		if edited {
			w.Append(".batch/drafts/a.md", "\nKeep it dry.\n")
		}
		w.Run(0, "--queue").Are(fixed)
		Is(t, "the implementer's requests", w.Model.Count(scripted.Cue{Role: agent.Implementer}), requests)
		Is(t, "the person's words", strings.Contains(w.Article("a"), "Keep it dry."), edited)
		queueIsSquare(w, p)
	}
}

func TestQueueKeepsAnEditOfADraftWhoseReviewWaits(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, "a")
	leaveInQueue(w, p)
	p.Work()
	p.Set(queuetest.Settings{Hold: true})
	run := w.Start("run", "--queue")
	run.Until("the review was ordered", func() bool { return len(p.Tally().Jobs) == 2 })
	w.Append(".batch/drafts/a.md", "\nKeep it dry.\n")
	p.Set(queuetest.Settings{})
	run.Wait(0)
	Holds(t, w.Article("a"), "Keep it dry.")
	Is(t, "reviews", w.Model.Count(scripted.Reviewing("a")), 2)
	Is(t, "the scratch file is left", w.Exists(".batch/queue-prompts"), false)
	queueIsSquare(w, p)
}
