package queue

import "sync"

// endings tells those who wait for requests that these have ended, or that the queue has stopped.
// It takes callbacks, since a goroutine for each of thousands of waiting turns would take much memory.
type endings struct {
	mu      sync.Mutex
	waiting map[*request]func()
	stopped error // why no further request will end
}

// notify calls ready when the request has ended or the queue has stopped, which may be at once.
func (e *endings) notify(r *request, ready func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if r.ended || e.stopped != nil {
		ready()
		return
	}
	e.waiting[r] = ready
}

func (e *endings) check(r *request) (ended bool, stopped error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return r.ended, e.stopped
}

func (e *endings) end(r *request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	r.ended = true
	if ready := e.waiting[r]; ready != nil {
		delete(e.waiting, r)
		ready()
	}
}

// stop ends every wait. If it is called again, the first error stands.
func (e *endings) stop(why error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stopped == nil {
		e.stopped = why
	}
	for _, ready := range e.waiting {
		ready()
	}
	clear(e.waiting)
}
