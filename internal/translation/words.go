package translation

import (
	"fmt"
	"strings"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/prose"
)

// WordsOf is what a translation rests on: the sentences of its original, one on each line. Formatting, most front
// matter and the addresses of links are left out, so that renaming a page makes no translation stale.
func WordsOf(original string) string {
	doc := prose.Parse(original)
	var words strings.Builder
	for _, s := range doc.Sentences() {
		words.WriteString(chars.OneLine(s.Text) + "\n")
	}
	fmt.Fprintf(&words, "(%d headings, %d links)\n", len(doc.Headings), len(doc.Links))
	return words.String()
}
