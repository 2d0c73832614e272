package implementer

import (
	"encoding/json"
	"fmt"
	"strings"

	"batchwright/internal/agent"
	"batchwright/internal/text/edit"
)

var (
	writeTool = agent.Tool{
		Name:        "write_article",
		Description: "Save the whole article.",
		Plain:       "content",
		Parameters: json.RawMessage(`{"type":"object","properties":{` +
			`"content":{"type":"string","description":"The article, in Markdown."},` +
			`"gaps":{"type":"array","items":{"type":"string"},` +
			`"description":"Facts that the brief needs and no card holds, each named in a few words."}},` +
			`"required":["content"]}`),
	}
	editTool = agent.Tool{
		Name:        "edit_article",
		Description: "Replace passages of the article. Each `old` is copied exactly, and stands in one place only.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"edits":{"type":"array","items":{"type":"object",` +
			`"properties":{"old":{"type":"string"},"new":{"type":"string"}},"required":["old","new"]}}},` +
			`"required":["edits"]}`),
	}
)

// mostRemoved is the share of a published article that a repair may take out. More is a rewrite.
const mostRemoved = 0.5

// A Result is the new text that a reply delivered, or the fault that it showed.
type Result struct {
	Text   string
	Gaps   []string
	Fault  agent.Fault
	Detail string
}

// Read takes from a reply what the task allows, whatever the reply says of itself.
func (t Task) Read(reply agent.Reply) Result {
	if reply.Fault != "" {
		return Result{Fault: reply.Fault, Detail: reply.Detail}
	}
	r, delivered := t.delivery(reply)
	switch {
	case r.Fault != "":
	case !delivered:
		r.Fault, r.Detail = reply.WhyUndelivered()
	case strings.TrimSpace(r.Text) == "":
		r.Fault = agent.LostWrite
		r.Detail = "it delivered an empty article"
	case r.Text == t.Draft:
		r.Fault = agent.Idle
		r.Detail = "it changed nothing"
	case t.EditsOnly:
		if removed, _ := edit.Share(t.Draft, r.Text); removed > mostRemoved {
			r.Fault = agent.Trespass
			r.Detail = "it replaced most of a published article, which may only be edited"
		}
	}
	return r
}

func (t Task) delivery(reply agent.Reply) (r Result, delivered bool) {
	if reply.Files != nil {
		return Result{Text: reply.Files.Article}, reply.Files.Article != ""
	}
	r.Text = t.Draft
	for _, call := range reply.Calls {
		var args struct {
			Content string
			Edits   agent.List[edit.Edit]
			Gaps    agent.List[string]
		}
		writes := call.Name == writeTool.Name && !t.EditsOnly
		edits := call.Name == editTool.Name && t.Draft != ""
		if !writes && !edits {
			continue
		}
		if err := json.Unmarshal([]byte(call.Arguments), &args); err != nil {
			detail := fmt.Sprintf("the arguments of %s do not fit its schema (%v)", call.Name, err)
			return Result{Fault: agent.Malformed, Detail: detail}, false
		}
		if edits {
			var err error
			args.Content, err = edit.Apply(r.Text, args.Edits)
			if err != nil {
				return Result{Fault: agent.Malformed, Detail: err.Error()}, false
			}
		}
		r.Text = args.Content
		r.Gaps = append(r.Gaps, args.Gaps...)
		delivered = true
	}
	// An article that came as the message itself is paid for, and faces the same checks and review.
	if said := strings.TrimSpace(reply.Text); len(reply.Calls) == 0 && !t.EditsOnly && looksLikeArticle(said) {
		return Result{Text: said + "\n"}, true
	}
	return r, delivered
}

func looksLikeArticle(text string) bool {
	opens := strings.HasPrefix(text, "#") || strings.HasPrefix(text, "---\n") || strings.HasPrefix(text, "+++\n")
	return opens && strings.Count(text, "\n\n") >= 3
}
