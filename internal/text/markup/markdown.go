// Package markup turns an article's Markdown into a tree of HTML that can run nothing, and reads such trees.
package markup

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
)

// allowed has the elements that an article may hold, each with the attributes that it may keep.
var allowed = map[string][]string{
	"a": {"href", "title", "id"}, "img": {"src", "alt", "title"}, "abbr": {"title"},
	"h1": {"id"}, "h2": {"id"}, "h3": {"id"}, "h4": {"id"}, "h5": {"id"}, "h6": {"id"},
	"ol": {"start"}, "ul": nil, "li": {"id"}, "dl": nil, "dt": nil, "dd": nil,
	"table": nil, "caption": nil, "thead": nil, "tbody": nil, "tfoot": nil, "tr": nil,
	"th": {"align", "colspan", "rowspan"}, "td": {"align", "colspan", "rowspan"},
	"p": nil, "blockquote": nil, "pre": nil, "hr": nil, "br": nil, "div": nil, "span": {"id"},
	"details": nil, "summary": nil, "figure": nil, "figcaption": nil,
	"em": nil, "strong": nil, "b": nil, "i": nil, "u": nil, "s": nil, "del": nil, "ins": nil, "mark": nil,
	"code": nil, "kbd": nil, "small": nil, "cite": nil, "q": nil, "sub": nil, "sup": {"id"},
}

var (
	spaces = regexp.MustCompile(`[ \t\r\n]{2,}|[\t\r\n]`)
	// wrappedChinese matches a line end between two characters that have no space between them.
	wrappedChinese = regexp.MustCompile(`(` + wide + `)\r?\n(` + wide + `)`)
)

const wide = `[\p{Han}\x{3000}-\x{30ff}\x{ff00}-\x{ffef}]`

var converter = sync.OnceValue(func() goldmark.Markdown {
	tables := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	footnotes := extension.NewFootnote(extension.WithFootnoteBacklinkHTML("↑"))
	return goldmark.New(
		goldmark.WithExtensions(tables, footnotes, extension.Strikethrough, extension.Linkify, extension.TaskList),
		goldmark.WithParserOptions(parser.WithHeadingAttribute()),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(rawRenderer{}, 0))))
})

// FromMarkdown returns an element whose children are the blocks of a text that has no front matter.
// The text's comments are left out, and any tag of its own that is not plain formatting becomes visible text.
func FromMarkdown(text string) (*html.Node, error) {
	var out bytes.Buffer
	if err := converter().Convert([]byte(text), &out); err != nil {
		return nil, fmt.Errorf("its Markdown cannot be read: %w", err)
	}
	root, err := Parse(out.String())
	if err != nil {
		return nil, err
	}
	tidy(root)
	return root, nil
}

// rawRenderer writes the HTML that stands in the Markdown itself.
type rawRenderer struct{}

func (rawRenderer) RegisterFuncs(reg renderer.NodeRendererFuncRegisterer) {
	reg.Register(ast.KindRawHTML, renderRaw)
	reg.Register(ast.KindHTMLBlock, renderRaw)
}

func renderRaw(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var safe string
	switch n := node.(type) {
	case *ast.RawHTML:
		safe = escapeOtherTags(string(n.Segments.Value(source)))
	case *ast.HTMLBlock:
		raw := string(n.Lines().Value(source))
		if n.HasClosure() {
			raw += string(n.ClosureLine.Value(source))
		}
		safe = "<p></p>" + escapeOtherTags(raw) // the empty paragraph parts it from an HTML block before it
	}
	_, err := w.WriteString(safe)
	return ast.WalkSkipChildren, err
}

// escapeOtherTags keeps the allowed tags of some HTML, drops its comments, and makes text of the rest.
func escapeOtherTags(raw string) string {
	var out strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(raw))
	for {
		kind := tokens.Next()
		written := string(tokens.Raw())
		token := tokens.Token()
		_, isAllowed := allowed[token.Data]
		switch {
		case kind == html.ErrorToken: // the end, which may fall inside a tag
			return out.String() + html.EscapeString(written)
		case kind == html.TextToken:
			out.WriteString(html.EscapeString(token.Data))
		case kind == html.CommentToken && strings.HasPrefix(written, "<!--"):
		case kind != html.CommentToken && kind != html.DoctypeToken && isAllowed:
			out.WriteString(token.String())
		default:
			out.WriteString(html.EscapeString(written))
		}
	}
}

