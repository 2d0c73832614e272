package batch

import (
	"context"

	"batchwright/checks"
	"batchwright/internal/agent"
	"batchwright/internal/plan"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
)

// write asks the implementer for a new article or a repair, and saves what it delivers as the draft.
func (j *job) write(ctx context.Context, d topic.Decision) error {
	task, step, err := plan.WritingTask(j.w, j.Topic, d, j.draft.text)
	if err != nil {
		return err
	}
	turn, err := j.w.Implementer.Turn(task)
	if err != nil {
		return err
	}
	turn.Seat = string(agent.Implementer)
	turn.Attempt = j.Effort.Writes + 1
	reply, event, err := j.ask(ctx, turn, step)
	if err != nil {
		return err
	}
	result := task.Read(reply)
	if reply.Stale && !j.worthKeeping(d, reply, result.Fault) {
		return j.recorder.dropTurn(event, askedWithOldInputs)
	}

	j.Work().CountTry(agent.Implementer)
	lost, err := j.draft.lostTypedFigures(result.Text)
	switch {
	case err != nil:
		return err
	case len(result.Text) > checks.MaxArticle:
		return j.recorder.failTurn(event, agent.Malformed, "the article is over 5 MB")
	case result.Fault != agent.NoFault:
		return j.recorder.failTurn(event, result.Fault, result.Detail)
	case len(lost) > 0:
		return j.recorder.failTurn(event, agent.Trespass, "it took out a figure that a person typed: "+lost[0].Text)
	}

	mended, mends := checks.Mend(result.Text, task.Draft, *j.Rules)
	mended, err = workspace.KeepAddresses(j.w, j.Topic, mended)
	if err != nil {
		return err
	}
	text := j.draft.setText(j.w.ApplyFrontMatter(j.Topic, mended))
	if d.Step == topic.StepWrite {
		j.Work().RecordDraft(text)
	} else {
		j.Work().RecordRepair(text)
	}
	if len(mends) > 0 {
		j.Work().RecordMending()
	}
	event.Notes.Mended = topic.ClipAll(mends)
	event.Outcome = history.Drafted
	event.After = text
	event.Notes.Gaps = topic.ClipAll(result.Gaps)
	j.Draft.AddGaps(event.Notes.Gaps)
	j.recorder.endTurn(event)
	return j.draft.save()
}

// worthKeeping reports whether a reply from the queue is used although its prompt has changed since it was ordered,
// as by an upgrade. The checks and a review follow it in any case. A repair must still fit the draft, and must not
// override what a person has written or asked for meanwhile.
func (j *job) worthKeeping(d topic.Decision, reply agent.Reply, fault agent.Fault) bool {
	if d.Step == topic.StepWrite {
		return reply.Fault == agent.NoFault
	}
	return fault == agent.NoFault && !j.Draft.HoldsPersonsWords() && !j.SentBack()
}
