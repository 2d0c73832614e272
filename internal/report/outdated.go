package report

import (
	"errors"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"batchwright/checks"
	"batchwright/factcards"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/text/figure"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
	"batchwright/reviewer"
)

// An Outdated is a place in the output folder that still holds a figure which a card has dropped.
type Outdated struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Figure string `json:"figure"`
	Card   string `json:"card"`
	Now    string `json:"now"` // the fact as the card has it today
	// Ours means that a run published the page from that card, and its row is gone, so no run will correct it.
	Ours bool `json:"ours,omitempty"`

	unit string // that the figure had on the card, or "" if none is known
}

// Figures holds, by figure.Key, what cards said and say no longer.
type Figures map[string]Outdated

// DroppedFigures compares the cards of stale articles with what they said when the articles were reviewed.
func DroppedFigures(w *workspace.Workspace) (Figures, error) {
	dropped := Figures{}
	compared := map[topic.Hash]bool{}
	for _, t := range w.Topics {
		if !t.Stale() {
			continue
		}
		if err := dropped.addSince(w, t.Published.Basis, compared); err != nil {
			return nil, err
		}
	}
	return dropped, nil
}

// addSince adds what the cards of a basis have dropped since. It skips the versions that were compared already.
func (dropped Figures) addSince(w *workspace.Workspace, basis topic.Basis, compared map[topic.Hash]bool) error {
	for name, old := range basis.Substances() {
		card, err := w.Cards.Card(name)
		if err != nil || compared[old] || old == w.Substance(card) {
			continue // a card that is gone has corrected nothing
		}
		compared[old] = true
		edit, err := w.Store.CardEdit(card, old)
		if err != nil {
			return err
		}
		dropped.add(card, edit.Changes)
	}
	return nil
}

func (dropped Figures) add(card *factcards.Card, changes []factcards.Change) {
	current := figure.Read(card.Text)
	for _, change := range changes {
		units := map[int]string{}
		for _, q := range figure.Read(change.From) {
			units[q.Offset] = unitOf(q)
		}
		for _, f := range figure.Find(change.From) {
			if unit := units[f.Offset]; !hasFigure(current, f.Key, unit) {
				dropped[f.Key] = Outdated{Card: card.Name, Now: change.To, unit: unit}
			}
		}
	}
}

func unitOf(q figure.Quantity) string {
	if q.Unit == nil {
		return ""
	}
	return q.Unit.Name
}

// mayBeSameUnit is true unless both units are known and differ, as those of 2 weeks and 2 metres do.
func mayBeSameUnit(a, b string) bool { return a == "" || b == "" || a == b }

func hasFigure(figures []figure.Quantity, key, unit string) bool {
	return slices.ContainsFunc(figures, func(q figure.Quantity) bool {
		return q.Key == key && mayBeSameUnit(unitOf(q), unit)
	})
}

func figuresOn(cards []*factcards.Card) (figures []figure.Quantity) {
	for _, card := range cards {
		figures = append(figures, figure.Read(card.Text)...)
	}
	return figures
}

// findOutdated searches every page for figures that were just dropped, since one may have been copied anywhere.
// When none was just dropped, it searches only the pages that held one at the end of the last run.
func (r *Report) findOutdated(w *workspace.Workspace, paths []string, dropped Figures) error {
	sought := Figures{}
	var heldBefore []string
	for _, o := range w.Store.Outdated() {
		heldBefore = append(heldBefore, o.Path)
		if card, err := w.Cards.Card(o.Card); err == nil && !hasFigure(figure.Read(card.Text), o.Figure, o.Unit) {
			sought[o.Figure] = Outdated{Card: o.Card, Now: o.Now, unit: o.Unit}
		}
	}
	maps.Copy(sought, dropped)
	if len(dropped) == 0 {
		paths = slices.Compact(heldBefore)
	}

	found := make([][]Outdated, len(paths))
	toRemember := make([][]ledger.Outdated, len(paths))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		readers.Go(func() (err error) {
			found[i], toRemember[i], err = searchPage(w, path, sought)
			return err
		})
	}
	err := readers.Wait()
	r.Outdated = append([]Outdated{}, slices.Concat(found...)...)
	r.toRemember = slices.Concat(toRemember...)
	if err != nil {
		return err
	}
	return r.findInPagesWithoutRows(w)
}

