// Package article presents a topic's text as its readers get it: a title, a body of HTML, and the topics and
// images that the body refers to. Deliveries and the sign-off page both start from it.
package article

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"batchwright/checks"
	"batchwright/internal/input/dates"
	"batchwright/internal/input/sheet"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/markup"
	"batchwright/internal/text/prose"
	"batchwright/internal/workspace"
)

// An Article is one text of a topic.
type Article struct {
	Title, Excerpt string
	// Date is "", a time on the site's own clock such as 2026-11-02T09:30:00, or such a time in UTC with a Z after it.
	Date             string
	Tags, Categories []string
	Draft            bool // its row or its front matter says so

	Links    map[string]string // by a link's target as written, the path under the output folder that it leads to
	Images   map[string]*Image // the local ones, by their address as written
	Problems []string          // each says what had to be left out, and why

	body *html.Node
}

// A Reader reads the articles of one workspace, and each of their images once. It is safe for concurrent use.
type Reader struct {
	images imageCache
}

// Read presents a text of a topic.
func (r *Reader) Read(w *workspace.Workspace, t *workspace.Topic, text string) (*Article, error) {
	doc := prose.Parse(text)
	if doc.Problem != "" {
		return nil, errors.New(doc.Problem)
	}
	a := &Article{Links: map[string]string{}, Images: map[string]*Image{}}
	if err := a.readFields(t.Row, text); err != nil {
		return nil, err
	}
	var err error
	a.body, err = markup.FromMarkdown(withoutRefs(w, t, doc))
	if err != nil {
		return nil, err
	}
	a.arrangeHeadings()
	for _, link := range markup.Find(a.body, "a") {
		target := markup.Attribute(link, "href")
		if file := w.Site.Locate(t.Path, prose.Link{Target: target}); file != "" {
			a.Links[target] = relativePath(w.Config.Output, file)
		}
	}
	for _, img := range markup.Find(a.body, "img") {
		address := markup.Attribute(img, "src")
		if IsRemote(address) {
			continue
		}
		file := w.Site.Locate(t.Path, prose.Link{Target: address})
		if file == "" && strings.HasPrefix(address, "/") {
			continue // the site may have it
		}
		image, err := r.images.read(w, file)
		if err != nil {
			a.Problems = append(a.Problems, fmt.Sprintf("the image %q is left out: %v", address, err))
			markup.Replace(img, markup.Text(markup.Attribute(img, "alt")))
			continue
		}
		a.Images[address] = image
	}
	return a, nil
}

// Body returns a new element whose children are the article's blocks.
func (a *Article) Body() *html.Node { return markup.Clone(a.body) }

// IsRemote reports whether an address has a scheme or names a host.
func IsRemote(address string) bool {
	before, _, hasColon := strings.Cut(address, ":")
	return hasColon && !strings.ContainsAny(before, "/?#") || strings.HasPrefix(address, "//")
}

func relativePath(from, to string) string {
	path, err := filepath.Rel(from, to)
	if err != nil { // they are on different drives
		return to
	}
	return filepath.ToSlash(path)
}

// withoutRefs returns the text after its front matter, with a relative address in place of each of Hugo's refs.
func withoutRefs(w *workspace.Workspace, t *workspace.Topic, doc *prose.Document) string {
	var body strings.Builder
	at := doc.BodyStart
	for _, ref := range checks.Refs(doc) {
		path, fragment, _ := strings.Cut(ref.Target, "#")
		if file := w.Site.Locate(t.Path, ref); file != "" {
			path = relativePath(filepath.Dir(w.Output.File(t.Path)), file)
		}
		body.WriteString(doc.Source[at:ref.Start])
		body.WriteString((&url.URL{Path: path, Fragment: fragment}).String())
		at = ref.End
	}
	return body.String() + doc.Source[at:]
}

// arrangeHeadings removes an opening heading that repeats the title, since a page prints that itself,
// and gives each other heading its anchor.
func (a *Article) arrangeHeadings() {
	first := a.body.FirstChild
	if markup.IsHeading(first) && strings.EqualFold(markup.Words(first), a.Title) {
		a.body.RemoveChild(first)
	}
	seen := map[string]int{}
	for n := range a.body.Descendants() {
		if !markup.IsHeading(n) {
			continue
		}
		if n.Data == "h1" {
			n.Data = "h2"
		}
		anchor := cmp.Or(markup.Attribute(n, "id"), prose.Anchor(markup.Words(n)))
		seen[anchor]++
		if seen[anchor] > 1 {
			anchor += "-" + strconv.Itoa(seen[anchor]-1)
		}
		markup.SetAttribute(n, "id", anchor)
	}
}

// readFields takes the title from the front matter, or else from the row. For the other fields the row comes first,
// since a person wrote it.
func (a *Article) readFields(row *sheet.Topic, text string) error {
	fields, err := prose.ReadFields(text)
	if err != nil {
		return fmt.Errorf("its front matter is broken: %w", err)
	}
	columns := []string{"excerpt", "description", "summary", "date", "tags", "categories", "category", "draft"}
	front, err := row.FrontMatter("yaml", columns, "")
	if err != nil {
		return fmt.Errorf("in its row, %w", err)
	}
	cells, err := prose.ReadFields(front)
	if err != nil {
		return fmt.Errorf("its row cannot be read: %w", err)
	}
	// field returns the values of the first of these keys that has any.
	field := func(keys ...string) []string {
		for _, from := range []prose.Fields{cells, fields} {
			for _, key := range keys {
				if values := valuesOf(from[key]); len(values) > 0 {
					return values
				}
			}
		}
		return nil
	}
	a.Title = cmp.Or(strings.Join(field("title"), " "), row.Title)
	a.Excerpt = strings.Join(field("excerpt", "description", "summary"), " ")
	a.Tags = names(field("tags"))
	a.Categories = names(field("categories", "category"))
	a.Draft = slices.Contains(field("draft"), "true")
	if date := field("date"); date != nil {
		a.Date, err = readDate(date[0])
	}
	return err
}

// valuesOf spells a value of front matter, or each item of a list, as one line.
func valuesOf(value any) []string {
	switch v := value.(type) {
	case nil:
		return nil
	case []any:
		var values []string
		for _, item := range v {
			values = append(values, valuesOf(item)...)
		}
		return values
	case time.Time:
		if v.Location() == time.UTC && v.Equal(v.Truncate(24*time.Hour)) { // a day with no time
			return []string{v.Format(time.DateOnly)}
		}
		return []string{v.Format(time.RFC3339)}
	}
	if line := chars.OneLine(fmt.Sprint(value)); line != "" {
		return []string{line}
	}
	return nil
}

// names splits values at their commas, and returns the names sorted, each once whatever its case.
func names(values []string) []string {
	isComma := func(r rune) bool { return strings.ContainsRune(",;，；、", r) }
	var list []string
	for name := range strings.FieldsFuncSeq(strings.Join(values, ","), isComma) {
		name = strings.TrimSpace(name)
		if name != "" {
			list = append(list, name)
		}
	}
	slices.SortStableFunc(list, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return slices.CompactFunc(list, strings.EqualFold)
}

func readDate(text string) (string, error) {
	const local = "2006-01-02T15:04:05"
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at.UTC().Format(time.RFC3339), nil
	}
	at, err := time.Parse(local, text)
	if err != nil {
		at, err = dates.Parse(text)
	}
	if err != nil {
		return "", fmt.Errorf("its date %q %w", text, err)
	}
	return at.Format(local), nil
}
