package scripted

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"batchwright/internal/agent"
)

// A Request is what the model understands of one prompt. It goes by the tools that are offered and by the material
// in the fenced blocks, never by the wording of the instructions, which a workspace may rewrite.
type Request struct {
	Model     string
	Role      agent.Role
	Nth       int // from 1, among this model's requests in this role for this topic
	Tools     []string
	Plain     bool   // the tools were described in words, not offered
	Prompt    string // all of the messages
	Schemas   string // of the tools, as JSON
	MaxTokens int
	Streamed  bool
	Header    http.Header     // nil unless it came over HTTP
	Done      <-chan struct{} // closed when the client has gone

	Topic string            // the title
	Cells map[string]string // the row: title, language, brief and the other columns
	Cards []Card
	Rules Rules

	Facts, Sentences []Marked // if the request asks for evidence; Cards, Cells and Article lack the marks

	Article   string   // to review or to repair
	Original  string   // that the article translates
	Task      string   // all that follows the last block of material
	Questions []string // for the reviewer; the first has the id 1

	// The Model sets these two by comparing the request with earlier ones.
	Nudged bool // it repeats an earlier request with the same material, and adds words to the instructions
	Panel  bool // another model was the first to be asked for a review of this topic

	instructions string // the last message without its material
	inputTokens  int
}

// Parse reads the body of a Chat Completions request. What it does not recognise stays empty.
func Parse(body []byte) *Request {
	doc := gjson.ParseBytes(body)
	tools := doc.Get("tools")
	r := &Request{
		Model:     doc.Get("model").Str,
		Role:      agent.Implementer,
		Schemas:   tools.Raw,
		Plain:     !tools.Exists(),
		MaxTokens: int(cmp.Or(doc.Get("max_tokens").Int(), doc.Get("max_completion_tokens").Int())),
		Streamed:  doc.Get("stream").Bool(),
		Cells:     map[string]string{},
	}
	var lastMessage string
	for _, message := range doc.Get("messages").Array() {
		lastMessage = message.Get("content").String()
		r.Prompt += lastMessage + "\n"
	}
	r.inputTokens = agent.Tokens(r.Prompt) + agent.Tokens(tools.Raw)
	r.readMaterial(lastMessage)

	for _, name := range []string{writeTool, editTool, reviewTool, relateTool} {
		offered := strings.Contains(tools.Raw, `"`+name+`"`)
		described := r.Plain && strings.Contains(r.instructions, "\n"+name+": ")
		if offered || described {
			r.Tools = append(r.Tools, name)
		}
	}
	if r.Offers(reviewTool) || r.Offers(relateTool) {
		r.Role = agent.Reviewer
		r.Questions = readQuestions(r.instructions)
	}
	return r
}

// numberedLine matches a line that starts with a number in any usual style: "1. ", "(1) ", "Q1: " or "[Q1] ".
var numberedLine = regexp.MustCompile(`(?m)^[ (\[]*Q?(\d+)[.:)\]]+ +(.*)$`)

// readQuestions returns the lines that are numbered from 1 on, without their numbers.
func readQuestions(task string) []string {
	var questions []string
	for _, match := range numberedLine.FindAllStringSubmatch(task, -1) {
		if match[1] == strconv.Itoa(len(questions)+1) {
			questions = append(questions, strings.TrimSpace(match[2]))
		}
	}
	return questions
}

// Offers reports whether the model may use that tool.
func (r *Request) Offers(tool string) bool { return slices.Contains(r.Tools, tool) }

// Chinese reports whether the article is to be in Chinese.
func (r *Request) Chinese() bool {
	language := strings.ToLower(r.Cells["language"])
	if language == "" {
		return strings.ContainsFunc(r.Topic, isHan)
	}
	return strings.HasPrefix(language, "zh") || strings.Contains(language, "chinese") || strings.Contains(language, "中")
}

func isHan(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) }

// extends reports whether r has the same material as the earlier request, and the same instructions with more words
// among them.
func (r *Request) extends(earlier *Request) bool {
	if len(r.instructions) <= len(earlier.instructions) || !r.hasMaterialOf(earlier) {
		return false
	}
	missing := strings.Fields(earlier.instructions)
	for word := range strings.FieldsSeq(r.instructions) {
		if len(missing) > 0 && word == missing[0] {
			missing = missing[1:]
		}
	}
	return len(missing) == 0
}
