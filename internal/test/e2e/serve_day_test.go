package e2e

import (
	"context"
	"encoding/base64"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"batchwright/internal/test/scripted"
)

func TestServeDoesEachJob(t *testing.T) {
	t.Parallel()
	inChromium(t, map[string]visit{
		"a day":    func(t *testing.T, chromium context.Context) { anEditorsDay(t, chromium, New(t)) },
		"rows":     rowsAreEditedInPlace,
		"proposal": aProposalIsVerifiedFactByFact,
		"document": aCardIsMadeFromADocument,
		"rename":   topicsAreRenamedAndRemoved,
	})
}

// anEditorsDay leads from a workspace with no card and no topic to a corrected article.
func anEditorsDay(t *testing.T, chromium context.Context, w *Workspace) *tab {
	w.Remove("factcards")
	w.Write("topics.csv", "title\n")
	w.Configure("approve: all")
	w.Model.Next(scripted.Cue{}, func(r *scripted.Request) scripted.Answer {
		return scripted.Write(scripted.Article(r), "its colour", "its noise")
	})
	b := openTab(t, chromium, startServing(w), "/")
	b.follow("#next a")
	b.write("alder")
	b.retype("textarea", "", Alder)
	b.sees("#impact", "3 facts")
	b.confirm()
	b.sees("#toast", "Saved the card alder")

	b.follow(".brand")
	b.sees("#next", "add a topic")
	b.follow("#next a")
	b.write("Pumps")
	b.retype(`[name="cell cards"]`, "", "adler")
	b.retype(`[name="cell brief"]`, "", "For farmers, plainly.")
	b.confirm()
	b.sees("#row .problem", `did you mean "alder"`)
	b.retype(`[name="cell cards"]`, "adler", "alder")
	b.press(kb.Enter)
	b.sees("#run", "1 to write")
	Is(t, "the sheet", w.Read("topics.csv"), "title,cards,brief\nPumps,alder,\"For farmers, plainly.\"\n")

	b.click("#start")
	b.sees("#next", "rule on what waits")
	Lacks(t, b.text("main"), "batch ")
	b.follow("#next a")
	Lacks(t, b.text("main"), "batch ", "--only")
	b.press("a")
	b.sees("#toast", "Accepted pumps")

	w.Configure("approve: none")
	b.open("/")
	b.click("#gaps form:last-child button")
	b.sees("#toast", "does without")
	b.follow("#gaps .button")
	w.Model.Always(scripted.Reviewing(""), wantsColour(false))
	w.Model.Always(scripted.Writing(""), addColour)
	b.write(colourFact + "\n")
	b.retype("textarea", "417", "420")
	b.sees("#impact", "green", "420")
	b.confirm()
	b.sees("#well", "All is well")
	Holds(t, w.Article("pumps"), "420 litres", colourFact)
	Holds(t, w.Read("factcards/alder.md"), "iron.\n- "+colourFact+"\n")
	Is(t, "gaps", len(w.Audit(0).Gaps), 0)
	return b
}

