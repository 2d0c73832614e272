package evidence

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"sync"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
)

// A Fact is one fact of a card, or one cell of the topic's row.
type Fact struct {
	ID   string // what a Record cites it by; unique among a topic's facts
	Card string // "" for a cell of the row
	Text string // Markdown; a table row has "|" between its cells
	// Context has the headings above the fact, its parent item and its table's header row, one on each line. They can
	// give the fact its unit, and their figures count as its own.
	Context string
}

// Facts are the facts of one card, or of one row. They are parsed once, when first needed, so build one value for each
// card and share it between topics and goroutines.
type Facts struct {
	list []Fact
	// A card that does not show its language is read in the topic's, so it may be parsed in both ways.
	withPoint, withComma func() *card
	guess                func() (comma, sure bool)
	earlier              sync.Map // the same facts before some corrections
}

// NewFacts prepares a list of facts, which must not change afterwards.
func NewFacts(list []Fact) *Facts {
	return &Facts{
		list:      list,
		withPoint: sync.OnceValue(func() *card { return readCard(list, false) }),
		withComma: sync.OnceValue(func() *card { return readCard(list, true) }),
		guess: sync.OnceValues(func() (bool, bool) {
			var text strings.Builder
			for _, f := range list[:min(len(list), 100)] {
				text.WriteString(f.Text + "\n")
			}
			return figure.GuessDecimalComma(text.String())
		}),
	}
}

// with returns the facts with some replaced, by ID. Every article on a card needs the same, so they are kept.
func (f *Facts) with(replacements map[string]Fact) *Facts {
	if !slices.ContainsFunc(f.list, func(fact Fact) bool { return replacements[fact.ID] != Fact{} }) {
		return f
	}
	list := slices.Clone(f.list)
	for i, fact := range list {
		list[i] = cmp.Or(replacements[fact.ID], fact)
	}
	key := fmt.Sprint(replacements) // maps print in order
	replaced, _ := f.earlier.LoadOrStore(key, NewFacts(list))
	return replaced.(*Facts)
}

// FactsOf makes a fact of each sentence of a Markdown text, for a caller that has no list of a card's facts.
func FactsOf(name, markdown string) *Facts {
	var list []Fact
	heading := ""
	for i, s := range readArticle(prose.Parse(markdown), false).sentences {
		f := Fact{ID: name + ":" + strconv.Itoa(i), Card: name, Text: s.Span.Of(markdown), Context: heading}
		if s.header != nil {
			f.Context += "\n" + s.header.Text
		}
		if s.Kind == prose.HeadingSentence {
			heading = s.Text
		}
		list = append(list, f)
	}
	return NewFacts(list)
}

// Sources are all that the figures of one topic's article may rest on.
type Sources struct {
	Facts    []*Facts // the cards and then the row, in the order in which the reviewer sees them from [F1] on
	Given    []string // the title, the brief, the spec, required passages and boilerplate
	Language string   // the article's, by code or name; "" to judge by its words
	// LinkTitles, if set, returns the titles of the pages that the article may link to. A link's words may repeat one.
	LinkTitles  func() []string
	ProgramKeys []string // the keys of the front matter that the program writes
	Untraced    bool     // the topic has no cards or the figure check is off, so no figure needs an account
	// Waived, if set, returns a test of whether a person's waiver covers a span of a text.
	Waived func(text string) func(prose.Span) bool
}

func (s Sources) count() (n int) {
	for _, facts := range s.Facts {
		n += len(facts.list)
	}
	return n
}

func (s Sources) decimalComma(text string) bool {
	if s.Language != "" {
		return figure.HasDecimalComma(s.Language)
	}
	comma, _ := figure.GuessDecimalComma(text)
	return comma
}

// cards returns the parsed facts. Comma says how the article writes its decimals.
func (s Sources) cards(comma bool) []*card {
	cards := make([]*card, len(s.Facts))
	for i, facts := range s.Facts {
		if own, sure := facts.guess(); sure && own || !sure && comma {
			cards[i] = facts.withComma()
		} else {
			cards[i] = facts.withPoint()
		}
	}
	return cards
}

// A card is a parsed Facts. It does not change once it is built.
type card struct {
	facts   []*fact
	comma   bool
	byID    map[string]*fact
	bySize  map[float64][]*value // by the number, whatever its sign and unit
	byKind  map[string][]*value  // by value.kind
	uses    map[string]bool      // the units and nouns of the figures, but not what they are per
	periods []*figure.Unit       // the units of time that it names anywhere
	// statedPeriods are those that it names with no figure beside them, as in "All prices are monthly".
	statedPeriods []*figure.Unit
	hash          uint64 // of the facts, whatever their order
}

// A fact is a parsed Fact.
type fact struct {
	Fact
	passage
	card   *card
	values []*value // its own, and then those of its context
	own    int      // how many are its own
}

