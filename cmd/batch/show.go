package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"batchwright/internal/agent"
	"batchwright/internal/plan"
	"batchwright/internal/report"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/words"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

func showCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show SLUG",
		Short: "Tell one topic's whole story",
		Example: "  batch show dns\n  batch show dns --prompt            what the next agent would be " +
			"sent\n  batch show dns --prompt=reviewer",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSlugs,
	}
	sheet := sheetFlag(cmd)
	role := cmd.Flags().String("prompt", "",
		"print exactly what an agent would be sent; the `role` is implementer, reviewer or next")
	cmd.Flags().Lookup("prompt").NoOptDefVal = "next"
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return a.withTopics(*sheet, args, func(w *workspace.Workspace) error {
			topics, err := w.Find(args[0])
			if err != nil {
				return err
			}
			if *role != "" {
				return a.showPrompt(w, topics[0], agent.Role(*role))
			}
			detail, err := report.InDetail(w, topics[0])
			if err != nil {
				return err
			}
			return a.print(detail, func() { a.printDetail(detail) })
		})
	}
	return cmd
}

func (a *app) showPrompt(w *workspace.Workspace, t *workspace.Topic, role agent.Role) error {
	switch role {
	case "next":
		role = plan.NextRole(w, t)
	case agent.Implementer, agent.Reviewer:
	default:
		return fmt.Errorf("--prompt takes implementer, reviewer or next, not %q", role)
	}
	text, err := plan.Prompt(w, t, role)
	if err != nil {
		return err
	}
	return a.print(map[string]string{"prompt": text}, func() { a.out.Line(screen.Plain, "%s", text) })
}

func (pr *printer) printDetail(s *report.Detail) {
	out := pr.out
	out.Line(screen.Bold, "%s: %s", s.Name, s.Title)
	out.Line(verdictStyle(string(s.Verdict)), "%s",
		strings.TrimSpace(cmp.Or(string(s.Verdict), "No verdict")+" "+string(s.Reason)))
	pr.indented(screen.Plain, "", s.Remaining...)
	pr.indented(screen.Warn, "unverified: ", s.Unverified...)
	edited := ""
	if s.Modified {
		edited = "by a person since its verdict, which is about the text before that edit"
	}
	cost := "" // with no price it is unknown, which is not the same as free
	if s.Cost > 0 {
		cost = words.Money(s.Cost)
	}
	fields := []struct{ label, value string }{
		{"file", s.File},
		{"cards", strings.Join(s.Cards, ", ")},
		{"passed by", s.Reviewer},
		{"edited", edited},
		{"length", fmt.Sprintf("%s, of at least %s", words.Count(s.Length, "word"), words.Number(s.MinLength))},
		{"cost", cost},
		{"next run", fmt.Sprintf("%s (%s)", s.Action, s.Why)},
	}
	for _, field := range fields {
		if field.value != "" {
			out.Line(screen.Plain, "%-10s %s", field.label, field.value)
		}
	}
	for _, a := range s.Approvals {
		which := "another text"
		if a.Current {
			which = "the text on disk"
		}
		out.Line(screen.Plain, "%-10s by %s, %s: %s (%s)", "approved", chars.OneLine(a.By),
			a.At.Local().Format(time.DateTime), which, a.Form)
	}
	run := int64(-1)
	for _, c := range s.Events {
		if c.Run != run || c.Kind == history.PersonEvent {
			run = c.Run
			who := fmt.Sprint("Run ", run)
			if run == 0 {
				who = "A person"
			}
			out.Line(screen.Bold, "\n%s, %s", who, c.At.Format(time.DateTime))
		}
		pr.printEvent(c)
	}
	if s.DraftText != "" {
		out.Line(screen.Bold, "\nUnpublished draft, %s", s.Draft)
		out.Line(screen.Plain, "%s", strings.TrimRight(s.DraftText, "\n"))
	}
}

func (pr *printer) printEvent(c report.Event) {
	outcome := c.Outcome
	if c.Detail != "" {
		outcome += ": " + c.Detail
	}
	switch c.Kind {
	case history.TurnEvent:
		pr.out.Line(screen.Plain, "%s, %s → %s", c.Seat, c.Step, outcome)
		pr.indented(screen.Dim, "", fmt.Sprintf("%s, %s", c.Took.Round(10*time.Millisecond), usage(c.Usage)))
	case history.CheckEvent:
		if outcome == string(topic.Checks) {
			outcome = "failed"
		}
		pr.out.Line(screen.Plain, "checks → %s", outcome)
	case history.VerdictEvent:
		if c.Step == history.RestoreStep {
			outcome = "restored"
		}
		pr.out.Line(verdictStyle(c.Outcome), "%s", outcome)
	default:
		pr.out.Line(screen.Plain, "%s", outcome)
	}
	n := c.Notes
	for _, f := range n.Findings {
		pr.indented(screen.Warn, f.Check+": ", fmt.Sprintf("line %d: %s", f.Line, f.Message))
	}
	for _, r := range n.Answers {
		pr.indented(screen.Plain, "ruling: ", fmt.Sprintf("%s → %s %s", r.Question, r.Answer, r.Quote))
	}
	pr.indented(screen.Warn, "objection: ", n.Objections...)
	pr.indented(screen.Warn, "dispute: ", n.Disputes...)
	pr.indented(screen.Plain, "gap: ", n.Gaps...)
	pr.indented(screen.Plain, "edit: ", n.Whys...)
	pr.indented(screen.Plain, "mended: ", n.Mended...)
	pr.indented(screen.Dim, "output: ", n.Output)
	for line := range strings.SplitSeq(c.Diff, "\n") {
		if line != "" && line != "--- before" && line != "+++ after" {
			pr.indented(diffStyle(line), "", line)
		}
	}
}

func diffStyle(line string) screen.Style {
	switch line[0] {
	case '-':
		return screen.Bad
	case '+':
		return screen.Good
	}
	return screen.Dim
}

// indented prints each text with all its lines indented, so that an agent's words cannot be mistaken for batch's.
func (pr *printer) indented(style screen.Style, label string, texts ...string) {
	for _, text := range texts {
		if text != "" {
			pr.out.Line(style, "    %s%s", label, strings.ReplaceAll(text, "\n", "\n      "))
		}
	}
}

func verdictStyle(verdict string) screen.Style {
	switch topic.Verdict(verdict) {
	case topic.Pass, topic.PassWithFixes:
		return screen.Good
	case topic.Fail:
		return screen.Bad
	}
	return screen.Plain
}
