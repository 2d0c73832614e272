package web

import (
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"

	"batchwright/batch"
	"batchwright/internal/report"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
)

// A layout is what every page has around its own view.
type layout struct {
	Page      string
	Language  string
	Workspace string
	Storage   topic.Hash // keeps what is typed in one workspace from another that gets the same port
	Problems  int        // in the sheet and the cards
	Waiting   int        // in the inbox
	Run       runView
	Version   topic.Hash // changes whenever the page would
	Body      template.HTML
}

// A runView is the run under way, or else the last one.
type runView struct {
	runState
	Ours   bool // it was started from a page, so it can be stopped there
	Last   history.Run
	Latest []history.Event
}

// A view gathers what one page shows. It may use the snapshot's ledger.
type view func(snap *snapshot, run runView, query url.Values) (any, error)

// A notFound is the error of an address that names no topic or card.
type notFound struct{ error }

// currentState returns the workspace and its run. It reads the run first, so that a page never shows
// a finished run beside an audit from before its end.
func (s *Server) currentState() (*snapshot, runView, error) {
	run := runView{runState: s.runner.status()}
	activity, err := report.LastActivity(s.cache.config())
	run.Ours = run.Running
	run.Last = activity.Run
	run.Latest = activity.Latest
	if run.Last.Started.After(run.ended) {
		run.Problem = "" // the problem was an earlier run's; a later one was started from a terminal
	}
	if activity.Live && !run.Ours {
		progress := batch.Progress{Done: activity.Done, Failed: activity.Failed, Usage: activity.Run.Usage}
		run.runState = runState{Running: true, Progress: progress}
	}
	return s.cache.current(run.Running), run, err
}

// page serves a view in the layout. A page that asks again with its version gets nothing until that has changed.
func (s *Server) page(name string, buildView view) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		snap, run, err := s.currentState()
		lang := s.languages.pick(r)
		f := layout{
			Language:  lang.tag.String(),
			Storage:   topic.Sum(snap.src.Config.Dir),
			Problems:  len(snap.problems),
			Page:      name,
			Workspace: filepath.Base(snap.src.Config.Dir),
			Waiting:   len(snap.inbox),
			Run:       run,
			Version:   snap.version(run),
		}
		if r.Header.Get("X-Version") == string(f.Version) {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		var body string
		if err == nil {
			err = snap.withLedger(func() error {
				data, err := buildView(snap, run, r.URL.Query())
				if err == nil {
					body, err = lang.fragment(name, data)
				}
				return err
			})
		}
		status := http.StatusOK
		if err != nil {
			status = http.StatusInternalServerError
			if errors.As(err, new(notFound)) {
				status = http.StatusNotFound
			}
			f.Page = "error"
			body, _ = lang.fragment(f.Page, err.Error()) // this template only prints a string, so it cannot fail
		}
		f.Body = template.HTML(body)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		// The status is sent, so a failed write cannot be reported.
		_ = lang.templates.ExecuteTemplate(w, "layout", f)
	})
}

// version changes whenever a page would.
func (snap *snapshot) version(run runView) topic.Hash {
	if snap.err != nil { // a workspace that cannot be opened is tried again at each request
		return topic.Sum(snap.err.Error())
	}
	return topic.Sum(fmt.Sprint(snap.at.UnixNano(), run))
}

// A paged is one page of a long list.
type paged[T any] struct {
	Items           []T
	From, To, Total int    // counted from 1
	Prev, Next      string // the pages' numbers, or ""
}

func pageOf[T any](items []T, number, size int) paged[T] {
	last := max((len(items)+size-1)/size, 1)
	number = min(max(number, 1), last)
	p := paged[T]{From: (number-1)*size + 1, To: min(number*size, len(items)), Total: len(items)}
	p.Items = items[p.From-1 : p.To]
	if number > 1 {
		p.Prev = strconv.Itoa(number - 1)
	}
	if number < last {
		p.Next = strconv.Itoa(number + 1)
	}
	return p
}

func pageNumber(query url.Values) int {
	n, _ := strconv.Atoi(query.Get("page")) // what is not a number means the first page
	return n
}
