package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

// A site stands in for WordPress in the tutorial. It keeps posts in memory, and takes any password. It answers only
// the requests that deliver a post with no tags and no images; `make test-wordpress` tests against the real thing.
type site struct {
	address string

	mu    sync.Mutex
	posts []post // a post's ID is its place here, from 1
}

// A post has the shape that WordPress's API gives it.
type post struct {
	ID      int    `json:"id"`
	Status  string `json:"status"`
	Link    string `json:"link"`
	Slug    string `json:"slug"`
	Title   field  `json:"title"`
	Excerpt field  `json:"excerpt"`
	Content field  `json:"content"`
}

type field struct {
	Raw string `json:"raw"`
}

const postsRoute = "/wp/v2/posts"

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	route := r.URL.Query().Get("rest_route")
	isWrite := r.Method == http.MethodPost
	switch {
	case route == "":
		s.showPost(w, r)
	case route == "/wp/v2/users/me":
		reply(w, struct{}{})
	case route == postsRoute && !isWrite:
		reply(w, s.posts)
	case strings.HasPrefix(route, postsRoute) && isWrite:
		s.savePost(w, r, strings.TrimPrefix(route, postsRoute+"/"))
	case !isWrite:
		reply(w, []struct{}{}) // the site has no tags, categories or images
	default:
		http.NotFound(w, r)
	}
}

// find returns the post with that ID, or nil.
func (s *site) find(id string) *post {
	n, err := strconv.Atoi(id)
	if err != nil || n < 1 || n > len(s.posts) {
		return nil
	}
	return &s.posts[n-1]
}

// savePost changes the post with that ID, or adds one if there is none.
func (s *site) savePost(w http.ResponseWriter, r *http.Request, id string) {
	var change struct{ Status, Slug, Title, Excerpt, Content string }
	if err := json.NewDecoder(r.Body).Decode(&change); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	p := s.find(id)
	if p == nil {
		n := len(s.posts) + 1
		s.posts = append(s.posts, post{ID: n, Link: fmt.Sprintf("%s/?p=%d", s.address, n)})
		p = &s.posts[n-1]
	}
	p.Status = cmp.Or(change.Status, p.Status)
	p.Slug = cmp.Or(change.Slug, p.Slug)
	if change.Content != "" {
		p.Title.Raw = change.Title
		p.Excerpt.Raw = change.Excerpt
		p.Content.Raw = change.Content
	}
	reply(w, p)
}

// showPost shows a post to a browser.
func (s *site) showPost(w http.ResponseWriter, r *http.Request) {
	p := s.find(r.URL.Query().Get("p"))
	if p == nil {
		http.Error(w, "This is the rehearsal site. `batch deliver` prints the address of each post.", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'") // whoever reaches the port can write a post
	// A browser that has gone needs no page.
	_, _ = fmt.Fprintf(w, "<!doctype html><title>Rehearsal site</title><h1>%s</h1>\n%s",
		html.EscapeString(html.UnescapeString(p.Title.Raw)), p.Content.Raw)
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // a client that has gone needs no answer
}
