package evidence

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
)

// A phraseList holds phrases in lower case. An English one matches only whole words.
type phraseList []string

func phrases(list string) phraseList { return strings.Split(list, "|") }

// lastIn returns where the last of the phrases in a lower-case text ends, or -1.
func (l phraseList) lastIn(text string) int {
	last := -1
	for _, phrase := range l {
		for at := range chars.Occurrences(text, phrase) {
			if end := at + len(phrase); !chars.SplitsWord(text, at) && !chars.SplitsWord(text, end) {
				last = max(last, end)
			}
		}
	}
	return last
}

func (l phraseList) in(text string) bool { return l.lastIn(strings.ToLower(text)) >= 0 }

var (
	// suppositions say that what follows is made up.
	suppositions = phrases("suppose|supposing|imagine|assume|assuming|let's say|let us say|say you|say your|say that|" +
		"say we|say a|say an|say the|, say|(say|hypothetical|hypothetically|pretend|假设|假設|假如|假定|设想|假使|比方说|" +
		"angenommen|supposons|supongamos|suponha")
	// illustrations bring in an example, which may be made up or real.
	illustrations = phrases("for example|for instance|e.g.|as an example|an example|example:|this example|our example|" +
		"worked example|to illustrate|as an illustration|consider a|consider an|take a team|例如|比如|譬如|举例|舉例|举个例子|" +
		"示例|例子|本例|为例|為例|算例|zum beispiel|beispielsweise|z. b.|par exemple|" +
		"por ejemplo|por exemplo|ad esempio|bijvoorbeeld")
	// conditions make an example of their own clause.
	conditions = phrases("if you|if your|if a|if an|if we|if our|if each|如果|若|要是")
	// conclusions end the part of a sentence that is supposed.
	conclusions = phrases(";|: |—| then | so |that is|" +
		"that's|that comes|that makes|, you pay|you would pay|you will pay|" +
		"you'll pay|you'd pay|the bill|那么|则|合计|总共|一共|总计|共计")
	exampleTitles = phrases("example|examples|scenario|scenarios|示例|举例|例子|算例|为例")
	pointersBack  = phrases("those|these|that|the same|your|这|那|该|上述|同样")

	// nothings say that an amount is zero.
	nothings = phrases("free|included|includes|include|none|no|nothing|waived|免|无|不|含|赠|送")

	thresholdEnds = phrases("至|以下|以内|及以上|及以下|及以内|或更少|或更多|或以上| or more| or less| or fewer| and above| and over")
	// assertions lead to what a product has or does.
	assertions = phrases("is|are|has|have|includes|include|comes with|offers|gives|get|holds|allows|supports|covers|" +
		"lasts|costs|cost|charges|takes|weighs|moves|up to|含|支持|提供|有|是|为|收|最多|上限")
	// readerWords make a sentence one about the reader's case, and not about the product.
	readerWords = phrases("you|your|you'll|you'd|你|您")

	totals = phrases("total|in all|altogether|comes to|come to|that is|" +
		"that's|that makes|adds up|works out|共|合计|总计")
	// derivations say that a figure is worked out from others.
	derivations = phrases("total|totals|subtotal|all|whole|together|combined|altogether|sum|both|plus|extra|" +
		"additional|more|less|below|above|ahead|short of|" +
		"fewer|cheaper|dearer|higher|lower|longer|shorter|further|farther|larger|smaller|bigger|heavier|" +
		"lighter|faster|slower|" +
		"ratio|share|percentage|proportion|difference|gap|save|saves|saving|savings|average|mean|" +
		"left|leaves|leaving|remaining|remains|times|twice|double|" +
		"half|adds|add|adding|comes to|come to|works out|work out|equivalent|equals|amounts to|that is|" +
		"that's|that makes|after|including|" +
		"increase|increased|decrease|decreased|change|rose|fell|grew|drop|drops|loses|lose|discount|discounted|net|" +
		"共|合计|总|加|多|少|省|差|平均|剩|余|抵|扣|就是|倍|折|相当于|即|算|便宜|贵|比|增|减|降|涨|实际|净|对应")
)

// limitPattern matches words that set a limit, and only look like those of a derivation.
var limitPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\pL+ than \pS?\d|最多|至多|至少|最少|不少于|不多于|多少|许多|很多|比如|比例|即可|总是|\d多`)
})

// derives reports whether a sentence says that something is worked out, as "together" and "more" do.
func (s *sentence) derives() bool {
	isWorking := func(c *sum) bool { return c.printed && len(c.readings) > 0 }
	return saysDerived(s.text) || slices.ContainsFunc(s.sums, isWorking)
}

func saysDerived(text string) bool { return derivations.in(limitPattern().ReplaceAllString(text, " ")) }

// isThreshold reports whether a figure of a text bounds a range of cases.
func isThreshold(q figure.Quantity, text string) bool {
	follows := func(word string) bool { return strings.HasPrefix(text[q.End:], word) }
	return q.Hedge == figure.Over || q.Hedge == figure.Under || slices.ContainsFunc(thresholdEnds, follows) ||
		strings.HasSuffix(text[:q.Start], "至")
}

// namesDivisor reports whether the sentence says that its result is for each of something, as "per user" does.
func (s *sentence) namesDivisor(v *value) bool {
	for _, match := range eachPattern().FindAllStringSubmatch(strings.ToLower(s.text), 8) {
		if v.Unit != nil && slices.ContainsFunc(figure.UnitsIn(match[1]), v.Unit.Is) ||
			v.Noun != "" && strings.HasPrefix(figure.Singular(match[1]), v.Noun) {
			return true
		}
	}
	return false
}

var eachPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\b(?:per|each|every) |每)(\pL+)`) })

