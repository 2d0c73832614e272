package inbox

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"batchwright/factcards"
	"batchwright/internal/text/figure"
	"batchwright/internal/text/prose"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// AcceptStale renews the verdicts that went stale through the spec or a row alone, and brings their front matter
// up to date. It leaves out, and names, the articles whose facts changed or that fail a check.
func AcceptStale(w *workspace.Workspace, by string) (accepted, left []string, err error) {
	r, err := newRecorder(w)
	if err != nil {
		return nil, nil, err
	}
	r.by = by
	const textsInMemory = 256
	var refused []error
	for group := range slices.Chunk(workspace.Filter(w.Topics, (*workspace.Topic).Stale), textsInMemory) {
		renewals, err := r.renewals(group)
		if err != nil {
			return nil, nil, err
		}
		var publications []*workspace.Publication
		for i, t := range group {
			if renewals[i] == nil {
				left = append(left, t.Name)
				continue
			}
			accepted = append(accepted, t.Name)
			if r.renew(renewals[i]) {
				publications = append(publications, renewals[i])
			}
		}
		if err := r.discardDraftFiles(group); err != nil {
			return nil, nil, err
		}
		unpublished, err := r.commitAndPublish(publications)
		if err != nil {
			return nil, nil, err
		}
		refused = append(refused, unpublished...)
	}
	return accepted, left, errors.Join(append(refused, w.Store.WriteLock())...)
}

// renew records the renewal of a verdict, and reports whether its text must be published.
func (r *recorder) renew(renewal *workspace.Publication) (differs bool) {
	t := renewal.Topic
	r.record(t, actAcceptStale, t.Basis.ChangeSince(t.Published.Basis))
	r.approve(t, renewal.Text)
	text := topic.Sum(renewal.Text)
	if text == t.File.Hash {
		t.Person().AcceptStale()
		return false
	}
	t.Person().RenewFrontMatter(text)
	return true
}

// renewals is renewal for each of the topics, on all processors.
func (r *recorder) renewals(topics []*workspace.Topic) ([]*workspace.Publication, error) {
	renewals := make([]*workspace.Publication, len(topics))
	var workers errgroup.Group
	workers.SetLimit(min(runtime.GOMAXPROCS(0), r.w.Config.Concurrency))
	for i, t := range topics {
		workers.Go(func() (err error) {
			renewals[i], err = r.renewal(t)
			return err
		})
	}
	return renewals, workers.Wait()
}

// renewal returns the article with its present front matter, or nil if its verdict may not be renewed.
func (r *recorder) renewal(t *workspace.Topic) (*workspace.Publication, error) {
	p := t.Published
	switch {
	case !t.OnDisk(), !p.Verdict.Passed(), p.Unknown(), !p.SameFacts(t.Basis), t.Unverified(), t.SentBack():
		return nil, nil
	case t.Failure != nil && t.Failure.Reason == topic.Review:
		return nil, nil
	case t.AwaitsPublishing() && (t.Draft.Judged || t.Draft.ByHand || t.Draft.Redo):
		return nil, nil // renewing the article would discard a draft that was meant to replace it
	}
	old, err := r.w.Output.Article(t)
	if err != nil {
		return nil, err
	}
	text := r.w.ApplyFrontMatter(t, old)
	if text == old || workspace.FormOf(text) == t.Seen.Form {
		text = old
	} else if repeatsOldFrontMatter(t, old, text) {
		return nil, nil
	}
	checker, err := r.checker()
	if err != nil {
		return nil, err
	}
	report, err := checker.CheckArticle(context.Background(), t, text)
	if err != nil || len(report.Errors()) > 0 {
		return nil, err
	}
	return &workspace.Publication{Topic: t, Text: text, Report: report}, nil
}

// repeatsOldFrontMatter reports whether the body holds a figure that the renewal takes out of the front matter,
// and that no card has. The body then rests on a cell that has changed.
func repeatsOldFrontMatter(t *workspace.Topic, old, renewed string) bool {
	oldFront, body := prose.SplitFrontMatter(old)
	newFront, _ := prose.SplitFrontMatter(renewed)
	holds := func(text, key string) bool {
		return slices.ContainsFunc(figure.Find(text), func(f figure.Figure) bool { return f.Key == key })
	}
	return slices.ContainsFunc(figure.Find(oldFront), func(f figure.Figure) bool {
		onCard := slices.ContainsFunc(t.Cards.List, func(c *factcards.Card) bool { return holds(c.Text, f.Key) })
		return !holds(newFront, f.Key) && holds(body, f.Key) && !onCard
	})
}
