package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"batchwright/internal/input/config"
	"batchwright/internal/input/sheet"
	"batchwright/internal/storage/durable"
	"batchwright/internal/text/chars"
	"batchwright/internal/topic"
)

// Sheets knows the workspace's other sheets, by the records that name them. It reads each when it is first needed.
type Sheets struct {
	in     *Inputs
	store  *Store
	others []string
	rows   map[string]sheetRows
}

type sheetRows struct {
	byPath map[string]*sheet.Topic
	err    error
}

// Others names the sheets, apart from the open one, that runs have worked on and that still exist.
func (s *Sheets) Others() []string {
	if s.others != nil {
		return s.others
	}
	named := map[string]bool{}
	for _, r := range s.store.Records() {
		named[r.Identity.Sheet] = true
	}
	s.others = []string{}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if name != "" && name != s.in.SheetName && durable.Exists(absoluteName(s.in.Config, name)) {
			s.others = append(s.others, name)
		}
	}
	return s.others
}

// OtherFiles is Others, by absolute names.
func (s *Sheets) OtherFiles() (files []string) {
	for _, name := range s.Others() {
		files = append(files, absoluteName(s.in.Config, name))
	}
	return files
}

// readOtherSheet reads a sheet for its rows and their paths, and asks for no front matter.
func readOtherSheet(cfg *config.Config, name string) (*sheet.Sheet, error) {
	return sheet.Read(absoluteName(cfg, name), sheet.Options{Encoding: cfg.Encoding, Path: cfg.Path})
}

func (s *Sheets) read(name string) sheetRows {
	if rows, known := s.rows[name]; known {
		return rows
	}
	rows := sheetRows{byPath: map[string]*sheet.Topic{}}
	other, err := readOtherSheet(s.in.Config, name)
	switch {
	case err == nil:
		for i := range other.Topics {
			rows.byPath[other.Topics[i].Path] = &other.Topics[i]
		}
	case !errors.Is(err, fs.ErrNotExist):
		rows.err = err
	}
	s.rows[name] = rows
	return rows
}

// Hold reports whether another sheet has a row for the path. A sheet that cannot be read keeps the pages that it had.
func (s *Sheets) Hold(path string) bool {
	r := s.store.Records()[path]
	return slices.ContainsFunc(s.Others(), func(name string) bool {
		rows := s.read(name)
		return rows.byPath[path] != nil || rows.err != nil && r != nil && r.Identity.Sheet == name
	})
}

// PagesWithoutRows returns the records of published pages that are still on disk, and in no sheet.
func (s *Sheets) PagesWithoutRows() []*topic.Record {
	var records []*topic.Record
	for path, r := range s.store.Records() {
		if r.Published != nil && s.in.AtPath(path) == nil && !s.Hold(path) && s.store.output.Exists(path) {
			records = append(records, r)
		}
	}
	slices.SortFunc(records, func(a, b *topic.Record) int { return strings.Compare(a.Path, b.Path) })
	return records
}

// refuseOtherSheetsPaths fails for each row that would take over the article of another sheet's different topic.
func refuseOtherSheetsPaths(w *Workspace) error {
	var problems []error
	for _, t := range w.Topics {
		owner := t.Identity.Sheet
		if owner == "" || owner == w.SheetName || len(problems) == maxProblems {
			continue
		}
		rows := w.Sheets.read(owner)
		theirs := rows.byPath[t.Path]
		switch {
		case rows.err != nil && t.Identity.Title != "" && chars.OneLine(t.Identity.Title) != chars.OneLine(t.Row.Title):
			problems = append(problems, fmt.Errorf("%s: row %d: %s belongs to %s, which cannot be read; "+
				"mend or remove that sheet",
				w.SheetName, t.Row.Row, t.Path, owner))
		case theirs != nil && chars.OneLine(theirs.Title) != chars.OneLine(t.Row.Title):
			problems = append(problems, fmt.Errorf("%s: row %d: %s is the path of %q in %s, row %d; give this row "+
				"another slug, or the same title, or remove that row",
				w.SheetName, t.Row.Row, t.Path, theirs.Title, owner, theirs.Row))
		}
	}
	return errors.Join(problems...)
}
