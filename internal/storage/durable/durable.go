// Package durable changes files in one folder tree safely. A reader, or a run after a crash, finds either the old
// file or the new one. A file that somebody else has saved in the meantime is never replaced.
//
// To write a file, call Stage, Install and Sync in that order, or WriteFile for all three.
package durable

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// ErrChanged means that the file is not what the caller last saw.
var ErrChanged = errors.New("the file changed meanwhile")

// A Folder is a folder tree. Its methods never follow a symbolic link out of it.
type Folder struct{ root *os.Root }

// Open opens the folder, and creates it if needed.
func Open(dir string) (*Folder, error) {
	if _, err := os.Stat(dir); err != nil {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, err
		}
		if err := syncDir(os.Open, filepath.Dir(dir)); err != nil {
			return nil, err
		}
	}
	root, err := os.OpenRoot(dir)
	return &Folder{root}, err
}

// Close releases the folder.
func (f *Folder) Close() error { return f.root.Close() }

// StagedName is where Stage puts the next content of name. The name is fixed, so that what a crash
// leaves there can be found.
func StagedName(name string) string {
	return filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".batch-tmp")
}

// Stage writes and syncs the next content of name, beside it and with its permissions.
func (f *Folder) Stage(name, text string) error {
	return f.stage(name, func(file io.Writer) error {
		_, err := io.WriteString(file, text)
		return err
	})
}

func (f *Folder) stage(name string, write func(io.Writer) error) error {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	file, err := f.root.OpenFile(StagedName(name), flags, 0o666)
	if err != nil {
		// Either the folder is missing, or a crash left a staged file. Mend both, and try again.
		if err := errors.Join(f.root.MkdirAll(filepath.Dir(name), 0o777), f.Discard(name)); err != nil {
			return err
		}
		file, err = f.root.OpenFile(StagedName(name), flags, 0o666)
		if err != nil {
			return err
		}
	}
	if old, err := f.root.Lstat(name); err == nil && old.Mode().IsRegular() {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	err = write(file)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, f.Discard(name))
	}
	return nil
}

// Discard removes what was staged for name, if anything.
func (f *Folder) Discard(name string) error {
	if err := f.root.Remove(StagedName(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Install moves the staged content into place, if no file stands there or replaceable accepts the
// one that does. Otherwise it fails with ErrChanged. Sync makes it durable.
func (f *Folder) Install(name string, replaceable func(content []byte) bool) (err error) {
	defer func() {
		if err != nil {
			err = errors.Join(err, f.Discard(name))
		}
	}()
	err = f.renameNew(StagedName(name), name)
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if !f.Matches(name, replaceable) {
		return ErrChanged
	}
	err = f.exchange(StagedName(name), name)
	if errors.Is(err, errors.ErrUnsupported) {
		return f.root.Rename(StagedName(name), name)
	}
	if err != nil {
		return err
	}
	// The old file is now the staged one. If somebody saved it between the check and the exchange, put it back.
	if !f.Matches(StagedName(name), replaceable) {
		return errors.Join(ErrChanged, f.root.Rename(StagedName(name), name))
	}
	return f.Discard(name)
}

// Remove removes name if removable accepts its content, and otherwise fails with ErrChanged.
func (f *Folder) Remove(name string, removable func(content []byte) bool) error {
	if _, err := f.root.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if !f.Matches(name, removable) {
		return ErrChanged
	}
	return f.root.Remove(name)
}

// Matches reports whether name is a regular file, and accept returns true for its content.
func (f *Folder) Matches(name string, accept func([]byte) bool) bool {
	if info, err := f.root.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, err := f.root.ReadFile(name)
	return err == nil && accept(content)
}

// renameChecked is renameNew where the system cannot do it in one step.
func (f *Folder) renameChecked(from, to string) error {
	if _, err := f.root.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return f.root.Rename(from, to)
}

// Sync makes the changes to these names durable, with one sync for each folder above them.
func (f *Folder) Sync(names ...string) error {
	synced := map[string]bool{}
	for _, name := range names {
		for dir := filepath.Dir(name); !synced[dir]; dir = filepath.Dir(dir) {
			synced[dir] = true
			if err := syncDir(f.root.Open, dir); err != nil {
				return err
			}
		}
	}
	return nil
}

// syncDir makes the entries of a folder durable.
func syncDir(open func(string) (*os.File, error), name string) error {
	dir, err := open(name)
	if err != nil {
		return err
	}
	if runtime.GOOS != "windows" { // which cannot sync a folder
		err = dir.Sync()
	}
	return errors.Join(err, dir.Close())
}

// WriteFile replaces one file, if replaceable accepts the one that stands there.
func WriteFile(path, text string, replaceable func(content []byte) bool) (err error) {
	f, err := Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	name := filepath.Base(path)
	if err := f.Stage(name, text); err != nil {
		return err
	}
	if err := f.Install(name, replaceable); err != nil {
		return err
	}
	return f.Sync(name)
}

// Exists reports whether anything stands at a path, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
