package e2e

import (
	"regexp"
	"testing"
)

const hireTerms = "# Hire\n\nHire costs $45 a day. Delivery costs $25.\n\nIt weighs 18 kilograms.\n\n" + plansTable

func TestSourcesTellsOfAFigureThatItsQuotationLacks(t *testing.T) {
	t.Parallel()
	w := withCardFrom(t, hireTerms)
	w.Replace("factcards/plans.md", "- Hire costs $45", "- Hire costs $54")
	r := w.reread(0)
	Is(t, "figure", r.Misquoted[0].Figure, "$54 a day")
	Is(t, "unchecked", len(r.Unchecked), 0)
	w.Batch(0, "sources").Says("MISQUOTED factcards/plans.md:", "does not say $54 a day, but: “Hire costs $45 a day.”",
		"1 misquoted", "Next: correct factcards/plans.md:")
}

func TestSourcesSeesAnItemWithNoFullStopGrow(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ page, was, now string }{
		"at its end":   {"- Delivery costs $25\n- Other\n", "Delivery costs $25", "Delivery costs $25 a mile"},
		"at its start": {"- Delivery costs $25\n", "Delivery costs $25", "Sunday Delivery costs $25"},
		"small letter": {"Terms:\n\n1. delivery costs $25\n", "delivery costs $25", "delivery costs $25 a mile"},
		"Chinese":      {"- 送货费 25 元\n", "送货费 25 元", "送货费 25 元起"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := withCardFrom(t, c.page, c.was, c.was)
			w.Replace("a.md", c.was, c.now)
			Is(t, "now", w.reread(1).Changed[0].Now, c.now)
		})
	}
}

func TestSourcesTellsOfNewText(t *testing.T) {
	t.Parallel()
	const added = "From June, delivery is withdrawn."
	w := withCardFrom(t, hireTerms)
	w.Replace("a.md", "a day. Delivery", "a\n**day**.\n\nDelivery")
	Is(t, "new after rewrapping", len(w.reread(0).New), 0)

	w.Replace("a.md", "$25.", "$25. "+added)
	w.Replace("a.md", "$45", "$60")
	clone := copyOf(w)
	r := clone.reread(1)
	Is(t, "new besides the changed fact", len(r.New), 1)
	Is(t, "text", r.New[0].Text, added)
	w.extract(0, "a.md", "plans")
	Is(t, "new before accepting", len(w.reread(1).New), 1)
	w.Batch(0, "accept", "--card", "plans")
	Is(t, "new after accepting", len(w.reread(0).New), 0)

	w.Append("a.md", "\nWe close on Sundays.\n")
	w.Batch(0, "sources").Says("NEW", "a.md, for the card plans: “We close on Sundays.” (Hire)", "Next: see whether")
	Is(t, "proposal", w.extract(0, "a.md", "plans").Proposal, "")
	Is(t, "new after an extraction that found no fact in it", len(w.reread(0).New), 0)

	w.Write("factcards/plans.sources.json", "<<<<<<< HEAD\n")
	w.Batch(2, "sources").Says("plans.sources.json: is damaged", "delete it")
}

func TestExtractLeavesOutWhatAPersonDeleted(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	deleteLine := func(file, words string) {
		w.Write(file, regexp.MustCompile(`(?m)^.*`+words+`.*\n`).ReplaceAllString(w.Read(file), ""))
	}
	w.Write("a.md", hireTerms)
	proposal := w.extract(0, "a.md", "plans").Proposal
	deleteLine(proposal, "Basic")
	w.extract(0, "a.md", "plans")
	Lacks(t, w.Read(proposal), "Basic")
	w.Batch(0, "accept", "--card", "plans")
	deleteLine("factcards/plans.md", "weighs")

	w = copyOf(w)
	w.Replace("a.md", "$45", "$60")
	w.Model.Next(anyRequest, proposes("Hire costs $60 a day.", "Hire costs $60 a day.", "Weight: 18 kg.", "weighs 18 kilograms"))
	r := w.extract(0, "a.md", "plans")
	Lists(t, "facts", textsOf(r.Facts), "Hire costs $60 a day.")
	Is(t, "declined", len(r.Declined), 2)
	w.Batch(0, "accept", "--card", "plans")
	Lacks(t, w.Read("factcards/plans.md"), "Basic", "18")
	w.Batch(0, "extract", "a.md", "--card", "plans").Says("Left out: 2 facts", "delete factcards/plans.sources.json")

	w.Replace("a.md", "18 kilograms", "19 kilograms")
	Lists(t, "a deleted fact that changed", textsOf(w.extract(0, "a.md", "plans").Facts), "It weighs 19 kilograms.")
	w.Remove(proposal)
	w.Remove("factcards/plans.sources.json")
	Is(t, "facts with nothing remembered", len(w.extract(0, "a.md", "plans").Facts), 2)
}

func TestAcceptRenewsVerifiedIfEveryFactWasReread(t *testing.T) {
	t.Parallel()
	const card, old = "factcards/plans.md", "verified: 2020-01-02 # by the owner"
	w := withCardFrom(t, hireTerms)
	today := regexp.MustCompile(`verified: .*`).FindString(w.Read(card))
	correct := func(from, to string) {
		w.Replace("a.md", from, to)
		w.extract(0, "a.md", "plans")
		w.Batch(0, "accept", "--card", "plans")
	}
	w.Replace(card, today, old)
	w.Append(card, "- It is green.\n")
	correct("$45", "$50")
	Holds(t, w.Read(card), old)

	w.Replace(card, "- It is green.\n", "")
	correct("$50", "$55")
	Lacks(t, w.Read(card), "2020")
	Holds(t, w.Read(card), "verified: 20", " # by the owner")
}
