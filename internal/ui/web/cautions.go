package web

import (
	"slices"
	"strings"
)

// A caution is a warning of the audit or the plan, with the place where it can be mended, if that is known.
type caution struct {
	Text string
	Row  string // its number
	Card string
}

// maxCautions is how many warnings the Overview shows.
const maxCautions = 8

// cautions lists each warning once. The audit has those about every card and row, and the plan those about its work.
func cautions(snap *snapshot) (all []caution) {
	warnings := snap.report.Warnings
	if snap.plan != nil {
		warnings = slices.Concat(warnings, snap.plan.Warnings)
	}
	listed := map[string]bool{}
	for _, text := range warnings {
		if listed[text] {
			continue
		}
		listed[text] = true
		c := caution{Text: text}
		if match := rowInProblem.FindStringSubmatch(text); match != nil {
			c.Row = match[1]
		}
		if len(all) < maxCautions {
			c.Card = cardNamedIn(snap, text)
		}
		all = append(all, c)
	}
	return all
}

// cardNamedIn returns the card with whose file a warning begins, or "".
func cardNamedIn(snap *snapshot, warning string) string {
	for _, name := range snap.Cards.Names() {
		if strings.Contains(warning, name) && strings.HasPrefix(warning, snap.Display(snap.Cards.File(name))) {
			return name
		}
	}
	return ""
}
