package factcards

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"batchwright/internal/text/quote"
)

// A Quotation is the words in a source that a fact was taken from. It stands in a comment after the fact, so agents
// do not see it and it is no part of the card's substance:
//
//	Flow: 417 l/min. <!-- quote: "a flow of 417 l/min…" at: "page 2" source: "sheet.pdf" -->
type Quotation struct {
	Words   string
	Columns string // for a table's row, its headers, with " | " between them as between the cells in Words
	Place   string // a page or a heading
	Source  string // a file, relative to the workspace, or a web address; by default the card's own
}

var (
	quotationComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<!--\s*quote\s*[:：].*?-->`) })
	// A value ends at a quotation mark before the next key or the end, so a person need not escape those within it.
	quotationKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)["”]\s+(columns|at|source)\s*:\s*["“]`)
	})
)

// readQuotations gives each quotation to the last fact that begins on its line or before.
func (c *Card) readQuotations(doc cardFile) {
	if !strings.Contains(doc.text, "<!--") {
		return
	}
	line, counted := 1, 0
	for _, at := range quotationComment().FindAllStringIndex(doc.text, -1) {
		line += strings.Count(doc.text[counted:at[0]], "\n")
		counted = at[0]
		next, _ := slices.BinarySearchFunc(c.Facts, line+1, byLine)
		q := parseQuotation(doc.text[at[0]:at[1]])
		q.Source = cmp.Or(q.Source, c.Source)
		if next > 0 && q.Words != "" {
			c.Facts[next-1].Quotations = append(c.Facts[next-1].Quotations, q)
		}
	}
}

func byLine(f Fact, line int) int { return f.Line - line }

func parseQuotation(comment string) (q Quotation) {
	inside := strings.TrimSuffix(comment[strings.IndexAny(comment, ":："):], "-->")
	inside = strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(inside, ":"), "："))
	inside = strings.TrimPrefix(strings.TrimPrefix(inside, `"`), "“")
	if rest, ok := strings.CutSuffix(inside, `"`); ok {
		inside = rest
	} else {
		inside = strings.TrimSuffix(inside, "”")
	}
	fields := map[string]*string{"columns": &q.Columns, "at": &q.Place, "source": &q.Source}
	field, start := &q.Words, 0
	for _, at := range quotationKey().FindAllStringSubmatchIndex(inside, -1) {
		*field = oneLine(inside[start:at[0]])
		field = cmp.Or(fields[strings.ToLower(inside[at[2]:at[3]])], new(string))
		start = at[1]
	}
	*field = oneLine(inside[start:])
	return q
}

// comment writes the quotation for a card that has this source. A document's words can neither end the comment nor
// pass for one of its keys, which would let the document name another source.
func (q Quotation) comment(cardSource string) string {
	if q.Source == cardSource {
		q.Source = ""
	}
	text := "<!--"
	for _, field := range [][2]string{{"quote", q.Words}, {"columns", q.Columns}, {"at", q.Place}, {"source", q.Source}} {
		if field[1] == "" {
			continue
		}
		// A backtick could pair with one in the fact, and make code of the comment's start.
		value := strings.NewReplacer("-->", "-- >", "<!--", "< !--", "`", "'").Replace(oneLine(field[1])) + `"`
		for quotationKey().MatchString(value) {
			value = quotationKey().ReplaceAllString(value, `' $1: '`)
			value = strings.TrimSuffix(value, `"`) + `"`
		}
		text += " " + field[0] + `: "` + value
	}
	return text + " -->"
}

// UnquotedFigure returns the first figure of the fact that its quotations do not hold, as after a slip in editing it.
// It returns "" if there is none, or if the fact has no quotation.
func (f Fact) UnquotedFigure() string {
	var quoted []string
	for _, q := range f.Quotations {
		quoted = append(quoted, q.Words)
		if q.Columns != "" {
			quoted = append(quoted, Fact{Text: q.Words, Header: q.Columns}.Statement())
		}
	}
	if len(quoted) == 0 || slices.Contains(quoted, f.Text) {
		return ""
	}
	anyName := func(string) bool { return true } // a name may stand anywhere in the source, which is not at hand
	return quote.MissingFigure(f.Text, strings.Join(quoted, "\n"), anyName)
}
