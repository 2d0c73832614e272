package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
)

// A wideSite answers the few requests with which new posts are delivered to WordPress and read back.
// It is for measuring batch itself, where a real site would take hours.
type wideSite struct {
	mu    sync.Mutex
	posts []json.RawMessage // a post's ID is its place here, from 1
}

func connectWideSite(w *Workspace) {
	server := httptest.NewServer(new(wideSite))
	w.tb.Cleanup(server.Close)
	w.Env = append(w.Env, "WIDE_PASSWORD=secret")
	w.Configure("destinations: [{kind: wordpress, url: %q, user: editor, password_env: WIDE_PASSWORD}]", server.URL)
}

func (s *wideSite) ServeHTTP(rw http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var answer any
	var err error
	switch r.URL.Query().Get("rest_route") {
	case "/wp/v2/users/me":
		answer = fields{}
	case "/batch/v1":
		answer, err = s.addAll(r)
	case "/wp/v2/posts":
		answer, err = s.addOrList(rw, r)
	default:
		answer = []fields{}
	}
	if err != nil {
		http.Error(rw, err.Error(), http.StatusBadRequest)
		return
	}
	_ = json.NewEncoder(rw).Encode(answer) // a client that has gone needs no answer
}

type newPost struct{ Status, Slug, Title, Excerpt, Content string }

func (s *wideSite) add(p newPost) json.RawMessage {
	id := len(s.posts) + 1
	stored, _ := json.Marshal(fields{ // strings and numbers always encode
		"id": id, "status": p.Status, "slug": p.Slug, "link": fmt.Sprint("/?p=", id),
		"title": fields{"raw": p.Title}, "excerpt": fields{"raw": p.Excerpt}, "content": fields{"raw": p.Content},
	})
	s.posts = append(s.posts, stored)
	return stored
}

func (s *wideSite) addAll(r *http.Request) (fields, error) {
	var batch struct{ Requests []struct{ Body newPost } }
	err := json.NewDecoder(r.Body).Decode(&batch)
	var responses []fields
	for _, part := range batch.Requests {
		responses = append(responses, fields{"status": http.StatusCreated, "body": s.add(part.Body)})
	}
	return fields{"responses": responses}, err
}

func (s *wideSite) addOrList(rw http.ResponseWriter, r *http.Request) (any, error) {
	const perPage = 100
	if r.Method == http.MethodPost {
		var p newPost
		err := json.NewDecoder(r.Body).Decode(&p)
		return s.add(p), err
	}
	found := s.posts
	if ids := r.URL.Query().Get("include"); ids != "" {
		found = nil
		for id := range strings.SplitSeq(ids, ",") {
			n, err := strconv.Atoi(id)
			if err != nil {
				return nil, err
			}
			found = append(found, s.posts[n-1])
		}
	}
	rw.Header().Set("X-WP-Total", strconv.Itoa(len(found)))
	rw.Header().Set("X-WP-TotalPages", strconv.Itoa((len(found)+perPage-1)/perPage))
	page, err := strconv.Atoi(r.URL.Query().Get("page"))
	from := min(max(page-1, 0)*perPage, len(found))
	return append([]json.RawMessage{}, found[from:min(from+perPage, len(found))]...), err
}
