package checks

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"sync"
)

// hugoLinkSettings matches the settings with which Hugo may turn a link to a file into the page's address: its own
// hook for links, several languages, for which it uses that hook unasked, and modules, which may bring another.
var hugoLinkSettings = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)useEmbedded\W+(always|fallback)|enableDefault\W+true|\blanguages\b|\bimports\b`)
})

// LeavesFileLinksDead reports whether the site is one of Hugo's that serves a link to a Markdown file as it is written.
func (s *Site) LeavesFileLinksDead() bool {
	l := s.layout()
	if l.generator != hugo {
		return false
	}
	find := func(patterns ...string) (names []string) {
		for _, pattern := range patterns {
			found, _ := fs.Glob(os.DirFS(filepath.FromSlash(l.top)), pattern) // the patterns are well formed
			names = append(names, found...)
		}
		return names
	}
	for _, name := range find("hugo.*", "config.*", "config/*/*.*") {
		settings, _ := readPage(path.Join(l.top, name)) // settings that cannot be read switch nothing on
		if hugoLinkSettings().MatchString(name + " " + settings) {
			return false
		}
	}
	const hook = "_markup/render-link*"
	found := find("go.mod", "layouts/"+hook, "layouts/*/"+hook, "themes/*/layouts/"+hook, "themes/*/layouts/*/"+hook)
	return len(found) == 0
}

// LinksToFile reports whether a text has a link to one of the site's Markdown files.
func LinksToFile(text string) bool { return fileLink().MatchString(text) }

var fileLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\]\(<?[^\s:(){]+\.md[#>) ]`) })
