package workspace

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"batchwright/checks"
	"batchwright/internal/input/sheet"
	"batchwright/internal/storage/durable"
	"batchwright/internal/storage/journal"
	"batchwright/internal/text/prose"
	"batchwright/internal/text/words"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/translation"
)

// RemoveSummary words a removal, as Result.Summary does.
func RemoveSummary(names []string) string { return "Remove " + words.Some(names, maxProblems) }

// Remove takes topics out of the sheets, and moves their files to a folder in StateFolder. Each link to them becomes
// its bare words. It calls no agent.
func Remove(w *Workspace, topics []*Topic) (Result, error) {
	j := &journal.Journal{Summary: RemoveSummary(Names(topics)), Removed: map[string]*topic.Record{}}
	for _, t := range topics {
		j.Removed[t.Path] = t.Record
	}
	if err := refuseQueued(w, topics...); err != nil {
		return Result{}, err
	}
	if err := removeRows(w, j); err != nil {
		return Result{}, err
	}
	if _, err := w.PrepareToWrite(); err != nil { // its notices name copies in .batch/aside, which the manual describes
		return Result{}, err
	}
	var files, names []string
	for _, t := range topics {
		bundle, err := bundleOf(w, t, topics...)
		if err != nil {
			return Result{}, err
		}
		text, err := w.Output.Article(t)
		if err != nil {
			return Result{}, err
		}
		files = append(files, bundle...)
		names = slices.Concat(names, namesOf(t), otherNames(text))
	}
	slices.Sort(files)
	files = slices.Compact(files)
	gone := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !checks.IsMarkdown(file) })

	mentions := mentioning(names...)
	texts := newReviser(w, j, func(path, text string) string {
		if !mentions(text) {
			return text
		}
		return w.Site.Links().Unlink(path, text, gone)
	})
	texts.recheck = true
	for _, t := range topics {
		texts.log(t.Path, history.Removed, j.Summary)
	}
	pages, err := readPages(w, func(path, text string) bool { return !slices.Contains(gone, path) && mentions(text) })
	if err != nil {
		return Result{}, err
	}
	for from, text := range pages { // an image that another page shows stays
		for _, used := range w.Site.Links().LinkedFiles(from, text) {
			files = slices.DeleteFunc(files, func(file string) bool { return file == used && !checks.IsMarkdown(file) })
		}
	}
	if err := keepFiles(w, j, topics, files); err != nil {
		return Result{}, err
	}
	if err := texts.reviseAll(pages); err != nil {
		return Result{}, err
	}
	return perform(w, j, Names(topics)...)
}

// otherNames returns the names that a page's front matter gives it.
func otherNames(page string) (names []string) {
	fields, _ := prose.ReadFields(page) // broken front matter gives none
	for _, key := range slices.Concat(addressKeys, redirectKeys) {
		for _, address := range fields.Strings(key) {
			names = append(names, strings.TrimSuffix(path.Base(address), ".html"))
		}
	}
	return names
}

func removeRows(w *Workspace, j *journal.Journal) error {
	sheets, err := allSheets(w)
	if err != nil {
		return err
	}
	for _, s := range sheets {
		var numbers []int
		for _, row := range s.Topics {
			if j.Removed[row.Path] != nil {
				numbers = append(numbers, row.Row)
			}
		}
		if len(numbers) == 0 {
			continue
		}
		if len(numbers) == len(s.Topics) {
			return fmt.Errorf("%s would have no topic left; add another row first, or delete that sheet", w.Display(s.File))
		}
		originals := translation.Originals(s.Topics)
		for i, row := range s.Topics {
			if at, ok := originals[i]; ok && j.Removed[s.Topics[at].Path] != nil && j.Removed[row.Path] == nil {
				return fmt.Errorf("%s: row %d: %s is a translation of %s; "+
					"remove both together, or clear its translation_of",
					w.Display(s.File), row.Row, row.Path, s.Topics[at].Path)
			}
		}
		edited, err := editSheet(w, s, sheet.Edit{Remove: numbers})
		if err != nil {
			return err
		}
		j.AddSheet(w.Display(s.File), edited.Before, edited.After)
	}
	return nil
}

// keepFiles plans to move these files of the output folder, and the topics' drafts, to a new folder.
func keepFiles(w *Workspace, j *journal.Journal, topics []*Topic, files []string) error {
	name := "removed-" + w.Now().Format("2006-01-02-150405.000")
	keep := func(file, as string) {
		if durable.Exists(file) {
			kept := filepath.Join(StatePath(w.Config, asideFolder), name, filepath.FromSlash(as))
			j.Moves = append(j.Moves, journal.Move{From: w.Display(file), To: w.Display(kept)})
		}
	}
	for _, file := range files {
		keep(w.Output.File(file), file)
	}
	for _, t := range topics {
		keep(w.Drafts.File(t), t.Path+".draft")
		// `batch prune` may drop these from the ledger before the removal is undone.
		hashes := topic.Relinking(t.Record).Texts()
		if t.Published != nil {
			hashes = append(hashes, t.Published.Evidence, t.Published.Original)
			hashes = slices.AppendSeq(hashes, maps.Values(t.Published.Substances()))
		}
		for _, hash := range slices.Compact(hashes) {
			text, err := w.Store.Text(hash)
			if err != nil {
				return err
			}
			j.Texts = append(j.Texts, text)
		}
	}
	j.Texts = slices.DeleteFunc(j.Texts, func(text string) bool { return text == "" })
	return nil
}
