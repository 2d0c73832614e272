package workspace

import (
	"cmp"
	"encoding/json"

	"batchwright/internal/storage/lockfile"
	"batchwright/internal/topic"
)

// readLock parses batch.lock, or as little of it as is needed where the ledger is known to hold all of it.
func (s *Store) readLock(alreadyStored topic.Hash) (lockfile.Contents, error) {
	if s.access == Writing {
		return lockfile.ReadToRewrite(s.in.Config.Dir, alreadyStored)
	}
	return lockfile.Read(s.in.Config.Dir, alreadyStored)
}

// mergeLock takes over each entry of batch.lock that knows better than the ledger.
func (s *Store) mergeLock(lock lockfile.Contents) error {
	s.lockLines = lock.Unparsed
	s.textsInLock = map[topic.Hash]string{}
	for _, card := range lock.Cards {
		s.textsInLock[topic.Sum(card.Substance)] = card.Substance
	}
	for _, text := range lock.Approved {
		s.textsInLock[topic.Sum(text)] = text
	}
	s.Posts.Merge(s.stored.Posts...)
	s.lockHasPosts = s.Posts.Merge(lock.Posts...)
	for i := range lock.Entries {
		entry := &lock.Entries[i]
		r := s.record(entry.Path)
		hadEvidence := r.Published != nil && r.Published.Evidence == entry.Evidence
		if len(entry.Sentences) > 0 && !hadEvidence {
			s.textsInLock[topic.SumBytes(entry.Sentences)] = string(entry.Sentences)
		}
		if t := s.in.AtPath(entry.Path); t != nil {
			shared := entry.Shared().Rebased(t.upgradeBasis)
			ours := t.Published
			t.Reconcile().MergeLock(shared, s.newerThanLock(r))
			if err := keepVerdictOfEditedText(s, t, ours); err != nil {
				return err
			}
		} else if r.MergeShared(entry.Shared(), s.newerThanLock(r)) {
			s.lockHasMore = true
		}
	}
	return nil
}

// WriteLock brings batch.lock up to date.
func (s *Store) WriteLock() (err error) {
	contents := lockfile.Contents{Disputes: s.Disputes.All(), Entries: make([]lockfile.Entry, 0, len(s.Records()))}
	for path, r := range s.Records() {
		shared, ok := s.sharedPart(r)
		if !ok {
			continue
		}
		entry := lockfile.NewEntry(path, shared)
		if r.Saved < s.stored.LockWrites && !r.Unsaved() && r.Published != nil { // it is as its line was written from
			entry.Line = s.lockLines[path]
		}
		contents.Entries = append(contents.Entries, entry)
	}
	if err := s.addEvidence(contents.Entries); err != nil {
		return err
	}
	contents.Cards, err = s.cardsUnder(contents.Entries)
	if err != nil {
		return err
	}
	contents.Posts = s.Posts.All()
	contents.Approved, err = s.replacedApprovedTexts()
	if err != nil {
		return err
	}
	hash, err := lockfile.Write(s.in.Config.Dir, contents)
	if err != nil {
		return err
	}
	if s.lockHasMore {
		hash = topic.NoText
	}
	return s.Ledger.LockWritten(hash)
}

// addEvidence gives each entry that has no line yet the text that its evidence is the hash of.
func (s *Store) addEvidence(entries []lockfile.Entry) error {
	var hashes []topic.Hash
	for i := range entries {
		if entries[i].Line == "" {
			hashes = append(hashes, entries[i].Evidence)
		}
	}
	stored, err := s.Ledger.Texts(hashes)
	if err != nil {
		return err
	}
	for i := range entries {
		entry := &entries[i]
		entry.Sentences = stored[entry.Evidence]
		if text, inLock := s.textsInLock[entry.Evidence]; inLock {
			entry.Sentences = json.RawMessage(text)
		}
	}
	return nil
}

// cardsUnder returns each version of a card that these entries rest on, and each card that the sheet uses.
// Having the latter from the start keeps teammates from adding lines in the same place.
func (s *Store) cardsUnder(entries []lockfile.Entry) ([]lockfile.Card, error) {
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
	for i := range entries {
		basis := entries[i].Basis
		if seen[basis.Cards] {
			continue
		}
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

// sharedPart is what batch.lock says of a record, if anything. A topic has a line before it has an article,
// so that teammates who publish neighbouring topics change different lines, and git can merge them.
func (s *Store) sharedPart(r *topic.Record) (topic.Shared, bool) {
	t := s.in.AtPath(r.Path)
	id := topic.Identity{Sheet: cmp.Or(r.Identity.Sheet, s.in.SheetName), Title: r.Identity.Title, Rest: r.Identity.Rest}
	failed := topic.NoReason
	switch {
	case r.Failure != nil:
		failed = r.Failure.Reason
	case t != nil && !r.SetAside():
		failed = t.FailedElsewhere
	}
	shared := r.Shared(id, failed)

	rowIsGone := t == nil && id.Sheet == s.in.SheetName
	if rowIsGone {
		return shared, r.Published != nil && s.output.Exists(r.Path) || r.Rejected != topic.NotRejected
	}
	return shared, true
}
