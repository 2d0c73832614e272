// Package ledger stores a workspace's state in SQLite: each topic's record, its history and its
// texts. People may change the output folder at any moment, so where it differs from the ledger,
// callers go by the folder.
package ledger

import (
	"errors"
	"io/fs"
	"os"
)

// A Ledger holds the topics' records and history. It is safe for concurrent use.
type Ledger struct {
	*database
	Records Records
	Queue   Queue
	Stats   Stats

	commits chan commit // nil when it is open for reading
	stopped chan struct{}
}

func newLedger(d *database) *Ledger {
	return &Ledger{database: d, Records: Records{d}, Queue: Queue{d}, Stats: Stats{d}}
}

// Open opens the ledger for writing, and creates or migrates it as needed.
func Open(file string) (*Ledger, error) {
	d, err := connect(file, "_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_busy_timeout=10000"+
		"&_cache_size=-512&_stmt_cache_size=16")
	if err != nil {
		return nil, err
	}
	if err := d.migrate(); err != nil {
		return nil, errors.Join(d.explain(err), d.db.Close())
	}
	l := newLedger(d)
	l.commits = make(chan commit, maxGroup)
	l.stopped = make(chan struct{})
	go l.writeCommits()
	return l, nil
}

// Read opens the ledger for reading, and leaves no file behind. One that does not exist yet reads as empty.
func Read(file string) (*Ledger, error) {
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		d, err := connectReader(file)
		if err != nil {
			return nil, err
		}
		version, pending, err := d.version()
		if err == nil && len(pending) == 0 {
			return newLedger(d), nil
		}
		if err := errors.Join(d.explain(err), d.db.Close()); err != nil {
			return nil, err
		}
		if version > 0 {
			return Open(file) // an older format is migrated once, by whichever command comes first
		}
	}
	d, err := connect(file, "mode=memory")
	if err != nil {
		return nil, err
	}
	return newLedger(d), d.migrate()
}

// Close ends the ledger's use. No Commit may be under way.
func (l *Ledger) Close() error {
	if l.commits != nil {
		close(l.commits)
		<-l.stopped
	}
	return l.close()
}
