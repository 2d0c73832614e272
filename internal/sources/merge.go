package sources

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"batchwright/factcards"
	"batchwright/internal/input/config"
	"batchwright/internal/sources/document"
	"batchwright/internal/text/quote"
	"batchwright/internal/text/terms"
)

// Changes are the differences between a document and a card.
type Changes struct {
	Facts    []Fact   `json:"facts"`    // new ones, and those that replace one
	Attached []Fact   `json:"attached"` // facts of the card that keep their words and get a quotation
	Removed  []Fact   `json:"removed"`  // facts of the card whose quotation has gone, with nothing in its place
	Unquoted []string `json:"unquoted"` // facts of the card that no quotation bears out, and that stay
	Declined []Fact   `json:"declined"` // left out, since they were proposed before and a person deleted them
}

// Any reports whether the card would change.
func (c Changes) Any() bool { return len(c.Facts)+len(c.Attached)+len(c.Removed) > 0 }

// A merger works the facts of a source into a card.
type merger struct {
	source  *source
	editor  *factcards.Editor
	offered []*offer
	changes Changes
}

// An offer is a fact of the source.
type offer struct {
	Fact
	text, quote wording
	firstCell   string    // of a row, as a key
	around      terms.Set // its words, with those of its quotation and its headings
	headings    terms.Set
	taken       bool // the card has it, or a fact of the card has become it
}

func newOffer(f Fact) *offer {
	o := &offer{Fact: f, text: wordingOf(f.Text), headings: terms.Words(f.block.Headings...)}
	o.quote = wordingOf(document.OneLine(f.Quote))
	o.around = o.text.words.Union(o.quote.words).Union(o.headings)
	if f.isRow {
		o.firstCell = quote.Key(f.block.Cells[0])
	}
	return o
}

// A cardFact is a fact of the card, with its quotations sorted by what the source says of them.
type cardFact struct {
	factcards.Fact
	others []factcards.Quotation // from other sources
	live   []factcards.Quotation // that the source still has
	gone   []factcards.Quotation
}

// merge returns a card's text with the facts of a source. Unless those are complete, it removes nothing.
// It adds none that the earlier reading proposed already.
func (e *Extraction) merge(text string, facts []Fact, earlier reading) (Changes, string, error) {
	s := e.source
	editor, err := factcards.NewEditor(e.proposal.card, e.proposal.file, text)
	if err != nil {
		return Changes{}, "", err
	}
	m := &merger{source: s, editor: editor}
	m.changes = Changes{Facts: []Fact{}, Attached: []Fact{}, Removed: []Fact{}, Unquoted: []string{}, Declined: []Fact{}}
	for _, f := range facts {
		m.offered = append(m.offered, newOffer(f))
	}
	var standing, outdated, typed []cardFact
	for _, f := range editor.Card.Facts {
		switch sorted := m.sortQuotations(e.w.Config, f); {
		case len(sorted.gone) > 0:
			outdated = append(outdated, sorted)
		case len(sorted.live) > 0 && f.UnquotedFigure() == "":
			standing = append(standing, sorted)
		default:
			typed = append(typed, sorted)
		}
	}
	for _, f := range standing {
		m.followHeading(f)
	}
	renewed, outdated := m.renew(outdated, standing)
	m.takeKnown(append(standing, renewed...))
	complete := e.complete()
	for _, f := range m.update(outdated) {
		switch q := f.gone[0]; {
		case q.Columns == "" && !s.wasBounded(q) && len(s.Find(q.Words)) > 0: // the source lacks only its full stop
			m.changes.Unquoted = append(m.changes.Unquoted, f.Statement())
		case complete && len(facts) > 0 && editor.CanEdit(f.Fact):
			m.remove(f)
		}
	}
	// What the source bears out comes first, so that no fact is corrected by one that another fact states.
	for _, f := range slices.DeleteFunc(typed, m.attach) {
		if !m.correct(f) && len(f.Quotations) == 0 {
			m.changes.Unquoted = append(m.changes.Unquoted, f.Statement())
		}
	}
	for _, o := range m.offered {
		switch {
		case o.taken:
		case earlier.proposed(o.Fact):
			m.changes.Declined = append(m.changes.Declined, o.Fact)
		default:
			editor.Add(o.block.Headings, factcards.Escape(o.Text), s.quotation(o.Fact))
			m.changes.Facts = append(m.changes.Facts, o.Fact)
		}
	}
	return m.changes, editor.Text(), nil
}

