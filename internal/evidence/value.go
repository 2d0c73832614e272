package evidence

import (
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/figure"
)

// A passage is the text around a figure: a sentence with its table's header, or a fact with its context.
type passage struct {
	text string

	// These are worked out when they are first needed. Goroutines share the facts of a card.
	unitList atomic.Pointer[[]*figure.Unit]
	header   atomic.Pointer[figure.Header]
	termSet  atomic.Pointer[map[string]bool]
}

// kept returns what a pointer holds, after filling it if it is empty. It takes less room than a sync.Once and its
// value, which counts since every sentence has three.
func kept[T any](pointer *atomic.Pointer[T], text string, read func(string) T) T {
	if pointer.Load() == nil {
		value := read(text)
		pointer.Store(&value)
	}
	return *pointer.Load()
}

// units returns the units that the passage names.
func (p *passage) units() []*figure.Unit { return kept(&p.unitList, p.text, figure.UnitsIn) }

// perUnit returns the unit, other than one of time, that the passage says something is per, or nil.
func (p *passage) perUnit() *figure.Unit { return kept(&p.header, p.text, figure.ReadHeader).PerUnit }

func (p *passage) names(u *figure.Unit) bool { return slices.ContainsFunc(p.units(), u.Is) }

// terms returns what the passage is about: the stems of its English words and its pairs of Chinese characters, less
// numbers, units and grammar.
func (p *passage) terms() map[string]bool { return kept(&p.termSet, p.text, termsOf) }

func termsOf(text string) map[string]bool {
	terms := map[string]bool{}
	lower := strings.ToLower(text)
	for word := range strings.FieldsFuncSeq(lower, func(r rune) bool { return !chars.InWord(r) }) {
		if len(word) > 2 && !chars.IsDigit(rune(word[0])) && !figure.IsFunctionWord(word) &&
			len(figure.UnitsIn(word)) == 0 {
			terms[stem(word)] = true
		}
	}
	previous := -1
	for i, r := range lower {
		if !chars.IsCJK(r) || strings.ContainsRune("的了是在为和与有每个元月年一", r) {
			previous = -1
			continue
		}
		if previous >= 0 {
			terms[lower[previous:i+utf8.RuneLen(r)]] = true
		}
		previous = i
	}
	return terms
}

func stem(word string) string {
	word = figure.Singular(word)
	return word[:min(len(word), 5)]
}

// shared counts the terms that two passages have in common.
func (p *passage) shared(other *passage) (n int) {
	few, many := p.terms(), other.terms()
	if len(few) > len(many) {
		few, many = many, few
	}
	for term := range few {
		if many[term] {
			n++
		}
	}
	return n
}

// A value is a quantity in a fact, in a given text or in the article.
type value struct {
	figure.Quantity
	size    float64 // the number without its sign, for looking it up; never for deciding that a figure is right
	written string  // with its unit, if it is a fact's own
	// nounGuessed says that Noun comes from the first cell of its row, which may name a kind of money: "Orders".
	nounGuessed bool
	threshold   bool // it is where a rule of its fact begins or ends, as in "under 7 days"
	in          *passage
	fact        *fact    // if it is in one
	mention     *mention // if it is in the article
}

// newValue makes a value. Comma says that its text is in a language whose nouns the reader of figures does not know.
func newValue(q figure.Quantity, in *passage, comma bool) *value {
	v := &value{Quantity: q, in: in, size: -1}
	if comma {
		v.Noun = ""
	}
	if q.Value != nil {
		v.size = sizeOf(q.Value)
	}
	return v
}

// readLength lets a count stand for the time that it takes, if its words name one: 24 monthly payments take 24 months.
func (v *value) readLength(written string) {
	if v.Unit != nil || v.Noun == "" {
		return
	}
	if periods := withPeriods(nil, figure.UnitsIn(written)...); len(periods) == 1 && v.Per == nil {
		length := v.Quantity
		length.Unit = periods[0]
		length.Noun = ""
		v.Whole = &length
	}
}

