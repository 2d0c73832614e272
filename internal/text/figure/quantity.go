package figure

import (
	"math/big"
	"strings"

	"batchwright/internal/text/chars"
)

// A Quantity is a figure with all that its text says about it: its exact value, its unit, and whether it is rounded.
// Its numbers are shared, and must not be changed.
type Quantity struct {
	Figure
	Start, End int // of the figure together with its sign, currency and unit
	Kind       Kind
	Role       Role

	// These are nil for a Date and a Verbatim.
	Value     *big.Rat
	Step      *big.Rat // the place of the last digit that is written: 0.01 for 2.50, and 1000 for 1.2万
	Magnitude *big.Rat // what a word such as "million" or 万 multiplies the digits by, or 1

	Unit    *Unit  // nil if none is written, or if it is not one that this package knows
	Noun    string // what is counted, if there is no Unit: "seat" for 10 seats
	Per     *Unit  // the time that a rate is per, where the text says so beside the figure: $40 a month
	PerUnit *Unit  // any other unit that it is per: $0.02 per GB
	Period  *Unit  // a time that the clause names and the figure may be per: the monthly price is $40
	Hedge   Hedge
	operand bool      // it stands in a calculation, so what a header or a label says is about the result
	Whole   *Quantity // the total of which this is a part: 90 minutes for either half of "1 hour 30 minutes"
}

// A Kind says how a Quantity is compared.
type Kind uint8

// The kinds of quantity.
const (
	Number   Kind = iota
	Year          // a number that names a year
	Date          // compared by the parts of its Key
	Verbatim      // compared by its Key: a time of day, a version, or a number too long to mean anything
)

// A Role says whether a Quantity asserts something.
type Role uint8

// The roles of a quantity.
const (
	Claim    Role = iota // it asserts something
	Possible             // it may not: a small number in words, or one that seems to belong to a name
	Label                // it does not: a step, an ordinal, a name, a version, an address, a phone number or an idiom
)

// A Hedge is the way in which a text says that a figure is not exact.
type Hedge uint8

// The hedges.
const (
	Exact Hedge = iota
	About       // about 400, 约400, 400左右
	Over        // more than 400, 400多
	Under       // nearly 400, 不到400
)

// maxDigits is the longest number that gets a Value, which keeps all arithmetic cheap.
const maxDigits = 40

var one = big.NewRat(1, 1)

// Read returns the quantities of a plain text in order. It finds more than Find does, since it also returns what only
// may be a claim. Pass a text in a language with a decimal comma through WithDecimalPoint first.
func Read(text string) []Quantity {
	figures := scanner{source: source{text}, lenient: true, fractions: true}.all()
	reader := quantityReader{source{text}}
	var found []Quantity
	end := 0
	for _, f := range figures {
		q := reader.quantity(f, end)
		if f.Offset < end && q.Role != Claim { // the "a month" of "$40 a month"
			continue
		}
		if f.Offset < end {
			found[len(found)-1].End = min(found[len(found)-1].End, q.Start)
		}
		found = append(found, q)
		end = q.End
	}
	for i := len(found) - 1; i > 0; i-- {
		reader.join(&found[i-1], &found[i])
	}
	labeller{source{text}}.markLabels(found)
	return found
}

// A quantityReader makes a Quantity of a figure, from the words around it: its sign, unit, rate and hedge.
type quantityReader struct{ source }

// quantity reads what stands around a figure. The quantity before it ends at from.
func (s quantityReader) quantity(f Figure, from int) Quantity {
	q := Quantity{Figure: f, Start: f.Offset, End: f.Offset + len(f.Text)}
	number, isPercent := strings.CutSuffix(f.Key, "%")
	switch {
	case strings.Contains(number, "-"):
		q.Kind = Date
	case strings.Contains(number, ":"), strings.Count(number, ".") > 1, strings.Count(number, "/") > 1,
		len(number) > maxDigits:
		q.Kind = Verbatim
	}
	if q.Kind == Date && q.Text == q.Key && len(q.Key) == len("2007-08") && q.Key[2] == '0' && q.Key[3]+1 == q.Key[6] {
		year := s.quantity(Figure{Text: q.Key[:4], Key: q.Key[:4], Offset: q.Offset}, from) // it may be a season
		q.Whole = &year
	}
	if q.Kind != Number {
		return q
	}
	q.Value = rat(number)
	q.readPlaces()
	switch {
	case isPercent:
		q.Unit = UnitNamed("%")
	case strings.Contains(number, "/"):
		q.Unit = UnitNamed("fraction")
	}
	from = min(from, q.Start)
	s.readBefore(&q, from)
	s.readAfter(&q)
	s.readHedge(&q, from)
	s.readPeriod(&q)
	q.operand = s.isOperand(&q)
	if s.isYear(&q) {
		q.Kind = Year
		q.Unit = nil
		q.Noun = ""
	}
	if s.isDoubtful(&q) || q.isInRand() {
		q.Role = Possible
	}
	return q
}

