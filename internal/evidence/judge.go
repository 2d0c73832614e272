package evidence

import (
	"slices"
	"strings"
	"sync"

	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
)

// A judge accounts for the figures of one text. It takes in what a reviewer or an earlier record claims, and then has
// its parts try each way of accounting in turn.
type judge struct {
	*article
	sources Sources
	comma   bool // the text writes 2,5 for two and a half
	cards   cardSet
	titles  func() []*value // the figures of Sources.LinkTitles
	waivers func() func(prose.Span) bool
	work    *workLimit // shared by all the parts

	matcher    *matcher
	exemptions *exemptions
	calculator *calculator
	diagnoser  *diagnoser
}

func newJudge(sources Sources, text string) *judge { return judgeOf(sources, prose.Parse(text)) }

func judgeOf(sources Sources, d *prose.Document) *judge {
	comma := sources.decimalComma(d.Source)
	a := readArticle(d, comma)
	a.listFigures(sources.ProgramKeys)
	cards := cardSet(sources.cards(comma))
	work := new(workLimit)
	given := sync.OnceValue(func() []*value { return readGiven(sources.Given, comma) })

	j := &judge{article: a, sources: sources, comma: comma, cards: cards, work: work}
	j.waivers = sync.OnceValue(func() func(prose.Span) bool { return sources.Waived(d.Source) })
	j.titles = sync.OnceValue(func() []*value { return readGiven(sources.LinkTitles(), comma) })
	j.matcher = &matcher{cards: cards, given: given, work: work}
	j.exemptions = &exemptions{article: a, cards: cards, matcher: j.matcher, work: work}
	j.calculator = &calculator{article: a, cards: cards, matcher: j.matcher, work: work}
	j.diagnoser = &diagnoser{
		article:    a,
		cards:      cards,
		matcher:    j.matcher,
		exemptions: j.exemptions,
		calculator: j.calculator,
		work:       work,
	}
	return j
}

// readGiven returns the figures of the brief and the like. A text whose language is unclear is read as the article is.
func readGiven(texts []string, articleComma bool) (values []*value) {
	for _, text := range texts {
		comma, sure := figure.GuessDecimalComma(text)
		comma = sure && comma || !sure && articleComma
		for line := range strings.Lines(text) {
			if len(figure.Read(line)) == 0 {
				continue
			}
			in := &passage{text: plainText(line, comma)}
			for _, q := range underHeaders(in.text, figure.Read(in.text), nil) {
				values = append(values, newValue(q, in, comma))
			}
		}
	}
	return values
}

// run accounts for every figure that it can, in the order of how much each way proves, and says why for the rest.
func (j *judge) run() {
	for _, s := range j.withFigures {
		findPrintedSums(s)
		for _, m := range s.figures {
			if m.how == None && !m.misprinted {
				j.matcher.findFact(m)
			}
			i := slices.IndexFunc(s.sums, func(c *sum) bool { return (!c.recalled || m.how != None) && c.claims(m) })
			if m.awaits == nil && i >= 0 {
				m.awaits = s.sums[i]
			}
		}
	}
	// What a sum seems to give is not supposed or general, so that a wrong sum cannot hide behind those words.
	j.eachLeftOver(func(m *mention) {
		if m.awaits == nil && !slices.ContainsFunc(m.sentence.sums, func(c *sum) bool { return c.claims(m) }) {
			j.findOtherAccount(m)
		}
	})
	j.exemptions.supposeSmallNumbers()
	j.calculator.runSums()
	j.eachLeftOver(func(m *mention) {
		if m.awaits == nil || !m.misprinted && (m.supposed && !m.isMoney() && m.hasRightSum() || j.matcher.isGiven(m)) {
			j.findOtherAccount(m)
		}
	})
	j.eachLeftOver(func(m *mention) {
		if m.countsTerms() || m.startsRange() {
			m.how = BySum
		}
	})
	j.promoteDoubtful()
	j.eachLeftOver(j.findInSection)
	j.eachLeftOver(func(m *mention) {
		if j.isWaived(m) {
			m.how = Waived
		} else if j.sources.Untraced {
			m.how = Untraced
		}
	})
	j.eachLeftOver(func(m *mention) { m.reason, m.incomplete = j.diagnoser.diagnose(m) })
	j.eachLeftOver(func(m *mention) { m.incomplete = m.incomplete || m.awaitsOperand() })
}

func (j *judge) isWaived(m *mention) bool { return j.sources.Waived != nil && j.waivers()(m.span) }

// findOtherAccount accounts for a figure that is on no cited fact and comes from no sum.
func (j *judge) findOtherAccount(m *mention) {
	byProgram := m.sentence.byProgram
	switch {
	case j.matcher.isGiven(m), j.repeatsTitle(m):
		m.how = Given
	case m.reworded != None:
		m.how = m.reworded
	case m.sentence.isCrowded() || !j.work.spend(200):
	case m.defines(), j.matcher.spellsConstant(m):
		m.how = BySum
	case j.exemptions.followsSupposedTime(m):
		m.how = Supposed
	case (m.supposed || byProgram) && j.exemptions.whyNotSupposed(m) == "":
		m.how = Supposed
	case (m.general || byProgram && m.isAdvice()) && j.exemptions.whyNotGeneral(m) == "":
		m.how = General
	}
	if m.how == None && m.awaits == nil && j.isWaived(m) { // it may then be an operand
		m.how = Waived
	}
}

// repeatsTitle reports whether a figure stands in a link, and in the title of a page that may be linked to.
func (j *judge) repeatsTitle(m *mention) bool {
	isAround := func(link prose.Link) bool {
		return j.work.spend(1) && link.Start <= m.span.Start && m.span.End <= link.End
	}
	return j.sources.LinkTitles != nil && slices.ContainsFunc(j.links, isAround) &&
		slices.ContainsFunc(j.titles(), func(v *value) bool { return j.matcher.holds(m, v) })
}

// promoteDoubtful makes a claim of a small number in words, or of one that might be part of a name, where it
// contradicts a fact: "four adapters" for "3 adapters".
func (j *judge) promoteDoubtful() {
	for _, s := range j.withFigures {
		for _, m := range s.figures {
			if m.Role == figure.Possible && m.how == None && !s.isCrowded() && j.matcher.contradictsFact(m) {
				m.Role = figure.Claim
				j.findOtherAccount(m)
			}
		}
	}
}

// findInSection accounts for a figure of a description, a heading or a table's header, by a fact that a sentence under
// it cites.
func (j *judge) findInSection(m *mention) {
	under := m.sentence.rows
	isDescription := m.sentence.Kind == prose.DescriptionSentence
	if isDescription || m.sentence.Kind == prose.HeadingSentence {
		under = j.sentences[m.sentence.index+1:]
	}
	for _, s := range under {
		isUnder := isDescription || s.heading == m.sentence || s.header == m.sentence
		if m.awaits != nil || !isUnder || !j.work.spend(1) {
			return
		}
		for _, f := range s.cited {
			if at := slices.IndexFunc(f.values, func(v *value) bool { return j.matcher.holds(m, v) }); at >= 0 {
				m.repeat(f.values[at])
				return
			}
		}
	}
}
