// Package lockfile reads and writes batch.lock, the part of a workspace's state that a team shares.
//
// Each entry is one line of JSON, with a blank line after it, so that git merges changes to
// neighbouring entries. A merge that kept both sides of an entry, with or without conflict
// markers, still reads: the caller takes the entry that matches the file on disk.
package lockfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"batchwright/internal/storage/durable"
	"batchwright/internal/topic"
)

// Name is the file's name in the workspace.
const Name = "batch.lock"

const (
	formatPrefix = "# batch.lock, format "
	header       = formatPrefix + "2. Commit this file with the articles; `batch run` keeps it current.\n"
	maxLine      = 16 << 20
)

// readableFormats are the first lines that this version understands. Format 2 only adds keys to format 1.
var readableFormats = []string{formatPrefix + "1.", formatPrefix + "2."}

// An Entry is one topic's verdict, what that rests on, and what people have ruled.
type Entry struct {
	Path string `json:"path,omitempty"`
	topic.Published
	Reason     topic.Reason        `json:"reason,omitempty"` // of a topic that was never published
	SetAsideAt topic.Hash          `json:"rolled_back,omitempty"`
	Approvals  topic.Approvals     `json:"approvals,omitempty"`
	Objected   *topic.ObjectedEdit `json:"objected,omitempty"`
	topic.Rulings
	Gaps  []string   `json:"gaps,omitempty"`
	Title string     `json:"title,omitempty"`
	Rest  topic.Hash `json:"rest,omitempty"`
	Sheet string     `json:"sheet,omitempty"`
	// Sentences is the text that Evidence is the hash of. With it, a clone knows which facts the article rests on.
	Sentences json.RawMessage `json:"sentences,omitempty"`

	// Line is the entry as Contents.Unparsed has it. If it is set, it is written in place of the other fields.
	Line string `json:"-"`
}

// NewEntry makes the line for the topic at a path.
func NewEntry(path string, s topic.Shared) Entry {
	e := Entry{
		Path:       path,
		SetAsideAt: s.SetAsideAt,
		Approvals:  s.Approvals,
		Objected:   s.Objected,
		Rulings:    s.Rulings,
		Sheet:      s.Identity.Sheet,
	}
	switch {
	case s.Published != nil:
		e.Published = s.Published.ForSharing()
		e.Gaps = s.Gaps
		e.Title = s.Identity.Title
		e.Rest = s.Identity.Rest
	case s.Failed != topic.NoReason:
		e.Published = topic.Published{Verdict: topic.Fail}
		e.Reason = s.Failed
	}
	return e
}

// Shared is what the line says of its topic.
func (e *Entry) Shared() topic.Shared {
	return topic.Shared{
		Published:  e.FromSharing(),
		SetAsideAt: e.SetAsideAt,
		Approvals:  e.Approvals,
		Rulings:    e.Rulings,
		Gaps:       e.Gaps,
		Identity:   topic.Identity{Sheet: e.Sheet, Title: e.Title, Rest: e.Rest},
		Failed:     e.Reason,
		Objected:   e.Objected,
	}
}

// A Card is a version of a card that verdicts rest on. With it, a clone can tell what an edit of the card changed.
type Card struct {
	Name      string `json:"card"`
	Substance string `json:"substance"`
}

type postLine struct {
	Post *topic.Post `json:"post"`
}

type approvedLine struct {
	ApprovedText string `json:"approved_text"`
}

// Contents is all that the file holds.
type Contents struct {
	Cards    []Card
	Entries  []Entry
	Disputes []topic.Dispute
	Posts    []topic.Post // sorted
	// Approved has the texts that were the last of their topics to be approved, and have been replaced since.
	Approved []string
	// Unparsed holds, by path, the lines that ReadToRewrite left out of Entries.
	Unparsed map[string]string
}

