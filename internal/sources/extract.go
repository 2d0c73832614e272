package sources

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"batchwright/factcards"
	"batchwright/internal/agent"
	"batchwright/internal/sources/document"
	"batchwright/internal/text/quote"
	"batchwright/internal/text/terms"
	"batchwright/internal/topic/history"
	"batchwright/internal/turns"
	"batchwright/internal/workspace"
	"batchwright/reviewer"
)

// A Fact is a fact with the words of its source.
type Fact struct {
	Text  string `json:"text"`
	Quote string `json:"quote"`              // as the model gave it, if one did
	Place string `json:"place,omitempty"`    // a page or a heading
	Was   string `json:"replaces,omitempty"` // the fact on the card whose place it takes
	Why   string `json:"why,omitempty"`      // it was dropped

	block    *document.Block
	isRow    bool   // the program made it of a table's row
	inSource string // Quote as the source spells it, if a model gave it
}

// A Result is what an Extraction proposes.
type Result struct {
	Card     string `json:"card"`
	Source   string `json:"source"`
	Proposal string `json:"proposal"` // the file that waits for a person; "" if there is none
	Readings string `json:"readings"` // the file that remembers what was proposed before
	Found    int    `json:"found"`    // facts in the source, whether or not the card has them
	Changes
	Dropped    []Fact   `json:"dropped"`
	Unanswered []string `json:"unanswered"` // the parts for which the agent gave no usable reply, and why
	BlankPages []int    `json:"blank_pages"`
	// Earlier says that the proposal also holds what an earlier extraction proposed, or a person's edits.
	Earlier bool `json:"holds_earlier"`
	turns.Spending
}

// An Extraction takes the facts of one document for one card.
type Extraction struct {
	// Requests are those for the parts that no earlier extraction paid for.
	*turns.Requests[[]reviewer.Proposal]

	w        *workspace.Workspace
	source   *source
	proposal *proposal
	parts    []part
	requests []*turns.Request[[]reviewer.Proposal] // one for each part
}

