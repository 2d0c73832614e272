package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"batchwright/internal/agent"
	"batchwright/internal/text/words"
	"batchwright/internal/workspace"
)

// A CardCost is what sending one card adds to a plan's estimate.
type CardCost struct {
	Card   string  `json:"card"`
	Topics int     `json:"topics"`
	Tokens int     `json:"tokens"` // over all their requests
	Share  float64 `json:"share"`  // of all the tokens that the rule of thumb expects, in and out
}

// costliestCards returns the fewest cards that make up over half of the work's tokens, costliest first.
// It returns none where the cards together make up less.
func costliestCards(w *workspace.Workspace, paid []*workspace.Topic) []CardCost {
	byName := map[string]CardCost{}
	sizes := map[*workspace.CardSet][]int{}
	total := 0
	for _, t := range paid {
		guessed := guess(w, t, t.Published == nil)
		use := guessed.writing.Add(guessed.reviewing)
		total += use.Tokens()
		if sizes[t.Cards] == nil {
			for _, card := range t.Cards.List {
				sizes[t.Cards] = append(sizes[t.Cards], agent.Tokens(card.Text))
			}
		}
		for i, name := range t.CardNames {
			cost := byName[name]
			tokens := use.Requests * sizes[t.Cards][i]
			byName[name] = CardCost{Card: name, Topics: cost.Topics + 1, Tokens: cost.Tokens + tokens}
		}
	}
	costs := slices.SortedFunc(maps.Values(byName), func(a, b CardCost) int {
		return cmp.Or(b.Tokens-a.Tokens, cmp.Compare(a.Card, b.Card))
	})
	share := 0.0
	for i := range costs {
		costs[i].Share = float64(costs[i].Tokens) / float64(total)
		share += costs[i].Share
		if share > 0.5 {
			return costs[:i+1]
		}
	}
	return []CardCost{}
}

func costlyCardsWarning(costs []CardCost) string {
	var named []string
	for _, c := range costs {
		named = append(named, fmt.Sprintf("%s (%s tokens on %s, %.0f%%)",
			c.Card, words.Number(c.Tokens), words.Count(c.Topics, "topic"), 100*c.Share))
	}
	return fmt.Sprintf("most of the tokens go on sending cards: %s; a row that needs one section of a card can name it, "+
		"as in %s#HEADING", words.Some(named, 5), costs[0].Card)
}
