package workspace

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"batchwright/checks"
	"batchwright/internal/agent/seats"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
)

// examineEdits finds out which of people's edits to published articles are unverified. The result is stored with
// the topic, so an edit is examined again only when it, its verdict or its inputs change.
func examineEdits(w *Workspace, topics []*Topic) error {
	edited := Filter(topics, func(t *Topic) bool {
		return t.Modified() && (t.Seen.Edit == nil || t.Seen.Edit.Against != editInputs(t))
	})
	if len(edited) == 0 {
		return nil
	}
	if w.narrowed() {
		return errNeedsAllTopics // an edit may duplicate any other article
	}
	commands, commandsErr := seats.Checks(w.Config)
	if commandsErr != nil {
		commands = nil
	}
	checker := NewChecker(w, commands)
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, t := range edited {
		workers.Go(func() error {
			edit, err := examineEdit(w, checker, t, commandsErr)
			if err == nil {
				t.Reconcile().RecordEdit(edit)
			}
			return err
		})
	}
	return workers.Wait()
}

func editInputs(t *Topic) topic.Hash {
	return topic.Sum(string(t.Basis.Hash()), string(t.RulesHash), string(t.Published.Text))
}

// examineEdit runs every check on the file, and looks for figures that the person brought in.
// With commandsErr, the team's own checks cannot run here, so the edit stays unverified until they can.
func examineEdit(w *Workspace, checker *Checker, t *Topic, commandsErr error) (*topic.Edit, error) {
	text, err := w.Output.Article(t)
	if err != nil {
		return nil, err
	}
	before, err := w.Store.Text(t.Published.Text)
	if err != nil {
		return nil, err
	}
	report, err := checker.checkAmongOthers(context.Background(), t, t.Page(text))
	if err != nil {
		return nil, err
	}
	flaws := FlawsOf(report)
	departures, err := w.newDepartures(t, before, text)
	if err != nil {
		return nil, err
	}
	record, err := w.Store.Evidence(t.Published.Support)
	if err != nil {
		return nil, err
	}
	typed, err := w.typedSince(t, text, before, record, t.Published.Basis)
	if err != nil {
		return nil, err
	}
	problems := slices.Concat(flaws.Errors, DescribeFigures(typed), departures)
	against := editInputs(t)
	if commandsErr != nil {
		against = topic.NoText
		problems = append(problems, commandsErr.Error())
	}
	return &topic.Edit{
		Against:     against,
		Problems:    topic.ClipAll(problems),
		FailsChecks: flaws.Any(),
		Inherited:   flaws.Any() && before != "" && len(checks.Inspect(t.Page(before), w.Site).Errors()) > 0,
	}, nil
}

// UnreviewedEdit reports whether the topic's article has an edit of a person's that no reviewer has read: one in the
// file, or one that a ruling published. Before is the text without such edits. A clone knows only of the first kind.
func UnreviewedEdit(w *Workspace, t *Topic) (before topic.Hash, edited bool, err error) {
	if t.Published == nil {
		return topic.NoText, false, nil
	}
	before = t.Published.Text
	edited = t.Modified()
	if t.Published.Reviewer != topic.ByPerson {
		return before, edited, nil
	}
	events, err := w.Store.Ledger.History(t.Path)
	rearranged := false // a rename changes a text's links, and records neither hash
	for _, e := range slices.Backward(events) {
		passed := e.Kind == history.TurnEvent && (e.Outcome == history.Passed || e.Outcome == history.Edited)
		switch {
		case passed && (e.Before == before || rearranged):
			return before, edited, nil
		case e.Kind != history.PersonEvent:
		case history.Rearranges(e.Outcome):
			rearranged = true
		case e.Outcome == history.HandEdited && (e.After == before || rearranged):
			before = e.Before
			edited = true
			rearranged = false
		}
	}
	return before, edited, err
}
