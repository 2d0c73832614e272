package workspace

import (
	"errors"
	"slices"
	"sync"

	"batchwright/internal/topic"
)

// errNeedsAllTopics means that the state of a topic that was opened alone depends on that of others.
var errNeedsAllTopics = errors.New("all topics must be opened")

// UseTopics is Use for Reading, for a command that tells of the named topics only. It reads only their records and
// articles, and those of the topics that they translate, so Workspace.Topics may lack all others. Each named topic
// has the very state that Use would give it. With no names, it opens all.
func UseTopics(src Source, names []string, do func(*Workspace) error) error {
	src.only = names
	err := Use(src, Reading, do)
	if errors.Is(err, errNeedsAllTopics) {
		src.only = nil
		return Use(src, Reading, do)
	}
	return err
}

// narrowTo drops all but the named topics and their originals from Topics. AtPath still finds the others,
// which have rows and no records.
func (in *Inputs) narrowTo(names []string) error {
	named, err := in.Find(names...)
	if err != nil || len(named) == 0 {
		return err
	}
	in.opened = map[string]bool{}
	for _, t := range named {
		for ; t != nil; t = t.Original {
			in.opened[t.Row.Path] = true
		}
	}
	all := in.Topics
	in.related = sync.OnceValue(func() map[relation][]*Topic { return groupRelated(all) })
	isOpened := func(t *Topic) bool { return in.opened[t.Row.Path] }
	in.Topics = Filter(all, isOpened)
	in.translations = Filter(in.translations, isOpened)
	return nil
}

// narrowed reports whether only some topics were opened.
func (in *Inputs) narrowed() bool { return in.opened != nil }

// leftOut reports whether the path is that of a topic which was not opened.
func (in *Inputs) leftOut(path string) bool {
	return in.narrowed() && !in.opened[path] && in.byPath[path] != nil
}

// refusePossibleRetitling fails if a narrowed workspace has a new row, and a record whose row has gone.
// Whether the two belong together depends on all other new rows.
func refusePossibleRetitling(w *Workspace) error {
	if !slices.ContainsFunc(w.Topics, (*Topic).isNewRow) {
		return nil
	}
	paths, err := w.Store.Ledger.Records.Paths()
	if err != nil {
		return err
	}
	for path := range w.Store.Records() { // batch.lock may have added some
		paths = append(paths, path)
	}
	if slices.ContainsFunc(paths, func(path string) bool { return w.AtPath(path) == nil }) {
		return errNeedsAllTopics
	}
	return nil
}

// seeLinkedPages hashes the articles that were left out, and in which an opened one may link to a place.
func (o *Output) seeLinkedPages() error {
	var linked []*Topic
	for _, t := range o.in.Topics {
		if !t.OnDisk() || !t.Seen.LinksToAnchors {
			continue
		}
		for _, path := range t.Seen.Links {
			if to := o.in.AtPath(path); o.in.leftOut(path) && !slices.Contains(linked, to) {
				linked = append(linked, to)
			}
		}
	}
	return o.readAll(linked, func(t *Topic, f topic.File, _ []byte) { t.Reconcile().SeeFile(f) })
}
