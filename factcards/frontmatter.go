package factcards

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"

	"batchwright/internal/input/dates"
	"batchwright/internal/input/problem"
	"batchwright/internal/input/suggest"
	"batchwright/internal/input/textfile"
	"batchwright/internal/input/yamldoc"
	"batchwright/internal/text/prose"
)

// A cardFile is the text of a card's file, and where its front matter stands.
type cardFile struct {
	text  string
	front prose.FrontMatter // zero if there is none
}

// readCardFile decodes the text of a card's file, and finds its front matter.
func readCardFile(text string) (cardFile, error) {
	text, err := textfile.Decode([]byte(text), encoding.Nop)
	if err != nil {
		return cardFile{}, err
	}
	doc := cardFile{text: text, front: prose.FindLooseFrontMatter(text)}
	line := doc.line(doc.front.Start)
	switch {
	case doc.front.Fence == prose.TOMLFence:
		return doc, fmt.Errorf("line %d: a card's front matter is YAML; write `key: value` between two lines of ---",
			line)
	case doc.front.Fence == prose.YAMLFence && !doc.front.Closed:
		return doc, fmt.Errorf("line %d: the front matter never ends; close it with a line of ---", line)
	}
	return doc, nil
}

func (d cardFile) line(offset int) int { return 1 + strings.Count(d.text[:offset], "\n") }

// frontMatter parses the YAML so that its lines are numbered as in the file.
func (d cardFile) frontMatter() (*yaml.Node, error) {
	return yamldoc.Parse(strings.Repeat("\n", d.line(d.front.Inside.Start)-1) + d.front.Inside.Of(d.text))
}

// standardKey returns the usual name of a key of the front matter.
func standardKey(typed string) string {
	typed = strings.ToLower(strings.TrimSpace(typed))
	switch typed {
	case "标题":
		return "title"
	case "sources", "来源":
		return "source"
	case "核实", "核实日期":
		return "verified"
	case "过期", "过期日期", "到期", "有效期", "有效期至":
		return "expires"
	case "错误", "错误说法":
		return "wrong"
	}
	return typed
}

// readFrontMatter fills in the card from its front matter. It ignores unknown keys, except one that looks like a
// misspelling of verified, expires or wrong: the author would then rely on a setting that does nothing.
func (c *Card) readFrontMatter(doc cardFile, report func(error)) {
	root, err := doc.frontMatter()
	if err != nil {
		report(err)
		return
	}
	seen := map[string]bool{}
	for _, p := range yamldoc.Pairs(root) {
		var err error
		switch key := standardKey(p.Key.Value); {
		case seen[key]:
			err = errors.New("is set twice; keep one")
		case key == "title":
			c.Title = strings.Join(texts(p.Value), "; ")
		case key == "source":
			c.Source = strings.Join(texts(p.Value), "; ")
		case key == "verified":
			c.Verified, err = parseDate(p.Value)
		case key == "expires":
			c.Expires, err = parseDate(p.Value)
		case key == "wrong":
			c.Wrong, err = parseClaims(p.Value)
		default:
			if meant, ok := misspeltKey(key); ok {
				err = fmt.Errorf("is not a key of a card; did you mean %q, with a colon and a space after it?", meant)
			}
		}
		seen[standardKey(p.Key.Value)] = true
		if err != nil {
			report(fmt.Errorf("line %d: %s %w", p.Key.Line, problem.Quote(p.Key.Value), err))
		}
	}
}

// misspeltKey returns the key that an unknown one was probably meant to be.
func misspeltKey(key string) (string, bool) {
	switch {
	case strings.Contains(key, "expir") || strings.Contains(key, "until"):
		return "expires", true
	case strings.Contains(key, "wrong"):
		return "wrong", true
	case strings.Contains(key, "verif"): // but verified_by and verifier are keys in their own right
		return "verified", !strings.HasSuffix(key, "by") && !strings.HasSuffix(key, "er")
	}
	return suggest.Nearest(key, []string{"verified", "expires", "wrong"})
}

// texts returns every piece of text in n, each on one line.
func texts(n *yaml.Node) []string {
	var all []string
	for _, item := range yamldoc.Phrases(n) {
		for _, p := range yamldoc.Pairs(item) {
			all = append(all, p.Key.Value+": "+strings.Join(texts(p.Value), ", "))
		}
		if text, _, _ := withoutComments(item.Value, 1); strings.TrimSpace(text) != "" {
			all = append(all, oneLine(text))
		}
	}
	return all
}

func parseDate(n *yaml.Node) (time.Time, error) {
	if yamldoc.IsNull(n) || n.Kind == yaml.ScalarNode && (n.Value == "" || strings.EqualFold(n.Value, "never")) {
		return time.Time{}, nil
	}
	day, err := dates.Parse(n.Value)
	if err != nil {
		return day, fmt.Errorf("is %s, which %w", problem.Quote(n.Value), err)
	}
	return day, nil
}

func parseClaims(n *yaml.Node) ([]string, error) {
	for _, item := range yamldoc.Items(n) {
		if item.Kind != yaml.ScalarNode {
			return nil, errors.New("must be a list of claims; put quotes around one that holds a colon or a bracket")
		}
	}
	return texts(n), nil
}
