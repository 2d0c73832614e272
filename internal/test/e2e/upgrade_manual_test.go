package e2e

import (
	"database/sql"
	"errors"
	"os"
	"strings"
	"testing"

	"batchwright/internal/report"
)

// Each command of the released manual, with the exit code that the released version gave on the released site.
// The tests of the queue and of Temporal cover `run --queue` and `worker`.
var releasedCommands = []struct {
	exit int
	line string
}{
	{0, "accept --stale"},
	{0, "accept waiting"},
	{0, "adopt"},
	{1, "audit"},
	{1, "audit topics.csv --report status.xlsx"},
	{0, "calibrate --dry-run"},
	{0, "calibrate --sample 100 --yes"},
	{0, "cancel"},
	{0, "cancel --forget"},
	{0, "cards"},
	{0, "check"},
	{0, "check --errors"},
	{0, "check content/"},
	{0, "inbox"},
	{0, "inbox waiting"},
	{0, "inbox accept waiting"},
	{0, "inbox reject waiting"},
	{0, "inbox edit waiting --file mine.md"},
	{0, "inbox rule --ban dull"},
	{0, "inbox send-back waiting --note Shorter. --ban dull"},
	{0, "init writing --model writer --reviewer-model judge"},
	{0, "prompts"},
	{0, "prune"},
	{0, "resolve birch --dismiss"},
	{0, "rollback corrected"},
	{0, "rollback --last-run"},
	{1, "run"},
	{1, "run topics.csv --report done.csv"},
	{0, "run --dry-run"},
	{1, "run --limit 1"},
	{0, "run --only stale"},
	{1, "run --recheck"},
	{1, "run --redo corrected"},
	{0, "show corrected"},
	{0, "show corrected.md"},
	{0, "show stale --prompt"},
	{0, "stats"},
}

func TestUpgradeKeepsTheReleasedManualsCommands(t *testing.T) {
	t.Parallel()
	for _, command := range releasedCommands {
		t.Run(command.line, func(t *testing.T) {
			t.Parallel()
			w := released(t, "site")
			w.Write("mine.md", w.Read(".batch/drafts/waiting.md")+"\nKeep it dry.\n")
			var document any
			w.Batch(command.exit, append(strings.Fields(command.line), "--json")...).Decode(&document)
		})
	}
}

func TestUpgradeKeepsDoctorServeAndWatch(t *testing.T) {
	t.Parallel()
	released(t, "site").Batch(0, "doctor")
	Holds(t, startServing(released(t, "site")).get(200, "/inbox"), "waiting", "birch")

	w := released(t, "site")
	watch := w.Start("watch")
	watch.Until("it corrected the stale article", func() bool { return strings.Contains(w.Article("stale"), "950 lumens") })
	watch.Signal(os.Interrupt)
	watch.Wait(AnyExit)
}

func TestUpgradeKeepsEveryEventAndCopy(t *testing.T) {
	t.Parallel()
	w := released(t, "site")
	aside := w.Freeze(".batch/aside")
	before := releasedOutcomes(w)
	w.Run(0, "--only", "corrected")
	for _, audited := range w.Audit(1).Topics {
		var detail report.Detail
		w.Batch(0, "show", audited.Name, "--json").Decode(&detail)
		var outcomes []string
		for _, event := range detail.Events {
			outcomes = append(outcomes, event.Outcome)
		}
		Is(t, audited.Name+" has a history", len(outcomes) > 0, true)
		Lists(t, audited.Name, outcomes, before[audited.Path]...)
	}
	aside()
}

// releasedOutcomes reads the outcome of each event, by path, from a ledger that no command has migrated yet.
func releasedOutcomes(w *Workspace) map[string][]string {
	db, err := sql.Open("sqlite3", w.Path(".batch/ledger.db"))
	w.must(err)
	rows, err := db.Query(`SELECT path, outcome FROM events ORDER BY id`)
	w.must(err)
	outcomes := map[string][]string{}
	for rows.Next() {
		var path, outcome string
		w.must(rows.Scan(&path, &outcome))
		outcomes[path] = append(outcomes[path], outcome)
	}
	w.must(errors.Join(rows.Err(), rows.Close(), db.Close()))
	return outcomes
}
