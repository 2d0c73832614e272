// Package chars classifies the characters of English and Chinese text, and finds the edges of words.
package chars

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsCJK reports whether r is a Chinese or Japanese character, which is a word by itself.
func IsCJK(r rune) bool {
	if r < 0x3005 {
		return false
	}
	return 0x4e00 <= r && r <= 0x9fff || r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// InWord reports whether r can be part of a word in a script that has spaces.
func InWord(r rune) bool {
	if r < utf8.RuneSelf {
		return IsDigit(r) || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return !IsCJK(r) && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && !isVariationSelector(r))
}

// IsDigit reports whether r is an ASCII digit.
func IsDigit(r rune) bool { return '0' <= r && r <= '9' }

// IsJoiner reports whether r can join two parts of one word, as in "don't", "read-only" and "2.5".
func IsJoiner(r rune) bool {
	return r == '\'' || r == '-' || r == '.' || r == '_' || r == '/' || r == '@' || r == '&' || r == ':'
}

// SplitsWord reports whether offset i falls inside a word.
func SplitsWord(text string, i int) bool {
	return InWord(Last(text[:i])) && InWord(First(text[i:]))
}

// First returns the first character of s, or utf8.RuneError if s is empty.
func First(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// Last returns the last character of s, or utf8.RuneError if s is empty.
func Last(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// Occurrences yields each offset at which text holds part, which is not empty.
func Occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from += len(part) {
			i := strings.Index(text[from:], part)
			from += i
			if i < 0 || !yield(from) {
				return
			}
		}
	}
}

// isVariationSelector reports whether r only chooses how the character before it, such as an emoji, is drawn.
func isVariationSelector(r rune) bool { return 0xfe00 <= r && r <= 0xfe0f }

// OneLine turns each run of white space into one space, and drops it at both ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
