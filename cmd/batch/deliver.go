package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"batchwright/internal/deliver"
	"batchwright/internal/deliver/wordpress"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/words"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

func deliverCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deliver [SLUG…]",
		Short: "Bring a WordPress site into line with the published articles, and read it back",
		Long: "Deliver sends each article that has passed and is up to date to the sites under `destinations` in " +
			"config.yaml,\nreads the posts back, and counts them.\n" +
			"It deletes nothing, and leaves alone a post that was edited or trashed there.\n\n" +
			"Exit codes: 0 all the posts are there; 1 there is a problem; 2 a site could not be used.",
		Example: "  batch deliver --dry-run         see the plan\n" +
			"  batch deliver\n" +
			"  batch deliver --adopt           take over the posts that were pasted in by hand\n" +
			"  batch deliver --overwrite dns   replace an editor's version",
		ValidArgsFunction: a.completeSlugs,
	}
	sheet := sheetFlag(cmd)
	flags := cmd.Flags()
	dryRun := flags.BoolP("dry-run", "n", false, "show the plan, and change nothing")
	choices := map[deliver.Action]*bool{
		deliver.Adopt:     flags.Bool("adopt", false, "take over the posts that already stand on the topics' slugs"),
		deliver.Overwrite: flags.Bool("overwrite", false, "replace the named posts, though they were edited or trashed"),
		deliver.Keep:      flags.Bool("keep", false, "let the site's version of the named posts stand"),
		deliver.TakeDown:  flags.Bool("take-down", false, "make drafts of the named posts"),
	}
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		pr := deliveryPrinter{&a.printer}
		options := deliver.Options{Names: names, DryRun: *dryRun, Connect: wordpress.Connect, Progress: pr.showSent}
		for choice, given := range choices {
			if *given && options.Choice != "" {
				return errors.New("give only one of --adopt, --overwrite, --keep and --take-down")
			}
			if *given {
				options.Choice = choice
			}
		}
		if options.Choice != "" && options.Choice != deliver.Adopt && len(names) == 0 {
			return fmt.Errorf("name the topics whose posts to %s", options.Choice)
		}
		return a.withWorkspace(*sheet, accessFor(*dryRun), func(w *workspace.Workspace) error {
			if len(w.Config.Destinations) == 0 {
				return fmt.Errorf("%s has no destinations; add one, such as\ndestinations: [{kind: wordpress, "+
					"url: \"https://example.com\", user: NAME, password_env: WP_PASSWORD}]", w.Display(w.Config.File))
			}
			report, err := deliver.Run(cmd.Context(), w, options)
			a.err.Status("")
			a.flushProgress()
			if err != nil {
				return err
			}
			if err := a.print(report, func() { pr.printDelivery(report, len(w.Config.Destinations) > 1) }); err != nil {
				return err
			}
			switch {
			case len(report.Stopped) > 0 && cmd.Context().Err() == nil:
				return errors.New(strings.Join(report.Stopped, "\n"))
			case !report.Well():
				return errProblemsFound
			}
			return nil
		})
	}
	return cmd
}

// A deliveryPrinter prints the progress and the report of a delivery.
type deliveryPrinter struct{ *printer }

func (pr deliveryPrinter) showSent(site string, sent int) {
	pr.err.Status(fmt.Sprintf("%s: %s", site, words.Count(sent, "write")))
	pr.flushProgress()
}

