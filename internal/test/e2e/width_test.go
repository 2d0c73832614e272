package e2e

import (
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"testing"

	"batchwright/internal/report"
	"batchwright/internal/test/scripted"
)

// wantShownAsAudited wants `batch show`, which opens one topic, to say of each what the audit says, which opens all.
func wantShownAsAudited(w *Workspace) {
	w.tb.Helper()
	for _, audited := range w.Audit(AnyExit).Topics {
		var shown report.Topic
		w.must(json.Unmarshal([]byte(w.Batch(0, "show", audited.Path, "--json").Stdout), &shown))
		if !reflect.DeepEqual(shown, audited) {
			w.tb.Errorf("show has %+v, and the audit %+v", shown, audited)
		}
	}
}

func TestShowAgreesWithTheAuditWhereTopicsDependOnOthers(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*Workspace){
		"a copy of another article": func(w *Workspace) { w.Write("content/a.md", w.Article("b")) },
		"a moved article": func(w *Workspace) {
			w.Topics("moved", "b", "c:birch")
			w.must(os.Rename(w.Path("content/a.md"), w.Path("content/moved.md")))
		},
		"a retitled row": func(w *Workspace) { w.Topics("retitled", "b", "c:birch") },
		"a renamed card with a dispute": func(w *Workspace) {
			w.Topics("a", "b", "c:birch", "d:birch")
			w.Model.Always(scripted.Reviewing("d"), scripted.Dispute("12 kilograms", "Too light."))
			w.Run(1)
			w.must(os.Rename(w.Path("factcards/birch.md"), w.Path("factcards/fan.md")))
			w.Topics("a", "b", "c:fan", "d:fan")
		},
		"a link to a heading that has gone": func(w *Workspace) {
			before := w.Article("b")
			w.Append("content/b.md", "\n## Spares\n\nKeep some at hand.\n")
			w.Append("content/a.md", "\nSee [the spares](b.md#spares).\n")
			w.Run(0)
			w.Write("content/b.md", before)
		},
		"a corrected card": func(w *Workspace) { w.Replace("factcards/birch.md", "1,350", "1,530") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := Published(t, "a", "b", "c:birch")
			change(w)
			wantShownAsAudited(w)
			w.Remove(".batch")
			wantShownAsAudited(w)
		})
	}
}

func TestShowAndEvidenceReadOnlyTheirTopics(t *testing.T) {
	t.Parallel()
	w := Published(t, "a", "b")
	w.Topics("a", "b", "unwritten")
	spoilRecord(w, "b.md")
	w.Batch(2, "audit").Says("a record is malformed: b.md")
	w.Batch(0, "show", "a").Says("PASS")
	w.Batch(0, "evidence", "a").Says("417 litres")
	w.Batch(0, "show", "unwritten", "--prompt").Says("a.md", "b.md")
}

func spoilRecord(w *Workspace, path string) {
	db, err := sql.Open("sqlite3", w.Path(".batch/ledger.db"))
	w.must(err)
	_, err = db.Exec(`UPDATE topics SET record = '[' WHERE path = ?`, path)
	w.must(errors.Join(err, db.Close()))
}

func TestAcceptStaleTakesMoreArticlesThanItHoldsAtOnce(t *testing.T) {
	t.Parallel()
	w := New(t, Names(260)...)
	w.Configure("concurrency: 16")
	w.Run(0)
	w.Append("spec.md", "Be kind.\n")
	w.Batch(0, "accept", "--stale")
	w.Remove(".batch")
	Lists(t, "stale", w.Audit(0).Stale)
}
