package web

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// pageWording rewords the messages of other packages, whose way on is a command, for a page, where it is a button.
// Each entry has the exact words of one message, with … for a name, so what a person or a model wrote is left alone.
// A test reads those packages' source, and fails for any advice to type a command that no entry covers.
var pageWording = []struct{ terminal, page string }{
	// What a topic waits for.
	{"awaits `batch accept …`", "awaits your approval"},
	{"card, or `batch accept …`", "card, or accept it"},
	{"or `batch gaps … --dismiss`", "or do without them"},
	{"run `batch resolve … --dismiss`", "dismiss the doubt"},
	{"; rule with `batch inbox`", ""},
	{"take it over with `batch adopt …`", "adopt it"},
	{"with `batch run --only …`", "with “Run this topic”"},
	{"; --only or --redo lifts that", "; “Run this topic” lifts that"},
	{"; --only names it again", "; “Run this topic” lifts that"},
	{"until --only or --redo names it", "until you run it by itself"},

	// Rulings, and their refusals.
	{"; `batch run --only …`", "; “Run this topic”"},
	{"run `batch adopt …` first", "adopt it first"},
	{"; `batch show …` tells why", ""},
	{"; `batch cards` lists those that do", ""},
	{"; `batch gaps` lists them", ""},
	{"`batch run --dry-run` lists them", "the page Topics lists them"},
	{"; name it with --card", ", and this topic has none"},
	{"; its text is in .batch/….md", ""},
	{"mend or waive that in .batch/…, and accept it again", "edit it to mend that"},

	// Renaming, removing and undoing.
	{"as in `batch rename … winter-care`", "such as winter-care"},
	{"collect it with `batch run`, or `batch cancel` it", "start a run to collect it"},
	{"run `batch undo` again", "undo it again"},
	{"see with `batch audit`", "see on the Overview"},

	// Cards and their sources.
	{"; verify …, then run `batch accept --card …`", "; verify its facts first"},
	{"; make a proposal with `batch extract …`", ""},
	{", and `batch extract` writes it again", ", and propose the card's facts again"},
	{"run `batch extract` again", "propose its facts again"},
	{"with --encoding or the encoding key", "under the encoding key"},
	{"drop --encoding or the encoding key", "drop the encoding key"},
	{"its encoding with --encoding", "its encoding under the encoding key"},

	// Runs, deliveries and damaged files.
	{"measure it with `batch calibrate`, choose another, then `batch run --recheck`", "choose another reviewer"},
	{"; `batch run --recheck` reviews it", ""},
	{"`batch audit` tells how", "the topic's page tells how"},
	{"`batch adopt` the article", "adopt the article"},
	{"`batch adopt` takes over", "you can adopt"},
}

func withoutCommands(message string) string {
	for _, wording := range pageWording {
		if start, end, found := findPhrase(message, wording.terminal); found {
			message = message[:start] + wording.page + message[end:]
		}
	}
	return message
}

// findPhrase returns the first place of a phrase in a text. Each … in the phrase stands for any words.
func findPhrase(text, phrase string) (start, end int, found bool) {
	start = -1
	for part := range strings.SplitSeq(phrase, "…") {
		at := strings.Index(text[end:], part)
		if at < 0 {
			return 0, 0, false
		}
		if start < 0 {
			start = at
		}
		end += at + len(part)
	}
	return start, end, true
}

// openingWords are those with which the program's own sentences begin. Any other first word may be a slug or a file.
var openingWords = strings.Fields(`a an another choose drafts every line no nothing on published say that the there this
	your it its up`)

// capitalised is for a message, since messages for the terminal start in lower case.
func capitalised(message string) string {
	first, rest, _ := strings.Cut(message, " ")
	isSlug := strings.HasPrefix(rest, "has changed since you")
	if isSlug || !slices.Contains(openingWords, first) {
		return message
	}
	return upperFirst(message)
}

func upperFirst(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
