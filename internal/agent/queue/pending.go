package queue

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"batchwright/internal/agent"
)

// A pendingList holds the requests that are not submitted yet. Turns add to it, and the submitter takes from it.
// Their prompts lie in a scratch file, since thousands may wait for hours until the provider has capacity.
// No later run reads that file: a turn that was never submitted has cost nothing, and is worded anew.
type pendingList struct {
	wake     chan struct{} // tells the background goroutine of a new request
	fileName string

	mu     sync.Mutex
	bySeat map[string][]*request
	count  int       // of all seats
	latest time.Time // when the newest request was added
	file   *os.File  // nil until the first request
	end    int64     // where the next prompt goes
}

// A pendingTurn is the place of a turn in the scratch file, and the parts of it that stay in memory.
type pendingTurn struct {
	offset, size int64
	role         agent.Role
	system       string // all turns of a role share this string
}

func (p *pendingList) enqueue(req *request, t agent.Turn) (err error) {
	req.turn = &pendingTurn{role: t.Role, system: t.System}
	t.System = ""
	t.Article = "" // this and ByFile are for programs only
	t.ByFile = ""
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(t); err != nil {
		return err
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.file == nil {
		p.file, err = os.OpenFile(p.fileName, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	}
	if err == nil {
		_, err = p.file.WriteAt(encoded.Bytes(), p.end)
	}
	if err != nil {
		return fmt.Errorf("a prompt for the queue could not be saved: %w; make room on the disk, and run again", err)
	}
	req.turn.offset = p.end
	req.turn.size = int64(encoded.Len())
	p.end += req.turn.size
	p.bySeat[req.Seat] = append(p.bySeat[req.Seat], req)
	p.count++
	p.latest = req.added
	select {
	case p.wake <- struct{}{}:
	default:
	}
	return nil
}

// peek returns a seat's requests, oldest first, and when the newest request of any seat was added.
func (p *pendingList) peek(s *seat) ([]*request, time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.bySeat[s.name], p.latest
}

// turnOf returns the whole turn of a request that peek has returned.
func (p *pendingList) turnOf(req *request) (t agent.Turn, err error) {
	err = gob.NewDecoder(io.NewSectionReader(p.file, req.turn.offset, req.turn.size)).Decode(&t)
	t.System = req.turn.system
	return t, err
}

// dequeue takes out the first n requests of a seat.
func (p *pendingList) dequeue(s *seat, n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, req := range p.bySeat[s.name][:n] {
		req.turn = nil
	}
	p.bySeat[s.name] = slices.Clone(p.bySeat[s.name][n:])
	p.count -= n
	if p.count == 0 {
		p.end = 0
	}
}

// removeFile also removes one that a killed run has left.
func (p *pendingList) removeFile() error {
	if p.file != nil {
		if err := p.file.Close(); err != nil {
			return err
		}
	}
	if err := os.Remove(p.fileName); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
