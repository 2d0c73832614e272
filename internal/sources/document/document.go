// Package document reads the documents that facts come from: Markdown, text, HTML, PDF, docx and sheets, from a file
// or a web address. It gives each as headings, passages and table rows, and finds quotations in them.
package document

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"batchwright/internal/text/prose"
	"batchwright/internal/text/quote"
)

// A Kind says what a Block is.
type Kind string

// The kinds of block.
const (
	Heading Kind = "heading"
	Passage Kind = "passage"
	Row     Kind = "row"
)

// A Block is a heading, a paragraph or a table's row, as the words that a reader sees.
type Block struct {
	Kind     Kind
	Text     string   // a row has " | " between its cells
	Headings []string // above it, outermost first
	Page     int      // from 1; 0 in a document that has no pages

	// A row has as many Columns as Cells. They are the table's headers, and any may be empty.
	Cells, Columns []string
}

// Place says where a person finds the block: on which page, or under which heading.
func (b *Block) Place() string {
	if b.Page > 0 {
		return fmt.Sprint("page ", b.Page)
	}
	const most = 2 // the innermost headings are enough to find it
	return strings.Join(b.Headings[max(len(b.Headings)-most, 0):], " › ")
}

// Statement returns a row as each cell after its header, as in "Plan: Pro; Monthly: $40", and any other block's Text.
func (b *Block) Statement() string {
	if b.Kind != Row {
		return b.Text
	}
	var pairs []string
	for i, cell := range b.Cells {
		header := strings.TrimRight(b.Columns[i], ":： ")
		pair := cell
		if header != "" && header != cell {
			pair = header + ": " + cell
		}
		if cell != "" && (len(pairs) == 0 || pairs[len(pairs)-1] != pair) { // a merged cell is given once
			pairs = append(pairs, pair)
		}
	}
	return strings.Join(pairs, "; ")
}

// A Document is what was read from one source. It is safe for concurrent use.
type Document struct {
	Blocks     []Block
	BlankPages []int // of a PDF, with no text: they may be scans

	text *searchable
	// inReadingOrder gives a PDF's words column by column, where Blocks has them as they lie on the page.
	// It is nil for other formats.
	inReadingOrder func() *searchable
	rowsByCell     func() map[string][]*Block
}

func newDocument(blocks []Block) *Document {
	d := &Document{Blocks: blocks, text: newSearchable(blocks)}
	d.rowsByCell = sync.OnceValue(d.indexRows)
	return d
}

// A searchable is blocks joined into one text, so that a quotation may run over several.
type searchable struct {
	blocks []Block
	starts []int
	joined string
	text   *quote.Text
}

func newSearchable(blocks []Block) *searchable {
	s := &searchable{blocks: blocks}
	var joined strings.Builder
	for _, b := range blocks {
		s.starts = append(s.starts, joined.Len())
		joined.WriteString(b.Text + "\n")
	}
	s.joined = joined.String()
	s.text = quote.New(s.joined)
	return s
}

// A Match is one place where a document has a quotation.
type Match struct {
	*Block        // in which it starts
	Words  string // as the document has them, with the sign and the unit that stand beside their ends
	Bounds Bounds
	// Quotation is the words as a card keeps them: in the document's own spelling, and showing their Bounds.
	Quotation string
}

// maxMatches bounds the work for a quotation that a document repeats without end.
const maxMatches = 100

// Find returns the places where the document has a quotation.
func (d *Document) Find(quotation string) []Match {
	matches := d.text.find(quotation)
	if len(matches) == 0 && d.inReadingOrder != nil {
		return d.inReadingOrder().find(quotation)
	}
	return matches
}

func (s *searchable) find(quotation string) (matches []Match) {
	for span := range s.text.All(quotation) {
		next, _ := slices.BinarySearch(s.starts, span.Start+1)
		bounds, words := s.bounds(span)
		matches = append(matches, Match{&s.blocks[next-1], s.withUnit(span), bounds, words})
		if len(matches) == maxMatches {
			break
		}
	}
	return matches
}

// withUnit returns the words of a span. If they end in a number, it adds what follows, since a quotation that stops
// at "417" must not vouch for 417 gallons where the document goes on with "litres".
func (s *searchable) withUnit(span prose.Span) string {
	words := span.Of(s.joined)
	if last := words[len(words)-1]; last < '0' || last > '9' {
		return words
	}
	const longestUnit = 24
	rest := s.joined[span.End:min(span.End+longestUnit, len(s.joined))]
	if end := strings.IndexAny(rest, "0123456789\n|"); end >= 0 {
		rest = rest[:end]
	}
	return words + strings.ToValidUTF8(rest, "")
}

// FindRow returns the rows that have these cells under these headers. The table may have gained other columns since,
// or have its columns in another order.
func (d *Document) FindRow(columns, cells []string) (rows []*Block) {
	wanted := CellKeys(columns, cells)
	if len(wanted) == 0 {
		return nil
	}
	byCell := d.rowsByCell()
	rarest := slices.MinFunc(wanted, func(a, b string) int { return len(byCell[a]) - len(byCell[b]) })
	for _, row := range byCell[rarest] {
		has := CellKeys(row.Columns, row.Cells)
		if !slices.ContainsFunc(wanted, func(key string) bool { return !slices.Contains(has, key) }) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (d *Document) indexRows() map[string][]*Block {
	rows := map[string][]*Block{}
	for i := range d.Blocks {
		b := &d.Blocks[i]
		for _, key := range slices.Compact(CellKeys(b.Columns, b.Cells)) {
			rows[key] = append(rows[key], b)
		}
	}
	return rows
}

// CellKeys returns a key for each cell that is not empty, made of its header and its words.
func CellKeys(columns, cells []string) (keys []string) {
	for i, cell := range cells {
		header := ""
		if i < len(columns) {
			header = columns[i]
		}
		if key := quote.Key(cell); key != "" {
			keys = append(keys, quote.Key(header)+"\n"+key)
		}
	}
	return keys
}

// JoinCells writes a row's cells on one line, as a card has them. factcards.SplitRow reads them back.
func JoinCells(cells []string) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return strings.TrimSpace(strings.Join(escaped, " | "))
}
