package e2e

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"batchwright/internal/test/e2e/queuetest"
	"batchwright/internal/test/scripted"
	"batchwright/internal/topic"
)

const privateNote = "Keep the merger out of it."

// released copies a workspace that testdata/released/README.md describes.
func released(t *testing.T, name string) *Workspace {
	t.Helper()
	w := New(t).Elsewhere()
	w.must(os.CopyFS(w.Dir, os.DirFS("testdata/released/"+name)))
	w.must(os.Rename(w.Path("state"), w.Path(".batch")))
	w.Configure("implementer: {base_url: %q}", w.URL)
	return w
}

func releasedFile(w *Workspace, name string) string {
	text, err := os.ReadFile("testdata/released/" + name)
	w.must(err)
	return string(text)
}

// wantReleasedVerdicts wants what batch.lock alone says of the released site.
func wantReleasedVerdicts(w *Workspace) {
	w.tb.Helper()
	r := w.Audit(1)
	for name, verdict := range map[string]string{
		"corrected": fixed, "edited": pass, "approved": pass, "dismissed": pass, "noted": "FAIL", "stale": pass,
	} {
		Is(w.tb, name, string(r.Topic(name).Verdict), verdict)
	}
	Lists(w.tb, "modified", r.Modified, "edited")
	Lists(w.tb, "unverified", r.Unverified)
	Lists(w.tb, "stale", r.Stale, "stale")
	Lists(w.tb, "missing", r.Missing, "waiting", "touched", "disputed", "rejected", "undone")
	if len(r.Disputes) != 1 || r.Disputes[0].Card != "birch" {
		w.tb.Errorf("the disputes are %+v, want the one on birch", r.Disputes)
	}
}

// wantReleasedSiteWhole wants the upgraded site to finish for what the released version would have paid.
func wantReleasedSiteWhole(w *Workspace) {
	w.tb.Helper()
	wantReleasedVerdicts(w)
	Is(w.tb, "requests so far", w.Audit(1).Usage.Requests, 25)
	w.Plans("skip", "skip", "skip", "skip", "review", "skip", "skip", "review", "skip", "skip", "review")
	w.Run(1)
	Holds(w.tb, w.Model.Requests(scripted.Writing("noted"))[0].Prompt, privateNote)
	w.Spent(1, 3)
	w.Batch(0, "accept", "waiting", "touched")
	Is(w.tb, "the waiting draft", w.Article("waiting"), releasedFile(w, "site/state/drafts/waiting.md"))
	Is(w.tb, "the edited draft", w.Article("touched"), releasedFile(w, "site/state/drafts/touched.md"))
	Is(w.tb, "the edited article", w.Article("edited"), releasedFile(w, "site/content/edited.md"))
	Holds(w.tb, w.Article("stale"), "950 lumens")
	w.Batch(0, "resolve", "birch", "--dismiss")
	Lists(w.tb, "missing", w.Run(1).Missing, "rejected", "undone")
	Is(w.tb, "the disputed draft", w.Article("disputed"), releasedFile(w, "site/state/drafts/disputed.md"))
	w.Spent(0, 0)
}

func TestUpgradeLosesNothingAndBuysNothingAgain(t *testing.T) {
	t.Parallel()
	w := released(t, "site")
	w.Batch(0, "show", "corrected").Says("idle", "-The Alder pump moves 417", "+The Alder pump moves 902")
	wantReleasedSiteWhole(w)
	Holds(t, w.Read("batch.lock"), "format 2")
}

func TestUpgradeKeepsANotePrivate(t *testing.T) {
	t.Parallel()
	w := released(t, "site")
	w.Run(0, "--only", "corrected")
	Lacks(t, w.Read("batch.lock"), "merger")
	w.Model.Always(scripted.Reviewing("noted"), scripted.Reject("It is dull."))
	w.Run(1)
	Lacks(t, w.Read("batch.lock"), "merger")
	w.Model.Behave()
	w.Model.Forget()
	w.Run(0, "--only", "noted")
	Holds(t, w.Model.Requests(scripted.Writing("noted"))[0].Prompt, privateNote)
	Lacks(t, w.Read("batch.lock"), "merger")
}

func TestUpgradeTellsARejectionFromARollback(t *testing.T) {
	t.Parallel()
	w := released(t, "site")
	w.Run(0, "--only", "corrected")
	w.Append("spec.md", "Be brief.\n")
	for range 2 { // from the ledger, and then from batch.lock
		planned := w.Plan().Topics
		Is(t, planned[8].Name, string(planned[8].Action), "skip")
		Is(t, planned[9].Name, string(planned[9].Action), "write")
		w.Remove(".batch")
	}
}

func TestUpgradeKeepsADismissalAndAnApproval(t *testing.T) {
	t.Parallel()
	for _, lost := range []string{"nothing", ".batch"} {
		w := released(t, "site")
		w.Remove(lost)
		w.Append("spec.md", "Be brief.\n")
		w.Model.Always(scripted.Reviewing("dismissed"), scripted.Dispute("65 millimetres", "Too deep."))
		Is(t, "disputes", len(w.Run(0, "--only", "dismissed,approved").Disputes), 1)
		w.Spent(0, 2)
	}
}

func TestUpgradeKeepsADisputeUntilItsOwnFactChanges(t *testing.T) {
	t.Parallel()
	w := released(t, "site")
	w.Replace("factcards/birch.md", "1,350", "1,530")
	Is(t, "disputes", len(w.Audit(1).Disputes), 1)
	w.Replace("factcards/birch.md", "12 kilograms.", "12 kilograms. That is with its stand.")
	Is(t, "disputes", len(w.Audit(1).Disputes), 0)
}

