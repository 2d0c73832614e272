// Package checks holds the mechanical checks of a Markdown article. A page is parsed once,
// by package prose, and each check reads the parts that it needs. An error blocks publishing,
// so a check that is in doubt reports a lead, which a reviewer or a person then answers.
package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"batchwright/internal/text/prose"
)

// Version is part of the key under which results are cached. It changes when a check does.
const Version = "2"

// MaxArticle is the size in bytes past which a page gets an error and is not read.
const MaxArticle = prose.MaxSize

// A Severity says whether a finding blocks publishing.
type Severity string

// An Error blocks publishing. A Lead is a doubt, which a reviewer or a person settles.
const (
	Error Severity = "error"
	Lead  Severity = "lead"
	off   Severity = "off"
)

// A Finding is an error or a lead from one check. Line and Column count from 1, in characters.
type Finding struct {
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Check    string   `json:"check"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Quote    string   `json:"quote,omitempty"` // the offending words, as in the source
}

func (f Finding) String() string {
	return fmt.Sprintf("%s:%d:%d: %s [%s %s]", printable(f.Path), f.Line, f.Column, f.Message, f.Check, f.Severity)
}

// A Card is a fact card as the checks see it.
type Card struct {
	Name, Text string
	Wrong      []string
}

// A Page is a text to check, with its rules and cards.
type Page struct {
	Path  string // relative to the site's root, slash-separated
	Text  string
	Rules Rules
	Topic bool // a row of the sheet: only then do figure and fact apply
	Cards []Card
	Given string // the text of the topic's row; the article may use its figures without a card

	// ErrorsOnly skips the checks that could report nothing but leads.
	ErrorsOnly bool

	// ByAgent says that an agent wrote or edited Text. Then only the waivers that are also
	// in Before count, and any other is an error that no setting or waiver removes.
	ByAgent bool
	Before  string // the text as a person last had it
}

// A Report is the result of checking one page.
type Report struct {
	Length   int
	Short    bool // the length check found an error: the text is under the minimum
	Findings []Finding
	Links    []string // the pages of the site that it links to, written or planned
	Sketch   []byte   // for DuplicateIndex; nil for a text too short to compare
}

// Errors returns the findings that block publishing.
func (r Report) Errors() []Finding { return r.withSeverity(Error) }

// Leads returns the findings that a reviewer or a person must settle.
func (r Report) Leads() []Finding { return r.withSeverity(Lead) }

func (r Report) withSeverity(s Severity) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != s })
}

// A check is one test of a page.
type check struct {
	name string
	// leadsOnly marks a check that reports nothing but leads. The setting "error" turns those into errors,
	// whereas the leads of any other check are doubts and stay leads.
	leadsOnly bool
	run       func(*pageChecker) // nil for a check that compares pages with each other
}

var allChecks = []*check{
	&lengthCheck, &structureCheck, &truncatedCheck, &leftoverCheck, &repetitionCheck, &languageCheck,
	&bannedCheck, &factCheck, &linkCheck, &duplicateCheck, &orphanCheck, &figureCheck,
}

// Names lists the checks.
func Names() []string {
	names := make([]string, len(allChecks))
	for i, c := range allChecks {
		names[i] = c.name
	}
	return names
}

// Inspect runs every check but duplicate and orphan. The page need not be on disk.
// With a nil site, only links within the page are followed.
func Inspect(page Page, site *Site) Report {
	p := inspect(page, site)
	p.result.Links = slices.DeleteFunc(p.linked, func(path string) bool {
		return !site.isPlanned(path) && (!IsMarkdown(path) || !filepath.IsLocal(path))
	})
	return p.result
}

func inspect(page Page, site *Site) *pageChecker {
	p := newPageChecker(page, site)
	if p.Problem != "" {
		p.reportUnwaivable(&structureCheck, span{Start: p.ProblemAt, End: p.ProblemAt}, p.Problem)
		return p
	}
	p.result.Length = p.length()
	p.result.Sketch = sketch(p.document)
	p.checkWaivers()
	for _, c := range allChecks {
		needless := page.ErrorsOnly && c.leadsOnly && p.setting(c) != Error
		if c.run != nil && p.setting(c) != off && !needless {
			p.running = c
			c.run(p)
		}
	}
	sortFindings(p.result.Findings)
	return p
}

func sortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column)
	})
}
