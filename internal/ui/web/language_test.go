package web

import (
	"io/fs"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

func TestEveryPhraseOfTheTemplatesIsTranslated(t *testing.T) {
	languages, err := loadLanguages(new(Server).funcs)
	if err != nil {
		t.Fatal(err)
	}
	names, err := fs.Glob(files, "pages/*.html")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`[{( ]t "([^"]*)"`).FindAllStringSubmatch(string(text), -1) {
			for _, lang := range languages[1:] {
				if got := lang.phrases[match[1]]; got == "" || strings.Count(got, "%s") != strings.Count(match[1], "%s") {
					t.Errorf("%s: %q is %q in %s", name, match[1], got, lang.tag)
				}
			}
		}
	}
}

func TestMessagesAreWordedForAPage(t *testing.T) {
	languages, err := loadLanguages(new(Server).funcs)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ accepts, message, want string }{
		{"", "its draft passed, and awaits `batch accept dns`", "Its draft passed, and awaits your approval"},
		{"fr, de", "its reviewers are split; rule with `batch inbox`", "Its reviewers are split"},
		{"en, zh;q=0.5", "topics.csv: row 3: the title is empty", "topics.csv: row 3: the title is empty"},
		{"zh-CN", "its draft passed, and awaits `batch accept dns`", "草稿已通过，等待你批准"},
		{"zh-CN", "the card Salt and Pepper and the card kettle and its row changed",
			"事实卡 Salt and Pepper 有变化，事实卡 kettle 有变化，选题行有变化"},
		{"en", "the card a and the spec changed", "The card a and the spec changed"},
		{"zh-TW, en;q=0.5", "Accepted dns", "已接受 dns"},
	} {
		lang := languages.pick(&http.Request{Header: http.Header{"Accept-Language": {c.accepts}}})
		if got := lang.message(c.message); got != c.want {
			t.Errorf("for %q, %q is %q", c.accepts, c.message, got)
		}
	}
}
