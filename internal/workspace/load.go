package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"batchwright/checks"
	"batchwright/factcards"
	"batchwright/implementer"
	"batchwright/internal/evidence"
	"batchwright/internal/input/sheet"
	"batchwright/internal/input/textfile"
	"batchwright/internal/text/chars"
	"batchwright/internal/topic"
	"batchwright/internal/translation"
	"batchwright/reviewer"
)

const (
	maxSpec     = 1 << 20
	maxProblems = 30 // of one kind, in one message
)

// Load reads the sheet, the cards, the spec and the prompts, and lists every problem with them at once.
// It touches neither the ledger nor the output folder, so its topics have no records.
func Load(src Source) (*Inputs, error) {
	in := newInputs(src)
	rolesErr := in.loadRoles()
	sheetErr := in.loadSheet(src.Sheet)
	if src.SkipBadRows && sheetErr != nil && rolesErr == nil && in.Site != nil {
		in.Problems = sheetErr
		in.dropTopicsWithBadCards()
		return in, nil
	}
	if err := errors.Join(sheetErr, rolesErr); err != nil {
		return nil, errors.Join(err, in.RefuseExpired(in.Topics))
	}
	return in, nil
}

func (in *Inputs) dropTopicsWithBadCards() {
	in.Topics = Filter(in.Topics, func(t *Topic) bool {
		if t.Cards.incomplete {
			delete(in.byPath, t.Row.Path)
		}
		return !t.Cards.incomplete
	})
}

func newInputs(src Source) *Inputs {
	in := &Inputs{Config: src.Config, Seats: src.Config.Seats(), Now: src.Now, cache: src.Cache}
	in.outputName = in.Display(src.Config.Output)
	in.substances.hashes = map[*factcards.Card]topic.Hash{}
	in.facts.byCard = map[*factcards.Card]*evidence.Facts{}
	in.related = sync.OnceValue(func() map[relation][]*Topic { return groupRelated(in.Topics) })
	return in
}

func (in *Inputs) loadRoles() error {
	cfg := in.Config
	spec, specErr := textfile.Read(cfg.Spec, maxSpec)
	if errors.Is(specErr, fs.ErrNotExist) {
		specErr = fmt.Errorf("%s: there is no house spec; write one there (a few lines will do), "+
			"or name yours under `spec`", in.Display(cfg.Spec))
	}
	in.specText = spec
	in.Spec = topic.Sum(chars.OneLine(spec))
	var implementerErr, reviewerErr error
	in.Implementer, implementerErr = implementer.New(cfg.Dir, strings.TrimSpace(spec))
	in.Reviewer, reviewerErr = reviewer.New(cfg.Dir, strings.TrimSpace(spec))
	return errors.Join(specErr, implementerErr, reviewerErr)
}

func (in *Inputs) loadSheet(file string) error {
	cfg := in.Config
	file, err := filepath.Abs(cmp.Or(file, cfg.Topics))
	if err != nil {
		return err
	}
	in.SheetName = in.Display(file)
	var sheetErr, cardsErr, rowsErr error
	in.Sheet, sheetErr = sheet.Read(file, in.SheetOptions())
	in.Cards, cardsErr = factcards.Open(cfg.Factcards)
	if in.Sheet != nil && cardsErr == nil {
		rowsErr = in.loadTopics()
	}
	return errors.Join(checks.Validate(cfg.Checks), sheetErr, cardsErr, rowsErr)
}

func (in *Inputs) loadTopics() error {
	rows := in.Sheet.Topics
	rowsWithSlug := make(map[string]int, len(rows))
	for i := range rows {
		rowsWithSlug[rows[i].Slug]++
	}
	loader := rowLoader{
		in:       in,
		cardSets: map[string]*CardSet{},
		ruleSets: map[rulesKey]ruleSet{},
		badCards: map[string]bool{},
		parts:    map[string]*factcards.Card{},
	}
	originals := translation.FindOriginals(rows, func(row *sheet.Topic, problem string) {
		loader.report(fmt.Errorf("%s: row %d: %s", in.SheetName, row.Row, problem))
	})
	topics := make([]Topic, len(rows))
	paths := make([]string, len(rows))
	in.Topics = make([]*Topic, len(rows))
	in.byPath = make(map[string]*Topic, len(rows))
	for i := range rows {
		row := &rows[i]
		name := row.Slug
		if rowsWithSlug[row.Slug] > 1 {
			name = row.Path
		}
		topics[i] = loader.topic(name, row, translation.Cards(rows, originals, i))
		paths[i] = row.Path
		in.Topics[i] = &topics[i]
		in.byPath[row.Path] = &topics[i]
	}
	in.linkTranslations(originals)
	in.Site = checks.NewSite(in.Config.Output, paths)
	return errors.Join(loader.problems...)
}

// SheetOptions say how the configuration has the sheet read.
func (in *Inputs) SheetOptions() sheet.Options {
	cfg := in.Config
	return sheet.Options{Encoding: cfg.Encoding, Path: cfg.Path, FrontMatter: cfg.FrontMatter.Columns}
}
