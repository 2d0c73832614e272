package ledger

import (
	"database/sql"
	"encoding/json"
	"fmt"

	"batchwright/internal/topic"
)

// Records is the part of the ledger that opening a workspace reads.
type Records struct{ *database }

// Contents is all that the ledger holds, apart from texts and history.
type Contents struct {
	Workspace string // a random name
	// LockWrites counts the writes of batch.lock. A Record saved under the present count is newer than that file.
	LockWrites int64
	Records    map[string]*topic.Record
	Disputes   []topic.Dispute
	Outdated   []Outdated
	Posts      []topic.Post
}

// Load loads every record, post and dispute. The cache may be nil.
func (l Records) Load(cache *RecordCache) (*Contents, error) {
	c, err := l.load(cache, `SELECT path, record FROM topics`)
	if err != nil {
		return nil, err
	}
	return c, l.eachRow(func(rows *sql.Rows) error {
		var stored sql.RawBytes
		if err := rows.Scan(&stored); err != nil {
			return err
		}
		var post topic.Post
		if json.Unmarshal(stored, &post) != nil {
			return fmt.Errorf("%w: a post", errDamaged)
		}
		c.Posts = append(c.Posts, post)
		return nil
	}, `SELECT post FROM posts`)
}

// LoadPaths loads the records at these paths, and every dispute.
func (l Records) LoadPaths(paths []string) (*Contents, error) {
	list, err := json.Marshal(paths)
	if err != nil {
		return nil, err
	}
	return l.load(nil, `SELECT path, record FROM topics WHERE path IN (SELECT value FROM json_each(?))`, string(list))
}

// Paths returns the path of every record.
func (l Records) Paths() (paths []string, err error) {
	err = l.eachRow(func(rows *sql.Rows) error {
		var path string
		err := rows.Scan(&path)
		paths = append(paths, path)
		return err
	}, `SELECT path FROM topics`)
	return paths, err
}

// load loads the records that a query selects, and all else but the posts.
func (l Records) load(cache *RecordCache, query string, args ...any) (*Contents, error) {
	c := &Contents{Records: map[string]*topic.Record{}}
	var outdated []byte
	row := l.db.QueryRow(`SELECT id, locks, outdated FROM workspace`)
	if err := row.Scan(&c.Workspace, &c.LockWrites, &outdated); err != nil {
		return nil, l.explain(err)
	}
	if json.Unmarshal(outdated, &c.Outdated) != nil {
		return nil, l.explain(errDamaged)
	}
	err := l.eachRow(func(rows *sql.Rows) error {
		var path string
		var record sql.RawBytes
		if err := rows.Scan(&path, &record); err != nil {
			return err
		}
		r, err := cache.decode(path, record)
		if err != nil {
			return err
		}
		c.Records[r.Path] = r
		return nil
	}, query, args...)
	if err != nil {
		return nil, err
	}
	return c, l.eachRow(func(rows *sql.Rows) error {
		var d topic.Dispute
		err := rows.Scan(&d.Card, &d.Fact, &d.Substance, &d.Quote, &d.Why, &d.Dismissed, &d.FactID)
		c.Disputes = append(c.Disputes, d)
		return err
	}, `SELECT card, fact, substance, quote, why, dismissed, fact_id FROM disputes ORDER BY card, fact`)
}
