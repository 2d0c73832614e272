package evidence

import (
	"math"
	"math/big"

	"batchwright/internal/text/figure"
)

// nearestPower returns the value of a sum in the unit of the figure that it gives, which is a power of ten away.
func nearestPower(value *big.Rat, m *mention) *big.Rat {
	if value.Sign() == 0 || m.size == 0 {
		return value
	}
	return new(big.Rat).Mul(value, figure.PowerOfTen(int(math.Round(math.Log10(m.size/sizeOf(value))))))
}

// roundLike rounds a new exact value as a figure rounded the old one. It returns nil if that cannot be done.
func roundLike(m *mention, before, after *big.Rat) *big.Rat {
	if before.Sign()*after.Sign() < 0 {
		return nil
	}
	value := new(big.Rat).Abs(after)
	if m.Value.Sign() < 0 {
		value.Neg(value)
	}
	decimals, exact := value.FloatPrec()
	counts := m.Noun != "" || m.Bare() && m.result != nil && isCount(m.size)
	if m.Equals(before) && exact && (decimals <= 2 || m.result == nil) && (!counts || decimals == 0) {
		return value
	}
	if counts && m.result != nil && m.Hedge == figure.Exact {
		return nil // only the sentence says whether part of a seat counts
	}
	rounded := m.Quantity
	step := m.Step
	switch {
	case m.Equals(before):
		step = figure.PowerOfTen(-2)
	case m.Hedge != figure.Exact:
		step = m.RoundedTo()
	}
	for range 6 { // finer, until the rounding is near enough
		rounded.Value = roundTo(value, step, m.Hedge)
		if step.Cmp(rounded.Step) < 0 {
			rounded.Step = step
		}
		if rounded.Equals(value) || rounded.Rounds(value) || m.Hedge == figure.Exact && rounded.IsNearest(value) {
			return rounded.Value
		}
		step = new(big.Rat).Quo(step, big.NewRat(10, 1))
	}
	return nil
}

// roundTo rounds to a multiple of step: down for "over", up for "under", and otherwise to the nearest.
func roundTo(value, step *big.Rat, hedge figure.Hedge) *big.Rat {
	steps := new(big.Rat).Quo(new(big.Rat).Abs(value), step)
	if hedge == figure.Exact || hedge == figure.About {
		steps.Add(steps, big.NewRat(1, 2))
	}
	whole := new(big.Int).Quo(steps.Num(), steps.Denom())
	switch {
	case hedge == figure.Under:
		whole.Add(whole, big.NewInt(1))
	case hedge == figure.Over && steps.IsInt():
		whole.Sub(whole, big.NewInt(1))
	}
	rounded := new(big.Rat).Mul(new(big.Rat).SetInt(whole), step)
	if value.Sign() < 0 {
		rounded.Neg(rounded)
	}
	return rounded
}
