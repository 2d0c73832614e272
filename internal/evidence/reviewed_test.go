package evidence

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"batchwright/factcards"
	"batchwright/internal/text/edit"
)

// The files in testdata/reviewed and testdata/measured hold a card and then sound articles, each after its reviewer's
// account. Models wrote them all. These are the figures that the rules leave over, with "?" where the reviewer is asked.
var leftOverIn = map[string]string{
	// These are called general, and are in a unit that the card uses.
	"Good backup habits": "24 hours",
	"青禾宽带三档套餐怎么选":        "三个月?",

	// The account leaves these out.
	"Adding users to a Vault team":      "0",
	"Day pass or membership at Harbour": "five?",

	// The program cannot follow these.
	"Choosing a Pellam plan":                    "1,000?; $0.40; $0.30; 137,500 emails a month",
	"What twenty four-layer boards cost":        "6 square inches?; 120 square inches?; 120 square inches?",
	"When your scaffold stands on the pavement": "29; 35 days?; 56 days?",
	"四类茶代加工费用对比":                                "45公斤; 45公斤",
	"Testing a 120 ha farm":                     "R12,047; R12,047",

	// The program does not see that these belong to an example.
	"Single dives against dive packs":                "eight dives?; Nine",
	"Deposits, holidays and late pick-ups explained": "20 minutes",
	"Taking the family and the car in July":          "July 2026",
	"直接订42天，还是住满28天再续":                               "32天; 33天?",
}

// A reviewedArticle is a sample, whose text has the reviewer's edits, and what the reviewer was shown.
type reviewedArticle struct {
	sample
	shown string
}

func readReviewed(t *testing.T, folder string) (articles []reviewedArticle) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", folder, "*.txt"))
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
		var titles []string
		sources.LinkTitles = func() []string { return titles }
		for _, part := range parts[1:] {
			a := readArticleOf(t, sources, part)
			titles = append(titles, a.name)
			articles = append(articles, a)
		}
	}
	return articles
}

// readArticleOf reads a line of JSON, with the topic and the review, and then the article.
func readArticleOf(t *testing.T, sources Sources, part string) reviewedArticle {
	t.Helper()
	review, shown, _ := strings.Cut(part, "\n")
	topic := struct {
		Title, Brief string
		Edits        []edit.Edit
	}{Title: strings.Split(shown+`""`, `"`)[1]}
	if err := json.Unmarshal([]byte(review), &topic); err != nil {
		t.Fatal(err)
	}
	text, err := edit.Apply(shown, topic.Edits)
	if err != nil {
		t.Fatal(err)
	}
	sources.Given = []string{topic.Title, topic.Brief}
	return reviewedArticle{sample{name: topic.Title, sources: sources, text: text, account: accountOf(t, review)}, shown}
}

func TestAModelsAccountsOfSoundArticles(t *testing.T) {
	t.Parallel()
	for _, a := range slices.Concat(readReviewed(t, "reviewed"), readReviewed(t, "measured")) {
		result := Check(a.sources, a.shown, a.text, a.account, nil)
		if result.Malformed != nil || summary(result.Leftover) != leftOverIn[a.name] {
			t.Errorf("%q: %q,\n%v %v", a.name, summary(result.Leftover), result.Malformed, result.Leftover)
		}
		stored := throughJSON(t, result.Record)
		if again := Check(a.sources, a.text, a.text, Account{}, stored); len(again.Leftover) > len(result.Leftover) {
			t.Errorf("%s needs its account again: %v", a.name, again.Leftover)
		}
	}
}

// Whole articles have many more numbers to make a sum from than the samples have, so more gets through.
func TestPlantedFiguresInAModelsArticles(t *testing.T) {
	t.Parallel()
	var samples []sample
	for _, a := range readReviewed(t, "measured") {
		result := Check(a.sources, a.shown, a.text, a.account, nil)
		a.list(result.Record)
		if len(result.Leftover) == 0 && a.text == a.shown && len(a.figures) > 0 {
			samples = append(samples, a.sample)
		}
	}
	plantIn(t, samples, mostMissed{afterwards: 3, madeToFit: 15})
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
