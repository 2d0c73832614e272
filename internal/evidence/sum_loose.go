package evidence

import (
	"math"
	"slices"

	"batchwright/internal/text/figure"
)

// Prose leaves out so much that the program cannot follow the units of every sound sum. This file accepts such a sum on
// other grounds: the article prints it or bears out its result, and no unit that the program can follow speaks
// against it.

// maxCount is the largest whole number that a sum may use as a count of terms, with no figure to give it.
const maxCount = 31

func isCount(number float64) bool { return number <= maxCount && number == math.Trunc(number) }

// readLoosely returns a reading with no unit, if every number of the sum is a figure that is accounted for,
// a constant or a count.
func (r *resolver) readLoosely() (reading, bool) {
	loose := unknownUnit
	loose.loose = true
	s := r.sum.sentence
	numbers := r.sum.expression.numbers()
	onlyCounts := !slices.ContainsFunc(numbers, func(n *expression) bool { return !isCount(sizeOf(n.number)) })
	dimensions := appendNew(slices.Clone(r.dimensions), figure.Duration)
	for _, n := range numbers {
		size := sizeOf(n.number)
		isFactor := !r.sum.expression.hasTerm(n)
		counts := isCount(size) && (onlyCounts || isFactor)
		isConstant := isFactor && len(constantReadings(size, dimensions, nil)) > 0
		sources := r.sources[n]
		isNear := func(u use) bool {
			return u.result != nil && u.result.sentence == s ||
				u.source != nil && (s.citesSourceOf(u.source) || s.statesAny(u.source))
		}
		switch at := slices.IndexFunc(sources, isNear); {
		case at >= 0:
			loose.uses = append(loose.uses, sources[at])
		case counts, isConstant:
			loose.uses = append(loose.uses, use{number: n})
		case len(sources) > 0:
			loose.uses = append(loose.uses, sources[0])
		default:
			return loose, false
		}
	}
	return loose, onlyCounts || loose.count() > 0
}

// givesLoosely reports whether a sum may give a figure although its units cannot be followed.
func (calc *calculator) givesLoosely(c *sum, r reading, m *mention, targets []reading) bool {
	operands := r.figures()
	if !c.printed && !c.isSimpleStep(r, m) && !calc.isBorneOut(c, m) {
		return false
	}
	// The units can be followed after all, and lead to months where the figure has years.
	hasOtherScale := func(strict reading) bool {
		return !strict.unknown && slices.ContainsFunc(targets, func(t reading) bool {
			return t.exponents == strict.exponents && !near(t.scale, strict.scale) && t.assumed == nil && strict.assumed == nil
		})
	}
	if (m.Per != nil || m.Unit != nil && !m.isMoney()) && slices.ContainsFunc(c.readings, hasOtherScale) {
		return false
	}
	hasUnit := func(v *value) bool {
		return m.Unit.Is(v.Unit) || m.Unit.Is(v.PerUnit) || m.Unit.Is(v.Rate()) || m.isMoney() && v.isMoney() ||
			v.Unit == nil && v.in != m.in && v.in.names(m.Unit)
	}
	switch {
	case m.Unit == nil:
		return m.Kind == figure.Number
	case m.Unit.Measures(figure.Share), m.Unit.Measures(figure.Multiple):
		return c.expression.has("/")
	case c.printed && (m.Unit.Measures("area") || m.Unit.Measures("volume")):
		hasUnit = func(v *value) bool { return v.Unit.Measures("length") || m.Unit.Is(v.Unit) }
	}
	return slices.ContainsFunc(operands, hasUnit)
}

// isSimpleStep reports whether a sum only takes one figure from another, or tells how often one goes into another.
func (c *sum) isSimpleStep(r reading, m *mention) bool {
	if len(r.uses) != 2 || r.count() != 2 || m.isMoney() {
		return false
	}
	return c.expression.has("-/")
}

// isBorneOut reports whether the article has a figure for a reason of its own: it says it twice, or works on with it.
// A slip of the pen does neither.
func (calc *calculator) isBorneOut(c *sum, m *mention) bool {
	return calc.worksOnWith(c, m) || calc.isSaidAgain(m)
}

// isSaidAgain reports whether another sentence has a figure as a result too.
func (calc *calculator) isSaidAgain(m *mention) bool {
	saysItAgain := func(other *mention) bool {
		isAlike := other.Bare() || m.Bare() || other.sameUnit(m.value) && other.Per == m.Per
		isResult := other.how == None || other.how == BySum && (other.result != nil || other.origin != nil)
		return other.sentence != m.sentence && other.size == m.size && other.Role == figure.Claim && isResult && isAlike
	}
	return calc.article.hasFigure(calc.work, saysItAgain)
}

// worksOnWith reports whether a figure is an operand of a later sum than c, which comes to another of the article's.
func (calc *calculator) worksOnWith(c *sum, m *mention) bool {
	return calc.article.hasFigure(calc.work, func(result *mention) bool {
		if result.sentence.index < m.sentence.index || result.Value == nil || result.size == m.size {
			return false
		}
		return slices.ContainsFunc(result.sentence.sums, func(next *sum) bool {
			return calc.work.spend(1) && next != c && next.hasNumber(m) && next.comesTo(result, 0)
		})
	})
}