func withSingleSpaces(text string) string {
	if !strings.ContainsAny(text, "\t\r\n") && !strings.Contains(text, "  ") {
		return text // most texts, for which the patterns are slow
	}
	return spaces.ReplaceAllString(wrappedChinese.ReplaceAllString(text, "$1$2"), " ")
}

// tidy leaves under n only what is allowed, with single spaces between words and no text outside a block.
func tidy(n *html.Node) {
	for _, child := range slices.Collect(n.ChildNodes()) {
		tidy(child)
		switch {
		case child.Type == html.CommentNode:
			n.RemoveChild(child)
		case child.Type == html.TextNode && !Inside(child, "pre"):
			child.Data = withSingleSpaces(child.Data)
		case Is(child, "input"): // of a task list
			box := "☐"
			if slices.ContainsFunc(child.Attr, func(a html.Attribute) bool { return a.Key == "checked" }) {
				box = "☑"
			}
			Replace(child, Text(box))
		case !IsBlock(child) && slices.ContainsFunc(slices.Collect(child.ChildNodes()), IsBlock): // a tag was left open
			Unwrap(child)
		case Is(child, "div"), Is(child, "p") && child.FirstChild == nil && n.Parent != nil:
			Unwrap(child)
		case child.Type == html.ElementNode:
			tidyAttributes(child)
			if Is(child, "a") && len(child.Attr) == 0 {
				Unwrap(child)
			}
		}
	}
	if n.Parent == nil || Is(n, "blockquote", "div") {
		wrapLooseText(n)
	}
	if n.Parent == nil || IsBlock(n) && !Is(n, "pre") {
		trimSpaces(n)
	}
}

func tidyAttributes(n *html.Node) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
		isAddress := a.Key == "href" || a.Key == "src"
		return !slices.Contains(allowed[n.Data], a.Key) || isAddress && (a.Val == "" || !isHarmless(a.Val))
	})
	// WordPress takes what stands before a colon for a scheme, and cuts it off.
	for i, a := range n.Attr {
		if a.Key == "id" || a.Key == "href" && strings.HasPrefix(a.Val, "#") {
			n.Attr[i].Val = strings.ReplaceAll(a.Val, ":", "-")
		}
	}
}

// isHarmless reports whether an address is relative, or has a scheme that runs nothing.
func isHarmless(address string) bool {
	end := strings.IndexAny(address, ":/?#")
	if end < 0 || address[end] != ':' {
		return true
	}
	return slices.Contains([]string{"http", "https", "mailto", "tel", "ftp"}, strings.ToLower(address[:end]))
}

// wrapLooseText puts what stands between the blocks under n into paragraphs, and removes those that are empty.
func wrapLooseText(n *html.Node) {
	var paragraph *html.Node
	for _, child := range slices.Collect(n.ChildNodes()) {
		if IsBlock(child) {
			paragraph = nil
			continue
		}
		if paragraph == nil {
			paragraph = Element("p")
			n.InsertBefore(paragraph, child)
		}
		n.RemoveChild(child)
		paragraph.AppendChild(child)
	}
	for _, child := range slices.Collect(n.ChildNodes()) {
		if !Is(child, "p") {
			continue
		}
		trimSpaces(child)
		if child.FirstChild == nil {
			n.RemoveChild(child)
		}
	}
}

// trimSpaces removes the spaces under n that stand next to the edge of a block or a line.
func trimSpaces(n *html.Node) {
	isEdge := func(sibling *html.Node) bool { return sibling == nil || IsBlock(sibling) || Is(sibling, "br") }
	for _, child := range slices.Collect(n.ChildNodes()) {
		if child.Type != html.TextNode {
			continue
		}
		if isEdge(child.PrevSibling) {
			child.Data = strings.TrimLeft(child.Data, " ")
		}
		if isEdge(child.NextSibling) {
			child.Data = strings.TrimRight(child.Data, " ")
		}
		if child.Data == "" {
			n.RemoveChild(child)
		}
	}
}
