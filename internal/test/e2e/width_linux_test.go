package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"batchwright/internal/test/e2e/queuetest"
	"batchwright/internal/test/measure"
)

// widthTime runs a command to its end.
func widthTime(b *testing.B, cmd *exec.Cmd, exit int) measure.Cost {
	b.Helper()
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = io.Discard, &stderr
	c, err := measure.Run(cmd)
	if cmd.ProcessState == nil {
		b.Fatal(err)
	}
	if code := cmd.ProcessState.ExitCode(); code != exit {
		b.Fatalf("%v exited with %d: %s", cmd.Args[:2], code, stderr.String()[max(stderr.Len()-500, 0):])
	}
	return c
}

// A wideWorkspace has many topics of 900 words, of which one in twenty is on the card birch.
type wideWorkspace struct {
	*Workspace
	b      *testing.B
	topics int
}

func newWide(b *testing.B, n int) wideWorkspace {
	topics := Names(n)
	for i := 0; i < n; i += 20 {
		topics[i] += ":birch"
	}
	w := wideWorkspace{New(b, topics...), b, n}
	w.scaleUp(900)
	b.ReportMetric(0, "ns/op")
	return w
}

// step runs a command that must exit with that code, and reports what it took.
func (w wideWorkspace) step(name string, exit int, args ...string) measure.Cost {
	w.b.Helper()
	c := widthTime(w.b, w.Command(Binary(w.b), args...), exit)
	w.b.ReportMetric(float64(c.Wall.Microseconds())/1000, name+"-ms")
	w.b.ReportMetric(c.MiB, name+"-MiB")
	if testing.Verbose() { // a wide benchmark takes long, so its figures are worth having early
		fmt.Printf("%7d  %-20s %9.3f s %6.0f MiB\n", w.topics, name, c.Wall.Seconds(), c.MiB)
	}
	return c
}

// BenchmarkWidth takes workspaces of growing size through every command. With -short it leaves out those that
// show, send or review every article: evidence, deliver and verify.
func BenchmarkWidth(b *testing.B) {
	atEachWidth(b, func(b *testing.B, n int) {
		w := newWide(b, n)
		w.step("version", 0, "--version")
		w.step("first-run", 0, "run")
		w.measureIdleCommands()
		w.measureSignOff()
		w.measureRearranging()
		w.measureSources()
		w.measureCorrection()
		if !testing.Short() {
			w.measureWholeSite()
		}
	})
}

// measureIdleCommands also sets three of them beside sha256sum over the same articles, which is the least that
// believing the disk can cost.
func (w wideWorkspace) measureIdleCommands() {
	size := func(folder string) (bytes float64) {
		entries, err := os.ReadDir(w.Path(folder))
		w.must(err)
		for _, entry := range entries {
			info, err := entry.Info()
			w.must(err)
			bytes += float64(info.Size())
		}
		return bytes
	}
	w.b.ReportMetric(size(".batch")/size("content"), "ledger/articles")
	floor := widthTime(w.b, w.Command("find", "content", "-type", "f", "-exec", "sha256sum", "{}", "+"), 0)
	for _, args := range [][]string{{"rerun", "run"}, {"dry-run", "run", "--dry-run"}, {"audit", "audit"}} {
		w.b.ReportMetric(float64(w.step(args[0], 0, args[1:]...).Wall)/float64(floor.Wall), args[0]+"/sha256sum")
	}
	w.step("show", 0, "show", "t002")
	w.step("evidence-one", 0, "evidence", "t002")
	w.step("evidence-fact", 0, "evidence", "--fact", "birch:1")
	for _, command := range []string{"cards", "inbox", "gaps", "stats", "check"} {
		w.step(command, 0, command)
	}
	w.step("calibrate", 0, "calibrate", "--dry-run")

	w.must(os.Rename(w.Path(".batch"), w.Path("state")))
	w.step("clone-audit", 0, "audit")
	w.step("clone-show", 0, "show", "t002")
	w.must(os.Rename(w.Path("state"), w.Path(".batch")))
}

func (w wideWorkspace) measureSignOff() {
	w.step("export-one", 0, "export", "one.html", "t002")
	w.step("export-1000", 0, append([]string{"export", "many.html"}, Names(min(w.topics, 1000))...)...)
	w.step("accept-from", 0, "accept", "--from", "many.html", "--by", "editor")
}

func (w wideWorkspace) measureRearranging() {
	w.step("rename", 0, "rename", "t003", "other")
	w.step("remove", 0, "remove", "other")
	w.step("undo", 0, "undo")
}

// measureSources gives birch a source, and then changes a figure there.
func (w wideWorkspace) measureSources() {
	w.Write("birch.md", strings.ReplaceAll(Birch, "- ", "\n"))
	w.Model.Next(anyRequest, readsHonestly)
	w.step("extract", 0, "extract", "birch.md", "--card", "birch", "--yes")
	w.step("accept-card", 0, "accept", "--card", "birch")
	w.Replace("birch.md", "1,350", "1,530")
	w.step("sources", 1, "sources")
}

func (w wideWorkspace) measureCorrection() {
	w.Replace("factcards/birch.md", "1,350", "1,530")
	w.step("stale-audit", 1, "audit")
	w.step("card-edit", 0, "run")
	w.Append("spec.md", "Be kind.\n")
	w.step("accept-stale", 0, "accept", "--stale")
	w.step("rollback", 0, "rollback", "--last-run")
	w.step("prune", 0, "prune", "--keep-days", "0")
}

// measureWholeSite comes after the rollback, so the articles on birch are stale and are not delivered.
func (w wideWorkspace) measureWholeSite() {
	w.step("evidence-all", 0, "evidence")
	w.step("verify", 0, "verify", "content", "--dry-run")
	connectWideSite(w.Workspace)
	w.step("deliver", 1, "deliver")
	w.step("deliver-again", 1, "deliver")
	w.step("audit-delivered", 1, "audit")
}

// BenchmarkQueueMemory is BenchmarkWidth's first run through a provider's queue.
func BenchmarkQueueMemory(b *testing.B) {
	atEachWidth(b, func(b *testing.B, n int) {
		if n > 10_000 {
			b.Skip("no more topics wait at once, and the scripted provider would hold gigabytes")
		}
		w := newWide(b, n)
		w.Configure("implementer: {base_url: %q}", queuetest.New(b, w.Model).URL)
		w.step("queue-run", 0, "run", "--queue")
	})
}
