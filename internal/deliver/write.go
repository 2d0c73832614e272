package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
)

// maxTries bounds the writes of one post or image that get no clear answer.
const maxTries = 3

// A writer carries out what was decided for a delivery's items.
type writer struct {
	*delivery

	mu     sync.Mutex
	saved  int
	unsure map[*item]Change // the writes of this round that had no clear answer
	cause  error            // why the last of them had none
}

func (w *writer) run(ctx context.Context) error {
	items := slices.DeleteFunc(slices.Concat(w.items, w.removed), func(it *item) bool {
		return it.action == Skip || it.action == Keep
	})
	withText := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.action == TakeDown })
	if len(w.library.missingImages(withText)) > 0 && !w.options.DryRun {
		if err := w.pending.create(); err != nil {
			return err
		}
	}
	if err := w.library.addImages(ctx, withText); err != nil {
		return err
	}
	if err := w.library.addTerms(ctx, withText); err != nil {
		return err
	}
	if w.options.DryRun {
		w.settleActions(items, w.due(items))
		return nil
	}
	err := w.writeAll(ctx, items)
	w.settleActions(items, nil)
	if err != nil {
		return err
	}
	return errors.Join(w.pending.remove(), w.readBack(ctx, items))
}

// settleActions takes back each Update that proved needless.
func (w *writer) settleActions(items, planned []*item) {
	isPlanned := map[*item]bool{}
	for _, it := range planned {
		isPlanned[it] = true
	}
	for _, it := range items {
		awaits := it.wanted != nil && len(it.wanted.awaits) > 0
		if it.action == Update && it.change.Text == nil && !isPlanned[it] && !awaits {
			it.action = Skip
		}
	}
}

// round writes each of the items once, and finds out what became of the writes that had no clear answer.
func (w *writer) round(ctx context.Context, items []*item) error {
	w.unsure = map[*item]Change{}
	err := InParallel(ctx, groups(items), func(group []*item) error { return w.write(ctx, group) })
	if err != nil || len(w.unsure) == 0 {
		return err
	}
	err = awaitQuiet(ctx, func() (state string, done bool, err error) {
		err = w.findUnsure(ctx)
		return strconv.Itoa(len(w.unsure)), len(w.unsure) == 0, err
	})
	if err != nil {
		return err
	}
	for it := range w.unsure {
		it.tries++
		switch {
		case it.tries < maxTries:
		case w.saved == 0:
			return fmt.Errorf("%w: it takes no post: %v", ErrUnavailable, w.cause)
		default:
			it.problem = it.problemf(Refused, "it was sent %d times, and is not there: %v", maxTries, w.cause)
		}
	}
	return nil
}

// write sends one group.
func (w *writer) write(ctx context.Context, group []*item) error {
	group, err := w.withoutFreshEdits(ctx, group)
	if err != nil || len(group) == 0 {
		return err
	}
	changes := make([]Change, len(group))
	for i, it := range group {
		if it.action == TakeDown {
			changes[i] = Change{ID: it.post.ID, Status: Draft}
			continue
		}
		changes[i] = w.changeFor(it)
		if err := it.keepReplacedText(); err != nil {
			return err
		}
	}
	answers := w.site.Save(ctx, changes)

	w.mu.Lock()
	defer w.mu.Unlock()
	for i, it := range group {
		switch answer := answers[i]; {
		case answer.Err == nil:
			w.noteSaved(it, changes[i], answer.Post)
		case errors.Is(answer.Err, ErrUnavailable):
			it.checked = false
			err = answer.Err
		case errors.Is(answer.Err, ErrUnsure):
			it.checked = false
			w.unsure[it] = changes[i]
			w.cause = answer.Err
		default:
			it.problem = it.problemf(Refused, "the site refused it: %v", answer.Err)
		}
	}
	if w.saved == 0 && len(w.unsure) > MaxRequests*MaxChanges {
		return fmt.Errorf("%w: it takes no post: %v", ErrUnavailable, w.cause)
	}
	return err
}

