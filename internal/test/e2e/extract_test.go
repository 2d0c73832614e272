package e2e

import (
	"fmt"
	"strings"
	"testing"

	"batchwright/internal/test/scripted"
	"batchwright/internal/topic/history"
)

func TestExtractDropsWhatTheSourceDoesNotBearOut(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	w.Write("a.md", "# X200\n\nIt moves **1,417 litres**\nper minute. It works down to -5 °C. It speaks TLS 1.2.\n\n"+
		"The housing is cast iron. It costs $40.50. It has 12 blades.\n")
	w.Model.Always(anyRequest, proposes(
		"The X200 moves 1417 litres per minute.", "moves **1,417 litres** per minute",
		"The housing is cast iron.", "The  HOUSING is cast iron",
		"invented", "It is the best pump.",
		"It moves 1,471 litres per minute.", "It moves 1,417 litres per minute.",
		"It moves 1,417 gallons.", "It moves 1,417",
		"It moves 1,417 litres per hour.", "It moves 1,417 litres per minute.",
		"It moves 417 litres.", "417 litres",
		"It costs $40.", "It costs $40",
		"It works down to 5 °C.", "It works down to -5 °C.",
		"It speaks TLS 1.3.", "It speaks TLS 1.2.",
		"The housing is 5 mm thick.", "The housing is cast iron.",
		"It moves cast iron.", "It moves … cast iron",
		"It is unquoted.", "",
		"It moves about 1,400 litres.", "It moves 1,417 litres",
		"The X300 is of cast iron.", "The housing is cast iron.",
		"Cedar 12 is of cast iron.", "The housing is cast iron.",
		"It weighs 12 kg.", "It has 12 blades.",
	))
	r := w.extract(0, "a.md", "cedar")
	Lists(t, "facts", textsOf(r.Facts), "The X200 moves 1417 litres per minute.", "The housing is cast iron.")
	Is(t, "dropped", len(r.Dropped), 15)
	w.Batch(0, "extract", "a.md", "--card", "cedar").Says("“The HOUSING is cast iron” (X200)", "does not hold 1,471 litres")
	w.asked(1)

	w.Write("b.md", "Nothing to say.")
	Is(t, "proposal", w.extract(1, "b.md", "birch").Proposal, "")
	w.Batch(2, "accept", "--card", "birch").Says("nothing is proposed")
}

// TestFromSourceToSentenceAndBack follows one figure from a document into an article, and then its correction.
func TestFromSourceToSentenceAndBack(t *testing.T) {
	t.Parallel()
	w := New(t, "flow:cedar", "fan:birch")
	w.Write("docs/cedar.md", "# Cedar\n\nOn the bench we measured 417 litres per minute.\n\nIts motor draws 750 watts.\n")
	w.Model.Next(anyRequest, proposes(flowSentence, "we measured 417 litres per minute",
		"Its motor draws 750 watts.", "Its motor draws 750 watts."))
	proposal := w.extract(0, "docs/cedar.md", "cedar").Proposal
	w.Batch(2, "run").Says("only proposed", "batch accept --card cedar")
	w.asked(1)

	w.Append(proposal, "- Its housing is cast iron.\n")
	w.Batch(0, "accept", "--card", "cedar")
	Holds(t, w.Read("factcards/cedar.md"), "verified: ", "cast iron",
		`- `+flowSentence+` <!-- quote: "we measured 417 litres per minute." at: "Cedar" -->`)
	w.Run(0)
	for _, r := range w.Model.Requests(anyRequest) {
		Lacks(t, r.Prompt, "we measured", "docs/cedar.md")
	}
	w.Batch(0, "evidence", "flow").Says("docs/cedar.md: “we measured 417 litres per minute.” (Cedar)")
	w.Model.Forget()

	w.Write("docs/cedar.md", "Cedar\n=====\n\n* Its motor draws _750_\n  watts.\n* On the bench\n  we measured **417** litres per minute.\n")
	r := w.reread(0)
	Is(t, "unchanged", r.Unchanged, 2)
	Is(t, "unchecked", len(r.Unchecked), 6)

	w.Replace("docs/cedar.md", "417", "4170")
	unchanged := w.Freeze(".")
	changed := w.reread(1).Changed
	w.Batch(1, "sources").Says("CHANGED factcards/cedar.md:", "content/flow.md:")
	unchanged()
	Is(t, "changed", len(changed), 1)
	Is(t, "now", changed[0].Now, "On the bench we measured 4170 litres per minute.")
	Lists(t, "topics", changed[0].Topics, "flow")
	Holds(t, changed[0].Sentences[0].Text, "417 litres")
	w.asked(0)

	w.Model.Next(anyRequest, proposes("Flow is 4170 litres per minute.", "On the bench we measured 4170 litres per minute.",
		"The motor takes 750 watts.", "motor draws 750 watts"))
	Lists(t, "differences", textsOf(w.extract(0, "docs/cedar.md", "cedar").Facts), "The Cedar pump moves 4170 litres per minute.")
	w.Audit(0)
	w.Batch(0, "accept", "--card", "cedar")
	w.reread(0)
	w.Run(0)
	Holds(t, w.Article("flow"), "4170 litres")
}

