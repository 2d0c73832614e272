package checks

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/prose"
)

// maxFindings bounds the errors, and the leads, of one check on one page.
const maxFindings = 200

// wholePage is the place of a finding about a page as a whole.
var wholePage = span{Start: -1, End: -1}

// A pageChecker runs the checks on one page, and collects their findings.
type pageChecker struct {
	*document
	page            Page
	site            *Site
	running         *check // the one that is running
	waivers         []waiver
	missingPassages []string // required passages
	linked          []string // the site's pages that this one links to, sorted
	anchorCache     *anchors // made on demand
	counts          map[findingClass]int
	result          Report
}

// A findingClass is a group of findings that maxFindings bounds.
type findingClass struct {
	check    *check
	severity Severity
}

func newPageChecker(page Page, site *Site) *pageChecker {
	if page.ByAgent { // its review comes next
		return checkerOf(prose.ParseRecent(page.Text), page, site)
	}
	return checkerOf(prose.Parse(page.Text), page, site)
}

func checkerOf(parsed *prose.Document, page Page, site *Site) *pageChecker {
	p := &pageChecker{document: newDocument(parsed), page: page, site: site}
	p.missingPassages = p.setAside(page.Rules.Boilerplate, page.Rules.Required)
	p.waivers = waiversOf(p.document, page)
	return p
}

// setting is the severity that the configuration gives c, or "".
func (p *pageChecker) setting(c *check) Severity {
	if s := Severity(strings.ToLower(p.page.Rules.Severity[c.name])); s == Error || s == Lead || s == off {
		return s
	}
	return ""
}

// errorUnless returns Error, or Lead if there is a doubt.
func errorUnless(doubt bool) Severity {
	if doubt {
		return Lead
	}
	return Error
}

// reportProse reports a finding at a span of the prose.
func (p *pageChecker) reportProse(s Severity, at span, format string, args ...any) {
	p.reportSource(s, p.SourceSpan(at), format, args...)
}

// reportSource reports a finding at a span of the source, unless the check is off, the span is boilerplate or a
// waiver covers it. It returns the severity that the finding got, which is off if it was dropped.
func (p *pageChecker) reportSource(s Severity, at span, format string, args ...any) Severity {
	s = p.severityOf(p.running, s, at)
	if s == off || p.counts[findingClass{p.running, s}] >= maxFindings {
		return off
	}
	p.addFinding(p.running, s, at, fmt.Sprintf(format, args...))
	return s
}

// severityOf applies settings, boilerplate and waivers to the severity of a finding.
func (p *pageChecker) severityOf(c *check, s Severity, at span) Severity {
	switch set := p.setting(c); {
	case set == off, prose.Within(p.boilerplate, at.Start), p.waived(c, at):
		return off
	case set == Lead, set == Error && c.leadsOnly:
		return set
	}
	return s
}

// reportUnwaivable reports an error that no setting or waiver removes.
func (p *pageChecker) reportUnwaivable(c *check, at span, message string) {
	if p.counts[findingClass{c, Error}] < maxFindings {
		p.addFinding(c, Error, at, message)
	}
}

func (p *pageChecker) addFinding(c *check, s Severity, at span, message string) {
	if p.counts == nil {
		p.counts = map[findingClass]int{}
	}
	p.counts[findingClass{c, s}]++
	f := Finding{Path: p.page.Path, Line: 1, Column: 1, Check: c.name, Severity: s, Message: printable(message)}
	if at != wholePage {
		f.Line, f.Column = p.Position(at.Start)
		f.Quote = strings.Clone(clip(at.Of(p.Source), 200))
	}
	p.result.Findings = append(p.result.Findings, f)
}

// quote returns the source of a span of the prose, shortened and in quotation marks, for a message.
func (d *document) quote(at span) string {
	at = d.SourceSpan(at)
	return excerpt(at.Of(d.Source))
}

// excerpt quotes the start of a text on one line.
func excerpt(text string) string {
	short := clip(text, 60)
	if len(short) < len(text) {
		short += "…"
	}
	return `"` + chars.OneLine(short) + `"`
}

// clip returns at most n characters of text.
func clip(text string, n int) string {
	for i := range text {
		n--
		if n < 0 {
			return text[:i]
		}
	}
	return text
}

// printable replaces control characters, so that text from a page cannot send commands to a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return utf8.RuneError
		}
		return r
	}, text)
}
