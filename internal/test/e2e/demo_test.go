package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"batchwright/internal/test/scripted"
)

var buildDemo = sync.OnceValues(func() (string, error) {
	root, err := findRoot()
	if err != nil {
		return "", err
	}
	return compile(root, "demo")
})

// The demo runs on a copy of the example that is set up as for a real model, which here is the
// test's own, so any request that it gets would have cost money.
func TestDemoRehearsesAndCannotSpend(t *testing.T) {
	t.Parallel()
	demo, err := buildDemo()
	w := New(t).Elsewhere()
	w.must(err)
	config, err := os.ReadFile(filepath.Join(Root(t), "config.yaml"))
	w.must(err)
	w.must(os.CopyFS(w.Path("fixtures"), os.DirFS(filepath.Join(Root(t), "fixtures"))))
	w.Write("config.yaml", string(config))
	w.Configure("{implementer: {base_url: %q, api_key_env: OPENAI_API_KEY}, panel: {sits: always, members: "+
		"[{model: third}]}}", w.URL)
	w.Env = []string{"OPENAI_API_KEY=made-up", "TMPDIR=" + t.TempDir()}
	Is(t, "topics of the example", w.Plan().Paid, 12)
	unchanged := w.Freeze(".")

	result := w.Launch(w.Command(demo, Binary(t))).Wait(0).Says("REHEARSAL", "write: idle → nudge",
		"write: lost_write → restart", "write: hang → restart",
		"the card says 62, not 72", "10 of 12 articles", "2 FAIL", "Short (1)", "12 of 12 articles",
		"Refused: it gave no `evidence` list", "← fixtures/factcards/wrenfield",
		"lasts about 12 months. Do not", "real model")
	Is(t, "requests to the configured model", w.Model.Count(scripted.Cue{}), 0)
	unchanged()
	_, kept, _ := strings.Cut(result.Stdout, "is kept in ")
	kept, _, _ = strings.Cut(kept, "\n")
	w.Audit(0, "--config", filepath.Join(kept, "config.yaml"))
	w.Batch(0, "check", "--config", filepath.Join(kept, "config.yaml"))
}
