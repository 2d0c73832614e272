package inbox

import (
	"fmt"
	"strings"
	"unicode"

	"batchwright/internal/report"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
)

// An Act is a way to rule. It is also the Outcome of the ruling's event in the history.
type Act string

// The acts.
const (
	ActAccept   Act = "accept"
	ActEdit     Act = history.HandEdited
	ActSendBack Act = "send_back"
	ActReject   Act = "reject"
	ActDismiss  Act = "dismiss" // for a disputed card
	ActAdopt    Act = "adopt"   // for a file that no run published
	ActAmend    Act = "rule"    // for an Amendment on its own

	actAcceptStale Act = "accept_stale"
	actDismissGaps Act = "dismiss_gaps"
	actUndo        Act = "undo"
	actRollback    Act = "rollback"
)

// An Option is an act that is open to a person, with what it may cost.
type Option struct {
	Act     Act    `json:"act"`
	Does    string `json:"does"`
	Risk    string `json:"risk"`
	Command string `json:"command,omitempty"`
}

var commands = map[Act]string{
	ActAdopt:    "batch adopt %s",
	ActAccept:   "batch inbox accept %s",
	ActEdit:     "batch inbox edit %s",
	ActSendBack: `batch inbox send-back %s --note "…"`,
	ActReject:   "batch inbox reject %s",
}

// Options lists the ways to rule on a topic as it stands.
func Options(w *workspace.Workspace, t *workspace.Topic) []Option {
	var options []Option
	offer := func(act Act, does, risk string) {
		options = append(options, Option{act, does, risk, fmt.Sprintf(commands[act], shellWord(t.Name))})
	}
	if _, obstructed := t.Obstruction(); obstructed {
		if t.OnDisk() {
			offer(ActAdopt, "take over the file that stands there", "the next run reviews it, and may edit it")
		}
		offer(ActReject, "set the topic aside, and touch no file", "the topic stays without a verdict")
		return options
	}

	hasDraft := t.AwaitsPublishing()
	switch {
	case hasDraft && (t.Draft.Flaws.Any() || t.Draft.PredatesFacts()): // it needs an edit or a run first
	case hasDraft:
		offer(ActAccept, "publish the draft as it stands", riskOfAccepting(w, t))
	case t.OnDisk():
		offer(ActAccept, "let the article stand as it is", riskOfAccepting(w, t))
	}

	verb := "write"
	if hasDraft || t.OnDisk() {
		verb = "change"
	}
	offer(ActEdit, verb+" it yourself, and publish that", "your words pass the checks, but no reviewer reads them")

	risk := "costs at least two requests, and may fail again"
	if t.OnDisk() {
		risk += "; the article stays up meanwhile"
	}
	offer(ActSendBack, "have the next run act on your note", risk)

	const staysMissing = "the topic stays missing until --only or --redo names it"
	switch {
	case hasDraft && t.OnDisk():
		offer(ActReject, "discard the draft", "the old article stays up, whatever was wrong with it")
	case t.OnDisk():
		offer(ActReject, "take the article down", "links to it break, and "+staysMissing)
	default:
		offer(ActReject, "set the topic aside", "what was paid for is lost, and "+staysMissing)
	}
	return options
}

func riskOfAccepting(w *workspace.Workspace, t *workspace.Topic) string {
	d := t.Draft
	switch {
	case len(w.Store.Disputes.Open(t.CardNames...)) > 0:
		return "it rests on a card that is in dispute"
	case d != nil && len(d.Dissent())+len(d.Objections) > 0, t.Failure != nil && t.Failure.Reason == topic.Review:
		return "if the objection is right, readers get the error"
	case d == nil && t.Unverified():
		return "readers get an edit that nothing has verified"
	case t.FailsNewRules():
		return "it stays up although it fails a check"
	case d != nil && !d.Passed, d == nil && t.Stale():
		return "no reviewer has passed it against the present inputs"
	}
	return "an error that the reviewer and you both miss reaches readers"
}

func disputeOptions(d report.Dispute) []Option {
	return []Option{{
		Act:  ActEdit,
		Does: "correct " + d.File + ", which ends the dispute",
		Risk: "the next run pays to review the topics on the card again",
	}, {
		Act:     ActDismiss,
		Does:    "rule that the card is right",
		Risk:    "if the card is wrong, every article on it repeats the error, and no reviewer may raise it again",
		Command: "batch resolve " + shellWord(d.Card) + " --dismiss",
	}}
}

// shellWord quotes a name from the sheet, so that a command which is pasted takes it as one word.
func shellWord(name string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./", r)
	}
	if !strings.ContainsFunc(name, special) {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
