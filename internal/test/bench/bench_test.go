package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"batchwright/internal/test/e2e"
	"batchwright/internal/test/scripted"
)

func TestMain(m *testing.M) { e2e.Main(m) }

var tiny = options{seed: 3, words: 150, scale: 1}

// small returns the workloads with a few topics each, and with instant answers.
func small() []workload {
	var list []workload
	for _, w := range workloads {
		w.topics = 6
		w.write = 0
		w.review = 0
		list = append(list, w)
	}
	return list
}

func deliversEveryWorkload(t *testing.T, pipeline []string) {
	t.Helper()
	for _, w := range small() {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			r, err := w.run(tiny, pipeline)
			if err != nil {
				t.Fatal(err)
			}
			if r.delivered != w.topics || r.cost <= 0 {
				t.Errorf("got %+v; want %d delivered, at some cost", r, w.topics)
			}
		})
	}
}

func TestBatchDeliversEveryWorkload(t *testing.T) {
	deliversEveryWorkload(t, []string{e2e.Binary(t), "run"})
}

func TestBaselineDeliversEveryWorkload(t *testing.T) {
	python := os.Getenv("PYTHON")
	if python == "" {
		t.Skip("PYTHON names no interpreter with OpenAI's SDK")
	}
	baseline, err := baselineCommand(python)
	if err != nil {
		t.Fatal(err)
	}
	deliversEveryWorkload(t, baseline)
}

func TestAPipelineThatDeliversNothingIsNoticed(t *testing.T) {
	var table strings.Builder
	works := []string{e2e.Binary(t), "run"}
	onlyExitsWell := []string{e2e.Binary(t), "run", "--dry-run"}
	err := compare(&table, tiny, small()[:1], works, onlyExitsWell)
	if !errors.Is(err, errNothingDelivered) || !strings.HasPrefix(err.Error(), "lean, the baseline") {
		t.Errorf("the error is %v", err)
	}
	if table.String() != tableHeader {
		t.Errorf("it printed figures:\n%s", table.String())
	}
}

func TestOnlyASoundArticleIsDelivered(t *testing.T) {
	ws := newWorkspace(t.TempDir(), small()[0], tiny)
	if err := os.Mkdir(filepath.Join(ws.dir, "content"), 0o700); err != nil {
		t.Fatal(err)
	}
	top := "# " + ws.titles[0] + "\n\n" + ws.fact(0) + "\n\n"
	sound := top + strings.Repeat("word ", tiny.words)
	for name, c := range map[string]struct {
		text string
		want int
	}{
		"sound":         {sound, 1},
		"short":         {top, 0},
		"wrong figure":  {strings.Replace(sound, ws.fact(0), ws.fact(1), 1), 0},
		"another title": {strings.Replace(sound, ws.titles[0], ws.titles[1], 1), 0},
		"invention":     {sound + scripted.Invention, 0},
	} {
		if err := ws.write("content/topic-0.md", c.text); err != nil {
			t.Fatal(err)
		}
		if got := ws.countDelivered(); got != c.want {
			t.Errorf("%s: %d delivered, want %d", name, got, c.want)
		}
	}
}

func TestTableGivesBothColumnsAndTheirRatio(t *testing.T) {
	w := workload{name: "edit", metrics: []metric{cost, refusals}}
	got := tableRows(w, result{delivered: 8, cost: 1}, result{delivered: 10, cost: 4})
	want := "| `edit`   | articles delivered |         8 |        10 |  0.80 |\n" +
		"|          | cost               |      1.00 |      4.00 |  0.25 |\n" +
		"|          | requests refused   |         0 |         0 |     - |\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
