package evidence

import (
	"slices"
	"strings"

	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
)

// exemptions decides whether a figure needs no fact, because it is supposed for an example or is general knowledge.
type exemptions struct {
	article *article
	cards   cardSet
	matcher *matcher
	work    *workLimit
}

// whyNotSupposed returns "" if a figure may be called supposed.
func (x *exemptions) whyNotSupposed(m *mention) string {
	s := m.sentence
	kind := m.example()
	if kind != noExample && x.readsAsResult(m, kind) {
		return "is called supposed, but reads as the result of the example, and no sum gives it"
	}
	if v := x.matcher.rival(m, m.misstates); v != nil {
		return "is called supposed, but takes the place of " + quote(v)
	}
	if kind == supposition {
		return ""
	}
	if kind == noExample {
		if x.continuesExample(m) {
			return ""
		}
		return "is called supposed, but its sentence does not say that it is an example"
	}
	// "For example" and "if" also bring in what is true, so they do not excuse a figure that takes a fact's place.
	rival := x.matcher.rival(m, func(v *value) bool {
		isCase := !isThreshold(m.Quantity, s.plain) && (!m.isMoney() || s.calculatesWith(m.value))
		if v.threshold { // an example lies on one side of it or the other, and is no threshold itself
			return !isCase && v.kind() == m.kind()
		}
		return v.sameUnit(m.value) && !s.calculatesWith(v) && (m.isMoney() || v.Per != nil && v.Per == m.Per ||
			kind == condition && !s.calculatesWith(m.value))
	})
	if rival != nil && (m.isMoney() || !s.calculatesWith(m.value)) {
		return "is called supposed, but takes the place of " + quote(rival)
	}
	return ""
}

// misstates reports whether a figure can only be a wrong copy of one that its sentence cites: it has the same number
// in another unit, or it is another price for the same measure and nothing is calculated with it.
func (m *mention) misstates(v *value) bool {
	s := m.sentence
	isOtherPrice := m.isMoney() && m.PerUnit != nil && v.sameUnit(m.value) && !s.calculatesWith(m.value) &&
		!s.calculatesWith(v)
	return slices.Contains(s.cited, v.fact) && (m.miscopies(v) || isOtherPrice)
}

// readsAsResult reports whether an amount of money is what an example comes to, and not what it starts from: it follows
// another figure, the sentence has prices or sums behind it, and nothing is calculated with it.
func (x *exemptions) readsAsResult(m *mention, kind exampleKind) bool {
	s := m.sentence
	before := m.textBefore()
	if !m.isMoney() || s.figures[0] == m || kind == supposition && suppositions.in(figure.Clause(before, len(before))) {
		return false
	}
	priced := slices.ContainsFunc(s.cited, func(f *fact) bool { return slices.ContainsFunc(f.values, (*value).isMoney) })
	return (priced || len(s.sums) > 0) && !slices.ContainsFunc(x.article.withFigures, func(other *sentence) bool {
		return x.work.spend(1+len(other.sums)) && other.calculatesWith(m.value)
	})
}

// continuesExample reports whether a sentence with no such word of its own works on with an example.
func (x *exemptions) continuesExample(m *mention) bool {
	s := m.sentence
	inTable := s.Kind == prose.RowSentence
	calculates := s.calculatesWith(m.value)
	if x.repeatsSupposed(m, calculates) {
		before := m.textBefore()
		pointsBack := pointersBack.lastIn(before) == len(strings.TrimRight(before, " "))
		if calculates || inTable || pointsBack || readerWords.in(s.Text) && !m.isAsserted() {
			return true
		}
	}
	switch {
	case m.isMoney():
		return inTable && m.size == 0
	case calculates && s.isUnderExample():
		return true
	case m.Unit.Measures(figure.Share):
		return false
	}
	// What is left tells the reader's case, unless it stands where a fact's figure would.
	rival := x.matcher.rival(m, func(v *value) bool {
		return v.kind() == m.kind() && v.Role == figure.Claim && v.Noun == m.Noun
	})
	isOperand := slices.ContainsFunc(x.article.withFigures, func(other *sentence) bool {
		return x.work.spend(1+len(other.sums)) && other.hasNumber(m)
	})
	namesCase := inTable && m.column == 0 && len(s.sums) > 0 && !isThreshold(m.Quantity, s.plain) &&
		!slices.ContainsFunc(s.figures, func(other *mention) bool { return other != m && other.column == 0 })
	if namesCase && rival != nil && rival.threshold { // its row works out a case on one side of a rule
		return true
	}
	if rival != nil {
		isCase := isOperand || x.isSupposedElsewhere(m)
		return inTable && s.hasNumber(m) || isCase && isThreshold(m.Quantity, s.plain) && !rival.threshold
	}
	if s.hasNumber(m) || isOperand && (isThreshold(m.Quantity, s.plain) || m.InWords() && s.isUnderExample()) {
		return true
	}
	if x.isSupposedElsewhere(m) && !m.isAsserted() {
		return true
	}
	isIdle := func(c *sum) bool { return !slices.ContainsFunc(s.figures, c.claims) }
	hasSameUnit := func(f *fact) bool { return slices.ContainsFunc(f.values[:f.own], m.sameUnit) }
	return readerWords.in(s.Text) && s.isUnderExample() && !slices.ContainsFunc(s.sums, isIdle) &&
		(m.Value == nil || !slices.ContainsFunc(s.cited, hasSameUnit))
}

