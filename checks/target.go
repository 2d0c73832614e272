package checks

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/prose"
)

// Links finds and rewrites the links of a site's pages.
type Links struct{ *Site }

// Links returns the site's means to rewrite links.
func (s *Site) Links() Links { return Links{s} }

// A target is the address of a link, at the very place where the source spells it. That is not always at the link:
// the target of a reference link stands in its definition.
type target struct {
	span            // without its quotes or angle brackets
	whole    span   // the definition, the attribute or the shortcode
	label    string // of a definition
	ref      bool   // it is the argument of Hugo's ref or relref
	language string // that a ref names
}

var (
	// Each of these captures the target in one of its groups.
	inlineTarget = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\]\(\s*(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))`)
	})
	definedTarget = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[ \t>]*\[[^\]^][^\]]*\]:\s*(?:<([^<>\n]+)>|(\S+)).*\n?`)
	})
	attributeTarget = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\s(?:href|src|link)\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s"'>]+))`)
	})
	refTarget = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{[<%]\s*(?:rel)?ref\s+(?:[^}]*?path=)?` +
			"(?:\"([^\"]+)\"|`([^`]+)`|([^\\s\"`>%]+))" + `[^}]*\}\}`)
	})
	refLanguage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\slang="?([\w-]+)`) })
)

func matchTargets(pattern *regexp.Regexp, source string, from int) (targets []target) {
	for _, m := range pattern.FindAllStringSubmatchIndex(source[from:], -1) {
		group := 2 + slices.IndexFunc(m[2:], func(offset int) bool { return offset >= 0 })
		targets = append(targets, target{
			span:  span{Start: from + m[group], End: from + m[group+1]},
			whole: span{Start: from + m[0], End: from + m[1]},
		})
	}
	return targets
}

// findTargets lists the targets of a page in their order. Code and comments hold no links, except that Hugo
// follows a ref wherever it stands.
func findTargets(d *prose.Document) []target {
	targets := matchTargets(inlineTarget(), d.Source, d.BodyStart)
	for _, t := range matchTargets(definedTarget(), d.Source, d.BodyStart) {
		label, _, _ := strings.Cut(strings.TrimLeft(t.whole.Of(d.Source), " \t>["), "]")
		t.label = foldLabel(label)
		targets = append(targets, t)
	}
	for _, t := range matchTargets(attributeTarget(), d.Source, d.BodyStart) {
		if !prose.Within(d.TextRuns, t.Start) || prose.Within(d.Templates, t.Start) {
			targets = append(targets, t)
		}
	}
	targets = slices.DeleteFunc(targets, func(t target) bool {
		return prose.Within(d.Code, t.Start) || prose.Within(d.Comments, t.Start)
	})
	for _, t := range matchTargets(refTarget(), d.Source, d.BodyStart) {
		t.ref = true
		if named := refLanguage().FindStringSubmatch(t.whole.Of(d.Source)); named != nil {
			t.language = named[1]
		}
		targets = append(targets, t)
	}
	slices.SortStableFunc(targets, func(a, b target) int { return a.Start - b.Start })
	return targets
}

func foldLabel(label string) string { return strings.ToLower(chars.OneLine(label)) }

// pathSpan is the part of the target that names a file: without a query, a fragment or Zola's @.
func (t target) pathSpan(source string) span {
	at := t.span
	if end := strings.IndexAny(at.Of(source), "#?"); end >= 0 {
		at.End = at.Start + end
	}
	if strings.HasPrefix(at.Of(source), "@/") {
		at.Start++
	}
	return at
}

// follow returns the path of the file that a target on the page at from leads to, or "".
func (s Links) follow(from, source string, t target) string {
	address := t.pathSpan(source).Of(source)
	if address == "" || isExternal(address) {
		return ""
	}
	if t.language != "" {
		from = s.inLanguage(from, t.language)
	}
	file := s.resolve(from, decode(address), t.ref).file
	if file == "" {
		return ""
	}
	// A bare name may be that of a page in each language, and Hugo takes the one in the linking page's.
	own, theirs := s.languageRoot(path.Join(s.root, from)), s.languageRoot(file)
	if twin := own + strings.TrimPrefix(file, theirs); !strings.Contains(address, "/") && s.kindOf(twin) == fileEntry {
		file = twin
	}
	return s.relative(file)
}

// inLanguage returns the path that a page would have in another language.
func (s Links) inLanguage(from, language string) string {
	page := path.Join(s.root, from)
	if home := s.languageRoot(page); home != s.layout().content {
		return s.relative(path.Join(path.Dir(home), language, strings.TrimPrefix(page, home)))
	}
	return path.Join(path.Dir(from), stemOf(from)+"."+language+path.Ext(from))
}

// LinkedFiles returns the paths of the files that the page at from links to, images included.
func (s Links) LinkedFiles(from, text string) (files []string) {
	for _, t := range findTargets(prose.Parse(text)) {
		if file := s.follow(from, text, t); file != "" {
			files = append(files, file)
		}
	}
	return files
}

// Pages lists the site's Markdown files by their paths from its root. Where that root is only a section of a
// generator's site, the other sections are listed too, with paths that begin with "..".
func (s Links) Pages() (pages []string, err error) {
	dir := s.root
	if content := s.layout().content; s.layout().generator != noGenerator && strings.HasPrefix(s.root, content+"/") {
		dir = content
	}
	if !isDir(dir) {
		return nil, nil
	}
	err = walkPages(filepath.FromSlash(dir), func(name string, entry fs.DirEntry) error {
		if entry.Type().IsRegular() {
			pages = append(pages, s.relative(filepath.ToSlash(name)))
		}
		return nil
	})
	return pages, err
}

// A replacement puts text in the place of a span of the source.
type replacement struct {
	span
	text string
}

// replaceAll makes the replacements. Of two that overlap, it makes the one that starts first.
func replaceAll(source string, replacements []replacement) string {
	slices.SortStableFunc(replacements, func(a, b replacement) int { return a.Start - b.Start })
	var out strings.Builder
	copied := 0
	for _, r := range replacements {
		if r.Start >= copied {
			out.WriteString(source[copied:r.Start] + r.text)
			copied = r.End
		}
	}
	return out.String() + source[copied:]
}
