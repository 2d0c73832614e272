package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"batchwright/internal/agent"
)

// toollessInstructions tells a model that cannot call tools how to write each call as its answer.
func toollessInstructions(tools []agent.Tool) string {
	if len(tools) == 0 {
		return ""
	}
	parts := []string{"You cannot call tools here: your answer itself is the call. Write nothing before or after it."}
	if len(tools) > 1 {
		parts[0] += " Use exactly one of these forms."
	}
	for _, t := range tools {
		form := "Answer with one JSON object that fits this schema:\n" + gjson.GetBytes(t.Parameters, "@ugly").Raw
		if t.Plain != "" {
			form = fmt.Sprintf("Answer with the %s itself, in Markdown, not in JSON and not in a code fence.", t.Plain)
			for _, name := range listArguments(t) {
				about := gjson.GetBytes(t.Parameters, "properties."+name+".description").Str
				const notes = "\nIf you have %s to report, end with one line for each, written <!-- %[1]s: … -->. %s"
				form += strings.TrimRight(fmt.Sprintf(notes, name, about), " ")
			}
		}
		parts = append(parts, t.Name+": "+t.Description+"\n"+form)
	}
	return paragraphs(parts...)
}

// listArguments names the tool's arguments that are lists of strings.
func listArguments(t agent.Tool) (names []string) {
	gjson.GetBytes(t.Parameters, "properties").ForEach(func(name, schema gjson.Result) bool {
		if schema.Get("items.type").Str == "string" {
			names = append(names, name.Str)
		}
		return true
	})
	return names
}

// parseToollessAnswer finds the tool call that a text answer stands for. It also returns the rest of the text.
func parseToollessAnswer(tools []agent.Tool, text string) ([]agent.Call, string) {
	answer := afterThinking(text)
	plain := slices.IndexFunc(tools, func(t agent.Tool) bool { return t.Plain != "" })
	if c, before, after, ok := lastCall(tools, answer); ok {
		before = unfenced(before)
		after = unfenced(after)
		// An article may quote JSON. So where an article is expected, JSON is a call only if little else surrounds it.
		if plain < 0 || isChat(before) && isChat(after) {
			return []agent.Call{c}, paragraphs(before, after)
		}
	}
	if plain < 0 {
		return nil, text
	}
	tool := tools[plain]
	notes := map[string][]string{}
	article, said := unwrap(cutNotes(answer, listArguments(tool), notes))
	if isChat(article) {
		return nil, text
	}
	arguments := jsonObject{}
	// marshal cannot fail below: it is given only strings, lists of strings and its own output.
	arguments[tool.Plain], _ = marshal(article + "\n")
	for name, items := range notes {
		arguments[name], _ = marshal(items)
	}
	encoded, _ := marshal(arguments)
	return []agent.Call{{Name: tool.Name, Arguments: string(encoded)}}, said
}

// afterThinking drops a leading block of reasoning. A chat template may have opened it.
func afterThinking(text string) string {
	text = strings.TrimSpace(text)
	for _, tag := range []string{"think>", "thinking>", "thought>"} {
		before, after, closed := strings.Cut(text, "</"+tag)
		opened := strings.HasPrefix(text, "<"+tag)
		if opened || closed && strings.HasPrefix(after, "\n") && !hasAny(before, "<"+tag, "```") {
			return strings.TrimSpace(after)
		}
	}
	return text
}

// lastCall finds the last JSON object in text that is meant for one of the tools, and the text around it.
// A malformed one ends the search, because the objects after its start may be nested in it. It is returned
// as a call, so that the role can tell the model what is wrong with it.
func lastCall(tools []agent.Tool, text string) (c agent.Call, before, after string, ok bool) {
	for at := 0; ; {
		i := strings.IndexByte(text[at:], '{')
		if i < 0 {
			return c, before, after, ok
		}
		start := at + i
		at = start + 1
		if !strings.HasPrefix(strings.TrimLeft(text[at:], " \t\r\n"), `"`) {
			continue
		}
		length, valid := objectLength(text[start:])
		at = start + length
		object := text[start:at]
		if !valid {
			object += `"` // the error may lie within the first string
		}
		found, matches := matchTool(tools, object)
		if !matches {
			continue
		}
		if !valid {
			return agent.Call{Name: found.Name, Arguments: unfenced(text[start:])}, text[:start], "", true
		}
		c = found
		before = text[:start]
		after = text[at:]
		ok = true
	}
}

