package batch

import (
	"slices"
	"strings"

	"batchwright/internal/evidence"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
	"batchwright/reviewer"
)

// correctFigures has the program itself put a card's new figures into the draft, for one review to confirm.
func (d *draft) correctFigures() (corrected bool, err error) {
	correction, err := d.w.Correct(d.topic, d.text)
	if correction == nil {
		return false, err
	}
	record, err := workspace.AddEvidence(&d.recorder.pending, correction.Record)
	before := topic.Sum(d.text)
	d.corrections = changedFigures(d.text, correction.Text)
	after := d.setText(correction.Text)
	d.topic.Work().RecordCorrection(after, record)
	if after != before {
		d.recorder.log(history.Event{
			Kind:    history.CorrectionEvent,
			Outcome: "corrected",
			Detail:  "the program put in the new figures, for the reviewer to confirm",
			Before:  before,
			After:   after,
		})
	}
	return true, err
}

// lostTypedFigures returns the figures that a person typed into the draft, and that an agent's new text lacks.
// A person who sent the draft back may have asked for just that.
func (d *draft) lostTypedFigures(text string) ([]evidence.Figure, error) {
	if d.topic.SentBack() {
		return nil, nil
	}
	typed, err := d.w.TypedFigures(d.topic)
	return slices.DeleteFunc(typed, func(f evidence.Figure) bool {
		return strings.Count(text, f.Text) >= strings.Count(d.text, f.Text)
	}), err
}

// protectTypedFigures returns the figures of a person's that the review left over or tried to take out.
// The draft then waits for that person. Edits that took one out are undone, and become objections.
func (d *draft) protectTypedFigures(judged *reviewer.Judgement) ([]string, error) {
	lost, err := d.lostTypedFigures(judged.Text)
	if err != nil {
		return nil, err
	}
	if len(lost) > 0 {
		judged.Objections = append(judged.Objections, reviewer.AsObjections(judged.Edits)...)
		judged.Text = d.text
		judged.Edits = nil
		judged.Record = nil
		return workspace.DescribeFigures(lost), nil
	}
	leftOver := slices.Concat(judged.Refuted, judged.Unaccounted)
	if len(leftOver) == 0 || d.topic.SentBack() {
		return nil, nil
	}
	typed, err := d.w.TypedFigures(d.topic)
	theirs := workspace.DescribeFigures(slices.DeleteFunc(leftOver, func(f evidence.Figure) bool {
		return !slices.ContainsFunc(typed, func(t evidence.Figure) bool { return t.Key == f.Key })
	}))
	judged.Objections = slices.DeleteFunc(judged.Objections, func(o string) bool { return slices.Contains(theirs, o) })
	return theirs, err
}
