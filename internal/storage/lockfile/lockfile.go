// Package lockfile reads and writes batch.lock, the part of a workspace's state that a team shares.
//
// Each entry is one line of JSON, with a blank line after it, so that git merges changes to
// neighbouring entries. A merge that kept both sides of an entry, with or without conflict
// markers, still reads: the caller takes the entry that matches the file on disk.
package lockfile

import (
	"encoding/json"

	"batchwright/internal/topic"
)

// Name is the file's name in the workspace.
const Name = "batch.lock"

const (
	formatPrefix = "# batch.lock, format "
	header       = formatPrefix + "2. Commit this file with the articles; `batch run` keeps it current.\n"
	maxLine      = 16 << 20
	bufferSize   = 64 << 10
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

type disputeLine struct {
	Dispute *topic.Dispute `json:"dispute"`
}

type postLine struct {
	Post *topic.Post `json:"post"`
}

type approvedLine struct {
	ApprovedText string `json:"approved_text"`
}

// Contents is what the file holds beside the lines that a Visitor gets.
type Contents struct {
	Cards    []Card
	Disputes []topic.Dispute
	Posts    []topic.Post // sorted
}
