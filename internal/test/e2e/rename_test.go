package e2e

import (
	"strings"
	"testing"

	"batchwright/internal/test/scripted"
	"batchwright/internal/workspace"
)

const linkToOld = "Read [the other guide](old.md) before you begin."

// linkedSite is a Hugo site on which every topic but the first, "old", links to that one.
func linkedSite(tb testing.TB, others ...string) *Workspace {
	w := New(tb, append([]string{"old"}, others...)...)
	w.Write("hugo.toml", "")
	for _, name := range others {
		w.Model.Always(scripted.Writing(name), scripted.Append(linkToOld))
	}
	return w
}

func settled(t *testing.T, w *Workspace, args ...string) Report {
	t.Helper()
	w.Model.Forget()
	w.Audit(0, args...)
	r := w.Run(0, args...)
	w.Spent(0, 0)
	Lists(t, "unexpected", r.Unexpected)
	return r
}

func TestRenameKeepsVerdictsEvidenceApprovalsAndEdits(t *testing.T) {
	t.Parallel()
	w := linkedSite(t, "approved", "edited")
	w.Write("more.csv", "title,cards\nelsewhere,alder\nold,alder\n")
	w.Model.Always(scripted.Writing("elsewhere"), scripted.Append(linkToOld))
	w.Run(0)
	w.Run(0, "more.csv")
	w.Batch(0, "accept", "approved", "old")
	w.Append("content/edited.md", ownersNote)
	w.Write("content/_index.md", "Begin with [this]({{< ref \"old\" >}}).\n")
	people := statsOf(w).People.Needed
	evidence := w.Batch(0, "evidence", "approved").Stdout
	unchanged, sheet := w.Freeze("content"), w.Read("topics.csv")

	w.Batch(0, "rename", "old", "new").Says("content/elsewhere.md")
	Is(t, "sheet", w.Read("topics.csv"), strings.Replace(sheet, "old,old", "new,old", 1))
	Is(t, "other sheet", w.Read("more.csv"), "title,cards,slug\nelsewhere,alder,\nold,alder,new\n")
	Holds(t, w.Article("new"), `aliases: ["/old/"]`)
	Holds(t, w.Article("edited"), "(new.md)", ownersNote)
	Holds(t, w.Read("content/_index.md"), `ref "new"`)
	Lacks(t, w.Read("batch.lock"), "old.md")
	lock := w.Read("batch.lock")
	r := settled(t, w).Are("PASS", "PASS", "PASS")
	Is(t, "batch.lock after a run", w.Read("batch.lock"), lock)
	Lists(t, "modified", r.Modified, "edited")
	Lists(t, "modified in the other sheet", settled(t, w, "more.csv").Modified)
	Is(t, "evidence", w.Batch(0, "evidence", "approved").Stdout, evidence)
	w.Batch(0, "show", "approved").Says("the text on disk")
	w.Batch(0, "show", "new").Says("the text on disk", "Run 1", "Rename old to new")
	Is(t, "needed a person", statsOf(w).People.Needed, people)

	w.Batch(0, "undo")
	unchanged()
	Is(t, "sheet", w.Read("topics.csv"), sheet)
	Lists(t, "modified", settled(t, w).Modified, "edited")
	w.Batch(2, "undo").Says("no rename or removal")
}

func TestRenameTakesDraftsAndDeletedArticlesAlong(t *testing.T) {
	t.Parallel()
	w := linkedSite(t, "waiting", "deleted")
	w.Configure("approve: all")
	w.Run(1)
	w.Batch(0, "accept", "deleted")
	w.Remove("content/deleted.md")
	w.Append(".batch/drafts/old.md", ownersNote)
	w.Batch(0, "rename", "old", "new")
	w.Batch(0, "accept", "new", "waiting")
	w.Model.Forget()
	w.Run(0)
	w.Spent(0, 0)
	Holds(t, w.Article("new"), ownersNote)
	Lacks(t, w.Article("new"), "aliases")
	Holds(t, w.Article("waiting"), "(new.md)")
	Holds(t, w.Article("deleted"), "(new.md)")
}

func TestRenameMovesABundleAndItsCells(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Write("hugo.toml", "")
	w.Configure(`{path: "{slug}/index.md", front_matter: {format: toml, columns: [title, slug, aliases]}}`)
	w.Write("topics.csv", "title,cards,aliases\nold,alder,/first/\n")
	w.Write("content/old/images/pump.png", "image")
	w.Run(0)
	w.Batch(0, "rename", "old", "new")
	Is(t, "old folder", w.Exists("content/old"), false)
	Is(t, "image", w.Read("content/new/images/pump.png"), "image")
	Holds(t, w.Article("new/index"), `slug = "new"`, `aliases = ["/first/", "/old/"]`)
	Is(t, "sheet", w.Read("topics.csv"), "title,cards,aliases,slug\nold,alder,/first/; /old/,new\n")
	settled(t, w)
	w.Batch(0, "rename", "new", "old")
	Holds(t, w.Article("old/index"), `aliases = ["/first/", "/new/"]`)
	w.Batch(0, "rollback", "old")
	Is(t, "rolled back", w.Exists("content/old/index.md"), false)
}

