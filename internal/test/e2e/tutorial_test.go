package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var updateTutorial = flag.Bool("update-tutorial", false, "write what the commands print into docs/tutorial.md")

// tutorialAddress is where `make rehearsal` listens for a reader. The test takes a free port in its place.
const tutorialAddress = "http://127.0.0.1:8765"

// tutorialBlock matches a fenced block: its language, what to do with it to which file, and its text.
var tutorialBlock = regexp.MustCompile("(?ms)^```(\\w+)(?: (save|append|edit)=(\\S+))?\n(.*?)^```$")

// A tutorialReader does what the tutorial says, in order.
type tutorialReader struct {
	w       *Workspace
	t       *testing.T
	address string // of the rehearsal
}

func TestTutorialPrintsWhatItShows(t *testing.T) {
	t.Parallel()
	const name = "docs/tutorial.md"
	reader := &tutorialReader{w: New(t).Elsewhere(), t: t}
	page := tutorialBlock.ReplaceAllStringFunc(manual(t)[name], reader.follow)
	if *updateTutorial {
		reader.w.must(os.WriteFile(filepath.Join(Root(t), name), []byte(page), 0o644))
	}
	Holds(t, reader.w.Article("hire-cost"), "$45 a day", "= $135")
	reader.lookAround()
	Is(t, "requests to any model but the rehearsal's", reader.w.Model.Count(anyRequest), 0)
}

// follow carries out one block, and returns it with the output that its commands really printed.
func (r *tutorialReader) follow(block string) string {
	match := tutorialBlock.FindStringSubmatch(block)
	language, action, file, text := match[1], match[2], match[3], match[4]
	switch {
	case action == "save":
		r.w.Write(file, text)
	case action == "append":
		r.w.Append(file, strings.ReplaceAll(text, tutorialAddress, r.address))
	case action == "edit":
		old, with, _ := strings.Cut(strings.TrimSpace(text), "\n+")
		r.w.Replace(file, strings.TrimPrefix(old, "-"), with)
	case language == "console":
		return "```console\n" + r.transcript(text) + "```"
	}
	return block
}

// transcript runs each command of a console block, and compares what it prints with the lines under it.
func (r *tutorialReader) transcript(text string) string {
	var real strings.Builder
	for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(text, -1)[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		printed := r.run(command)
		printed = strings.ReplaceAll(printed, r.address, tutorialAddress)
		if !*updateTutorial && stablePart(command, printed) != stablePart(command, shown) {
			r.t.Errorf("`%s` prints\n%s\nbut the tutorial shows\n%s\n`make tutorial` renews it; then reread its prose",
				command, printed, shown)
		}
		real.WriteString("$ " + command + "\n" + printed)
	}
	return real.String()
}

// run returns all that a command prints, in the order in which a terminal would show it.
func (r *tutorialReader) run(command string) string {
	program, argument, _ := strings.Cut(command, " ")
	switch program {
	case "make":
		Is(r.t, "the target", argument, "rehearsal")
		return r.startRehearsal()
	case "cd":
		r.w.Dir = r.w.Path(argument)
		return ""
	case "export":
		r.w.Env = append(r.w.Env, argument)
		return ""
	}
	result := r.w.shell("exec 2>&1 " + strings.ReplaceAll(command, tutorialAddress, r.address)).Wait(AnyExit)
	if result.Exit > 1 {
		r.t.Fatalf("`%s` exits with %d:\n%s", command, result.Exit, result.Stdout)
	}
	return result.Stdout
}

func (r *tutorialReader) startRehearsal() string {
	demo, err := buildDemo()
	r.w.must(err)
	p := r.w.Launch(r.w.Command(demo, "-serve", "0"))
	p.Prints("Ctrl-C", 1)
	r.address = regexp.MustCompile(`http://[\d.:]+`).FindString(p.Output())
	return p.Output()
}

// varying matches what may differ from one run or one prompt to the next: counts of tokens, the numbers of posts,
// the hash of a reviewer's prompt, dates and durations.
var varying = regexp.MustCompile(
	`[\d,]+ tokens in, [\d,]+ out|\?p=\d+|@[0-9a-f]{8}|\d{4}-\d\d-\d\d( [\d:]+)?|\b[\d.]+m?s,`)

// stablePart returns what must be equal in a command's real output and in the tutorial.
func stablePart(command, output string) string {
	lines := strings.Split(varying.ReplaceAllString(output, "…"), "\n")
	if command == "batch run" {
		slices.Sort(lines) // topics finish in any order
	}
	return strings.Join(lines, "\n")
}
