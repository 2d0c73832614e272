package durable

import (
	"errors"
	"io"
	"path/filepath"
)

// Replace is WriteFile for content that is too large to hold in memory, and that replaces any regular file.
func Replace(path string, write func(io.Writer) error) (err error) {
	f, err := Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	name := filepath.Base(path)
	if old, err := f.root.Lstat(name); err == nil && !old.Mode().IsRegular() {
		return ErrChanged
	}
	if err := f.stage(name, write); err != nil {
		return err
	}
	if err := f.root.Rename(StagedName(name), name); err != nil {
		return errors.Join(err, f.Discard(name))
	}
	return f.Sync(name)
}

// Overwrite is WriteFile for a file that is ours whatever it holds.
func Overwrite(path, text string) error {
	return WriteFile(path, text, func([]byte) bool { return true })
}
