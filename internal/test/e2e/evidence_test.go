package e2e

import (
	"fmt"
	"strings"
	"testing"

	"batchwright/internal/report"
	"batchwright/internal/test/e2e/queuetest"
	"batchwright/internal/test/scripted"
	"batchwright/internal/text/edit"
)

func TestEvidenceStopsWrongFiguresHoweverLazyTheReviewer(t *testing.T) {
	t.Parallel()
	paragraphs := []string{
		"value", "Team costs $45 a month.",
		"unit", "Solo holds 500 TB.",
		"period", "Team costs $40 a year.",
		"printed", "A year of Team is $40 × 12 = $460.",
		"unprinted", "A year of Team comes to $460.",
		"heading", "## Team for $45 a month\n\nAsk about it.",
		"row", "| Plan | Price a month |\n|---|---|\n| Team | $45 |",
		"words", "The trial lasts thirty days.",
	}
	wrong := []string{"$45", "500 TB", "$40 a year", "$460", "thirty days"}
	for name, reviewer := range map[string]scripted.Behaviour{
		"cites":          scripted.Approve,
		"cites nothing":  submits(`{"verdict":"PASS","evidence":[]}`),
		"calls supposed": passes(scripted.Review{Supposed: wrong}, "none"),
		"calls general":  passes(scripted.Review{General: wrong}, "none"),
		"invents a sum":  passes(scripted.Review{}, "$460", "40*12=460", "40*12-20=460"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := shop(t, paragraphs...)
			w.Configure("limits: {rounds: 1}")
			w.Model.Always(scripted.Reviewing(""), reviewer)
			for _, topic := range w.Run(1).Topics {
				Is(t, topic.Slug, string(topic.Reason), "review")
			}
			Is(t, "files", len(w.Files("content")), 0)
		})
	}
}

func TestEvidenceLetsSoundFiguresThroughInTwoRequests(t *testing.T) {
	t.Parallel()
	w := shop(t, "a", teamPrice+" "+teamYearly+"\n\nSuppose that you add 7 users. They cost 7 × $3 = $21 a month."+
		"\n\nTeam holds 5,000 GB. Wait 10 minutes, use TLS 1.3, and call 911 if it burns. Step 2 is to rest."+
		"\n\n```\nlimit = 77\n```")
	w.Model.Always(scripted.Reviewing(""), func(r *scripted.Request) scripted.Answer {
		review := scripted.Review{Supposed: []string{"7 users"}, General: []string{"10 minutes"}}
		return passes(review, teamYearly, "40*12=480")(r)
	})
	w.Run(0).Are(pass)
	w.Spent(1, 1)
	Lacks(t, w.Article("a"), "[S", "[F")
	for figure, account := range map[string]string{
		"$40": "fact", "$480": "sum", "7 users": "supposed", "$21": "sum", "5,000": "fact", "10 minutes": "general",
	} {
		Is(t, figure, accountOf(w, "a", figure), account)
	}
	w.Batch(0, "evidence", "a").Says("factcards/plans.md:7", "The price list", "40*12=480", "is supposed", "is general")
}

func TestEvidenceThatIsMissingOrMalformedPassesNothing(t *testing.T) {
	t.Parallel()
	for arguments, want := range map[string]struct{ fault, said string }{
		`{"verdict":"PASS"}`:                                     {"idle", "evidence: program"},
		`{"verdict":"PASS","evidence":null}`:                     {"idle", "evidence: program"},
		`{"verdict":"PASS","evidence":[{"s":{S},"facts":[99]}]}`: {"malformed", "F99"},
		`{"verdict":"PASS","evidence":[{"s":999,"facts":[1]}]}`:  {"malformed", "S999"},
		`{"verdict":"PASS","evidence":[{"s":0,"facts":[1]}]}`:    {"malformed", "S0"},
		`{"verdict":"PASS","evidence":"all is well"}`:            {"malformed", "evidence"},
	} {
		w := shop(t, "a", teamPrice)
		w.Configure("limits: {attempts: 2}")
		w.Model.Always(scripted.Reviewing(""), submits(arguments))
		Holds(t, remaining(w.Run(1).Are("unreviewed"), "a"), want.fault, want.said)
		Holds(t, w.Model.Requests(scripted.Reviewing("a"))[1].Task, want.said)
		w.Spent(1, 4) // a run tries its failed topics once more

		w.Model.Always(scripted.Reviewing(""), scripted.Approve)
		w.Run(0).Are(pass)
		w.Spent(0, 1)
	}
}

