package doctor

import (
	"context"
	"slices"

	"batchwright/checks"
	"batchwright/internal/agent"
	"batchwright/internal/plan"
	"batchwright/internal/workspace"
	"batchwright/reviewer"
)

// review wants a review that a run could use. Whether it passes the draft does not matter.
func (r *rehearsal) review(ctx context.Context, seat, lens, draft string) (done string, err error) {
	report := checks.Inspect(r.topic.Page(draft), r.w.Site)
	request := plan.ReviewRequest{Seat: seat, Text: lengthen(r.w, r.topic, draft), Report: report}
	err = r.askReviewer(ctx, r.topic, request, lens)
	withCards := slices.IndexFunc(r.w.Topics, func(t *workspace.Topic) bool { return len(t.CardNames) > 0 })
	if err != nil || lens != "" || !r.w.Seats[seat].GivesEvidence() || withCards < 0 {
		return "delivered a review", err
	}
	if len(r.topic.CardNames) == 0 { // so it was asked for no evidence
		t := r.w.Topics[withCards]
		err = r.askReviewer(ctx, t, plan.ReviewRequest{Seat: seat, Text: standInDraft(t)}, "")
	}
	return "delivered a review with evidence", err
}

func (r *rehearsal) askReviewer(ctx context.Context, t *workspace.Topic, request plan.ReviewRequest, lens string) error {
	task, err := plan.ReviewTask(r.w, t, request)
	if err != nil {
		return err
	}
	task.Lens = lens
	return r.ask(ctx, request.Seat,
		func(nudge string) (agent.Turn, error) {
			task.Nudge = nudge
			return r.w.Reviewer.Turn(task)
		},
		func(reply agent.Reply) (agent.Fault, string) { return judgeReview(&task, reply) })
}

// judgeReview is stricter than a run, which needs no evidence with a review that objects. It notes in the task
// the figures that the next try must account for.
func judgeReview(task *reviewer.Task, reply agent.Reply) (agent.Fault, string) {
	const wayOut = " (a reviewer that cannot give evidence needs `evidence: program` in config.yaml)"
	judged := task.Read(reply)
	switch {
	case judged.Fault == agent.Malformed && task.AsksEvidence:
		return judged.Fault, judged.Detail + wayOut
	case judged.Fault != agent.NoFault, !task.AsksEvidence, task.Lens != "":
		return judged.Fault, judged.Detail
	case judged.Record == nil:
		return agent.Idle, "it gave no usable `evidence` list, which is needed whatever the verdict" + wayOut
	case len(judged.Unaccounted) > 0:
		task.Unaccounted = judged.Unaccounted
		return agent.Idle, "its `evidence` leaves out a figure: " + task.Unaccounted[0].String() + wayOut
	}
	return agent.NoFault, ""
}
