package reviewer

import (
	"encoding/json"
	"fmt"
	"strings"

	"batchwright/internal/agent"
	"batchwright/internal/agent/prompt"
)

// A Relation asks which facts of a card its new or reworded facts bear on.
type Relation struct {
	Name  string
	Text  string // the card, with a mark before each fact
	Facts int    // how many it has
	New   []int  // the numbers of those that are new or reworded
}

// relateData is what reviewer-relate.md is filled in with.
type relateData struct{ Card, New string }

var relateTool = agent.Tool{
	Name:        "relate_facts",
	Description: "For each new or reworded fact, give the numbers of the facts that it contradicts or qualifies.",
	Parameters: json.RawMessage(`{"type":"object","properties":{"bearings":{"type":"array","items":{"type":"object",` +
		`"properties":{"fact":{"type":"integer"},"on":{"type":"array","items":{"type":"integer"}}},` +
		`"required":["fact","on"]}}},"required":["bearings"]}`),
}

// RelateTurn words the question. It is about the card alone, so the spec is not sent.
func (rv *Reviewer) RelateTurn(r Relation) (agent.Turn, error) {
	marks := make([]string, len(r.New))
	for i, number := range r.New {
		marks[i] = fmt.Sprint("F", number)
	}
	card := prompt.Fence("card", "name: "+r.Name+"\n"+r.Text)
	user, err := rv.relate.Fill(relateData{card, strings.Join(marks, ", ")})
	return agent.Turn{
		Role:   agent.Reviewer,
		System: "You are a fact checker. You compare the facts on one card with one another.",
		User:   user,
		Tools:  []agent.Tool{relateTool},
		ByTool: "Call relate_facts once.",
		ByFile: "Save your answer as review.json in the current folder, and exit. Its JSON Schema: " +
			string(relateTool.Parameters),
	}, err
}

// Read returns the numbers of the facts that the new ones bear on, or else the reply's fault.
func (r Relation) Read(reply agent.Reply) (borneOn []int, fault agent.Fault, detail string) {
	arguments, fault, detail := soleAnswer(reply, relateTool.Name)
	if fault != agent.NoFault {
		return nil, fault, detail
	}
	var answer struct {
		Bearings agent.List[struct {
			Fact markNumber
			On   agent.List[markNumber]
		}]
	}
	if err := json.Unmarshal([]byte(arguments), &answer); err != nil {
		return nil, agent.Malformed, fmt.Sprintf("the answer does not fit its schema (%v)", err)
	}
	if answer.Bearings == nil {
		return nil, agent.Idle, "it gave no list of bearings"
	}
	for _, bearing := range answer.Bearings {
		// The fact itself counts too, in case the model has turned the pair around.
		for _, number := range append(bearing.On, bearing.Fact) {
			if number < 1 || int(number) > r.Facts {
				return nil, agent.Malformed, fmt.Sprintf("it names the fact F%d, which was not shown", number)
			}
			borneOn = append(borneOn, int(number))
		}
	}
	return borneOn, agent.NoFault, ""
}
