package batch

import (
	"slices"
	"strings"

	"batchwright/internal/report"
	"batchwright/internal/text/figure"
)

// changedFigures pairs the figures that differ between a text and its correction, which has the same words.
func changedFigures(before, after string) (changes []report.Change) {
	old, current := figure.Read(before), figure.Read(after)
	if len(old) != len(current) {
		return nil
	}
	for i, q := range old {
		change := report.Change{Was: before[q.Start:q.End], Now: after[current[i].Start:current[i].End]}
		if change.Was != change.Now && !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return changes
}

// noteCorrection keeps, for the run's report, those of the program's corrections that the review left in the article.
func (r *run) noteCorrection(j *job) {
	changes := slices.DeleteFunc(j.draft.corrections, func(c report.Change) bool {
		return !strings.Contains(j.draft.text, c.Now)
	})
	if len(changes) > 0 {
		r.corrected = append(r.corrected, report.Correction{Topic: j.Name, Figures: changes})
	}
}