// isSupposedElsewhere reports whether another sentence, before or after, plainly makes an example of a figure.
func (x *exemptions) isSupposedElsewhere(m *mention) bool {
	return slices.ContainsFunc(x.article.withFigures, func(s *sentence) bool {
		return x.work.spend(len(s.figures)) && slices.ContainsFunc(s.figures, func(other *mention) bool {
			return other != m && other.size == m.size && x.matcher.holds(m, other.value) && other.example() != noExample
		})
	})
}

// repeatsSupposed reports whether an earlier sentence supposed a figure: one of its section, or any at all.
func (x *exemptions) repeatsSupposed(m *mention, anywhere bool) bool {
	s := m.sentence
	supposes := func(e *mention) bool { return e.how == Supposed && x.matcher.holds(m, e.value) }
	for earlier := s.previous; earlier != nil; earlier = earlier.previous {
		if !x.work.spend(1) || earlier.heading != s.heading && !anywhere {
			break
		}
		if slices.ContainsFunc(earlier.figures, supposes) {
			return true
		}
	}
	return false
}

// whyNotGeneral returns "" if a figure may be called general.
func (x *exemptions) whyNotGeneral(m *mention) string {
	if m.isMoney() {
		return "is called general, but is money"
	}
	if slices.ContainsFunc(m.unitNames(), x.cards.usesUnit) {
		return "is called general, but is in a unit that the cards use"
	}
	advice := m.isAdvice()
	rival := x.matcher.rival(m, func(v *value) bool {
		if m.Value != nil && v.size == m.size || m.Bare() && v.Kind == figure.Year && len(m.Key) == len(v.Key) {
			return true
		}
		return !advice && v.kind() == m.kind() && v.Role == figure.Claim &&
			(m.kind() != "count" || m.Bare() || v.Bare() || m.Noun == "个")
	})
	for _, other := range m.sentence.figures { // 85 km (60 miles)
		if other.how == OnFact && other.origin != nil && m.Unit != nil && !advice && other.kind() == m.kind() &&
			rival == nil {
			rival = other.root()
		}
	}
	s := m.sentence
	if rival == nil && !advice && len(s.cited) > 0 { // it may stand for any figure that the sentence should have had
		rival = x.matcher.rival(m, func(v *value) bool {
			return v.Role == figure.Claim && slices.Contains(s.cited, v.fact) && !s.calculatesWith(v) && !m.InWords()
		})
	}
	if !advice && (len(s.sums) > 0 && !s.calculatesWith(m.value) || m.Unit.Measures(figure.Share) && len(s.cited) > 0 && s.derives()) {
		return "is called general, but reads as worked out from the facts"
	}
	// A number of three digits or more that a card also has is no coincidence.
	if rival == nil && len(strings.Trim(m.Key, "0.%")) > 2 && m.Kind == figure.Number && !m.isConstant() {
		for _, c := range x.cards {
			if len(c.bySize[m.size]) > 0 {
				rival = c.bySize[m.size][0]
			}
		}
	}
	if rival != nil {
		return "is called general, but takes the place of " + quote(rival)
	}
	return ""
}

// supposeSmallNumbers lets sums use the small numbers in words that an example assumes, which need no account
// themselves: the two of "suppose you buy two cards", and of "over two years, that is $80".
func (x *exemptions) supposeSmallNumbers() {
	for _, s := range x.article.withFigures {
		for _, m := range s.figures {
			if m.how != None || !m.InWords() || m.size <= 1 || s.isCrowded() || !x.work.spend(200) {
				continue
			}
			inExample := m.Role == figure.Possible && m.example() != noExample && x.whyNotSupposed(m) == ""
			isSpan := m.size <= 12 && m.Unit.Measures(figure.Duration) && s.calculatesWith(m.value) &&
				x.matcher.rival(m, m.sameUnit) == nil
			if inExample || isSpan {
				m.how = Supposed
			}
		}
	}
}
