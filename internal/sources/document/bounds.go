package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/prose"
)

// Bounds says whether some words start a sentence, and whether they end one.
type Bounds struct{ Starts, Ends bool }

const (
	stops    = ".!?。！？．"
	openers  = "\"'“‘「『«[*_`"
	closers  = "\"'”’」』»]*_`"
	ellipsis = "…"
)

// BoundsOf reads the bounds that a quotation shows. It ends a sentence, an item or a cell unless it closes with an
// ellipsis. It then starts one too, unless it opens with a small letter or an ellipsis.
func BoundsOf(quotation string) Bounds {
	words := strings.TrimRight(strings.TrimLeft(quotation, openers), closers)
	ends := !strings.HasSuffix(words, ellipsis) && !strings.HasSuffix(words, "..")
	isCut := unicode.IsLower(chars.First(words)) || strings.HasPrefix(words, ellipsis) || strings.HasPrefix(words, "..")
	return Bounds{Starts: ends && !isCut, Ends: ends}
}

// ClosesWithStop reports whether a quotation has a full stop, or the like, at its end.
func ClosesWithStop(quotation string) bool {
	last := chars.Last(strings.TrimRight(quotation, closers))
	return isStop(last) && BoundsOf(quotation).Ends
}

// WithoutEllipses returns a quotation without the marks that show where its sentence goes on.
func WithoutEllipses(quotation string) string { return strings.Trim(quotation, ellipsis) }

// Has reports whether b has each bound that other has.
func (b Bounds) Has(other Bounds) bool { return (b.Starts || !other.Starts) && (b.Ends || !other.Ends) }

func isStop(r rune) bool { return strings.ContainsRune(stops, r) }

// itemMark is the bullet or the number of a list's item. In a text file or a PDF, a whole list is one passage.
const itemMark = `(?:[-–+*•·●▪#>]+|[(（]?\d{1,3}[.)）、])`

var (
	sentenceStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(
			`(?:^|[|` + stops + `]["'”’」』»)）\]*_]*(?:\^\d+)?|(?:^|\n)\s*` + itemMark + `)[\s\pZ*_(（]*$`)
	})
	sentenceEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s\pZ*_)）]*(?:$|[|` + stops + `]|\n\s*` + itemMark + `\s)`)
	})
)

// bounds returns the bounds of a span, and its words as a quotation that shows those bounds and no others.
func (s *searchable) bounds(span prose.Span) (Bounds, string) {
	const reach = 200 // bytes on each side, which is more than any layout puts between two words
	first, _ := slices.BinarySearch(s.starts, span.Start+1)
	last, _ := slices.BinarySearch(s.starts, span.End)
	blockEnd := s.starts[last-1] + len(s.blocks[last-1].Text)
	from := max(s.starts[first-1], span.Start-reach)
	before := strings.TrimRight(s.joined[from:span.Start], openers)
	to := max(min(blockEnd, span.End+reach), span.End)
	after := strings.TrimLeft(s.joined[span.End:to], closers)

	b := Bounds{Starts: sentenceStart().MatchString(before), Ends: sentenceEnd().MatchString(after)}
	words := OneLine(s.joined[from+len(before) : to-len(after)])
	if next := chars.First(after); isStop(next) {
		words += string(next)
	}
	if !b.Ends {
		words += ellipsis
	}
	if BoundsOf(words).Starts && !b.Starts {
		words = ellipsis + words
	}
	return b, words
}
