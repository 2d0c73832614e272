package deliver

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"batchwright/internal/topic"
)

// survey reads the site's posts, and gives each item its own.
func (d *delivery) survey(ctx context.Context) error {
	d.pairRecords()
	d.assignSlugs()
	query := Query{BodyHolds: markerWord}
	for _, it := range slices.Concat(d.items, d.removed) {
		if it.record.ID != 0 {
			query.IDs = append(query.IDs, it.record.ID)
		}
		if it.slug != "" && it.article != nil {
			query.Slugs = append(query.Slugs, it.slug)
		}
	}
	d.resumed = d.pending.exists()
	if d.resumed && !d.options.DryRun {
		// The site may still be at work on what the last delivery sent. Judging now could make a post twice.
		err := awaitQuiet(ctx, func() (state string, done bool, err error) {
			posts, err := d.site.Find(ctx, Query{BodyHolds: markerWord})
			return markersOf(posts), false, err
		})
		if err != nil {
			return err
		}
	}
	posts, err := d.site.Find(ctx, query)
	if err != nil {
		return err
	}
	d.pairPosts(posts)
	return nil
}

func markersOf(posts []Post) string {
	var markers []string
	for _, post := range posts {
		markers = append(markers, findMarker(post.Body).String())
	}
	return strings.Join(markers, " ")
}

// pairRecords gives each item what the workspace remembers of its post, under its path or an earlier one.
func (d *delivery) pairRecords() {
	latest := map[string]topic.Post{}
	var paths []string
	for _, record := range d.w.Store.Posts.All() {
		if record.Site != d.settings.Name() {
			continue
		}
		if latest[record.Path].ID == 0 {
			paths = append(paths, record.Path)
		}
		latest[record.Path] = record // a post with a higher ID has replaced one that was deleted
	}
	for _, it := range d.items {
		it.record = latest[it.Path]
	}
	for _, path := range paths {
		if d.byPath[path] != nil {
			continue
		}
		record := latest[path]
		moved := slices.IndexFunc(d.items, func(it *item) bool { return it.record.ID == 0 && it.wasAt(record) })
		if moved >= 0 {
			d.items[moved].record = record
		} else {
			d.removed = append(d.removed, &item{name: record.Name, record: record, action: Skip})
		}
	}
}

// wasAt reports whether the topic is the one that a post was delivered for, under another path.
func (it *item) wasAt(record topic.Post) bool {
	if it.Row.Title == record.Title || it.Name == record.Name {
		return true
	}
	sameText := func(p *topic.Published) bool { return p != nil && p.Form == record.Form }
	return record.Form != topic.NoText &&
		(sameText(it.Published) || it.Undo != nil && sameText(it.Undo.Published) ||
			it.OnDisk() && it.Seen.Form == record.Form)
}

// assignSlugs gives each item the slug of its row. A site has each slug once, so of the rows that share one,
// all but one add their language to it.
func (d *delivery) assignSlugs() {
	owners := map[string]*item{}
	for _, it := range d.items {
		slug, err := d.site.Slug(it.Row.Slug)
		if err != nil {
			it.problem = it.problemf(SlugTaken, "%v; give its row another slug", err)
			continue
		}
		it.slug = slug
		if owners[slug] == nil || findMarker(it.record.Sent).slug == hash(shortHash, slug) {
			owners[slug] = it
		}
	}
	for _, it := range d.items {
		owner := owners[it.slug]
		if owner == nil || owner == it {
			continue
		}
		slug, err := d.site.Slug(it.Row.Slug + "-" + it.Row.Language)
		if err != nil || owners[slug] != nil || strings.EqualFold(it.Row.Language, owner.Row.Language) {
			it.problem = it.problemf(SlugTaken, "on this site its slug would be %s, which %s has; "+
				"give its row another slug", it.slug, owner.name)
			it.slug = ""
			continue
		}
		it.slug = slug
		owners[slug] = it
	}
}

// pairPosts gives each item its post: the one that the workspace remembers, or else the one with its marker.
func (d *delivery) pairPosts(posts []Post) {
	byID := map[int]*Post{}
	byTopic := map[string][]*Post{}
	bySlug := map[string]*Post{}
	byTitle := map[string]*Post{} // of the marked posts that are no topic's here
	topics := map[string]bool{}
	for _, it := range d.items {
		topics[hash(longHash, it.Path)] = true
	}
	remembered := map[int]bool{}
	for _, it := range slices.Concat(d.items, d.removed) {
		remembered[it.record.ID] = it.record.ID != 0
	}
	for i := range posts {
		post := &posts[i]
		byID[post.ID] = post
		bySlug[post.Slug] = post
		switch marked := findMarker(post.Body).topic; {
		case marked == "" || remembered[post.ID]:
		case topics[marked]:
			byTopic[marked] = append(byTopic[marked], post)
		case post.Status != Trashed:
			byTitle[normalForm(post.Title)] = post
		}
	}
	delete(byID, 0) // a Hidden post has no ID

	for _, it := range d.removed {
		it.post = byID[it.record.ID]
	}
	for _, it := range d.items {
		it.post = byID[it.record.ID]
		it.takeMarked(byTopic[hash(longHash, it.Path)])
		it.checked = true
		if other := bySlug[it.slug]; it.slug != "" && other != nil && other != it.post && other.Status != Trashed {
			it.other = other
		}
		if it.post == nil && it.other == nil && it.article != nil {
			// A clone that remembers no posts cannot follow a rename, and must not make the post again.
			it.other = byTitle[normalForm(plainText(it.article.Title))]
		}
	}
}

// takeMarked takes the item's post from among those with its marker, unless it has one. The rest are its twins.
func (it *item) takeMarked(marked []*Post) {
	rank := func(p *Post) int {
		switch {
		case p.Slug == it.slug:
			return 0
		case p.Status == Trashed:
			return 2
		}
		return 1
	}
	slices.SortFunc(marked, func(a, b *Post) int { return cmp.Or(rank(a)-rank(b), a.ID-b.ID) })
	for _, post := range marked {
		switch {
		case it.post == nil:
			it.post = post
		case post.Status != Trashed && normalForm(post.Title) == normalForm(it.post.Title):
			// With another title it is a new post, for which an editor has copied a block.
			it.twins = append(it.twins, *post)
		}
	}
}

// last is the marker of what was last sent to the item's post, by any clone.
func (it *item) last() marker {
	if it.sent != (marker{}) {
		return it.sent
	}
	if it.post == nil {
		return marker{}
	}
	if m := findMarker(it.post.Body); m != (marker{}) || it.record.ID != it.post.ID {
		return m
	}
	return findMarker(it.record.Sent)
}

// untouched reports whether the post's text is as the last delivery left it.
func (it *item) untouched() bool {
	held := it.post.hash()
	return held == it.last().text || it.record.ID == it.post.ID && held == it.record.Held
}
