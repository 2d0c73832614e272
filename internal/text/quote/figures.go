package quote

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"batchwright/internal/text/figure"
)

var (
	lastWord  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:[A-Za-z]+|\pL)[ -]?$`) })
	modelName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z]+\d{2,}\w*`) })
)

// MissingFigure returns the first figure of a fact that a quotation does not hold, or "". A number that only names
// something, such as a model or a version, may stand elsewhere in the document: isNamed says whether that name does.
func MissingFigure(fact, quotation string, isNamed func(name string) bool) string {
	quoted := figure.Read(quotation)
	keys := sync.OnceValue(func() []string { return figure.Keys(quotation) }) // most facts need none
	namesAnother := slices.ContainsFunc(quoted, func(q figure.Quantity) bool {
		return q.Role != figure.Claim && !q.InWords() && !strings.Contains(fact, q.Text)
	})
	for _, q := range figure.Read(fact) {
		switch {
		case slices.ContainsFunc(quoted, func(source figure.Quantity) bool { return states(&source, &q, quotation) }):
		case q.Role == figure.Claim:
			if q.Unit != nil || !slices.Contains(keys(), q.Key) {
				return fact[q.Start:q.End]
			}
		case q.InWords(), slices.Contains(keys(), q.Key):
		case namesAnother || !isNamed(lastWord().FindString(fact[:q.Offset])+q.Text):
			return q.Text
		}
	}
	for _, name := range modelName().FindAllString(fact, -1) {
		if !isNamed(name) {
			return name
		}
	}
	return ""
}

// states reports whether a quantity of a quotation is the one that a fact gives.
func states(source, q *figure.Quantity, quotation string) bool {
	if q.Value != nil && source.Value != nil && q.Value.Sign() < 0 != (source.Value.Sign() < 0) {
		return false
	}
	exact := *q
	exact.Hedge = figure.Exact // an article may round a figure, and its card must not
	if exact.Agrees(source) {
		return true
	}
	// In a table, the unit stands in a cell of its own, or a word of the next cell seems to be one.
	isShare := q.Unit.Measures(figure.Share) && strings.ContainsAny(quotation, "%％")
	return source.Unit == nil && source.Key == strings.TrimSuffix(q.Key, "%") &&
		(isShare || q.Unit == nil || slices.ContainsFunc(figure.UnitsIn(quotation), q.Unit.Is))
}
