package web

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
)

// A diffLine is a line that was removed or added. Changed is the part in which it differs from its counterpart.
type diffLine struct {
	Added               bool
	Head, Changed, Tail string
}

func (l diffLine) isEmpty() bool { return l.Head+l.Changed+l.Tail == "" }

const maxDiffLines = 200

func diffOf(before, after string) []diffLine {
	edits := udiff.Lines(before, after)
	unified, _ := udiff.ToUnified("before", "after", before, edits, 0) // fails only for edits made from another text
	return parseDiff(unified)
}

// parseDiff reads a unified diff with no context, and pairs the lines of each hunk in their order.
func parseDiff(unified string) (lines []diffLine) {
	for _, hunk := range strings.Split(unified, "\n@@")[1:] {
		sides := map[byte][]string{}
		for _, line := range strings.Split(hunk, "\n")[1:] {
			if len(line) > 1 {
				sides[line[0]] = append(sides[line[0]], line[1:])
			}
		}
		removed := sides['-']
		added := sides['+']
		for i := range max(len(removed), len(added)) {
			switch {
			case len(lines) >= maxDiffLines:
				return append(lines, diffLine{Added: true, Head: "…"})
			case i >= len(added):
				lines = append(lines, diffLine{Changed: removed[i]})
			case i >= len(removed):
				lines = append(lines, diffLine{Added: true, Changed: added[i]})
			default:
				lines = append(lines, replaced(removed[i], added[i])...)
			}
		}
	}
	return lines
}

// replaced shows one line in place of another, with the words that differ picked out and a long lead-in cut.
func replaced(before, after string) []diffLine {
	const context = 80 // characters
	old, now := []rune(before), []rune(after)
	inWord := func(r rune) bool { return r < 0x2000 && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	var head, tail int // how many characters the lines share at their start and at their end, in whole words
	shorter := min(len(old), len(now))
	for head < shorter && old[head] == now[head] {
		head++
	}
	for head > 0 && inWord(old[head-1]) {
		head--
	}
	for head+tail < shorter && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	for tail > 0 && inWord(old[len(old)-tail]) {
		tail--
	}
	start := max(head-context, 0)
	for start > 0 && start < head && inWord(old[start-1]) && inWord(old[start]) {
		start++
	}
	lead := string(old[start:head])
	rest := string(old[len(old)-tail:][:min(tail, context)])
	if head > context {
		lead = "…" + lead
	}
	if tail > context {
		rest += "…"
	}
	return []diffLine{
		{Head: lead, Changed: string(old[head : len(old)-tail]), Tail: rest},
		{Added: true, Head: lead, Changed: string(now[head : len(now)-tail]), Tail: rest},
	}
}
