// Package budget holds a run's spending under its caps, by reserving the worst case before each request.
package budget

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/input/config"
)

// ErrSpent means that the next request could pass a cap.
var ErrSpent = errors.New("the budget is spent")

// A Shortfall is the ErrSpent of a request that was not sent.
type Shortfall struct {
	Needed config.Budget // the caps with which it would have been; those that were high enough are 0
}

func (s *Shortfall) Error() string { return ErrSpent.Error() }
func (s *Shortfall) Unwrap() error { return ErrSpent }

// A Budget is safe for concurrent use.
type Budget struct {
	cap config.Budget

	mu       sync.Mutex
	changed  *sync.Cond
	spent    agent.Usage
	extra    agent.Usage // counts against the caps too: earlier runs, and the rest of answers that broke off
	reserved agent.Usage // Requests counts the claims in flight
	open     int         // topics begun and not finished
	waiting  int         // claims of open topics that are waiting
	seats    map[string]*seat
}

// New returns a Budget for the caps on tokens and cost. The cap on time is a context's job.
func New(caps config.Budget) *Budget {
	b := &Budget{cap: caps, seats: map[string]*seat{}}
	b.changed = sync.NewCond(&b.mu)
	return b
}

// Shared carries one budget through several runs, one after another.
type Shared struct {
	Began   time.Time
	Charged agent.Usage // what the runs so far count against the caps
	Spent   bool        // a run has stopped at a cap
}

// A Claim describes the request that is about to be made.
type Claim struct {
	Seat        string
	Price       agent.Price
	Input       int         // tokens, by agent.Turn.InputTokens
	Wide        int         // those of them that are not ASCII
	Least, Most int         // output tokens: what an answer needs, and what it may have
	Program     bool        // the agent takes no output limit, and sends prompts of its own
	Then        agent.Usage // a guess at the review that must follow, if this turn is the implementer's
}

// An Account is one topic's dealings with the budget, from its first claim to Close.
type Account struct {
	b    *Budget
	open bool
}

// Account starts a topic's dealings. A topic with work from an earlier run is begun already.
func (b *Budget) Account(begun bool) *Account {
	b.mu.Lock()
	defer b.mu.Unlock()
	if begun {
		b.open++
	}
	return &Account{b, begun}
}

// Close says that the topic needs nothing more.
func (a *Account) Close() {
	a.b.mu.Lock()
	defer a.b.mu.Unlock()
	if a.open {
		a.b.open--
		a.b.changed.Broadcast()
	}
}

// Reserve waits until the claim fits, and returns its output limit and a function that takes the
// reply. Begun topics go first. The last requests get a lower limit, to use what is left.
func (a *Account) Reserve(ctx context.Context, c Claim) (output int, settle func(agent.Reply), err error) {
	b := a.b
	defer context.AfterFunc(ctx, b.wake)()
	b.mu.Lock()
	defer b.mu.Unlock()
	if a.open {
		b.waiting++
		defer func() {
			b.waiting--
			if b.waiting == 0 {
				b.changed.Broadcast()
			}
		}()
	}
	for ; ctx.Err() == nil; b.changed.Wait() {
		held, err := b.fit(c, a.open)
		if err != nil {
			return 0, nil, err
		}
		if held.Requests == 0 {
			continue
		}
		if !a.open {
			a.open = true
			b.open++
		}
		b.seat(c.Seat).inFlight++
		b.reserved = b.reserved.Add(held)
		return min(held.Output, c.Most), func(reply agent.Reply) { b.settle(c, held, reply) }, nil
	}
	return 0, nil, context.Cause(ctx)
}

// fit returns what to reserve for the claim, or no request at all if the claim must wait.
func (b *Budget) fit(c Claim, open bool) (agent.Usage, error) {
	s := b.seat(c.Seat)
	usual := s.largest.Output * 5 / 4
	most := c.Most
	if c.Program {
		most = max(most, usual)
	}
	hold := func(input, output int) agent.Usage {
		held := c.Price.Bill(agent.Usage{Requests: 1, Input: input, Output: output})
		held.Cost = max(held.Cost, s.largest.Cost) // a program may report a cost with no price configured
		return held
	}
	input := s.safeInput(c, highestRate)
	switch {
	case b.cap.Tokens == 0 && b.cap.Cost == 0:
		return hold(input, most), nil
	case c.Program && s.largest.Requests == 0 && s.inFlight > 0:
		return agent.Usage{}, nil // only its first turn can tell what a program's turns take
	case b.room(c, input, open) >= most && (open || b.waiting == 0):
		return hold(input, most), nil
	case b.reserved.Requests > 0 || !open && b.open > 0:
		return agent.Usage{}, nil // others may leave some of what they reserved
	}
	input = s.safeInput(c, firstRate)
	room := b.room(c, input, open)
	if least := min(max(c.Least, usual), most); room < least {
		return agent.Usage{}, b.shortfall(c, b.committed(c, input, open), least)
	}
	return hold(input, min(room, most)), nil
}

