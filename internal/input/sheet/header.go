package sheet

import (
	"cmp"
	"fmt"
	"slices"

	"batchwright/internal/input/problem"
	"batchwright/internal/input/suggest"
	"batchwright/internal/input/textfile"
)

// warnOfHeader says where the header was a guess, or where rows above it seem to be topics.
func (s *Sheet) warnOfHeader() {
	name := textfile.Name(s.File)
	if h := s.header; h.standIn {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s: has no column named title, so the column %s gives the titles; "+
			"rename it, or add one", name, problem.Quote(h.names[slices.Index(h.roles, title)])))
	}
	// A heading or a note above the header is normal. Rows under an earlier header, or as full as the header, are not.
	width := len(slices.DeleteFunc(slices.Clone(s.header.roles), func(r role) bool { return r == ignored }))
	underHeader := false
	for r := range s.rows {
		if r.number >= s.header.row {
			return
		}
		filled := len(slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return clean(cell) == "" }))
		if filled > 0 && (underHeader || filled >= max(width, 2)) {
			s.Warnings = append(s.Warnings, fmt.Sprintf(
				"%s: row %d is not read, nor any other above the header in row %d; "+
					"if they are topics, move them below it", name, r.number, s.header.row))
			return
		}
		underHeader = underHeader || newHeader(r.number, r.cells).rank() > 0
	}
}

// checkColumns checks the header by itself and against the options, and returns the path's template.
func (s *Sheet) checkColumns(o Options) (template, error) {
	var problems problem.List
	name := textfile.Name(s.File)
	h := s.header
	seen := map[string]bool{}
	for i, column := range h.names {
		key := cmp.Or(normalize(column), column)
		if seen[key] && h.roles[i].isInput() {
			problems.Addf("%s: row %d: two columns are named %s; rename one", name, h.row, problem.Quote(column))
		}
		seen[key] = true
		meant, ok := suggest.Nearest(key,
			[]string{"slug", "cards", "brief", "language", "min_length", "max_length", "risk"})
		if ok && h.roles[i] == other && !h.has(meant) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s: the column %s is only passed on as text; did you mean %q?",
				name, problem.Quote(column), meant))
		}
	}
	need := func(setting, column string) {
		if !h.has(column) {
			problems.Addf("%s: has no column %s, which %s names%s", name, problem.Quote(column), setting,
				cmp.Or(suggest.Hint(column, append([]string{"slug"}, h.names...)), "; add it, or change the setting"))
		}
	}
	path, err := parseTemplate(cmp.Or(o.Path, "{slug}.md"))
	if err != nil {
		problems.Addf("the path setting %s %w", problem.Quote(o.Path), err)
	}
	for i := 1; i < len(path); i += 2 {
		need("the path setting", path[i])
	}
	for _, column := range o.FrontMatter {
		need("front_matter.columns", column)
		key := keyOf(normalize(column))
		if roleOf(key) == title {
			key = "title"
		}
		if key != normalize(column) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("front_matter.columns: site generators do not know the key "+
				"%s; write %s there, which reads the same column", problem.Quote(column), key))
		}
	}
	return path, problems.Err()
}
