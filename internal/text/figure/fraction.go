package figure

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"batchwright/internal/text/chars"
)

var denominators = map[string]int{"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7,
	"eighth": 8, "ninth": 9, "tenth": 10}

// impliedNumbers are words that give a number without being a numeral.
var impliedNumbers = map[string]string{"half": "1/2", "twice": "2", "double": "2", "doubles": "2", "both": "2",
	"triple": "3", "dozen": "12", "½": "1/2", "¼": "1/4", "¾": "3/4", "⅓": "1/3", "⅔": "2/3", "半": "1/2"}

// A fractionReader reads shares and words that imply a number, and returns their keys.
type fractionReader struct{ source }

// fraction reads a share such as "two thirds", 三分之一 or 两成, or a word that implies a number.
func (s fractionReader) fraction(i int) (string, int) {
	r, next := s.at(i)
	switch {
	case isLetter(r):
		return s.englishFraction(i)
	case chars.IsDigit(r):
		return s.digitFraction(i)
	case r < utf8.RuneSelf:
		return "", 0
	case chineseValue(r) >= 0:
		return s.chineseFraction(i)
	case r == '半' || r < '〇':
		if key := impliedNumbers[s.text[i:next]]; key != "" {
			return key, next
		}
	}
	return "", 0
}

func (s fractionReader) englishFraction(i int) (string, int) {
	if !strings.ContainsRune("abdfhnost", rune(s.text[i]|0x20)) {
		return "", 0
	}
	first, end := s.word(i)
	if len(first) > len("doubles") {
		return "", 0
	}
	if key := impliedNumbers[first]; key != "" {
		return key, end
	}
	numerator := englishValue(first)
	article := first == "a" || first == "an"
	if article {
		numerator = 1
	}
	if numerator < 1 || numerator > 9 {
		return "", 0
	}
	start := s.match(end, " ", "-")
	if start == 0 {
		return "", 0
	}
	second, stop := s.word(start)
	if d := denominators[strings.TrimSuffix(second, "s")]; int64(d) > numerator && (d != 4 || numerator != 2) {
		return fmt.Sprintf("%d/%d", numerator, d), stop
	}
	if second == "dozen" && !article {
		return strconv.FormatInt(12*numerator, 10), stop
	}
	if article && len(second) > 2 && spelt(second) != nil {
		return "1", end
	}
	return "", 0
}

// digitFraction reads 1/3, and the 3成 of Chinese.
func (s fractionReader) digitFraction(i int) (string, int) {
	numerator, end := s.integer(i, 1, 1)
	if end == 0 || numerator == 0 {
		return "", 0
	}
	if stop := s.tenths(s.skipSpace(end)); stop > 0 {
		return strconv.Itoa(numerator*10) + "%", stop
	}
	if s.match(end, "/") == 0 {
		return "", 0
	}
	denominator, end := s.integer(end+1, 1, 1)
	if denominator <= numerator || s.match(end, " of") == 0 {
		return "", 0
	}
	return fmt.Sprintf("%d/%d", numerator, denominator), end
}

// tenths reads the 成 that means a tenth, and not the one that starts a word such as 成员.
func (s fractionReader) tenths(i int) int {
	end := s.match(i, "成")
	if next, _ := s.at(end); strings.ContainsRune("不为為功员員本长長立人年品果绩就分熟交", next) {
		return 0
	}
	return end
}

func (s fractionReader) chineseFraction(i int) (string, int) {
	if end := s.match(i, "零下"); end > 0 { // a sign, and no number
		return "", end
	}
	if end := s.match(i, "一半"); end > 0 {
		return "1/2", end
	}
	first, end := s.numerals(i)
	if s.match(i, "万分之") > 0 {
		first = 1e4
	}
	if stop := s.tenths(end); stop > 0 && 0 < first && first < 10 {
		next, after := s.at(stop)
		if digit := chineseValue(next); next == '半' || 1 < digit && digit < 10 {
			if next == '半' {
				digit = 5
			}
			return strconv.FormatInt(first*10+digit, 10) + "%", after
		}
		return strconv.FormatInt(first*10, 10) + "%", stop
	}
	start := s.match(end, "分之")
	if start == 0 || first < 2 || first == 100 {
		return "", 0
	}
	numerator, end := s.numerals(start)
	if numerator < 1 {
		return "", 0
	}
	return fmt.Sprintf("%d/%d", numerator, first), end
}

// isDoubtfulFraction reports whether the words of q may be no share at all, as in "a third option" or "half-hearted".
func (s quantityReader) isDoubtfulFraction(q *Quantity) bool {
	switch {
	case q.Key == "1/2":
		return true
	case !strings.HasPrefix(q.Key, "1/") || !isLetter(rune(q.Text[0])):
		return false
	case s.match(q.End, " of a", " of an") > 0:
		return true
	}
	return q.Hedge == Exact && s.follows(q.Start, "by") == 0 && s.match(q.End, " of", " less", " more", " off") == 0
}
