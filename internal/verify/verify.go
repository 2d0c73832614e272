// Package verify finds where pages that have no row contradict the cards. It changes no page.
//
// The program picks the facts that bear on each sentence (pick.go), the reviewer compares the two (comparison.go),
// and the program keeps the objections that it can place on the page and on a fact (findings.go).
package verify

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"batchwright/factcards"
	"batchwright/internal/agent"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
	"batchwright/internal/turns"
	"batchwright/internal/workspace"
	"batchwright/reviewer"
)

// A Report is the outcome of a Verification. Each page is counted as Compared or Unrelated, or is Unverified.
type Report struct {
	Pages      int          `json:"pages"`
	Compared   int          `json:"compared"`
	Unrelated  int          `json:"unrelated"` // no fact bears on them
	Unverified []Unverified `json:"unverified"`
	Findings   []Finding    `json:"findings"`
	Dropped    []Dropped    `json:"dropped"`
	turns.Spending
}

// Unverified is a page that could not be compared in full.
type Unverified struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

type request = turns.Request[reviewer.Objections]

// A Verification compares some pages with all the cards.
type Verification struct {
	// Requests are those that no earlier verification paid for.
	*turns.Requests[reviewer.Objections]
	Warnings []string

	verifier *reviewer.Verifier
	facts    *index
	pages    []*pageWork

	// A site may be larger than memory, so only the page that was last read is kept. Any other is read again.
	mu          sync.Mutex
	last        *pageWork
	comparisons []comparison // of last
}

type pageWork struct {
	file       string
	text       topic.Hash // as it was first read
	unreadable error
	requests   []*request // one for each comparison
}

var errSaved = errors.New("it was saved while it was being verified; verify it again")

// likelyReply is the tokens of a reply, most of which report nothing.
const likelyReply = 100

// New reads the cards and the pages, and words the requests. It calls no agent and writes nothing.
func New(w *workspace.Workspace, paths []string) (*Verification, error) {
	v := &Verification{Requests: turns.NewRequests[reviewer.Objections](w, history.VerifyStep)}
	cards, err := v.readCards(w.Inputs)
	if err != nil {
		return nil, err
	}
	v.verifier, err = reviewer.NewVerifier(w.Config.Dir)
	if err != nil {
		return nil, err
	}
	files, err := listPages(paths, w.Config.Factcards)
	if err != nil {
		return nil, err
	}
	v.facts = newIndex(cards, w.CardFile)
	for _, file := range files {
		if err := v.addPage(file); err != nil {
			return nil, err
		}
	}
	return v, nil
}

func (v *Verification) addPage(file string) error {
	work := &pageWork{file: file}
	v.pages = append(v.pages, work)
	var comparisons []comparison
	comparisons, work.unreadable = v.read(work)
	for i, c := range comparisons {
		r := &request{
			Name:   c.page.path,
			Turn:   func() (agent.Turn, error) { return v.turn(work, i) },
			Read:   reviewer.Comparison{FactCount: len(c.facts), SentenceCount: len(c.sentences)}.Read,
			Output: likelyReply,
		}
		work.requests = append(work.requests, r)
		if err := v.Add(r); err != nil {
			return err
		}
	}
	return nil
}

// read returns a page's comparisons, which are the same every time. It is safe for concurrent use.
func (v *Verification) read(work *pageWork) ([]comparison, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.last == work {
		return v.comparisons, nil
	}
	p, err := readPage(work.file)
	if err != nil {
		return nil, err
	}
	text := topic.Sum(p.source)
	if work.text != topic.NoText && work.text != text {
		return nil, errSaved
	}
	work.text = text
	v.last = work
	v.comparisons = v.facts.comparisons(p)
	return v.comparisons, nil
}

func (v *Verification) turn(work *pageWork, i int) (agent.Turn, error) {
	comparisons, err := v.read(work)
	if err != nil {
		return agent.Turn{}, err
	}
	return v.verifier.Turn(comparisons[i].task())
}

func (v *Verification) readCards(in *workspace.Inputs) (cards []*factcards.Card, _ error) {
	var problems []error
	for _, name := range in.Cards.Names() {
		card, err := in.Cards.Card(name)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		if card.Expired(in.Now()) {
			v.Warnings = append(v.Warnings, fmt.Sprintf("%s expired on %s, so a page that contradicts it may be right",
				in.CardFile(card), card.Expires.Format(time.DateOnly)))
		}
		cards = append(cards, card)
	}
	if len(cards)+len(problems) == 0 {
		return nil, fmt.Errorf("there is no card in %s to verify pages against; write one, or make one with "+
			"`batch extract` and `batch accept --card`", in.Display(in.Config.Factcards))
	}
	return cards, errors.Join(problems...)
}

// Report returns the findings of the requests that have a result, remembered or bought.
func (v *Verification) Report(spending turns.Spending) *Report {
	r := &Report{Pages: len(v.pages), Spending: spending}
	r.Unverified = []Unverified{}
	r.Findings = []Finding{}
	r.Dropped = []Dropped{}
	for _, work := range v.pages {
		problem := ""
		var found []Finding
		for i, request := range work.requests {
			if !request.Done {
				problem = cmp.Or(request.Fault, "it has not been reviewed yet")
				continue
			}
			if result := request.Result; len(result.Edits)+len(result.Remaining)+len(result.Account.Evidence) == 0 {
				continue
			}
			comparisons, err := v.read(work)
			if err != nil {
				problem = err.Error()
				continue
			}
			findings, dropped := comparisons[i].findings(request.Result)
			found = append(found, findings...)
			r.Dropped = append(r.Dropped, dropped...)
		}
		slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Quote, b.Quote)) })
		r.Findings = append(r.Findings, slices.CompactFunc(found, func(a, b Finding) bool {
			return a.Line == b.Line && a.Quote == b.Quote && a.Sentence == b.Sentence
		})...)
		switch {
		case work.unreadable != nil:
			r.Unverified = append(r.Unverified, Unverified{filepath.ToSlash(work.file), work.unreadable.Error()})
		case problem != "":
			r.Unverified = append(r.Unverified, Unverified{filepath.ToSlash(work.file), problem})
		case len(work.requests) == 0:
			r.Unrelated++
		default:
			r.Compared++
		}
	}
	return r
}
