package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"batchwright/checks"
	"batchwright/internal/input/sheet"
	"batchwright/internal/storage/durable"
	"batchwright/internal/storage/journal"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/text/prose"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/translation"
)

// A renaming is the plan to give one topic another slug.
type renaming struct {
	checks.Renaming
	w   *Workspace
	t   *Topic
	j   *journal.Journal
	row sheet.Topic // as it will be
	// The old address is added under redirectKey, and the new one taken out, in case the page had it before.
	redirectKey, oldAddress, newAddress string
}

// RenameSummary words a rename, as Result.Summary does.
func RenameSummary(name, slug string) string { return fmt.Sprintf("Rename %s to %s", name, slug) }

// Rename gives a topic another slug: in its row, its path, its record and every link to it. It calls no agent.
func Rename(w *Workspace, t *Topic, slug string) (Result, error) {
	j := &journal.Journal{Summary: RenameSummary(t.Name, slug)}
	if err := planRename(w, t, slug, j); err != nil {
		return Result{}, err
	}
	return perform(w, j, slug)
}

func planRename(w *Workspace, t *Topic, slug string, j *journal.Journal) error {
	switch {
	case strings.TrimSpace(slug) == "" || checks.IsMarkdown(slug):
		return fmt.Errorf("%q is no slug; give the new name alone, as in `batch rename %s winter-care`", slug, t.Name)
	case strings.ContainsFunc(slug, unicode.IsSpace) && j.Undoes == "": // the sheet may have had such a slug
		return fmt.Errorf("%q is no slug, since an address holds no spaces; did you mean %s?",
			slug, strings.Join(strings.Fields(slug), "-"))
	case slug == t.Row.Slug:
		return fmt.Errorf("%s has that slug already", t.Name)
	}
	r := &renaming{w: w, t: t, j: j}
	r.Renaming = checks.Renaming{Page: t.Path, OldSlug: t.Row.Slug, NewSlug: slug, Moves: map[string]string{}}
	if err := cmp.Or(refuseQueued(w, t), r.planRows()); err != nil {
		return err
	}
	if err := r.planMoves(); err != nil {
		return err
	}
	if _, err := w.PrepareToWrite(); err != nil { // its notices name copies in .batch/aside, which the manual describes
		return err
	}
	return r.planTexts()
}

// planRows changes the slug in every sheet that has the row.
func (r *renaming) planRows() error {
	sheets, err := allSheets(r.w)
	if err != nil {
		return err
	}
	for _, s := range sheets {
		if at := rowAt(s.Topics, r.Page); at >= 0 {
			if err := r.planRow(s, at); err != nil {
				return err
			}
		}
		for _, row := range s.Topics {
			if row.Path != r.Page && strings.EqualFold(row.Path, r.row.Path) {
				return fmt.Errorf("%s is the path of row %d in %s; choose another slug",
					row.Path, row.Row, r.w.Display(s.File))
			}
		}
	}
	return nil
}

// planRow changes the slug in the row at that index, and then the cells that depend on the new path.
func (r *renaming) planRow(s *sheet.Sheet, at int) error {
	row := s.Topics[at]
	cells := []sheet.Cell{{Row: row.Row, Column: "slug", Value: r.NewSlug}}
	edited, err := editSheet(r.w, s, sheet.Edit{Cells: cells})
	if err != nil {
		return err
	}
	if s == r.w.Sheet {
		r.row = edited.Topics[at]
		if err := r.planRedirect(); err != nil {
			return err
		}
	}
	cells = append(cells, translation.CellsAfterRename(s.Topics, edited.Topics, at)...)
	// The program writes such a cell over the front matter, which would drop the old address again.
	if cell, filled := row.Column(r.redirectKey); filled && slices.Contains(r.w.Config.FrontMatter.Columns, r.redirectKey) {
		value := strings.Join(r.redirects(sheet.SplitList(cell)), "; ")
		cells = append(cells, sheet.Cell{Row: row.Row, Column: r.redirectKey, Value: value})
	}
	if len(cells) > 1 {
		edited, err = editSheet(r.w, s, sheet.Edit{Cells: cells})
		if err != nil {
			return err
		}
	}
	if s == r.w.Sheet {
		r.row = edited.Topics[at]
	}
	r.j.AddSheet(r.w.Display(s.File), edited.Before, edited.After)
	return nil
}

// planRedirect works out where the page's old address goes, if it had one and the site has a key for that.
func (r *renaming) planRedirect() error {
	text, err := r.w.Output.Article(r.t)
	fields, _ := prose.ReadFields(text) // broken front matter has no keys, and gets none
	slug, _ := fields.Value("slug").(string)
	r.KeepsAddress = fields.Has("url") || fields.Has("permalink") || slug != "" && !strings.EqualFold(slug, r.OldSlug)
	if r.KeepsAddress || r.t.Published == nil {
		return err
	}
	newSlug := ""
	if slug != "" {
		newSlug = r.row.Slug
	}
	r.oldAddress = r.w.Site.Links().Redirect(r.Page, r.row.Path, slug)
	r.newAddress = r.w.Site.Links().Redirect(r.row.Path, r.row.Path, newSlug)
	r.redirectKey = r.w.Site.Links().RedirectKey(fields)
	if r.redirectKey == "" && slices.Contains(r.w.Config.FrontMatter.Columns, "aliases") {
		r.redirectKey = "aliases"
	}
	return err
}

