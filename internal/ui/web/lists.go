package web

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"batchwright/internal/plan"
	"batchwright/internal/report"
	"batchwright/internal/sources"
	"batchwright/internal/topic"
)

// A search is the words that a person typed, folded. An item must hold them all.
type search []string

var straightQuotes = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`)

func fold(text string) string { return straightQuotes.Replace(strings.ToLower(norm.NFKC.String(text))) }

func newSearch(typed string) search { return strings.Fields(fold(typed)) }

func (s search) finds(fields ...string) bool {
	if len(s) == 0 {
		return true
	}
	text := fold(strings.Join(fields, "\n"))
	return !slices.ContainsFunc(s, func(word string) bool { return !strings.Contains(text, word) })
}

// A filter selects topics. Its matches must be called once for each topic, in the sheet's order.
type filter struct {
	Key, Label string
	Count      int
	matches    func(i int) bool
}

func (snap *snapshot) filters() []filter {
	topics := snap.report.Topics
	verdict := func(v topic.Verdict) func(int) bool {
		return func(i int) bool { return topics[i].Verdict == v && topics[i].Reason != topic.NeedsPerson }
	}
	inList := func(names []string) func(int) bool {
		next := 0 // the audit's lists are in the sheet's order too, so one pass is enough
		return func(i int) bool {
			if next < len(names) && names[next] == topics[i].Name {
				next++
				return true
			}
			return false
		}
	}
	return []filter{
		{Key: "", Label: "All", matches: func(int) bool { return true }},
		{Key: "pass", Label: "Pass", matches: verdict(topic.Pass)},
		{Key: "fixed", Label: "Pass with fixes", matches: verdict(topic.PassWithFixes)},
		{Key: "waiting", Label: "Needs a person", matches: func(i int) bool {
			return topics[i].Reason == topic.NeedsPerson
		}},
		{Key: "fail", Label: "Fail", matches: verdict(topic.Fail)},
		{Key: "open", Label: "No verdict", matches: verdict("")},
		{Key: "short", Label: "Short", matches: inList(snap.report.Short)},
		{Key: "stale", Label: "Stale", matches: inList(snap.report.Stale)},
		{Key: "missing", Label: "Missing", matches: inList(snap.report.Missing)},
		{Key: "modified", Label: "Edited", matches: inList(snap.report.Modified)},
		{Key: "unverified", Label: "Unverified", matches: inList(snap.report.Unverified)},
		{Key: "due", Label: "Next run", matches: func(i int) bool {
			return snap.plan != nil && snap.plan.Topics[i].Action != plan.Skip
		}},
	}
}

func (snap *snapshot) filter(key string) (picked []report.Topic) {
	for _, f := range snap.filters() {
		for i := 0; f.Key == key && i < len(snap.report.Topics); i++ {
			if f.matches(i) {
				picked = append(picked, snap.report.Topics[i])
			}
		}
	}
	return picked
}

type topicsView struct {
	Filters            []filter
	Show, Search, Card string
	Rows               paged[topicRow]
	Rearranged         rearrangedView
}

type topicRow struct {
	*report.Topic
	Planned *plan.Entry // nil where no run can start
}

const rowsPerPage = 100

func topics(snap *snapshot, _ runView, query url.Values) (any, error) {
	v := topicsView{
		Filters: snap.filters(),
		Show:    query.Get("show"),
		Search:  strings.TrimSpace(query.Get("q")),
		Card:    query.Get("card"),
	}
	sought := newSearch(v.Search)
	var rows []topicRow
	for i := range snap.report.Topics {
		t := &snap.report.Topics[i]
		found := (v.Card == "" || slices.Contains(t.Cards, v.Card)) &&
			sought.finds(t.Title, t.Name, strings.Join(t.Cards, "\n"))
		for j := range v.Filters {
			f := &v.Filters[j]
			matches := f.matches(i) // a filter must see every topic, found or not
			if !matches || !found {
				continue
			}
			f.Count++
			if f.Key == v.Show {
				rows = append(rows, topicRow{t, snap.planned(i)})
			}
		}
	}
	v.Rows = pageOf(rows, pageNumber(query), rowsPerPage)
	v.Rearranged = recentRearrangement(snap)
	return v, nil
}

func (snap *snapshot) planned(i int) *plan.Entry {
	if snap.plan == nil {
		return nil
	}
	return &snap.plan.Topics[i]
}

type cardsView struct {
	Search    string
	Rows      paged[report.Card]
	Proposals []string
}

func cards(snap *snapshot, _ runView, query url.Values) (any, error) {
	v := cardsView{Search: strings.TrimSpace(query.Get("q"))}
	sought := newSearch(v.Search)
	rows := slices.DeleteFunc(slices.Clone(snap.cards()), func(c report.Card) bool {
		return !sought.finds(c.Name, c.Title)
	})
	slices.SortStableFunc(rows, func(a, b report.Card) int { return len(b.Disputes) - len(a.Disputes) })
	v.Rows = pageOf(rows, pageNumber(query), rowsPerPage)
	var err error
	v.Proposals, err = sources.Waiting(snap.Config)
	return v, err
}
