package evidence

import (
	"slices"

	"batchwright/internal/text/figure"
)

// A working is a sum that comes to a figure, and that the article does not print. It counts only if a reader could tell
// that the figure is worked out in that way. Otherwise a reviewer could excuse a wrong price by adding up two others.
type working struct {
	sum      *sum
	reading  reading
	result   *mention
	operands []*value // without the constants
}

// whyNotShown returns "" if a sum may give a figure to which it comes.
func (calc *calculator) whyNotShown(c *sum, r reading, m *mention) string {
	if c.printed {
		return ""
	}
	isUnstatedConstant := func(v *value) bool { return v.isConstant() && !m.sentence.statesAny(v) }
	w := working{sum: c, reading: r, result: m, operands: slices.DeleteFunc(r.figures(), isUnstatedConstant)}
	isWorkedOnWith := calc.worksOnWith(c, m)
	if !isWorkedOnWith && !calc.isSaidAgain(m) {
		if why := w.whyOutOfView(); why != "" {
			return why
		}
	}
	isApplied := isWorkedOnWith || w.appliesFactor()
	rival := calc.matcher.rival(m, func(v *value) bool {
		takesItsCell := !isApplied && v.sameUnit(m.value) && m.standsAmongFacts()
		return m.sentence.cites(v) && v.Role == figure.Claim && (m.miscopies(v) || takesItsCell)
	})
	if rival == nil && !isApplied && !w.isAnnounced() && !w.onlyConverts() && !m.sentence.namesEach(w.operands) {
		rival = calc.matcher.rival(m, w.seemsToState)
	}
	if rival != nil {
		return "but the sentence shows no calculation, and reads as giving " + quote(rival)
	}
	return ""
}

// whyOutOfView returns "" if the reader has each operand before them, or is pointed to it. A long sum needs more than
// a short one, since three numbers from anywhere in an article can make almost any other.
func (w working) whyOutOfView() string {
	s := w.result.sentence
	isLong := len(w.sum.expression.numbers()) > 2
	hasNoUnits := w.result.Bare() || w.reading.unknown
	isUncited := func(v *value) bool { return !s.cites(v) }
	if isLong && hasNoUnits && (len(w.operands) < 2 || slices.ContainsFunc(w.operands, isUncited)) {
		return "but the article neither shows that working nor has the units to follow it by"
	}
	for _, v := range w.operands {
		mayPointTo := !isLong || len(w.operands) == 1 || s.citesSourceOf(v)
		if !w.result.hasInView(v) && (!mayPointTo || !w.pointsTo(v)) {
			return "but the sentence says nothing of its " + v.Text
		}
	}
	return ""
}

// pointsTo reports whether the sentence points the reader to an operand that they do not have in view.
func (w working) pointsTo(v *value) bool {
	const earlierSections = 40 // sentences
	m := w.result
	s := m.sentence
	derives := w.isAnnounced() || w.appliesFactor()
	isShare := v.Unit.Measures(figure.Share)
	isRatio := m.Unit.Measures(figure.Share) || m.Unit.Measures(figure.Multiple)
	isAlike := v.sameUnit(m.value) || isRatio || v.Bare() || m.Bare()
	switch {
	case s.citesSourceOf(v):
		isAmongFew := len(s.cited) <= fewFacts && (v.Unit != nil || v.Per != nil)
		return isAmongFew || isAlike || s.speaksOf(v) || derives && isShare || len(w.operands) == 2 && v.isRateFor(m)
	case m.sharesTableWith(v): // a row uses the cells of another only by column
		return false
	case v.isRateFor(m) && s.statesAny(w.operands...) && s.follows(v, earlierSections):
		return true
	case v.root().mention != nil: // a result from another section
		return isAlike && (derives || v.root().mention.sentence.index < s.index || s.statesAny(w.operands...))
	}
	return derives && s.speaksOf(v) && (isAlike || isShare)
}

// isAnnounced reports whether the sentence has words for the working, such as "in all" or "per user".
func (w working) isAnnounced() bool {
	return w.result.isCalledDerived() ||
		w.sum.expression.operator == '/' && slices.ContainsFunc(w.operands, w.result.sentence.namesDivisor)
}

// onlyConverts reports whether the sum only puts one figure into another unit or period.
func (w working) onlyConverts() bool {
	return len(w.operands) < 2 && w.reading.count() < 2 && w.sum.expression.termCount() == 1 &&
		!near(w.reading.converted, 1)
}

// appliesFactor reports whether the sum multiplies or divides by something that the reader has before them.
func (w working) appliesFactor() bool {
	return w.hasStatedFactor() || slices.ContainsFunc(w.operands, w.isFactorInView) || w.staysOnOneFact()
}

// hasStatedFactor reports whether the sentence, or the header of its table, has a number by which the sum multiplies.
func (w working) hasStatedFactor() bool {
	m := w.result
	stated := m.sentence.figures
	if header := m.sentence.header; header != nil && !header.isCrowded() {
		stated = slices.Concat(stated, header.figures)
	}
	return w.sum.expression.has("*/") && slices.ContainsFunc(stated, func(other *mention) bool {
		return other.size > 1 && other.Role == figure.Claim && !other.sameUnit(m.value) && w.sum.hasOperand(other.value)
	})
}

func (w working) isFactorInView(v *value) bool {
	m := w.result
	s := m.sentence
	isPair := len(w.operands) == 2
	switch {
	case isPair && v.Unit.Measures(figure.Share) && (len(s.cited) <= fewFacts && s.cites(v) || s.follows(v, 1)):
		return true
	case isPair && v.isPremise() && w.sum.expression.operator == '*':
		return true
	}
	return !v.sameUnit(m.value) && (s.statesAny(v) || v.root().fact == nil && m.hasInView(v))
}

// staysOnOneFact reports whether the sum relates two unlike figures of one cited fact, as a price and what it buys.
func (w working) staysOnOneFact() bool {
	if len(w.operands) != 2 || len(w.sum.expression.numbers()) != 2 || !w.sum.expression.has("*/") {
		return false
	}
	a, b := w.operands[0], w.operands[1]
	return w.result.sentence.cites(a) && a.root().fact == b.root().fact && !a.sameUnit(b)
}

// seemsToState reports whether a sentence with no sign of a calculation reads as giving a fact's figure.
func (w working) seemsToState(v *value) bool {
	m := w.result
	s := m.sentence
	sameRate := v.Rate() == m.Rate()
	if m.Rate() == nil {
		isUnnamed := func(u *figure.Unit) bool { return !v.in.names(u) }
		sameRate = !slices.ContainsFunc(withPeriods(nil, s.units()...), isUnnamed)
	}
	isOperand := slices.ContainsFunc(w.operands, func(operand *value) bool { return operand.root() == v })
	if !sameRate || !v.sameUnit(m.value) || !isOperand && s.statesAny(w.operands...) {
		return false
	}
	isAllThatItCites := len(s.cited) == 1 && s.cites(v) && m.Hedge == v.Hedge && len(w.operands) <= 1
	return isAllThatItCites || s.singlesOut(v.fact, w.operands)
}
