package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"batchwright/internal/deliver"
	"batchwright/internal/deliver/wordpress"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

func deliverPage(snap *snapshot, _ runView, _ url.Values) (any, error) {
	return snap.Config.Destinations, nil
}

// A deliveryView is what a delivery would do, or has done.
type deliveryView struct {
	*deliver.Report
	Changes []deliver.Entry
	Noted   []deliver.Entry // those with notes, even if they are skipped
	Version topic.Hash      // of the articles, and of what the sites hold
}

// Behind counts the posts that are on the site, and do not hold what they should.
func (v *deliveryView) Behind() int { return v.OnSite - v.Delivered }

func runDelivery(ctx context.Context, w *workspace.Workspace, options deliver.Options) (*deliveryView, error) {
	if len(w.Config.Destinations) == 0 {
		return nil, errors.New("config.yaml has no destinations")
	}
	options.Connect = wordpress.Connect
	options.Progress = func(string, int) {} // the page waits for the whole report
	report, err := deliver.Run(ctx, w, options)
	if err != nil {
		return nil, err
	}
	state, err := json.Marshal(report)
	parts := []string{string(state)}
	for _, t := range w.Topics {
		parts = append(parts, string(t.File.Hash))
	}
	v := &deliveryView{Report: report, Version: topic.Sum(parts...)}
	for _, entry := range report.Posts {
		if entry.Action != deliver.Skip {
			v.Changes = append(v.Changes, entry)
		}
		if len(entry.Notes) > 0 {
			v.Noted = append(v.Noted, entry)
		}
	}
	return v, err
}

func (s *Server) planDelivery(url.Values) (rep reply, err error) {
	err = s.cache.use(workspace.Reading, func(w *workspace.Workspace) error {
		plan, err := runDelivery(s.serving, w, deliver.Options{DryRun: true})
		if err == nil {
			rep = reply{template: "delivery", data: plan, Stay: true}
		}
		return err
	})
	return rep, err
}

// deliver carries out the plan that the person saw, or their choice about one of its problems.
func (s *Server) deliver(form url.Values) (rep reply, err error) {
	var options deliver.Options
	if choice, name, chosen := strings.Cut(form.Get("choice"), ":"); chosen {
		options = deliver.Options{Choice: deliver.Action(choice), Names: []string{name}}
	}
	err = s.cache.use(workspace.Writing, func(w *workspace.Workspace) error {
		plan, err := runDelivery(s.serving, w, deliver.Options{DryRun: true})
		if err != nil {
			return err
		}
		if plan.Version != seenIn(form) {
			rep = reply{template: "delivery", data: plan}
			return errors.New("the articles or the site have changed since that plan, " +
				"so nothing was sent; here is the new one")
		}
		done, err := runDelivery(s.serving, w, options)
		if err == nil {
			rep = reply{template: "delivery", data: done, Stay: true}
		}
		return err
	})
	return rep, err
}

// A deliveryChoice is one of a problem's options, which are worded as a command and what it does.
type deliveryChoice struct{ Action, Does string }

func choiceOf(option string) deliveryChoice {
	flag, rest, _ := strings.Cut(strings.TrimPrefix(option, "batch deliver --"), " ")
	_, does, _ := strings.Cut(rest, "   ")
	return deliveryChoice{strings.ReplaceAll(flag, "-", " "), does}
}
