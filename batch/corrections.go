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
	listed := map[[2]string]bool{} // by value, since "$40 a day" and "$40" are one correction
	for i, was := range old {
		now := current[i]
		values := [2]string{was.Key, now.Key}
		if was.Key != now.Key && !listed[values] {
			listed[values] = true
			changes = append(changes, report.Change{Was: before[was.Start:was.End], Now: after[now.Start:now.End]})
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