// withoutFreshEdits reads the group's posts once more, and leaves out those that were changed since they were judged.
// The site lets the last write win, so this look comes as late as it can.
func (w *writer) withoutFreshEdits(ctx context.Context, group []*item) ([]*item, error) {
	var ids []int
	for _, it := range group {
		if it.post != nil {
			ids = append(ids, it.post.ID)
		}
	}
	posts, err := w.site.Read(ctx, ids)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(group, func(it *item) bool {
		if it.post == nil {
			return false
		}
		at := slices.IndexFunc(posts, func(p Post) bool { return p.ID == it.post.ID })
		if at < 0 || posts[at].Status == Trashed && it.post.Status != Trashed {
			it.problem = it.problemf(InTrash, "its post was trashed or deleted there just now, and is left so")
			return true
		}
		edited := posts[at].hash() != it.post.hash() && it.action != TakeDown
		it.post = &posts[at]
		if edited {
			it.reportEdit()
		}
		return edited
	}), nil
}

// keepReplacedText saves a person's text that is about to be replaced. The site may have no revision of it.
func (it *item) keepReplacedText() error {
	if it.post == nil || it.change.Text != nil || it.action != Adopt && it.action != Overwrite {
		return nil
	}
	file, err := it.w.Drafts.KeepCopyOf(it.Topic, "# "+it.post.Title+"\n\n"+it.post.Excerpt+"\n\n"+it.post.Body+"\n")
	if note := "the site's earlier text is kept in " + file; !slices.Contains(it.notes, note) {
		it.notes = append(it.notes, note)
	}
	return err
}

// noteSaved notes that the site has made a change.
func (w *writer) noteSaved(it *item, change Change, post Post) {
	if change.Text != nil {
		it.sent = it.wanted.marker
		it.change.Text = change.Text
		if post.Text == (Text{}) || post.Text == *change.Text { // equal texts then share their memory
			post.Text = *change.Text
			post.textHash = ""
		}
		it.answered = post.hash()
	}
	it.post = &post
	it.checked = false
	it.change.Status = cmp.Or(change.Status, it.change.Status)
	it.change.Slug = cmp.Or(change.Slug, it.change.Slug)
	it.change.Date = cmp.Or(change.Date, it.change.Date)
	if it.change.Terms == nil {
		it.change.Terms = map[TermKind][]int{}
	}
	maps.Copy(it.change.Terms, change.Terms)
	w.saved++
	w.options.Progress(w.settings.URL, w.saved)
}

// findUnsure looks on the site for the writes that had no clear answer.
func (w *writer) findUnsure(ctx context.Context) error {
	query := Query{BodyHolds: markerWord}
	for it, change := range w.unsure {
		if change.ID != 0 {
			query.IDs = append(query.IDs, change.ID)
		} else {
			query.Slugs = append(query.Slugs, it.slug)
		}
	}
	posts, err := w.site.Find(ctx, query)
	for _, post := range posts {
		marked := findMarker(post.Body)
		for it, change := range w.unsure {
			var made bool
			switch {
			case change.Text == nil:
				made = post.ID == change.ID && post.Status == change.Status
			case change.ID != 0:
				made = post.ID == change.ID && (marked == it.wanted.marker || marked == marker{} && it.isWanted(post))
			default:
				made = marked == it.wanted.marker || post.Slug == it.slug && it.isWanted(post)
			}
			if made {
				w.noteSaved(it, change, post)
				delete(w.unsure, it)
			}
		}
	}
	return err
}

func (it *item) isWanted(post Post) bool { return post.hash() == it.wanted.marker.text }

// readBack reads the posts that were written.
func (w *writer) readBack(ctx context.Context, items []*item) error {
	byID := map[int]*item{}
	for _, it := range items {
		if !it.checked && it.post != nil {
			byID[it.post.ID] = it
		}
	}
	posts, err := w.site.Read(ctx, slices.Sorted(maps.Keys(byID)))
	if err != nil {
		return err
	}
	for _, post := range posts {
		byID[post.ID].post = &post
		byID[post.ID].checked = true
	}
	for _, it := range byID {
		if !it.checked {
			it.problem = it.problemf(Altered, "the site said that it saved the post, and does not have it")
			it.post = nil
		}
	}
	return nil
}
