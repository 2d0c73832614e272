package web

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"batchwright/factcards"
	"batchwright/internal/inbox"
	"batchwright/internal/inputcheck"
	"batchwright/internal/plan"
	"batchwright/internal/report"
	"batchwright/internal/topic"
)

// A cardView is the editor of a card, which may be new or broken.
type cardView struct {
	report.Card
	Input  inbox.InputFile
	Panel  *cardPanel // nil unless the card is sound
	Impact impactView
	Line   string // to select
	Quotes bool   // some fact has a quotation
	Gap    string // the fact that the person came to add
}

// An impactView is what saving a text as a card would do.
type impactView struct {
	plan.Impact
	Diff     []diffLine
	Articles []articleDiff
	NewFacts int   // of a card that is new or was broken
	Problem  error // why the text is no card
	After    int64 // the last run

	Warnings  []string
	Overtaken bool // the card was saved elsewhere after the editor was opened
}

type articleDiff struct {
	Topic string
	Diff  []diffLine
}

func card(snap *snapshot, run runView, query url.Values) (any, error) {
	v := cardView{Line: query.Get("line"), Gap: query.Get("gap")}
	v.Name = query.Get("name")
	if v.Name == "" {
		return v, nil
	}
	if card, err := snap.Cards.Card(v.Name); err == nil {
		v.Name = card.Name
		v.Quotes = slices.ContainsFunc(card.Facts, func(f factcards.Fact) bool { return len(f.Quotations) > 0 })
		v.Panel = new(newCardPanel(snap, card))
	}
	reports := snap.cards()
	if at := slices.IndexFunc(reports, func(c report.Card) bool { return c.Name == v.Name }); at >= 0 {
		v.Card = reports[at]
	}
	var err error
	v.Input, err = inbox.ReadCard(snap.Workspace, v.Name)
	if err != nil && snap.Cards.File(v.Name) == "" {
		return nil, notFound{err}
	}
	if v.Input.Hash != "" {
		v.Impact = impactOf(snap, v.Name, v.Input.Text)
	}
	v.Impact.After = run.Last.ID
	return v, err
}

func impactOf(snap *snapshot, name, text string) (v impactView) {
	card, unsound := snap.Cards.Card(name)
	file := name + ".md"
	if unsound == nil {
		file = card.File
	}
	edited, err := factcards.Parse(name, file, text)
	if err != nil {
		return impactView{Problem: err}
	}
	v.Warnings = inputcheck.CardWarnings(snap.Inputs, edited)
	if unsound != nil { // no verdict can be held against a card that is new or broken
		v.NewFacts = len(edited.Facts)
		return v
	}
	impact, err := plan.PreviewCard(snap.Workspace, card, text)
	if err != nil {
		return impactView{Problem: err}
	}
	v.Impact = *impact
	for _, c := range v.Changes[:min(len(v.Changes), maxDiffLines)] {
		v.Diff = append(v.Diff, slices.DeleteFunc(replaced(c.From, c.To), diffLine.isEmpty)...)
	}
	for _, c := range v.Corrections {
		v.Articles = append(v.Articles, articleDiff{c.Topic, diffOf(c.Before, c.After)})
	}
	return v
}

func cardNameIn(form url.Values) string {
	return strings.TrimSuffix(strings.TrimSpace(form.Get("card")), ".md")
}

// refuseTakenName keeps the form for a new card from being taken for an edit of another that has its name.
func refuseTakenName(snap *snapshot, form url.Values) error {
	if !form.Has("new") {
		return nil
	}
	other, err := inbox.ReadCard(snap.Workspace, cardNameIn(form)) // saving reports any error
	if err == nil && other.Hash != topic.NoText && other.Text != textArea(form, "text") {
		return fmt.Errorf("a card named %s exists already; choose another name", cardNameIn(form))
	}
	return nil
}

func (s *Server) previewCard(form url.Values) (rep reply, err error) {
	snap, run, err := s.currentState()
	if err != nil {
		return rep, err
	}
	err = snap.withLedger(func() error {
		impact := impactOf(snap, cardNameIn(form), textArea(form, "text"))
		if err := refuseTakenName(snap, form); err != nil {
			impact = impactView{Problem: err}
		}
		onDisk, err := inbox.ReadCard(snap.Workspace, cardNameIn(form)) // saving reports any error
		impact.Overtaken = err == nil && !form.Has("new") && onDisk.Hash != seenIn(form)
		impact.After = run.Last.ID
		rep = reply{template: "impact", data: impact}
		return nil
	})
	return rep, err
}

// saveCard saves the editor's text and, if the form agrees to an estimate, reruns the topics on the card.
func (s *Server) saveCard(form url.Values) (rep reply, err error) {
	name := cardNameIn(form)
	text := textArea(form, "text")
	err = s.withSnapshot(func(snap *snapshot) error {
		if err := refuseTakenName(snap, form); err != nil {
			return err
		}
		rep.Seen, err = inbox.SaveCard(snap.Workspace, name, text, seenIn(form))
		return err
	})
	if conflict, ok := errors.AsType[*inbox.Conflict](err); ok {
		return conflictReply(conflict.Theirs.Text, text, conflict.Theirs.Hash), err
	}
	if err != nil {
		return rep, err
	}
	rep.did = []string{"Saved the card " + name}
	rep.Next = s.link("/card", "name", name)
	if !form.Has("paid") {
		return rep, nil
	}
	started, err := s.run(form)
	if err != nil {
		return rep, fmt.Errorf("the card is saved, but no run started; %w", err)
	}
	rep.Next = started.Next
	return rep, nil
}
