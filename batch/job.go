package batch

import (
	"context"
	"errors"
	"fmt"

	"batchwright/checks"
	"batchwright/internal/report"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/turns"
	"batchwright/internal/workspace"
)

// A job is one topic while a run works on it. One goroutine at a time has it.
type job struct {
	*workspace.Topic
	run     *run
	w       *workspace.Workspace
	account *turns.Account

	recorder *recorder
	draft    *draft
	report   checks.Report  // of the checks on the draft
	paid     bool           // this run has made a request for the topic
	step     topic.Decision // the one that it is taking
}

func newJob(r *run, t *workspace.Topic, account *turns.Account) *job {
	rec := &recorder{w: r.w, topic: t, run: r.payer.RunID()}
	return &job{
		Topic:    t,
		run:      r,
		w:        r.w,
		account:  account,
		recorder: rec,
		draft:    &draft{w: r.w, topic: t, recorder: rec, warn: r.tally.warn},
	}
}

// loop takes the topic's next step until the topic is handed to the publisher, waits for a person, or has failed.
// After an error the topic has no new verdict, and the next run takes it up where it was last saved.
func (j *job) loop(ctx context.Context) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = j.giveUp(topic.Unreviewed, fmt.Sprintf("batch itself failed on this topic: %v", p))
		}
	}()
	err = j.load(ctx)
	for err == nil {
		if !j.account.Waiting() { // a turn that was ordered is collected, whatever has happened since
			j.step = j.run.next(j.Topic)
		}
		switch d := j.step; d.Step {
		case topic.StepWrite, topic.StepRepair:
			err = j.write(ctx, d)
		case topic.StepCheck:
			err = j.check(ctx)
		case topic.StepReview:
			err = j.review(ctx)
		case topic.StepAskPanel:
			err = j.askPanel(ctx)
		case topic.StepPublish:
			var handedOver bool
			handedOver, err = j.handToPublisher()
			if handedOver {
				return nil
			}
		case topic.StepReopen:
			err = j.draft.reopen()
		case topic.StepNewRules:
			err = j.checkNewRules(ctx)
		case topic.StepRestore:
			err = j.w.Publisher.Restore(j.run.payer.RunID(), j.Topic)
			if err == nil && !j.OnDisk() {
				return j.finish(topic.NoReason) // the ledger does not hold its text
			}
		case topic.StepGiveUp:
			return j.giveUp(d.Reason, d.Remaining...)
		case topic.StepHold, topic.StepSkip:
			return j.finish(d.Reason)
		}
	}
	if errors.Is(err, turns.ErrRefused) {
		return j.giveUp(topic.Provider, "the provider refused this topic: "+j.Effort.Detail)
	}
	return err
}

// giveUp ends this run's tries at the topic, with a FAIL.
func (j *job) giveUp(reason topic.Reason, remaining ...string) error {
	if j.Restorable() { // a repair or a rewrite was to replace the deleted file, so the old article must do
		if err := j.w.Publisher.Restore(j.run.payer.RunID(), j.Topic); err != nil {
			return err
		}
	}
	draftDropped := j.Work().GiveUp(j.run.plan.Policy, reason, remaining)
	if draftDropped {
		if err := j.draft.discardFile(); err != nil {
			return err
		}
	}
	j.run.checker.ForgetDraft(j.Topic)
	return j.finish(reason)
}

// finish ends the work on a topic that is not published by it. With a reason, the history gets a FAIL.
func (j *job) finish(reason topic.Reason) error {
	if reason != topic.NoReason {
		j.recorder.log(history.Event{
			Kind:    history.VerdictEvent,
			Step:    workspace.VerdictStep(j.Topic),
			Outcome: string(topic.Fail),
			Detail:  string(reason),
		})
	}
	if err := j.recorder.save(); err != nil {
		return err
	}
	j.count(reason)
	return nil
}

// count enters the topic's end in the run's tally, and stops the run if most topics are failing.
func (j *job) count(reason topic.Reason) {
	end := ending{report: report.OnTopic(j.w, j.Topic), paid: j.paid}
	end.waits = reason != topic.NoReason && !j.GaveUp() || end.report.Reason == topic.PathTaken
	if j.GaveUp() {
		end.failure = j.Failure
	}
	if cause, tooMany := j.run.tally.finish(end); tooMany {
		j.run.payer.Stops.Stop(history.StopQuality, cause)
	}
}
