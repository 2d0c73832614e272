package main

import (
	"strings"

	"batchwright/internal/plan"
	"batchwright/internal/text/words"
	"batchwright/internal/topic"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

func (pr *printer) printPlan(w *workspace.Workspace, p *plan.Plan) {
	var (
		names   []string
		rows    []plan.Entry
		actions = map[plan.Action]int{}
	)
	for _, t := range p.Topics {
		actions[t.Action]++
		// In a long sheet, the topics that are up to date would hide the others.
		if len(p.Topics) <= 40 || t.Why != topic.UpToDate {
			names = append(names, t.Name)
			rows = append(rows, t)
		}
	}
	pad := screen.Column(names)
	for _, t := range rows {
		style := screen.Plain
		if t.Action == plan.Skip {
			style = screen.Dim
		}
		pr.out.Line(style, "%-7s  %s  %s", t.Action, pad(t.Name), strings.ReplaceAll(t.Why, "\n", " "))
	}
	for _, warning := range p.Warnings {
		pr.out.Line(screen.Warn, "warning: %s", warning)
	}
	pr.out.Line(screen.Bold, "%s to write, %s to review, %s to restore, %s to skip", words.Number(actions[plan.Write]),
		words.Number(actions[plan.Review]), words.Number(actions[plan.Restore]), words.Number(actions[plan.Skip]))
	switch {
	case p.Paid == 0:
		pr.out.Line(screen.Plain, "A run would spend nothing.")
		return
	case p.LearntFrom > 0:
		pr.out.Line(screen.Plain, "Estimate, from what %s used: %s",
			words.Count(p.LearntFrom, "earlier topic"), usage(p.Estimate))
	default:
		pr.out.Line(screen.Plain, "Estimate, with no retries or reasoning: %s", usage(p.Estimate))
	}
	choices := ""
	if p.FlexCost != p.LiveCost {
		choices += ", or " + words.Money(p.FlexCost) + " with `flex: true`"
	}
	if p.QueueCost != p.LiveCost {
		choices += ", or " + words.Money(p.QueueCost) + " with --queue where the provider has a Batch API"
	}
	if choices != "" {
		pr.out.Line(screen.Plain, "Cost: %s live%s", words.Money(p.LiveCost), choices)
	}
	if p.Clearable > 0 {
		pr.out.Line(screen.Plain, "That includes %s about edited cards, and %s of the reviews may prove needless.",
			words.Count(p.Questions, "question"), words.Number(p.Clearable))
	}
	if p.Ordered > 0 {
		pr.out.Line(screen.Plain, "That includes %s in the queue, which any run collects and none buys again.",
			words.Count(p.Ordered, "turn"))
	}
	if p.Estimate.Cost == 0 && !w.Config.Implementer.IsProgram() {
		pr.out.Line(screen.Dim, "Set `price` in %s to see the cost.", w.Display(w.Config.File))
	}
}
