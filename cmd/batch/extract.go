package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"batchwright/internal/sources"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/words"
	"batchwright/internal/topic/history"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

func extractCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extract SOURCE --card NAME",
		Short: "Propose a fact card from a document or a web address",
		Long: "Propose a fact card from Markdown, text, HTML, a PDF, a docx file, a sheet or a web address.\n" +
			"Each fact comes with its quotation. No run uses the proposal before `batch accept --card NAME`.\n" +
			"For a card that exists, only the differences are proposed.",
		Example: "  batch extract sheet.pdf --card alder --dry-run   the cost\n" +
			"  batch extract sheet.pdf --card alder\n" +
			"  batch accept --card alder                        once you have verified the facts",
	}
	card := cmd.Flags().String("card", "", "the `name` of the card to make or to bring up to date")
	f := addSpendFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || *card == "" {
			return errors.New("name one document and its card, as in `batch extract sheet.pdf --card alder`")
		}
		return withCards(a, f, func(w *workspace.Workspace) error {
			return runExtract(cmd.Context(), a, w, args[0], *card, f)
		})
	}
	return cmd
}

func runExtract(ctx context.Context, a *app, w *workspace.Workspace, source, card string, f *spendFlags) error {
	extraction, err := sources.NewExtraction(ctx, w, source, card)
	if err != nil {
		return err
	}
	preview, err := extraction.Preview() // so that a card that cannot take the facts costs nothing
	if err != nil {
		return err
	}
	if f.dryRun {
		return a.print(preview, func() {
			a.out.Line(screen.Plain, "%s from tables and earlier replies. Estimate for the rest: %s.",
				words.Count(len(preview.Facts), "fact"), usage(preview.Estimate))
		})
	}
	spending, err := buy(ctx, a, f, extraction)
	if err != nil {
		return err
	}
	result, err := extraction.Propose(spending)
	if err != nil {
		return err
	}
	if err := a.print(result, func() { printExtraction(&a.printer, result) }); err != nil {
		return err
	}
	return spendingOutcome(spending, len(result.Unanswered) > 0 || result.Found == 0 && result.Proposal == "")
}

func printExtraction(pr *printer, r *sources.Result) {
	if r.Stopped != history.NotStopped {
		printUsageAndStop(pr, r.Spending)
		return
	}
	printFacts(pr, "Proposed facts", "+", screen.Good, r.Facts)
	printFacts(pr, "Your facts, with the quotations found for them", "=", screen.Plain, r.Attached)
	printFacts(pr, "To be removed, since the source no longer says it", "-", screen.Warn, r.Removed)
	printFacts(pr, "Dropped by the program", "×", screen.Dim, r.Dropped)
	if len(r.Unquoted) > 0 {
		pr.out.Line(screen.Bold, "Your facts that this source does not bear out; they stay, so check that they still hold")
		pr.indented(screen.Warn, "? ", r.Unquoted...)
	}
	if len(r.Declined) > 0 {
		pr.out.Line(screen.Plain, "Left out: %s that you deleted before. --json lists them; to have them proposed again, "+
			"delete %s.", words.Count(len(r.Declined), "fact"), r.Readings)
	}
	pr.indented(screen.Bad, "no usable reply for ", r.Unanswered...)
	if len(r.BlankPages) > 0 {
		pr.out.Line(screen.Warn, "These pages have no text, and may be scans: %s",
			strings.Trim(fmt.Sprint(r.BlankPages), "[]"))
	}
	printUsageAndStop(pr, r.Spending)
	switch {
	case r.Proposal != "":
		if r.Earlier {
			pr.out.Line(screen.Warn, "The proposal also holds what was in it before; delete the file to start afresh.")
		}
		pr.out.Line(screen.Bold, "Next: verify each fact against %s, edit %s as you like, then `batch accept --card %s`",
			r.Source, r.Proposal, r.Card)
	case r.Found == 0:
		pr.out.Line(screen.Bad, "No fact was found in %s, so nothing is proposed.", r.Source)
	case len(r.Declined) > 0:
		pr.out.Line(screen.Plain, "The card %s has all else that %s says, so nothing is proposed.", r.Card, r.Source)
	default:
		pr.out.Line(screen.Plain, "The card %s already has what %s says, so nothing is proposed.", r.Card, r.Source)
	}
}

func printFacts(pr *printer, title, sign string, style screen.Style, facts []sources.Fact) {
	if len(facts) == 0 {
		return
	}
	pr.out.Line(screen.Bold, "%s (%d)", title, len(facts))
	for _, f := range facts {
		pr.out.Line(style, "  %s %s", sign, f.Text)
		if f.Was != "" {
			pr.out.Line(screen.Warn, "    in place of: %s", f.Was)
		}
		pr.out.Line(screen.Dim, "    %s", quotedAt(chars.OneLine(f.Quote), f.Place))
		if f.Why != "" {
			pr.out.Line(screen.Warn, "    %s", f.Why)
		}
	}
	pr.out.Line(screen.Plain, "")
}

// quotedAt words a quotation with its page or heading.
func quotedAt(quotation, place string) string {
	if place == "" {
		return "“" + quotation + "”"
	}
	return "“" + quotation + "” (" + place + ")"
}

// acceptCard needs no lock: it changes the card alone, as a person's editor would.
func acceptCard(a *app, name string) error {
	src, err := a.source("")
	if err != nil {
		return err
	}
	in, err := workspace.LoadCards(src)
	if err != nil {
		return err
	}
	card, err := sources.Accept(in, name)
	switch {
	case err != nil:
		return err
	case card == nil:
		return a.print(newOutcome(nil, []string{name}), func() {
			a.out.Line(screen.Plain, "Nothing is proposed for the card %s, so it stays as it is.", name)
		})
	}
	return a.print(newOutcome([]string{card.Name}, nil), func() {
		a.out.Line(screen.Plain, "Accepted %s, with %s.", in.CardFile(card), words.Count(len(card.Facts), "fact"))
		a.out.Line(screen.Bold, "Next: `batch run` writes or corrects the topics that name %s under `cards`; "+
			"`batch verify PATH` checks other pages", card.Name)
	})
}
