package web

import (
	"errors"
	"sync"
	"time"

	"batchwright/internal/inbox"
	"batchwright/internal/input/config"
	"batchwright/internal/plan"
	"batchwright/internal/report"
	"batchwright/internal/report/stats"
	"batchwright/internal/storage/fingerprint"
	"batchwright/internal/workspace"
)

// A snapshot is the workspace as it was last opened. It holds neither the lock nor the ledger.
type snapshot struct {
	src         workspace.Source // the last that could be loaded
	fingerprint uint64           // of the files, just before they were read
	at          time.Time
	took        time.Duration
	err         error // why the workspace cannot be opened; then what follows is unset

	otherSheets       []string // their files, which only the open workspace can name
	sheetsFingerprint uint64

	*workspace.Workspace
	problems []inputProblem
	report   *report.Report
	inbox    []inbox.Item
	plan     *plan.Plan
	planErr  error // why no run can start, such as an expired card
	stats    func() (*stats.Report, error)
	cards    func() []report.Card

	mu sync.Mutex // for Reconnect, and so for all who use the Workspace
}

// withLedger calls do with the ledger open, one caller at a time.
func (s *snapshot) withLedger(do func() error) error {
	if s.err != nil {
		return s.err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Reconnect(do)
}

// A cache spares each page the opening of the workspace, which reads every article.
type cache struct {
	load  func() (workspace.Source, error)
	files workspace.Cache

	mu       sync.Mutex
	last     *snapshot
	outdated bool // a form has changed something, which the files' times may be too coarse to show
	renewing bool
}

// A workspace that opens within quickOpen is opened for each page even during a run, since nobody notices the wait.
const quickOpen = 50 * time.Millisecond

// current returns a snapshot that agrees with the files. A run changes them all the time, so during one
// a large workspace is opened in the background, with pauses that leave the run most of the machine.
func (c *cache) current(running bool) *snapshot {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := c.last
	if running && !c.outdated && last.took > quickOpen {
		if !c.renewing && time.Since(last.at) > 4*last.took {
			c.renewing = true
			go c.renew(last)
		}
		return last
	}
	fresh := c.newSnapshot(last)
	changed := fresh.fingerprint != last.fingerprint || fingerprint.Of(last.otherSheets) != last.sheetsFingerprint
	if c.outdated || last.err != nil || changed {
		c.last = fresh.open()
		c.outdated = false
	}
	return c.last
}

func (c *cache) renew(old *snapshot) {
	fresh := c.newSnapshot(old).open()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.renewing = false
	if c.last == old {
		c.last = fresh
	}
}

// config returns the configuration of the last snapshot.
func (c *cache) config() *config.Config {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.last.src.Config
}

func (c *cache) invalidate() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outdated = true
}

// newSnapshot returns a snapshot that is not opened yet. Its fingerprint is taken before any file is read,
// so a save in between is noticed the next time.
func (c *cache) newSnapshot(old *snapshot) *snapshot {
	src, err := c.load()
	if err != nil {
		return &snapshot{src: old.src, err: err}
	}
	src.Cache = &c.files
	return &snapshot{src: src, fingerprint: fingerprintOf(src)}
}

func (s *snapshot) open() *snapshot {
	if s.err != nil {
		return s
	}
	began := time.Now()
	defer func() {
		s.at = time.Now()
		s.took = s.at.Sub(began)
		if s.err == nil && s.took > quickOpen {
			// The charts of a large workspace are then ready when a person asks for them, and that page tells any error.
			go func() { _, _ = s.stats() }()
		}
	}()
	s.stats = sync.OnceValues(func() (*stats.Report, error) { return report.Measure(s.src.Config) })
	src := s.src
	src.SkipBadRows = true
	s.err = workspace.Use(src, workspace.Reading, func(w *workspace.Workspace) (err error) {
		s.Workspace = w
		s.inbox = inbox.List(w)
		s.cards = sync.OnceValue(func() []report.Card { return report.Cards(w) })
		s.plan, s.planErr = plan.New(w, plan.Options{})
		s.report, err = report.Audit(w)
		if err == nil && w.Problems != nil {
			s.problems = inputProblems(w)
			s.plan = nil
			s.planErr = nil
			if len(s.problems) > 0 {
				s.planErr = errors.New("no run can start until the sheet and the cards are mended")
			}
			s.report.Well = false
			s.report.Unexpected = nil // the articles of the rows that were left out
		}
		if err == nil && s.src.Sheet == "" {
			s.otherSheets = w.Sheets.OtherFiles()
			s.sheetsFingerprint = fingerprint.Of(s.otherSheets)
			s.report.AddOtherSheets(w)
		}
		return err
	})
	return s
}

// use opens the workspace as it is now, for as long as do takes.
func (c *cache) use(access workspace.Access, do func(*workspace.Workspace) error) error {
	src, err := c.load()
	if err != nil {
		return err
	}
	return workspace.Use(src, access, do)
}

// rule is use for a person's ruling, which reads the text that it is about, and so can trust the cache for the others.
func (c *cache) rule(do func(*workspace.Workspace) error) error {
	src, err := c.load()
	if err != nil {
		return err
	}
	src.Cache = &c.files
	err = workspace.Use(src, workspace.Writing, do)
	if err != nil {
		c.files.ForgetArticles() // the cause may be a file that changed, and kept its size and time
	}
	return err
}

// fingerprintOf changes with the workspace's files, and with the date, since cards expire.
func fingerprintOf(src workspace.Source) uint64 {
	return fingerprint.Of(src.AllPaths()) + uint64(src.Now().YearDay())
}
