package wordpress

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"batchwright/internal/deliver"
	"batchwright/internal/text/chars"
)

const (
	connectTimeout = 30 * time.Second // for the first request, which asks little of the site
	answerTimeout  = time.Minute      // from the end of a request to the start of its answer
	requestTimeout = 10 * time.Minute
	maxAnswer      = 256 << 20
	maxTries       = 4                // of a request that is safe to repeat
	maxPause       = 30 * time.Second // between two tries
)

// A client makes requests of one site's REST API, as one user.
type client struct {
	http           *http.Client
	home           *url.URL
	user, password string
	// byPath puts the route in the path, after /wp-json. Otherwise it goes in the query, which works with
	// any setting of permalinks.
	byPath bool
}

func newClient(address, user, password string) (*client, error) {
	home, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = deliver.MaxRequests
	transport.ResponseHeaderTimeout = answerTimeout
	if home.Scheme == "http" {
		if !strings.EqualFold(home.Hostname(), "localhost") && !isLoopback(home.Hostname()) {
			return nil, errors.New("plain http would show the password to the network, so it is only for a site " +
				"on this machine; give the site's https:// address")
		}
		transport.Proxy = nil
		transport.DialContext = (&net.Dialer{Control: requireLoopback}).DialContext
	}
	c := &client{home: home, user: user, password: password}
	c.http = &http.Client{Transport: transport, Timeout: requestTimeout, CheckRedirect: checkRedirect}
	return c, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.Unmap().IsLoopback()
}

// requireLoopback holds even if the name localhost has been given to another machine.
func requireLoopback(_, address string, _ syscall.RawConn) error {
	host, _, err := net.SplitHostPort(address)
	if err != nil || !isLoopback(host) {
		return fmt.Errorf("%s is not on this machine", address)
	}
	return nil
}

// checkRedirect follows a redirect only within the same scheme, host and port, and only with the same method.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 5
	first := earlier[0]
	if next.URL.Scheme != first.URL.Scheme || !strings.EqualFold(next.URL.Host, first.URL.Host) ||
		next.Method != first.Method || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// A request is one call of the API. With a body it is a write.
type request struct {
	route  string
	query  url.Values
	body   []byte
	header http.Header
}

func jsonRequest(route string, query url.Values, body any) (request, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(body)
	return request{route, query, encoded.Bytes(), http.Header{"Content-Type": {"application/json"}}}, err
}

// A response is the site's answer to a request, or to one part of a batch.
type response struct {
	Status int             `json:"status"`
	Body   json.RawMessage `json:"body"`
	header http.Header
}

// A refusal is an answer that says that the site did not do what was asked.
type refusal struct {
	status  int
	Code    string `json:"code"` // "" if the answer was not WordPress's own
	Message string `json:"message"`
	Data    struct {
		TermID int `json:"term_id"`
	} `json:"data"`
}

func (r *refusal) Error() string {
	if r.Code == "" {
		return fmt.Sprintf("%d %s", r.status, http.StatusText(r.status))
	}
	return fmt.Sprintf("%s (%d %s)", r.Message, r.status, r.Code)
}

// call sends a request, and decodes its answer into result. It repeats a read that failed, and a write only if
// that is known not to have been carried out.
func (c *client) call(ctx context.Context, r request, result any) (http.Header, error) {
	isWrite := r.body != nil
	for try := 1; ; try++ {
		answer, err := c.send(ctx, r)
		var lost *net.OpError
		notTaken := errors.As(err, &lost) && lost.Op == "dial" || answer.Status == http.StatusTooManyRequests
		var timeout net.Error
		var untrusted *tls.CertificateVerificationError
		switch {
		case err == nil && answer.Status < 500 && !notTaken:
			return answer.header, c.decode(answer, isWrite, result)
		case err == nil:
			err = c.refusalIn(answer)
		case errors.As(err, &timeout) && timeout.Timeout():
			// The site may be at work on it for any time, so nothing more is sent.
			return nil, fmt.Errorf("%w: it did not answer in time", deliver.ErrUnavailable)
		case ctx.Err() != nil, errors.As(err, &untrusted):
			return nil, fmt.Errorf("%w: %v", deliver.ErrUnavailable, err)
		}
		switch {
		case isWrite && !notTaken:
			return nil, fmt.Errorf("%w: %v", deliver.ErrUnsure, err)
		case try == maxTries:
			return nil, fmt.Errorf("%w: %v", deliver.ErrUnavailable, err)
		}
		pause := time.Second / 4 << try
		if seconds, err := strconv.Atoi(answer.header.Get("Retry-After")); err == nil {
			pause = max(pause, time.Duration(seconds)*time.Second)
		}
		select {
		case <-ctx.Done():
		case <-time.After(min(pause, maxPause)):
		}
	}
}

