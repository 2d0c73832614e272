package verify

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"batchwright/internal/evidence"
	"batchwright/internal/sources/document"
	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
	"batchwright/internal/text/quote"
	"batchwright/internal/text/terms"
	"batchwright/reviewer"
)

// This file turns a reviewer's objections into findings. One counts only if the program finds its words on the page,
// and can tell which of the facts that were shown it means.

// A Finding is a place where a page contradicts a fact.
type Finding struct {
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Quote    string `json:"quote"` // as the file has it
	Sentence string `json:"sentence"`
	Card     string `json:"card"`
	Fact     string `json:"fact"`
	FactFile string `json:"fact_file"`
	FactLine int    `json:"fact_line"` // 0 for a claim of the card's wrong list
	Why      string `json:"why"`
	Fix      string `json:"suggestion,omitempty"` // the reviewer's, for Quote
}

// Dropped is an objection that is no finding.
type Dropped struct {
	Path string `json:"path"`
	Said string `json:"said"`
	Why  string `json:"why"`
}

// An objection is an edit or a remaining problem.
type objection struct {
	quotes   []string // any of which may be words of the page
	why, fix string
}

// A reading checks the objections to one comparison.
type reading struct {
	comparison
	text    *quote.Text
	account evidence.Account
	taken   map[prose.Span]bool // by an objection, so that the next with the same words means another place
}

var (
	quoted = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"([^"]+)"|“([^”]+)”|「([^」]+)」|‘([^’]+)’|(?:^|\s)'([^']+)'|` + "`([^`]+)`")
	})
	mark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b([FS])(\d{1,4})\b`) })
)

func (c comparison) findings(o reviewer.Objections) (found []Finding, dropped []Dropped) {
	r := reading{c, quote.New(c.page.visible), o.Account, map[prose.Span]bool{}}
	var objections []objection
	for _, e := range o.Edits {
		objections = append(objections, objection{[]string{evidence.Unmark(e.Old)}, e.Why, evidence.Unmark(e.New)})
	}
	for _, problem := range o.Remaining {
		objections = append(objections, objection{quotes: r.quotesIn(problem), why: problem})
	}
	for _, objected := range objections {
		said := strings.TrimSpace(fmt.Sprintf("%.200s", objected.why))
		span, number, ok := r.locate(objected)
		if !ok {
			dropped = append(dropped, Dropped{c.page.path, said, "it quotes no words of the page"})
			continue
		}
		f := r.factFor(objected, number)
		if f == nil {
			dropped = append(dropped, Dropped{c.page.path, said, "it sets no fact against the page"})
			continue
		}
		found = append(found, r.finding(span, number, f, objected))
	}
	return append(found, r.refuted(found)...), dropped
}

func (r reading) sentence(number int) sentence { return r.page.sentences[r.sentences[number-1]] }

// quotesIn returns what may be words of the page in a problem: what it has in quotation marks, or else any sentence
// that it repeats or names, and its figures.
func (r reading) quotesIn(problem string) (quotes []string) {
	for _, groups := range quoted().FindAllStringSubmatch(problem, -1) {
		quotes = append(quotes, evidence.Unmark(strings.Join(groups[1:], "")))
	}
	if len(quotes) > 0 {
		return quotes
	}
	text := quote.New(problem)
	for number := 1; number <= len(r.sentences); number++ {
		s := r.sentence(number)
		_, repeated := text.Find(s.shown)
		if repeated && s.Kind != prose.HeadingSentence || slices.Contains(marksIn(problem, "S"), number) {
			quotes = append(quotes, s.shown)
		}
	}
	for _, q := range figure.Read(problem) {
		if q.Role == figure.Claim && q.Unit != nil {
			quotes = append(quotes, problem[q.Start:q.End])
		}
	}
	return quotes
}

