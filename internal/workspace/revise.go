package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/sync/errgroup"

	"batchwright/checks"
	"batchwright/internal/input/textfile"
	"batchwright/internal/storage/journal"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/translation"
)

// A reviser plans, in a journal, a change to the links of every page and draft, and to the records that name them.
type reviser struct {
	w      *Workspace
	j      *journal.Journal
	revise func(path, text string) string
	moves  map[string]string // new paths, by the old ones
	// recheck has the next run check the revised texts, since their words may no longer fit.
	recheck   bool
	newHashes map[topic.Hash]topic.Hash
}

func newReviser(w *Workspace, j *journal.Journal, revise func(path, text string) string) *reviser {
	j.Sheet = w.SheetName
	j.Records = map[string]*topic.Record{}
	return &reviser{w: w, j: j, revise: revise, newHashes: map[topic.Hash]topic.Hash{}}
}

// log adds an event to the history of the topic at a path.
func (r *reviser) log(path, act, detail string) {
	event := history.Event{At: r.w.Now(), Path: path, Kind: history.PersonEvent, Outcome: act, Detail: detail}
	r.j.Events = append(r.j.Events, event)
}

// mentioning returns a quick test for whether a text may link to a page of one of these names, however it spells that.
func mentioning(names ...string) func(text string) bool {
	separates := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	var spellings [][]string // each is the words of one name
	for _, name := range names {
		words := strings.FieldsFunc(strings.ToLower(name), separates)
		escaped := make([]string, len(words))
		for i, word := range words {
			escaped[i] = strings.ToLower(url.PathEscape(word))
		}
		spellings = append(spellings, words, escaped)
	}
	return func(text string) bool {
		text = strings.ToLower(text)
		return slices.ContainsFunc(spellings, func(words []string) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
		})
	}
}

// readPages returns, by path, the text of each page of the site that is wanted.
func readPages(w *Workspace, wanted func(path, text string) bool) (map[string]string, error) {
	paths, err := w.Site.Links().Pages()
	if err != nil {
		return nil, err
	}
	pages := map[string]string{}
	var mu sync.Mutex
	var readers errgroup.Group
	for share := range slices.Chunk(paths, len(paths)/runtime.GOMAXPROCS(0)+1) {
		readers.Go(func() error {
			for _, path := range share {
				name := w.Output.File(path)
				if isUnder(name, w.Config.Factcards) || name == w.Config.Spec {
					continue
				}
				content, err := textfile.Bytes(name, 20*checks.MaxArticle)
				if err != nil {
					return err
				}
				if text := string(content); wanted(path, text) {
					mu.Lock()
					pages[path] = text
					mu.Unlock()
				}
			}
			return nil
		})
	}
	return pages, readers.Wait()
}

// reviseAll revises these pages, every draft, and every article that a run would restore.
func (r *reviser) reviseAll(pages map[string]string) error {
	paths := slices.Collect(maps.Keys(pages))
	for path, record := range r.w.Store.Records() {
		t := r.w.AtPath(path)
		if record.Draft != nil || r.moves[path] != "" || t != nil && t.Published != nil && !t.OnDisk() {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if r.j.Removed[path] != nil {
			continue
		}
		if err := r.revisePage(path, pages[path]); err != nil {
			return err
		}
	}
	for path, record := range r.w.Store.Records() { // a translation rests on the number of its original's links too
		if p := record.Published; p != nil && r.newHashes[p.Original] != topic.NoText && r.j.Removed[path] == nil {
			r.j.Records[cmp.Or(r.moves[path], path)] = record
		}
	}
	for _, record := range r.j.Records {
		r.substitute(record)
	}
	return nil
}

func (r *reviser) revisePage(path, text string) error {
	newPath := cmp.Or(r.moves[path], path)
	record := r.w.Store.Records()[path]
	t := r.w.AtPath(path)
	changed := false
	if revised := r.reviseText(path, text); revised != text {
		changed = true
		r.j.Edits = append(r.j.Edits, journal.Edit{
			Name:     r.w.Output.Display(newPath),
			Before:   []byte(text),
			After:    []byte(revised),
			ByPerson: t != nil && t.Modified(),
		})
	}
	if record == nil {
		return nil
	}
	draft, err := os.ReadFile(r.w.Drafts.fileAt(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if revised := r.reviseText(path, string(draft)); revised != string(draft) {
		name := r.w.Display(r.w.Drafts.fileAt(newPath))
		r.j.Edits = append(r.j.Edits, journal.Edit{Name: name, Before: draft, After: []byte(revised)})
	}
	for _, hash := range slices.Compact(slices.Sorted(slices.Values(topic.Relinking(record).Texts()))) {
		stored, err := r.w.Store.Text(hash)
		if err != nil {
			return err
		}
		changed = changed || r.newHashes[hash] != topic.NoText
		if stored != text && r.reviseText(path, stored) != stored {
			changed = true
		}
	}
	if changed && r.moves[path] == "" {
		r.log(path, history.Relinked, r.j.Summary)
	}
	if changed || r.moves[path] != "" {
		r.j.Records[newPath] = record
	}
	if changed && r.recheck {
		topic.Relinking(record).RequireChecks()
	}
	return nil
}

// reviseText revises one version of a page, and notes its new hashes.
func (r *reviser) reviseText(path, text string) string {
	if strings.TrimSpace(text) == "" {
		return text
	}
	revised := r.revise(path, text)
	if revised == text {
		return text
	}
	r.j.Texts = append(r.j.Texts, revised)
	r.newHashes[topic.Sum(text)] = topic.Sum(revised)
	r.newHashes[FormOf(text)] = FormOf(revised)
	if r.j.Renamed == nil { // a rename changes no words
		words := translation.WordsOf(revised)
		r.j.Texts = append(r.j.Texts, words)
		r.newHashes[topic.Sum(translation.WordsOf(text))] = topic.Sum(words)
	}
	return revised
}

func (r *reviser) substitute(record *topic.Record) {
	t := r.w.AtPath(record.Path)
	objected := t != nil && t.Modified() && t.Seen.Edit != nil && t.Seen.Edit.ObjectedBy != ""
	topic.Relinking(record).Substitute(r.newHashes)
	if objected {
		topic.Relinking(record).KeepObjection(editInputs(t))
	}
}
