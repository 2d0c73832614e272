package checks

import "strings"

var lengthCheck = check{name: "length", run: func(p *pageChecker) {
	n := p.result.Length
	rules := p.page.Rules
	switch {
	case n < rules.Min:
		severity := p.reportSource(Error, wholePage,
			"%d words, under the minimum of %d; add at least %d (code and front matter do not count)",
			n, rules.Min, rules.Min-n)
		p.result.Short = severity == Error
	case rules.Max > 0 && n > rules.Max:
		p.reportSource(Error, wholePage, "%d words, over the maximum of %d; cut at least %d", n, rules.Max, n-rules.Max)
	}
}}

// Length counts the words of a Markdown text, each Chinese or Japanese character as one.
// Punctuation, front matter, code blocks, comments, link targets and markup do not count.
func Length(text string) int { return parse(text).length() }

func (d *document) length() int {
	n := len(d.words())
	for _, markup := range [...]string{"[^", "[x] ", "[X] ", "[!"} { // a footnote, a ticked box, an alert
		n -= strings.Count(d.Plain, markup)
	}
	return max(n, 0)
}
