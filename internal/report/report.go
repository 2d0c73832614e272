// Package report says where a workspace stands: the audit, one topic in detail, the cards and the queue.
// It changes no article.
package report

import (
	"batchwright/internal/agent"
	"batchwright/internal/input/sheet"
	"batchwright/internal/storage/gitcommit"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
)

// A Report counts the files on disk against the sheet. Its lists name topics, and are never nil.
type Report struct {
	Expected      int     `json:"expected"`
	OnDisk        int     `json:"on_disk"`
	Pass          int     `json:"pass"`
	PassWithFixes int     `json:"pass_with_fixes"`
	Fail          int     `json:"fail"`
	Topics        []Topic `json:"topics"`

	Missing    []string `json:"missing"`
	Short      []string `json:"short"`
	Modified   []string `json:"modified"`
	Unverified []string `json:"unverified"` // of Modified, those whose edit nothing has verified
	Stale      []string `json:"stale"`
	Kept       []string `json:"kept"`       // their rewrite or recheck failed, and the old article stands
	Untraced   []string `json:"untraced"`   // published with no cards, so that their figures rest on nothing
	Unexpected []string `json:"unexpected"` // files that no topic accounts for

	Expired     []string     `json:"expired"`      // the files of cards in use that are past their last day
	OtherSheets []OtherSheet `json:"other_sheets"` // that have articles which are no longer fit

	// These three fail no audit.
	Warnings    []string     `json:"warnings"`
	Undelivered []string     `json:"undelivered"` // fit articles that a destination has not been sent as they stand
	Corrected   []Correction `json:"corrected"`   // by this run

	Disputes  []Dispute  `json:"disputes"`
	Gaps      []Gap      `json:"gaps"`
	DeadLinks []DeadLink `json:"dead_links"`
	Outdated  []Outdated `json:"outdated"`
	Queue     Queue      `json:"queue"`

	Usage   agent.Usage  `json:"usage"` // of this run; in an audit, of all runs
	Stopped history.Stop `json:"stopped"`
	Cause   string       `json:"cause,omitempty"` // of the stop, in words
	Git     *Git         `json:"git,omitempty"`

	// Well means that nothing is amiss with the topics that were asked about.
	Well bool `json:"-"`

	// Sheet has a row for each of Topics. It is not the one that a run began with, if a person saved it meanwhile.
	Sheet *sheet.Sheet `json:"-"`

	toRemember []ledger.Outdated // of Outdated, for later reports
}

// Waiting counts the topics among Fail that only wait for a person.
func (r *Report) Waiting() (n int) {
	for _, t := range r.Topics {
		if t.Reason == topic.NeedsPerson {
			n++
		}
	}
	return n
}

// A Topic is where one topic stands.
type Topic struct {
	Slug       string        `json:"slug"`
	Name       string        `json:"name"` // how lists and commands name it
	Path       string        `json:"path"` // under the output folder
	Title      string        `json:"title"`
	Cards      []string      `json:"cards"`
	Verdict    topic.Verdict `json:"verdict"`
	Reason     topic.Reason  `json:"reason"`
	Remaining  []string      `json:"remaining"`
	Length     int           `json:"length"`
	MinLength  int           `json:"min_length"`
	Cost       float64       `json:"cost"`                 // over all runs
	Draft      string        `json:"draft,omitempty"`      // the file of an unpublished draft
	Stale      string        `json:"stale,omitempty"`      // what changed since its review
	Unverified []string      `json:"unverified,omitempty"` // what is wrong with a person's edit
}

// OnTopic reports on one topic.
func OnTopic(w *workspace.Workspace, t *workspace.Topic) Topic {
	outcome := w.Outcome(t)
	r := Topic{
		Slug:      t.Row.Slug,
		Name:      t.Name,
		Path:      t.Path,
		Title:     t.Row.Title,
		Cards:     t.CardNames,
		Verdict:   outcome.Verdict,
		Reason:    outcome.Reason,
		Remaining: append([]string{}, outcome.Remaining...),
		MinLength: t.Rules.Min,
		Cost:      t.Cost,
	}
	if t.Draft != nil && t.Draft.Text != t.File.Hash {
		r.Length = t.Draft.Length
		r.Draft = w.Drafts.Display(t)
	}
	if t.OnDisk() {
		r.Length = t.Seen.Length
	}
	r.Unverified = t.EditProblems()
	if t.Stale() {
		r.Stale = t.Basis.ChangeSince(t.Published.Basis)
	}
	return r
}

// DisputedLast orders failed topics for a reader. A dispute heads the report, so the topics that it holds
// back need not crowd out the others.
func DisputedLast(a, b Topic) int {
	switch aHeld, bHeld := a.Reason == topic.CardDisputed, b.Reason == topic.CardDisputed; {
	case aHeld == bHeld:
		return 0
	case aHeld:
		return 1
	}
	return -1
}

// A DeadLink leads from a published article to a topic, or a former one, that is not on disk.
type DeadLink struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// An OtherSheet is a sheet of the workspace that the report is not about.
type OtherSheet struct {
	Sheet   string   `json:"sheet"`
	Unfit   []string `json:"unfit"`             // its articles that were published, and would fail its own audit
	Problem string   `json:"problem,omitempty"` // why it could not be audited
}

// Git is what a run committed. What it could not, the next run tries again.
type Git struct {
	Commit   string   `json:"commit"`
	Files    int      `json:"files"`
	Problems []string `json:"problems"`
}

// AddCommit enters the result of committing the run's articles.
func (r *Report) AddCommit(result gitcommit.Result, err error) {
	r.Git = &Git{Commit: result.Commit, Files: result.Committed, Problems: append([]string{}, result.Problems...)}
	if err != nil {
		r.Git.Problems = append(r.Git.Problems, err.Error())
	}
	if len(r.Git.Problems) > 0 {
		r.Well = false
	}
}

// A Correction tells of the figures that a run changed in an article, since its cards changed.
type Correction struct {
	Topic   string   `json:"topic"`
	Figures []Change `json:"figures"`
}

// A Change is a figure, and the one that took its place.
type Change struct {
	Was string `json:"was"`
	Now string `json:"now"`
}
