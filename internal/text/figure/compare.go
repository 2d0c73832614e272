package figure

import (
	"math/big"
	"slices"
	"strings"

	"batchwright/internal/text/chars"
)

// Agrees reports whether q says what source says, in value and in unit: exactly, by a conversion of units, or by a
// rounding that q states. A side that names no unit agrees with any unit but a share. Nouns are not compared, since
// "seats" and "users" may be the same thing, but a count agrees with no unit of measure.
func (q *Quantity) Agrees(source *Quantity) bool {
	if q.Whole != nil && q.Whole.Agrees(source) || source.Whole != nil && q.Agrees(source.Whole) {
		return true
	}
	switch {
	case q.Kind == Date || source.Kind == Date:
		return source.Kind == Date && isPartOfDate(q, source.Key)
	case q.Value == nil || source.Value == nil:
		return q.Key == source.Key
	case q.Kind == Year || source.Kind == Year:
		return q.Key == source.Key &&
			(q.Unit == nil && source.Unit == nil || q.Kind == Year && strings.HasSuffix(q.Key, "00"))
	}
	if q.Unit.Measures(Temperature) && source.Unit.Measures(Temperature) && q.Unit.Is(source.Unit) &&
		q.Value.Sign() != source.Value.Sign() {
		return false
	}
	converted := q.Unit != nil && source.Unit != nil && !q.Unit.Is(source.Unit)
	for _, value := range source.In(q) {
		// Miles never come out even in kilometres, so a conversion may stop at its last digit.
		if q.Equals(value) ||
			converted && q.IsNearest(value) && !q.Unit.Measures(Share) && !isMetricStep(value, source.Value) {
			return true
		}
		// A limit is not rounded: "under 50" misstates "under 45".
		// Nor does "over 4 months" round 135 days, since it as often means "during".
		during := q.Hedge == Over && converted && q.Unit.Measures(Duration)
		if (source.Hedge == Exact || source.Hedge == About) && !during && q.Rounds(value) {
			return true
		}
	}
	return false
}

// isMetricStep reports whether two values differ only by a power of ten.
func isMetricStep(a, b *big.Rat) bool {
	if b.Sign() == 0 {
		return false
	}
	ratio := strings.TrimRight(new(big.Rat).Quo(a, b).RatString(), "0")
	return ratio == "1" || ratio == "1/1"
}

func isPartOfDate(q *Quantity, date string) bool {
	switch {
	case q.Kind == Date:
		return q.Key == date || len(date) == len("2006-01-02") && (q.Key == date[:7] || q.Key == date[5:])
	case q.Kind == Year, q.Bare() && len(q.Key) == len("2006"):
		return strings.HasPrefix(date, q.Key+"-")
	}
	return q.Bare() && len(date) != len("2006-01") && strings.TrimLeft(date[len(date)-2:], "0") == q.Key
}

// In returns the value of q in the unit of other. There is none if the units do not convert, and there may be several:
// a terabyte is 1000 gigabytes or 1024.
func (q *Quantity) In(other *Quantity) []*big.Rat {
	var values []*big.Rat
	switch {
	case q.Value == nil:
		return nil
	case q.Unit != nil && other.Unit != nil:
		values = q.As(other.Unit)
	case q.Unit == nil && other.Unit == nil:
		values = []*big.Rat{q.Value}
	case q.Unit.Measures(Multiple), other.Unit.Measures(Multiple):
		if q.Noun == "" && other.Noun == "" || q.Noun == "time" || other.Noun == "time" {
			values = []*big.Rat{q.Value}
		}
	case q.Noun == "" && other.Noun == "" && !other.Unit.Measures(Share):
		values = []*big.Rat{q.Value}
	}
	if q.PerUnit != nil && other.PerUnit != nil {
		values = convertRate(values, q.PerUnit, other.PerUnit)
	}
	if per := q.Rate(); per != nil && other.Rate() != nil {
		converted := convertRate(values, per, other.Rate())
		if q.Per != nil && other.Per != nil {
			return converted
		}
		if per != other.Rate() {
			return append(slices.Clone(values), converted...)
		}
	}
	return values
}

// Rate returns the time that q is per, or may be per.
func (q *Quantity) Rate() *Unit {
	if q.Per != nil {
		return q.Per
	}
	return q.Period
}