func TestExtractKeepsWhatAPersonWrote(t *testing.T) {
	t.Parallel()
	w := Published(t, "a")
	const typed = "---\nsource: the data sheet\nwrong: [471 litres]\n---\n<!-- ask about the rebate -->\n" + Alder
	w.Write("factcards/alder.md", typed)
	w.Run(0)
	w.Write("a.md", "Flow of the pump: 417 litres per minute.\n\nIts housing is cast iron.\n\nIts motor draws 750 watts.\n")
	w.Model.Always(anyRequest, readsHonestly)
	r := w.extract(0, "a.md", "Alder")
	w.Batch(0, "inbox").Says("PROPOSED card alder")
	Is(t, "new facts", len(r.Facts), 0)
	Is(t, "attached", len(r.Attached), 3)
	Is(t, "the card before it is accepted", w.Read("factcards/alder.md"), typed)
	w.Batch(0, "accept", "--card", "alder")
	Holds(t, w.Read("factcards/alder.md"), "source: the data sheet\nwrong: [471 litres]\n---\n<!-- ask about the rebate -->\n",
		`- The Alder pump moves 417 litres per minute. <!-- quote: "Flow of the pump: 417 litres per minute." source: "a.md" -->`)
	w.Audit(0) // quotations are no part of the substance
	Is(t, "a proposal with no difference", w.extract(0, "a.md", "alder").Proposal, "")

	w.Append("factcards/alder.md", "- It ships in 3 days. <!-- by phone -->\n- Spares are kept\n  for 10 years. <!-- mine -->\n")
	w.Write("a.md", "Flow of the pump: 417 litres per minute.\n\nIts housing is cast iron.\n\nIt weighs 9 kg.\n\nSpares are kept for 12 years.\n")
	r = w.extract(0, "a.md", "alder")
	Lists(t, "facts", textsOf(r.Facts), "Spares are kept for 12 years.", "It weighs 9 kg.")
	Lists(t, "removed", textsOf(r.Removed), "Its motor draws 750 watts.")
	Lists(t, "unquoted", r.Unquoted, "It ships in 3 days.")

	w.Append("factcards/alder.md", "- It is green.\n")
	w.Batch(2, "accept", "--card", "alder").Says("has changed since")
	w.extract(0, "a.md", "alder")
	w.Batch(0, "accept", "--card", "alder")
	card := w.Read("factcards/alder.md")
	Holds(t, card, "- It ships in 3 days. <!-- by phone -->\n", "- Spares are kept for 12 years. <!-- mine --> <!-- quote", "green", "9 kg")
	Lacks(t, card, "750", "10 years")
}

func TestExtractFollowsATableByItsHeaders(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	w.Write("a.md", "## Plans\n\n"+plansTable)
	w.Write("b.csv", "Part,Price\nSeal,$3\n")
	w.extract(0, "a.md", "plans")
	Is(t, "holds the earlier proposal", w.extract(0, "b.csv", "plans").Earlier, true)
	w.Batch(0, "accept", "--card", "plans")

	w.Write("a.md", "## Plans\n\n|Seats|Plan|Monthly|\n|-|-|-|\n|12|Pro|$40|\n|3|Basic|$10|\n")
	Is(t, "unchanged after reordering", w.reread(0).Unchanged, 3)
	Is(t, "proposal", w.extract(0, "a.md", "plans").Proposal, "")

	w.Write("a.md", "## Plans\n\n"+strings.Replace(plansTable, "Monthly", "Yearly", 1))
	Is(t, "changed with a header", len(w.reread(1).Changed), 2)
	Is(t, "replaces", w.extract(0, "a.md", "plans").Facts[1].Was, planFacts[1])
	w.Batch(0, "accept", "--card", "plans")
	Lacks(t, w.Read("factcards/plans.md"), "Monthly")

	w.Replace("factcards/plans.md", "Yearly: $40", "Yearly: $44")
	w.Remove("b.csv")
	r := w.reread(1)
	Is(t, "unchanged", r.Unchanged, 1)
	Is(t, "misquoted", r.Misquoted[0].Figure, "$44")
	Is(t, "unreadable", r.Unreadable[0].Source, "b.csv")
	w.asked(0)
}

func TestSourcesSeesAPriceMoveToAnotherHeading(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	const page = "## Basic\n\nIt costs $%d a month.\n\n## Pro\n\nIt costs $%d a month.\n"
	w.Write("a.md", fmt.Sprintf(page, 10, 40))
	w.extract(0, "a.md", "plans")
	w.Batch(0, "accept", "--card", "plans")
	w.Write("a.md", fmt.Sprintf(page, 40, 60))
	Is(t, "changed", len(w.reread(1).Changed), 2)
	w.extract(0, "a.md", "plans")
	w.Batch(0, "accept", "--card", "plans")
	Holds(t, w.Read("factcards/plans.md"), "Basic\n\n- It costs $40", "Pro\n\n- It costs $60")
}

