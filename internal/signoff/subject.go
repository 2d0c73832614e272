// Package signoff writes the page on which a client reads articles with their evidence, and reads such a page
// again to tell which of its texts may still be approved.
package signoff

import (
	"maps"
	"slices"

	"golang.org/x/net/html"

	"batchwright/internal/article"
	"batchwright/internal/text/markup"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// A subject is the text of a topic that an approval would be about.
type subject struct {
	*workspace.Topic
	isDraft bool
	text    string
	article *article.Article
}

// A LeftOut is a topic that has no text to sign off, or whose text in a page is not the present one.
type LeftOut struct {
	Slug string `json:"slug"`
	Why  string `json:"why"`
}

// subjectOf returns the topic's draft if that only lacks an approval, or else its article if that is fit.
// Otherwise it says why there is nothing to approve.
func subjectOf(w *workspace.Workspace, reader *article.Reader, t *workspace.Topic) (*subject, string, error) {
	s := &subject{Topic: t, isDraft: t.AwaitsPublishing()}
	var why string
	var err error
	if s.isDraft {
		why = whyDraftWaits(w, t)
		s.text, err = w.Drafts.Text(t)
	} else {
		why = article.WhyUnfit(w, t)
		s.text, err = w.Output.Article(t)
	}
	if why != "" || err != nil {
		return nil, why, err
	}
	s.article, err = reader.Read(w, t, s.text)
	if err != nil {
		return nil, err.Error(), nil
	}
	return s, "", nil
}

// whyDraftWaits says what the topic's draft lacks besides an approval, or returns "".
func whyDraftWaits(w *workspace.Workspace, t *workspace.Topic) string {
	if why := article.WhyCardsFail(w, t); why != "" {
		return why
	}
	next := w.Next(t)
	passed := t.Draft.Stage(t.RulesHash) == topic.Reviewed && len(t.Draft.Dissent()) == 0 && !t.SentBack()
	if next.Step == topic.StepPublish || passed && next.Reason == topic.NeedsPerson {
		return ""
	}
	return "its draft is not ready: " + next.Why
}

// version changes with the subject's text, its images, and the facts that it rests on.
func (s *subject) version() topic.Hash {
	parts := []string{
		string(workspace.FormOf(s.text)), s.Basis.Cards, string(s.Basis.Cells), s.article.Title, s.article.Excerpt,
	}
	for _, address := range slices.Sorted(maps.Keys(s.article.Images)) {
		parts = append(parts, string(s.article.Images[address].Hash))
	}
	return topic.Sum(parts...)
}

// reading returns a new element with all that a reader of an article sees: its title, its excerpt and its body.
func reading(a *article.Article) *html.Node {
	root := a.Body()
	if a.Excerpt != "" {
		excerpt := markup.Element("p", markup.Text(a.Excerpt))
		markup.SetAttribute(excerpt, "class", "excerpt")
		root.InsertBefore(excerpt, root.FirstChild)
	}
	root.InsertBefore(markup.Element("h1", markup.Text(a.Title)), root.FirstChild)
	return root
}