func TestEvidenceMayComeInTheShapesThatModelsSend(t *testing.T) {
	t.Parallel()
	for _, arguments := range []string{
		`{"verdict":"PASS","evidence":"[{\"s\":{S},\"facts\":[{F}]}]","general":"[\"10 minutes\"]","edits":"[]","rulings":"[]"}`,
		`{"verdict":"pass","evidence":[{"s":"S{S}","facts":["[F{F}]"],"sums":null}],"general":["10 minutes"],"supposed":null}`,
		`{"verdict":"PASS","evidence":[{"s":{S},"facts":"[{F}]","sums":"[]"}],"general":[10],"remaining":"[]"}`,
	} {
		w := shop(t, "a", teamPrice+" Wait 10 minutes before you try again.")
		w.Model.Always(scripted.Reviewing(""), submits(arguments))
		w.Run(0).Are(pass)
		w.Spent(1, 1)
	}
}

func TestEvidenceMayBeAnEmptyList(t *testing.T) {
	t.Parallel()
	w := shop(t, "a", "Read the terms before you buy.")
	w.Model.Always(scripted.Reviewing(""), submits(`{"verdict":"PASS","evidence":[]}`))
	w.Run(0).Are(pass)
	w.Spent(1, 1)
	w.Replace("factcards/plans.md", "$40", "$44")
	Lists(t, "stale, since it rests on the whole card", w.Audit(1).Stale, "a")
}

func TestEvidenceThatIsIncompleteIsAskedForAndCostsNoRepair(t *testing.T) {
	t.Parallel()
	w := shop(t, "a", teamPrice+" "+teamYearly+" "+trial)
	w.Model.Next(scripted.Reviewing("a"), submits(`{"verdict":"PASS","evidence":[{"s":{S},"facts":[{F}]}]}`),
		func(r *scripted.Request) scripted.Answer {
			Holds(t, r.Task, `"$480"`, `"21 days"`)
			Lacks(t, r.Task, `"$40`)
			return scripted.Submit(scripted.Review{Verdict: "PASS", Evidence: []scripted.Claim{
				{S: markOf(r.Sentences, teamYearly), Facts: []int{markOf(r.Facts, "Team")}, Sums: []string{"40*12=480"}},
				{S: markOf(r.Sentences, trial), Facts: []int{markOf(r.Facts, trial)}},
			}})
		})
	w.Run(0).Are(pass)
	w.Spent(1, 2)
	Is(t, "what the first review cited", len(traceOf(w, "a", teamPrice).Facts), 1)
}

func TestEvidenceThatStaysIncompleteFailsAsReviewAndAPersonMayAcceptIt(t *testing.T) {
	t.Parallel()
	w := shop(t, "a", teamPrice)
	w.Model.Always(scripted.Reviewing(""), submits(`{"verdict":"PASS","evidence":[]}`))
	Holds(t, remaining(w.Run(1).Are("review"), "a"), "$40", "does not cite")
	Is(t, "requests to write", w.Model.Count(scripted.Writing("")), 1)
	w.Batch(0, "accept", "a")
	w.Audit(0)
}

func TestARulingExcusesNoFigureAndEachQuestionNeedsOne(t *testing.T) {
	t.Parallel()
	w := shop(t, "wrong", "Team costs $45 a month.", "silent", teamPrice)
	w.Configure("{criteria: ['Is it polite?'], limits: {rounds: 1, attempts: 2}}")
	w.Model.Always(scripted.Reviewing("wrong"), scripted.Approve)
	r := w.Run(1).Are("review", "unreviewed")
	Holds(t, remaining(r, "silent"), "Q1")
	Lists(t, "questions", w.Model.Requests(scripted.Reviewing("wrong"))[0].Questions, "Is it polite?")
}

