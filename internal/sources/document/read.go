package document

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"batchwright/internal/input/sheet"
	"batchwright/internal/input/textfile"
)

const (
	maxFile = 32 << 20 // bytes of a file or a download
	maxText = 8 << 20  // bytes of its text
)

var (
	errFormat = errors.New("is not a kind of document that batch reads; " +
		"save it as Markdown, text, HTML, PDF, docx, xlsx or CSV")
	errEmpty  = errors.New("has no text; if a script fills the page in, save it from a browser and give that file")
	errNested = errors.New("has lists or quotes nested too deeply; flatten them")
)

// content is a document's bytes, and what hints at their format.
type content struct {
	data      []byte
	name      string
	mediaType string // the server's Content-Type; "" for a file
}

// Read reads the document in a file or at a web address. The encoding is that of a text that is not Unicode and does
// not name its own, or "".
func Read(ctx context.Context, source, encoding string) (*Document, error) {
	c := content{name: source}
	name := textfile.Name(source)
	var err error
	if IsAddress(source) {
		name = redacted(source)
		c, err = fetch(ctx, source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	} else {
		c.data, err = textfile.Bytes(source, maxFile)
		if err != nil {
			return nil, err // it names the file
		}
	}
	d, err := c.parse(ctx, encoding)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return d, nil
}

func redacted(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Redacted()
	}
	return address
}

// parse tells the format by the content where it can, since a name may be wrong or missing.
func (c content) parse(ctx context.Context, encoding string) (*Document, error) {
	isArchive := bytes.HasPrefix(c.data, []byte("PK\x03\x04"))
	var b builder
	var err error
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(c.data), []byte("%PDF-")):
		return readPDF(ctx, c.data)
	case isArchive && bytes.Contains(c.data, []byte("word/document")):
		err = b.readDocx(ctx, c.data)
	case isArchive && bytes.Contains(c.data, []byte("xl/workbook")):
		err = b.readWorkbook(c.data)
	case c.format() == "":
		err = errFormat
	case len(c.data) > maxText:
		err = tooLarge(maxText)
	default:
		err = b.readText(c, encoding)
	}
	if err != nil {
		return nil, err
	}
	if len(b.blocks) == 0 {
		return nil, errEmpty
	}
	return newDocument(b.blocks), nil
}

// format returns the usual extension for the content's kind of text, or "" if it is not text.
func (c content) format() string {
	sniffed := http.DetectContentType(c.data)
	declared, _, _ := mime.ParseMediaType(c.mediaType) // a header that is missing or broken declares nothing
	extension := strings.ToLower(filepath.Ext(c.name))
	switch {
	case slices.Contains([]string{".pdf", ".docx", ".xlsx"}, extension) && declared != "text/html",
		!strings.HasPrefix(sniffed, "text/") && bytes.ContainsRune(c.data, 0), extension == ".rtf":
		return ""
	case declared == "text/html", slices.Contains([]string{".html", ".htm", ".xhtml"}, extension):
		return ".html"
	case declared == "text/markdown", slices.Contains([]string{".md", ".markdown", ".mdx"}, extension):
		return ".md"
	case declared == "text/csv", declared == "text/tab-separated-values", extension == ".csv", extension == ".tsv":
		return ".csv"
	case strings.HasPrefix(sniffed, "text/html"):
		return ".html"
	}
	return ".txt"
}

func (b *builder) readText(c content, encoding string) error {
	text, err := sheet.Decode(c.data, c.encoding(encoding))
	if err != nil && errors.Is(err, textfile.ErrEncoding) {
		return errors.New("is not UTF-8 text; save it as that, or name its encoding with --encoding, such as gbk")
	}
	if err != nil {
		return err
	}
	switch c.format() {
	case ".html":
		return b.readHTML(text)
	case ".md":
		return b.readMarkdown(text)
	case ".csv":
		rows, err := sheet.TextCells(text)
		b.readCells(rows)
		return err
	}
	if strings.Contains(text, "---|") || strings.Contains(text, "--- |") || strings.HasPrefix(text, "# ") {
		return b.readMarkdown(text) // servers often send Markdown as plain text
	}
	b.readLayout(strings.ReplaceAll(text, "\t", "    "))
	return nil
}

// encoding returns the one that the server or the page names, or else the given one. It is "" for Unicode.
func (c content) encoding(given string) string {
	if utf8.Valid(c.data) {
		return ""
	}
	_, name, certain := charset.DetermineEncoding(c.data, c.mediaType)
	const guess = "windows-1252" // what a browser takes when nothing is named
	switch {
	case strings.HasPrefix(name, "utf-"):
		return given
	case certain || name != guess:
		return name
	case c.format() == ".html":
		return cmp.Or(given, guess)
	}
	return given
}

func (b *builder) readWorkbook(data []byte) error {
	worksheets, err := sheet.WorkbookCells(data)
	for _, worksheet := range worksheets {
		if !isDefaultName(worksheet.Name) || len(worksheets) > 1 {
			b.heading(1, worksheet.Name)
		}
		b.readCells(worksheet.Rows)
	}
	return err
}

func isDefaultName(name string) bool { return name == "Sheet1" || name == "工作表1" }

// readCells adds the tables of a sheet. A table's first row is its header, and a row of one cell above that is its
// title. An empty row ends a table if a title or another header follows it.
func (b *builder) readCells(rows [][]string) {
	var table [][]string
	afterGap := false
	for _, row := range rows {
		filled := slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return strings.TrimSpace(cell) == "" })
		if len(filled) == 0 {
			afterGap = true
			continue
		}
		if afterGap && !slices.ContainsFunc(filled[1:], startsWithFigure) && hasFigures(table) {
			b.table(table)
			table = nil
		}
		afterGap = false
		if len(table) == 0 && len(slices.Compact(filled)) == 1 && slices.ContainsFunc(rows, isWideRow) {
			b.heading(2, filled[0])
			continue
		}
		table = append(table, row)
	}
	b.table(table)
}

func isWideRow(row []string) bool { return countFilled(row) > 1 }

// hasFigures reports whether every row under a table's header has a figure, so that a row with none is no part of it.
func hasFigures(table [][]string) bool {
	return len(table) > 1 && !slices.ContainsFunc(table[1:], func(row []string) bool {
		return !slices.ContainsFunc(row, startsWithFigure)
	})
}