// As returns the values that q can have in a unit.
func (q *Quantity) As(u *Unit) []*big.Rat {
	if q.Unit.Is(u) {
		return []*big.Rat{q.Value}
	}
	var values []*big.Rat
	for _, from := range q.Unit.Meanings() {
		for _, to := range u.Meanings() {
			if (len(from.others) == 0 || from.Dimension != Temperature) &&
				(len(to.others) == 0 || to.Dimension != Temperature) {
				values = append(values, convert(q.Value, from, to)...)
			}
		}
	}
	if len(values) > 0 && (q.Unit.Name == "折" || u.Name == "折") { // 八折 is 20% off
		values = append(values, new(big.Rat).Sub(new(big.Rat).Inv(u.Size), values[0]))
	}
	return values
}

func convertRate(values []*big.Rat, from, to *Unit) (converted []*big.Rat) {
	for _, value := range values {
		converted = append(converted, convert(value, to, from)...)
	}
	return converted
}

// convert returns a value in another unit, by the exact sizes and then by the customary ones.
func convert(value *big.Rat, from, to *Unit) []*big.Rat {
	switch {
	case from == to:
		return []*big.Rat{value}
	case from.Dimension != to.Dimension, from.Dimension == Money && from.Name != "cent" && to.Name != "cent":
		return nil
	case from.Name == "°C" && to.Name == "°F":
		scaled := new(big.Rat).Mul(value, big.NewRat(9, 5))
		return []*big.Rat{scaled.Add(scaled, big.NewRat(32, 1))}
	case from.Name == "°F" && to.Name == "°C":
		shifted := new(big.Rat).Sub(value, big.NewRat(32, 1))
		return []*big.Rat{shifted.Mul(shifted, big.NewRat(5, 9))}
	}
	exact := new(big.Rat).Mul(value, from.Size)
	exact.Quo(exact, to.Size)
	customary := new(big.Rat).Mul(value, from.customary)
	customary.Quo(customary, to.customary)
	yearsAndMonths := from.Name == "year" && to.Name == "month" || from.Name == "month" && to.Name == "year"
	if exact.Cmp(customary) == 0 || yearsAndMonths {
		return []*big.Rat{exact}
	}
	return []*big.Rat{exact, customary}
}

// Equals reports whether q has a value, whatever its sign: prose says "20% less" for -20%.
func (q *Quantity) Equals(value *big.Rat) bool {
	return q.Value.Num().CmpAbs(value.Num()) == 0 && q.Value.Denom().Cmp(value.Denom()) == 0
}

// miss returns by how much value is larger than q, signs aside, and whether that is within a share of value.
func (q *Quantity) miss(value *big.Rat, oneIn int64) (*big.Rat, bool) {
	size := new(big.Rat).Abs(value)
	miss := new(big.Rat).Sub(size, new(big.Rat).Abs(q.Value))
	return miss, new(big.Rat).Abs(miss).Cmp(size.Quo(size, big.NewRat(oneIn, 1))) <= 0
}

func withinHalf(miss, step *big.Rat) bool {
	twice := new(big.Rat).Add(miss, miss)
	return twice.Abs(twice).Cmp(step) <= 0
}

// IsNearest reports whether q is value to the last digit that q shows, and is off by a twentieth at most.
func (q *Quantity) IsNearest(value *big.Rat) bool {
	miss, near := q.miss(value, 20)
	return near && withinHalf(miss, q.Step)
}

// Rounds reports whether q is value rounded as its hedge says. "About 400" rounds 417, as "over 400" does, but
// "about 430" does not. No rounding may be off by more than a tenth, or a fifth if it says in which direction.
func (q *Quantity) Rounds(value *big.Rat) bool {
	switch q.Hedge {
	case About:
		miss, near := q.miss(value, 10)
		return near && withinHalf(miss, q.RoundedTo())
	case Over:
		miss, near := q.miss(value, 5)
		near = near || chars.IsCJK(chars.First(q.Text)) // 一百多 is anything short of two hundred
		return near && miss.Sign() > 0 && miss.Cmp(q.RoundedTo()) < 0
	case Under:
		miss, near := q.miss(value, 5)
		return near && miss.Sign() < 0 && miss.Neg(miss).Cmp(q.RoundedTo()) < 0
	}
	return false
}

// RoundedTo returns the place of the last digit of q that is not a trailing zero: 1000 for 33,000.
func (q *Quantity) RoundedTo() *big.Rat {
	if q.Unit != nil && q.Unit.Name == "fraction" {
		return big.NewRat(1, 10)
	}
	step := q.Step
	if q.Value.Sign() == 0 || step.Cmp(q.Magnitude) < 0 {
		return step
	}
	for {
		next := new(big.Rat).Mul(step, big.NewRat(10, 1))
		if !new(big.Rat).Quo(q.Value, next).IsInt() {
			return step
		}
		step = next
	}
}
