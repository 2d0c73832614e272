package topic

import (
	"slices"
	"strings"
)

// A Basis is what a verdict rests on, beside the text: the spec, the row and the cards.
type Basis struct {
	Spec  Hash   `json:"spec,omitempty"`
	Row   Hash   `json:"row,omitempty"`
	Cards string `json:"cards,omitempty"` // as JoinCards writes them
	// Cells covers the part of Row that states facts: the extra columns that are not front matter.
	Cells    Hash `json:"cells,omitempty"`
	Original Hash `json:"original,omitempty"` // the words of the article that this one translates
}

// JoinCards writes the hash of each card's substance as one string, so that a Basis can be compared with ==.
func JoinCards(substances map[string]Hash) string {
	entries := make([]string, 0, len(substances))
	for name, substance := range substances {
		entries = append(entries, name+"="+string(substance))
	}
	slices.Sort(entries)
	return strings.Join(entries, ";")
}

// Substances maps each card's name to the hash of its substance.
func (b Basis) Substances() map[string]Hash {
	cards := map[string]Hash{}
	for entry := range strings.SplitSeq(b.Cards, ";") {
		if i := strings.LastIndexByte(entry, '='); i >= 0 {
			cards[entry[:i]] = Hash(entry[i+1:])
		}
	}
	return cards
}

// withCardsOf returns b with the substance that these cards have in now.
func (b Basis) withCardsOf(now Basis, names []string) Basis {
	substances, current := b.Substances(), now.Substances()
	for _, name := range names {
		substances[name] = current[name]
	}
	b.Cards = JoinCards(substances)
	return b
}

// Hash sums the whole basis.
func (b Basis) Hash() Hash { return Sum(string(b.Spec), string(b.Row), b.Cards+string(b.Original)) }

// Unknown reports whether nobody knows what the text was written from, as with an adopted file.
func (b Basis) Unknown() bool { return b.Row == NoText }

// SameFacts reports whether the cards, the cells and any original say the same in both.
// The spec, title or brief may differ.
func (b Basis) SameFacts(other Basis) bool {
	return b.Cards == other.Cards && b.Cells == other.Cells && b.Original == other.Original
}

// ChangedCards names the cards that were edited, added or taken away since old.
func (b Basis) ChangedCards(old Basis) []string {
	if old.Cards == b.Cards {
		return nil
	}
	before := old.Substances()
	after := b.Substances()
	var names []string
	for _, side := range []map[string]Hash{before, after} {
		for name := range side {
			if before[name] != after[name] {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ChangeSince says in words how b differs from old.
func (b Basis) ChangeSince(old Basis) string {
	if old.Unknown() {
		return "it was adopted or brought back, and has had no review against these inputs"
	}
	var parts []string
	for _, name := range b.ChangedCards(old) {
		parts = append(parts, "the card "+name)
	}
	if old.Original != b.Original {
		parts = append(parts, "its original")
	}
	if old.Spec != b.Spec {
		parts = append(parts, "the spec")
	}
	if old.Row != b.Row {
		parts = append(parts, "its row")
	}
	return strings.Join(parts, " and ") + " changed"
}
