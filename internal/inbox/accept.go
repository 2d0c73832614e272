package inbox

import (
	"context"
	"errors"
	"fmt"

	"batchwright/internal/evidence"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// Accept records that a person approves these drafts or articles as they stand, and publishes the drafts.
// If one of them cannot be accepted, none is. The person is named by, or is the user if that is "".
func Accept(w *workspace.Workspace, topics []*workspace.Topic, by string) error {
	for _, t := range topics {
		if err := refuseOvertakenDraft(w, t); err != nil {
			return err
		}
	}
	r, err := newRecorder(w)
	if err != nil {
		return err
	}
	r.by = by
	var publications []*workspace.Publication
	var problems []error
	for _, t := range topics {
		switch {
		case t.AwaitsPublishing() && t.Draft.PredatesFacts():
			problems = append(problems, fmt.Errorf("%s: its draft was made before %s; `batch run --only %[1]s` has it "+
				"reviewed against today's facts, and then you can accept it", t.Name, t.Basis.ChangeSince(t.Draft.Since)))
		case t.AwaitsPublishing():
			publication, err := r.acceptDraft(t)
			publications = append(publications, publication)
			problems = append(problems, err)
		default:
			problems = append(problems, r.acceptArticle(t))
		}
		r.judge(t, ActAccept, "")
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	if err := r.publish(publications); err != nil {
		return err
	}
	return r.discardDraftFiles(topics)
}

// refuseOvertakenDraft fails for a topic whose draft became obsolete since the last command, as it does when the
// article is edited. The person may mean that draft, and would approve the article that it was to replace.
func refuseOvertakenDraft(w *workspace.Workspace, t *workspace.Topic) error {
	d := t.DroppedDraft()
	if d == nil || d.Renewal || t.Published == nil {
		return nil
	}
	text, err := w.Drafts.Read(t)
	if err != nil || text == "" || t.OnDisk() && workspace.FormOf(text) == t.Seen.Form {
		return err
	}
	byHand := d.ByHand || topic.Sum(text) != d.Text
	correctsFacts := d.Text != d.Base && !t.Published.SameFacts(t.Basis)
	if !byHand && !correctsFacts && !d.Redo {
		return nil
	}
	return fmt.Errorf("%s: its article or its inputs have changed since %s was drafted, so nothing was accepted; "+
		"`batch run --only %[1]s` starts from the article, and keeps a copy of a draft that you edited",
		t.Name, w.Drafts.Display(t))
}

// approve records who approved this text of the topic, and when.
func (r *recorder) approve(t *workspace.Topic, text string) {
	if r.by == "" {
		r.by = userName(r.w)
	}
	hash := topic.Sum(text)
	var form topic.Hash
	if t.Published != nil && t.OnDisk() && hash == t.File.Hash {
		form = t.Seen.Form // opening the workspace has parsed and stored the file's text
	} else {
		form = workspace.FormOf(text)
		r.change.Texts = append(r.change.Texts, text)
	}
	t.Person().RecordApproval(topic.Approval{By: r.by, At: r.w.Now(), Text: hash, Form: form})
}

// discardDraftFiles clears up after topics whose drafts a ruling has dropped.
func (r *recorder) discardDraftFiles(topics []*workspace.Topic) error {
	for _, t := range topics {
		if t.Draft == nil && t.DroppedDraft() != nil {
			if _, err := r.w.Drafts.Discard(t); err != nil {
				return err
			}
		}
	}
	return nil
}

// publish stores the approvals, and then publishes the drafts that they approve.
func (r *recorder) publish(publications []*workspace.Publication) error {
	refused, err := r.commitAndPublish(publications)
	if err != nil {
		return err
	}
	return errors.Join(append(refused, r.w.Store.WriteLock())...)
}

// commitAndPublish is publish without the writing of batch.lock. It tells of each file that a person saved meanwhile.
func (r *recorder) commitAndPublish(publications []*workspace.Publication) (refused []error, err error) {
	if err := r.commit(); err != nil {
		return nil, err
	}
	if err := r.w.Publisher.Publish(0, publications); err != nil {
		return nil, err
	}
	for _, p := range publications {
		if p.Refused {
			refused = append(refused, savedMeanwhile(p.Topic))
		}
	}
	return refused, nil
}

func savedMeanwhile(t *workspace.Topic) error {
	return fmt.Errorf("%s: its file was saved just now, and stays as it is", t.Name)
}

// acceptDraft approves the topic's draft, if that passes every check.
func (r *recorder) acceptDraft(t *workspace.Topic) (*workspace.Publication, error) {
	if d := r.w.Next(t); d.Reason == topic.PathTaken {
		return nil, fmt.Errorf("%s: %s", t.Name, d.Why)
	}
	text, err := r.w.Drafts.Text(t)
	if err != nil {
		return nil, err
	}
	checker, err := r.checker()
	if err != nil {
		return nil, err
	}
	report, err := checker.CheckDraft(context.Background(), t, text)
	if err != nil {
		return nil, err
	}
	if flaws := workspace.FlawsOf(report); flaws.Any() {
		return nil, fmt.Errorf("%s: its draft fails a check (%s); mend or waive that in %s, and accept it again",
			t.Name, flaws.Errors[0], r.w.Drafts.Display(t))
	}
	accepted, err := r.acceptFigures(t, text, t.Draft.Support)
	if err != nil {
		return nil, err
	}
	t.Person().AcceptDraft(accepted)
	r.approve(t, text)
	return &workspace.Publication{Topic: t, Text: text, Report: report}, nil
}

func (r *recorder) acceptArticle(t *workspace.Topic) error {
	switch {
	case !t.OnDisk():
		return fmt.Errorf("%s has no draft and no article to accept; `batch show %[1]s` tells why", t.Name)
	case t.Published == nil:
		return fmt.Errorf("%s: batch did not publish that file; run `batch adopt %[1]s` first", t.Name)
	}
	text, err := r.w.Output.Article(t)
	if err != nil {
		return err
	}
	if topic.Sum(text) != t.File.Hash {
		return savedMeanwhile(t)
	}
	accepted, err := r.acceptFigures(t, text, t.Published.Support)
	if err != nil {
		return err
	}
	t.Person().AcceptArticle(accepted)
	r.approve(t, text)
	return nil
}

// acceptFigures stores evidence in which the person stands for each figure of the text that nothing else accounts for.
func (r *recorder) acceptFigures(t *workspace.Topic, text string, support topic.Support) (topic.Hash, error) {
	earlier, err := r.w.Store.Evidence(support)
	if err != nil {
		return topic.NoText, err
	}
	return workspace.AddEvidence(&r.change, evidence.Accept(r.w.Sources(t), text, earlier))
}
