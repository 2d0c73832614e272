package e2e

import (
	"context"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"batchwright/internal/test/scripted"
)

// A visit is a test that works in a browser.
type visit func(t *testing.T, chromium context.Context)

// inChromium runs visits one after another in one browser, which is costly to start.
func inChromium(t *testing.T, visits map[string]visit) {
	chromium := startChromium(t)
	for name, visit := range visits {
		t.Run(name, func(t *testing.T) { visit(t, chromium) })
	}
}

func TestServeLosesNoWork(t *testing.T) {
	t.Parallel()
	inChromium(t, map[string]visit{
		"back and save":  aCardSurvivesBackAndDoubleSave,
		"twice is once":  anActionSentTwiceHappensOnce,
		"two tabs":       aSecondTabIsRefused,
		"refused edit":   aRefusedEditLeavesNothing,
		"edit conflict":  anEditMeetsAChangeOnDisk,
		"typed text":     typedTextSurvives,
		"undo":           rulingsCanBeUndone,
		"undo later":     anUndoOutlastsTheServer,
		"items stay":     itemsStayInTheInbox,
		"pages follow":   pagesFollowTheWorkspace,
		"bad row":        aBadRowLeavesThePagesUp,
		"budget, search": budgetAndSearch,
	})
}

func awaitingApproval(t *testing.T, topics ...string) *Workspace {
	w := New(t, topics...)
	w.Configure("approve: all")
	w.Run(1)
	return w
}

func aCardSurvivesBackAndDoubleSave(t *testing.T, chromium context.Context) {
	w := Published(t, "a")
	b := openTab(t, chromium, startServing(w), "/card?name=alder")
	b.retype("textarea", "417", "420")
	w.Append("factcards/alder.md", "- It is green.\n")
	b.follow(".heading p a")
	b.eval("history.back()")
	b.sees("textarea", "420")
	again := b.click("#save")
	b.sees("#conflict", "It is green.", "420")
	b.settled()
	again()
	b.click("textarea")
	b.confirm()
	b.settled()
	Is(t, "the card", w.Read("factcards/alder.md"), Alder+"- It is green.\n")

	b.retype("textarea", "", "- It is green.\n")
	b.click("#overwrite")
	b.sees("#toast", "Saved the card alder")
	Is(t, "the card", w.Read("factcards/alder.md"), strings.Replace(Alder, "417", "420", 1)+"- It is green.\n")
	b.until(`$(".restored").hidden`)
}

func anActionSentTwiceHappensOnce(t *testing.T, chromium context.Context) {
	w := awaitingApproval(t, "a", "b", "c")
	b := openTab(t, chromium, startServing(w), "/inbox")
	// However long the next page takes to load, its clock says 250 ms after the first click, and it is clicked at once.
	_, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `Date.now = () => Number(sessionStorage.acted ?? 0) + 250;
			addEventListener("DOMContentLoaded", () => {
				const button = document.querySelector("[value=accept], #stop");
				button?.click();
				window.clickedAgain = !!button;
			});`,
	})
	w.must(err)
	b.click("[value=accept]")
	b.until("window.clickedAgain")
	b.settled()
	Lists(t, "missing", w.Audit(1).Missing, "b", "c")

	w.Topics("a", "b", "c", "d")
	gate := scripted.NewGate()
	w.Model.Always(scripted.Writing("d"), gate.Then(scripted.Sound))
	b.open("/")
	after := b.s.field("/", "after")
	b.click("#start")
	b.until("window.clickedAgain")
	b.settled()
	gate.Open()
	b.sees("#waiting .badge", "3")
	b.sees("#run", "nothing to do")
	Lacks(t, b.text("#run"), "stopped early")
	Holds(t, b.s.post(false, "/run", "paid", "1", "after", after).Error, "nother run has started")
}

func aSecondTabIsRefused(t *testing.T, chromium context.Context) {
	w := awaitingApproval(t, "a")
	s := startServing(w)
	first := openTab(t, chromium, s, "/inbox")
	first.press("r")
	second := openTab(t, chromium, s, "/inbox")
	second.press("a")
	second.sees("#toast", "Accepted a")
	first.confirm()
	first.sees("#reject .problem", "a has changed since you read it")
	w.Audit(0).Are("PASS")
}

