package e2e

import (
	"testing"
)

const depositTerms = "# Hire\n\nYou leave a deposit of $150 when you collect the pump. It lifts water by at most 9 metres.\n\n" +
	"With care, Alder lasts 8 years.\n\n取泵时需付押金 150 元，归还后退回。\n"

// typeFact adds a fact and its quotation to the card "plans", as a person would.
func (w *Workspace) typeFact(fact, quotation string) {
	w.Append("factcards/plans.md", "- "+fact+` <!-- quote: "`+quotation+`" -->`+"\n")
}

func TestSourcesFindsTheWordsThatAPersonQuoted(t *testing.T) {
	t.Parallel()
	w := withCardFrom(t, depositTerms)
	extracted := w.reread(0).Unchanged
	typed := [][2]string{
		{"The deposit is $150.", "deposit of $150"},
		{"A deposit is $150.", "…deposit of $150…"},
		{"You leave $150.", "You leave a deposit of $150"},
		{"The lift is 9 metres.", "9 metres"},
		{"It lasts 8 years.", "Alder lasts 8 years."},
		{"押金 150 元。", "押金 150 元"},
	}
	for _, pair := range typed {
		w.typeFact(pair[0], pair[1])
	}
	for _, state := range []string{"as typed", "after an extraction", "with nothing remembered"} {
		if state == "with nothing remembered" {
			w.Remove("factcards/plans.sources.json")
		}
		Is(t, "unchanged "+state, w.reread(0).Unchanged, extracted+len(typed))
		Is(t, "proposal "+state, w.extract(0, "a.md", "plans").Proposal, "")
	}

	w.Replace("a.md", "$150", "$200")
	Is(t, "changed", len(w.reread(1).Changed), 4)
	Is(t, "removed", len(w.extract(0, "a.md", "plans").Removed), 0)
	w.Batch(0, "accept", "--card", "plans")
	Holds(t, w.Read("factcards/plans.md"), `The deposit is $200. <!-- quote: "deposit of $200"`)
	Is(t, "unchanged with the new figure", w.reread(0).Unchanged, extracted+len(typed))
}

func TestAFullStopInAQuotationEndsItsSentence(t *testing.T) {
	t.Parallel()
	w := withCardFrom(t, hireTerms)
	w.Remove("factcards/plans.sources.json")
	w.Replace("a.md", "$25.", "$25 a mile.")
	Is(t, "now", w.reread(1).Changed[0].Now, "Delivery costs $25 a mile.")

	w.Model.Next(anyRequest, proposes("Hire costs $45 a day.", "Hire costs $45 a day."))
	r := w.extract(0, "a.md", "plans")
	Is(t, "removed", len(r.Removed), 0)
	Lists(t, "not borne out", r.Unquoted, "Delivery costs $25.")
}

func TestAnItemStaysWholeThroughLaterExtractions(t *testing.T) {
	t.Parallel()
	const item, other = "Delivery costs $25", "It weighs 18 kilograms."
	w := withCardFrom(t, "- "+item+"\n", item, item)
	w.Append("a.md", "\n"+other+"\n")
	w.Model.Next(anyRequest, proposes(other, other))
	w.extract(0, "a.md", "plans")
	w.Batch(0, "accept", "--card", "plans")

	w.Replace("a.md", item, item+" a mile")
	Is(t, "now", w.reread(1).Changed[0].Now, item+" a mile")
	w.Model.Next(anyRequest, proposes(item+" a mile", item+" a mile"))
	Is(t, "replaces", w.extract(0, "a.md", "plans").Facts[0].Was, item)
}

func TestExtractReportsQuotationsAsTheModelGaveThem(t *testing.T) {
	t.Parallel()
	const given, absent = "a  deposit\nof $150", "a deposit  of $90"
	w := withoutSheet(t)
	w.Write("a.md", depositTerms)
	w.Model.Next(anyRequest, proposes("The deposit is $150.", given, "The deposit is $90.", absent))
	r := w.extract(0, "a.md", "plans")
	Is(t, "kept", r.Facts[0].Quote, given)
	Is(t, "dropped", r.Dropped[0].Quote, absent)
	w.Batch(0, "accept", "--card", "plans")

	w.Replace("a.md", "$150", "$200")
	w.Model.Next(anyRequest, proposes("The deposit is $200.", "a Deposit of $200"))
	Is(t, "in place of another", w.extract(0, "a.md", "plans").Facts[0].Quote, "a Deposit of $200")
}

func TestSourcesSaysThatASourceMustBeAFile(t *testing.T) {
	t.Parallel()
	w := withoutSheet(t)
	w.Write("factcards/plans.md", "---\nsource: the maker's data sheet, revision C\n---\n")
	w.typeFact("The deposit is $150.", "deposit of $150")
	w.Batch(1, "sources").Says("UNREADABLE", "correct `source` on the card plans", "a file's path or a web address")
}
