package factcards

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"batchwright/internal/input/problem"
	"batchwright/internal/input/suggest"
	"batchwright/internal/input/textfile"
)

// ErrUnknown is the cause when a reference names no card.
var ErrUnknown = errors.New("unknown card")

// maxHints bounds the searches for a nearest name, each of which reads all the names.
const maxHints = 100

// A Folder is a folder of cards, each read when it is first asked for. It is safe for concurrent use.
type Folder struct {
	dir         string
	names       []string
	cards       map[string]func() (*Card, error) // by name
	files       map[string]string                // by name
	byLowerName map[string][]string              // the names, by their lower case
	hints       atomic.Int64
	missing     bool // dir does not exist
}

// Open lists the cards in dir and its subfolders. A missing folder has no cards.
func Open(dir string) (*Folder, error) {
	f := &Folder{dir: dir, cards: map[string]func() (*Card, error){}, byLowerName: map[string][]string{}}
	f.files = map[string]string{}
	if err := f.list(dir, "", map[string]bool{}); err != nil {
		return nil, err
	}
	f.names = slices.Sorted(maps.Keys(f.cards))
	_, err := os.Stat(dir)
	f.missing = errors.Is(err, fs.ErrNotExist)
	return f, nil
}

// list adds the cards under dir. It follows links, but each to a folder only once.
func (f *Folder) list(dir, prefix string, linked map[string]bool) error {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && !info.IsDir() {
		return fmt.Errorf("%s: is not a folder; factcards must name the folder that holds the cards",
			textfile.Name(dir))
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return textfile.Error(dir, err)
	}
	for _, e := range entries {
		file := filepath.Join(dir, e.Name())
		name := prefix + norm.NFC.String(e.Name())
		switch {
		case strings.ContainsAny(e.Name()[:1], ".~#"): // hidden, or an editor's
		case e.IsDir() || e.Type()&fs.ModeSymlink != 0 && isNewFolder(file, dir, linked):
			if err := f.list(file, name+"/", linked); err != nil {
				return err
			}
		case strings.EqualFold(path.Ext(name), ".md"):
			f.add(name[:len(name)-len(".md")], file)
		}
	}
	return nil
}

// isNewFolder reports whether link leads to a folder that is neither above dir nor seen before.
func isNewFolder(link, dir string, seen map[string]bool) bool {
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return false // a broken link leads to no folder
	}
	here, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return false // dir was removed after it was listed
	}
	if rel, err := filepath.Rel(target, here); seen[target] || err == nil && filepath.IsLocal(rel) {
		return false
	}
	seen[target] = true
	info, err := os.Stat(target)
	return err == nil && info.IsDir()
}

func (f *Folder) add(name, file string) {
	if f.cards[name] != nil {
		f.cards[name] = func() (*Card, error) {
			return nil, fmt.Errorf("%s: another file has the same name as a card; rename one", textfile.Name(file))
		}
		return
	}
	f.files[name] = file
	f.byLowerName[strings.ToLower(name)] = append(f.byLowerName[strings.ToLower(name)], name)
	f.cards[name] = sync.OnceValues(func() (*Card, error) {
		text, err := textfile.Read(file, MaxSize)
		if err != nil {
			return nil, err
		}
		return Parse(name, file, text)
	})
}

// Names returns the names of all cards, sorted. One in a subfolder is named as in "sub/x".
func (f *Folder) Names() []string { return slices.Clone(f.names) }

// File returns the file of the card with exactly that name, even if it cannot be parsed, or "" if there is none.
func (f *Folder) File(name string) string { return f.files[name] }

// Card returns the card that ref names: in any case, with or without ".md".
func (f *Folder) Card(ref string) (*Card, error) {
	if load := f.cards[ref]; load != nil {
		return load()
	}
	if f.missing {
		return nil, fmt.Errorf("%s: the folder of cards does not exist, so the card %s cannot be read; "+
			"create the folder, or name the right one under factcards in config.yaml",
			textfile.Name(f.dir), problem.Quote(ref))
	}
	full := strings.TrimPrefix(strings.ReplaceAll(norm.NFC.String(strings.TrimSpace(ref)), `\`, "/"), "./")
	name := full
	if strings.EqualFold(path.Ext(name), ".md") {
		name = name[:len(name)-len(".md")]
	}
	for _, name := range []string{name, full, strings.TrimPrefix(name, filepath.Base(f.dir)+"/")} {
		switch alike := f.byLowerName[strings.ToLower(name)]; {
		case f.cards[name] != nil:
			return f.cards[name]()
		case len(alike) == 1:
			return f.cards[alike[0]]()
		case len(alike) > 1:
			return nil, fmt.Errorf("%w %s: it may be %q or %q; spell it as its file does", ErrUnknown,
				problem.Quote(ref), alike[0], alike[1])
		}
	}
	return nil, fmt.Errorf("%w %s%s", ErrUnknown, problem.Quote(ref), f.advice(name))
}

// advice is the end of the error for an unknown card: what the user may have meant, or can do.
func (f *Folder) advice(name string) string {
	if !filepath.IsLocal(name) {
		return "; a card must lie in " + textfile.Name(f.dir)
	}
	if f.hints.Add(1) <= maxHints {
		if i := slices.IndexFunc(f.names, func(known string) bool {
			return strings.EqualFold(path.Base(known), name)
		}); i >= 0 {
			return fmt.Sprintf("; did you mean %q?", f.names[i])
		}
		if hint := suggest.Hint(name, f.names); hint != "" {
			return hint
		}
	}
	return "; add it to " + textfile.Name(f.dir) + ", or drop the reference"
}
