package markup

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"batchwright/internal/text/chars"
)

// Parse returns an element whose children are the nodes of some HTML.
func Parse(text string) (*html.Node, error) {
	nodes, err := html.ParseFragment(strings.NewReader(text), Element("body"))
	if err != nil {
		return nil, fmt.Errorf("its HTML cannot be read: %w", err)
	}
	root := Element("body")
	for _, n := range nodes {
		root.AppendChild(n)
	}
	return root, nil
}

// Element returns a new element with these children.
func Element(name string, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: name, DataAtom: atom.Lookup([]byte(name))}
	for _, child := range children {
		n.AppendChild(child)
	}
	return n
}

// Text returns a new node of text.
func Text(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// Is reports whether n is an element with one of these names.
func Is(n *html.Node, names ...string) bool {
	return n != nil && n.Type == html.ElementNode && slices.Contains(names, n.Data)
}

// IsHeading reports whether n is a heading.
func IsHeading(n *html.Node) bool { return Is(n, "h1", "h2", "h3", "h4", "h5", "h6") }

// IsBlock reports whether n is an element that does not stand within a line of text.
func IsBlock(n *html.Node) bool {
	return IsHeading(n) || Is(n, "p", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "pre", "hr", "div", "details",
		"summary", "figure", "figcaption", "table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td")
}

// Inside reports whether an element with one of these names stands above n.
func Inside(n *html.Node, names ...string) bool {
	for above := range n.Ancestors() {
		if Is(above, names...) {
			return true
		}
	}
	return false
}

// Find lists the elements under n that have one of these names.
func Find(n *html.Node, names ...string) []*html.Node {
	var found []*html.Node
	for below := range n.Descendants() {
		if Is(below, names...) {
			found = append(found, below)
		}
	}
	return found
}

// Attribute returns the value of an attribute, or "".
func Attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

// SetAttribute sets an attribute, or removes it if the value is "".
func SetAttribute(n *html.Node, key, value string) {
	at := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	switch {
	case at >= 0 && value == "":
		n.Attr = slices.Delete(n.Attr, at, at+1)
	case at >= 0:
		n.Attr[at].Val = value
	case value != "":
		n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
	}
}

// Replace puts another node in the place of n.
func Replace(n, with *html.Node) {
	n.Parent.InsertBefore(with, n)
	n.Parent.RemoveChild(n)
}

// Unwrap puts the children of n in its place.
func Unwrap(n *html.Node) {
	for _, child := range slices.Collect(n.ChildNodes()) {
		n.RemoveChild(child)
		n.Parent.InsertBefore(child, n)
	}
	n.Parent.RemoveChild(n)
}

// Clone returns a copy of n and all that is under it.
func Clone(n *html.Node) *html.Node {
	clone := &html.Node{Type: n.Type, Data: n.Data, DataAtom: n.DataAtom, Attr: slices.Clone(n.Attr)}
	for child := range n.ChildNodes() {
		clone.AppendChild(Clone(child))
	}
	return clone
}

// Words returns the text under n.
func Words(n *html.Node) string {
	var words strings.Builder
	for below := range n.Descendants() {
		if below.Type == html.TextNode {
			words.WriteString(below.Data)
		}
	}
	return words.String()
}

// Lines returns what a reader gets from the nodes under root, with a line for each paragraph, heading, item and row.
// With addresses, each link and image is followed by its address in angle brackets.
func Lines(root *html.Node, addresses bool) []string {
	var lines []string
	var line strings.Builder
	endLine := func() {
		if text := chars.OneLine(line.String()); text != "" {
			lines = append(lines, text)
		}
		line.Reset()
	}
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		isCell := Is(n, "td", "th")
		isLine := IsBlock(n) && !isCell || Is(n, "br")
		switch {
		case n.Type == html.TextNode:
			line.WriteString(n.Data)
		case isCell && line.Len() > 0:
			line.WriteString(" | ")
		case isLine:
			endLine()
		case Is(n, "img"):
			line.WriteString(Attribute(n, "alt"))
		}
		for child := range n.ChildNodes() {
			visit(child)
		}
		if address := Attribute(n, "href") + Attribute(n, "src"); addresses && address != "" {
			line.WriteString(" <" + address + ">")
		}
		if isLine {
			endLine()
		}
	}
	visit(root)
	endLine()
	return lines
}
