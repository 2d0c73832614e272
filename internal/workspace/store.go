package workspace

import (
	"maps"
	"slices"
	"sync"

	"batchwright/internal/storage/ledger"
	"batchwright/internal/topic"
)

// A Store is what a workspace remembers: its ledger, and the part of that which batch.lock shares.
type Store struct {
	*stateFiles
	Disputes *topic.Disputes
	Posts    topic.Posts

	in     *Inputs
	output *Output
	stored *ledger.Contents // its Records also hold the paths that this sheet does not name

	moved           []string              // paths whose records now stand under another path
	lockHasMore     bool                  // batch.lock has records of other sheets that the ledger lacks
	lockHasPosts    bool                  // batch.lock knows more of the posts than the ledger does
	renamedDisputes []topic.Dispute       // as the ledger has them, under their cards' old names
	textsInLock     map[topic.Hash]string // that the ledger may lack
	storedLock      topic.Hash            // of batch.lock, if the ledger holds all of that file

	cardEditsMu sync.Mutex
	cardEdits   map[cardVersion]*CardEdit
}

// ID is a random name that tells this workspace's turns from another's.
func (s *Store) ID() string { return s.stored.Workspace }

// Records holds the record of every path, whichever sheet names it.
func (s *Store) Records() map[string]*topic.Record { return s.stored.Records }

// Outdated lists the pages that still held a dropped figure when the last run ended.
func (s *Store) Outdated() []ledger.Outdated { return s.stored.Outdated }

func (s *Store) record(path string) *topic.Record {
	if s.stored.Records[path] == nil {
		s.stored.Records[path] = &topic.Record{Path: path}
	}
	return s.stored.Records[path]
}

// newerThanLock reports whether the record was stored after batch.lock was last written.
// That is so when a run was killed, or is still at work.
func (s *Store) newerThanLock(r *topic.Record) bool { return r.Saved == s.stored.LockWrites }

// Text returns the text with that hash, or "" if neither the ledger nor batch.lock holds it.
func (s *Store) Text(h topic.Hash) (string, error) {
	if text, inLock := s.textsInLock[h]; inLock || h == topic.NoText {
		return text, nil
	}
	return s.Ledger.Text(h)
}

// LastText is the published article as a command last saw it, a person's edits included.
// It is "" if only batch.lock knew of the article.
func (s *Store) LastText(t *Topic) (string, error) {
	if t.Seen != nil {
		text, err := s.Text(t.Seen.Text)
		if text != "" || err != nil {
			return text, err
		}
	}
	return s.Text(t.Published.Text)
}

// Orders returns, for each topic whose next turn is in a provider's queue, that turn.
func (s *Store) Orders(lines []ledger.QueueLine) map[*Topic]*ledger.QueueLine {
	orders := map[*Topic]*ledger.QueueLine{}
	for i, line := range lines {
		if t := s.in.AtPath(line.Path); t != nil && t.Turns == line.Number {
			orders[t] = &lines[i]
		}
	}
	return orders
}

// saveReconciled stores what opening the workspace found out. That includes the text of each file that a person
// has edited, so that it can be restored, and each card's substance, so that a reviewer can be told what changed.
func (s *Store) saveReconciled() error {
	const textsInMemory = 200
	unsaved := Filter(s.in.Topics, func(t *Topic) bool { return t.Unsaved() })
	for topics := range slices.Chunk(unsaved, textsInMemory) {
		if err := s.saveWithTexts(topics); err != nil {
			return err
		}
	}
	change := &ledger.Change{Disputes: s.Disputes.All(), ForgetDisputes: s.renamedDisputes}
	if s.lockHasPosts {
		change.Posts = s.Posts.All()
	}
	change.Texts = slices.Collect(maps.Values(s.textsInLock))
	for _, card := range CardsOf(s.in.Topics) {
		change.Texts = append(change.Texts, card.Substance())
	}
	return s.Ledger.Commit(change)
}

func (s *Store) saveWithTexts(topics []*Topic) error {
	change := &ledger.Change{Forget: s.moved}
	for _, t := range topics {
		if t.Published != nil && t.OnDisk() {
			text, err := s.output.Article(t)
			if err != nil {
				return err
			}
			change.Texts = append(change.Texts, text)
		}
		if t.HandEdit != "" {
			change.Texts = append(change.Texts, t.HandEdit)
		}
		change.Records = append(change.Records, t.Record)
	}
	return s.Ledger.Commit(change)
}
