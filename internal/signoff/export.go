package signoff

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"batchwright/internal/article"
	"batchwright/internal/report"
	"batchwright/internal/text/change"
	"batchwright/internal/text/markup"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// The limits of one page, which a person must be able to open in a browser.
const (
	maxArticles = 2000
	maxBytes    = 128 << 20 // images included
)

var errTooLarge = fmt.Errorf("the page would be over %d MB; name fewer topics, or scale their images down", maxBytes>>20)

// A Page is the sign-off page.
type Page struct {
	HTML    string    `json:"-"`
	Topics  []string  `json:"topics"`
	Drafts  []string  `json:"drafts"` // of Topics, those whose text awaits approval
	LeftOut []LeftOut `json:"left_out"`
	Notes   []string  `json:"notes"` // on what the page could not show
}

// A section is one article of the page.
type section struct {
	ID, Path, Title, Language string
	Version                   topic.Hash
	State                     state
	Text                      template.HTML
	Notes                     []*note

	Approval *topic.Approval  // the last, if any
	Compared bool             // the text that was approved is known
	Changes  [][]change.Piece // since then
}

// A state is how a text stands to its topic's last approval.
type state string

const (
	stateNew      state = "new"
	stateChanged  state = "changed"
	stateApproved state = "approved"
)

// Export makes the page for those of the topics that have a text to sign off.
func Export(w *workspace.Workspace, topics []*workspace.Topic) (*Page, error) {
	page := &Page{Topics: []string{}, Drafts: []string{}, LeftOut: []LeftOut{}, Notes: []string{}}
	e := exporter{w: w, ids: map[string]string{}}
	var subjects []*subject
	for _, t := range topics {
		s, why, err := subjectOf(w, &e.reader, t)
		if err != nil {
			return nil, err
		}
		if s == nil {
			page.LeftOut = append(page.LeftOut, LeftOut{t.Name, why})
			continue
		}
		if len(subjects) == maxArticles {
			return nil, fmt.Errorf("a page holds at most %d articles; name some topics after the file, "+
				"and export the others to another page", maxArticles)
		}
		subjects = append(subjects, s)
		e.ids[t.Path] = fmt.Sprint("a", len(subjects))
		page.Topics = append(page.Topics, t.Name)
		for _, problem := range s.article.Problems {
			page.Notes = append(page.Notes, t.Name+": "+problem)
		}
		if s.isDraft {
			page.Drafts = append(page.Drafts, t.Name)
		}
	}
	e.words = english
	if !slices.ContainsFunc(subjects, func(s *subject) bool { return !isChinese(s) }) {
		e.words = chinese
	}
	var sections []*section
	size := 0
	for _, s := range subjects {
		section, err := e.section(s)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		size += len(section.Text)
		if size > maxBytes {
			return nil, errTooLarge
		}
		sections = append(sections, section)
	}
	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out strings.Builder
	err = layout.Execute(&out, struct {
		Words    *wording
		Style    template.CSS
		Date     string
		Sections []*section
	}{e.words, template.CSS(pageStyle), w.Now().Format(time.DateOnly), sections})
	if out.Len() > maxBytes {
		return nil, errTooLarge
	}
	page.HTML = out.String()
	return page, err
}

type exporter struct {
	w      *workspace.Workspace
	reader article.Reader
	ids    map[string]string // of the sections, by their topics' paths
	words  *wording
}

