package checks

import (
	"slices"
	"sort"
	"strings"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
)

type span = prose.Span

// A document is a parsed page, with what the checks work out about it. Comments in this package call its Lower field
// "the prose": once setAside has run, that is the text which the writer answers for.
type document struct {
	*prose.Document
	wordCache    []prose.Word
	boilerplate  []span // in the source
	figureCache  []figure.Figure
	figuresFound bool // figureCache is filled in
}

func parse(source string) *document { return newDocument(prose.Parse(source)) }

func newDocument(parsed *prose.Document) *document { return &document{Document: parsed} }

// words returns the words of the page, with offsets in Plain.
func (d *document) words() []prose.Word {
	if d.wordCache == nil {
		d.wordCache = prose.SplitWords(d.Plain)
	}
	return d.wordCache
}

// wordsBefore returns how many words start before an offset of Plain.
func wordsBefore(words []prose.Word, offset int) int {
	return sort.Search(len(words), func(i int) bool { return words[i].Offset() >= offset })
}

// setAside blanks inline code, boilerplate and required passages in the prose, so that no check reports them. It
// returns the required passages that the page lacks.
func (d *document) setAside(boilerplate, required []string) (missing []string) {
	var passages []span
	for i, passage := range slices.Concat(required, boilerplate) {
		passage = strings.TrimSpace(passage)
		if passage == "" {
			continue
		}
		phrase := phraseOf(passage)
		found := phrase.findIn(d.Lower)
		for _, at := range found {
			d.boilerplate = append(d.boilerplate, d.SourceSpan(at))
		}
		passages = append(passages, found...)
		// Markup at either end, or a passage that is all markup, shows only in the source.
		verbatim := false
		if strings.ContainsAny(passage, "<[{`") {
			for i := range chars.Occurrences(d.Source, passage) {
				d.boilerplate = append(d.boilerplate, span{Start: i, End: i + len(passage)})
				verbatim = true
			}
		}
		if i < len(required) && len(found) == 0 && (phrase != "" || !verbatim) {
			missing = append(missing, passage)
		}
	}
	d.boilerplate = prose.Merge(d.boilerplate)
	if len(d.InlineCode)+len(passages) > 0 {
		lower := []byte(d.Lower)
		for _, s := range d.InlineCode {
			prose.Blank(lower[s.Start:s.End], prose.Hidden)
		}
		for _, s := range passages {
			prose.Blank(lower[s.Start:s.End], prose.SetAside)
		}
		d.Lower = string(lower)
	}
	return missing
}
