// Package inbox lists what waits for a person, and carries out their rulings.
//
// inbox.go, case.go, options.go and sample.go only read. The other files need a workspace that is open for Writing.
package inbox

import (
	"cmp"
	"fmt"
	"slices"

	"batchwright/internal/report"
	"batchwright/internal/text/words"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// A Kind is why an Item needs a person.
type Kind string

// The kinds.
const (
	DisputeItem    Kind = "dispute"
	SplitItem      Kind = "split"
	ApprovalItem   Kind = "approval"
	FailItem       Kind = "fail"
	UnverifiedItem Kind = "unverified"
	SampleItem     Kind = "sample"
)

// rank orders the items that block equally much. The more work is paid for and ready, the sooner it is listed.
func (k Kind) rank() int {
	return slices.Index([]Kind{DisputeItem, SplitItem, ApprovalItem, FailItem, UnverifiedItem, SampleItem}, k)
}

// An Item is one thing that waits for a person.
type Item struct {
	Kind    Kind   `json:"kind"`
	Name    string `json:"name"` // of the topic, or of the disputed card
	Title   string `json:"title"`
	Blocks  int    `json:"blocks"` // the topics that it holds back, and the articles that link to one
	Trigger string `json:"trigger"`

	Topic *workspace.Topic `json:"-"` // nil for a dispute
}

// List returns what waits for a person, the item that blocks most first.
func List(w *workspace.Workspace) []Item {
	items := disputeItems(w)
	linksTo := countLinks(w.Topics)
	listed := map[*workspace.Topic]bool{}
	for _, t := range w.Topics {
		kind, trigger, waits := waitsForPerson(w, t)
		if !waits {
			continue
		}
		item := Item{Kind: kind, Name: t.Name, Title: t.Row.Title, Blocks: 1, Trigger: trigger, Topic: t}
		if !t.OnDisk() {
			item.Blocks += linksTo[t.Path]
		}
		items = append(items, item)
		listed[t] = true
	}
	for _, t := range sample(w.Topics) {
		if !t.Sampled && !listed[t] && t.Fit() && t.Draft == nil {
			const trigger = "it passed, and was drawn at random to measure what the checks and the reviewer miss"
			items = append(items, Item{Kind: SampleItem, Name: t.Name, Title: t.Row.Title, Trigger: trigger, Topic: t})
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Or(b.Blocks-a.Blocks, a.Kind.rank()-b.Kind.rank()) })
	return items
}

func countLinks(topics []*workspace.Topic) map[string]int {
	linksTo := map[string]int{}
	for _, t := range topics {
		if t.OnDisk() {
			for _, path := range t.Seen.Links {
				linksTo[path]++
			}
		}
	}
	return linksTo
}

// disputeItems has one item for each disputed card.
func disputeItems(w *workspace.Workspace) []Item {
	items := []Item{}
	for _, d := range report.Disputes(w) {
		if len(items) > 0 && items[len(items)-1].Name == d.Card {
			continue
		}
		item := Item{Kind: DisputeItem, Name: d.Card, Title: d.Card, Blocks: len(d.Topics)}
		item.Trigger = fmt.Sprintf("a reviewer doubts “%s”", d.Quote)
		if card, err := w.Cards.Card(d.Card); err == nil && card.Title != "" {
			item.Title = card.Title
		}
		items = append(items, item)
	}
	return items
}

// waitsForPerson says why the topic needs a person. It reports false for one that needs a run, or nothing.
func waitsForPerson(w *workspace.Workspace, t *workspace.Topic) (kind Kind, trigger string, waits bool) {
	d := w.Next(t)
	draftPassed := t.Draft != nil && t.Draft.Passed && t.Failures(w.Policy) < topic.MaxFailedRuns && t.OldPath == ""
	switch {
	case t.SetAside(), d.Reason == topic.CardDisputed, d.Step == topic.StepRestore:
		return "", "", false
	case d.Reason == topic.NeedsPerson && draftPassed && len(t.Draft.Dissent()) > 0:
		return SplitItem, "its reviewers are split; the panel sat because " + t.Draft.Doubt, true
	case d.Reason == topic.NeedsPerson && draftPassed && t.Risky:
		return ApprovalItem, "its draft passed, and its row is marked risk: high", true
	case d.Reason == topic.NeedsPerson && draftPassed:
		return ApprovalItem, "its draft passed, and the configuration says approve: all", true
	case d.Step == topic.StepHold:
		return FailItem, d.Why, true
	case t.SentBack() && t.Failure == nil:
		return "", "", false
	case awaitedApproval(w, t):
		change := t.Basis.ChangeSince(t.Draft.Since)
		return ApprovalItem, "its draft was reviewed before " + change + "; the next run reviews it again", true
	}
	outcome := w.Outcome(t)
	if outcome.Verdict != topic.Fail && t.Unverified() {
		return UnverifiedItem, "a person's edit is unverified: " + words.Some(t.EditProblems(), 1), true
	}
	if outcome.Verdict != topic.Fail {
		return "", "", false
	}
	return FailItem, fmt.Sprintf("it failed (%s): %s", outcome.Reason, words.Some(outcome.Remaining, 1)), true
}

// awaitedApproval reports whether a reviewed draft needs a person's approval, and only the spec or its row has changed
// since. The person may still accept it, so a new line in the spec does not empty the inbox.
func awaitedApproval(w *workspace.Workspace, t *workspace.Topic) bool {
	d := t.Draft
	needsApproval := w.Policy.Approve == "all" || w.Policy.Approve == "risky" && t.Risky
	if !needsApproval || !t.AwaitsPublishing() || t.Failure != nil || len(w.Store.Disputes.Open(t.CardNames...)) > 0 {
		return false
	}
	return d.Accounted == d.Text && !d.Judged && d.Since != d.Basis && d.Since.SameFacts(d.Basis)
}
