package evidence

import (
	"iter"
	"slices"
	"strings"

	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
)

// tableHeaders reads the header of each of an article's tables once.
type tableHeaders struct {
	document *prose.Document
	header   *sentence
	cells    []string
	columns  []figure.Header

	row       *sentence
	firstCell int // the index of its block
	rowHeader figure.Header
}

// numberingHeaders head a column of numbers that claim nothing.
var numberingHeaders = []string{"#", "no.", "no", "step", "rank", "version", "code", "status", "error", "port", "id",
	"phone", "序号", "步骤", "版本", "编号", "代码", "错误码", "状态码", "端口", "电话"}

// under gives a quantity in a row the units of its column and of the row's first cell, and returns its column.
func (t *tableHeaders) under(row *sentence, q figure.Quantity) (_ figure.Quantity, column int) {
	d := t.document
	block := d.BlockAt(q.Offset)
	if t.header != row.header {
		t.header = row.header
		t.cells = strings.Split(row.header.Text, "|")
		t.columns = readHeaders(t.cells)
	}
	if t.row != row {
		t.row = row
		t.firstCell = block
		for t.firstCell > 0 && d.Blocks[t.firstCell-1].Source == d.Blocks[block].Source {
			t.firstCell--
		}
		t.rowHeader = figure.ReadHeader(d.Blocks[t.firstCell].Of(d.Plain))
	}
	column = block - t.firstCell
	if column >= len(t.columns) {
		return q, column
	}
	if q.Bare() && slices.Contains(numberingHeaders, strings.ToLower(strings.TrimSpace(t.cells[column]))) {
		q.Role = figure.Label
	}
	q = t.columns[column].Under(q)
	if column > 0 {
		q = t.rowHeader.Under(q)
	}
	return q, column
}

// otherCells yields the figures in the other rows of a figure's table, but not those of its header.
func (m *mention) otherCells() iter.Seq[*mention] {
	const reach = 30 // rows
	return func(yield func(*mention) bool) {
		s := m.sentence
		if s.header == nil {
			return
		}
		at := s.index - s.header.index - 1
		for _, row := range s.header.rows[max(at-reach, 0):min(at+reach, len(s.header.rows))] {
			if row == s || row.isCrowded() {
				continue
			}
			for _, other := range row.figures {
				if !yield(other) {
					return
				}
			}
		}
	}
}

// sharesColumnWith reports whether another row has a figure's number in m's column.
func (m *mention) sharesColumnWith(v *value) bool {
	for other := range m.otherCells() {
		if other.column == m.column && other.size == v.size {
			return true
		}
	}
	return false
}

// sharesTableWith reports whether another row of m's table has a figure.
func (m *mention) sharesTableWith(v *value) bool {
	for other := range m.otherCells() {
		if other.root() == v.root() {
			return true
		}
	}
	return false
}

// standsAmongFacts reports whether a figure is the only one in its column, or else in its row, that is not on a fact.
func (m *mention) standsAmongFacts() bool {
	if m.sentence.header == nil || m.isCalledDerived() {
		return false
	}
	var column, row []*mention
	for other := range m.otherCells() {
		if other.column == m.column && other.Role == figure.Claim && !other.isCalledDerived() {
			column = append(column, other)
		}
	}
	for _, other := range m.sentence.figures {
		if other.column > 0 && other.column != m.column && other.sameUnit(m.value) {
			row = append(row, other)
		}
	}
	allOnFacts := func(figures []*mention) bool {
		return len(figures) > 0 && !slices.ContainsFunc(figures, func(other *mention) bool {
			return other.how != OnFact || other.awaits != nil
		})
	}
	isWorkedOut := func(other *mention) bool { return other.awaits != nil }
	return allOnFacts(column) || len(row) > 1 && allOnFacts(row) && !slices.ContainsFunc(column, isWorkedOut)
}

// isCalledDerived reports whether a figure's sentence says that it is worked out. In a row, that is up to its own
// cell, the first cell and the header of its column.
func (m *mention) isCalledDerived() bool {
	s := m.sentence
	if s.header == nil {
		return s.derives()
	}
	cell := func(row *sentence, column int) string {
		cells := strings.SplitN(row.Text, "|", column+2)
		return cells[min(column, len(cells)-1)]
	}
	return saysDerived(cell(s, 0) + "|" + cell(s, m.column) + "|" + cell(s.header, m.column))
}
