package workspace

import (
	"errors"

	"batchwright/internal/text/edit"
	"batchwright/internal/topic"
)

// recallEarlierVerdicts gives each file that is not the published text the verdict of the text that it is,
// or that it is an edit of.
func recallEarlierVerdicts(w *Workspace, topics []*Topic) error {
	for _, t := range topics {
		if err := learnPublishedForm(w, t); err != nil {
			return err
		}
		if !t.OnDisk() || t.PublishedText() == t.File.Hash {
			continue
		}
		if err := followReformattedDraft(w, t); err != nil {
			return err
		}
		earlier, err := w.Store.Ledger.Earlier(t.Path, t.Seen.Form, t.File.Hash, t.File.UnixHash)
		if earlier == nil && err == nil {
			earlier, err = findReleasedVerdict(w, t)
		}
		switch {
		case err != nil:
			return err
		case earlier != nil:
			t.Reconcile().RecallVerdict(earlier)
		case t.Reconcile().NewlyEdited():
			if err := findOriginOfEdit(w, t); err != nil {
				return err
			}
		}
		t.upgradeRecord()
	}
	return nil
}

// followReformattedDraft lets an approved draft be found in the output folder, where a run was killed before it
// recorded that and a formatter has changed the file since.
func followReformattedDraft(w *Workspace, t *Topic) error {
	d := t.Draft
	if d == nil || !d.Passed && !d.Accepted || t.File.Hash == d.Text || t.File.Hash == d.Base {
		return nil
	}
	draft, err := w.Store.Text(d.Text)
	if err != nil || FormOf(draft) != t.Seen.Form {
		return err
	}
	file, err := w.Output.Article(t)
	if err == nil && topic.Sum(file) == t.File.Hash {
		t.Reconcile().ReformatDraft(file)
	}
	return err
}

// findOriginOfEdit deals with an edit that was not made on the published text. An editor that was open during
// a run saves an edit of the text before it. After a run that was killed between putting a draft in place and
// recording that, a person edits a text that the ledger still takes for a draft.
func findOriginOfEdit(w *Workspace, t *Topic) error {
	if d := t.Draft; d != nil && w.Store.newerThanLock(t.Record) && w.Next(t).Step == topic.StepPublish {
		text, nearer, err := nearerToFile(w, t, d.Text, d.Base)
		if nearer {
			t.Reconcile().RecordPublishedThenEdited(FormOf(text))
		}
		return err
	}
	u := t.Undo
	if u != nil && u.Published != nil && u.After == t.Published.Text && !u.Published.SameFacts(t.Published.Basis) {
		_, nearer, err := nearerToFile(w, t, u.Before, u.After)
		if nearer {
			t.Reconcile().RecallVerdict(new(*u.Published))
		}
		return err
	}
	return nil
}

// keepVerdictOfEditedText follows the merging of a line of batch.lock. If that replaced our verdict, and the file is
// an edit of our text and not of the teammate's, our verdict is put back.
func keepVerdictOfEditedText(s *Store, t *Topic, ours *topic.Published) error {
	if ours == nil || t.Published == ours || !t.Modified() {
		return nil
	}
	editsOurs, err := isEditOfOurs(s, t, ours)
	if editsOurs {
		t.Reconcile().RecallVerdict(ours) // this changes nothing if both verdicts are about one text
	}
	return err
}

// isEditOfOurs has to do without the teammate's text, which the ledger lacks. The file is an edit of ours if it
// only adds to that, or if it lacks fewer of the sentences in our evidence than of those in theirs.
func isEditOfOurs(s *Store, t *Topic, ours *topic.Published) (bool, error) {
	file, fileErr := s.output.Article(t)
	ourText, textErr := s.Text(ours.Text)
	ourEvidence, ourErr := s.Evidence(ours.Support)
	theirEvidence, theirErr := s.Evidence(t.Published.Support)
	if err := errors.Join(fileErr, textErr, ourErr, theirErr); err != nil {
		return false, err
	}
	if ourEvidence != nil && theirEvidence != nil {
		if lead := theirEvidence.MissingFrom(file) - ourEvidence.MissingFrom(file); lead != 0 {
			return lead > 0, nil
		}
	}
	removed, _ := edit.Share(ourText, file) // the second result is the share that was added
	return ourText != "" && removed == 0, nil
}

// nearerToFile returns the first of two texts, and reports whether the topic's file differs less from it
// than from the second.
func nearerToFile(w *Workspace, t *Topic, first, second topic.Hash) (firstText string, nearer bool, err error) {
	file, err := w.Output.Article(t)
	if err != nil {
		return "", false, err
	}
	var texts [2]string
	var distances [2]float64
	for i, hash := range []topic.Hash{first, second} {
		texts[i], err = w.Store.Text(hash)
		if err != nil || texts[i] == "" {
			return "", false, err
		}
		removed, added := edit.Share(texts[i], file)
		distances[i] = removed + added
	}
	return texts[0], distances[0] < distances[1], nil
}
