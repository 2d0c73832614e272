package evidence

import (
	"slices"

	"batchwright/internal/text/figure"
)

// This file tells what a reader has before them when they come to a figure.

// hasInView reports whether a reader who comes to a figure has just met another: as a premise, in the same sentence
// or column, as a result earlier in the section, or in one of the four sentences before.
func (m *mention) hasInView(v *value) bool {
	s := m.sentence
	root := v.root()
	hasItsNumber := func(other *mention) bool { return other != m && other.size == v.size }
	switch {
	case v.isPremise(), s.statesAny(v), slices.ContainsFunc(s.figures, hasItsNumber):
		return true
	case m.sharesColumnWith(v):
		return root.fact == nil || m.isCalledDerived()
	case m.sharesTableWith(v):
		return false
	case root.mention != nil && root.mention.sentence.index <= s.index && root.mention.sentence.heading == s.heading:
		return true
	}
	if s.header != nil { // a row follows what leads to its table, and not the other rows
		s = s.header
	}
	const nearby = 4
	return s.statesAny(v) || s.follows(v, nearby)
}

// follows reports whether one of so many sentences before this one states a figure.
func (s *sentence) follows(v *value, reach int) bool {
	supposesSameCount := func(m *mention) bool {
		return m.how == Supposed && m.InWords() && m.Unit == nil && v.Unit == nil && m.size == v.size
	}
	for earlier := s.previous; earlier != nil && s.index-earlier.index <= reach; earlier = earlier.previous {
		if earlier.statesAny(v) || slices.ContainsFunc(earlier.figures, supposesSameCount) {
			return true
		}
	}
	return false
}

func (s *sentence) statesAny(values ...*value) bool {
	return slices.ContainsFunc(s.figures, func(m *mention) bool {
		return slices.ContainsFunc(values, func(v *value) bool { return m.root() == v.root() })
	})
}

// fewFacts is how many facts a sentence can cite, and still say by that what it is about.
const fewFacts = 3

func (s *sentence) cites(v *value) bool { return slices.Contains(s.cited, v.root().fact) }

// citesSourceOf reports whether the sentence cites the fact that has a figure, or the only one from which that figure
// is worked out.
func (s *sentence) citesSourceOf(v *value) bool {
	if m := v.root().mention; m != nil && m.result != nil && len(m.sentence.cited) == 1 {
		return slices.Contains(s.cited, m.sentence.cited[0])
	}
	return s.cites(v)
}

// speaksOf reports whether the sentence, or the one before it, names what a figure is about.
func (s *sentence) speaksOf(v *value) bool {
	about := v.root().in
	return s.shared(about) > 0 || s.previous != nil && s.previous.shared(about) > 0 ||
		v.Unit.Measures(figure.Share) && slices.ContainsFunc(withPeriods(nil, s.units()...), about.names)
}

// singlesOut reports whether the sentence names something that a fact has in its own words, and that the facts of some
// other figures lack.
func (s *sentence) singlesOut(f *fact, others []*value) bool {
	own := termsOf(s.Text)
	for term := range termsOf(f.Text) {
		isShared := slices.ContainsFunc(others, func(v *value) bool {
			other := v.root().fact
			return other != nil && other != f && other.terms()[term]
		})
		if own[term] && !isShared {
			return true
		}
	}
	return false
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
