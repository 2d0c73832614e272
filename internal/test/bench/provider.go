package main

import (
	"slices"
	"strings"
	"sync"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/test/scripted"
)

var price = agent.Price{Input: 1, Cached: 0.1, Output: 5}

const (
	chunkSize    = 4    // bytes in a streamed chunk, which is about one token
	fewestCached = 1024 // tokens; a shorter shared start is billed in full
)

// faults leave about one topic in three with a sound draft and a usable review at the first try.
var faults = map[agent.Role][]scripted.Chance{
	agent.Implementer: {
		{Share: 0.08, Then: scripted.Idle},
		{Share: 0.08, Then: scripted.LostWrite},
		{Share: 0.05, Then: scripted.Malformed},
		{Share: 0.03, Then: scripted.Cut},
		{Share: 0.06, Then: short},
		{Share: 0.05, Then: scripted.WrongFigure},
		{Share: 0.05, Then: scripted.Invent},
		{Share: 0.03, Then: scripted.Hang},
		{Share: 0.05, Then: scripted.Break},
		{Share: 0.05, Then: scripted.Down},
	},
	agent.Reviewer: {
		{Share: 0.12, Then: scripted.Idle},
		{Share: 0.05, Then: scripted.Malformed},
		{Share: 0.03, Then: scripted.Hang},
		{Share: 0.05, Then: scripted.Break},
		{Share: 0.05, Then: scripted.Down},
	},
}

// short writes too little, and names no missing fact as the cause. So it is worth asking again.
func short(r *scripted.Request) scripted.Answer {
	return scripted.Write(scripted.ArticleOf(r, r.Rules.Min/3))
}

// A provider is the scripted model with a workload's speed, faults and capacity, and with a prompt cache.
type provider struct {
	model    *scripted.Model
	capacity int

	mu         sync.Mutex
	atWork     int
	busy       time.Duration     // the time of all answers together
	lastPrompt map[string]string // by model
	cached     int               // tokens
}

func newProvider(w workload, seed uint64) *provider {
	p := &provider{model: new(scripted.Model), capacity: w.capacity, lastPrompt: map[string]string{}}
	for role, mean := range map[agent.Role]time.Duration{agent.Implementer: w.write, agent.Reviewer: w.review} {
		answer := scripted.Behaviour(sound)
		if w.faulty {
			answer = scripted.Odds(seed, append(slices.Clone(faults[role]), scripted.Chance{Share: 1, Then: sound})...)
		}
		paced := scripted.Slow(mean, answer)
		if w.uneven {
			paced = scripted.Odds(^seed,
				scripted.Chance{Share: 1.0 / 3, Then: scripted.Slow(mean/2, answer)},
				scripted.Chance{Share: 1.0 / 3, Then: scripted.Slow(mean*3/2, answer)},
				scripted.Chance{Share: 1, Then: paced})
		}
		p.model.Always(scripted.Cue{Role: role}, func(r *scripted.Request) scripted.Answer { return p.serve(r, paced(r)) })
	}
	return p
}

// sound is scripted.Sound, but its reviewer reads only what has a figure. That finds the same faults in far less
// time, and the provider shares the processors with the pipeline that is measured.
func sound(r *scripted.Request) scripted.Answer {
	if r.Role != agent.Reviewer {
		return scripted.Sound(r)
	}
	lacksFigure := func(text string) bool { return !strings.ContainsAny(text, "0123456789") }
	figures := *r
	figures.Article = strings.Join(slices.DeleteFunc(strings.Split(r.Article, "\n"), lacksFigure), "\n")
	figures.Sentences = slices.DeleteFunc(slices.Clone(r.Sentences), func(s scripted.Marked) bool {
		return lacksFigure(s.Text)
	})
	review := scripted.Judge(&figures)
	if len(r.Facts) > 0 {
		review.Evidence = scripted.Cite(&figures, review)
	}
	return scripted.Submit(review)
}

// serve returns the answer, or a refusal if the provider is full.
func (p *provider) serve(r *scripted.Request, a scripted.Answer) scripted.Answer {
	if a.Status != 0 {
		return a
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.capacity > 0 && p.atWork >= p.capacity {
		refusal := scripted.Busy(r)
		refusal.RetryAfter = time.Second
		return refusal
	}
	p.atWork++
	p.busy += a.Pace
	time.AfterFunc(a.Pace, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.atWork--
	})

	prompt := r.Schemas + r.Prompt
	if shared := agent.Tokens(sharedStart(prompt, p.lastPrompt[r.Model])); shared >= fewestCached {
		p.cached += shared
	}
	p.lastPrompt[r.Model] = prompt
	a.ChunkSize = chunkSize
	return a
}

func sharedStart(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// A bill is what the provider has counted.
type bill struct {
	cost    float64
	refused int
	busy    time.Duration
}

func (p *provider) bill() bill {
	p.mu.Lock()
	defer p.mu.Unlock()
	tally := p.model.Tally()
	tally.Usage.Cached = p.cached
	return bill{cost: price.Bill(tally.Usage).Cost, refused: tally.Refused, busy: p.busy}
}

// forget starts a new bill.
func (p *provider) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.model.Forget()
	p.busy = 0
	p.cached = 0
}
