package web

import (
	"errors"
	"fmt"
	"net/url"

	"batchwright/internal/inbox"
	"batchwright/internal/text/words"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

func (s *Server) applyRuling(form url.Values) (reply, error) {
	ruling := inbox.Ruling{
		Act:     inbox.Act(form.Get("act")),
		Topic:   form.Get("topic"),
		Note:    textArea(form, "note"),
		Text:    textArea(form, "text"),
		Seen:    seenIn(form),
		Careful: true,
		Vouched: topic.Hash(form.Get("vouched")),
		Amendment: inbox.Amendment{
			Wrong:  form.Get("wrong"),
			Card:   form.Get("card"),
			Banned: form.Get("ban"),
			Spec:   form.Get("spec"),
		},
	}
	switch {
	case ruling.Act == inbox.ActDismiss:
		return s.dismiss(form.Get("card"), ruling.Seen)
	case ruling.Act == inbox.ActAmend:
		ruling.Seen = topic.NoText // a rule holds for every text
	case ruling.Seen == topic.NoText:
		return reply{}, errors.New("a ruling must name the text that was read; load the page again")
	}
	var done *inbox.Result
	var undo string
	err := s.cache.rule(func(w *workspace.Workspace) (err error) {
		done, err = inbox.Apply(w, ruling)
		if err != nil || done.Undo == nil {
			return err
		}
		name, err := done.Undo.Keep(w)
		if err != nil {
			return fmt.Errorf("the ruling is made, and cannot be undone: %w", err)
		}
		undo = undoOfRuling(done.Undo.Path, name)
		return nil
	})
	if err != nil {
		return explainRefusal(ruling, err), err
	}
	rep := reply{did: done.Did, Undo: undo}
	if done.Stale > 0 {
		rep.did = append(rep.did, fmt.Sprintf("That makes %s stale", words.Count(done.Stale, "article")))
	}
	return rep, nil
}

type refusedEditView struct {
	*inbox.RefusedEdit
	Seen topic.Hash
}

// explainRefusal shows what stands in the way of an edit, and the way on.
func explainRefusal(ruling inbox.Ruling, err error) reply {
	if refused, ok := errors.AsType[*inbox.RefusedEdit](err); ok {
		return reply{template: "refused-edit", data: refusedEditView{refused, ruling.Seen}}
	}
	outdated, ok := errors.AsType[*inbox.Outdated](err)
	if ok && ruling.Act == inbox.ActEdit {
		return conflictReply(outdated.Now.Text, ruling.Text, outdated.Now.Version)
	}
	return reply{}
}

// disputeVersion changes when a doubt about the card is raised or ends.
func disputeVersion(w *workspace.Workspace, card string) topic.Hash {
	facts := []string{card}
	for _, d := range w.Store.Disputes.Open(card) {
		facts = append(facts, d.Fact)
	}
	return topic.Sum(facts...)
}

func (s *Server) dismiss(card string, seen topic.Hash) (rep reply, err error) {
	err = s.cache.rule(func(w *workspace.Workspace) error {
		if seen != disputeVersion(w, card) {
			return errors.New("the dispute has changed since you read it, so nothing was ruled; read it again")
		}
		dismissed, err := inbox.Dismiss(w, card)
		if err == nil {
			rep.did = []string{"the card stands, and the next run publishes the drafts that it held back"}
			rep.Undo = undoOfDismissals(dismissed...)
		}
		return err
	})
	return rep, err
}