func (c *client) send(ctx context.Context, r request) (_ response, err error) {
	address := c.home.String() + "/?rest_route=" + r.route + "&" + r.query.Encode()
	if c.byPath {
		address = c.home.String() + "/wp-json" + r.route + "?" + r.query.Encode()
	}
	method := http.MethodGet
	if r.body != nil {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(address, "?&"), bytes.NewReader(r.body))
	if err != nil {
		return response{}, err
	}
	for name, values := range r.header {
		req.Header[name] = values
	}
	req.Header.Set("Accept", "application/json")
	req.Header.Set("Cache-Control", "no-cache")
	req.Header.Set("User-Agent", "Batchwright")
	req.SetBasicAuth(c.user, c.password)
	answer, err := c.http.Do(req)
	if err != nil {
		return response{}, c.plainly(err)
	}
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxAnswer+1))
	if len(body) > maxAnswer {
		err = fmt.Errorf("its answer is over %d MiB; ask the site's administrator what adds to it", maxAnswer>>20)
	}
	return response{answer.StatusCode, body, answer.Header}, errors.Join(err, answer.Body.Close())
}

// plainly takes the request's long address out of an error, and any password that the site put into it.
func (c *client) plainly(err error) error {
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	if safe := c.withoutPassword(err.Error()); safe != err.Error() {
		return errors.New(safe)
	}
	return err
}

// errNotJSON means that something other than the API answered, such as the site's home page.
var errNotJSON = errors.New("it answered with a page, and not with WordPress's JSON")

// decode reads an answer into result.
func (c *client) decode(answer response, isWrite bool, result any) error {
	switch {
	case answer.Status >= 500: // one part of a batch
		return fmt.Errorf("%w: %v", deliver.ErrUnsure, c.refusalIn(answer))
	case answer.Status >= 400:
		return c.refusalIn(answer)
	case answer.Status >= 300:
		to, _, _ := strings.Cut(answer.header.Get("Location"), "?")
		return fmt.Errorf("%w: it redirects to %.200s, and the password follows no such redirect; "+
			"if the site has moved there, change `url`", deliver.ErrUnavailable, c.withoutPassword(to))
	case json.Unmarshal(withoutPreamble(answer.Body), result) == nil:
		return nil
	case isWrite:
		return fmt.Errorf("%w: %w", deliver.ErrUnsure, errNotJSON)
	}
	return errNotJSON
}

// withoutPreamble cuts off a byte order mark or PHP's warnings, which a plugin may print before the JSON.
func withoutPreamble(body []byte) []byte {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
	if json.Valid(body) {
		return body
	}
	return body[bytes.LastIndexByte(body, '\n')+1:]
}

func (c *client) refusalIn(answer response) *refusal {
	r := &refusal{status: answer.Status}
	_ = json.Unmarshal(withoutPreamble(answer.Body), r) // what is not WordPress's own error is told by its status alone
	r.Code = fmt.Sprintf("%.100s", c.withoutPassword(r.Code))
	r.Message = fmt.Sprintf("%.300s", chars.OneLine(c.withoutPassword(html.UnescapeString(r.Message))))
	return r
}

// withoutPassword is for the site's own words, which may repeat what it was sent.
func (c *client) withoutPassword(text string) string {
	for _, secret := range []string{
		base64.RawStdEncoding.EncodeToString([]byte(c.user + ":" + c.password)),
		c.password,
		strings.ReplaceAll(c.password, " ", ""),
		url.QueryEscape(c.password),
		url.PathEscape(c.password),
	} {
		text = strings.ReplaceAll(text, secret, "[password]")
	}
	return text
}
