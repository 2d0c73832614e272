package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"batchwright/internal/input/textfile"
)

// A RowField is one cell of a row, for an editor.
type RowField struct {
	Header string // as the sheet spells it
	Column string // as Cell names it: title, slug, cards and brief have those names in any language
	Value  string
}

var editorColumns = []string{"title", "cards", "brief", "slug"}

// Row returns the cells of a row, even a bad one, with title, cards, brief and slug first.
// A number that no row has gives empty cells.
func (s *Sheet) Row(number int) []RowField {
	cells := make([]string, len(s.header.names)+1) // the last is for the columns that the sheet lacks
	for r := range s.cleanRows() {
		if r.number == number && number > s.header.row {
			copy(cells[:len(s.header.names)], r.cells)
			break
		}
	}
	var fields []RowField
	var listed []int
	for _, column := range editorColumns {
		at := s.header.columnOf(column)
		fields = append(fields, RowField{column, column, cells[at]})
		listed = append(listed, at)
	}
	for i, name := range s.header.names {
		if s.header.roles[i].isInput() && !slices.Contains(listed, i) {
			fields = append(fields, RowField{name, keyOf(normalize(name)), cells[i]})
		}
	}
	return fields
}

// PutRow works out the file in which one row has these values, as Edit does. The number 0 adds a row at the end.
// It fails if that row would be bad. Other rows may be, so that they can be mended one at a time.
func (s *Sheet) PutRow(number int, fields []RowField, o Options) (Edited, Topic, error) {
	name := textfile.Name(s.File)
	before, err := textfile.Bytes(s.File, maxSize)
	if err != nil {
		return Edited{}, Topic{}, err
	}
	edited := &Sheet{File: s.File}
	if err := edited.open(before, o.Encoding); err != nil {
		return Edited{}, Topic{}, fmt.Errorf("%s: %w", name, err)
	}
	if number == 0 {
		for r := range edited.rows {
			number = r.number + 1
		}
	}
	after := before
	for _, field := range fields { // one at a time, since an edit can add only one column
		e := Edit{Cells: []Cell{{number, field.Column, field.Value}}}
		if edited.workbook {
			after, err = edited.editWorkbook(after, e)
		} else {
			after, err = edited.editText(after, e, o.Encoding)
		}
		edited = &Sheet{File: s.File}
		if err := cmp.Or(err, edited.open(after, o.Encoding)); err != nil {
			return Edited{}, Topic{}, fmt.Errorf("%s: %w", name, err)
		}
	}
	path, err := edited.checkColumns(o)
	if err != nil {
		return Edited{}, Topic{}, err
	}
	problems := edited.readTopics(path, o.FrontMatter)
	at := slices.IndexFunc(edited.Topics, func(t Topic) bool { return t.Row == number })
	if at < 0 {
		return Edited{}, Topic{}, cmp.Or(problems, errors.New("the title is empty; fill it in"))
	}
	if !s.keepsRowsBeside(number, edited.Topics) {
		return Edited{}, Topic{}, cmp.Or(problems,
			fmt.Errorf("%s: other rows would change too, as through merged cells; unmerge them, and try again", name))
	}
	return Edited{before, after, edited.Topics}, edited.Topics[at], nil
}

// DropRow works out the file without one row, as Edit does. Other rows may be bad, so that they can go one at a time.
func (s *Sheet) DropRow(number int, o Options) (Edited, error) {
	edited, err := s.Edit(Edit{Remove: []int{number}}, o)
	if err == nil || edited.After == nil {
		return edited, err
	}
	// The error is about the rows that are left. It matters only if a sound one has changed.
	renumbered := slices.Clone(edited.Topics)
	for i := range renumbered {
		if renumbered[i].Row >= number {
			renumbered[i].Row++
		}
	}
	if !s.keepsRowsBeside(number, renumbered) {
		return Edited{}, err
	}
	return edited, nil
}

// keepsRowsBeside reports whether each sound row but one is still sound, and asks for the same.
func (s *Sheet) keepsRowsBeside(number int, after []Topic) bool {
	gist := func(t Topic) string {
		return strings.Join([]string{t.Path, t.Brief, fmt.Sprint(t.Cards, t.Extra)}, "\n")
	}
	now := make(map[int]string, len(after))
	for _, t := range after {
		now[t.Row] = gist(t)
	}
	return !slices.ContainsFunc(s.Topics, func(t Topic) bool { return t.Row != number && now[t.Row] != gist(t) })
}
