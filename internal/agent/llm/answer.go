package llm

import (
	"slices"

	"github.com/tidwall/gjson"

	"batchwright/internal/agent/provider"
)

const (
	// bytesPerToken turns the output limit into a size, for servers that ignore it. English and
	// Chinese take four to five, so an answer within the limit stays under it.
	bytesPerToken = 6
	// A streamed piece holds at least one token, unless a proxy has cut it smaller. So an answer is over its limit
	// if it has more pieces than the limit has tokens, and also this many bytes for each of those tokens.
	bytesPerPiece = 4
	maxCalls      = 64
)

// An answer is assembled from a stream's events, in any API's form.
type answer struct {
	api   string // whose events these are
	limit int    // output tokens

	text, reasoning, refusal literal
	calls                    []*call
	usage                    reportedUsage
	finish                   string    // the provider's finish reason
	apiError                 *apiError // an error that came within the stream

	size        int    // bytes that the model has sent
	written     int    // pieces in which they came
	endedAt     int    // the value of size after the last event that had a finish reason
	events      int    // events that were parsed, and not matched to the template
	begun       bool   // the model has read the prompt, though it may not have said anything yet
	progressed  bool   // something other than white space came since noteProgress last ran
	abortReason string // why the stream must be ended early, or ""

	template template

	// These describe the event that is being parsed. It becomes the template if it only adds one string.
	pieces    int  // strings that it has added
	ends      bool // it has a finish reason
	irregular bool // it does more than add a string
}

type call struct {
	index     int64
	id, name  string
	arguments literal
}

// A template saves parsing. Most events equal the one before except for a single string, the next piece of text.
// The template is that earlier event, with the place of the string in it.
type template struct {
	event    string
	from, to int      // the string's content is event[from:to]
	into     *literal // where such strings are appended; nil if there is no template
}

func (r *request) newAnswer() *answer {
	return &answer{api: r.config.API, limit: r.outputLimit(r.turn)}
}

// applyTemplate adds an event to the answer without parsing it. It reports false if the event does not match.
func (a *answer) applyTemplate(event []byte) bool {
	m := &a.template
	before, after := m.event[:m.from], m.event[m.to:]
	start := len(before)
	end := len(event) - len(after)
	if m.into == nil || end < start || string(event[:start]) != before || string(event[end:]) != after {
		return false
	}
	return a.write(m.into, event[start:end])
}

// event parses one event, which must be valid JSON, and adds it to the answer.
func (a *answer) event(text string) {
	a.events++
	a.template = template{}
	a.pieces = 0
	a.irregular = false
	a.ends = false
	event := gjson.Parse(text)
	switch {
	case a.readFailure(event):
	case a.api == provider.Responses:
		responsesReader{a}.readEvent(event)
	case a.api == provider.Messages:
		messagesReader{a}.readEvent(event)
	default:
		chatReader{a}.readChunk(event)
	}
	if a.ends {
		a.endedAt = a.size
	}
	if a.pieces != 1 || a.irregular {
		a.template = template{}
	}
	a.template.event = text
}

// finished reports whether nothing has followed a finish reason. Some servers send one early.
func (a *answer) finished() bool { return a.finish != "" && a.size == a.endedAt }

// readBody reads a response that was not streamed. It goes by the body's shape, because an answer in a queue
// may have been ordered through another API than the one that is configured today.
func (a *answer) readBody(body string) {
	r := gjson.Parse(body)
	valid := gjson.Valid(body)
	switch {
	case valid && r.Get("output").IsArray():
		a.api = provider.Responses
		responsesReader{a}.readWhole(r, "")
	case valid && r.Get("type").Str == "message":
		a.api = provider.Messages
		messagesReader{a}.readWhole(r)
	case valid && r.Get("choices.0").Exists():
		a.api = provider.Chat
		a.readFailure(r)
		chatReader{a}.readChunk(r)
	default:
		a.apiError = parseAPIError(200, body)
	}
}

// add appends a JSON value to l. Some servers send arguments as an object, not as a string.
func (a *answer) add(l *literal, v gjson.Result) {
	if v.IsObject() {
		a.irregular = true
		quoted, _ := marshal(v.Raw) // a string always encodes
		a.write(l, quoted[1:len(quoted)-1])
	} else if v.Type == gjson.String && len(v.Raw) > 2 {
		a.pieces++
		a.template = template{into: l, from: v.Index + 1, to: v.Index + len(v.Raw) - 1}
		a.write(l, []byte(v.Raw[1:len(v.Raw)-1]))
	}
}

// write appends piece to l, unless it is not the inside of one JSON string.
func (a *answer) write(l *literal, piece []byte) bool {
	size, visible, ok := measure(piece)
	if !ok {
		return false
	}
	before := len(*l)
	if before+len(piece) > cap(*l) {
		*l = slices.Grow(*l, max(before, 512)) // append alone would copy a long answer twenty times
	}
	*l = append(*l, piece...)
	a.progressed = a.progressed || visible
	a.written++
	a.grow(size)
	if before/loopStride != len(*l)/loopStride && loops(*l) {
		a.abortReason = "the answer kept repeating itself"
	}
	return true
}

// grow counts size more bytes, and aborts an answer that is clearly over its limit.
func (a *answer) grow(size int) {
	a.size += size
	tooLarge := a.size > a.limit*bytesPerToken+1024
	tooManyPieces := a.written > a.limit && a.size > a.limit*bytesPerPiece
	if tooLarge || tooManyPieces {
		a.abortReason = "the answer ran on past its limit of tokens"
	}
}

// findCall returns the latest call with this index, or with any if there is no index.
func (a *answer) findCall(index gjson.Result) *call {
	for i := len(a.calls) - 1; i >= 0; i-- {
		if index.Type != gjson.Number || a.calls[i].index == index.Int() {
			return a.calls[i]
		}
	}
	return nil
}

func (a *answer) newCall(index gjson.Result) *call {
	a.irregular = true
	c := &call{index: index.Int()}
	if len(a.calls) == maxCalls {
		a.abortReason = "the answer kept calling tools"
	} else {
		a.calls = append(a.calls, c)
	}
	return c
}

func (a *answer) name(c *call, name string) {
	a.grow(len(name) - len(c.name))
	a.progressed = a.progressed || name != c.name
	c.name = name
}

// end records why the answer ended. A later "stop" never hides an earlier reason.
func (a *answer) end(reason string) {
	if reason == "" || reason == "null" {
		return
	}
	a.irregular = true
	a.ends = true
	if fault, _ := finishFault(a.finish); a.finish == "" || fault == "" {
		a.finish = reason
	}
}

// readFailure reports whether the event is an error and nothing else.
func (a *answer) readFailure(event gjson.Result) bool {
	if event.IsArray() { // Gemini
		event = event.Get("0")
	}
	if event.Get("object").Str == "error" { // vLLM
		a.readError(event, event)
	} else {
		a.readError(event.Get("error"), event)
	}
	return a.apiError != nil && !event.Get("usage").IsObject()
}

// readError records e if it is an error. within is the object that holds e.
func (a *answer) readError(e, within gjson.Result) {
	if a.apiError == nil && (e.Str != "" || e.IsObject() && len(e.Map()) > 0) {
		a.irregular = true
		a.apiError = parseAPIError(200, within.Raw)
	}
}

// callAt returns the call with an index, and starts it if it is new.
func (a *answer) callAt(index gjson.Result) *call {
	if c := a.findCall(index); c != nil {
		return c
	}
	return a.newCall(index)
}
