package evidence

import (
	"math/big"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"batchwright/internal/text/figure"
)

// operatorWords are what can stand between two figures of a printed sum. Longer ones come first.
var operatorWords = strings.NewReplacer(
	" multiplied by ", " * ", " divided by ", " / ", " times ", " * ", " plus ", " + ", " minus ", " - ", " x ", " * ",
	" is equal to ", " = ", " equals ", " = ", " comes to ", " : ", " makes ", " : ", " gives ", " : ", " is ", " : ",
	"乘以", "*", "除以", "/", "加上", "+", "减去", "-", "乘", "*", "加", "+", "减", "-", "约等于", "=", "等于", "=", "得", ":",
	"×", "*", "÷", "/", "−", "-", "–", "-", "≈", "=", "\n", " : ", "[", "(", "]", ")",
)

// A link is what stands between two figures of a printed sum.
type link struct {
	text     string // brackets and one operator; "=" for a sign of equality, and ":" for a word that may be one
	operator byte
	doubtful bool // it may be a range or a date
	bare     bool // it is a hyphen or a dash alone
}

// readLink reads the text between two figures. The operator is 0 if they are not part of one sum.
func readLink(between string) (l link) {
	const mostWords = 4
	if len(between) > 60 || strings.ContainsAny(between, ",;:。") {
		return l
	}
	if strings.TrimSpace(between) == "x" {
		between = "*"
	}
	l.doubtful = between == "-" || between == "–" || between == "/"
	l.bare = l.doubtful && between != "/"
	text := operatorWords.Replace(between)
	for i := range len(text) {
		c := text[i]
		inWord := (c == '/' || c == '-') && i+1 < len(text) && unicode.Is(unicode.Latin, rune(text[i+1])) &&
			text[i+1] < utf8.RuneSelf
		switch {
		case c == '(' || c == ')':
			l.text += string(c)
		case strings.IndexByte("+-*/^=:", c) < 0 || inWord:
		case l.operator != 0:
			return link{}
		default:
			l.operator = c
			l.text += string(c)
		}
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("+-*/^=:() ", r) })
	if len(words) > mostWords || len(strings.Join(words, "")) > 30 {
		return link{}
	}
	l.doubtful = l.doubtful || len(words) > 2 || slices.ContainsFunc(words, figure.IsFunctionWord) && l.operator != '='
	if l.text == "(" && len(words) == 0 { // $480 ($40 × 12)
		return link{text: ":", operator: ':'}
	}
	return l
}

// mayBeNoOperator reports whether a link is doubtful even before a sign of equality, which no range stands before.
func (l link) mayBeNoOperator() bool { return l.doubtful && !l.bare }

// A side is a run of figures with operators between them.
type side struct {
	figures []*mention
	links   []link // before each figure; the first is the one that separates it from the side before
}

// findPrintedSums adds the sums that a sentence prints, and marks the result of any that is wrong.
func findPrintedSums(s *sentence) {
	if len(s.figures) < 3 || s.isCrowded() {
		return
	}
	var sides []side
	for i, m := range s.figures {
		var l link
		if i > 0 && m.Value != nil && s.figures[i-1].Value != nil && s.figures[i-1].End <= m.Start {
			l = readLink(s.plain[s.figures[i-1].End:m.Start])
			if m.Value.Sign() < 0 && l.operator == 0 && strings.TrimSpace(s.plain[s.figures[i-1].End:m.Start]) == "" {
				l = link{text: "+", operator: '+', doubtful: true}
			}
		}
		if l.operator == 0 || l.operator == '=' || l.operator == ':' {
			sides = append(sides, side{})
		}
		last := &sides[len(sides)-1]
		last.figures = append(last.figures, m)
		last.links = append(last.links, l)
	}
	for i, calculation := range sides {
		if len(calculation.figures) < 2 || len(s.sums) >= maxSums {
			continue
		}
		next := i + 1
		for next < len(sides) && sides[next].links[0].operator == '=' && len(sides[next].figures) > 1 {
			next++
		}
		known := len(s.sums)
		switch {
		case next < len(sides) && sides[next].links[0].operator != 0 && len(sides[next].figures) == 1:
			calculation.check(s, sides[next].figures[0], sides[next].links[0].operator == '=')
		case calculation.links[0].operator != 0 && len(sides[i-1].figures) == 1:
			calculation.check(s, sides[i-1].figures[0], calculation.links[0].operator == '=')
		}
		if len(s.sums) == known && !calculation.isDoubtful() {
			calculation.addWithoutResult(s)
		}
	}
}

// isRange reports whether a side is two figures that rise, with a dash between them.
func (d side) isRange() bool {
	return len(d.figures) == 2 && d.links[1].bare && d.figures[0].size < d.figures[1].size
}

