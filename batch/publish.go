package batch

import (
	"fmt"

	"batchwright/internal/text/prose"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
)

// publishGroup bounds the drafts that wait to be published, and so those that share one sync and one commit.
const publishGroup = 128

// handToPublisher passes the job to publishPassed, which frees its slot for another topic.
// It keeps the job if a person has just edited the draft, since their text must be checked first.
func (j *job) handToPublisher() (handedOver bool, err error) {
	edited, err := j.draft.takeHandEdit()
	if err != nil {
		return false, err
	}
	if edited {
		return false, j.recorder.save()
	}
	prose.Forget(j.draft.text)
	j.run.passed <- j
	return true, nil
}

// publishPassed publishes the jobs that arrive, in groups, until the channel is closed.
func (r *run) publishPassed() {
	for first := range r.passed {
		jobs := []*job{first}
		for len(r.passed) > 0 && len(jobs) < publishGroup {
			jobs = append(jobs, <-r.passed)
		}
		if err := r.publish(jobs); err != nil {
			r.payer.Stops.Abort(err)
		}
	}
}

func (r *run) publish(arrived []*job) error {
	var jobs []*job
	var publications []*workspace.Publication
	for _, j := range arrived {
		if d := r.next(j.Topic); d.Step != topic.StepPublish { // a dispute was opened while it waited here
			if err := j.finish(d.Reason); err != nil {
				return err
			}
			continue
		}
		jobs = append(jobs, j)
		publications = append(publications,
			&workspace.Publication{Topic: j.Topic, Text: j.draft.text, Report: j.report, Pending: &j.recorder.pending})
	}
	if err := r.w.Publisher.Publish(r.payer.RunID(), publications); err != nil {
		return err
	}
	for i, j := range jobs {
		if !publications[i].Refused {
			r.noteCorrection(j)
			j.count(topic.NoReason)
		} else if err := r.giveWayToNewFile(j); err != nil {
			return err
		}
	}
	return nil
}

// giveWayToNewFile ends a job whose path took another text during the run. That text stays.
func (r *run) giveWayToNewFile(j *job) error {
	// The draft is kept where that is a stranger's file, or the old article with other formatting.
	if j.Published == nil || j.Draft.Base == j.File.Hash {
		return j.finish(topic.NoReason)
	}
	j.Work().YieldToEdit()
	j.recorder.log(history.Event{
		Kind:    history.PersonEvent,
		Outcome: "edit",
		Detail:  "the file was saved during the run, and stays as it is",
	})
	r.tally.warn(fmt.Sprintf("%s was saved during the run, so it stays as it is", r.w.Output.Display(j.Path)))
	if err := j.draft.discardFile(); err != nil {
		return err
	}
	return j.finish(topic.NoReason)
}
