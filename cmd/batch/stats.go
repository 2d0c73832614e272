package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"batchwright/internal/report"
	"batchwright/internal/report/stats"
	"batchwright/internal/text/words"
	"batchwright/internal/ui/screen"
)

func statsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "stats",
		Short:   "Measure the runs: how many topics pass, what fails, and what each step catches and costs",
		Example: "  batch stats\n  batch stats --json | jq .failures",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			cfg, err := a.config()
			if err != nil {
				return err
			}
			r, err := report.Measure(cfg)
			if err != nil {
				return err
			}
			for _, warning := range r.Warnings {
				a.notify(screen.Warn, "warning: %s", warning)
			}
			return a.print(r, func() { printStats(a.out, r) })
		},
	}
}

// maxStatsRows bounds each list of the plain report; --json has them whole.
const maxStatsRows = 8

func printStats(out *screen.Screen, r *stats.Report) {
	if r.Topics == (stats.Topics{}) && r.Spending.Line.Requests+r.Spending.Trials.Requests == 0 {
		out.Line(screen.Plain, "There is nothing to measure yet; `batch run` makes the first articles.")
		return
	}
	t := r.Topics
	out.Line(screen.Bold, "%s delivered, %s failed, %s waiting for a person, %s unfinished",
		words.Count(t.Delivered, "topic"), words.Number(t.Failed), words.Number(t.Waiting), words.Number(t.Unfinished))
	out.Line(screen.Plain, "  Right first try   %s", yield(r.Shares.FirstTry))
	out.Line(screen.Plain, "  Delivered         %s", yield(r.Shares.Delivered))
	out.Line(screen.Plain, "  Needed a person   %s", share(r.People.Needed))
	if r.People.Escaped.Of > 0 {
		out.Line(screen.Plain, "  Defects escaped   %s, in the samples that a person read", share(r.People.Escaped))
	} else {
		out.Line(screen.Dim, "  Defects escaped   unknown until a person reads the samples in `batch inbox`")
	}
	for _, trial := range r.Trials {
		out.Line(screen.Plain, "  Planted, missed   %s, by %s (%s); the program stopped %d of those",
			share(trial.Missed), trial.Seat, trial.Source, trial.Blocked)
	}
	printFailureCounts(out, r)
	printLayers(out, r.Layers)
	printSpending(out, r.Spending)
	printChart(out, r.Chart)
	out.Line(screen.Dim, "\nRanges are 95%% intervals.")
}

func printFailureCounts(out *screen.Screen, r *stats.Report) {
	if len(r.Failures)+len(r.Reasons) == 0 {
		return
	}
	out.Line(screen.Bold, "\nFailures, mended later or not")
	for _, f := range r.Failures[:min(len(r.Failures), maxStatsRows)] {
		bar := strings.Repeat("█", max(20*f.Count/r.Failures[0].Count, 1))
		out.Line(screen.Plain, "  %-11s %-12s %7s %s", f.Kind, f.Role, words.Number(f.Count), bar)
	}
	list := func(title string, bars []stats.Count) {
		names := make([]string, len(bars))
		for i, b := range bars {
			names[i] = b.Name + " " + words.Number(b.Count)
			if b.Topics > 0 {
				names[i] += " in " + words.Count(b.Topics, "topic")
			}
		}
		if len(bars) > 0 {
			out.Line(screen.Plain, "  %s: %s", title, words.Some(names, maxStatsRows))
		}
	}
	list("By role", r.Roles)
	list("By check", r.Checks)
	list("By card", r.Cards)
	list("Not delivered", r.Reasons)
}

func printLayers(out *screen.Screen, layers []stats.Layer) {
	const row = "%-10s %8s %8s %12s %9s %9s"
	isPriced := slices.ContainsFunc(layers, func(l stats.Layer) bool { return l.Usage.Cost > 0 })
	out.Line(screen.Bold, "\n"+row, "Layer", "used", "caught", "tokens", "cost", "time")
	for _, l := range layers {
		cost := "unknown"
		if isPriced {
			cost = words.Money(l.Usage.Cost)
		}
		out.Line(screen.Plain, row, "  "+l.Name, words.Number(l.Uses), words.Number(l.Caught),
			words.Number(l.Usage.Tokens()), cost, rounded(l.Took))
	}
}

