package reviewer

import (
	"encoding/json"
	"fmt"

	"batchwright/internal/agent"
	"batchwright/internal/agent/prompt"
)

// An Extractor asks the reviewer's agent for the facts in a document. It is sent no spec.
type Extractor struct{ role prompt.Role }

// An Excerpt is one part of a document.
type Excerpt struct {
	Text  string
	Typed string // facts that a person wrote and that lack a quotation, one on each line
}

// A Proposal is a fact as an agent proposed it. Its quote is not yet verified.
type Proposal struct{ Text, Quote string }

var proposeTool = agent.Tool{
	Name:        "propose_facts",
	Description: "Give the facts of the document, each with the exact words that state it.",
	Parameters: json.RawMessage(`{"type":"object","properties":{"facts":{"type":"array","items":{"type":"object",` +
		`"properties":{"text":{"type":"string"},"quote":{"type":"string"}},"required":["text","quote"]}}},` +
		`"required":["facts"]}`),
}

// NewExtractor loads the prompts, and tries them.
func NewExtractor(workspace string) (*Extractor, error) {
	role, err := prompt.LoadRole(workspace, Prompts, "reviewer-extract", "", Excerpt{Typed: "x"})
	return &Extractor{role}, err
}

// Turn words the request for one part's facts.
func (e *Extractor) Turn(part Excerpt) (agent.Turn, error) { return askOnce(e.role, part, proposeTool) }

// askOnce words a turn that has one tool, and no article for a program to edit.
func askOnce(role prompt.Role, task any, tool agent.Tool) (agent.Turn, error) {
	user, err := role.Task.Fill(task)
	return agent.Turn{
		Role:   agent.Reviewer,
		System: role.System,
		User:   user,
		Tools:  []agent.Tool{tool},
		ByTool: "Call " + tool.Name + " once.",
		ByFile: "Save your answer as review.json in the current folder, and exit. Its JSON Schema: " +
			string(tool.Parameters),
	}, err
}

// ReadProposals returns the facts in a reply, or else the reply's fault. Several calls make one list.
func ReadProposals(reply agent.Reply) (facts []Proposal, fault agent.Fault, detail string) {
	replies := []agent.Reply{reply}
	if len(reply.Calls) > 1 && reply.Fault == agent.NoFault {
		replies = nil
		for _, call := range reply.Calls {
			replies = append(replies, agent.Reply{Calls: []agent.Call{call}})
		}
	}
	for _, single := range replies {
		arguments, fault, detail := soleAnswer(single, proposeTool.Name)
		if fault != agent.NoFault {
			return nil, fault, detail
		}
		var answer struct{ Facts agent.List[Proposal] }
		if err := json.Unmarshal([]byte(arguments), &answer); err != nil {
			return nil, agent.Malformed, fmt.Sprintf("the answer does not fit its schema (%v)", err)
		}
		if answer.Facts == nil {
			return nil, agent.Idle, "it gave no list of facts"
		}
		facts = append(facts, answer.Facts...)
	}
	return facts, agent.NoFault, ""
}
