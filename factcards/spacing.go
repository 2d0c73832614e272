package factcards

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"batchwright/internal/text/chars"
)

// oneLine undoes wrapping and spacing. Chinese and Japanese lines are joined without a space.
func oneLine(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		line = chars.OneLine(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return joinWords(lines, func(before, after rune) bool {
		return !isUnspacedScript(before) || !isUnspacedScript(after)
	})
}

// canonical is the form in which texts are compared. Unlike oneLine, it drops the optional spaces beside Chinese.
func canonical(text string) string {
	return joinWords(strings.Fields(norm.NFC.String(text)), func(before, after rune) bool {
		return !isUnspacedScript(before) && !isUnspacedScript(after)
	})
}

// joinWords joins words, with a space wherever spaced asks for one between two characters.
func joinWords(words []string, spaced func(before, after rune) bool) string {
	var out strings.Builder
	for i, word := range words {
		before, _ := utf8.DecodeLastRuneInString(out.String())
		if after, _ := utf8.DecodeRuneInString(word); i > 0 && spaced(before, after) {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}

// isUnspacedScript reports whether r is of a script that puts no spaces between words, or is its punctuation.
func isUnspacedScript(r rune) bool {
	return r >= 0x2E80 && (unicode.Is(unicode.Han, r) || 0x3000 <= r && r <= 0x30FF || 0xFF00 <= r && r <= 0xFF9F)
}
