package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"batchwright/checks"
	"batchwright/factcards"
	"batchwright/internal/input/sheet"
	"batchwright/internal/storage/durable"
	"batchwright/internal/text/prose"
	"batchwright/internal/topic"
)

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
	if proposal := ProposalFile(l.in.Config, name); errors.Is(err, factcards.ErrUnknown) && durable.Exists(proposal) {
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
