package evidence

import (
	"fmt"
	"slices"

	"batchwright/internal/text/figure"
)

// whyNotShown returns "" if a reader could tell that a figure is worked out as a sum says. Otherwise a reviewer could
// excuse a wrong price by adding up any two others.
func (calc *calculator) whyNotShown(c *sum, r reading, m *mention) string {
	if c.printed {
		return ""
	}
	s := m.sentence
	isUnstatedConstant := func(v *value) bool { return v.isConstant() && !s.statesAny([]*value{v}) }
	operands := slices.DeleteFunc(r.figures(), isUnstatedConstant)
	derived := m.isCalledDerived() || c.expression.operator == '/' && slices.ContainsFunc(operands, s.namesDivisor)
	// With three numbers from anywhere in an article, one can make almost any other.
	isLong := len(c.expression.numbers()) > 2 && len(operands) > 1
	applies := m.showsFactor(c, operands) || s.takesShare(operands) || s.appliesRate(c, operands)
	borneOut := calc.isBorneOut(c, m)
	if !borneOut && len(c.expression.numbers()) > 2 && (m.Bare() || r.unknown) {
		return "but the article neither shows that working nor has the units to follow it by"
	}
	for _, v := range operands {
		isAtHand := m.hasInView(v) || m.refersTo(v, operands, derived || applies)
		if isLong {
			isAtHand = v.isPremise() || s.statesAny([]*value{v}) || m.hasAbove(v) && m.hasInView(v) ||
				slices.Contains(s.cited, v.root().fact) && isAtHand || m.hasInView(v) && c.expression.termCount() == len(r.uses) && v.root().fact == nil && derived
		}
		if !borneOut && !isAtHand {
			return fmt.Sprintf("but the sentence says nothing of its %s", v.Text)
		}
	}
	applies = applies || calc.worksOnWith(c, m)
	converts := len(operands) < 2 && r.count() < 2 && c.expression.termCount() == 1 && !near(r.converted, 1)
	rival := calc.replacedFact(m, !applies && m.standsAmongFacts())
	if rival == nil && !derived && !applies && !converts && !s.namesEach(operands) {
		rival = calc.statedFact(m, operands)
	}
	if rival == nil {
		return ""
	}
	return "but the sentence shows no calculation, and reads as giving " + quote(rival)
}

// refersTo reports whether a figure's sentence points the reader to an operand that they do not have in view.
func (m *mention) refersTo(v *value, operands []*value, derived bool) bool {
	s := m.sentence
	isShare := v.Unit.Measures(figure.Share)
	like := v.sameUnit(m.value) || m.Unit.Measures(figure.Share) || m.Unit.Measures(figure.Multiple) || v.Bare() || m.Bare()
	switch {
	case s.citesSourceOf(v):
		return len(s.cited) <= fewFacts && (v.Unit != nil || v.Per != nil) || like || s.speaksOf(v) ||
			derived && isShare || len(operands) == 2 && v.isRateFor(m)
	case m.sharesTableWith(v): // a row that uses another's cells does so by column
		return false
	case v.isRateFor(m) && s.statesAny(operands) && s.follows(v): // a rate from an earlier section
		return true
	case v.root().fact == nil: // a result from another section
		return like && (derived || s.statesAny(operands) || slices.ContainsFunc(operands, s.citesSourceOf))
	}
	return derived && s.speaksOf(v) && (like || isShare)
}

// showsFactor reports whether a sum multiplies by something that the reader has before them.
func (m *mention) showsFactor(c *sum, operands []*value) bool {
	isStatedFactor := func(other *mention) bool {
		return other.size > 1 && !other.sameUnit(m.value) && other.Role == figure.Claim && c.hasOperand(other.value)
	}
	stated := m.sentence.figures
	if header := m.sentence.header; header != nil && !header.isCrowded() {
		stated = slices.Concat(stated, header.figures)
	}
	if c.expression.has("*/") && slices.ContainsFunc(stated, isStatedFactor) {
		return true
	}
	return slices.ContainsFunc(operands, func(v *value) bool {
		isFactor := !v.sameUnit(m.value) && (v.root().fact == nil || m.sentence.statesAny([]*value{v}))
		return m.hasInView(v) && (isFactor || v.isPremise() && c.expression.operator == '*' && len(operands) == 2)
	})
}

