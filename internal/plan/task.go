package plan

import (
	"fmt"
	"slices"

	"batchwright/checks"
	"batchwright/implementer"
	"batchwright/internal/agent"
	"batchwright/internal/agent/prompt"
	"batchwright/internal/text/chars"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
	"batchwright/reviewer"
)

// WritingTask is what the implementer is asked, for a decision to write or to repair the draft.
// The step is how the history names that turn.
func WritingTask(w *workspace.Workspace, t *workspace.Topic, d topic.Decision, draft string) (
	task implementer.Task, step history.Step, err error,
) {
	task = implementer.Task{Material: material(w, t), Related: relatedLinks(w, t), Problems: d.Remaining}
	if t.Original == nil { // a translation is as long as its original makes it
		task.Aim = t.Rules.Aim()
	}
	task.Original, err = originalOf(w, t)
	if err != nil {
		return task, step, err
	}
	switch {
	case d.Step == topic.StepRepair:
		step = history.RepairStep
		task.Draft = draft
		task.EditsOnly = t.EditsOnly() || t.Draft.HoldsPersonsWords()
		task.Extend = extension(t)
		task.Changes, err = changesSince(w, t, t.Draft.Since)
	case t.Effort.Writes > 0:
		step = history.RewriteStep
	default:
		step = history.WriteStep
	}
	step, task.Nudge = Remedy(t.Effort, step)
	return task, step, err
}

// A ReviewRequest says which text of a topic is to be reviewed, and by whom.
type ReviewRequest struct {
	Seat   string
	Text   string
	Report checks.Report // of the checks on Text
	// Draft says what the text was made for, and what earlier reviews established. It is nil for a text with no past.
	Draft *topic.Draft
}

// ReviewTask is what a reviewer is asked. The checks' leads and the configured criteria become numbered questions,
// except for leads about figures, which the evidence settles.
func ReviewTask(w *workspace.Workspace, t *workspace.Topic, r ReviewRequest) (task reviewer.Task, err error) {
	task = reviewer.Task{Material: material(w, t), Article: r.Text, Sources: w.Sources(t)}
	task.Original, err = originalOf(w, t)
	if err != nil {
		return task, err
	}
	task.AsksEvidence = asksEvidence(w, t, r.Seat)
	if task.AsksEvidence {
		markFacts(&task.Material, t)
	}
	ask := func(q reviewer.Question) {
		q.ID = len(task.Questions) + 1
		task.Questions = append(task.Questions, q)
	}
	leads := slices.DeleteFunc(r.Report.Leads(), func(lead checks.Finding) bool { return lead.Check == "figure" })
	for _, lead := range leads[:min(len(leads), 2*topic.MaxListed)] {
		ask(reviewer.Question{Text: workspace.Describe(lead), Check: lead.Check, Quote: lead.Quote})
	}
	for _, criterion := range w.Config.Criteria {
		ask(reviewer.Question{Text: criterion})
	}
	if t.Original != nil {
		ask(reviewer.Question{
			Text: "Does the article say all that its original says and nothing else, " +
				"with each term that the spec fixes as the spec has it?",
			IfOmitted: "It departs from its original, at or beside these words:",
		})
	}
	if t.SentBack() {
		const question = "Does the article now do what its editor asked, as far as the cards allow? "
		ask(reviewer.Question{Text: question + t.Note.Request})
	}
	for _, d := range w.Store.Disputes.Dismissed(t.CardNames...) {
		task.Settled = append(task.Settled, d.Fact)
	}
	if r.Draft == nil {
		return task, nil
	}
	task.Edited = r.Draft.Edited
	task.NotNeeded = t.Dismissed()
	gaps, err := gapsToRecheck(w, t, r)
	if err != nil {
		return task, err
	}
	if len(gaps) == 0 {
		task.Noted = t.Undismissed(r.Draft.Gaps)
	}
	for _, gap := range gaps {
		omitted := fmt.Sprintf("It lacks %q, which a card now has; add that.", gap)
		ask(reviewer.Question{Gap: gap, IfOmitted: omitted, Text: fmt.Sprintf(
			"When the article was written, no card had this: %q. "+
				"If no card has it yet, answer true and list it under `gaps` again. If the article has it already, "+
				"answer true and do not list it. If only a card has it, answer false, and ask for it under `remaining` "+
				"or add it with an edit.", gap)})
	}
	task.Changes, err = changesSince(w, t, r.Draft.Since)
	if err != nil {
		return task, err
	}
	return task, addEarlierEvidence(w, t, r, &task)
}

// gapsToRecheck returns the draft's gaps, if its cards or cells have gained a fact since a reviewer last saw it.
func gapsToRecheck(w *workspace.Workspace, t *workspace.Topic, r ReviewRequest) ([]string, error) {
	d := r.Draft
	if len(d.Gaps) == 0 || d.Judged || d.Since.SameFacts(t.Basis) {
		return nil, nil
	}
	edits, err := w.Store.CardEdits(t, d.Since)
	onlyFigures := len(edits) == len(t.Basis.ChangedCards(d.Since)) && d.Since.Cells == t.Basis.Cells &&
		!slices.ContainsFunc(edits, func(e *workspace.CardEdit) bool { return !e.OnlyFigures() })
	if err != nil || onlyFigures {
		return nil, err
	}
	return t.Undismissed(d.Gaps), nil
}

// Remedy names the step that follows the last turn's fault, and what to tell the agent about that fault.
// A nudge that did not help is not repeated: the next request starts afresh.
func Remedy(e topic.Effort, planned history.Step) (step history.Step, nudge string) {
	switch {
	case e.Fault == agent.NoFault:
		return planned, ""
	case e.Fault == agent.Cut:
		return history.RestartStep, "it ran into the token limit, so be more concise"
	case e.Fault.Nudgeable() && !e.Nudged:
		return history.NudgeStep, e.Detail
	}
	return history.RestartStep, ""
}

// material is what both agents are told of a topic.
func material(w *workspace.Workspace, t *workspace.Topic) prompt.Material {
	m := prompt.Material{
		Min:         t.Rules.Min,
		Max:         t.Rules.Max,
		Unit:        lengthUnit(t),
		FieldLimits: fieldLimits(w, t),
		Headings:    t.Rules.Headings,
		Required:    t.Rules.Required,
		Banned:      t.Rules.Banned,
		Shared:      t.Cards.Shared,
		Row: []prompt.Field{
			{Name: "title", Value: t.Row.Title},
			{Name: "language", Value: t.Row.Language},
			{Name: "brief", Value: t.Row.Brief},
		},
	}
	for _, key := range t.Rules.FrontMatter {
		if !slices.Contains(w.Config.FrontMatter.Columns, key) { // the program writes those itself
			m.FrontMatter = append(m.FrontMatter, key)
		}
	}
	for _, card := range t.Cards.List {
		m.Cards = append(m.Cards, prompt.Card{Name: card.Name, Text: card.Text, Wrong: card.Wrong})
	}
	for _, cell := range t.Row.Extra {
		m.Row = append(m.Row, prompt.Field(cell))
	}
	return m
}

// relatedLinks returns the pages that the article may link to. A translation gets those that its original links to.
func relatedLinks(w *workspace.Workspace, t *workspace.Topic) []implementer.Link {
	const most = 3
	var related []*workspace.Topic
	if t.Original != nil {
		related = w.LinksFromOriginal(t)
	} else {
		related = w.Related(t, most)
	}
	var links []implementer.Link
	for _, other := range related {
		links = append(links, implementer.Link{
			Title:  chars.OneLine(other.Row.Title),
			Target: workspace.RelativeLink(t, other),
		})
	}
	return links
}
