package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"batchwright/internal/input/textfile"
	"batchwright/internal/storage/durable"
)

// reportColumns are those that a report adds. Read passes over them, so a report is a sheet too.
var reportColumns = [...]string{"batch_verdict", "batch_reason", "batch_remaining", "batch_length", "batch_cost"}

// A Result is how a topic ended.
type Result struct {
	Verdict, Reason, Remaining string
	Length                     int
	Cost                       float64
}

// CheckReportName says, before the work is done, why a report could not be written to file.
func CheckReportName(file string) error {
	if !slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(file))) {
		return fmt.Errorf("%s: a report's name must end in .csv, .tsv or .xlsx", textfile.Name(file))
	}
	if info, err := os.Stat(filepath.Dir(file)); err != nil || !info.IsDir() {
		return fmt.Errorf("%s: its folder does not exist; create it, or put the report elsewhere", textfile.Name(file))
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: is not a regular file; give the report another name", textfile.Name(file))
	}
	return nil
}

// CheckReport is CheckReportName, and also refuses to replace the sheet itself where that would lose a person's work.
func (s *Sheet) CheckReport(file string) error {
	if err := CheckReportName(file); err != nil {
		return err
	}
	target, targetErr := os.Stat(file)
	source, sourceErr := os.Stat(s.File)
	if targetErr != nil || sourceErr != nil || s.info == nil || !os.SameFile(target, source) {
		return nil // the report would not replace the sheet
	}
	switch {
	case s.workbook:
		return fmt.Errorf("%s: is the sheet itself, and would lose its formulas, formats and other worksheets; "+
			"give the report another name", textfile.Name(file))
	case target.Size() != s.info.Size() || !target.ModTime().Equal(s.info.ModTime()):
		return fmt.Errorf("%s: is the sheet itself, and was changed meanwhile; give the report another name",
			textfile.Name(file))
	}
	return nil
}

// WriteReport writes the sheet's rows, each where it stood, with results[i] beside Topics[i].
// The file appears whole or not at all.
func (s *Sheet) WriteReport(file string, results []Result) error {
	if len(results) != len(s.Topics) {
		return fmt.Errorf("%s: %d results for %d topics", textfile.Name(file), len(results), len(s.Topics))
	}
	if err := s.CheckReport(file); err != nil {
		return err
	}
	var report strings.Builder
	var err error
	switch strings.ToLower(filepath.Ext(file)) {
	case ".xlsx":
		err = s.writeWorkbook(&report, results)
	case ".tsv":
		err = s.writeText(&report, '\t', results)
	default:
		err = s.writeText(&report, ',', results)
	}
	if err == nil {
		err = durable.Overwrite(file, report.String())
	}
	if err != nil {
		return textfile.Error(file, err)
	}
	return nil
}

// eachLine calls write with each row of the report. A cell is a string, an int or a float64.
func (s *Sheet) eachLine(results []Result, write func(number int, cells []any) error) error {
	width, next := 0, 0
	for r := range s.rows {
		width = max(width, len(r.cells))
	}
	var line []any
	for r := range s.cleanRows() {
		line = line[:0]
		cells := append(r.cells, make([]string, width-len(r.cells))...)
		for i, cell := range cells {
			if i >= len(s.header.roles) || s.header.roles[i] != reported {
				line = append(line, cell)
			}
		}
		switch {
		case r.number == s.header.row:
			for _, name := range reportColumns {
				line = append(line, name)
			}
		case next < len(results) && s.Topics[next].Row == r.number:
			res := results[next]
			remaining := []rune(clean(res.Remaining))
			remaining = remaining[:min(len(remaining), 10_000)]
			cost := math.Round(res.Cost*1e6) / 1e6
			line = append(line, res.Verdict, res.Reason, string(remaining), res.Length, cost)
			next++
		case s.repeatsHeader(r.cells):
			continue
		}
		if err := write(r.number, line); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sheet) writeText(w io.Writer, sep rune, results []Result) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil { // without it Excel assumes a legacy encoding
		return err
	}
	out := csv.NewWriter(w)
	out.Comma = sep
	out.UseCRLF = true
	written := 0
	var record []string
	err := s.eachLine(results, func(number int, cells []any) error {
		for written++; written < number; written++ {
			if err := out.Write(nil); err != nil {
				return err
			}
		}
		record = record[:0]
		for _, cell := range cells {
			switch v := cell.(type) {
			case string:
				record = append(record, escapeFormula(v))
			case int:
				record = append(record, strconv.Itoa(v))
			case float64:
				record = append(record, strconv.FormatFloat(v, 'f', -1, 64))
			}
		}
		return out.Write(record)
	})
	out.Flush()
	return errors.Join(err, out.Error())
}

// escapeFormula puts an apostrophe before a cell that a spreadsheet would run as a formula or a directive.
// It also does so where such a cell already has apostrophes, so that unescapeFormula restores it exactly.
func escapeFormula(cell string) string {
	bare := strings.TrimLeft(cell, "' \t\r\n")
	isDirective := len(bare) >= 4 && strings.EqualFold(bare[:4], "sep=")
	if first, _ := utf8.DecodeRuneInString(bare); isDirective || strings.ContainsRune("=+-@＝＋－＠", first) {
		return "'" + cell
	}
	return cell
}

func unescapeFormula(cell string) string {
	if bare, ok := strings.CutPrefix(cell, "'"); ok && escapeFormula(bare) == cell {
		return clean(bare)
	}
	return cell
}

func (s *Sheet) writeWorkbook(w io.Writer, results []Result) error {
	book := excelize.NewFile()
	defer func() { _ = book.Close() }() // this only removes temporary files; Write reports what matters
	out, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	if err := out.SetColWidth(1, len(s.header.names)+len(reportColumns), 22); err != nil {
		return err
	}
	err = s.eachLine(results, func(number int, cells []any) error {
		for i, cell := range cells {
			if text, ok := cell.(string); ok && text == "" {
				cells[i] = nil
			} else if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
				return fmt.Errorf("row %d has a cell that is too long for Excel; write the report as CSV", number)
			}
		}
		return out.SetRow("A"+strconv.Itoa(number), cells)
	})
	if err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}
