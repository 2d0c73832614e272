package evidence

import (
	"fmt"
	"slices"

	"batchwright/internal/text/figure"
)

// A diagnoser words the reason why a figure is left over, once its judge has tried every way to account for it.
type diagnoser struct {
	article    *article
	cards      cardSet
	matcher    *matcher
	exemptions *exemptions
	calculator *calculator
	work       *workLimit
}

// diagnose says why a figure is left over, and whether the account is merely incomplete.
func (d *diagnoser) diagnose(m *mention) (reason string, incomplete bool) {
	reason, incomplete = d.whyLeftOver(m)
	return reason, incomplete && !m.sentence.byProgram
}

func (d *diagnoser) whyLeftOver(m *mention) (reason string, incomplete bool) {
	s := m.sentence
	if m.misprinted {
		return fmt.Sprintf(
			"is printed as the result of %s, which comes to %s",
			m.awaits.expression,
			decimal(m.awaits.value),
		), false
	}
	if v := d.matcher.anyFact(m); v != nil && (len(s.cited) == 0 || !d.contradictsCited(m, v)) {
		return "is on " + d.cards.markOf(v.fact) + ", which the sentence does not cite", true
	}
	if s.isCrowded() || !d.work.spend(500) {
		return "is on no fact, and stands among too many figures to look for a sum", false
	}
	if m.awaits != nil {
		return d.whyNot(m.awaits, m)
	}
	if !s.byProgram {
		if d.mayBeWorkedOut(m) {
			return "is on no fact; if it is worked out, its sum is missing", true
		}
		if !m.supposed && d.exemptions.whyNotSupposed(m) == "" {
			return "is on no fact; it stands in an example, but is not listed as supposed", true
		}
	}
	switch {
	case m.supposed && !m.general:
		return d.exemptions.whyNotSupposed(m), d.exemptions.whyNotGeneral(m) == "" && m.isAdvice()
	case m.general:
		return d.exemptions.whyNotGeneral(m), false
	}
	if v := d.matcher.rival(m, func(v *value) bool { return m.Value != nil && v.size == m.size }); v != nil {
		return "differs in its unit from " + quote(v), false
	}
	claimsSameUnit := func(v *value) bool { return v.sameUnit(m.value) && v.Role == figure.Claim && !v.Bare() }
	if v := d.matcher.rival(m, claimsSameUnit); v != nil {
		return "is on no fact, and differs from " + quote(v), false
	}
	if !s.byProgram && d.exemptions.whyNotGeneral(m) == "" {
		return "is on no fact, and is not listed as general", true
	}
	return "is on no fact, and no sum gives it", false
}

// awaitsOperand reports whether a figure's sum comes to it, and has an operand in the same sentence whose account
// is incomplete. The figure cannot be judged before that one.
func (m *mention) awaitsOperand() bool {
	c := m.awaits
	if !m.hasRightSum() || m.misprinted || m.sentence.isCrowded() {
		return false
	}
	return slices.ContainsFunc(m.sentence.figures, func(other *mention) bool {
		return other.isLeftOver() && other.incomplete && c.hasOperand(other.value)
	})
}

// contradictsCited reports whether a cited fact has another figure in m's place, and is more like the sentence than
// the fact that has m's. The sentence then most likely gives one product's figure for another's.
func (d *diagnoser) contradictsCited(m *mention, elsewhere *value) bool {
	isCited := func(v *value) bool { return v.sameUnit(m.value) && slices.Contains(m.sentence.cited, v.fact) }
	rival := d.matcher.rival(m, isCited)
	return rival != nil && m.in.shared(rival.in) > m.in.shared(elsewhere.in)
}

// mayBeAccounted reports whether a leftover figure would hold if the reviewer only said so.
func (d *diagnoser) mayBeAccounted(m *mention) bool {
	return d.work.spend(50) &&
		(d.matcher.anyFact(m) != nil || d.exemptions.whyNotSupposed(m) == "" || d.exemptions.whyNotGeneral(m) == "")
}

