// Package wordpress is the deliver.Destination for a WordPress site. It uses the site's REST API, with an
// application password.
package wordpress

import (
	"context"
	"errors"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"batchwright/internal/deliver"
	"batchwright/internal/input/config"
)

// A Site is one WordPress site.
type Site struct {
	client    *client
	noBatches atomic.Bool // the site has refused a batch, so posts go one to a request
}

// Connect finds the site's API, and makes sure that the user may write posts there.
func Connect(ctx context.Context, settings config.Destination) (deliver.Destination, error) {
	password := strings.TrimSpace(os.Getenv(settings.PasswordEnv))
	if password == "" {
		return nil, fmt.Errorf("%s is not set; make an application password under Users, Profile on the site, "+
			"and put it in that environment variable", settings.PasswordEnv)
	}
	c, err := newClient(settings.URL, settings.User, password)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	// With a wrong password the site lists its public posts as if all were well, so this request comes first.
	me := request{route: "/wp/v2/users/me", query: url.Values{"context": {"edit"}}}
	var user struct {
		Capabilities map[string]any `json:"capabilities"` // true, or what a plugin has put in its place
	}
	_, err = c.call(ctx, me, &user)
	if isNoAPI(err) {
		c.byPath = true
		_, err = c.call(ctx, me, &user)
	}
	may := func(capability string) bool {
		return len(user.Capabilities) == 0 || user.Capabilities[capability] != nil && user.Capabilities[capability] != false
	}
	switch {
	case isNoAPI(err):
		return nil, fmt.Errorf("no WordPress answers there (%v); give the address of the site's home page as `url`", err)
	case hasStatus(err, http.StatusUnauthorized, http.StatusForbidden):
		return nil, fmt.Errorf("the site refused the password in %s for the user %s: %v; it must be an application "+
			"password, and the site's server must pass on the Authorization header",
			settings.PasswordEnv, settings.User, err)
	case err != nil:
		return nil, err
	case !may("edit_posts"):
		return nil, fmt.Errorf("the user %s may not write posts; deliver as an editor or an author", settings.User)
	case (settings.Status == "publish" || settings.Status == "private") && !may("publish_posts"):
		return nil, fmt.Errorf("the user %s may not publish; set `status` to draft or pending, or deliver as an editor",
			settings.User)
	}
	return &Site{client: c}, nil
}

func isNoAPI(err error) bool {
	return errors.Is(err, errNotJSON) || hasStatus(err, http.StatusNotFound)
}

func hasStatus(err error, statuses ...int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(statuses, r.status)
}

// perPage is the most that WordPress lists in one answer.
const perPage = 100

// A listing is some or all of a collection.
type listing[T any] struct {
	items []T
	total int // counts those that the user may not read, too
	pages int
}

func listPage[T any](ctx context.Context, c *client, route string, query url.Values, page int) (listing[T], error) {
	query = maps.Clone(query)
	query.Set("per_page", strconv.Itoa(perPage))
	query.Set("page", strconv.Itoa(page))
	query.Set("orderby", "id") // so that a post which is added meanwhile moves no other to another page
	query.Set("order", "asc")
	var l listing[T]
	header, err := c.call(ctx, request{route: route, query: query}, &l.items)
	if page > 1 && hasStatus(err, http.StatusBadRequest) { // the page is past the end
		return l, nil
	}
	// A cache in front of the site may have dropped the counts. Then a full page means that there may be another.
	l.total, _ = strconv.Atoi(header.Get("X-WP-Total"))
	l.pages, _ = strconv.Atoi(header.Get("X-WP-TotalPages"))
	if l.pages == 0 && len(l.items) == perPage {
		l.pages = page + 1
	}
	return l, err
}

// listRest adds the later pages to a listing's first.
func listRest[T any](ctx context.Context, c *client, route string, query url.Values, l listing[T]) (listing[T], error) {
	for read := 1; read < l.pages; {
		var numbers []int
		for page := read + 1; page <= l.pages; page++ {
			numbers = append(numbers, page)
		}
		pages := make([]listing[T], len(numbers))
		err := deliver.InParallel(ctx, numbers, func(page int) (err error) {
			pages[page-read-1], err = listPage[T](ctx, c, route, query, page)
			return err
		})
		if err != nil {
			return l, err
		}
		read = l.pages
		for _, page := range pages {
			l.items = append(l.items, page.items...)
			l.pages = max(l.pages, page.pages)
		}
	}
	return l, nil
}

func list[T any](ctx context.Context, c *client, route string, query url.Values) (listing[T], error) {
	first, err := listPage[T](ctx, c, route, query, 1)
	if err != nil {
		return first, err
	}
	return listRest(ctx, c, route, query, first)
}

type term struct {
	ID   int    `json:"id"`
	Name string `json:"name"` // as HTML
}

// Terms lists the site's tags or categories.
func (s *Site) Terms(ctx context.Context, kind deliver.TermKind) ([]deliver.Term, error) {
	const uncategorized = 1 // the category that a new site has
	l, err := list[term](ctx, s.client, "/wp/v2/"+string(kind), url.Values{"_fields": {"id,name"}})
	var terms []deliver.Term
	for _, t := range l.items {
		isDefault := kind == deliver.Categories && t.ID == uncategorized
		terms = append(terms, deliver.Term{ID: t.ID, Name: html.UnescapeString(t.Name), Default: isDefault})
	}
	return terms, err
}

// AddTerm makes a tag or a category, or returns the one that has that name.
func (s *Site) AddTerm(ctx context.Context, kind deliver.TermKind, name string) (deliver.Term, error) {
	r, err := jsonRequest("/wp/v2/"+string(kind), nil, map[string]string{"name": textEscaper.Replace(name)})
	if err != nil {
		return deliver.Term{}, err
	}
	var made term
	_, err = s.client.call(ctx, r, &made)
	if refused, ok := errors.AsType[*refusal](err); ok && refused.Data.TermID != 0 {
		return deliver.Term{ID: refused.Data.TermID, Name: name}, nil
	}
	if hasStatus(err, http.StatusForbidden) {
		err = fmt.Errorf("%s may not add %s; ask an editor to", s.client.user, kind)
	}
	return deliver.Term{ID: made.ID, Name: name}, err
}

type media struct {
	ID      int    `json:"id"`
	Address string `json:"source_url"`
}

const mediaRoute = "/wp/v2/media"

// Images lists the images whose file names hold some text.
func (s *Site) Images(ctx context.Context, nameHolds string) ([]deliver.Image, error) {
	l, err := list[media](ctx, s.client, mediaRoute, url.Values{"search": {nameHolds}, "_fields": {"id,source_url"}})
	var images []deliver.Image
	for _, m := range l.items {
		images = append(images, deliver.Image(m))
	}
	return images, err
}

// AddImage uploads an image.
func (s *Site) AddImage(ctx context.Context, name, mediaType string, content []byte) (deliver.Image, error) {
	header := http.Header{"Content-Type": {mediaType}, "Content-Disposition": {`attachment; filename="` + name + `"`}}
	var made media
	_, err := s.client.call(ctx, request{route: mediaRoute, body: content, header: header}, &made)
	if err == nil && made.Address == "" {
		err = fmt.Errorf("%w: it named no image", deliver.ErrUnsure)
	}
	return deliver.Image(made), err
}