func TestAWrongFigureIsRepairedAtEachMention(t *testing.T) {
	t.Parallel()
	w := shop(t, "a", "Team costs $45 a month. For Team you pay $45 a month in advance.")
	mendOne := scripted.Review{Verdict: "PASS_WITH_FIXES", Edits: []edit.Edit{{Old: "costs $45", New: "costs $40"}}}
	w.Model.Next(scripted.Reviewing("a"), passes(mendOne, "none"))
	w.Model.Next(scripted.Writing("a"), writes("Team costs $45 a month. For Team you pay $45 a month in advance."),
		func(r *scripted.Request) scripted.Answer {
			Holds(t, r.Task, "$45")
			Lacks(t, r.Prompt, "[S1]", "[F1]")
			return scripted.Edit(edit.Edit{Old: "pay $45", New: "pay $40"})
		})
	w.Run(0).Are(fixed)
	w.Spent(2, 2)
	Lacks(t, w.Article("a"), "$45")
}

func TestAnEditThatAddsAFigureNeedsAnotherReviewUnlessItIsAccountedFor(t *testing.T) {
	t.Parallel()
	adding := func(sentence string) scripted.Review {
		return scripted.Review{Verdict: "PASS_WITH_FIXES",
			Edits: []edit.Edit{{Old: teamPrice, New: teamPrice + " " + sentence}}}
	}
	w := shop(t, "summed", teamPrice, "bare", teamPrice, "false", teamPrice)
	w.Configure("limits: {rounds: 2}")
	w.Model.Next(scripted.Reviewing("summed"), passes(adding(teamYearly), teamPrice, "40*12=480"))
	w.Model.Next(scripted.Reviewing("bare"), passes(adding(teamYearly), "none"))
	w.Model.Next(scripted.Reviewing("false"), passes(adding("It serves 9,000 firms."), "none"))
	w.Run(1).Are(fixed, fixed, "review")
	Is(t, "reviews of the accounted edit", w.Model.Count(scripted.Reviewing("summed")), 1)
	Is(t, "reviews of the bare edit", w.Model.Count(scripted.Reviewing("bare")), 2)
}

func TestMarksInAnEditAreNeverPublished(t *testing.T) {
	t.Parallel()
	w := shop(t, "a", teamPrice+" It is nice.")
	w.Model.Next(scripted.Reviewing("a"), func(r *scripted.Request) scripted.Answer {
		mark := fmt.Sprintf("[S%d] ", markOf(r.Sentences, "It is nice."))
		edits := []edit.Edit{{Old: mark + "It is nice.", New: mark + "It suits a small firm. [F2]"}}
		return scripted.Submit(scripted.Review{Verdict: "PASS_WITH_FIXES", Edits: edits})
	})
	w.Run(0).Are(fixed)
	Holds(t, w.Article("a"), "It suits a small firm.")
	Lacks(t, w.Article("a"), "[S", "[F")
}

func TestEvidenceByTheProgramAlone(t *testing.T) {
	t.Parallel()
	w := shop(t, "fact", teamPrice, "printed", "A year of Team is $40 × 12 = $480.", "wrong", "Team costs $45 a month.")
	w.Configure("{reviewer: {evidence: program}, limits: {rounds: 1}}")
	w.Model.Always(scripted.Reviewing(""), scripted.Bare)
	w.Run(1).Are(pass, pass, "review")
	Lacks(t, w.Model.Requests(scripted.Reviewing("fact"))[0].Prompt, "[F1]", "[S1]", "Show your work")
	Is(t, "traced by", traces(w, "fact")[0].Source, report.ByProgram)
	Is(t, "the fact's line", traceOf(w, "fact", teamPrice).Facts[0].Line, 7)

	w.Replace("factcards/plans.md", "21 days", "28 days")
	Lists(t, "stale, since they rest on the whole card", w.Audit(1).Stale, "fact", "printed")
	w.Configure("reviewer: {evidence: none}")
	w.Batch(2, "run").Says("reviewer.evidence", "program")
}

