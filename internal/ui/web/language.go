package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/http"
	"regexp"
	"strings"

	tags "golang.org/x/text/language"

	"batchwright/internal/text/words"
	"batchwright/internal/topic/history"
)

// A language is the interface in one language. Templates and messages are written in English, and a file in
// languages/ translates them: each line has the English, a tab and the translation, with %s for what varies.
type language struct {
	tag       tags.Tag
	templates *template.Template
	phrases   map[string]string
	patterns  []pattern
}

// A pattern translates a message into which other packages have put names and numbers already.
type pattern struct {
	english     *regexp.Regexp
	translation string
}

var (
	offered         = []tags.Tag{tags.English, tags.Chinese}
	languageMatcher = tags.NewMatcher(offered)
)

// languages has one language for each tag that is offered, in that order.
type languages []*language

func loadLanguages(funcs func(*language) template.FuncMap) (all languages, err error) {
	for _, tag := range offered {
		lang := &language{tag: tag, phrases: map[string]string{}}
		if tag != tags.English {
			if err := lang.readPhrases(); err != nil {
				return nil, err
			}
		}
		lang.templates, err = template.New("").Funcs(funcs(lang)).ParseFS(files, "pages/*.html")
		if err != nil {
			return nil, err
		}
		all = append(all, lang)
	}
	return all, nil
}

func (l *language) readPhrases() error {
	text, err := files.ReadFile("languages/" + l.tag.String() + ".tsv")
	if err != nil {
		return err
	}
	isMessage := false
	for line := range strings.Lines(string(text)) {
		line = strings.TrimRight(line, "\r\n")
		isMessage = isMessage || line == "# Messages"
		english, translation, found := strings.Cut(line, "\t")
		if !found {
			continue
		}
		l.phrases[english] = translation
		if isMessage && strings.Contains(english, "%s") {
			expression := "^" + strings.ReplaceAll(regexp.QuoteMeta(english), "%s", "(.+?)") + "$"
			l.patterns = append(l.patterns, pattern{regexp.MustCompile(expression), translation})
		}
	}
	return nil
}

// pick returns the language that the browser asks for, or else English.
func (all languages) pick(r *http.Request) *language {
	wanted, _, _ := tags.ParseAcceptLanguage(r.Header.Get("Accept-Language")) // a bad header asks for nothing
	for i, tag := range wanted {
		base, _ := tag.Base() // a guess is good enough
		wanted[i] = tags.Make(base.String())
	}
	_, index, confidence := languageMatcher.Match(wanted...)
	if confidence < tags.High {
		index = 0
	}
	return all[index]
}

func (l *language) fragment(name string, data any) (string, error) {
	var b strings.Builder
	err := l.templates.ExecuteTemplate(&b, name, data)
	return b.String(), err
}

// translate is for the words of the templates. Each %s takes one of the values, of whatever type.
func (l *language) translate(english string, values ...any) string {
	phrase := cmp.Or(l.phrases[english], english)
	if len(values) == 0 {
		return phrase
	}
	texts := make([]any, len(values))
	for i, v := range values {
		texts[i] = fmt.Sprint(v)
	}
	return fmt.Sprintf(phrase, texts...)
}

// label is for a name of the program's own, such as "send_back".
func (l *language) label(name any) string {
	return l.translate(upperFirst(strings.ReplaceAll(fmt.Sprint(name), "_", " ")))
}

func (l *language) count(n int, noun string) string {
	if phrase := l.phrases["%s "+noun]; phrase != "" {
		return fmt.Sprintf(phrase, words.Number(n))
	}
	return words.Count(n, noun)
}

// message is for a text from another package, which may quote a person or a model.
func (l *language) message(text any) string {
	lines := strings.Split(fmt.Sprint(text), "\n")
	for i, line := range lines {
		lines[i] = capitalised(l.clause(line))
	}
	return strings.Join(lines, "\n")
}

// clause is message for a text that does not begin a sentence.
func (l *language) clause(text string) string { return l.translateMessage(withoutCommands(text)) }

// listOfChanges splits the first from a list of what an article rests on, as topic.Basis words it.
var listOfChanges = regexp.MustCompile(
	`^(the card [^;:]+?|its original|the spec) and ((?:the card [^;:]+|its original.*|the spec.*|its row) changed)$`)

func (l *language) translateMessage(english string) string {
	if phrase := l.phrases[english]; phrase != "" {
		return phrase
	}
	if match := listOfChanges.FindStringSubmatch(english); match != nil && l.tag != tags.English {
		return l.translateMessage(match[1]+" changed") + l.translate(", ") + l.translateMessage(match[2])
	}
	for _, p := range l.patterns {
		match := p.english.FindStringSubmatch(english)
		if match == nil {
			continue
		}
		var parts []any
		for _, part := range match[1:] {
			if strings.Contains(part, " ") { // a single word is a name, which stays as it is
				part = l.translateMessage(part)
			}
			parts = append(parts, part)
		}
		return fmt.Sprintf(p.translation, parts...)
	}
	return english
}

// summary words an event, which history.Summary makes of the program's own names.
func (l *language) summary(e history.Event) string { return l.steps(history.Summary(e)) }

var wordsOfSummary = regexp.MustCompile(`[a-z]+( [a-z]+)*`)

func (l *language) steps(summary string) string {
	return upperFirst(wordsOfSummary.ReplaceAllStringFunc(summary, func(name string) string {
		return cmp.Or(l.phrases[upperFirst(name)], name)
	}))
}
