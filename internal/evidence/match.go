package evidence

import (
	"iter"
	"slices"
	"strings"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/figure"
)

// A matcher compares the figures of an article with those of the cards, the brief and the spec.
type matcher struct {
	cards cardSet
	given func() []*value // the figures of Sources.Given, which are read when they are first needed
	work  *workLimit
}

// holds reports whether a source gives a figure of the article, in value and in unit.
func (mt *matcher) holds(m *mention, source *value) bool {
	if !mt.work.spend(1) || source.Role == figure.Label && m.Unit != nil || !m.Agrees(&source.Quantity) {
		return false
	}
	if m.Value == nil || source.Value == nil {
		return true
	}
	if source.Bare() && m.Unit != nil && !source.in.names(m.Unit) &&
		(source.Whole != nil || source.Role != figure.Claim) {
		return false // its heading gives another unit, or it is part of a name
	}
	if source.Bare() && !source.InWords() && m.Unit != nil && source.isInRow() &&
		slices.ContainsFunc(source.fact.values[:source.fact.own], func(v *value) bool { return v.kind() == m.kind() }) {
		return false // the row writes out the units of this kind, so a number without one counts something else
	}
	if m.Noun != "" && source.Noun != "" && m.Noun != source.Noun && mt.isOtherNoun(m.Noun, source) {
		return false
	}
	return mt.sameRate(m, source)
}

// isOtherNoun reports whether the cards count something else by a noun than the source does.
func (mt *matcher) isOtherNoun(noun string, source *value) bool {
	if source.Noun == "个" || !mt.cards.usesUnit(noun) || source.fact == nil {
		return false
	}
	return !source.in.terms()[stem(noun)] && !strings.Contains(source.in.text, noun) ||
		slices.ContainsFunc(source.fact.values, func(v *value) bool { return v.Noun == noun && v.size > 1 })
}

// sameRate reports whether a figure is per the same time as a source with its value, as far as either says so.
func (mt *matcher) sameRate(m *mention, source *value) bool {
	rate, own := m.Rate(), source.Rate()
	switch {
	case rate == nil || rate == own || m.Per != nil && source.Per != nil: // Agrees has compared the last
		return true
	case rate.Name == "day" && source.PerUnit.Measures("workday"):
		return true
	case m.Per == nil && m.sentence.calculatesWith(m.value): // the clause's period is that of the result
		return true
	case own != nil && !near(m.size, source.size) && m.Hedge == figure.Exact && m.Unit.Is(source.Unit): // converted
		return true
	case m.Per == nil:
		return own == nil || source.in.names(rate) || m.in.names(own)
	case source.in.names(rate):
		return own == nil || source.fact == nil ||
			!slices.ContainsFunc(source.fact.values, func(v *value) bool { return v.Rate() == rate })
	}
	// A card may say once, and not beside each price, that its prices are monthly.
	return own == nil && source.isMoney() && source.fact != nil && slices.Contains(source.fact.card.statedPeriods, rate) &&
		len(withPeriods(nil, source.in.units()...)) == 0
}

// valuesLike yields the figures of all facts that could be taken for m, those with its number first.
func (mt *matcher) valuesLike(m *mention) iter.Seq[*value] {
	return func(yield func(*value) bool) {
		for _, sameSize := range []bool{true, false} {
			for _, c := range mt.cards {
				values := c.byKind[m.kind()]
				if sameSize {
					values = c.bySize[m.size]
				}
				for _, v := range values {
					if (sameSize || v.size != m.size) && (!mt.work.spend(1) || !yield(v)) {
						return
					}
				}
			}
		}
	}
}