// objectLength returns the length of the JSON object that begins text. If the object is not valid,
// the length is that of the part before the error, and at least 1.
func objectLength(text string) (length int, valid bool) {
	var object json.RawMessage
	err := json.NewDecoder(strings.NewReader(text)).Decode(&object)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return max(1, int(syntax.Offset)-1), false
	}
	if err != nil { // the text ends inside the object
		return len(text), false
	}
	return len(object), true
}

// matchTool returns object as a call of the tool that it names, or else of the tool that has most of its keys.
func matchTool(tools []agent.Tool, object string) (agent.Call, bool) {
	o := gjson.Parse(object)
	name := o.Get("name").Str
	arguments := cmp.Or(o.Get("arguments").String(), o.Get("parameters").String())
	if name != "" && arguments != "" {
		return agent.Call{Name: name, Arguments: arguments}, true
	}
	best, most := "", 0
	for _, t := range tools {
		if inner := o.Get(t.Name); inner.IsObject() {
			return agent.Call{Name: t.Name, Arguments: inner.Raw}, true
		}
		known := 0
		gjson.GetBytes(t.Parameters, "properties").ForEach(func(name, _ gjson.Result) bool {
			if o.Get(name.Str).Exists() {
				known++
			}
			return true
		})
		for _, name := range gjson.GetBytes(t.Parameters, "required").Array() {
			if o.Get(name.Str).Exists() {
				known += 10
			}
		}
		if known > most {
			best = t.Name
			most = known
		}
	}
	return agent.Call{Name: best, Arguments: object}, most > 0
}

// unfenced trims the half of a code fence that is left beside an object.
func unfenced(text string) string {
	return strings.Trim(strings.TrimSuffix(strings.TrimSpace(text), "```json"), "` \t\r\n")
}

// cutNotes moves lines such as <!-- gaps: … --> from text to notes.
func cutNotes(text string, names []string, notes map[string][]string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		comment, opens := strings.CutPrefix(strings.TrimSpace(line), "<!--")
		comment, closes := strings.CutSuffix(comment, "-->")
		label, note, _ := strings.Cut(strings.Replace(comment, "：", ":", 1), ":")
		label = strings.ToLower(strings.TrimSpace(label))
		note = strings.TrimSpace(note)
		i := slices.IndexFunc(names, func(name string) bool { return name == label || name == label+"s" })
		if !opens || !closes || i < 0 {
			kept.WriteString(line)
		} else if !slices.Contains([]string{"", "…", "...", "none", "无"}, strings.ToLower(note)) {
			notes[names[i]] = append(notes[names[i]], note)
		}
	}
	return strings.TrimSpace(kept.String())
}

// unwrap takes an article out of a fence that encloses all of it, and returns the chat around that.
func unwrap(text string) (article, said string) {
	lines := strings.Split(text, "\n")
	isFence := func(line string) bool { return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") }
	first := slices.IndexFunc(lines, isFence)
	last := len(lines) - 1
	if first < 0 {
		return text, ""
	}
	for !isFence(lines[last]) {
		last--
	}
	if last == first {
		return text, ""
	}
	join := func(lines []string) string { return strings.TrimSpace(strings.Join(lines, "\n")) }
	before := join(lines[:first])
	inside := join(lines[first+1 : last])
	after := join(lines[last+1:])
	language := strings.ToLower(strings.Trim(lines[first], "`~ \r"))
	alone := before+after == "" && !slices.ContainsFunc(lines[first+1:last], isFence)
	markdown := language == "markdown" || language == "md" ||
		language == "" && (alone || strings.HasPrefix(inside, "#") || strings.HasPrefix(inside, "---"))
	if !markdown || !isChat(before) || !isChat(after) {
		return text, ""
	}
	return inside, paragraphs(before, after)
}

// isChat reports whether text is a remark of a sentence or two, and so no article.
func isChat(text string) bool {
	if utf8.RuneCountInString(text) > 300 || strings.HasPrefix(text, "#") || strings.Contains(text, "\n#") {
		return false
	}
	sentences := 0
	for _, end := range []string{". ", "! ", "? ", ".\n", "!\n", "?\n", "。", "！", "？"} {
		sentences += strings.Count(text+" ", end)
	}
	return sentences <= 2
}
