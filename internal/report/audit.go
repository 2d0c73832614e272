package report

import (
	"slices"

	"batchwright/checks"
	"batchwright/factcards"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// Audit reports on the workspace as it was when it was opened.
func Audit(w *workspace.Workspace) (*Report, error) {
	dropped, err := DroppedFigures(w)
	if err != nil {
		return nil, err
	}
	r, err := AfterRun(w, w.Topics, dropped)
	if err != nil {
		return nil, err
	}
	r.Usage = r.Queue.usage // it is billed, and counted in no run yet
	runs, err := w.Store.Ledger.Runs()
	for _, run := range runs {
		r.Usage = r.Usage.Add(run.Usage)
	}
	return r, err
}

// AfterRun is the audit that closes a run. Only the chosen topics decide whether all is well.
func AfterRun(w *workspace.Workspace, chosen []*workspace.Topic, dropped Figures) (*Report, error) {
	r := &Report{
		Sheet:       w.Sheet,
		Expected:    len(w.Topics),
		Topics:      make([]Topic, len(w.Topics)),
		Missing:     []string{},
		Short:       []string{},
		Modified:    []string{},
		Unverified:  []string{},
		Stale:       []string{},
		Expired:     []string{},
		OtherSheets: []OtherSheet{},
		Untraced:    []string{},
		Kept:        []string{},
		Unexpected:  []string{},
		Disputes:    Disputes(w),
		Undelivered: undelivered(w),
		Corrected:   []Correction{},
		Gaps:        []Gap{},
		DeadLinks:   []DeadLink{},
	}
	isChosen := memberOf(w, chosen)
	r.Well = true
	for i, t := range w.Topics {
		r.Topics[i] = OnTopic(w, t)
		r.Gaps = append(r.Gaps, Gaps(w, t)...)
		well := r.count(t, r.Topics[i])
		linksWell := r.addDeadLinks(w, t, isChosen)
		if isChosen(t) && (!well || !linksWell || !cardsHold(w, t)) {
			r.Well = false
		}
	}
	for _, card := range workspace.OnePerFile(workspace.CardsOf(w.Topics)) {
		if card.Expired(w.Now()) {
			r.Expired = append(r.Expired, w.CardFile(card))
		}
	}

	files, err := w.Output.MarkdownFiles()
	if err != nil {
		return nil, err
	}
	for _, path := range files {
		if w.AtPath(path) == nil && !checks.IsSectionPage(path) && !w.Sheets.Hold(path) {
			r.Unexpected = append(r.Unexpected, path)
		}
	}
	if err := r.findOutdated(w, files, dropped); err != nil {
		return nil, err
	}
	if len(chosen) == len(w.Topics) && slices.ContainsFunc(r.Outdated, func(o Outdated) bool { return o.Ours }) {
		r.Well = false
	}
	if err := r.addWarnings(w); err != nil {
		return nil, err
	}
	r.Queue, err = OnQueue(w)
	return r, err
}

// memberOf returns a test of whether a topic of w is among the chosen ones.
func memberOf(w *workspace.Workspace, chosen []*workspace.Topic) func(*workspace.Topic) bool {
	if len(chosen) == len(w.Topics) {
		return func(*workspace.Topic) bool { return true }
	}
	isChosen := make(map[*workspace.Topic]bool, len(chosen))
	for _, t := range chosen {
		isChosen[t] = true
	}
	return func(t *workspace.Topic) bool { return isChosen[t] }
}

// count enters a topic in the totals and the lists, and reports whether all is well with it.
func (r *Report) count(t *workspace.Topic, entry Topic) (well bool) {
	well = entry.Verdict.Passed()
	listProblem := func(names *[]string, applies bool) {
		if applies {
			*names = append(*names, t.Name)
			well = false
		}
	}
	finished := t.OnDisk() || entry.Verdict == topic.Fail
	listProblem(&r.Missing, !t.OnDisk())
	listProblem(&r.Short, finished && entry.Length > 0 && t.TooShort(entry.Length))
	listProblem(&r.Unverified, t.Unverified())
	listProblem(&r.Stale, t.Stale())
	listProblem(&r.Kept, t.Fit() && t.Failure != nil)
	if t.Modified() {
		r.Modified = append(r.Modified, t.Name)
	}
	if t.Fit() && len(t.CardNames) == 0 {
		r.Untraced = append(r.Untraced, t.Name)
	}
	if t.OnDisk() {
		r.OnDisk++
	}
	switch entry.Verdict {
	case topic.Pass:
		r.Pass++
	case topic.PassWithFixes:
		r.PassWithFixes++
	case topic.Fail:
		r.Fail++
	}
	return well
}

// cardsHold reports whether none of the topic's cards is disputed or has expired.
func cardsHold(w *workspace.Workspace, t *workspace.Topic) bool {
	expired := func(card *factcards.Card) bool { return !card.Expires.IsZero() && card.Expired(w.Now()) }
	return len(w.Store.Disputes.Open(t.CardNames...)) == 0 && !slices.ContainsFunc(t.Cards.List, expired)
}

// addDeadLinks lists the article's links that lead nowhere, and reports whether all is well with its links.
// A run of a few topics is not to blame for links to those that it was told to leave unwritten.
func (r *Report) addDeadLinks(w *workspace.Workspace, t *workspace.Topic, isChosen func(*workspace.Topic) bool) bool {
	if !t.OnDisk() || t.Published == nil {
		return true
	}
	well := true
	for _, path := range t.Seen.Links {
		to := w.AtPath(path)
		switch {
		case to != nil && !to.OnDisk():
			r.DeadLinks = append(r.DeadLinks, DeadLink{t.Name, to.Name})
			well = well && !isChosen(to)
		case to == nil && !w.Output.Exists(path):
			r.DeadLinks = append(r.DeadLinks, DeadLink{t.Name, path})
			well = false
		}
	}
	for _, link := range t.Seen.DeadLinks {
		r.DeadLinks = append(r.DeadLinks, DeadLink{t.Name, link})
		well = false
	}
	return well
}

// AddOtherSheets makes the report cover the workspace: it fails for another sheet's article that is no longer fit.
func (r *Report) AddOtherSheets(w *workspace.Workspace) {
	for _, name := range w.Sheets.Others() {
		unfit, err := unfitArticles(w, name)
		entry := OtherSheet{Sheet: name, Unfit: workspace.Names(unfit)}
		if err != nil {
			entry.Problem = err.Error()
		}
		if err != nil || len(unfit) > 0 {
			r.OtherSheets = append(r.OtherSheets, entry)
			r.Well = false
		}
	}
}

func unfitArticles(w *workspace.Workspace, sheet string) ([]*workspace.Topic, error) {
	other, err := w.WithSheet(sheet)
	if err != nil {
		return nil, err
	}
	all := memberOf(other, other.Topics)
	var scratch Report
	return workspace.Filter(other.Topics, func(t *workspace.Topic) bool {
		if t.Published == nil || w.AtPath(t.Path) != nil {
			return false
		}
		return !t.Fit() || t.Unverified() || !cardsHold(other, t) || !scratch.addDeadLinks(other, t, all)
	}), nil
}
