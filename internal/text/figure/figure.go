// Package figure finds the numbers, dates, versions and prices in English and Chinese
// text, and gives equal values equal keys however they are spelt.
//
// Find gives the figures alone. Read gives each as a Quantity, with its exact value and unit, and says whether it
// claims anything. Quantity.Agrees compares two, across units and stated rounding.
package figure

import (
	"maps"
	"slices"
	"strings"

	"batchwright/internal/text/chars"
)

// A Figure is one number, date, time, version or price.
type Figure struct {
	Text   string // as written, with its currency sign or percent sign but no other unit
	Key    string // such as 1200, 0.3%, 2026-11-02, 09:30 or 1.2.3
	Offset int    // of Text, in bytes
}

// Find returns the figures of a plain text in order. A number in words is a figure only
// when it is large or has a unit, so "one way" and 一起 are none.
func Find(text string) []Figure { return scanner{source: source{text}}.all() }

// Keys returns the key of everything that text may be read to state: its figures, each number in words, and the
// parts of its dates and times. Use it on the cards, so that an article is not blamed for a figure that a card
// spells in another way.
func Keys(text string) []string {
	var keys []string
	for _, f := range (scanner{source: source{text}, lenient: true}).all() {
		keys = append(keys, f.Key)
		if len(f.Key) == len("2006-01-02") && f.Key[4] == '-' {
			keys = append(keys, f.Key[:7], f.Key[5:])
		}
		if parts := strings.FieldsFunc(f.Key, func(r rune) bool { return r == '-' || r == ':' }); len(parts) > 1 {
			for _, part := range parts {
				keys = append(keys, decimal(part, "", 0))
			}
		}
	}
	return keys
}

// A scanner finds the figures of a text, and gives each its key.
type scanner struct {
	source
	lenient   bool // every number in words counts, even "one"
	fractions bool // so do "a fifth", 两成, "twice" and the "an" of "an hour"
}

func (s scanner) dates() dateReader { return dateReader{s.source} }

func (s scanner) all() []Figure {
	var found []Figure
	for i := 0; i < len(s.text); {
		if end := s.skipOrdinaryWords(i); end > i {
			i = end
			continue
		}
		r, next := s.at(i)
		key := ""
		end := 0
		if s.fractions && r != ' ' {
			key, end = fractionReader{s.source}.fraction(i)
		}
		switch {
		case end > 0:
		case isLetter(r):
			for next < len(s.text) && isLetter(rune(s.text[next])) {
				next++
			}
			key, end = s.readWord(i, next)
			if end == 0 {
				next = s.endOfName(next)
			}
		case chars.IsDigit(r):
			key, end = s.readDigits(i)
		case strings.ContainsRune("$€£¥￥", r):
			if d, _ := s.at(next); chars.IsDigit(d) {
				key, end = s.number(next, true)
			}
		case r >= '〇' && chineseValue(r) >= 0:
			key, end = s.readChinese(i)
		}
		if key != "" {
			found = append(found, Figure{s.text[i:end], key, i})
		}
		i = max(next, end)
	}
	return found
}

// skipOrdinaryWords passes over lower-case words that start no figure and stand before another word. They are
// most of an English text, and trying every reader on each of them would take most of a scan.
func (s scanner) skipOrdinaryWords(i int) int {
	for {
		end := i
		for end < len(s.text) && 'a' <= s.text[end] && s.text[end] <= 'z' {
			end++
		}
		space := end
		if end < len(s.text) && (s.text[end] == '.' || s.text[end] == ',') {
			space++
		}
		beforeWord := space+1 < len(s.text) && s.text[space] == ' ' && isLetter(rune(s.text[space+1]))
		if end == i || !beforeWord || slices.Contains(firstWords[s.text[i]], s.text[i:end]) {
			return i
		}
		i = space + 1
	}
}

// firstWords holds the words with which a figure in words can begin, by their first byte.
var firstWords = func() (words [256][]string) {
	implied := slices.Collect(maps.Keys(impliedNumbers))
	for _, word := range slices.Concat([]string{"a", "an"}, smallWords, tensWords, largeWords, implied) {
		words[word[0]] = append(words[word[0]], word)
	}
	return words
}()

// readWord reads a figure that starts with the word from i to end: v1.2, USD40, a month or a number in words.
func (s scanner) readWord(i, end int) (string, int) {
	if r, _ := s.at(end); chars.IsDigit(r) {
		isWord := func(prefix string) bool { return strings.EqualFold(prefix, s.text[i:end]) }
		if isWord("v") || s.text[i:end] == "R" && s.fractions || slices.ContainsFunc(currencyPrefixes, isWord) {
			return s.number(end, false)
		}
		return "", 0
	}
	if next, _ := s.at(end + 1); chars.IsDigit(next) || s.text[i] <= 'Z' {
		if key, end := s.dates().monthFirst(i); end > 0 {
			return key, end
		}
	}
	if englishValue(s.text[i:end]) < 0 {
		return "", 0
	}
	return s.english(i)
}

// readDigits reads a date, a time or a number that starts with a digit.
func (s scanner) readDigits(i int) (string, int) {
	if key, end := s.dates().startingWithDigit(i); end > 0 {
		return key, end
	}
	return s.number(i, false)
}
