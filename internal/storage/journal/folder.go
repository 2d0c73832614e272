package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"batchwright/internal/storage/durable"
)

// A Folder keeps the journals of one workspace. A journal is first planned, then begun, and then kept.
type Folder struct {
	Path string                   // where the journals are
	File func(name string) string // gives the absolute name of a file that a journal names
}

// planned is the journal whose sheet may not be saved yet.
func (f Folder) planned() string { return filepath.Join(f.Path, "planned.json") }

func (f Folder) begun() string { return filepath.Join(f.Path, "begun.json") }

// Kept is the absolute name of a file among the finished journals.
func (f Folder) Kept(name string) string { return filepath.Join(f.Path, "undo", name) }

// Begin writes the journal down and saves its first sheet.
func (f Folder) Begin(j *Journal) error {
	content, err := json.Marshal(j)
	if err != nil {
		return err
	}
	if err := durable.Overwrite(f.planned(), string(content)); err != nil {
		return err
	}
	if err := f.Apply(j.Sheets[0]); err != nil {
		return errors.Join(fmt.Errorf("%s: %w; nothing was changed, so close it and try again", j.Sheet, err),
			os.Remove(f.planned()))
	}
	return durable.Move(f.planned(), f.begun())
}

// Apply makes an edit. It fails with durable.ErrChanged if the file holds neither text.
func (f Folder) Apply(e Edit) error {
	name, err := filepath.EvalSymlinks(f.File(e.Name))
	if errors.Is(err, fs.ErrNotExist) {
		return durable.ErrChanged
	}
	if err != nil {
		return err
	}
	return durable.WriteFile(name, string(e.After), func(content []byte) bool {
		return bytes.Equal(content, e.Before) || bytes.Equal(content, e.After)
	})
}

// Reversed returns the edit that takes e back, or false if the file has changed since.
func (f Folder) Reversed(e Edit) (Edit, bool) {
	content, err := os.ReadFile(f.File(e.Name))
	return Edit{Name: e.Name, Before: e.After, After: e.Before}, err == nil && bytes.Equal(content, e.After)
}

// End keeps the finished journal for `batch undo`. One that is itself an undo goes, with the one that it reverses.
func (f Folder) End(j *Journal) error {
	if j.Undoes != "" {
		if err := os.RemoveAll(f.Kept(j.Undoes)); err != nil {
			return err
		}
		return os.Remove(f.begun())
	}
	return durable.Move(f.begun(), f.Kept(j.Events[0].At.UTC().Format("20060102T150405.000000000")+".json"))
}

// LastKept returns the newest journal that can be undone, or nil if there is none.
func (f Folder) LastKept() (j *Journal, name string, err error) {
	kept, err := fs.Glob(os.DirFS(f.Kept("")), "*.json")
	if err != nil || len(kept) == 0 {
		return nil, "", err
	}
	name = kept[len(kept)-1]
	j, err = read(f.Kept(name))
	return j, name, err
}

// HasUnfinished reports whether a command is at work on a journal, or was killed while it was.
func (f Folder) HasUnfinished() bool { return durable.Exists(f.planned()) || durable.Exists(f.begun()) }

// Resume returns the journal that must be finished, or nil. It drops one whose sheet was never saved.
// The caller must hold the workspace's lock.
func (f Folder) Resume() (*Journal, error) {
	if durable.Exists(f.planned()) {
		return f.resumePlanned()
	}
	if !durable.Exists(f.begun()) {
		return nil, nil
	}
	return read(f.begun())
}

func (f Folder) resumePlanned() (*Journal, error) {
	j, err := read(f.planned())
	if err != nil {
		return nil, err
	}
	sheet := f.File(j.Sheet)
	content, _ := os.ReadFile(sheet) // one that cannot be read is not the one that was saved
	if err := os.RemoveAll(durable.StagedName(sheet)); err != nil {
		return nil, err
	}
	if !bytes.Equal(content, j.Sheets[0].After) {
		return nil, os.Remove(f.planned())
	}
	return j, durable.Move(f.planned(), f.begun())
}

func read(name string) (*Journal, error) {
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	j := new(Journal)
	if err := json.Unmarshal(content, j); err != nil || len(j.Sheets) == 0 || len(j.Events) == 0 {
		return nil, fmt.Errorf("%s is damaged; remove it, and see with `batch audit` what is left to mend", name)
	}
	return j, nil
}
