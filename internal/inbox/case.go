package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"batchwright/internal/agent"
	"batchwright/internal/report"
	"batchwright/internal/text/words"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
)

// A Case is an Item with all that a person needs to rule on it.
type Case struct {
	Item
	File     string   `json:"file,omitempty"` // the draft, the article or the card
	Tried    []string `json:"tried"`
	Evidence []string `json:"evidence"`
	Options  []Option `json:"options"`
}

// Cases gathers the history, the findings and the options of these items.
func Cases(w *workspace.Workspace, items []Item) ([]Case, error) {
	cases := make([]Case, len(items))
	disputes := report.Disputes(w)
	for i, item := range items {
		t := item.Topic
		if t == nil {
			cases[i] = disputeCase(w, item, disputes)
			continue
		}
		events, err := w.Store.Ledger.History(t.Path)
		if err != nil {
			return nil, err
		}
		cases[i] = Case{Item: item, Tried: tried(events), Evidence: whatIsKnown(w, t, events), Options: Options(w, t)}
		if t.AwaitsPublishing() {
			cases[i].File = w.Drafts.Display(t)
		} else if t.OnDisk() {
			cases[i].File = w.Output.Display(t.Path)
		}
	}
	return cases, nil
}

func disputeCase(w *workspace.Workspace, item Item, disputes []report.Dispute) Case {
	const mostNamed = 8
	c := Case{Item: item, Tried: []string{
		"the quoted words were found on the card",
		"drafts on the card are written and reviewed, but none is published",
	}}
	var onCard report.Dispute // all disputes on one card have the same file and topics
	for _, d := range disputes {
		if d.Card == item.Name {
			onCard = d
			c.Evidence = append(c.Evidence, fmt.Sprintf("line %d, “%s”: %s", d.Line, d.Quote, d.Why))
		}
	}
	if card, err := w.Cards.Card(item.Name); err == nil && card.Source != "" {
		c.Evidence = append(c.Evidence, "the card's source: "+card.Source)
	}
	c.Evidence = append(c.Evidence, "on the card: "+words.Some(onCard.Topics, mostNamed))
	if len(onCard.Published) > 0 {
		c.Evidence = append(c.Evidence, "published already: "+words.Some(onCard.Published, mostNamed))
	}
	c.File = onCard.File
	c.Options = disputeOptions(onCard)
	return c
}

// tried sums up the end of a history in a line for each step, with repeats counted.
func tried(events []history.Event) []string {
	const mostLines = 8
	var lines []string
	times := map[string]int{}
	for _, e := range events {
		if e.Kind == history.VerdictEvent || e.Kind == history.TrialEvent {
			continue
		}
		line := history.Summary(e)
		times[line]++
		if times[line] == 1 {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return []string{"nothing that this ledger knows of"}
	}
	for i, line := range lines {
		if times[line] > 1 {
			lines[i] = fmt.Sprintf("%s (%d times)", line, times[line])
		}
	}
	return lines[max(len(lines)-mostLines, 0):]
}

// whatIsKnown lists what the checks, the reviewers and people have said of the topic's text.
func whatIsKnown(w *workspace.Workspace, t *workspace.Topic, events []history.Event) []string {
	known := t.NoteAsProblems()
	if t.Failure != nil {
		known = append(known, t.Failure.Remaining...)
	} else if t.FailsNewRules() {
		known = append(known, t.Seen.Flaws.Errors...)
	}
	if t.Draft != nil && t.Draft.Passed {
		known = append(known, "reviewer: passed it")
		for _, vote := range t.Draft.Votes {
			known = append(known, vote.Seat+": "+cmp.Or(strings.Join(vote.Objections, "; "), "passed it"))
		}
	}
	if t.Draft != nil && len(t.Draft.Typed) > 0 && t.Published != nil && t.Published.Approved &&
		!t.Published.SameFacts(t.Basis) {
		known = append(known, "a person accepted its figures against the earlier facts, and is asked again since "+
			t.Basis.ChangeSince(t.Published.Basis))
	}
	known = append(known, lastReview(events)...)
	for _, gap := range t.OpenGaps() {
		known = append(known, "no card holds: "+gap)
	}
	if t.Modified() {
		known = append(known, "a person has edited the file since it was published")
		known = append(known, t.EditProblems()...)
	}
	r := report.OnTopic(w, t)
	cards := cmp.Or(strings.Join(r.Cards, ", "), "none")
	return append(known, fmt.Sprintf("%d words, of at least %d; cards: %s", r.Length, r.MinLength, cards))
}

func lastReview(events []history.Event) (lines []string) {
	for _, e := range slices.Backward(events) {
		if e.Kind != history.TurnEvent || e.Seat != string(agent.Reviewer) {
			continue
		}
		for _, why := range e.Notes.Whys {
			lines = append(lines, "the reviewer edited it: "+why)
		}
		for _, a := range e.Notes.Answers {
			lines = append(lines, fmt.Sprintf("%s → the reviewer ruled: %s", a.Question, a.Answer))
		}
		break
	}
	return lines
}
