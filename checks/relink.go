package checks

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"batchwright/internal/text/prose"
)

// A Renaming gives a page another slug. Its paths are relative to the site's root.
type Renaming struct {
	Page             string
	OldSlug, NewSlug string
	Moves            map[string]string // the new path of the page, and of each file of its bundle
	KeepsAddress     bool              // the page's front matter fixes its address
}

// Relink corrects the links of the page at from for a renaming that is yet to be made. Each link keeps its style.
func (s Links) Relink(from, text string, r Renaming) string {
	var replacements []replacement
	for _, t := range findTargets(prose.Parse(text)) {
		file := s.follow(from, text, t)
		if file == "" || r.Moves[file] == "" && r.Moves[from] == "" {
			continue
		}
		at := t.pathSpan(text)
		old := decode(at.Of(text))
		if file == r.Page && r.KeepsAddress && !t.ref && isAddress(old) {
			continue
		}
		address, isRelative := s.relinkRelative(from, old, file, r)
		if !isRelative {
			address = s.relinkByName(old, file, t.ref, r)
		}
		if address == old {
			continue
		}
		if !t.ref {
			address = escapeLike(at.Of(text), address)
		}
		replacements = append(replacements, replacement{at, address})
	}
	return replaceAll(text, replacements)
}

// relinkRelative corrects an address that leads from the page's folder to the file. It reports false for any other.
func (s Links) relinkRelative(from, address, file string, r Renaming) (string, bool) {
	if strings.HasPrefix(address, "/") {
		return "", false
	}
	page, newPage := path.Join(s.root, from), path.Join(s.root, cmp.Or(r.Moves[from], from))
	oldFile, newFile := path.Join(s.root, file), path.Join(s.root, cmp.Or(r.Moves[file], file))
	servedAs := func(page string) string { return path.Join(path.Dir(page), stemOf(page)) }
	for _, folderOf := range []func(string) string{path.Dir, servedAs} {
		place := path.Join(folderOf(page), address)
		if s.pageAt(place, page, true) != oldFile {
			continue
		}
		// The address may leave out how the file's name ends, so only what comes before that is exchanged.
		oldStart, newStart := withoutCommonEnd(oldFile, newFile)
		rest, ok := strings.CutPrefix(place, oldStart)
		if !ok || path.Join(folderOf(newPage), address) == newStart+rest {
			return address, true
		}
		relative, err := filepath.Rel(folderOf(newPage), newStart+rest)
		relative = filepath.ToSlash(relative)
		if strings.HasPrefix(address, "./") && !strings.HasPrefix(relative, ".") {
			relative = "./" + relative
		}
		if strings.HasSuffix(address, "/") {
			relative += "/"
		}
		return relative, err == nil
	}
	return "", false
}

func withoutCommonEnd(a, b string) (string, string) {
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	return a, b
}

// relinkByName corrects an address that the generator looks up, such as /guides/old/, by exchanging the name in it.
// An address without that name, such as an alias, still leads to the page.
func (s Links) relinkByName(address, file string, ref bool, r Renaming) string {
	if r.Moves[file] == "" {
		return address
	}
	name := ""
	if file != r.Page { // a file of the bundle keeps its own name
		address, name = path.Split(address)
	}
	oldName, newName := differingNames(file, r.Moves[file])
	oldAndNew := [][2]string{{oldName, newName}, {r.OldSlug, r.NewSlug}, {path.Base(oldName), path.Base(newName)}}
	for _, names := range oldAndNew {
		spellings := strings.ReplaceAll(regexp.QuoteMeta(names[0]), " ", "[ -]")
		m := regexp.MustCompile(`(?i)^(.*/)?` + spellings + `([./].*)?$`).FindStringSubmatch(address)
		if m == nil || names[0] == names[1] {
			continue
		}
		if s.layout().generator == hugo && !ref && !IsMarkdown(address) {
			names[1] = routeOf(names[1])
		}
		return m[1] + names[1] + m[2] + name
	}
	return address + name
}

// differingNames returns two paths without the folders and the ending that they share.
func differingNames(from, to string) (string, string) {
	for strings.Contains(from, "/") && strings.Contains(to, "/") && path.Base(from) == path.Base(to) {
		from = path.Dir(from)
		to = path.Dir(to)
	}
	for ext := path.Ext(from); ext != "" && ext == path.Ext(to); ext = path.Ext(from) {
		from = strings.TrimSuffix(from, ext)
		to = strings.TrimSuffix(to, ext)
	}
	for {
		fromFolder, fromRest, fromNested := strings.Cut(from, "/")
		toFolder, toRest, toNested := strings.Cut(to, "/")
		if !fromNested || !toNested || fromFolder != toFolder {
			return from, to
		}
		from = fromRest
		to = toRest
	}
}

// escapeLike escapes what would end or break an address, and letters outside ASCII too if the old address did.
func escapeLike(old, address string) string {
	if strings.Contains(strings.ReplaceAll(old, "%20", ""), "%") {
		return (&url.URL{Path: address}).EscapedPath()
	}
	return strings.NewReplacer("%", "%25", " ", "%20", "#", "%23", "(", "%28", ")", "%29", "'", "%27").Replace(address)
}

// RedirectKey returns the key of the front matter under which the site's generator takes a page's old addresses.
// A page that has such a key shows that the site knows it. It returns "" if there is none.
func (s Links) RedirectKey(fields prose.Fields) string {
	l := s.layout()
	jekyll, _ := readPage(path.Join(l.top, "_config.yml")) // most sites have none
	switch {
	case l.generator == hugo, l.usesZolaLinks, fields.Value("aliases") != nil:
		return "aliases"
	case strings.Contains(jekyll, "jekyll-redirect-from"), fields.Value("redirect_from") != nil:
		return "redirect_from"
	}
	return ""
}

// Redirect returns the address of the page at from, as the page at to must list it under RedirectKey.
// A slug, if the front matter has one, stands in for the page's name.
func (s Links) Redirect(from, to, slug string) string {
	l := s.layout()
	page := path.Join(s.root, from)
	address := func(file string) string {
		file = strings.TrimSuffix(strings.TrimPrefix(file, l.content), path.Ext(file))
		if language := path.Ext(file); l.generator == hugo && len(language) > 1 && isLanguageCode(language[1:]) {
			file = "/" + language[1:] + strings.TrimSuffix(file, language)
		}
		if l.generator == hugo {
			return routeOf(file)
		}
		return strings.TrimSuffix(file, "/index")
	}
	old := address(page)
	if slug != "" {
		old = path.Join(path.Dir(old), routeOf(slug))
	}
	first, _, nested := strings.Cut(old[1:], "/")
	if l.generator == hugo && (nested && isLanguageCode(first) || l.rewrites) {
		// The start of the address depends on Hugo's settings and version. An alias that is relative to the
		// page's section does not.
		relative, err := filepath.Rel(path.Dir(address(path.Join(s.root, to))), old)
		if err == nil {
			return "./" + filepath.ToSlash(relative) + "/"
		}
	}
	if l.generator == otherGenerator && !l.usesZolaLinks && stemOf(page) != "index" {
		return old + ".html"
	}
	return old + "/"
}

func isLanguageCode(name string) bool {
	code, _, _ := strings.Cut(name, "-")
	return len(code) == 2 && strings.Trim(code, "abcdefghijklmnopqrstuvwxyz") == ""
}
