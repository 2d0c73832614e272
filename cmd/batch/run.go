package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"batchwright/batch"
	"batchwright/internal/input/config"
	"batchwright/internal/input/sheet"
	"batchwright/internal/plan"
	"batchwright/internal/report"
	"batchwright/internal/text/words"
	"batchwright/internal/topic/history"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

// askAbove is how many topics a run with no budget may buy without asking first.
const askAbove = 100

// gcPercent says how much garbage a run may gather, as a share of the memory in use. The share falls as concurrency
// rises, since each open reply holds memory. A small run gets more, because a few megabytes save it a tenth of its time.
func gcPercent(topics, concurrency int) int {
	const spareKiB = 12_000
	inUseKiB := 4_000 + 2*topics + 64*concurrency // by measurement
	return max(100*spareKiB/inUseKiB, 60-concurrency/25, 25)
}

type runFlags struct {
	batch.Options
	sheet, report string
	dryRun, yes   bool
}

func runCommand(a *app) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [SHEET]",
		Short: "Write, check, review and publish what is missing, failed or stale",
		Example: "  batch run topics.csv\n" +
			"  batch run --dry-run            the plan and its cost; calls no model\n" +
			"  batch run --limit 3            try a few first\n" +
			"  batch run --queue              half price, within a day or so\n" +
			"  batch run --redo dns tls       write these two afresh\n" +
			"  batch run --report done.xlsx   also write the sheet back, with verdicts",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parseArgs(args, cmd.Flags().Changed("limit")); err != nil {
				return err
			}
			return a.run(cmd.Context(), f)
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&f.dryRun, "dry-run", "n", false, "show each topic's action and the estimate, and do nothing")
	flags.StringSliceVar(&f.Only, "only", nil, "work on these `slugs` alone")
	flags.StringSliceVar(&f.Redo, "redo", nil, "write these `slugs` afresh")
	flags.IntVar(&f.Limit, "limit", 0, "work on the first `N` topics that need it")
	flags.BoolVar(&f.Recheck, "recheck", false, "review again what another model or prompt passed")
	flags.BoolVar(&f.Queue, "queue",
		false, "send turns through the provider's Batch API: half price, and up to a day a wave")
	flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask before a large run")
	reportFlag(cmd, &f.report)
	for _, name := range []string{"only", "redo"} {
		// fails only for an unknown flag; both are defined above
		_ = cmd.RegisterFlagCompletionFunc(name, a.completeSlugs)
	}
	return cmd
}

// parseArgs sorts the arguments: a sheet, and more slugs for --redo or --only.
func (f *runFlags) parseArgs(args []string, limited bool) error {
	if limited && f.Limit < 1 {
		return errors.New("--limit takes a number from 1")
	}
	for _, arg := range args {
		isSheet := slices.Contains([]string{".csv", ".tsv", ".txt", ".xlsx"}, strings.ToLower(filepath.Ext(arg)))
		switch {
		case !isSheet && len(f.Redo) > 0 && len(f.Only) == 0:
			f.Redo = append(f.Redo, arg)
		case !isSheet && len(f.Only) > 0 && len(f.Redo) == 0:
			f.Only = append(f.Only, arg)
		case f.sheet == "":
			f.sheet = arg
		default:
			return fmt.Errorf("a run takes one sheet, not both %s and %s; join several slugs with commas", f.sheet, arg)
		}
	}
	return nil
}

func (a *app) run(ctx context.Context, f runFlags) error {
	if f.dryRun {
		return a.withWorkspace(f.sheet, workspace.Reading, func(w *workspace.Workspace) error {
			p, err := plan.New(w, f.Options.Options)
			if err != nil {
				return err
			}
			return a.print(p, func() { a.printPlan(w, p) })
		})
	}
	return a.withWorkspace(f.sheet, workspace.Writing, func(w *workspace.Workspace) error {
		if err := checkReport(w, f.report); err != nil {
			return err
		}
		f.Confirm = func(p *plan.Plan) error {
			isLargeAndUncapped := !f.yes && p.Paid > askAbove && w.Config.Budget == (config.Budget{})
			if isLargeAndUncapped && a.canAsk() {
				return a.confirm(ctx, p)
			}
			a.notify(screen.Plain, "%s", estimateOf(p))
			if isLargeAndUncapped {
				a.warn("this run has no budget, so only the tries that `limits` allows each topic bound its cost; " +
					"set `budget.tokens` or `budget.cost` in " + w.Display(w.Config.File))
			}
			return nil
		}
		return a.runAndReport(ctx, w, f.Options, f.report)
	})
}

