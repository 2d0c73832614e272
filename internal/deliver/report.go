package deliver

import (
	"cmp"
	"slices"
)

// A Report counts the posts on the sites against the published articles. Its lists are never nil.
type Report struct {
	Expected  int  `json:"expected"`  // for each site, the topics that have an article or a post
	Delivered int  `json:"delivered"` // of those, the posts that were read from the site and hold what they should
	OnSite    int  `json:"on_site"`   // of the expected, the posts that the site has, whatever they hold
	DryRun    bool `json:"dry_run"`

	Problems []Problem `json:"problems"` // live posts whose articles are not fit come first
	Posts    []Entry   `json:"posts"`
	Waiting  []Waiting `json:"waiting"`
	Stopped  []string  `json:"stopped"`  // why a site could not be used
	Warnings []string  `json:"warnings"` // about the cards and the sheet
}

// An Entry is what a delivery did about one post, or would do.
type Entry struct {
	Slug    string   `json:"slug"`
	Site    string   `json:"site"`
	Action  Action   `json:"action"`
	ID      int      `json:"id,omitempty"`
	Address string   `json:"address,omitempty"`
	Status  Status   `json:"status,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Difference shows what a person's choice replaced, with "-" before the site's lines and "+" before the article's.
	Difference []string `json:"difference,omitempty"`
}

// An Action is what a delivery does about one post.
type Action string

// The actions.
const (
	Skip      Action = "skip"
	Create    Action = "create"
	Update    Action = "update"
	Adopt     Action = "adopt"
	Overwrite Action = "overwrite"
	Keep      Action = "keep"
	TakeDown  Action = "take down"
)

// A Problem is why a post does not hold what it should.
type Problem struct {
	Slug    string `json:"slug"`
	Why     string `json:"why"`
	Kind    Kind   `json:"kind"`
	Site    string `json:"site"`
	Address string `json:"address,omitempty"`
	// Difference has "-" before the article's lines, and "+" before the site's.
	Difference []string `json:"difference,omitempty"`
	Figures    []string `json:"figures,omitempty"` // of the site's version, those that no card accounts for
	Options    []string `json:"options,omitempty"` // the commands among which a person may choose
}

// A Kind is a kind of Problem.
type Kind string

// The kinds of problem.
const (
	LiveUnfit  Kind = "live_unfit" // visitors see a post whose article is no longer fit
	Edited     Kind = "edited"
	InTrash    Kind = "trashed"
	Deleted    Kind = "deleted"
	Altered    Kind = "altered" // the site did not keep what was sent
	Newer      Kind = "newer"   // another clone has delivered another text
	SlugTaken  Kind = "slug_taken"
	Duplicate  Kind = "duplicate"
	Removed    Kind = "removed" // its topic has left the sheet
	Refused    Kind = "refused"
	Incomplete Kind = "incomplete" // it lacks an image, a tag or a category
	Unfit      Kind = "unfit"
)

// A Waiting topic has neither an article nor a post, so nothing is expected of it.
type Waiting struct {
	Slug string `json:"slug"`
	Why  string `json:"why"`
}

// Well reports whether nothing is amiss. After a real delivery, every post that is expected is then there.
func (r *Report) Well() bool { return len(r.Problems) == 0 && len(r.Stopped) == 0 }

func (r *Report) sortProblems() {
	rank := func(p Problem) int {
		switch p.Kind {
		case LiveUnfit:
			return 0
		case Unfit:
			return 2
		}
		return 1
	}
	slices.SortStableFunc(r.Problems, func(a, b Problem) int { return cmp.Compare(rank(a), rank(b)) })
}
