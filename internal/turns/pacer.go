package turns

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"batchwright/internal/plan"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

const (
	// maxQueued bounds the topics that wait for a queue at once, and so what one wave can spend.
	maxQueued = 10_000

	// A queue shows failures only when a whole job ends. So a run of more than pilotAbove topics starts with
	// a pilot: it keeps to pilotSize at once, until pilotProof have passed with the present spec and reviewer.
	pilotAbove = 500
	pilotSize  = 40
	pilotProof = 20
)

// A pacer lets thousands of topics wait for a queue, while only `concurrency` of them have a work slot at once.
type pacer struct {
	size     int
	admitted *semaphore.Weighted // all topics under way, up to size
	starting chan struct{}       // new topics that the budget has not let in yet
	live     chan struct{}       // turns of programs, and of models outside the queue
	ready    chan readyTopic     // those whose wait for the queue is over; it has room for all

	mu          sync.Mutex
	heldBack    int64 // slots that stay empty during the pilot
	proofNeeded int
}

func newPacer(w *workspace.Workspace, planned *plan.Plan, useQueue bool, warn func(string)) *pacer {
	n := w.Config.Concurrency
	size := planned.Ordered + n
	if useQueue {
		size = max(size, maxQueued)
	}
	p := &pacer{
		size:        size,
		admitted:    semaphore.NewWeighted(int64(size)),
		starting:    make(chan struct{}, n),
		live:        make(chan struct{}, n),
		ready:       make(chan readyTopic, size),
		proofNeeded: pilotProof - countProven(w),
	}
	if useQueue && planned.Paid > pilotAbove && p.proofNeeded > 0 && planned.Ordered < planned.Paid {
		p.heldBack = int64(size - max(pilotSize, planned.Ordered))
		p.admitted.TryAcquire(p.heldBack)
		warn("a small first wave shows whether the spec and the agents work, and the rest follows it; " +
			"a live `batch run --limit 25` shows that sooner")
	}
	go p.resumeReady()
	return p
}

// A readyTopic can go on after its wait for the queue.
type readyTopic struct {
	slot   *Slot
	resume func()
}

// resumeReady starts each ready topic's goroutine only when the topic has a work slot, since one job
// readies thousands. It returns when the channel is closed.
func (p *pacer) resumeReady() {
	for t := range p.ready {
		t.slot.resumeWork()
		go t.resume()
	}
}

// countProven counts the topics that have passed with the present spec and reviewer.
func countProven(w *workspace.Workspace) int {
	reviewer := w.Policy.Reviewer
	proves := func(p *topic.Published) bool {
		return p != nil && p.Spec == w.Spec && p.Reviewer == reviewer && !p.Revoked()
	}
	return len(workspace.Filter(w.Topics, func(t *workspace.Topic) bool {
		return proves(t.Published) || t.Draft != nil && t.Draft.Passed && t.Draft.Reviewer == reviewer
	}))
}

// A Slot is one topic's place in a run. Outside a run it is nil, and its methods do nothing.
type Slot struct {
	begun             bool          // the topic was paid for by an earlier run
	pacer             *pacer        // nil in a run with no queue
	workSlots         chan struct{} // the Payer's
	starting, working bool
}

// Admit waits until the run has room for another topic.
func (p *Payer) Admit(ctx context.Context, begun bool) *Slot {
	s := &Slot{begun: begun, workSlots: p.workSlots}
	if p.pacer == nil || p.pacer.admitted.Acquire(ctx, 1) != nil {
		return s // if the run was cancelled, the topic will not begin
	}
	s.pacer = p.pacer
	if !begun { // the budget wakes all that wait for it at every answer, so they must be few
		s.pacer.starting <- struct{}{}
		s.starting = true
	}
	s.resumeWork()
	return s
}

func (s *Slot) paced() bool { return s != nil && s.pacer != nil }

// pauseWork releases the topic's work slot while it waits for a reply, which can take hours.
func (s *Slot) pauseWork() {
	if s != nil && s.working {
		s.working = false
		<-s.workSlots
	}
}

func (s *Slot) resumeWork() {
	if s != nil && !s.working {
		s.workSlots <- struct{}{}
		s.working = true
	}
}

func (s *Slot) endStart() {
	if s.starting {
		s.starting = false
		<-s.pacer.starting
	}
}

// acquireAgent follows a reservation in the budget. It waits until the turn may be sent, and returns what
// to call when the reply is in.
func (s *Slot) acquireAgent(queued bool) (release func()) {
	if !s.paced() {
		return func() {}
	}
	defer s.endStart()
	if queued {
		s.pauseWork()
		return func() {}
	}
	s.resumeWork() // so that no more topics are started than can wait here with their prompts
	s.pacer.live <- struct{}{}
	s.pauseWork()
	return func() { <-s.pacer.live }
}

// Release gives up all that the topic holds. If it is the last success that the pilot needed, the pilot ends.
func (s *Slot) Release(succeeded bool) {
	s.pauseWork()
	if !s.paced() {
		return
	}
	s.endStart()
	p := s.pacer
	p.mu.Lock()
	defer p.mu.Unlock()
	p.admitted.Release(1)
	if succeeded {
		p.proofNeeded--
	}
	if p.proofNeeded <= 0 {
		p.admitted.Release(p.heldBack)
		p.heldBack = 0
	}
}
