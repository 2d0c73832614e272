package topic

import "batchwright/internal/agent"

// An Effort counts the work on a topic since it was last published or given up.
type Effort struct {
	Writes      int `json:"writes,omitempty"`     // the implementer's turns
	Reviews     int `json:"reviews,omitempty"`    // the reviewers' turns
	WriteTries  int `json:"tries,omitempty"`      // requests for the present draft
	ReviewTries int `json:"asks,omitempty"`       // requests for the present review
	Rounds      int `json:"rounds,omitempty"`     // reviews that came to a judgement
	FollowUps   int `json:"follow_ups,omitempty"` // reviews of the present text that left its account incomplete
	Cuts        int `json:"cuts,omitempty"`       // answers that met the token limit

	Fault  agent.Fault `json:"fault,omitempty"` // of the last turn
	Detail string      `json:"detail,omitempty"`
	Nudged bool        `json:"nudged,omitempty"` // the last turn was a nudge
	Stuck  bool        `json:"stuck,omitempty"`  // a repair did not shrink the reviewer's objections

	// What the last repairs set out to mend. Comparing with these tells whether they made progress.
	Errors     int `json:"errors,omitempty"`
	Length     int `json:"length,omitempty"`
	Objections int `json:"objections,omitempty"`
}

// Turns counts the turns of both roles.
func (e *Effort) Turns() int { return e.Writes + e.Reviews }

// RecordEnding notes how a turn ended, which decides the remedy if it failed.
func (e *Effort) RecordEnding(fault agent.Fault, detail string, wasNudge bool) {
	e.Fault = fault
	e.Detail = Clip(detail)
	e.Nudged = wasNudge
	if fault == agent.Cut {
		e.Cuts++
	}
}

// maxFollowUps is how often a reviewer is asked to complete its account of one text. That uses up no round.
const maxFollowUps = 2

// startNextRound follows a review that came to a judgement. The next draft and review get all their tries.
func (e *Effort) startNextRound(objections int) {
	e.Rounds++
	e.WriteTries = 0
	e.ReviewTries = 0
	e.FollowUps = 0
	e.Errors = 0
	if objections == 0 {
		return
	}
	if e.Objections > 0 && objections >= e.Objections {
		e.Stuck = true
	}
	e.Objections = objections
}

// repairFailed reports whether the last repair left the draft with as many errors as before.
// A short draft that grew by a tenth has made progress.
func (e *Effort) repairFailed(d *Draft) bool {
	grew := d.Flaws.Reason == TooShort && d.Length > e.Length*11/10
	return e.Errors > 0 && len(d.Flaws.Errors) >= e.Errors && !grew
}
