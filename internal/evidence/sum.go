package evidence

import (
	"math"
	"math/big"
	"slices"

	"batchwright/internal/text/figure"
)

// maxSums bounds the sums of one sentence.
const maxSums = 24

// A sum is one calculation, which a reviewer gave for a sentence or which the sentence prints.
type sum struct {
	sentence   *sentence
	text       string
	expression *expression
	value      *big.Rat
	stated     *token // the result that the reviewer gave, if any
	err        error  // why it has no value
	recalled   bool   // it comes from an earlier record
	printed    bool

	readings []reading      // of its result, once every operand is accounted for and the units agree
	periods  []*figure.Unit // the times that its operands are per
	missing  *expression    // the first operand that nothing accounts for
	refusal  string         // why it does not give a figure that has its value

	isSound       bool     // it has had readings, and is in its calculator's list
	isLoose       bool     // it has had a loose reading, on which other sums may rest
	usedByAnother bool     // another sum that gives a figure uses its result
	visiting      bool     // guards a walk through the sums that it uses
	gives         *mention // the first figure that it accounts for
	reading       reading  // the one by which it does
}

func newSum(s *sentence, text string) *sum {
	c := &sum{sentence: s, text: text}
	c.expression, c.stated, c.err = parseSum(text)
	if c.err == nil {
		c.value, c.err = c.expression.evaluate()
	}
	return c
}

func (c *sum) String() string { return c.expression.String() + "=" + decimal(c.value) }

func sizeOf(number *big.Rat) float64 {
	const exactBits = 53
	if number.IsInt() && number.Num().BitLen() <= exactBits { // much faster
		return math.Abs(float64(number.Num().Int64()))
	}
	if number.Num().BitLen() <= exactBits && number.Denom().BitLen() <= exactBits {
		return math.Abs(float64(number.Num().Int64()) / float64(number.Denom().Int64()))
	}
	size, _ := number.Float64() // the nearest will do
	return math.Abs(size)
}

// hasOperand reports whether one of the sum's numbers can stand for a figure.
func (c *sum) hasOperand(v *value) bool {
	return c.err == nil && slices.ContainsFunc(c.expression.numbers(), func(n *expression) bool {
		_, _, ok := v.standsAs(sizeOf(n.number))
		return ok
	})
}

// hasNumber reports whether one of the sum's numbers is a figure as it is written.
func (c *sum) hasNumber(m *mention) bool {
	return c.err == nil && m.Value != nil &&
		slices.ContainsFunc(c.expression.numbers(), func(n *expression) bool { return m.Equals(n.number) })
}

// claims reports whether the sum is offered as the source of a figure, rightly or not.
func (c *sum) claims(m *mention) bool {
	return m.Value != nil && !c.hasOperand(m.value) &&
		(c.value != nil && (c.comesTo(m, 0) || c.comesTo(m, m.writtenPower())) ||
			c.stated != nil && (m.Equals(c.stated.number) ||
				c.stated.percent && near(m.size, 100*sizeOf(c.stated.number))))
}

// writtenPower returns the power of ten that a sum may leave to the way in which its result is written: 2 for a
// percentage or cents, and 6 for "million".
func (v *value) writtenPower() int {
	if v.Unit.Measures(figure.Share) || v.Unit != nil && v.Unit.Name == "cent" {
		return 2
	}
	return int(math.Round(math.Log10(sizeOf(v.Magnitude))))
}

// comesTo reports whether a figure is the sum's value times a power of ten: exactly, as a stated rounding, or to its
// last digit where the exact result would be unwieldy.
func (c *sum) comesTo(m *mention, power int) bool {
	if size := sizeOf(c.value) * math.Pow10(power); math.Abs(size-m.size) > size/4+1 {
		return false
	}
	value := new(big.Rat).Mul(c.value, figure.PowerOfTen(power))
	if m.Equals(value) || m.Rounds(value) {
		return true
	}
	divides := c.expression.has("/^")
	isWholeThings := (m.Unit == nil || m.Unit.Measures(figure.Duration) || m.Unit.Measures("workday")) && m.Step.IsInt()
	if divides && isWholeThings && m.Value.IsInt() && math.Abs(sizeOf(value)-m.size) < 1 {
		return true // 12.5 seats are 12 that can be paid for, or 13 that are needed
	}
	hasDecimals := m.Step.Cmp(m.Magnitude) < 0
	if divides && m.size != 0 && sizeOf(m.Step) <= 0.01 { // 0.027 to two decimals is 0.03
		off := math.Abs(sizeOf(value) - m.size)
		return off <= sizeOf(m.Step)/2 || near(off, sizeOf(m.Step)/2) // 0.225 is 0.23, whatever floating point makes of it
	}
	return (divides || hasDecimals) && m.IsNearest(value)
}

// standsAs reports whether a number in a sum can stand for the figure: as it is, without its magnitude, in another
// unit, or as what a percentage leaves or makes. The factor turns the figure's unit into the number's.
func (v *value) standsAs(number float64) (factor, offset float64, ok bool) {
	switch {
	case v.Value == nil:
		return 0, 0, false
	case near(number, v.size):
		return 1, 0, true
	case v.size == 0 || number == 0:
		return 0, 0, false
	case near(number*sizeOf(v.Magnitude), v.size):
		return v.size / number, 0, true
	case v.Whole != nil && near(number, sizeOf(v.Whole.Value)) && v.Whole.Unit == v.Unit:
		return 1, 0, true
	case v.Bare() && near(number*100, v.size) && v.in.names(figure.UnitNamed("%")):
		return v.size / number, 0, true
	case v.Unit == figure.UnitNamed("fraction") && near(number*v.size, 1): // half is "/2"
		return 1, 0, true
	case v.Unit == nil || v.isMoney() && v.Unit.Name != "cent" || v.Unit.Measures(figure.Temperature):
		return 0, 0, false
	}
	own := sizeOf(v.Unit.Size)
	if v.Unit.Measures(figure.Share) {
		share := v.size * own
		for _, whole := range []float64{1, 100} {
			if near(number, whole*share) {
				return 1 / whole / own, 0, true
			}
			if near(number, whole*(1-share)) || near(number, whole*(1+share)) {
				return 1 / whole / own, whole, true
			}
		}
		return 0, 0, false
	}
	for _, u := range v.Unit.Siblings() {
		factor := sizeOf(u.Size) / own
		if ratio := number * factor / v.size; ratio > 0.9 && ratio < 1.1 &&
			slices.ContainsFunc(v.As(u), func(converted *big.Rat) bool { return near(sizeOf(converted), number) }) {
			return factor, 0, true
		}
	}
	return 0, 0, false
}

// statesItsValue reports whether the result that the reviewer gave is right to its last digit.
func (c *sum) statesItsValue() bool {
	off := new(big.Rat).Sub(new(big.Rat).Abs(c.value), c.stated.number)
	return sizeOf(off) <= sizeOf(c.stated.step)/2 && sizeOf(off) <= sizeOf(c.value)/20
}

// hasRightSum reports whether the sum that claims a figure does come to it, whatever its operands rest on.
func (m *mention) hasRightSum() bool {
	return m.awaits != nil && m.awaits.err == nil && m.awaits.comesTo(m, 0)
}
