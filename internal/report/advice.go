package report

import (
	"fmt"
	"slices"

	"batchwright/checks"
	"batchwright/internal/inputcheck"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// This file finds what a person should see to, although it fails no audit.

func (r *Report) addWarnings(w *workspace.Workspace) error {
	r.Warnings = inputcheck.Warnings(w.Inputs, w.Topics)
	if !w.Site.LeavesFileLinksDead() {
		return nil
	}
	for _, t := range w.Topics {
		if !t.OnDisk() || t.Published == nil || len(t.Seen.Links) == 0 {
			continue
		}
		text, err := w.Output.Article(t)
		if err != nil {
			return err
		}
		if checks.LinksToFile(text) {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s: its links to .md files will be dead on the site that Hugo "+
				`builds; set useEmbedded = "always" under [markup.goldmark.renderHooks.link] in Hugo's settings`,
				w.Output.Display(t.Path)))
			break // one setting mends them all
		}
	}
	return nil
}

// undelivered names the fit articles that some destination has not been sent as they stand. It asks no site.
func undelivered(w *workspace.Workspace) []string {
	type place struct{ site, path string }
	posts := map[place][]topic.Post{}
	for _, post := range w.Store.Posts.All() {
		at := place{post.Site, post.Path}
		posts[at] = append(posts[at], post)
	}
	return workspace.Names(workspace.Filter(w.Topics, func(t *workspace.Topic) bool {
		// A person's choice about a post is for the next delivery to judge.
		isSettled := func(p topic.Post) bool { return p.Form == t.Seen.Form || p.Kept != "" || p.TakenDown }
		for _, destination := range w.Config.Destinations {
			if t.Fit() && !slices.ContainsFunc(posts[place{destination.Name(), t.Path}], isSettled) {
				return true
			}
		}
		return false
	}))
}
