package workspace

import (
	"slices"
	"strings"

	"batchwright/factcards"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/figure"
	"batchwright/internal/topic"
)

// A CardEdit is how a card differs from a version of it that verdicts rest on.
type CardEdit struct {
	Card    *factcards.Card
	Changes []factcards.Change // none if the old version is not known

	oldFacts   map[string]bool // the IDs of those that were changed or removed
	oldFigures map[string]bool // the keys of the figures that those facts have lost
}

type cardVersion struct {
	card *factcards.Card
	was  topic.Hash
}

// CardEdit compares a card with an earlier substance of it. It is safe for concurrent use.
func (s *Store) CardEdit(card *factcards.Card, was topic.Hash) (*CardEdit, error) {
	s.cardEditsMu.Lock()
	defer s.cardEditsMu.Unlock()
	if edit := s.cardEdits[cardVersion{card, was}]; edit != nil {
		return edit, nil
	}
	old, err := s.Text(was)
	if err != nil {
		return nil, err
	}
	edit := &CardEdit{Card: card, oldFacts: map[string]bool{}, oldFigures: map[string]bool{}}
	if old != "" {
		edit.Changes = factcards.Diff(old, card.Substance())
	}
	for _, change := range edit.Changes {
		edit.noteOld(change)
	}
	s.cardEdits[cardVersion{card, was}] = edit
	return edit, nil
}

func (e *CardEdit) noteOld(change factcards.Change) {
	if change.Old.ID == "" {
		return
	}
	e.oldFacts[change.Old.ID] = true
	kept := figure.Find(change.New.String())
	for _, f := range figure.Find(change.Old.String()) {
		if !slices.ContainsFunc(kept, func(k figure.Figure) bool { return k.Key == f.Key }) {
			e.oldFigures[f.Key] = true
		}
	}
}

// OnlyFigures reports whether each change gave a fact other values, and did nothing else.
func (e *CardEdit) OnlyFigures() bool {
	other := func(c factcards.Change) bool { return c.Kind != factcards.FiguresChanged }
	return len(e.Changes) > 0 && !slices.ContainsFunc(e.Changes, other)
}

// Touches reports whether the edit is known to affect a text that cites these facts. An edit of the wrong list
// affects every text, and so does one that cannot be told.
func (e *CardEdit) Touches(text string, cited []string) bool {
	if len(e.Changes) == 0 || slices.ContainsFunc(cited, func(id string) bool { return e.oldFacts[id] }) {
		return true
	}
	for _, change := range e.Changes {
		// A reviewer may have left a sentence out of its evidence, so the text itself is searched too.
		repeated := change.Kind != factcards.FiguresChanged && change.Old.ID != "" &&
			strings.Contains(chars.OneLine(text), change.Old.Text)
		if repeated || change.Kind == factcards.WrongListChanged {
			return true
		}
	}
	isOld := func(f figure.Figure) bool { return e.oldFigures[f.Key] }
	return len(e.oldFigures) > 0 && slices.ContainsFunc(figure.Find(text), isOld)
}

// CardEdits compares the topic's cards with those of a basis. It leaves out cards that the row has gained or lost.
func (s *Store) CardEdits(t *Topic, since topic.Basis) ([]*CardEdit, error) {
	if since.Cards == t.Basis.Cards {
		return nil, nil
	}
	was, now := since.Substances(), t.Basis.Substances()
	var edits []*CardEdit
	for _, card := range t.Cards.List {
		if old, had := was[card.Name]; had && old != now[card.Name] {
			edit, err := s.CardEdit(card, old)
			if err != nil {
				return nil, err
			}
			edits = append(edits, edit)
		}
	}
	return edits, nil
}

// carryOverUnaffected keeps a verdict current where only figures that its text does not use have changed.
// That holds for a published article and for a draft that has passed.
func carryOverUnaffected(w *Workspace, t *Topic) error {
	if t.Published != nil && t.Published.Cards != t.Basis.Cards {
		readArticle := func() (string, error) { return w.CurrentText(t) }
		cards, err := unaffectingCards(w, t, t.Published.Basis, t.Published.Support, readArticle)
		if err != nil {
			return err
		}
		t.Reconcile().CarryOverArticle(cards...)
	}
	if t.Draft != nil && t.Draft.Passed && t.Draft.Basis.Cards != t.Basis.Cards {
		readDraft := func() (string, error) { return w.Drafts.Text(t) }
		cards, err := unaffectingCards(w, t, t.Draft.Basis, t.Draft.Support, readDraft)
		if err != nil {
			return err
		}
		t.Reconcile().CarryOverDraft(cards...)
	}
	return nil
}

func unaffectingCards(w *Workspace, t *Topic, since topic.Basis, support topic.Support, read func() (string, error)) (
	names []string, err error,
) {
	edits, err := w.Store.CardEdits(t, since)
	edits = slices.DeleteFunc(edits, func(e *CardEdit) bool { return !e.OnlyFigures() })
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	cited, err := w.Store.Citations(support)
	if err != nil || len(cited) == 0 {
		return nil, err
	}
	text, err := read()
	if err != nil || text == "" {
		return nil, err
	}
	for _, edit := range edits {
		if !edit.Touches(text, cited) {
			names = append(names, edit.Card.Name)
		}
	}
	return names, nil
}

// CurrentText is the published article as it stands on disk, or as it was last seen if it has been deleted.
func (w *Workspace) CurrentText(t *Topic) (string, error) {
	if t.OnDisk() {
		return w.Output.Article(t)
	}
	return w.Store.LastText(t)
}

// PreviewCardEdit returns copies of the topics on a card, as they would be if the card were saved as edited.
func (w *Workspace) PreviewCardEdit(edited *factcards.Card) ([]*Topic, error) {
	defer w.Store.forgetCardEdits(edited)
	copies, err := w.topicsWithEdit(edited)
	if err != nil {
		return nil, err
	}
	for _, t := range copies {
		if err := carryOverUnaffected(w, t); err != nil {
			return nil, err
		}
		t.Reconcile().Refresh()
	}
	return copies, nil
}

func (s *Store) forgetCardEdits(card *factcards.Card) {
	s.cardEditsMu.Lock()
	defer s.cardEditsMu.Unlock()
	for version := range s.cardEdits {
		if version.card.Name == card.Name {
			delete(s.cardEdits, version)
		}
	}
}
