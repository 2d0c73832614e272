package web

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"batchwright/internal/inbox"
	"batchwright/internal/input/config"
	"batchwright/internal/plan"
	"batchwright/internal/report"
	"batchwright/internal/sources"
	"batchwright/internal/workspace"
)

type overviewView struct {
	*report.Report
	Run     runView
	Bar     []segment
	Failed  []report.Topic
	Waiting []report.Topic // for a person, which an audit counts as FAIL
	Shorts  []report.Topic
	Stales  []report.Topic
	Edits   []report.Topic // that are unverified
	Output  string

	Problems  []inputProblem
	Cautions  []caution
	Proposals []string
	Delivers  bool
	NextStep  string
	Budget    config.Budget

	Plan    *plan.Plan
	PlanErr error
	Due     map[string]int // by action
}

// A segment is a part of a bar, in shares of its width.
type segment struct {
	Label, Tone, Filter string
	Count               int
	At, Width           float64
}

func overview(snap *snapshot, run runView, _ url.Values) (any, error) {
	r := snap.report
	v := overviewView{
		Report:   r,
		Run:      run,
		Failed:   snap.filter("fail"),
		Waiting:  snap.filter("waiting"),
		Shorts:   snap.filter("short"),
		Stales:   snap.filter("stale"),
		Edits:    snap.filter("unverified"),
		Output:   snap.Display(snap.Config.Output),
		Plan:     snap.plan,
		PlanErr:  snap.planErr,
		Due:      map[string]int{},
		Problems: snap.problems,
		Budget:   snap.Config.Budget,
	}
	slices.SortStableFunc(v.Failed, report.DisputedLast)
	v.Bar = verdictBar(snap)
	if snap.plan != nil {
		for _, t := range snap.plan.Topics {
			if t.Action != plan.Skip {
				v.Due[string(t.Action)]++
			}
		}
	}
	v.Cautions = cautions(snap)
	v.NextStep = nextStep(snap, v)
	v.Delivers = len(snap.Config.Destinations) > 0
	var err error
	v.Proposals, err = sources.Waiting(snap.Config)
	return v, err
}

// verdictBar counts the topics by verdict, for every page that shows such counts.
func verdictBar(snap *snapshot) []segment {
	r := snap.report
	waiting := r.Waiting()
	bar := []segment{
		{Label: "Pass", Tone: "good", Filter: "pass", Count: r.Pass},
		{Label: "Pass with fixes", Tone: "fixed", Filter: "fixed", Count: r.PassWithFixes},
		{Label: "Needs a person", Tone: "warn", Filter: "waiting", Count: waiting},
		{Label: "Fail", Tone: "bad", Filter: "fail", Count: r.Fail - waiting},
		{Label: "No verdict", Tone: "plain", Filter: "open", Count: r.Expected - r.Pass - r.PassWithFixes - r.Fail},
	}
	at := 0.0
	for i := range bar {
		bar[i].At = at
		bar[i].Width = float64(bar[i].Count) / float64(max(r.Expected, 1))
		at += bar[i].Width
	}
	return bar
}

// nextStep names what a person should do first; the template words it.
func nextStep(snap *snapshot, v overviewView) string {
	needsRuling := func(item inbox.Item) bool { return item.Kind != inbox.SampleItem }
	switch {
	case len(snap.problems) > 0:
		return "mend"
	case len(snap.Topics) == 0 && len(snap.Cards.Names()) == 0:
		return "card"
	case len(snap.Topics) == 0:
		return "topic"
	case v.Run.Running:
		return ""
	case slices.ContainsFunc(snap.inbox, needsRuling):
		return "rule"
	case len(v.Due) > 0:
		return "run"
	case v.Well:
		return "done"
	}
	return ""
}

// An inputProblem is one thing that is wrong with the sheet or a card, with the places where it can be mended.
type inputProblem struct {
	Text     string
	Row      string // its number
	Card     string // that is broken
	Missing  string // the card that the row names, and that does not exist
	Proposed string // that card, if its facts wait to be verified
}

var (
	rowInProblem      = regexp.MustCompile(`^[^:]+: row (\d+): `)
	missingInProblem  = regexp.MustCompile(`unknown card "([^"]+)"`)
	proposedInProblem = regexp.MustCompile(`the card "([^"]+)" is only proposed`)
)

func inputProblems(w *workspace.Workspace) (problems []inputProblem) {
	broken := slices.DeleteFunc(report.Cards(w), func(c report.Card) bool { return c.Problem == "" })
	for text := range strings.SplitSeq(w.Problems.Error(), "\n") {
		if strings.Contains(text, ": has no topics;") {
			continue // that is how a workspace begins
		}
		p := inputProblem{Text: text}
		if match := rowInProblem.FindStringSubmatch(text); match != nil {
			p.Row = match[1]
		}
		if match := missingInProblem.FindStringSubmatch(text); match != nil {
			p.Missing = match[1]
		}
		if match := proposedInProblem.FindStringSubmatch(text); match != nil {
			p.Proposed = match[1]
		}
		for _, card := range broken {
			if strings.Contains(card.Problem, text) {
				p.Card = card.Name
			}
		}
		problems = append(problems, p)
	}
	return problems
}
