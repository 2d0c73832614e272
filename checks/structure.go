package checks

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/prose"
)

var structureCheck = check{name: "structure", run: func(p *pageChecker) {
	if strings.TrimSpace(strings.TrimPrefix(p.Source, prose.BOM)) == "" {
		if p.page.Topic || !IsSectionPage(p.page.Path) { // an empty _index.md declares a section
			p.reportSource(Error, wholePage, "the file is empty; write the article, or remove the file")
		}
		return
	}
	if p.page.Topic && len(p.Blocks) == 0 {
		p.reportSource(Error, wholePage, "the article has no text; write it")
	}
	p.checkFrontMatter()
	p.checkBold()
	p.checkMDX()
	for _, want := range p.page.Rules.Headings {
		title := bareTitle(string(phraseOf(want)))
		if !slices.ContainsFunc(p.Blocks, func(b prose.Block) bool {
			return b.Kind == prose.HeadingBlock && bareTitle(strings.ToLower(b.Of(p.Plain))) == title
		}) {
			p.reportSource(Error, wholePage, "the heading %q is missing; add a section with that heading", want)
		}
	}
	for _, passage := range p.missingPassages {
		p.reportSource(Error, wholePage, "a required passage is missing; add it word for word: %s",
			chars.OneLine(passage))
	}
}}

var (
	frontMatterStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(---|\+\+\+)\s*\n[\w-]+ ?[:=]`)
	})
	titleNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d+(\.\d+)*[.)、 ]|[一二三四五六七八九十]+[、.)]) ?`)
	})
)

func (p *pageChecker) checkFrontMatter() {
	text := strings.TrimPrefix(p.Source, prose.BOM)
	opens := (strings.HasPrefix(text, "---") || strings.HasPrefix(text, "+++")) &&
		frontMatterStart().MatchString(clip(text, 200))
	if opens && p.BodyStart <= len(prose.BOM) {
		p.reportSource(Error, wholePage, "the front matter is never closed; end it with a line of %s", text[:3])
		return
	}
	fields, err := prose.ReadFields(p.Source)
	if broken, ok := errors.AsType[*prose.FrontMatterError](err); ok {
		at := p.LineStart(broken.Line)
		// A page may also open with a rule, and have another further down.
		doubt := !opens && len(p.page.Rules.FrontMatter) == 0 && !strings.Contains(p.Source[:p.BodyStart], "title")
		p.reportSource(errorUnless(doubt), span{Start: at, End: at},
			"the front matter is broken: %s; mend it, and quote any value that holds a colon", broken.Reason)
		return
	}
	for _, key := range p.page.Rules.FrontMatter {
		if !fields.Has(key) {
			p.reportSource(Error, wholePage, "the front matter lacks %q; add the key, with a value", key)
		}
	}
	for _, breach := range p.page.Rules.BrokenLimits(fields) {
		p.reportSource(Error, wholePage, "%s", breach)
	}
}

// bareTitle is a heading without its number, and without marks or emoji at its ends.
func bareTitle(title string) string {
	decoration := func(r rune) bool { return !chars.InWord(r) && !chars.IsCJK(r) }
	title = strings.TrimFunc(title, decoration)
	return strings.ReplaceAll(title[len(titleNumber().FindString(title)):], " ", "")
}
