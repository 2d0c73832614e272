package checks

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"batchwright/internal/text/chars"
)

// checkMDX finds a < or a { that stops an MDX page from building. MDX reads the first as the start of a tag, and the
// second as JavaScript.
func (p *pageChecker) checkMDX() {
	if isMDX(p.page.Path) || p.page.Topic && p.site.layout().readsMarkdownAsMDX {
		s := mdxScanner{pageChecker: p, names: map[string]bool{}, tagsFound: map[string]bool{}}
		s.scan()
	}
}

// An mdxScanner reads the source itself, since MDX and Markdown disagree on what is code: in MDX a fence may be
// indented or stand inside a tag. Its skip methods take an offset, and return the offset after what stands there.
type mdxScanner struct {
	*pageChecker
	names     map[string]bool // the words in the page's imports and exports
	tagsFound map[string]bool // by the start of a tag, whether the page has it
	// searchedInVain counts the bytes that were searched for an end that is not there.
	searchedInVain int
}

// maxVainSearch ends the scan of a page with many faults, and so keeps its time linear.
const maxVainSearch = 20 * MaxArticle

var (
	mdxTagName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^</?(\pL[\pL\pN_.:-]*)?(?:[\s>]|/>)`) })
)

func (s *mdxScanner) scan() {
	for i := s.BodyStart; i < len(s.Source) && s.searchedInVain < maxVainSearch; {
		if i == s.BodyStart || s.Source[i-1] == '\n' {
			if end := s.skipBlock(i); end > i {
				i = end
				continue
			}
		}
		switch s.Source[i] {
		case '\\':
			i += 2
		case '`':
			i = s.skipPair(i)
		case '$':
			i = s.skipMath(i)
		case ']':
			i = s.skipTarget(i)
		case '<':
			i = s.skipTag(i)
		case '{':
			i = s.skipExpression(i)
		default:
			i++
		}
	}
}

// skipBlock skips a fenced block, a script, a directive's line or a link's definition that starts on this line.
func (s *mdxScanner) skipBlock(i int) int {
	line, rest, _ := strings.Cut(s.Source[i:], "\n")
	text := strings.TrimLeft(line, " \t>-*+0123456789.")
	fence, info := splitFence(text)
	switch {
	case fence != "" && !strings.Contains(info, "```"):
		end := i + len(line) + 1
		for line := range strings.Lines(rest) {
			end += len(line)
			closing, info := splitFence(strings.TrimLeft(line, " \t>"))
			if strings.HasPrefix(closing, fence) && info == "" {
				break
			}
		}
		return end
	case strings.HasPrefix(line, "import "), strings.HasPrefix(line, "export "):
		return s.skipScript(i)
	case strings.HasPrefix(text, "::"), strings.HasPrefix(text, "[") && strings.Contains(text, "]: ") && text[1] != '^':
		return i + len(line)
	}
	return i
}

// skipScript skips an import or an export, which ends at the first blank line outside its brackets.
func (s *mdxScanner) skipScript(i int) int {
	depth := 0
	for line := range strings.Lines(s.Source[i:]) {
		if depth <= 0 && strings.TrimSpace(line) == "" {
			break
		}
		depth += strings.Count(line, "{") + strings.Count(line, "(") + strings.Count(line, "[")
		depth -= strings.Count(line, "}") + strings.Count(line, ")") + strings.Count(line, "]")
		i += len(line)
	}
	return i
}

// skipPair skips from a run of marks to the next run of that length in the paragraph, or only the run if there is none.
func (s *mdxScanner) skipPair(i int) int {
	start := len(s.Source) - len(strings.TrimLeft(s.Source[i:], s.Source[i:i+1]))
	mark := s.Source[i:start]
	paragraph, _, _ := strings.Cut(s.Source[start:min(len(s.Source), start+10*nearby)], "\n\n")
	for j := range chars.Occurrences(paragraph, mark) {
		if !strings.HasSuffix(paragraph[:j], mark[:1]) && !strings.HasPrefix(paragraph[j+len(mark):], mark[:1]) {
			return start + j + len(mark)
		}
	}
	return start
}

// skipMath skips a formula, for which most sites have a plugin, but not the text between two prices.
func (s *mdxScanner) skipMath(i int) int {
	if strings.HasPrefix(s.Source[i:], "$$") {
		return s.skipPair(i)
	}
	end := s.skipPair(i)
	if end-i < len("$x$") || s.Source[i+1] == ' ' || s.Source[end-2] == ' ' || chars.IsDigit(chars.First(s.Source[end:])) ||
		strings.ContainsAny(s.Source[i:end], "`\n") {
		return i + 1
	}
	return end
}

// skipTarget skips the target of a link.
func (s *mdxScanner) skipTarget(i int) int {
	if strings.HasPrefix(s.Source[i:], "](") {
		n := strings.IndexAny(s.Source[i:], ")\n")
		if n < 0 {
			return len(s.Source)
		}
		return i + n
	}
	return i + 1
}

func (s *mdxScanner) skipTag(i int) int {
	text := s.Source[i:]
	if len(text) > 1 && unicode.IsSpace(rune(text[1])) {
		return i + 1
	}
	if strings.HasPrefix(text, "<!--") {
		if s.site.layout().generator != docusaurus { // which takes HTML comments out first
			s.reportSource(errorUnless(!s.page.Topic), span{Start: i, End: i + len("<!--")},
				"MDX has no HTML comments; write {/* … */}, or remove the comment")
		}
		return i + indexOrEnd(text, "-->")
	}
	match := mdxTagName().FindStringSubmatch(clip(text, 100))
	end := 0
	if match != nil {
		end = endOfScript(text, '>')
	}
	if end == 0 {
		s.reportBare(Error, i, "the start of a tag")
		return i + 1
	}
	name := match[1]
	partner := "</" + name
	if text[1] == '/' {
		partner = "<" + name
	}
	if name != "" && text[end-2] != '/' && !s.holds(partner) {
		s.reportSource(Error, span{Start: i, End: i + end},
			`MDX reads %s as a tag that lacks its other half; add that, write \< or put it in backticks`,
			excerpt(text[:end]))
	}
	return i + end
}

// holds reports whether the page has a tag that starts so.
func (s *mdxScanner) holds(tag string) bool {
	found, known := s.tagsFound[tag]
	if !known {
		found = strings.Contains(s.Source, tag)
		s.tagsFound[tag] = found
		if !found {
			s.searchedInVain += len(s.Source)
		}
	}
	return found
}

func (s *mdxScanner) reportBare(severity Severity, i int, readAs string) {
	s.searchedInVain += len(s.Source) - i
	line, _, _ := strings.Cut(clip(s.Source[i:], 20), "\n")
	s.reportSource(severity, span{Start: i, End: i + len(line)},
		`MDX reads the %c in %s as %s, so the page will not build; write \%[1]c or put it in backticks`,
		s.Source[i], excerpt(line), readAs)
}

func indexOrEnd(text, part string) int {
	before, _, _ := strings.Cut(text, part)
	return len(before)
}
