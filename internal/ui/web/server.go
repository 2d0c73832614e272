// Package web is the workspace in a browser: pages rendered on the server, from the same code that
// the commands call.
//
// server.go guards and routes, page.go and form.go serve every page and every form, and snapshot.go keeps the opened
// workspace current. Most other files hold one page: what its template in pages/ shows, and what its forms do.
//
// Every form names the version of what the person saw, and is refused if that has changed. So a form that is sent
// twice, or from an outdated tab, changes nothing.
package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"batchwright/internal/workspace"
)

//go:embed pages static languages
var files embed.FS

// policy lets a page use our own script, style sheet and icon, and nothing else from anywhere.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// maxRequest is room for the largest source document in base64, and for the largest article, percent-encoded.
const maxRequest = 48 << 20

// A Server serves one workspace on loopback.
type Server struct {
	listener  net.Listener
	port      string
	token     string
	languages languages
	cache     *cache
	runner    runner
	serving   context.Context // ends a delivery or an extraction when the server ends
	changing  sync.Mutex      // forms change the workspace one at a time
}

// Listen opens the workspace and the port; 0 is any free one.
// The configuration is loaded again whenever it changes.
func Listen(port int, load func() (workspace.Source, error)) (*Server, error) {
	s := &Server{token: rand.Text(), cache: &cache{load: load, last: new(snapshot)}}
	err := s.cache.current(false).err
	if err != nil {
		return nil, err
	}
	s.languages, err = loadLanguages(s.funcs)
	if err != nil {
		return nil, err
	}
	s.listener, err = net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --port, or leave it out for a free one", err)
	}
	_, s.port, err = net.SplitHostPort(s.listener.Addr().String())
	return s, err
}

// URL is the address to open, token included.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + s.link("/") }

// A linker is Server.link.
type linker func(path string, pairs ...string) string

// link makes an address from a path and pairs of keys and values. Each carries the token, because
// a browser would send a cookie to every other port of this machine too.
func (s *Server) link(path string, pairs ...string) string {
	query := url.Values{"token": {s.token}}
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return path + "?" + query.Encode()
}

// Serve answers until ctx ends. It then interrupts any run of its own, and waits for that and for rulings under way.
func (s *Server) Serve(ctx context.Context) error {
	s.serving = ctx
	server := &http.Server{Handler: s.guard(s.routes()), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	s.runner.close()
	return errors.Join(err, server.Close())
}

func (s *Server) routes() http.Handler {
	rearranging := rearrangeForms{s.cache, s.link}
	extracting := extractForms{s.cache.load, s.link, s.serving}
	needingEveryRow := s.cache.needingEveryRow
	mux := http.NewServeMux()
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.Handle("GET /{$}", s.page("overview", overview))
	mux.Handle("GET /inbox", s.page("inbox", s.inbox))
	mux.Handle("GET /topics", s.page("topics", topics))
	mux.Handle("GET /topic", s.page("topic", topicPage))
	mux.Handle("GET /cards", s.page("cards", cards))
	mux.Handle("GET /card", s.page("card", card))
	mux.Handle("GET /fact", s.page("fact", fact))
	mux.Handle("GET /row", s.page("row", rowPage))
	mux.Handle("GET /extract", s.page("extract", extractPage))
	mux.Handle("GET /proposal", s.page("proposal", proposalPage))
	mux.Handle("GET /deliver", s.page("deliver", deliverPage))
	mux.Handle("GET /charts", s.page("charts", charts))
	mux.Handle("POST /card/preview", s.formHandler(s.previewCard))
	mux.Handle("POST /card/save", s.changeHandler(s.saveCard))
	mux.Handle("POST /row/save", s.changeHandler(s.saveRow))
	mux.Handle("POST /row/rename", s.changeHandler(needingEveryRow(rearranging.renameTopic)))
	mux.Handle("POST /row/remove", s.changeHandler(rearranging.removeRow))
	mux.Handle("POST /extract/estimate", s.changeHandler(extracting.estimate))
	mux.Handle("POST /extract", s.changeHandler(extracting.extract))
	mux.Handle("POST /gap/dismiss", s.changeHandler(needingEveryRow(s.dismissGap)))
	mux.Handle("POST /proposal/settle", s.changeHandler(s.settleProposal))
	mux.Handle("POST /deliver/plan", s.formHandler(needingEveryRow(s.planDelivery)))
	mux.Handle("POST /deliver", s.changeHandler(needingEveryRow(s.deliver)))
	mux.Handle("POST /decide", s.changeHandler(needingEveryRow(s.applyRuling)))
	mux.Handle("POST /undo", s.changeHandler(needingEveryRow(s.undo)))
	mux.Handle("POST /run/estimate", s.formHandler(needingEveryRow(s.estimate)))
	mux.Handle("POST /run", s.changeHandler(needingEveryRow(s.run)))
	mux.Handle("POST /stop", s.changeHandler(s.stop))
	return mux
}

// guard refuses what does not come from our own pages, or from someone who was given the address.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("Referrer-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("X-DNS-Prefetch-Control", "off")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		origin := r.Header.Get("Origin")
		switch {
		case r.Host != "127.0.0.1:"+s.port && r.Host != "localhost:"+s.port:
			http.Error(w, "This server answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "This server answers only its own pages.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
			http.Error(w, "Open the address that `batch serve` printed, with its token.", http.StatusForbidden)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxRequest)
			next.ServeHTTP(w, r)
		}
	})
}