// findInPagesWithoutRows compares each page that is ours, and that no sheet names any more, with its cards.
func (r *Report) findInPagesWithoutRows(w *workspace.Workspace) error {
	droppedSince := map[string]Figures{} // by the cards of a basis
	for _, record := range w.Sheets.PagesWithoutRows() {
		basis := record.Published.Basis
		if droppedSince[basis.Cards] == nil {
			droppedSince[basis.Cards] = Figures{}
			if err := droppedSince[basis.Cards].addSince(w, basis, map[topic.Hash]bool{}); err != nil {
				return err
			}
		}
		if len(droppedSince[basis.Cards]) == 0 {
			continue
		}
		found, _, err := searchPage(w, record.Path, droppedSince[basis.Cards])
		if err != nil {
			return err
		}
		for _, o := range found {
			r.Outdated = slices.DeleteFunc(r.Outdated, func(listed Outdated) bool { return listed == o })
			o.Ours = true
			r.Outdated = append(r.Outdated, o)
		}
	}
	return nil
}

func searchPage(w *workspace.Workspace, path string, sought Figures) (
	found []Outdated, toRemember []ledger.Outdated, err error,
) {
	text, err := reviewer.Find(w.Output.File(path))
	if errors.Is(err, reviewer.ErrNotOnDisk) || errors.Is(err, fs.ErrPermission) {
		return nil, nil, nil // a page that is gone, or is somebody's private file, misleads no reader
	}
	if err != nil {
		return nil, nil, err
	}
	// Most pages have no such figure anywhere, and so need no parsing to tell prose from code.
	isSought := func(f figure.Figure) bool { return sought[f.Key].Card != "" }
	if !slices.ContainsFunc(figure.Find(text), isSought) {
		return nil, nil, nil
	}
	t := w.AtPath(path)
	ownFigures := sync.OnceValue(func() []figure.Quantity { return figuresOn(t.Cards.List) })
	for _, place := range checks.Figures(text) {
		o, ok := sought[place.Key]
		if !ok || !mayBeSameUnit(place.Unit, o.unit) {
			continue
		}
		if t != nil && slices.Contains(t.CardNames, o.Card) && accountedForToday(t) {
			continue // the number means something else here, such as the 12 months of a year
		}
		onOwnCard := t != nil && hasFigure(ownFigures(), place.Key, o.unit)
		if onOwnCard && !slices.Contains(t.CardNames, o.Card) {
			continue // the page has the figure from a card of its own, and not from the one that dropped it
		}
		o.File = w.Output.Display(path)
		o.Line = place.Line
		o.Figure = place.Text
		found = append(found, o)
		// A figure that is also on one of the page's own cards is probably right there, so it is listed only once.
		if !onOwnCard {
			toRemember = append(toRemember,
				ledger.Outdated{Path: path, Figure: place.Key, Unit: o.unit, Card: o.Card, Now: o.Now})
		}
	}
	return found, toRemember, nil
}

// SaveOutdated has the ledger remember the pages that hold a dropped figure, so that later reports list them too.
func (r *Report) SaveOutdated(w *workspace.Workspace) error {
	if slices.Equal(r.toRemember, w.Store.Outdated()) {
		return nil
	}
	return w.Store.Ledger.SetOutdated(r.toRemember)
}

// accountedForToday reports whether each figure of the file has an account against the cards as they are today.
func accountedForToday(t *workspace.Topic) bool {
	return t.Fit() && !t.Unverified() && t.Published.Cited && t.Published.Reviewer != topic.ByPerson
}
