package ledger

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
)

// StoredLock returns the hash of the last batch.lock that agreed with the ledger in full, or topic.NoText.
// A batch.lock that still has this hash need not be parsed.
func (l *Ledger) StoredLock() (h topic.Hash, err error) {
	err = l.db.QueryRow(`SELECT mirrored FROM workspace`).Scan(&h)
	return h, l.explain(err)
}

// Text returns the text with that hash, or "" if the ledger does not hold it whole.
func (l *Ledger) Text(h topic.Hash) (string, error) {
	var text string
	err := l.db.QueryRow(`SELECT body FROM texts WHERE hash = ?`, string(h)).Scan(&text)
	if errors.Is(err, sql.ErrNoRows) || err == nil && topic.Sum(text) != h {
		return "", nil
	}
	return text, l.explain(err)
}

// Texts is Text for many hashes, in one query. The result lacks those that the ledger does not hold.
func (l *Ledger) Texts(hashes []topic.Hash) (map[topic.Hash][]byte, error) {
	list, err := json.Marshal(hashes)
	if err != nil {
		return nil, err
	}
	texts := make(map[topic.Hash][]byte, len(hashes))
	err = l.eachRow(func(rows *sql.Rows) error {
		var text []byte
		err := rows.Scan(&text)
		texts[topic.SumBytes(text)] = text // a damaged text lands under a hash that nobody asks for
		return err
	}, `SELECT body FROM texts WHERE hash IN (SELECT value FROM json_each(?))`, string(list))
	return texts, err
}

const eventColumns = `run, at, path, kind, role, seat, step, outcome, detail, took,
	requests, input, cached, output, cost, before, after, notes`

func (l *Ledger) events(where string, args ...any) ([]history.Event, error) {
	var events []history.Event
	err := l.eachRow(func(rows *sql.Rows) error {
		var (
			e        history.Event
			at, took int64
			notes    sql.RawBytes
		)
		u := &e.Usage
		if err := rows.Scan(&e.Run, &at, &e.Path, &e.Kind, &e.Role, &e.Seat, &e.Step, &e.Outcome, &e.Detail, &took,
			&u.Requests, &u.Input, &u.Cached, &u.Output, &u.Cost, &e.Before, &e.After, &notes); err != nil {
			return err
		}
		if json.Unmarshal(notes, &e.Notes) != nil {
			return fmt.Errorf("%w: an event of %s", errDamaged, e.Path)
		}
		e.At = time.UnixMilli(at)
		e.Took = time.Duration(took) * time.Millisecond
		events = append(events, e)
		return nil
	}, `SELECT `+eventColumns+` FROM events WHERE `+where, args...)
	return events, err
}

// History returns a topic's events, oldest first.
func (l *Ledger) History(path string) ([]history.Event, error) {
	return l.events(`path = ? ORDER BY id`, path)
}

// RecentTurns returns up to n turns of the runs that had these agents, newest first.
func (l *Ledger) RecentTurns(implementer, reviewer string, n int) ([]history.Event, error) {
	return l.events(`kind = 'turn' AND run IN (SELECT id FROM runs WHERE implementer = ? AND reviewer = ?)
		ORDER BY id DESC LIMIT ?`,
		implementer, reviewer, n)
}

// Runs returns every run, oldest first.
func (l *Ledger) Runs() ([]history.Run, error) {
	var runs []history.Run
	err := l.eachRow(func(rows *sql.Rows) error {
		var (
			r              history.Run
			started, ended int64
		)
		u := &r.Usage
		err := rows.Scan(&r.ID, &started, &ended, &r.Stopped, &r.Sheet, &r.Implementer, &r.Reviewer, &r.Prompts, &r.Spec,
			&u.Requests, &u.Input, &u.Cached, &u.Output, &u.Cost)
		r.Started = time.UnixMilli(started)
		if ended > 0 {
			r.Ended = time.UnixMilli(ended)
		}
		runs = append(runs, r)
		return err
	}, `SELECT id, started, ended, stopped, sheet, implementer, reviewer, prompts, spec,
		requests, input, cached, output, cost FROM runs ORDER BY id`)
	return runs, err
}

// LastPublishingRun returns the last run that changed the output folder's texts, or 0.
func (l *Ledger) LastPublishingRun() (run int64, err error) {
	err = l.db.QueryRow(`SELECT run FROM events
		WHERE kind = 'verdict' AND step != 'restore' AND run > 0 AND after != before
		ORDER BY id DESC LIMIT 1`).Scan(&run)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return run, l.explain(err)
}

// An Outdated is a figure that a card has dropped, and that a page of the output still holds.
type Outdated struct {
	Path   string `json:"path"`
	Figure string `json:"figure"` // its figure.Key
	Unit   string `json:"unit,omitempty"`
	Card   string `json:"card"`
	Now    string `json:"now"`
}