// mayBeWorkedOut looks for a simple sum that the reviewer may have left out, of figures in and just before m's sentence and
// on its facts.
func (d *diagnoser) mayBeWorkedOut(m *mention) bool {
	const most = 10
	if m.Kind != figure.Number {
		return false
	}
	var operands []*value
	s := m.sentence
	for at, n := s, 0; at != nil && n < 3; at, n = at.previous, n+1 {
		for _, other := range at.figures[:min(len(at.figures), most)] {
			if other != m && other.Value != nil && (other.how != None || other.Role == figure.Possible) {
				operands = append(operands, other.value)
			}
		}
	}
	for _, f := range s.cited {
		operands = append(operands, f.values[:min(f.own, most)]...)
	}
	var numbers []float64
	for _, v := range operands {
		isOfUse := v.size > 0 && v.size != 1 && v.size != m.size
		if isOfUse && v.Kind == figure.Number && v.Role != figure.Label && len(numbers) < most {
			numbers = appendNew(numbers, v.size)
		}
	}
	for _, text := range simpleSums(numbers, m.size) {
		if !d.work.spend(500) {
			break
		}
		c := newSum(s, text)
		d.calculator.resolve(c, false)
		if _, ok := d.calculator.yields(c, m); ok {
			return true
		}
	}
	return false
}

// simpleSums returns the usual sums of up to three numbers that come near a result.
func simpleSums(numbers []float64, result float64) (sums []string) {
	try := func(value float64, format string, args ...any) {
		if value > result*0.98 && value < result*1.02 && len(sums) < 20 {
			sums = append(sums, fmt.Sprintf(format, args...))
		}
	}
	for _, a := range numbers {
		for _, b := range slices.Concat(numbers, []float64{12, 30, 365, 24, 60, 7}) {
			try(a*b, "%f*%f", a, b)
			try(a/b, "%f/%f", a, b)
			try(a+b, "%f+%f", a, b)
			try(a-b, "%f-%f", a, b)
			try(a*b/100, "%f*%f/100", a, b)
			try(a*(1-b/100), "%f*(100-%f)/100", a, b)
			try(a/b*100, "%f/%f*100", a, b)
			try((a-b)/a*100, "(%f-%f)/%f*100", a, b, a)
			try((a-b)/b*100, "(%f-%f)/%f*100", a, b, b)
			for _, c := range numbers {
				try(a*b*c, "%f*%f*%f", a, b, c)
				try(a*b+c, "%f*%f+%f", a, b, c)
				try(a*b-c, "%f*%f-%f", a, b, c)
				try((a-c)*b, "(%f-%f)*%f", a, c, b)
			}
		}
	}
	return sums
}

// whyNot says why a sum that claims a figure does not give it, and whether the account is merely incomplete.
func (d *diagnoser) whyNot(c *sum, m *mention) (reason string, incomplete bool) {
	if c.err != nil {
		return fmt.Sprintf("rests on the sum %.60q, which %v", c.text, c.err), true
	}
	rests := "rests on the sum " + c.expression.String()
	switch {
	case !c.comesTo(m, 0) && !c.comesTo(m, m.writtenPower()):
		return rests + ", which comes to " + decimal(c.value), false
	case c.refusal != "":
		return rests + ", " + c.refusal, false
	}
	missing := c.missing
	wider := *c
	d.calculator.resolve(&wider, true)
	if r, ok := d.calculator.yields(&wider, m); ok {
		for _, u := range r.uses {
			if u.source != nil && u.source.fact != nil && !slices.Contains(c.sentence.cited, u.source.fact) {
				return fmt.Sprintf("%s, whose %s is on %s, which the sentence does not cite", rests, u.number,
					d.cards.markOf(u.source.fact)), true
			}
		}
	}
	if missing == nil {
		return rests + ", whose units do not give this figure's", false
	}
	inExample := slices.ContainsFunc(d.article.withFigures, func(s *sentence) bool {
		return slices.ContainsFunc(s.figures, func(other *mention) bool {
			return other.how == None && other != m && near(other.size, sizeOf(missing.number)) && d.mayBeAccounted(other)
		})
	})
	return fmt.Sprintf("%s, in which nothing accounts for %s", rests, decimal(missing.number)), inExample
}
