package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"batchwright/internal/report"
	"batchwright/internal/text/words"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

func cardsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "cards [SHEET]",
		Short:   "List each fact card with its topics, age, expiry and disputes",
		Example: "  batch cards",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withWorkspace(first(args), workspace.Reading, func(w *workspace.Workspace) error {
				cards := report.Cards(w)
				return a.print(map[string][]report.Card{"cards": cards}, func() { a.printCards(w, cards) })
			})
		},
	}
}

// summariseCard words a card's use, age and expiry.
func summariseCard(c report.Card) (screen.Style, string) {
	style := screen.Plain
	use := words.Count(len(c.Topics), "topic")
	if len(c.Topics) == 0 {
		style = screen.Dim
		use = "unused"
	}
	age := "never verified"
	if c.Verified != "" {
		age = fmt.Sprintf("verified %s (%s ago)", c.Verified, words.Count(c.AgeDays, "day"))
	}
	parts := []string{use, age}
	if c.Expired {
		style = screen.Bad
		parts = append(parts, "EXPIRED "+c.Expires)
	} else if c.Expires != "" {
		parts = append(parts, "expires "+c.Expires)
	}
	return style, strings.Join(parts, ", ")
}

func (pr *printer) printCards(w *workspace.Workspace, cards []report.Card) {
	if len(cards) == 0 {
		pr.out.Line(screen.Plain, "There is no card in %s.", w.Display(w.Config.Factcards))
	}
	pad := screen.Column(w.Cards.Names())
	for _, c := range cards {
		style, summary := summariseCard(c)
		pr.out.Row(style, "%s  %s", pad(c.Name), summary)
		if len(c.Topics) > 0 {
			pr.out.Row(screen.Dim, "    %s", words.Some(c.Topics, maxRows))
		}
		pr.indented(screen.Bad, "", c.Problem)
		pr.indented(screen.Warn, "warning: ", c.Warnings...)
		for _, d := range c.Disputes {
			pr.indented(screen.Bad, "DISPUTED ", fmt.Sprintf("%s:%d: %q: %s", d.File, d.Line, d.Quote, d.Why))
		}
	}
}
