package deliver

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"batchwright/internal/text/chars"
)

// markerWord begins a marker, and stands in the name of each image that a delivery uploads.
const markerWord = "batchwright"

// A marker says which topic a post is for, and sums up what was sent. It is a class of the post's first block,
// since that is invisible, passes the site's filters and outlives a save in the editor.
type marker struct {
	topic, text string
	// These sum up what the article asked for, each apart, so that an editor's choice of one can be left alone.
	excerpt, slug, date, tags, categories string
}

// The lengths of a marker's hashes.
const (
	longHash  = 12
	shortHash = 5
)

var markerPattern = regexp.MustCompile(markerWord + strings.Repeat(`-([a-z]{12})`, 2) + "-" +
	strings.Repeat(`([a-z]{5})`, 5))

func (m marker) String() string {
	return fmt.Sprintf("%s-%s-%s-%s", markerWord, m.topic, m.text, m.excerpt+m.slug+m.date+m.tags+m.categories)
}

// findMarker returns the first marker in a text, or the zero marker.
func findMarker(text string) marker {
	m := markerPattern.FindStringSubmatch(text)
	if m == nil {
		return marker{}
	}
	return marker{topic: m[1], text: m[2], excerpt: m[3], slug: m[4], date: m[5], tags: m[6], categories: m[7]}
}

func (m marker) terms(kind TermKind) string {
	if kind == Tags {
		return m.tags
	}
	return m.categories
}

// hash is spelled in letters, so that a search of the site for a figure never finds one.
func hash(length int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	letters := sum[:length]
	for i, b := range letters {
		letters[i] = 'a' + b%26
	}
	return string(letters)
}

// hashNames ignores the order and the case of the names.
func hashNames(names []string) string {
	var lower []string
	for _, name := range names {
		lower = append(lower, strings.ToLower(name))
	}
	slices.Sort(lower)
	return hash(shortHash, lower...)
}

// hash is the same for two texts that differ only as a site's filter or its editor respells HTML by itself.
func (t Text) hash() string {
	return hash(longHash, normalForm(t.Title), normalForm(t.Excerpt), normalForm(t.Body))
}

// hash is that of the post's text, which must not change afterwards. A delivery asks for it many times.
func (p *Post) hash() string {
	if p.textHash == "" {
		p.textHash = p.Text.hash()
	}
	return p.textHash
}

// normalForm respells HTML with no regard to spacing, escapes, the order of attributes, the marker, or the comments
// and classes that only tell the editor what kind of block an element is.
func normalForm(text string) string {
	var form, words strings.Builder
	endWords := func() {
		form.WriteString(html.EscapeString(chars.OneLine(words.String())))
		words.Reset()
	}
	tokens := html.NewTokenizer(strings.NewReader(text))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		switch token.Type {
		case html.TextToken:
			words.WriteString(token.Data)
		case html.CommentToken:
			// Some blocks are only a comment, such as a list of recent posts or a page break.
			if strings.HasSuffix(token.Data, "/") || token.Data == "more" || token.Data == "nextpage" {
				endWords()
				form.WriteString(token.String())
			}
		case html.EndTagToken:
			endWords()
			form.WriteString(token.String())
		default:
			endWords()
			fmt.Fprintf(&form, "<%s %q>", token.Data, normalAttributes(token.Attr))
		}
	}
	endWords()
	return form.String()
}

func normalAttributes(attributes []html.Attribute) []string {
	var list []string
	for _, a := range attributes {
		switch {
		case a.Key == "class":
			for class := range strings.FieldsSeq(a.Val) {
				if !strings.HasPrefix(class, "wp-block-") && !strings.HasPrefix(class, markerWord) {
					list = append(list, "."+class)
				}
			}
		case a.Key != "rel" && a.Val != "":
			list = append(list, a.Key+"="+a.Val)
		}
	}
	slices.Sort(list)
	return list
}
