package batch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/report"
	"batchwright/internal/topic"
	"batchwright/internal/turns"
	"batchwright/internal/workspace"
)

// A run stops for quality when qualityFailures of the last qualityWindow topics that it finished have failed.
// Something that they all share is wrong then, such as the spec or a model.
const (
	qualityWindow   = 20
	qualityFailures = 11
)

// A tally counts a run's topics, and tells the caller of them, one call at a time. It is safe for concurrent use.
type tally struct {
	options Options
	now     workspace.Clock
	total   int

	mu                     sync.Mutex
	started, running, done int
	failed, waiting        int              // among those that are done
	recent                 []*topic.Failure // of the last topics that were paid for; nil for one that passed
}

// An ending is how the work on one topic ended.
type ending struct {
	report  report.Topic
	paid    bool           // this run made a request for it
	waits   bool           // for a person, which says nothing about the quality of the work
	failure *topic.Failure // if it was given up
}

func (t *tally) warn(warning string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.options.Warn != nil {
		t.options.Warn(warning)
	}
}

func (t *tally) begin() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.started++
	t.running++
}

// abandon counts a topic that a stop left unfinished.
func (t *tally) abandon() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.running--
}

// finish counts a topic's end. It reports whether so many have failed that no more should start, and why they did.
func (t *tally) finish(end ending) (cause string, tooMany bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.running--
	t.done++
	failed := end.report.Verdict == topic.Fail
	switch {
	case end.report.Reason == topic.NeedsPerson:
		t.waiting++
	case failed:
		t.failed++
	}
	if t.options.Finished != nil && (end.paid || failed) {
		t.options.Finished(end.report)
	}
	if end.waits || !end.paid {
		return "", false
	}

	t.recent = appendLast(t.recent, end.failure, qualityWindow)
	if t.options.Queue && t.failed*4 < t.started {
		return "", false // a queue returns similar topics together, so a streak means little while few have failed
	}
	failures := slices.DeleteFunc(slices.Clone(t.recent), func(f *topic.Failure) bool { return f == nil })
	if t.started == t.total || len(t.recent) < qualityWindow || len(failures) < qualityFailures {
		return "", false
	}
	return describeCommonest(failures), true
}

// appendLast appends an item, and keeps the last n.
func appendLast[T any](items []T, item T, n int) []T {
	items = append(items, item)
	return items[max(len(items)-n, 0):]
}

func describeCommonest(failures []*topic.Failure) string {
	byReason := map[topic.Reason][]*topic.Failure{}
	for _, f := range failures {
		byReason[f.Reason] = append(byReason[f.Reason], f)
	}
	reason := slices.MaxFunc(slices.Sorted(maps.Keys(byReason)), func(a, b topic.Reason) int {
		return cmp.Compare(len(byReason[a]), len(byReason[b]))
	})
	problems := byReason[reason][0].Remaining
	example := problems[0]
	if reason == topic.NotOnDisk {
		example = problems[len(problems)-1] // it says what the implementer did instead
	}
	return fmt.Sprintf("%d of the last %d topics failed, %d of them as %s (%s)",
		len(failures), qualityWindow, len(byReason[reason]), reason, example)
}

// Progress is a run at one instant.
type Progress struct {
	Total   int           `json:"total"`
	Done    int           `json:"done"` // the failed and the waiting ones included
	Running int           `json:"running"`
	Failed  int           `json:"failed"`
	Waiting int           `json:"waiting"` // for a person
	Usage   agent.Usage   `json:"usage"`
	Left    time.Duration `json:"left_ns"` // 0 until it can be told
	Held    string        `json:"held"`    // what the agents are waiting for, if anything
}

func (t *tally) progress(elapsed time.Duration) Progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := Progress{Total: t.total, Done: t.done, Running: t.running, Failed: t.failed, Waiting: t.waiting}
	if t.done > 0 {
		done := float64(t.done) + float64(t.running)/2 // topics under way are half done, on average
		p.Left = time.Duration(float64(elapsed) * (float64(t.total) - done) / done)
	}
	return p
}

// reportProgress calls Options.Progress a few times a second, until stop is called.
func (t *tally) reportProgress(payer *turns.Payer) (stop func()) {
	if t.options.Progress == nil {
		return func() {}
	}
	began := t.now()
	quit := make(chan struct{})
	go func() {
		tick := time.Tick(200 * time.Millisecond)
		for {
			p := t.progress(t.now().Sub(began))
			p.Usage = payer.Spent()
			p.Held = payer.WaitingFor()
			t.options.Progress(p)
			select {
			case <-tick:
			case <-quit:
				return
			}
		}
	}()
	return func() { quit <- struct{}{} }
}
