package topic

import (
	"fmt"
	"slices"
	"strings"
)

// A Step is the one thing that a topic needs next.
type Step string

// The steps.
const (
	StepSkip     Step = "skip"      // it needs nothing in this run
	StepHold     Step = "hold"      // a person must act first
	StepGiveUp   Step = "give up"   // its tries are spent
	StepRestore  Step = "restore"   // put the published text back on disk
	StepNewRules Step = "new rules" // check the published text under new settings of the checks
	StepReopen   Step = "reopen"    // take the published text as the draft
	StepWrite    Step = "write"     // ask the implementer for a new article
	StepRepair   Step = "repair"    // ask the implementer to mend the draft
	StepCheck    Step = "check"     // find the draft on disk, and run the checks
	StepReview   Step = "review"    // ask the reviewer
	StepAskPanel Step = "ask panel" // ask the next member of the panel
	StepPublish  Step = "publish"
)

// A Decision is a step, and why it is the next.
type Decision struct {
	Step      Step
	Why       string
	Reason    Reason   // with StepHold and StepGiveUp
	Remaining []string // the open problems
}

// A Policy is what decisions rest on, beside the topic itself.
type Policy struct {
	Tries     int    // requests for one draft, or for one review
	Rounds    int    // reviews of one topic
	Approve   string // the setting: none, risky or all
	PanelSize int
	Reviewer  string // the signature that verdicts record
	Agents    Hash   // of both roles' signatures
	Recheck   bool   // review again what another reviewer passed
	Disputes  *Disputes
}

// WithRecheck returns the policy of a run with or without --recheck.
func (p Policy) WithRecheck(recheck bool) Policy {
	p.Recheck = recheck
	return p
}

// MaxFailedRuns is how many runs may fail with the same inputs before a topic needs a person.
const MaxFailedRuns = 3

// UpToDate is why a topic that needs nothing is skipped.
const UpToDate = "up to date"

const (
	wasSentBack = "a person sent it back with a note"
	wasLost     = "its file was deleted or emptied"
)

// Next decides what a topic needs. It changes nothing, so a run, a dry run and an audit agree.
func Next(t *State, p Policy) Decision {
	d := nextStep(t, p)
	free := d.Step == StepSkip || d.Step == StepHold || d.Step == StepRestore || d.Step == StepNewRules
	if t.WaitsFor != "" && !free {
		return Skip("it is a translation, and waits until " + t.WaitsFor + " is published and up to date")
	}
	return d
}

func nextStep(t *State, p Policy) Decision {
	obstruction, obstructed := t.Obstruction()
	named := t.Selection != NotNamed
	switch {
	case t.gaveUp:
		return Skip("it failed in this run")
	case t.Rejected != NotRejected:
		return Skip("a person rejected it; --only or --redo lifts that")
	case t.SetAside() && !named:
		return Skip("a person rolled it back; --only names it again")
	case obstructed:
		return obstruction
	case t.Failures(p) >= MaxFailedRuns && !named:
		advice := fmt.Sprintf("it failed %d runs with the same inputs (%s); change them, or try again with "+
			"`batch run --only %s`", t.Failure.Runs, t.Failure.Reason, t.Name)
		return hold(NeedsPerson, append([]string{advice}, t.Failure.Remaining...)...)
	case t.Draft != nil:
		d := nextForDraft(t, p)
		if d.Step == StepHold && t.Restorable() { // the wait for a person may be long
			return Decision{Step: StepRestore, Why: wasLost}
		}
		return d
	case t.Published != nil && t.Selection != NamedForRedo:
		return nextForArticle(t, p)
	}
	return nextWithoutText(t, p)
}

func nextWithoutText(t *State, p Policy) Decision {
	switch {
	case t.Effort.WriteTries >= p.Tries:
		return giveUp(NotOnDisk, fileNotOnDisk, lastFault("the implementer", t.Effort.WriteTries, t.Effort))
	case t.Selection == NamedForRedo:
		return Decision{Step: StepWrite, Why: "--redo names it", Remaining: t.NoteAsProblems()}
	case t.SentBack():
		return Decision{Step: StepWrite, Why: wasSentBack, Remaining: t.NoteAsProblems()}
	case t.Failure != nil:
		return Decision{Step: StepWrite, Why: "it failed before: " + string(t.Failure.Reason)}
	}
	return Decision{Step: StepWrite, Why: "it has no article yet"}
}

