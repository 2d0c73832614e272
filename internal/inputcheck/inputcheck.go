// Package inputcheck warns of what is probably a mistake in a sheet or a card, although the workspace loads.
package inputcheck

import (
	"fmt"
	"slices"
	"strings"

	"batchwright/checks"
	"batchwright/factcards"
	"batchwright/internal/input/problem"
	"batchwright/internal/input/sheet"
	"batchwright/internal/input/suggest"
	"batchwright/internal/storage/durable"
	"batchwright/internal/workspace"
)

// Warnings tells of what is probably a mistake in the sheet or in the cards of these topics. None of it is an
// error, since a person may mean it, but each can make an article wrong that passes every check.
func Warnings(in *workspace.Inputs, topics []*workspace.Topic) []string {
	warnings := []string{}
	if column := misnamedCardsColumn(in, topics); column != "" {
		warnings = append(warnings, fmt.Sprintf("%s: the column %s holds the names of cards, but is only passed on "+
			"as text, so no figure is checked; call it cards", in.SheetName, problem.Quote(column)))
	}
	warnings = append(warnings, misspeltLanguages(in, topics)...)
	for _, card := range workspace.OnePerFile(workspace.CardsOf(topics)) {
		if whole, err := in.Cards.Card(card.Name); err == nil { // loading the topics has reported any error
			warnings = append(warnings, CardWarnings(in, whole)...)
		}
	}
	return warnings
}

// CardWarnings is Warnings for one whole card.
func CardWarnings(in *workspace.Inputs, card *factcards.Card) (warnings []string) {
	for _, line := range card.OpenComments {
		warnings = append(warnings, fmt.Sprintf("%s:%d: this comment is not closed, so agents do not see the facts "+
			"that follow; end it with -->", in.CardFile(card), line))
	}
	for _, f := range card.Facts {
		if figure := f.UnquotedFigure(); figure != "" {
			warnings = append(warnings, fmt.Sprintf("%s:%d: the fact has %s, but its source says “%s”; correct the "+
				"fact, or delete its quotation", in.CardFile(card), f.Line, figure, f.Quotations[0].Words))
		}
	}
	if proposal := workspace.ProposalFile(in.Config, card.Name); durable.Exists(proposal) {
		warnings = append(warnings, fmt.Sprintf("%s: a change to this card is proposed, and not in use yet; verify "+
			"%s, then run `batch accept --card %s`", in.CardFile(card), in.Display(proposal), card.Name))
	}
	return warnings
}

// misspeltLanguages warns once of each language that the checks do not know, and that is close to one that they do.
func misspeltLanguages(in *workspace.Inputs, topics []*workspace.Topic) (warnings []string) {
	seen := map[string]bool{"": true}
	for _, t := range topics {
		name := t.Row.Language
		if seen[name] {
			continue
		}
		seen[name] = true
		if hint := suggest.Hint(name, checks.Languages()); hint != "" && !checks.KnowsLanguage(name) {
			warnings = append(warnings, fmt.Sprintf("%s: row %d: no check knows the language %s%s",
				in.SheetName, t.Row.Row, problem.Quote(name), hint))
		}
	}
	return warnings
}

// misnamedCardsColumn returns a column in which one of these topics names cards, if no row of the sheet has any.
func misnamedCardsColumn(in *workspace.Inputs, topics []*workspace.Topic) string {
	hasCards := func(t *workspace.Topic) bool { return len(t.CardNames) > 0 }
	if len(in.Cards.Names()) == 0 || slices.ContainsFunc(in.Topics, hasCards) {
		return ""
	}
	isCard := map[string]bool{}
	for _, name := range in.Cards.Names() {
		isCard[strings.ToLower(name)] = true
	}
	namesCard := func(item string) bool {
		name, _, _ := strings.Cut(strings.ToLower(item), "#")
		return isCard[strings.TrimSuffix(name, ".md")]
	}
	for _, t := range topics {
		for _, cell := range t.Row.Facts(in.Config.FrontMatter.Columns...) {
			if slices.ContainsFunc(sheet.SplitList(cell.Value), namesCard) {
				return cell.Name
			}
		}
	}
	return ""
}
