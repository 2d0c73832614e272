package e2e

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"batchwright/internal/test/measure"
)

// widthTime runs a command to its end.
func widthTime(b *testing.B, cmd *exec.Cmd) measure.Cost {
	b.Helper()
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = io.Discard, &stderr
	c, err := measure.Run(cmd)
	if cmd.ProcessState == nil {
		b.Fatal(err)
	}
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 {
		b.Fatalf("%v exited with %d: %s", cmd.Args, code, stderr.String()[max(stderr.Len()-500, 0):])
	}
	return c
}

// BenchmarkWidth takes workspaces of growing size through every command. Each is reported beside
// sha256sum over the same articles, which is the least that believing the disk can cost.
func BenchmarkWidth(b *testing.B) { atEachWidth(b, benchmarkWidth) }

func benchmarkWidth(b *testing.B, n int) {
	w, topics := New(b), Names(n)
	for i := 0; i < n; i += 20 {
		topics[i] += ":birch"
	}
	w.Topics(topics...)
	w.scaleUp(900)
	step := func(name string, args ...string) measure.Cost {
		c := widthTime(b, w.Command(Binary(b), args...))
		b.ReportMetric(float64(c.Wall.Microseconds())/1000, name+"-ms")
		b.ReportMetric(c.MiB, name+"-MiB")
		return c
	}
	step("version", "--version")
	step("first-run", "run")
	if r := w.Audit(0); r.OnDisk != n {
		b.Fatalf("%d of %d on disk", r.OnDisk, n)
	}
	size := func(name string) (bytes float64) {
		entries, _ := os.ReadDir(w.Path(name))
		for _, e := range entries {
			if info, err := e.Info(); err == nil {
				bytes += float64(info.Size())
			}
		}
		return bytes
	}
	b.ReportMetric(size(".batch")/size("content"), "ledger/articles")
	floor := widthTime(b, w.Command("find", "content", "-type", "f", "-exec", "sha256sum", "{}", "+"))
	for name, args := range map[string][]string{"rerun": {"run"}, "dry-run": {"run", "--dry-run"}, "audit": {"audit"}} {
		b.ReportMetric(float64(step(name, args...).Wall)/float64(floor.Wall), name+"/sha256sum")
	}
	step("show", "show", "t002")
	for _, command := range []string{"cards", "inbox", "stats", "check"} {
		step(command, command)
	}
	step("calibrate", "calibrate", "--dry-run")
	w.Replace("factcards/birch.md", "1,350", "1,530")
	step("stale-audit", "audit")
	step("card-edit", "run")
	w.Append("spec.md", "Be kind.\n")
	step("accept", "accept", "--stale")
	step("rollback", "rollback", "--last-run")
	step("prune", "prune", "--keep-days", "0")
	b.ReportMetric(0, "ns/op")
}
