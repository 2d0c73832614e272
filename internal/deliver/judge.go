package deliver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"batchwright/internal/topic"
)

// addTo enters what became of each chosen item in the report.
func (d *delivery) addTo(r *Report) {
	for _, it := range slices.Concat(d.items, d.removed) {
		if !d.isChosen(it) {
			continue
		}
		expected := d.isExpected(it)
		if expected {
			r.Expected++
		}
		if !d.found {
			continue
		}
		problems := d.judge(it)
		for _, p := range problems {
			p.Site = d.settings.URL
			r.Problems = append(r.Problems, *p)
		}
		if expected && len(problems) == 0 && it.isThere(d.options.DryRun) {
			r.Delivered++
		}
		if expected && it.post != nil && it.post.Status != Trashed {
			r.OnSite++
		}
		if it.source != nil && it.Published == nil && len(problems) == 0 {
			if waiting := (Waiting{it.name, it.unfit}); !slices.Contains(r.Waiting, waiting) {
				r.Waiting = append(r.Waiting, waiting)
			}
		}
		if it.problem == nil && (it.post != nil && it.source != nil || it.action != Skip || len(it.notes) > 0) {
			r.Posts = append(r.Posts, d.entry(it))
		}
	}
}

func (d *delivery) isExpected(it *item) bool {
	if it.source == nil || d.options.Choice == TakeDown {
		return false
	}
	lost := it.post == nil || it.post.Status == Trashed
	keptOff := lost && (it.action == Keep || it.action == Skip && it.record.Kept == gone)
	return !keptOff && (it.Published != nil || it.problem != nil && !lost)
}

// isThere reports whether the item's post was read from the site, and had nothing left to be sent.
func (it *item) isThere(dryRun bool) bool {
	switch {
	case it.post == nil || !it.checked || it.wanted == nil:
		return false
	case it.action == Keep, it.record.Kept == it.versions():
		return true
	case dryRun && it.action != Skip:
		return false
	}
	return it.wanted.marker == it.last()
}

func (d *delivery) entry(it *item) Entry {
	e := Entry{Slug: it.name, Site: d.settings.URL, Action: it.action, Notes: it.notes, Difference: it.difference}
	if it.wanted != nil {
		for _, note := range it.wanted.notes {
			if !slices.Contains(e.Notes, note) {
				e.Notes = append(e.Notes, note)
			}
		}
	}
	if unsent := it.change.Text == nil && it.action != Keep && it.action != TakeDown; unsent && !d.options.DryRun {
		e.Action = Skip // the delivery stopped before its turn
	}
	if e.Action != Skip && e.Action != Keep && e.Action != TakeDown && it.unreviewed {
		note := "it has a person's edit that no reviewer has read"
		if it.Modified() { // --recheck leaves alone a text that a person has ruled on
			note += "; `batch run --recheck` reviews it"
		}
		e.Notes = append(e.Notes, note)
	}
	switch {
	case it.post != nil:
		e.ID = it.post.ID
		e.Address = it.post.Address
		e.Status = it.post.Status
	case it.action == Create && d.options.DryRun:
		e.Status = d.changeFor(it).Status
	}
	return e
}

// judge lists the item's problems. If its post is one that a delivery wrote, it compares that with what was sent.
func (d *delivery) judge(it *item) []*Problem {
	var problems []*Problem
	add := func(kind Kind, format string, args ...any) *Problem {
		p := it.problemf(kind, format, args...)
		problems = append(problems, p)
		return p
	}
	if it.problem != nil {
		problems = append(problems, it.problem)
	}
	for _, twin := range it.twins {
		add(Duplicate, "the site has a second post for it, %s; move one of the two to the trash", twin.Address)
	}
	if it.action == TakeDown && it.problem == nil && it.checked && it.post.Status != Draft && !d.options.DryRun {
		add(Altered, "the site said that it made the post a draft, and it is still %s", it.post.Status)
	}
	if it.problem != nil || it.wanted == nil || it.action == Keep || it.record.Kept == it.versions() {
		return problems
	}
	if len(it.wanted.lacks) > 0 {
		add(Incomplete, "%s", strings.Join(it.wanted.lacks, "; "))
	}
	if it.post == nil || !it.checked || it.wanted.marker != it.last() || d.options.DryRun && it.action != Skip {
		return problems
	}
	changed := it.ignoredSettings()
	var lines []string
	if !it.isWanted(*it.post) {
		lines = difference(it.wanted.Text, it.post.Text)
	}
	if len(lines) > 0 {
		changed = append([]string{summary(lines)}, changed...)
	}
	if len(changed) > 0 {
		p := add(Altered, "the site changed what was sent: %s", strings.Join(changed, "; "))
		p.Difference = lines
		if len(lines) > 0 {
			p.Options = []string{it.option(Overwrite, "sends it again"), it.option(Keep, "lets the site's version stand")}
		}
	}
	return problems
}