// Read parses the workspace's lock file. It returns nothing if the file is missing, or if it has the hash known,
// which means that the ledger holds all of it already.
func Read(workspace string, known topic.Hash) (_ Contents, err error) {
	f, err := os.Open(filepath.Join(workspace, Name))
	if errors.Is(err, fs.ErrNotExist) {
		return Contents{}, nil
	}
	if err != nil {
		return Contents{}, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if known != "" {
		h, err := topic.SumOf(f)
		if err != nil || h == known {
			return Contents{}, err
		}
		if _, err := f.Seek(0, io.SeekStart); err != nil {
			return Contents{}, err
		}
	}
	return parse(f)
}

// ReadToRewrite is Read for a caller that will write the file again. Even a file with the hash known has lines that
// the ledger lacks, such as those of other people's unpublished topics. So only its passed articles stay unparsed.
func ReadToRewrite(workspace string, known topic.Hash) (Contents, error) {
	content, err := os.ReadFile(filepath.Join(workspace, Name))
	if errors.Is(err, fs.ErrNotExist) {
		return Contents{}, nil
	}
	if err != nil {
		return Contents{}, err
	}
	if known == topic.NoText || topic.SumBytes(content) != known {
		return parse(bytes.NewReader(content))
	}
	unparsed := map[string]string{}
	var rest strings.Builder
	for line := range strings.Lines(string(content)) {
		if path, ok := passedArticle(line); ok {
			unparsed[path] = line
		} else {
			rest.WriteString(line)
		}
	}
	c, err := parse(strings.NewReader(rest.String()))
	c.Unparsed = unparsed
	return c, err
}

// passedArticle returns the path of a line that Text wrote for an article with a passing verdict.
// It reports false for any other line, and for a path that JSON had to escape.
func passedArticle(line string) (path string, ok bool) {
	rest, isEntry := strings.CutPrefix(line, `{"path":"`)
	path, rest, _ = strings.Cut(rest, `"`)
	return path, isEntry && strings.HasPrefix(rest, `,"verdict":"`+string(topic.Pass)) && !strings.Contains(path, `\`)
}

func parse(r io.Reader) (c Contents, err error) {
	const advice = "restore the file from git, or delete that line and `batch adopt` the article"
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	for n := 1; lines.Scan(); n++ {
		text := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		begins := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
		if begins(formatPrefix) && !slices.ContainsFunc(readableFormats, begins) {
			return c, fmt.Errorf("%s was written by a newer version of batch; upgrade batch to use this workspace", Name)
		}
		if text == "" || strings.ContainsRune("#<=>|", rune(text[0])) { // a comment, or a conflict marker of git's
			continue
		}
		var line struct {
			Entry
			Card
			Dispute *topic.Dispute
			postLine
			approvedLine
		}
		err := json.Unmarshal([]byte(text), &line)
		switch {
		case err == nil && line.Dispute != nil:
			c.Disputes = append(c.Disputes, *line.Dispute)
		case err == nil && line.Post != nil:
			c.Posts = append(c.Posts, *line.Post)
		case err == nil && line.ApprovedText != "":
			c.Approved = append(c.Approved, line.ApprovedText)
		case err == nil && line.Name != "":
			c.Cards = append(c.Cards, line.Card)
		case err == nil && filepath.IsLocal(line.Path):
			c.Entries = append(c.Entries, line.Entry)
		default:
			return c, fmt.Errorf("%s:%d: this is no entry; %s", Name, n, advice)
		}
	}
	if err := lines.Err(); err != nil {
		return c, fmt.Errorf("%s: %w; %s", Name, err, advice)
	}
	return c, nil
}

// Write saves the workspace's lock file, unless that says the same already. It returns the file's hash.
func Write(workspace string, c Contents) (topic.Hash, error) {
	text, err := c.Text()
	if err != nil {
		return topic.NoText, err
	}
	name := filepath.Join(workspace, Name)
	old, err := os.ReadFile(name) // a file that cannot be read is written anew
	if err == nil && string(old) == text {
		return topic.Sum(text), nil
	}
	alwaysReplace := func([]byte) bool { return true }
	if err := durable.WriteFile(name, text, alwaysReplace); err != nil {
		return topic.NoText, fmt.Errorf("%s could not be written; the ledger has it all, and the next run tries again\n%w",
			Name, err)
	}
	return topic.Sum(text), nil
}

// Text is the file's content, sorted.
func (c Contents) Text() (string, error) {
	slices.SortFunc(c.Entries, func(a, b Entry) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(c.Disputes, topic.CompareDisputes)
	slices.SortFunc(c.Cards, func(a, b Card) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Substance, b.Substance)) })
	var text strings.Builder
	text.Grow(len(c.Entries) * 512)
	text.WriteString(header)
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	var err error
	for i := range c.Cards {
		text.WriteByte('\n')
		err = errors.Join(err, out.Encode(&c.Cards[i]))
	}
	for i := range c.Disputes {
		text.WriteByte('\n')
		err = errors.Join(err, out.Encode(struct {
			Dispute *topic.Dispute `json:"dispute"`
		}{&c.Disputes[i]}))
	}
	for i := range c.Entries {
		text.WriteByte('\n')
		if line := c.Entries[i].Line; line != "" {
			text.WriteString(line)
			continue
		}
		err = errors.Join(err, out.Encode(&c.Entries[i]))
	}
	for i := range c.Posts {
		text.WriteByte('\n')
		err = errors.Join(err, out.Encode(postLine{&c.Posts[i]}))
	}
	for _, approved := range slices.Sorted(slices.Values(c.Approved)) {
		text.WriteByte('\n')
		err = errors.Join(err, out.Encode(approvedLine{approved}))
	}
	return text.String(), err
}
