package workspace

import (
	"errors"
	"slices"

	"batchwright/factcards"
	"batchwright/internal/topic"
)

// keepStandingDisputes keeps each dispute or dismissal whose fact is unchanged, under its card's present name.
func keepStandingDisputes(w *Workspace, recorded []topic.Dispute) error {
	for _, d := range recorded {
		card, err := w.Cards.Card(d.Card)
		if errors.Is(err, factcards.ErrUnknown) {
			if w.narrowed() {
				return errNeedsAllTopics
			}
			card = findRenamedCard(w, d)
		}
		if card == nil {
			continue // the card is gone, or it is broken and a row that names it has reported that
		}
		factID, stands := d.FactID, hasFact(card, d.FactID)
		if factID == "" {
			factID, stands = upgradeDispute(d, card)
		}
		if !stands {
			continue
		}
		if card.Name != d.Card {
			w.Store.renamedDisputes = append(w.Store.renamedDisputes, d)
		}
		w.Store.Disputes.Add(topic.Dispute{
			Card:      card.Name,
			Fact:      d.Fact,
			FactID:    factID,
			Substance: w.Substance(card),
			Quote:     d.Quote,
			Why:       d.Why,
			Dismissed: d.Dismissed,
		})
	}
	return nil
}

func hasFact(card *factcards.Card, id string) bool {
	return slices.ContainsFunc(card.Facts, func(f factcards.Fact) bool { return f.ID == id })
}

// findRenamedCard returns the card that a dispute's card has become, or nil. That is one with the same substance,
// or else one with the doubted fact on which no verdict rests yet: another product's card may say the same words.
func findRenamedCard(w *Workspace, d topic.Dispute) *factcards.Card {
	established := map[string]bool{}
	for _, r := range w.Store.Records() {
		if r.Published != nil {
			for name := range r.Published.Substances() {
				established[name] = true
			}
		}
	}
	var likely *factcards.Card
	for _, name := range w.Cards.Names() {
		card, err := w.Cards.Card(name)
		switch {
		case err != nil: // a broken card that no row names is nobody's new name
		case w.Substance(card) == d.Substance, topic.Sum(card.SubstanceV1()) == d.Substance:
			return card
		case likely == nil && !established[name] && hasFact(card, d.FactID):
			likely = card
		}
	}
	return likely
}
