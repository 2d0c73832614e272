package evidence

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
)

// Mark returns an article with "[S1] " before its first sentence, and so on. A heading, a table row, a block of code
// and a description each count as one sentence, and so does any other entry of the front matter that has a figure.
func Mark(article string) string {
	var marked strings.Builder
	marked.Grow(len(article) + len(article)/4)
	done := 0
	for i, s := range numberedSentences(prose.ParseRecent(article)) {
		marked.WriteString(article[done:s.Span.Start])
		fmt.Fprintf(&marked, "[S%d] ", i+1)
		done = s.Span.Start
	}
	marked.WriteString(article[done:])
	return marked.String()
}

var markPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[[SFQ]\d{1,7}\](?: |$)`) })

// Unmark removes the marks of sentences, facts and questions from a text, such as an edit that quotes them.
func Unmark(text string) string { return markPattern().ReplaceAllString(text, "") }

// An article is a parsed text. One goroutine uses it.
type article struct {
	source      string
	links       []prose.Link
	sentences   []*sentence
	withFigures []*sentence // see listFigures
	lineEnds    []int       // made on demand
}

// A sentence is a sentence of an article, with what is claimed and found about it.
type sentence struct {
	numberedSentence
	passage
	index    int
	plain    string // the text in which the offsets of its figures count; it may hold other sentences too
	written  string // made on demand by asWritten
	figures  []*mention
	header   *sentence   // the first row of its table, unless it is that row
	rows     []*sentence // the others, if it is that row
	heading  *sentence   // the last one above it
	previous *sentence

	byProgram bool   // no reviewer accounts for it, so the program does
	entry     *entry // what an earlier record says of it
	cited     []*fact
	sums      []*sum
}

// A mention is a figure in the article.
type mention struct {
	*value
	sentence *sentence
	column   int        // from 0, if its sentence is a row
	span     prose.Span // of the number in the source, without its unit
	whole    prose.Span // with its unit

	how     How
	origin  *value // the figure that it repeats, if any
	result  *sum   // the sum that gives it, if any
	excused bool   // it is left over, but no person's edit brought it in

	reworded          How    // how it was accounted for in a sentence that a person has reworded
	supposed, general bool   // the reviewer called it so
	awaits            *sum   // a sum that claims to give it
	misprinted        bool   // it is the result of a printed sum that is wrong
	reason            string // why it is left over
	incomplete        bool
}

func (s *sentence) hash() string { return fmt.Sprintf("%08x", uint32(hashOf(s.Text)>>16)) }

// isCrowded reports whether a sentence has so many figures that comparing each with each would take too long. Such
// figures can still rest on facts.
func (s *sentence) isCrowded() bool { return len(s.figures) > 100 }

func (s *sentence) has(key string) bool {
	return slices.ContainsFunc(s.figures, func(m *mention) bool { return m.Key == key })
}

// isLeftOver reports whether the figure needs an account and has none.
func (m *mention) isLeftOver() bool { return m.how == None && m.Role == figure.Claim }

// A numberedSentence is a part of an article that gets a mark.
type numberedSentence struct {
	*prose.Sentence
	key string // of its entry, if it is in the front matter
}

func numberedSentences(d *prose.Document) []numberedSentence {
	body := d.Sentences()
	sentences := slices.Grow(frontMatterSentences(d), len(body))
	for i := range body {
		if body[i].Kind != prose.DescriptionSentence {
			sentences = append(sentences, numberedSentence{Sentence: &body[i]})
		}
	}
	return sentences
}

func sentencesOf(d *prose.Document) []*sentence {
	numbered := numberedSentences(d)
	sentences := make([]*sentence, len(numbered))
	for i, s := range numbered {
		sentences[i] = &sentence{numberedSentence: s}
	}
	return sentences
}

// readArticle finds the sentences of a text and their figures. Comma says that it writes 2,5 for two and a half.
func readArticle(d *prose.Document, comma bool) *article {
	text := d.Source
	a := &article{source: text, links: d.Links, sentences: sentencesOf(d)}
	a.link()
	if comma {
		d = prose.Parse(figure.WithDecimalPoint(text))
	}
	for _, s := range a.sentences {
		if s.key == "" {
			break
		}
		s.plain = strings.NewReplacer("\n", " ", "\r", " ").Replace(s.Span.Of(d.Source))
		for _, q := range figure.Read(s.plain) {
			s.add(q, 0, comma, func(at prose.Span) prose.Span {
				return prose.Span{Start: s.Span.Start + at.Start, End: s.Span.Start + at.End}
			})
		}
	}
	a.readBody(d, comma)
	return a
}

// link tells each sentence what stands above it.
func (a *article) link() {
	var heading, previous *sentence
	for i, s := range a.sentences {
		s.index = i
		s.text = s.Text
		s.heading = heading
		s.previous = previous
		// The line of hyphens stands between a header and its first row, and a blank line between two tables.
		if s.Kind == prose.RowSentence && previous != nil && previous.Kind == prose.RowSentence &&
			(previous.header == nil || s.Line == previous.Line+1) {
			s.header = previous
			if previous.header != nil {
				s.header = previous.header
			}
			s.header.rows = append(s.header.rows, s)
			s.text += "\n" + s.header.Text[:min(len(s.header.Text), maxHeader)]
		}
		if s.Kind == prose.HeadingSentence {
			heading = s
		}
		previous = s
	}
}

// maxHeader bounds the bytes of a table's header that count as part of each row.
const maxHeader = 1000

func (a *article) readBody(d *prose.Document, comma bool) {
	plain := d.Plain
	if len(d.InlineCode) > 0 {
		hidden := []byte(plain)
		for _, code := range d.InlineCode {
			prose.Blank(hidden[code.Start:code.End], prose.Hidden)
		}
		plain = string(hidden)
	}
	tables := tableHeaders{document: d}
	for _, q := range figure.Read(plain) {
		start := d.SourceSpan(prose.Span{Start: q.Offset, End: q.Offset}).Start
		i := sort.Search(len(a.sentences), func(i int) bool { return a.sentences[i].Span.Start > start }) - 1
		if i < 0 || q.Role == figure.Label || isSectionNumber(d, q) {
			continue
		}
		s := a.sentences[i]
		s.plain = plain
		column := 0
		if s.header != nil {
			q, column = tables.under(s, q)
		}
		s.add(underLabel(plain, q), column, comma, d.SourceSpan)
	}
}

// isSectionNumber reports whether q is the 2.1 that opens a heading, or the number of a row under "Step" or "#".
func isSectionNumber(d *prose.Document, q figure.Quantity) bool {
	if q.Unit != nil || q.Kind != figure.Number || len(q.Text) > len("10.10") {
		return false
	}
	block := d.Blocks[d.BlockAt(q.Offset)]
	return block.Kind == prose.HeadingBlock && block.Start == q.Offset &&
		(strings.Contains(q.Text, ".") || q.Noun == "" && len(q.Text) <= 2)
}

func (s *sentence) add(q figure.Quantity, column int, comma bool, inSource func(prose.Span) prose.Span) {
	if q.Role == figure.Label {
		return
	}
	m := &mention{value: newValue(q, &s.passage, comma), sentence: s, column: column}
	m.mention = m
	m.readLength(s.plain[q.Start:q.End])
	m.span = inSource(prose.Span{Start: q.Offset, End: q.Offset + len(q.Text)})
	m.whole = inSource(prose.Span{Start: q.Start, End: q.End})
	s.figures = append(s.figures, m)
}

// listFigures fills withFigures. It first drops the figures of the front matter entries that the program writes.
func (a *article) listFigures(programKeys []string) {
	for _, s := range a.sentences {
		isOwnKey := func(key string) bool { return strings.EqualFold(key, s.key) }
		if s.key != "" && slices.ContainsFunc(programKeys, isOwnKey) {
			s.figures = nil
		}
		if len(s.figures) > 0 {
			a.withFigures = append(a.withFigures, s)
		}
	}
}

func (a *article) eachLeftOver(do func(*mention)) {
	for _, s := range a.withFigures {
		for _, m := range s.figures {
			if m.isLeftOver() {
				do(m)
			}
		}
	}
}

// hasFigure reports whether any figure passes a test, as far as the work that is left allows.
func (a *article) hasFigure(work *workLimit, test func(*mention) bool) bool {
	for _, s := range a.withFigures {
		if !work.spend(len(s.figures)) {
			return false
		}
		if slices.ContainsFunc(s.figures, test) {
			return true
		}
	}
	return false
}

// repeat accounts for a figure as another that it repeats is accounted for.
func (m *mention) repeat(source *value) {
	switch root := source.root(); {
	case root.fact != nil:
		m.how = OnFact
		m.sentence.cited = appendNew(m.sentence.cited, root.fact)
	case root.mention == nil:
		m.how = Given
	case root.mention.how == Accepted || root.mention.how == Waived:
		m.how = BySum // a person stands only for the sentence that they saw
	default:
		m.how = root.mention.how
	}
	m.origin = source
}
