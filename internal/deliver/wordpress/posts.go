package wordpress

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"batchwright/internal/deliver"
)

const (
	postsRoute = "/wp/v2/posts"
	// Asking for these fields alone spares the site the rendering of each post.
	postFields = "id,status,link,slug,date,date_gmt,tags,categories,title.raw,excerpt.raw,content.raw"
)

// A post is a post as the API gives it.
type post struct {
	ID         int    `json:"id"`
	Status     string `json:"status"`
	Link       string `json:"link"`
	Slug       string `json:"slug"` // with %-escapes
	Date       string `json:"date"`
	DateGMT    string `json:"date_gmt"`
	Tags       []int  `json:"tags"`
	Categories []int  `json:"categories"`

	Title   source `json:"title"`
	Excerpt source `json:"excerpt"`
	Content source `json:"content"`
}

type source struct {
	Raw string `json:"raw"`
}

func (p post) asPost() deliver.Post {
	slug, err := url.PathUnescape(p.Slug)
	if err != nil {
		slug = p.Slug
	}
	return deliver.Post{
		ID:      p.ID,
		Status:  deliver.Status(p.Status),
		Address: p.Link,
		Text:    deliver.Text{Title: p.Title.Raw, Excerpt: p.Excerpt.Raw, Body: p.Content.Raw},
		Slug:    slug,
		Date:    p.Date,
		DateUTC: p.DateGMT + "Z",
		Terms:   map[deliver.TermKind][]int{deliver.Tags: p.Tags, deliver.Categories: p.Categories},
	}
}

// postQuery asks for the posts in any status, or for those of them that one filter lets through.
func postQuery(filter, value string) url.Values {
	query := url.Values{"context": {"edit"}, "status": {"any,trash"}, "_fields": {postFields}}
	if filter != "" {
		query.Set(filter, value)
	}
	return query
}

// Find returns at least the posts that the query names, those in the trash included.
func (s *Site) Find(ctx context.Context, q deliver.Query) ([]deliver.Post, error) {
	all, err := listPage[post](ctx, s.client, postsRoute, postQuery("", ""), 1)
	if err != nil {
		return nil, err
	}
	// Where the site has few other posts, reading them all takes the fewest requests, and does not rely on its search.
	readAll := all.pages <= max(len(q.IDs), len(q.Slugs))/perPage+2
	if readAll {
		all, err = listRest(ctx, s.client, postsRoute, postQuery("", ""), all)
	} else {
		all, err = list[post](ctx, s.client, postsRoute, postQuery("search", q.BodyHolds))
	}
	if err != nil {
		return nil, err
	}
	var found postSet
	found.add(all.items)
	if readAll && len(all.items) >= all.total {
		return found.posts, nil
	}

	byID, err := s.Read(ctx, slices.DeleteFunc(slices.Clone(q.IDs), func(id int) bool { return found.ids[id] }))
	if err != nil {
		return nil, err
	}
	for _, p := range byID {
		found.addPost(p)
	}
	const slugsInAddress = 12 // each may take 600 bytes there
	slugs := slices.DeleteFunc(slices.Clone(q.Slugs), func(slug string) bool { return found.slugs[slug] })
	err = deliver.InParallel(ctx, slices.Collect(slices.Chunk(slugs, slugsInAddress)), func(slugs []string) error {
		return s.findSlugs(ctx, slugs, &found)
	})
	return found.posts, err
}

// findSlugs adds the posts that have these slugs. An author may not read another user's draft, but the site
// counts it, so halving the list shows which slug it has.
func (s *Site) findSlugs(ctx context.Context, slugs []string, found *postSet) error {
	l, err := list[post](ctx, s.client, postsRoute, postQuery("slug", strings.Join(slugs, ",")))
	found.add(l.items)
	switch {
	case err != nil || len(l.items) >= l.total:
		return err
	case len(slugs) > 1:
		half := len(slugs) / 2
		return errors.Join(s.findSlugs(ctx, slugs[:half], found), s.findSlugs(ctx, slugs[half:], found))
	case len(l.items) == 0:
		found.addPost(deliver.Post{Slug: slugs[0], Status: deliver.Hidden})
	}
	return nil
}

// A postSet holds each post once. Its methods are safe for concurrent use.
type postSet struct {
	mu    sync.Mutex
	posts []deliver.Post
	ids   map[int]bool
	slugs map[string]bool
}

func (s *postSet) add(posts []post) {
	for _, p := range posts {
		s.addPost(p.asPost())
	}
}

func (s *postSet) addPost(p deliver.Post) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ids == nil {
		s.ids = map[int]bool{}
		s.slugs = map[string]bool{}
	}
	if !s.ids[p.ID] || p.Status == deliver.Hidden {
		s.posts = append(s.posts, p)
	}
	s.ids[p.ID] = true
	s.slugs[p.Slug] = true
}

