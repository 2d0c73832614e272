package e2e

import (
	"fmt"
	"strings"
	"testing"

	"batchwright/internal/test/scripted"
	"batchwright/internal/topic/history"
)

var pumps = []string{"alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple"}

// pumpSite has a card and a page for each pump. The cards differ in their names and figures alone, and the first
// page has an outdated figure on its line 8.
func pumpSite(t *testing.T) *Workspace {
	w := withoutSheet(t)
	for i, name := range pumps {
		w.Write("factcards/"+name+".md", fmt.Sprintf("<!-- private -->\n- Measured flow: %d litres per minute.\n", 417+i))
		w.Write("site/"+name+".md", fmt.Sprintf("---\ntitle: The %s pump\n---\n\nIt suits a farm.\n\n"+
			"In our tests the pump\nmoves **%d litres** per minute.\n", name, 417+i))
	}
	w.Replace("site/alder.md", "417", "471")
	w.Write("site/about.md", "# About us\n\nWe like walking, and won 3 awards.\n")
	w.Model.Always(anyRequest, contradicts("471 litres", "417 litres"))
	return w
}

func TestVerifyFindsAContradictionAndRemembers(t *testing.T) {
	t.Parallel()
	w := pumpSite(t)
	unchanged := w.Freeze(".")
	Is(t, "estimate", w.verify(0, "site", "--dry-run").Estimate.Requests, len(pumps))
	unchanged()

	unchanged = w.Freeze("site")
	r := w.verify(1, ".", "site/alder.md")
	unchanged()
	Is(t, "unrelated", r.Unrelated, 1)
	Is(t, "findings", len(r.Findings), 1)
	f := r.Findings[0]
	Is(t, "finding", fmt.Sprintln(f.Path, f.Line, f.Quote, f.Card, f.Fact),
		"site/alder.md 8 471 litres alder Measured flow: 417 litres per minute.\n")
	for _, request := range w.Model.Requests(anyRequest) {
		Is(t, "facts in a request", strings.Count(request.Prompt, "Measured flow"), 1)
		Lacks(t, request.Prompt, "private")
	}
	w.asked(len(pumps))

	w.Replace("site/alder.md", "the pump\nmoves", "the\npump\nmoves")
	w.Batch(1, "verify", "site").Says("site/alder.md:9:", "factcards/alder.md:2")
	w.asked(0)
	w.Replace("factcards/birch.md", "418", "500")
	w.Replace("site/alder.md", "471", "417")
	w.verify(0, "site")
	w.asked(2)
}

func TestVerifyTakesOnlyWhatItCanPlace(t *testing.T) {
	t.Parallel()
	edits := func(old, with string) map[string]any {
		return map[string]any{"verdict": "FAIL", "edits": []map[string]string{{"old": old, "new": with, "why": "Wrong."}}}
	}
	remaining := func(problem string) map[string]any {
		return map[string]any{"verdict": "FAIL", "remaining": []string{problem}}
	}
	for name, c := range map[string]struct {
		review   map[string]any
		findings int
	}{
		"an edit with no evidence":   {edits("[S2] pump moves 471 litres", "pump moves 417 litres"), 1},
		"a problem that quotes":      {remaining(`"moves 471 litres" should be 417 litres.`), 1},
		"a problem with figures":     {remaining(`The page says 471 litres, but the card says 417 litres.`), 1},
		"a pass against its own":     {map[string]any{"verdict": "PASS", "evidence": `[{"s":2,"facts":[1]}]`}, 1},
		"words that are not there":   {edits("moves 999 litres", "moves 417 litres"), 0},
		"a claim on no card":         {remaining(`"It suits a farm." is on no card.`), 0},
		"a matter of taste":          {edits("It suits a farm.", "It is good for farms."), 0},
		"a problem that quotes none": {remaining("The tone is wrong."), 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := pumpSite(t)
			w.Model.Always(anyRequest, callOf("submit_review", c.review).Behaviour())
			r := w.verify(c.findings, "site/alder.md")
			Is(t, "findings", len(r.Findings), c.findings)
			Is(t, "dropped", len(r.Dropped), 1-c.findings)
		})
	}
}

