package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/tidwall/gjson"
)

// anthropicVersion is the version of the Messages API that this file speaks. Anthropic's SDK is not used,
// because it would slow the start of every command: see docs/design.md.
const anthropicVersion = "2023-06-01"

type messagesBody struct {
	Model        string         `json:"model"`
	Tools        []messagesTool `json:"tools,omitempty"`
	System       any            `json:"system,omitempty"` // as message.Content
	Messages     []message      `json:"messages"`
	MaxTokens    int            `json:"max_tokens"`
	Temperature  *float64       `json:"temperature,omitempty"`
	Thinking     *thinking      `json:"thinking,omitempty"`
	OutputConfig *outputConfig  `json:"output_config,omitempty"`
	Stream       bool           `json:"stream,omitempty"`
}

type messagesTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"input_schema"`
}

type thinking struct {
	Type         string `json:"type"`
	Display      string `json:"display,omitempty"`
	BudgetTokens int    `json:"budget_tokens,omitempty"`
}

type outputConfig struct {
	Effort string `json:"effort"`
}

func (r *request) messagesBody() *messagesBody {
	c := r.config
	b := &messagesBody{
		Model:       c.Model,
		Messages:    r.messages(),
		MaxTokens:   r.limit,
		Temperature: c.Temperature,
		Stream:      !r.noStream,
	}
	if first := b.Messages[0]; first.Role == "system" {
		b.System = first.Content
		b.Messages = b.Messages[1:]
	}
	for _, f := range offeredTools(c, r.turn) {
		b.Tools = append(b.Tools, messagesTool{f.Name, f.Description, f.Parameters})
	}
	switch {
	case c.ReasoningEffort == "" || r.extra["thinking"] != nil:
	case c.ReasoningEffort == "none":
		b.Thinking = &thinking{Type: "disabled"}
	case r.thinkingBudget:
		b.Thinking = budgetedThinking(c.ReasoningEffort, r.limit)
	default:
		// The summary costs nothing, and shows the watchdog that the model is at work.
		b.Thinking = &thinking{Type: "adaptive", Display: "summarized"}
		b.OutputConfig = &outputConfig{c.ReasoningEffort}
	}
	return b
}

// budgetedThinking is for the older models that take a number of tokens in place of an effort.
// It leaves half of the limit to the answer, and returns nil if the other half is less than they accept.
func budgetedThinking(effort string, limit int) *thinking {
	const least = 1024
	wanted := cmp.Or(map[string]int{"minimal": least, "low": 2048, "medium": 4096}[effort], limit)
	budget := min(wanted, limit/2)
	if budget < least {
		return nil
	}
	return &thinking{Type: "enabled", BudgetTokens: budget}
}

// openMessages starts a stream of the Messages API, which go-openai does not know.
func (x *exchange) openMessages(ctx context.Context) (eventSource, error) {
	req, err := x.NewRequest(ctx, http.MethodPost, "/messages", nil)
	if err != nil {
		return nil, err
	}
	resp, err := x.Do(req)
	if err != nil {
		return nil, err
	}
	return dataLines{bufio.NewReaderSize(resp.Body, 512)}, nil
}

// dataLines reads the output of an eventFilter, which has one event on each line.
type dataLines struct{ lines *bufio.Reader }

func (d dataLines) RecvRaw() ([]byte, error) {
	line, err := d.lines.ReadBytes('\n')
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("data:"))), err
}

// A messagesReader adds what the Messages API sends to an answer.
type messagesReader struct{ *answer }

// readEvent reads one event of a Messages stream.
func (a messagesReader) readEvent(event gjson.Result) {
	switch event.Get("type").Str {
	case "message_start":
		a.begun = true
		a.readUsage(event.Get("message.usage"))
		a.usage.output = 0 // it counts a token or two before the model has said anything
	case "content_block_start":
		if block := event.Get("content_block"); block.Get("type").Str == "tool_use" {
			a.name(a.newCall(event.Get("index")), block.Get("name").Str)
		}
	case "content_block_delta":
		delta := event.Get("delta")
		switch delta.Get("type").Str {
		case "text_delta":
			a.add(&a.text, delta.Get("text"))
		case "thinking_delta":
			a.add(&a.reasoning, delta.Get("thinking"))
		case "input_json_delta":
			a.add(&a.callAt(event.Get("index")).arguments, delta.Get("partial_json"))
		case "signature_delta":
			a.progressed = true // the only sign of progress while the provider hides the thinking
		}
	case "message_delta":
		a.readUsage(event.Get("usage"))
		a.end(event.Get("delta.stop_reason").Str)
	}
}

// readWhole reads an answer of the Messages API that was not streamed.
func (a messagesReader) readWhole(m gjson.Result) {
	a.readUsage(m.Get("usage"))
	for _, block := range m.Get("content").Array() {
		switch block.Get("type").Str {
		case "text":
			a.add(&a.text, block.Get("text"))
		case "thinking":
			a.add(&a.reasoning, block.Get("thinking"))
		case "tool_use":
			c := a.newCall(gjson.Result{})
			a.name(c, block.Get("name").Str)
			a.add(&c.arguments, block.Get("input"))
		}
	}
	a.end(m.Get("stop_reason").Str)
}
