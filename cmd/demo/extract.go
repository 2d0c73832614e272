package main

import (
	"encoding/json"
	"regexp"
	"strings"

	"batchwright/internal/test/scripted"
)

var sentencePattern = regexp.MustCompile(`[^\s#].*?([.!?](\s|$)|[。！？])`)

// readOrWork answers `batch extract` by proposing each sentence of the document as a fact, word for word. It answers
// every other request as the scripted model does by default.
func readOrWork(r *scripted.Request) scripted.Answer {
	_, document, isExtract := strings.Cut(r.Prompt, "<document>")
	if !isExtract {
		return scripted.Sound(r)
	}
	document, _, _ = strings.Cut(document, "</document>")
	type fact struct {
		Text  string `json:"text"`
		Quote string `json:"quote"`
	}
	facts := []fact{}
	for _, sentence := range sentencePattern.FindAllString(document, -1) {
		sentence = strings.TrimSpace(sentence)
		facts = append(facts, fact{Text: sentence, Quote: sentence})
	}
	arguments, _ := json.Marshal(map[string][]fact{"facts": facts}) // strings always encode
	return scripted.Answer{Tool: "propose_facts", Arguments: string(arguments)}
}