func TestWordPressFromThePages(t *testing.T) {
	t.Parallel()
	s := startWordPress(t, "pretty").use(t, "editor")
	w := s.connect(New(t), "")
	b := anEditorsDay(t, startChromium(t), w)
	b.follow("#next a")
	b.click("#plan")
	b.sees("#send", "Deliver 1 post")
	seen := b.eval(`$("[name=seen]").value`)
	b.click("#send")
	b.sees("#delivered", "1 of 1 post", "were made on the site")
	Holds(t, s.post("pumps").Content.Raw, "420 litres")
	Holds(t, b.s.post(false, "/deliver", "seen", seen).Error, "nothing was sent")

	s.edit("pumps", fields{"content": "<p>Their own words.</p>"})
	b.click("#plan")
	b.sees("#delivery", "was edited there", "Their own words.")
	Lacks(t, b.text("main"), "batch ")
	b.click(`[value="overwrite:pumps"]`)
	b.sees("#delivered", "Overwrite")
	Holds(t, s.post("pumps").Content.Raw, "420 litres")

	b.open("/topic?name=pumps")
	b.press("e")
	b.retype("#edit textarea", "", "\nKeep it dry.\n")
	b.confirm()
	b.sees("#toast", "Published your edit")
	b.open("/")
	b.sees("#next", "deliver to your site")
	b.follow("#undelivered")
	b.click("#plan")
	b.sees("#delivered", "1 of 1 post", "edit that no reviewer has read")

	w.Replace("factcards/alder.md", "420", "430")
	b.click("#plan")
	b.sees("#delivery", "stays on the site as it was", "Open the inbox")
	b.sees("#delivered", "1 of 1 post", "Not up to date there: 1 post", "Nothing can be sent until")
	w.Batch(1, "deliver").Says("0 of 1 post delivered", "1 more on the site")
}

func rowsAreEditedInPlace(t *testing.T, chromium context.Context) {
	w := New(t)
	const sheet = "\ufeff标题;事实卡;标签\r\n水泵;alder;甲\r\n风扇;birch;乙"
	w.Write("topics.csv", sheet)
	w.Run(0)
	w.Replace("topics.csv", "birch", "brich")
	b := openTab(t, chromium, startServing(w), "/")
	b.follow("[data-mends=row]")
	b.retype(`[name="cell cards"]`, "brich", "birch")
	b.confirm()
	b.sees("#well", "All is well")
	Is(t, "the sheet", w.Read("topics.csv"), sheet)

	b.open("/topic?name=水泵")
	b.follow("#edit-row")
	b.retype(`[name="cell title"]`, "", "保养")
	w.Replace("topics.csv", "甲", "丙")
	b.confirm()
	b.sees("#conflict", "丙", "保养")
	b.retype(`[name="cell tags"]`, "甲", "丙")
	b.click("#overwrite")
	b.sees("h1", "水泵保养")
	Lists(t, "stale", w.Audit(1).Stale, "水泵")

	b.s.post(true, "/row/save", "cell title", "锯", "cell cards", "alder")
	b.s.post(false, "/row/save", "cell title", "锯", "cell cards", "alder")
	Is(t, "the sheet", w.Read("topics.csv"), "\ufeff标题;事实卡;标签;slug\r\n水泵保养;alder;丙;水泵\r\n风扇;birch;乙;\r\n锯;alder\r\n")

	b.click("[data-opens=run-topic]")
	b.click("[value=afresh]")
	b.sees("#run-topic", "Requests")
	b.click("#run-topic #start")
	b.sees("#run", "1 to write")
	Lists(t, "stale", w.Audit(1).Stale)
}

func withProposal(w *Workspace) {
	w.Write("saw.md", "# Saw\n\nThe saw is light. It weighs 4 kilograms. It has 12 blades.\n")
	w.Model.Next(anyRequest, proposes("It weighs 4 kilograms.", "It weighs 4 kilograms.", "It has 12 blades.", "12 blades"))
	w.Batch(0, "extract", "saw.md", "--card", "cedar")
}

func aProposalIsVerifiedFactByFact(t *testing.T, chromium context.Context) {
	w := New(t, "a")
	withProposal(w)
	b := openTab(t, chromium, startServing(w), "/")
	b.follow(".proposal a")
	b.sees(".verify .cited", "The saw is light.", "saw.md")
	b.click("[value=keep]")
	Holds(t, b.s.post(false, "/proposal/settle", "card", "cedar", "seen", b.s.field("/proposal?name=cedar", "seen")).Error,
		"each fact")
	b.do(chromedp.Reload())
	b.until(`$("[value=keep]").checked && $$(":checked").length === 1`)
	b.click(".verify + .verify [value=drop]")
	b.click("#save")
	b.sees("#toast", "Saved the card cedar")
	card := w.Read("factcards/cedar.md")
	Is(t, "facts", strings.Count(card, "\n- "), 1)
	Holds(t, card, "4 kilograms", "verified:")

	b.eval("history.back()")
	b.sees("#settled", "accepted or discarded")
	b.follow("#settled a")
	b.sees("textarea", "4 kilograms")
}

