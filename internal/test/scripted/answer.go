package scripted

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"batchwright/internal/agent"
	"batchwright/internal/text/edit"
)

const (
	writeTool  = "write_article"
	editTool   = "edit_article"
	reviewTool = "submit_review"
	relateTool = "relate_facts"
)

// An Answer is what the model sends back: words, a call of one tool, or an HTTP error.
type Answer struct {
	Text            string
	Tool, Arguments string
	Finish          string // the finish reason; by default the one that fits

	Status        int // of an HTTP error; 0 is an answer
	Code, Message string
	RetryAfter    time.Duration

	Manner     Manner
	Pace       time.Duration // the time over which the stream is spread
	ChunkSize  int           // about how many bytes a chunk of the stream has; by default a twelfth of the answer
	Unreported bool          // the answer does not give its usage
	Fault      string        // the name under which the Tally counts it

	Usage agent.Usage // filled in by the Model

	review *Review // if Submit made the answer
}

// A Manner is how a stream goes.
type Manner int

// The manners.
const (
	Whole     Manner = iota
	Silent           // half of the answer, then nothing
	KeepAlive        // comments for ever
	Endless          // the Text for ever
	Severed          // half of the answer, then a closed connection
)

// A Review is the arguments of submit_review.
type Review struct {
	Verdict    string      `json:"verdict"`
	Edits      []edit.Edit `json:"edits,omitempty"`
	Remaining  []string    `json:"remaining,omitempty"`
	Disputes   []Doubt     `json:"disputes,omitempty"`
	Gaps       []string    `json:"gaps,omitempty"`
	NeedsFacts bool        `json:"needs_facts,omitempty"`
	Rulings    []Ruling    `json:"rulings,omitempty"`
	Evidence   []Claim     `json:"evidence,omitzero"`
	Supposed   []string    `json:"supposed,omitempty"`
	General    []string    `json:"general,omitempty"`
}

// A Doubt disputes a card.
type Doubt struct {
	Card  string `json:"card"`
	Quote string `json:"quote"`
	Why   string `json:"why"`
}

// A Ruling answers a numbered question.
type Ruling struct {
	ID    int    `json:"id"`
	OK    bool   `json:"ok"`
	Quote string `json:"quote,omitempty"`
}

// Write delivers an article.
func Write(content string, gaps ...string) Answer {
	return Answer{Tool: writeTool, Arguments: encode(struct {
		Content string   `json:"content"`
		Gaps    []string `json:"gaps,omitempty"`
	}{content, gaps})}
}

// Edit delivers edits to the article.
func Edit(edits ...edit.Edit) Answer {
	return Answer{Tool: editTool, Arguments: encode(map[string][]edit.Edit{"edits": edits})}
}

// Submit delivers a review. If it has no Evidence and the request asks for some, the Model adds that of Cite.
func Submit(r Review) Answer { return Answer{Tool: reviewTool, Arguments: encode(r), review: &r} }

// As names the fault that the answer injects.
func (a Answer) As(fault string) Answer {
	a.Fault = fault
	return a
}

// Behaviour gives this answer to whatever is asked.
func (a Answer) Behaviour() Behaviour { return func(*Request) Answer { return a } }

func encode(v any) string {
	b, err := json.Marshal(v)
	if err != nil {
		panic(err) // only this package's own plain types come here
	}
	return string(b)
}

// fit turns a tool call into plain text if the request has no tools, cuts the answer at the request's token limit,
// and fills in its usage.
func (a Answer) fit(r *Request) Answer {
	if a.Status != 0 {
		return a
	}
	if a.review != nil && a.review.Evidence == nil && len(r.Facts) > 0 && a.Arguments == encode(a.review) {
		review := *a.review
		review.Evidence = Cite(r, review)
		a.Arguments = encode(review)
	}
	if r.Plain && a.Tool != "" {
		a.Text = cmp.Or(gjson.Get(a.Arguments, "content").Str, a.Arguments)
		a.Tool = ""
		a.Arguments = ""
	}
	a.Usage = agent.Usage{Requests: 1, Input: r.inputTokens, Output: agent.Tokens(a.Text + a.Arguments)}
	if limit := r.MaxTokens; limit > 0 && a.Usage.Output > limit {
		a.Text = truncate(a.Text, limit, a.Usage.Output)
		a.Arguments = truncate(a.Arguments, limit, a.Usage.Output)
		a.Finish = "length"
		a.Usage.Output = limit
	}
	if a.Tool != "" {
		a.Finish = cmp.Or(a.Finish, "tool_calls")
	}
	a.Finish = cmp.Or(a.Finish, "stop")
	return a
}

// truncate keeps the fraction part/whole of text, from its start.
func truncate(text string, part, whole int) string {
	return strings.ToValidUTF8(text[:len(text)*part/whole], "")
}
