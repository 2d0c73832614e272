// Package reviewer is the judging role: its prompts, its tools, and the limits on what its replies may do.
// It can read a draft and propose a new text for it. It has no way to write, publish or commit.
package reviewer

import (
	"embed"
	"errors"
	"os"
	"strings"

	"batchwright/internal/agent"
	"batchwright/internal/agent/prompt"
	"batchwright/internal/evidence"
)

// Prompts holds the built-in prompt files.
//
//go:embed prompts
var Prompts embed.FS

// ErrNotOnDisk is the verdict on a draft that cannot be found.
var ErrNotOnDisk = errors.New("file not on disk")

// Find is a review's first act: it reads the draft from disk, whatever anyone has reported.
func Find(path string) (string, error) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return "", ErrNotOnDisk
	}
	b, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if text := string(b); strings.TrimSpace(text) != "" {
		return text, nil
	}
	return "", ErrNotOnDisk
}

// A Reviewer words turns for one workspace.
type Reviewer struct {
	prompt.Role
	EvidenceRules int // the tokens that asking for evidence adds to Shared

	systemWithEvidence string
	relate             *prompt.Template
}

// A Task is one request for a review.
type Task struct {
	prompt.Material // with marks before the facts, if AsksEvidence
	Article         string
	Changes         []string // to the cards, spec or row, since the article was written
	Questions       []Question
	Settled         []string // facts on which a person has dismissed a dispute
	Noted           []string // gaps that are on record already
	NotNeeded       []string // gaps that a person has dismissed
	Lens            string   // a panel member's: facts, brief or reader
	Nudge           string   // why the last answer could not be used
	Edited          float64  // the share of the text that earlier reviews of this draft changed

	// AsksEvidence says that the reviewer must account for the article. Otherwise the program does that alone.
	AsksEvidence bool
	Sources      evidence.Sources
	Earlier      *evidence.Record // what an earlier review established; may be nil
	// EarlierStands says that the reviewer need only account for the sentences under Changed, and for Unaccounted.
	EarlierStands bool
	Changed       []string          // marks, such as "S4"
	Unaccounted   []evidence.Figure // those that the last review left without an account
}

// A Question is a check's lead, or one of the configured criteria.
type Question struct {
	ID    int
	Text  string
	Check string // "" for a criterion
	Quote string // the words that the lead is about
	Gap   string // the missing fact that it asks about, if any
	// IfOmitted is set for a question about what the article lacks: it words that problem for the implementer.
	// An addition mends it, and leaves in place whatever words the reviewer quotes.
	IfOmitted string
}

// New loads the prompts, and tries them so that a broken one is found before money is spent.
func New(workspace, spec string) (*Reviewer, error) {
	some := []string{"x"}
	role, err := prompt.LoadRole(workspace, Prompts, "reviewer", spec, Task{
		Changes: some, Questions: []Question{{}}, Settled: some, Noted: some, NotNeeded: some, Lens: "facts", Nudge: "x",
		AsksEvidence: true, EarlierStands: true, Changed: some, Unaccounted: []evidence.Figure{{}},
	})
	if err != nil {
		return nil, err
	}
	// The rules of evidence have a file of their own, so that a workspace's own reviewer.md need not repeat them.
	howToAccount, err := prompt.Load(workspace, Prompts, "reviewer-evidence.md")
	if err != nil {
		return nil, err
	}
	rules, err := howToAccount.Fill(struct{}{})
	if err != nil {
		return nil, err
	}
	relate, err := prompt.Load(workspace, Prompts, "reviewer-relate.md")
	if err != nil {
		return nil, err
	}
	_, err = relate.Fill(relateData{})
	role.Wording += howToAccount.Source()
	return &Reviewer{role, agent.Tokens(rules + evidenceProperties), role.System + "\n\n" + rules, relate}, err
}

// Turn words the task.
func (rv *Reviewer) Turn(t Task) (agent.Turn, error) {
	turn := agent.Turn{Role: agent.Reviewer, System: rv.System, Article: t.Article, ByTool: "Call submit_review once."}
	tool := t.reviewTool()
	if t.AsksEvidence {
		turn.System = rv.systemWithEvidence
		t.Article = evidence.Mark(t.Article)
	}
	user, err := rv.Task.Fill(t)
	turn.User = user
	turn.SharedPrefix = t.SharedPrefix(user)
	turn.Tools = []agent.Tool{tool}
	turn.ByFile = "The article is article.md in the current folder; make any edits in that file. Then save your " +
		"review there as review.json, and exit. Its JSON Schema: " + string(tool.Parameters)
	return turn, err
}
