package topic

// Reconcile has the transitions that bring a stored record up to date with the disk, batch.lock and the inputs.
// People may change any of those between two commands.
type Reconcile struct{ *State }

// Reconcile returns the transitions of opening a workspace.
func (t *State) Reconcile() Reconcile { return Reconcile{t} }

// Attach gives the topic its stored record. The two share the strings that they both have, as in Compact.
func (t Reconcile) Attach(r *Record, id Identity) {
	t.Record = r
	shareIfEqual(&r.Identity.Title, id.Title)
	shareIfEqual(&r.Identity.Rest, id.Rest)
	if r.Published != nil {
		shareIfEqual(&r.Published.Row, t.Basis.Row)
		shareIfEqual(&t.File.Hash, r.Published.Text)
		shareIfEqual(&t.File.UnixHash, r.Published.Text)
	}
}

// SeeFile notes what stands at the topic's path.
func (t Reconcile) SeeFile(f File) { t.File = f }

// NeedsInspection reports whether the checks could say something new about the file: it has changed,
// or the rules have, or a page that it links to was missing.
func (t Reconcile) NeedsInspection() bool {
	s := t.Seen
	return t.OnDisk() &&
		(s == nil || s.Text != t.File.Hash || s.Form == NoText || s.Rules != t.RulesHash || len(s.DeadLinks) > 0)
}

// RecordInspection notes what the checks said of the file. If only its formatting has changed,
// all that was about the old bytes is about the new ones.
func (t Reconcile) RecordInspection(seen *Inspection) {
	old := t.Seen
	reformatted := old != nil && (old.Form == seen.Form || old.Text == seen.Text)
	t.fileChanged = old != nil && !reformatted
	if old != nil && old.Rules == NoText && old.Text == seen.Text && old.Edit != nil && old.Edit.ObjectedBy != "" {
		seen.Edit = old.Edit // only its links were corrected, so the reviewer's objection stands
	}
	t.replaceInspection(seen)
	if reformatted && old.Edit != nil {
		seen.Edit = new(*old.Edit)
		seen.Edit.Against = NoText // so that it is examined again
	}
	if reformatted && t.Draft != nil && t.Draft.Base == old.Text {
		t.Draft.Base = seen.Text
	}
	if reformatted && t.Undo != nil && t.Undo.After == old.Text {
		t.Undo.After = seen.Text
	}
	t.bindVerdictToFile()
}

// RecordTargets notes the hash of the pages against which the file's links were checked.
func (t Reconcile) RecordTargets(targets Hash) { t.Seen.Targets = targets }

// RecordEdit notes what is known of a person's changes to the article. A reviewer's objections to them stand.
func (t Reconcile) RecordEdit(edit *Edit) {
	if old := t.Seen.Edit; old != nil {
		edit.addObjections(old.ObjectedBy, old.Objections)
	}
	t.Seen.Edit = edit
	t.unsaved = true
}

// ReformatDraft follows a formatter's change to the draft's file, which makes no new text and no new author.
func (t Reconcile) ReformatDraft(text string) {
	d := t.Draft
	if d.PersonsText == d.Text {
		d.PersonsText = Sum(text)
	}
	if t.Note != nil && t.Note.Text == d.Text {
		t.Note.Text = Sum(text)
	}
	d.Text = Sum(text)
	t.HandEdit = text
	t.unsaved = true
}

// Rebase passes each basis in the record through update, which returns one that means the same today.
// Released is the hash that the present basis had in ledger schema 3.
func (t Reconcile) Rebase(update func(Basis) Basis, released func() Hash) {
	apply := func(b *Basis) {
		if *b == t.Basis {
			return
		}
		if updated := update(*b); updated != *b {
			*b = updated
			t.unsaved = true
		}
	}
	if t.Published != nil {
		apply(&t.Published.Basis)
	}
	if t.Draft != nil {
		apply(&t.Draft.Basis)
		apply(&t.Draft.Since)
	}
	if t.SetAsideAt != NoText && t.SetAsideAt != t.Basis.Hash() && t.SetAsideAt == released() {
		t.SetAsideAt = t.Basis.Hash()
		t.unsaved = true
	}
}

// CarryOverArticle lets the article's verdict hold for these cards as they are now, since their edits do not affect it.
func (t Reconcile) CarryOverArticle(cards ...string) {
	if len(cards) > 0 {
		t.Published.Basis = t.Published.withCardsOf(t.Basis, cards)
		t.unsaved = true
	}
}