// Digits returns where the digits stand in a figure's text, with their separators. Both are 0 if it is in words.
func Digits(text string) (start, end int) {
	s := source{text}
	for i := 0; i < len(text); {
		r, next := s.at(i)
		switch {
		case chars.IsDigit(r) && end == 0:
			start, end = i, next
		case chars.IsDigit(r):
			end = next
		case end > 0 && !strings.ContainsRune(".,' ", r):
			return start, end
		}
		i = next
	}
	return start, end
}

// InWords reports whether q is written with no digit.
func (q *Quantity) InWords() bool {
	_, end := Digits(q.Text)
	return end == 0
}

// readPlaces sets Step and Magnitude.
func (q *Quantity) readPlaces() {
	q.Step = one
	q.Magnitude = one
	start, end := Digits(q.Text)
	if end == 0 || strings.Contains(q.Key, "/") {
		if _, decimals, found := strings.Cut(strings.TrimSuffix(q.Key, "%"), "."); found {
			q.Step = PowerOfTen(-len(decimals))
		}
		return
	}
	power, _ := source{q.Text}.magnitude(end, start > 0)
	decimals := 0
	if point := strings.IndexAny(q.Text[:end], ".．"); point >= 0 {
		decimals = min(len([]rune(q.Text[point:end]))-1, maxDigits)
	}
	q.Magnitude = PowerOfTen(power)
	q.Step = PowerOfTen(power - decimals)
}

// PowerOfTen returns ten to the power of n. The caller must not change the result.
func PowerOfTen(n int) *big.Rat {
	if n == 0 {
		return one
	}
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(n, -n))), nil))
	if n < 0 {
		power.Inv(power)
	}
	return power
}

func (s quantityReader) isYear(q *Quantity) bool {
	if len(q.Key) != 4 || q.Key < "1500" || q.Key > "2100" || !q.Value.IsInt() || q.Magnitude != one || q.Per != nil ||
		strings.ContainsAny(q.Text, ",.千 ") || q.operand {
		return false
	}
	after := s.skipSpace(q.Offset + len(q.Text))
	if s.match(after, "年") > 0 || s.match(q.Offset+len(q.Text), "s") > 0 {
		return true
	}
	introduced := s.follows(q.Start, "in", "since", "until", "year", "fiscal", "the", "its", "early", "late") > 0
	return q.Unit == nil && q.Key >= "1900" && q.Noun == "" || q.Unit == nil && introduced && q.Key[2:] != "00"
}

// isDoubtful reports whether q is a number in words that prose uses as often without meaning to count.
func (s quantityReader) isDoubtful(q *Quantity) bool {
	switch {
	case !q.InWords() || q.Kind == Year:
		return false
	case strings.Contains(q.Key, "/"):
		return s.isDoubtfulFraction(q)
	case q.Unit.Measures(Share):
		return q.Key == "100%"
	case q.Unit != nil && isCapital(q.Text) && isCapital(s.text[s.skipSpace(q.Offset+len(q.Text)):]): // a name: Ten Days
		return true
	case q.Unit != nil:
		return q.Value.Cmp(one) <= 0 || q.Unit.Measures(Multiple) && isLetter(rune(q.Text[0])) ||
			s.match(q.Offset+len(q.Text), "度", "块", "日") == q.End && q.Value.Cmp(big.NewRat(10, 1)) <= 0
	case isLetter(rune(q.Text[0])) || q.Noun != "":
		return q.Value.Cmp(big.NewRat(12, 1)) <= 0
	}
	return q.Value.Cmp(big.NewRat(100, 1)) < 0
}

func isCapital(text string) bool { return text != "" && 'A' <= text[0] && text[0] <= 'Z' }

// Bare reports whether q is a number with no word of what it measures or counts.
func (q *Quantity) Bare() bool { return q.Kind == Number && q.Unit == nil && q.Noun == "" }

// UnitName names the unit or noun of q and what it is per, such as "l/min". It is "" for a bare number.
func (q *Quantity) UnitName() string {
	name := q.Noun
	if q.Unit != nil {
		name = q.Unit.Name
	}
	for _, per := range []*Unit{q.PerUnit, q.Per} {
		if per != nil {
			name += "/" + per.Name
		}
	}
	return name
}
