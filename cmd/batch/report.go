package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"batchwright/internal/plan"
	"batchwright/internal/report"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/words"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

// maxRows is how many rows of a list are printed, so that a report fits one screen. --json has them all.
const maxRows = 6

// section prints a titled list, cut short where it is long.
func section[T any](out *screen.Screen, style screen.Style, title string, items []T, row func(T)) {
	if len(items) == 0 {
		return
	}
	out.Line(style, "%s (%s)", title, words.Number(len(items)))
	most := maxRows
	if len(items) == maxRows+1 {
		most++ // the last row takes no more room than a line saying that it was left out
	}
	for _, item := range items[:min(len(items), most)] {
		row(item)
	}
	if len(items) > most {
		out.Line(screen.Dim, "  … and %s more, which --json lists", words.Number(len(items)-most))
	}
}

// A scope says whose usage a report holds, in the words that introduce it.
type scope string

const (
	thisRun scope = "Used"
	allRuns scope = "All runs so far used"
)

func (pr *printer) printReport(w *workspace.Workspace, r *report.Report, of scope) {
	out := pr.out
	for _, d := range r.Disputes {
		out.Line(screen.Bad, "DISPUTED %s:%d: %q", d.File, d.Line, d.Quote)
		out.Line(screen.Plain, "  %s", chars.OneLine(d.Why)) // a person rules on it, so it is not cut
		out.Row(screen.Plain, "  on the card: %s; published already: %s",
			words.Count(len(d.Topics), "topic"), cmp.Or(words.Some(d.Published, maxRows), "none"))
	}
	if r.Stopped != "" {
		out.Line(screen.Bad, "STOPPED (%s): %s", r.Stopped, r.Cause)
	}
	style := screen.Good
	if r.OnDisk < r.Expected || r.Fail > 0 {
		style = screen.Bold
	}
	waiting := ""
	if n := r.Waiting(); n > 0 {
		waiting = " (" + words.Number(n) + " waiting for a person)"
	}
	out.Line(style, "%s of %s on disk in %s/: %s PASS, %s PASS_WITH_FIXES, %s FAIL%s",
		words.Number(r.OnDisk), words.Count(r.Expected, "article"),
		w.Display(w.Config.Output), words.Number(r.Pass), words.Number(r.PassWithFixes), words.Number(r.Fail), waiting)

	l := groupTopics(r)
	pr.printFailures(screen.Bad, "FAIL", l.failed)
	pr.printFailures(screen.Warn, "Needs a person", l.waiting)
	pr.printFailures(screen.Warn, "Kept as it was, since the new try failed", l.named(r.Kept))
	section(out, screen.Plain, "Corrected", r.Corrected, func(c report.Correction) {
		changes := make([]string, len(c.Figures))
		for i, f := range c.Figures {
			changes[i] = chars.OneLine(f.Was + " → " + f.Now)
		}
		out.Row(screen.Plain, "  %s  %s", c.Topic, strings.Join(changes, ", "))
	})
	section(out, screen.Warn, "Short", l.named(r.Short), func(t report.Topic) {
		out.Row(screen.Plain, "  %s  %s of %s words", t.Name, words.Number(t.Length), words.Number(t.MinLength))
	})
	section(out, screen.Warn, "Stale", l.named(r.Stale), func(t report.Topic) {
		out.Row(screen.Plain, "  %s  %s", t.Name, t.Stale)
	})
	section(out, screen.Warn, "Unverified edits", l.named(r.Unverified), func(t report.Topic) {
		out.Row(screen.Plain, "  %s  %s", t.Name, chars.OneLine(strings.Join(t.Unverified, "; ")))
	})
	section(out, screen.Warn, "Expired cards", r.Expired, func(file string) { out.Row(screen.Plain, "  %s", file) })
	section(out, screen.Warn, "Other sheets with articles that need work", r.OtherSheets, func(s report.OtherSheet) {
		out.Row(screen.Plain, "  %s  %s", s.Sheet, cmp.Or(chars.OneLine(s.Problem), words.Some(s.Unfit, maxRows)))
	})
	section(out, screen.Warn, "Outdated figures", r.Outdated, func(o report.Outdated) {
		out.Row(screen.Plain, "  %s:%d: %s is no longer on the card %s%s", o.File, o.Line, o.Figure, o.Card, nowSays(o))
	})
	section(out, screen.Warn, "Gaps in the cards", report.GroupGaps(r.Gaps), func(g report.MissingFact) {
		out.Row(screen.Plain, "  %s: %s (for %s)", g.Cards, g.Fact, words.Some(g.Topics, 3))
	})
	section(out, screen.Warn, "Dead links", r.DeadLinks, func(d report.DeadLink) {
		out.Row(screen.Plain, "  %s → %s", d.From, d.To)
	})
	for _, list := range []struct {
		title string
		names []string
	}{
		{"Not written yet", l.unfinished},
		{"Edited by a person", r.Modified},
		{"Untraced, with no card to rest on", r.Untraced},
		{"Unexpected files", r.Unexpected},
	} {
		if len(list.names) > 0 {
			out.Row(screen.Plain, "%s (%s): %s",
				list.title, words.Number(len(list.names)), words.Some(list.names, maxRows))
		}
	}
	pr.printWarnings(r.Warnings)
	pr.printQueue(r.Queue)
	if g := r.Git; g != nil {
		if g.Commit != "" {
			out.Line(screen.Plain, "Committed %s as %.10s; the cards, the spec and the sheet are yours to commit",
				words.Count(g.Files, "file"), g.Commit)
		}
		section(out, screen.Bad, "Not committed", g.Problems, func(p string) { out.Line(screen.Plain, "  %s", p) })
	}
	if r.Usage.Requests > 0 {
		out.Line(screen.Dim, "%s %s", of, usage(r.Usage))
	} else if len(r.Queue.Jobs) > 0 {
		out.Line(screen.Dim, "What the queue answers is counted when it is collected")
	} else if of == thisRun {
		out.Line(screen.Dim, "Nothing was spent")
	}
	next := advice(r, l)
	if r.Queue.Used || r.Queue.Ready > 0 { // without --queue, the advised run would cost twice as much
		next = strings.ReplaceAll(next, "`batch run`", "`batch run --queue`")
	}
	out.Line(screen.Bold, "Next: %s", next)
}

