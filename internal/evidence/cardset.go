package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// A cardSet is the cards of one topic, in the order in which the reviewer is shown their facts.
type cardSet []*card

func (cards cardSet) factByID(id string) *fact {
	for _, c := range cards {
		if f := c.byID[id]; f != nil {
			return f
		}
	}
	return nil
}

// factNumbered returns the fact with a mark's number, which is in range.
func (cards cardSet) factNumbered(n int) *fact {
	i := 0
	for ; n > len(cards[i].facts); i++ {
		n -= len(cards[i].facts)
	}
	return cards[i].facts[n-1]
}

// factsHash changes with any fact, but not with their order.
func (cards cardSet) factsHash() string {
	var hash uint64
	for _, c := range cards {
		hash += c.hash
	}
	return fmt.Sprintf("%08x", uint32(hash>>16))
}

// usesUnit reports whether some fact has a figure in a unit, or counts by a noun.
func (cards cardSet) usesUnit(unitName string) bool {
	return slices.ContainsFunc(cards, func(c *card) bool { return c.uses[unitName] })
}

// markOf names a fact for a message, by its mark and its words.
func (cards cardSet) markOf(f *fact) string {
	n := 1
	for _, c := range cards {
		if c == f.card {
			break
		}
		n += len(c.facts)
	}
	return fmt.Sprintf("the fact %s (F%d)", f.excerpt(), n+slices.Index(f.card.facts, f))
}

// excerpt quotes the start of a fact.
func (f *fact) excerpt() string {
	const most = 100 // characters
	if text := []rune(f.Text[:min(len(f.Text), 4*most+4)]); len(text) > most {
		return strconv.Quote(string(text[:most]) + "…")
	}
	return strconv.Quote(f.Text)
}

// quote names a figure of a fact for a message.
func quote(v *value) string {
	return fmt.Sprintf("%q in the fact %s", cmp.Or(v.written, v.Text), v.fact.excerpt())
}
