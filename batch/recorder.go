package batch

import (
	"batchwright/internal/agent"
	"batchwright/internal/evidence"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/translation"
	"batchwright/internal/turns"
	"batchwright/internal/workspace"
)

// A recorder gathers what a job has done to its topic, and stores it in the ledger.
type recorder struct {
	w       *workspace.Workspace
	topic   *workspace.Topic
	run     int64
	pending ledger.Change // what the next save stores beside the topic's record
}

// keepEvidence has the next save store a review's record, if it has one.
func (r *recorder) keepEvidence(record *evidence.Record) (topic.Support, error) {
	if record == nil {
		return topic.Support{}, nil
	}
	hash, err := workspace.AddEvidence(&r.pending, record)
	return topic.Support{Evidence: hash, Cited: r.w.Config.Reviewer.GivesEvidence()}, err
}

// log adds an event to the topic's history. The next save stores it.
func (r *recorder) log(e history.Event) {
	e.Run = r.run
	e.At = r.w.Now()
	e.Path = r.topic.Path
	r.pending.Events = append(r.pending.Events, e)
}

// save returns once the topic's state is durable, so that a crash cannot lose a reply that a later request builds on.
func (r *recorder) save() error {
	r.topic.Identify(r.w.Identity(r.topic), r.run)
	change := r.pending
	change.Records = []*topic.Record{r.topic.Record}
	r.pending = ledger.Change{}
	return r.w.Store.Ledger.Commit(&change)
}

// endTurn records a turn that delivered what was asked for. The caller saves.
func (r *recorder) endTurn(event *history.Event) {
	r.topic.Effort.RecordEnding(agent.NoFault, "", event.Step == history.NudgeStep)
	r.log(*event)
}

// failTurn records a turn's fault, and saves, so that a crash cannot undo the count of tries.
// The loop then chooses the remedy.
func (r *recorder) failTurn(event *history.Event, fault agent.Fault, detail string) error {
	r.topic.Effort.RecordEnding(fault, detail, event.Step == history.NudgeStep)
	event.Outcome = string(fault)
	event.Detail = r.topic.Effort.Detail
	r.log(*event)
	if fault == agent.Refused {
		return turns.ErrRefused
	}
	return r.save()
}

// dropTurn records a reply that counts for nothing but its cost.
func (r *recorder) dropTurn(event *history.Event, why string) error {
	event.Outcome = history.Dropped
	event.Detail = why
	r.log(*event)
	return r.save()
}

// keepOriginal has the next save store the words that a translation is made from, so that a later run can tell
// the agents what changed in them.
func (r *recorder) keepOriginal() error {
	if r.topic.Original == nil {
		return nil
	}
	text, err := r.w.Output.Article(r.topic.Original)
	r.pending.Texts = append(r.pending.Texts, translation.WordsOf(text))
	return err
}
