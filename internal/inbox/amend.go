package inbox

import (
	"errors"
	"fmt"

	"batchwright/factcards"
	"batchwright/internal/input/amend"
	"batchwright/internal/text/chars"
	"batchwright/internal/workspace"
)

// An Amendment adds to the inputs what a person would otherwise say about one article after another.
// Any of its parts may be set. The command line calls it a rule.
type Amendment struct {
	Wrong  string // a claim for a card's wrong list
	Card   string // that card, unless the topic has just one
	Banned string // a phrase for checks.banned
	Spec   string // a line for the house spec
}

func (a Amendment) empty() bool { return chars.OneLine(a.Wrong+a.Banned+a.Spec) == "" }

// An addition is one part of an Amendment, as a change to one file.
type addition struct {
	file  string
	what  string
	apply func(text string) (string, error)

	old     InputFile
	newText string
}

// amendInputs changes the files, and says what it did. The topic may be nil.
func amendInputs(w *workspace.Workspace, a Amendment, t *workspace.Topic) (did []string, err error) {
	additions, err := additionsOf(w, a, t)
	if err != nil {
		return nil, err
	}
	for _, add := range additions { // all are worked out before any is written
		add.old, err = readInput(add.file)
		if err == nil {
			add.newText, err = add.apply(add.old.Text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.Display(add.file), err)
		}
	}
	r, err := newRecorder(w) // it stores the cards as they are, so that a reviewer can be told what changed
	if err != nil {
		return nil, err
	}
	path := ""
	if t != nil {
		path = t.Path
	}
	for _, add := range additions {
		name := w.Display(add.file)
		if add.newText == add.old.Text {
			did = append(did, fmt.Sprintf("%s already has %s", name, add.what))
			continue
		}
		if err := add.old.replace(add.newText); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w; try again", name, err), r.commit())
		}
		r.log(path, ActAmend, name+": "+add.what)
		did = append(did, fmt.Sprintf("Added %s to %s", add.what, name))
	}
	return did, r.commit()
}

func additionsOf(w *workspace.Workspace, a Amendment, t *workspace.Topic) ([]*addition, error) {
	var all []*addition
	if claim := chars.OneLine(a.Wrong); claim != "" {
		if a.Card == "" && t != nil && len(t.CardNames) == 1 {
			a.Card = t.CardNames[0]
		}
		if a.Card == "" {
			return nil, errors.New("a wrong claim stands on one card; name it with --card")
		}
		card, err := w.Cards.Card(a.Card)
		if err != nil {
			return nil, err
		}
		all = append(all, &addition{
			file:  card.File,
			what:  fmt.Sprintf("the wrong claim “%s”", claim),
			apply: func(text string) (string, error) { return factcards.AddWrong(text, claim) },
		})
	}
	if phrase := chars.OneLine(a.Banned); phrase != "" {
		all = append(all, &addition{
			file:  w.Config.File,
			what:  fmt.Sprintf("the banned phrase “%s”", phrase),
			apply: func(text string) (string, error) { return amend.AddBanned(text, phrase) },
		})
	}
	if line := chars.OneLine(a.Spec); line != "" {
		all = append(all, &addition{
			file:  w.Config.Spec,
			what:  fmt.Sprintf("the line “%s”", line),
			apply: func(text string) (string, error) { return amend.AddItem(text, line), nil },
		})
	}
	return all, nil
}
