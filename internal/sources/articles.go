package sources

import (
	"slices"
	"strings"

	"batchwright/internal/report"
	"batchwright/internal/sources/document"
	"batchwright/internal/workspace"
)

// A Sentence is a sentence of an article that rests on a changed fact.
type Sentence struct {
	Topic string `json:"topic"`
	File  string `json:"file"`
	Line  int    `json:"line"`
	Text  string `json:"text"` // as the file has it, so that a person can search for it
}

// AddArticles notes the articles and the sentences that rest on each changed fact, in all the workspace's sheets.
func (r *Report) AddArticles(w *workspace.Workspace) error {
	done := map[string]bool{} // by path, since two sheets may have the same topic
	if err := r.addSheet(w, done); err != nil {
		return err
	}
	for _, name := range w.Sheets.Others() {
		other, err := w.WithSheet(name)
		if err != nil {
			return err
		}
		if err := r.addSheet(other, done); err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) addSheet(w *workspace.Workspace, done map[string]bool) error {
	for _, t := range w.Topics {
		if done[t.Path] {
			continue
		}
		var trace *report.Trace
		var article string
		for i := range r.Changed {
			changed := &r.Changed[i]
			if !slices.Contains(t.CardNames, changed.Card) || t.Published == nil || !t.OnDisk() {
				continue
			}
			if trace == nil {
				var err error
				trace, err = report.TraceOf(w, t)
				if err != nil {
					return err
				}
				article, err = w.Output.Article(t)
				if err != nil {
					return err
				}
			}
			done[t.Path] = true
			changed.add(trace, article)
		}
	}
	return nil
}

// add notes an article if it cites the fact. One for which no reviewer cited any fact rests on its whole cards.
func (c *Changed) add(trace *report.Trace, article string) {
	rests := trace.Source != report.ByReviewer
	for _, s := range trace.Sentences {
		if !slices.ContainsFunc(s.Facts, func(f report.Fact) bool { return f.Card == c.Card && f.ID == c.id }) {
			continue
		}
		rests = true
		if s.Span.End <= len(article) { // the file may have been saved since it was traced
			s.Text = document.OneLine(s.Span.Of(article))
		}
		text := strings.Clone(s.Text) // or it would keep the whole article in memory
		c.Sentences = append(c.Sentences, Sentence{Topic: trace.Slug, File: trace.File, Line: s.Line, Text: text})
	}
	if rests && !c.listed[trace.Slug] { // rows with different paths may share a slug
		if c.listed == nil {
			c.listed = map[string]bool{}
		}
		c.listed[trace.Slug] = true
		c.Topics = append(c.Topics, trace.Slug)
	}
}
