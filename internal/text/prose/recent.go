package prose

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// A run reads each draft four times in quick succession: to mend it, to check it, to number its sentences for the
// reviewer, and to judge the reviewer's account. These bounds keep the parses of the drafts in hand, in a few
// megabytes at most.
const (
	recentTexts   = 64
	maxRecentSize = 32 << 10
)

var recent, _ = lru.New[string, *Document](recentTexts) // it fails only for a size under 1

// ParseRecent is Parse for a text that is likely to be parsed again soon. Each caller gets a Document of its own,
// whose fields it may replace. The slices in it are shared, so their elements must not be changed.
func ParseRecent(source string) *Document {
	if len(source) > maxRecentSize {
		return Parse(source)
	}
	shared, found := recent.Get(source)
	if !found {
		shared = Parse(source)
		untouched := *shared
		shared.sentences = sync.OnceValue(untouched.findSentences)
		recent.Add(source, shared)
	}
	own := *shared
	return &own
}

// Forget frees what ParseRecent keeps of a text that will not be parsed again.
func Forget(source string) { recent.Remove(source) }
