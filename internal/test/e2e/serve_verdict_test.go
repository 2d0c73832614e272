package e2e

import (
	"strings"
	"testing"

	"batchwright/internal/test/scripted"
)

func TestServeShowsAnUnverifiedEdit(t *testing.T) {
	t.Parallel()
	w := Published(t, "edited", "plain")
	w.Append("content/edited.md", inventedPrice)
	s := startServing(w)
	overview := s.get(200, "/")
	Holds(t, overview, `id="unverified"`, "88")
	Lacks(t, overview, "All is well")
	list := s.get(200, "/topics?show=unverified")
	Holds(t, list, "<b>edited</b>", "Unverified")
	Lacks(t, list, "<b>plain</b>")
	Holds(t, s.get(200, "/inbox"), "Unverified", "88")

	page := s.get(200, "/topic?name=edited")
	Holds(t, page, "no reviewer has passed", "88")
	Lacks(t, page, "judge")
	Holds(t, s.get(200, "/topic?name=plain"), "passed by judge")

	s.post(true, "/decide", "act", "accept", "topic", "edited", "seen", s.field("/topic?name=edited", "seen"))
	Holds(t, s.get(200, "/"), "All is well")
	page = s.get(200, "/topic?name=edited")
	Holds(t, page, "accepted by a person")
	Lacks(t, page, "judge")
}

func TestServeShowsExpiredCardsAndOtherSheets(t *testing.T) {
	t.Parallel()
	w := Published(t, "a")
	w.Write("more.csv", "title,cards\nb,birch\n")
	w.Run(0, "more.csv")
	s := startServing(w)
	Holds(t, s.get(200, "/"), "All is well")

	w.Write("more.csv", "title,cards,brief\nb,birch,Explain upkeep\n")
	overview := s.get(200, "/")
	Holds(t, overview, `id="other-sheets"`, "more.csv")
	Lacks(t, overview, "All is well")

	w.Write("more.csv", "title,cards\nb,birch\n")
	w.Write("factcards/alder.md", "---\nexpires: 2020-01-01\n---\n"+Alder)
	overview = s.get(200, "/")
	Holds(t, overview, `id="expired"`, "factcards/alder.md")
	Lacks(t, overview, "All is well", `id="other-sheets"`)
}

func TestServeRefusesARulingAfterTheFactsChanged(t *testing.T) {
	t.Parallel()
	w := Published(t, "a")
	s := startServing(w)
	seen := s.field("/topic?name=a", "seen")
	w.Replace("factcards/alder.md", "417", "902")
	Holds(t, s.post(false, "/decide", "act", "accept", "topic", "a", "seen", seen).Error, "read it again")
	Lists(t, "stale", w.Audit(1).Stale, "a")
}

func TestServeCountsAsTheAuditDoes(t *testing.T) {
	t.Parallel()
	w := New(t, "a", "b", "short")
	w.Configure("approve: all")
	w.Model.Always(scripted.Writing("short"), scripted.Append("TODO: more."))
	w.Run(1)
	w.Batch(1, "audit").Says("3 FAIL (2 waiting for a person)")
	s := startServing(w)
	for _, path := range []string{"/", "/charts"} {
		Holds(t, s.get(200, path), `<b>2</b><span><i class="dot warn"></i>Needs`, `<b>1</b><span><i class="dot bad"></i>Fail`)
	}
	Holds(t, s.get(200, "/topic?name=short"), "Checks → failed")
}

func TestServeTellsFewerDefectsAsGoodNews(t *testing.T) {
	t.Parallel()
	names := Names(80)
	w := New(t, names[:40]...)
	for _, name := range names[:20] {
		w.Model.Next(scripted.Writing(name), scripted.Idle)
	}
	w.Run(0)
	w.Topics(names...)
	w.Append("spec.md", "Use the tool.\n")
	w.Run(0, "--only", strings.Join(names[40:], ","))
	page := startServing(w).get(200, "/charts")
	Holds(t, page, "Run 2 went better than expected", "Changed in run 2: Spec.", `class="out good"`)
	Lacks(t, page, `class="problem"`, "Run 1 went")
}

func TestAFigureFromAnotherCardIsNotOutdated(t *testing.T) {
	t.Parallel()
	w := New(t, "a", "fan:birch")
	w.Append("factcards/alder.md", "- It primes in 45 seconds.\n")
	w.Append("factcards/birch.md", "- It is heard from 45 metres.\n")
	w.Run(0)
	w.Replace("factcards/alder.md", "45 seconds", "50 seconds")
	Is(t, "outdated", len(w.Run(0).Outdated), 0)
	Holds(t, w.Article("fan"), "45 metres")
}

func TestServeShowsTheSentencesOfAFactAsTheyAreWritten(t *testing.T) {
	t.Parallel()
	w := Published(t, "a")
	w.Append("content/a.md", "\n水泵的流量是 **417** litres per minute（实测），够用。\n")
	s := startServing(w)
	Holds(t, s.get(200, s.firstFact("alder")), "<strong>417</strong> litres per minute（实测），够用。")
}

func TestServeSaysThatAnArticleWasSentBack(t *testing.T) {
	t.Parallel()
	s := startServing(Published(t, "a"))
	s.post(true, "/decide", "act", "send_back", "topic", "a", "note", "Shorter.", "seen", s.field("/topic?name=a", "seen"))
	page := s.get(200, "/topic?name=a")
	Holds(t, page, "<li>A person sent it back with a note</li>")
	Lacks(t, page, "rejected", "withdrew")
}
