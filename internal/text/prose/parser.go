package prose

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Some markup takes the Markdown parser a time that grows with the square of its size. Three parser extensions that
// parse nothing count its work, and stop it past these limits. A mark is a character such as * or [.
const (
	maxDepth   = 64      // quotes, lists and items within one another
	maxEffort  = 1 << 26 // over a page, the marks in each paragraph times its length
	freeMarks  = 32      // marks in a paragraph that cost nothing
	maxPieces  = 300_000 // marks, table cells, items and lines in a page
	maxNesting = 4 << 20 // depth times the page's lines
)

var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(append(parser.DefaultBlockParsers(),
			util.Prioritized(blockCounter{}, 0), util.Prioritized(extension.NewFootnoteBlockParser(), 999))...),
		parser.WithInlineParsers(append(parser.DefaultInlineParsers(),
			util.Prioritized(inlineCounter{}, 0), util.Prioritized(extension.NewStrikethroughParser(), 500))...),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(),
			util.Prioritized(paragraphCounter{}, 0),
			util.Prioritized(extension.NewTableParagraphTransformer(), 200))...),
	)
})

// A workCounter is a parser's context that counts its work.
type workCounter struct {
	parser.Context
	lines, pieces int
	effort        int64
	block         ast.Node // the one whose marks are being counted
	marks         int
}

// limitReached is the offset at which the workCounter stopped the parser.
type limitReached int

// parseTree returns the syntax tree, or nil and the offset at which the markup became too much.
func parseTree(source []byte) (root ast.Node, stoppedAt int) {
	defer func() {
		// goldmark has no way to stop but a panic. Any other panic in it also means that the page cannot be parsed.
		if r := recover(); r != nil {
			at, _ := r.(limitReached) // 0 for any other panic
			root = nil
			stoppedAt = int(at)
		}
	}()
	m := &workCounter{Context: parser.NewContext(), lines: bytes.Count(source, []byte("\n"))}
	m.add(0, m.lines, 0)
	return markdownParser().Parse(text.NewReader(source), parser.WithContext(m)), 0
}

// add counts work that was done at an offset of the source, and stops the parser if it is past a limit.
func (m *workCounter) add(effort int64, pieces, offset int) {
	m.effort += effort
	m.pieces += pieces
	if m.effort > maxEffort || m.pieces > maxPieces {
		panic(limitReached(offset))
	}
}

// blockCounter counts the lines that may open a quote or a list item.
type blockCounter struct{}

func (blockCounter) Trigger() []byte             { return []byte(">-+*[0123456789") }
func (blockCounter) CanInterruptParagraph() bool { return true }
func (blockCounter) CanAcceptIndentedLine() bool { return false }

func (blockCounter) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (blockCounter) Close(ast.Node, text.Reader, parser.Context)                 {}

func (blockCounter) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	m := pc.(*workCounter)
	_, at := reader.Position()
	if depth := len(pc.OpenedBlocks()); depth >= maxDepth || depth*m.lines > maxNesting {
		panic(limitReached(at.Start))
	}
	m.add(int64(at.Len()), 1, at.Start)
	return nil, parser.NoChildren
}

// inlineCounter counts the marks of emphasis, links, tags and code.
type inlineCounter struct{}

func (inlineCounter) Trigger() []byte { return []byte("[]*_~<`") }

func (inlineCounter) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	m := pc.(*workCounter)
	if m.block != block {
		m.block = block
		m.marks = 0
	}
	length := 0
	lines := block.Lines()
	m.marks++
	if m.marks > freeMarks {
		length = lines.At(lines.Len()-1).Stop - lines.At(0).Start
	}
	_, at := reader.Position()
	m.add(int64(length), 1, at.Start)
	return nil
}

// paragraphCounter counts what a paragraph would cost as a table, or as link definitions.
type paragraphCounter struct{}

func (paragraphCounter) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := paragraph.Lines()
	columns := 0
	if lines.Len() < 2 {
		return
	}
	for i := range lines.Len() {
		if line := reader.Source()[lines.At(i).Start:lines.At(i).Stop]; len(bytes.TrimLeft(line, "|-: \t\r\n")) == 0 {
			columns = max(columns, bytes.Count(line, []byte("|")))
		}
	}
	start := lines.At(0).Start
	n := int64(lines.Len())
	if reader.Source()[start] != '[' {
		n /= 8
	}
	pc.(*workCounter).add(n*n, columns*lines.Len(), start)
}
