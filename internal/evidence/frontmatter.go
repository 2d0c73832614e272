package evidence

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
)

// frontMatterEntry matches a top-level entry in YAML or TOML, and captures its key and its value.
var frontMatterEntry = sync.OnceValue(func() *regexp.Regexp {
	const quotesOrBlock = `(?:"""|'''|["']|[>|][-+]?[ \t]*\r?\n)?`
	return regexp.MustCompile(`(?m)^["']?([\pL_][\pL\d_-]*)["']?[ \t]*[:=]\s*` + quotesOrBlock +
		`\s*(.*(?:\n[ \t]+\S.*)*)`)
})

// frontMatterSentences returns the description, and each other text in the front matter that has a figure. Dates,
// slugs and bare numbers are settings of the site.
func frontMatterSentences(d *prose.Document) (sentences []numberedSentence) {
	front := prose.FindFrontMatter(d.Source)
	if !front.Closed || d.Problem != "" {
		return nil
	}
	fields, err := prose.ReadFields(d.Source)
	if err != nil { // a site shows nothing of front matter that it cannot decode
		return nil
	}
	for _, match := range frontMatterEntry().FindAllStringSubmatchIndex(front.Inside.Of(d.Source), -1) {
		key := strings.ToLower(front.Inside.Of(d.Source)[match[2]:match[3]])
		text, _ := fields[key].(string) // any other type is a setting
		text = chars.OneLine(text)
		if text == "" || key != "description" && !readsAsClaim(text) {
			continue
		}
		at := prose.Span{Start: front.Inside.Start + match[4], End: front.Inside.Start + match[5]}
		if rest := d.Source[at.Start:front.Inside.End]; front.Fence == prose.TOMLFence { // a long string is not indented
			for _, quotes := range []string{`"""`, `'''`} {
				if strings.HasSuffix(strings.TrimSpace(d.Source[:at.Start]), quotes) {
					at.End = at.Start + max(strings.Index(rest, quotes), 0)
				}
			}
		}
		line, _ := d.Position(at.Start)
		sentences = append(sentences, numberedSentence{key: key,
			Sentence: &prose.Sentence{Kind: prose.DescriptionSentence, Text: text, Span: at, Line: line}})
	}
	return sentences
}

func readsAsClaim(text string) bool {
	isPath := !strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || r == '$' || r == '%' || r > 0x7e })
	return !isPath && slices.ContainsFunc(figure.Read(text), func(q figure.Quantity) bool {
		return q.Role == figure.Claim && q.Kind != figure.Verbatim && (q.Kind != figure.Date || q.Offset > 0)
	})
}
