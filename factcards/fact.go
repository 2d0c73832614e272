package factcards

import (
	"slices"
	"strings"
)

// A Fact is a list item, a table row, a paragraph or a block of code, with the context that gives it meaning.
type Fact struct {
	// ID is a short hash of Text and its context. It does not depend on the card's name or layout, on the order of
	// its facts or on the words of any fact but the parents. A fact that a card states twice has one ID.
	ID string
	// Text is the fact's own Markdown on one line. A row has " | " between its cells, and a leading > is kept.
	Text string

	Headings []string // above the fact, outermost first
	Parents  []string // the facts that it is nested in, or that introduce its list or table, outermost first
	Header   string   // of its table, in the form of a row; "" if it is not a row

	// These are zero in a fact that was read from a substance.
	Line   int // in the card's file
	Offset int // in Card.Text, where a mark such as "[F1] " stands on the line of the fact's first words
	// Quotations are the words in a source that the fact was taken from. Agents never see them.
	Quotations []Quotation

	lastLine int  // in the card's file
	isCode   bool // so a comment on its lines would be part of it
}

// String returns the fact with its context on one line, as in "Prices › Plan: Pro; Monthly: $40".
func (f Fact) String() string {
	return strings.Join(slices.Concat(f.Headings, f.Parents, []string{f.Statement()}), " › ")
}

// Statement returns the fact without its headings and parents: its Text, or for a row, each cell after its header.
func (f Fact) Statement() string {
	if f.Header == "" {
		return f.Text
	}
	headers := SplitRow(f.Header)
	var pairs []string
	for i, cell := range SplitRow(f.Text) {
		switch {
		case cell == "":
		case i < len(headers) && headers[i] != "":
			pairs = append(pairs, headers[i]+": "+cell)
		default:
			pairs = append(pairs, cell)
		}
	}
	return strings.Join(pairs, "; ")
}

// SplitRow returns the cells of a row in the form of Fact.Text.
func SplitRow(row string) []string {
	cells := strings.Split(strings.ReplaceAll(row, `\|`, "\x00"), "|") // no card holds a NUL
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|")
	}
	return cells
}

func (f Fact) hasContextOf(other Fact) bool {
	return f.Header == other.Header && slices.Equal(f.Headings, other.Headings) &&
		slices.Equal(f.Parents, other.Parents)
}