func nextForArticle(t *State, p Policy) Decision {
	article := t.Published
	var edit Edit
	if t.Modified() && t.Seen.Edit != nil {
		edit = *t.Seen.Edit
	}
	switch {
	case t.SentBack():
		return Decision{Step: StepReopen, Why: wasSentBack}
	case edit.FailsChecks && !edit.Inherited: // a repair would undo the edit
		return Skip("a person's edit fails a check, and waits for them to mend or accept it: " + edit.Problems[0])
	case t.Stale():
		return Decision{Step: StepReopen, Why: t.Basis.ChangeSince(article.Basis)}
	case article.Revoked():
		return Decision{Step: StepReopen, Why: "its verdict was withdrawn"}
	case t.FailsNewRules():
		return Decision{Step: StepReopen, Why: "it fails the present checks: " + t.Seen.Flaws.Errors[0]}
	case !t.OnDisk():
		return Decision{Step: StepRestore, Why: wasLost}
	case t.Modified() && p.Recheck && edit.ObjectedBy != p.Reviewer && !edit.FailsChecks:
		return Decision{Step: StepReopen, Why: "no reviewer has seen a person's edit of it"}
	case t.Unverified():
		return Skip("a person's edit is unverified, and waits for them to mend or accept it")
	case t.Modified():
		return Skip(UpToDate) // the edit has been checked under the present rules
	case p.Recheck && article.Reviewer != p.Reviewer && article.Reviewer != ByPerson:
		return Decision{Step: StepReopen, Why: "another reviewer passed it: " + article.Reviewer}
	case article.Rules != t.RulesHash:
		return Decision{Step: StepNewRules, Why: "up to date, though it is to be checked again, for free"}
	}
	return Skip(UpToDate)
}

func nextForDraft(t *State, p Policy) Decision {
	d := t.Draft
	if t.SentBack() && (d.Text == t.Note.Text || t.Turns == t.Note.Turns) {
		return nextForNote(t, p) // the implementer has not acted on it yet
	}
	switch d.Stage(t.RulesHash) {
	case Unchecked:
		return Decision{Step: StepCheck, Why: whyUnfinished(d, "checks")}
	case FailsChecks:
		return repairOrRewrite(t, p, d.Flaws.Reason, d.Flaws.Errors, t.Effort.repairFailed(d))
	case Accepted:
		return Decision{Step: StepPublish, Why: "a person accepted its draft"}
	case AwaitsAuthor:
		advice := fmt.Sprintf("a person typed a figure that nothing accounts for (%s); mend it, put it on a card, "+
			"or `batch accept %s`", d.Typed[0], t.Name)
		return hold(NeedsPerson, slices.Concat([]string{advice}, d.Typed[1:], d.Objections)...)
	case AwaitsFacts:
		if missing := t.Undismissed(d.Gaps); len(missing) > 0 {
			advice := fmt.Sprintf("its brief needs facts that no card has (%s); add them to a card, "+
				"or `batch gaps %s --dismiss`", strings.Join(missing, "; "), t.Name)
			return hold(NeedsPerson, append([]string{advice}, missing...)...)
		}
		return askReviewer(t, p, StepReview, "a person has dismissed the gaps that it waited for")
	case Objected:
		if t.Effort.Rounds >= p.Rounds {
			return giveUp(Review, d.Objections...)
		}
		return repairOrRewrite(t, p, Review, d.Objections, t.Effort.Stuck)
	case Withheld:
		if open := p.Disputes.Open(t.CardNames...); len(open) > 0 {
			return holdForDispute(open[0])
		}
		return nextForChecked(t, p)
	case Checked:
		return nextForChecked(t, p)
	}
	return nextForReviewed(t, p)
}

func nextForNote(t *State, p Policy) Decision {
	d, e := t.Draft, t.Effort
	switch {
	case d.Stage(t.RulesHash) == Unchecked:
		return Decision{Step: StepCheck, Why: wasSentBack}
	case e.WriteTries >= p.Tries:
		return giveUp(Review, append(t.NoteAsProblems(), lastFault("the implementer", e.WriteTries, e))...)
	}
	problems := slices.Concat(t.NoteAsProblems(), d.Flaws.Errors, d.Objections)
	return Decision{Step: StepRepair, Why: wasSentBack, Remaining: problems}
}

