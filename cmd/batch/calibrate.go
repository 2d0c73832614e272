package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"batchwright/internal/calibrate"
	"batchwright/internal/report/stats"
	"batchwright/internal/text/words"
	"batchwright/internal/topic/history"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

type calibrateFlags struct {
	sample      int
	dryRun, yes bool
}

func calibrateCommand(a *app) *cobra.Command {
	var f calibrateFlags
	cmd := &cobra.Command{
		Use:   "calibrate [SHEET]",
		Short: "Measure the reviewer on copies of your articles, with defects planted in some",
		Example: "  batch calibrate --dry-run      the cost; calls no model\n" +
			"  batch calibrate\n" +
			"  batch calibrate --sample 100   narrower intervals",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.sample < 1 {
				return errors.New("--sample takes a number from 1")
			}
			return a.withWorkspace(first(args), accessFor(f.dryRun), func(w *workspace.Workspace) error {
				return a.calibrate(cmd.Context(), w, f)
			})
		},
	}
	cmd.Flags().IntVar(&f.sample, "sample", 20, "plant up to `N` defects")
	cmd.Flags().BoolVarP(&f.dryRun, "dry-run", "n", false, "show the estimate, and do nothing")
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "do not ask before spending")
	return cmd
}

func (a *app) calibrate(ctx context.Context, w *workspace.Workspace, f calibrateFlags) error {
	planned, err := calibrate.NewPlan(w, f.sample)
	if err != nil {
		return err
	}
	cost := fmt.Sprintf("%s and %s, for %s. Estimate: %s.",
		words.Count(planned.Planted, "planted defect"), words.Count(planned.Clean, "untouched article"),
		words.Count(len(planned.Reviewers), "reviewer"), usage(planned.Estimate))
	switch {
	case f.dryRun:
		return a.print(planned, func() { a.out.Line(screen.Plain, "%s", cost) })
	case f.yes || !a.canAsk():
		a.notify(screen.Plain, "%s", cost)
	case a.ask(ctx, cost) != nil:
		return errors.New("nothing was spent; --yes skips the question, and --sample makes it cheaper")
	}
	c, err := calibrate.Run(ctx, w, planned, func(done, total int) {
		a.err.Status(fmt.Sprintf("%d/%d reviews", done, total))
	})
	a.err.Status("")
	if c == nil {
		return err
	}
	printErr := a.print(c, func() { printCalibration(a.out, c) })
	err = errors.Join(err, printErr)
	switch {
	case c.Stopped == string(history.StopProvider):
		return errors.Join(err, errors.New(c.Cause))
	case err == nil && (c.Stopped != "" || c.Planted == 0):
		return errProblemsFound
	}
	return err
}

func printCalibration(out *screen.Screen, c *stats.Calibration) {
	if c.Stopped != "" {
		out.Line(screen.Bad, "STOPPED (%s): %s. These figures are of the reviews so far.\n", c.Stopped, c.Cause)
	}
	for _, s := range c.Reviewers {
		printScore(out, fmt.Sprintf("%s (%s)", s.Name, s.Agent), s)
		printMistakes(out, s.Mistakes)
		out.Line(screen.Plain, "")
	}
	printScore(out, "The program alone", c.Checks)
	out.Line(screen.Bold, "\n%-21s %11s %20s %7s", "Stopped by", "the program", "the reviewer alone", "nobody")
	for _, s := range append(c.StopsByKind, c.Stops) {
		if s.Program+s.Reviewer+s.Nobody > 0 {
			out.Line(screen.Plain, "  %-19s %11d %20d %7d",
				strings.ReplaceAll(s.Kind, "_", " "), s.Program, s.Reviewer, s.Nobody)
		}
	}
	out.Line(screen.Bold, "\nPast both the program and the reviewer: %s", share(c.Escaped))
	out.Line(screen.Dim, "Ranges are 95%% intervals. Spent: %s.", usage(c.Usage))
}

func printScore(out *screen.Screen, title string, s stats.Score) {
	out.Line(screen.Bold, "%s", title)
	out.Line(screen.Plain, "  %-19s %s", "Missed", share(s.MissRate))
	for _, k := range s.Misses {
		note := ""
		if k.Of == 0 {
			note = " planted"
		} else if k.Leads > 0 {
			note = fmt.Sprintf("; %d went to the reviewer as leads", k.Leads)
		}
		out.Line(screen.Plain, "    %-17s %s%s", strings.ReplaceAll(k.Kind, "_", " "), share(k.Share), note)
	}
	out.Line(screen.Plain, "  %-19s %s", "False alarms", share(s.FalseAlarmRate))
	for _, k := range s.Alarms {
		out.Line(screen.Plain, "    %-17s %s", k.Kind, share(k.Share))
	}
	if s.Unanswered > 0 {
		out.Line(screen.Warn, "  It gave no usable review of %s, which these rates leave out.",
			words.Count(s.Unanswered, "article"))
	}
}

// printMistakes gives one example of each kind, by which a person can see whether the grade is fair.
func printMistakes(out *screen.Screen, mistakes []stats.TrialResult) {
	printed := map[string]bool{}
	for _, m := range mistakes {
		switch {
		case printed[m.Kind+m.Alarm]:
		case m.Outcome == history.FalseAlarm:
			out.Row(screen.Dim, "  false alarm in %s: %s", m.Topic, first(m.Said))
		case m.Now == "":
			out.Row(screen.Dim, "  missed in %s: the text under %q was gone", m.Topic, m.Was)
		default:
			out.Row(screen.Dim, "  missed in %s: %s", m.Topic, m.Now)
		}
		printed[m.Kind+m.Alarm] = true
	}
}
