package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"batchwright/internal/test/scripted"
)

// grow fills a file up with zeros, which take no room on the disk.
func (w *Workspace) grow(name, start string, size int64) {
	w.tb.Helper()
	w.Write(name, start)
	w.must(os.Truncate(w.Path(name), size))
}

func TestLimitsOfASource(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	w.grow("huge.pdf", "%PDF-1.4\n", 32<<20+1)
	w.Batch(2, "extract", "huge.pdf", "--card", "cedar").Says("huge.pdf", "over the limit of 32 MiB")
	w.Write("long.md", strings.Repeat("a", 8<<20+1))
	w.Batch(2, "extract", "long.md", "--card", "cedar").Says("long.md", "over the limit of 8 MiB")

	endless := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) {
		for piece := make([]byte, 1<<20); ; {
			if _, err := rw.Write(piece); err != nil {
				return
			}
		}
	}))
	defer endless.Close()
	w.Batch(2, "extract", endless.URL, "--card", "cedar").Says("over the limit of 32 MiB")
	w.asked(0)
}

func TestLimitOfAProposedCard(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	w.Write("a.md", "The pump weighs 12 kg.\n")
	proposal := w.extract(0, "a.md", "cedar").Proposal
	w.Append(proposal, strings.Repeat("- It is a fine pump.\n", 50_000))
	w.Batch(2, "accept", "--card", "cedar").Says("over the limit of 1 MiB")
	Is(t, "the card exists", w.Exists("factcards/cedar.md"), false)
}

func TestLimitOfAPageToVerify(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.grow("docs/huge.md", "The Alder pump moves 471 litres per minute.\n", 5<<20+1)
	w.Batch(1, "verify", "docs").Says("UNVERIFIED docs/huge.md", "over the limit of 5 MiB")
	w.asked(0)
}

func TestVerifyTellsOfAPageThatIsSavedMeanwhile(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Configure("concurrency: 1")
	for _, name := range []string{"a", "b", "c"} {
		w.Write("docs/"+name+".md", "# Pump "+name+"\n\nThe Alder pump moves 471 litres per minute.\n")
	}
	w.Model.Always(anyRequest, func(r *scripted.Request) scripted.Answer {
		w.Write("docs/b.md", "The Alder pump is blue.\n")
		return contradicts("471 litres", "417 litres")(r)
	})
	r := w.verify(1, "docs")
	Is(t, "findings", len(r.Findings), 2)
	Holds(t, fmt.Sprint(r.Unverified), "docs/b.md", "saved while")
	w.asked(2)
}

func TestLimitsOfASignOff(t *testing.T) {
	t.Parallel()
	w := Published(t, "a")
	w.grow("huge.html", "<html>", 128<<20+1)
	w.Batch(2, "accept", "--from", "huge.html").Says("huge.html", "over the limit of 128 MiB")
	w.Batch(2, "accept", "a", "--by", strings.Repeat("n", 201)).Says("--by", "at most 200 bytes")
	w.Batch(0, "accept", "a", "--by", strings.Repeat("n", 200))

	const png = "\x89PNG\r\n\x1a\n"
	w.grow("content/pump.png", png, 32<<20+1)
	w.Append("content/a.md", "\n![The pump](pump.png)\n")
	w.Batch(0, "export", "page.html").Says("pump.png", "over 32 MB")
}

func TestLimitOfArticlesInASignOffPage(t *testing.T) {
	t.Parallel()
	names := Names(2001)
	w := New(t, names...)
	w.Configure("checks: {length: {min: 1}}")
	for _, name := range names {
		w.Write("content/"+name+".md", "It is a fine pump.\n")
	}
	w.Batch(0, "adopt")
	w.Batch(0, append([]string{"accept"}, names...)...)
	w.Batch(2, "export", "page.html").Says("at most 2000 articles")
	w.Batch(0, append([]string{"export", "page.html"}, names[1:]...)...).Says("2,000 articles")
}

func TestLimitOfALineOfTheLockFile(t *testing.T) {
	t.Parallel()
	w := New(t, "a")
	w.grow("batch.lock", "# A comment.\n{", 17<<20)
	w.Batch(2, "audit").Says("batch.lock:2", "over 16 MiB")
}

func TestLimitsOfTheForms(t *testing.T) {
	t.Parallel()
	w := Published(t, "a")
	s := startServing(w)
	unchanged := w.Freeze("factcards")
	seen := s.field("/topic?name=a", "seen")
	edit := func(size int) string {
		return s.post(false, "/decide", "act", "edit", "topic", "a", "seen", seen, "text", strings.Repeat("a", size)).Error
	}
	Holds(t, edit(5<<20+1), "over 5 MB")
	Holds(t, edit(48<<20), "over 48 MB")
	seen = s.field("/card?name=alder", "seen")
	Holds(t, s.post(false, "/card/save", "card", "alder", "seen", seen, "text", strings.Repeat("a", 1<<20+1)).Error, "1 MiB")
	unchanged()
}