func (pr *printer) printWarnings(warnings []string) {
	section(pr.out, screen.Warn, "Warnings", warnings, func(warning string) { pr.out.Line(screen.Plain, "  %s", warning) })
}

func nowSays(o report.Outdated) string {
	if o.Now == "" {
		return ""
	}
	return ", which says: " + chars.OneLine(o.Now)
}

func (pr *printer) printQueue(q report.Queue) {
	section(pr.out, screen.Warn, "Jobs that go on in the queue", q.Jobs, func(j report.QueuedJob) {
		pr.out.Line(screen.Plain, "  %s  %s of the %s at %s, since %s (%s); last heard: %s, %s answered",
			cmp.Or(j.ID, "(no id yet)"), words.Count(j.Turns, "turn"),
			j.Seat, j.Host, j.Since.Local().Format("2006-01-02 15:04"), time.Since(j.Since).Round(time.Second),
			j.Status, words.Number(j.Answered))
	})
	if q.Ready > 0 {
		pr.out.Line(screen.Warn, "Back from the queue, for the next run to take up: %s", words.Count(q.Ready, "answer"))
	}
}

// topicGroups holds a report's topics under the headings that a reader sees.
type topicGroups struct {
	failed, waiting []report.Topic
	unfinished      []string
	byName          map[string]*report.Topic
}

func groupTopics(r *report.Report) topicGroups {
	l := topicGroups{byName: make(map[string]*report.Topic, len(r.Topics))}
	for i, t := range r.Topics {
		l.byName[t.Name] = &r.Topics[i]
		switch {
		case t.Reason == topic.NeedsPerson:
			l.waiting = append(l.waiting, t)
		case t.Verdict == topic.Fail:
			l.failed = append(l.failed, t)
		case t.Verdict == "" && t.Stale == "":
			l.unfinished = append(l.unfinished, t.Name)
		}
	}
	slices.SortStableFunc(l.failed, report.DisputedLast)
	return l
}

func (l topicGroups) named(names []string) []report.Topic {
	topics := make([]report.Topic, len(names))
	for i, name := range names {
		topics[i] = *l.byName[name]
	}
	return topics
}