func TestRenameAndRemoveRefuseBeforeAnythingChanges(t *testing.T) {
	t.Parallel()
	w := Published(t, "a", "b")
	w.Write("content/mine.md", "Mine.\n")
	w.Write("content/section/_index.md", "A section.\n")
	w.Write("more.csv", "title,cards\nthird,alder\n")
	w.Run(0, "more.csv")
	w.Remove("content/third.md")
	unchanged, sheet, lock := w.Freeze("content"), w.Read("topics.csv"), w.Read("batch.lock")
	for slug, says := range map[string]string{
		"B": "is also that of row", "mine": "is taken", "section": "is taken", "third": "more.csv", "a": "already",
		"../out": "leads out", "": "is no slug", "c.md": "is no slug", "con": "device",
		"cold weather": "did you mean cold-weather?",
	} {
		w.Batch(2, "rename", "a", slug).Says(says)
	}
	w.Batch(2, "rename", "aa", "c").Says("no topic")
	w.Batch(2, "remove", "a", "c").Says("no topic")
	w.Batch(2, "remove", "a", "b").Says("no topic left")
	unchanged()
	Is(t, "sheet and batch.lock", w.Read("topics.csv")+w.Read("batch.lock"), sheet+lock)
}

func TestRenameAndRemoveLeaveAStrangersFile(t *testing.T) {
	t.Parallel()
	w := New(t, "a", "b", "c")
	w.Write("content/a.md", "Mine.\n")
	w.Write("content/b.md", "Mine too, with [a link](a.md).\n")
	unchanged := w.Freeze("content")
	w.Batch(0, "rename", "a", "free")
	w.Batch(0, "remove", "b")
	unchanged()
	w.Run(0).Are("PASS", "PASS")
}

func TestRemoveKeepsTheTextAndUnlinksIt(t *testing.T) {
	t.Parallel()
	w := linkedSite(t, "a")
	w.Run(0)
	text, sheet, unchanged := w.Article("old"), w.Read("topics.csv"), w.Freeze("content")
	var result workspace.Result
	w.Batch(0, "remove", "old", "--json").Decode(&result)
	Is(t, "kept text", w.Read(result.Kept[0]), text)
	Lists(t, "relinked", result.Relinked, "content/a.md")
	Holds(t, w.Article("a"), "Read the other guide before you begin.")
	Lacks(t, w.Read("topics.csv")+w.Read("batch.lock"), "old")
	Lists(t, "modified", settled(t, w).Are("PASS").Modified)

	w.Append("topics.csv", "\n")
	w.Batch(2, "undo").Says("copy the removed rows")
	w.Write("topics.csv", sheet+"\n")
	w.Batch(0, "undo")
	unchanged()
	Lists(t, "modified", settled(t, w).Are("PASS", "PASS").Modified)
	w.Batch(0, "remove", "old").Says("Reread those sentences in: content/a.md")
	w.Batch(0, "undo")
	unchanged()
	Is(t, "sheet", w.Read("topics.csv"), sheet+"\n")
	settled(t, w)
}

func TestTeammateFollowsARenameAndARemovalForFree(t *testing.T) {
	t.Parallel()
	w := asTeamRepository(linkedSite(t, "a", "b"))
	w.Run(0)
	mate := teammateOf(w)
	settled(t, mate)
	for _, command := range [][]string{{"rename", "old", "new"}, {"undo"}, {"remove", "old"}, {"undo"}} {
		w.Batch(0, command...)
		Is(t, "uncommitted", w.Git("status", "--short"), "")
		mate.Git("pull", "-q")
		Lists(t, "modified", settled(t, mate).Modified)
		Lists(t, "modified in a new clone", settled(t, teammateOf(w)).Modified)
		mate.Git("reset", "-q", "--hard", "origin/main")
	}
}

func TestRenameAndRemoveKeepTranslationsFit(t *testing.T) {
	t.Parallel()
	w := bilingual(t)
	w.Write("hugo.toml", "")
	w.Append("topics.csv", "old,Old,birch,en,\n")
	w.Model.Always(scripted.Writing("Pump"), scripted.Append(linkToOld))
	w.Model.Always(scripted.Writing("水泵"), func(r *scripted.Request) scripted.Answer {
		chinese := *r
		chinese.Cards = []scripted.Card{{Facts: []string{"水泵每分钟输送 417 升。", "电机功率为 750 瓦。"}}}
		return scripted.Write(scripted.ArticleOf(&chinese, 150) + "\n开始之前，请先阅读[另一篇指南](old.md)。\n")
	})
	w.Run(0)
	w.Batch(2, "remove", "pump").Says("pump-zh.md is a translation of pump.md")
	w.Batch(0, "rename", "pump", "alder-pump")
	Holds(t, w.Read("topics.csv"), "pump-zh,水泵,,zh,alder-pump\n")
	settled(t, w)
	for _, command := range [][]string{{"rename", "old", "new"}, {"remove", "new"}, {"undo"}, {"remove", "pump-zh", "alder-pump"}} {
		w.Batch(0, command...)
		settled(t, w)
	}
}

// BenchmarkRename times a rename and an audit among 10,000 published topics.
func BenchmarkRename(b *testing.B) {
	w := New(b)
	serveAtScale(w, 10_000)
	b.Run("audit", func(b *testing.B) {
		for b.Loop() {
			w.Batch(1, "audit")
		}
	})
	b.Run("rename", func(b *testing.B) {
		from, to := "t5000", "other"
		for b.Loop() {
			w.Batch(0, "rename", from, to)
			from, to = to, from
		}
	})
}
