package evidence

import (
	"math"
	"slices"

	"batchwright/internal/text/figure"
)

// A calculator works out the sums of an article, and accounts for the figures that they give.
type calculator struct {
	article *article
	cards   cardSet
	matcher *matcher
	work    *workLimit
	loosely bool   // a sum whose units cannot be followed gets a reading too
	sound   []*sum // the sums that are resolved, in the order in which that happened
}

// runSums resolves the sums, and accounts for their results. One sum may need another that stands after it. Units are
// followed for as long as that leads anywhere, since they also tell which figure each operand is.
func (calc *calculator) runSums() {
	const rounds = 12
	for range rounds {
		advanced := calc.runRound()
		if !advanced && calc.loosely {
			break
		}
		calc.loosely = !advanced
	}
	calc.loosely = false
	calc.article.eachLeftOver(func(m *mention) {
		for _, c := range calc.sound {
			if !calc.work.spend(1) || m.misprinted {
				return
			}
			isRefused := c.gives == nil && slices.ContainsFunc(c.sentence.figures, c.claims)
			if isRefused {
				continue
			}
			if c.gives == nil || c.gives.Bare() && m.Unit != nil {
				calc.trySum(c, m)
				continue
			}
			// A heading or a summary may repeat the result.
			sameRate := m.Per == nil || m.Per == c.gives.Rate() || m.size == c.gives.size
			if m.how == None && sameRate && calc.matcher.holds(m, c.gives.value) {
				m.how = BySum
				m.origin = c.gives.value
			}
		}
	})
}

// runRound tries each sum that gives no figure yet, and reports whether any got further.
func (calc *calculator) runRound() (advanced bool) {
	for _, s := range calc.article.sentences {
		for _, c := range s.sums {
			if c.gives != nil {
				continue
			}
			calc.resolve(c, s.byProgram)
			if len(c.readings) > 0 && !c.isSound {
				c.isSound = true
				calc.sound = append(calc.sound, c)
				advanced = true
			}
			for _, m := range s.figures {
				calc.trySum(c, m)
			}
			advanced = advanced || c.gives != nil
		}
	}
	return advanced
}

// trySum accounts for a figure by a sum, if it can, and then for the sum's operands that the sentence spells out.
func (calc *calculator) trySum(c *sum, m *mention) {
	if len(c.readings) == 0 || m.Value == nil {
		return
	}
	// A result rests on its sum, even if it is also a fact in another unit, or if some fact has the same number.
	coincides := m.how == OnFact && m.awaits == c && m.origin != nil &&
		(c.printed || m.origin.size != m.size || m.origin.isMoney() != m.isMoney())
	isOpen := m.how == None || coincides
	isOperand := c.hasNumber(m) && !c.comesTo(m, 0)
	hasOwnWorking := m.awaits != nil && m.awaits.printed && !near(sizeOf(m.awaits.value), sizeOf(c.value))
	if !isOpen && !c.comesTo(m, 0) || m.misprinted || isOperand || hasOwnWorking {
		return
	}
	r, ok := calc.yields(c, m)
	if !ok {
		return
	}
	if isOpen {
		m.how = BySum
		m.origin = nil
		m.result = c
	}
	if c.gives == nil {
		c.gives = m
		c.reading = r
	}
	r.markSumsUsed()
	for _, u := range r.uses {
		if u.source != nil && u.source.root().fact != nil && c.sentence.byProgram {
			c.sentence.cited = appendNew(c.sentence.cited, u.source.root().fact)
		}
	}
	for _, operand := range c.sentence.figures {
		if operand.how == None && !operand.misprinted {
			calc.accountOperand(c, r, operand)
		}
	}
}

func (calc *calculator) accountOperand(c *sum, r reading, m *mention) {
	if _, _, ok := m.standsAs(sizeOf(c.value)); !c.hasOperand(m.value) || ok && m.awaits != nil {
		return
	}
	for _, u := range r.uses {
		if _, _, ok := m.standsAs(sizeOf(u.number.number)); !ok {
			continue
		}
		switch {
		case u.source == m.value, u.source == nil && u.result == nil && (m.Bare() || m.isConstant()):
			m.how = BySum
		case u.result != nil && (m.Bare() || u.result.gives != nil && calc.matcher.holds(m, u.result.gives.value)):
			m.how = BySum
			m.result = u.result
		case u.source != nil && (m.Bare() && u.source.size != m.size || u.offset != 0): // 3 TB as 3,000, 15% off as 85%
			m.how = BySum
		case u.source != nil && calc.matcher.holds(m, u.source):
			m.repeat(u.source)
		}
	}
	if m.how == None && m.Bare() && c.printed &&
		!slices.ContainsFunc(r.uses, func(u use) bool { return near(sizeOf(u.number.number), m.size) }) {
		m.how = BySum // the count of terms in an average
	}
}

