package web

import (
	"errors"
	"net/url"
	"strings"
	"time"

	"batchwright/internal/inbox"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// rearrangeForms are the forms that rename and remove topics.
type rearrangeForms struct {
	cache *cache
	link  linker
}

// versionWithText changes with a row, and with the text and the state of its topic.
func versionWithText(w *workspace.Workspace, row inbox.Row) (topic.Hash, error) {
	if row.Topic == nil {
		return row.Version(), nil
	}
	subject, err := inbox.SubjectOf(w, row.Topic)
	return topic.Sum(string(row.Version()), string(subject.Version)), err
}

// rowAsSeen returns the row that a form names, unless it has changed since the person saw it.
func rowAsSeen(w *workspace.Workspace, form url.Values) (inbox.Row, error) {
	row := inbox.ReadRow(w, rowNumber(form))
	version, err := versionWithText(w, row)
	if err == nil && (row.Number == 0 || version != seenIn(form)) {
		err = errors.New("the row or its article has changed meanwhile, so nothing was changed; load the page again")
	}
	return row, err
}

// rearrange renames or removes the topic that a form names.
func (f rearrangeForms) rearrange(
	form url.Values, do func(*workspace.Workspace, *workspace.Topic) (workspace.Result, error),
) (rep reply, err error) {
	err = f.cache.use(workspace.Writing, func(w *workspace.Workspace) error {
		row, err := rowAsSeen(w, form)
		if err != nil {
			return err
		}
		if row.Topic == nil {
			return errors.New("that row is no topic")
		}
		result, err := do(w, row.Topic)
		if err != nil {
			return err
		}
		last, err := workspace.LastRearrangement(w)
		rep = reply{did: append([]string{"Done: " + result.Summary}, result.Left...), Undo: undoOfRearrangement(last)}
		rep.Next = f.link("/topics")
		return err
	})
	return rep, err
}

func (f rearrangeForms) renameTopic(form url.Values) (reply, error) {
	return f.rearrange(form, func(w *workspace.Workspace, t *workspace.Topic) (workspace.Result, error) {
		return workspace.Rename(w, t, strings.TrimSpace(form.Get("slug")))
	})
}

// removeRow removes a topic with its article, or else a bad row, which is one way to mend the sheet.
func (f rearrangeForms) removeRow(form url.Values) (reply, error) {
	isTopic := false
	f.cache.invalidate() // the row is compared with the sheet as it is this moment, even during a run
	snap := f.cache.current(false)
	err := snap.withLedger(func() error {
		row, err := rowAsSeen(snap.Workspace, form)
		isTopic = row.Topic != nil
		switch {
		case err != nil:
			return err
		case !isTopic:
			return inbox.RemoveBadRow(snap.Workspace, row)
		case len(snap.problems) > 0:
			return errMendFirst
		}
		return nil
	})
	if err != nil {
		return reply{}, err
	}
	if !isTopic {
		return reply{did: []string{"the row is removed"}, Next: f.link("/")}, nil
	}
	return f.rearrange(form, func(w *workspace.Workspace, t *workspace.Topic) (workspace.Result, error) {
		return workspace.Remove(w, []*workspace.Topic{t})
	})
}

func (f rearrangeForms) undo(name string) (rep reply, err error) {
	err = f.cache.use(workspace.Writing, func(w *workspace.Workspace) error {
		last, err := workspace.LastRearrangement(w)
		if err != nil {
			return err
		}
		if last.Name != name {
			return inbox.ErrUndoTooLate
		}
		result, err := workspace.Undo(w)
		if err == nil {
			rep = reply{did: append([]string{"Undone: " + last.Summary}, result.Left...), Next: f.link("/topics")}
		}
		return err
	})
	return rep, err
}

// A rearrangedView offers to undo the last rename or removal.
type rearrangedView struct{ Summary, Undo string }

// recentRearrangement is empty unless there was one within a day.
func recentRearrangement(snap *snapshot) rearrangedView {
	last, err := workspace.LastRearrangement(snap.Workspace)
	if err != nil || snap.Now().Sub(last.At) > 24*time.Hour { // a damaged journal is no reason to hide the topics
		return rearrangedView{}
	}
	return rearrangedView{last.Summary, undoOfRearrangement(last)}
}