func TestEvidenceFromAModelWithoutTools(t *testing.T) {
	t.Parallel()
	w := shop(t, "sound", teamPrice+" "+teamYearly, "wrong", "Team costs $45 a month.", "lazy", teamPrice)
	w.Configure("{reviewer: {tools: false}, limits: {rounds: 1, attempts: 1}}")
	w.Model.Always(scripted.Reviewing("lazy"), scripted.Bare)
	w.Run(1).Are(pass, "review", "unreviewed")
	Is(t, "offered no tools", w.Model.Requests(scripted.Reviewing("sound"))[0].Plain, true)
}

func TestEvidenceFromThePanel(t *testing.T) {
	t.Parallel()
	w := shop(t, "sound", teamPrice+" "+teamYearly, "lazy", teamPrice)
	w.Configure("{panel: {sits: always, members: [{model: second}]}, limits: {attempts: 1}}")
	w.Model.Always(scripted.Cue{Topic: "lazy", Model: "second"}, scripted.Bare)
	Holds(t, remaining(w.Run(1).Are(pass, "unreviewed"), "lazy"), "evidence: program")
	Is(t, "the sum that the reviewer gave", accountOf(w, "sound", "$480"), "sum")

	w.Configure("panel: {members: [{model: second, evidence: program}]}")
	w.Run(0).Are(pass, pass)
}

func TestEvidenceThroughTheQueue(t *testing.T) {
	t.Parallel()
	w := shop(t, "yearly", teamPrice+" "+teamYearly, "trial", trial, "wrong", "Team costs $45 a month.")
	p := queuetest.New(t, w.Model)
	w.Configure("{implementer: {base_url: %q}, limits: {rounds: 1}}", p.URL)
	w.Model.Next(scripted.Reviewing("trial"), scripted.Bare)
	w.Run(1, "--queue").Are(pass, pass, "review")
	w.Topics("yearly:plans", "trial:plans")
	w.Model.Forget()

	w.Replace("factcards/plans.md", "$40", "$44")
	w.Run(0, "--queue").Are(fixed, pass)
	Holds(t, w.Article("yearly"), "$44", "$528")
	w.Spent(0, 1)
	w.Append("factcards/plans.md", "- Invoices come as PDF files.\n")
	w.Run(0, "--queue")
	Is(t, "questions about the card", w.Model.Count(scripted.Relating()), 1)
	w.Spent(0, 0)
}

func TestFiguresThatNeedNoAccount(t *testing.T) {
	t.Parallel()
	w := shop(t, "brief", "Allow 45 days for the move.", "spec", "Our shop has served 9,000 firms.",
		"required", "Calls cost $2 a minute.", "cardless", "It costs $99.", "unit", "Allow 45 weeks for the move.")
	w.Write("topics.csv", "title,cards,brief\nbrief,plans,Tell them to allow 45 days.\nspec,plans,\n"+
		"required,plans,\ncardless,,\nunit,plans,Tell them to allow 45 days.\n")
	w.Append("spec.md", "You may say that our shop has served 9,000 firms.\n")
	w.Configure("{checks: {required: [Calls cost $2 a minute.]}, limits: {rounds: 1}}")
	w.Model.Always(scripted.Reviewing("cardless"), scripted.Bare)
	w.Run(1).Are(pass, pass, pass, pass, "review")
	Is(t, "the brief's figure", accountOf(w, "brief", "45"), "given")
	Is(t, "traced by", traces(w, "cardless")[0].Source, report.Untraced)
	w.Batch(1, "audit").Says("ntraced", "cardless")

	off := shop(t, "a", "Team costs $45 a month.")
	off.Configure("checks: {severity: {figure: off}}")
	off.Run(0).Are(pass)
	Is(t, "with the check off", accountOf(off, "a", "$45"), "untraced")
}

