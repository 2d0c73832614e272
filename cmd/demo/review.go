package main

import (
	"regexp"
	"slices"
	"strings"

	"batchwright/internal/test/scripted"
	"batchwright/internal/text/figure"
	"batchwright/internal/text/terms"
)

// factLine matches a fact in a request of `batch verify`, which numbers them from 1.
var factLine = regexp.MustCompile(`(?m)^\[F\d+\] (.*)$`)

// review judges an article by its figures. It answers `batch verify` too, whose requests show facts but no cards.
func review(r *scripted.Request) scripted.Answer {
	if r.Topic != "" {
		return submit(r, scripted.Judge(r))
	}
	var card scripted.Card
	withCard := *r
	for i, match := range factLine.FindAllStringSubmatch(r.Prompt, -1) {
		card.Facts = append(card.Facts, match[1])
		withCard.Facts = append(withCard.Facts, scripted.Marked{Number: i + 1, Text: match[1]})
	}
	withCard.Cards = []scripted.Card{card}
	// A page may say what no card does, so only the figures that a fact corrects are objections.
	corrections := scripted.Review{Verdict: "PASS", Edits: scripted.Judge(&withCard).Edits}
	if len(corrections.Edits) > 0 {
		corrections.Verdict = "FAIL"
	}
	return submit(&withCard, corrections)
}

// approve passes an article as it stands.
func approve(r *scripted.Request) scripted.Answer {
	return submit(r, scripted.Review{Verdict: "PASS", Rulings: scripted.Judge(r).Rulings})
}

// submit sends a review with the facts that each sentence uses once the review's edits are made.
func submit(r *scripted.Request, review scripted.Review) scripted.Answer {
	review.Evidence = []scripted.Claim{}
	for _, sentence := range r.Sentences {
		for _, e := range review.Edits {
			sentence.Text = strings.Replace(sentence.Text, e.Old, e.New, 1)
		}
		claim := scripted.Claim{S: sentence.Number}
		for _, fact := range r.Facts {
			if sharesFigure(sentence.Text, fact.Text) || restates(sentence.Text, fact.Text) {
				claim.Facts = append(claim.Facts, fact.Number)
			}
		}
		if len(claim.Facts) > 0 {
			review.Evidence = append(review.Evidence, claim)
		}
	}
	return scripted.Submit(review)
}

// sharesFigure reports whether a sentence has one of a fact's figures.
func sharesFigure(sentence, fact string) bool {
	stated := figure.Read(fact)
	return slices.ContainsFunc(figure.Read(sentence), func(said figure.Quantity) bool {
		return said.Role == figure.Claim && slices.ContainsFunc(stated, func(q figure.Quantity) bool {
			return said.Agrees(&q) && (said.Unit == nil || q.Unit == nil || said.Unit.Is(q.Unit))
		})
	})
}

// restates reports whether a sentence has most of a fact's words, or says little that the fact does not.
func restates(sentence, fact string) bool {
	const (
		most   = 0.7
		fewest = 3 // words, since a heading shares one or two with many facts
	)
	said, stated := terms.Words(sentence), terms.Words(fact)
	return len(said) >= fewest && max(stated.ShareIn(said), said.ShareIn(stated)) >= most
}
