package batch

import (
	"context"
	"fmt"
	"slices"

	"batchwright/internal/agent"
	"batchwright/internal/plan"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
	"batchwright/reviewer"
)

const noGrounds = "it did not pass the article, and gave only a dispute that is settled or quotes no card"

// review has the reviewer judge the checked draft. A reviewer's fault costs a request, and never the draft.
func (j *job) review(ctx context.Context) error {
	judged, event, err := j.askReviewer(ctx, string(agent.Reviewer), "", history.ReviewStep)
	if err != nil || judged == nil {
		return err
	}
	edited := judged.Text != j.draft.text
	if edited {
		judged.Text = j.w.ApplyFrontMatter(j.Topic, judged.Text)
		after, err := j.run.checker.CheckAlone(ctx, j.Topic, judged.Text)
		if err == nil {
			err = j.run.checker.CompareWithOriginal(j.Topic, judged.Text, &after)
		}
		if err != nil {
			return err
		}
		// A text that is merely too short is let through: cutting a false claim may leave too little,
		// and that is the implementer's to mend.
		if flaws := workspace.FlawsOf(after); flaws.Reason == topic.Checks {
			return j.recorder.failTurn(event, agent.Malformed, "its edits would fail a check: "+flaws.Errors[0])
		}
	}
	cardInDoubt := j.raiseDisputes(judged.Disputes, event)
	if judged.Withheld && !edited && !cardInDoubt && !judged.NeedsFacts {
		return j.recorder.failTurn(event, agent.Malformed, noGrounds)
	}

	typed, err := j.draft.protectTypedFigures(judged)
	if err != nil {
		return err
	}
	if j.Work().RechecksEdit() && (edited || len(judged.Objections)+len(typed) > 0) {
		return j.leaveEditToPerson(judged, event)
	}
	if err := j.recordReview(judged, typed, event); err != nil {
		return err
	}
	return j.testReviewer(ctx)
}

// leaveEditToPerson ends the recheck of a person's edit that did not pass. No agent may undo that edit,
// so the reviewer's own edits become objections.
func (j *job) leaveEditToPerson(judged *reviewer.Judgement, event *history.Event) error {
	objections := slices.Concat(judged.Objections, reviewer.AsObjections(judged.Edits))
	if len(objections)+len(j.EditProblems()) == 0 {
		objections = []string{"the reviewer would change it"}
	}
	j.Work().RecordObjectedEdit(j.run.plan.Policy.Reviewer, objections)
	event.Outcome = history.Objected
	event.Notes.Objections = topic.ClipAll(objections)
	j.recorder.endTurn(event)
	if err := j.draft.discardFile(); err != nil {
		return err
	}
	return j.recorder.save()
}

func (j *job) recordReview(judged *reviewer.Judgement, typed []string, event *history.Event) error {
	text := j.Draft.Text
	edited := judged.Text != j.draft.text
	if edited {
		text = j.draft.setText(judged.Text)
		event.After = text
	}
	support, err := j.recorder.keepEvidence(judged.Record)
	if err != nil {
		return err
	}
	j.Work().RecordReview(topic.Judgement{
		Reviewer:    j.run.plan.Policy.Reviewer,
		Text:        text,
		Edited:      judged.Edited,
		Objections:  judged.Objections,
		Withheld:    judged.Withheld,
		Support:     support,
		Unaccounted: workspace.DescribeFigures(judged.Unaccounted),
		Typed:       typed,
		NeedsFacts:  judged.NeedsFacts,
	})
	if j.Draft.Passed {
		j.Draft.CallPanel(whyAskPanel(j.w.Config.Panel, j.Topic, j.draft.text, j.report))
	}
	switch {
	case judged.NeedsFacts:
		event.Outcome = history.NeedsFacts
	case len(judged.Objections)+len(typed) > 0:
		event.Outcome = history.Objected
	case len(judged.Unaccounted) > 0:
		event.Outcome = history.Incomplete
		event.Notes.Objections = j.Draft.Unaccounted
	case judged.Withheld:
		event.Outcome = history.Withheld
	case edited:
		event.Outcome = history.Edited
	default:
		event.Outcome = history.Passed
	}
	j.recorder.endTurn(event)
	if edited {
		return j.draft.save()
	}
	return j.recorder.save()
}

