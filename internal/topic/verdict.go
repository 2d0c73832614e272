package topic

// A Verdict is derived from what happened to a topic, and never taken from an agent's word.
type Verdict string

// The verdicts.
const (
	NoVerdict     Verdict = "" // the topic is unfinished, or its file was adopted and awaits a review
	Pass          Verdict = "PASS"
	PassWithFixes Verdict = "PASS_WITH_FIXES"
	Fail          Verdict = "FAIL"
)

// Passed reports whether v is one of the two passing verdicts.
func (v Verdict) Passed() bool { return v == Pass || v == PassWithFixes }

// A Reason says why a topic failed.
type Reason string

// The reasons.
const (
	NoReason     Reason = "" // it did not fail
	NotOnDisk    Reason = "not_on_disk"
	TooShort     Reason = "too_short"
	Checks       Reason = "checks"
	Review       Reason = "review"
	Unreviewed   Reason = "unreviewed"
	CardDisputed Reason = "card_disputed"
	PathTaken    Reason = "path_taken"
	Provider     Reason = "provider"
	NeedsPerson  Reason = "needs_person"
)

const fileNotOnDisk = "file not on disk"

// An Outcome is a verdict, with the reason and the open problems of a FAIL.
type Outcome struct {
	Verdict   Verdict
	Reason    Reason
	Remaining []string
}

// OutcomeOf derives a topic's verdict. A run and a later audit give the same answer.
func OutcomeOf(t *State, p Policy) Outcome {
	p.Recheck = false
	d := Next(t.asAudited(), p)
	underWay := t.Effort.Turns() > 0
	switch {
	case t.Fit() && t.Failure != nil: // a rewrite failed, and the old article stands
		return Outcome{t.Published.Verdict, NoReason, t.Failure.Remaining}
	case d.Step == StepHold:
		return Outcome{Fail, d.Reason, d.Remaining}
	case t.Failure != nil && !t.SetAside() && (!underWay || t.Published != nil):
		return Outcome{Fail, t.Failure.Reason, t.Failure.Remaining}
	case t.Published == nil:
		return Outcome{Verdict: NoVerdict}
	case !t.OnDisk():
		return Outcome{Fail, NotOnDisk, []string{fileNotOnDisk}}
	case t.Rejected == ArticleRejected:
		return Outcome{Fail, Review, []string{"a person rejected it"}}
	case t.overruled():
		return Outcome{Fail, Review, []string{wasSentBack}}
	case t.Published.Revoked():
		return Outcome{Fail, Review, []string{"a later review withdrew its verdict"}}
	case t.FailsNewRules() && t.Published.Verdict != NoVerdict:
		return Outcome{Fail, t.Seen.Flaws.Reason, t.Seen.Flaws.Errors}
	}
	return Outcome{Verdict: t.Published.Verdict}
}

// asAudited returns a copy of the state without what only the present run knows.
func (t *State) asAudited() *State {
	audited := *t
	audited.gaveUp = false
	switch {
	case t.gaveUp:
		audited.Selection = NotNamed
	case t.Selection == NamedForRedo:
		audited.Selection = Named
	}
	return &audited
}