func (d side) isDoubtful() bool {
	return slices.ContainsFunc(d.links[1:], func(l link) bool { return l.doubtful })
}

// addWithoutResult adds a calculation whose result stands elsewhere in its sentence, as in
// "It costs $9 more that month ($10 − $1)".
func (d side) addWithoutResult(s *sentence) {
	c := newSum(s, d.spell(func(m *mention) *big.Rat { return m.Value }))
	c.printed = true
	if c.err == nil && slices.ContainsFunc(s.figures, c.claims) {
		s.sums = append(s.sums, c)
	}
}

// check recomputes one printed sum. Only a sum with a sign of equality and no doubtful operator can be called wrong.
func (d side) check(s *sentence, result *mention, explicit bool) {
	if d.isRange() && !explicit {
		return
	}
	var asWritten *sum
	for _, text := range d.spellings(result) {
		c := newSum(s, text)
		if c.err != nil {
			continue
		}
		c.printed = true
		if asWritten == nil {
			asWritten = c
		}
		if slices.ContainsFunc(d.powers(result), func(power int) bool { return c.comesTo(result, power) }) {
			s.sums = append(s.sums, c)
			result.awaits = c
			return
		}
	}
	if asWritten != nil && explicit && !slices.ContainsFunc(d.links[1:], link.mayBeNoOperator) {
		result.awaits = asWritten
		result.misprinted = true
	}
}

// powers returns the powers of ten that may lie between the calculation and its result, as in 210 W × 5 h = 1.05 kWh.
func (d side) powers(result *mention) []int {
	switch {
	case result.Unit.Measures(figure.Share):
		return []int{0, 2}
	case result.Unit.Measures("energy"), result.Unit.Measures("power"):
		return []int{0, -3, 3}
	}
	return []int{0}
}

// spellings returns the calculation as text: as written, with its figures in the result's unit, and with a percentage
// that is added or taken off as a factor.
func (d side) spellings(result *mention) []string {
	spellings := []string{d.spell(func(m *mention) *big.Rat { return m.Value })}
	for _, target := range append([]*mention{result}, d.figures[:min(len(d.figures), 3)]...) {
		unit := target.Unit
		if target.PerUnit != nil {
			unit = target.PerUnit
		} else if target.Per != nil && target != result {
			unit = target.Per
		}
		for _, customary := range []int{0, 1} {
			spellings = appendNew(spellings, d.spell(func(m *mention) *big.Rat {
				if unit == nil || m.Unit == nil || unit.Measures(figure.Share) || len(m.As(unit)) == 0 {
					return m.Value
				}
				return m.As(unit)[min(customary, len(m.As(unit))-1)]
			}))
		}
	}
	last := len(d.figures) - 1
	if at := strings.LastIndexAny(spellings[0], "+-"); at > 0 && d.figures[last].Unit.Measures(figure.Share) {
		spellings = append(spellings, "("+spellings[0][:at]+")*(1"+spellings[0][at:]+")")
	}
	return spellings
}

func (d side) spell(number func(*mention) *big.Rat) string {
	var text strings.Builder
	for i, m := range d.figures {
		if i > 0 {
			text.WriteString(d.links[i].text)
		}
		if m.Unit.Measures(figure.Share) {
			text.WriteString(decimal(m.As(figure.UnitNamed("%"))[0]) + "%")
		} else {
			text.WriteString(decimal(number(m)))
		}
	}
	// The brackets before the first figure and after the last are not in any link.
	depth, lowest := 0, 0
	for _, c := range text.String() {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		lowest = min(lowest, depth)
	}
	return strings.Repeat("(", -lowest) + text.String() + strings.Repeat(")", depth-lowest)
}

// countsTerms reports whether a figure is the 3 of "3 × $40 = $120", in a printed sum that comes out.
func (m *mention) countsTerms() bool {
	isFactor := func(c *sum) bool {
		return c.printed && slices.ContainsFunc(c.expression.numbers(), func(n *expression) bool {
			return m.Equals(n.number) && !c.expression.hasTerm(n)
		})
	}
	return m.Value != nil && isCount(m.size) && (m.Unit == nil || m.Unit.Measures(figure.Duration)) && !m.misprinted &&
		slices.ContainsFunc(m.sentence.sums, isFactor)
}

// startsRange reports whether a figure is the 1 of "1 to 19 samples", where the other end is accounted for.
func (m *mention) startsRange() bool {
	s := m.sentence
	next := slices.Index(s.figures, m) + 1
	if m.size != 1 || m.isMoney() || next == len(s.figures) || s.figures[next].Start < m.End {
		return false
	}
	link := strings.TrimSpace(s.plain[m.End:s.figures[next].Start])
	return slices.Contains([]string{"to", "-", "–", "至", "到"}, link) && s.figures[next].how == BySum
}
