package sheet

import (
	"errors"
	"strings"
	"unicode"

	"batchwright/internal/text/chars"
)

// This file does not use encoding/csv, for two reasons. That skips empty lines, so its row numbers differ from a
// spreadsheet's. And LazyQuotes, which it needs to read an inch mark as text, lets an unclosed quote take in later rows.

var errQuote = errors.New(`a cell opens with a quote that never closes; close it, and write a quote inside a cell as ""`)

// readText returns the rows of delimited text, their header and their separator.
func readText(text string) (rows, header, string) {
	first, rest, _ := strings.Cut(text, "\n")
	if sep, ok := declaredSeparator(first); ok {
		rows := delimited(rest, sep) // Excel neither shows nor numbers that line
		return rows, findHeader(rows), sep
	}
	best := header{}
	separator := ","
	for _, sep := range []string{",", ";", "\t", "|", "，"} {
		if h := findHeader(delimited(text, sep)); h.rank() > best.rank() {
			best = h
			separator = sep
		}
	}
	if len(best.names) == 1 {
		separator = "\n" // with one column, a comma is text
	}
	return delimited(text, separator), best, separator
}

// declaredSeparator reads a first line such as "sep=;", with which a file tells Excel its separator.
func declaredSeparator(line string) (string, bool) {
	sep, ok := strings.CutPrefix(strings.ToLower(strings.Trim(line, `" `)), "sep=")
	if !ok || sep == "" || sep[0] > unicode.MaxASCII {
		return "", false
	}
	// A spreadsheet that saves the line pads it with more separators.
	return sep[:1], strings.Trim(sep, sep[:1]) == ""
}

// delimited returns the rows of text whose cells are separated by sep.
func delimited(text, sep string) rows {
	return func(yield func(row) bool) {
		var r row
		for rest := text; rest != ""; {
			r.number++
			r.cells, rest, r.err = cutRow(r.cells[:0], rest, sep)
			if !yield(r) || r.err != nil {
				return
			}
		}
	}
}

// cutRow appends the cells of text's first row to cells.
func cutRow(cells []string, text, sep string) (_ []string, rest string, err error) {
	for {
		var cell string
		cell, text, err = cutCell(text, sep)
		if err != nil {
			return cells, "", err
		}
		if len(cells) < maxColumns || cell != "" {
			cells = append(cells, cell)
		}
		switch {
		case len(cells) > maxColumns:
			return cells, "", errWide
		case text == "":
			return cells, "", nil
		case text[0] == '\n':
			return cells, text[1:], nil
		}
		text = text[len(sep):]
	}
}

// cutCell returns text's first cell, and the rest from the separator or line end that follows it.
func cutCell(text, sep string) (cell, rest string, err error) {
	quoted, ok := strings.CutPrefix(strings.TrimLeft(text, " "), `"`)
	if !ok {
		end := cellEnd(text, sep)
		return text[:end], text[end:], nil
	}
	first := nextQuote(quoted, 0)
	switch {
	case first < 0:
		return "", "", errQuote
	case endsCell(quoted[first+1:], sep):
		return unquote(quoted, first)
	case strings.Contains(quoted[:first], "\n"):
		return "", "", errQuote // this quote is a later row's
	}

	// A lone quote is text if another closes the cell on this line, as in "A 3" pipe, in brass".
	if first > 0 && chars.IsDigit(rune(quoted[first-1])) || cellEnd(quoted, sep) < first {
		if at := closingQuote(quoted, first, sep); at >= 0 {
			return unquote(quoted, at)
		}
	}
	// Otherwise the cell only begins with a quotation, as in "Smart" pumps.
	end := len(text) - len(quoted) + first + cellEnd(quoted[first:], sep)
	return text[:end], text[end:], nil
}

// closingQuote returns the index of a quote after the one at first that ends the cell, or -1.
// It gives up at the end of the line, and at a quote that opens another cell.
func closingQuote(quoted string, first int, sep string) int {
	last := first
	for {
		at := nextQuote(quoted, last+1)
		if at < 0 {
			return -1
		}
		between := strings.TrimRight(quoted[last:at], " ")
		if strings.Contains(between, "\n") || strings.HasSuffix(between, sep) {
			return -1
		}
		if endsCell(quoted[at+1:], sep) {
			return at
		}
		last = at
	}
}

// nextQuote returns the index of the first quote from at on that is not doubled, or -1.
func nextQuote(text string, at int) int {
	for {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		at += i
		if !strings.HasPrefix(text[at:], `""`) {
			return at
		}
		at += 2
	}
}

func endsCell(rest, sep string) bool {
	rest = strings.TrimLeft(rest, " ")
	return rest == "" || rest[0] == '\n' || strings.HasPrefix(rest, sep)
}

func unquote(quoted string, closing int) (cell, rest string, err error) {
	return strings.ReplaceAll(quoted[:closing], `""`, `"`), strings.TrimLeft(quoted[closing+1:], " "), nil
}

func cellEnd(text, sep string) int {
	for i := range len(text) {
		if text[i] == '\n' || text[i] == sep[0] && strings.HasPrefix(text[i:], sep) {
			return i
		}
	}
	return len(text)
}