func (pr *printer) printFailures(style screen.Style, title string, topics []report.Topic) {
	section(pr.out, style, title, topics, func(t report.Topic) {
		problem := strings.Join(t.Remaining, "; ")
		if t.Reason == topic.NeedsPerson || t.Reason == topic.PathTaken {
			// it says the way out, so it is not cut
			pr.out.Line(screen.Plain, "  %s  %s: %s", t.Name, t.Reason, chars.OneLine(t.Remaining[0]))
		} else {
			pr.out.Row(screen.Plain, "  %s  %s: %s", t.Name, cmp.Or(string(t.Reason), "kept"), problem)
		}
		if t.Draft != "" && t.Reason != topic.CardDisputed {
			pr.out.Row(screen.Dim, "    draft: %s", t.Draft)
		}
	})
}

// advice names the most useful next command.
func advice(r *report.Report, l topicGroups) string {
	switch {
	case r.Stopped == history.StopProvider:
		return "mend that, then `batch run` goes on from here"
	case len(r.Queue.Jobs) > 0:
		return "`batch run --queue` collects the jobs and goes on; `batch cancel` stops them"
	case r.Stopped == history.StopBudget:
		return "`batch run` goes on from here, with the budget anew"
	case r.Stopped == history.StopInterrupted:
		return "`batch run` goes on from here"
	case r.Stopped == history.StopQuality && len(l.failed) == 0:
		return "`batch calibrate` measures the reviewer"
	case r.Stopped == history.StopQuality:
		return fmt.Sprintf("see what they share with `batch show %s`, mend it, then try `batch run --limit 3`",
			first(namesOf(l.failed)))
	case len(r.Disputes) > 0:
		return fmt.Sprintf("correct %s or run `batch resolve %s --dismiss`, then `batch run`",
			r.Disputes[0].File, r.Disputes[0].Card)
	case len(l.failed) > 0:
		return fmt.Sprintf("`batch show %s` tells why; %s", l.failed[0].Name, remedy(l.failed[0].Reason))
	case len(l.waiting) > 0:
		return "`batch inbox` has what waits for you"
	case len(r.Expired) > 0:
		return fmt.Sprintf("verify the facts in %s again, and set a new `expires`", r.Expired[0])
	case len(r.Unverified) > 0:
		return fmt.Sprintf("mend the edit, put its figures on a card, or `batch accept %s`", r.Unverified[0])
	case len(r.Stale)+len(r.Missing) > 0:
		return "`batch run --dry-run` shows what is left to do, and its cost"
	case len(r.Short) > 0:
		return fmt.Sprintf("lengthen the short files, or `batch run --redo %s`", r.Short[0])
	case len(r.Kept) > 0:
		return fmt.Sprintf("`batch show %s` tells why", r.Kept[0])
	case r.Git != nil && len(r.Git.Problems) > 0:
		return "mend that, then `batch run` commits what is left"
	case len(r.OtherSheets) > 0:
		return fmt.Sprintf("`batch audit %s` tells more", r.OtherSheets[0].Sheet)
	case len(r.DeadLinks) > 0:
		return fmt.Sprintf("mend or remove the dead link in %s", r.DeadLinks[0].From)
	case len(r.Outdated) > 0:
		return fmt.Sprintf("correct or remove %s", r.Outdated[0].File)
	case len(r.Warnings) > 0:
		return "see to the warnings above"
	case len(r.Modified) > 0 && len(r.Undelivered) > 0:
		return "`batch run --recheck` has the edits reviewed, since no reviewer has read them; then `batch deliver`"
	case len(r.Modified) > 0:
		return "`batch run --recheck` has the edits reviewed, since no reviewer has read them"
	case len(r.Undelivered) > 0:
		return fmt.Sprintf("`batch deliver` brings the site up to date with %s", words.Count(len(r.Undelivered), "article"))
	case len(r.Gaps) > 0:
		return "all is published; `batch gaps` lists the facts that would make it better"
	case len(r.Untraced) > 0:
		return fmt.Sprintf("all is published, but no card bears out %s; name one under `cards`", words.Some(r.Untraced, 3))
	}
	return "nothing; all is well"
}

func remedy(reason topic.Reason) string {
	switch reason {
	case topic.NotOnDisk, topic.Unreviewed:
		return "`batch run` tries again, and `batch doctor` tests the agents"
	case topic.PathTaken:
		return "move the file or `batch adopt` it, then `batch run`"
	}
	return "mend the cards or the row, then `batch run`"
}

func namesOf(topics []report.Topic) (names []string) {
	for _, t := range topics {
		names = append(names, t.Name)
	}
	return names
}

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
