package evidence

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"batchwright/internal/text/figure"
)

// This file checks the units of a sum. Its operands are bare numbers, so each is read in every way that the figures
// with that number allow, and the sum is sound if one choice of readings gives the unit of the result. A constant is
// read as a conversion: multiplying dollars a month by 12 gives dollars a year, and never more dollars a month.
// Floating point is enough here, since it only compares units. The arithmetic itself is exact.

// exponents are those of money, data, length, mass, time, energy, charge, and any other dimension.
type exponents [8]int8

var exponentsOf = map[figure.Dimension]exponents{
	figure.Share: {}, figure.Multiple: {}, figure.Money: {1}, "data": {1: 1}, "length": {2: 1}, "area": {2: 2},
	"volume": {2: 3}, "mass": {3: 1}, figure.Duration: {4: 1}, "workday": {4: 1}, "frequency": {4: -1},
	"energy": {5: 1}, "power": {4: -1, 5: 1}, "charge": {6: 1}, "current": {4: -1, 6: 1}, "voltage": {5: 1, 6: -1},
}

// A reading is one way to understand a number in a sum.
type reading struct {
	exponents exponents
	scale     float64      // the size of its unit
	unknown   bool         // it comes from a bare number, so any unit fits
	loose     bool         // its units were not followed at all
	constant  bool         // it comes from constants alone
	share     bool         // it is a percentage or a ratio, which may be added to 1 or to 100
	converted float64      // the part of scale that constants contributed
	inexact   bool         // one of them was customary, such as 30 days in a month
	assumed   *figure.Unit // the period that it takes an operand to be per, although the text does not say so
	uses      []use
}

// A use says what one number of a sum stands for.
type use struct {
	number *expression
	source *value  // a figure; or
	result *sum    // the result of another sum; or neither, for a constant
	offset float64 // the number is offset plus a multiple of the source: 0.8 is 1 less 20%
}

var (
	plainNumber = reading{scale: 1, converted: 1}
	unknownUnit = reading{scale: 1, converted: 1, unknown: true}
)

func unitReading(u *figure.Unit) reading {
	r := plainNumber
	r.scale = sizeOf(u.Size)
	r.share = u.Measures(figure.Share)
	var known bool
	r.exponents, known = exponentsOf[u.Dimension]
	switch {
	case !known:
		r.exponents[len(r.exponents)-1] = 1
		r.scale *= ownScale(string(u.Dimension))
	case u.Dimension == "workday":
		r.scale = 86400
	}
	if u.Name == "°F" {
		r.scale *= 5.0 / 9
	}
	return r
}

// ownScale gives a rare dimension a scale that no conversion leads to from another's.
func ownScale(name string) float64 { return 1.1 + float64(hashOf(name)%7919)/1009 }

// times returns the reading of a product, or of a quotient if sign is -1.
func (r reading) times(other reading, sign int8) reading {
	like := r.exponents == other.exponents || r.unknown || other.unknown
	for i, n := range other.exponents {
		r.exponents[i] += sign * n
	}
	r.scale *= math.Pow(other.scale, float64(sign))
	r.converted *= math.Pow(other.converted, float64(sign))
	r.share = sign < 0 && like && !other.constant ||
		r.share && (other.share || other.constant) ||
		r.constant && other.share
	r.unknown = r.unknown || other.unknown
	r.constant = r.constant && other.constant
	r.inexact = r.inexact || other.inexact
	r.uses = slices.Concat(r.uses, other.uses)
	return r
}

// plus returns the reading of a sum or a difference, if the two can be added.
func (r reading) plus(other reading) (reading, bool) {
	uses := slices.Concat(r.uses, other.uses)
	if r.constant || r.unknown && !other.constant {
		r, other = other, r
	}
	alike := r.exponents == other.exponents && near(r.scale, other.scale)
	switch {
	case r.constant:
		return r, false
	case other.constant:
		alike = r.share && (alike || r.unknown) && (near(other.scale, 1) || near(other.scale, 0.01))
	case other.unknown:
		alike = near(other.converted, 1) || near(other.converted, r.converted) || !r.unknown
	}
	r.inexact = r.inexact || other.inexact
	r.uses = uses
	return r, alike
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Max(math.Abs(a), math.Abs(b)) }

// maxReadings bounds the readings that are kept for one part of a sum.
const maxReadings = 40

// withReading adds a reading, unless the list has one with the same unit.
func withReading(list []reading, r reading) []reading {
	if len(list) >= maxReadings || slices.ContainsFunc(list, func(other reading) bool {
		return r.exponents == other.exponents && near(r.scale, other.scale) && r.unknown == other.unknown &&
			r.constant == other.constant && r.share == other.share && r.inexact == other.inexact &&
			r.assumed == other.assumed
	}) {
		return list
	}
	return append(list, r)
}

