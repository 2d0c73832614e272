// Package sources ties the facts on cards to the documents that they come from.
//
//	Extraction  proposes a card from a document (extract.go), or the differences to an existing one (merge.go)
//	Accept      makes a proposal the card, once a person has verified it (proposal.go)
//	Reread      finds the facts whose quotations have gone from their sources (reread.go)
//
// A file beside each card (reading.go) tells both which parts of a source a person has already been through.
package sources

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"batchwright/factcards"
	"batchwright/internal/input/config"
	"batchwright/internal/sources/document"
	"batchwright/internal/text/figure"
	"batchwright/internal/text/quote"
	"batchwright/internal/text/terms"
)

// A source is a document as it reads today.
type source struct {
	*document.Document
	name      string // as cards name it
	sentences func() []sentence
	bounded   map[string]bool // the Bounded hashes of its earlier readings
}

// A sentence is a sentence, a line or a row of a source.
type sentence struct {
	text  string
	block *document.Block
	words terms.Set
}

// readSource reads the source that a card names.
func readSource(ctx context.Context, cfg *config.Config, name string) (*source, error) {
	doc, err := document.Read(ctx, location(cfg, name), cfg.Encoding)
	if err != nil {
		return nil, err
	}
	sentences := sync.OnceValue(func() []sentence { return splitSentences(doc) })
	return &source{Document: doc, name: name, sentences: sentences, bounded: map[string]bool{}}, nil
}

