package reviewer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"batchwright/internal/agent"
	"batchwright/internal/evidence"
	"batchwright/internal/text/edit"
)

const (
	listOfStrings = `{"type":"array","items":{"type":"string"}}`

	rulingsProperty = `"rulings":{"type":"array","items":{"type":"object","properties":{"id":{"type":"integer"},` +
		`"quote":{"type":"string"},"ok":{"type":"boolean"}},"required":["id","ok"]}},`

	reviewProperties = `"edits":{"type":"array","items":{"type":"object","properties":{"old":{"type":"string"},` +
		`"new":{"type":"string"},"why":{"type":"string"}},"required":["old","new","why"]}},` +
		`"remaining":` + listOfStrings + `,` +
		`"disputes":{"type":"array","items":{"type":"object","properties":{"card":{"type":"string"},` +
		`"quote":{"type":"string"},"why":{"type":"string"}},"required":["card","quote","why"]}},` +
		`"gaps":` + listOfStrings + `,"needs_facts":{"type":"boolean"},`

	evidenceProperties = `"evidence":{"type":"array","items":{"type":"object","properties":{"s":{"type":"integer"},` +
		`"facts":{"type":"array","items":{"type":"integer"}},"sums":` + listOfStrings + `},"required":["s"]}},` +
		`"supposed":` + listOfStrings + `,"general":` + listOfStrings + `,`

	// The verdict comes last, so that a model has done the work before it gives one.
	verdictProperty = `"verdict":{"type":"string","enum":["PASS","PASS_WITH_FIXES","FAIL"]}`
)

const reviewToolName = "submit_review"

// reviewTool returns the tool for a task. It leaves out what the task does not ask for, which would cost tokens in
// every request.
func (t Task) reviewTool() agent.Tool {
	properties := reviewProperties
	required := `"verdict"`
	if len(t.Questions) > 0 {
		properties = rulingsProperty + properties
	}
	if t.AsksEvidence {
		properties += evidenceProperties
		required = `"evidence",` + required
	}
	return newReviewTool(properties, required)
}

func newReviewTool(properties, required string) agent.Tool {
	return agent.Tool{
		Name:        reviewToolName,
		Description: "Give the verdict. An edit's `old` is copied exactly from the article, and stands in one place only.",
		Parameters: json.RawMessage(`{"type":"object","properties":{` + properties + verdictProperty +
			`},"required":[` + required + `]}`),
	}
}

// A submission is the arguments of submit_review: the reviewer's own word, which the program has yet to check.
type submission struct {
	Verdict    string
	Edits      agent.List[edit.Edit]
	Remaining  agent.List[string]
	Disputes   agent.List[Dispute]
	Gaps       agent.List[string]
	NeedsFacts bool `json:"needs_facts"`
	Rulings    agent.List[struct {
		ID    markNumber
		OK    *bool
		Quote string
	}]
	evidence.Account
}

// A markNumber is the number of a mark, which models send as 2, "2", "Q2" or "[F2]".
type markNumber int

func (n *markNumber) UnmarshalJSON(data []byte) error {
	number, err := strconv.Atoi(strings.Trim(string(data), `"[]FQfq `))
	*n = markNumber(number)
	return err
}

// readSubmission finds the one review in a reply, or else the reply's fault.
func readSubmission(reply agent.Reply) (s submission, fault agent.Fault, detail string) {
	arguments, fault, detail := soleAnswer(reply, reviewToolName)
	if fault != agent.NoFault {
		return s, fault, detail
	}
	if err := json.Unmarshal([]byte(arguments), &s); err != nil {
		return s, agent.Malformed, fmt.Sprintf("the review does not fit its schema (%v)", err)
	}
	s.Verdict = strings.ReplaceAll(strings.ToUpper(strings.TrimSpace(s.Verdict)), " ", "_")
	if !slices.Contains([]string{"PASS", "PASS_WITH_FIXES", "FAIL"}, s.Verdict) {
		return s, agent.Malformed, "the verdict must be PASS, PASS_WITH_FIXES or FAIL"
	}
	return s, agent.NoFault, ""
}

// soleAnswer returns the arguments of the reply's one call of the tool, or what a program left in review.json.
func soleAnswer(reply agent.Reply, tool string) (arguments string, fault agent.Fault, detail string) {
	if reply.Fault != agent.NoFault {
		return "", reply.Fault, reply.Detail
	}
	var answers []string
	if reply.Files != nil && strings.TrimSpace(reply.Files.Review) != "" {
		answers = append(answers, strings.TrimPrefix(reply.Files.Review, "\ufeff"))
	}
	for _, call := range reply.Calls {
		if call.Name == tool {
			answers = append(answers, call.Arguments)
		}
	}
	answers = slices.Compact(answers)
	switch len(answers) {
	case 0:
		fault, detail = reply.WhyUndelivered()
		return "", fault, detail
	case 1:
		return answers[0], agent.NoFault, ""
	}
	return "", agent.Malformed, "it gave several different reviews"
}
