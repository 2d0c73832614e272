package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"batchwright/internal/sources"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/words"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

func sourcesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sources",
		Short: "Reread the cards' sources, and report the facts whose quotations have gone; needs no key",
		Long: "Reread every source that a card quotes, and report the facts whose quotations have gone,\n" +
			"with the articles that rest on them. It also tells of text that a source has gained, and of facts\n" +
			"with a figure that their quotation lacks. It calls no model and changes nothing.\n" +
			"It exits with 1 if a quotation has gone or a source cannot be read.",
		Example: "  batch sources\n  batch sources --json | jq .changed",
		Args:    cobra.NoArgs,
	}
	sheet := sheetFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return runSources(cmd.Context(), a, *sheet) }
	return cmd
}

func runSources(ctx context.Context, a *app, sheet string) error {
	src, err := a.source(sheet)
	if err != nil {
		return err
	}
	in, err := workspace.LoadCards(src)
	if err != nil {
		return err
	}
	r, err := sources.Reread(ctx, in)
	if err != nil {
		return err
	}
	_, statErr := os.Stat(src.Config.Topics)
	hasSheet := sheet != "" || statErr == nil
	if len(r.Changed) > 0 && hasSheet {
		if err := workspace.Use(src, workspace.Reading, r.AddArticles); err != nil {
			r.ArticlesUnknown = err.Error() // the changed facts matter more, so they are still reported
		}
	}
	if err := a.print(r, func() { printSources(&a.printer, r) }); err != nil {
		return err
	}
	if len(r.Changed)+len(r.Unreadable) > 0 {
		return errProblemsFound
	}
	return nil
}

func printSources(pr *printer, r *sources.Report) {
	for _, c := range r.Changed {
		printChanged(pr, c)
	}
	if r.ArticlesUnknown != "" {
		pr.out.Line(screen.Warn, "The articles that rest on these facts cannot be listed: %s", r.ArticlesUnknown)
	}
	for _, m := range r.Misquoted {
		pr.out.Line(screen.Bad, "MISQUOTED %s:%d: %s", m.File, m.Line, m.Fact)
		pr.out.Line(screen.Plain, "  %s does not say %s, but: %s", m.Source, m.Figure, quotedAt(m.Quote, ""))
	}
	section(pr.out, screen.Warn, "NEW since the cards were extracted", r.New, func(n sources.NewText) {
		pr.out.Line(screen.Plain, "  %s, for the card %s: %s", n.Source, n.Card, quotedAt(n.Text, n.Place))
	})
	for _, m := range r.Moved {
		pr.out.Line(screen.Warn, "MOVED %s:%d: %s", m.File, m.Line, m.Fact)
		pr.out.Line(screen.Plain, "  %s had it under “%s”, and has it under %s", m.Source, m.Was, headingOrNone(m.Place))
	}
	for _, u := range r.Unreadable {
		pr.out.Line(screen.Bad, "UNREADABLE for the card %s: %s", u.Card, u.Why)
	}
	withoutQuotation := map[string]int{}
	for _, u := range r.Unchecked {
		if u.Why == sources.NoQuotation {
			withoutQuotation[u.File]++
		}
	}
	for _, u := range r.Unchecked {
		const listed = 3 // of one card; a card that was typed by hand would fill the screen
		switch count := withoutQuotation[u.File]; {
		case u.Why != sources.NoQuotation || count > 0 && count <= listed:
			pr.out.Line(screen.Warn, "UNCHECKED %s:%d: %s (%s)", u.File, u.Line, u.Fact, u.Why)
		case count > 0:
			pr.out.Line(screen.Warn, "UNCHECKED %s: %d facts have no quotation; --json lists them", u.File, count)
			delete(withoutQuotation, u.File)
		}
	}
	unread := 0
	for _, u := range r.Unreadable {
		unread += u.Facts
	}
	misquoted := ""
	if len(r.Misquoted) > 0 {
		misquoted = fmt.Sprintf(" %d misquoted,", len(r.Misquoted))
	}
	pr.out.Line(screen.Bold, "%s: %s unchanged, %d changed,%s %d unreadable, %d unchecked.",
		words.Count(r.Sources, "source"), words.Count(r.Unchanged, "fact"), len(r.Changed), misquoted, unread,
		len(r.Unchecked))
	printNextForSources(pr, r)
}

func printNextForSources(pr *printer, r *sources.Report) {
	switch {
	case len(r.Changed) > 0:
		pr.out.Line(screen.Bold, "Next: `batch extract %s --card %s` proposes the corrections",
			r.Changed[0].Source, r.Changed[0].Card)
	case len(r.Unreadable) > 0 && r.Unreadable[0].Source == "":
		pr.out.Line(screen.Bold, "Next: mend the card %s", r.Unreadable[0].Card)
	case len(r.Unreadable) > 0:
		pr.out.Line(screen.Bold, "Next: make “%s” readable, or correct `source` on the card %s; for a fact with a "+
			"quotation, that must be a file's path or a web address", r.Unreadable[0].Source, r.Unreadable[0].Card)
	case len(r.Misquoted) > 0:
		pr.out.Line(screen.Bold, "Next: correct %s:%d, or delete its quotation if you mean to differ from the source",
			r.Misquoted[0].File, r.Misquoted[0].Line)
	case len(r.New) > 0:
		pr.out.Line(screen.Bold, "Next: see whether the new text limits a fact; `batch extract %s --card %s` proposes "+
			"what it adds", r.New[0].Source, r.New[0].Card)
	case len(r.Moved) > 0:
		pr.out.Line(screen.Bold, "Next: see whether the moved facts still hold; `batch extract %s --card %s` notes "+
			"their headings", r.Moved[0].Source, r.Moved[0].Card)
	case len(r.Unchecked) > 0:
		pr.out.Line(screen.Dim, "`batch extract SOURCE --card NAME` finds quotations for the facts of a card.")
	}
}

func headingOrNone(place string) string {
	if place == "" {
		return "no heading"
	}
	return quotedAt(place, "")
}

func printChanged(pr *printer, c sources.Changed) {
	pr.out.Line(screen.Bad, "CHANGED %s:%d: %s", c.File, c.Line, c.Fact)
	if c.Now == "" {
		pr.out.Line(screen.Plain, "  %s had: %s, and it is gone", c.Source, quotedAt(c.Quote, c.Place))
	} else {
		pr.out.Line(screen.Plain, "  %s had: %s", c.Source, quotedAt(c.Quote, ""))
		pr.out.Line(screen.Plain, "  it has: %s", quotedAt(c.Now, c.Place))
	}
	if len(c.Topics) > 0 {
		pr.out.Line(screen.Warn, "  articles that rest on it: %s", words.Some(c.Topics, maxRows))
	}
	for _, s := range c.Sentences {
		pr.out.Line(screen.Plain, "    %s:%d: %s", s.File, s.Line, chars.OneLine(s.Text))
	}
}
