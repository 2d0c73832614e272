package topic

// A Record is all that is stored about the topic at one path, apart from its history.
// The ledger keeps it as JSON, so its JSON names may be added to, and never changed.
type Record struct {
	Path     string   `json:"-"` // under the output folder
	Identity Identity `json:"identity,omitzero"`

	Published *Published  `json:"published,omitempty"`
	Seen      *Inspection `json:"seen,omitempty"`
	Undo      *Undo       `json:"undo,omitempty"`
	// SetAsideAt is the hash of the basis at which a person rolled the topic back.
	SetAsideAt Hash `json:"parked,omitempty"`

	Approvals Approvals `json:"approvals,omitempty"`
	Rulings

	Draft   *Draft   `json:"draft,omitempty"`
	Effort  Effort   `json:"effort,omitzero"`
	Failure *Failure `json:"failure,omitempty"`
	Gaps    []string `json:"gaps,omitempty"` // of the published article
	// ReviewAt is the hash of a basis at which the question about its cards did not spare the article a review.
	ReviewAt Hash `json:"review_at,omitempty"`

	Turns int     `json:"turns,omitempty"` // ever answered; the next turn's ID is made from this count
	Cost  float64 `json:"cost,omitempty"`
	Saved int64   `json:"saved"` // how often batch.lock had been written when the ledger stored this

	Sampled bool `json:"sampled,omitempty"` // a person has ruled on it as one of the random sample

	unsaved bool      // opening the workspace changed it, and the ledger does not know yet
	earlier []Earlier // that the ledger has yet to store
	dropped *Draft    // the draft that this command discarded, if any
}

// An Identity lets a row be recognised after its title, its path or the output folder has changed.
type Identity struct {
	Sheet  string `json:"sheet,omitempty"`
	Output string `json:"output,omitempty"` // the folder that it was last seen in
	Title  string `json:"title,omitempty"`
	Rest   Hash   `json:"rest,omitempty"` // of the row without its title
}

// Published is the verdict on a text in the output folder.
type Published struct {
	Verdict Verdict `json:"verdict"`
	// Text is the hash of the file's bytes. Form is that of the text without its line ends and formatting,
	// by which it is known in every clone.
	Text Hash `json:"text,omitempty"`
	Form Hash `json:"form,omitempty"`
	Basis
	Rules    Hash   `json:"rules,omitempty"`    // the settings of the checks that it passed
	Reviewer string `json:"reviewer,omitempty"` // a reviewer's signature, or ByPerson
	Approved bool   `json:"approved,omitempty"` // a person accepted this text
	Support
}

// Support says which facts a text rests on.
type Support struct {
	// Evidence is the hash of the record that leads from each sentence to its facts. The ledger holds it as a text.
	Evidence Hash `json:"evidence,omitempty"`
	// Cited means that a reviewer named those facts. Otherwise the text rests on its whole cards.
	Cited bool `json:"cited,omitempty"`
}

// ByPerson is the Reviewer of a text that a person accepted.
const ByPerson = "person"

// Revoked reports whether a later review, or a person, has taken the verdict back.
func (p *Published) Revoked() bool { return p.Verdict == Fail }

// An Inspection is what the checks said of the file when it was last read, a person's edits included.
type Inspection struct {
	Text      Hash     `json:"text"`
	Words     Hash     `json:"words,omitempty"` // what its translations rest on, if it has any
	Form      Hash     `json:"form,omitempty"`
	Rules     Hash     `json:"rules"`
	Length    int      `json:"length"`
	Flaws     Flaws    `json:"flaws,omitzero"`
	Links     []string `json:"links,omitempty"`      // the pages that it links to
	DeadLinks []string `json:"dead_links,omitempty"` // the links that led nowhere
	Sketch    []byte   `json:"sketch,omitempty"`     // by which duplicates are found
	Edit      *Edit    `json:"edit,omitempty"`       // if the file is not the published text

	// LinksToAnchors means that an edit of another page can leave one of its links dead.
	// Targets is then the hash of the pages in Links, as they were when it was checked.
	LinksToAnchors bool `json:"anchors,omitempty"`
	Targets        Hash `json:"targets,omitempty"`
}

