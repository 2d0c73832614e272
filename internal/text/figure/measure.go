package figure

import (
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"batchwright/internal/text/chars"
)

// A wordSet is a set of English words in lower case.
type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// functionWords are never what a number counts, nor the name that it belongs to.
var functionWords = setOf(`a about above across after against all almost also always an and another any approximately are
	around as at be because been before below between both but by can could did do does down during each either even
	every exactly except first for from had has have he her here his how i if in inside into is it its just last less
	like may might minus more most must my nearly next no nor not of off on once only onto or our out over per perhaps
	plus roughly she should since so some sometimes still such than that the their them then there these they this those
	though through thus till times to total towards under unless until up us versus via vs was we were what when
	whereas where which while who why will with within without would yes yet you your`)

// commonVerbs end in s as plural nouns do.
var commonVerbs = setOf(`adds allows becomes brings comes contains covers equals gets gives goes has includes keeps lets
	looks makes means needs offers provides remains requires seems stays supports takes uses works`)

var irregularPlurals = map[string]string{"people": "person", "children": "child", "men": "man", "women": "woman",
	"staff": "staff", "teeth": "tooth"}

// measureWords follow a Chinese number that counts something.
const measureWords = "个個位名台臺件次人家条條张張份套种種款项項只笔筆期页頁字层層辆輛部本篇片颗粒瓶杯包箱盒间座所门节档核路席户组批轮遍桌袋桶单"

// IsFunctionWord reports whether an English word in lower case only serves the grammar.
func IsFunctionWord(word string) bool { return functionWords[word] }

// Singular returns the singular of an English noun in lower case, roughly.
func Singular(word string) string {
	switch {
	case irregularPlurals[word] != "":
		return irregularPlurals[word]
	case len(word) > 4 && strings.HasSuffix(word, "ies"):
		return word[:len(word)-3] + "y"
	case strings.HasSuffix(word, "xes"), strings.HasSuffix(word, "sses"), strings.HasSuffix(word, "ches"):
		return word[:len(word)-2]
	case len(word) < 4, strings.HasSuffix(word, "ss"), strings.HasSuffix(word, "ous"), strings.HasSuffix(word, "is"):
		return word
	}
	return strings.TrimSuffix(word, "s")
}

var currencyPrefixes = []string{"US$", "HK$", "CA$", "AU$", "NZ$", "NT$", "MX$", "R$", "C$", "A$", "S$", "$", "€", "£", "¥", "￥", "₹", "₩", "฿", "₱",
	"MYR", "RM", "IDR", "Rp", "THB", "BRL", "MXN", "ZAR", "AED", "PLN", "SEK", "NOK", "DKK", "kr",
	"KES", "KSh", "NGN", "₦", "VND", "₫", "₺", "₽", "ILS", "₪", "CZK", "HUF", "SAR", "EGP", "Rs",
	"USD", "EUR", "GBP", "CNY", "RMB", "JPY", "HKD", "CAD", "AUD", "NZD", "SGD", "CHF", "INR", "人民币"}

// readBefore reads the currency, the sign and the lone decimal point that may stand before a number, from an offset on.
func (s quantityReader) readBefore(q *Quantity, from int) {
	digits, _ := Digits(q.Text)
	digits += q.Offset
	if digits > 0 && s.text[digits-1] == '.' && q.Step == one && !q.InWords() &&
		(digits == 1 || strings.ContainsRune(" $(\n", rune(s.text[digits-2]))) {
		q.Step = PowerOfTen(-min(len(strings.TrimRight(q.Text, "% ")), maxDigits))
		q.Value = new(big.Rat).Mul(q.Value, q.Step)
		digits--
		q.Start = digits
	}
	if at := s.follows(digits, currencyPrefixes...) - 1; at >= from && q.Unit == nil {
		q.Unit = spelt(strings.TrimSpace(s.text[at:digits]))
		q.Start = min(q.Start, at)
	}
	if q.isInRand() {
		q.Unit = UnitNamed("ZAR")
	}
	at := s.follows(q.Start, "-", "−", "零下", "负") - 1
	if at < from {
		return
	}
	// A hyphen is a sign only if it touches the number, and joins it to nothing.
	before := chars.Last(s.text[:at])
	joins := at > 0 && (at == from || chars.InWord(before) || before == '-' || before == ')')
	if chars.IsCJK(chars.First(s.text[at:])) || !joins && s.text[q.Start-1] != ' ' {
		q.Value = new(big.Rat).Neg(q.Value)
		q.Start = at
	}
}

// isInRand reports whether a figure is written as South Africa writes a price, R520. A model's name may look the same.
func (q *Quantity) isInRand() bool {
	return len(q.Text) > 1 && q.Text[0] == 'R' && chars.IsDigit(rune(q.Text[1]))
}

