package llm

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/sashabaranov/go-openai"

	"batchwright/internal/agent"
	"batchwright/internal/agent/provider"
	"batchwright/internal/agent/throttle"
)

const (
	maxErrorBody = 64 << 10
	// usageWait is how long to wait for the usage that follows an answer. drainWait is how long to wait for the end
	// of the body, which lets the connection be used again. Some servers send neither.
	usageWait = 5 * time.Second
	drainWait = 250 * time.Millisecond
)

// An exchange is one request and its response. It is the HTTP client that go-openai sees.
type exchange struct {
	*request
	job         *throttle.Job
	watchdog    *watchdog
	filter      eventFilter
	response    *http.Response
	sent        atomic.Bool         // the whole body of the request has been sent
	settleCache func(answered bool) // from cacheTracker.begin; nil if there is nothing to settle
	answered    bool                // the first token has come
	ending      bool                // the answer is finished, and only its usage is awaited
}

// exchange sends r once. It returns an apiError if nothing was billed, and a reply otherwise.
func (m *Model) exchange(parent context.Context, r *request, job *throttle.Job) (agent.Reply, *apiError) {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)

	a := r.newAnswer()
	x := &exchange{request: r, job: job, watchdog: m.timeouts.watch(cancel)}
	defer x.watchdog.stop()
	r.sentAt = time.Now()
	if r.caching != provider.Automatic {
		r.marks, x.settleCache = m.cache.begin(r.turn)
		defer x.noteCache(false)
	}
	x.filter = eventFilter{answer: a, lineReader: lineReader{small: make([]byte, smallBuffer), pause: x.noteProgress}}
	defer x.filter.release()
	err := x.stream(ctx)
	if ctx.Err() != nil && err != nil {
		err = context.Cause(ctx)
	}
	x.noteProgress()
	x.close(err == nil)

	if failure, ok := errors.AsType[*apiError](err); ok {
		return agent.Reply{}, failure
	}
	// A request that we ended after sending it may be billed, even though nothing came back.
	killed := err != nil && errors.Is(err, context.Cause(ctx)) && x.sent.Load()
	empty := a.events == 0 && a.size == 0 && a.finish == "" && a.apiError == nil
	if empty && !killed && !errors.Is(err, errTooBig) {
		return agent.Reply{}, noAnswer(err)
	}
	return r.buildReply(a, err)
}

// stream reads the response into the answer. It returns nil if the stream ended of itself.
func (x *exchange) stream(ctx context.Context) error {
	events, err := x.open(ctx)
	if err != nil {
		return err
	}
	return x.filter.feed(events)
}

type eventSource interface{ RecvRaw() ([]byte, error) }

// open starts the stream. It gives go-openai an empty request, because Do supplies the real body.
func (x *exchange) open(ctx context.Context) (eventSource, error) {
	switch x.config.API {
	case provider.Messages:
		return x.openMessages(ctx)
	case provider.Responses:
		return x.access.client(x).CreateResponseStream(ctx, openai.CreateResponseRequest{})
	}
	return x.access.client(x).CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{})
}

// feed passes each event to the answer. If the response was not a stream, it passes the whole body at the end.
func (f *eventFilter) feed(events eventSource) error {
	for {
		event, err := events.RecvRaw()
		if err == nil {
			f.answer.event(string(event))
			continue
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
		if a := f.answer; len(f.nonEvent) > 0 && a.finish == "" {
			a.readBody(string(f.nonEvent))
		}
		return nil
	}
}

// Do sends the request, and keeps the headers and the body of a refusal, which go-openai drops.
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	body, err := x.encode()
	if err != nil {
		return nil, &apiError{status: http.StatusBadRequest, message: "invalid parameter: " + err.Error()}
	}
	req.ContentLength = int64(len(body))
	req.Body = &payload{body, &x.sent}
	r := *x.request
	req.GetBody = func() (io.ReadCloser, error) {
		body, err := r.encode()
		return &payload{body, &x.sent}, err
	}
	response, err := x.Send(req)
	if err != nil {
		return nil, err
	}
	x.response = response
	x.endpoint.reached.Store(true)
	resp := *x.response
	if requests, tokens := allowances(resp.Header); requests.Reset > 0 || tokens.Reset > 0 {
		x.job.Report(requests, tokens)
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		x.watchdog.allow(usageWait)
		// If the body cannot be read in full, the status still says what went wrong.
		text, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody))
		failure := parseAPIError(resp.StatusCode, string(text))
		failure.readResponse(&resp, x.provider, x.maxTokens())
		return nil, failure
	}
	x.filter.body = resp.Body
	resp.Body = &x.filter
	return &resp, nil
}

// noteProgress tells the watchdog and the throttle whether the answer has grown or finished.
// Both take a lock, so it runs once for each read from the network and not for each event.
func (x *exchange) noteProgress() {
	a := x.filter.answer
	if a.begun || a.progressed {
		x.noteCache(true)
	}
	if a.progressed && !x.answered {
		x.answered = true
		x.track.accepted(x.sentAt)
		if x.isProbe {
			a.abortReason = "the probe was accepted"
		}
	}
	if a.progressed {
		a.progressed = false
		x.ending = false
		x.watchdog.progress()
		x.job.Answered()
	}
	if a.finished() && !x.ending {
		x.ending = true
		x.watchdog.allow(usageWait)
	}
}

// noteCache tells the cacheTracker, once, whether the provider has read the prompt.
func (x *exchange) noteCache(answered bool) {
	if x.settleCache != nil {
		x.settleCache(answered)
		x.settleCache = nil
	}
}

func (x *exchange) close(drain bool) {
	if x.response == nil {
		return
	}
	if drain && x.filter.err == nil {
		x.watchdog.allow(drainWait)
		_, _ = io.CopyN(io.Discard, x.response.Body, maxErrorBody) // a failure costs only the connection
	}
	_ = x.response.Body.Close() // all that is needed has been read
}

// noAnswer describes a connection that failed before the model said anything.
func noAnswer(err error) *apiError {
	if u, ok := errors.AsType[*url.Error](err); ok {
		err = u.Err
	}
	if err == nil {
		return &apiError{message: "the response was empty"}
	}
	return &apiError{message: "no answer: " + err.Error()}
}

// A payload is a request's body. It releases its bytes once they are sent, because net/http keeps
// the request in memory for as long as the answer streams.
type payload struct {
	rest []byte
	sent *atomic.Bool
}

func (p *payload) Read(b []byte) (int, error) {
	n := copy(b, p.rest)
	p.rest = p.rest[n:]
	if len(p.rest) > 0 {
		return n, nil
	}
	p.rest = nil
	p.sent.Store(true)
	return n, io.EOF
}

func (p *payload) Close() error { return nil }