func TestExtractTakesNoFigureFromASentenceThatIsAlike(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	w.Write("a.md", "Alder moves 417 litres. Birch moves 300 litres.\n")
	w.Model.Next(anyRequest, proposes("Alder: 417 litres.", "moves 417 litres", "Birch: 300 litres.", "moves 300 litres"),
		proposes("Birch: 300 litres.", "moves 300 litres"))
	w.extract(0, "a.md", "pumps")
	w.Batch(0, "accept", "--card", "pumps")
	w.Write("a.md", "Birch moves 300 litres.\n")
	r := w.extract(0, "a.md", "pumps")
	Is(t, "facts", len(r.Facts), 0)
	Lists(t, "removed", textsOf(r.Removed), "Alder: 417 litres.")
}

func longDocument() (text string) {
	for i := range 6 {
		text += fmt.Sprintf("## Pump %d\n\nIt weighs %d kg.\n\n%s\n\n", i, 20+i, strings.Repeat("It is a fine pump. ", 300))
	}
	return text
}

func TestExtractInPartsUnderABudget(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	w.Write("a.md", longDocument())
	unchanged := w.Freeze(".")
	Is(t, "estimate", w.extract(0, "a.md", "pumps", "--dry-run").Estimate.Requests, 6)
	unchanged()
	w.asked(0)

	w.Configure("{concurrency: 1, budget: {tokens: 8000}}")
	r := w.extract(1, "a.md", "pumps")
	Is(t, "stopped", r.Stopped, history.StopBudget)
	Is(t, "proposal", r.Proposal, "")
	if r.Usage.Requests == 0 || r.Usage.Tokens() > 8000 {
		t.Errorf("it spent %+v of 8,000 tokens", r.Usage)
	}
	w.Configure("budget: null")
	Is(t, "facts", len(w.extract(0, "a.md", "pumps").Facts), 6)
	w.asked(6)

	w.Replace("a.md", "23 kg", "123 kg")
	w.extract(0, "a.md", "pumps")
	w.asked(1)
}

func TestExtractRemediesFaults(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	w.Write("a.md", flowSentence)
	w.Model.Next(anyRequest, scripted.Idle, scripted.Answer{Tool: "propose_facts", Arguments: `{"facts":7}`}.Behaviour())
	Is(t, "facts", len(w.extract(0, "a.md", "cedar").Facts), 1)
	w.asked(3)

	w.Write("b.md", "It weighs 9 kg.")
	w.Model.Always(anyRequest, scripted.Idle)
	Is(t, "unanswered", len(w.extract(1, "b.md", "birch").Unanswered), 1)
	w.asked(4)
	w.Model.Always(anyRequest, scripted.BadKey)
	Is(t, "stopped", w.extract(2, "b.md", "birch").Stopped, history.StopProvider)
}

func TestExtractWithoutTools(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	w.Write("a.md", flowSentence)
	w.Configure("reviewer: {tools: false}")
	w.Model.Always(anyRequest, scripted.Answer{Text: `{"facts":[{"text":"Flow: 417 litres.","quote":"417 litres"}]}`}.Behaviour())
	Lists(t, "facts", textsOf(w.extract(0, "a.md", "cedar").Facts), "Flow: 417 litres.")
}

func TestExtractThroughAProgram(t *testing.T) {
	t.Parallel()
	needsProgram(t, "sh")
	w := withoutSheet(t)
	w.Write("a.md", flowSentence)
	w.Write("agent.sh", `cat >/dev/null; echo '{"facts":[{"text":"Flow: 417 litres.","quote":"417 litres"}]}' >review.json`)
	w.Configure("{sandbox: false, reviewer: {model: null, base_url: null, command: [sh, %q]}}", w.Path("agent.sh"))
	Lists(t, "facts", textsOf(w.extract(0, "a.md", "cedar").Facts), "Flow: 417 litres.")
}

func BenchmarkSources(b *testing.B) {
	w := New(b)
	for i := range 200 {
		rows := ""
		for row := range 40 {
			rows += fmt.Sprintf("- Size %d weighs %d kg. <!-- quote: \"size %[1]d has a weight of %d kg…\" -->\n", row, i+row)
		}
		w.Write(fmt.Sprintf("factcards/%d.md", i), fmt.Sprintf("---\nsource: docs/%d.md\n---\n%s", i, rows))
		w.Write(fmt.Sprintf("docs/%d.md", i), strings.NewReplacer("<!--", "", "-->", "").Replace(rows)+longDocument()[:10_000])
	}
	for b.Loop() {
		Is(b, "unchanged", w.reread(0).Unchanged, 8000)
	}
}
