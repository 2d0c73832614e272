package llm

import (
	"bytes"
	"errors"
	"io"

	"github.com/tidwall/gjson"
)

// maxEvent bounds one event, or a body that is no stream.
const maxEvent = 8 << 20

var (
	errGarbled = errors.New("an event is not valid JSON")
	errTooBig  = errors.New("an event is larger than 8 MiB")
	errAborted = errors.New("the rest of the stream is of no use")
)

// An eventFilter reads a response's body and passes a cleaned stream to go-openai. On the raw stream, go-openai
// would miss errors that come among comments, fail after many keep-alives, and allocate for every token.
//
// Events that match the answer's template go straight to the answer. The others are passed on as plain `data:`
// lines, one at a time and only after the last has been read, so the answer gets all events in order.
type eventFilter struct {
	lineReader
	answer *answer

	out      bytes.Buffer
	partial  []byte // the first lines of an event that has several
	isError  bool   // the event is named "error"
	nonEvent []byte // lines that are no part of any event
	done     bool   // [DONE] was seen
}

func (f *eventFilter) Read(p []byte) (int, error) {
	for f.out.Len() == 0 {
		switch {
		case f.done:
			return 0, io.EOF
		case f.answer.abortReason != "" || f.answer.apiError != nil:
			return 0, errAborted
		}
		line, err := f.line()
		if errors.Is(err, io.EOF) && len(f.partial) > 0 { // the body's end also ends an event
			err = nil
		}
		if err != nil {
			return 0, err
		}
		if err := f.readLine(line); err != nil {
			return 0, err
		}
	}
	return f.out.Read(p)
}

// Close does nothing: exchange.close drains and closes the body.
func (f *eventFilter) Close() error { return nil }

func (f *eventFilter) readLine(line []byte) error {
	if len(line) == 0 {
		return f.endEvent()
	}
	data, isData := bytes.CutPrefix(line, []byte("data:"))
	if !isData {
		return f.readOtherLine(line)
	}
	data = bytes.TrimSpace(data)
	switch {
	case len(f.partial) > 0:
		return appendBounded(&f.partial, data, ' ')
	case !f.isError && f.answer.applyTemplate(data): // the answer has it, so there is nothing to pass on
	case string(data) == "[DONE]":
		f.done = true
	case f.isError, bytes.HasPrefix(data, []byte("{")), bytes.HasPrefix(data, []byte("[")):
		if !gjson.ValidBytes(data) {
			return appendBounded(&f.partial, data, ' ')
		}
		f.emit(data)
	}
	return nil
}

func (f *eventFilter) readOtherLine(line []byte) error {
	if rest, marked := bytes.CutPrefix(line, []byte("\uFEFF")); marked {
		return f.readLine(bytes.TrimLeft(rest, "\uFEFF"))
	}
	name, value, _ := bytes.Cut(line, []byte(":"))
	switch string(name) {
	case "", "id", "retry":
	case "event":
		f.isError = string(bytes.TrimSpace(value)) == "error"
	case "error": // older llama.cpp
		f.isError = true
		return appendBounded(&f.partial, value, ' ')
	default:
		if len(bytes.TrimSpace(line)) > 0 {
			return appendBounded(&f.nonEvent, line, '\n')
		}
	}
	return nil
}

// endEvent handles the blank line after an event. It fails if the event cannot be read,
// because the answer would then lack a part.
func (f *eventFilter) endEvent() error {
	if len(f.partial) > 0 {
		data := bytes.TrimSpace(f.partial)
		f.partial = f.partial[:0]
		if !gjson.ValidBytes(data) {
			if !f.isError {
				return errGarbled
			}
			data, _ = marshal(string(data)) // a string always encodes
		}
		f.emit(data)
	}
	f.isError = false
	return nil
}

// emit passes one event to go-openai. It puts a space between an opening brace and "error". go-openai would
// otherwise intercept the event, even if the error is null, and drop the fields that tell errors apart.
func (f *eventFilter) emit(data []byte) {
	f.out.WriteString("data: ")
	switch {
	case f.isError:
		f.out.WriteString(`{ "error":`)
		f.out.Write(data)
		f.out.WriteByte('}')
	case bytes.HasPrefix(data, []byte(`{"error"`)):
		f.out.WriteString("{ ")
		f.out.Write(data[1:])
	default:
		f.out.Write(data)
	}
	f.out.WriteByte('\n')
}

func appendBounded(to *[]byte, data []byte, separator byte) error {
	if len(*to)+len(data) > maxEvent {
		return errTooBig
	}
	*to = append(append(*to, data...), separator)
	return nil
}
