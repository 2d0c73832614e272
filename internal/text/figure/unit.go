package figure

import (
	"math/big"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"batchwright/internal/text/chars"
)

// A Dimension is what a unit measures. Units of one dimension convert into each other, except for currencies.
type Dimension string

// The dimensions that other packages tell apart. The table of units has more.
const (
	Money       Dimension = "money"
	Duration    Dimension = "time"
	Share       Dimension = "share" // percentages and fractions
	Multiple    Dimension = "multiple"
	Temperature Dimension = "temperature"
)

// A Unit is a unit of measure or a currency. There is one value for each, so units compare with ==.
type Unit struct {
	Name      string
	Dimension Dimension
	Size      *big.Rat // in the dimension's base unit

	customary *big.Rat // the size where a gigabyte is 1024 megabytes and a month is 30 days
	per       *Unit    // the hour of mph
	others    []*Unit  // what else the same word can mean: "pounds" are a mass or money
}

// longestUnit is the most bytes in a spelling of a unit.
const longestUnit = len("square centimetres")

type unitIndex struct {
	byName      map[string]*Unit
	bySpelling  map[string]*Unit
	byDimension map[Dimension][]*Unit
}

var units = sync.OnceValue(func() *unitIndex {
	index := &unitIndex{map[string]*Unit{}, map[string]*Unit{}, map[Dimension][]*Unit{}}
	var dimension Dimension
	others := map[*Unit][]string{}
	for line := range strings.Lines(strings.TrimSpace(unitTable)) {
		fields := strings.Fields(line)
		if len(fields) == 1 {
			dimension = Dimension(fields[0])
			continue
		}
		names := strings.Split(fields[0], "|")
		name, per, _ := strings.Cut(names[0], "/")
		size, customary, differs := strings.Cut(fields[1], "~")
		u := &Unit{Name: name, Dimension: dimension, Size: rat(size), customary: rat(size), per: index.byName[per]}
		if differs {
			u.customary = rat(customary)
		}
		others[u] = names[1:]
		index.byName[name] = u
		index.byDimension[dimension] = append(index.byDimension[dimension], u)
		for _, spelling := range fields[2:] {
			index.bySpelling[strings.ReplaceAll(spelling, "_", " ")] = u
		}
	}
	for u, names := range others {
		for _, name := range names {
			u.others = append(u.others, index.byName[name])
		}
	}
	return index
})

// rat parses a number that the program itself wrote.
func rat(text string) *big.Rat {
	r, ok := new(big.Rat).SetString(text)
	if !ok {
		panic("figure: not a number: " + text)
	}
	return r
}

// UnitNamed returns the unit with a Name, or nil.
func UnitNamed(name string) *Unit { return units().byName[name] }

// Meanings returns u and the other units that its word can stand for.
func (u *Unit) Meanings() []*Unit { return append([]*Unit{u}, u.others...) }

// Siblings returns all the units of u's dimension. The caller must not change the slice.
func (u *Unit) Siblings() []*Unit { return units().byDimension[u.Dimension] }

// Is reports whether u and other can be the same unit, as $ and USD can. A nil unit is none.
func (u *Unit) Is(other *Unit) bool {
	return u != nil && other != nil &&
		(u == other || slices.Contains(u.others, other) || slices.Contains(other.others, u))
}

// Measures reports whether u is a unit of the dimension d. A nil unit measures nothing.
func (u *Unit) Measures(d Dimension) bool { return u != nil && u.Dimension == d }

// spelt returns the unit that a whole word or phrase spells, or nil.
func spelt(text string) *Unit {
	index := units().bySpelling
	if u := index[text]; u != nil {
		return u
	}
	if text == "G" || text == "M" || text == "S" || text == "H" { // as in 5G and the iPhone 4S
		return nil
	}
	if chars.IsCJK(chars.First(text)) { // Chinese has no case and no plural
		return nil
	}
	lower := strings.ToLower(strings.ReplaceAll(text, "-", " "))
	if u := index[lower]; u != nil || len(lower) < len("days") {
		return u
	}
	return index[strings.TrimSuffix(lower, "s")]
}

// unit reads the longest spelling of a unit at i.
func (s source) unit(i int) (found *Unit, end int) {
	spaces := 0
	for j := i; j < len(s.text) && j-i < longestUnit && spaces < 2; {
		r, n := utf8.DecodeRuneInString(s.text[j:])
		j += n
		next, _ := s.at(j)
		switch {
		case r == ' ':
			spaces++
		case r == ',', r == '.', r == '\n', r > '〇' && j-i > len("个百分点"):
			return found, end
		case isLetter(r) && (unicode.Is(unicode.Latin, next) || next == '\'' && j == i+1): // the word goes on
		default:
			if u := spelt(s.text[i:j]); u != nil {
				found, end = u, j
			}
		}
	}
	return found, end
}

// periodWords name a unit of time with no number before it.
var periodWords = map[string]string{"hourly": "h", "daily": "day", "nightly": "day", "weekly": "week",
	"monthly": "month", "quarterly": "quarter", "yearly": "year", "annual": "year", "annually": "year", "月": "month",
	"季": "quarter", "时": "h", "night": "day"}

// UnitsIn returns each unit that a text names, with or without a number, as in "Price (USD)" or "billed monthly".
func UnitsIn(text string) []*Unit {
	var found []*Unit
	s := source{text}
	for i := 0; i < len(text); {
		r, next := s.at(i)
		if chars.IsDigit(r) {
			_, end := dateReader{s}.chineseDate(i)
			if year, stop := s.integer(i, 4, 4); year > 1900 { // the 年 of a year is no unit
				end = max(end, s.match(s.skipSpace(stop), "年"))
			}
			_, next = s.digits(i)
			i = max(next, end)
			continue
		}
		if isLetter(r) {
			_, stop := s.word(i)
			next = max(next, stop)
		} else if r < utf8.RuneSelf && r != '$' && r != '%' {
			i = next
			continue
		}
		u, end := s.unitOrPeriod(i)
		loneLetter := end == i+1 && isLetter(r) && (i == 0 || !strings.ContainsRune("(/", rune(text[i-1])))
		if u != nil && !loneLetter {
			next = end
			if !slices.Contains(found, u) {
				found = append(found, u)
			}
		}
		i = next
	}
	return found
}

// unitOrPeriod reads a unit, or a word such as "monthly".
func (s source) unitOrPeriod(i int) (*Unit, int) {
	if u, end := s.unit(i); u != nil {
		return u, end
	}
	word, end := s.word(i)
	if word == "" {
		_, end = s.at(i)
		word = s.text[i:end]
	}
	if name := periodWords[word]; name != "" {
		return UnitNamed(name), end
	}
	return nil, 0
}
