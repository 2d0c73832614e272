package lockfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"batchwright/internal/topic"
)

const entry = `{"path":"a.md","verdict":"PASS","text":"1"}` + "\n"

func parseText(text string) (c Contents, entries []*Entry, err error) {
	c, err = parse(strings.NewReader(text), Visitor{
		Entry: func(e *Entry) error {
			entries = append(entries, e)
			return nil
		},
		Approved: func(string) error { return nil },
	})
	return c, entries, err
}

func updateOf(c Contents, entries func(*Writer)) Update {
	return Update{
		Contents: c,
		Entries: func(w *Writer) error {
			entries(w)
			return nil
		},
		Approved: func(*Writer) error { return nil },
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text    string
		entries int
		refusal string
	}{
		{"\ufeff" + strings.ReplaceAll(header+"\n"+entry, "\n", "\r\n"), 1, ""},
		{"<<<<<<< ours\n" + entry + "||||||| base\n=======\n" + entry + ">>>>>>> theirs\n", 2, ""},
		{header + "junk\n", 0, "batch.lock:2"},
		{`{"path":"../a.md"}`, 0, "batch.lock:1"},
		{"# batch.lock, format 3.\n", 0, "newer version"},
	} {
		_, got, err := parseText(c.text)
		if len(got) != c.entries || (err != nil) != (c.refusal != "") || err != nil &&
			!strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q: %d entries, error %v", c.text, len(got), err)
		}
	}
}

// What is read is written back as text that reads, and loses no line.
func FuzzParse(f *testing.F) {
	f.Add(header + entry + `{"dispute":{"card":"水泵","fact":"a\nb"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		first, entries, err := parseText(text)
		if err != nil {
			return
		}
		var written strings.Builder
		update := updateOf(first, func(w *Writer) {
			for _, e := range entries {
				w.Entry(e)
			}
		})
		if err := update.write(&written, strings.NewReader("")); err != nil {
			t.Fatal(err)
		}
		second, again, err := parseText(written.String())
		if err != nil || len(again) != len(entries) || len(second.Disputes) != len(first.Disputes) {
			t.Errorf("%q reads as %+v, %v", written.String(), second, err)
		}
	})
}

func TestWriteCopiesOnlyFromTheFileThatItWasPromised(t *testing.T) {
	dir := t.TempDir()
	write := func(copyFrom topic.Hash, title string, paths ...string) (topic.Hash, string) {
		update := updateOf(Contents{}, func(w *Writer) {
			for _, path := range paths {
				if !w.Copy(path) {
					w.Entry(&Entry{Path: path, Published: topic.Published{Verdict: topic.Pass}, Title: title})
				}
			}
		})
		update.CopyFrom = copyFrom
		hash, writeErr := Write(dir, update)
		text, readErr := os.ReadFile(filepath.Join(dir, Name))
		if writeErr != nil || readErr != nil || hash != topic.SumBytes(text) {
			t.Fatalf("the hash is %s, for %q: %v, %v", hash, text, writeErr, readErr)
		}
		return hash, string(text)
	}
	first, _ := write(topic.NoText, "old", "a.md", "c.md", "d.md")
	_, text := write(first, "new", "b.md", "c.md", "e.md")
	if strings.Count(text, "old") != 1 || strings.Count(text, "new") != 2 {
		t.Errorf("want c.md copied, and no other:\n%s", text)
	}
	if _, text = write(first, "new", "b.md", "c.md", "e.md"); strings.Contains(text, "old") {
		t.Errorf("a line was copied from a file with another hash:\n%s", text)
	}
	if _, text = write(topic.NoText, "new", "b.md", "c.md"); strings.Contains(text, "e.md") {
		t.Errorf("the last line has stayed:\n%s", text)
	}
}
