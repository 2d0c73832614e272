package evidence

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"batchwright/factcards"
)

// The files in testdata/reviewed hold a card and then sound articles, each after its reviewer's account. A model
// wrote them all. These are the figures that the rules leave over, with "?" where the reviewer is asked.
var leftOverIn = map[string]string{
	"Good backup habits":           "24 hours", // general, in a unit that the card uses
	"青禾宽带三档套餐怎么选":                  "三个月?",     // the same
	"Adding users to a Vault team": "0",
	// The reader of figures misreads these words.
	"Day pass or membership at Harbour": "five?",
	// The program cannot follow the units of these sums.
	"Choosing a Pellam plan": "1,000?; $0.40; $0.30; 137,500 emails a month",
}

func TestAModelsAccountsOfSoundArticles(t *testing.T) {
	paths, err := filepath.Glob("testdata/reviewed/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("no articles", err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		parts := strings.Split(strings.ReplaceAll(string(data), "\r", ""), "====\n")
		sources := sourcesOfCard(t, parts[0])
		for _, part := range parts[1:] {
			account, text, _ := strings.Cut(part, "\n")
			title := strings.Split(text, `"`)[1]
			sources.Given = []string{title}
			result := Check(sources, text, text, accountOf(t, account), nil)
			if result.Malformed != nil || summary(result.Leftover) != leftOverIn[title] {
				t.Errorf("%s: %v, leaving %q: %v", title, result.Malformed, summary(result.Leftover), result.Leftover)
			}
			stored := throughJSON(t, result.Record)
			if again := Check(sources, text, text, Account{}, stored); len(again.Leftover) > len(result.Leftover) {
				t.Errorf("%s needs its account again: %v", title, again.Leftover)
			}
		}
	}
}

func sourcesOfCard(t *testing.T, text string) Sources {
	card, err := factcards.Parse("card", "card.md", text)
	if err != nil {
		t.Fatal(err)
	}
	var facts []Fact
	for _, f := range card.Facts {
		context := strings.TrimSpace(strings.Join(slices.Concat(f.Headings, f.Parents, []string{f.Header}), "\n"))
		facts = append(facts, Fact{ID: f.ID, Card: card.Name, Text: f.Text, Context: context})
	}
	return Sources{Facts: []*Facts{NewFacts(facts)}}
}
