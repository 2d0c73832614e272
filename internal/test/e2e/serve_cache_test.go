package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// The server does not read an article again while its size and time stay. A ruling must not rely on that.
func TestServeRefusesARulingAfterAnEditThatKeepsSizeAndTime(t *testing.T) {
	t.Parallel()
	for file, edit := range map[string][2]string{"content/a.md": {"417", "471"}, "factcards/alder.md": {"750", "570"}} {
		w := Published(t, "a")
		anHourAgo := time.Now().Add(-time.Hour)
		backdate := func() { w.must(os.Chtimes(filepath.Join(w.Dir, file), anHourAgo, anHourAgo)) }
		backdate()
		s := startServing(w)
		seen := s.field("/topic?name=a", "seen")
		w.Replace(file, edit[0], edit[1])
		backdate()
		for _, act := range []string{"accept", "reject"} {
			Holds(t, s.post(false, "/decide", "act", act, "topic", "a", "seen", seen).Error, "changed since you read it")
		}
		Holds(t, s.get(200, "/topic?name=a"), edit[1])
		Lacks(t, s.get(200, "/"), "All is well")
	}
}

// A ruling copies the lines of batch.lock that it leaves alone. The result is what encoding every line gives.
func TestARulingKeepsBatchLockWhole(t *testing.T) {
	t.Parallel()
	w := New(t, "a", "b", "c", "水泵", "unwritten")
	w.Run(0, "--limit", "4")
	s := startServing(w)
	for name, act := range map[string]string{"a": "accept", "b": "reject", "c": "send_back"} {
		s.post(true, "/decide", "act", act, "topic", name, "note", "Shorter.", "seen", s.field("/topic?name="+name, "seen"))
	}
	copied := w.Read("batch.lock")
	Holds(t, copied, `"rejected":"article"`, `"approved":true`, "Shorter.", "unwritten.md")

	w.Append("batch.lock", "# With this line, the file is no longer the one that the ledger knows.\n")
	w.Run(0, "--only", "水泵")
	Is(t, "batch.lock", w.Read("batch.lock"), copied)
}
