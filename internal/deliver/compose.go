package deliver

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"batchwright/internal/article"
	"batchwright/internal/text/markup"
)

// wanted is what a post should hold, given the posts, images and terms that the site has at present.
type wanted struct {
	Text
	marker marker
	terms  map[TermKind][]string
	awaits []*item  // the topics that it links to, and whose posts are about to be made
	lacks  []string // what could not be put in
	notes  []string
}

var entityStart = regexp.MustCompile(`&([#\w]+;)`)

// plainText escapes no more than it must, because the site's editor shows a title's HTML as it is.
func plainText(text string) string {
	return strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(entityStart.ReplaceAllString(text, "&amp;$1"))
}

func termNames(a *article.Article, kind TermKind) []string {
	if kind == Tags {
		return a.Tags
	}
	return a.Categories
}

// compose works out it.wanted.
func (d *delivery) compose(it *item) {
	a := it.article
	w := &wanted{terms: map[TermKind][]string{}, lacks: slices.Clone(a.Problems)}
	body := a.Body()
	for _, link := range markup.Find(body, "a") {
		d.placeLink(it, w, link)
	}
	for _, img := range markup.Find(body, "img") {
		d.placeImage(it, w, img)
	}
	for _, kind := range termKinds {
		for _, name := range termNames(a, kind) {
			if err := d.library.refusals[termKey{kind, strings.ToLower(name)}]; err != nil {
				w.lacks = append(w.lacks, fmt.Sprintf("%q is not among the site's %s, and could not be added: %v",
					name, kind, err))
				continue
			}
			w.terms[kind] = append(w.terms[kind], name)
		}
	}
	w.marker = marker{
		topic:      hash(longHash, it.Path),
		excerpt:    hash(shortHash, a.Excerpt),
		slug:       hash(shortHash, it.slug),
		date:       hash(shortHash, a.Date),
		tags:       hashNames(w.terms[Tags]),
		categories: hashNames(w.terms[Categories]),
	}
	last := it.last()
	if it.other != nil && it.other != it.post && last.slug != "" && last.slug != w.marker.slug {
		w.marker.slug = last.slug
		w.lacks = append(w.lacks, fmt.Sprintf("it keeps its old slug, since another post has %s", it.slug))
	}

	w.Title = plainText(a.Title)
	w.Excerpt = plainText(a.Excerpt)
	if it.post != nil && a.Excerpt == "" && (last.excerpt == "" || last.excerpt == w.marker.excerpt) {
		w.Excerpt = it.post.Excerpt // the article never had one, so this is an editor's
	}
	if body.FirstChild == nil {
		body.AppendChild(markup.Element("p"))
	}
	// The marker sums up the text that it is part of, so the text is first spelled with a stand-in.
	w.marker.text = hash(longHash)
	standIn := w.marker.String()
	markup.SetAttribute(body.FirstChild, "class", standIn)
	w.Body = d.site.Format(body)
	w.marker.text = w.hash()
	w.Body = strings.ReplaceAll(w.Body, standIn, w.marker.String())
	if it.post != nil && it.post.Body == w.Body {
		w.Body = it.post.Body // so that the two share their memory
	}
	it.wanted = w
}

// placeLink points a link at its topic's post. If there is none, its words stay without the link.
func (d *delivery) placeLink(it *item, w *wanted, link *html.Node) {
	target := markup.Attribute(link, "href")
	to := d.byPath[it.article.Links[target]]
	_, fragment, hasFragment := strings.Cut(target, "#")
	switch {
	case to == it && hasFragment:
		markup.SetAttribute(link, "href", "#"+fragment)
	case to == it:
		markup.Unwrap(link)
	case to != nil && to.address() != "":
		address := to.address()
		if hasFragment {
			address += "#" + fragment
		}
		markup.SetAttribute(link, "href", address)
		if to.post != nil && it.post != nil && it.post.Status == Published && to.post.Status != Published {
			w.notes = append(w.notes, fmt.Sprintf("it links to %s, which visitors cannot see yet", to.name))
		}
	case to != nil:
		markup.Unwrap(link)
		if to.action == Create && to.problem == nil {
			w.awaits = append(w.awaits, to)
		} else {
			w.notes = append(w.notes, fmt.Sprintf("its link to %s is left out until that has a post", to.name))
		}
	case target != "" && !article.IsRemote(target) && target[0] != '/' && target[0] != '#':
		markup.Unwrap(link)
		w.notes = append(w.notes, fmt.Sprintf("its link to %s is left out, since that is no topic; "+
			"give the page's full address", target))
	}
}

// address is where the topic can be read on the site, or "". That may be a post which a person pasted in.
func (it *item) address() string {
	switch {
	case it.post != nil && it.post.Status != Trashed:
		return it.post.Address
	case it.post == nil && it.other != nil:
		return it.other.Address
	}
	return ""
}

func (d *delivery) placeImage(it *item, w *wanted, img *html.Node) {
	address := markup.Attribute(img, "src")
	local := it.article.Images[address]
	if local == nil {
		return
	}
	image, uploaded := d.library.images[imageKey(local)]
	if uploaded {
		markup.SetAttribute(img, "src", image.Address)
		markup.SetAttribute(img, ImageID, strconv.Itoa(image.ID))
		return
	}
	if err := d.library.imageRefusals[imageKey(local)]; err != nil {
		w.lacks = append(w.lacks, fmt.Sprintf("the image %q is left out: %v", address, err))
		markup.Replace(img, markup.Text(markup.Attribute(img, "alt")))
	}
}

// changeFor returns the change that gives the item's post what is wanted. It leaves the status alone, and also
// a slug, a date, a tag or a category that an editor chose.
func (d *delivery) changeFor(it *item) Change {
	w := it.wanted
	change := Change{Text: &w.Text, Terms: map[TermKind][]int{}}
	if it.post == nil {
		change.Slug = it.slug
		change.Date = it.article.Date
		change.Status = Status(d.settings.Status)
		if it.article.Draft {
			change.Status = Draft
		}
		for kind, names := range w.terms {
			change.Terms[kind] = d.library.termIDs(kind, names)
		}
		return change
	}

	post := it.post
	last := it.last()
	change.ID = post.ID
	if post.Status == Trashed { // a person chose to overwrite it
		change.Status = Draft
		if it.other == nil {
			change.Slug = it.slug
		}
	}
	if w.marker.slug != last.slug && hash(shortHash, post.Slug) == last.slug {
		change.Slug = it.slug
	}
	dateIsOurs := slices.Contains([]string{hash(shortHash, post.Date), hash(shortHash, post.DateUTC)}, last.date) ||
		last.date == hash(shortHash, "")
	if w.marker.date != last.date && dateIsOurs {
		change.Date = it.article.Date
	}
	for _, kind := range termKinds {
		if w.marker.terms(kind) == last.terms(kind) {
			continue
		}
		ids := d.library.termIDs(kind, w.terms[kind])
		if held := d.library.termNames(kind, post.Terms[kind]); hashNames(held) != last.terms(kind) {
			if len(ids) == 0 {
				continue
			}
			ids = append(ids, d.library.termIDs(kind, held)...)
		}
		slices.Sort(ids)
		change.Terms[kind] = slices.Compact(ids)
	}
	return change
}