// printDelivery tells the problems first, then what was done, and then the count.
func (pr deliveryPrinter) printDelivery(r *deliver.Report, severalSites bool) {
	name := func(slug, site string) string {
		if severalSites {
			return slug + " on " + site
		}
		return slug
	}
	for i, p := range r.Problems {
		pr.out.Line(screen.Bad, "%s: %s", name(p.Slug, p.Site), chars.OneLine(p.Why))
		if i < maxDetailed {
			pr.indented(screen.Dim, "", p.Address)
			pr.printDifference(p.Difference, "the article", "the site")
			pr.indented(screen.Plain, "", p.Options...)
		}
	}
	if len(r.Problems) > maxDetailed {
		pr.out.Line(screen.Dim, "`batch deliver --dry-run SLUG` tells any of these in full.")
	}

	counts := map[deliver.Action]int{}
	var shown []deliver.Entry
	var names []string
	for _, e := range r.Posts {
		counts[e.Action]++
		listed := e.Action != deliver.Skip && (r.DryRun || counts[e.Action] <= maxRows)
		if listed || len(e.Notes)+len(e.Difference) > 0 {
			shown = append(shown, e)
			names = append(names, name(e.Slug, e.Site))
		}
	}
	for _, waiting := range r.Waiting[:min(len(r.Waiting), maxRows)] {
		names = append(names, waiting.Slug)
	}
	pad := screen.Column(names)
	for i, e := range shown {
		pr.out.Line(screen.Plain, "%-9s  %s  %s", e.Action, pad(names[i]), whereIs(e))
		pr.printDifference(e.Difference, "the site", "the article")
		pr.indented(screen.Warn, "", e.Notes...)
	}
	for i, waiting := range r.Waiting {
		if i == maxRows {
			pr.out.Line(screen.Dim, "%-9s  %s more", "waiting", words.Number(len(r.Waiting)-i))
			break
		}
		pr.out.Line(screen.Dim, "%-9s  %s  %s", "waiting", pad(waiting.Slug), chars.OneLine(waiting.Why))
	}
	pr.printWarnings(r.Warnings)
	pr.printDeliveryCount(r, counts)
}

// whereIs words a post's address and its state. WordPress's own names for two of the states read as orders.
func whereIs(e deliver.Entry) string {
	state := string(e.Status)
	switch e.Status {
	case "":
		return e.Address
	case deliver.Published:
		state = "live"
	case deliver.Scheduled:
		state = "scheduled"
	}
	return strings.TrimSpace(e.Address + " (" + state + ")")
}

func (pr deliveryPrinter) printDeliveryCount(r *deliver.Report, counts map[deliver.Action]int) {
	var parts []string
	for _, a := range []struct {
		action deliver.Action
		done   string
	}{
		{deliver.Create, "created"}, {deliver.Update, "updated"}, {deliver.Adopt, "adopted"},
		{deliver.Overwrite, "overwritten"}, {deliver.Keep, "kept"}, {deliver.TakeDown, "taken down"},
	} {
		switch n := counts[a.action]; {
		case n > 0 && r.DryRun:
			parts = append(parts, fmt.Sprintf("%s to %s", words.Number(n), a.action))
		case n > 0:
			parts = append(parts, words.Number(n)+" "+a.done)
		}
	}
	style := screen.Good
	if !r.Well() {
		style = screen.Bad
	}
	if len(r.Problems) > 0 {
		parts = append(parts, words.Count(len(r.Problems), "problem"))
	}
	if more := r.OnSite - r.Delivered; more > 0 && len(r.Problems) > 0 {
		parts = append(parts, words.Number(more)+" more on the site and not up to date")
	}
	if len(r.Waiting) > 0 {
		parts = append(parts, words.Count(len(r.Waiting), "topic")+" with no article yet")
	}
	count := fmt.Sprintf("%s of %s delivered", words.Number(r.Delivered), words.Count(r.Expected, "post"))
	switch {
	case len(r.Stopped) > 0:
		pr.out.Line(style, "The delivery did not finish, for the reason below. "+
			"No verdict has changed; mend that, and deliver again.")
		return
	case len(parts) > 0 && r.Expected == 0:
		count = strings.Join(parts, ", ")
	case len(parts) > 0:
		count += ": " + strings.Join(parts, ", ")
	}
	pr.out.Line(style, "%s.", count)
	if r.DryRun {
		pr.out.Line(screen.Dim, "This was a dry run, and changed nothing.")
	}
}

func (pr deliveryPrinter) printDifference(lines []string, removed, added string) {
	const maxLines = 40
	if len(lines) == 0 {
		return
	}
	pr.indented(screen.Dim, "", fmt.Sprintf("(- %s, + %s)", removed, added))
	for _, line := range lines[:min(len(lines), maxLines)] {
		pr.indented(diffStyle(line), "", line)
	}
	if len(lines) > maxLines {
		pr.indented(screen.Dim, "", fmt.Sprintf("%s more; --json has them all", words.Count(len(lines)-maxLines, "line")))
	}
}
