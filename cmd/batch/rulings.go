package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"batchwright/internal/inbox"
	"batchwright/internal/text/words"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

// An outcome is what a person's command did, and what it left undone.
type outcome struct {
	Done []string `json:"done"`
	Left []string `json:"left"`
}

// topicCommand makes a command that acts on named topics, while it holds the workspace's lock.
func topicCommand(a *app, cmd *cobra.Command, act func(*workspace.Workspace, []*workspace.Topic) error) *cobra.Command {
	sheet := sheetFlag(cmd)
	cmd.ValidArgsFunction = a.completeSlugs
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		return a.withWorkspace(*sheet, workspace.Writing, func(w *workspace.Workspace) error {
			topics, err := w.Find(names...)
			if err != nil {
				return err
			}
			return act(w, topics)
		})
	}
	return cmd
}

// newOutcome copies the lists, so that JSON shows an empty one as [] and not as null.
func newOutcome(done, left []string) outcome {
	return outcome{Done: append([]string{}, done...), Left: append([]string{}, left...)}
}

// printOutcome says which topics a command acted on. In plain output, advise then adds its own lines.
func (pr *printer) printOutcome(verb string, done, left []string, advise func()) error {
	return pr.print(newOutcome(done, left), func() {
		if len(done) == 0 {
			pr.out.Line(screen.Plain, "%s nothing.", verb)
		} else {
			pr.out.Line(screen.Plain, "%s %s: %s", verb, words.Count(len(done), "topic"), words.Some(done, maxRows))
		}
		advise()
	})
}

// byFlag is for the commands that record an approval.
func byFlag(cmd *cobra.Command, by *string) {
	const maxName = 200 // batch.lock repeats it for each article
	cmd.Flags().Func("by", "the `name` of the person who approves (default: git's user)", func(name string) error {
		if len(name) > maxName {
			return fmt.Errorf("a name has at most %d bytes", maxName)
		}
		*by = name
		return nil
	})
}

func acceptCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept SLUG… | --stale | --card NAME | --from FILE.html [SLUG…]",
		Short: "Approve drafts, articles or a proposed card as they stand; a draft is published",
		Example: "  batch accept dns tls\n  batch accept --stale   after a typo in the spec, spare the reviews\n" +
			"  batch accept --card alder   make a card of what `batch extract` proposed\n" +
			"  batch accept --from review.html --by NAME   the texts that a client was sent",
	}
	stale := cmd.Flags().Bool("stale", false, "accept all that is stale through the spec or its row alone")
	from := cmd.Flags().String("from", "", "accept the texts in this `file`, which batch export wrote")
	var by string
	byFlag(cmd, &by)
	card := cmd.Flags().String("card", "", "accept the proposal for the card of this `name`")
	cmd.MarkFlagsMutuallyExclusive("card", "from")
	cmd.MarkFlagsMutuallyExclusive("stale", "from")
	topicCommand(a, cmd, func(w *workspace.Workspace, topics []*workspace.Topic) error {
		if *from != "" {
			return a.acceptFrom(w, *from, topics, by)
		}
		if *stale == (len(topics) > 0) {
			return errors.New("name the topics to accept, or else give --stale or --from")
		}
		done := workspace.Names(topics)
		var left []string
		var err error
		unreviewed := workspace.Names(workspace.Filter(topics, restsOnOldFacts))
		if *stale {
			done, left, err = inbox.AcceptStale(w, by)
		} else {
			err = inbox.Accept(w, topics, by)
		}
		if err != nil {
			return err
		}
		return a.printOutcome("Accepted", done, left, func() {
			if len(unreviewed) > 0 {
				a.out.Line(screen.Warn, "Written from facts that have changed since, and accepted as they stand: %s. "+
					"If you meant to correct them, `batch run --recheck --only %s`",
					words.Some(unreviewed, maxRows), unreviewed[0])
			}
			if len(left) > 0 {
				a.out.Line(screen.Warn, "Left for `batch run`, since a card changed or a check or review is "+
					"failing: %s", words.Some(left, maxRows))
			}
		})
	})
	acceptTopics := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		switch {
		case !cmd.Flags().Changed("card"):
			return acceptTopics(cmd, names)
		case *stale || len(names) > 0:
			return errors.New("--card takes one card, and no topic or --stale beside it")
		}
		return acceptCard(a, *card)
	}
	return cmd
}

func restsOnOldFacts(t *workspace.Topic) bool {
	return t.Published != nil && !t.AwaitsPublishing() && !t.Published.SameFacts(t.Basis)
}

func adoptCommand(a *app) *cobra.Command {
	return topicCommand(a, &cobra.Command{
		Use:     "adopt [SLUG…]",
		Short:   "Take over files that already stand at topics' paths",
		Example: "  batch adopt && batch run   bring an existing site under review",
	}, func(w *workspace.Workspace, topics []*workspace.Topic) error {
		done, err := inbox.Adopt(w, topics)
		if err != nil {
			return err
		}
		return a.printOutcome("Adopted", done, nil, func() {
			if len(done) > 0 {
				a.out.Line(screen.Bold, "Next: `batch run` reviews them, and repairs them by edits only")
			}
		})
	})
}

func rollbackCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rollback SLUG… | --last-run",
		Short:   "Put back what stood there before the last publishing",
		Example: "  batch rollback dns\n  batch rollback --last-run",
	}
	lastRun := cmd.Flags().Bool("last-run", false, "undo all that the last run published")
	return topicCommand(a, cmd, func(w *workspace.Workspace, topics []*workspace.Topic) (err error) {
		if *lastRun == (len(topics) > 0) {
			return errors.New("name the topics to roll back, or else give --last-run")
		}
		if *lastRun {
			topics, err = inbox.LastRun(w)
			if err != nil {
				return err
			}
		}
		done, left, err := inbox.Rollback(w, topics)
		if err != nil {
			return err
		}
		err = a.printOutcome("Rolled back", done, left, func() {
			a.indented(screen.Warn, "left alone: ", left...)
			if len(done) > 0 {
				a.out.Line(screen.Dim, "Runs leave them alone until their inputs change, or --only or --redo names them.")
			}
		})
		if err == nil && len(left) > 0 {
			return errProblemsFound
		}
		return err
	})
}

func resolveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "resolve CARD --dismiss",
		Short:   "Rule that a disputed card is right",
		Example: "  batch resolve alder --dismiss",
		Args:    cobra.ExactArgs(1),
	}
	sheet := sheetFlag(cmd)
	dismiss := cmd.Flags().Bool("dismiss", false, "the card is right as it stands")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if !*dismiss {
			return errors.New("if the card is wrong, correct its file, which ends the dispute; if it is right, " +
				"add --dismiss")
		}
		return a.withWorkspace(*sheet, workspace.Writing, func(w *workspace.Workspace) error {
			dismissed, err := inbox.Dismiss(w, args[0])
			if err != nil {
				return err
			}
			return a.print(newOutcome([]string{dismissed[0].Card}, nil), func() {
				for _, d := range dismissed {
					a.out.Line(screen.Plain, "Dismissed the doubt about %s: %q", d.Card, d.Quote)
				}
				a.out.Line(screen.Bold, "Next: `batch run` publishes the drafts that it held back")
			})
		})
	}
	return cmd
}
