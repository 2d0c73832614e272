package signoff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/text/width"

	"batchwright/factcards"
	"batchwright/internal/evidence"
	"batchwright/internal/report"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/markup"
)

// addedClass marks what the page adds to an article's own text.
const addedClass = "added"

// A note is one thing that claims rest on: a fact, a sum, or the lack of either.
type note struct {
	Text   string
	Source string // of a fact
	NoFact bool   // the reader should look at this one twice

	ID       string
	Back     []string // the IDs of the marks that lead to it
	Unplaced []string // the claims that rest on it, and could not be marked in the text
}

// notesOn returns what one sentence rests on.
func notesOn(s report.Sentence, cards []*factcards.Card, words *wording) []note {
	var notes []note
	slices.SortStableFunc(s.Facts, func(a, b report.Fact) int { return a.Line - b.Line })
	for _, fact := range s.Facts {
		notes = append(notes, note{Text: plain(fact.Context), Source: sourceOf(fact, cards, words)})
	}
	for _, sum := range s.Sums {
		sum = strings.NewReplacer("*", " × ", "/", " ÷ ", "+", " + ", "=", " = ").Replace(sum)
		notes = append(notes, note{Text: words.Sum + chars.OneLine(sum)})
	}
	for _, account := range words.Accounts {
		var figures []string
		for _, f := range s.Figures {
			if slices.Contains(account.hows, evidence.How(f.Account)) && !slices.Contains(figures, f.Text) {
				figures = append(figures, f.Text)
			}
		}
		if len(figures) > 0 {
			notes = append(notes, note{Text: account.text + strings.Join(figures, "; "), NoFact: true})
		}
	}
	return notes
}

// plain returns a line of Markdown as it reads.
func plain(markdown string) string {
	root, err := markup.FromMarkdown("\u200b" + markdown) // so that its start is not read as a list's or a heading's
	if err != nil {
		return markdown
	}
	return strings.TrimPrefix(strings.Join(markup.Lines(root, false), " "), "\u200b")
}

func sourceOf(fact report.Fact, cards []*factcards.Card, words *wording) string {
	at := slices.IndexFunc(cards, func(c *factcards.Card) bool { return c.Name == fact.Card })
	if at < 0 {
		return words.FromSheet
	}
	card := cards[at]
	parts := []string{card.Title, fact.Source}
	if card.Title == "" {
		parts[0] = card.Name
	}
	if fact.Source == "" {
		parts[1] = words.NoSource
	}
	if !card.Verified.IsZero() {
		parts = append(parts, words.Verified+card.Verified.Format(time.DateOnly))
	}
	return strings.Join(parts, " · ")
}

// annotate puts a mark after each sentence under root for each note that it rests on, and returns those notes.
func annotate(root *html.Node, prefix string, sentences []report.Sentence, notesOn func(report.Sentence) []note) []*note {
	var notes []*note
	index := newLetterIndex(root)
	type mark struct {
		after place
		node  *html.Node
	}
	var marks []mark
	for _, sentence := range sentences {
		if sentence.IsPlain() {
			continue
		}
		end, found := index.endOf(sentence.Text)
		sup := markup.Element("sup")
		markup.SetAttribute(sup, "class", addedClass)
		for _, wanted := range notesOn(sentence) {
			at := slices.IndexFunc(notes, func(n *note) bool { return n.Text == wanted.Text && n.Source == wanted.Source })
			if at < 0 {
				at = len(notes)
				wanted.ID = fmt.Sprintf("%s.n%d", prefix, at+1)
				notes = append(notes, &wanted)
			}
			if found {
				sup.AppendChild(notes[at].newLink(at + 1))
			} else {
				notes[at].Unplaced = append(notes[at].Unplaced, sentence.Text)
			}
		}
		if sup.FirstChild != nil {
			marks = append(marks, mark{end, sup})
		}
	}
	// A mark splits its node of text, so the later places in a node come first.
	slices.SortStableFunc(marks, func(a, b mark) int { return b.after.offset - a.after.offset })
	for _, m := range marks {
		m.after.insert(m.node)
	}
	return notes
}

func (n *note) newLink(number int) *html.Node {
	id := fmt.Sprintf("%s.%d", n.ID, len(n.Back)+1)
	n.Back = append(n.Back, id)
	link := markup.Element("a", markup.Text(strconv.Itoa(number)))
	markup.SetAttribute(link, "id", id)
	markup.SetAttribute(link, "href", "#"+n.ID)
	markup.SetAttribute(link, "title", strings.TrimSpace(n.Text+"\n"+n.Source))
	if n.NoFact {
		markup.SetAttribute(link, "class", "no-fact")
	}
	return link
}

// A place is an offset in a node of text.
type place struct {
	node   *html.Node
	offset int
}

// insert puts a mark at the place, or after the link or the code that the place is in.
func (p place) insert(mark *html.Node) {
	for above := range p.node.Ancestors() {
		if markup.Is(above, "a", "code") {
			above.Parent.InsertBefore(mark, above.NextSibling)
			return
		}
	}
	p.node.Parent.InsertBefore(markup.Text(p.node.Data[p.offset:]), p.node.NextSibling)
	p.node.Parent.InsertBefore(mark, p.node.NextSibling)
	p.node.Data = p.node.Data[:p.offset]
}

// A letterIndex finds sentences in a tree by their letters and digits alone, since the evidence spells
// their spaces and punctuation in its own way.
type letterIndex struct {
	letters string
	after   []place // for each byte of letters, the place after its character and the punctuation that closes on it
	cursor  int     // where the last sentence ended
}

func fold(r rune) rune {
	if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
		return -1
	}
	if narrow := width.LookupRune(r).Folded(); narrow != 0 {
		r = narrow
	}
	return unicode.ToLower(r)
}

func newLetterIndex(root *html.Node) *letterIndex {
	index := new(letterIndex)
	var letters strings.Builder
	closing := 0 // how many of the last entries the punctuation that follows belongs to
	for n := range root.Descendants() {
		if markup.IsBlock(n) {
			closing = 0
		}
		if n.Type != html.TextNode || markup.Attribute(n.Parent, "class") == addedClass+" image" {
			continue
		}
		for i, r := range n.Data {
			end := place{n, i + utf8.RuneLen(r)}
			switch letter := fold(r); {
			case letter >= 0:
				closing, _ = letters.WriteRune(letter) // a Builder's error is always nil
				index.after = append(index.after, slices.Repeat([]place{end}, closing)...)
			case unicode.IsSpace(r) || unicode.In(r, unicode.Ps, unicode.Pi):
				closing = 0
			case closing > 0:
				index.after[len(index.after)-1] = end
			}
		}
	}
	index.letters = letters.String()
	return index
}

// endOf finds where a sentence ends. If the page has words in it that the evidence leaves out, such as an address,
// it goes by the sentence's last words, or else by its first.
func (x *letterIndex) endOf(sentence string) (place, bool) {
	const enough = 16 // letters
	letters := []rune(strings.Map(fold, sentence))
	n := min(len(letters), enough)
	for _, part := range []string{string(letters), string(letters[len(letters)-n:]), string(letters[:n])} {
		for _, from := range []int{x.cursor, 0} { // a description comes before the title in the evidence
			if at := strings.Index(x.letters[from:], part); at >= 0 && part != "" {
				x.cursor = from + at + len(part)
				return x.after[x.cursor-1], true
			}
		}
	}
	return place{}, false
}
