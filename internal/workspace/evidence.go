package workspace

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"batchwright/factcards"
	"batchwright/internal/evidence"
	"batchwright/internal/input/sheet"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/text/chars"
	"batchwright/internal/topic"
)

// A factsCache prepares each card's facts once. It is safe for concurrent use.
type factsCache struct {
	mu     sync.Mutex
	byCard map[*factcards.Card]*evidence.Facts
}

func (c *factsCache) of(card *factcards.Card) *evidence.Facts {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byCard[card] == nil {
		facts := make([]evidence.Fact, len(card.Facts))
		for i, fact := range card.Facts {
			facts[i] = evidenceFact(card.Name, fact)
		}
		c.byCard[card] = evidence.NewFacts(facts)
	}
	return c.byCard[card]
}

func evidenceFact(card string, f factcards.Fact) evidence.Fact {
	context := slices.Concat(f.Headings, f.Parents)
	if f.Header != "" {
		context = append(context, f.Header)
	}
	return evidence.Fact{ID: f.ID, Card: card, Text: f.Text, Context: strings.Join(context, "\n")}
}

// cellFact is a cell of a row as a fact. It is on no card.
func cellFact(cell sheet.Field) evidence.Fact {
	text := chars.OneLine(cell.Name) + ": " + chars.OneLine(cell.Value)
	return evidence.Fact{ID: string(topic.Sum(text)[:8]), Text: text}
}

// Sources are all that the figures of the topic's article may rest on: the cards' facts, then the row's.
func (w *Workspace) Sources(t *Topic) evidence.Sources {
	in := w.Inputs
	s := evidence.Sources{
		Given:       slices.Concat([]string{t.Row.Title, t.Row.Brief, in.specText}, t.Rules.Required, t.Rules.Boilerplate),
		Language:    t.Row.Language,
		LinkTitles:  func() []string { return relatedTitles(in, t) },
		ProgramKeys: in.Config.FrontMatter.Columns,
		Untraced:    len(t.CardNames) == 0 || strings.EqualFold(t.Rules.Severity["figure"], "off"),
		Waived:      t.Page("").FigureWaivers,
	}
	if t.Original != nil && t.WaitsFor == "" { // then each of the original's figures is accounted for
		if original, err := w.Output.Article(t.Original); err == nil { // without it, fewer figures get through
			s.Given = append(s.Given, original)
		}
	}
	for _, card := range t.Cards.List {
		s.Facts = append(s.Facts, in.facts.of(card))
	}
	var cells []evidence.Fact
	for _, cell := range t.Row.Facts() {
		cells = append(cells, cellFact(cell))
	}
	s.Facts = append(s.Facts, evidence.NewFacts(cells))
	return s
}

// relatedTitles returns more titles than a writer is offered, since the sheet may have changed since it wrote.
func relatedTitles(in *Inputs, t *Topic) (titles []string) {
	const most = 20
	for _, other := range in.Related(t, most) {
		titles = append(titles, other.Row.Title)
	}
	return titles
}

// MarkFacts returns a card's text with a mark before each fact, numbered from first.
func MarkFacts(card *factcards.Card, first int) string {
	var marked strings.Builder
	copied := 0
	for i, fact := range card.Facts {
		marked.WriteString(card.Text[copied:fact.Offset])
		fmt.Fprintf(&marked, "[F%d] ", first+i)
		copied = fact.Offset
	}
	return marked.String() + card.Text[copied:]
}

func markAll(cards []*factcards.Card) []string {
	texts := make([]string, len(cards))
	first := 1
	for i, card := range cards {
		texts[i] = MarkFacts(card, first)
		first += len(card.Facts)
	}
	return texts
}

// Marked returns the text of each card, with the facts of all of them marked from [F1] on.
func (s *CardSet) Marked() []string { return s.marked() }

// Evidence returns the record of what a text rests on, or nil if it has none.
func (s *Store) Evidence(support topic.Support) (*evidence.Record, error) {
	text, err := s.Text(support.Evidence)
	if text == "" {
		return nil, err
	}
	record := new(evidence.Record)
	if record.UnmarshalJSON([]byte(text)) != nil {
		return nil, nil // without a record the text rests on its whole cards, which is the safe side
	}
	return record, nil
}

// Citations returns the IDs of the facts that a reviewer cited for a text. With none, it rests on its whole cards.
func (s *Store) Citations(support topic.Support) ([]string, error) {
	if !support.Cited {
		return nil, nil
	}
	record, err := s.Evidence(support)
	return record.Cites(), err
}

// AddEvidence puts a record into a change of the ledger, and returns the hash by which a verdict names it.
func AddEvidence(change *ledger.Change, record *evidence.Record) (topic.Hash, error) {
	text, err := record.MarshalJSON()
	change.Texts = append(change.Texts, string(text))
	return topic.SumBytes(text), err
}

// DescribeFigures words figures that nothing accounts for, for an agent or a person.
func DescribeFigures(figures []evidence.Figure) []string {
	var described []string
	for _, f := range figures {
		described = append(described, f.String())
	}
	return described
}
