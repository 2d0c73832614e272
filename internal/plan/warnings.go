package plan

import (
	"fmt"
	"time"

	"batchwright/internal/inputcheck"
	"batchwright/internal/text/words"
	"batchwright/internal/workspace"
)

// expiryNotice is how long before the end of a card's last day a run warns of it.
const expiryNotice = 31 * 24 * time.Hour

const leavingQueueWarning = "an earlier run left work in the provider's queue; a run without --queue collects it, " +
	"and sends all further requests at the full price"

// warnings lists what a person should know before paying for these topics.
func warnings(w *workspace.Workspace, paid []*workspace.Topic) []string {
	all := append([]string{}, w.Sheet.Warnings...)
	now := w.Now()
	for _, card := range workspace.OnePerFile(workspace.CardsOf(w.Topics)) {
		file, day := w.CardFile(card), card.Expires.Format(time.DateOnly)
		switch {
		case card.Expired(now):
			all = append(all, fmt.Sprintf("%s expired on %s; no topic on it can be written or reviewed", file, day))
		case card.Expired(now.Add(expiryNotice)):
			all = append(all, fmt.Sprintf("%s expires on %s; verify its facts again", file, day))
		}
	}
	var withoutCards []string
	for _, t := range paid {
		if len(t.CardNames) == 0 {
			withoutCards = append(withoutCards, fmt.Sprintf("%s (row %d)", t.Name, t.Row.Row))
		}
	}
	if len(withoutCards) > 0 {
		all = append(all, "no fact card, so nothing to hold the facts against: "+words.Some(withoutCards, 5))
	}
	return append(all, inputcheck.Warnings(w.Inputs, paid)...)
}
