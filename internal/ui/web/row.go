package web

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"batchwright/checks"
	"batchwright/internal/inbox"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// A rowView is the editor of a topic's row, which may be new or bad.
type rowView struct {
	inbox.Row
	Seen         string
	SeenWithText topic.Hash // for a rename or a removal
	CardNames    []string
	Languages    []string
}

func rowNumber(values url.Values) int {
	number, _ := strconv.Atoi(values.Get("number")) // what is not a number means a new row
	return max(number, 0)
}

func rowPage(snap *snapshot, _ runView, query url.Values) (any, error) {
	row := inbox.ReadRow(snap.Workspace, rowNumber(query))
	v := rowView{Row: row, Seen: string(row.Version()), CardNames: snap.Cards.Names(), Languages: checks.Languages()}
	if row.Number == 0 {
		v.Row = row.With(map[string]string{"cards": query.Get("cards")})
	}
	var err error
	v.SeenWithText, err = versionWithText(snap.Workspace, row)
	return v, err
}

func (s *Server) saveRow(form url.Values) (rep reply, err error) {
	values := map[string]string{}
	for key := range form {
		if column, isCell := strings.CutPrefix(key, "cell "); isCell {
			values[column] = strings.TrimSpace(textArea(form, key))
		}
	}
	s.cache.invalidate() // the row is compared with the sheet as it is this moment, even during a run
	err = s.withSnapshot(func(snap *snapshot) error {
		row := inbox.ReadRow(snap.Workspace, rowNumber(form))
		if row.Number != 0 && row.Version() != seenIn(form) {
			rep = conflictReply(row.Text(), row.With(values).Text(), row.Version())
			return errors.New("the row changed in the sheet meanwhile, and stays as it is there")
		}
		path, err := inbox.SaveRow(snap.Workspace, row, values)
		if err != nil {
			return explainClash(snap, err)
		}
		rep = reply{did: []string{"Saved the topic " + values["title"]}, Next: s.link("/topic", "name", path)}
		if row.Topic == nil {
			rep.Next = s.link("/") // where a run is started, and any other bad row is listed
		}
		return nil
	})
	return rep, err
}

var clashInProblem = regexp.MustCompile(`is also that of row (\d+);`)

// explainClash names the other topic by its title, if a row was refused for having that topic's file.
func explainClash(snap *snapshot, err error) error {
	match := clashInProblem.FindStringSubmatch(err.Error())
	if match == nil {
		return err
	}
	for _, t := range snap.Topics {
		if strconv.Itoa(t.Row.Row) == match[1] {
			return fmt.Errorf("the topic “%s” has the file %s already; give this one another title or slug",
				t.Row.Title, t.Path)
		}
	}
	return err
}

func (s *Server) dismissGap(form url.Values) (reply, error) {
	fact := form.Get("fact")
	if fact == "" { // which would stand for all of the topic's gaps
		return reply{}, errors.New("the form names no gap; load the page again")
	}
	err := s.cache.rule(func(w *workspace.Workspace) error {
		topics, err := w.Find(form.Get("topic"))
		if err == nil {
			_, err = inbox.DismissGaps(w, topics, fact)
		}
		return err
	})
	if err != nil {
		return reply{}, err
	}
	return reply{did: []string{"the article does without that fact"}}, nil
}