func (a *app) runAndReport(ctx context.Context, w *workspace.Workspace, o batch.Options, reportFile string) error {
	setGCPercent(gcPercent(len(w.Topics), w.Config.Concurrency))
	a.showProgress(&o)
	r, err := batch.Run(ctx, w, o)
	a.err.Status("")
	a.flushProgress()
	if r == nil {
		return err
	}
	if r.Stopped == history.StopProvider {
		err = errors.Join(err, errors.New(r.Cause))
	}
	reportErr := a.finishReport(w, r, thisRun, reportFile)
	if err == nil {
		return reportErr
	}
	return errors.Join(err, reportErr)
}

func (a *app) canAsk() bool { return a.err.Terminal && term.IsTerminal(int(os.Stdin.Fd())) }

var errDeclined = errors.New("nothing was spent; --yes skips the question, and --limit tries a few")

func (a *app) confirm(ctx context.Context, p *plan.Plan) error { return a.ask(ctx, estimateOf(p)) }

func estimateOf(p *plan.Plan) string {
	return fmt.Sprintf("Estimate for %s: %s.", words.Count(p.Paid, "topic"), usage(p.Estimate))
}

// ask shows a cost to the person at the terminal, and fails unless they agree to it.
func (a *app) ask(ctx context.Context, cost string) error {
	a.notify(screen.Bold, "%s Go on? [y/N]", cost)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // input that ends or cannot be read counts as "no"
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case said := <-answer:
		if said == "y" || said == "yes" || said == "是" {
			return nil
		}
	case <-ctx.Done():
	}
	return errDeclined
}

func auditCommand(a *app) *cobra.Command {
	var reportFile string
	cmd := &cobra.Command{
		Use:     "audit [SHEET]",
		Short:   "Count the files on disk against the sheet; needs no key",
		Example: "  batch audit\n  batch audit --json | jq .stale\n  batch audit --report status.xlsx",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withWorkspace(first(args), workspace.Reading, func(w *workspace.Workspace) error {
				if err := checkReport(w, reportFile); err != nil {
					return err
				}
				r, err := report.Audit(w)
				if err != nil {
					return err
				}
				if len(args) == 0 {
					r.AddOtherSheets(w)
				}
				return a.finishReport(w, r, allRuns, reportFile)
			})
		},
	}
	reportFlag(cmd, &reportFile)
	return cmd
}

func reportFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "report", "", "write the sheet back with each row's verdict, to a .csv or .xlsx `file`")
}

// checkReport refuses a --report file that cannot be written, before any work is done.
func checkReport(w *workspace.Workspace, file string) error {
	if file == "" {
		return nil
	}
	if target, err := os.Stat(file); err == nil {
		if source, err := os.Stat(w.Sheet.File); err == nil && os.SameFile(source, target) {
			return fmt.Errorf("--report %s would replace the sheet itself; name another file", file)
		}
	}
	return w.Sheet.CheckReport(file)
}

// finishReport prints the report, writes it to any file asked for, and says whether all is well.
func (a *app) finishReport(w *workspace.Workspace, r *report.Report, of scope, file string) error {
	err := a.print(r, func() { a.printReport(w, r, of) })
	if file != "" {
		results := make([]sheet.Result, len(r.Topics))
		for i, t := range r.Topics {
			results[i] = sheet.Result{
				Verdict:   string(t.Verdict),
				Reason:    string(t.Reason),
				Remaining: strings.Join(t.Remaining, "\n"),
				Length:    t.Length,
				Cost:      t.Cost,
			}
		}
		if writeErr := r.Sheet.WriteReport(file, results); writeErr != nil {
			err = errors.Join(err, fmt.Errorf("the report %s could not be written: %w", file, writeErr))
		}
	}
	if err == nil && (!r.Well || r.Stopped != "") {
		return errProblemsFound
	}
	return err
}
