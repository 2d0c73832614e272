package evidence

import (
	"slices"
	"strings"

	"batchwright/internal/text/figure"
)

// whyNotGeneral returns "" if a figure may be called general.
func (x *exemptions) whyNotGeneral(m *mention) string {
	s := m.sentence
	isShareOfFacts := m.Unit.Measures(figure.Share) && len(s.cited) > 0 && s.derives()
	switch {
	case m.isMoney():
		return "is called general, but is money"
	case slices.ContainsFunc(m.unitNames(), x.cards.usesUnit):
		return "is called general, but is in a unit that the cards use"
	case !m.isAdvice() && (isShareOfFacts || len(s.sums) > 0 && !s.calculatesWith(m.value)):
		return "is called general, but reads as worked out from the facts"
	}
	if rival := x.factInPlaceOf(m); rival != nil {
		return "is called general, but takes the place of " + quote(rival)
	}
	return ""
}

// factInPlaceOf returns a fact's figure that one which is called general seems to misstate, or nil.
func (x *exemptions) factInPlaceOf(m *mention) *value {
	s := m.sentence
	isAdvice := m.isAdvice()
	rival := x.matcher.rival(m, func(v *value) bool {
		if m.Value != nil && v.size == m.size || m.Bare() && v.Kind == figure.Year && len(m.Key) == len(v.Key) {
			return true
		}
		isAlike := v.kind() == m.kind() && (m.kind() != "count" || m.Bare() || v.Bare() || m.Noun == "个")
		isLeftOut := s.cites(v) && !s.calculatesWith(v) && !m.InWords() // the sentence cites it, and does not give it
		return !isAdvice && v.Role == figure.Claim && (isAlike || isLeftOut)
	})
	if rival != nil {
		return rival
	}
	for _, other := range s.figures { // 85 km (60 miles)
		if other.how == OnFact && other.origin != nil && m.Unit != nil && !isAdvice && other.kind() == m.kind() {
			return other.root()
		}
	}
	// A number of three digits or more that a card also has is no coincidence.
	if len(strings.Trim(m.Key, "0.%")) > 2 && m.Kind == figure.Number && !m.isConstant() {
		for _, c := range x.cards {
			if len(c.bySize[m.size]) > 0 {
				return c.bySize[m.size][0]
			}
		}
	}
	return nil
}