// anyFact returns the figure that gives m on the fact which is most like its sentence, or nil.
func (mt *matcher) anyFact(m *mention) *value {
	const enough = 20
	var found []*value
	for v := range mt.valuesLike(m) {
		if len(found) == enough || len(found) > 0 && v.size != m.size {
			break
		}
		if mt.holds(m, v) {
			found = append(found, v)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return slices.MaxFunc(found, func(a, b *value) int { return m.in.shared(a.in) - m.in.shared(b.in) })
}

// findFact accounts for a figure by a fact that its sentence cites, or by any if the program does the matching.
func (mt *matcher) findFact(m *mention) {
	s := m.sentence
	for _, exact := range []bool{true, false} {
		for _, f := range s.cited {
			for _, v := range f.values {
				if (v.size == m.size) == exact && mt.holds(m, v) {
					m.how = OnFact
					m.origin = v
					return
				}
			}
		}
	}
	if m.Role != figure.Claim {
		return
	}
	if s.byProgram {
		if v := mt.anyFact(m); v != nil {
			m.repeat(v)
			return
		}
	}
	if slices.ContainsFunc(s.cited, func(f *fact) bool { return f.implies(m) }) {
		m.how = OnFact
	}
}

// implies reports whether a fact gives a figure in other words: the $0 of "free", the "1 hour" of "per hour", or a date
// whose year is in the heading.
func (f *fact) implies(m *mention) bool {
	if m.size == 0 {
		// A row may say why in another cell, as "Included" does. In prose, a "no" is as often about something else.
		return nothings.in(f.Text) || m.sentence.header != nil && nothings.in(m.sentence.Text)
	}
	if m.Kind == figure.Date && len(m.Key) == len("2006-01-02") {
		has := func(key string) bool {
			return slices.ContainsFunc(f.values, func(v *value) bool { return v.Key == key })
		}
		return has(m.Key[:4]) && has(m.Key[5:])
	}
	return m.size == 1 && m.Unit != nil &&
		slices.ContainsFunc(f.values, func(v *value) bool { return m.Unit.Is(v.Rate()) || m.Unit.Is(v.PerUnit) })
}

// rival returns a figure that m seems to misstate: one that fits, on a fact that the sentence cites or speaks of, and
// which the sentence does not already give or calculate with.
func (mt *matcher) rival(m *mention, fits func(*value) bool) *value {
	s := m.sentence
	isRival := func(v *value) bool {
		gives := func(other *mention) bool { return other != m && other.origin != nil && mt.holds(other, v) }
		return v.Role != figure.Label && fits(v) && !slices.ContainsFunc(s.figures, gives)
	}
	for _, f := range s.cited {
		if i := slices.IndexFunc(f.values[:f.own], isRival); i >= 0 {
			return f.values[i]
		}
	}
	var best *value
	most := 1
	for v := range mt.valuesLike(m) {
		if isRival(v) && mt.work.spend(5) && s.shared(v.in) > most {
			best = v
			most = s.shared(v.in)
		}
	}
	return best
}

func (s *sentence) calculatesWith(v *value) bool {
	return slices.ContainsFunc(s.sums, func(c *sum) bool { return c.hasOperand(v) })
}

func (s *sentence) hasNumber(m *mention) bool {
	return slices.ContainsFunc(s.sums, func(c *sum) bool { return c.hasNumber(m) })
}

func (mt *matcher) contradictsFact(m *mention) bool {
	s := m.sentence
	if m.Bare() || len(m.unitNames()) == 0 || s.calculatesWith(m.value) || !mt.work.spend(200) {
		return false
	}
	// "A year", "half" and "both" are too common to hold against anyone.
	numeral := strings.EqualFold(m.Text, "one") || m.Text == "一"
	if m.InWords() && (m.size <= 1 && (!numeral || m.Unit == nil) || strings.EqualFold(m.Text, "both")) {
		return false
	}
	isRival := func(v *value) bool {
		if m.Unit == nil {
			return v.sameUnit(m.value) && v.size > 1 && s.shared(v.in) > 1
		}
		alike := v.sameUnit(m.value) || v.kind() == m.kind() && s.shared(v.in) > 1
		return alike && v.Role == figure.Claim && s.shared(v.in) > 0
	}
	if m.InWords() && mt.rival(m, isRival) == nil ||
		!m.InWords() && !slices.ContainsFunc(m.unitNames(), mt.cards.usesUnit) {
		return false
	}
	return mt.anyFact(m) == nil && m.example() == noExample
}

// isGiven reports whether the brief or the spec has a figure. Their "800 words" is no licence for 800 of anything else.
func (mt *matcher) isGiven(m *mention) bool {
	return slices.ContainsFunc(mt.given(), func(v *value) bool {
		otherNoun := m.Noun != "" && v.Noun != "" && m.Noun != v.Noun && !v.in.terms()[stem(m.Noun)] &&
			chars.IsCJK(chars.First(m.Noun)) == chars.IsCJK(chars.First(v.Noun))
		return !otherNoun && (m.Unit == nil || v.Unit != nil) && mt.holds(m, v)
	})
}

// defines reports whether a figure is one side of a unit's definition, as in "1 TB is 1,024 GB".
func (m *mention) defines() bool {
	return m.isConstant() && slices.ContainsFunc(m.sentence.figures, func(other *mention) bool {
		return other.isConstant() && !other.Unit.Is(m.Unit) && (m.size == 1 || other.size == 1) &&
			m.Agrees(&other.Quantity) &&
			(other.Role == figure.Claim || m.general)
	})
}

// spellsConstant reports whether a figure only tells how many of one period make another that its sentence names, as
// in "a year costs 12 times as much", and takes no fact's place.
func (mt *matcher) spellsConstant(m *mention) bool {
	if m.length() == nil && !m.Unit.Measures(figure.Multiple) && m.Noun != "time" {
		return false
	}
	s := m.sentence
	isSpelt := func(c constant) bool {
		smaller, larger := figure.UnitNamed(c.smaller), figure.UnitNamed(c.larger)
		return c.number == m.size && smaller.Measures(figure.Duration) && s.names(smaller) &&
			(s.names(larger) || s.calculatesWith(m.value))
	}
	return slices.ContainsFunc(constants, isSpelt) && mt.rival(m, m.sameUnit) == nil
}

// miscopies reports whether a figure has the number of a fact's, and a unit or a period that could be mistaken for its.
func (m *mention) miscopies(v *value) bool {
	if m.how != None || v.size != m.size || v.Unit == nil || m.Unit == nil {
		return false
	}
	isTime := func(v *value) bool { return v.Unit.Measures(figure.Duration) || v.Unit.Measures("workday") }
	if v.sameUnit(m.value) {
		return m.Per != nil && v.Rate() != nil && m.Per != v.Rate()
	}
	return v.kind() == m.kind() || isTime(v) && isTime(m.value)
}
