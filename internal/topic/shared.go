package topic

import "cmp"

// A Shared is the part of a Record that batch.lock passes between clones.
type Shared struct {
	Published  *Published
	SetAsideAt Hash
	Approvals  Approvals
	Rulings    Rulings
	Gaps       []string // of the published article
	Identity   Identity
	Failed     Reason // why a topic that has no article failed
	Objected   *ObjectedEdit
}

// An ObjectedEdit is a person's edit of the article that a reviewer did not pass.
type ObjectedEdit struct {
	Form       Hash     `json:"form"`
	Reviewer   string   `json:"reviewer"`
	Objections []string `json:"objections,omitempty"`
}

func objectedEdit(p *Published, seen *Inspection) *ObjectedEdit {
	if p == nil || seen == nil || seen.Form == p.key() || seen.Edit == nil || seen.Edit.ObjectedBy == "" {
		return nil
	}
	return &ObjectedEdit{seen.Form, seen.Edit.ObjectedBy, seen.Edit.Objections}
}

// Shared returns what batch.lock should say of the record.
func (r *Record) Shared(id Identity, failed Reason) Shared {
	rulings := r.Rulings
	rulings.Note = r.Note.forSharing()
	return Shared{
		Published:  r.Published,
		SetAsideAt: r.SetAsideAt,
		Approvals:  r.Approvals,
		Rulings:    rulings,
		Gaps:       r.Gaps,
		Identity:   id,
		Failed:     failed,
		Objected:   objectedEdit(r.Published, r.Seen),
	}
}

// ForSharing returns the verdict without the hash of the bytes, which differs between clones with other line ends.
func (p *Published) ForSharing() Published {
	shared := *p
	if shared.Form != NoText {
		shared.Text = NoText
	}
	return shared
}

// FromSharing undoes ForSharing as far as it can, or returns nil if the verdict names no text.
// The form stands in for the bytes until a file of that form is seen.
func (p *Published) FromSharing() *Published {
	if p.key() == NoText {
		return nil
	}
	local := *p
	local.Text = cmp.Or(p.Text, p.Form)
	return &local
}

// Rebased passes the verdict's basis through update, as Reconcile.Rebase does for a record.
func (s Shared) Rebased(update func(Basis) Basis) Shared {
	if s.Published != nil {
		s.Published.Basis = update(s.Published.Basis)
	}
	return s
}

// saysNothing reports whether the line only holds the topic's place, or tells of a failure.
func (s Shared) saysNothing() bool {
	return s.Published == nil && s.SetAsideAt == NoText && s.Rulings.Rejected == NotRejected
}

// agreesWith reports whether the record has the same verdict already.
func (s Shared) agreesWith(r *Record) bool {
	if s.SetAsideAt != r.SetAsideAt {
		return false
	}
	if s.Published == nil || r.Published == nil {
		return s.Published == r.Published
	}
	return s.Published.ForSharing() == r.Published.ForSharing()
}

// MergeShared takes over a line of batch.lock. With keepVerdict it takes only the rulings.
// It reports whether the record changed.
func (r *Record) MergeShared(s Shared, keepVerdict bool) (changed bool) {
	changed = r.mergeRulings(s.Rulings)
	if r.Approvals.merge(s.Approvals) {
		r.unsaved = true
		changed = true
	}
	r.Identity.Sheet = cmp.Or(r.Identity.Sheet, s.Identity.Sheet)
	if s.saysNothing() || s.agreesWith(r) || keepVerdict {
		return changed
	}
	if s.Published != nil && r.Published != nil && s.Published.key() == r.Published.key() {
		s.Published.Text = r.Published.Text
	}
	r.replaceVerdict(s.Published)
	r.SetAsideAt = s.SetAsideAt
	r.Identity = s.Identity
	r.Gaps = s.Gaps
	Compact(r)
	return true
}

// mergeRulings takes the later rulings. Of two that were made in different clones at once, both stand.
// An older batch.lock, such as git can bring back, undoes none.
func (r *Record) mergeRulings(theirs Rulings) (changed bool) {
	before := r.Rulings
	switch {
	case theirs.RulingCount > r.RulingCount:
		r.Rejected = theirs.Rejected
		r.RulingCount = theirs.RulingCount
	case theirs.RulingCount == r.RulingCount && theirs.Rejected == ArticleRejected:
		r.Rejected = ArticleRejected
	}
	r.DismissedGaps = joinDismissed(r.Dismissed(), theirs.Dismissed())
	r.mergeNote(theirs.Note, theirs.EndedNotes)
	changed = r.Rulings != before
	r.unsaved = r.unsaved || changed
	return changed
}

// MergeLock takes over a line of batch.lock, where that knows better than the ledger.
func (t Reconcile) MergeLock(s Shared, recordIsNewer bool) {
	if s.saysNothing() { // a teammate's failure is no reason not to try here, but its line stays
		t.FailedElsewhere = s.Failed
	}
	if s.Published != nil && s.Published.Form == NoText && t.fileIs(s.Published.Text) { // a line of format 1
		s.Published.Form = t.Seen.Form
	}
	before := t.Published
	t.MergeShared(s, s.saysNothing() || !t.lockKnowsBetter(s, recordIsNewer))
	if t.Published != before {
		t.fromLock = true
		t.bindVerdictToFile()
	}
	if o := s.Objected; o != nil && t.fileIs(o.Form) && (t.Seen.Edit == nil || t.Seen.Edit.ObjectedBy == "") {
		t.RecordEdit(&Edit{}) // it has no Against, so it is examined again
		t.Seen.Edit.addObjections(o.Reviewer, o.Objections)
	}
}

// lockKnowsBetter chooses between a line of batch.lock and the record. First counts which of them matches
// the file, then which holds for the present inputs, then which is newer.
func (t Reconcile) lockKnowsBetter(s Shared, recordIsNewer bool) bool {
	theirs := s.Published
	oursMatches := t.PublishedText() == t.File.Hash
	theirsMatches := theirs == nil && !t.OnDisk() || theirs != nil && t.fileIs(theirs.key())
	oursHolds := t.Published != nil && !t.Stale()
	theirsHolds := theirs != nil && theirs.Basis == t.Basis
	switch {
	case theirsMatches && !oursMatches:
		return true
	case theirsMatches && oursHolds != theirsHolds:
		return theirsHolds
	case theirsMatches && oursHolds && t.fromLock: // a merge kept two lines that are equally good
		return theirs.Revoked()
	case theirsMatches:
		return !recordIsNewer
	case theirs == nil: // they took the article down, and yet a file stands here
		return false
	case t.Published == nil: // the line is all there is, unless a person here has just rolled the article back
		return !recordIsNewer || !t.SetAside()
	case !t.OnDisk() || oursMatches:
		return false
	}
	// The file is an edit. One that was here before is an edit of our text. One that has just come may be of theirs.
	sameText := theirs.key() == t.Published.key()
	if sameText && theirs.Revoked() {
		return !recordIsNewer
	}
	return theirsHolds && !oursHolds && (sameText || t.fileChanged || t.fromLock)
}
