// Package journal writes down a rename or a removal before it changes anything. Each of its steps can be repeated,
// so the next command can finish the work of one that was killed. Afterwards the journal is kept for `batch undo`.
//
// Files are named by their paths from the workspace's folder, so that a workspace may be moved.
package journal

import (
	"slices"

	"batchwright/internal/storage/ledger"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
)

// A Journal lists all that one rename or removal changes.
//
// Saving the sheet is the step that decides: before it nothing has changed, and after it everything will.
type Journal struct {
	Sheet  string `json:"sheet"`  // the one that was open
	Sheets []Edit `json:"sheets"` // that one first, and then the others that have the same row
	Moves  []Move `json:"moves"`
	Edits  []Edit `json:"edits"` // of pages and drafts, by their names after the moves

	Renamed  *ledger.Move             `json:"renamed,omitempty"`
	OldSlug  string                   `json:"old_slug,omitempty"`
	Removed  map[string]*topic.Record `json:"removed,omitempty"` // by path
	Records  map[string]*topic.Record `json:"records"`           // by path
	Texts    []string                 `json:"texts"`
	Events   []history.Event          `json:"events"`
	Posts    []topic.Post             `json:"posts,omitempty"`
	Outdated []ledger.Outdated        `json:"outdated,omitempty"`

	Summary string `json:"summary"`          // one line, which is also the message of the commit
	Undoes  string `json:"undoes,omitempty"` // the name of the kept journal that this one reverses
}

// A Move gives a file another name.
type Move struct{ From, To string }

// An Edit replaces the content of a file.
type Edit struct {
	Name          string
	Before, After []byte
	ByPerson      bool // the file holds a person's edit, which is theirs to commit
}

// AddSheet adds the edit of a sheet.
func (j *Journal) AddSheet(name string, before, after []byte) {
	j.Sheets = append(j.Sheets, Edit{Name: name, Before: before, After: after})
}

// Store makes the journal's change to the ledger, unless the history shows that it has been made.
func (j *Journal) Store(l *ledger.Ledger) error {
	first := j.Events[0]
	events, err := l.History(first.Path)
	isFirst := func(e history.Event) bool {
		return e.At.UnixMilli() == first.At.UnixMilli() && e.Outcome == first.Outcome && e.Detail == first.Detail
	}
	if err != nil || slices.ContainsFunc(events, isFirst) {
		return err
	}
	if j.Outdated != nil {
		if err := l.SetOutdated(j.Outdated); err != nil {
			return err
		}
	}
	change := &ledger.Change{Move: j.Renamed, Forget: j.Vacated(), Texts: j.Texts, Events: j.Events, Posts: j.Posts}
	for path, r := range j.Records {
		topic.Relinking(r).MoveTo(path)
		change.Records = append(change.Records, r)
	}
	return l.Commit(change)
}

// Vacated lists the paths that have no topic afterwards.
func (j *Journal) Vacated() (paths []string) {
	for path := range j.Removed {
		paths = append(paths, path)
	}
	if j.Renamed != nil && j.Renamed.From != j.Renamed.To {
		paths = append(paths, j.Renamed.From)
	}
	return paths
}
