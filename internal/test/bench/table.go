package main

import (
	"fmt"
	"strings"
)

// A metric is one row of the table.
type metric struct {
	name, format string
	of           func(result) float64
}

var (
	delivered = metric{"articles delivered", "%.0f", func(r result) float64 { return float64(r.delivered) }}
	wallTime  = metric{"time", "%.1f s", func(r result) float64 { return r.Wall.Seconds() }}
	memory    = metric{"memory", "%.0f MiB", func(r result) float64 { return r.MiB }}
	slotsBusy = metric{"slots busy", "%.0f%%", func(r result) float64 { return 100 * r.slotsBusy }}
	refusals  = metric{"requests refused", "%.0f", func(r result) float64 { return float64(r.refused) }}
	cost      = metric{"cost", "%.2f", func(r result) float64 { return r.cost }}
)

const (
	rowFormat   = "| %-8s | %-18s | %9s | %9s | %5s |\n"
	tableHeader = "| Workload | Measure            |     batch |  Baseline | Ratio |\n" +
		"|----------|--------------------|----------:|----------:|------:|\n"
)

func tableRows(w workload, batch, baseline result) string {
	var rows strings.Builder
	name := "`" + w.name + "`"
	for _, m := range append([]metric{delivered}, w.metrics...) {
		ours := m.of(batch)
		theirs := m.of(baseline)
		ratio := "-"
		if theirs > 0 {
			ratio = fmt.Sprintf("%.2f", ours/theirs)
		}
		fmt.Fprintf(&rows, rowFormat, name, m.name, fmt.Sprintf(m.format, ours), fmt.Sprintf(m.format, theirs), ratio)
		name = ""
	}
	return rows.String()
}
