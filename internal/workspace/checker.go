package workspace

import (
	"context"
	"fmt"

	"batchwright/checks"
	"batchwright/internal/agent/command"
	"batchwright/internal/topic"
)

// A Checker runs all the checks that stand before publishing, for a run and for a person's ruling alike.
type Checker struct {
	w          *Workspace
	commands   []*command.Check       // the team's own, in the order of checks.commands
	duplicates *checks.DuplicateIndex // what is published, and the drafts that passed since
}

// NewChecker returns a Checker that runs these commands after the built-in checks.
func NewChecker(w *Workspace, commands []*command.Check) *Checker {
	c := &Checker{w: w, commands: commands, duplicates: new(checks.DuplicateIndex)}
	for _, t := range w.Topics {
		c.indexArticle(t)
	}
	return c
}

func (c *Checker) indexArticle(t *Topic) {
	if t.OnDisk() {
		c.duplicates.Add(t.Path, t.Seen.Sketch)
	}
}

// CheckDraft runs every check on a text of the topic's draft. Later drafts may not duplicate one that passes.
func (c *Checker) CheckDraft(ctx context.Context, t *Topic, text string) (checks.Report, error) {
	page, err := c.w.DraftPage(t, text)
	if err != nil {
		return checks.Report{}, err
	}
	return c.checkAmongOthers(ctx, t, page)
}

func (c *Checker) checkAmongOthers(ctx context.Context, t *Topic, page checks.Page) (checks.Report, error) {
	report, err := c.checkPage(ctx, t, page)
	if err != nil || len(report.Errors()) > 0 {
		return report, err
	}
	original := c.duplicates.Claim(t.Path, report.Sketch)
	if original == "" {
		return report, nil
	}
	if finding, counts := checks.Duplicate(page, original); counts {
		report.Findings = append(report.Findings, finding)
	}
	return report, nil
}

// CompareWithOriginal adds to the report on a text of a translation each way in which it departs from its original.
// It is for agents' texts: a person may accept a translation that departs.
func (c *Checker) CompareWithOriginal(t *Topic, text string, report *checks.Report) error {
	if t.Original == nil {
		return nil
	}
	findings, err := c.w.compareWithOriginal(t, text, report.Links)
	report.Findings = append(report.Findings, findings...)
	return err
}

// CheckAlone is CheckDraft without the comparison with other articles.
func (c *Checker) CheckAlone(ctx context.Context, t *Topic, text string) (checks.Report, error) {
	page, err := c.w.DraftPage(t, text)
	if err != nil {
		return checks.Report{}, err
	}
	return c.checkPage(ctx, t, page)
}

// CheckArticle is CheckAlone for a text that a person could have edited, so that all its waivers count.
// Its report may lack leads.
func (c *Checker) CheckArticle(ctx context.Context, t *Topic, text string) (checks.Report, error) {
	page := t.Page(text)
	page.ErrorsOnly = true
	return c.checkPage(ctx, t, page)
}

func (c *Checker) checkPage(ctx context.Context, t *Topic, page checks.Page) (checks.Report, error) {
	report := checks.Inspect(page, c.w.Site)
	if len(report.Errors()) > 0 {
		return report, nil
	}
	findings, err := c.RunCommands(ctx, t, page.Text)
	report.Findings = append(report.Findings, findings...)
	return report, err
}

// RunCommands runs the team's own checks on a text.
func (c *Checker) RunCommands(ctx context.Context, t *Topic, text string) ([]checks.Finding, error) {
	var findings []checks.Finding
	for i, program := range c.commands {
		objection, err := program.Run(ctx, t.Row.Slug, text)
		if err != nil {
			return nil, err
		}
		if objection != "" {
			name := c.w.Config.Checks.Commands[i].Name
			findings = append(findings, checks.Finding{Check: name, Severity: checks.Error, Message: topic.Clip(objection)})
		}
	}
	return findings, nil
}

// ForgetDraft follows a topic's failure, so that no other draft is refused as a duplicate of its draft.
func (c *Checker) ForgetDraft(t *Topic) {
	c.duplicates.Remove(t.Path)
	c.indexArticle(t)
}

// DraftPage describes a text of the draft to the checks, which honour only the waivers that a person wrote.
func (w *Workspace) DraftPage(t *Topic, text string) (page checks.Page, err error) {
	page = t.Page(text)
	page.ByAgent = t.Draft.PersonsText != topic.Sum(text)
	if page.ByAgent && t.Draft.HoldsPersonsWords() {
		page.Before, err = w.Store.Text(t.Draft.PersonsText)
	}
	return page, err
}

// FlawsOf sums up the errors of a report, for a topic's record.
func FlawsOf(r checks.Report) topic.Flaws {
	errs := r.Errors()
	if len(errs) == 0 {
		return topic.Flaws{}
	}
	reason := topic.Checks
	if r.Short && len(errs) == 1 && errs[0].Check == "length" {
		reason = topic.TooShort
	}
	var described []string
	for _, finding := range topic.Listed(errs) {
		described = append(described, Describe(finding))
	}
	return topic.Flaws{Reason: reason, Errors: described}
}

// Describe words a finding for an agent or a person.
func Describe(f checks.Finding) string {
	if f.Line <= 1 {
		return f.Check + ": " + f.Message
	}
	return fmt.Sprintf("%s, line %d: %s", f.Check, f.Line, f.Message)
}
