// Package history names the events and runs that make up a workspace's history.
package history

import (
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/topic"
)

// An Event is one line of a topic's history.
type Event struct {
	Run     int64         `json:"run"` // 0 for a person's act
	At      time.Time     `json:"at"`
	Path    string        `json:"path"`
	Kind    Kind          `json:"kind"`
	Role    agent.Role    `json:"role,omitempty"`
	Seat    string        `json:"seat,omitempty"`
	Step    Step          `json:"step,omitempty"`
	Outcome string        `json:"outcome"`
	Detail  string        `json:"detail,omitempty"`
	Took    time.Duration `json:"took_ns,omitempty"`
	Usage   agent.Usage   `json:"usage,omitzero"`
	Before  topic.Hash    `json:"before,omitempty"` // the text that it began with
	After   topic.Hash    `json:"after,omitempty"`  // the text that it left, if that is another
	Notes   Notes         `json:"notes,omitzero"`
}

// A Kind says who acted, and so what an Event's Outcome is.
type Kind string

// The kinds.
const (
	TurnEvent       Kind = "turn"       // an agent.Fault, or one of the turn outcomes below
	CheckEvent      Kind = "check"      // a Reason; only a draft with errors gets one
	VerdictEvent    Kind = "verdict"    // a Verdict, with any Reason as the Detail
	PersonEvent     Kind = "person"     // the act, such as "accept"
	CorrectionEvent Kind = "correction" // the program put a card's new figures into the draft
	SparedEvent     Kind = "spared"     // a stale article kept its verdict without a review
	// TrialEvent is a turn that tested a reviewer, and no part of any topic's history. Its Outcome
	// is an agent.Fault, Dropped or one of the trial outcomes below; its Detail is the kind of defect.
	TrialEvent Kind = "trial"
	// RequestEvent is a turn about a document or a page that is no topic's. Its Outcome is an agent.Fault, Dropped
	// or Answered.
	RequestEvent Kind = "request"
)

// HandEdited is the outcome of a PersonEvent in which a person's text takes the place of the one that they were shown.
const HandEdited = "edit"

// Outcomes of a PersonEvent that rearranges the site, and says nothing of any text's worth.
const (
	Renamed  = "rename"
	Removed  = "remove"
	PutBack  = "put_back" // its removal was undone
	Relinked = "relink"   // its links changed with another topic
)

// Rearranges reports whether a person's act is one of those.
func Rearranges(act string) bool {
	return act == Renamed || act == Removed || act == PutBack || act == Relinked
}

// Outcomes of a trial with no fault. An untouched copy that is let through is Passed.
const (
	Caught     = "caught"
	Missed     = "missed"
	Blocked    = "blocked" // the reviewer missed the defect, and the check of its evidence held the copy back
	FalseAlarm = "false_alarm"
)

// Outcomes of a turn with no fault.
const (
	Drafted    = "drafted"
	Passed     = "passed"
	Edited     = "edited"
	Objected   = "objected"
	Withheld   = "withheld"
	NeedsFacts = "needs_facts" // the brief cannot be met without facts that no card has
	Incomplete = "incomplete"  // the review left a figure without an account
	Related    = "related"     // it answered the question about a card
	Answered   = "answered"    // of a RequestEvent
	Dropped    = "dropped"     // the run stopped meanwhile, or the reply was to an outdated prompt
)

// A Step says why a turn was asked for, or what a verdict concludes.
type Step string

// The steps.
const (
	WriteStep   Step = "write"   // a topic's first request; of a verdict, that on a new article
	NudgeStep   Step = "nudge"   // after an idle or unusable answer
	RestartStep Step = "restart" // after a hang, a lost write or a broken answer
	RepairStep  Step = "repair"
	RewriteStep Step = "rewrite" // a fresh start, after a repair that made no progress
	ReviewStep  Step = "review"  // of a verdict, that on an article that was published already
	PanelStep   Step = "panel"
	RelateStep  Step = "relate" // the question about an edited card, which is in no topic's history
	RestoreStep Step = "restore"

	// SampleStep marks a person's ruling on a random sample of passed articles. "accept" means
	// that the article was fine; any other act, that a defect escaped.
	SampleStep    Step = "sample"
	CalibrateStep Step = "calibrate" // of a trial
	SentinelStep  Step = "sentinel"  // of a trial inside a run
	ExtractStep   Step = "extract"   // of a request for a document's facts
	VerifyStep    Step = "verify"    // of a request about a page that has no row
)

// Notes are the details of an Event.
type Notes struct {
	Findings   []Finding `json:"findings,omitempty"`
	Objections []string  `json:"objections,omitempty"`
	Whys       []string  `json:"whys,omitempty"`   // of a reviewer's edits
	Mended     []string  `json:"mended,omitempty"` // what the program mended in an implementer's text
	Answers    []Answer  `json:"rulings,omitempty"`
	Disputes   []string  `json:"disputes,omitempty"`
	Gaps       []string  `json:"gaps,omitempty"`
	Output     string    `json:"output,omitempty"` // the tail of what the agent said or printed
}

// A Finding is an error that a check found.
type Finding struct {
	Check   string `json:"check"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// An Answer is a reviewer's reply to a lead or a criterion.
type Answer struct {
	Question string `json:"question"`
	Answer   string `json:"answer"` // ok, wrong or none
	Quote    string `json:"quote,omitempty"`
}

// A Run is one `batch run`, with what it ran on.
type Run struct {
	ID          int64       `json:"id"`
	Started     time.Time   `json:"started"`
	Ended       time.Time   `json:"ended,omitzero"` // zero while it runs, or if it was killed
	Stopped     string      `json:"stopped"`
	Sheet       string      `json:"sheet"`
	Implementer string      `json:"implementer"`
	Reviewer    string      `json:"reviewer"`
	Prompts     topic.Hash  `json:"prompts"`
	Spec        topic.Hash  `json:"spec"`
	Usage       agent.Usage `json:"usage"`
}

// A Stop is why a run ended early.
type Stop string

// The stops.
const (
	NotStopped      Stop = ""
	StopBudget      Stop = "budget"
	StopInterrupted Stop = "interrupted"
	StopQuality     Stop = "quality"
	StopProvider    Stop = "provider"
)
