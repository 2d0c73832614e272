package checks

import (
	"slices"
	"strings"
	"unicode"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/prose"
)

// A languageTag is a language and, where one was named, its script or region.
type languageTag struct{ code, variety string }

type language struct {
	code, name  string
	aliases     wordList
	script      *unicode.RangeTable
	commonWords wordList // frequent words, which tell apart the languages of one script
}

var languages = [...]language{
	{"en", "English", "eng|英文|英语|英語", unicode.Latin, "the|and|of|to|is|that|with|for|you|are|this|it"},
	{"zh", "Chinese", "zho|chi|cn|mandarin|中文|汉语|漢語|华语|普通话", unicode.Han, ""},
	{"ja", "Japanese", "jpn|jp|日本語|日文|日语", unicode.Hiragana, ""},
	{"ko", "Korean", "kor|한국어|韩文|韩语", unicode.Hangul, ""},
	{"fr", "French", "fra|français|法文|法语", unicode.Latin, "le|les|des|et|est|une|dans|pour|vous|du|sur|pas"},
	{"de", "German", "deu|deutsch|德文|德语", unicode.Latin, "der|die|das|und|ist|nicht|mit|ein|eine|den|sie|zu"},
	{"es", "Spanish", "spa|español|西班牙文|西班牙语", unicode.Latin, "el|los|las|y|es|del|por|con|una|su|al|lo"},
	{"pt", "Portuguese", "por|português|葡萄牙语", unicode.Latin, "o|os|do|da|em|um|uma|com|não|é|dos|ao"},
	{"it", "Italian", "ita|italiano|意大利语", unicode.Latin, "il|di|che|per|non|è|della|gli|sono|nel|si|più"},
	{"nl", "Dutch", "nld|nederlands|荷兰语", unicode.Latin, "het|een|van|dat|niet|op|voor|zijn|met|je|te|ook"},
	{"ru", "Russian", "rus|русский|俄文|俄语", unicode.Cyrillic, ""},
	{"ar", "Arabic", "ara|العربية|阿拉伯语", unicode.Arabic, ""},
	{"hi", "Hindi", "hin|हिन्दी|印地语", unicode.Devanagari, ""},
	{"th", "Thai", "tha|ไทย|泰语", unicode.Thai, ""},
}

const (
	english = iota
	chinese
	japanese
	korean
)

// parseLanguage reads a language as people type it: zh, zh_CN, 简体中文, Chinese (Traditional).
func parseLanguage(name string) languageTag {
	name = strings.ToLower(strings.TrimSpace(name))
	first, rest, _ := strings.Cut(strings.ReplaceAll(name, "_", "-"), "-")
	t := languageTag{first, rest}
	named := 0
	for _, l := range languages {
		if l.code == first || l.aliases.has(first) || l.isNamedIn(name) {
			t.code = l.code
			named++
		}
	}
	switch {
	case named > 1: // such as "English and Chinese"
		return languageTag{code: name}
	case wordList("繁体|繁體|繁中").foundIn(name),
		t.code == "zh" && wordList("tw|hk|mo|hant|traditional").foundIn(name):
		return languageTag{"zh", traditional}
	case wordList("简体|简中").foundIn(name), t.code == "zh" && wordList("cn|sg|hans|simplified").foundIn(name):
		return languageTag{"zh", simplified}
	}
	return t
}

// Languages names, in English, the languages that the checks can tell apart.
func Languages() []string {
	var names []string
	for _, l := range languages {
		names = append(names, l.name)
	}
	return names
}

// KnowsLanguage reports whether the checks can hold a text against the language of that name.
func KnowsLanguage(name string) bool {
	code := parseLanguage(name).code
	return slices.ContainsFunc(languages[:], func(l language) bool { return l.code == code })
}

// isNamedIn reports whether a phrase such as "British English" or 简体中文 names l.
func (l language) isNamedIn(phrase string) bool {
	if len(phrase) <= len("xxx") {
		return false
	}
	for alias := range l.aliases.entries() {
		if len(alias) > len("xxx") && strings.Contains(phrase, alias) {
			return true
		}
	}
	return strings.Contains(phrase, strings.ToLower(l.name))
}

var languageCheck = check{name: "language", run: func(p *pageChecker) { languageChecker{p}.run() }}

// A languageChecker judges whether a page is in the language and the script that its rules ask for.
type languageChecker struct{ *pageChecker }

func (p languageChecker) run() {
	asked := parseLanguage(p.page.Rules.Language)
	for want, l := range languages {
		if l.code == asked.code {
			p.checkLanguage(want, asked.variety)
		}
	}
}

func (p languageChecker) checkLanguage(want int, variety string) {
	weights := p.languageWeights(want)
	most := want
	total := 0
	for i, weight := range weights {
		total += weight
		if weight > weights[most] {
			most = i
		}
	}
	if most != want {
		if total >= 20*wordWeight {
			name := languages[want].name
			p.reportSource(errorUnless(100*weights[want]/total > 25), wholePage,
				"the text is mostly in %s, but its row asks for %s; write it in %s", languages[most].name, name, name)
		}
		return
	}
	p.findForeignScript(want)
	if languages[want].script != unicode.Latin {
		p.findEnglishPassages(languages[want].name)
	}
	if want == chinese && variety != "" {
		p.checkChineseScript(variety)
	}
}

// A Chinese or Japanese character says about two thirds as much as a word.
const wordWeight, characterWeight = 3, 2

// languageWeights returns how much of the page's own prose is in each language.
func (p languageChecker) languageWeights(want int) (weights [len(languages)]int) {
	var votes [len(languages)]int
	latin := 0
	latinWords := 0
	for _, w := range p.words() {
		text := p.Lower[w.Start:]
		r := chars.First(text)
		switch {
		case r == prose.Hidden, r == prose.SetAside, chars.IsDigit(r):
		case r < 0x250:
			// Names and acronyms belong to no language, and a sample settles which Latin one it is.
			if p.Plain[w.Start] == text[0] {
				latin += wordWeight
			}
			latinWords++
			if latinWords <= 150 {
				end := strings.IndexFunc(text, func(r rune) bool { return !chars.InWord(r) })
				for i, l := range languages {
					if 0 < end && end < 6 && l.commonWords.has(text[:end]) {
						votes[i]++
					}
				}
			}
		case unicode.Is(unicode.Han, r):
			weights[chinese] += characterWeight
		case chars.IsCJK(r):
			weights[japanese] += characterWeight
		default:
			for i, l := range languages {
				if unicode.Is(l.script, r) {
					weights[i] += wordWeight
				}
			}
		}
	}
	if weights[japanese]*4 > weights[chinese] { // Japanese is written with Chinese characters too
		weights[japanese] = weights[japanese] + weights[chinese]
		weights[chinese] = 0
	}
	best := english
	if languages[want].script == unicode.Latin {
		best = want
	}
	threshold := 3*votes[best] + 8
	for i, n := range votes {
		if n > threshold {
			best = i
			threshold = n
		}
	}
	weights[best] += latin
	return weights
}
