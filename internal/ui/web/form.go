package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// A reply tells the page's script what came of a form. After an error the form stays as it was typed.
type reply struct {
	Error   string     `json:"error,omitempty"`
	Message string     `json:"message,omitempty"` // shown on the next page
	Undo    string     `json:"undo,omitempty"`    // names what was done, for /undo
	Next    string     `json:"next,omitempty"`    // the next page, where the form does not name one
	HTML    string     `json:"html,omitempty"`    // for the form's data-slot element
	Stay    bool       `json:"stay,omitempty"`    // the form was answered, and nothing has changed
	Seen    topic.Hash `json:"seen,omitempty"`    // of the form's own text, if that was saved in spite of the Error

	// These are put into the reader's language, as Message and HTML.
	did      []string
	template string
	data     any
}

type handler func(form url.Values) (reply, error)

// formHandler serves a form.
func (s *Server) formHandler(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lang := s.languages.pick(r)
		var rep reply
		err := r.ParseForm()
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			err = errors.New("the form is over 48 MB; shorten its text, or choose a smaller document")
		}
		if err == nil {
			rep, err = handle(r.PostForm)
		}
		if rep.template != "" {
			var renderErr error
			rep.HTML, renderErr = lang.fragment(rep.template, rep.data)
			err = errors.Join(err, renderErr)
		}
		for _, did := range rep.did {
			rep.Message = strings.TrimSpace(rep.Message + " " + lang.message(did) + lang.translate("."))
		}
		w.Header().Set("Content-Type", "application/json")
		if err != nil {
			rep.Error = lang.message(err.Error())
			w.WriteHeader(http.StatusConflict)
		}
		_ = json.NewEncoder(w).Encode(rep) // this fails only if the browser has gone, and then nobody can be told
	})
}

// changeHandler serves a form that changes something. It keeps the server from ending meanwhile,
// and has the next page open the workspace again.
func (s *Server) changeHandler(handle handler) http.Handler {
	return s.formHandler(func(form url.Values) (reply, error) {
		release, err := s.runner.hold()
		if err != nil {
			return reply{}, err
		}
		defer release()
		s.changing.Lock()
		defer s.changing.Unlock()
		defer s.cache.invalidate()
		rep, err := handle(form)
		if errors.Is(err, workspace.ErrBusy) && s.runner.status().Running {
			err = errors.New("a run is at work; try again when it has ended, or stop it first")
		}
		return rep, err
	})
}

var errMendFirst = errors.New("nothing was changed, since a row or a card must be mended first; the Overview lists them")

// needingEveryRow words the refusal of a form that cannot be carried out while any row or card is bad.
func (c *cache) needingEveryRow(handle handler) handler {
	return func(form url.Values) (reply, error) {
		rep, err := handle(form)
		if err != nil && len(c.current(false).problems) > 0 {
			return reply{}, errMendFirst
		}
		return rep, err
	}
}

// withSnapshot is for a form that needs no lock on the workspace.
func (s *Server) withSnapshot(do func(*snapshot) error) error {
	snap, _, _ := s.currentState() // the error is about the run's progress, which these forms do not need
	return snap.withLedger(func() error { return do(snap) })
}

// textArea returns a text area's text; browsers send every line end as CRLF.
func textArea(form url.Values, key string) string {
	return strings.ReplaceAll(form.Get(key), "\r\n", "\n")
}

// seenIn returns the version that a form was made for. The button of a conflict names a later one, under "over",
// so only a person who was shown both versions can replace the other.
func seenIn(form url.Values) topic.Hash {
	return topic.Hash(cmp.Or(form.Get("over"), form.Get("seen")))
}

// A conflictView shows a typed text beside the one that took its place meanwhile.
type conflictView struct {
	Theirs string
	Diff   []diffLine // from theirs to the typed one
	Over   topic.Hash
}

func conflictReply(theirs, typed string, version topic.Hash) reply {
	return reply{template: "conflict", data: conflictView{theirs, diffOf(theirs, typed), version}}
}
