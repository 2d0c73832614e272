package topic

import (
	"slices"
	"strings"

	"batchwright/internal/text/chars"
)

// A gap is a fact that a topic's brief needs and that no card holds. The gaps of the published article are in its
// Record, and those of a draft become the record's when the draft is published.

// OpenGaps lists the gaps of the draft and of the article, apart from those that a person has dismissed.
func (r *Record) OpenGaps() []string {
	gaps := r.Gaps
	if r.Draft != nil {
		gaps = withGaps(slices.Clone(gaps), r.Draft.Gaps)
	}
	return r.Undismissed(gaps)
}

// Undismissed returns those of the gaps that no person has dismissed.
func (r *Rulings) Undismissed(gaps []string) []string {
	if r.DismissedGaps == "" {
		return gaps
	}
	dismissed := r.Dismissed()
	return slices.DeleteFunc(slices.Clone(gaps), func(gap string) bool {
		return slices.ContainsFunc(dismissed, func(d string) bool { return sameGap(d, gap) })
	})
}

// Dismissed lists the gaps that a person has ruled the article can do without.
func (r *Rulings) Dismissed() []string {
	return strings.FieldsFunc(r.DismissedGaps, func(c rune) bool { return c == '\n' })
}

func sameGap(a, b string) bool {
	return strings.EqualFold(strings.Trim(a, " .。"), strings.Trim(b, " .。"))
}

func withGaps(gaps, more []string) []string {
	for _, gap := range more {
		gap = chars.OneLine(gap)
		known := slices.ContainsFunc(gaps, func(old string) bool { return sameGap(old, gap) })
		if gap != "" && !known && len(gaps) < MaxListed {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// AddGaps notes the gaps that an agent has found in the draft.
func (d *Draft) AddGaps(gaps []string) { d.Gaps = withGaps(d.Gaps, gaps) }

// ReplaceGaps follows a review that held the draft's gaps against new facts, and lists those that are left.
func (d *Draft) ReplaceGaps(left []string) { d.Gaps = withGaps(nil, left) }

// DismissGaps rules that the article can do without these facts. A draft that waited only for them is reviewed again.
func (t Person) DismissGaps(gaps []string) {
	t.DismissedGaps = joinDismissed(t.Dismissed(), gaps)
}

func joinDismissed(lists ...[]string) string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return strings.Join(slices.Compact(all), "\n")
}
