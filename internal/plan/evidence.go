package plan

import (
	"fmt"
	"slices"

	"batchwright/internal/agent"
	"batchwright/internal/agent/prompt"
	"batchwright/internal/evidence"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
	"batchwright/reviewer"
)

// asksEvidence reports whether the seat must show its work on the topic. With no card there is nothing to cite.
func asksEvidence(w *workspace.Workspace, t *workspace.Topic, seat string) bool {
	return w.Seats[seat].GivesEvidence() && len(t.CardNames) > 0
}

// markFacts puts [F1] and so on before the facts of the cards and of the row, in the order of Inputs.Sources.
func markFacts(m *prompt.Material, t *workspace.Topic) {
	next := 1
	for i, text := range t.Cards.Marked() {
		m.Cards[i].Text = text
		next += len(t.Cards.List[i].Facts)
	}
	cells := m.Row[len(m.Row)-len(t.Row.Extra):]
	for _, fact := range t.Row.Facts() {
		at := slices.Index(cells, prompt.Field(fact))
		cells[at].Name = fmt.Sprintf("[F%d] %s", next, fact.Name)
		next++
	}
}

// addEarlierEvidence gives the task what earlier reviews of the draft established. Where that still stands,
// the reviewer is asked to account only for the sentences that have changed since, which saves most of its answer.
func addEarlierEvidence(w *workspace.Workspace, t *workspace.Topic, r ReviewRequest, task *reviewer.Task) (err error) {
	d := r.Draft
	task.Earlier, err = w.Store.Evidence(d.Support)
	if err != nil || !task.AsksEvidence || r.Seat != string(agent.Reviewer) {
		return err
	}
	leftOver := func() []evidence.Figure {
		return evidence.Check(task.Sources, r.Text, r.Text, evidence.Account{}, task.Earlier).Leftover
	}
	if len(d.Unaccounted) > 0 {
		task.Unaccounted = topic.Listed(leftOver())
	}
	secondOpinion := d.Recheck && !d.Judged || d.Passed
	if task.Earlier == nil || !d.Cited || secondOpinion {
		return nil
	}
	edits, err := w.Store.CardEdits(t, d.Since)
	if err != nil {
		return err
	}
	reworded := slices.ContainsFunc(edits, func(e *workspace.CardEdit) bool { return !e.OnlyFigures() })
	otherCards := len(edits) != len(t.Basis.ChangedCards(d.Since))
	if !d.Judged && (reworded || otherCards || d.Since.Cells != t.Basis.Cells) {
		return nil
	}
	accounted, err := w.Store.Text(d.Accounted)
	if err != nil || accounted == "" {
		return err
	}
	task.EarlierStands = true
	task.Changed = changedSentences(accounted, r.Text)
	if len(d.Unaccounted) == 0 { // a correction or a repair may have left figures alone that still lack an account
		task.Unaccounted = slices.DeleteFunc(leftOver(), func(f evidence.Figure) bool {
			return slices.Contains(task.Changed, fmt.Sprint("S", f.Number))
		})
	}
	return nil
}

// changedSentences returns the marks of the sentences of text that before lacks.
func changedSentences(before, text string) []string {
	known := map[string]bool{}
	for _, s := range evidence.Explain(evidence.Sources{Untraced: true}, before, nil) {
		known[s.Text] = true
	}
	var marks []string
	for _, s := range evidence.Explain(evidence.Sources{Untraced: true}, text, nil) {
		if !known[s.Text] {
			marks = append(marks, fmt.Sprint("S", s.Number))
		}
	}
	return marks
}
