package workspace

import (
	"path/filepath"
	"regexp"
	"strings"

	"batchwright/checks"
	"batchwright/internal/input/sheet"
	"batchwright/internal/topic"
	"batchwright/internal/translation"
)

// A Topic is a row of the sheet, with its cards, its rules and its state.
type Topic struct {
	Row      *sheet.Topic
	Cards    *CardSet
	Rules    *checks.Rules
	Original *Topic // that it translates, or nil
	topic.State

	translations []*Topic
	rest         topic.Hash // of the row without its title
}

// Page describes a text of this topic to the checks.
func (t *Topic) Page(text string) checks.Page {
	given := []string{t.Row.Title, t.Row.Brief}
	for _, cell := range t.Row.Extra {
		given = append(given, cell.Value)
	}
	return checks.Page{
		Path:  t.Row.Path,
		Text:  text,
		Rules: *t.Rules,
		Topic: true,
		Cards: t.Cards.forChecks,
		Given: strings.Join(given, "\n"),
	}
}

// TooShort reports whether a text of that length is under the topic's minimum.
func (t *Topic) TooShort(length int) bool {
	return length < t.Rules.Min && t.Rules.Severity["length"] != "off"
}

// anchorPattern matches in any text with a link to a place in another page, and in few others.
var anchorPattern = regexp.MustCompile(`[^\s#(]#\S`)

// inspection sums up what the checks said of a text of the topic.
func (t *Topic) inspection(text string, r checks.Report) *topic.Inspection {
	var deadLinks []string
	for _, finding := range topic.Listed(r.Errors()) {
		if finding.Check == "link" {
			deadLinks = append(deadLinks, topic.Clip(finding.Quote))
		}
	}
	words := topic.NoText
	if len(t.translations) > 0 {
		words = topic.Sum(translation.WordsOf(text))
	}
	return &topic.Inspection{
		Words:     words,
		Text:      topic.Sum(text),
		Form:      FormOf(text),
		Rules:     t.RulesHash,
		Length:    r.Length,
		Flaws:     FlawsOf(r),
		Links:     r.Links,
		DeadLinks: deadLinks,
		Sketch:    r.Sketch,

		LinksToAnchors: len(r.Links) > 0 && anchorPattern.MatchString(text),
	}
}

// Names returns how lists and commands name these topics.
func Names(topics []*Topic) []string {
	names := make([]string, len(topics))
	for i, t := range topics {
		names[i] = t.Name
	}
	return names
}

// Filter returns the topics for which keep is true, in their order.
func Filter(topics []*Topic, keep func(*Topic) bool) []*Topic {
	var kept []*Topic
	for _, t := range topics {
		if keep(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

// RelativeLink is the target of a link from one topic's article to another's.
func RelativeLink(from, to *Topic) string {
	target, err := filepath.Rel(filepath.Dir(from.Row.Path), to.Row.Path)
	if err != nil {
		return to.Row.Path // both paths are relative to the output folder, so this does not happen
	}
	return strings.ReplaceAll(filepath.ToSlash(target), " ", "%20")
}
