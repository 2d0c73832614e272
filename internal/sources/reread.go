package sources

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"batchwright/factcards"
	"batchwright/internal/input/config"
	"batchwright/internal/sources/document"
	"batchwright/internal/text/quote"
	"batchwright/internal/workspace"
)

// A Report says which facts their sources still bear out. Each fact is counted as Unchanged, or is in one of the
// next four lists.
type Report struct {
	Sources    int          `json:"sources"`
	Unchanged  int          `json:"unchanged"`
	Changed    []Changed    `json:"changed"`
	Unreadable []Unreadable `json:"unreadable"`
	Misquoted  []Misquoted  `json:"misquoted"`
	Unchecked  []Unchecked  `json:"unchecked"`
	Moved      []Moved      `json:"moved"` // some of the unchanged facts
	New        []NewText    `json:"new"`
	// ArticlesUnknown says why the changed facts lack their articles, if the workspace cannot be opened.
	ArticlesUnknown string `json:"articles_unknown,omitempty"`
}

// A CardFact says which fact is meant.
type CardFact struct {
	Card string `json:"card"`
	Fact string `json:"fact"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// Changed is a fact whose quotation has gone from its source.
type Changed struct {
	CardFact
	Source string `json:"source"`
	Quote  string `json:"quote"` // a row has its headers, here and in Now
	Now    string `json:"now"`   // what stands there instead; "" if nothing is like it
	Place  string `json:"place"` // of Now, or else of the quotation as it was
	// Topics has the slugs of the articles that rest on the fact. AddArticles fills in both lists.
	Topics    []string   `json:"topics"`
	Sentences []Sentence `json:"sentences"`

	id     string
	listed map[string]bool // Topics
}

// Misquoted is a fact with a figure that its quotation lacks, although the source still has that quotation.
type Misquoted struct {
	CardFact
	Figure string `json:"figure"`
	Source string `json:"source"`
	Quote  string `json:"quote"`
}

// NewText is a sentence or a row that a source has gained since it was extracted for a card. It may limit a fact.
type NewText struct {
	Card   string `json:"card"`
	Source string `json:"source"`
	Text   string `json:"text"`
	Place  string `json:"place"`
}

// Moved is a fact whose quotation stands under another heading, which may change what it means.
type Moved struct {
	CardFact
	Source string `json:"source"`
	Was    string `json:"was"`
	Place  string `json:"place"`
}

// Unreadable is a source that cannot be read for a card, or a card that cannot be read itself.
type Unreadable struct {
	Card   string `json:"card"`
	Source string `json:"source"` // "" if it is the card
	Why    string `json:"why"`
	Facts  int    `json:"facts"` // that quote it
}

// Unchecked is a fact that no quotation bears out, so that a change of its source would not be noticed.
type Unchecked struct {
	CardFact
	Why string `json:"why"`
}

// readersAtOnce bounds the programs and downloads at work, and so the documents in memory.
const readersAtOnce = 8

// A lookup is one quotation of one fact, and what its source says of it.
type lookup struct {
	factcards.Quotation
	err   error
	found *document.Block
	now   *sentence
}

// Reread reads each source that the cards quote, once, and looks for the quotations. It calls no agent.
func Reread(ctx context.Context, in *workspace.Inputs) (*Report, error) {
	r := &Report{
		Changed:    []Changed{},
		Unreadable: []Unreadable{},
		Misquoted:  []Misquoted{},
		Unchecked:  []Unchecked{},
		Moved:      []Moved{},
		New:        []NewText{},
	}
	var watches []*watch
	watchesBySource := map[string][]*watch{}
	var cards []*factcards.Card
	lookups := map[factcards.Quotation]*lookup{}
	bySource := map[string][]*lookup{}
	for _, name := range in.Cards.Names() {
		card, err := in.Cards.Card(name)
		if err != nil {
			r.Unreadable = append(r.Unreadable, Unreadable{Card: name, Why: err.Error()})
			continue
		}
		cards = append(cards, card)
		read, err := loadReadings(card.File)
		if err != nil {
			return nil, err
		}
		for _, source := range slices.Sorted(maps.Keys(read)) {
			w := &watch{card: card.Name, source: source, reading: read[source]}
			watches = append(watches, w)
			file := location(in.Config, source)
			watchesBySource[file] = append(watchesBySource[file], w)
		}
		for _, f := range card.Facts {
			for _, q := range f.Quotations {
				if q.Source != "" && lookups[q] == nil {
					lookups[q] = &lookup{Quotation: q}
					file := location(in.Config, q.Source)
					bySource[file] = append(bySource[file], lookups[q])
				}
			}
		}
	}
	r.Sources = len(bySource)

	var readers errgroup.Group
	readers.SetLimit(readersAtOnce)
	for _, file := range slices.Sorted(maps.Keys(bySource)) {
		readers.Go(func() error {
			rereadSource(ctx, in.Config, file, bySource[file], watchesBySource[file])
			return context.Cause(ctx)
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	for _, card := range cards {
		for _, f := range card.Facts {
			r.add(CardFact{card.Name, f.Text, in.CardFile(card), f.Line}, f, lookups)
		}
	}
	for _, w := range watches {
		r.New = append(r.New, w.added...)
	}
	return r, nil
}

// rereadSource reads one source, and notes in each lookup and each watch what it finds there.
func rereadSource(ctx context.Context, cfg *config.Config, file string, lookups []*lookup, watches []*watch) {
	s, err := readSource(ctx, cfg, file)
	if err != nil {
		for _, l := range lookups {
			l.err = err
		}
		return
	}
	for _, w := range watches {
		s.remember(w.reading)
	}
	for _, l := range lookups {
		l.found = s.locate(l.Quotation)
		if l.found == nil {
			l.now = s.nearest(l.Quotation)
		}
	}
	dropNeighbours(lookups)
	for _, w := range watches {
		w.noteAdded(s, lookups)
	}
}

// dropNeighbours forgets a replacement that another fact quotes in full, since that was in the source all along.
func dropNeighbours(lookups []*lookup) {
	for _, l := range lookups {
		if l.now != nil && slices.ContainsFunc(lookups, func(other *lookup) bool {
			return other.found == l.now.block && quote.Key(other.Words) == quote.Key(l.now.text)
		}) {
			l.now = nil
		}
	}
}

// add puts one fact where it belongs in the report.
func (r *Report) add(named CardFact, f factcards.Fact, lookups map[factcards.Quotation]*lookup) {
	unreadable := false
	for _, q := range f.Quotations {
		switch l := lookups[q]; {
		case l == nil:
			r.Unchecked = append(r.Unchecked, Unchecked{named, "its quotation names no source, and nor does the card"})
			return
		case l.err != nil:
			r.addUnreadable(named.Card, l)
			unreadable = true
		case l.found == nil:
			r.Changed = append(r.Changed, l.changed(named, f.ID))
			return
		}
	}
	switch {
	case unreadable:
	case len(f.Quotations) == 0:
		r.Unchecked = append(r.Unchecked, Unchecked{named, NoQuotation})
	case f.UnquotedFigure() != "":
		q := f.Quotations[0]
		r.Misquoted = append(r.Misquoted, Misquoted{named, f.UnquotedFigure(), q.Source, statementOf(q)})
	default:
		r.Unchanged++
		if l := lookups[f.Quotations[0]]; isUnderOtherHeading(l.Quotation, l.found) {
			r.Moved = append(r.Moved, Moved{named, l.Source, l.Place, l.found.Place()})
		}
	}
}

// NoQuotation is the usual reason why a fact is Unchecked.
const NoQuotation = "it has no quotation"

func (r *Report) addUnreadable(card string, l *lookup) {
	at := slices.IndexFunc(r.Unreadable, func(u Unreadable) bool { return u.Card == card && u.Source == l.Source })
	if at < 0 {
		at = len(r.Unreadable)
		r.Unreadable = append(r.Unreadable, Unreadable{Card: card, Source: l.Source, Why: l.err.Error()})
	}
	r.Unreadable[at].Facts++
}

func (l *lookup) changed(named CardFact, id string) Changed {
	c := Changed{CardFact: named, Source: l.Source, Quote: statementOf(l.Quotation), Place: l.Place, id: id}
	c.Topics = []string{}
	c.Sentences = []Sentence{}
	if l.now != nil {
		c.Now = l.now.text
		c.Place = l.now.block.Place()
		if l.now.block.Kind == document.Row {
			c.Now = l.now.block.Statement()
		}
	}
	return c
}
