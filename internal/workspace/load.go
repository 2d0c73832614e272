package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"batchwright/checks"
	"batchwright/factcards"
	"batchwright/implementer"
	"batchwright/internal/evidence"
	"batchwright/internal/input/sheet"
	"batchwright/internal/input/textfile"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/prose"
	"batchwright/internal/topic"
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
	originals := findOriginals(rows, func(row *sheet.Topic, problem string) {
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
		topics[i] = loader.topic(name, row, cardsWithOriginals(rows, originals, i))
		paths[i] = row.Path
		in.Topics[i] = &topics[i]
		in.byPath[row.Path] = &topics[i]
	}
	in.linkTranslations(originals)
	in.Site = checks.NewSite(in.Config.Output, paths)
	return errors.Join(loader.problems...)
}

// A rowLoader makes topics of rows. Rows that ask for the same cards or rules share one copy of them.
type rowLoader struct {
	in       *Inputs
	cardSets map[string]*CardSet
	ruleSets map[rulesKey]ruleSet
	parts    map[string]*factcards.Card
	badCards map[string]bool // each is reported once, however many rows name it
	problems []error
}

// A rulesKey is the part of a row that bears on the settings of the checks.
type rulesKey struct {
	language    string
	min, max    int
	translation bool
}

type ruleSet struct {
	rules *checks.Rules
	hash  topic.Hash
}

func (l *rowLoader) topic(name string, row *sheet.Topic, cardRefs []string) Topic {
	cards := l.cardsOf(row, cardRefs)
	rules := l.rulesOf(row)
	l.checkFieldLimits(row, rules.rules)
	rest := hashRowWithoutTitle(row)
	state := topic.New(name, topic.Inputs{
		Basis: topic.Basis{
			Spec:  l.in.Spec,
			Row:   hashRow(row, rest),
			Cards: cards.substances,
			Cells: hashCells(row, l.in.Config.FrontMatter.Columns),
		},
		RulesHash: rules.hash,
		CardNames: cards.names,
		Risky:     row.Risky,
	})
	return Topic{Row: row, Cards: cards, Rules: rules.rules, State: state, rest: rest}
}

// cardsOf returns the cards that a row's references name. Sections of one card make one part of it.
func (l *rowLoader) cardsOf(row *sheet.Topic, refs []string) *CardSet {
	key := strings.Join(refs, ";")
	if set := l.cardSets[key]; set != nil {
		set.Shared = true
		return set
	}
	var cards []*factcards.Card
	sections := map[*factcards.Card][]string{}
	incomplete := false
	for _, ref := range refs {
		card, section, err := l.in.Cards.Resolve(ref)
		if err != nil {
			l.reportCard(row, ref, err, errors.Is(err, factcards.ErrUnknown))
			incomplete = true
			continue
		}
		if sections[card] == nil {
			cards = append(cards, card)
		}
		sections[card] = append(sections[card], section)
	}
	for i, card := range cards {
		if !slices.Contains(sections[card], "") {
			cards[i] = l.partOf(row, card, sections[card])
		}
	}
	l.cardSets[key] = newCardSet(cards, l.in.Substance)
	l.cardSets[key].incomplete = incomplete
	return l.cardSets[key]
}

func (l *rowLoader) partOf(row *sheet.Topic, card *factcards.Card, sections []string) *factcards.Card {
	key := card.Name + "#" + strings.Join(sections, "#")
	if l.parts[key] == nil {
		part, err := card.Part(sections)
		if err != nil {
			l.reportCard(row, key, err, true)
			part = card
		}
		l.parts[key] = part
	}
	return l.parts[key]
}

// reportCard reports a reference that cannot be used, once. If the row is to blame, the message names it.
func (l *rowLoader) reportCard(row *sheet.Topic, ref string, err error, blameRow bool) {
	if l.badCards[ref] {
		return
	}
	l.badCards[ref] = true
	name, _, _ := strings.Cut(strings.TrimSuffix(ref, ".md"), "#")
	if proposal := ProposalFile(l.in.Config, name); errors.Is(err, factcards.ErrUnknown) && exists(proposal) {
		err = fmt.Errorf("the card %q is only proposed; verify %s, then run `batch accept --card %[1]s`",
			name, l.in.Display(proposal))
	}
	if blameRow {
		err = fmt.Errorf("%s: row %d: %w", l.in.SheetName, row.Row, err)
	}
	l.report(err)
}

func (l *rowLoader) rulesOf(row *sheet.Topic) ruleSet {
	key := rulesKey{row.Language, row.MinLength, row.MaxLength, row.TranslationOf != ""}
	if set, known := l.ruleSets[key]; known {
		return set
	}
	rules := checks.RulesFor(l.in.Config.Checks, row.Language)
	if key.translation { // its original sets its length, which differs between languages
		rules.Min /= 2
		rules.Max = 0
	}
	if row.MinLength >= 0 {
		rules.Min = row.MinLength
	}
	if row.MaxLength >= 0 {
		rules.Max = row.MaxLength
	}
	if rules.Max > 0 && rules.Min > rules.Max {
		l.report(fmt.Errorf("%s: row %d: its minimum length %d is above its maximum %d; "+
			"set both min_length and max_length in the row", l.in.SheetName, row.Row, rules.Min, rules.Max))
	}
	l.ruleSets[key] = ruleSet{&rules, hashRules(checks.Version, rules, l.in.Config.Checks.Commands)}
	return l.ruleSets[key]
}

// checkFieldLimits reports the cells that break a limit of the front matter, since no repair could mend those.
func (l *rowLoader) checkFieldLimits(row *sheet.Topic, rules *checks.Rules) {
	if len(rules.FieldLimits) == 0 {
		return
	}
	want := l.in.Config.FrontMatter
	front, _ := row.FrontMatter(want.Format, want.Columns, "") // reading the sheet has reported any bad cell
	fields, _ := prose.ReadFields(front)                       // the program wrote it
	for _, breach := range rules.BrokenLimits(fields) {
		l.report(fmt.Errorf("%s: row %d: %s", l.in.SheetName, row.Row, breach))
	}
}

func (l *rowLoader) report(err error) {
	if len(l.problems) < maxProblems {
		l.problems = append(l.problems, err)
	}
}