// yields reports whether a resolved sum gives a figure, in value and in unit, and by which reading.
func (calc *calculator) yields(c *sum, m *mention) (reading, bool) {
	if m.Value == nil || !calc.work.spend(len(c.readings)) {
		return reading{}, false
	}
	periods := withPeriods(nil, m.sentence.units()...)
	// "That comes to $480" leaves the year unsaid.
	if c.printed || len(periods) == 0 && m.isMoney() && totals.in(m.sentence.text) {
		periods = withPeriods(periods, figure.UnitNamed("year"))
	}
	if m.Period == nil {
		periods = withPeriods(periods, c.periods...)
		if previous := m.sentence.previous; previous != nil {
			periods = withPeriods(periods, previous.units()...)
		}
	}
	targets := readingsOf(m.value, periods)
	for _, r := range c.readings {
		for _, power := range powersOf(c, r, m, targets) {
			if !c.comesTo(m, power) || !calc.hasUnitOf(r, m) || r.loose && !calc.givesLoosely(c, r, m, targets) {
				continue
			}
			c.refusal = calc.whyNotShown(c, r, m)
			if c.refusal == "" {
				return r, true
			}
		}
	}
	return reading{}, false
}

// hasUnitOf checks what following a sum's units does not. They treat all currencies alike, so all the money that a
// reading rests on must be in the figure's. And bare operands fit any unit, so the figure's must be known otherwise.
func (calc *calculator) hasUnitOf(r reading, m *mention) bool {
	operands := r.figures()
	isKnown := m.Unit == nil || m.Unit.Measures(figure.Duration) || m.Unit.Measures(figure.Share) ||
		m.Unit.Measures(figure.Multiple) || slices.ContainsFunc(m.unitNames(), calc.cards.usesUnit) ||
		slices.ContainsFunc(operands, func(v *value) bool { return m.Unit.Is(v.Unit) || v.fact != nil && v.in.names(m.Unit) })
	if r.unknown && !isKnown {
		return false
	}
	if !m.isMoney() {
		return true
	}
	isCent := func(v *value) bool { return v.Unit.Name == "cent" }
	money := slices.DeleteFunc(operands, func(v *value) bool { return !v.isMoney() })
	isOther := func(v *value) bool { return !v.Unit.Is(m.Unit) && !isCent(v) && !isCent(m.value) }
	isExchangeRate := func(v *value) bool { return v.PerUnit.Measures(figure.Money) }
	return !slices.ContainsFunc(money, isOther) || slices.ContainsFunc(money, isExchangeRate)
}

// powersOf returns the powers of ten by which the value of a sum may differ from a figure, given their units.
func powersOf(c *sum, r reading, m *mention, targets []reading) (powers []int) {
	if m.Kind == figure.Year && c.expression.has("*/^") {
		return nil
	}
	if r.loose {
		return []int{0, m.writtenPower()}
	}
	countsThings := func(u use) bool { return u.source != nil && u.source.Noun != "" && !u.source.InWords() }
	counts := slices.ContainsFunc(r.uses, countsThings)
	if m.Unit.Measures(figure.Share) && !r.share && counts { // a share of some things is a count of them
		return nil
	}
	if !r.unknown && !m.Bare() {
		for _, target := range targets {
			if power, ok := r.powerBetween(target); ok {
				powers = appendNew(powers, power)
			}
		}
		return powers
	}
	// One side has no unit to check, so a constant needs another reason to be there.
	percent := m.Unit.Measures(figure.Share)
	switch {
	case near(r.converted, 1) && r.inexact:
		return nil
	case near(r.converted, 1) && percent && r.share:
		return []int{2}
	case near(r.converted, 1) && !percent:
		return []int{0, m.writtenPower()}
	case near(r.converted, 1), near(r.converted, 0.01) && r.share, c.printed,
		!near(r.converted, 1) && len(withPeriods(nil, m.sentence.units()...)) > 0 && !r.share && isCalendar(r.converted):
		return []int{0}
	}
	return nil
}

// isCalendar reports whether a conversion is by something other than a power of ten.
func isCalendar(scale float64) bool {
	power := math.Log10(scale)
	return math.Abs(power-math.Round(power)) > 1e-7
}
