// Package deliver brings a site into line with the published articles. The site's answer to a write is only a
// report, so every post that was written is read back, and only those that hold what was sent are counted.
//
// A delivery to one site has these steps:
//
//	survey.go   find the posts, and pair them with the topics
//	decide.go   choose what to do about each
//	compose.go  work out what each post should hold
//	write.go    send what differs (in the order of rounds.go), and look before sending anything again
//	judge.go    say what became of each topic
//
// Each post carries a marker (marker.go) that names its topic and sums up what was sent. So the site itself tells
// which posts are ours and which were edited, even after a kill or with no ledger.
package deliver

import (
	"context"
	"errors"

	"golang.org/x/net/html"
)

// A Destination is a site that takes posts. Its methods are safe for concurrent use. None of them deletes anything,
// and none repeats a write that may have been carried out.
type Destination interface {
	// Slug returns the form in which the site keeps a slug, or says why no post can have it.
	Slug(slug string) (string, error)
	// Format spells the blocks under an element as the body of a post.
	Format(body *html.Node) string
	// MayRun reports whether the site may take some text in a post's body for a command. Format writes no such text.
	MayRun(body string) bool

	// Find returns at least the posts that the query names, those in the trash included.
	Find(ctx context.Context, q Query) ([]Post, error)
	// Read returns those of these posts that exist.
	Read(ctx context.Context, ids []int) ([]Post, error)
	// Save makes up to MaxChanges changes, and returns what became of each.
	Save(ctx context.Context, changes []Change) []Saved

	// Terms lists the site's tags or categories.
	Terms(ctx context.Context, kind TermKind) ([]Term, error)
	// AddTerm makes a tag or a category, or returns the one that has that name.
	AddTerm(ctx context.Context, kind TermKind, name string) (Term, error)

	// Images lists the images whose file names hold some text.
	Images(ctx context.Context, nameHolds string) ([]Image, error)
	// AddImage uploads an image.
	AddImage(ctx context.Context, name, mediaType string, content []byte) (Image, error)
}

// The limits of what is asked of a Destination at once.
const (
	MaxChanges  = 25 // in one call of Save
	MaxRequests = 4
)

// The errors that a Destination wraps. Any other means that the site refused that one thing, and did nothing.
var (
	// ErrUnsure means that a write got no clear answer. The site may have carried it out, or may yet.
	ErrUnsure = errors.New("the site gave no clear answer")
	// ErrUnavailable means that the site cannot be used at present, so the delivery stops.
	ErrUnavailable = errors.New("the site cannot be used")
)

// A Query names posts in three ways.
type Query struct {
	BodyHolds string
	IDs       []int
	Slugs     []string
}

// A Status says who can see a post. A site may have others besides these.
type Status string

// The statuses that a delivery tells apart.
const (
	Draft     Status = "draft"
	Published Status = "publish"
	Scheduled Status = "future"
	Trashed   Status = "trash"
	Hidden    Status = "hidden" // the user may not read it, so only its slug is known
)

// Live reports whether visitors see the post, or will with no further step.
func (s Status) Live() bool { return s == Published || s == Scheduled }

// A Post is a post as the site holds it.
type Post struct {
	ID      int
	Status  Status
	Address string
	Text
	Slug          string
	Date, DateUTC string // spelled as in article.Article
	Terms         map[TermKind][]int

	textHash string // once it has been worked out
}

// Text is what a post says. All three parts are HTML.
type Text struct{ Title, Excerpt, Body string }

// A Change makes a post, or changes the one with its ID. What it leaves empty stays as it is.
type Change struct {
	ID     int
	Status Status
	Text   *Text
	Slug   string
	Date   string
	Terms  map[TermKind][]int
}

// Saved is the site's answer to a Change.
type Saved struct {
	Post Post
	Err  error
}

// A TermKind is a way to file posts.
type TermKind string

// The kinds of term.
const (
	Tags       TermKind = "tags"
	Categories TermKind = "categories"
)

var termKinds = []TermKind{Tags, Categories}

// A Term is a tag or a category.
type Term struct {
	ID      int
	Name    string
	Default bool // the site gives it to a post that has no other
}

// An Image is a file in the site's library.
type Image struct {
	ID      int
	Address string
}

// ImageID is the attribute by which an img element tells Format the ID of its Image.
const ImageID = "data-image"
