package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/words"
	"batchwright/internal/turns"
	"batchwright/internal/ui/screen"
	"batchwright/internal/verify"
	"batchwright/internal/workspace"
)

func verifyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify PATH…",
		Short: "Find where existing pages contradict the cards; needs no sheet, and changes no page",
		Example: "  batch verify docs --dry-run   the cost\n" +
			"  batch verify docs blog/prices.md",
	}
	f := addSpendFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 {
			return errors.New("name the pages or the folders to verify, as in `batch verify docs`")
		}
		return withCards(a, f, func(w *workspace.Workspace) error { return runVerify(cmd.Context(), a, w, paths, f) })
	}
	return cmd
}

func runVerify(ctx context.Context, a *app, w *workspace.Workspace, paths []string, f *spendFlags) error {
	verification, err := verify.New(w, paths)
	if err != nil {
		return err
	}
	for _, warning := range verification.Warnings {
		a.notify(screen.Warn, "%s", warning)
	}
	if f.dryRun {
		r := verification.Report(turns.Spending{Estimate: verification.Estimate()})
		return a.print(r, func() {
			a.out.Line(screen.Plain, "%s: %d to review, %d remembered, %d that no fact bears on. Estimate: %s.",
				words.Count(r.Pages, "page"), len(r.Unverified), r.Compared, r.Unrelated, usage(r.Estimate))
		})
	}
	spending, err := buy(ctx, a, f, verification)
	if err != nil {
		return err
	}
	r := verification.Report(spending)
	if err := a.print(r, func() { printVerification(&a.printer, r) }); err != nil {
		return err
	}
	return spendingOutcome(spending, len(r.Findings)+len(r.Unverified) > 0)
}

func printVerification(pr *printer, r *verify.Report) {
	for _, f := range r.Findings {
		pr.out.Line(screen.Bad, "%s:%d: “%s”: %s", f.Path, f.Line, chars.OneLine(f.Quote), f.Why)
		pr.out.Line(screen.Plain, "  the page: %s", f.Sentence)
		if f.FactLine == 0 {
			pr.out.Line(screen.Good, "  %s lists as wrong: %s", f.FactFile, f.Fact)
		} else {
			pr.out.Line(screen.Good, "  %s:%d: %s", f.FactFile, f.FactLine, f.Fact)
		}
	}
	for _, d := range r.Dropped {
		pr.out.Line(screen.Warn, "UNCONFIRMED %s: the reviewer objects, but %s: %s", d.Path, d.Why, chars.OneLine(d.Said))
	}
	for _, u := range r.Unverified[:min(len(r.Unverified), maxRows)] {
		pr.out.Line(screen.Warn, "UNVERIFIED %s: %s", u.Path, u.Why)
	}
	printUsageAndStop(pr, r.Spending)
	pr.out.Line(screen.Bold, "%s in %s: %d compared with facts, %d that no fact bears on, %d unverified.",
		words.Count(len(r.Findings), "contradiction"), words.Count(r.Pages, "page"),
		r.Compared, r.Unrelated, len(r.Unverified))
	if len(r.Dropped) > 0 {
		pr.out.Line(screen.Bold, "Next: judge the reviewer's %s yourself",
			words.Count(len(r.Dropped), "unconfirmed objection"))
	}
}
