package web

import (
	"context"
	"errors"
	"net/url"

	"batchwright/internal/sources"
)

// A proposalView has no Review once the proposal is accepted or discarded.
type proposalView struct {
	Review  *sources.Review
	Card    string
	HasCard bool
}

func proposalPage(snap *snapshot, _ runView, query url.Values) (any, error) {
	name := query.Get("name")
	review, err := sources.OpenReview(context.Background(), snap.Inputs, name)
	if err != nil && !errors.Is(err, sources.ErrNothingProposed) {
		return nil, notFound{err}
	}
	return proposalView{Review: review, Card: name, HasCard: snap.Cards.File(name) != ""}, nil
}

// settleProposal discards a proposal, or accepts it once the form says of each fact whether to keep it.
func (s *Server) settleProposal(form url.Values) (rep reply, err error) {
	err = s.withSnapshot(func(snap *snapshot) error {
		review, err := sources.OpenReview(context.Background(), snap.Inputs, form.Get("card"))
		if err != nil {
			return err
		}
		if review.Version != seenIn(form) {
			return errors.New("the proposal or its card has changed since you read it; load the page again")
		}
		if form.Has("discard") {
			rep = reply{did: []string{"the proposal is discarded"}, Next: s.link("/cards")}
			return review.Discard()
		}
		var drop []string
		for _, fact := range review.Facts {
			switch form.Get("fact " + fact.ID) {
			case "keep":
			case "drop":
				drop = append(drop, fact.ID)
			default:
				return errors.New("say of each fact whether the source bears it out")
			}
		}
		rep = reply{did: []string{"Saved the card " + review.Card}, Next: s.link("/card", "name", review.Card)}
		return review.Accept(snap.Inputs, drop)
	})
	if err != nil {
		return reply{}, err
	}
	return rep, nil
}
