package llm

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

// A run may have a thousand streams open, and nearly all of them are waiting. So a stream waits with a small buffer
// of its own. Once a read has filled that, it borrows a large one, which saves system calls while much is arriving.
const (
	smallBuffer = 1 << 10
	largeBuffer = 32 << 10
)

var largeBuffers = sync.Pool{New: func() any { return new([largeBuffer]byte) }}

// A lineReader splits a response's body into lines. Call release when it is no longer needed.
type lineReader struct {
	body  io.Reader
	pause func() // called before each read that may block

	small    []byte
	borrowed *[largeBuffer]byte // or nil
	buf      []byte             // one of those two, or a larger one for a long line
	start    int                // buf[start:end] is unread
	end      int
	searched int // bytes from start that hold no line end
	err      error
}

// line returns the next line, valid until the next call. The body's end also ends a line.
func (r *lineReader) line() ([]byte, error) {
	for {
		unread := r.buf[r.start:r.end]
		if i := bytes.IndexByte(unread[r.searched:], '\n'); i >= 0 {
			line := unread[:r.searched+i]
			r.start += len(line) + 1
			r.searched = 0
			return bytes.TrimSuffix(line, []byte("\r")), nil
		}
		r.searched = len(unread)
		switch {
		case errors.Is(r.err, io.EOF) && len(unread) > 0:
			r.start = r.end
			r.searched = 0
			return unread, nil
		case r.err != nil:
			return nil, r.err
		case len(unread) >= maxEvent:
			return nil, errTooBig
		}
		r.makeRoom(unread)
		r.pause()
		n, err := r.body.Read(r.buf[len(unread):])
		r.start = 0
		r.end = len(unread) + n
		r.err = err
	}
}

// makeRoom chooses the buffer for the next read, and moves the unread bytes to its start.
func (r *lineReader) makeRoom(unread []byte) {
	filled := r.end > 0 && r.end == len(r.buf)
	switch {
	case !filled && len(unread) < len(r.small):
		r.buf = r.small
		defer r.release()
	case filled && len(r.buf) < largeBuffer:
		r.borrowed = largeBuffers.Get().(*[largeBuffer]byte)
		r.buf = r.borrowed[:]
	case len(unread) == len(r.buf):
		r.buf = make([]byte, 2*len(r.buf))
	case r.start == 0:
		return
	}
	copy(r.buf, unread)
}

// release gives back the large buffer, if the reader has one.
func (r *lineReader) release() {
	if r.borrowed != nil {
		largeBuffers.Put(r.borrowed)
		r.borrowed = nil
	}
}
