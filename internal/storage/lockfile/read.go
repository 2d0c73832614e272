package lockfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"batchwright/internal/topic"
)

// A Visitor is handed the lines of which there can be one for each topic, so that they need not all be in memory.
type Visitor struct {
	// Skip is asked before an entry is parsed, where its path can be told without that. It may be nil.
	Skip func(path []byte, passed bool) bool
	// Entry gets each entry, in the file's order.
	Entry func(*Entry) error
	// Approved gets each text that was the last of its topic to be approved, and has been replaced since.
	Approved func(text string) error
}

// withFile calls read with the workspace's lock file, which reads as empty if it is missing.
func withFile(workspace string, read func(io.Reader) error) error {
	f, err := os.Open(filepath.Join(workspace, Name))
	if errors.Is(err, fs.ErrNotExist) {
		return read(bytes.NewReader(nil))
	}
	if err != nil {
		return err
	}
	return errors.Join(read(f), f.Close())
}

// HasHash reports whether the workspace's lock file has that hash.
func HasHash(workspace string, want topic.Hash) (has bool, err error) {
	if want == topic.NoText {
		return false, nil
	}
	err = withFile(workspace, func(r io.Reader) error {
		hash, err := topic.SumOf(r)
		has = hash == want
		return err
	})
	return has, err
}

// Read parses the workspace's lock file.
func Read(workspace string, v Visitor) (c Contents, err error) {
	err = withFile(workspace, func(r io.Reader) (err error) {
		c, err = parse(r, v)
		return err
	})
	return c, err
}

func newScanner(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, bufferSize), maxLine)
	return lines
}

// entryPath returns the path of a line that a Writer wrote for an entry, and whether its verdict is a pass.
// It returns nil for any other line, and for a path that JSON had to escape.
func entryPath(line []byte) (path []byte, passed bool) {
	rest, isEntry := bytes.CutPrefix(line, []byte(`{"path":"`))
	path, rest, _ = bytes.Cut(rest, []byte(`"`))
	if !isEntry || bytes.ContainsRune(path, '\\') {
		return nil, false
	}
	return path, bytes.HasPrefix(rest, []byte(`,"verdict":"`+topic.Pass))
}

func parse(r io.Reader, v Visitor) (c Contents, err error) {
	const advice = "restore the file from git, or delete that line and `batch adopt` the article"
	lines := newScanner(r)
	n := 1
	for ; lines.Scan(); n++ {
		text := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		begins := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
		if begins(formatPrefix) && !slices.ContainsFunc(readableFormats, begins) {
			return c, fmt.Errorf("%s was written by a newer version of batch; upgrade batch to use this workspace", Name)
		}
		if len(text) == 0 || bytes.ContainsAny(text[:1], "#<=>|") { // a comment, or a conflict marker of git's
			continue
		}
		if path, passed := entryPath(text); path != nil && v.Skip != nil && v.Skip(path, passed) {
			continue
		}
		var line struct {
			Entry
			Card
			disputeLine
			postLine
			approvedLine
		}
		err := json.Unmarshal(text, &line)
		switch {
		case err == nil && line.Dispute != nil:
			c.Disputes = append(c.Disputes, *line.Dispute)
		case err == nil && line.Post != nil:
			c.Posts = append(c.Posts, *line.Post)
		case err == nil && line.ApprovedText != "":
			err = v.Approved(line.ApprovedText)
		case err == nil && line.Name != "":
			c.Cards = append(c.Cards, line.Card)
		case err == nil && filepath.IsLocal(line.Path):
			err = v.Entry(&line.Entry)
		default:
			err = fmt.Errorf("%s:%d: this is no entry; %s", Name, n, advice)
		}
		if err != nil {
			return c, err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return c, fmt.Errorf("%s:%d: this line is over %d MiB; %s", Name, n, maxLine>>20, advice)
	}
	if err := lines.Err(); err != nil {
		return c, fmt.Errorf("%s: %w; %s", Name, err, advice)
	}
	return c, nil
}
