package scripted

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// ServeHTTP answers at any path that ends in /chat/completions.
func (m *Model) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, err := io.ReadAll(req.Body)
	if err != nil || !strings.HasSuffix(req.URL.Path, "/chat/completions") {
		http.NotFound(w, req)
		return
	}
	r := Parse(body)
	r.Header = req.Header
	r.Done = req.Context().Done()
	m.addInFlight(1)
	finish := sync.OnceFunc(func() { m.addInFlight(-1) })
	defer finish()
	a := m.decide(r)
	if a.Status == 0 && r.Streamed {
		w.Header().Set("Content-Type", "text/event-stream")
		stream{req.Context(), w}.send(a, finish)
		return
	}
	if a.Status == 0 && !a.takeTime(req.Context()) {
		panic(http.ErrAbortHandler)
	}
	finish()
	if a.RetryAfter > 0 {
		w.Header().Set("Retry-After-Ms", strconv.FormatInt(a.RetryAfter.Milliseconds(), 10))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(max(a.Status, http.StatusOK))
	_, _ = io.WriteString(w, a.Body()) // a client that has gone needs no answer
}

// takeTime waits for as long as the answer's stream would take, and reports whether that would arrive whole.
func (a Answer) takeTime(ctx context.Context) bool {
	switch a.Manner {
	case Whole:
		return sleep(ctx, a.Pace)
	case Severed:
		sleep(ctx, a.Pace/2)
	default:
		<-ctx.Done()
	}
	return false
}

// Body is the whole answer as one JSON document: a chat completion, or an error if it has a Status.
func (a Answer) Body() string {
	if a.Status != 0 {
		return fmt.Sprintf(`{"error":{"message":%s,"code":%s}}`, encode(a.Message), encode(a.Code))
	}
	choice := fmt.Sprintf(`{"index":0,"message":%s,"finish_reason":%q}`, message(a.Text, a.Tool, a.Arguments), a.Finish)
	return fmt.Sprintf(`{"object":"chat.completion","choices":[%s],"usage":%s}`, choice, a.usage())
}

func message(text, tool, arguments string) string {
	switch {
	case tool != "":
		call := fmt.Sprintf(`{"index":0,"id":"call_1","type":"function","function":{"name":%s,"arguments":%s}}`,
			encode(tool), encode(arguments))
		return fmt.Sprintf(`{"role":"assistant","content":%s,"tool_calls":[%s]}`, encode(text), call)
	case arguments != "":
		return `{"tool_calls":[{"index":0,"function":{"arguments":` + encode(arguments) + `}}]}`
	}
	return `{"content":` + encode(text) + `}`
}

func (a Answer) usage() string {
	if a.Unreported {
		return "null"
	}
	return fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}`,
		a.Usage.Input, a.Usage.Output, a.Usage.Tokens())
}

// bursts cuts the answer into the writes of a stream, about a dozen for its text and as many for its arguments.
func (a Answer) bursts() (bursts []string) {
	const hole = "?"
	add := func(text, delta string) {
		before, after, _ := strings.Cut(chunk(delta, "null"), encode(hole))
		for _, burst := range pieces(text, len(text)/12+1) {
			var events []string
			for _, piece := range pieces(burst, cmp.Or(a.ChunkSize, len(burst))) {
				events = append(events, before, encode(piece), after, "\n\n")
			}
			bursts = append(bursts, strings.Join(events[:len(events)-1], ""))
		}
	}
	add(a.Text, message(hole, "", ""))
	if a.Tool != "" {
		bursts = append(bursts, chunk(message("", a.Tool, ""), "null"))
	}
	add(a.Arguments, message("", "", hole))
	return bursts
}

// pieces cuts text into pieces of about that size, between characters.
func pieces(text string, size int) (cut []string) {
	for text != "" {
		end := min(size, len(text))
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		cut = append(cut, text[:end])
		text = text[end:]
	}
	return cut
}

type stream struct {
	ctx context.Context
	w   http.ResponseWriter
}

// send streams an answer. It calls finish just before the last events, because a client that has read those may
// send its next request at once, and the two must not count as concurrent.
func (s stream) send(a Answer, finish func()) {
	bursts := a.bursts()
	pause := a.Pace / time.Duration(max(len(bursts), 1))
	switch a.Manner {
	case KeepAlive:
		for s.write(": still here", 10*time.Millisecond) {
		}
		return
	case Endless:
		for s.write(chunk(message(a.Text, "", ""), "null"), pause) {
		}
		return
	case Silent, Severed:
		bursts = bursts[:len(bursts)/2]
	}
	for _, burst := range bursts {
		if !s.write(burst, pause) {
			return
		}
	}
	switch a.Manner {
	case Silent:
		<-s.ctx.Done()
	case Severed:
		panic(http.ErrAbortHandler)
	default:
		finish()
		usage := `data: {"choices":[],"usage":` + a.usage() + "}"
		s.write(chunk("{}", encode(a.Finish))+"\n\n"+usage+"\n\ndata: [DONE]", 0)
	}
}

func chunk(delta, finish string) string {
	choice := `{"index":0,"delta":` + delta + `,"finish_reason":` + finish + `}`
	return `data: {"object":"chat.completion.chunk","choices":[` + choice + `]}`
}

// write sends events, pauses, and reports whether the client is still there.
func (s stream) write(events string, pause time.Duration) bool {
	if _, err := io.WriteString(s.w, events+"\n\n"); err != nil || http.NewResponseController(s.w).Flush() != nil {
		return false
	}
	return sleep(s.ctx, pause)
}

// sleep reports whether the client is still there afterwards.
func sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
