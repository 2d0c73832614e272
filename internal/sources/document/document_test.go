package document

import (
	"slices"
	"testing"

	"batchwright/factcards"
)

func TestRows(t *testing.T) {
	for _, c := range []struct {
		about, name, text string
		want              []string
	}{
		{"names and values", "a.html", "<table><tr><td>Housing<td>iron<tr><td>Weight<td>9 kg<tr><td>Colour<td>red</table>",
			[]string{"Housing; iron", "Weight; 9 kg", "Colour; red"}},
		{"a header that is not marked", "a.html", "<table><tr><td>Plan<td>Price<tr><td>Pro<td>$40</table>",
			[]string{"Plan: Pro; Price: $40"}},
		{"a second header", "a.md", "|Disk|Tier|Per GB|\n|-|-|-|\n|a|1 TB|2|\n|Net|Tier|Per TB|\n|b|3 TB|4|",
			[]string{"Disk: a; Tier: 1 TB; Per GB: 2", "Net: b; Tier: 3 TB; Per TB: 4"}},
		{"HTML with blank lines", "a.md", "<table>\n<tr><th>A<th>B</tr>\n\n<tr><td>x<td>1<sup>2</sup></tr>\n</table>",
			[]string{"A: x; B: 1^2"}},
		{"an old price and a bar", "a.md", "|A|B|\n|-|-|\n|x\\|y|~~$5~~ $4|", []string{"A: x|y; B: $4"}},
		{"two tables in a sheet", "a.csv", "Plan,Price\nPro,40\n,\nPart,Mass\nSeal,3\n", []string{"Plan: Pro; Price: 40", "Part: Seal; Mass: 3"}},
		{"a wrapped cell", "a.txt", "Size   Flow   Price\nA      1      2\nB      3      4\n              a month\n", nil},
		{"a header of two lines", "a.txt", "       Min    Max\nSize   flow   flow\nA      1      2\nB      3      4\n", nil},
	} {
		doc, err := content{data: []byte(c.text), name: c.name}.parse(t.Context(), "")
		if err != nil {
			t.Fatal(c.about, err)
		}
		var got []string
		for _, b := range doc.Blocks {
			if b.Kind == Row {
				got = append(got, b.Statement())
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.about, got, c.want)
		}
	}
}

// FuzzText holds that every row that is read can be found again.
func FuzzText(f *testing.F) {
	f.Add("|A|B|\n|-|-|\n|x|1|\n\n<table><tr><td>1</table>")
	f.Add("a,b\n1,\"2\"\n\nc   d   e\n1   2   3\n4   5   6\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.md", "a.html", "a.txt", "a.csv"} {
			var b builder
			if b.readText(content{data: []byte(text), name: name}, "") != nil {
				continue
			}
			doc := newDocument(b.blocks)
			for _, row := range doc.Blocks {
				if len(CellKeys(row.Columns, row.Cells)) > 0 &&
					len(doc.FindRow(factcards.SplitRow(JoinCells(row.Columns)), factcards.SplitRow(row.Text))) == 0 {
					t.Errorf("%s: the row %q under %q is not found", name, row.Cells, row.Columns)
				}
			}
		}
	})
}
