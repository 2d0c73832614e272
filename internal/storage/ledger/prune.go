package ledger

import (
	"database/sql"
	"errors"
	"time"

	"batchwright/internal/topic"
)

// Prune forgets the events before a time, and every text that is then needed neither by an event
// nor by a verdict or a draft. Verdicts, drafts, restoring, rollback and the runs' totals are unaffected.
func (l *Ledger) Prune(before time.Time) (events, texts int64, err error) {
	err = l.transact(func(tx *sql.Tx) error {
		s := &script{tx: tx}
		countDeleted := func(n *int64) {
			if s.err == nil {
				s.err = tx.QueryRow(`SELECT changes()`).Scan(n)
			}
		}
		s.exec(`DELETE FROM events WHERE at < ?`, before.UnixMilli())
		countDeleted(&events)
		s.exec(`CREATE TEMP TABLE needed (hash TEXT PRIMARY KEY) WITHOUT ROWID`)
		s.exec(`INSERT OR IGNORE INTO needed SELECT before FROM events UNION ALL SELECT after FROM events`)
		s.keepTextsOf(`SELECT path, record FROM topics`)
		// An earlier text may come back. It is then compared with a person's edits of it, and its cards with today's.
		s.keepTextsOf(`SELECT path, '{"published":' || verdict || '}' FROM verdicts`)
		s.exec(`DELETE FROM texts WHERE hash NOT IN (SELECT hash FROM needed)`)
		countDeleted(&texts)
		s.exec(`DROP TABLE needed`)
		return s.err
	})
	if err == nil {
		_, err = l.db.Exec(`VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
	}
	return events, texts, l.explain(err)
}

// keepTextsOf enters the texts of the records that a query selects in the table needed.
func (s *script) keepTextsOf(query string) {
	if s.err != nil {
		return
	}
	rows, err := s.tx.Query(query)
	if err != nil {
		s.err = err
		return
	}
	for s.err == nil && rows.Next() {
		var path string
		var stored []byte
		var record *topic.Record
		s.err = rows.Scan(&path, &stored)
		if s.err == nil {
			record, s.err = decodeRecord(path, stored)
		}
		if s.err == nil {
			s.exec(`INSERT OR IGNORE INTO needed SELECT value FROM json_each(?)`, s.json(textsOf(record)))
		}
	}
	s.err = errors.Join(s.err, rows.Err(), rows.Close())
}

// textsOf lists the articles and the cards' substances that the record refers to.
func textsOf(r *topic.Record) []topic.Hash {
	hashes := []topic.Hash{}
	add := func(b topic.Basis, texts ...topic.Hash) {
		hashes = append(hashes, texts...)
		hashes = append(hashes, b.Original)
		for _, substance := range b.Substances() {
			hashes = append(hashes, substance)
		}
	}
	if p := r.Published; p != nil {
		add(p.Basis, p.Text, p.Evidence)
	}
	if a := r.Approvals.Last(); a != nil {
		hashes = append(hashes, a.Text)
	}
	if r.Seen != nil {
		hashes = append(hashes, r.Seen.Text)
	}
	if u := r.Undo; u != nil && u.Published != nil {
		add(u.Published.Basis, u.Before, u.Published.Text, u.Published.Evidence)
	}
	if d := r.Draft; d != nil {
		add(d.Since, d.Text, d.Base, d.PersonsText, d.BeforeHand, d.Evidence)
	}
	return hashes
}

// Size is the bytes that the ledger's pages take.
func (l *Ledger) Size() (bytes int64, err error) {
	err = l.db.QueryRow(`SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`).Scan(&bytes)
	return bytes, l.explain(err)
}