func (m *merger) sortQuotations(cfg *config.Config, f factcards.Fact) cardFact {
	sorted := cardFact{Fact: f}
	for _, q := range f.Quotations {
		switch file := location(cfg, q.Source); {
		case file == location(cfg, m.source.name) && m.source.locate(q) != nil:
			sorted.live = append(sorted.live, q)
		case file == location(cfg, m.source.name):
			sorted.gone = append(sorted.gone, q)
		case !isMissing(file): // if it is, this source may be its new edition, and its quotation is replaced
			sorted.others = append(sorted.others, q)
		}
	}
	return sorted
}

func isMissing(file string) bool {
	if document.IsAddress(file) {
		return false
	}
	_, err := os.Stat(file)
	return errors.Is(err, fs.ErrNotExist)
}

// followHeading notes in a fact's quotation the heading under which the source has it today.
func (m *merger) followHeading(f cardFact) {
	q := f.live[0]
	if at := m.source.locate(q); len(f.live) == 1 && f.CanQuote() && isUnderOtherHeading(q, at) {
		q.Place = at.Place()
		m.rewrite(f, f.Text, q)
	}
}

// renew puts the source's new figures into the facts whose quotations differ in nothing else, whatever the model
// proposed. It returns those facts as they then are, and the others.
func (m *merger) renew(outdated, standing []cardFact) (renewed, left []cardFact) {
	for _, f := range outdated {
		q := f.gone[0]
		if q.Columns != "" || !f.CanQuote() {
			left = append(left, f)
			continue
		}
		words, found := m.source.withNewFigures(q)
		text, carried := carryFigures(f.Text, q.Words, words)
		// If another fact quotes those words, this one's have gone, and a sentence that is like them has stayed.
		isAnothers := func(other cardFact) bool {
			_, quotes := quote.New(other.live[0].Words).Find(words)
			return quotes
		}
		if !found || !carried || slices.ContainsFunc(standing, isAnothers) {
			left = append(left, f)
			continue
		}
		q.Words = words
		m.rewrite(f, text, q)
		f.Text = text
		f.live = []factcards.Quotation{q}
		renewed = append(renewed, f)
	}
	return renewed, left
}

// takeKnown marks the offers that the card has already, in whatever words.
func (m *merger) takeKnown(standing []cardFact) {
	type quoted struct{ fact, factKey, quoteKey string }
	byPlace := map[string][]quoted{}
	rows := map[*document.Block]bool{}
	for _, f := range standing {
		for _, q := range f.live {
			at := m.source.locate(q)
			byPlace[at.Place()] = append(byPlace[at.Place()], quoted{f.Text, quote.Key(f.Text), quote.Key(q.Words)})
			// A row that has gained a column is offered again.
			rows[at] = rows[at] || q.Columns == "" || len(at.Cells) <= len(factcards.SplitRow(q.Words))
		}
	}
	for _, o := range m.offered {
		if o.isRow {
			o.taken = rows[o.block]
			continue
		}
		said := "" // by the card, of the same words
		for _, q := range byPlace[o.Place] {
			if q.factKey == o.text.key || q.quoteKey == o.quote.key && !hasClaim(o.Text) {
				o.taken = true
			} else if strings.Contains(o.quote.key, q.quoteKey) || strings.Contains(q.quoteKey, o.quote.key) {
				said += q.fact + "\n"
			}
		}
		if !o.taken && said != "" && holdsFigures(said, o.Text) {
			o.taken = hasClaim(o.Text) || o.text.words.ShareIn(terms.Words(said)) >= 0.6
		}
	}
}