func TestVerifyWithAReviewerThatNamesNoFact(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	w.Write("factcards/hire.md", "- Delivery costs $25.\n")
	w.Write("a.md", "Delivery costs $25. A spare hose costs $5.\n")
	review := map[string]any{"verdict": "FAIL", "remaining": []string{`"A spare hose costs $5." is on no card.`}}
	w.Model.Always(anyRequest, callOf("submit_review", review).Behaviour())
	w.Batch(0, "verify", "a.md").Says("UNCONFIRMED a.md", "0 contradictions", "Next: judge the reviewer's 1 unconfirmed")

	w.Write("a.md", "Delivery costs $30.\n")
	review["remaining"] = []string{`"Delivery costs $30." is on no card.`}
	w.Model.Always(anyRequest, callOf("submit_review", review).Behaviour())
	Is(t, "fact", w.verify(1, "a.md").Findings[0].Fact, "Delivery costs $25.")
}

func TestVerifyOtherPages(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		card, page, wrong, right string
		line                     int
	}{
		"a.html": {"- Storage costs $0.15 per GB.", "<html>\n<script>\nx = 1\n</script>\n    <p>Our\n    <b>storage</b> &amp; more " +
			"costs\n    $0.25 per GB.</p>", "$0.25", "$0.15", 7},
		"中文.md":    {"- 单日快速取现上限为 1 万元。", "# 取现\n\n天气很好。每天快速取现最多\n5 万元。\n", "5 万元", "1 万元", 4},
		"table.md": {plansTable, "| Plan | Monthly |\n|---|---|\n| Basic | $10 |\n| Pro | $35 |\n", "$35", "$40", 4},
		"words.md": {"---\ntitle: Oak pump\n---\n- Its housing is cast iron.", "# Oak\n\nThe body is plastic.\n", "plastic", "cast iron", 3},
		"brass.md": {"- The housing is cast iron.", "# Parts\n\nThe housing is made of brass.\n", "brass", "cast iron", 3},
		"wrong.md": {"---\nwrong: [lifetime warranty]\n---\n- It is green.", "You get a lifetime warranty.\n", "lifetime", "lifetime", 1},
		"long.md":  {"- Backups are kept for 30 days.", longDocument() + "We keep backups for 14 days.\n", "14 days", "30 days", 37},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := pumpSite(t)
			w.Write("factcards/more.md", c.card)
			w.Write(name, c.page)
			w.Model.Always(anyRequest, contradicts(c.wrong, c.right))
			r := w.verify(1, name)
			Is(t, "finding", fmt.Sprintln(r.Findings[0].Line, r.Findings[0].Quote, r.Findings[0].Card), fmt.Sprintln(c.line, c.wrong, "more"))
			if r.Usage.Input > 1000 {
				t.Errorf("it sent %d tokens", r.Usage.Input)
			}
		})
	}
}

func TestVerifyNeverPassesWhatItDidNotSee(t *testing.T) {
	t.Parallel()
	w := pumpSite(t)
	w.Model.Always(anyRequest, scripted.Idle)
	Holds(t, w.verify(1, "site/birch.md").Unverified[0].Why, "idle")
	w.Model.Always(anyRequest, callOf("submit_review", map[string]any{"verdict": "PASS", "evidence": `[{"s":99}]`}).Behaviour())
	Holds(t, w.verify(1, "site/birch.md").Unverified[0].Why, "not shown")
	w.Write("binary.md", "\xff\x00\x01")
	Is(t, "unverified", len(w.verify(1, "binary.md").Unverified), 1)
	w.Model.Forget()

	w.Model.Always(anyRequest, contradicts("none", "none"))
	w.Configure("{concurrency: 1, budget: {tokens: 3500}}")
	Is(t, "stopped", w.verify(1, "site").Stopped, history.StopBudget)
	w.Configure("budget: null")
	w.verify(0, "site")
	w.asked(len(pumps))

	w.Batch(2, "verify", "absent").Says("does not exist")
	w.Remove("factcards")
	w.Batch(2, "verify", "site").Says("no card")
}
