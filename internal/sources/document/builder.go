package document

import (
	"slices"
	"strings"
	"unicode"

	"batchwright/internal/text/chars"
)

// A builder collects a document's blocks in order, and notes the page and the headings of each.
type builder struct {
	blocks   []Block
	page     int
	headings []string
	levels   []int // of the headings
}

func (b *builder) add(block Block) {
	block.Headings = b.headings
	block.Page = b.page
	b.blocks = append(b.blocks, block)
}

func (b *builder) heading(level int, title string) {
	title = strings.Trim(OneLine(title), "#¶ ") // sites put a link to the heading beside it
	if title == "" {
		return
	}
	kept, _ := slices.BinarySearch(b.levels, level)
	b.levels = append(b.levels[:kept], level)
	b.headings = append(slices.Clone(b.headings[:kept]), title)
	b.add(Block{Kind: Heading, Text: title})
}

func (b *builder) passage(text string) {
	if strings.TrimSpace(text) != "" {
		b.add(Block{Kind: Passage, Text: text})
	}
}

// table adds the rows of a table whose first line is its header. A header that is empty means that it has none.
func (b *builder) table(lines [][]string) {
	width := 0
	for _, line := range lines {
		width = max(width, len(line))
	}
	for i, line := range lines {
		lines[i] = make([]string, width)
		for j, cell := range line {
			lines[i][j] = OneLine(cell)
		}
	}
	if len(lines) == 1 {
		b.passage(JoinCells(lines[0]))
	}
	if len(lines) < 2 {
		return
	}
	columns, rows := lines[0], lines[1:]
	for len(rows) > 1 && (isTitle(columns) || countFilled(columns) == 0 && isHeader(rows[0], rows[1:])) {
		b.passage(strings.Join(slices.Compact(slices.Clone(columns)), " "))
		columns = rows[0]
		rows = rows[1:]
	}
	if len(rows) > 1 && continuesHeader(columns, rows[0]) {
		columns = joinHeaders(columns, rows[0])
		rows = rows[1:]
	}
	for _, cells := range rows {
		if repeatsHeader(columns, cells) {
			columns = cells
		} else if countFilled(cells) > 0 {
			b.add(Block{Kind: Row, Text: JoinCells(cells), Cells: cells, Columns: columns})
		}
	}
}

func countFilled(cells []string) int {
	return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
}

// isTitle reports whether a line is one cell that was merged across the whole table.
func isTitle(cells []string) bool {
	return len(cells) > 1 && cells[0] != "" && len(slices.Compact(slices.Clone(cells))) == 1
}

// isHeader guesses whether the first line of a table that marks no header is one. In a table of two columns it is as
// often a name and its value, so there it counts only if it has no digit while all the values under it have one.
func isHeader(first []string, rest [][]string) bool {
	if slices.ContainsFunc(first, startsWithFigure) {
		return false
	}
	return len(first) > 2 || len(first) == 2 && !hasDigit(first[1]) &&
		!slices.ContainsFunc(rest, func(row []string) bool { return !hasDigit(row[1]) })
}

// continuesHeader reports whether the line under a header divides one of its merged cells.
func continuesHeader(header, next []string) bool {
	if slices.ContainsFunc(next, startsWithFigure) {
		return false
	}
	for i := 1; i < len(header); i++ {
		if header[i] != "" && header[i] == header[i-1] && next[i] != next[i-1] && (next[0] == header[0] || next[0] == "") {
			return true
		}
	}
	return false
}

// repeatsHeader reports whether a line within a table is a header for the rows under it.
func repeatsHeader(header, line []string) bool {
	if slices.ContainsFunc(line, startsWithFigure) {
		return false
	}
	for i, cell := range line {
		if i > 0 && cell != "" && cell == header[i] && header[i] != header[i-1] {
			return true
		}
	}
	return false
}

func joinHeaders(upper, lower []string) []string {
	joined := slices.Clone(upper)
	for i := range joined {
		if lower[i] != upper[i] {
			joined[i] = strings.TrimSpace(upper[i] + " " + lower[i])
		}
	}
	return joined
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// startsWithFigure reports whether a cell has a digit before any letter, as "$40 a month" has and "X200" has not.
func startsWithFigure(cell string) bool {
	first := strings.IndexFunc(cell, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	return first >= 0 && unicode.IsDigit(chars.First(cell[first:]))
}

// OneLine undoes wrapping and spacing. Lines of Chinese or Japanese are joined without a space.
func OneLine(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		line = strings.Join(strings.FieldsFunc(line, isSpaceOrControl), " ")
		if line != "" && out.Len() > 0 && (!isWide(chars.Last(out.String())) || !isWide(chars.First(line))) {
			out.WriteByte(' ')
		}
		out.WriteString(line)
	}
	return out.String()
}

func isSpaceOrControl(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

func isWide(r rune) bool {
	return chars.IsCJK(r) || strings.ContainsRune("，。、；：！？（）", r)
}
