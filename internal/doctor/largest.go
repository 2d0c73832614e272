package doctor

import (
	"cmp"
	"slices"
	"strings"

	"batchwright/checks"
	"batchwright/internal/agent"
	"batchwright/internal/text/chars"
	"batchwright/internal/workspace"
)

// largestTopic is the topic whose cards, row and article take the most tokens together.
func largestTopic(w *workspace.Workspace) *workspace.Topic {
	size := func(t *workspace.Topic) int {
		tokens := t.Cards.Tokens + agent.Tokens(t.Row.Title) + agent.Tokens(t.Row.Brief) + longestText(t)*3/2
		for _, cell := range t.Row.Extra {
			tokens += agent.Tokens(cell.Value)
		}
		return tokens
	}
	return slices.MaxFunc(w.Topics, func(a, b *workspace.Topic) int { return cmp.Compare(size(a), size(b)) })
}

// longestText is the length, in words, of the longest text of the topic that a run is known to send to an agent.
func longestText(t *workspace.Topic) int {
	words := max(t.Rules.Min, t.Rules.Max)
	if t.Seen != nil {
		words = max(words, t.Seen.Length)
	}
	if t.Draft != nil {
		words = max(words, t.Draft.Length)
	}
	return words
}

// Each filler is a paragraph of fillerWords that claims nothing.
const (
	fillerWords   = 20
	englishFiller = "\nThis paragraph only stands in for further text, " +
		"so that the article has its full length. Please leave it there.\n"
	chineseFiller = "\n本段只是用来补足文章篇幅，请照原样保留不改。\n"
)

// lengthen brings a text up to the topic's longest, so that a request about it is as large as any in a run.
func lengthen(w *workspace.Workspace, t *workspace.Topic, text string) string {
	missing := longestText(t) - checks.Inspect(t.Page(text), w.Site).Length
	filler := englishFiller
	if 2*agent.CountWide(text) > agent.Tokens(text) {
		filler = chineseFiller
	}
	return text + strings.Repeat(filler, max(missing, 0)/fillerWords)
}

// standInDraft is for the reviewer where the implementer delivered nothing. It repeats the start of a card, so that
// there are facts to give evidence for.
func standInDraft(t *workspace.Topic) string {
	const mostLines = 10
	text := "# " + chars.OneLine(t.Row.Title) + "\n\n"
	if len(t.Cards.List) > 0 {
		lines := strings.Split(strings.TrimSpace(t.Cards.List[0].Text), "\n")
		text += strings.Join(lines[:min(len(lines), mostLines)], "\n") + "\n"
	}
	return text
}
