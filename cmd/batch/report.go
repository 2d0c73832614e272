package main

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"batchwright/internal/report"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/words"
	"batchwright/internal/topic"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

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

	groups := groupTopics(r)
	pr.printLists(r, groups)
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
	next := advice(r, groups)
	if r.Queue.Used || r.Queue.Ready > 0 { // without --queue, the advised run would cost twice as much
		next = strings.ReplaceAll(next, "`batch run`", "`batch run --queue`")
	}
	out.Line(screen.Bold, "Next: %s", next)
}

// printLists prints each list of topics, files or figures that is not empty.
func (pr *printer) printLists(r *report.Report, groups topicGroups) {
	out := pr.out
	pr.printFailures(screen.Bad, "FAIL", groups.failed)
	pr.printFailures(screen.Warn, "Needs a person", groups.waiting)
	pr.printFailures(screen.Warn, "Kept as it was, since the new try failed", groups.named(r.Kept))
	section(out, screen.Plain, "Corrected", r.Corrected, func(c report.Correction) {
		changes := make([]string, len(c.Figures))
		for i, f := range c.Figures {
			changes[i] = chars.OneLine(f.Was + " → " + f.Now)
		}
		out.Row(screen.Plain, "  %s  %s", c.Topic, strings.Join(changes, ", "))
	})
	section(out, screen.Warn, "Short", groups.named(r.Short), func(t report.Topic) {
		out.Row(screen.Plain, "  %s  %s of %s words", t.Name, words.Number(t.Length), words.Number(t.MinLength))
	})
	section(out, screen.Warn, "Stale", groups.named(r.Stale), func(t report.Topic) {
		out.Row(screen.Plain, "  %s  %s", t.Name, t.Stale)
	})
	section(out, screen.Warn, "Unverified edits", groups.named(r.Unverified), func(t report.Topic) {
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
		{"Not written yet", groups.unfinished},
		{"Edited by a person", r.Modified},
		{"Untraced, with no card to rest on", r.Untraced},
		{"Unexpected files", r.Unexpected},
	} {
		if len(list.names) > 0 {
			out.Row(screen.Plain, "%s (%s): %s",
				list.title, words.Number(len(list.names)), words.Some(list.names, maxRows))
		}
	}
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
	groups := topicGroups{byName: make(map[string]*report.Topic, len(r.Topics))}
	for i, t := range r.Topics {
		groups.byName[t.Name] = &r.Topics[i]
		switch {
		case t.Reason == topic.NeedsPerson:
			groups.waiting = append(groups.waiting, t)
		case t.Verdict == topic.Fail:
			groups.failed = append(groups.failed, t)
		case t.Verdict == "" && t.Stale == "":
			groups.unfinished = append(groups.unfinished, t.Name)
		}
	}
	slices.SortStableFunc(groups.failed, report.DisputedLast)
	return groups
}

func (g topicGroups) named(names []string) []report.Topic {
	topics := make([]report.Topic, len(names))
	for i, name := range names {
		topics[i] = *g.byName[name]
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
