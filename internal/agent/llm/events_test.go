package llm

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"batchwright/internal/agent/provider"

	"github.com/tidwall/gjson"

	"batchwright/internal/agent"
)

// lines reads an eventFilter as go-openai does. It can deny the answer its template, so that every
// event is parsed.
type lines struct {
	*bufio.Reader
	answer   *answer
	parseAll bool
}

func (l lines) RecvRaw() ([]byte, error) {
	if l.parseAll {
		l.answer.template = template{}
	}
	line, err := l.ReadBytes('\n')
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("data:"))), err
}

func decode(body io.Reader, buf []byte, api string, parseAll bool) (*answer, error) {
	a := &answer{api: api, limit: 1 << 20}
	f := &eventFilter{answer: a, lineReader: lineReader{body: body, small: buf, pause: func() {}}}
	return a, f.feed(lines{bufio.NewReader(f), a, parseAll})
}

// FuzzStream holds the shortcut to the parser: neither it nor the way in which the bytes arrive
// may change an answer.
func FuzzStream(f *testing.F) {
	for _, d := range dialects() {
		api := provider.Chat
		if d.responses {
			api = provider.Responses
		}
		f.Add(strings.ReplaceAll(d.wire, ": keep-alive\n\n", ""), api)
	}
	f.Add(messageStart+messageCall+messageEnd("tool_use"), provider.Messages)
	f.Add(content("a")+content(`b"},"x":{"y":"`)+delta(`"content":"b","refusal":"c"`)+content("\\")+content(""), provider.Chat)
	f.Fuzz(func(t *testing.T, wire, api string) {
		describe := func(a *answer, err error) string {
			s := fmt.Sprintf("%q %q %q %q %v %v %q %v", a.text, a.reasoning, a.refusal, a.finish, a.usage, a.apiError,
				a.abortReason, err)
			for _, c := range a.calls {
				s += fmt.Sprintf(" %q", agent.Call{Name: c.name, Arguments: c.arguments.String()})
			}
			return s
		}
		fast := describe(decode(strings.NewReader(wire), make([]byte, 4096), api, false))
		slow := describe(decode(iotest.OneByteReader(strings.NewReader(wire)), make([]byte, 8), api, true))
		if fast != slow {
			t.Errorf("with the shortcut: %s\nwithout: %s", fast, slow)
		}
	})
}

func TestOversizedEventIsRefused(t *testing.T) {
	for _, wire := range []string{"data: " + strings.Repeat("x", maxEvent),
		strings.Repeat(strings.Repeat("x", 1<<16)+"\n", 200)} {
		if _, err := decode(strings.NewReader(wire), make([]byte, 4096), provider.Chat, false); !errors.Is(err, errTooBig) {
			t.Errorf("err = %v", err)
		}
	}
}

func longAnswer(chunks int) string {
	var wire strings.Builder
	wire.WriteString(opens(0, "call_1", "write_article"))
	for i := range chunks {
		wire.WriteString(arguments(0, fmt.Sprintf("%4d", i)))
	}
	return wire.String() + finish("tool_calls") + done
}

func TestLikeEventsAreNotParsed(t *testing.T) {
	a, err := decode(strings.NewReader(longAnswer(2000)), make([]byte, 4096), provider.Chat, false)
	if err != nil || a.events != 3 || len(a.calls[0].arguments) != 8000 {
		t.Errorf("err = %v after parsing %d events", err, a.events)
	}
}

func BenchmarkStream(b *testing.B) {
	const chunks = 2000
	wire, buf := longAnswer(chunks), make([]byte, 32<<10)
	perChunk := func(name string, read func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := read(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*chunks), "ns/chunk")
		})
	}
	for name, parseAll := range map[string]bool{"shortcut": false, "parsed": true} {
		perChunk(name, func() error {
			_, err := decode(strings.NewReader(wire), buf, provider.Chat, parseAll)
			return err
		})
	}
	m := serve(b, stream(wire)).model(b)
	perChunk("over HTTP", func() error {
		_, err := m.Do(b.Context(), testTurn())
		return err
	})
}

func FuzzRefusal(f *testing.F) {
	for _, c := range refusalCases() {
		f.Add(c.status, c.body)
	}
	f.Fuzz(func(t *testing.T, status int, body string) {
		failure := parseAPIError(status, body)
		if kind, _ := failure.classify(false); failure.retryAfter < 0 || status == 401 && kind != stopRun {
			t.Errorf("%+v is of kind %d", failure, kind)
		}
		r := &request{Model: &Model{}, limit: 4000}
		r.learned.current.Store(&quirks{})
		r.learned.adapt(r, failure)
		if r.limit < minOutput || r.limit > 4000 {
			t.Errorf("the limit became %d", r.limit)
		}
	})
}

func FuzzPlain(f *testing.F) {
	for _, c := range plainCases() {
		f.Add(c.answer)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		calls, text := parseToollessAnswer([]agent.Tool{writeTool, editTool}, answer)
		switch {
		case len(calls) == 0 && text != answer:
			t.Errorf("an answer without a call became %q", text)
		case len(calls) > 0 && !strings.Contains(answer, "{") && gjson.Get(calls[0].Arguments, "content").Str == "":
			t.Errorf("an article became %q", calls)
		}
	})
}