func marksIn(text, kind string) (numbers []int) {
	for _, groups := range mark().FindAllStringSubmatch(text, -1) {
		if number, err := strconv.Atoi(groups[2]); err == nil && groups[1] == kind {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// locate finds an objection's words in a sentence that was shown, and returns that sentence's number. Where they stand
// in several, one that the evidence names comes first.
func (r reading) locate(o objection) (span prose.Span, number int, ok bool) {
	for _, words := range o.quotes {
		for at := range r.text.All(words) {
			position, shown := slices.BinarySearch(r.sentences, r.page.sentenceAt(at.Start))
			if !shown || r.states(words) && len(o.quotes) > 1 {
				continue
			}
			if len(r.cited(position+1)) > 0 && !r.taken[at] {
				r.taken[at] = true
				return at, position + 1, true
			}
			if !ok {
				span = at
				number = position + 1
				ok = true
			}
		}
		if ok {
			break
		}
	}
	return span, number, ok
}

// states reports whether one of the facts has these words, so that a problem may quote them as what is right.
func (r reading) states(words string) bool {
	return slices.ContainsFunc(r.facts, func(f *fact) bool {
		_, found := quote.New(f.shown).Find(words)
		return found && !f.wrong
	})
}

// cited returns the facts that the evidence gives for a sentence.
func (r reading) cited(number int) (facts []*fact) {
	for _, claim := range r.account.Evidence {
		if claim.S == number {
			for _, f := range claim.Facts {
				facts = append(facts, r.facts[f-1])
			}
		}
	}
	return facts
}

// factFor returns the fact that an objection sets against a sentence, or nil. Where the reviewer cites none, it is the
// one from which the objection takes what the sentence lacks, or else one that gives the same thing another figure.
func (r reading) factFor(o objection, number int) *fact {
	candidates := r.cited(number)
	for _, named := range marksIn(o.why, "F") {
		if named >= 1 && named <= len(r.facts) && len(candidates) == 0 {
			candidates = append(candidates, r.facts[named-1])
		}
	}
	inSentence := termsOf(r.sentence(number).Text)
	added := slices.DeleteFunc(termsOf(cmp.Or(o.fix, o.why)), inSentence.Has)
	if len(candidates) == 0 {
		candidates = slices.DeleteFunc(slices.Clone(r.facts), func(f *fact) bool {
			lacked := slices.DeleteFunc(slices.Clone(f.own), inSentence.Has)
			givesFigure := slices.ContainsFunc(lacked, func(term string) bool { return isFigure(term) && added.Has(term) })
			givesWords := lacked.ShareIn(added) > 0.5 || o.fix != "" && added.ShareIn(lacked) > 0.5
			return !givesFigure && (!givesWords || len(lacked) == len(f.own))
		})
	}
	if len(candidates) == 0 {
		text := r.sentence(number).Text
		candidates = slices.DeleteFunc(slices.Clone(r.facts), func(f *fact) bool { return !f.givesOtherFigure(text) })
	}
	if len(candidates) == 0 {
		return nil
	}
	onPage := terms.Words(r.page.title, r.page.visible)
	fit := func(f *fact) float64 {
		return added.ShareIn(f.own) + f.own.ShareIn(inSentence) + f.card.unique.ShareIn(onPage)/2
	}
	return slices.MaxFunc(candidates, func(a, b *fact) int { return cmp.Compare(fit(a), fit(b)) })
}

// givesOtherFigure reports whether the fact has most of a sentence's words, and figures in the unit of one of the
// sentence's, none of which agrees with it.
func (f *fact) givesOtherFigure(sentence string) bool {
	if f.wrong || terms.Words(sentence).ShareIn(f.words.Union(f.around).Union(f.card.unique)) <= 0.5 {
		return false
	}
	stated := withUnits(prose.Parse(f.shown).Plain)
	return slices.ContainsFunc(withUnits(sentence), func(said figure.Quantity) bool {
		sameUnit := func(q figure.Quantity) bool { return said.Unit.Is(q.Unit) && said.Rate() == q.Rate() }
		agrees := func(q figure.Quantity) bool { return said.Agrees(&q) }
		return slices.ContainsFunc(stated, sameUnit) && !slices.ContainsFunc(stated, agrees)
	})
}

func (r reading) finding(span prose.Span, number int, f *fact, o objection) Finding {
	// The marks mean nothing outside the request.
	why := mark().ReplaceAllStringFunc(evidence.Unmark(o.why), func(found string) string {
		if !strings.Contains(r.page.visible+f.text, found) && found[0] == 'F' {
			return "the fact"
		}
		return found
	})
	return Finding{
		Path:     r.page.path,
		Line:     r.page.lineOf(span.Start),
		Quote:    span.Of(r.page.source),
		Sentence: r.sentence(number).shown,
		Card:     f.card.Name,
		Fact:     f.text,
		FactFile: f.card.file,
		FactLine: f.line,
		Why:      cmp.Or(document.OneLine(why), "It contradicts the fact."),
		Fix:      o.fix,
	}
}

// refuted finds what a reviewer passed although its own evidence shows it wrong: a sentence whose only figure in some
// unit is not the only figure in that unit of the one fact that it cites.
func (r reading) refuted(known []Finding) (found []Finding) {
	excused := strings.Join(slices.Concat(r.account.Supposed, r.account.General), "\n")
	for _, claim := range r.account.Evidence {
		s := r.sentence(claim.S)
		if len(claim.Facts) != 1 || len(claim.Sums) > 0 ||
			slices.ContainsFunc(known, func(f Finding) bool { return f.Sentence == s.shown }) {
			continue
		}
		f := r.facts[claim.Facts[0]-1]
		factText := prose.Parse(f.shown).Plain
		said, stated := withUnits(s.Text), withUnits(factText)
		if f.wrong || len(said) != 1 || len(stated) != 1 || strings.Contains(excused, said[0].Text) {
			continue
		}
		q, right := said[0], stated[0]
		if !q.Unit.Is(right.Unit) || q.Rate() != right.Rate() || q.Hedge != right.Hedge || q.Agrees(&right) {
			continue
		}
		wrong := s.Text[q.Start:q.End]
		span := s.Span
		if at, ok := quote.New(s.Span.Of(r.page.visible)).Find(wrong); ok {
			span = prose.Span{Start: s.Span.Start + at.Start, End: s.Span.Start + at.End}
		}
		why := fmt.Sprintf("The page has %s where the fact has %s.", wrong, factText[right.Start:right.End])
		found = append(found, r.finding(span, claim.S, f, objection{why: why}))
	}
	return found
}

func withUnits(text string) []figure.Quantity {
	return slices.DeleteFunc(figure.Read(text), func(q figure.Quantity) bool {
		return q.Unit == nil || q.Role != figure.Claim
	})
}
