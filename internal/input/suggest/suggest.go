// Package suggest finds the known name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"strings"
)

// maxLength is the most characters that are compared: nobody mistypes a longer name.
const maxLength = 128

// Nearest returns the name that is fewest edits from typed, if any is near enough for typed to be a typo of it.
// Case does not count, and a swap of two neighbouring characters is one edit.
func Nearest(typed string, names []string) (string, bool) {
	from := []rune(strings.ToLower(typed))
	if len(from) == 0 || len(from) > maxLength {
		return "", false
	}
	best := ""
	bound := max(1, len(from)/3) + 1
	for _, name := range names {
		to := []rune(strings.ToLower(name))
		if max(len(to)-len(from), len(from)-len(to)) >= bound {
			continue
		}
		if d := distance(from, to); d < bound && d < max(len(from), len(to)) {
			best = name
			bound = d
		}
	}
	return best, best != ""
}

// Hint returns `; did you mean "name"?` to end a message with, or "" if no name is near.
func Hint(typed string, names []string) string {
	if name, ok := Nearest(typed, names); ok {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return ""
}

// distance returns the optimal string alignment distance: the fewest insertions, deletions, replacements and swaps
// that turn a into b. It keeps only the last three rows of the table.
func distance(a, b []rune) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older := rows[:n]
	last := rows[n : 2*n]
	row := rows[2*n:]
	for j := range last {
		last[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := last[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}