// An Edit is what is known of a person's changes to a published article.
type Edit struct {
	Against Hash `json:"against"` // the inputs and the verdict with which it was examined
	// Problems say why it is unverified: a failed check, a figure that nothing accounts for, or a reviewer's objection.
	Problems    []string `json:"problems,omitempty"`
	FailsChecks bool     `json:"fails_checks,omitempty"`
	// Inherited means that the published text fails a check too, so the flaws need not be the person's.
	Inherited bool `json:"inherited,omitempty"`

	// ObjectedBy is the reviewer that saw it under --recheck, and did not pass it. Problems holds its Objections too.
	ObjectedBy string   `json:"objected_by,omitempty"`
	Objections []string `json:"objections,omitempty"`
}

func (e *Edit) addObjections(reviewer string, objections []string) {
	e.ObjectedBy = reviewer
	e.Objections = ClipAll(objections)
	e.Problems = ClipAll(append(e.Problems, objections...))
}

// Flaws are the errors that the checks found in a text.
type Flaws struct {
	Reason Reason   `json:"reason,omitempty"` // TooShort or Checks
	Errors []string `json:"errors,omitempty"`
}

// Any reports whether a check failed.
func (f Flaws) Any() bool { return f.Reason != NoReason }

// An Undo is what the last publishing replaced.
type Undo struct {
	Run       int64      `json:"run"`
	Before    Hash       `json:"before,omitempty"`
	After     Hash       `json:"after"`
	Published *Published `json:"published,omitempty"` // the verdict on Before
}

// A Failure is how the last try at a topic ended.
type Failure struct {
	Reason    Reason   `json:"reason"`
	Remaining []string `json:"remaining"`
	Inputs    Hash     `json:"inputs"` // the basis, rules, agents and file that it failed with
	Runs      int      `json:"runs"`   // how many runs in a row failed with those
}

// PublishedText is the hash of the published text, or NoText.
func (r *Record) PublishedText() Hash {
	if r.Published == nil {
		return NoText
	}
	return r.Published.Text
}

// SetAside reports whether a person has told runs to leave the topic alone.
func (r *Record) SetAside() bool { return r.SetAsideAt != NoText || r.Rejected != NotRejected }

// Begun reports whether the topic has work that was paid for, and is not finished.
func (r *Record) Begun() bool { return r.Draft != nil || r.Effort.Writes > 0 }

// EditsOnly reports whether the draft descends from a published article, which is never rewritten.
func (r *Record) EditsOnly() bool { return r.Published != nil && r.Draft != nil && !r.Draft.Redo }

// Unsaved reports whether opening the workspace has learnt something that the ledger should keep.
func (r *Record) Unsaved() bool {
	worthKeeping := r.Published != nil || r.Draft != nil || r.SetAside() || r.Turns > 0 || r.Rulings != Rulings{}
	return r.unsaved && worthKeeping
}

// MarkSaved is called by the ledger as it stores the record. It returns the earlier verdicts to store with it.
func (r *Record) MarkSaved(lockWrites int64) []Earlier {
	earlier := r.earlier
	r.Saved = lockWrites
	r.unsaved = false
	r.earlier = nil
	return earlier
}

// Identify notes the row that the record belongs to, and the run, if any, that is working on its draft.
func (r *Record) Identify(id Identity, run int64) {
	r.Identity = id
	if r.Draft != nil && run != 0 {
		r.Draft.Run = run
	}
}

// RecordCost adds what a turn cost. An answered turn is counted, so that it is never collected from a queue again.
func (r *Record) RecordCost(cost float64, answered bool) {
	r.Cost += cost
	if answered {
		r.Turns++
	}
}

// LoseDraft forgets a draft whose text cannot be found. The tries that it took still count.
func (r *Record) LoseDraft() { r.Draft = nil }

// DroppedDraft returns the draft that this command has discarded, or nil. Its file may hold a person's words.
func (r *Record) DroppedDraft() *Draft { return r.dropped }

// discardDraft drops the draft, and the count of tries at it.
func (r *Record) discardDraft() {
	if r.Draft != nil {
		r.dropped = r.Draft
	}
	r.Draft = nil
	r.Effort = Effort{}
}

// forgetWork drops the draft, the count of tries and the last failure.
func (r *Record) forgetWork() {
	r.discardDraft()
	r.Failure = nil
}
