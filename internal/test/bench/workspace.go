package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"batchwright/checks"
	"batchwright/internal/test/scripted"
)

const cards = 20

// A workspace is a folder of inputs that both pipelines can read. It knows what a sound article must say.
type workspace struct {
	dir      string
	workload workload
	titles   []string // topic i is on card i%cards
	minWords int
	loads    [cards]int // the figure on each card
}

func newWorkspace(dir string, w workload, o options) *workspace {
	// The scripted writer aims a tenth above the minimum, and its text follows from the title.
	ws := &workspace{dir: dir, workload: w, minWords: o.words * 10 / 11}
	for i := range max(int(float64(w.topics)*o.scale), 1) {
		ws.titles = append(ws.titles, "Caring for the hoist "+withoutDigits(fmt.Sprintf("%dx%d", o.seed, i)))
	}
	for card := range cards {
		ws.loads[card] = 310 + 10*card
	}
	return ws
}

// withoutDigits turns digits into letters, so that no name passes for a figure.
var withoutDigits = strings.NewReplacer(
	"0", "a", "1", "b", "2", "c", "3", "d", "4", "e", "5", "f", "6", "g", "7", "h", "8", "i", "9", "j").Replace

// config is JSON, which is also YAML, so that the baseline can read it with no further library.
const config = `{
  "concurrency": %d,
  "implementer": {"model": "writer", "base_url": %q},
  "reviewer": {"model": "reviewer"},
  "limits": {"attempts": 6, "rounds": 4, "stall": "%.0fs"},
  "checks": {"length": {"min": %d}}
}`

// spec has about a thousand tokens, as a real house spec might.
var spec = "# House style\n\n" + strings.Repeat("- Address the reader directly, put the warning before the step that "+
	"it is about, and take every figure from a fact card.\n", 35)

func (ws *workspace) layOut(url string) error {
	var sheet strings.Builder
	sheet.WriteString("slug,title,cards,brief\n")
	for i, title := range ws.titles {
		fmt.Fprintf(&sheet, "topic-%d,%s,%s,Tell an owner how to keep it safe\n", i, title, cardName(i%cards))
	}
	stall := cmp.Or(ws.workload.stall, time.Minute)
	err := errors.Join(
		os.Mkdir(filepath.Join(ws.dir, "factcards"), 0o700),
		ws.write("config.yaml", fmt.Sprintf(config, ws.workload.concurrency, url, stall.Seconds(), ws.minWords)),
		ws.write("topics.csv", sheet.String()),
		ws.write("spec.md", spec),
	)
	for card := range cards {
		err = errors.Join(err, ws.writeCard(card))
	}
	return err
}

func cardName(card int) string { return withoutDigits(fmt.Sprint("hoist-", card)) }

func (ws *workspace) fact(card int) string {
	return fmt.Sprintf("The hoist lifts a rated load of %d kg.", ws.loads[card])
}

func (ws *workspace) writeCard(card int) error {
	return ws.write("factcards/"+cardName(card)+".md", "- "+ws.fact(card)+"\n- Its chain is galvanised steel.\n")
}

func (ws *workspace) correctCard() error {
	ws.loads[0] -= 25
	return ws.writeCard(0)
}

func (ws *workspace) write(name, text string) error {
	return os.WriteFile(filepath.Join(ws.dir, name), []byte(text), 0o600)
}

// countDelivered counts the topics whose file is on disk and sound: it has the title, the length and the card's
// present figure, and lacks the claim that a faulty writer invents.
func (ws *workspace) countDelivered() (n int) {
	for i, title := range ws.titles {
		content, err := os.ReadFile(filepath.Join(ws.dir, "content", fmt.Sprintf("topic-%d.md", i)))
		text := string(content)
		if err == nil && strings.Contains(text, "# "+title+"\n") && strings.Contains(text, ws.fact(i%cards)) &&
			!strings.Contains(text, scripted.Invention) && checks.Length(text) >= ws.minWords {
			n++
		}
	}
	return n
}
