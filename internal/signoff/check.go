package signoff

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"batchwright/internal/article"
	"batchwright/internal/input/textfile"
	"batchwright/internal/text/markup"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// IsPage reports whether a file's content is a page that Export wrote.
func IsPage(content []byte) bool {
	return strings.Contains(string(content), `<meta name="generator" content="Batchwright"`)
}

// Check reads a page that Export wrote. It returns the topics whose present texts are those in the page, and says of
// each other text there why it may not be approved. If only has any topics, the page's others are passed over.
func Check(w *workspace.Workspace, file string, only []*workspace.Topic) (
	same []*workspace.Topic, refused []LeftOut, err error,
) {
	shown, err := readPage(file)
	if err != nil {
		return nil, nil, err
	}
	var reader article.Reader
	seen := map[*workspace.Topic]bool{}
	for _, n := range shown {
		path := markup.Attribute(n, "data-path")
		t := w.AtPath(path)
		if len(only) > 0 && !slices.Contains(only, t) || seen[t] {
			continue
		}
		if t == nil {
			refused = append(refused,
				LeftOut{path, w.SheetName + " has no such topic; if another sheet does, give --sheet"})
			continue
		}
		seen[t] = true
		why, err := whyNotShown(w, &reader, t, n)
		if err != nil {
			return nil, nil, err
		}
		if why == "" {
			same = append(same, t)
		} else {
			refused = append(refused, LeftOut{t.Name, why})
		}
	}
	for _, t := range only {
		if !seen[t] {
			refused = append(refused, LeftOut{t.Name, "the page does not hold it"})
		}
	}
	return same, refused, nil
}

// readPage returns the elements that hold the articles' texts.
func readPage(file string) ([]*html.Node, error) {
	content, err := textfile.Bytes(file, maxBytes)
	if err != nil {
		return nil, err
	}
	root, err := markup.Parse(string(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	shown := slices.DeleteFunc(markup.Find(root, "div"), func(n *html.Node) bool {
		return markup.Attribute(n, "data-version") == ""
	})
	if len(shown) == 0 {
		return nil, fmt.Errorf("%s holds no article to approve; give the file that `batch export` wrote", file)
	}
	return shown, nil
}

// whyNotShown says how the topic's present text differs from the one in the page, or returns "".
func whyNotShown(w *workspace.Workspace, reader *article.Reader, t *workspace.Topic, shown *html.Node) (string, error) {
	s, why, err := subjectOf(w, reader, t)
	switch {
	case s == nil:
		return "it has changed since the page was made: " + why, err
	case s.version() != topic.Hash(markup.Attribute(shown, "data-version")):
		return "its text, an image or its facts have changed since the page was made", nil
	case ownWords(shown) != ownWords(reading(s.article)):
		return "its words in the page were edited; make those edits in the article itself", nil
	}
	return "", nil
}

// ownWords returns the text under n without its spaces, and without what the page added to it.
func ownWords(n *html.Node) string {
	if n.Type == html.TextNode {
		return strings.Join(strings.Fields(n.Data), "")
	}
	var words strings.Builder
	for child := range n.ChildNodes() {
		if !strings.HasPrefix(markup.Attribute(child, "class"), addedClass) {
			words.WriteString(ownWords(child))
		}
	}
	return words.String()
}
