package checks

import (
	"slices"
	"strings"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/prose"
)

const (
	waiverPrefix = "batch:allow"
	maxWaivers   = 1000
)

// A waiver is a comment by which a person turns off a check:
//
//	<!-- batch:allow banned, fact: the reason -->   in or above a paragraph
//	<!-- batch:allow-file link -->                  anywhere in the page
//	{/* batch:allow banned */}                      the same in MDX
type waiver struct {
	span
	text    string
	checks  []string
	covers  span
	byAgent bool // an agent added it, so it does not count
	// approvedText is what the waiver covered when a person last had the page. It keeps an
	// agent from moving a waiver, or writing something new beneath it.
	approvedText string
}

func findWaivers(d *document) (waivers []waiver) {
	for _, c := range slices.Concat(d.Comments, d.mdxComments()) {
		text := strings.TrimPrefix(strings.TrimSuffix(c.Of(d.Source), "-->"), "<!--")
		text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSuffix(text, "*/}"), "{/*"))
		rest, ok := strings.CutPrefix(strings.ToLower(text), waiverPrefix)
		if !ok || len(waivers) == maxWaivers {
			continue
		}
		w := waiver{span: c, text: chars.OneLine(text), covers: span{Start: 0, End: len(d.Source)}}
		rest, ok = strings.CutPrefix(rest, "-file")
		if !ok {
			w.covers = paragraphAround(d.Source, c)
		}
		w.approvedText = d.Source[w.covers.Start:w.covers.End]
		rest, _, _ = strings.Cut(strings.ReplaceAll(strings.TrimLeft(rest, ": "), "：", ":"), ":")
		w.checks = strings.FieldsFunc(rest, func(r rune) bool { return !chars.InWord(r) })
		waivers = append(waivers, w)
	}
	return waivers
}

// mdxComments returns the comments in the form that MDX takes, outside code.
func (d *document) mdxComments() (comments []span) {
	for i := range firstOccurrences(d.Source, "{/*") {
		n := strings.Index(d.Source[i:min(len(d.Source), i+nearby)], "*/}")
		if n > 0 && !prose.Within(d.Code, i) && !prose.Within(d.Comments, i) {
			comments = append(comments, span{Start: i, End: i + n + len("*/}")})
		}
	}
	return comments
}

// paragraphAround returns the lines around a comment, up to a blank line on either side.
// A comment that stands by itself takes the lines that follow.
func paragraphAround(source string, comment span) span {
	s := span{Start: strings.LastIndexByte(source[:comment.Start], '\n') + 1, End: comment.End}
	inline := strings.TrimSpace(source[s.Start:comment.Start]) != ""
	for inline && s.Start > 0 && comment.Start-s.Start < 10*nearby {
		above := strings.LastIndexByte(source[:s.Start-1], '\n') + 1
		if strings.TrimSpace(source[above:s.Start]) == "" {
			break
		}
		s.Start = above
	}
	for line := range strings.Lines(source[comment.End:]) {
		blank := strings.TrimSpace(line) == ""
		if blank && inline && s.End > comment.End || s.End-comment.End > 100*nearby {
			break
		}
		s.End += len(line)
		inline = inline || !blank
	}
	return s
}

// waiversOf returns a page's waivers, and marks those that were not there when a person last had the page.
func waiversOf(d *document, page Page) []waiver {
	waivers := findWaivers(d)
	if !page.ByAgent || len(waivers) == 0 {
		return waivers
	}
	earlier := findWaivers(parse(page.Before))
	for i := range waivers {
		w := &waivers[i]
		j := slices.IndexFunc(earlier, func(e waiver) bool { return e.text == w.text })
		w.byAgent = j < 0
		if !w.byAgent {
			w.approvedText = earlier[j].approvedText
			earlier = slices.Delete(earlier, j, j+1)
		}
	}
	return waivers
}

// waived reports whether a person's waiver covers a finding of c.
func (p *pageChecker) waived(c *check, at span) bool {
	return slices.ContainsFunc(p.waivers, func(w waiver) bool {
		switch {
		case w.byAgent || !slices.Contains(w.checks, c.name):
			return false
		case at == wholePage:
			return true
		}
		return w.covers.Start <= at.Start && at.Start < w.covers.End &&
			(!p.page.ByAgent || strings.Contains(w.approvedText, at.Of(p.Source)))
	})
}

// checkWaivers reports the waivers that an agent added, and those that name no check.
func (p *pageChecker) checkWaivers() {
	p.running = &structureCheck
	for _, w := range p.waivers {
		if w.byAgent {
			p.reportUnwaivable(&leftoverCheck, w.span,
				"only a person may waive a check; remove this comment and mend the text")
		} else if len(w.checks) == 0 || !slices.Contains(Names(), w.checks[0]) {
			p.reportSource(Lead, w.span, "this waiver names no check; use one of %s", strings.Join(Names(), ", "))
		}
	}
}
