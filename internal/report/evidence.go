package report

import (
	"slices"
	"strings"

	"batchwright/factcards"
	"batchwright/internal/evidence"
	"batchwright/internal/text/prose"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// A Trace tells what each sentence of one text rests on.
type Trace struct {
	Slug      string     `json:"slug"`
	Name      string     `json:"name"`
	File      string     `json:"file"` // the article, or else the draft
	Source    Tracer     `json:"traced_by"`
	Stale     string     `json:"stale,omitempty"` // what has changed since, so that some facts may be missing here
	Sentences []Sentence `json:"sentences"`
}

// A Tracer says who found what a text rests on.
type Tracer string

// The tracers.
const (
	ByReviewer Tracer = "reviewer" // it named the facts, and the program checked each figure
	ByProgram  Tracer = "program"  // it matched figures to facts, so the text rests on its whole cards
	Untraced   Tracer = "nobody"   // the topic has no cards
)

// A Sentence is one sentence, heading or table row, with what it rests on.
type Sentence struct {
	Text    string   `json:"text"`
	Line    int      `json:"line"`
	Facts   []Fact   `json:"facts"`
	Sums    []string `json:"sums"`
	Figures []Figure `json:"figures"`

	Span   prose.Span `json:"-"`
	Source string     `json:"-"`                // as the file has it, markup included
	Edited bool       `json:"edited,omitempty"` // a person wrote it, and nobody has passed it
}

// A Fact is one fact of a card, or one cell of the topic's row.
type Fact struct {
	ID      string `json:"id"`
	Card    string `json:"card"` // "" for a cell
	File    string `json:"file"` // the card, or the sheet
	Line    int    `json:"line"`
	Text    string `json:"text"`
	Context string `json:"in_context"` // with its headings, parent and table header
	Source  string `json:"source"`
	// Quote is the words in the Source that the fact was taken from, and Place their page or heading.
	Quote string `json:"quote,omitempty"`
	Place string `json:"place,omitempty"`
	// Unquoted is a figure of the fact that its quotation lacks.
	Unquoted string `json:"unquoted,omitempty"`
}

// A Figure is one figure of a sentence, and how it is accounted for.
type Figure struct {
	Text    string `json:"text"`
	Account string `json:"account"`           // as evidence.How names it, or "none"
	Problem string `json:"problem,omitempty"` // with "none"

	Span prose.Span `json:"-"`
}

// IsPlain reports whether there is nothing to tell of a sentence: it has no figure, cites no fact and is no edit.
func (s Sentence) IsPlain() bool { return !s.Edited && len(s.Facts)+len(s.Figures)+len(s.Sums) == 0 }

// TraceOf explains the topic's article or, if it has none, its draft. It returns nil for a topic with neither.
func TraceOf(w *workspace.Workspace, t *workspace.Topic) (*Trace, error) {
	unedited, edited, err := workspace.UnreviewedEdit(w, t)
	if err != nil {
		return nil, err
	}
	if !edited || !t.OnDisk() {
		unedited = topic.NoText
	}
	before, err := w.Store.Text(unedited)
	if err != nil {
		return nil, err
	}
	return traceOf(w, t, t.Published != nil && t.OnDisk(), before)
}

// TraceOfDraft explains the topic's draft, even if it has an article. It returns nil for a topic with no draft.
func TraceOfDraft(w *workspace.Workspace, t *workspace.Topic) (*Trace, error) {
	return traceOf(w, t, false, "")
}

// TraceForRuling explains the text that a person would rule on: the draft that waits, or else the article.
// It leaves out the sentences of which there is nothing to tell.
func TraceForRuling(w *workspace.Workspace, t *workspace.Topic) (*Trace, error) {
	explain := TraceOf
	if t.AwaitsPublishing() {
		explain = traceOfWaitingDraft
	}
	trace, err := explain(w, t)
	if trace != nil {
		trace.Sentences = slices.DeleteFunc(trace.Sentences, Sentence.IsPlain)
	}
	return trace, err
}

// traceOfWaitingDraft is TraceOfDraft with a person's edits marked.
func traceOfWaitingDraft(w *workspace.Workspace, t *workspace.Topic) (*Trace, error) {
	unedited := topic.NoText
	if t.Draft.ByHand && !t.Draft.Passed {
		unedited = t.Draft.BeforeHand
	}
	before, err := w.Store.Text(unedited)
	if err != nil {
		return nil, err
	}
	return traceOf(w, t, false, before)
}

// traceOf explains the article or the draft. Before is that text without a person's edits, or "".
func traceOf(w *workspace.Workspace, t *workspace.Topic, ofArticle bool, before string) (*Trace, error) {
	trace := &Trace{Slug: t.Row.Slug, Name: t.Name, Source: ByProgram, Sentences: []Sentence{}}
	var text string
	var support topic.Support
	var err error
	switch {
	case ofArticle:
		trace.File = w.Output.Display(t.Path)
		trace.Stale = OnTopic(w, t).Stale
		support = t.Published.Support
		text, err = w.Output.Article(t)
	case t.Draft != nil:
		trace.File = w.Drafts.Display(t)
		support = t.Draft.Support
		text, err = w.Drafts.Text(t)
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	record, err := w.Store.Evidence(support)
	if err != nil {
		return nil, err
	}
	switch {
	case len(t.CardNames) == 0:
		trace.Source = Untraced
	case support.Cited && record != nil:
		trace.Source = ByReviewer
	}
	unedited := map[string]bool{}
	if before != "" {
		for _, s := range evidence.Explain(w.Sources(t), before, record) {
			unedited[s.Text] = true
		}
	}
	for _, s := range evidence.Explain(w.Sources(t), text, record) {
		sentence := sentenceOf(w, t, s)
		sentence.Span = s.Span
		sentence.Source = sentence.Text
		if written := s.Span.Of(text); written != s.Text {
			sentence.Source = strings.Clone(written) // or the trace would keep the whole article in memory
		}
		sentence.Edited = before != "" && !unedited[s.Text]
		trace.Sentences = append(trace.Sentences, sentence)
	}
	return trace, nil
}

// A Use is the sentences of one topic that rest on a fact.
type Use struct {
	Name, Title string
	Sentences   []string // in Markdown
}

// UsesOf finds the sentences of these topics that rest on a fact of a card.
func UsesOf(w *workspace.Workspace, topics []*workspace.Topic, card, factID string) ([]Use, error) {
	var uses []Use
	for _, t := range topics {
		trace, err := TraceOf(w, t)
		if err != nil {
			return nil, err
		}
		if trace == nil {
			continue
		}
		use := Use{Name: t.Name, Title: t.Row.Title}
		for _, s := range trace.Sentences {
			if slices.ContainsFunc(s.Facts, func(f Fact) bool { return f.Card == card && f.ID == factID }) {
				use.Sentences = append(use.Sentences, s.Source)
			}
		}
		if len(use.Sentences) > 0 {
			uses = append(uses, use)
		}
	}
	return uses, nil
}

func sentenceOf(w *workspace.Workspace, t *workspace.Topic, s evidence.Sentence) Sentence {
	// A part of the article would keep all of it in memory, so each is cloned.
	sentence := Sentence{Text: strings.Clone(s.Text), Line: s.Line, Facts: []Fact{}, Sums: []string{}, Figures: []Figure{}}
	for _, sum := range s.Sums {
		sentence.Sums = append(sentence.Sums, strings.Clone(sum))
	}
	for _, fact := range s.Facts {
		sentence.Facts = append(sentence.Facts, locate(w, t, fact))
	}
	for _, f := range s.Figures {
		figure := Figure{Text: strings.Clone(f.Text), Account: string(f.How)}
		if f.How == evidence.None {
			figure.Account = "none"
			figure.Problem = f.Reason
		}
		figure.Span = prose.Span{Start: f.Start, End: f.End}
		sentence.Figures = append(sentence.Figures, figure)
	}
	return sentence
}

// locate finds where a cited fact stands today.
func locate(w *workspace.Workspace, t *workspace.Topic, cited evidence.Fact) Fact {
	for _, card := range t.Cards.List {
		for _, fact := range card.Facts {
			if card.Name == cited.Card && fact.ID == cited.ID {
				return factOf(w, card, fact)
			}
		}
	}
	return Fact{
		ID:      cited.ID,
		File:    w.SheetName,
		Line:    t.Row.Row,
		Text:    cited.Text,
		Context: cited.Text,
		Source:  w.SheetName,
	}
}

func factOf(w *workspace.Workspace, card *factcards.Card, f factcards.Fact) Fact {
	quotation := factcards.Quotation{Source: card.Source}
	if len(f.Quotations) > 0 {
		quotation = f.Quotations[0]
	}
	return Fact{
		ID:       f.ID,
		Card:     card.Name,
		File:     w.CardFile(card),
		Line:     f.Line,
		Text:     f.Text,
		Context:  f.String(),
		Source:   quotation.Source,
		Quote:    quotation.Words,
		Place:    quotation.Place,
		Unquoted: f.UnquotedFigure(),
	}
}
