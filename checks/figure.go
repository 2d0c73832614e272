package checks

import (
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"batchwright/internal/evidence"
	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
)

const figureCheckName = "figure"

var figureCheck = check{name: figureCheckName, leadsOnly: true, run: func(p *pageChecker) {
	if !p.page.Topic {
		return
	}
	reported := map[string]bool{} // one lead for each value is enough
	for _, f := range evidence.Leads(p.page.sources(), p.Document) {
		if reported[f.Key] {
			continue
		}
		severity := p.reportSource(Lead, span{Start: f.Start, End: f.End},
			"%s %s; take the figure from a card, or cut it", excerpt(f.Text), f.Reason)
		reported[f.Key] = severity != off
	}
}}

// sources returns what the figures of the page may rest on.
func (page Page) sources() evidence.Sources {
	sources := evidence.Sources{Given: append([]string{page.Given}, page.Rules.Required...), Language: page.Rules.Language}
	for _, card := range page.Cards {
		sources.Facts = append(sources.Facts, card.facts())
	}
	return sources
}

// recentCards keeps the facts of the cards that were last used, by name and text. A run takes topics on the same
// cards together, so a few are enough.
var recentCards, _ = lru.New[[2]string, *evidence.Facts](64) // it fails only for a size under 1

func (c Card) facts() *evidence.Facts {
	key := [2]string{c.Name, c.Text}
	facts, found := recentCards.Get(key)
	if !found {
		facts = evidence.FactsOf(c.Name, c.Text)
		recentCards.Add(key, facts)
	}
	return facts
}

// FigureWaivers returns a test of whether a person's waiver of the figure check covers a span of a text. The text is
// taken to be one of the page, so a waiver that an agent added does not count. It suits evidence.Sources.Waived.
func (page Page) FigureWaivers(text string) func(prose.Span) bool {
	if !strings.Contains(strings.ToLower(text), waiverPrefix) {
		return func(prose.Span) bool { return false }
	}
	page.Text = text
	p := newPageChecker(page, nil)
	return func(at prose.Span) bool { return p.waived(&check{name: figureCheckName}, at) }
}

// A FigureAt is a figure in a page.
type FigureAt struct {
	Line int
	Key  string // as in package figure
	Text string // as written
	Unit string // its name in package figure, or "" if none is known
}

// Figures lists the figures in the prose of a Markdown text, but for those that claim nothing.
func Figures(text string) []FigureAt {
	d := parse(text)
	d.setAside(nil, nil)
	labels := map[int]bool{}
	units := map[int]string{}
	for _, q := range figure.Read(d.Plain) {
		labels[q.Offset] = q.Role == figure.Label
		if q.Unit != nil {
			units[q.Offset] = q.Unit.Name
		}
	}
	var found []FigureAt
	for _, f := range d.figures() {
		if labels[f.Offset] {
			continue
		}
		at := d.SourceSpan(span{Start: f.Offset, End: f.Offset + len(f.Text)})
		line, _ := d.Position(at.Start)
		found = append(found, FigureAt{line, f.Key, at.Of(d.Source), units[f.Offset]})
	}
	return found
}

// figures returns the figures of the prose, but for those in code or boilerplate.
func (d *document) figures() []figure.Figure {
	if !d.figuresFound {
		d.figureCache = slices.DeleteFunc(figure.Find(d.Plain), func(f figure.Figure) bool {
			return d.Lower[f.Offset] == prose.Hidden || d.Lower[f.Offset] == prose.SetAside
		})
		d.figuresFound = true
	}
	return d.figureCache
}
