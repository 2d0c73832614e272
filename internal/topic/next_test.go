package topic

import "testing"

func TestNext(t *testing.T) {
	basis := Basis{Spec: "s", Row: "r", Cards: "alder=1"}
	published := func(t *State, _ *Policy) {
		t.File = File{Kind: FileWithText, Hash: "old"}
		t.Seen = &Inspection{Text: "old"}
		t.Published = &Published{Verdict: Pass, Text: "old", Basis: basis, Rules: "rules", Reviewer: "judge"}
	}
	drafted := func(t *State, _ *Policy) {
		t.Draft = &Draft{Text: "new", Base: t.File.Hash, Basis: basis, Since: basis, Rules: "rules"}
	}
	passed := func(t *State, _ *Policy) { t.Draft.Passed = true }
	objected := func(t *State, _ *Policy) { t.Draft.Objections = []string{"wrong"} }
	short := func(t *State, _ *Policy) {
		t.Draft.Length, t.Draft.Flaws = 200, Flaws{Reason: TooShort, Errors: []string{"short"}}
	}
	effort := func(e Effort) func(*State, *Policy) { return func(t *State, _ *Policy) { t.Effort = e } }
	disputed := func(_ *State, p *Policy) { p.Disputes.Add(Dispute{Card: "alder", Fact: "f"}) }
	panel := func(votes ...Vote) func(*State, *Policy) {
		return func(t *State, p *Policy) {
			p.PanelSize = 1
			t.Draft.Doubt = "doubt"
			t.Draft.Votes = votes
		}
	}
	failedThrice := func(t *State, p *Policy) { t.Failure = &Failure{Inputs: t.failureInputs(*p), Runs: 3} }
	strangersFile := func(t *State, _ *Policy) { t.File.Kind = FileEmpty }
	cardChanged := func(t *State, _ *Policy) { t.Basis.Cards = "alder=2" }
	edited := func(t *State, _ *Policy) { t.File.Hash = "mine" }
	emptied := func(t *State, _ *Policy) { t.File = File{Kind: FileEmpty} }
	unchecked := func(t *State, _ *Policy) { t.Draft.ForgetChecks() }
	risky := func(t *State, _ *Policy) { t.Risky = true }
	recheck := func(_ *State, p *Policy) {
		p.Recheck = true
		p.Reviewer = "other"
	}
	type set = []func(*State, *Policy)

	for name, tc := range map[string]struct {
		given  set
		step   Step
		reason Reason
	}{
		"a new row":                   {nil, StepWrite, NoReason},
		"no draft after all tries":    {set{effort(Effort{WriteTries: 8})}, StepGiveUp, NotOnDisk},
		"a stranger's empty file":     {set{strangersFile}, StepHold, PathTaken},
		"three like failures":         {set{failedThrice}, StepHold, NeedsPerson},
		"three failures, new cards":   {set{failedThrice, cardChanged}, StepWrite, NoReason},
		"up to date":                  {set{published}, StepSkip, NoReason},
		"edited by a person":          {set{published, edited}, StepSkip, NoReason},
		"emptied":                     {set{published, emptied}, StepRestore, NoReason},
		"a card changed":              {set{published, cardChanged}, StepReopen, NoReason},
		"another reviewer, rechecked": {set{published, recheck}, StepReopen, NoReason},
		"an unchecked draft":          {set{drafted, unchecked}, StepCheck, NoReason},
		"a checked draft":             {set{drafted}, StepReview, NoReason},
		"short":                       {set{drafted, short}, StepRepair, NoReason},
		"short, and growing":          {set{drafted, short, effort(Effort{Errors: 1, Length: 100})}, StepRepair, NoReason},
		"short, and not growing":      {set{drafted, short, effort(Effort{Errors: 1, Length: 195})}, StepWrite, NoReason},
		"objections":                  {set{drafted, objected}, StepRepair, NoReason},
		"objections that stay":        {set{drafted, objected, effort(Effort{Stuck: true})}, StepWrite, NoReason},
		"the same, but published":     {set{published, drafted, objected, effort(Effort{Stuck: true})}, StepGiveUp, Review},
		"objections in the end":       {set{drafted, objected, effort(Effort{Rounds: 3})}, StepGiveUp, Review},
		"a reviewer that never rules": {set{drafted, effort(Effort{ReviewTries: 8})}, StepGiveUp, Unreviewed},
		"passed":                      {set{drafted, passed}, StepPublish, NoReason},
		"a disputed card, unreviewed": {set{drafted, disputed}, StepReview, NoReason},
		"a disputed card, passed":     {set{drafted, passed, disputed}, StepHold, CardDisputed},
		"a risky row":                 {set{drafted, passed, risky}, StepHold, NeedsPerson},
		"a doubt":                     {set{drafted, passed, panel()}, StepAskPanel, NoReason},
		"the panel agrees":            {set{drafted, passed, panel(Vote{})}, StepPublish, NoReason},
		"a split":                     {set{drafted, passed, panel(Vote{Objections: []string{"no"}})}, StepHold, NeedsPerson},
	} {
		t.Run(name, func(t *testing.T) {
			given := new(New("a", Inputs{Basis: basis, RulesHash: "rules", CardNames: []string{"alder"}}))
			given.Reconcile().Attach(&Record{Path: "a.md"}, Identity{})
			p := Policy{Tries: 8, Rounds: 3, Approve: "risky", Reviewer: "judge", Disputes: new(Disputes)}
			for _, arrange := range tc.given {
				arrange(given, &p)
			}
			if d := Next(given, p); d.Step != tc.step || d.Reason != tc.reason || d.Why == "" {
				t.Errorf("got step %q, reason %q, because %q; want step %q, reason %q",
					d.Step, d.Reason, d.Why, tc.step, tc.reason)
			}
		})
	}
}
