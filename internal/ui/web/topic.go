package web

import (
	"html/template"
	"net/url"
	"slices"
	"strings"

	"batchwright/checks"
	"batchwright/internal/inbox"
	"batchwright/internal/report"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
)

// A topicView is an article beside its cards, with the ways to rule on it.
type topicView struct {
	*report.Detail
	Subject    inbox.Subject
	Brief      string
	HTML       template.HTML
	Trace      *report.Trace // nil if it has no text
	Row        int
	Unreviewed bool // the article has an edit of a person's that no reviewer has read
	Gaps       []report.Gap
	CardPanels []cardPanel
	Options    []inbox.Option
	Undo       string // names the ruling that left the topic as it is, while that can be undone
	Then       string // the page that follows a ruling; "" is this one

	DiffTitle string
	Diff      []diffLine // of the text against the one that was published
	History   []eventView
}

type eventView struct {
	history.Event
	Diff []diffLine
}

// maxEvents bounds the history on a page; `batch show` tells all of it.
const maxEvents = 60

func topicPage(snap *snapshot, _ runView, query url.Values) (any, error) {
	topics, err := snap.Find(query.Get("name"))
	if err != nil {
		return nil, notFound{err}
	}
	return newTopicView(snap, topics[0])
}

func newTopicView(snap *snapshot, t *workspace.Topic) (d *topicView, err error) {
	d = &topicView{Brief: t.Row.Brief, Row: t.Row.Row, Options: inbox.Options(snap.Workspace, t)}
	d.Detail, err = report.InDetail(snap.Workspace, t)
	if err != nil {
		return nil, err
	}
	d.Subject, err = inbox.SubjectOf(snap.Workspace, t)
	if err != nil {
		return nil, err
	}
	d.Undo = undoOfRuling(t.Path, inbox.KeptUndo(snap.Workspace, t, d.Subject))
	_, d.Unreviewed, err = workspace.UnreviewedEdit(snap.Workspace, t)
	if err != nil {
		return nil, err
	}
	d.Gaps = report.Gaps(snap.Workspace, t)
	text := d.Subject.Text
	for _, card := range t.Cards.List {
		d.CardPanels = append(d.CardPanels, newCardPanel(snap, card))
	}
	d.Trace, err = report.TraceForRuling(snap.Workspace, t)
	if err != nil {
		return nil, err
	}
	sentences, figures := evidenceMarks(d.Trace)
	d.Subject.Findings = slices.DeleteFunc(d.Subject.Findings, func(f checks.Finding) bool {
		return isAnswered(f, text, d.Trace)
	})
	// The figure check only repeats, as a lead, what the marks of the evidence tell.
	isFigure := func(f checks.Finding) bool { return f.Check == "figure" }
	findings := slices.DeleteFunc(slices.Clone(d.Subject.Findings), isFigure)
	d.HTML = render(text, sentences, append(findingMarks(text, findings), figures...))
	if t.Published != nil && text != "" && t.Published.Text != d.Subject.Hash {
		d.DiffTitle = "Edited by a person since it was published"
		if d.Subject.IsDraft {
			d.DiffTitle = "The draft against the published article"
		}
		published, err := snap.Store.Text(t.Published.Text)
		if err != nil {
			return nil, err
		}
		if published != "" {
			d.Diff = diffOf(published, text)
		}
	}
	d.History, err = eventViews(snap, d.Events[max(len(d.Events)-maxEvents, 0):])
	return d, err
}

// isAnswered reports whether a finding is a lead about a figure that a person stands for.
func isAnswered(f checks.Finding, text string, trace *report.Trace) bool {
	marks := findingMarks(text, []checks.Finding{f})
	if f.Check != "figure" || f.Severity == checks.Error || trace == nil || len(marks) == 0 {
		return false
	}
	for _, s := range trace.Sentences {
		for _, figure := range s.Figures {
			if figure.Span.Start < marks[0].end && marks[0].start < figure.Span.End {
				return figure.Account == "accepted"
			}
		}
	}
	return false
}

func eventViews(snap *snapshot, events []report.Event) ([]eventView, error) {
	views := make([]eventView, len(events))
	for i, c := range events {
		views[i] = eventView{c.Event, parseDiff(c.Diff)}
		if c.Kind != history.PersonEvent {
			continue
		}
		before, after, err := report.TextsOf(snap.Workspace, c.Event)
		if err != nil {
			return nil, err
		}
		if before != "" {
			views[i].Diff = diffOf(before, after)
		}
	}
	return views, nil
}

// findingMarks places the findings that quote the text.
func findingMarks(text string, findings []checks.Finding) (marks []highlight) {
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	for _, f := range findings {
		if f.Quote == "" || f.Line < 1 || f.Line >= len(starts) {
			continue
		}
		from := starts[f.Line-1]
		column := 1
		for i := range text[from:starts[f.Line]] {
			column++
			if column > f.Column {
				from += i
				break
			}
		}
		if at := strings.Index(text[from:min(starts[f.Line]+len(f.Quote), len(text))], f.Quote); at >= 0 {
			start := from + at
			title := f.Check + ": " + f.Message
			marks = append(marks, highlight{start, start + len(f.Quote), string(f.Severity), title})
		}
	}
	return marks
}