// location is the address or the absolute file name of the source that a card names.
func location(cfg *config.Config, name string) string {
	if document.IsAddress(name) {
		return name
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(cfg.Dir, filepath.FromSlash(name))
}

// nameFor returns the name by which a card gives a source that a person typed. It is relative to the workspace, so
// that a clone finds it, unless the person gave the absolute name of a file outside.
func nameFor(cfg *config.Config, typed string) (string, error) {
	if document.IsAddress(typed) {
		return typed, nil
	}
	absolute, err := filepath.Abs(typed)
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(cfg.Dir, absolute)
	if err != nil || filepath.IsAbs(typed) && !filepath.IsLocal(relative) {
		return absolute, nil // there is no relative name for a file on another drive
	}
	return filepath.ToSlash(relative), nil
}

var sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([.!?]) |([。！？])`) })

func splitSentences(doc *document.Document) (all []sentence) {
	for i := range doc.Blocks {
		b := &doc.Blocks[i]
		for _, text := range append(sentencesOf(b), linesOf(b)...) {
			all = append(all, sentence{document.OneLine(text), b, terms.WithFigures(text)})
		}
	}
	return all
}

// sentencesOf returns the sentences of a passage, or else the whole heading or row.
func sentencesOf(b *document.Block) []string {
	if b.Kind != document.Passage {
		return []string{b.Text}
	}
	return strings.Split(sentenceEnd().ReplaceAllString(document.OneLine(b.Text), "$1$2\n"), "\n")
}

// linesOf returns the lines of a passage that has several, since it may be a table that is laid out with spaces.
func linesOf(b *document.Block) []string {
	if b.Kind != document.Passage || !strings.Contains(b.Text, "\n") {
		return nil
	}
	return strings.Split(b.Text, "\n")
}

// boundsFor returns the bounds that the source must give a quotation. One that was a whole sentence or item must still
// be one, since a longer one may say the opposite. Any other may be a few words that a person picked, so it need only
// end a sentence if it closes with a full stop.
func (s *source) boundsFor(q factcards.Quotation) document.Bounds {
	if s.wasBounded(q) {
		return document.BoundsOf(q.Words)
	}
	return document.Bounds{Ends: document.ClosesWithStop(q.Words)}
}

// locate returns where the source has a quotation today, or nil if that has gone.
func (s *source) locate(q factcards.Quotation) *document.Block {
	return s.locateWith(q, s.boundsFor(q))
}

// locateWith is locate for words that must have these bounds.
func (s *source) locateWith(q factcards.Quotation, bounds document.Bounds) *document.Block {
	var blocks []*document.Block
	if q.Columns != "" {
		blocks = s.FindRow(factcards.SplitRow(q.Columns), factcards.SplitRow(q.Words))
	}
	if len(blocks) == 0 {
		for _, m := range s.Find(q.Words) {
			// The same cells under other headers say something else.
			if (q.Columns == "" || m.Kind != document.Row) && m.Bounds.Has(bounds) {
				blocks = append(blocks, m.Block)
			}
		}
	}
	if at := slices.IndexFunc(blocks, func(b *document.Block) bool { return b.Place() == q.Place }); at >= 0 {
		return blocks[at]
	}
	if len(blocks) == 0 {
		return nil
	}
	if q.Place == "" && !s.wasBounded(q) {
		return blocks[0] // a person need not say where the words stand
	}
	// The words stand under another heading. They have moved, unless their own heading has them with other figures,
	// as when one plan takes the price that another had.
	if now := s.nearest(q); now != nil && now.block.Page == 0 && now.block.Place() == q.Place &&
		terms.Words(q.Words).ShareIn(now.words) == 1 && !holdsFigures(now.text, q.Words) {
		return nil
	}
	return blocks[0]
}

// isUnderOtherHeading reports whether the block that has a quotation lacks a heading that the quotation names.
func isUnderOtherHeading(q factcards.Quotation, b *document.Block) bool {
	if q.Place == "" || b.Page > 0 {
		return false
	}
	current := strings.Split(strings.Join(b.Headings, "›"), "›")
	return slices.ContainsFunc(strings.Split(q.Place, "›"), func(named string) bool {
		return !slices.ContainsFunc(current, func(heading string) bool { return quote.Key(heading) == quote.Key(named) })
	})
}

// statementOf returns a row's quotation as each cell after its header, and any other as it is.
func statementOf(q factcards.Quotation) string {
	if q.Columns == "" {
		return q.Words
	}
	row := document.Block{Kind: document.Row, Cells: factcards.SplitRow(q.Words)}
	row.Columns = append(factcards.SplitRow(q.Columns), make([]string, len(row.Cells))...)
	return row.Statement()
}

// nearest returns what most likely stands in the place of a quotation, or nil if nothing is like it.
func (s *source) nearest(q factcards.Quotation) (best *sentence) {
	words, all := terms.Words(q.Words), terms.WithFigures(q.Words)
	firstCell := factcards.SplitRow(q.Words)[0]
	bestScore := 0.6
	sentences := s.sentences()
	for i := range sentences {
		candidate := &sentences[i]
		if candidate.block.Kind == document.Heading && !slices.Equal(words, terms.Words(candidate.text)) {
			continue // a heading shares words with the sentences under it, and takes the place of none
		}
		if len(words) > 0 && words.ShareIn(candidate.words) == 0 {
			continue // figures alone are alike by chance
		}
		score := max(words.ShareIn(candidate.words), all.ShareIn(candidate.words)) + all.Likeness(candidate.words)/4
		if cells := candidate.block.Cells; q.Columns != "" && len(cells) > 0 && cells[0] == firstCell {
			score += 0.5
		}
		if score > 0 && candidate.block.Place() == q.Place {
			score += 0.25
		}
		if score > bestScore {
			best = candidate
			bestScore = score
		}
	}
	return best
}

// names reports whether a name stands anywhere in the source.
func (s *source) names(name string) bool { return len(s.Find(name)) > 0 }

// withNewFigures returns the words of a quotation with the figures that the source has in them today. It reports false
// unless the quotation's own page or heading, if it names one, has those words in exactly one way.
func (s *source) withNewFigures(q factcards.Quotation) (string, bool) {
	old := figure.Find(q.Words)
	words := terms.Words(q.Words)
	found := map[string]bool{}
	for _, candidate := range s.sentences() {
		if len(old) == 0 || candidate.block.Kind != document.Passage || words.ShareIn(candidate.words) < 1 ||
			candidate.block.Place() != q.Place && (q.Place != "" || s.wasBounded(q)) {
			continue
		}
		current, text := figure.Find(candidate.text), quote.New(candidate.text)
		for first := 0; first+len(old) <= len(current); first++ {
			changed := withDigits(q.Words, func(i int, _ figure.Figure) string { return digitsOf(current[first+i]) })
			renewed := factcards.Quotation{Words: changed, Place: q.Place}
			if _, ok := text.Find(changed); ok && s.locateWith(renewed, s.boundsFor(q)) != nil {
				found[changed] = true
			}
		}
	}
	if len(found) != 1 {
		return "", false
	}
	return slices.Collect(maps.Keys(found))[0], true
}
