package deliver

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"batchwright/internal/article"
)

// A library is the site's images, tags and categories.
type library struct {
	site   Destination
	dryRun bool

	mu            sync.Mutex       // held to add to the maps, which are read only while nothing is being added
	images        map[string]Image // by imageKey
	imageRefusals map[string]error
	terms         map[termKey]Term
	termsByID     map[termID]Term
	refusals      map[termKey]error
}

type termKey struct {
	kind TermKind
	name string // in lower case
}

type termID struct {
	kind TermKind
	id   int
}

func newLibrary(site Destination, dryRun bool) *library {
	return &library{
		site:          site,
		dryRun:        dryRun,
		images:        map[string]Image{},
		imageRefusals: map[string]error{},
		terms:         map[termKey]Term{},
		termsByID:     map[termID]Term{},
		refusals:      map[termKey]error{},
	}
}

// imageKey stands in the name of an image's file on the site, so that any clone finds it there by its content.
func imageKey(image *article.Image) string {
	return markerWord + "-" + hash(longHash, string(image.Hash))
}

var (
	imageKeyPattern = regexp.MustCompile(markerWord + `-[a-z]{12}`)
	notInFileName   = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

func imageName(image *article.Image) string {
	stem := strings.TrimSuffix(filepath.Base(image.File), filepath.Ext(image.File))
	stem = notInFileName.ReplaceAllString(stem, "-")
	return strings.TrimLeft(strings.TrimRight(stem[:min(len(stem), 60)], "-")+"-"+imageKey(image), "-") + image.Extension()
}

// listImages reads which images the site has, if any of the items shows one.
func (l *library) listImages(ctx context.Context, items []*item) error {
	if !slices.ContainsFunc(items, func(it *item) bool { return it.article != nil && len(it.article.Images) > 0 }) {
		return nil
	}
	images, err := l.site.Images(ctx, markerWord)
	for _, image := range slices.Backward(images) { // of two copies, the older wins
		l.images[imageKeyPattern.FindString(image.Address)] = image
	}
	return err
}

// missingImages lists the items' images that the site neither has nor has refused.
func (l *library) missingImages(items []*item) map[string]*article.Image {
	missing := map[string]*article.Image{}
	for _, it := range items {
		for _, image := range it.article.Images {
			key := imageKey(image)
			if _, there := l.images[key]; !there && l.imageRefusals[key] == nil {
				missing[key] = image
			}
		}
	}
	return missing
}

// addImages uploads the items' images that the site lacks.
func (l *library) addImages(ctx context.Context, items []*item) error {
	for try := 1; !l.dryRun; try++ {
		unsure := false
		err := InParallel(ctx, slices.Collect(maps.Values(l.missingImages(items))), func(local *article.Image) error {
			key := imageKey(local)
			content, err := local.Content()
			var image Image
			if err == nil {
				image, err = l.site.AddImage(ctx, imageName(local), local.Type, content)
			}
			l.mu.Lock()
			defer l.mu.Unlock()
			switch {
			case err == nil:
				l.images[key] = image
			case errors.Is(err, ErrUnavailable):
				return err
			case errors.Is(err, ErrUnsure) && try < maxTries:
				unsure = true
			default:
				l.imageRefusals[key] = err
			}
			return nil
		})
		if err != nil || !unsure {
			return err
		}
		err = awaitQuiet(ctx, func() (state string, done bool, err error) {
			err = l.listImages(ctx, items)
			missing := len(l.missingImages(items))
			return strconv.Itoa(missing), missing == 0, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// addTerms reads the site's tags and categories and adds those that it lacks, if any item's have changed.
func (l *library) addTerms(ctx context.Context, items []*item) error {
	for _, kind := range termKinds {
		needed := false
		missing := map[termKey]string{}
		for _, it := range items {
			names := termNames(it.article, kind)
			last := it.last().terms(kind)
			if last == hashNames(names) || last == "" && len(names) == 0 {
				continue
			}
			needed = true
			for _, name := range names {
				missing[termKey{kind, strings.ToLower(name)}] = name
			}
		}
		if !needed {
			continue
		}
		terms, err := l.site.Terms(ctx, kind)
		if err != nil {
			return err
		}
		for _, term := range slices.Backward(terms) { // of two with one name, the older wins
			l.keep(termKey{kind, strings.ToLower(term.Name)}, term)
			delete(missing, termKey{kind, strings.ToLower(term.Name)})
		}
		if l.dryRun {
			continue
		}
		add := func(name string) error { return l.addTerm(ctx, kind, name) }
		err = InParallel(ctx, slices.Sorted(maps.Values(missing)), add)
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *library) addTerm(ctx context.Context, kind TermKind, name string) error {
	key := termKey{kind, strings.ToLower(name)}
	term, err := l.site.AddTerm(ctx, key.kind, name)
	if errors.Is(err, ErrUnsure) { // asking again is safe, since a site has each name once
		term, err = l.site.AddTerm(ctx, key.kind, name)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case err == nil:
		l.keep(key, term)
	case errors.Is(err, ErrUnavailable):
		return err
	default:
		l.refusals[key] = err
	}
	return nil
}

func (l *library) keep(key termKey, term Term) {
	l.terms[key] = term
	l.termsByID[termID{key.kind, term.ID}] = term
}

func (l *library) termIDs(kind TermKind, names []string) []int {
	ids := []int{}
	for _, name := range names {
		if term, ok := l.terms[termKey{kind, strings.ToLower(name)}]; ok {
			ids = append(ids, term.ID)
		}
	}
	return ids
}

// termNames leaves out the term that the site gives by default.
func (l *library) termNames(kind TermKind, ids []int) []string {
	var names []string
	for _, id := range ids {
		if term, ok := l.termsByID[termID{kind, id}]; ok && !term.Default {
			names = append(names, term.Name)
		}
	}
	return names
}