// replacedFact returns the figure of a cited fact in whose place a figure plainly stands, whatever its sentence says:
// one with the same number in another unit, or the one that its column calls for.
func (calc *calculator) replacedFact(m *mention, amongFacts bool) *value {
	return calc.matcher.rival(m, func(v *value) bool {
		isCited := slices.Contains(m.sentence.cited, v.fact) && v.Role == figure.Claim
		return isCited && (m.miscopies(v) || amongFacts && v.sameUnit(m.value))
	})
}

// statedFact returns the figure of a fact that a sentence with no sign of a calculation seems to give.
func (calc *calculator) statedFact(m *mention, operands []*value) *value {
	s := m.sentence
	return calc.matcher.rival(m, func(v *value) bool {
		sameRate := v.Rate() == m.Rate()
		if m.Rate() == nil {
			unnamed := func(u *figure.Unit) bool { return !v.in.names(u) }
			sameRate = !slices.ContainsFunc(withPeriods(nil, s.units()...), unnamed)
		}
		isAboutIt := s.singlesOut(v, operands) || len(s.cited) == 1 && s.cited[0] == v.fact && m.Hedge == v.Hedge && len(operands) == 1
		isOperand := slices.ContainsFunc(operands, func(operand *value) bool { return operand.root() == v })
		return sameRate && v.sameUnit(m.value) && isAboutIt && (isOperand || !s.statesAny(operands))
	})
}

// fewFacts is how many facts a sentence can cite, and still say by that what it is about.
const fewFacts = 3

// follows reports whether some sentence before this one states a figure.
func (s *sentence) follows(v *value) bool {
	const reach = 40 // sentences
	for range reach {
		s = s.previous
		if s == nil || s.statesAny([]*value{v}) {
			break
		}
	}
	return s != nil && s.statesAny([]*value{v})
}

// takesShare reports whether a sum applies to one figure a share that the sentence before has just stated, or that is
// on one of the few facts that the sentence cites.
func (s *sentence) takesShare(operands []*value) bool {
	return len(operands) == 2 && s.previous != nil && slices.ContainsFunc(operands, func(v *value) bool {
		isCited := len(s.cited) <= fewFacts && slices.Contains(s.cited, v.root().fact)
		return v.Unit.Measures(figure.Share) && (isCited || s.previous.statesAny([]*value{v}))
	})
}

// appliesRate reports whether a sum multiplies or divides two unlike figures that its sentence cites, as a price and
// the count that it buys.
func (s *sentence) appliesRate(c *sum, operands []*value) bool {
	isUncited := func(v *value) bool { return !slices.Contains(s.cited, v.root().fact) }
	return len(operands) == 2 && len(c.expression.numbers()) == 2 && c.expression.has("*/") && len(s.cited) <= fewFacts &&
		!operands[0].sameUnit(operands[1]) && !slices.ContainsFunc(operands, isUncited) && operands[0].root().fact == operands[1].root().fact
}

// singlesOut reports whether the sentence names something that a figure's fact has in its own words, and that the
// facts of the other operands lack.
func (s *sentence) singlesOut(v *value, operands []*value) bool {
	own := termsOf(s.Text)
	for term := range termsOf(v.fact.Text) {
		hasTerm := func(other *value) bool {
			return other.root().fact != v.fact && other.root().fact != nil && other.root().in.terms()[term]
		}
		if own[term] && !slices.ContainsFunc(operands, hasTerm) {
			return true
		}
	}
	return false
}

// citesSourceOf reports whether the sentence cites the fact that has a figure, or the only one that it is worked out from.
func (s *sentence) citesSourceOf(v *value) bool {
	root := v.root()
	if m := root.mention; m != nil && m.result != nil && len(m.sentence.cited) == 1 {
		return slices.Contains(s.cited, m.sentence.cited[0])
	}
	return slices.Contains(s.cited, root.fact)
}

