package main

import (
	"github.com/spf13/cobra"

	"batchwright/internal/text/words"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

func renameCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "rename SLUG NEW",
		Short:             "Give a topic another slug: its row, its page and every link to it",
		Example:           "  batch rename winter-care cold-weather",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeSlugs,
	}
	sheet := sheetFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return a.rearrange(*sheet, workspace.RenameSummary(args[0], args[1]), linksChanged,
			func(w *workspace.Workspace) (workspace.Result, error) {
				topics, err := w.Find(args[0])
				if err != nil {
					return workspace.Result{}, err
				}
				return workspace.Rename(w, topics[0], args[1])
			})
	}
	return cmd
}

func removeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "remove SLUG…",
		Short:             "Take topics out: their rows, their pages and the links to them; the texts are kept",
		Example:           "  batch remove old-offer",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeSlugs,
	}
	sheet := sheetFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		return a.rearrange(*sheet, workspace.RemoveSummary(names), linksRemoved,
			func(w *workspace.Workspace) (workspace.Result, error) {
				topics, err := w.Find(names...)
				if err != nil {
					return workspace.Result{}, err
				}
				return workspace.Remove(w, topics)
			})
	}
	return cmd
}

func undoCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "undo",
		Short:   "Take back the last rename or removal",
		Example: "  batch remove old-offer && batch undo",
		Args:    cobra.NoArgs,
	}
	sheet := sheetFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		return a.rearrange(*sheet, workspace.UndoSummary, linksChanged, workspace.Undo)
	}
	return cmd
}

// What to say of the pages whose links were changed. Each format takes their count, and then their names.
const (
	linksChanged = "Changed the links in %s: %s"
	linksRemoved = "Took the links out of %s, and left their words. Reread those sentences in: %s"
)

// rearrange runs a rename, a removal or an undo, and reports on it. If opening the workspace has finished a killed
// command with the same summary, the work is done already.
func (a *app) rearrange(sheet, summary, aboutLinks string, do func(*workspace.Workspace) (workspace.Result, error)) error {
	return a.withWorkspace(sheet, workspace.Writing, func(w *workspace.Workspace) (err error) {
		r := workspace.Result{Summary: summary, Done: []string{}, Relinked: []string{}, Kept: []string{}, Left: []string{}}
		if w.Finished != summary {
			r, err = do(w)
		}
		if err != nil {
			return err
		}
		err = a.print(r, func() {
			a.out.Line(screen.Bold, "Done: %s", r.Summary)
			if len(r.Relinked) > 0 {
				a.out.Line(screen.Plain, aboutLinks, words.Count(len(r.Relinked), "page"), words.Some(r.Relinked, maxRows))
			}
			if len(r.Kept) > 0 {
				a.out.Line(screen.Plain, "Kept as %s", words.Some(r.Kept, maxRows))
			}
			a.indented(screen.Warn, "", r.Left...)
			if summary != workspace.UndoSummary {
				a.out.Line(screen.Dim, "`batch undo` takes this back.")
			}
		})
		if err == nil && len(r.Left) > 0 {
			return errProblemsFound
		}
		return err
	})
}
