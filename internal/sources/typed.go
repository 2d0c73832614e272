package sources

import (
	"slices"
	"strings"

	"batchwright/factcards"
	"batchwright/internal/sources/document"
	"batchwright/internal/text/quote"
	"batchwright/internal/text/terms"
)

// This file merges the facts that a person typed, or took from another source.

// attach gives a fact the quotation that bears it out, and reports whether the source has one.
func (m *merger) attach(f cardFact) bool {
	statement := f.Statement()
	typed, headings := wordingOf(statement), terms.Words(f.Headings...)
	figures := slices.DeleteFunc(slices.Clone(typed.all), typed.words.Has)
	hasFigures := hasClaim(statement)
	o := m.best(0.5, func(o *offer) float64 {
		if typed.key == o.text.key {
			return 2 + headings.ShareIn(o.headings)
		}
		// With no figure to go by, other words may say the opposite.
		if !hasFigures || figures.ShareIn(o.text.all) == 0 && figures.ShareIn(o.quote.all) == 0 {
			return 0
		}
		share := typed.words.ShareIn(o.around)
		if share < 0.5 || !holdsFigures(o.Quote+"\n"+o.Text, statement) {
			return 0
		}
		return share + headings.ShareIn(o.headings)/2
	})
	var from Fact
	whole := document.BoundsOf(f.Text) // a part of a sentence does not bear out a fact
	if o != nil {
		from = o.Fact
		o.taken = o.taken || holdsFigures(statement, o.Text)
	} else if at := m.source.locateWith(factcards.Quotation{Words: f.Text}, whole); at != nil && len(typed.all) >= 3 {
		from = Fact{Quote: f.Text, Place: at.Place()}
	} else {
		return false
	}
	if f.CanQuote() && len(f.others) == 0 {
		m.rewrite(f, f.Text, m.source.quotation(from))
	}
	return true
}

// correct puts the source's figures into a fact, if the source says the same in the same words but for those.
func (m *merger) correct(f cardFact) bool {
	statement := f.Statement()
	typed, headings := wordingOf(statement), terms.Words(f.Headings...)
	firstCell, _, isRow := strings.Cut(statement, "; ")
	alike := 0
	o := m.best(1, func(o *offer) float64 {
		// The words are compared too, since the figures that differ may be in the names of two models.
		inText := typed.differsInFigures(o.text) && slices.Equal(typed.words, o.text.words)
		inQuote := typed.differsInFigures(o.quote) && slices.Equal(typed.words, o.quote.words)
		if !inText && !inQuote || isRow && o.isRow && !strings.HasPrefix(o.Text, firstCell+"; ") {
			return 0
		}
		alike++
		if o.taken {
			return 0
		}
		return 1 + headings.ShareIn(o.around)
	})
	// "Price: $40" under one product's heading is not corrected by another product's price.
	if o == nil || !f.CanQuote() || headings.ShareIn(o.around) == 0 && (alike > 1 || m.repeats(f)) {
		return false
	}
	now := o.Text
	if !typed.differsInFigures(o.text) {
		now = o.Quote
	}
	text, ok := carryFigures(f.Text, statement, now)
	if ok {
		m.rewrite(f, text, m.source.quotation(o.Fact))
		o.taken = true
	}
	return ok
}

// repeats reports whether the card has the words of a fact under other headings too.
func (m *merger) repeats(f cardFact) bool {
	masked := quote.Key(maskFigures(f.Text))
	for _, other := range m.editor.Card.Facts {
		if !slices.Equal(other.Headings, f.Headings) && quote.Key(maskFigures(other.Text)) == masked {
			return true
		}
	}
	return false
}
