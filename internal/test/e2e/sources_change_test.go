package e2e

import (
	"testing"
)

// withCardFrom returns a workspace whose card "plans" was extracted from a.md, which has this text.
func withCardFrom(t *testing.T, text string, proposed ...string) *Workspace {
	w := withoutSheet(t)
	w.Write("a.md", text)
	if len(proposed) > 0 {
		w.Model.Next(anyRequest, proposes(proposed...))
	}
	w.extract(0, "a.md", "plans")
	w.Batch(0, "accept", "--card", "plans")
	w.reread(0)
	return w
}

func TestSourcesSeesASentenceBecomePartOfALongerOne(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ was, quoted, now string }{
		"reversed":          {"Every plan has a trial of 14 days.", "", "Not every plan has a trial of 14 days."},
		"qualified":         {"Files are kept for 30 days.", "", "Files are kept for 30 days on Team only."},
		"another figure":    {"Files are kept for 30 days.", "", "Files are kept for 60 days on Team only."},
		"quoted in part":    {"Files are kept for 30 days.", "kept for 30 days", "Files are kept for 30 days, if paid."},
		"quoted, no stop":   {"All plans have 5 seats.", "all plans have 5 seats", "Not all plans have 5 seats."},
		"Chinese reversed":  {"所有套餐都有 14 天试用。", "", "并非所有套餐都有 14 天试用。"},
		"Chinese qualified": {"文件保留 30 天。", "", "文件保留 30 天，仅限团队版。"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var proposed []string
			if c.quoted != "" {
				proposed = []string{c.was, c.quoted}
			}
			w := withCardFrom(t, "# Plans\n\nWelcome. "+c.was+" Enjoy.\n", proposed...)
			w.Replace("a.md", c.was, c.now)
			Is(t, "now", w.reread(1).Changed[0].Now, c.now)
			r := w.extract(0, "a.md", "plans")
			Lists(t, "facts", textsOf(r.Facts), c.now)
			Is(t, "replaces", r.Facts[0].Was, c.was)
			w.Batch(0, "accept", "--card", "plans")
			Is(t, "unchanged", w.reread(0).Unchanged, 1)
		})
	}
}

func TestSourcesLetsSentencesAndTheirPartsBeRestyled(t *testing.T) {
	t.Parallel()
	w := withCardFrom(t, "It has 5 seats. With care, Alder lasts 9 years.\n\n据测试，噪音为 38 分贝。It weighs 7 kg when dry.\n",
		"It has 5 seats.", "It has 5 seats.", "Alder lasts 9 years.", "Alder lasts 9 years.",
		"噪音为 38 分贝。", "噪音为 38 分贝。", "It weighs 7 kg.", "It weighs 7 kg.")
	Holds(t, w.Read("factcards/plans.md"), `"…Alder lasts 9 years."`, `"…噪音为 38 分贝。"`, `quote: "It weighs 7 kg…"`)
	w.Write("a.md", "- “It has **5**\n  seats”\n- With care, Alder lasts 9 years\n\n> 据测试，噪音为38分贝。\n\nIt weighs 7 kg when dry.\n")
	Is(t, "unchanged", w.reread(0).Unchanged, 4)
}

func TestSourcesTellsOfAnotherHeading(t *testing.T) {
	t.Parallel()
	w := withCardFrom(t, "## Plans\n\nA trial lasts 14 days.\n\n"+plansTable)
	w.Replace("a.md", "## Plans", "# Nimbus\n\n### PLANS")
	Is(t, "moved by restyling", len(w.reread(0).Moved), 0)
	w.Replace("a.md", "PLANS", "Legacy plans")
	w.Batch(0, "sources").Says("MOVED factcards/plans.md:", "under “Plans”, and has it under “Nimbus › Legacy plans”")
	Is(t, "attached", len(w.extract(0, "a.md", "plans").Attached), 3)
	w.Batch(0, "accept", "--card", "plans")
	Is(t, "moved", len(w.reread(0).Moved), 0)
}

func TestSourcesShowsWhatTheSourceHadAndHas(t *testing.T) {
	t.Parallel()
	const chinese = "团队版每月 40 元，含 10 个席位（按年付）。"
	w := withCardFrom(t, plansTable+"\n"+chinese+"\n\n## Support\n\nSupport answers within 24 hours.\n",
		chinese, "团队版每月40元,含10个席位(按年付).", "Support answers within 24 hours.", "Support answers within 24 hours.")
	w.Replace("a.md", "Support answers within 24 hours.", "")
	w.Replace("a.md", "$40", "$45")
	w.Replace("a.md", "| Basic | $10 | 3 |\n", "")
	w.Replace("a.md", "40 元", "45 元")
	w.Batch(1, "sources").Says("had: “Support answers within 24 hours.” (Support), and it is gone",
		"had: “Plan: Pro; Monthly: $40; Seats: 12”", "has: “Plan: Pro; Monthly: $45; Seats: 12”",
		"had: “Plan: Basic; Monthly: $10; Seats: 3”, and it is gone",
		"had: “"+chinese+"”", "has: “团队版每月 45 元，含 10 个席位（按年付）。”")
}

func TestSourcesShowsAnArticlesSentenceAsItIsWritten(t *testing.T) {
	t.Parallel()
	const sentence = "团队版每月 40 元，含 10 个席位（按年付）。"
	w := New(t, "team:plans")
	w.Write("a.md", sentence+"\n\nIts motor draws 750 watts.\n\n"+flowSentence+"\n")
	w.Model.Next(anyRequest, readsHonestly)
	w.extract(0, "a.md", "plans")
	w.Batch(0, "accept", "--card", "plans")
	w.Run(0)
	w.Replace("a.md", "40 元", "45 元")
	Is(t, "sentence", w.reread(1).Changed[0].Sentences[0].Text, sentence)
}

func TestInboxListsAProposalThatARowNames(t *testing.T) {
	t.Parallel()
	w := New(t, "flow:cedar", "fan:birch")
	w.Batch(2, "inbox")
	w.Write("a.md", plansTable)
	w.extract(0, "a.md", "cedar")
	w.Batch(0, "inbox").Says("PROPOSED card cedar", "Left out: topics.csv: row 2")
	w.Batch(2, "run").Says("only proposed")
}
