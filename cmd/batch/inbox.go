package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"batchwright/checks"
	"batchwright/internal/inbox"
	"batchwright/internal/input/textfile"
	"batchwright/internal/sources"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/words"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

func inboxCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inbox [NAME…]",
		Short: "List what waits for a person, and rule on it",
		Example: "  batch inbox\n" +
			"  batch inbox dns                 that item in full\n" +
			"  batch inbox send-back dns --note \"Drop the sales talk.\" --ban \"best in class\"",
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: a.completeSlugs,
	}
	sheet := sheetFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		src, err := a.source(*sheet)
		if err != nil {
			return err
		}
		proposals, err := sources.Waiting(src.Config)
		if err != nil {
			return err
		}
		src.SkipBadRows = len(proposals) > 0 // a row may name a card that is only proposed
		return workspace.Use(src, workspace.Reading, func(w *workspace.Workspace) error {
			return a.inbox(w, names, proposals)
		})
	}
	cmd.AddCommand(
		rulingCommand(a, inbox.ActAccept, "accept SLUG", "Publish the draft, or let the article stand"),
		rulingCommand(a, inbox.ActEdit, "edit SLUG",
			"Change the text in $EDITOR, and publish that if it passes the checks"),
		rulingCommand(a, inbox.ActSendBack, "send-back SLUG --note TEXT",
			"Have the implementer act on a note in the next run"),
		rulingCommand(a, inbox.ActReject, "reject SLUG", "Discard the draft, or take the article down"),
		rulingCommand(a, inbox.ActAmend, "rule [SLUG]", "Add a wrong claim, a banned phrase or a line of the spec"),
	)
	return cmd
}

// maxDetailed is how many items the plain list shows in full. The others get a line each.
const maxDetailed = 10

func (a *app) inbox(w *workspace.Workspace, names, proposals []string) error {
	items := inbox.List(w)
	for _, name := range names {
		if !slices.ContainsFunc(items, func(item inbox.Item) bool { return item.Name == name }) {
			return fmt.Errorf("nothing named %q waits for a person; `batch inbox` lists what does, and `batch "+
				"inbox --help` the ways to rule", name)
		}
	}
	full := len(items)
	if len(names) > 0 {
		items = slices.DeleteFunc(items, func(item inbox.Item) bool { return !slices.Contains(names, item.Name) })
		full = len(items)
	} else if !a.json {
		full = min(full, maxDetailed)
	}
	cases, err := inbox.Cases(w, items[:full])
	if err != nil {
		return err
	}
	var leftOut []string
	if w.Problems != nil {
		leftOut = strings.Split(w.Problems.Error(), "\n")
	}
	result := struct {
		Items     []inbox.Case `json:"items"`
		Proposals []string     `json:"proposed_cards"`
		LeftOut   []string     `json:"left_out,omitempty"` // why some rows could not be loaded
	}{cases, proposals, leftOut}
	return a.print(result, func() {
		for _, card := range proposals {
			a.out.Line(screen.Warn, "PROPOSED card %s: verify %s, then `batch accept --card %[1]s`",
				card, w.Display(workspace.ProposalFile(w.Config, card)))
		}
		for _, problem := range leftOut {
			a.out.Line(screen.Warn, "Left out: %s", problem)
		}
		for _, c := range cases {
			a.printCase(c)
		}
		for _, item := range items[full:] {
			a.out.Row(screen.Plain, "%-8s  %s  %s", strings.ToUpper(string(item.Kind)), item.Name, item.Trigger)
		}
		switch {
		case len(items) == 0 && len(proposals) > 0:
		case len(items) == 0:
			a.out.Line(screen.Good, "Nothing waits for a person.")
		case len(names) == 0:
			a.out.Line(screen.Bold, "%s waiting; `batch inbox NAME` tells one in full.", words.Count(len(items), "item"))
			a.out.Line(screen.Dim, "Add --wrong, --ban or --spec to a ruling, and it becomes a rule too.")
		}
	})
}

func (pr *printer) printCase(c inbox.Case) {
	heading := fmt.Sprintf("%s %s: %s", strings.ToUpper(string(c.Kind)), c.Name, c.Title)
	if c.Blocks > 1 {
		heading += fmt.Sprintf(" (blocks %s)", words.Number(c.Blocks))
	}
	pr.out.Row(screen.Bold, "%s", heading)
	field := func(style screen.Style, label string, texts ...string) {
		for _, text := range texts {
			pr.out.Line(style, "  %-9s %s", label, chars.OneLine(text))
			label = ""
		}
	}
	field(screen.Warn, "trigger", c.Trigger)
	field(screen.Plain, "tried", c.Tried...)
	field(screen.Plain, "evidence", c.Evidence...)
	if c.File != "" {
		field(screen.Plain, "file", c.File)
	}
	label := "options"
	for _, o := range c.Options {
		field(screen.Plain, label, strings.TrimSuffix(o.Does+": "+o.Command, ": "))
		pr.out.Line(screen.Dim, "%14srisk: %s", "", o.Risk)
		label = ""
	}
	pr.out.Line(screen.Plain, "")
}

