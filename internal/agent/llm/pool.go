// Package llm carries out turns with a model over HTTP, through OpenAI's Chat Completions or Responses API
// or Anthropic's Messages API. docs/reference/providers.md describes its behaviour.
package llm

import (
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"batchwright/internal/agent/throttle"
	"batchwright/internal/input/config"
)

// A Pool serves one run. Seats that use one endpoint and key share its connections and its
// throttle. An error that stops the run, such as a refused key, stops all of those seats.
type Pool struct {
	concurrency int
	limits      config.Limits
	client      *http.Client
	sending     atomic.Int32 // turns that have neither been answered nor refused yet

	mu        sync.Mutex
	endpoints map[string]*endpoint
}

type endpoint struct {
	limiter *throttle.Limiter
	reached atomic.Bool // it has sent an HTTP response
}

// NewPool returns a pool for up to concurrency turns at once.
func NewPool(concurrency int, limits config.Limits) *Pool {
	concurrency = max(concurrency, 1)
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second, KeepAlive: 30 * time.Second}).DialContext,
		TLSHandshakeTimeout: 15 * time.Second,
		ForceAttemptHTTP2:   true,
		// Without pings, a dead HTTP/2 connection would be used again for every retry.
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		MaxIdleConnsPerHost: concurrency,
		IdleConnTimeout:     90 * time.Second,
		DisableCompression:  true, // a compressing proxy holds a stream back
		// Small buffers save memory on every connection, and cost nothing: large reads and writes bypass them.
		ReadBufferSize:  512,
		WriteBufferSize: 512,
	}
	return &Pool{
		concurrency: concurrency,
		limits:      limits,
		client:      &http.Client{Transport: transport, CheckRedirect: checkRedirect},
		endpoints:   map[string]*endpoint{},
	}
}

// Model returns the agent for one seat. It sends nothing.
func (p *Pool) Model(c config.Agent) (*Model, error) {
	access, err := newAccess(c)
	if err != nil {
		return nil, err
	}
	extra, err := parseExtra(c.ExtraBody)
	if err != nil {
		return nil, err
	}
	e := p.endpoint(access.identity())
	m := &Model{
		config:    c,
		provider:  c.Provider(),
		extra:     extra,
		access:    access,
		explainer: explainer{model: c.Model, host: access.base.Host, redactor: access.redactor},
		pool:      p,
		endpoint:  e,
		lane:      e.limiter.Lane(throttle.Rates{RPM: c.RPM, TPM: c.TPM}),
		timeouts:  timeouts{limits: p.limits},
		cache:     cacheTracker{usedAt: map[string]time.Time{}, writing: map[string]bool{}},
		track:     track{tooLarge: map[string]bool{}},
	}
	m.learned.current.Store(new(m.initialQuirks()))
	return m, nil
}

func (p *Pool) endpoint(identity string) *endpoint {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.endpoints[identity] == nil {
		p.endpoints[identity] = &endpoint{limiter: throttle.New(p.concurrency)}
	}
	return p.endpoints[identity]
}

// Close drops the connections that are not in use.
func (p *Pool) Close() { p.client.CloseIdleConnections() }
