package prose

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"batchwright/internal/text/chars"
)

// A SentenceKind says what part of an article a Sentence is.
type SentenceKind string

// The kinds of sentence. Only running text is split: each of the others is one sentence, however long.
const (
	TextSentence        SentenceKind = "text" // of a paragraph, a list item, a quote, a footnote or HTML
	HeadingSentence     SentenceKind = "heading"
	RowSentence         SentenceKind = "row"         // of a table, the header too
	DescriptionSentence SentenceKind = "description" // in the front matter
	CodeSentence        SentenceKind = "code"
)

// A Sentence is the smallest part of an article that can be pointed at.
type Sentence struct {
	Kind SentenceKind
	// Text is what a reader sees, in the form of Document.Plain and without URLs, images and templates. So it stays
	// the same when a text is wrapped, bulleted or emphasised in another way. A row has " | " between its cells.
	// Code is as written.
	Text string
	// Span is where the sentence stands in the source: after any bullet or mark of a heading, and with the
	// emphasis and links at its ends. For a description it is the whole entry, with the key.
	Span   Span
	Line   int  // on which Span starts, from 1
	Quoted bool // in a block quote
}

// Sentences returns the sentences of the document in order. Their spans do not overlap. The caller must not change them.
func (d *Document) Sentences() []Sentence {
	if d.sentences != nil {
		return d.sentences()
	}
	return d.findSentences()
}

func (d *Document) findSentences() []Sentence {
	if d.Problem != "" {
		return nil
	}
	const usualLength = 64
	sentences := make([]Sentence, 0, len(d.Plain)/usualLength)
	add := func(kind SentenceKind, text string, at Span, quoted bool) {
		if kind != CodeSentence {
			text = singleSpaced(text)
		}
		at = d.trimSpace(at)
		if strings.Trim(text, "| \t\r\n") != "" && at.Start < at.End {
			sentences = append(sentences,
				Sentence{Kind: kind, Text: text, Span: at, Line: d.line(at.Start), Quoted: quoted})
		}
	}
	description, at := d.description()
	add(DescriptionSentence, description, at, false)

	text := d.withoutInlineCode()
	for i := 0; i < len(d.Blocks); i++ {
		b := d.Blocks[i]
		switch b.Kind {
		case HeadingBlock:
			add(HeadingSentence, b.Of(d.Plain), b.Source, b.Quoted)
		case CodeBlock:
			add(CodeSentence, strings.TrimSpace(b.Source.Of(d.Source)), b.Source, b.Quoted)
		case CellBlock:
			cells := d.rowAt(i)
			add(RowSentence, strings.Join(cells, " | "), b.Source, b.Quoted)
			i += len(cells) - 1
		case ParagraphBlock, HTMLBlock:
			parts := splitBlock(text, b.Span)
			for n, at := range d.sourceSpans(parts, b.Source) {
				add(TextSentence, parts[n].Of(d.Plain), at, b.Quoted)
			}
		}
	}
	return sentences
}

// singleSpaced drops what is hidden, and leaves one space between words. Most texts need neither, and are not copied.
func singleSpaced(text string) string {
	last := ' '
	for _, r := range text {
		if r < ' ' || r == ' ' && last == ' ' || r >= utf8.RuneSelf && unicode.IsSpace(r) {
			return chars.OneLine(strings.ReplaceAll(text, string(Hidden), ""))
		}
		last = r
	}
	return strings.TrimSpace(text)
}

// rowAt returns the text of each cell in the row that starts with block i.
func (d *Document) rowAt(i int) (cells []string) {
	for _, b := range d.Blocks[i:] {
		if b.Kind != CellBlock || b.Source != d.Blocks[i].Source {
			break
		}
		cells = append(cells, b.Of(d.Plain))
	}
	return cells
}

// withoutInlineCode returns Lower with its code blanked, so that a mark in code ends no sentence.
func (d *Document) withoutInlineCode() string {
	if len(d.InlineCode) == 0 {
		return d.Lower
	}
	text := []byte(d.Lower)
	for _, code := range d.InlineCode {
		Blank(text[code.Start:code.End], Hidden)
	}
	return string(text)
}

// descriptionEntry matches a top-level description in YAML or TOML, with the lines that continue it.
var descriptionEntry = sync.OnceValue(func() *regexp.Regexp {
	const tomlLongString = `=[ \t]*(?s:""".*?"""|'''.*?''')`
	const lineAndIndentedLines = `[:=].*(?:\n\s*[ \t]\S.*)*`
	return regexp.MustCompile(`(?im)^["']?description["']?[ \t]*(?:` + tomlLongString + `|` + lineAndIndentedLines + `)`)
})

// description returns the description in the front matter and the span of its entry, or "" if there is none.
func (d *Document) description() (string, Span) {
	fields, err := ReadFields(d.Source)
	text, isText := fields["description"].(string)
	if err != nil || !isText { // a site shows nothing of front matter that it cannot decode
		return "", Span{}
	}
	at := FindFrontMatter(d.Source).Inside
	if match := descriptionEntry().FindStringIndex(at.Of(d.Source)); match != nil {
		at = Span{Start: at.Start + match[0], End: at.Start + match[1]}
	}
	var plain textBuilder
	plain.copyText([]byte(text), 0, len(text), false)
	return string(plain.out), at
}

// sourceSpans divides the source of a block among its sentences, which are given as spans of Plain.
func (d *Document) sourceSpans(sentences []Span, block Span) []Span {
	spans := make([]Span, len(sentences))
	start := block.Start
	for i, sentence := range sentences {
		if i == len(sentences)-1 {
			spans[i] = Span{Start: start, End: block.End}
			break
		}
		end := min(max(d.SourceSpan(sentence).End, start), block.End)
		next := min(max(d.SourceSpan(sentences[i+1]).Start, end), block.End)
		end += closingMarkup(d.Source[start:end], d.Source[end:next])
		spans[i] = Span{Start: start, End: end}
		start = next - len(strings.TrimLeft(d.Source[end:next], " \t\r\n>")) // > continues a block quote
	}
	return spans
}

// closingMarkup returns how many bytes of the gap between two sentences close markup that the first one opened.
func closingMarkup(sentence, gap string) int {
	if i := strings.IndexFunc(gap, unicode.IsSpace); i >= 0 {
		return i
	}
	// Chinese has no space between sentences, so the markup may just as well open the second one.
	if strings.HasPrefix(gap, "]") || strings.HasPrefix(gap, "</") || strings.Count(sentence, "**")%2 == 1 {
		return len(gap)
	}
	return 0
}

// trimSpace narrows a span of Source to leave out the white space at its ends.
func (d *Document) trimSpace(s Span) Span {
	s.Start = s.End - len(strings.TrimLeftFunc(s.Of(d.Source), unicode.IsSpace))
	s.End = s.Start + len(strings.TrimRightFunc(s.Of(d.Source), unicode.IsSpace))
	return s
}
