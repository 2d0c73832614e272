package budget

import (
	"cmp"
	"math"

	"batchwright/internal/agent"
)

// A rate is how many tokens a provider bills for each token of our own estimate, which is four ASCII characters or
// one Chinese character.
const (
	// highestRate is a token for every byte, which no tokenizer exceeds. Requests that run side by side reserve
	// at this rate until their provider has reported its own.
	highestRate = 4
	// firstRate takes its place for a request that runs alone, so that a small budget still buys something.
	firstRate = 2.2
	// rateMargin allows for prompts that are denser than those that were measured.
	rateMargin = 1.1
)

// A seat is what one agent's replies have taught the budget.
type seat struct {
	inFlight int
	largest  agent.Usage // of its recent turns
	// A tokenizer's rate for English says nothing of its rate for Chinese, so each mix of the two is measured apart.
	// The index is the tenths of the prompt that are not ASCII.
	mixes [11]mix
}

// A mix is what is known of a seat's prompts with one share of Chinese.
type mix struct {
	rate       float64     // 0 until the provider has reported one
	unreported agent.Usage // of the turns for which it reported nothing, by our estimate
}

func (s *seat) mixOf(c Claim) *mix { return &s.mixes[c.Wide*10/max(c.Input, c.Wide, 1)] }

// safeInput is the most that the claim's prompt is likely to be billed for.
func (s *seat) safeInput(c Claim, unknownRate float64) int {
	rate := cmp.Or(s.mixOf(c).rate*rateMargin, unknownRate)
	return max(int(math.Ceil(float64(c.Input)*rate)), s.largest.Input)
}

// learnRate takes in the usage of a turn.
func (s *seat) learnRate(c Claim, u agent.Usage) {
	m := s.mixOf(c)
	switch {
	case u.Input == 0 || c.Input == 0: // nothing was billed
	case u.Input == c.Input: // an agent falls back on the same estimate when its provider reports nothing
		m.unreported = m.unreported.Add(u)
	default:
		// The rate rises at once and falls slowly, so it stays near that of the densest prompts.
		rate := float64(u.Input) / float64(c.Input)
		m.rate = max(rate, m.rate*0.9+rate*0.1)
	}
}

// learnSize keeps a running figure, so that one runaway answer does not inflate every later claim.
func (s *seat) learnSize(u agent.Usage) {
	s.largest = agent.Usage{
		Requests: max(u.Requests, s.largest.Requests),
		Input:    max(u.Input, s.largest.Input*3/4),
		Output:   max(u.Output, s.largest.Output*3/4),
		Cost:     max(u.Cost, s.largest.Cost*3/4),
	}
}

// undercount is what the turns with no report were probably billed for, beyond their estimates.
func (s *seat) undercount() (total agent.Usage) {
	for _, m := range s.mixes {
		if m.rate > 1 {
			total = total.Add(times(m.unreported, m.rate-1))
		}
	}
	return total
}

// expect corrects the guess at one of the seat's turns by what its turns have really used.
func (s *seat) expect(guess agent.Usage) agent.Usage {
	if s.largest.Requests == 0 {
		return times(guess, firstRate)
	}
	return agent.Usage{
		Input:  max(guess.Input, s.largest.Input),
		Output: max(guess.Output, s.largest.Output),
		Cost:   max(guess.Cost, s.largest.Cost),
	}
}

func times(u agent.Usage, factor float64) agent.Usage {
	return agent.Usage{
		Input:  int(float64(u.Input) * factor),
		Output: int(float64(u.Output) * factor),
		Cost:   u.Cost * factor,
	}
}
