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
	return s.cites(v) && (m.miscopies(v) || isOtherPrice)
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
	before := m.textBefore()
	pointsBack := pointersBack.lastIn(before) == len(strings.TrimRight(before, " "))
	tellsReader := readerWords.in(s.Text) && !m.isAsserted()
	switch {
	case (calculates || inTable || pointsBack || tellsReader) && x.repeatsSupposed(m, calculates):
		return true
	case m.isMoney():
		return inTable && m.size == 0
	case calculates && s.isUnderExample():
		return true
	case m.Unit.Measures(figure.Share):
		return false
	}
	rival := x.matcher.rival(m, func(v *value) bool {
		return v.kind() == m.kind() && v.Role == figure.Claim && v.Noun == m.Noun
	})
	if rival != nil {
		return x.isCaseBeside(rival, m)
	}
	return x.isCase(m)
}

// isCase reports whether a figure that is like no fact's belongs to a case that the article works through.
func (x *exemptions) isCase(m *mention) bool {
	s := m.sentence
	switch {
	case s.hasNumber(m), x.isSupposedElsewhere(m):
		return true
	case x.isOperand(m) && (isThreshold(m.Quantity, s.plain) || m.InWords() && s.isUnderExample()):
		return true
	case s.byProgram || m.Per != nil || m.isAsserted():
		return false
	}
	// The sentence tells the reader what follows in their case, and has nothing else that the figure could stand for.
	givesNothing := func(c *sum) bool { return !slices.ContainsFunc(s.figures, c.claims) }
	hasItsUnit := func(f *fact) bool { return slices.ContainsFunc(f.values[:f.own], m.sameUnit) }
	return readerWords.in(s.Text) && s.isUnderExample() && !slices.ContainsFunc(s.sums, givesNothing) &&
		!slices.ContainsFunc(s.cited, hasItsUnit)
}

// isCaseBeside reports whether a figure belongs to a case, although it could be taken for a fact's.
func (x *exemptions) isCaseBeside(rival *value, m *mention) bool {
	s := m.sentence
	inTable := s.Kind == prose.RowSentence
	isBound := isThreshold(m.Quantity, s.plain)
	if inTable && s.hasNumber(m) {
		return true
	}
	if rival.threshold { // a row may work out a case on one side of the rule, which its first cell names
		sharesCell := func(other *mention) bool { return other != m && other.column == 0 }
		return inTable && m.column == 0 && len(s.sums) > 0 && !isBound && !slices.ContainsFunc(s.figures, sharesCell)
	}
	isCounted := m.Per == nil && (m.Unit == nil || m.Unit.Measures(figure.Duration))
	return isCounted && x.isSupposedElsewhere(m) || isBound && x.isOperand(m)
}

// isOperand reports whether any sum of the article has a figure's number.
func (x *exemptions) isOperand(m *mention) bool {
	return slices.ContainsFunc(x.article.withFigures, func(s *sentence) bool {
		return x.work.spend(1+len(s.sums)) && s.hasNumber(m)
	})
}

// isSupposedElsewhere reports whether another sentence, before or after, makes an example of a figure that its own
// sentence does not assert.
func (x *exemptions) isSupposedElsewhere(m *mention) bool {
	return !m.isAsserted() && x.article.hasFigure(x.work, func(other *mention) bool {
		return other != m && other.size == m.size && x.matcher.holds(m, other.value) &&
			(other.how == Supposed || other.example() != noExample)
	})
}

// followsSupposedTime reports whether a reviewer has worked out a time of day or a date from one that an example
// starts with. No sum can give such a figure.
func (x *exemptions) followsSupposedTime(m *mention) bool {
	isWorkedOut := m.Value == nil && (len(m.sentence.sums) > 0 || m.supposed)
	isStart := func(other *mention) bool {
		return other.sentence.index <= m.sentence.index && other.Kind == m.Kind && other.how != None && other.isPremise()
	}
	return isWorkedOut && x.matcher.rival(m, m.sameUnit) == nil && x.article.hasFigure(x.work, isStart)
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