// NewExtraction reads the document and the card, and words the requests. It calls no agent and writes nothing.
func NewExtraction(ctx context.Context, w *workspace.Workspace, typedSource, card string) (*Extraction, error) {
	proposal, err := openProposal(w.Inputs, card)
	if err != nil {
		return nil, err
	}
	existing, err := factcards.NewEditor(proposal.card, proposal.cardFile, proposal.cardText)
	if err != nil {
		return nil, err
	}
	extractor, err := reviewer.NewExtractor(w.Config.Dir)
	if err != nil {
		return nil, err
	}
	name, err := nameFor(w.Config, typedSource)
	if err != nil {
		return nil, err
	}
	source, err := readSource(ctx, w.Config, name)
	if err != nil {
		return nil, err
	}
	source.remember(proposal.cardReadings[name])
	source.remember(proposal.pendingReadings[name])
	e := &Extraction{w: w, source: source, proposal: proposal, parts: splitParts(source.Document)}
	e.Requests = turns.NewRequests[[]reviewer.Proposal](w, history.ExtractStep)
	for i, part := range e.parts {
		excerpt := reviewer.Excerpt{Text: part.text, Typed: typedFacts(existing.Card, part)}
		request := &turns.Request[[]reviewer.Proposal]{
			Name:   strings.TrimSuffix(fmt.Sprintf("part %d of %s, from %s", i+1, name, part.places[0]), ", from "),
			Turn:   func() (agent.Turn, error) { return extractor.Turn(excerpt) },
			Read:   reviewer.ReadProposals,
			Output: agent.Tokens(part.text),
		}
		e.requests = append(e.requests, request)
		if err := e.Add(request); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// typedFacts lists the card's facts that have no quotation, and that the part may state.
func typedFacts(card *factcards.Card, p part) (lines string) {
	inPart := terms.WithFigures(p.text)
	for _, f := range card.Facts {
		if len(f.Quotations) == 0 && len(lines) < 2*partTokens && terms.WithFigures(f.Statement()).ShareIn(inPart) >= 0.4 {
			lines += f.Statement() + "\n"
		}
	}
	return lines
}

// Preview returns what is known before any request is bought: the facts of tables and of remembered parts.
func (e *Extraction) Preview() (*Result, error) {
	result, _, err := e.compare(turns.Spending{Estimate: e.Estimate()})
	return result, err
}

// Propose writes the proposal, once the requests have been bought. After a stop it writes none, since a person would
// take half a card for the whole.
func (e *Extraction) Propose(spending turns.Spending) (*Result, error) {
	result, text, err := e.compare(spending)
	if err != nil || spending.Stopped != history.NotStopped {
		return result, err
	}
	facts, _ := e.facts()
	p, name := e.proposal, e.source.name
	if p.pending != "" {
		earlier, isPending := p.pendingReadings[name]
		if !isPending {
			earlier = p.cardReadings[name]
		}
		_, withEarlier, err := e.merge(p.pending, facts, earlier)
		if err != nil {
			return nil, err
		}
		result.Earlier = withEarlier != text
		text = withEarlier
	}
	if e.complete() {
		proposed, err := factcards.NewEditor(p.card, p.file, text)
		if err != nil {
			return nil, err
		}
		read := newReading(e.source.Document, facts)
		read.Bounded = e.source.boundedOn(proposed.Card)
		p.pendingReadings[name] = read
	}
	if result.Any() || result.Earlier {
		result.Proposal = e.w.Display(p.file)
		return result, p.save(text)
	}
	if p.cardText == "" {
		return result, p.discard()
	}
	return result, p.finish() // there is nothing to accept, so the source counts as read
}

func (e *Extraction) complete() bool {
	return !slices.ContainsFunc(e.requests, func(r *turns.Request[[]reviewer.Proposal]) bool { return !r.Done })
}

// compare returns the differences between the document and the card, and the card's text with them.
func (e *Extraction) compare(spending turns.Spending) (*Result, string, error) {
	facts, dropped := e.facts()
	start := cmp.Or(e.proposal.cardText, factcards.Blank(e.source.name))
	changes, text, err := e.merge(start, facts, e.proposal.cardReadings[e.source.name])
	result := &Result{
		Card:       e.proposal.card,
		Source:     e.source.name,
		Readings:   e.w.Display(readingsFile(e.proposal.cardFile)),
		Found:      len(facts),
		Changes:    changes,
		Dropped:    dropped,
		Unanswered: []string{},
		BlankPages: append([]int{}, e.source.BlankPages...),
		Spending:   spending,
	}
	for _, r := range e.requests {
		if r.Fault != "" {
			result.Unanswered = append(result.Unanswered, r.Name+": "+r.Fault)
		}
	}
	return result, text, err
}

// facts returns the rows of the document's tables and the proposed facts that it bears out, in its own order.
func (e *Extraction) facts() (kept, dropped []Fact) {
	dropped = []Fact{}
	order := map[*document.Block]int{}
	for i := range e.source.Blocks {
		b := &e.source.Blocks[i]
		order[b] = i
		if b.Kind == document.Row {
			kept = append(kept, Fact{Text: b.Statement(), Quote: b.Text, Place: b.Place(), block: b, isRow: true})
		}
	}
	for i, r := range e.requests {
		for _, proposed := range r.Result {
			if fact := e.source.check(proposed, e.parts[i]); fact.Why == "" {
				kept = append(kept, fact)
			} else {
				dropped = append(dropped, fact)
			}
		}
	}
	slices.SortStableFunc(kept, func(a, b Fact) int {
		return cmp.Or(a.block.Page-b.block.Page, order[a.block]-order[b.block])
	})
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(kept, func(f Fact) bool {
		key := [2]string{strings.Join(f.block.Headings, "\n"), quote.Key(f.Text)}
		repeated := seen[key]
		seen[key] = true
		return repeated
	}), dropped
}

// maxQuote is the most bytes in a quotation. A longer one holds figures that have nothing to do with its fact.
const maxQuote = 2000

// check finds a proposed fact's quotation in the source, or else says why the fact is dropped.
func (s *source) check(proposed reviewer.Proposal, asked part) Fact {
	fact := Fact{Text: document.OneLine(proposed.Text), Quote: proposed.Quote}
	matches := s.Find(proposed.Quote)
	if len(matches) == 0 {
		fact.Why = "its quotation is not in the source"
		return fact
	}
	// Words that stand in several places are meant where the part has them, under the heading that the fact names.
	factWords := terms.Words(fact.Text)
	fit := func(m document.Match) float64 {
		if !slices.Contains(asked.places, m.Place()) {
			return -1
		}
		return terms.Words(m.Place()).ShareIn(factWords)
	}
	match := slices.MaxFunc(matches, func(a, b document.Match) int { return cmp.Compare(fit(a), fit(b)) })
	fact.block = match.Block
	fact.inSource = match.Quotation
	fact.Place = match.Place()
	switch missing := quote.MissingFigure(fact.Text, document.OneLine(match.Words), s.names); {
	case len(terms.WithFigures(fact.Text)) == 0:
		fact.Why = "it says nothing"
	case len(terms.WithFigures(fact.Quote)) == 0:
		fact.Why = "its quotation says nothing"
	case len(document.OneLine(fact.Quote)) > maxQuote:
		fact.Why = "its quotation is too long to check it by"
	case missing != "":
		fact.Why = "its quotation does not hold " + missing
	}
	return fact
}

// quotation is what the card keeps of a fact's source.
func (s *source) quotation(f Fact) factcards.Quotation {
	q := factcards.Quotation{Words: cmp.Or(f.inSource, f.Quote), Place: f.Place, Source: s.name}
	if f.isRow && strings.Join(f.block.Columns, "") != "" {
		q.Columns = document.JoinCells(f.block.Columns)
	}
	return q
}
