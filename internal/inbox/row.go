package inbox

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"batchwright/factcards"
	"batchwright/internal/input/sheet"
	"batchwright/internal/storage/durable"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// A Row is a row of the sheet as it was read for editing. The Number of a new one is 0.
type Row struct {
	Number int
	Fields []sheet.RowField
	Topic  *workspace.Topic // nil if it is new or bad
}

// ReadRow returns a row as the workspace has it, even if it is bad.
func ReadRow(w *workspace.Workspace, number int) Row {
	row := Row{Number: number, Fields: w.Sheet.Row(number)}
	if at := slices.IndexFunc(w.Topics, func(t *workspace.Topic) bool { return t.Row.Row == number }); at >= 0 {
		row.Topic = w.Topics[at]
	}
	return row
}

// Text has a line for each cell, for showing how two rows differ.
func (r Row) Text() (text string) {
	for _, f := range r.Fields {
		text += f.Header + ": " + f.Value + "\n"
	}
	return text
}

// Version changes with any cell.
func (r Row) Version() topic.Hash { return topic.Sum(r.Text()) }

// With returns the row with other values in some of its columns.
func (r Row) With(values map[string]string) Row {
	r.Fields = slices.Clone(r.Fields)
	for i, f := range r.Fields {
		if value, given := values[f.Column]; given {
			r.Fields[i].Value = value
		}
	}
	return r
}

// SaveRow puts values, by their columns, into a row that was just read, and returns its topic's path. The sheet keeps
// its format. A topic keeps its slug when its title changes, so its article stays where it is.
// The workspace may be open for Reading, since a person may save the sheet at any moment.
func SaveRow(w *workspace.Workspace, row Row, values map[string]string) (path string, err error) {
	var changes []sheet.RowField
	for i, f := range row.With(values).Fields {
		if f.Column == "slug" && row.Topic != nil && values["title"] != row.Topic.Row.Title {
			f.Value = row.Topic.Row.Slug
		}
		if f.Value != row.Fields[i].Value {
			changes = append(changes, f)
		}
	}
	edited, saved, err := w.Sheet.PutRow(row.Number, changes, w.SheetOptions())
	if err != nil {
		return "", err
	}
	for _, ref := range saved.Cards {
		if _, _, err := w.Cards.Resolve(ref); errors.Is(err, factcards.ErrUnknown) {
			return "", err
		}
	}
	return saved.Path, saveSheet(w, edited)
}

// RemoveBadRow takes a row that is no topic out of the sheet, and changes nothing else.
func RemoveBadRow(w *workspace.Workspace, row Row) error {
	edited, err := w.Sheet.DropRow(row.Number, w.SheetOptions())
	if err != nil {
		return fmt.Errorf("nothing was changed, since the sheet would be left with this problem:\n%w", err)
	}
	return saveSheet(w, edited)
}

func saveSheet(w *workspace.Workspace, edited sheet.Edited) error {
	file, err := filepath.EvalSymlinks(w.Sheet.File)
	if err != nil {
		return err
	}
	unchanged := func(content []byte) bool { return bytes.Equal(content, edited.Before) }
	return durable.WriteFile(file, string(edited.After), unchanged)
}
