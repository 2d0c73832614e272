package workspace

import (
	"slices"
	"strings"

	"batchwright/factcards"
	"batchwright/internal/text/chars"
	"batchwright/internal/topic"
)

// Ledger schema 3 and batch.lock format 1 hashed a card's substance in another form, and a text only by its bytes.
// SQL cannot convert those hashes, since that takes the cards and the texts. So this file converts each record
// as it is read, and the next command that writes stores the result.

// releasedCards is a CardSet as those formats hashed it.
type releasedCards struct {
	substances string            // as in topic.Basis
	toCurrent  *strings.Replacer // from each card's old hash to its present one
}

func releasedHashes(cards []*factcards.Card, current map[string]topic.Hash) releasedCards {
	old := map[string]topic.Hash{}
	var pairs []string
	for _, card := range cards {
		old[card.Name] = topic.Sum(card.SubstanceV1())
		pairs = append(pairs, card.Name+"="+string(old[card.Name]), card.Name+"="+string(current[card.Name]))
	}
	return releasedCards{topic.JoinCards(old), strings.NewReplacer(pairs...)}
}

// upgradeBasis returns the present spelling of each part of b that has not changed.
func (t *Topic) upgradeBasis(b topic.Basis) topic.Basis {
	cards, cells := b.Cards, b.Cells
	if cards != t.Basis.Cards {
		cards = t.Cards.released().toCurrent.Replace(cards)
	}
	if b.Row == t.Basis.Row {
		cells = t.Basis.Cells
	}
	return topic.Basis{Spec: b.Spec, Row: b.Row, Cards: cards, Cells: cells, Original: b.Original}
}

func (t *Topic) upgradeRecord() {
	t.Reconcile().Rebase(t.upgradeBasis, func() topic.Hash {
		return topic.Basis{Spec: t.Basis.Spec, Row: t.Basis.Row, Cards: t.Cards.released().substances}.Hash()
	})
}

// learnPublishedForm hashes the published text from the ledger, so that a reformatted file is known for it.
func learnPublishedForm(w *Workspace, t *Topic) error {
	if t.Published == nil || t.Published.Form != topic.NoText {
		return nil
	}
	text, err := w.Store.Text(t.Published.Text)
	if text != "" {
		t.Reconcile().RecordForm(FormOf(text))
	}
	return err
}

// findReleasedVerdict returns the verdict on an earlier text that the file is, reformatted, or nil.
func findReleasedVerdict(w *Workspace, t *Topic) (*topic.Published, error) {
	verdicts, err := w.Store.Ledger.EarlierWithoutForm(t.Path)
	if err != nil {
		return nil, err
	}
	for _, verdict := range verdicts {
		text, err := w.Store.Text(verdict.Text)
		if err != nil {
			return nil, err
		}
		if text != "" && FormOf(text) == t.Seen.Form {
			return verdict.WithForm(t.Seen.Form), nil
		}
	}
	return nil, nil
}

// upgradeDispute finds the fact that a dispute without a FactID is about. It reports false for one that had
// ended, as an open dispute did at any change of its card.
func upgradeDispute(d topic.Dispute, card *factcards.Card) (factID string, stands bool) {
	fact, found := card.Find(d.Fact)
	return fact.ID, found && (d.Dismissed || d.Substance == topic.Sum(card.SubstanceV1()))
}

// upgradeSharedDisputes gives the disputes of batch.lock format 1 their FactID. That file listed only those that
// stood, so each stands until its own fact changes, whatever else has changed on the card since.
func upgradeSharedDisputes(w *Workspace, disputes []topic.Dispute) []topic.Dispute {
	upgraded := slices.Clone(disputes)
	for i, d := range disputes {
		card, err := w.Cards.Card(d.Card)
		if err != nil || d.FactID != "" {
			continue // a card that is not found may have been renamed, which the caller looks into
		}
		if fact, found := card.Find(d.Fact); found && chars.OneLine(fact.Text) == d.Fact {
			upgraded[i] = d.WithFactID(fact.ID)
		}
	}
	return upgraded
}
