package e2e

import (
	"context"
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestServeTellsTheTruth(t *testing.T) {
	t.Parallel()
	inChromium(t, map[string]visit{
		"words of two tabs": eachTabKeepsItsWords,
		"small budget":      aSmallBudgetSaysWhatItTakes,
		"own sentences":     aPersonsSentencesAreMarked,
		"own figures":       aPersonStandsForAFigure,
		"misquoted fact":    aFactIsHeldAgainstItsQuotation,
		"taken names":       takenNamesAreRefused,
	})
}

func eachTabKeepsItsWords(t *testing.T, chromium context.Context) {
	w := Published(t, "a")
	s := startServing(w)
	first := openTab(t, chromium, s, "/card?name=alder")
	first.retype("textarea", "", "- It is green.\n")
	second := openTab(t, chromium, s, "/card?name=alder")
	second.retype("textarea", "", "- It is quiet.\n")
	second.click("#save")
	second.sees("#toast", "Saved the card")
	Is(t, "the second tab", second.eval(`$("textarea").value`), Alder+"- It is quiet.\n")

	first.open("/topics")
	first.eval("history.back()")
	first.sees("textarea", "It is green.")
	first.sees("#overtaken", "saved elsewhere")
	w.must(chromedp.Cancel(first.ctx))

	second.until(`(await navigator.locks.query()).held.length === 1`)
	second.do(chromedp.Reload())
	second.sees("textarea", "It is green.")
	second.click("#save")
	second.sees("#conflict", "It is green.", "It is quiet.")
	second.click("#conflict [data-discards]")
	second.sees("textarea", "It is quiet.")
	Is(t, "texts that are kept", second.eval("localStorage.length"), "0")
}

func aSmallBudgetSaysWhatItTakes(t *testing.T, chromium context.Context) {
	w := New(t, "a")
	b := openTab(t, chromium, startServing(w), "/")
	b.retype("#budget", "", "0.0001")
	b.follow("#run header a")
	b.eval("history.back()")
	b.sees("#budget", "0.0001")
	b.sees("#low-budget", "under the estimate")
	b.click("#start")
	b.sees("#budget-stop", "Budget: 0.0001.", "It spent nothing.", "it takes a budget of about")
	Is(t, "requests", w.Model.Count(anyRequest), 0)

	enough := regexp.MustCompile(`about (\d+\.\d+)`).FindStringSubmatch(b.text("#budget-stop"))[1]
	b.retype("#budget", "", enough)
	b.click("#start")
	b.sees("#well", "All is well")
}

func aPersonsSentencesAreMarked(t *testing.T, chromium context.Context) {
	w := awaitingApproval(t, "a")
	b := openTab(t, chromium, startServing(w), "/topic?name=a")
	const marked = `$$("article .edited").map(s => s.innerText).join(" ")`
	for _, sentence := range []string{"Keep it dry.", "Keep it level."} {
		b.press("e")
		b.retype("#edit textarea", "", "\n"+sentence+"\n")
		b.confirm()
		b.sees("article", sentence)
	}
	Is(t, "marked", b.eval(marked), "Keep it dry. Keep it level.")
	b.sees(".heading", "no reviewer has passed the edit")

	w.Configure("approve: none")
	w.Append("spec.md", "Be brief.\n")
	w.Run(0)
	b.sees(".heading", "passed by")
	Is(t, "marked after a review", b.eval(marked), "")
}

func aPersonStandsForAFigure(t *testing.T, chromium context.Context) {
	w := Published(t, "a")
	b := openTab(t, chromium, startServing(w), "/topic?name=a")
	b.press("e")
	b.retype("#edit textarea", "", "\nIt lasts 99 years.\n")
	b.confirm()
	b.sees("#refusal", "99 years", "you are asked again")
	b.click("#vouch")
	b.sees("article .accepted", "99")
	Lacks(t, b.text("main"), "or cut it")

	w.Replace("factcards/alder.md", "417", "420")
	w.Run(1).Are("needs_person")
	b.open("/inbox")
	b.sees(".case .chip", "Needs a person")
	b.sees(".brief", "asked again since the card alder changed")
	Lacks(t, b.text("#inbox-list"), "Fail")
}

func aFactIsHeldAgainstItsQuotation(t *testing.T, chromium context.Context) {
	w := New(t, "a")
	withProposal(w)
	w.Batch(0, "accept", "--card", "cedar")
	w.Topics("a:cedar")
	w.Run(0)
	b := openTab(t, chromium, startServing(w), "/card?name=cedar")
	b.retype("textarea", "4 kilograms", "5 kilograms")
	b.sees("#impact", "its source says “It weighs 4 kilograms.”")
	b.click("#rerun")
	b.sees("#well", "All is well")
	b.sees("#warnings", "its source says")
	Is(t, "warnings", b.text("#warnings .badge"), "1")
	b.follow("#warnings a")
	b.sees("textarea", "5 kilograms")
	Holds(t, b.s.get(200, "/topic?name=a"), "which this quotation from its source does not")
}

func takenNamesAreRefused(t *testing.T, chromium context.Context) {
	w := New(t)
	w.Write("topics.csv", "title,cards,language\nPumps,alder,\n")
	b := openTab(t, chromium, startServing(w), "/card")
	b.write("alder")
	b.retype("textarea", "", "- It is green.\n")
	b.sees("#impact", "exists already; choose another name")
	Holds(t, b.s.post(false, "/card/save", "new", "yes", "card", "alder", "text", Birch).Error, "exists already")
	b.retype("[name=card]", "", "-colour")
	b.sees("#impact", "1 fact")
	b.click("#save")
	b.sees("#toast", "Saved the card alder-colour")
	Is(t, "the other card", w.Read("factcards/alder.md"), Alder)

	b.open("/row?cards=alder")
	b.write("Pumps")
	b.retype("[list=languages]", "", "Englsh")
	b.confirm()
	b.sees("#row .problem", "topic “Pumps” has the file pumps.md already")
	b.retype(`[name="cell title"]`, "", " again")
	b.confirm()
	b.sees("#warnings", `"Englsh"; did you mean "English"?`)
	b.follow("#warnings a")
	b.sees("h1", "Edit the topic")
}

func TestServeWarnsInChineseWithNothingToRun(t *testing.T) {
	t.Parallel()
	w := Published(t, "a", "b")
	w.Append("factcards/alder.md", "<!-- Ask the maker.\n")
	w.Write("hugo.toml", "title = 'Pumps'\n")
	w.Append("content/b.md", "\nSee [the other](a.md).\n")
	b := openTab(t, startChromium(t, chromedp.Flag("accept-lang", "zh-CN")), startServing(w), "/")
	b.sees("#well", "一切正常")
	b.sees("#warnings", "factcards/alder.md:", "这条注释没有结束", "在 Hugo 生成的网站上会失效")

	w.Replace("topics.csv", "cards", "sources")
	b.sees("#warnings", "“sources”列写的是事实卡名称")
}
