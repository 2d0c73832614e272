package deliver

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"batchwright/internal/article"
	"batchwright/internal/input/config"
	"batchwright/internal/inputcheck"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// Options say what a delivery is to do beyond the usual.
type Options struct {
	Names  []string // the topics to deliver; none means all
	Choice Action   // Adopt, Overwrite, Keep or TakeDown, for those topics; or ""
	DryRun bool

	Connect  func(context.Context, config.Destination) (Destination, error)
	Progress func(site string, sent int)
}

// A source is a topic, with what it has to deliver.
type source struct {
	*workspace.Topic
	w       *workspace.Workspace // of its sheet
	chosen  bool
	article *article.Article // nil unless it is fit and chosen
	unfit   string           // why it is not fit
	// unreviewed means that the article has an edit of a person's that no reviewer has read.
	unreviewed bool
}

// Run delivers the articles of every sheet to every destination. If one of those cannot be used, the report says why,
// and the others are served all the same.
func Run(ctx context.Context, w *workspace.Workspace, options Options) (*Report, error) {
	if !options.DryRun {
		if _, err := w.PrepareToWrite(); err != nil { // its notices are about drafts, which are not delivered
			return nil, err
		}
	}
	sources, err := listSources(w)
	if err != nil {
		return nil, err
	}
	if err := choose(w, sources, options.Names); err != nil {
		return nil, err
	}
	if err := readArticles(sources); err != nil {
		return nil, err
	}
	report := &Report{DryRun: options.DryRun, Problems: []Problem{}, Posts: []Entry{}, Waiting: []Waiting{},
		Stopped: []string{}, Warnings: inputcheck.Warnings(w.Inputs, w.Topics)}
	for _, settings := range w.Config.Destinations {
		d := newDelivery(w, settings, options, sources)
		err := d.run(ctx)
		if err != nil && ctx.Err() != nil {
			err = errors.New("the delivery was interrupted")
		}
		if err != nil {
			report.Stopped = append(report.Stopped, settings.URL+": "+err.Error())
		}
		d.addTo(report)
		if options.DryRun {
			continue
		}
		if err := w.Store.SavePosts(d.records()); err != nil {
			return nil, err
		}
	}
	report.sortProblems()
	return report, nil
}

// listSources lists the topics of all the workspace's sheets, so that none of their posts is taken for a removed one's.
func listSources(w *workspace.Workspace) ([]*source, error) {
	sheets := []*workspace.Workspace{w}
	for _, name := range w.Sheets.Others() {
		other, err := w.WithSheet(name)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, other)
	}
	var sources []*source
	listed := map[string]bool{}
	for _, sheet := range sheets {
		for _, t := range sheet.Topics {
			if !listed[t.Path] {
				listed[t.Path] = true
				sources = append(sources, &source{Topic: t, w: sheet, unfit: article.WhyUnfit(sheet, t)})
			}
		}
	}
	return sources, nil
}

// choose marks the sources that a person named. A name may also be that of a removed topic which has a post.
func choose(w *workspace.Workspace, sources []*source, names []string) error {
	for _, s := range sources {
		s.chosen = len(names) == 0
	}
	posts := w.Store.Posts.All()
	var problems []error
	for _, name := range names {
		known := slices.ContainsFunc(posts, func(p topic.Post) bool { return isNamed(name, p.Name, p.Path) })
		for _, s := range sources {
			if isNamed(name, s.Name, s.Path) {
				s.chosen = true
				known = true
			}
		}
		if !known {
			_, err := w.Find(name) // which suggests the nearest name
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

func isNamed(given, name, path string) bool {
	return strings.EqualFold(given, name) || given == path || strings.HasSuffix(given, "/"+path)
}

func readArticles(sources []*source) error {
	var reader article.Reader
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range sources {
		if !s.chosen || s.unfit != "" {
			continue
		}
		group.Go(func() error {
			text, err := s.w.Output.Article(s.Topic)
			if err != nil {
				return err
			}
			if topic.Sum(text) != s.File.Hash {
				s.unfit = "its file was saved just now, and has not been checked"
				return nil
			}
			_, s.unreviewed, err = workspace.UnreviewedEdit(s.w, s.Topic)
			if err != nil {
				return err
			}
			s.article, err = reader.Read(s.w, s.Topic, text)
			if err != nil {
				s.unfit = err.Error()
			}
			return nil
		})
	}
	return group.Wait()
}

// A delivery is the work on one site.
type delivery struct {
	w        *workspace.Workspace
	settings config.Destination
	options  Options
	site     Destination

	items   []*item // in the sheets' order
	byPath  map[string]*item
	removed []*item // the posts that no topic accounts for
	library *library
	pending pendingFile
	resumed bool // the last delivery to this site ended with writes that had no answer
	found   bool // the posts have been paired with the topics
}

// An item is one topic on one site.
type item struct {
	*source // nil if the topic was removed
	name    string
	slug    string     // that its post should have
	record  topic.Post // zero if the workspace remembers no post for it
	post    *Post      // ours, as it was last read
	twins   []Post     // further posts with its marker
	other   *Post      // a post that is not ours, and stands in its place

	wanted   *wanted
	action   Action
	problem  *Problem // if set, nothing is sent
	tries    int
	sent     marker // in this delivery
	answered string // the hash of the text that the site said it had saved
	change   Change // that this delivery's writes add up to
	checked  bool   // its post was read after the last write

	notes      []string
	difference []string // that a person's choice replaced
}

func newDelivery(w *workspace.Workspace, settings config.Destination, options Options, sources []*source) *delivery {
	d := &delivery{w: w, settings: settings, options: options, byPath: map[string]*item{}}
	d.pending = pendingFile(workspace.StatePath(w.Config, "delivering-"+hash(longHash, settings.Name())))
	for _, s := range sources {
		it := &item{source: s, name: s.Name, action: Skip}
		d.items = append(d.items, it)
		d.byPath[s.Path] = it
	}
	return d
}

func (d *delivery) run(ctx context.Context) (err error) {
	d.site, err = d.options.Connect(ctx, d.settings)
	if err != nil {
		return err
	}
	d.library = newLibrary(d.site, d.options.DryRun)
	if err := d.survey(ctx); err != nil {
		return err
	}
	if err := d.library.listImages(ctx, d.items); err != nil {
		return err
	}
	for _, it := range slices.Concat(d.items, d.removed) {
		d.decide(it)
	}
	d.found = true
	return (&writer{delivery: d}).run(ctx)
}

// problemf makes a problem of the item's.
func (it *item) problemf(kind Kind, format string, args ...any) *Problem {
	p := &Problem{Slug: it.name, Kind: kind, Why: fmt.Sprintf(format, args...)}
	if it.post != nil {
		p.Address = it.post.Address
	}
	return p
}