// readAfter reads the unit or noun that follows a number, and what it is per.
func (s quantityReader) readAfter(q *Quantity) {
	at := max(q.End, s.match(q.End, "+", "多", "个多", "余", "来"))
	if half := s.match(at, " and a half", "个半", "個半"); half > 0 {
		q.Value = new(big.Rat).Add(q.Value, big.NewRat(1, 2))
		at = half
	}
	at = max(s.skipSpace(at), s.match(at, "-"))
	u, end := s.unitAfterNumber(q, at)
	switch {
	case u != nil && (q.Unit == nil || q.Unit.Is(u) || q.Key == "1/2"):
		q.Unit = u
		q.Per = u.per
		q.End = end
		if half := s.match(end, "半"); half > 0 && u.Measures(Duration) {
			q.Value = new(big.Rat).Add(q.Value, big.NewRat(1, 2))
			q.End = half
		}
	case q.Unit == nil:
		s.readNoun(q, at)
	}
	if q.Unit != nil && q.Unit.Name == "折" && q.Value.Cmp(big.NewRat(10, 1)) > 0 { // 85折 is 8.5折
		q.Value = new(big.Rat).Quo(q.Value, big.NewRat(10, 1))
	}
	if q.Unit.Measures(Temperature) {
		if below := s.match(q.End, " below zero"); below > 0 || s.follows(q.Start, "minus") > 0 {
			q.Value = new(big.Rat).Neg(q.Value)
		}
	}
	s.readRate(q)
}

// unitAfterNumber reads the unit at i, unless its letters are more likely something else.
func (s quantityReader) unitAfterNumber(q *Quantity, i int) (*Unit, int) {
	if end := s.match(i, "月"); end > 0 && s.follows(i, "半") > 0 {
		return UnitNamed("month"), end
	}
	if end := s.match(i, "times as", "times more", "times faster", "times the", "times larger"); end > 0 {
		return UnitNamed("times"), i + len("times")
	}
	if q.Key == "1/2" { // half an hour, 半个小时
		return s.unit(max(i, s.match(i, "an ", "a ")))
	}
	if s.match(q.End, "p") == i+1 && q.Value.Cmp(big.NewRat(144, 1)) < 0 { // 38p, but not video's 720p
		return UnitNamed("cent"), i + 1
	}
	u, end := s.unit(i)
	next, _ := s.at(s.skipSpace(end))
	switch {
	case u == nil:
	case u.Measures(Multiple) && s.match(i, "x", "×") > 0 &&
		(chars.IsDigit(next) || strings.ContainsRune("$€£¥(", next) || s.text[i-1] == ' '): // a sign of multiplication
		return nil, 0
	case u.Measures(Money) && chars.IsDigit(next) &&
		(isLetter(rune(q.Text[0])) || unicode.Is(unicode.Sc, chars.Last(s.text[:end]))): // the next price's
		return nil, 0
	case s.match(i, "周年", "年级", "年代", "元素", "元化", "日常", "折叠", "升级", "天然") > 0:
		return nil, 0
	}
	return u, end
}

// readNoun reads what a number counts. In English that is a plural among the next three words, which may also turn
// out to be a unit, as in "1,500 build minutes".
func (s quantityReader) readNoun(q *Quantity, i int) {
	if r, next := s.at(i); r >= utf8.RuneSelf && strings.ContainsRune(measureWords, r) {
		q.Noun = string(r)
		q.End = next
		first, second := s.at(next)
		last, end := s.at(second)
		if strings.ContainsRune("个個位名", r) && chars.IsCJK(first) && chars.IsCJK(last) &&
			!strings.ContainsAny(s.text[next:end], "的和或就是以时每一二两三四五六七八九十") {
			q.Noun = s.text[next:end]
			q.End = end
		}
		return
	}
	if i == q.Offset+len(q.Text) { // letters that touch the digits, as in 1080p
		return
	}
	singular := s.text[i-1] == '-' || q.Key == "1"
	for n := range 3 {
		word, end := s.word(i)
		if next, _ := s.at(s.skipSpace(end)); word == "times" && n == 0 && !chars.IsDigit(next) && next != '$' {
			q.Noun = "time"
			q.End = end
		}
		if len(word) < 2 || spelt(word).Measures(Money) && n == 0 || functionWords[word] && word != "more" || commonVerbs[word] || englishValue(word) >= 0 {
			return
		}
		plural := Singular(word) != word
		if u, stop := s.unit(i); u != nil && n == 1 && plural {
			q.Unit = u
			q.End = stop
			return
		}
		if plural || singular {
			q.Noun = Singular(word)
			q.End = end
			return
		}
		i = s.match(end, " ", "-")
		if i == 0 {
			return
		}
	}
}

// clauseReach is the most bytes that are searched for the start of a clause.
const clauseReach = 80

// Clause returns the part of a clause that stands before offset i of a text, or the end of it if it is long.
func Clause(text string, i int) string {
	before := text[max(i-clauseReach, 0):i]
	if at := strings.LastIndexAny(before, ",;:!?\n|，；：。、"); at >= 0 {
		_, n := utf8.DecodeRuneInString(before[at:])
		before = before[at+n:]
	}
	if at := strings.LastIndex(before, ". "); at >= 0 {
		before = before[at+2:]
	}
	return before
}
