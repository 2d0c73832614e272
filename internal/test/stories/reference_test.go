package stories

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"batchwright/internal/text/chars"
)

// wordsOf is a text as the model knows it: without line ends, wrapping and spacing.
func wordsOf(text string) string { return chars.OneLine(text) }

var (
	figurePattern      = regexp.MustCompile(`\d+`)
	typedFigurePattern = regexp.MustCompile(`mine[a-z]+ paid`)
	personsPattern     = regexp.MustCompile(`mine[a-z]+`) // each sentence that a person types has one such word
)

const conflictMarker = "<<<<<<<"

// The inputs of one topic.
type inputs struct {
	figure    string // of the card's first fact, which every article states
	otherFact string // the card's last fact, or ""
	price     string // a cell that states a fact
	brief     string
	spec      string
}

func (in inputs) facts() inputs {
	return inputs{figure: in.figure, otherFact: in.otherFact, price: in.price}
}

// A pass says that a reviewer passed a text, or a person accepted it, against these inputs.
type pass struct {
	topic, text string
	inputs
}

// A rejection is a person's rejecting of a topic, or their lifting of that. Each replaces the one before it.
type rejection struct {
	stands    bool // false for a lifting
	certain   bool // whoever made it knew all earlier ones
	ofArticle bool // and not of a draft
}

// A note stands until an implementer has been sent it, or a person who may know of it rules on the topic.
type note struct {
	topic     string
	word      string // that only this note has
	onArticle bool   // and not on a draft
	author    *clone
	pushed    bool
	ended     bool
}

// A doubt is a reviewer's dispute of a card's figure, or a person's dismissal of that.
type doubt struct {
	figure    string
	dismissed bool
}

// knowledge is what a ledger or a batch.lock is sure to hold. Its keys are passes, *rejections, *notes and doubts.
type knowledge map[any]bool

func forget[T any](k knowledge, which func(T) bool) {
	maps.DeleteFunc(k, func(key any, _ bool) bool {
		item, is := key.(T)
		return is && which(item)
	})
}

// The reference is what has really happened, in any clone.
type reference struct {
	mu sync.Mutex // the agents answer on other goroutines

	passes       []pass
	related      map[inputs]bool         // a reviewer has said what these facts bear on
	reviewed     map[pass]bool           // with no text: a reviewer has seen some text of the topic against these facts
	rejections   map[string][]*rejection // by topic
	notes        []*note
	dismissed    map[string]bool // by figure
	givenUp      map[string]bool // people's words that they have asked to have replaced
	typedInDraft map[string]bool // people's words that only a draft has held
	contested    map[string]bool // the topics whose verdict a person or a reviewer may have taken back
}

func newReference() *reference {
	return &reference{
		related:      map[inputs]bool{},
		reviewed:     map[pass]bool{},
		rejections:   map[string][]*rejection{},
		dismissed:    map[string]bool{},
		givenUp:      map[string]bool{},
		typedInDraft: map[string]bool{},
		contested:    map[string]bool{},
	}
}

// passedTexts lists the topic's texts whose pass holds for these inputs.
func (r *reference) passedTexts(topic string, today inputs) (texts []string) {
	for _, p := range r.passes {
		// A fact that is gone needs no question, unless the text states it.
		spared := today.otherFact == "" || r.related[inputs{figure: today.figure, otherFact: today.otherFact}]
		if spared && (p.otherFact == "" || !strings.Contains(p.text, p.otherFact)) {
			p.otherFact = today.otherFact
		}
		if p.topic == topic && p.inputs == today {
			texts = append(texts, p.text)
		}
	}
	return texts
}

// unaccounted returns a figure of the text that is neither a fact today nor in a text that passed, or "".
func (r *reference) unaccounted(topic, text string, today inputs) string {
	known := []string{today.figure, today.price}
	for _, p := range r.passes {
		if p.topic == topic && p.figure == today.figure {
			known = append(known, figurePattern.FindAllString(p.text, -1)...)
		}
	}
	for _, figure := range figurePattern.FindAllString(text, -1) {
		if !slices.Contains(known, figure) {
			return figure
		}
	}
	return ""
}

// giveUpFigures is giveUp for the sentences in which a person typed a figure.
func (r *reference) giveUpFigures(text string) {
	r.giveUp(strings.Join(typedFigurePattern.FindAllString(text, -1), " "))
}

// giveUp notes that a person has asked for a text to be replaced, their own words included.
func (r *reference) giveUp(text string) {
	for _, word := range personsPattern.FindAllString(text, -1) {
		r.givenUp[word] = true
	}
}