func TestUpgradeKeepsRollbackAndRestoring(t *testing.T) {
	t.Parallel()
	w := released(t, "site")
	w.Remove("content/edited.md")
	w.Run(0, "--only", "edited")
	Is(t, "the restored edit", w.Article("edited"), releasedFile(w, "site/content/edited.md"))
	w.Batch(0, "rollback", "corrected")
	Is(t, "the text that was put back", w.Article("corrected"), releasedFile(w, "earlier/second.md"))
	Lists(t, "stale", w.Audit(1).Stale, "corrected", "stale")
	w.Spent(0, 0)
}

func TestUpgradeKnowsEarlierTexts(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"first", "second"} {
		for ends, lineEnd := range map[string]string{"lf": "\n", "crlf": "\r\n", "trailing-space": " \n"} {
			t.Run(name+"/"+ends, func(t *testing.T) {
				t.Parallel()
				w := released(t, "site")
				w.Batch(0, "prune", "--keep-days", "0")
				w.Write("content/corrected.md", strings.ReplaceAll(releasedFile(w, "earlier/"+name+".md"), "\n", lineEnd))
				r := w.Audit(1)
				Lists(t, "stale", r.Stale, "corrected", "stale")
				Lists(t, "modified", r.Modified, "edited")
				w.Run(0, "--only", "corrected")
				Holds(t, w.Article("corrected"), "902 litres")
				w.Spent(0, 1)
			})
		}
	}
}

func TestUpgradeFromTheLockFileAlone(t *testing.T) {
	t.Parallel()
	for _, autocrlf := range []string{"false", "true"} {
		t.Run("autocrlf="+autocrlf, func(t *testing.T) {
			t.Parallel()
			origin := released(t, "site")
			origin.Remove(".batch")
			asTeamRepository(origin)
			w := origin.Elsewhere()
			w.Git("clone", "-q", "-c", "core.autocrlf="+autocrlf, origin.Dir, ".")
			Is(t, "CRLF", strings.Contains(w.Article("edited"), "\r\n"), autocrlf == "true")
			wantReleasedVerdicts(w)
			w.Run(0, "--only", "corrected,edited,approved,dismissed")
			w.Spent(0, 0)
			wantReleasedVerdicts(w)
			// Drafts and the private note were only in the ledger.
			w.Plans("skip", "skip", "skip", "write", "write", "write", "skip", "review", "skip", "skip", "review")

			// The ledger's owner pulls the converted batch.lock before any command of their own.
			owner := released(t, "site")
			owner.Write("batch.lock", w.Read("batch.lock"))
			wantReleasedSiteWhole(owner)
		})
	}
}

func TestUpgradeAfterAFormatter(t *testing.T) {
	t.Parallel()
	w := released(t, "site")
	for name, text := range w.Files("content") {
		w.Write("content/"+name, strings.ReplaceAll(text, ". ", ".\r\n"))
	}
	wantReleasedVerdicts(w)
	w.Run(0, "--only", "corrected,edited,approved,dismissed")
	w.Spent(0, 0)
}

// releasedQueue is released for the workspace that waits for its queue, with a provider that holds its job.
func releasedQueue(t *testing.T) (*Workspace, *queuetest.Provider) {
	w := released(t, "queue")
	p := queuetest.New(t, w.Model)
	w.Configure("implementer: {base_url: %q}", p.URL)
	resubmit(w, p.URL, releasedFile(w, "job.jsonl"))
	// The ledger names the provider by a hash of its address, and this provider has another port.
	address, err := url.Parse(p.URL)
	w.must(err)
	was, is := topic.Sum("127.0.0.1:43041", "/v1"), topic.Sum(address.Host, address.Path)
	w.Write(".batch/ledger.db", strings.ReplaceAll(w.Read(".batch/ledger.db"), string(was), string(is)))

	w.Model.Always(scripted.Writing(""), func(r *scripted.Request) scripted.Answer {
		return scripted.Write(scripted.ArticleOf(r, 120))
	})
	return w, p
}

func TestUpgradeCollectsAWaitingQueue(t *testing.T) {
	t.Parallel()
	wantReleasedQueueCollected(releasedQueue(t))
}

func wantReleasedQueueCollected(w *Workspace, p *queuetest.Provider) {
	w.tb.Helper()
	Is(w.tb, "jobs", len(w.Audit(1).Queue.Jobs), 1)
	w.Run(0, "--queue").Are(pass, pass)
	w.Spent(2, 2)
	queueIsSquare(w, p)
}

// resubmit gives a new provider the job that another one held.
func resubmit(w *Workspace, baseURL, lines string) {
	post := func(path, contentType string, body io.Reader) {
		response, err := http.Post(baseURL+path, contentType, body)
		w.must(err)
		w.must(response.Body.Close())
		Is(w.tb, path, response.StatusCode, http.StatusOK)
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	w.must(form.WriteField("purpose", "batch"))
	file, err := form.CreateFormFile("file", "job.jsonl")
	w.must(err)
	_, err = io.WriteString(file, lines)
	w.must(err)
	w.must(form.Close())
	post("/files", form.FormDataContentType(), &body)
	post("/batches", "application/json", strings.NewReader(`{"input_file_id":"file-1","completion_window":"24h"}`))
}