func printSpending(out *screen.Screen, s stats.Spending) {
	out.Line(screen.Bold, "\nSpent: %s", usage(s.Line))
	line := func(title string, o stats.Expense) {
		cost := ""
		if o.Cost > 0 {
			cost = "cost " + words.Money(o.Cost) + ", "
		}
		if o != (stats.Expense{}) {
			out.Line(screen.Plain, "  %-26s %s%s tokens, %s of agents' time",
				title, cost, words.Number(o.Tokens), rounded(o.Took))
		}
	}
	line("For each delivered article", s.PerArticle)
	line("The median article", s.Median)
	line("Nine in ten, at most", s.P90)
	line("Upkeep of published ones", s.Upkeep)
	if s.Trials.Requests > 0 {
		out.Line(screen.Plain, "  Besides, on testing reviewers: %s", usage(s.Trials))
	}
}

func printChart(out *screen.Screen, points []stats.Point) {
	if !stats.HasTrend(points) {
		out.Line(screen.Dim, "\nRuns are compared once %d topics have been finished before them.", stats.MinSample)
		return
	}
	const row = "%-6s %-16s %7s %8s  %-13s  %s"
	out.Line(screen.Bold, "\nNot right at the first try, by run")
	out.Line(screen.Dim, "%s",
		strings.TrimRight(fmt.Sprintf(row, "  run", "started", "topics", "share", "limits", ""), " "))
	for i := max(len(points)-maxStatsRows, 0); i < len(points); i++ {
		p := points[i]
		style := screen.Plain
		limits := percent(p.Lower) + "–" + percent(p.Upper)
		note := whatChanged(p.Run, p.Changed)
		switch {
		case !p.Compared:
			limits = "baseline"
		case p.OutOfControl && p.Rate < p.Centre:
			style = screen.Good
			note = "OUT OF CONTROL, for the better: " + whatChanged(p.Run, p.Suspects)
		case p.OutOfControl:
			style = screen.Bad
			note = "OUT OF CONTROL: " + whatChanged(p.Run, p.Suspects)
		}
		if p.OutOfControl && len(p.Suspects) == 0 {
			note += "the models, prompts and spec are the same, so look at the cards and the provider"
		}
		line := fmt.Sprintf(row, fmt.Sprint("  ", p.Run), p.Started.Format("2006-01-02 15:04"),
			words.Number(p.Topics), percent(p.Rate), limits, note)
		out.Line(style, "%s", strings.TrimRight(line, " "))
	}
}

func whatChanged(run int64, changes []stats.Change) string {
	parts := make([]string, len(changes))
	for i, c := range changes {
		parts[i] = "the " + c.What + " changed"
		if c.What != "prompt" && c.What != "spec" {
			parts[i] += " from " + c.From + " to " + c.To
		}
		if c.Run != run {
			parts[i] += fmt.Sprint(" in run ", c.Run)
		}
	}
	return strings.Join(parts, "; ")
}

func percent(rate float64) string {
	return strings.Replace(fmt.Sprintf("%.1f%%", 100*rate), ".0%", "%", 1)
}

func share(s stats.Share) string {
	if s.Of == 0 {
		return "none"
	}
	return fmt.Sprintf("%s of %s, %s (%s–%s)",
		words.Number(s.Count), words.Number(s.Of), percent(s.Rate), percent(s.Low), percent(s.High))
}

func yield(y stats.Yield) string {
	if y.Of == 0 {
		return "no topic is finished yet"
	}
	if y.Level == nil {
		return share(y.Share)
	}
	return fmt.Sprintf("%s, %.1fσ (%.1f–%.1f)", share(y.Share), y.Sigma, y.SigmaLow, y.SigmaHigh)
}

func rounded(d time.Duration) time.Duration {
	if d < 10*time.Second {
		return d.Round(time.Millisecond)
	}
	return d.Round(time.Second)
}
