package evidence

import (
	"cmp"
	"math"
	"slices"

	"batchwright/internal/text/figure"
)

// A resolver finds what the numbers of one sum stand for.
type resolver struct {
	*calculator
	sum        *sum
	sources    map[*expression][]use
	dimensions []figure.Dimension
}

// resolve works out the units of a sum from the figures that are accounted for. With anyFact, it may also use facts
// that the sentence does not cite.
func (calc *calculator) resolve(c *sum, anyFact bool) {
	r := resolver{calculator: calc, sum: c, sources: map[*expression][]use{}}
	c.missing = nil
	c.periods = nil
	c.readings = nil
	if c.err != nil || c.sentence.isCrowded() || !calc.work.spend(100) {
		return
	}
	units := slices.Clone(c.sentence.units())
	for _, n := range c.expression.numbers() {
		r.sources[n] = r.find(n, anyFact)
		for _, u := range r.sources[n] {
			if u.source != nil {
				c.periods = withPeriods(c.periods, u.source.Rate())
				units = append(units, u.source.Unit, u.source.PerUnit, u.source.Rate())
			} else {
				c.periods = withPeriods(c.periods, u.result.periods...)
			}
		}
	}
	for _, u := range append(units, c.periods...) {
		if u != nil {
			r.dimensions = appendNew(r.dimensions, u.Dimension)
		}
	}
	c.readings = slices.DeleteFunc(r.read(c.expression), func(r reading) bool { return r.constant })
	if !calc.loosely && !c.isLoose {
		return
	}
	if loose, ok := r.readLoosely(); ok {
		c.isLoose = true
		c.readings = append(c.readings, loose)
	}
}

// find returns what a number can stand for, the nearest first.
func (r *resolver) find(n *expression, anyFact bool) (found []use) {
	const most = 8
	s := r.sum.sentence
	number := sizeOf(n.number)
	try := func(v *value) {
		if len(found) == most || !r.work.spend(1) || v.Role == figure.Label ||
			n.percent && v.Unit != nil && !v.Unit.Measures(figure.Share) {
			return
		}
		if number == 1 && v.fact != nil && v.Role != figure.Claim { // the "a" of "a year"
			return
		}
		if _, offset, ok := v.standsAs(number); ok &&
			!slices.ContainsFunc(found, func(u use) bool { return u.source == v }) {
			found = append(found, use{number: n, source: v, offset: offset})
		}
	}
	tryMention := func(m *mention) {
		switch {
		case m.how != None && m.origin != nil && (m.Bare() || m.omitsRate()):
			try(m.origin)
		case m.how == BySum && m.origin == nil && (m.Bare() || m.result == nil && m.sentence != s):
			// It is a constant, or its sum stands for it.
		case m.how != None,
			m.sentence == s && m.awaits != r.sum && (m.isConstant() || m.Role == figure.Possible && m.InWords()):
			try(m.value)
		}
	}
	trySum := func(c *sum) {
		if len(found) == most || !r.work.spend(1) || c == r.sum || len(c.readings) == 0 {
			return
		}
		isRounded := c.sentence == s && c.expression.has("/") && isCount(number) && math.Abs(number-sizeOf(c.value)) < 1
		if near(number, sizeOf(c.value)) || isRounded || c.gives != nil && near(number, c.gives.size) ||
			c.stated != nil && near(number, sizeOf(c.stated.number)) && c.statesItsValue() {
			found = appendNew(found, use{number: n, result: c})
		}
	}
	for _, m := range s.figures {
		tryMention(m)
	}
	for _, c := range s.sums {
		trySum(c)
	}
	for _, f := range s.cited {
		for _, v := range f.values {
			try(v)
		}
	}
	for _, c := range slices.Backward(r.sound) {
		trySum(c)
	}
	sentences := r.article.withFigures
	at, _ := slices.BinarySearchFunc(sentences, s.index, func(s *sentence, index int) int { return s.index - index })
	for distance := 1; distance < len(sentences)+1 && len(found) < most && r.work.spend(1); distance++ {
		for _, i := range []int{at - distance, at + distance - 1} {
			if i >= 0 && i < len(sentences) && sentences[i] != s {
				for _, m := range sentences[i].figures {
					tryMention(m)
				}
			}
		}
	}
	if len(found) == 0 {
		for _, v := range r.matcher.given() {
			try(v)
		}
	}
	if anyFact {
		for _, c := range r.cards {
			for _, v := range slices.Concat(c.bySize[number], c.bySize[number*100]) {
				try(v)
			}
		}
	}
	// A bare number in the article only repeats a figure that has a unit elsewhere, and must not shed that unit.
	isBare := func(u use) bool {
		return u.source != nil && u.source.Bare() && u.source.fact == nil && !u.source.InWords()
	}
	if slices.ContainsFunc(found, func(u use) bool { return !isBare(u) }) {
		return slices.DeleteFunc(found, isBare)
	}
	return found
}

// omitsRate reports whether a figure repeats a fact's, and leaves it to that fact to say what it is per.
func (m *mention) omitsRate() bool {
	return m.Per == nil && m.origin.fact != nil && m.origin.size == m.size && m.origin.Unit == m.Unit
}

