package inbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"batchwright/internal/storage/durable"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// An Undo holds what it takes to take one ruling on a topic back. The ledger does not, since a ruling replaces the
// topic's record there.
type Undo struct {
	Path    string          `json:"path"`
	Record  json.RawMessage `json:"record"`  // before the ruling, as the ledger stores it
	Article string          `json:"article"` // the file before the ruling, or "" if there was none
	Draft   string          `json:"draft"`

	name topic.Hash
}

const (
	undoFolder = "rulings" // in the workspace's state folder
	maxUndos   = 200
)

// undoName names the state that a ruling left. Once a person or a run changes the topic, no Undo has its name.
func undoName(t *workspace.Topic, subject Subject) topic.Hash {
	return topic.Sum(t.Path, string(subject.Version), strconv.Itoa(t.Turns))
}

func undoFile(w *workspace.Workspace, name topic.Hash) string {
	return filepath.Join(workspace.StatePath(w.Config, undoFolder), string(name)+".json")
}

func actWithUndo(w *workspace.Workspace, t *workspace.Topic, ruling Ruling) (string, *Undo, error) {
	if t == nil {
		return "", nil, fmt.Errorf("%s left the sheet just now", ruling.Topic)
	}
	u := &Undo{Path: t.Path}
	var recordErr, articleErr, draftErr error
	u.Record, recordErr = json.Marshal(t.Record)
	u.Article, articleErr = w.Output.Article(t)
	u.Draft, draftErr = w.Drafts.Text(t)
	if err := errors.Join(recordErr, articleErr, draftErr); err != nil {
		return "", nil, err
	}
	did, err := act(w, t, ruling)
	if err != nil {
		return "", nil, err
	}
	subject, err := SubjectOf(w, t)
	u.name = undoName(t, subject)
	return did, u, err
}

// Keep stores the Undo, and returns the name by which UndoRuling takes it. Only the latest are kept.
func (u *Undo) Keep(w *workspace.Workspace) (topic.Hash, error) {
	content, err := json.Marshal(u)
	if err != nil {
		return topic.NoText, err
	}
	file := undoFile(w, u.name)
	if err := durable.Overwrite(file, string(content)); err != nil {
		return topic.NoText, err
	}
	return u.name, removeOldestUndos(filepath.Dir(file))
}

func removeOldestUndos(folder string) error {
	dir, err := os.Open(folder)
	if err != nil {
		return err
	}
	files, err := dir.Readdir(0)
	err = errors.Join(err, dir.Close())
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range files[min(maxUndos, len(files)):] {
		err = errors.Join(err, os.Remove(filepath.Join(folder, old.Name())))
	}
	return err
}

// KeptUndo returns the name of the Undo of the ruling that left the topic as it is, or topic.NoText if none is kept.
func KeptUndo(w *workspace.Workspace, t *workspace.Topic, subject Subject) topic.Hash {
	name := undoName(t, subject)
	if _, err := os.Stat(undoFile(w, name)); err != nil {
		return topic.NoText
	}
	return name
}

// ErrUndoTooLate means that what a ruling left has changed, or that the ruling has been undone already.
var ErrUndoTooLate = errors.New("that has changed since your ruling, so nothing was undone")

// UndoRuling takes back the ruling on the topic at a path whose Undo was kept under that name.
func UndoRuling(w *workspace.Workspace, path string, name topic.Hash) error {
	t := w.AtPath(path)
	if t == nil {
		return ErrUndoTooLate
	}
	subject, err := SubjectOf(w, t)
	if err != nil {
		return err
	}
	if name == topic.NoText || name != KeptUndo(w, t, subject) {
		return ErrUndoTooLate
	}
	file := undoFile(w, name)
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var u Undo
	before := new(topic.Record)
	if json.Unmarshal(content, &u) != nil || json.Unmarshal(u.Record, before) != nil {
		return fmt.Errorf("%s is damaged, so the ruling cannot be undone", w.Display(file))
	}
	if err := u.apply(w, t, before); err != nil {
		return err
	}
	return os.Remove(file)
}

func (u *Undo) apply(w *workspace.Workspace, t *workspace.Topic, before *topic.Record) error {
	r, err := newRecorder(w)
	if err != nil {
		return err
	}
	if err := u.restoreArticle(w, t, before); err != nil {
		return err
	}
	t.Person().Revert(before)
	r.record(t, actUndo, "")
	if u.Draft == "" {
		return r.finish()
	}
	r.change.Texts = append(r.change.Texts, u.Draft)
	if err := r.finish(); err != nil {
		return err
	}
	return w.Drafts.Write(t, u.Draft)
}

func (u *Undo) restoreArticle(w *workspace.Workspace, t *workspace.Topic, before *topic.Record) error {
	now, err := w.Output.Article(t)
	if err != nil || now == u.Article {
		return err
	}
	if t.AwaitsPublishing() || t.Modified() {
		return ErrUndoTooLate // the file is not one that the ruling wrote
	}
	withdrawal := &workspace.Withdrawal{
		Topic:          t,
		Current:        t.File.Hash,
		EarlierText:    u.Article,
		EarlierVerdict: before.Published,
	}
	if err := w.Publisher.Withdraw([]*workspace.Withdrawal{withdrawal}); err != nil {
		return err
	}
	if withdrawal.Refused {
		return savedMeanwhile(t)
	}
	return nil
}
