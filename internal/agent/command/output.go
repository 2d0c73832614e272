package command

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"batchwright/internal/text/chars"
)

const (
	maxTail = 8 << 10
	maxLine = 400 // characters of output quoted in a one-line message
)

// A tail keeps the end of what is written to it.
type tail struct {
	end []byte
	cut bool // something before end was dropped
}

func (t *tail) Write(p []byte) (int, error) {
	t.add(p)
	return len(p), nil
}

func (t *tail) add(p []byte) {
	t.cut = t.cut || len(t.end)+len(p) > maxTail
	t.end = append(t.end, p[max(len(p)-maxTail, 0):]...)
	t.end = slices.Delete(t.end, 0, max(len(t.end)-maxTail, 0))
}

// text is the tail as plain text without secrets.
func (t *tail) text(secrets secrets) string {
	text := secrets.redact(plain(string(t.end)))
	if t.cut {
		text = "…" + secrets.trimCutSecret(text)
	}
	return strings.TrimSpace(text)
}

var terminalCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`) })

// plain drops colours, control characters and bytes that are not UTF-8.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, terminalCodes().ReplaceAllString(text, ""))
}

func lastLine(text string) string { return oneLine(text[strings.LastIndexByte(text, '\n')+1:]) }

// lastLines is the end of text on one line, without the frames of a stack trace.
func lastLines(text string) string {
	const most = 5
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || isStackFrame(line)
	})
	end := []rune(chars.OneLine(strings.Join(lines[max(len(lines)-most, 0):], " ")))
	if len(end) > maxLine {
		return "…" + string(end[len(end)-maxLine:])
	}
	return string(end)
}

func isStackFrame(line string) bool { return strings.HasPrefix(line, "    at ") }

func oneLine(text string) string {
	line := []rune(chars.OneLine(text))
	if len(line) > maxLine {
		return string(line[:maxLine]) + "…"
	}
	return string(line)
}

// secrets are values that a program was given, and that must not be stored or shown.
type secrets []secret

type secret struct {
	value string
	key   bool // surely a key, and too long to stand in an article by chance
}

const (
	minSecret = 8
	minKey    = 16
)

var keyName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)key|token|secret|passw|credential`)
})

// withVariable adds a variable's value to the secrets, unless it is short, a path or an address with no password.
func (s secrets) withVariable(name, value string) secrets {
	isKey := keyName().MatchString(name)
	if address, err := url.Parse(value); err == nil && address.Host != "" && !isKey {
		if password, ok := address.User.Password(); ok {
			value = password
		} else if address.User == nil && address.RawQuery == "" {
			return s
		}
	}
	if len(value) < minSecret || filepath.IsAbs(value) && !isKey {
		return s
	}
	return append(s, secret{value, isKey && len(value) >= minKey})
}

func (s secrets) keys() secrets {
	return slices.DeleteFunc(slices.Clone(s), func(s secret) bool { return !s.key })
}

func (s secrets) redact(text string) string {
	// One secret may contain another, so the longest go first.
	longestFirst := func(a, b secret) int { return cmp.Compare(len(b.value), len(a.value)) }
	for _, secret := range slices.SortedFunc(slices.Values(s), longestFirst) {
		text = strings.ReplaceAll(text, secret.value, "[redacted]")
	}
	return text
}

// trimCutSecret drops the end of a secret that a cut has left at the start of text.
func (s secrets) trimCutSecret(text string) string {
	longest := 0
	for _, secret := range s {
		for i := 1; len(secret.value)-i > longest; i++ {
			if strings.HasPrefix(text, secret.value[i:]) {
				longest = len(secret.value) - i
			}
		}
	}
	return text[longest:]
}
