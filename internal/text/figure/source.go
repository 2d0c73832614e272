package figure

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"batchwright/internal/text/chars"
)

// A source is a text from which figures are read. Its methods, and those of the readers that embed it, take the offset
// at which to read, and return what they found and the offset after it. Unless a method says otherwise, an end of 0
// means that it found nothing.
type source struct{ text string }

// at returns the character at i, in its narrow form, and the offset of the next.
func (s source) at(i int) (rune, int) {
	if i >= len(s.text) {
		return 0, i
	}
	if c := s.text[i]; c < utf8.RuneSelf {
		return rune(c), i + 1
	}
	r, n := utf8.DecodeRuneInString(s.text[i:])
	switch {
	case '！' <= r && r <= '～':
		r -= '！' - '!'
	case r == '\u00a0', r == '\u202f', r == '\u2009', r == '\u3000':
		r = ' '
	}
	return r, i + n
}

func (s source) skipSpace(i int) int {
	if r, next := s.at(i); r == ' ' {
		return next
	}
	return i
}

// match returns the end of the first of words that stands whole at i, in any case, or 0.
func (s source) match(i int, words ...string) int {
	for _, w := range words {
		if end := i + len(w); end <= len(s.text) && strings.EqualFold(s.text[i:end], w) {
			if r, _ := s.at(end); !isLetter(r) || !isLetter(rune(w[len(w)-1])) {
				return end
			}
		}
	}
	return 0
}

// follows reports whether one of words stands whole just before i, a space aside. It returns the word's offset plus
// one, or 0.
func (s source) follows(i int, words ...string) int {
	before := strings.TrimSuffix(s.text[:i], " ")
	for _, w := range words {
		start := len(before) - len(w)
		if start >= 0 && before[start]|0x20 == w[0]|0x20 && strings.EqualFold(before[start:], w) &&
			(start == 0 || !isLetter(rune(w[0])) || !isLetter(rune(before[start-1]))) {
			return start + 1
		}
	}
	return 0
}

// word returns the Latin word at i, in lower case.
func (s source) word(i int) (string, int) {
	end := i
	for end < len(s.text) && isLetter(rune(s.text[end])) {
		end++
	}
	return strings.ToLower(s.text[i:end]), end
}

// wordBefore returns the Latin word, with any digits in it, that ends at i or one space before, and its offset.
func (s source) wordBefore(i int) (string, int) {
	before := strings.TrimSuffix(s.text[:i], " ")
	start := len(before)
	for start > 0 && len(before)-start < 30 && (isLetter(rune(before[start-1])) || chars.IsDigit(rune(before[start-1]))) {
		start--
	}
	if start < len(before) && chars.IsDigit(rune(before[start])) {
		return "", i
	}
	return before[start:], start
}

// endOfName skips the digits of a name such as S3 or H.264.
func (s source) endOfName(i int) int {
	for {
		r, next := s.at(i)
		if r == '.' && i > 0 && (chars.IsDigit(rune(s.text[i-1])) || s.text[i-1] <= 'Z') {
			r, next = s.at(next)
			if !chars.IsDigit(r) {
				return i
			}
		} else if !chars.IsDigit(r) && !isLetter(r) && r != '_' {
			return i
		}
		i = next
	}
}

// digits returns the run of digits at i, in narrow form.
func (s source) digits(i int) (string, int) {
	end := i
	for r, next := s.at(end); chars.IsDigit(r); r, next = s.at(end) {
		end = next
	}
	return strings.Map(func(r rune) rune {
		if r >= '０' {
			return r - '０' + '0'
		}
		return r
	}, s.text[i:end]), end
}

// digitsAfter returns the digits that follow sep at i, or "".
func (s source) digitsAfter(i int, sep rune) (string, int) {
	if r, next := s.at(i); r == sep {
		return s.digits(next)
	}
	return "", i
}

// integer reads from least to most digits. The end is 0 if there are more or fewer.
func (s source) integer(i, least, most int) (value, end int) {
	digits, end := s.digits(i)
	if len(digits) < least || len(digits) > most {
		return 0, 0
	}
	value, _ = strconv.Atoi(digits) // a few digits always parse
	return value, end
}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
