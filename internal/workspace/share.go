package workspace

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"batchwright/internal/storage/lockfile"
	"batchwright/internal/topic"
)

// mergeLock takes over each entry of batch.lock that knows better than the ledger, and returns the file's disputes.
// Where the ledger is known to hold all of the file, a reader parses none of it. A writer still parses the lines of
// unpublished topics, since it must write back those of other people.
func (s *Store) mergeLock() ([]topic.Dispute, error) {
	s.textsInLock = map[topic.Hash]string{}
	s.Posts.Merge(s.stored.Posts...)
	s.stored.Posts = nil
	inLedger := s.storedLock != topic.NoText
	if inLedger && s.access == Reading {
		return nil, nil
	}
	lock, err := lockfile.Read(s.in.Config.Dir, lockfile.Visitor{
		Skip:     func(path []byte, passed bool) bool { return inLedger && passed || s.in.leftOut(string(path)) },
		Entry:    s.mergeEntry,
		Approved: s.mergeApproved,
	})
	for _, card := range lock.Cards {
		s.textsInLock[topic.Sum(card.Substance)] = card.Substance
	}
	s.lockHasPosts = s.Posts.Merge(lock.Posts...)
	return lock.Disputes, err
}

func (s *Store) mergeApproved(text string) error {
	hash := topic.Sum(text)
	known, err := s.Text(hash)
	if known == "" {
		s.textsInLock[hash] = text
	}
	return err
}

func (s *Store) mergeEntry(entry *lockfile.Entry) error {
	if s.in.leftOut(entry.Path) {
		return nil
	}
	r := s.record(entry.Path)
	hadEvidence := r.Published != nil && r.Published.Evidence == entry.Evidence
	if len(entry.Sentences) > 0 && !hadEvidence {
		s.textsInLock[topic.SumBytes(entry.Sentences)] = string(entry.Sentences)
	}
	t := s.in.AtPath(entry.Path)
	if t == nil {
		changed := r.MergeShared(entry.Shared(), s.newerThanLock(r))
		s.lockHasMore = s.lockHasMore || changed
		return nil
	}
	ours := t.Published
	t.Reconcile().MergeLock(entry.Shared().Rebased(t.upgradeBasis), s.newerThanLock(r))
	return keepVerdictOfEditedText(s, t, ours)
}

// WriteLock brings batch.lock up to date.
func (s *Store) WriteLock() error {
	records := slices.AppendSeq(make([]*topic.Record, 0, len(s.Records())), maps.Values(s.Records()))
	records = slices.DeleteFunc(records, func(r *topic.Record) bool { return !isShared(s, r) })
	slices.SortFunc(records, func(a, b *topic.Record) int { return cmp.Compare(a.Path, b.Path) })
	cards, err := s.cardsUnder(records)
	if err != nil {
		return err
	}
	hash, err := lockfile.Write(s.in.Config.Dir, lockfile.Update{
		Contents: lockfile.Contents{Cards: cards, Disputes: s.Disputes.All(), Posts: s.Posts.All()},
		Entries:  func(w *lockfile.Writer) error { return writeEntries(s, w, records) },
		Approved: s.writeReplacedApprovedTexts,
		CopyFrom: s.storedLock,
	})
	if err != nil {
		return err
	}
	if s.lockHasMore {
		hash = topic.NoText
	}
	return s.Ledger.LockWritten(hash)
}

// writeEntries writes each record's line, with the text that its evidence is the hash of.
func writeEntries(s *Store, w *lockfile.Writer, records []*topic.Record) error {
	const recordsPerQuery = 500
	for group := range slices.Chunk(records, recordsPerQuery) {
		var hashes []topic.Hash
		for _, r := range group {
			if r.Published != nil && !lockHasLineOf(s, r) {
				hashes = append(hashes, r.Published.Evidence)
			}
		}
		evidence, err := s.Ledger.Texts(hashes)
		if err != nil || w.Err() != nil {
			return err
		}
		for _, r := range group {
			if lockHasLineOf(s, r) && w.Copy(r.Path) {
				continue
			}
			entry := lockfile.NewEntry(r.Path, s.sharedPart(r))
			entry.Sentences = evidence[entry.Evidence]
			if entry.Sentences == nil {
				text, err := s.Text(entry.Evidence)
				if err != nil {
					return err
				}
				entry.Sentences = json.RawMessage(text)
			}
			w.Entry(&entry)
		}
	}
	return nil
}

// lockHasLineOf reports whether the record is as it was when batch.lock was written from it.
func lockHasLineOf(s *Store, r *topic.Record) bool {
	return s.storedLock != topic.NoText && r.Saved < s.stored.LockWrites && !r.Unsaved() && r.Published != nil
}

// cardsUnder returns each version of a card that these records rest on, and each card that the sheet uses.
// Having the latter from the start keeps teammates from adding lines in the same place.
func (s *Store) cardsUnder(records []*topic.Record) ([]lockfile.Card, error) {
	type version struct {
		name      string
		substance topic.Hash
	}
	var cards []lockfile.Card
	listed := map[version]bool{}
	for _, card := range CardsOf(s.in.Topics) {
		if v := (version{card.Name, s.in.Substance(card)}); !listed[v] {
			listed[v] = true
			cards = append(cards, lockfile.Card{Name: card.Name, Substance: card.Substance()})
		}
	}
	seen := map[string]bool{}
	for _, r := range records {
		if r.Published == nil || seen[r.Published.Cards] {
			continue
		}
		basis := r.Published.Basis
		seen[basis.Cards] = true
		for name, hash := range basis.Substances() {
			if listed[version{name, hash}] {
				continue
			}
			listed[version{name, hash}] = true
			substance, err := s.Text(hash)
			if err != nil {
				return nil, err
			}
			if substance != "" {
				cards = append(cards, lockfile.Card{Name: name, Substance: substance})
			}
		}
	}
	return cards, nil
}

// isShared reports whether batch.lock has a line for the record. A topic has one before it has an article,
// so that teammates who publish neighbouring topics change different lines, and git can merge them.
func isShared(s *Store, r *topic.Record) bool {
	rowIsGone := s.in.AtPath(r.Path) == nil && cmp.Or(r.Identity.Sheet, s.in.SheetName) == s.in.SheetName
	return !rowIsGone || r.Published != nil && s.output.Exists(r.Path) || r.Rejected != topic.NotRejected
}

// sharedPart is what batch.lock says of a record.
func (s *Store) sharedPart(r *topic.Record) topic.Shared {
	t := s.in.AtPath(r.Path)
	id := topic.Identity{Sheet: cmp.Or(r.Identity.Sheet, s.in.SheetName), Title: r.Identity.Title, Rest: r.Identity.Rest}
	failed := topic.NoReason
	switch {
	case r.Failure != nil:
		failed = r.Failure.Reason
	case t != nil && !r.SetAside():
		failed = t.FailedElsewhere
	}
	return r.Shared(id, failed)
}