// length returns the unit of time that readLength found, or nil.
func (v *value) length() *figure.Unit {
	if v.Unit == nil && v.Whole != nil && v.Whole.Unit.Measures(figure.Duration) {
		return v.Whole.Unit
	}
	return nil
}

// kind groups the values that could stand in each other's place.
func (v *value) kind() string {
	switch {
	case v.Kind == figure.Date, v.Kind == figure.Year:
		return "date"
	case v.Kind == figure.Verbatim:
		return "verbatim"
	case v.Unit == nil:
		return "count"
	}
	meanings := v.Unit.Meanings()
	return string(meanings[min(1, len(meanings)-1)].Dimension)
}

// unitNames returns the names of the unit that v is in, or of what it counts.
func (v *value) unitNames() []string {
	switch {
	case v.Kind == figure.Date:
		return []string{"a date"}
	case v.Kind == figure.Verbatim:
		return []string{"a time of day"}
	case v.Unit.Measures(figure.Share):
		return []string{"%"}
	case v.Unit != nil:
		var names []string
		for _, u := range v.Unit.Meanings() {
			names = append(names, u.Name)
		}
		return names
	case v.Noun != "" && v.Noun != "个":
		return []string{v.Noun}
	}
	return nil
}

// sameUnit reports whether two values are in one unit, or count one thing.
func (v *value) sameUnit(other *value) bool {
	if v.Unit != nil || other.Unit != nil {
		return v.Unit.Is(other.Unit) || v.Unit.Measures(figure.Share) && other.Unit.Measures(figure.Share)
	}
	return v.Kind == other.Kind && v.Noun == other.Noun
}

// isInRow reports whether a figure is on a fact that is a table's row.
func (v *value) isInRow() bool { return v.fact != nil && strings.Contains(v.fact.Text, "|") }

func (v *value) isMoney() bool { return v.Unit.Measures(figure.Money) }

// cellsOf splits a table row.
func cellsOf(row string) []string { return strings.Split(withoutOuterBars(row), "|") }

// withoutOuterBars removes the bars around a row that has them at both ends. One bar alone is beside an empty cell.
func withoutOuterBars(row string) string {
	row = strings.TrimSpace(row)
	if len(row) > 1 && row[0] == '|' && row[len(row)-1] == '|' {
		return row[1 : len(row)-1]
	}
	return row
}

func readHeaders(cells []string) []figure.Header {
	headers := make([]figure.Header, len(cells))
	for i, cell := range cells {
		headers[i] = figure.ReadHeader(cell)
	}
	return headers
}

// underHeaders gives the quantities of a fact the units of what labels them: the header of their column, the first
// cell of their row, or the words before a colon.
func underHeaders(text string, quantities []figure.Quantity, columns []figure.Header) []figure.Quantity {
	first, _, isRow := strings.Cut(text, "|")
	row := figure.Header{}
	if isRow && len(quantities) > 0 {
		row = figure.ReadHeader(first)
	}
	if strings.Count(text, "|") != len(columns)-1 {
		columns = nil // which header is whose is not sure
	}
	column, counted := 0, 0
	for i, q := range quantities {
		column += strings.Count(text[counted:q.Offset], "|")
		counted = q.Offset
		if column < len(columns) {
			q = columns[column].Under(q)
		}
		if column > 0 {
			q = row.Under(q)
		}
		quantities[i] = underLabel(text, q)
	}
	return quantities
}

// underLabel gives a quantity the unit of a label that stands directly before it, as in "Weight (kg): 31".
func underLabel(text string, q figure.Quantity) figure.Quantity {
	before, labelled := strings.CutSuffix(strings.TrimRight(text[max(q.Start-100, 0):q.Start], " "), ":")
	if !labelled {
		return q
	}
	label := figure.Clause(before, len(before))
	h := figure.ReadHeader(label)
	if strings.Count(strings.TrimSpace(label), " ") > 1 {
		h.Noun = "" // the last plural of a long label is seldom what is counted
	}
	return h.Under(q)
}

// root returns the figure that v repeats, or v itself.
func (v *value) root() *value {
	for v.mention != nil && v.mention.origin != nil {
		v = v.mention.origin
	}
	return v
}
