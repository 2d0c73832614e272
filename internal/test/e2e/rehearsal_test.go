package e2e

import (
	"strings"
	"testing"
)

// citations returns the facts that each sentence of an article rests on, by the sentence's text.
func (w *Workspace) citations(slug string) map[string]string {
	var printed struct {
		Topics []struct {
			Sentences []struct {
				Text  string
				Facts []struct{ Text string }
			}
		}
	}
	w.Batch(0, "evidence", slug, "--json").Decode(&printed)
	cited := map[string]string{}
	for _, sentence := range printed.Topics[0].Sentences {
		for _, fact := range sentence.Facts {
			cited[sentence.Text] += fact.Text
		}
	}
	return cited
}

// lookAround tries what a reader may try after the tutorial's last step.
func (r *tutorialReader) lookAround() {
	cited := r.w.citations("drain-a-cellar")
	Holds(r.t, cited["Never use it for fuel or sewage."], "never for fuel or sewage")
	for _, slug := range []string{"hire-cost", "drain-a-cellar"} {
		for sentence, facts := range r.w.citations(slug) {
			Is(r.t, "the hose is cited for "+sentence, strings.Contains(facts, "The hose"), strings.HasPrefix(sentence, "The hose"))
		}
	}
	Is(r.t, "the facts of plain advice", cited["Stay nearby, and watch the water fall."], "")

	r.w.Replace("content/hire-cost.md", "$25", "$35")
	verified := r.w.Batch(1, "verify", "content", "--yes")
	verified.Says("1 contradiction in 2 pages", "Delivery within the town costs $25.")
	Lacks(r.t, verified.Stdout, "UNCONFIRMED")
}

func TestTheChineseExampleNeedsNoKey(t *testing.T) {
	t.Parallel()
	_, example, _ := strings.Cut(manual(t)["docs/README.zh.md"], "### 不用密钥")
	example, _, _ = strings.Cut(example, "\n### ")
	reader := &tutorialReader{w: New(t).Elsewhere(), t: t}
	for _, block := range tutorialBlock.FindAllStringSubmatch(example, -1) {
		if block[1] != "console" {
			reader.follow(block[0])
			continue
		}
		for line := range strings.Lines(block[4]) { // the page shows no output to compare
			reader.run(strings.TrimSpace(strings.TrimPrefix(line, "$")))
		}
	}
	reader.w.Batch(0, "audit").Says("1 PASS,")
	cited := reader.w.citations("hire-cost")
	Holds(t, cited["租 3 天的费用是 3 × 40 = 120 元。"], "租金每天 40 元。")
	Is(t, "sentences that rest on facts", len(cited), 5)
}