func (e *exporter) section(s *subject) (*section, error) {
	sec := &section{
		ID:       e.ids[s.Path],
		Path:     s.Path,
		Title:    s.article.Title,
		Language: languageOf(s),
		Version:  s.version(),
	}
	if err := e.compareWithApproved(s, sec); err != nil {
		return nil, err
	}
	traceOf := report.TraceOf
	if s.isDraft {
		traceOf = report.TraceOfDraft
	}
	trace, err := traceOf(e.w, s.Topic)
	if err != nil {
		return nil, err
	}
	root := reading(s.article)
	for _, folded := range markup.Find(root, "details") { // nobody should approve what they have not seen
		markup.SetAttribute(folded, "open", "open")
	}
	e.placeLinks(s, root)
	if err := e.embedImages(s, root); err != nil {
		return nil, err
	}
	sec.Notes = annotate(root, sec.ID, trace.Sentences, func(sentence report.Sentence) []note {
		return notesOn(sentence, s.Cards.List, e.words)
	})
	var text strings.Builder
	for block := range root.ChildNodes() {
		if err := html.Render(&text, block); err != nil {
			return nil, err
		}
		text.WriteByte('\n')
	}
	sec.Text = template.HTML(text.String()) // package markup has left nothing in it that can run
	return sec, nil
}

// linkAddress matches an address as markup.Lines writes it. A reader needs to see only those that changed.
var linkAddress = regexp.MustCompile(` <\S*[./#]\S*>`)

func (e *exporter) compareWithApproved(s *subject, sec *section) error {
	sec.Approval = s.Approvals.Last()
	switch {
	case sec.Approval == nil:
		sec.State = stateNew
		return nil
	case sec.Approval.Form == workspace.FormOf(s.text):
		sec.State = stateApproved
		return nil
	}
	sec.State = stateChanged
	text, err := e.w.Store.ApprovedText(s.Record)
	if text == "" && err == nil && s.OnDisk() && s.Seen.Form == sec.Approval.Form { // a clone has it only as the file
		text, err = e.w.Output.Article(s.Topic)
	}
	if text == "" {
		return err
	}
	approved, err := e.reader.Read(e.w, s.Topic, text)
	if err != nil {
		return err
	}
	sec.Compared = true
	for _, c := range change.Lines(markup.Lines(reading(approved), true), markup.Lines(reading(s.article), true)) {
		pieces := c.Pieces()
		for i := range pieces {
			pieces[i].Same = linkAddress.ReplaceAllString(pieces[i].Same, "")
		}
		sec.Changes = append(sec.Changes, pieces)
	}
	return nil
}

// placeLinks gives the section's anchors a prefix of their own, and points links between topics at their sections.
// A link to anything else of the site has nowhere to lead, and only looks like one.
func (e *exporter) placeLinks(s *subject, root *html.Node) {
	for n := range root.Descendants() {
		if id := markup.Attribute(n, "id"); id != "" {
			markup.SetAttribute(n, "id", e.ids[s.Path]+"-"+id)
		}
		target := markup.Attribute(n, "href")
		path, fragment, hasFragment := strings.Cut(target, "#")
		to := e.ids[cmp.Or(s.article.Links[target], s.Path)]
		switch {
		case target == "":
		case article.IsRemote(target):
			markup.SetAttribute(n, "rel", "noreferrer")
		case to == "" || path != "" && s.article.Links[target] == "":
			markup.SetAttribute(n, "href", "")
			markup.SetAttribute(n, "title", target)
		case hasFragment:
			markup.SetAttribute(n, "href", "#"+to+"-"+fragment)
		default:
			markup.SetAttribute(n, "href", "#"+to)
		}
	}
}

// embedImages puts each local image into the page. One from the web is only named, since the page fetches nothing.
func (e *exporter) embedImages(s *subject, root *html.Node) error {
	for _, img := range markup.Find(root, "img") {
		address := markup.Attribute(img, "src")
		image := s.article.Images[address]
		if image == nil {
			named := markup.Element("span", markup.Text(e.words.Image+markup.Attribute(img, "alt")+" ("+address+")"))
			markup.SetAttribute(named, "class", addedClass+" image")
			markup.Replace(img, named)
			continue
		}
		content, err := image.Content()
		if err != nil {
			return fmt.Errorf("the image %q: %w", address, err)
		}
		markup.SetAttribute(img, "src", "data:"+image.Type+";base64,"+base64.StdEncoding.EncodeToString(content))
	}
	return nil
}
