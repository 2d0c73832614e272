package evidence

import (
	"fmt"
	"strings"

	"batchwright/internal/text/figure"
)

// takeAccount gives each sentence what the reviewer claimed for the sentences that it comes from.
func (j *judge) takeAccount(account Account, origins [][]int) {
	claims := map[int][]Claim{}
	for _, claim := range account.Evidence {
		claims[claim.S-1] = append(claims[claim.S-1], claim)
	}
	supposed, general := j.listed(account.Supposed), j.listed(account.General)
	for i, s := range j.sentences {
		for _, origin := range origins[i] {
			for _, claim := range claims[origin] {
				for _, n := range claim.Facts {
					s.cited = appendNew(s.cited, j.cards.factNumbered(n))
				}
				for _, text := range claim.Sums {
					j.addSums(s, text)
				}
			}
		}
		for _, m := range s.figures {
			m.supposed = m.supposed || supposed[m.Key] || supposed[fmt.Sprint(m.size)]
			m.general = m.general || general[m.Key] || general[fmt.Sprint(m.size)]
		}
	}
}

// addSums adds the sums of one string, which may hold several.
func (j *judge) addSums(s *sentence, text string) {
	for part := range strings.SplitSeq(strings.ReplaceAll(text, ", ", ";"), ";") {
		if j.comma && strings.Contains(part, ",") {
			part = figure.WithDecimalPoint(part)
		}
		if len(s.sums) < maxSums && j.work.spend(200) {
			s.sums = append(s.sums, newSum(s, part))
		}
	}
}

// listed returns the keys and the sizes of the figures in a reviewer's list.
func (j *judge) listed(texts []string) map[string]bool {
	listed := map[string]bool{}
	for _, text := range texts {
		if j.comma {
			text += "\n" + figure.WithDecimalPoint(text)
		}
		for _, q := range figure.Read(text) {
			listed[q.Key] = true
			if q.Value != nil {
				listed[fmt.Sprint(sizeOf(q.Value))] = true
			}
		}
	}
	return listed
}

// recall gives each sentence that a record knows what it rested on. The facts that the program itself matched are
// taken only if asked for, since no reviewer vouched for them.
func (j *judge) recall(record *Record, matchedToo bool) {
	if record == nil {
		return
	}
	acceptanceStands := record.acceptedOn == j.cards.factsHash()
	for _, s := range j.sentences {
		s.entry = record.entries[s.hash()]
		if s.entry == nil {
			continue
		}
		for _, id := range s.entry.facts {
			if f := j.cards.factByID(id); f != nil && (matchedToo || !record.wholeCards) {
				s.cited = appendNew(s.cited, f)
			}
		}
		for _, text := range s.entry.sums[:min(len(s.entry.sums), maxSums/2)] {
			c := newSum(s, text)
			c.recalled = true
			s.sums = append(s.sums, c)
		}
		for _, m := range s.figures {
			how := s.entry.how(m)
			m.supposed = how == Supposed
			m.general = how == General
			if how == Accepted && acceptanceStands {
				m.how = Accepted
			}
		}
	}
}
