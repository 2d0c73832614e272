package inbox

import (
	"fmt"
	"slices"

	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// Dismiss rules that a disputed card is right. The same doubts will not open a dispute again.
func Dismiss(w *workspace.Workspace, cardName string) ([]topic.Dispute, error) {
	card, err := w.Cards.Card(cardName)
	if err != nil {
		return nil, err
	}
	if len(w.Store.Disputes.Open(card.Name)) == 0 {
		return nil, fmt.Errorf("the card %s has no open dispute; `batch cards` lists those that do", card.Name)
	}
	r, err := newRecorder(w)
	if err != nil {
		return nil, err
	}
	dismissed := w.Store.Disputes.Dismiss(card.Name)
	r.change.Disputes = dismissed
	for _, d := range dismissed {
		r.log("", ActDismiss, d.Card+": "+d.Quote)
	}
	return dismissed, r.finish()
}

// DismissalName tells a dismissal from every other in the workspace.
func DismissalName(d topic.Dispute) string { return string(topic.Sum(d.Card, d.Fact)) }

// UndoDismissals opens the disputes again whose dismissals have these names.
func UndoDismissals(w *workspace.Workspace, names []string) error {
	r, err := newRecorder(w)
	if err != nil {
		return err
	}
	for _, dismissal := range w.Store.Disputes.All() {
		if !slices.Contains(names, DismissalName(dismissal)) {
			continue
		}
		if d, stood := w.Store.Disputes.Reopen(dismissal); stood {
			r.change.Disputes = append(r.change.Disputes, d)
			r.log("", actUndo, d.Card+": "+d.Quote)
		}
	}
	if len(r.change.Disputes) < len(names) {
		return ErrUndoTooLate
	}
	return r.finish()
}
