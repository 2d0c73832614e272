package e2e

import (
	"regexp"
	"strings"
	"testing"

	"batchwright/internal/test/scripted"
)

// warns wants a warning before money is spent, in each report, and in place of "all is well".
func (w *Workspace) warns(words string) {
	w.tb.Helper()
	Holds(w.tb, strings.Join(w.Plan().Warnings, "\n"), words)
	run := w.Batch(0, "run")
	Holds(w.tb, run.Stderr, words)
	Holds(w.tb, run.Stdout, words, "Next: see to the warnings")
	Holds(w.tb, strings.Join(w.Audit(0).Warnings, "\n"), words)
}

func TestWarningsAboutACard(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ added, warning string }{
		"a mistyped figure": {`- Hire costs $54. <!-- quote: "Hire costs $45." -->`,
			"factcards/alder.md:4: the fact has $54, but its source says “Hire costs $45.”"},
		"a comment that never ends": {"<!-- ask the maker\n- It is green.", "factcards/alder.md:4: this comment is not closed"},
		"a comment that another ends": {"<!-- ask the maker\n- It is green. <!-- mine -->",
			"factcards/alder.md:4: this comment is not closed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t, "a")
			w.Append("factcards/alder.md", c.added+"\n")
			w.Batch(0, "cards").Says(c.warning)
			w.warns(c.warning)
		})
	}
}

func TestNoWarningAboutASoundCard(t *testing.T) {
	t.Parallel()
	w := New(t, "a")
	w.Append("factcards/alder.md", "<!-- a note\nof two lines --> <!-- another -->\n"+
		`<!-- - It is green. <!-- quote: "It is green." -->`+"\n")
	w.Replace("factcards/alder.md", "750 watts.", `750 watts. <!-- quote: "Motor | 750" columns: "Part | Power (watts)" -->`)
	w.Batch(0, "run").Says("all is well")
}

func TestWarningAboutAMisnamedCardsColumn(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Write("topics.csv", "title,audience,facts\na,owners,Alder#motor; birch\n")
	w.warns(`topics.csv: the column "facts" holds the names of cards`)
	w.Write("topics.csv", "title,audience\na,owners\n")
	w.Batch(0, "run").Says("Next: all is published, but no card bears out a")
}

func TestWarningAboutLinksThatHugoLeavesDead(t *testing.T) {
	t.Parallel()
	w := New(t, "a", "b")
	w.Write("hugo.toml", "languageCode = 'en'\n")
	Lists(t, "with no link", w.Run(0).Warnings)
	w.Append("content/a.md", "\nSee [the other]({{< ref \"b.md\" >}}).\n")
	Lists(t, "with a shortcode", w.Audit(0).Warnings)
	w.Append("content/a.md", "\nRead [the next page](b.md) too.\n")
	w.Batch(0, "audit").Says("content/a.md: its links to .md files will be dead", "useEmbedded")
	for file, text := range map[string]string{
		"config/_default/markup.toml":                        "[goldmark.renderHooks.link]\nuseEmbedded = 'always'\n",
		"config/_default/languages.toml":                     "[en]\n[zh]\n",
		"themes/a/layouts/_default/_markup/render-link.html": "",
	} {
		w.Write(file, text)
		Lists(t, "with "+file, w.Audit(0).Warnings)
		w.Remove(file)
	}
}

func TestRunWithNoTerminalTellsItsCostFirst(t *testing.T) {
	t.Parallel()
	w := New(t, Names(101)...)
	gate := scripted.NewGate()
	w.Model.Always(scripted.Writing(""), gate.Then(scripted.Sound))
	p := w.Start("run")
	p.Reaches(gate)
	p.Prints("Estimate for 101 topics: 202 requests", 1)
	p.Prints("this run has no budget", 1)
	p.Kill()

	w.Configure("budget: {tokens: 1}")
	capped := w.Batch(1, "run").Says("Estimate for 101 topics")
	Lacks(t, capped.Stderr, "no budget")
}

