package web

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"batchwright/internal/sources"
	"batchwright/internal/text/words"
	"batchwright/internal/topic/history"
	"batchwright/internal/workspace"
)

// extractForms are the forms that propose a card from a document.
type extractForms struct {
	load    func() (workspace.Source, error)
	link    linker
	serving context.Context
}

type extractView struct {
	Card      string
	CardNames []string
}

func extractPage(snap *snapshot, _ runView, query url.Values) (any, error) {
	return extractView{query.Get("card"), snap.Cards.Names()}, nil
}

// withExtraction reads the source that a form names, and words the requests for its facts.
// Like the command, it needs no sheet.
func (f extractForms) withExtraction(
	form url.Values, access workspace.Access, do func(*sources.Extraction, *sources.Result) error,
) error {
	src, err := f.load()
	if err != nil {
		return err
	}
	return workspace.UseCards(src, access, func(w *workspace.Workspace) error {
		source, err := sourceIn(w.Inputs, form)
		if err != nil {
			return err
		}
		extraction, err := sources.NewExtraction(f.serving, w, source, cardNameIn(form))
		if err != nil {
			return err
		}
		preview, err := extraction.Preview() // so that a card that cannot take the facts costs nothing
		if err != nil {
			return err
		}
		return do(extraction, preview)
	})
}

// sourceIn returns the web address in a form, or else the file in which it has kept the form's document.
func sourceIn(in *workspace.Inputs, form url.Values) (string, error) {
	address := strings.TrimSpace(form.Get("address"))
	switch {
	case form.Has("document") == (address != ""):
		return "", errors.New("choose a document or give a web address, and not both")
	case address != "" && !sources.IsAddress(address):
		return "", errors.New("a web address begins with https:// or http://")
	case address != "":
		return address, nil
	}
	content, err := base64.StdEncoding.DecodeString(form.Get("document"))
	if err != nil {
		return "", errors.New("the document did not arrive whole; choose it again")
	}
	return sources.KeepDocument(in.Config, form.Get("document name"), content)
}

func (f extractForms) estimate(form url.Values) (rep reply, err error) {
	err = f.withExtraction(form, workspace.Reading, func(_ *sources.Extraction, preview *sources.Result) error {
		rep = reply{template: "extraction", data: preview, Stay: true}
		return nil
	})
	return rep, err
}

// extract pays for the requests that the estimate counted, and leads on to the proposal.
func (f extractForms) extract(form url.Values) (rep reply, err error) {
	err = f.withExtraction(form, workspace.Writing, func(extraction *sources.Extraction, preview *sources.Result) error {
		agreed, err := strconv.Atoi(form.Get("tokens"))
		if err != nil || preview.Estimate.Tokens() > agreed {
			rep = reply{template: "extraction", data: preview}
			return errors.New("the source has changed since that estimate, so nothing was spent; here is the new one")
		}
		spending, err := extraction.Buy(f.serving, func(int, int) {}) // the page waits for the whole proposal
		if err != nil {
			return err
		}
		result, err := extraction.Propose(spending)
		if err == nil {
			rep, err = f.extractionReply(result)
		}
		return err
	})
	return rep, err
}

func (f extractForms) extractionReply(r *sources.Result) (reply, error) {
	switch {
	case r.Stopped != history.NotStopped:
		return reply{}, fmt.Errorf("it stopped early (%s): %s; another try pays only for what is missing",
			r.Stopped, r.Cause)
	case r.Proposal == "" && len(r.Unanswered) > 0:
		return reply{}, fmt.Errorf("the model gave no usable reply for %s", words.Some(r.Unanswered, 1))
	case r.Proposal == "" && r.Found == 0:
		return reply{}, errors.New("no fact was found in the source, so nothing is proposed")
	case r.Proposal == "":
		return reply{did: []string{"the card already has what the source says"}, Next: f.link("/card", "name", r.Card)}, nil
	}
	rep := reply{Next: f.link("/proposal", "name", r.Card)}
	if len(r.Dropped) > 0 {
		rep.did = append(rep.did, fmt.Sprintf("Facts that the source does not bear out were dropped: %d", len(r.Dropped)))
	}
	if len(r.Unanswered) > 0 {
		rep.did = append(rep.did, "the model gave no usable reply for "+words.Some(r.Unanswered, 1))
	}
	if len(r.BlankPages) > 0 {
		rep.did = append(rep.did, "Pages with no text, which may be scans: "+strings.Trim(fmt.Sprint(r.BlankPages), "[]"))
	}
	return rep, nil
}
