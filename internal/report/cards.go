package report

import (
	"time"

	"batchwright/internal/inputcheck"
	"batchwright/internal/workspace"
)

// A Card is one card's age, use and disputes.
type Card struct {
	Name     string    `json:"name"`
	Title    string    `json:"title,omitempty"`
	File     string    `json:"file"`
	Topics   []string  `json:"topics"` // none for an unused card
	Verified string    `json:"verified,omitempty"`
	AgeDays  int       `json:"age_days"` // since it was verified
	Expires  string    `json:"expires,omitempty"`
	Expired  bool      `json:"expired"`
	Disputes []Dispute `json:"disputes"`
	Warnings []string  `json:"warnings,omitempty"`
	Problem  string    `json:"problem,omitempty"` // why an unused card cannot be read
}

// Cards reports on every card in the folder.
func Cards(w *workspace.Workspace) []Card {
	topics := w.TopicsByCard()
	disputes := map[string][]Dispute{}
	for _, d := range Disputes(w) {
		disputes[d.Card] = append(disputes[d.Card], d)
	}
	cards := []Card{}
	for _, name := range w.Cards.Names() {
		c := Card{Name: name, Topics: workspace.Names(topics[name]), Disputes: append([]Dispute{}, disputes[name]...)}
		c.readFile(w)
		cards = append(cards, c)
	}
	return cards
}

func (c *Card) readFile(w *workspace.Workspace) {
	card, err := w.Cards.Card(c.Name)
	if err != nil {
		c.Problem = err.Error()
		return
	}
	c.File = w.CardFile(card)
	c.Title = card.Title
	c.Warnings = inputcheck.CardWarnings(w.Inputs, card)
	if !card.Verified.IsZero() {
		c.Verified = card.Verified.Format(time.DateOnly)
		c.AgeDays = int(w.Now().Sub(card.Verified).Hours() / 24)
	}
	if !card.Expires.IsZero() {
		c.Expires = card.Expires.Format(time.DateOnly)
		c.Expired = card.Expired(w.Now())
	}
}

// A Dispute is an open dispute, with every topic on its card.
type Dispute struct {
	Card      string   `json:"card"`
	File      string   `json:"file"`
	Line      int      `json:"line"`
	Quote     string   `json:"quote"`
	Why       string   `json:"why"`
	Topics    []string `json:"topics"`
	Published []string `json:"published"`
}

// Disputes lists the open disputes on the cards that the sheet uses.
func Disputes(w *workspace.Workspace) []Dispute {
	disputes := []Dispute{}
	open := w.Store.Disputes.Open(w.Store.Disputes.Cards()...)
	if len(open) == 0 {
		return disputes
	}
	topics := w.TopicsByCard()
	for _, d := range open {
		card, err := w.Cards.Card(d.Card)
		if err != nil || len(topics[d.Card]) == 0 {
			continue // it concerns another sheet
		}
		fact, _ := card.Find(d.Quote) // if it is not found, the line is 0
		isPublished := func(t *workspace.Topic) bool { return t.Published != nil && t.OnDisk() }
		published := workspace.Filter(topics[d.Card], isPublished)
		disputes = append(disputes, Dispute{
			Card:      d.Card,
			File:      w.CardFile(card),
			Line:      fact.Line,
			Quote:     d.Quote,
			Why:       d.Why,
			Topics:    workspace.Names(topics[d.Card]),
			Published: workspace.Names(published),
		})
	}
	return disputes
}