func aRefusedEditLeavesNothing(t *testing.T, chromium context.Context) {
	w := New(t, "a", "failed")
	w.Configure("checks: {banned: [miracle]}")
	w.Model.Always(scripted.Reviewing("failed"), scripted.Reject("It is dull."))
	w.Run(1)
	published := w.Article("a")
	b := openTab(t, chromium, startServing(w), "/")
	for _, name := range []string{"failed", "a"} {
		b.open("/topic?name=" + name)
		b.press("e")
		b.retype("#edit textarea", "", "\nThis pump is a miracle.\n\nTODO: more.\n")
		b.confirm()
		b.sees("#refusal", "miracle", "TODO")
		Lacks(t, b.text("#edit"), ".batch")
		b.press(kb.Escape)
	}
	w.Audit(1).Are("PASS", "review")
	w.Run(0, "--only", "a")
	Is(t, "the article", w.Article("a"), published)

	b.press("e")
	b.retype("#edit textarea", "\nThis pump is a miracle.\n\nTODO: more.\n", "\nIt draws 7500 watts.\n")
	b.confirm()
	b.sees("#refusal", "7500 watts")
	Is(t, "the article", w.Article("a"), published)
	b.click("#vouch")
	b.sees("#toast", "Published your edit")
	Holds(t, w.Article("a"), "7500 watts")
}

func anEditMeetsAChangeOnDisk(t *testing.T, chromium context.Context) {
	w := Published(t, "a")
	b := openTab(t, chromium, startServing(w), "/topic?name=a")
	b.press("e")
	b.retype("#edit textarea", "", "\nKeep it dry.\n")
	w.Append("content/a.md", "\nKeep it level.\n")
	b.confirm()
	b.sees("#conflict", "dry", "level")
	Holds(t, w.Article("a"), "Keep it level.")
	b.retype("#edit textarea", "", "\nKeep it level.\n")
	b.click("#overwrite")
	b.sees("#toast", "Published your edit")
	Holds(t, w.Article("a"), "Keep it level.", "Keep it dry.")
}

func typedTextSurvives(t *testing.T, chromium context.Context) {
	w := awaitingApproval(t, "a", "b")
	b := openTab(t, chromium, startServing(w), "/inbox")
	b.press("e")
	b.retype("#edit textarea", "", "My own words.")
	b.press(kb.Escape)
	b.press("j")
	b.sees(".case h1", "b")
	b.press("k")
	b.sees(".case h1", "a")
	b.press("e")
	b.sees("#edit textarea", "My own words.")
	b.click("#edit [data-discards]")
	b.until(`!$("#edit textarea").value.includes("My own words.")`)

	b.press("s")
	b.write("先说重量。" + strings.Repeat("长", 700))
	b.sees("#send_back label", "Too long by about 39 characters")
	b.do(chromedp.Reload())
	b.press("s")
	b.sees("#send_back textarea", "先说重量。")
}

func rulingsCanBeUndone(t *testing.T, chromium context.Context) {
	w := awaitingApproval(t, "a")
	b := openTab(t, chromium, startServing(w), "/topic?name=a")
	rulings := map[string]func(){
		"Accepted":  func() { b.press("a") },
		"Rejected":  func() { b.press("r"); b.confirm() },
		"Sent a":    func() { b.press("s"); b.write("Shorter."); b.confirm() },
		"your edit": func() { b.press("e"); b.retype("#edit textarea", "", "\nKeep it dry.\n"); b.confirm() },
	}
	undoEach := func(exit int, outcome string) {
		article := w.Article("a")
		for message, rule := range rulings {
			rule()
			b.sees("#toast", message)
			b.press("u")
			b.sees("#toast", "is undone")
			w.Run(exit).Are(outcome)
			Is(t, "the article after the undo of "+message, w.Article("a"), article)
		}
	}
	undoEach(1, "needs_person")
	w.Batch(0, "accept", "a")
	b.sees(".heading", "passed by")
	undoEach(0, "PASS")
	w.Spent(1, 1)

	b.open("/topic?name=a")
	rulings["your edit"]()
	b.sees("#toast", "your edit")
	undo := b.eval(`$("#undo").value`)
	w.Append("content/a.md", "\nKeep it level.\n")
	Holds(t, b.s.post(false, "/undo", "ruling", undo).Error, "nothing was undone")
	Holds(t, w.Article("a"), "Keep it level.")
}

func anUndoOutlastsTheServer(t *testing.T, chromium context.Context) {
	w := New(t, "a", "fan:birch")
	w.Configure("approve: all")
	w.Model.Always(scripted.Reviewing("fan"), scripted.Dispute("12 kilograms", "It is lighter."))
	w.Run(1)
	s := startServing(w)
	s.post(true, "/decide", "act", "accept", "topic", "a", "seen", s.field("/topic?name=a", "seen"))
	s.post(true, "/decide", "act", "dismiss", "card", "birch", "seen", s.field("/inbox?card=birch", "seen"))
	s.Kill()

	b := openTab(t, chromium, startServing(w), "/topic?name=a")
	undo := b.eval(`$("#undo-ruling").value`)
	b.click("#undo-ruling")
	b.sees("#toast", "is undone")
	b.until(`!$("#undo-ruling")`)
	b.s.post(false, "/undo", "ruling", undo)
	b.open("/card?name=birch")
	b.click(".card-panel [form=undo-form]")
	b.sees(".case", "It is lighter.")
	w.Audit(1).Are("needs_person", "card_disputed")
}

