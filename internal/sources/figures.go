package sources

import (
	"slices"

	"batchwright/internal/text/figure"
	"batchwright/internal/text/quote"
	"batchwright/internal/text/terms"
)

// hasClaim reports whether a text has a figure that claims something.
func hasClaim(text string) bool {
	return slices.ContainsFunc(figure.Read(text), func(q figure.Quantity) bool { return q.Role == figure.Claim })
}

// holdsFigures reports whether a text has all the figures of a fact, leaving names aside.
func holdsFigures(text, fact string) bool {
	return quote.MissingFigure(fact, text, func(string) bool { return true }) == ""
}

// A wording is a text that is prepared for comparing with many others.
type wording struct {
	key    string // equal for texts that have the same words and figures
	masked string // equal for texts that have the same words
	words  terms.Set
	all    terms.Set // with the figures
}

func wordingOf(text string) wording {
	return wording{quote.Key(text), quote.Key(maskFigures(text)), terms.Words(text), terms.WithFigures(text)}
}

// differsInFigures reports whether two texts have the same words, and some figures that differ.
func (w wording) differsInFigures(other wording) bool {
	return w.key != other.key && w.masked == other.masked
}

func maskFigures(text string) string {
	return withDigits(text, func(int, figure.Figure) string { return "0" })
}

// withDigits returns a text with other digits in its figures. A figure stays if it is in words, or digits returns "".
func withDigits(text string, digits func(index int, f figure.Figure) string) string {
	for i, f := range slices.Backward(figure.Find(text)) {
		if start, end := figure.Digits(f.Text); end > start && digits(i, f) != "" {
			text = text[:f.Offset+start] + digits(i, f) + text[f.Offset+end:]
		}
	}
	return text
}

func digitsOf(f figure.Figure) string {
	start, end := figure.Digits(f.Text)
	return f.Text[start:end]
}

// carryFigures makes the change of figures between two texts in a fact too, so that its wording stays a person's own.
// It reports false if that is in any doubt.
func carryFigures(fact, before, after string) (string, bool) {
	old, current := figure.Find(before), figure.Find(after)
	if len(old) != len(current) {
		return "", false
	}
	digits := map[string]string{}
	for i, f := range old {
		now := digitsOf(current[i])
		if earlier, seen := digits[f.Key]; seen && earlier != now {
			return "", false
		}
		digits[f.Key] = now
	}
	fact = withDigits(fact, func(_ int, f figure.Figure) string { return digits[f.Key] })
	return fact, holdsFigures(after, fact)
}
