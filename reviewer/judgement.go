package reviewer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"batchwright/internal/agent"
	"batchwright/internal/evidence"
	"batchwright/internal/text/edit"
)

// mostChanged is the share of a draft that its reviews may change. More is the implementer's work.
const mostChanged = 0.2

// A Dispute is a doubt about a card itself. Its quote is not yet verified.
type Dispute struct{ Card, Quote, Why string }

// An Answer is the reply to a Question.
type Answer struct {
	Question
	Given, OK bool
	Evidence  string
}

// A Judgement is what a review comes to.
type Judgement struct {
	Text       string      // the article with the edits that were allowed
	Edits      []edit.Edit // as submitted
	Edited     float64     // Task.Edited, with this review's share
	Objections []string    // open problems, for the implementer
	// Withheld means that it did not pass the article, yet left no problem open.
	Withheld   bool
	Disputes   []Dispute
	Gaps       []string
	NeedsFacts bool     // the brief cannot be met without the facts under Gaps
	Answers    []Answer // one for each question

	// Record is what the program could verify of the reviewer's account of Text. It is nil if the review gave none.
	Record *evidence.Record
	// Refuted are the figures that the program found wrong. They are among the Objections too.
	Refuted []evidence.Figure
	// Unaccounted are the figures that may be right, and about which a reviewer must still be asked.
	Unaccounted []evidence.Figure

	Fault  agent.Fault
	Detail string
}

func faulty(f agent.Fault, detail string) Judgement { return Judgement{Fault: f, Detail: detail} }

const noEvidence = "it gave no `evidence` list (a reviewer that cannot give one needs `evidence: program` in config.yaml)"

// Read takes from a reply what a reviewer is allowed, and checks its work, whatever verdict it claims.
func (t Task) Read(reply agent.Reply) Judgement {
	s, fault, detail := readSubmission(reply)
	if fault != agent.NoFault {
		return faulty(fault, detail)
	}
	j := Judgement{
		Text:     t.Article,
		Edited:   t.Edited,
		Disputes: s.Disputes,
		Gaps:     withoutEmpty(s.Gaps),
	}
	for _, problem := range withoutEmpty(s.Remaining) {
		j.Objections = append(j.Objections, t.unmark(problem))
	}
	for _, e := range s.Edits {
		j.Edits = append(j.Edits, edit.Edit{Old: t.unmark(e.Old), New: t.unmark(e.New), Why: e.Why})
	}
	if fault, detail := t.applyEdits(&j, s.Verdict, reply.Files); fault != agent.NoFault {
		return faulty(fault, detail)
	}
	t.recordAnswers(&j, s)

	edited := j.Text != t.Article
	if s.NeedsFacts && t.Lens == "" {
		if len(j.Gaps) == 0 {
			j.Gaps = j.Objections
		}
		if len(j.Gaps) == 0 {
			return faulty(agent.Malformed, "it set needs_facts, and named no missing fact under gaps")
		}
		// Once a person has ruled that the article can do without, only another missing fact holds it back.
		j.NeedsFacts = slices.ContainsFunc(j.Gaps, func(gap string) bool { return !slices.Contains(t.NotNeeded, gap) })
		j.Withheld = j.NeedsFacts
	}
	if len(j.Objections) == 0 && s.Verdict != "PASS" && !j.NeedsFacts {
		if !edited && len(j.Disputes) == 0 {
			return faulty(agent.Malformed, "the verdict was "+s.Verdict+", with no edit and no problem under remaining")
		}
		j.Withheld = s.Verdict == "FAIL" || !edited
	}
	if fault, detail := t.checkWork(&j, s); fault != agent.NoFault {
		return faulty(fault, detail)
	}
	return j
}

// unmark removes the marks that a reviewer has copied from its prompt, unless the article has such text of its own.
func (t Task) unmark(text string) string {
	unmarked := evidence.Unmark(text)
	if unmarked != text && evidence.Unmark(t.Article) != t.Article {
		return text
	}
	return unmarked
}

// applyEdits makes the edits that a reviewer may make. Larger ones become objections, for the implementer.
func (t Task) applyEdits(j *Judgement, verdict string, files *agent.Files) (agent.Fault, string) {
	text, err := edit.Apply(t.Article, j.Edits)
	if files != nil && files.Article != t.Article {
		if strings.TrimSpace(files.Article) == "" {
			return agent.Trespass, "it removed article.md"
		}
		text = t.unmark(files.Article)
		err = nil
	}
	removed, added := edit.Share(t.Article, text)
	share := t.Edited + max(removed, added)
	tooLarge := text != t.Article && share > mostChanged
	switch {
	case err != nil && len(j.Objections) == 0:
		return agent.Malformed, err.Error()
	case err != nil, t.Lens != "" && verdict != "PASS":
		j.Objections = append(j.Objections, AsObjections(j.Edits)...)
	case t.Lens != "": // a panel only votes
	case tooLarge && len(j.Edits)+len(j.Objections) == 0:
		return agent.Trespass, "it changed more than a fifth of article.md; list larger problems under remaining"
	case tooLarge:
		j.Objections = append(j.Objections, AsObjections(j.Edits)...)
	default:
		j.Text = text
		j.Edited = share
	}
	return agent.NoFault, ""
}

