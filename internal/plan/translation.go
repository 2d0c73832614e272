package plan

import (
	"slices"
	"strings"

	"batchwright/internal/topic"
	"batchwright/internal/translation"
	"batchwright/internal/workspace"
)

// afterOriginal decides about a translation whose original is to be worked on first, with that action.
func afterOriginal(t *workspace.Topic, policy topic.Policy, original Action) topic.Decision {
	d := topic.Next(t.Work().WithOriginalReady(), policy)
	if d.Why == topic.UpToDate && original.Paid() {
		return topic.Decision{Step: topic.StepReopen, Why: "its original may change in this run"}
	}
	return d
}

// originalChanges tells an agent which sentences of a translation's original have changed.
func originalChanges(w *workspace.Workspace, t *workspace.Topic, was topic.Hash) ([]string, error) {
	const wholeText = "The original changed: compare each passage with it, and edit only those that differ."
	old, err := w.Store.Text(was)
	if err != nil || old == "" || t.Original == nil {
		return []string{wholeText}, err
	}
	text, err := w.Output.Article(t.Original)
	if err != nil {
		return nil, err
	}
	before, after := strings.Split(old, "\n"), strings.Split(translation.WordsOf(text), "\n")
	told := []string{"The original changed. Edit only the passages that match these, and leave the rest as it is."}
	for _, sentence := range before {
		if !slices.Contains(after, sentence) {
			told = append(told, "The original no longer says: "+topic.Clip(sentence))
		}
	}
	for _, sentence := range after {
		if !slices.Contains(before, sentence) {
			told = append(told, "The original now says: "+topic.Clip(sentence))
		}
	}
	if len(told) == 1 || len(told) > 2*topic.MaxListed {
		return []string{wholeText}, nil
	}
	return told, nil
}

// originalOf returns the text that the topic translates, or "" if it is no translation.
func originalOf(w *workspace.Workspace, t *workspace.Topic) (string, error) {
	if t.Original == nil {
		return "", nil
	}
	return w.Output.Article(t.Original)
}
