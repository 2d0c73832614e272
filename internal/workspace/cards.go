package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"batchwright/checks"
	"batchwright/factcards"
	"batchwright/internal/agent"
	"batchwright/internal/text/chars"
	"batchwright/internal/topic"
	"batchwright/reviewer"
)

// A CardSet is the cards that a row names. Rows that name the same ones share it.
type CardSet struct {
	List   []*factcards.Card
	Tokens int  // in their texts, by estimate
	Shared bool // more than one row names them

	incomplete bool // the row also names a card that is unknown or broken
	names      []string
	forChecks  []checks.Card
	substances string // as in topic.Basis
	marked     func() []string
	released   func() releasedCards
}

func newCardSet(cards []*factcards.Card, substanceOf func(*factcards.Card) topic.Hash) *CardSet {
	set := &CardSet{List: cards, names: []string{}}
	substances := map[string]topic.Hash{}
	for _, card := range cards {
		set.names = append(set.names, card.Name)
		set.forChecks = append(set.forChecks, checks.Card{Name: card.Name, Text: card.Text, Wrong: card.Wrong})
		set.Tokens += agent.Tokens(card.Text)
		substances[card.Name] = substanceOf(card)
	}
	set.substances = topic.JoinCards(substances)
	set.marked = sync.OnceValue(func() []string { return markAll(cards) })
	set.released = sync.OnceValue(func() releasedCards { return releasedHashes(cards, substances) })
	return set
}

// A substanceCache hashes each card's substance once. It is safe for concurrent use.
type substanceCache struct {
	mu     sync.Mutex
	hashes map[*factcards.Card]topic.Hash
}

// Substance is the hash of what a card says.
func (in *Inputs) Substance(card *factcards.Card) topic.Hash {
	cache := &in.substances
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if _, known := cache.hashes[card]; !known {
		cache.hashes[card] = topic.Sum(card.Substance())
	}
	return cache.hashes[card]
}

// topicsWithEdit returns copies of the topics on a card, which have edited in its place.
func (in *Inputs) topicsWithEdit(edited *factcards.Card) ([]*Topic, error) {
	substanceOf := func(c *factcards.Card) topic.Hash {
		if c.Name == edited.Name {
			return topic.Sum(c.Substance())
		}
		return in.Substance(c)
	}
	sets := map[*CardSet]*CardSet{}
	var copies []*Topic
	for _, t := range in.Topics {
		at := slices.Index(t.CardNames, edited.Name)
		if at < 0 {
			continue
		}
		if sets[t.Cards] == nil {
			cards := slices.Clone(t.Cards.List)
			cards[at] = edited
			if sections := t.Cards.List[at].Sections; sections != nil {
				part, err := edited.Part(sections)
				if err != nil {
					return nil, fmt.Errorf("%s: row %d: %w", in.SheetName, t.Row.Row, err)
				}
				cards[at] = part
			}
			sets[t.Cards] = newCardSet(cards, substanceOf)
		}
		copied := *t
		copied.Cards = sets[t.Cards]
		copied.State = t.Reconcile().WithCards(copied.Cards.substances)
		copies = append(copies, &copied)
	}
	return copies, nil
}

// CardFile is the name of a card's file, as a person in the workspace would type it.
func (in *Inputs) CardFile(card *factcards.Card) string {
	return in.Display(filepath.Join(in.Config.Factcards, card.Name+filepath.Ext(card.File)))
}

// TopicsByCard lists, for each card's name, the topics on it.
func (in *Inputs) TopicsByCard() map[string][]*Topic {
	byCard := map[string][]*Topic{}
	for _, t := range in.Topics {
		for _, name := range t.CardNames {
			byCard[name] = append(byCard[name], t)
		}
	}
	return byCard
}

// CardsOf returns each card, or part of one, that these topics name, once.
func CardsOf(topics []*Topic) []*factcards.Card {
	var cards []*factcards.Card
	seen := map[*factcards.Card]bool{}
	for _, t := range topics {
		for _, card := range t.Cards.List {
			if !seen[card] {
				seen[card] = true
				cards = append(cards, card)
			}
		}
	}
	return cards
}

// OnePerFile keeps the first of the parts of each card, for what they all share, such as the day that it expires.
func OnePerFile(cards []*factcards.Card) []*factcards.Card {
	seen := map[string]bool{}
	return slices.DeleteFunc(cards, func(card *factcards.Card) bool {
		repeated := seen[card.Name]
		seen[card.Name] = true
		return repeated
	})
}

// RefuseExpired returns an error for each card of these topics that is past its last day.
func (in *Inputs) RefuseExpired(topics []*Topic) error {
	var problems []error
	for _, card := range OnePerFile(CardsOf(topics)) {
		if card.Expired(in.Now()) && len(problems) < maxProblems {
			problems = append(problems, fmt.Errorf(
				"%s: the card expired on %s; verify its facts again, and set a new `expires`",
				in.CardFile(card), card.Expires.Format(time.DateOnly)))
		}
	}
	return errors.Join(problems...)
}

// DisputeOf finds the fact that a reviewer doubts. It reports false unless the quoted words are on one
// of the topic's cards, and on the very card that the doubt names, if that is a card at all.
func (in *Inputs) DisputeOf(t *Topic, doubt reviewer.Dispute) (topic.Dispute, bool) {
	named, err := in.Cards.Card(doubt.Card)
	for _, card := range t.Cards.List {
		if err == nil && card.Name != named.Name {
			continue
		}
		if fact, found := card.Find(doubt.Quote); found {
			return topic.Dispute{
				Card:      card.Name,
				Fact:      chars.OneLine(fact.Text),
				FactID:    fact.ID,
				Substance: in.Substance(card),
				Quote:     topic.Clip(doubt.Quote),
				Why:       topic.Clip(doubt.Why),
			}, true
		}
	}
	return topic.Dispute{}, false
}
