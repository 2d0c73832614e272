package defect

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/figure"
)

// A borrowing is a figure that a sentence surely takes from a fact: the fact has it in the same unit, and the two
// share a term.
type borrowing struct {
	figure.Quantity // with offsets in the sentence
	sentence        span
	terms           []string // of the sentence
	from            fact
}

func (b borrowing) digits() span {
	return span{Start: b.sentence.Start + b.Offset, End: b.sentence.Start + b.Offset + len(b.Text)}
}

func (a *article) borrowings() []borrowing {
	var found []borrowing
	facts := a.facts()
	for _, s := range a.sentences {
		about := terms(s.Of(a.plain))
		for _, q := range claims(s.Of(a.plain)) {
			b := borrowing{Quantity: q, sentence: s, terms: about}
			isSource := func(own figure.Quantity) bool { return own.Key == q.Key && (!hasUnit(q) || sameUnit(own, q)) }
			mostShared := 0
			for _, f := range facts {
				at := slices.IndexFunc(f.claims, isSource)
				if shared := countShared(about, f.terms); shared > mostShared && at >= 0 {
					b.from = f
					b.Unit = f.claims[at].Unit // markup may stand between the sentence's figure and its unit
					b.Noun = f.claims[at].Noun
					mostShared = shared
				}
			}
			if mostShared > 0 && b.digits().Of(a.Text) == q.Text {
				found = append(found, b)
			}
		}
	}
	return found
}

// claims returns the numbers in digits that assert something.
func claims(text string) []figure.Quantity {
	return slices.DeleteFunc(figure.Read(text), func(q figure.Quantity) bool {
		return q.Kind != figure.Number || q.Role != figure.Claim || !strings.ContainsAny(q.Text, "123456789")
	})
}

func hasUnit(q figure.Quantity) bool { return q.Unit != nil || q.Noun != "" }

func sameUnit(a, b figure.Quantity) bool { return a.Unit == b.Unit && a.Noun == b.Noun }

func (f fact) holds(q figure.Quantity) bool {
	return slices.ContainsFunc(f.claims, func(own figure.Quantity) bool { return own.Key == q.Key && sameUnit(own, q) })
}

// unitSwaps are pairs of "from>to". The two units of a pair differ in size, so that one number cannot be right in both.
const unitSwaps = "TB>GB|GB>MB|MB>GB|kg>lb|kilograms>pounds|grams>ounces|km>miles|miles>km|cm>inches|mm>cm|" +
	"metres>feet|meters>feet|litres>gallons|liters>gallons|W>kW|watts>kilowatts|Wh>kWh|Mbps>Kbps|°C>°F|" +
	"seconds>minutes|minutes>hours|hours>days|days>weeks|weeks>months|months>years|years>months|" +
	"a month>a year|per month>per year|a year>a month|per year>per month|per minute>per hour|" +
	"元>美元|秒>分钟|分钟>小时|小时>天|天>周|个月>年|年>个月|升>毫升|公斤>克|千克>克|公里>米|厘米>毫米|瓦>千瓦"

// unitChanges lists a change of unit for each figure from a card, unless some fact has the figure in the new unit.
func (a *article) unitChanges() []change {
	var choices []change
	known := normalise(strings.Join(a.Facts, "\n"))
	for _, b := range a.borrowings() {
		end := b.digits().End
		after := a.Text[end:b.sentence.End]
		start := end + len(after) - len(strings.TrimLeft(after, "* "))
		for pair := range strings.SplitSeq(unitSwaps, "|") {
			from, to, _ := strings.Cut(pair, ">")
			wrong := b.Text + " " + to
			if indexOfWords(a.Text[start:b.sentence.End], from) == 0 && !strings.Contains(known, normalise(wrong)) {
				choices = append(choices, change{
					span:     span{Start: b.digits().Start, End: start + len(from)},
					text:     a.Text[b.digits().Start:start] + to,
					sentence: b.sentence,
					clues:    []string{wrong, b.Text + " " + from},
				})
				break
			}
		}
	}
	return choices
}

// misplacements lists changes that put another fact's figure, in the same unit, in the place of a figure from a card.
// The sentence must name something that only its own fact has, and nothing that only the other has. Facts that are
// worded alike, as those of two products are, rank first.
func (a *article) misplacements() []change {
	var choices []change
	facts := a.facts()
	for _, b := range a.borrowings() {
		inSentence := figure.Keys(b.sentence.Of(a.plain))
		for _, other := range facts {
			if !namesOnly(b.terms, b.from, other) || namesOnly(b.terms, other, b.from) || other.holds(b.Quantity) {
				continue
			}
			for _, q := range other.claims {
				if !hasUnit(q) || !sameUnit(q, b.Quantity) || b.from.holds(q) || slices.Contains(inSentence, q.Key) {
					continue
				}
				choices = append(choices, change{
					span:     b.digits(),
					text:     q.Text,
					sentence: b.sentence,
					clues:    a.figureClues(b.digits(), b.sentence, q.Text),
					rank:     min(countShared(b.from.terms, other.terms), 2),
				})
			}
		}
	}
	return choices
}

// namesOnly reports whether a sentence has a term that the one fact has and the other lacks.
func namesOnly(sentence []string, one, other fact) bool {
	return slices.ContainsFunc(sentence, func(term string) bool {
		return slices.Contains(one.terms, term) && !slices.Contains(other.terms, term)
	})
}

// sumChanges lists a change of value for each result of a sum in the article. For an article with none, it also lists
// sentences to add, in which a figure from a card is doubled wrongly.
func (a *article) sumChanges(random *rand.Rand) []change {
	var choices []change
	inUse := a.figuresInUse()
	for _, s := range a.sentences {
		for _, q := range claims(s.Of(a.plain)) {
			at := span{Start: s.Start + q.Offset, End: s.Start + q.Offset + len(q.Text)}
			isResult := slices.ContainsFunc(a.Results, func(r span) bool { return r.Start < at.End && at.Start < r.End })
			if !isResult || q.Hedge != figure.Exact || at.Of(a.Text) != q.Text {
				continue
			}
			if other := wrongFigure(q.Figure, inUse, random); other != "" {
				choices = append(choices,
					change{span: at, text: other, sentence: s, clues: a.figureClues(at, s, other), rank: 1})
			}
		}
	}
	for _, b := range a.borrowings() {
		isWhole := b.Value.IsInt() && b.Value.RatString() == b.Key && b.Magnitude.Cmp(big.NewRat(1, 1)) == 0
		if !isWhole || !strings.ContainsRune(".。", chars.Last(b.sentence.Of(a.Text))) {
			continue
		}
		wrong := new(big.Rat).Mul(b.Value, big.NewRat(3, 1)).RatString()
		text := fmt.Sprintf(" Twice that is %s × 2 = %s.", b.Key, wrong)
		if a.chinese {
			text = fmt.Sprintf("它的两倍是 %s × 2 = %s。", b.Key, wrong)
		}
		end := span{Start: b.sentence.End, End: b.sentence.End}
		choices = append(choices,
			change{span: end, text: text, sentence: end, clues: []string{"2 = " + wrong}, wrong: wrong})
	}
	return choices
}