// read returns the readings of a part of the sum.
func (r *resolver) read(e *expression) (readings []reading) {
	if e.operator == 0 {
		readings = r.readNumber(e)
		if len(readings) == 0 && r.sum.missing == nil {
			r.sum.missing = e
		}
		return readings
	}
	left := r.read(e.left)
	var right []reading
	if e.operator == '/' && r.countsTerms(e.right, e.left) { // an average
		right = withReading(r.readNumber(e.right), plainNumber)
	} else {
		right = r.read(e.right)
	}
	if !r.work.spend(len(left) * len(right)) {
		return nil
	}
	var unlikely []reading // money times money, which must not crowd out the others
	for _, a := range left {
		for _, b := range right {
			combined, ok := r.combine(e, a, b)
			switch {
			case ok && combined.exponents[0] > 1:
				unlikely = withReading(unlikely, combined)
			case ok:
				readings = withReading(readings, combined)
			}
		}
	}
	for _, combined := range unlikely {
		readings = withReading(readings, combined)
	}
	return readings
}

func (r *resolver) countsTerms(divisor, dividend *expression) bool {
	terms := dividend.termCount()
	for _, u := range r.sources[dividend] {
		if u.result != nil {
			terms = max(terms, u.result.expression.termCount())
		}
	}
	count, err := divisor.evaluate()
	return err == nil && terms > 1 && sizeOf(count) == float64(terms)
}

func (r *resolver) combine(e *expression, a, b reading) (reading, bool) {
	// A figure that is added to itself, or divided by itself, makes any whole number from nothing.
	if e.left.operator == 0 && e.right.operator == 0 && e.left.number.Cmp(e.right.number) == 0 &&
		e.operator != '*' && !a.constant && !b.constant && !r.isThereTwice(e) {
		return a, false
	}
	// With two assumed periods, dividing a count by itself would turn a month into a year.
	if a.assumed != nil && b.assumed != nil && a.assumed != b.assumed {
		return a, false
	}
	a.assumed = cmp.Or(a.assumed, b.assumed)
	b.assumed = a.assumed
	if !e.isAddition() && (a.isYear() || b.isYear()) {
		return a, false
	}
	switch e.operator {
	case '*':
		return a.times(b, 1), true
	case '/':
		return a.times(b, -1), true
	case '^':
		a.uses = slices.Concat(a.uses, b.uses)
		return a, a.exponents == exponents{} && near(a.scale, 1) && !a.constant
	}
	return a.plus(b)
}

// isYear reports whether a reading is that of a year alone, which may be subtracted from but not multiplied.
func (r reading) isYear() bool {
	return len(r.uses) == 1 && r.uses[0].source != nil && r.uses[0].source.Kind == figure.Year && !r.unknown
}

// isThereTwice reports whether an operation has a reason to use one number on both sides: it is printed so, it is the
// first step of a table, two figures give the number, or the sentence speaks of two things.
func (r *resolver) isThereTwice(e *expression) bool {
	s := r.sum.sentence
	cancels := e == r.sum.expression && e.has("-/") && s.header != nil
	var roots []*value
	for _, u := range r.sources[e.left] {
		if u.source != nil {
			roots = appendNew(roots, u.source.root())
		}
	}
	mentions := 0
	isSecondMention := func(m *mention) bool {
		if m.Value != nil && m.Equals(e.left.number) {
			mentions++
		}
		return mentions == 2
	}
	return r.sum.printed || cancels || len(roots) > 1 ||
		slices.ContainsFunc(s.figures, func(m *mention) bool { return m.size == 2 }) ||
		e.operator == '+' && r.article.hasFigure(r.work, isSecondMention)
}

func (r *resolver) readNumber(n *expression) (readings []reading) {
	if n.operator != 0 {
		return nil
	}
	for _, u := range r.sources[n] {
		var options []reading
		factor := 1.0
		if u.result != nil {
			switch gives := u.result.gives; {
			case gives == nil:
				options = slices.DeleteFunc(slices.Clone(u.result.readings), func(r reading) bool { return r.loose })
			case u.result.reading.loose:
				options = readingsOf(gives.value, r.periodsFor(gives.value))
			default:
				options = []reading{u.result.reading}
			}
		} else {
			factor, _, _ = u.source.standsAs(sizeOf(n.number)) // find has seen that it does
			options = readingsOf(u.source, r.periodsFor(u.source))
		}
		for _, option := range options {
			option.scale *= factor
			option.uses = []use{u}
			readings = withReading(readings, option)
		}
	}
	if n.number.Sign() == 0 { // a dash in a table
		readings = withReading(readings, unknownUnit)
	}
	for _, option := range constantReadings(sizeOf(n.number), r.dimensions, r.sum.sentence.units()) {
		option.uses = []use{{number: n}}
		readings = withReading(readings, option)
	}
	return readings
}

// periodsFor returns the times that an operand may be per without saying so: one that its own passage or, for a
// price, its card names, or that another operand is per.
func (r *resolver) periodsFor(v *value) []*figure.Unit {
	named := withPeriods(withPeriods(nil, v.Period), v.in.units()...)
	// A column of monthly prices is just that, whatever else its table names. One that is "billed annually" may be too.
	if v.isInRow() && v.Period != nil && v.Period.Name != "year" {
		return withPeriods(nil, v.Period)
	}
	if v.Period != nil {
		return named
	}
	if len(named) == 0 && v.isMoney() && v.root().fact != nil {
		named = withPeriods(named, v.root().fact.card.periods...)
		if own := withPeriods(nil, r.sum.sentence.units()...); len(own) > 1 { // "paid monthly, a year costs"
			named = withPeriods(named, own...)
		}
	}
	return withPeriods(named, r.sum.periods...)
}