// CarryOverDraft is CarryOverArticle for a draft that has passed.
func (t Reconcile) CarryOverDraft(cards ...string) {
	if len(cards) > 0 {
		t.Draft.Basis = t.Draft.Basis.withCardsOf(t.Basis, cards)
		t.Draft.Since = t.Draft.Basis
		t.Draft.FiguresOf = t.Draft.Basis.Cards
		t.unsaved = true
	}
}

// SeeOriginal notes the words of the article that the topic translates, and whether that article is ready to be
// translated. With no words to go by, the translation keeps those that it was made from.
func (t Reconcile) SeeOriginal(name string, words Hash, ready bool) {
	switch {
	case words != NoText:
		t.Basis.Original = words
	case t.Draft != nil:
		t.Basis.Original = t.Draft.Basis.Original
	case t.Published != nil:
		t.Basis.Original = t.Published.Original
	}
	t.WaitsFor = name
	if ready {
		t.WaitsFor = ""
	}
}

// SuspectRetitle holds a new row whose article seems to stand at another path, so that no second one is bought.
func (t Reconcile) SuspectRetitle(oldPath string) { t.OldPath = oldPath }

// FollowMove gives the topic the verdict of a file that a person moved to its path.
func (t Reconcile) FollowMove(old *Record, id Identity) {
	t.Published = old.Published
	t.Rulings = old.Rulings
	t.bindVerdictToFile()
	t.Cost = old.Cost
	t.Identity = id
	t.unsaved = true
}

// FollowOutput moves the record to the configured output folder, unless a stranger's file stands at its path
// there. The ledger then keeps the old record, in case that file goes or the setting is changed back.
func (t Reconcile) FollowOutput(output string) {
	was := t.Identity.Output
	if t.Published == nil || was == output {
		return
	}
	if was != "" && t.fileChanged && t.File.Hash != t.Published.Text {
		*t.Record = Record{Path: t.Path, Seen: t.Seen, Turns: t.Turns, Cost: t.Cost}
		return
	}
	t.Identity.Output = output
	t.unsaved = true
}

// Refresh drops from the record whatever the file or the present inputs have made obsolete.
func (t Reconcile) Refresh() {
	if t.SetAsideAt != NoText && t.SetAsideAt != t.Basis.Hash() {
		t.SetAsideAt = NoText
		t.unsaved = true
	}
	switch {
	case t.Draft == nil:
	case t.draftIsOnDisk():
		t.Work().MarkPublished(t.Draft.Run, t.Seen)
		t.unsaved = true
	case t.draftIsObsolete():
		t.discardDraft()
		t.unsaved = true
	case t.Draft.Basis != t.Basis:
		t.restartReview()
	}
	if t.Fit() && t.Draft == nil {
		t.Failure = nil
	}
}

// draftIsOnDisk reports whether an approved draft stands in the output folder. That happens when a
// crash comes between putting the file there and recording it.
func (t *State) draftIsOnDisk() bool {
	d := t.Draft
	if d == nil {
		return false
	}
	approved := (d.Passed || d.Accepted) && !d.Flaws.Any()
	overtaken := d.Basis != t.Basis && t.Fit() && !t.Modified() // a teammate published that very text, for newer inputs
	return approved && !overtaken && d.Text == t.File.Hash && d.Text != d.Base
}

// draftIsObsolete reports whether the draft has lost its purpose since it was begun.
func (t *State) draftIsObsolete() bool {
	d := t.Draft
	switch {
	case t.Published == nil:
		return d.Base != NoText // a teammate took down the article that it descends from
	case t.OnDisk() && t.File.Hash != d.Base:
		return true // it lacks the file's latest changes
	}
	if d.Renewal {
		return true // it was never put in place, and `accept --stale` can make it again for free
	}
	askedFor := d.Redo || d.Recheck && d.Basis == t.Basis
	return t.Fit() && !askedFor
}

// restartReview keeps the draft's text, and has it checked and reviewed against the present inputs.
func (t Reconcile) restartReview() {
	d := t.Draft
	d.Basis = t.Basis
	d.ForgetChecks()
	d.Reviews = Reviews{}
	d.Edited = 0
	d.Judged = false
	t.Effort = Effort{}
}

// ForgetLostArticle drops the verdict of a deleted article whose text the ledger never held, so that it is
// written anew.
func (t Reconcile) ForgetLostArticle() {
	if t.Draft == nil && !t.SetAside() {
		t.replaceVerdict(nil)
	}
}

// WithCards returns a copy of the state that rests on other cards, to preview an edit of a card.
func (t Reconcile) WithCards(cards string) State {
	copied := *t.State
	copied.Record = new(*t.Record)
	if t.Draft != nil {
		copied.Draft = new(*t.Draft)
	}
	if t.Published != nil {
		copied.Published = new(*t.Published)
	}
	copied.Basis.Cards = cards
	return copied
}
