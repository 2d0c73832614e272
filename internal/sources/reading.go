package sources

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"batchwright/factcards"
	"batchwright/internal/input/textfile"
	"batchwright/internal/sources/document"
	"batchwright/internal/storage/durable"
	"batchwright/internal/text/quote"
	"batchwright/internal/topic"
)

// A reading is what a source held when it was last extracted for a card. Its lists are sorted hashes.
type reading struct {
	Sentences []string `json:"sentences"` // all its sentences, so that a new one stands out
	Proposed  []string `json:"proposed"`  // those that gave a fact, so that one which a person deleted stays out
	// Bounded has each quotation on the card that began and ended in the source where it seems to, and stood under
	// the heading that it names. If the source adds words to such a sentence, the quotation counts as changed.
	Bounded []string `json:"bounded,omitempty"`
}

// readings are those of one card, by the name that the card gives each source.
type readings map[string]reading

// readingsFile is where the readings of a card or a proposal are kept. It stands beside it, so a team shares both.
func readingsFile(cardFile string) string {
	return strings.TrimSuffix(cardFile, filepath.Ext(cardFile)) + ".sources.json"
}

const maxReadings = 64 << 20

// loadReadings returns none for a card that was never extracted.
func loadReadings(cardFile string) (readings, error) {
	file := readingsFile(cardFile)
	data, err := textfile.Bytes(file, maxReadings)
	if errors.Is(err, fs.ErrNotExist) {
		return readings{}, nil
	}
	if err != nil {
		return nil, err
	}
	var all readings
	if json.Unmarshal(data, &all) != nil || all == nil {
		return nil, fmt.Errorf("%s: is damaged, perhaps by a merge; delete it, and `batch extract` writes it again",
			textfile.Name(file))
	}
	for _, r := range all { // a merge may have changed their order
		slices.Sort(r.Sentences)
		slices.Sort(r.Proposed)
	}
	return all, nil
}

func (all readings) save(cardFile string) error {
	data, err := json.MarshalIndent(all, "", " ")
	if err != nil {
		return err
	}
	file := readingsFile(cardFile)
	if err := durable.Overwrite(file, string(data)+"\n"); err != nil {
		return textfile.Error(file, err)
	}
	return nil
}

func newReading(doc *document.Document, facts []Fact) reading {
	var r reading
	for i := range doc.Blocks {
		for _, text := range sentencesOf(&doc.Blocks[i]) {
			r.Sentences = append(r.Sentences, hashSentence(&doc.Blocks[i], text))
		}
	}
	for _, f := range facts {
		r.Proposed = append(r.Proposed, hashesOfQuoted(f)...)
	}
	slices.Sort(r.Sentences)
	slices.Sort(r.Proposed)
	return reading{Sentences: slices.Compact(r.Sentences), Proposed: slices.Compact(r.Proposed)}
}

func hashQuotation(q factcards.Quotation) string { return fmt.Sprintf("%.12s", topic.Sum(q.Words)) }

// remember tells the source of an earlier reading of it.
func (s *source) remember(r reading) {
	for _, hash := range r.Bounded {
		s.bounded[hash] = true
	}
}

// wasBounded reports whether an earlier reading found a quotation with the bounds that it shows.
func (s *source) wasBounded(q factcards.Quotation) bool { return s.bounded[hashQuotation(q)] }

// boundedOn returns a reading's Bounded list for a card. A quotation that has been extended stays on it, and so
// stays changed, for as long as the card keeps it.
func (s *source) boundedOn(card *factcards.Card) (hashes []string) {
	for _, f := range card.Facts {
		for _, q := range f.Quotations {
			at := s.locateWith(q, document.BoundsOf(q.Words))
			if s.wasBounded(q) || at != nil && at.Place() == q.Place {
				hashes = append(hashes, hashQuotation(q))
			}
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// hashSentence sums up a sentence with its nearest heading. Its layout does not count, nor the order of a row's cells.
func hashSentence(b *document.Block, text string) string {
	parts := []string{quote.Key(text)}
	if b.Kind == document.Row {
		parts = slices.Sorted(slices.Values(document.CellKeys(b.Columns, b.Cells)))
	}
	if b.Kind != document.Heading && len(b.Headings) > 0 {
		parts = append(parts, quote.Key(b.Headings[len(b.Headings)-1]))
	}
	return fmt.Sprintf("%.12s", topic.Sum(parts...))
}

// hashesOfQuoted sums up the sentence and the line that hold a fact's quotation, since a model may quote other words
// of them the next time. A quotation that runs over several is taken as it is.
func hashesOfQuoted(f Fact) (hashes []string) {
	quoted := quote.Key(f.Quote)
	for _, text := range append(sentencesOf(f.block), linesOf(f.block)...) {
		if strings.Contains(quote.Key(text), quoted) {
			hashes = append(hashes, hashSentence(f.block, text))
		}
	}
	if len(hashes) == 0 {
		return []string{hashSentence(f.block, f.Quote)}
	}
	return hashes
}

// proposed reports whether the words that a fact quotes gave a fact at this reading.
func (r reading) proposed(f Fact) bool {
	return len(r.Proposed) > 0 && slices.ContainsFunc(hashesOfQuoted(f), func(hash string) bool {
		_, found := slices.BinarySearch(r.Proposed, hash)
		return found
	})
}

// newIn returns the sentences and rows of a document that it did not have at this reading. A new heading alone says
// nothing, and one that is changed makes all under it new.
func (r reading) newIn(doc *document.Document) (added []sentence) {
	for i := range doc.Blocks {
		b := &doc.Blocks[i]
		for _, text := range sentencesOf(b) {
			_, known := slices.BinarySearch(r.Sentences, hashSentence(b, text))
			if !known && b.Kind != document.Heading {
				added = append(added, sentence{text: document.OneLine(text), block: b})
			}
		}
	}
	return added
}

// A watch is one card's last reading of one source, and what that source has gained since.
type watch struct {
	card, source string
	reading      reading
	added        []NewText
}

// noteAdded notes the text that the source has gained. It leaves out what the lookups report already, as the new
// words of a changed fact or as a moved one.
func (w *watch) noteAdded(s *source, lookups []*lookup) {
	for _, added := range w.reading.newIn(s.Document) {
		key := quote.Key(added.text)
		if slices.ContainsFunc(lookups, func(l *lookup) bool {
			return l.now != nil && l.now.block == added.block && quote.Key(l.now.text) == key ||
				l.found == added.block && isUnderOtherHeading(l.Quotation, l.found) && quote.Key(l.Words) == key
		}) {
			continue
		}
		if added.block.Kind == document.Row {
			added.text = added.block.Statement()
		}
		w.added = append(w.added, NewText{w.card, w.source, added.text, added.block.Place()})
	}
}