// checkWork holds a review to its evidence. One that would pass the article must have answered every question
// and given an account. One that does not pass it is of use without either.
func (t Task) checkWork(j *Judgement, s submission) (agent.Fault, string) {
	passes := len(j.Objections) == 0 && !j.Withheld
	unanswered := slices.IndexFunc(j.Answers, func(a Answer) bool { return !a.Given })
	switch {
	case passes && t.AsksEvidence && s.Evidence == nil:
		return agent.Idle, noEvidence
	case passes && unanswered >= 0:
		return agent.Malformed, fmt.Sprintf("it left the question Q%d without an entry under `rulings`", unanswered+1)
	case t.AsksEvidence && s.Evidence == nil:
		return agent.NoFault, ""
	}

	var result evidence.Result
	if t.AsksEvidence {
		result = evidence.Check(t.Sources, t.Article, j.Text, s.Account, t.Earlier)
	} else {
		result = evidence.Match(t.Sources, j.Text, t.Earlier)
	}
	switch {
	case result.Malformed != nil && passes:
		return agent.Malformed, result.Malformed.Error()
	case result.Malformed != nil, t.Lens != "": // a panel is asked only about a text whose figures are accounted for
		return agent.NoFault, ""
	}
	j.Record = result.Record
	for _, figure := range result.Leftover {
		if t.AsksEvidence && (figure.Incomplete || figure.Added) && !t.askedInVain(figure, j.Text) {
			j.Unaccounted = append(j.Unaccounted, figure)
			continue
		}
		j.Refuted = append(j.Refuted, figure)
		j.Objections = append(j.Objections, figure.String())
	}
	return agent.NoFault, ""
}

// askedInVain reports whether the reviewer has been asked about this figure already, and the program cannot find
// a source for it either. Then the text needs a repair, and asking again would only cost.
func (t Task) askedInVain(figure evidence.Figure, text string) bool {
	wasAsked := func(f evidence.Figure) bool { return f.Text == figure.Text && f.Sentence == figure.Sentence }
	isFigure := func(f evidence.Figure) bool { return f.Start == figure.Start }
	return slices.ContainsFunc(t.Unaccounted, wasAsked) &&
		slices.ContainsFunc(evidence.Match(t.Sources, text, t.Earlier).Leftover, isFigure)
}

// OwnObjections are the objections that the reviewer made itself, without those of the program.
func (j Judgement) OwnObjections() []string { return j.Objections[:len(j.Objections)-len(j.Refuted)] }

// recordAnswers notes each question's answer. One against words that the edits left anywhere is an open problem.
func (t Task) recordAnswers(j *Judgement, s submission) {
	listed := len(j.Objections) > 0
	for _, q := range t.Questions {
		answer := Answer{Question: q}
		for _, given := range s.Rulings {
			if int(given.ID) == q.ID && given.OK != nil {
				answer = Answer{Question: q, Given: true, OK: *given.OK, Evidence: t.unmark(given.Quote)}
			}
		}
		j.Answers = append(j.Answers, answer)
		words := cmp.Or(q.Quote, answer.Evidence)
		mended := j.Text != t.Article && (words == "" || q.IfOmitted != "" || mentions(j.Text, words) == 0)
		if answer.Given && !answer.OK && !mended && !listed {
			objection := "The reviewer ruled against the article: " + cmp.Or(q.IfOmitted, q.Text) + " " + answer.Evidence
			j.Objections = append(j.Objections, strings.TrimSpace(objection))
		}
	}
}

// mentions counts the places where words stand by themselves, so that 750 is not found in 1750 or 750.5.
func mentions(text, words string) (n int) {
	const digits = "0123456789"
	for at := 0; ; {
		i := strings.Index(text[at:], words)
		if i < 0 {
			return n
		}
		before := strings.TrimSuffix(strings.TrimSuffix(text[:at+i], "."), ",")
		at += i + len(words)
		after := strings.TrimPrefix(strings.TrimPrefix(text[at:], "."), ",")
		runsBack := strings.ContainsAny(words[:1], digits) && strings.ContainsAny(before[max(len(before)-1, 0):], digits)
		runsOn := strings.ContainsAny(words[len(words)-1:], digits) && strings.ContainsAny(after[:min(len(after), 1)], digits)
		if !runsBack && !runsOn {
			n++
		}
	}
}

// AsObjections words edits that were not applied as problems for someone else to mend.
func AsObjections(edits []edit.Edit) []string {
	var objections []string
	for _, e := range edits {
		objections = append(objections, fmt.Sprintf("%.120q: %s (suggested: %.120q)", e.Old, e.Why, e.New))
	}
	return objections
}

// withoutEmpty drops the entries by which models say that a list is empty.
func withoutEmpty(items []string) []string {
	return slices.DeleteFunc(items, func(item string) bool {
		return slices.Contains([]string{"", "none", "n/a", "无"}, strings.ToLower(strings.Trim(item, " \n.。")))
	})
}