// textBefore returns what a figure's sentence says before it, in lower case.
func (m *mention) textBefore() string {
	before, _ := m.around()
	return before
}

// around returns the sentence on either side of a figure. All of a row and its header count as before it.
func (m *mention) around() (before, after string) {
	const reach = 600 // bytes
	s := m.sentence
	if s.Kind == prose.RowSentence {
		return strings.ToLower(s.text[:min(len(s.text), reach)]), ""
	}
	from := max(m.Start-reach, 0)
	text := strings.ToLower(s.plain[from:m.Start])
	at := len(text)
	text += strings.ToLower(s.plain[m.Start:min(m.End+reach, len(s.plain))])
	whole := prose.SentenceAround(text, prose.Span{Start: at, End: min(at+m.End-m.Start, len(text))})
	return text[whole.Start:at], text[min(at+m.End-m.Start, whole.End):whole.End]
}

// An exampleKind says how plainly a sentence makes an example of a figure.
type exampleKind int

const (
	noExample exampleKind = iota
	condition
	illustration
	supposition
)

// example judges whether a figure's sentence says that it is an example. The words must come before the figure, or
// close its clause as in "10 seats, for example," and 以10个席位为例.
func (m *mention) example() exampleKind {
	before, after := m.around()
	if strings.HasPrefix(before, "say ") {
		before = ", " + before
	}
	kind := supposition
	at := suppositions.lastIn(strings.ReplaceAll(strings.ReplaceAll(before, "(say", " , say"), "’", "'"))
	if at < 0 {
		kind = illustration
		at = illustrations.lastIn(before)
	}
	if at >= 0 {
		// What one pays in the end is worked out, and not supposed.
		if premise := strings.TrimLeft(before[min(at, len(before)):], ":, "); m.isMoney() && conclusions.in(premise) {
			return noExample
		}
		return kind
	}
	clause, next, _ := strings.Cut(after, ",")
	next, _, _ = strings.Cut(next, ",")
	next = strings.Trim(next, " .")
	switch {
	case illustrations.in(clause), next == "say", slices.Contains(illustrations, next):
		return illustration
	case conditions.in(figure.Clause(before, len(before))):
		return condition
	case (strings.HasPrefix(after, "就") || isBase(before, m)) && m.sentence.calculatesWith(m.value):
		return condition
	}
	return noExample
}

// isBase reports whether a figure is the round amount that a rate is told for, as in "on every $10,000".
func isBase(before string, m *mention) bool {
	before = strings.TrimRight(before, " ")
	return strings.Trim(m.Key, "0") == "1" && phrases("every|each|per|每").lastIn(before) == len(before)
}

// isUnderExample reports whether a sentence continues an example that its heading, or a sentence shortly before it
// in its section, has announced.
func (s *sentence) isUnderExample() bool {
	if s.heading != nil && exampleTitles.in(s.heading.Text) {
		return true
	}
	if s.header != nil {
		s = s.header
	}
	for range 6 {
		s = s.previous
		if s == nil || s.Kind == prose.HeadingSentence {
			return false
		}
		if suppositions.in(s.Text) || illustrations.in(s.Text) {
			return true
		}
	}
	return false
}

// advicePattern matches a clause that tells the reader to do something, up to a figure.
var advicePattern = sync.OnceValue(func() *regexp.Regexp {
	const lead = `(?:^|\b(?:then|and|or|please|always|first|just|should|best to|wise to|try to|aim to|need to|idea to) )`
	const verbs = `wait|let|leave|allow|give|rest|pause|hold|press|keep|stand|stay|` +
		`soak|rinse|wash|boil|stir|simmer|bake|` +
		`drink|sleep|walk|take|spend|set aside|aim|try|repeat|check|clean|review|stretch|breathe|count|unplug|turn|` +
		`switch|cool|dry|air|step|go|practise|practice|exercise|run|brush|use|start|limit|plan|schedule`
	const chinese = `等待|等候|稍等|静置|静候|建议|休息|浸泡|冲洗|按住|长按|保持|晾|通风|请|最好|不妨|先等|再等|^等|每隔|记得`
	return regexp.MustCompile(lead + `(?:` + verbs + `)\b|` + chinese)
})

// isAsserted reports whether the clause before a figure says that something has it.
func (m *mention) isAsserted() bool {
	before := m.textBefore()
	return assertions.in(figure.Clause(before, len(before)))
}

// isAdvice reports whether a figure stands in plain advice, such as "wait 10 minutes".
func (m *mention) isAdvice() bool {
	before := m.textBefore()
	clause := strings.TrimSpace(figure.Clause(before, len(before)))
	match := advicePattern().FindAllStringIndex(clause, -1)
	if match == nil {
		return false
	}
	// "Keep in mind that it lifts 74 metres" advises nothing about the figure.
	rest := clause[match[len(match)-1][1]:]
	return len(strings.Fields(rest)) <= 7 && !phrases("that|which|because|since|as it|note|mind|注意|可达|可以|能").in(rest)
}
