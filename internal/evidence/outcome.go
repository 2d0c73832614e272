package evidence

import (
	"slices"
	"strings"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/figure"
)

// line returns the line of an offset in the text.
func (a *article) line(offset int) int {
	if a.lineEnds == nil {
		a.lineEnds = slices.AppendSeq([]int{}, chars.Occurrences(a.source, "\n"))
	}
	before, _ := slices.BinarySearch(a.lineEnds, offset) // the offset of a figure is never that of a line end
	return before + 1
}

// asWritten returns a sentence without markup, but with the commas that group the digits of its figures. One that has
// no markup also keeps its own punctuation and spaces.
func (a *article) asWritten(s *sentence) string {
	if s.written != "" {
		return s.written
	}
	if source := s.Span.Of(a.source); !strings.ContainsAny(source, "*_~`[<>&\\") && s.key == "" {
		s.written = chars.OneLine(withoutOuterBars(source))
		return s.written
	}
	var text strings.Builder
	rest := s.Text
	for _, m := range s.figures {
		written := m.span.Of(a.source)
		if before, after, found := strings.Cut(rest, strings.ReplaceAll(written, ",", "")); found {
			text.WriteString(before + written)
			rest = after
		}
	}
	s.written = text.String() + rest
	return s.written
}

func (a *article) describe(m *mention) Figure {
	return Figure{
		Text:       chars.OneLine(strings.ReplaceAll(m.whole.Of(a.source), "*", "")),
		Key:        m.Key,
		Sentence:   a.asWritten(m.sentence),
		Number:     m.sentence.index + 1,
		Line:       a.line(m.span.Start),
		Start:      m.span.Start,
		End:        m.span.End,
		How:        m.how,
		Reason:     m.reason,
		Incomplete: m.incomplete,
	}
}

func (a *article) leftover() (figures []Figure) {
	a.eachLeftOver(func(m *mention) { figures = append(figures, a.describe(m)) })
	return figures
}

// keptSums returns the sums of a sentence that are worth recording: those that hold, and those that may hold once the
// reviewer has accounted for an operand.
func (s *sentence) keptSums() (texts []string) {
	for _, c := range s.sums {
		awaited := slices.ContainsFunc(s.figures, func(m *mention) bool { return m.awaits == c && m.incomplete })
		// A supposed figure may need its sum to count as an example, even if a fact happens to have the result.
		worksExample := len(c.readings) > 0 && slices.ContainsFunc(s.figures, func(m *mention) bool {
			return m.how == Supposed && c.hasOperand(m.value)
		})
		// One that comes out may bear out its operand, even if it is of no use itself.
		comesOut := slices.ContainsFunc(s.figures, func(m *mention) bool { return m.awaits == c && m.hasRightSum() })
		if c.err == nil && (awaited || worksExample || comesOut || c.gives != nil || c.usedByAnother) {
			texts = appendNew(texts, c.String())
		}
	}
	return texts
}

func (a *article) explain(s *sentence) Sentence {
	out := Sentence{Text: a.asWritten(s), Number: s.index + 1, Line: s.Line, Span: s.Span, Sums: s.keptSums()}
	for _, f := range s.cited {
		out.Facts = append(out.Facts, f.Fact)
	}
	for _, m := range s.figures {
		if m.Role == figure.Claim || m.how != None {
			out.Figures = append(out.Figures, a.describe(m))
		}
	}
	return out
}

func (j *judge) record() *Record {
	r := &Record{entries: map[string]*entry{}}
	for _, s := range j.sentences {
		if len(s.cited)+len(s.sums)+len(s.figures) == 0 {
			continue
		}
		e := r.entries[s.hash()]
		if e == nil {
			e = &entry{}
		}
		for _, f := range s.cited {
			e.facts = appendNew(e.facts, f.ID)
		}
		e.sums = appendNew(e.sums, s.keptSums()...)
		seen := map[recordedFigure]bool{}
		for _, f := range e.figures {
			seen[f] = true
		}
		for _, m := range s.figures {
			f := recordedFigure{how: m.how, key: m.Key, unit: m.UnitName()}
			if m.how == OnFact {
				f.unit = ""
			}
			if m.how == Accepted {
				r.acceptedOn = j.cards.factsHash()
			}
			if (m.Role == figure.Claim || m.how != None) && !seen[f] {
				seen[f] = true
				e.figures = append(e.figures, f)
			}
		}
		if len(e.facts)+len(e.sums)+len(e.figures) > 0 {
			r.entries[s.hash()] = e
		}
	}
	return r
}
