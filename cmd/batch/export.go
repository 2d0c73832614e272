package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"batchwright/internal/inbox"
	"batchwright/internal/signoff"
	"batchwright/internal/storage/durable"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/words"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

func exportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export FILE.html [SLUG…]",
		Short: "Write the articles and their evidence as one page, for someone to sign off",
		Example: "  batch export review.html dns tls\n" +
			"  batch accept --from review.html --by NAME   once they have said yes",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeSlugs,
	}
	sheet := sheetFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		file := args[0]
		if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(file))) {
			return fmt.Errorf("%q is no name for the page; give one that ends in .html first, "+
				"and the topics after it", file)
		}
		return a.withTopics(*sheet, args[1:], func(w *workspace.Workspace) error {
			named, err := w.Find(args[1:]...)
			if err != nil {
				return err
			}
			page, err := export(w, file, named)
			if err != nil {
				return err
			}
			err = a.print(page, func() { printPage(&a.printer, file, page) })
			if err == nil && (len(page.Topics) == 0 || len(named) > len(page.Topics)) {
				return errProblemsFound
			}
			return err
		})
	}
	return cmd
}

// export writes the page for the named topics, or for all, unless none of them has a text to sign off.
func export(w *workspace.Workspace, file string, named []*workspace.Topic) (*signoff.Page, error) {
	topics := named
	if len(named) == 0 {
		topics = w.Topics
	}
	page, err := signoff.Export(w, topics)
	if err != nil || len(page.Topics) == 0 {
		return page, err
	}
	err = durable.WriteFile(file, page.HTML, func(old []byte) bool { return len(old) == 0 || signoff.IsPage(old) })
	if errors.Is(err, durable.ErrChanged) {
		err = fmt.Errorf("%s exists, and is not a page that batch exported; give another name", file)
	}
	return page, err
}

func printPage(pr *printer, file string, page *signoff.Page) {
	printLeftOut(pr, "Left out", page.LeftOut)
	for _, note := range page.Notes {
		pr.out.Line(screen.Warn, "%s", note)
	}
	if len(page.Topics) == 0 {
		pr.out.Line(screen.Bad, "Nothing is ready to be signed off, so no page was written.")
		return
	}
	pr.out.Line(screen.Good, "Wrote %s with %s: %s", file, words.Count(len(page.Topics), "article"),
		words.Some(page.Topics, maxRows))
	if len(page.Drafts) > 0 {
		pr.out.Line(screen.Plain, "Not published until they are approved: %s", words.Some(page.Drafts, maxRows))
	}
	pr.out.Line(screen.Bold, "Next: send it, keep it, and after a yes run `batch accept --from %s --by NAME`", file)
}

func printLeftOut(pr *printer, verb string, list []signoff.LeftOut) {
	for _, left := range list[:min(len(list), maxRows)] {
		pr.out.Line(screen.Warn, "%s %s: %s", verb, left.Slug, chars.OneLine(left.Why))
	}
	if len(list) > maxRows {
		pr.out.Line(screen.Warn, "%s %s more; --json lists them", verb, words.Number(len(list)-maxRows))
	}
}

// acceptFrom approves the texts in an exported page that are still the topics' own.
func (a *app) acceptFrom(w *workspace.Workspace, file string, only []*workspace.Topic, by string) error {
	same, refused, err := signoff.Check(w, file, only)
	if err == nil && len(same) > 0 {
		err = inbox.Accept(w, same, by)
	}
	if err != nil {
		return err
	}
	result := struct {
		outcome
		Refused []signoff.LeftOut `json:"refused"`
	}{newOutcome(workspace.Names(same), nil), append([]signoff.LeftOut{}, refused...)}
	for _, r := range refused {
		result.Left = append(result.Left, r.Slug)
	}
	if a.json {
		err = a.out.JSON(result)
	} else {
		err = a.printOutcome("Accepted", result.Done, result.Left, func() { printLeftOut(&a.printer, "Refused", refused) })
	}
	if err == nil && len(refused) > 0 {
		return errProblemsFound
	}
	return err
}