func aCardIsMadeFromADocument(t *testing.T, chromium context.Context) {
	w := New(t, "a")
	const document = "# 锯\n\nIt weighs 4 kilograms.\n"
	w.Write("downloads/锯 saw.md", document)
	w.Write("sources/锯 saw.md", "Another document.\n")
	w.Model.Next(anyRequest, proposes("It weighs 4 kilograms.", "It weighs 4 kilograms.", "It has 12 blades.", "12 blades"))
	b := openTab(t, chromium, startServing(w), "/cards")
	b.follow("#from-document")
	b.write("cedar")
	b.press(kb.Enter)
	b.sees("#extract .problem", "Choose a document")
	b.do(chromedp.SetUploadFiles("[name=document]", []string{filepath.Join(w.Dir, "downloads", "锯 saw.md")}))
	b.click("#estimate")
	b.sees("#extract [data-slot]", "Requests")
	Is(t, "requests for an estimate", w.Model.Count(anyRequest), 0)

	encoded := base64.StdEncoding.EncodeToString([]byte(document))
	form := []string{"card", "cedar", "document", encoded, "tokens", "1", "document name"}
	Holds(t, b.s.post(false, "/extract", append(form, "锯 saw.md")...).Error, "nothing was spent")
	Holds(t, b.s.post(false, "/extract/estimate", append(form, "../spec.md")...).Error, "cannot be the name")
	Holds(t, b.s.post(false, "/extract/estimate", "card", "cedar", "address", "spec.md").Error, "begins with https://")

	b.click("#propose")
	b.sees("#toast", "were dropped: 1")
	b.click("[value=keep]")
	b.click("#save")
	b.sees("#toast", "Saved the card cedar")
	Holds(t, w.Read("factcards/cedar.md"), "4 kilograms", "sources/锯 saw-")
	Is(t, "the other document", w.Read("sources/锯 saw.md"), "Another document.\n")
	Is(t, "requests", w.Model.Count(anyRequest), 1)
	w.Batch(0, "sources")
}

func topicsAreRenamedAndRemoved(t *testing.T, chromium context.Context) {
	w := Published(t, "a", "b")
	w.Append("content/b.md", "\nSee [the other](a.md).\n")
	b := openTab(t, chromium, startServing(w), "/row?number=2")
	b.click("[data-opens=rename]")
	b.retype("#rename [name=slug]", "a", "b")
	b.confirm()
	b.sees("#rename .problem", "b.md")
	b.retype("#rename [name=slug]", "b", "pumps")
	b.confirm()
	b.sees("#toast", "Rename a to pumps")
	Holds(t, w.Article("b"), "(pumps.md)")

	b.open("/row?number=2")
	b.click("[data-opens=remove]")
	w.Append("content/pumps.md", "\nKeep it dry.\n")
	b.confirm()
	b.sees("#remove .problem", "has changed meanwhile")
	b.open("/row?number=2")
	seen := b.eval(`$("#remove [name=seen]").value`)
	b.click("[data-opens=remove]")
	b.click("#remove .primary")
	b.sees("#toast", "Remove pumps")
	b.s.post(false, "/row/remove", "number", "2", "seen", seen) // b stands in that row by now
	Is(t, "topics", w.Audit(0).Expected, 1)

	b.open("/topics")
	undo := b.eval(`$("#rearranged button").value`)
	b.click("#rearranged button")
	b.sees("#toast", "Undone: Remove pumps")
	b.s.post(false, "/undo", "ruling", undo) // which would take the rename back too
	Holds(t, w.Article("pumps"), "Keep it dry.")
	Holds(t, w.Article("b"), "(pumps.md)")
}
