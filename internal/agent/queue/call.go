package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const (
	transferTime = 30 * time.Minute // the timeout of a call that moves a job's requests or results
	callTime     = time.Minute      // the timeout of any other call
	maxErrorBody = 64 << 10
	unreadable   = "its answer could not be read: "
)

// A call is one HTTP request to a provider's queue. go-openai is not used for these: it knows nothing of
// Anthropic's queue, cannot read the times in Azure's, and gives an upload its local path or no content type.
type call struct {
	method, path string
	body         [][]byte              // in pieces, which spares a large job a second copy
	contentType  string                // JSON if it is empty
	transfer     bool                  // it may take transferTime
	read         func(io.Reader) error // takes the body of a successful response; nil if that is not needed
}

// into returns a call.read that decodes JSON into v.
func into(v any) func(io.Reader) error {
	return func(r io.Reader) error { return json.NewDecoder(r).Decode(v) }
}

func (s *seat) get(ctx context.Context, path string, v any) error {
	return s.do(ctx, call{method: http.MethodGet, path: path, read: into(v)})
}

// do makes one call. Its error is a *callError.
func (s *seat) do(ctx context.Context, c call) error {
	timeout := callTime
	if c.transfer {
		timeout = transferTime
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	req, err := s.model.NewRequest(ctx, c.method, c.path, http.NoBody)
	if err != nil {
		return s.callFailed(err)
	}
	setBody(req, c.body)
	if c.contentType != "" {
		req.Header.Set("Content-Type", c.contentType)
	}
	resp, err := s.model.Send(req)
	if err != nil {
		return s.callFailed(err)
	}
	defer func() { _ = resp.Body.Close() }() // it was only read
	if resp.StatusCode >= http.StatusMultipleChoices {
		return s.callRefused(resp)
	}
	if c.read == nil {
		return nil
	}
	if err := c.read(resp.Body); err != nil {
		return s.callFailed(err)
	}
	return nil
}

func setBody(req *http.Request, pieces [][]byte) {
	if len(pieces) == 0 {
		return
	}
	for _, piece := range pieces {
		req.ContentLength += int64(len(piece))
	}
	open := func() io.ReadCloser {
		unread := net.Buffers(slices.Clone(pieces))
		return io.NopCloser(&unread)
	}
	req.Body = open()
	req.GetBody = func() (io.ReadCloser, error) { return open(), nil }
}

// callFailed describes a call that got no response, or none that could be read.
func (s *seat) callFailed(err error) *callError {
	message := err.Error()
	if sending, ok := errors.AsType[*url.Error](err); ok {
		message = "no answer: " + sending.Err.Error()
	} else if _, ok := errors.AsType[net.Error](err); !ok {
		message = unreadable + message
	}
	return &callError{message: s.quote(message)}
}

// callRefused describes a response whose status is an error.
func (s *seat) callRefused(resp *http.Response) *callError {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // the status says enough if this fails
	e := gjson.GetBytes(body, "error")
	if !e.Exists() {
		e = gjson.GetBytes(body, "errors.data.0") // Azure
	}
	message := fmt.Sprintf("HTTP %d: %s", resp.StatusCode,
		cmp.Or(e.Get("message").Str, e.Str, http.StatusText(resp.StatusCode)))
	if code := e.Get("code").String(); code != "" {
		message += " (" + code + ")"
	}
	return &callError{status: resp.StatusCode, message: s.quote(message)}
}

// A callError is a call to the provider that failed.
type callError struct {
	status  int // zero where no response came
	message string
}

func (e *callError) Error() string { return e.message }

// temporary reports whether the same call may succeed later.
func (e *callError) temporary() bool {
	switch e.status {
	case 0, http.StatusRequestTimeout, http.StatusConflict:
		return true
	case http.StatusTooManyRequests:
		return !strings.Contains(e.message, "insufficient_quota")
	}
	return e.status >= 500 && e.status != http.StatusNotImplemented
}

// noSuchAPI reports whether the endpoint does not know the call at all.
func (e *callError) noSuchAPI() bool {
	switch e.status {
	case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return true
	}
	return strings.HasPrefix(e.message, unreadable)
}

func statusOf(err error) int {
	if e, ok := errors.AsType[*callError](err); ok {
		return e.status
	}
	return 0
}
