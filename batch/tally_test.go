package batch

import (
	"testing"
	"time"

	"batchwright/internal/report"
	"batchwright/internal/topic"
)

func TestProgressCountsTopicsThatWaitApartFromFailures(t *testing.T) {
	counts := &tally{total: 3}
	for _, ended := range []report.Topic{
		{Verdict: topic.Pass},
		{Verdict: topic.Fail, Reason: topic.NeedsPerson},
		{Verdict: topic.Fail, Reason: topic.TooShort},
	} {
		counts.begin()
		counts.finish(ending{report: ended, paid: true})
	}
	if got, want := counts.progress(time.Second), (Progress{Total: 3, Done: 3, Failed: 1, Waiting: 1}); got != want {
		t.Errorf("progress is %+v, want %+v", got, want)
	}
}
