package figure

import (
	"math/big"
	"strings"
	"unicode/utf8"

	"batchwright/internal/text/chars"
)

// A Header is what the heading of a column, or a label before a colon, says about the numbers under it.
type Header struct {
	Unit, Per, PerUnit *Unit
	Noun               string
	Magnitude          *big.Rat // nil unless it says "in thousands" or 万元
}

// ReadHeader reads a heading such as "Price (USD a month)", "Build minutes", "Seats" or 月费（元）.
func ReadHeader(text string) Header {
	var h Header
	s := source{strings.ReplaceAll(text, "_", " ")}
	for i := 0; i < len(text); {
		r, next := s.at(i)
		word, end := s.word(i)
		next = max(next, end)
		if r < utf8.RuneSelf && word == "" && r != '$' && r != '%' {
			i = next
			continue
		}
		u, end := s.unitOrPeriod(i)
		per := s.follows(i, "per", "/", "a", "an", "each", "每", "一", "extra", "additional") > 0
		bracketed := s.follows(i, "(", "（", "in", ",", "万", "亿", ":", "：") > 0
		oneCharacter := u != nil && utf8.RuneCountInString(text[i:end]) == 1 && r != '$' && r != '%'
		switch {
		case englishValue(strings.TrimSuffix(word, "s")) >= 1000 && bracketed:
			h.Magnitude = big.NewRat(englishValue(strings.TrimSuffix(word, "s")), 1)
		case (r == '万' || r == '亿') && bracketed:
			h.Magnitude = big.NewRat(chineseValue(r), 1)
		case u == nil:
			if Singular(word) != word && !functionWords[word] && !per && !uncountedHeaders[word] {
				h.Noun = Singular(word)
			}
		case u.Measures(Duration) && (per || strings.HasSuffix(word, "ly") || word == "annual" ||
			s.match(end, "费", "付", "租", "价", "均") > 0):
			if per || h.Per == nil { // "per month, billed annually"
				h.Per = u
			}
			next = end
		case per:
			h.PerUnit = u
			next = end
		case h.Unit == nil && !s.followsNumber(i) &&
			(!oneCharacter || bracketed || s.match(end, "数") > 0) &&
			(!u.Measures(Duration) || bracketed || word == "" || Singular(word) != word):
			h.Unit = u
			next = end
		}
		i = next
	}
	return h
}

// followsNumber reports whether a number ends just before i, as in "five years" and 三个月.
func (s source) followsNumber(i int) bool {
	last := chars.Last(strings.TrimRight(s.text[:i], " -"))
	word, _ := s.wordBefore(i)
	return chars.IsDigit(last) || last >= '〇' && chineseValue(last) >= 0 && chineseValue(last) <= 10 ||
		englishValue(word) >= 0 && englishValue(word) < 100
}

// uncountedHeaders are plurals that head a column of amounts, and are not what the column counts.
var uncountedHeaders = setOf(`costs prices fees sales savings earnings expenses charges rates totals details notes values
	limits results revenues assets liabilities taxes amounts dimensions specs`)

// Under returns q as it reads under a header: with the unit, the rate and the magnitude that it does not give itself.
func (h Header) Under(q Quantity) Quantity {
	if q.Value == nil || q.Role == Label || q.InWords() || q.Kind == Year && h.Unit == nil && h.Noun == "" {
		return q
	}
	if q.Kind == Year && !h.Unit.Measures(Duration) {
		q.Kind = Number
	}
	if h.Magnitude != nil && q.Magnitude == one && (q.Bare() || q.Unit.Measures(Money)) {
		q.Magnitude = h.Magnitude
		q.Value = new(big.Rat).Mul(q.Value, h.Magnitude)
		q.Step = new(big.Rat).Mul(q.Step, h.Magnitude)
	}
	if q.Bare() && !q.operand {
		q.Unit = h.Unit
		if h.Unit == nil {
			q.Noun = h.Noun
		}
	}
	if q.Per == nil && !q.Unit.Measures(Share) && (h.Unit == nil || h.Unit.Is(q.Unit)) {
		if h.Per != nil {
			q.Period = h.Per
		}
		if h.Unit != nil && h.Unit.per != nil {
			q.Per = h.Unit.per
		}
	}
	if q.PerUnit == nil {
		q.PerUnit = h.PerUnit
	}
	return q
}
