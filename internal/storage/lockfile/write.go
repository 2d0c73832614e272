package lockfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"batchwright/internal/storage/durable"
	"batchwright/internal/topic"
)

// An Update is what the lock file is to say. Its functions may be called twice, and must write the same each time.
type Update struct {
	Contents
	// Entries writes the entries, in the order of their paths.
	Entries func(*Writer) error
	// Approved writes the texts that Visitor.Approved describes.
	Approved func(*Writer) error
	// CopyFrom is the hash that the file must have for Writer.Copy to take lines from it.
	CopyFrom topic.Hash
}

// Write saves the workspace's lock file, unless that says the same already. It returns the file's hash.
func Write(workspace string, next Update) (hash topic.Hash, err error) {
	mayCopy, _ := HasHash(workspace, next.CopyFrom) // a file that cannot be read is written anew
	writeTo := func(out io.Writer) error {
		if !mayCopy {
			return next.write(out, bytes.NewReader(nil))
		}
		return withFile(workspace, func(old io.Reader) error { return next.write(out, old) })
	}
	hasher := topic.NewHasher()
	err = withFile(workspace, func(old io.Reader) error {
		same := &comparer{old: old}
		if err := writeTo(io.MultiWriter(same, hasher)); err != nil {
			return err
		}
		return same.end()
	})
	if err == nil {
		return hasher.Hash(), nil
	}
	hasher = topic.NewHasher()
	err = durable.Replace(filepath.Join(workspace, Name), func(file io.Writer) error {
		return writeTo(io.MultiWriter(file, hasher))
	})
	if err != nil {
		return topic.NoText, fmt.Errorf("%s could not be written; the ledger has it all, and the next run tries again\n%w",
			Name, err)
	}
	return hasher.Hash(), nil
}

var errDiffers = errors.New("the file says something else")

// A comparer is a writer that fails at the first write that differs from the old file.
type comparer struct {
	old    io.Reader
	buffer []byte
}

func (c *comparer) Write(p []byte) (int, error) {
	c.buffer = slices.Grow(c.buffer[:0], len(p))[:len(p)]
	if _, err := io.ReadFull(c.old, c.buffer); err != nil || !bytes.Equal(c.buffer, p) {
		return 0, errDiffers
	}
	return len(p), nil
}

// end fails if the old file goes on.
func (c *comparer) end() error {
	if _, err := io.ReadFull(c.old, make([]byte, 1)); !errors.Is(err, io.EOF) {
		return errDiffers
	}
	return nil
}

func (next Update) write(out io.Writer, old io.Reader) error {
	slices.SortFunc(next.Disputes, topic.CompareDisputes)
	slices.SortFunc(next.Cards, func(a, b Card) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Substance, b.Substance))
	})
	w := &Writer{out: bufio.NewWriterSize(out, bufferSize), old: newScanner(old)}
	w.encoder = json.NewEncoder(w.out)
	w.encoder.SetEscapeHTML(false)
	w.put([]byte(header))
	for i := range next.Cards {
		w.line(&next.Cards[i])
	}
	for i := range next.Disputes {
		w.line(disputeLine{&next.Disputes[i]})
	}
	if err := next.Entries(w); err != nil {
		return err
	}
	for i := range next.Posts {
		w.line(postLine{&next.Posts[i]})
	}
	if err := next.Approved(w); err != nil {
		return err
	}
	return cmp.Or(w.err, w.out.Flush())
}

// A Writer writes the lines of which there can be one for each topic. After an error it writes nothing more.
type Writer struct {
	out     *bufio.Writer
	encoder *json.Encoder
	old     *bufio.Scanner // at the first line that Copy has not passed
	err     error
}

// Err returns the first error, after which there is no point in going on.
func (w *Writer) Err() error { return w.err }

// Entry writes the line of one topic.
func (w *Writer) Entry(e *Entry) { w.line(e) }

// Approved writes an approved text.
func (w *Writer) Approved(text string) { w.line(approvedLine{text}) }

// Copy writes the old file's line for a passed article, which is far quicker than encoding it again.
// It reports false if there is no such line.
func (w *Writer) Copy(path string) bool {
	for {
		at, passed := entryPath(w.old.Bytes())
		if string(at) == path && passed {
			w.put(lineEnd, w.old.Bytes(), lineEnd)
			return true
		}
		if string(at) >= path || !w.old.Scan() {
			return false
		}
	}
}

var lineEnd = []byte("\n")

func (w *Writer) line(value any) {
	w.put(lineEnd)
	if w.err == nil {
		w.err = w.encoder.Encode(value)
	}
}

func (w *Writer) put(parts ...[]byte) {
	for _, part := range parts {
		if w.err == nil {
			_, w.err = w.out.Write(part)
		}
	}
}
