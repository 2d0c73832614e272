package web

import (
	"errors"
	"net/url"
	"strings"

	"batchwright/internal/inbox"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// An Undo button's value is the kind of act that it takes back, a space, and what names that very act. All that an
// undo needs is in the workspace, so it outlasts the server.
const (
	rulingUndo        = "ruling"
	dismissalUndo     = "dismissal"
	rearrangementUndo = "rearrangement"
)

// undoOfRuling returns "" if no undo is kept.
func undoOfRuling(path string, kept topic.Hash) string {
	if kept == topic.NoText {
		return ""
	}
	return rulingUndo + " " + string(kept) + " " + path
}

func undoOfDismissals(dismissed ...topic.Dispute) string {
	value := dismissalUndo
	for _, d := range dismissed {
		value += " " + inbox.DismissalName(d)
	}
	return value
}

func undoOfRearrangement(r workspace.Rearrangement) string { return rearrangementUndo + " " + r.Name }

func (s *Server) undo(form url.Values) (reply, error) {
	kind, name, _ := strings.Cut(form.Get("ruling"), " ")
	rep := reply{did: []string{"your ruling is undone"}}
	var err error
	switch kind {
	case rulingUndo:
		kept, path, _ := strings.Cut(name, " ")
		rep.Next = s.link("/topic", "name", path)
		err = s.cache.rule(func(w *workspace.Workspace) error { return inbox.UndoRuling(w, path, topic.Hash(kept)) })
	case dismissalUndo:
		rep.Next = s.link("/inbox")
		err = s.cache.rule(func(w *workspace.Workspace) error { return inbox.UndoDismissals(w, strings.Split(name, " ")) })
	case rearrangementUndo:
		return rearrangeForms{s.cache, s.link}.undo(name)
	default:
		err = errors.New("the form names nothing to undo; load the page again")
	}
	if err != nil {
		return reply{}, err
	}
	return rep, nil
}
