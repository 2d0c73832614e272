package sources

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"batchwright/factcards"
	"batchwright/internal/sources/document"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// A Review is a proposal as a person verifies it, fact by fact.
type Review struct {
	Card    string
	Version topic.Hash
	Facts   []ProposedFact   // those that the card does not have yet
	Removed []factcards.Fact // those that the card would lose

	proposal *proposal
	editor   *factcards.Editor
}

// A ProposedFact is a fact beside its source.
type ProposedFact struct {
	factcards.Fact
	Quotation factcards.Quotation
	Passage   string // of the source, around the quotation; "" for a web address, which is not fetched again
	Problem   string // why the passage was not found
	CanDrop   bool
}

// ErrNothingProposed means that no proposal waits for a card.
var ErrNothingProposed = errors.New("nothing is proposed")

// OpenReview reads the proposal for a card, and the files that it quotes.
func OpenReview(ctx context.Context, in *workspace.Inputs, name string) (*Review, error) {
	p, err := openProposal(in, name)
	if err != nil {
		return nil, err
	}
	if p.found == "" {
		return nil, fmt.Errorf("%w for the card %q", ErrNothingProposed, p.card)
	}
	r := &Review{Card: p.card, Version: topic.Sum(p.found, p.cardText), proposal: p}
	r.editor, err = factcards.NewEditor(p.card, p.file, p.found)
	if err != nil {
		return nil, err
	}
	present, err := factcards.NewEditor(p.card, p.cardFile, p.cardText)
	if err != nil {
		return nil, err
	}
	r.Removed = factsNotOn(r.editor.Card, present.Card.Facts)
	read := map[string]*source{}
	for _, fact := range factsNotOn(present.Card, r.editor.Card.Facts) {
		proposed := ProposedFact{Fact: fact, CanDrop: r.editor.CanEdit(fact)}
		if len(fact.Quotations) > 0 {
			proposed.Quotation = fact.Quotations[0]
			proposed.findPassage(ctx, in, read)
		}
		r.Facts = append(r.Facts, proposed)
	}
	return r, nil
}

func factsNotOn(card *factcards.Card, facts []factcards.Fact) []factcards.Fact {
	known := map[string]bool{}
	for _, f := range card.Facts {
		known[f.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(facts), func(f factcards.Fact) bool { return known[f.ID] })
}

func (f *ProposedFact) findPassage(ctx context.Context, in *workspace.Inputs, read map[string]*source) {
	name := f.Quotation.Source
	if name == "" || document.IsAddress(name) {
		return
	}
	if read[name] == nil {
		source, err := readSource(ctx, in.Config, name)
		if err != nil {
			f.Problem = err.Error()
			return
		}
		read[name] = source
	}
	if block := read[name].locate(f.Quotation); block != nil {
		f.Passage = block.Statement()
	} else {
		f.Problem = "the source no longer has these words"
	}
}

// Accept makes the proposal the card, without the facts that have these IDs.
func (r *Review) Accept(in *workspace.Inputs, drop []string) error {
	for _, f := range r.Facts {
		if f.CanDrop && slices.Contains(drop, f.ID) {
			r.editor.Remove(f.Fact)
		}
	}
	if r.proposal.pending == "" {
		return errors.New("the card has changed since this proposal was made from it, " +
			"so the proposal can only be discarded")
	}
	if len(drop) > 0 {
		text := r.editor.Text()
		if _, err := factcards.Parse(r.Card, r.proposal.cardFile, text); err != nil {
			return err
		}
		if err := r.proposal.save(text); err != nil {
			return err
		}
	}
	_, err := Accept(in, r.Card)
	return err
}

// Discard removes the proposal, and leaves the card as it is.
func (r *Review) Discard() error { return r.proposal.discard() }
