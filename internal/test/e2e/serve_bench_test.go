package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"batchwright/internal/test/scripted"
)

// serveAtScale publishes topics of 600 words on 50 cards. One in 100 waits for approval, and one card is disputed.
func serveAtScale(w *Workspace, n int) {
	w.scaleUp(600)
	sheet := []string{"title,cards,risk"}
	for i, name := range Names(n) {
		sheet = append(sheet, fmt.Sprintf("%s,card%d,%s", name, i%50, map[bool]string{true: "high"}[i%100 == 7]))
	}
	for i := range 50 {
		w.Write(fmt.Sprintf("factcards/card%d.md", i), Alder)
	}
	w.Write("topics.csv", strings.Join(sheet, "\n"))
	w.Model.Always(scripted.Reviewing("t010"), scripted.Dispute("417 litres", "It is too much."))
	<-w.Start("run").Ended()
}

// BenchmarkServe reports the median time of each page beside that of an idle audit. A ruling and the first page after
// a change should take no longer than the audit. Any other page should take a fifth.
func BenchmarkServe(b *testing.B) { atEachWidth(b, benchmarkServe) }

func benchmarkServe(b *testing.B, n int) {
	w := New(b)
	serveAtScale(w, n)
	if r := w.Audit(1); r.OnDisk < n*8/10 || len(r.Disputes) != 1 {
		b.Fatalf("%d on disk, with %d disputes", r.OnDisk, len(r.Disputes))
	}
	s := startServing(w)
	took := map[string][]time.Duration{}
	clock := func(name string, do func()) {
		began := time.Now()
		do()
		took[name] = append(took[name], time.Since(began))
	}
	for round := 1; round <= 9; round++ {
		name := fmt.Sprintf("t%03d", round)
		seen := s.field("/topic?name="+name, "seen")
		clock("ruling", func() { s.post(true, "/decide", "act", "accept", "topic", name, "seen", seen) })
		clock("after-a-change", func() { s.get(200, "/") })
		// Each page is asked for once a round, in any order, so none is served from an earlier visit.
		for name, path := range map[string]string{"overview": "/", "inbox": "/inbox",
			"topics": fmt.Sprint("/topics?page=", n/200+1), "search": "/topics?q=t99",
			"topic": "/topic?name=t009", "cards": "/cards", "card": "/card?name=card1", "charts": "/charts",
			"row": fmt.Sprint("/row?number=", n), "fact": s.firstFact("card1")} {
			clock(name, func() { s.get(200, path) })
		}
		clock("card-preview", func() { s.post(true, "/card/preview", "card", "card1", "text", Birch) })
		w.Append("factcards/card1.md", "<!-- Saved by another program. -->\n")
		clock("after-a-save", func() { s.get(200, "/") })
		w.Batch(0, "stats") // the server's own sums of the last change have ended by the time that these have
		w.Append("factcards/card1.md", "<!-- Saved once more. -->\n")
		clock("charts-after-a-save", func() { s.get(200, "/charts") })
		clock("inbox-command", func() { w.Batch(0, "inbox") })
		clock("audit-command", func() { w.Batch(1, "audit") })
	}
	for name, times := range took {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, name+"-ms")
	}
	b.ReportMetric(0, "ns/op")
}
