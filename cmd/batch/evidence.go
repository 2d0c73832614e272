package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"batchwright/factcards"
	"batchwright/internal/report"
	"batchwright/internal/text/chars"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

func evidenceCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "evidence [SLUG…]",
		Short: "Tell which facts and sums each sentence rests on",
		Example: "  batch evidence dns\n" +
			"  batch evidence --fact prices:12             the sentences that rest on line 12 of that card\n" +
			"  batch evidence --fact \"prices:per month\"    the same, for the fact with those words",
		ValidArgsFunction: a.completeSlugs,
	}
	sheet := sheetFlag(cmd)
	fact := cmd.Flags().String("fact", "",
		"list only the sentences that rest on this fact, given as `CARD:LINE` or CARD:WORDS")
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		return a.withTopics(*sheet, names, func(w *workspace.Workspace) error {
			traces, err := traceTopics(w, names, *fact)
			if err != nil {
				return err
			}
			result := struct {
				Topics []*report.Trace `json:"topics"`
			}{traces}
			return a.print(result, func() { a.printTraces(traces) })
		})
	}
	return cmd
}

// traceTopics explains the named topics, or all. With a fact, it keeps only the sentences that rest on that.
func traceTopics(w *workspace.Workspace, names []string, factName string) ([]*report.Trace, error) {
	topics, err := w.Find(names...)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		topics = w.Topics
	}
	var isTheFact func(report.Fact) bool
	if factName != "" {
		card, fact, err := findFact(w, factName)
		if err != nil {
			return nil, err
		}
		topics = workspace.Filter(topics, func(t *workspace.Topic) bool { return slices.Contains(t.CardNames, card.Name) })
		isTheFact = func(f report.Fact) bool { return f.ID == fact.ID }
	}
	traces := []*report.Trace{}
	for _, t := range topics {
		trace, err := report.TraceOf(w, t)
		switch {
		case err != nil:
			return nil, err
		case trace == nil && len(names) > 0:
			return nil, fmt.Errorf("%s has no article and no draft; `batch show %[1]s` tells why", t.Name)
		case trace == nil:
			continue
		case isTheFact != nil:
			trace.Sentences = slices.Clone(slices.DeleteFunc(trace.Sentences, func(s report.Sentence) bool {
				return !slices.ContainsFunc(s.Facts, isTheFact)
			}))
		case len(names) == 0: // or the report would hold every article whole
			trace.Sentences = slices.Clone(slices.DeleteFunc(trace.Sentences, report.Sentence.IsPlain))
		}
		if isTheFact == nil || len(trace.Sentences) > 0 {
			traces = append(traces, trace)
		}
	}
	return traces, nil
}

// findFact reads CARD:LINE or CARD:WORDS. The card may be given by its file, as reports name it.
func findFact(w *workspace.Workspace, name string) (*factcards.Card, factcards.Fact, error) {
	cardName, place, found := strings.Cut(name, ":")
	if !found {
		return nil, factcards.Fact{}, fmt.Errorf(
			"--fact takes a card and a line or some words, as in prices:12, not %q", name)
	}
	card, err := w.Cards.Card(strings.TrimPrefix(cardName, w.Display(w.Config.Factcards)+"/"))
	if err != nil {
		return nil, factcards.Fact{}, err
	}
	// A number that is no fact's line is taken as words, since it may be a figure.
	if at := slices.IndexFunc(card.Facts, func(f factcards.Fact) bool { return strconv.Itoa(f.Line) == place }); at >= 0 {
		return card, card.Facts[at], nil
	}
	matches := slices.DeleteFunc(slices.Clone(card.Facts), func(f factcards.Fact) bool {
		return !strings.Contains(strings.ToLower(chars.OneLine(f.Text)), strings.ToLower(strings.TrimSpace(place)))
	})
	switch len(matches) {
	case 0:
		return nil, factcards.Fact{}, fmt.Errorf("%s: no fact has the words or the line number %q", w.CardFile(card), place)
	case 1:
		return card, matches[0], nil
	}
	return nil, factcards.Fact{}, fmt.Errorf(
		"%s: the facts on lines %d and %d both have the words %q; give the line of one",
		w.CardFile(card), matches[0].Line, matches[1].Line, place)
}

var accountWords = map[string]string{
	"supposed": "is supposed, for an example",
	"general":  "is general knowledge or advice, on no card",
	"given":    "is in the brief, the spec or a required passage",
	"accepted": "was accepted by a person",
	"waived":   "was waived by a person",
	"untraced": "is untraced",
	"sum":      "comes from a sum that the program recomputed",
}

func (pr *printer) printTraces(traces []*report.Trace) {
	if len(traces) == 0 {
		pr.out.Line(screen.Plain, "No sentence to show.")
	}
	for _, trace := range traces {
		pr.out.Line(screen.Bold, "%s (%s), evidence from: %s", trace.Name, trace.File, trace.Source)
		if trace.Stale != "" {
			pr.out.Line(screen.Warn, "  stale: %s", trace.Stale)
		}
		shown := map[string]bool{}
		for _, s := range trace.Sentences {
			pr.printSentence(s, shown)
		}
	}
}

// printSentence prints a fact's source only if it is not among those shown, and adds it to them.
func (pr *printer) printSentence(s report.Sentence, shown map[string]bool) {
	pr.out.Line(screen.Plain, "%4d  %s", s.Line, chars.OneLine(s.Text))
	if s.IsPlain() {
		pr.out.Line(screen.Dim, "      · rests on no fact")
	}
	if s.Edited {
		pr.out.Line(screen.Warn, "      a person's edit, which no reviewer has seen")
	}
	for _, f := range s.Facts {
		pr.out.Line(screen.Good, "      ← %s:%d  %s", f.File, f.Line, chars.OneLine(f.Context))
		if shown[f.ID] {
			continue
		}
		shown[f.ID] = true
		if f.Quote != "" {
			pr.out.Line(screen.Dim, "        source: %s: %s", f.Source, quotedAt(f.Quote, f.Place))
		} else if f.Source != "" && f.Card != "" {
			pr.out.Row(screen.Dim, "        source: %s", f.Source)
		}
	}
	for _, sum := range s.Sums {
		pr.out.Line(screen.Good, "      ← %s", chars.OneLine(sum))
	}
	for i, f := range s.Figures {
		isRepeat := slices.ContainsFunc(s.Figures[:i], func(earlier report.Figure) bool {
			return earlier.Account == f.Account && (earlier.Text == f.Text || strings.HasPrefix(earlier.Text, f.Text+" "))
		})
		switch {
		case f.Problem != "":
			pr.out.Line(screen.Bad, "      ! %s %s", chars.OneLine(f.Text), chars.OneLine(f.Problem))
		case accountWords[f.Account] != "" && !isRepeat:
			pr.out.Line(screen.Dim, "      · %s %s", chars.OneLine(f.Text), accountWords[f.Account])
		}
	}
}