// shortfall works out the caps that would leave room for so many output tokens beside what is committed,
// and for the review that must follow. What is committed has that review once, but it is reserved at firstRate.
func (b *Budget) shortfall(c Claim, committed agent.Usage, output int) *Shortfall {
	committed = committed.Add(times(c.Then, firstRate-1))
	var needed config.Budget
	if tokens := committed.Tokens() + output; b.cap.Tokens > 0 && tokens > b.cap.Tokens {
		needed.Tokens = tokens
	}
	answer := max(c.Price.Bill(agent.Usage{Output: output}).Cost, b.seat(c.Seat).largest.Cost)
	if cost := committed.Cost + answer; b.cap.Cost > 0 && cost >= b.cap.Cost {
		needed.Cost = cost
	}
	return &Shortfall{needed}
}

func (b *Budget) seat(name string) *seat {
	if b.seats[name] == nil {
		b.seats[name] = new(seat)
	}
	return b.seats[name]
}

// committed is all that counts against the caps before the claim's output. A new topic leaves enough to finish
// all that are open.
func (b *Budget) committed(c Claim, input int, open bool) agent.Usage {
	used := b.charged().Add(b.reserved).Add(c.Price.Bill(agent.Usage{Input: input}))
	if !open && c.Then.Tokens() > 0 {
		review := b.seat(string(agent.Reviewer)).expect(c.Then)
		used = used.Add(times(review, float64(b.open+1)))
	}
	return used
}

// room is how many output tokens the claim can have.
func (b *Budget) room(c Claim, input int, open bool) int {
	used := b.committed(c, input, open)
	room := float64(math.MaxInt32)
	if b.cap.Tokens > 0 {
		room = min(room, float64(b.cap.Tokens-used.Tokens()))
	}
	left := b.cap.Cost - used.Cost
	switch {
	case b.cap.Cost == 0:
	case left <= b.seat(c.Seat).largest.Cost:
		return 0
	case c.Price.Output > 0:
		room = min(room, left/c.Price.Output*1e6)
	}
	return int(room)
}

func (b *Budget) settle(c Claim, held agent.Usage, reply agent.Reply) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reserved = b.reserved.Add(agent.Usage{Requests: -1, Input: -held.Input, Output: -held.Output, Cost: -held.Cost})
	s := b.seat(c.Seat)
	s.inFlight--
	u := reply.Usage
	b.spent = b.spent.Add(u)
	if reply.Fault != agent.Refused { // the usage of a refusal is not that of the whole prompt
		s.learnRate(c, u)
	}
	if reply.Fault == agent.Hang || reply.Fault == agent.Broken { // the provider may have finished it all the same
		whole := min(cmp.Or(s.largest.Output, c.Least/2), held.Output)
		rest := c.Price.Bill(agent.Usage{Output: max(whole-u.Output, 0)})
		b.extra = b.extra.Add(rest)
		u = u.Add(rest)
	}
	s.learnSize(u)
	b.changed.Broadcast()
}

func (b *Budget) wake() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.changed.Broadcast()
}

// Spent is the usage settled so far.
func (b *Budget) Spent() agent.Usage {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.spent
}

// Charge counts what earlier runs used against the caps.
func (b *Budget) Charge(u agent.Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.extra = b.extra.Add(u)
}

// Charged is all that counts against the caps: Spent, earlier runs, and what was probably billed and not reported.
func (b *Budget) Charged() agent.Usage {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.charged()
}

func (b *Budget) charged() agent.Usage {
	total := b.spent.Add(b.extra)
	for _, s := range b.seats {
		total = total.Add(s.undercount())
	}
	return total
}