func readCard(list []Fact, comma bool) *card {
	c := &card{comma: comma, byID: map[string]*fact{}, bySize: map[float64][]*value{}, byKind: map[string][]*value{},
		uses: map[string]bool{}}
	contexts := map[string]*factContext{}
	for _, source := range list {
		if contexts[source.Context] == nil {
			contexts[source.Context] = readContext(source.Context, comma)
		}
		f := readFact(source, contexts[source.Context], c)
		c.facts = append(c.facts, f)
		c.byID[f.ID] = f
		c.hash += hashOf(chars.OneLine(f.text))
		c.periods = withPeriods(c.periods, f.units()...)
		if !slices.ContainsFunc(f.values[:f.own], func(v *value) bool { return v.Role == figure.Claim }) {
			c.statedPeriods = withPeriods(c.statedPeriods, f.units()...)
		}
		for i, v := range f.values {
			c.bySize[v.size] = append(c.bySize[v.size], v)
			if v.Kind == figure.Date { // its year and its day may be given alone
				for part := range strings.SplitSeq(v.Key, "-") {
					size, _ := strconv.ParseFloat(part, 64) // the parts of a key are digits
					c.bySize[size] = append(c.bySize[size], v)
				}
			}
			c.byKind[v.kind()] = append(c.byKind[v.kind()], v)
			if i < f.own && f.Card != "" && (v.Role == figure.Claim || v.Role == figure.Possible && v.size > 1) {
				for _, name := range v.unitNames() {
					c.uses[name] = true
				}
			}
		}
	}
	return c
}

// A factContext is a parsed Fact.Context, which many facts share.
type factContext struct {
	plain      string
	quantities []figure.Quantity
	columns    []figure.Header // of the last line that is a table row
	header     figure.Header   // what the other lines say
}

// maxContextFigures bounds the figures that each fact takes over from its context.
const maxContextFigures = 16

func readContext(text string, comma bool) *factContext {
	c := &factContext{plain: plainText(text, comma)}
	c.quantities = figure.Read(c.plain)
	c.quantities = c.quantities[:min(len(c.quantities), maxContextFigures)]
	for line := range strings.Lines(c.plain) {
		if strings.Contains(line, "|") {
			c.columns = readHeaders(cellsOf(line))
		} else if h := figure.ReadHeader(line); h.Unit != nil || h.Magnitude != nil {
			c.header = h
		}
	}
	c.header.Noun = ""
	return c
}

func readFact(source Fact, context *factContext, c *card) *fact {
	plain := withoutOuterBars(plainText(source.Text, c.comma))
	f := &fact{Fact: source, card: c}
	f.text = plain + "\n" + context.plain
	for _, q := range underHeaders(plain, figure.Read(plain), context.columns) {
		v := newValue(q, &f.passage, c.comma)
		firstCell, _, isRow := strings.Cut(plain, "|")
		v.nounGuessed = isRow && v.Noun != "" && v.Noun == figure.ReadHeader(firstCell).Noun
		v.written = plain[q.Start:q.End]
		v.threshold = isThreshold(q, plain)
		v.readLength(v.written)
		// A heading such as "Prices in USD" offers a unit, but cannot know that every number under it is a price.
		if offered := context.header.Under(v.Quantity); v.Whole == nil &&
			(offered.Unit != v.Unit || offered.Value != v.Value) {
			v.Whole = &offered
		}
		f.values = append(f.values, v)
	}
	f.own = len(f.values)
	for _, q := range context.quantities {
		f.values = append(f.values, newValue(q, &f.passage, c.comma))
	}
	for _, v := range f.values {
		v.fact = f
	}
	return f
}

// plainText returns what a reader sees of each line of a fact or a brief, with decimal points.
func plainText(markdown string, comma bool) string {
	if comma {
		markdown = figure.WithDecimalPoint(markdown)
	}
	lines := strings.Split(markdown, "\n")
	for i, line := range lines {
		lines[i] = chars.OneLine(line)
		if !strings.ContainsFunc(line, func(r rune) bool { return r > 0x7e || strings.ContainsRune("*_`[<&\\:#>", r) }) {
			continue
		}
		if plain := strings.TrimSpace(prose.Parse(line).Plain); plain != "" { // a block of code has none
			lines[i] = plain
		}
	}
	return strings.Join(lines, "\n")
}

func hashOf(text string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text)) // writing to a hash never fails
	return h.Sum64()
}

// withPeriods adds the units of time among some units to a list that lacks them.
func withPeriods(periods []*figure.Unit, units ...*figure.Unit) []*figure.Unit {
	for _, u := range units {
		if u.Measures(figure.Duration) && !slices.Contains(periods, u) {
			periods = append(periods, u)
		}
	}
	return periods
}
