package checks

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
)

// SameLanguage reports whether two names of languages, as people type them, mean the same one.
// Varieties such as zh-CN and zh-TW differ.
func SameLanguage(a, b string) bool { return parseLanguage(a) == parseLanguage(b) }

// CompareTranslation says where a translation has another outline than its original, or other figures.
func CompareTranslation(original, originalLanguage, translation, language string) []string {
	from, to := readVersion(original, originalLanguage), readVersion(translation, language)
	var problems []string
	if from.outline != to.outline {
		problems = append(problems, fmt.Sprintf("its headings have the levels %q, and the original's %q; "+
			"give it the same headings in the same order", to.outline, from.outline))
	}
	for _, missing := range from.figuresNotIn(to) {
		problems = append(problems,
			fmt.Sprintf("it lacks the original's figure %q; translate the passage that has it", missing))
	}
	for _, extra := range to.figuresNotIn(from) {
		problems = append(problems, fmt.Sprintf("%q is no figure of the original's; take the original's, or cut it", extra))
	}
	return problems
}

// A version is one language's text of a page.
type version struct {
	outline    string // such as "1 2 2 3"
	words      string
	quantities []figure.Quantity
}

func readVersion(text, language string) version {
	doc := prose.Parse(text)
	var levels []string
	for _, h := range doc.Headings {
		levels = append(levels, strconv.Itoa(h.Level))
	}
	words := doc.Plain
	if figure.HasDecimalComma(language) {
		words = figure.WithDecimalPoint(words)
	}
	return version{strings.Join(levels, " "), words, figure.Read(words)}
}

// figuresNotIn lists the figures of v that the other version does not state in any way. Languages differ in what
// they spell out, so only a figure in digits must have its match, and 1 and 2 may be "a", "once" or "both".
func (v version) figuresNotIn(other version) []string {
	stated := figure.Keys(other.words)
	for month := time.January; month <= time.December; month++ {
		if strings.Contains(other.words, month.String()) {
			stated = append(stated, strconv.Itoa(int(month)))
		}
	}
	var missing []string
	for _, q := range v.quantities {
		start, end := figure.Digits(q.Text)
		if start == end || q.Key == "1" || q.Key == "2" || slices.Contains(stated, q.Key) || other.states(&q) {
			continue
		}
		if !slices.Contains(missing, q.Text) {
			missing = append(missing, q.Text)
		}
	}
	return missing
}

// states reports whether the version has a quantity of q's value, perhaps in another unit or magnitude.
func (v version) states(q *figure.Quantity) bool {
	return slices.ContainsFunc(v.quantities, func(own figure.Quantity) bool {
		if q.Value == nil || own.Value == nil {
			return q.Agrees(&own) || own.Agrees(q)
		}
		exactly := own.Hedge == q.Hedge && q.Agrees(&own) && own.Agrees(q)
		return exactly || q.Value.Cmp(own.Value) == 0 || sameDiscount(q, &own) && strings.Contains(v.words+q.Text, "折")
	})
}

// sameDiscount reports whether two shares add up to the whole, as "20% off" and 八折 do.
func sameDiscount(a, b *figure.Quantity) bool {
	sum := new(big.Rat).Add(a.Value, b.Value)
	return sum.Cmp(big.NewRat(100, 1)) == 0 || sum.Cmp(big.NewRat(1, 1)) == 0
}
