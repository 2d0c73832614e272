package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"batchwright/internal/input/sheet"
	"batchwright/internal/storage/durable"
)

// This file has what a rename and a removal both do to a topic's rows and files.

// allSheets returns the open sheet, and then the workspace's others.
func allSheets(w *Workspace) ([]*sheet.Sheet, error) {
	sheets := []*sheet.Sheet{w.Sheet}
	names := slices.Clone(w.Sheets.Others())
	if configured := w.Display(w.Config.Topics); configured != w.SheetName && durable.Exists(w.Config.Topics) {
		names = append(names, configured)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		other, err := readOtherSheet(w.Config, name)
		if err != nil {
			return nil, fmt.Errorf("%w\nthat sheet may have the same row, so mend it first", err)
		}
		sheets = append(sheets, other)
	}
	return sheets, nil
}

func rowAt(rows []sheet.Topic, path string) int {
	return slices.IndexFunc(rows, func(row sheet.Topic) bool { return row.Path == path })
}

// editSheet works out an edit of one of the workspace's sheets.
func editSheet(w *Workspace, s *sheet.Sheet, e sheet.Edit) (sheet.Edited, error) {
	options := w.SheetOptions()
	if s != w.Sheet {
		options.FrontMatter = nil
	}
	edited, err := s.Edit(e, options)
	if err != nil {
		return edited, fmt.Errorf("nothing was changed, since the sheet would be left with this problem:\n%w", err)
	}
	return edited, nil
}

// refuseQueued fails if an answer for one of the topics is still to come from a provider's queue.
func refuseQueued(w *Workspace, topics ...*Topic) error {
	lines, err := w.Store.Ledger.Queue.Lines()
	for t := range w.Store.Orders(lines) {
		if slices.Contains(topics, t) {
			return fmt.Errorf("%s has a turn in a provider's queue; "+
				"collect it with `batch run`, or `batch cancel` it", t.Name)
		}
	}
	return err
}

// ownsPath reports whether what stands at the topic's path, if anything, is its article and not a stranger's file.
func ownsPath(t *Topic) bool {
	_, obstructed := t.Obstruction()
	return !obstructed || t.OldPath != "" && !t.OnDisk()
}

// bundleOf returns the paths of the files that belong to a topic: its page and, if its slug names the page's folder,
// all that is in the folder. That is unless another topic uses the folder, and is not among those that go together.
func bundleOf(w *Workspace, t *Topic, together ...*Topic) ([]string, error) {
	if !ownsPath(t) {
		return nil, nil
	}
	paths := []string{t.Path}
	folder := path.Dir(t.Path)
	if !strings.Contains(strings.ToLower(path.Dir(w.Config.Path)), "{slug}") || !w.Output.Exists(folder) {
		return paths, nil
	}
	for other := range w.Store.Records() {
		if other == t.Path || !strings.HasPrefix(other, folder+"/") {
			continue
		}
		inUse := w.AtPath(other) != nil || w.Sheets.Hold(other)
		if inUse && !slices.Contains(together, w.AtPath(other)) {
			return paths, nil
		}
	}
	err := fs.WalkDir(os.DirFS(w.Config.Output), folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != t.Path {
			paths = append(paths, name)
		}
		return err
	})
	return paths, err
}

// namesOf returns the names by which a link may call the topic's page.
func namesOf(t *Topic) []string {
	name, _, _ := strings.Cut(path.Base(t.Path), ".")
	if strings.Contains(t.Path, t.Row.Slug) {
		return []string{t.Row.Slug}
	}
	return []string{t.Row.Slug, name, path.Base(path.Dir(t.Path))}
}