// isPremise reports whether a figure is one from which an example starts: it is supposed, or the brief has it.
func (v *value) isPremise() bool {
	root := v.root()
	return root.fact == nil && (root.mention == nil || root.mention.how == Supposed || root.mention.how == Given)
}

// isRateFor reports whether v is a rate from which a figure in another unit follows, as a time does from a flow.
func (v *value) isRateFor(m *mention) bool {
	return v.Per != nil && m.Unit.Measures(figure.Duration) ||
		v.PerUnit != nil && m.Unit.Measures(v.PerUnit.Dimension) ||
		v.Unit.Measures("power") && (m.Unit.Measures("energy") || m.Unit.Measures(figure.Duration)) ||
		v.isMoney() && m.Unit == nil
}

// speaksOf reports whether the sentence, or the one before it, names what a figure is about.
func (s *sentence) speaksOf(v *value) bool {
	about := v.root().in
	return s.shared(about) > 0 || s.previous != nil && s.previous.shared(about) > 0 ||
		v.Unit.Measures(figure.Share) && slices.ContainsFunc(withPeriods(nil, s.units()...), about.names)
}

// count returns how many of a reading's numbers are not constants.
func (r reading) count() (n int) {
	for _, u := range r.uses {
		if u.result != nil || u.source != nil && !u.source.isConstant() {
			n++
		}
	}
	return n
}

// figures returns the figures that a reading rests on, through the sums that it uses too.
func (r reading) figures() (values []*value) {
	for _, u := range r.uses {
		switch {
		case u.source != nil:
			values = appendNew(values, u.source)
		case u.result != nil && u.result.gives != nil:
			values = appendNew(values, u.result.gives.value)
		case u.result != nil && u.result.statedAs() != nil:
			values = appendNew(values, u.result.statedAs().value)
		case u.result != nil && len(u.result.readings) > 0 && !u.result.visiting:
			u.result.visiting = true
			values = appendNew(values, u.result.readings[0].figures()...)
			u.result.visiting = false
		}
	}
	return values
}

// statedAs returns the figure of a sum's own sentence that has its value and is accounted for, or nil.
func (c *sum) statedAs() *mention {
	for _, m := range c.sentence.figures {
		if m.how != None && c.claims(m) {
			return m
		}
	}
	return nil
}

// hasInView reports whether a reader who comes to a figure has just met another: as a premise, in the same sentence
// or column, as a result earlier in the section, or in one of the four sentences before.
func (m *mention) hasInView(v *value) bool {
	s := m.sentence
	root := v.root()
	switch {
	case v.isPremise(), s.statesAny([]*value{v}), slices.ContainsFunc(s.figures, func(other *mention) bool { return other != m && other.size == v.size }):
		return true
	case m.hasAbove(v):
		return root.fact == nil || m.isCalledDerived()
	case m.sharesTableWith(v):
		return false
	case root.mention != nil && root.mention.sentence.index <= s.index && root.mention.sentence.heading == s.heading:
		return true
	}
	supposesSameCount := func(m *mention) bool {
		return m.how == Supposed && m.InWords() && m.Unit == nil && v.Unit == nil && m.size == v.size
	}
	if s.header != nil { // a row follows what leads to its table, and not the other rows
		s = s.header
	}
	for range 5 {
		if s == nil {
			break
		}
		if s.statesAny([]*value{v}) || slices.ContainsFunc(s.figures, supposesSameCount) {
			return true
		}
		s = s.previous
	}
	return false
}

func (s *sentence) statesAny(values []*value) bool {
	return slices.ContainsFunc(s.figures, func(m *mention) bool {
		return slices.ContainsFunc(values, func(v *value) bool { return m.root() == v.root() })
	})
}

// namesEach reports whether the sentence names something of each figure's fact that the other facts lack, as "Team
// with backup" does.
func (s *sentence) namesEach(values []*value) bool {
	for _, v := range values {
		distinct := false
		for term := range v.root().in.terms() {
			hasTerm := func(other *value) bool { return other != v && other.root().in.terms()[term] }
			distinct = distinct || s.terms()[term] && !slices.ContainsFunc(values, hasTerm)
		}
		if !distinct {
			return false
		}
	}
	return len(values) > 1
}