// Read returns those of these posts that exist.
func (s *Site) Read(ctx context.Context, ids []int) ([]deliver.Post, error) {
	var found postSet
	err := deliver.InParallel(ctx, slices.Collect(slices.Chunk(ids, perPage)), func(ids []int) error {
		var numbers []string
		for _, id := range ids {
			numbers = append(numbers, strconv.Itoa(id))
		}
		l, err := list[post](ctx, s.client, postsRoute, postQuery("include", strings.Join(numbers, ",")))
		found.add(slices.DeleteFunc(l.items, func(p post) bool { return !slices.Contains(ids, p.ID) }))
		return err
	})
	return found.posts, err
}

// A postChange is a change as the API takes it. It leaves out what is to stay as it is.
type postChange struct {
	Title      *string `json:"title,omitempty"`
	Excerpt    *string `json:"excerpt,omitempty"`
	Content    *string `json:"content,omitempty"`
	Status     string  `json:"status,omitempty"`
	Slug       string  `json:"slug,omitempty"`
	Date       string  `json:"date,omitempty"`
	DateGMT    string  `json:"date_gmt,omitempty"`
	Tags       []int   `json:"tags,omitzero"`
	Categories []int   `json:"categories,omitzero"`
}

func asPostChange(c deliver.Change) (route string, body postChange) {
	body = postChange{Status: string(c.Status), Slug: c.Slug, Tags: c.Terms[deliver.Tags],
		Categories: c.Terms[deliver.Categories]}
	if c.Text != nil {
		body.Title = &c.Text.Title
		body.Excerpt = &c.Text.Excerpt
		body.Content = &c.Text.Body
	}
	if date, inUTC := strings.CutSuffix(c.Date, "Z"); inUTC {
		body.DateGMT = date
	} else {
		body.Date = date
	}
	if c.ID == 0 {
		return postsRoute, body
	}
	return postsRoute + "/" + strconv.Itoa(c.ID), body
}

// Save makes the changes in one request, or in one each if the site takes no batches.
func (s *Site) Save(ctx context.Context, changes []deliver.Change) []deliver.Saved {
	saved := make([]deliver.Saved, len(changes))
	if len(changes) > 1 && !s.noBatches.Load() {
		answers, err := s.saveBatch(ctx, changes)
		if _, refused := errors.AsType[*refusal](err); !refused {
			for i := range saved {
				var p post
				partErr := err
				if err == nil {
					partErr = s.client.decode(answers[i], true, &p)
				}
				saved[i] = asSaved(p, partErr)
			}
			return saved
		}
		s.noBatches.Store(true)
	}
	var outage error
	for i, change := range changes {
		if outage != nil {
			saved[i].Err = outage
			continue
		}
		route, body := asPostChange(change)
		r, err := jsonRequest(route, url.Values{"_fields": {postFields}}, body)
		var p post
		if err == nil {
			_, err = s.client.call(ctx, r, &p)
		}
		saved[i] = asSaved(p, err)
		if errors.Is(saved[i].Err, deliver.ErrUnavailable) {
			outage = saved[i].Err
		}
	}
	return saved
}

func asSaved(p post, err error) deliver.Saved {
	switch {
	case hasStatus(err, http.StatusUnauthorized):
		err = fmt.Errorf("%w: it no longer takes the password: %v", deliver.ErrUnavailable, err)
	case err == nil && p.ID == 0:
		err = fmt.Errorf("%w: it named no post", deliver.ErrUnsure)
	}
	return deliver.Saved{Post: p.asPost(), Err: err}
}

func (s *Site) saveBatch(ctx context.Context, changes []deliver.Change) ([]response, error) {
	type part struct {
		Method string     `json:"method"`
		Path   string     `json:"path"`
		Body   postChange `json:"body"`
	}
	var batch struct {
		Requests []part `json:"requests"`
	}
	for _, change := range changes {
		route, body := asPostChange(change)
		batch.Requests = append(batch.Requests, part{http.MethodPost, route + "?_fields=" + postFields, body})
	}
	r, err := jsonRequest("/batch/v1", nil, batch)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Responses []response `json:"responses"`
	}
	_, err = s.client.call(ctx, r, &answer)
	if err == nil && len(answer.Responses) != len(changes) {
		err = fmt.Errorf("%w: it answered %d of %d posts", deliver.ErrUnsure, len(answer.Responses), len(changes))
	}
	if err != nil {
		return nil, err
	}
	// WordPress 5.6 to 5.8 take a batch, and refuse each post in it.
	first := s.client.refusalIn(answer.Responses[0])
	if first.Code == "rest_batch_not_allowed" || first.Code == "rest_no_route" {
		return nil, first
	}
	return answer.Responses, nil
}