// askReviewer asks one seat about the draft. It returns no judgement where the turn failed; that is
// recorded, and the loop goes on.
func (j *job) askReviewer(ctx context.Context, seat, lens string, planned history.Step) (
	*reviewer.Judgement, *history.Event, error,
) {
	request := plan.ReviewRequest{Seat: seat, Text: j.draft.text, Report: j.report, Draft: j.Draft}
	task, err := plan.ReviewTask(j.w, j.Topic, request)
	if err != nil {
		return nil, nil, err
	}
	step, nudge := plan.Remedy(j.Effort, planned)
	task.Lens = lens
	task.Nudge = nudge
	turn, err := j.w.Reviewer.Turn(task)
	if err != nil {
		return nil, nil, err
	}
	turn.Seat = seat
	turn.Attempt = j.Effort.Reviews + 1
	reply, event, err := j.ask(ctx, turn, step)
	if err != nil {
		return nil, nil, err
	}
	if reply.Stale {
		return nil, nil, j.recorder.dropTurn(event, askedWithOldInputs)
	}

	j.Work().CountTry(agent.Reviewer)
	judged := task.Read(reply)
	if judged.Fault != agent.NoFault {
		return nil, nil, j.recorder.failTurn(event, judged.Fault, judged.Detail)
	}
	noteJudgement(&event.Notes, judged)
	j.recordGaps(judged, event.Notes.Gaps)
	return &judged, event, nil
}

// recordGaps adds the gaps that a review lists. If it was asked about the old gaps, and shows that it has looked
// at them or the text has been extended, its list replaces them.
func (j *job) recordGaps(judged reviewer.Judgement, listed []string) {
	asked, filled := false, false
	for _, answer := range judged.Answers {
		asked = asked || answer.Gap != ""
		filled = filled || answer.Gap != "" && answer.Given && !answer.OK
	}
	extended := topic.Sum(judged.Text) != j.Draft.Accounted || len(judged.Objections) > 0
	if asked && (filled || extended || len(listed) > 0) {
		j.Draft.ReplaceGaps(listed)
	} else {
		j.Draft.AddGaps(listed)
	}
}

// noteJudgement copies into the history what a person may want to read of a review.
func noteJudgement(notes *history.Notes, judged reviewer.Judgement) {
	notes.Objections = topic.ClipAll(judged.Objections)
	notes.Gaps = topic.ClipAll(judged.Gaps)
	for _, edit := range topic.Listed(judged.Edits) {
		notes.Whys = append(notes.Whys, topic.Clip(edit.Why))
	}
	for _, a := range judged.Answers {
		answer := history.Answer{Question: a.Text, Answer: "none", Quote: topic.Clip(a.Evidence)}
		switch {
		case a.Given && a.OK:
			answer.Answer = "ok"
		case a.Given:
			answer.Answer = "wrong"
		}
		notes.Answers = append(notes.Answers, answer)
	}
}

// raiseDisputes opens the disputes that really quote a card. It reports whether any of the topic's cards is in doubt.
func (j *job) raiseDisputes(doubts []reviewer.Dispute, event *history.Event) bool {
	disputes := j.w.Store.Disputes
	for _, doubt := range topic.Listed(doubts) {
		note := fmt.Sprintf("%s: %q: %s", doubt.Card, doubt.Quote, doubt.Why)
		d, onCard := j.w.DisputeOf(j.Topic, doubt)
		if !onCard {
			note += " (ignored: those words are not on the card)"
		} else if disputes.Add(d) {
			j.recorder.pending.Disputes = append(j.recorder.pending.Disputes, d)
		}
		event.Notes.Disputes = append(event.Notes.Disputes, topic.Clip(note))
	}
	return len(disputes.Open(j.CardNames...)) > 0
}
