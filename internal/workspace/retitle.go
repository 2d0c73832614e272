package workspace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"batchwright/internal/text/edit"
	"batchwright/internal/topic"
)

// followRetitledRows finds the new rows that had an article under another path. If a person has moved the
// file, its record follows. If not, the row is held, so that no second article is bought by mistake.
func followRetitledRows(w *Workspace) error {
	if w.narrowed() {
		return refusePossibleRetitling(w)
	}
	gone := findGoneRows(w)
	if len(gone.byText) == 0 {
		return nil
	}
	newRows := map[topic.Hash][]*Topic{}
	for _, t := range w.Topics {
		if t.isNewRow() {
			newRows[t.rest] = append(newRows[t.rest], t)
		}
	}
	records := w.Store.Records()
	for _, rest := range slices.Sorted(maps.Keys(newRows)) {
		for _, t := range newRows[rest] {
			old := gone.match(t, len(newRows[rest]))
			switch {
			case old == nil, records[old.Path] != old: // another new row has taken it
			case w.Output.Exists(old.Path):
				t.Reconcile().SuspectRetitle(old.Path)
			case t.Reconcile().HoldsTextOf(old): // any other file there is a stranger's
				delete(records, old.Path)
				w.Store.moved = append(w.Store.moved, old.Path)
				t.Reconcile().FollowMove(old, w.Identity(t))
			}
		}
	}
	return nil
}

func (t *Topic) isNewRow() bool { return t.Published == nil && t.Turns == 0 }

// goneRows indexes the published records whose rows have left the sheet.
type goneRows struct {
	byText  map[topic.Hash]*topic.Record
	byCells map[string]*topic.Record // the title and the rest of the row
	byRest  map[topic.Hash][]*topic.Record
}

func findGoneRows(w *Workspace) goneRows {
	gone := goneRows{map[topic.Hash]*topic.Record{}, map[string]*topic.Record{}, map[topic.Hash][]*topic.Record{}}
	for path, r := range w.Store.Records() {
		if w.AtPath(path) == nil && r.Published != nil && r.Identity.Sheet == w.SheetName {
			for _, hash := range r.TextHashes() {
				gone.byText[hash] = r
			}
			gone.byCells[r.Identity.Title+string(r.Identity.Rest)] = r
			gone.byRest[r.Identity.Rest] = append(gone.byRest[r.Identity.Rest], r)
		}
	}
	return gone
}

// match returns the record that t probably had, or nil. So many new rows are like t but for their titles.
func (g goneRows) match(t *Topic, newRows int) *topic.Record {
	if t.OnDisk() {
		if r := cmp.Or(g.byText[t.Seen.Form], g.byText[t.File.UnixHash], g.byText[t.File.Hash]); r != nil {
			return r
		}
	}
	if r := g.byCells[t.Row.Title+string(t.rest)]; r != nil {
		return r
	}
	return mostSimilarTitle(t, g.byRest[t.rest], newRows)
}

func mostSimilarTitle(t *Topic, candidates []*topic.Record, newRows int) *topic.Record {
	const maxComparisons = 10_000 // with more, this is another sheet under the old name
	if len(candidates)*newRows > maxComparisons {
		return nil
	}
	leastChanged := 0.5
	if len(candidates) == 1 && newRows == 1 {
		leastChanged = 2 // one row went and one came, so the titles need not be alike
	}
	cards := slices.Sorted(slices.Values(t.CardNames))
	var best *topic.Record
	for _, r := range candidates {
		sameCards := slices.Equal(slices.Sorted(maps.Keys(r.Published.Substances())), cards)
		changed, _ := edit.Share(strings.ToLower(r.Identity.Title), strings.ToLower(t.Row.Title))
		if sameCards && changed < leastChanged {
			best = r
			leastChanged = changed
		}
	}
	return best
}
