// Package factcards reads the cards of verified facts that articles are written from,
// and tells when one has changed in substance.
package factcards

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"batchwright/internal/input/problem"
	"batchwright/internal/input/textfile"
)

// MaxSize is the most bytes that a card's file may have.
const MaxSize = 1 << 20

// A Card is a parsed fact card. It must not be changed or copied.
type Card struct {
	Name, File        string
	Title, Source     string
	Verified, Expires time.Time // midnight in UTC, or zero
	Wrong             []string  // claims that no article on this card may make
	Facts             []Fact
	Text              string   // what agents see: the Markdown, less front matter and comments
	Sections          []string // that a Part has; none for a whole card
	OpenComments      []int    // the lines of comments that lack an end of their own, and so hide what follows

	blocks        []block
	outline       *outline
	headings      []heading
	lineNumbers   []int // in the file, of each line of Text
	substanceOnce sync.Once
	substance     string
}

// Parse reads the text of a card's file, and lists all that is wrong with it.
func Parse(name, file, text string) (*Card, error) { return parseCard(name, file, text, true) }

func parseCard(name, file, text string, needsFacts bool) (*Card, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("%s: is too large, over the limit of 1 MiB; split the card", textfile.Name(file))
	}
	var problems problem.List
	report := func(err error) { problems.Addf("%s: %w", textfile.Name(file), err) }

	doc, err := readCardFile(text)
	if err != nil {
		report(err)
		return nil, problems.Err()
	}
	c := &Card{Name: name, File: file}
	c.readFrontMatter(doc, report)

	body, lines, open := withoutComments(doc.text[doc.front.End:], doc.line(doc.front.End))
	c.OpenComments = open
	err = c.readBody(body, lines)
	if err != nil {
		report(err)
	}
	c.readQuotations(doc)
	if needsFacts && err == nil && !slices.ContainsFunc(c.blocks, func(b block) bool { return b.kind == factBlock }) {
		report(fmt.Errorf("the card %s has no facts; "+
			"write one in each list item, table row or paragraph, outside comments", problem.Quote(name)))
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// readBody takes the card's Markdown, whose lines have these numbers in the file.
func (c *Card) readBody(body string, numbers []int) (err error) {
	c.Text = strings.TrimRight(body, " \t\n")
	c.lineNumbers = numbers
	c.blocks, c.outline, err = parseBlocks(body, numbers)
	line, counted := 0, 0
	for _, b := range c.blocks {
		if b.fact != nil {
			c.Facts = append(c.Facts, *b.fact)
		}
		if b.level > 0 {
			line += strings.Count(body[counted:b.offset], "\n")
			counted = b.offset
			c.headings = append(c.headings, heading{title: b.text, level: b.level, line: line})
		}
	}
	return err
}

// Expired reports whether the card's last day is over, by the calendar of now's time zone.
func (c *Card) Expired(now time.Time) bool {
	year, month, day := now.Date()
	return !c.Expires.IsZero() && time.Date(year, month, day, 0, 0, 0, 0, time.UTC).After(c.Expires)
}