func itemsStayInTheInbox(t *testing.T, chromium context.Context) {
	w := New(t, "a", "b", "c", "fan:birch")
	w.Configure("approve: all")
	w.Model.Always(scripted.Reviewing("fan"), scripted.Dispute("12 kilograms", "It is lighter."))
	w.Run(1)
	b := openTab(t, chromium, startServing(w), "/inbox?topic=a")
	b.press("s")
	b.write("Shorter.")
	b.click("#send_back summary")
	b.retype("#send_back [name=ban]", "", "miracle")
	b.retype("#send_back [name=spec]", "", "Be brief.")
	b.confirm()
	b.sees("#toast", "Sent a back")
	b.sees("#inbox-list .badge", "3")
	b.open("/inbox?topic=b")
	b.press("a")
	b.sees("#toast", "Accepted b")

	w.Replace("factcards/birch.md", "1,350", "1,400")
	b.open("/inbox?card=birch")
	b.sees(".doubted", "12 kilograms")
	b.press("d")
	b.confirm()
	b.sees("#toast", "The card stands")
	Holds(t, b.s.get(200, "/topic?name=fan"), "dismissed a doubt")
	b.press("u")
	b.sees("#toast", "is undone")
	Is(t, "disputes", len(w.Audit(1).Disputes), 1)
}

func pagesFollowTheWorkspace(t *testing.T, chromium context.Context) {
	w := New(t, "a")
	b := openTab(t, chromium, startServing(w), "/topic?name=a")
	w.Run(0)
	b.sees("article", "417")
	config := w.Read("config.yaml")
	w.Append("config.yaml", "\ncolour: red\n")
	b.open("/cards")
	b.sees("main", "colour")
	w.Write("config.yaml", config+"\nflavour: mint\n")
	b.sees("main", "flavour")
	w.Write("config.yaml", config)
	b.sees("main", "alder")

	b.open("/card?name=alder")
	b.retype("textarea", "417", "420")
	b.sees("#rerun", "1 topic")
	w.Topics("a", "b")
	b.sees("#rerun", "2 topics")
	b.confirm()
	b.sees("#well", "All is well")
}

func aBadRowLeavesThePagesUp(t *testing.T, chromium context.Context) {
	w := Published(t, "a", "fan:birch")
	w.Topics("a", "fan:birch", "saw:cedar")
	w.Write("factcards/birch.md", "")
	b := openTab(t, chromium, startServing(w), "/")
	for _, path := range []string{"/inbox", "/topics", "/topic?name=a", "/cards", "/card?name=alder", "/charts"} {
		b.s.get(200, path)
	}
	b.open("/topic?name=a")
	b.sees("#mend-first", "nothing can be run or ruled on")
	b.press("a")
	b.sees("#toast", "must be mended first")
	b.follow("#mend-first a")
	b.sees("#next", `row 4: unknown card "cedar"`, "has no facts")
	b.follow("[data-mends=card]")
	b.write(Birch)
	b.confirm()
	b.sees("#toast", "Saved the card birch")
	b.open("/")
	b.follow("[data-mends=missing]")
	b.write("- The Cedar saw weighs 4 kilograms.\n")
	b.confirm()
	b.sees("#toast", "Saved the card cedar")
	w.Plans("skip", "skip", "write")

	sheet := w.Read("topics.csv")
	w.Topics("a", "a", "fan:birch", "saw:cedar", "a")
	b.open("/")
	for _, left := range []string{"No run can start", "1 to write"} {
		b.follow("[data-mends=row]")
		b.click("[data-opens=remove]")
		b.click("#remove .primary")
		b.sees("#run", left)
	}
	Is(t, "the sheet", w.Read("topics.csv"), sheet)
}

func budgetAndSearch(t *testing.T, chromium context.Context) {
	w := New(t)
	w.Write("topics.csv", "slug,title,cards\na,除湿机的滤网,alder\nb,The owner’s guide,birch\n")
	w.Write("factcards/birch.md", "---\ntitle: Ceiling fan\n---\n"+Birch)
	w.Configure("budget: {cost: 0.000001}")
	b := openTab(t, chromium, startServing(w), "/")
	b.sees("#over-budget", "config.yaml")
	b.click("#start")
	b.sees("#run", "stopped at its budget")
	b.retype("#budget", "", "5")
	b.confirm()
	b.sees("#well", "All is well")

	for typed, want := range map[string]string{"除湿机 滤网": "滤网", "owner's": "guide", "birch": "guide"} {
		b.open("/topics")
		b.press("/")
		b.write(typed)
		b.press(kb.Enter)
		b.until(`$$("tbody tr").length === 1`)
		b.sees("tbody", want)
	}
	Holds(t, b.s.get(200, "/cards?q=ceiling"), "birch.md")
}