func nextForChecked(t *State, p Policy) Decision {
	unaccounted := t.Draft.Unaccounted
	switch {
	case len(unaccounted) > 0 && (t.Effort.Rounds >= p.Rounds || t.Effort.FollowUps > maxFollowUps):
		return giveUp(Review, unaccounted...)
	case t.Effort.Rounds >= p.Rounds:
		return giveUp(Unreviewed, "the reviewer's last edits need another review, and no round is left")
	case len(unaccounted) > 0:
		return askReviewer(t, p, StepReview, "its review left a figure without an account: "+unaccounted[0])
	}
	return askReviewer(t, p, StepReview, whyUnfinished(t.Draft, "review"))
}

func nextForReviewed(t *State, p Policy) Decision {
	d := t.Draft
	disputes := p.Disputes.Open(t.CardNames...)
	dissent := d.Dissent()
	switch {
	case p.Recheck && d.Reviewer != p.Reviewer:
		return askReviewer(t, p, StepReview, "another reviewer passed its draft: "+d.Reviewer)
	case d.awaitsPanel(p.PanelSize):
		return askReviewer(t, p, StepAskPanel, "the panel sits: "+d.Doubt)
	case len(dissent) > 0:
		return hold(NeedsPerson, append([]string{"its reviewers are split; rule with `batch inbox`"}, dissent...)...)
	case d.Text == t.File.Hash: // only the verdict is new, so neither a dispute nor an approval holds it back
		return Decision{Step: StepPublish, Why: "it passed as it stands"}
	case len(disputes) > 0:
		return holdForDispute(disputes[0])
	case p.Approve == "all", p.Approve == "risky" && t.Risky:
		return hold(NeedsPerson, fmt.Sprintf("its draft passed, and awaits `batch accept %s`", t.Name))
	}
	return Decision{Step: StepPublish, Why: "its draft passed, and only lacks publishing"}
}

// askReviewer decides on the step, unless the tries at this review are spent.
func askReviewer(t *State, p Policy, step Step, why string) Decision {
	if t.Effort.ReviewTries >= p.Tries {
		return giveUp(Unreviewed, lastFault("the reviewer", t.Effort.ReviewTries, t.Effort))
	}
	return Decision{Step: step, Why: why}
}

// repairOrRewrite chooses the remedy for a draft's problems: repairs while they make progress, then a fresh start.
func repairOrRewrite(t *State, p Policy, reason Reason, problems []string, stuck bool) Decision {
	failedInEarlierRun := t.Failures(p) > 0 && t.Effort.Turns() == 0
	mayRewrite := !t.EditsOnly() && !t.Draft.HoldsPersonsWords()
	switch {
	case t.Effort.WriteTries >= p.Tries:
		return giveUp(reason, problems...)
	case stuck && reason == TooShort && len(t.Undismissed(t.Draft.Gaps)) > 0:
		return giveUp(reason, problems...) // the implementer has said which facts it lacks, and a fresh start has no more
	case (stuck || failedInEarlierRun) && mayRewrite:
		problems = append(t.NoteAsProblems(), problems...)
		return Decision{Step: StepWrite, Why: "repairs did not mend its draft", Remaining: problems}
	case stuck:
		return giveUp(reason, problems...)
	}
	return Decision{Step: StepRepair, Why: "its draft needs a repair: " + problems[0], Remaining: problems}
}

func whyUnfinished(d *Draft, lacking string) string {
	if d.Since != d.Basis {
		return d.Basis.ChangeSince(d.Since)
	}
	return "its draft is kept, and lacks its " + lacking
}

// Skip is the decision to do nothing, for the reason given.
func Skip(why string) Decision { return Decision{Step: StepSkip, Why: why} }

func hold(reason Reason, remaining ...string) Decision {
	return Decision{Step: StepHold, Why: remaining[0], Reason: reason, Remaining: remaining}
}

func holdForDispute(d Dispute) Decision {
	advice := fmt.Sprintf("the card %s is disputed; correct it, or run `batch resolve %[1]s --dismiss`", d.Card)
	return hold(CardDisputed, advice)
}

func giveUp(reason Reason, remaining ...string) Decision {
	return Decision{Step: StepGiveUp, Why: remaining[0], Reason: reason, Remaining: remaining}
}

func lastFault(who string, tries int, e Effort) string {
	return fmt.Sprintf("%s failed %d times; last, %s: %s", who, tries, e.Fault, e.Detail)
}