// update puts an offer in the place of each fact whose quotation has gone, and returns the facts that none fits.
func (m *merger) update(outdated []cardFact) (left []cardFact) {
	// The sure matches come first, so that a likeness does not take what another fact matches exactly.
	for _, sure := range []bool{true, false} {
		outdated = slices.DeleteFunc(outdated, func(f cardFact) bool {
			o := m.successor(f, sure)
			return o != nil && m.replace(f, o)
		})
	}
	return outdated
}

// successor returns the offer that a fact has most likely become, or nil. A sure one has its very words.
func (m *merger) successor(f cardFact, sure bool) *offer {
	old := f.gone[0]
	text, quoted := wordingOf(f.Text), wordingOf(old.Words)
	firstCell := quote.Key(factcards.SplitRow(old.Words)[0])
	return m.best(0.5, func(o *offer) float64 {
		// The offer takes the fact's place under its headings, so it must come from the same heading.
		isElsewhere := o.block.Page == 0 && o.Place != old.Place && old.Place != ""
		if o.taken || isElsewhere || o.isRow && o.firstCell != firstCell ||
			sure && quoted.masked != o.quote.masked && text.key != o.text.key {
			return 0
		}
		alike := text.words.Likeness(o.text.words)
		// The small terms tell apart the rows that have the same words, and the facts that have one quotation.
		return max(quoted.words.Likeness(o.quote.words), alike) + quoted.all.Likeness(o.quote.all)/10 + alike/10
	})
}

// best returns the offer with the highest score, if that is at least least.
func (m *merger) best(least float64, score func(*offer) float64) (best *offer) {
	for _, o := range m.offered {
		if s := score(o); s > least || s == least && best == nil {
			best = o
			least = s
		}
	}
	return best
}

// replace makes an offer of a fact whose quotation has gone, and reports whether it could.
func (m *merger) replace(f cardFact, o *offer) bool {
	q := m.source.quotation(o.Fact)
	text, carried := carryFigures(f.Text, f.gone[0].Words, o.Quote)
	carried = carried && wordingOf(f.gone[0].Words).differsInFigures(o.quote) &&
		quote.Key(f.gone[0].Columns) == quote.Key(q.Columns) &&
		document.BoundsOf(q.Words).Has(document.BoundsOf(f.gone[0].Words))
	if !carried {
		text = factcards.Escape(o.Text)
	}
	if !f.CanQuote() || !carried && f.Header != "" {
		return false
	}
	m.rewrite(f, text, q)
	o.taken = !carried || holdsFigures(text, o.Text)
	return true
}

// rewrite gives a fact a text and a quotation. If the text says the same, the fact keeps its own.
func (m *merger) rewrite(f cardFact, text string, q factcards.Quotation) {
	if quote.Key(text) == quote.Key(f.Text) {
		m.editor.Requote(f.Fact, append(f.others, q)...)
		m.changes.Attached = append(m.changes.Attached, Fact{Text: f.Statement(), Quote: m.asGiven(q), Place: q.Place})
		return
	}
	m.editor.Replace(f.Fact, text, q)
	m.changes.Facts = append(m.changes.Facts, Fact{Text: text, Quote: m.asGiven(q), Place: q.Place, Was: f.Text})
}

// asGiven returns a card's quotation as the model gave it, or else without the marks that the card adds.
func (m *merger) asGiven(q factcards.Quotation) string {
	if at := slices.IndexFunc(m.offered, func(o *offer) bool { return o.inSource == q.Words }); at >= 0 {
		return m.offered[at].Quote
	}
	return document.WithoutEllipses(q.Words)
}

func (m *merger) remove(f cardFact) {
	m.editor.Remove(f.Fact)
	m.changes.Removed = append(m.changes.Removed, Fact{Text: f.Text, Quote: f.gone[0].Words, Place: f.gone[0].Place})
}