func rulingCommand(a *app, act inbox.Act, use, short string) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeSlugs}
	ruling := inbox.Ruling{Act: act}
	if act == inbox.ActAccept || act == inbox.ActEdit {
		byFlag(cmd, &ruling.By)
	}
	sheet := sheetFlag(cmd)
	flags := cmd.Flags()
	var textFile string
	switch act {
	case inbox.ActAmend:
		cmd.Args = cobra.MaximumNArgs(1)
	case inbox.ActSendBack:
		flags.StringVarP(&ruling.Note, "note", "m", "", "the `text` that tells the implementer what to change")
	case inbox.ActEdit:
		flags.StringVar(&textFile, "file", "", "take the new text from this `file`, and open no editor")
		fallthrough
	case inbox.ActReject:
		flags.StringVarP(&ruling.Note, "note", "m", "", "`text` that says why, for the record")
	}
	flags.StringVar(&ruling.Amendment.Wrong, "wrong", "", "add this `claim` to a card's wrong list")
	flags.StringVar(&ruling.Amendment.Card, "card", "", "the `card` for --wrong, unless the topic has just one")
	flags.StringVar(&ruling.Amendment.Banned, "ban", "", "add this `phrase` to checks.banned")
	flags.StringVar(&ruling.Amendment.Spec, "spec", "", "add this `line` to the house spec")
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		ruling.Topic = first(args)
		switch {
		case act == inbox.ActEdit && textFile == "":
			return a.editAndApplyRuling(*sheet, ruling)
		case act == inbox.ActEdit:
			ruling.Text, err = textfile.Read(textFile, checks.MaxArticle)
			if err != nil {
				return err
			}
		}
		return a.applyRuling(*sheet, ruling)
	}
	return cmd
}

func (a *app) applyRuling(sheet string, ruling inbox.Ruling) error {
	return a.withWorkspace(sheet, workspace.Writing, func(w *workspace.Workspace) error {
		done, err := inbox.Apply(w, ruling)
		if err != nil {
			return err
		}
		return a.print(done, func() {
			for _, did := range done.Did {
				a.out.Line(screen.Plain, "%s.", did)
			}
			if done.Stale > 0 {
				a.out.Line(screen.Warn, "That makes %s stale; `batch run --dry-run` shows the cost of reviewing them.",
					words.Count(done.Stale, "article"))
			}
			if done.Stale > 0 && ruling.Amendment.Spec != "" {
				a.out.Line(screen.Dim, "`batch accept --stale` lets them stand, if this rule is meant for new "+
					"articles only.")
			}
		})
	})
}

// editAndApplyRuling lets a person edit the text in their editor. It holds no lock meanwhile, so a run may change
// the text. The ruling therefore carries the hash of what the person saw, and is refused if that is out of date.
func (a *app) editAndApplyRuling(sheet string, ruling inbox.Ruling) error {
	var subject inbox.Subject
	err := a.withWorkspace(sheet, workspace.Reading, func(w *workspace.Workspace) error {
		topics, err := w.Find(ruling.Topic)
		if err == nil {
			subject, err = inbox.SubjectOf(w, topics[0])
		}
		return err
	})
	if err != nil {
		return err
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if editor == "" {
		return errors.New("no editor is named; set $EDITOR, or give the new text with --file")
	}
	file, err := os.CreateTemp("", "batch-*.md")
	if err != nil {
		return err
	}
	_, err = file.WriteString(subject.Text)
	err = errors.Join(err, file.Close())
	if err == nil {
		err = runEditor(editor, file.Name())
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}

	ruling.Seen = subject.Version
	ruling.Text, err = textfile.Read(file.Name(), checks.MaxArticle)
	if err == nil {
		err = a.applyRuling(sheet, ruling)
	}
	_, keptAsDraft := errors.AsType[*inbox.KeptAsDraft](err)
	if err != nil && !keptAsDraft && ruling.Text != subject.Text { // the file is the only copy of the person's edit
		return fmt.Errorf("%w\nyour text is in %s, which --file takes", err, file.Name())
	}
	return errors.Join(err, os.Remove(file.Name()))
}

// runEditor has a shell read the editor's name, as git does, so that the name may carry arguments.
func runEditor(editor, file string) error {
	cmd := exec.Command("sh", "-c", editor+` "$1"`, "sh", file)
	if words := strings.Fields(editor); runtime.GOOS == "windows" && len(words) > 0 {
		cmd = exec.Command(words[0], append(words[1:], file)...)
	}
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stderr // our standard output is for the result alone
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor (%s) failed, so nothing was ruled: %w", editor, err)
	}
	return nil
}
