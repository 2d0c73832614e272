package workspace

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"batchwright/internal/storage/durable"
	"batchwright/internal/storage/journal"
	"batchwright/internal/topic/history"
)

// UndoSummary is what Workspace.Finished says of an undo.
const UndoSummary = "Undo"

// A Rearrangement is a rename or a removal that has not been undone.
type Rearrangement struct {
	Name    string // tells it from every other
	Summary string
	At      time.Time
}

// LastRearrangement returns the one that Undo would reverse. Its Name is "" if there is none.
func LastRearrangement(w *Workspace) (Rearrangement, error) {
	j, name, err := journals(w.Config).LastKept()
	if j == nil {
		return Rearrangement{}, err
	}
	return Rearrangement{name, j.Summary, j.Events[0].At}, nil
}

// Undo reverses the last rename or removal that has not been undone. What people have changed since then stays.
func Undo(w *Workspace) (Result, error) {
	last, name, err := journals(w.Config).LastKept()
	if err != nil {
		return Result{}, err
	}
	if last == nil {
		return Result{}, errors.New("there is no rename or removal to undo here")
	}
	if last.Sheet != w.SheetName {
		w, err = w.WithSheet(last.Sheet)
		if err != nil {
			return Result{}, err
		}
	}
	j := &journal.Journal{Summary: fmt.Sprintf("Undo %q", last.Summary), Undoes: name}
	if last.Renamed != nil {
		return undoRename(w, last, j)
	}
	return undoRemoval(w, last, j)
}

// undoRename renames the topic back, which also corrects the links that were made since.
func undoRename(w *Workspace, last, j *journal.Journal) (Result, error) {
	t := w.AtPath(last.Renamed.To)
	if t == nil {
		return Result{}, fmt.Errorf("%q cannot be undone, since no row of %s leads to %s any more; "+
			"remove %s to pass over it",
			last.Summary, w.SheetName, last.Renamed.To, w.Display(journals(w.Config).Kept(j.Undoes)))
	}
	if err := planRename(w, t, last.OldSlug, j); err != nil {
		return Result{}, err
	}
	for _, e := range last.Sheets { // a sheet that nobody has saved since gets its very bytes back
		at := slices.IndexFunc(j.Sheets, func(planned journal.Edit) bool { return planned.Name == e.Name })
		if back, unchanged := journals(w.Config).Reversed(e); unchanged && at >= 0 {
			j.Sheets[at] = back
		}
	}
	return perform(w, j, last.OldSlug)
}

func undoRemoval(w *Workspace, last, j *journal.Journal) (Result, error) {
	paths := slices.Sorted(maps.Keys(last.Removed))
	left, err := restoreRows(w, last, j, paths)
	if err != nil {
		return Result{}, err
	}
	for _, m := range last.Moves {
		if durable.Exists(absoluteName(w.Config, m.From)) {
			return Result{}, fmt.Errorf("%s is taken; move away what stands there, and try again", m.From)
		}
		j.Moves = append(j.Moves, journal.Move{From: m.To, To: m.From})
	}
	if _, err := w.PrepareToWrite(); err != nil { // its notices name copies in .batch/aside, which the manual describes
		return Result{}, err
	}
	linked := map[string]string{} // each text with its links, by the text without them
	for _, e := range last.Edits {
		linked[string(e.After)] = string(e.Before)
		if _, unchanged := journals(w.Config).Reversed(e); !unchanged && !isState(e.Name) {
			left = append(left, e.Name+" has changed since, so its links are not put back")
		}
	}
	texts := newReviser(w, j, func(_, text string) string {
		if before, known := linked[text]; known {
			return before
		}
		return text
	})
	for _, path := range paths {
		texts.log(path, history.PutBack, j.Summary)
	}
	pages, err := readPages(w, func(_, text string) bool { return linked[text] != "" })
	if err != nil {
		return Result{}, err
	}
	if err := texts.reviseAll(pages); err != nil {
		return Result{}, err
	}
	maps.Copy(j.Records, last.Removed)
	j.Texts = append(j.Texts, last.Texts...)
	result, err := perform(w, j, paths...)
	result.Left = append(result.Left, left...)
	return result, err
}

// restoreRows puts the sheets back. If the first has been saved since, a person must have added the rows to it again.
func restoreRows(w *Workspace, last, j *journal.Journal, paths []string) (left []string, err error) {
	for i, e := range last.Sheets {
		back, unchanged := journals(w.Config).Reversed(e)
		switch {
		case unchanged:
			j.Sheets = append(j.Sheets, back)
		case i > 0:
			left = append(left, e.Name+" has changed since, so its rows are not put back")
		case slices.ContainsFunc(paths, func(path string) bool { return w.AtPath(path) == nil }):
			copied := journals(w.Config).Kept("before-" + filepath.Base(e.Name))
			return nil, errors.Join(os.WriteFile(copied, e.Before, 0o600),
				fmt.Errorf("%s has changed since %q; copy the removed rows into it from %s, and run `batch undo` again",
					e.Name, last.Summary, w.Display(copied)))
		default:
			content, err := os.ReadFile(w.Sheet.File)
			if err != nil {
				return nil, err
			}
			j.Sheets = append(j.Sheets, journal.Edit{Name: e.Name, Before: content, After: content})
		}
	}
	return left, nil
}