func TestRowCellsAreFacts(t *testing.T) {
	t.Parallel()
	w := shop(t, "leeds", "The Leeds office has 14 desks. "+trial, "york", "The York office has 14 desks.")
	w.Configure("limits: {rounds: 1}")
	w.Write("topics.csv", "title,cards,desks,brief\nleeds,plans,14 desks,Be short.\nyork,plans,9 desks,\n")
	w.Run(1).Are(pass, "review")
	asked := w.Model.Requests(scripted.Reviewing("leeds"))[0]
	Is(t, "facts: five of the card, and one cell", len(asked.Facts), 6)
	fact := traceOf(w, "leeds", "14 desks").Facts[0]
	Is(t, "the cell's place", fmt.Sprint(fact.File, ":", fact.Line), "topics.csv:2")

	w.Replace("topics.csv", "14 desks", "16 desks")
	Lists(t, "stale", w.Audit(1).Stale, "leeds")
	w.Batch(0, "accept", "--stale").Says("Accepted nothing")
	w.Model.Forget()
	mend := scripted.Review{Verdict: "PASS_WITH_FIXES", Edits: []edit.Edit{{Old: "14 desks", New: "16 desks"}}}
	w.Model.Always(scripted.Reviewing(""), passes(mend, "none"))
	w.Run(0, "--only", "leeds")
	Holds(t, w.Article("leeds"), "16 desks")
	w.Spent(0, 1)
}

func TestRowCellsOfATopicWithNoCardAreShownAsFacts(t *testing.T) {
	t.Parallel()
	w := shop(t, "a", "The office has 14 desks.")
	w.Write("topics.csv", "title,cards,desks\na,,14 desks\n")
	w.Run(0).Are(pass)
	Is(t, "the figure", accountOf(w, "a", "14"), "fact")
}

func TestEvidenceCommandListsTheSentencesOnOneFact(t *testing.T) {
	t.Parallel()
	w := shop(t, "yearly", teamPrice+" "+teamYearly+" "+trial, "trial", trial)
	w.Run(0)
	for _, in := range []*Workspace{w, cloneOf(w)} {
		for _, name := range []string{"plans:7", "plans:Team", "factcards/plans.md:7"} {
			found := traces(in, "--fact", name)
			if len(found) != 1 || len(found[0].Sentences) != 2 {
				t.Fatalf("%s: got %+v", name, found)
			}
			s := found[0].Sentences[0]
			Is(t, "its line", strings.Split(in.Article("yearly"), "\n")[s.Line-1], teamPrice+" "+teamYearly+" "+trial)
			Is(t, "its source", s.Facts[0].Source, "The price list")
		}
	}
	Is(t, "topics on the trial", len(traces(w, "--fact", "plans:trial lasts")), 2)
	w.Batch(2, "evidence", "--fact", "plans:777").Says(`no fact has the words or the line number "777"`)
	w.Batch(2, "evidence", "--fact", "plans:GB month").Says("no fact has the words")
	w.Batch(2, "evidence", "--fact", "plans:$").Says("lines 6 and 7")
	w.Batch(2, "evidence", "--fact", "plans").Says("prices:12")
	w.Batch(2, "evidence", "--fact", "plan:7").Says("plans")
	w.Batch(2, "evidence", "nothing")

	w.Replace("factcards/plans.md", "- An extra", "\n\n- An extra")
	Is(t, "the line of a fact that moved", traceOf(w, "trial", trial).Facts[0].Line, 12)
}

func TestEvidenceSaysWhichSentenceAPersonEdited(t *testing.T) {
	t.Parallel()
	const mark = "a person's edit"
	w := Published(t, "a")
	Lacks(t, w.Batch(0, "evidence", "a").Stdout, mark)
	w.Replace("content/a.md", "Its motor draws 750 watts.", "The fan draws 750 watts.")
	w.Batch(0, "evidence", "a").Says("The fan draws 750 watts.\n      " + mark)
}