func TestRunWarnsThatItLeavesTheQueue(t *testing.T) {
	t.Parallel()
	w, p := withQueue(t, "a")
	leaveInQueue(w, p)
	Lists(t, "warnings with --queue", w.Plan("--queue").Warnings)
	Holds(t, w.Batch(0, "run").Stderr, "at the full price")
}

func TestRedoKeepsAPagesAddresses(t *testing.T) {
	t.Parallel()
	w := Published(t, "old", "placed")
	w.Write("hugo.toml", "")
	w.Batch(0, "rename", "old", "top-10")
	w.Write("content/placed.md", "+++\nurl = '/here/'\nredirect_from = '/there/'\n+++\n"+w.Article("placed"))
	w.Run(0, "--redo", "top-10", "placed").Are("PASS", "PASS")
	w.Spent(2, 2)
	Holds(t, w.Article("top-10"), `aliases: ["/old/"]`)
	Holds(t, w.Article("placed"), `url = "/here/"`, `redirect_from = ["/there/"]`)

	w.Remove("content/top-10.md")
	w.Run(0, "--redo", "top-10")
	Holds(t, w.Article("top-10"), `aliases: ["/old/"]`)
}

// withRehearsalSite returns a workspace with two published topics, and the rehearsal's site as its destination.
func withRehearsalSite(t *testing.T) *Workspace {
	w := Published(t, "a", "longer")
	reader := &tutorialReader{w: w, t: t}
	reader.startRehearsal()
	w.Configure("destinations: [{url: %q, user: editor, status: publish}]", reader.address)
	w.Env = append(w.Env, "WP_PASSWORD=any")
	return w
}

func TestACorrectionIsFollowedToTheSite(t *testing.T) {
	t.Parallel()
	w := withRehearsalSite(t)
	w.Batch(0, "audit").Says("Next: `batch deliver` brings the site up to date with 2 articles")
	w.Batch(0, "deliver", "-n").Says("create     a       (live)", "create     longer  (live)")
	w.Batch(0, "deliver")
	w.Batch(0, "audit").Says("all is well")

	w.Write("a.md", "Its motor draws 800 watts.\n")
	w.Model.Next(anyRequest, readsHonestly)
	w.extract(0, "a.md", "alder")
	const waiting = "factcards/alder.md: a change to this card is proposed"
	w.Batch(0, "audit").Says(waiting, "Next: see to the warnings")
	w.Batch(0, "deliver", "-n").Says(waiting)

	w.Batch(0, "accept", "--card", "alder")
	w.Batch(0, "run").Says("Corrected (2)", "  a  750 watts → 800 watts", "Next: `batch deliver`")
	w.Batch(0, "deliver", "a")
	Lists(t, "undelivered", w.Audit(0).Undelivered, "longer")
}

func TestDeliverNamesAnEditThatNoReviewerRead(t *testing.T) {
	t.Parallel()
	const note = "a person's edit that no reviewer has read"
	w := withRehearsalSite(t)
	w.Append("content/a.md", "\nDelivery is always free.\n")
	Is(t, "notes in the plan", strings.Count(w.Batch(0, "deliver", "-n").Stdout, note), 1)
	w.Batch(0, "deliver").Says(note)
	Lacks(t, w.Batch(0, "deliver").Stdout, note)

	w.Append("content/a.md", "\nCall us.\n")
	w.Batch(0, "accept", "a")
	Lacks(t, w.Batch(0, "deliver").Says("1 updated").Stdout, note)
}

func TestNoCostIsShownWithNoPrice(t *testing.T) {
	t.Parallel()
	w := New(t, "a")
	w.Configure("{implementer: {price: null}, reviewer: {price: null}}")
	w.Run(0)
	for _, output := range []string{w.Batch(0, "show", "a").Stdout, w.Batch(0, "stats").Stdout} {
		Is(t, "a cost of nothing", regexp.MustCompile(`\b0\.00\b`).FindString(output), "")
	}
}

func TestInitAddsNoExampleCardToYourOwnSheet(t *testing.T) {
	t.Parallel()
	w := New(t, "a")
	w.Batch(0, "init", "--model", "writer", "--base-url", w.URL).Says("batch doctor", "batch extract")
	Is(t, "cards", len(w.Files("factcards")), 2)
}