// readingsOf returns the units that a figure can have. Prose leaves out much: a price may be per any of the periods
// without saying so, or per a unit that its passage names.
func readingsOf(v *value, periods []*figure.Unit) []reading {
	var readings []reading
	switch {
	case v.Kind == figure.Year:
		readings = []reading{unitReading(figure.UnitNamed("year"))}
		if strings.HasSuffix(v.Key, "00") { // 2000 is as often an amount
			readings = append(readings, unknownUnit)
		}
		return readings
	case v.Unit != nil:
		for _, u := range v.Unit.Meanings() {
			readings = withReading(readings, unitReading(u))
		}
	case v.length() != nil:
		return []reading{plainNumber, unitReading(v.length())}
	case v.Noun != "" && v.nounGuessed:
		readings = []reading{plainNumber, unknownUnit}
	case v.Noun != "" || v.InWords():
		readings = []reading{plainNumber}
	default:
		return []reading{unknownUnit}
	}
	perUnit := v.PerUnit
	if perUnit == nil && v.isMoney() {
		perUnit = v.in.perUnit()
	}
	if perUnit != nil && !perUnit.Is(v.Unit) {
		for _, r := range slices.Clone(readings) {
			for _, meaning := range perUnit.Meanings() {
				readings = withReading(readings, r.times(unitReading(meaning), -1))
			}
		}
	}
	var rates []reading
	if v.Per == nil || v.Unit.Measures(figure.Share) { // 0.3% a year of a balance is simply an amount, too
		rates = readings
	}
	if v.Per == nil && v.fact != nil { // a monthly price that is taken as a plain amount is still that of a month
		rates = slices.Clone(rates)
		for i := range rates {
			rates[i].assumed = v.Period
		}
	}
	if v.Per != nil {
		periods = []*figure.Unit{v.Per}
	} else if v.Unit.Measures(figure.Duration) || v.Unit.Measures(figure.Share) || v.InWords() && v.Unit == nil {
		periods = withPeriods(nil, v.Period)
	}
	for _, r := range readings {
		for _, period := range periods {
			rate := r.times(unitReading(period), -1)
			rate.share = r.share
			if period != v.Rate() {
				rate.assumed = period
			}
			rates = withReading(rates, rate)
		}
	}
	return rates
}

// A constant is a number that a sum may use although no fact gives it: there are so many of the smaller unit in the
// larger one.
type constant struct {
	number          float64
	smaller, larger string
}

var constants = []constant{
	{60, "s", "min"}, {60, "min", "h"}, {3600, "s", "h"}, {24, "h", "day"}, {1440, "min", "day"}, {86400, "s", "day"},
	{7, "day", "week"}, {168, "h", "week"}, {30, "day", "month"}, {31, "day", "month"}, {720, "h", "month"},
	{730, "h", "month"}, {4, "week", "month"}, {3, "month", "quarter"}, {4, "quarter", "year"}, {12, "month", "year"},
	{52, "week", "year"}, {365, "day", "year"}, {366, "day", "year"}, {360, "day", "year"}, {8760, "h", "year"},
	{8, "bit", "B"}, {1024, "MB", "GB"}, {1048576, "MB", "TB"}, {12, "inch", "ft"}, {16, "oz", "lb"}, {2, "斤", "kg"},
	{2.54, "cm", "inch"}, {25.4, "mm", "inch"}, {1.609, "km", "mile"}, {1.609344, "km", "mile"}, {2.2, "lb", "kg"},
}

// constantReadings returns the readings of a number as a constant. A conversion must be of a dimension that the sum
// deals in.
func constantReadings(number float64, dimensions []figure.Dimension, named []*figure.Unit) (readings []reading) {
	if power := math.Log10(number); number == 1 || number >= 100 && number <= 1e12 && near(power, math.Round(power)) {
		readings = append(readings, reading{scale: 1 / number, converted: 1 / number, constant: true})
	}
	for _, c := range constants {
		if c.number != number {
			continue
		}
		smaller, larger := figure.UnitNamed(c.smaller), figure.UnitNamed(c.larger)
		if !slices.Contains(dimensions, smaller.Dimension) {
			continue
		}
		scale := unitReading(smaller).scale / unitReading(larger).scale
		readings = withReading(
			readings,
			reading{scale: scale, converted: scale, constant: true, inexact: !near(scale*number, 1)},
		)
		if smaller.Measures(figure.Duration) && slices.Contains(named, larger) { // the 12 months of "a year"
			readings = withReading(readings, unitReading(smaller))
		}
	}
	return readings
}

// isConstant reports whether a figure only spells out a constant, as "12 months" and "1,024 MB" do.
func (v *value) isConstant() bool {
	unit := cmp.Or(v.Unit, v.length())
	if unit == nil || v.Per != nil || v.isMoney() {
		return false
	}
	return v.size == 1 || v.size == 100 && unit.Name == "%" ||
		(v.size == 1000 || v.size == 1024) && unit.Measures("data") ||
		slices.ContainsFunc(constants, func(c constant) bool { return c.number == v.size && c.smaller == unit.Name })
}

// powerBetween returns the power of ten that turns a result with this reading into the unit of a target, if any does.
func (r reading) powerBetween(target reading) (int, bool) {
	power := math.Log10(r.scale / target.scale)
	rounded := math.Round(power)
	if r.exponents != target.exponents || !(math.Abs(power-rounded) < 1e-7) || math.Abs(rounded) > 15 {
		return 0, false
	}
	// Customary constants are a little off, so 31/30 or 1024/1000 would otherwise pass for no change of unit.
	if r.inexact && (rounded != 0 || 0.5 < r.converted && r.converted < 1.9) {
		return 0, false
	}
	return int(rounded), true
}
