package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"batchwright/checks"
	"batchwright/factcards"
	"batchwright/implementer"
	"batchwright/internal/input/config"
	"batchwright/internal/input/sheet"
	"batchwright/internal/input/suggest"
	"batchwright/internal/text/prose"
	"batchwright/internal/topic"
	"batchwright/reviewer"
)

// Inputs are the files that people write, as Load found them.
type Inputs struct {
	Config    *config.Config
	Seats     map[string]config.Agent
	Sheet     *sheet.Sheet
	SheetName string   // as Display shows it
	Topics    []*Topic // in the sheet's order
	Cards     *factcards.Folder
	Spec      topic.Hash
	Site      *checks.Site // where links may lead
	Now       Clock
	Problems  error // what Source.SkipBadRows passed over

	Implementer *implementer.Implementer
	Reviewer    *reviewer.Reviewer

	cache        *Cache // as the Source gave it
	specText     string
	outputName   string   // as Display shows it
	translations []*Topic // in the order of ByGeneration
	byPath       map[string]*Topic
	opened       map[string]bool // the paths of Topics, after narrowTo; otherwise nil
	substances   substanceCache
	facts        factsCache
	related      func() map[relation][]*Topic
}

// AtPath returns the topic whose article belongs at that path under the output folder, or nil.
func (in *Inputs) AtPath(path string) *Topic { return in.byPath[path] }

// Find returns the topics that a person named, by slug or by path.
func (in *Inputs) Find(names ...string) ([]*Topic, error) {
	if len(names) == 0 {
		return nil, nil
	}
	bySlug := make(map[string][]*Topic, len(names))
	for _, name := range names {
		bySlug[strings.ToLower(name)] = nil
	}
	for _, t := range in.Topics {
		slug := strings.ToLower(t.Row.Slug)
		if others, named := bySlug[slug]; named {
			bySlug[slug] = append(others, t)
		}
	}
	var found []*Topic
	var problems []error
	for _, name := range names {
		matches := bySlug[strings.ToLower(name)]
		for _, path := range []string{name, strings.TrimPrefix(name, in.outputName+"/")} {
			if t := in.byPath[path]; t != nil {
				matches = []*Topic{t}
			}
		}
		switch {
		case len(matches) == 0:
			problems = append(problems, in.unknownTopic(name))
		case len(matches) > 1:
			problems = append(problems, fmt.Errorf("several rows have the slug %q; name one by its path: %s",
				name, strings.Join(Names(matches), ", ")))
		case !slices.Contains(found, matches[0]):
			found = append(found, matches[0])
		}
	}
	return found, errors.Join(problems...)
}

// ErrNoTopic is in the error for a name that the open sheet lacks.
var ErrNoTopic = errors.New("has no topic")

func (in *Inputs) unknownTopic(name string) error {
	advice := "`batch run --dry-run` lists them"
	if near, ok := suggest.Nearest(name, Names(in.Topics)); ok {
		advice = fmt.Sprintf("did you mean %q?", near)
	}
	return fmt.Errorf("%s %w %q; %s", in.SheetName, ErrNoTopic, name, advice)
}

// Display shortens an absolute name to one that a person in the workspace would type.
func (in *Inputs) Display(name string) string {
	if rel, err := filepath.Rel(in.Config.Dir, name); err == nil {
		return filepath.ToSlash(rel)
	}
	return name
}

// Identity is what a record notes of the topic's row, to recognise it after a change.
func (in *Inputs) Identity(t *Topic) topic.Identity {
	return topic.Identity{Sheet: in.SheetName, Output: in.outputName, Title: t.Row.Title, Rest: t.rest}
}

// ApplyFrontMatter fills in the front matter that comes from the sheet, with which no model is trusted.
func (in *Inputs) ApplyFrontMatter(t *Topic, text string) string {
	want := in.Config.FrontMatter
	if len(want.Columns) == 0 {
		return text
	}
	old, body := prose.SplitFrontMatter(text)
	front, err := t.Row.FrontMatter(want.Format, want.Columns, old)
	if err != nil {
		return text // the old front matter is broken, and the structure check says where
	}
	if old == "" {
		front += "\n"
	}
	return front + body
}

// absoluteName is the reverse of Inputs.Display, by which records and journals name files.
func absoluteName(cfg *config.Config, name string) string {
	file := filepath.FromSlash(name)
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(cfg.Dir, file)
}