func (r *renaming) redirects(addresses []string) []string {
	addresses = slices.DeleteFunc(addresses, func(a string) bool { return a == r.newAddress || a == r.oldAddress })
	if r.j.Undoes != "" || r.oldAddress == r.newAddress {
		return addresses
	}
	return append(addresses, r.oldAddress)
}

// planMoves moves the page, its bundle and its draft, unless something stands in the way.
func (r *renaming) planMoves() error {
	to := r.row.Path
	r.j.Renamed = &ledger.Move{From: r.Page, To: to}
	r.j.OldSlug = r.OldSlug
	bundle, err := bundleOf(r.w, r.t)
	if err != nil {
		return err
	}
	for _, from := range bundle {
		r.Moves[from] = path.Join(path.Dir(to), strings.TrimPrefix(from, path.Dir(r.Page)+"/"))
	}
	if len(bundle) > 0 {
		r.Moves[r.Page] = to
	}
	if to == r.Page {
		return nil
	}
	err = r.refuseTaken(to)
	for _, from := range bundle {
		err = cmp.Or(err, r.refuseTaken(r.Moves[from]))
		if r.w.Output.Exists(from) {
			r.addMove(r.w.Output.File(from), r.w.Output.File(r.Moves[from]))
		}
	}
	if draft := r.w.Drafts.File(r.t); r.t.Draft != nil && durable.Exists(draft) {
		r.addMove(draft, r.w.Drafts.fileAt(to))
		if durable.Exists(r.w.Drafts.fileAt(to)) {
			err = cmp.Or(err, fmt.Errorf("%s is in the way; remove that old draft", r.w.Display(r.w.Drafts.fileAt(to))))
		}
	}
	return err
}

func (r *renaming) addMove(from, to string) {
	r.j.Moves = append(r.j.Moves, journal.Move{From: r.w.Display(from), To: r.w.Display(to)})
}

// refuseTaken fails if something stands at a path, or at another that a generator would give the same address.
func (r *renaming) refuseTaken(to string) error {
	root, err := os.OpenRoot(r.w.Config.Output)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // it was only read
	rivals := []string{to}
	if stem := strings.TrimSuffix(strings.TrimSuffix(to, ".md"), "/index"); to == r.row.Path {
		rivals = append(rivals, stem+".md", stem+"/index.md", stem+"/_index.md")
	}
	for _, rival := range rivals {
		f, err := readFile(root, filepath.FromSlash(rival), new(bytes.Buffer))
		if err != nil {
			return err
		}
		if f.Kind != topic.FileAbsent && rival != r.Page && (rival == to || f.Kind != topic.FileBlocked) {
			return fmt.Errorf("%s is taken; choose another slug, or move away what stands there", r.w.Output.Display(rival))
		}
	}
	return nil
}

// planTexts corrects the links, and moves the record.
func (r *renaming) planTexts() error {
	w, t := r.w, r.t
	mentions := mentioning(namesOf(t)...)
	matters := func(path, text string) bool { return r.Moves[path] != "" || mentions(text) }
	texts := newReviser(w, r.j, func(path, text string) string {
		if !matters(path, text) {
			return text
		}
		text = w.Site.Links().Relink(path, text, r.Renaming)
		if path == r.Page {
			return r.reviseFrontMatter(text)
		}
		return text
	})
	texts.moves = map[string]string{r.Page: r.row.Path}
	maps.Copy(texts.moves, r.Moves)
	texts.log(r.row.Path, history.Renamed, r.j.Summary)

	renamed := &Topic{Row: &r.row, rest: hashRowWithoutTitle(&r.row)}
	basis := t.Basis.WithRow(hashRow(renamed.Row, renamed.rest))
	texts.newHashes[t.Basis.Row] = basis.Row
	texts.newHashes[t.Basis.Hash()] = basis.Hash()
	t.Identify(w.Identity(renamed), 0)
	for _, place := range w.Store.Outdated() {
		place.Path = cmp.Or(texts.moves[place.Path], place.Path)
		r.j.Outdated = append(r.j.Outdated, place)
	}
	for _, post := range w.Store.Posts.All() {
		if post.Path == r.Page {
			r.j.Posts = append(r.j.Posts, w.Store.Posts.Update(post.MovedTo(r.row.Path)))
		}
	}

	pages, err := readPages(w, matters)
	if err != nil {
		return err
	}
	if !ownsPath(t) {
		delete(pages, r.Page)
	}
	return texts.reviseAll(pages)
}

func (r *renaming) reviseFrontMatter(text string) string {
	format := r.w.Config.FrontMatter.Format
	fields, _ := prose.ReadFields(text) // broken front matter has no keys, and gets none
	if slug, _ := fields.Value("slug").(string); strings.EqualFold(slug, r.OldSlug) {
		text = sheet.SetText(text, format, "slug", r.row.Slug)
	}
	if r.redirectKey == "" {
		return text
	}
	return sheet.SetList(text, format, r.redirectKey, r.redirects(fields.Strings(r.redirectKey)))
}