// hashSettings sums up what a post has besides its text and its status.
func (p *Post) hashSettings() string {
	return hash(longHash, p.Slug, p.Date, fmt.Sprint(p.Terms[Tags], p.Terms[Categories]))
}

// ignoredSettings lists what was sent besides the text, and is not in the post as it was read back.
func (it *item) ignoredSettings() []string {
	post := it.post
	sent := it.change
	var ignored []string
	if it.record.ID == post.ID && it.record.HeldSettings == post.hashSettings() {
		ignored = strings.Split(it.record.Ignored, "; ")
	}
	note := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(ignored, text) {
			ignored = append(ignored, text)
		}
	}
	if sent.Slug != "" && post.Slug != "" && post.Slug != sent.Slug { // a contributor's post has no slug yet
		note("its slug is %s, not %s", post.Slug, sent.Slug)
	}
	if sent.Date != "" && post.Date != sent.Date && post.DateUTC != sent.Date {
		note("its date is %s, not %s", post.Date, sent.Date)
	}
	scheduled := sent.Status == Published && post.Status == Scheduled // since its date is yet to come
	if sent.Status != "" && post.Status != sent.Status && !scheduled {
		note("its status is %s, not %s", post.Status, sent.Status)
	}
	for _, kind := range termKinds {
		if slices.ContainsFunc(sent.Terms[kind], func(id int) bool { return !slices.Contains(post.Terms[kind], id) }) {
			note("it lacks some of its %s", kind)
		}
	}
	return ignored
}

// records returns what the workspace should remember of the posts, where that is news.
func (d *delivery) records() []topic.Post {
	var records []topic.Post
	for _, it := range slices.Concat(d.items, d.removed) {
		if !d.found || !d.isChosen(it) {
			continue
		}
		record := it.record
		switch {
		case it.post == nil:
		case it.source != nil && it.isAsSent():
			record = d.recordOfSent(it)
		case record.ID != it.post.ID && it.action != Adopt: // it was known only by its marker
			record = topic.Post{Site: d.settings.Name(), ID: it.post.ID, Name: it.name, Path: it.Path, Title: it.Row.Title,
				Sent: it.last().String()}
		}
		switch {
		case it.action == Keep:
			record = record.Keeping(it.versions())
		case it.action == TakeDown && it.problem == nil && it.post.Status == Draft:
			record = record.Down()
		}
		if record.ID != 0 && !record.Says(it.record) {
			records = append(records, record)
		}
	}
	return records
}

// isAsSent reports whether this delivery wrote the post, or found it holding the article already.
func (it *item) isAsSent() bool {
	if it.change.Text != nil {
		return true
	}
	return it.problem == nil && it.wanted != nil && it.wanted.marker == it.last() && it.untouched() &&
		it.post.Status != Trashed && it.record.Kept != it.versions()
}

func (d *delivery) recordOfSent(it *item) topic.Post {
	// The site's answer counts before the later reading, so that an edit made in between never passes for the site's.
	held := cmp.Or(it.answered, it.post.hash())
	var ignored []string
	if it.checked {
		ignored = it.ignoredSettings()
	}
	heldSettings := ""
	if len(ignored) > 0 {
		heldSettings = it.post.hashSettings()
	}
	if held == it.last().text {
		held = "" // the marker has it
	}
	return topic.Post{
		Site:         d.settings.Name(),
		ID:           it.post.ID,
		Name:         it.name,
		Path:         it.Path,
		Title:        it.Row.Title,
		Form:         it.Seen.Form,
		Sent:         it.last().String(),
		Held:         held,
		Ignored:      strings.Join(ignored, "; "),
		HeldSettings: heldSettings,
	}
}
