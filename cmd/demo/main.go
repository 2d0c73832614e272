// Demo rehearses the example workspace: the real batch, in a scratch folder, against a scripted
// model on loopback. It needs no key, and cannot spend money. With -serve it only offers that
// model, and a stand-in for WordPress, to a reader of the tutorial.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"batchwright/internal/report"
	"batchwright/internal/topic/history"
	"batchwright/internal/ui/screen"
)

func main() {
	port := flag.Int("serve", -1, "serve the rehearsal model and site on this `port` of 127.0.0.1")
	flag.Parse()
	var err error
	switch {
	case *port >= 0:
		err = serve(*port)
	case flag.NArg() == 1:
		err = rehearse(flag.Arg(0))
	default:
		err = errors.New("give the path of batch, or -serve PORT")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

// A demo is one rehearsal.
type demo struct {
	binary, dir string
	out         *screen.Screen
	pause       time.Duration // lets a person at a terminal follow; 0 in a pipe
}

func rehearse(binary string) (err error) {
	d := &demo{out: screen.New(os.Stdout)}
	d.binary, err = filepath.Abs(binary)
	if err != nil {
		return err
	}
	if d.out.Terminal {
		d.pause = 500 * time.Millisecond
	}
	model, err := newModel()
	if err != nil {
		return err
	}
	model.Pace(d.pause)
	server := httptest.NewServer(model)
	defer server.Close()
	d.dir, err = copyExample(server.URL + "/v1")
	if err != nil {
		return err
	}

	d.out.Line(screen.Warn, "REHEARSAL. The program is the real batch, but the model is not a real one: it "+
		"recites prepared")
	d.out.Line(screen.Warn, "articles and goes wrong on cue. Its costs are made up. Nothing leaves this machine.")
	for i, part := range []struct {
		title string
		show  func() error
	}{
		{"Write, check, review and publish a sheet of topics", d.run},
		{"What went wrong on the way, and what batch did about it", d.showRecoveries},
		{"One of the articles", d.showArticle},
		{"The reviewer must show its work", d.showEvidence},
		{"Correct one card, fill the gap in another, and pay only for what is stale or failed", d.correctCards},
	} {
		d.out.Line(screen.Bold, "\n%d. %s", i+1, part.title)
		if err := errors.Join(part.show(), d.out.Flush()); err != nil {
			return err
		}
		time.Sleep(3 * d.pause)
	}
	d.out.Line(screen.Bold, "\nThe rehearsal is kept in %s", d.dir)
	d.out.Line(screen.Plain, "  Look around:  %s --config %s show bike-range",
		binary, filepath.Join(d.dir, "config.yaml"))
	d.out.Line(screen.Bold, "To run the same workspace with a real model, here in the repository:")
	d.out.Line(screen.Plain, "  Name your models and their base_url in config.yaml, and export your key.")
	d.out.Line(screen.Plain, "  `%s run --dry-run` estimates it, and `%[1]s run --limit 3` tries a few.", binary)
	return d.out.Flush()
}

func (d *demo) command(args ...string) *exec.Cmd {
	cmd := exec.Command(d.binary, args...)
	cmd.Dir = d.dir
	cmd.Env = environment()
	cmd.Stderr = os.Stderr
	return cmd
}

func (d *demo) run() error { return d.show("run") }

// show lets batch print for itself.
func (d *demo) show(args ...string) error {
	d.out.Line(screen.Dim, "$ batch %s", strings.Join(args, " "))
	if err := d.out.Flush(); err != nil {
		return err
	}
	cmd := d.command(args...)
	cmd.Stdout = os.Stdout
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 { // 1 is a report of failed topics
		return fmt.Errorf("batch %s: %w", args[0], err)
	}
	return nil
}

// detail asks batch for a topic's history, so that the demo tells only what really happened.
func (d *demo) detail(slug string) (detail report.Detail, err error) {
	text, err := d.command("show", "--json", slug).Output()
	if err != nil {
		return detail, fmt.Errorf("batch show %s: %w", slug, err)
	}
	err = json.Unmarshal(text, &detail)
	return detail, err
}

func (d *demo) showRecoveries() error {
	for _, example := range []struct{ slug, fault string }{
		{"valve-batteries", "The writer idled"},
		{"valve-errors", "It reported a file that it never wrote"},
		{"bike-charging", "It hung in mid-answer"},
		{"bike-range", "It got a figure wrong"},
	} {
		detail, err := d.detail(example.slug)
		if err != nil {
			return err
		}
		var steps []string
		for _, c := range detail.Events {
			if c.Kind == history.TurnEvent {
				outcome := strings.Join(append([]string{c.Outcome}, c.Notes.Whys...), ", ")
				steps = append(steps, fmt.Sprintf("%s: %s", c.Step, outcome))
			}
		}
		d.out.Line(screen.Plain, "%s (%s)", example.fault, detail.Name)
		d.out.Row(screen.Good, "  %s → %s", strings.Join(steps, " → "), detail.Verdict)
	}
	return nil
}

func (d *demo) showArticle() error {
	const name = "content/valve-batteries.md"
	text, err := os.ReadFile(filepath.Join(d.dir, name))
	d.out.Line(screen.Dim, "$ cat %s", name)
	d.out.Line(screen.Plain, "%s", strings.TrimSpace(string(text)))
	return err
}

func (d *demo) showEvidence() error {
	detail, err := d.detail("bike-range")
	if err != nil {
		return err
	}
	d.out.Line(screen.Plain, `A draft said 72 km for 62, and a lazy reviewer answered only {"verdict":"PASS"}.`)
	for _, e := range detail.Events {
		if e.Step == history.ReviewStep && e.Outcome == "idle" {
			d.out.Line(screen.Bad, "  Refused: %s", e.Detail)
		}
	}
	d.out.Line(screen.Plain, "Asked again, it mended the figure and named its facts, which batch then checked:")
	return d.show("evidence", "--fact", "wrenfield-bike:10", "bike-range")
}

func (d *demo) correctCards() error {
	const uncovered = "- Tyres, brake pads and the chain are not covered."
	if err := errors.Join(
		d.edit("mossgate-valve", "- A set of batteries lasts about 18 months.",
			"- A set of batteries lasts about 12 months."),
		d.edit("wrenfield-warranty", uncovered, uncovered+
			"\n- To claim, take the bike and the receipt to any Wrenfield dealer, who inspects it for free."+
			"\n- An answer comes within 7 days. Parts and labour are free. The receipt passes the warranty on."),
	); err != nil {
		return err
	}
	if err := d.run(); err != nil {
		return err
	}
	detail, err := d.detail("valve-batteries")
	d.out.Line(screen.Dim, "The articles on that card were not rewritten. The correction to %s:", detail.File)
	for _, c := range detail.Events {
		d.diff(c.Diff)
	}
	return err
}

func (d *demo) edit(card, old, with string) error {
	name := "fixtures/factcards/" + card + ".md"
	text, err := os.ReadFile(filepath.Join(d.dir, name))
	if err != nil {
		return err
	}
	edited := strings.Replace(string(text), old, with, 1)
	d.out.Line(screen.Dim, "%s", name)
	d.diff(udiff.Unified("before", "after", string(text), edited))
	return os.WriteFile(filepath.Join(d.dir, name), []byte(edited), 0o644)
}

// diff prints the changed lines of a unified diff.
func (d *demo) diff(unified string) {
	_, hunks, _ := strings.Cut(unified, "@@")
	styles := map[byte]screen.Style{'-': screen.Bad, '+': screen.Good}
	for line := range strings.Lines(hunks) {
		if style, changed := styles[line[0]]; changed {
			d.out.Row(style, "%c %s", line[0], strings.Trim(line[1:], "- \n"))
		}
	}
}
