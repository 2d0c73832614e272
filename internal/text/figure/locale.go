package figure

import (
	"regexp"
	"strings"
	"sync"
)

// commaLanguages write 2,5 for two and a half. They are listed by code and by name.
var commaLanguages = setOf(`de deu german deutsch 德语 德文 fr fra french français 法语 法文 es spa spanish español 西班牙语 西班牙文
	pt por portuguese português 葡萄牙语 it ita italian italiano 意大利语 nl nld dutch nederlands 荷兰语 ru rus russian русский
	俄语 俄文 pl polish polski cs czech sv swedish da danish nb no norwegian fi finnish tr turkish uk ukrainian ro romanian
	hu hungarian el greek id indonesian vi vietnamese`)

// pointRegions write a decimal point although their language mostly has a comma.
var pointRegions = setOf("de-ch de-li it-ch es-mx es-us")

// HasDecimalComma reports whether a language, given by its code or its name, writes 2,5 for two and a half.
func HasDecimalComma(language string) bool {
	language = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(language)), "_", "-")
	name, _, _ := strings.Cut(strings.ReplaceAll(language, " ", "-"), "-")
	return commaLanguages[name] && !pointRegions[language]
}

var (
	pointWords = setOf("the and of to is that with for you are this it per at has from")
	commaWords = setOf(`der das und ist nicht mit ein eine für bei le les des et est une dans pour du sur el los las del
		por con una não uma com di che della gli sono het een van niet voor и в на не`)
)

// GuessDecimalComma judges by its words whether a text is in a language with a decimal comma. It is not sure if the
// text has too few words to tell, as a table of prices has.
func GuessDecimalComma(text string) (comma, sure bool) {
	const enough = 4000  // bytes
	const clearLead = 15 // words
	text = text[:min(len(text), enough)]
	points := strings.Count(text, "的") + strings.Count(text, "。")
	commas := 0
	for word := range strings.FieldsSeq(text) {
		if max(points-commas, commas-points) > clearLead {
			break
		}
		word = strings.ToLower(word)
		if pointWords[word] {
			points++
		} else if commaWords[word] {
			commas++
		}
	}
	return commas > points && commas > 1, points > commas || commas > max(points, 1)
}

var (
	numberPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d+(?:[.,]\d+|[ \x{a0}\x{202f}\x{2009}]\d{3}\b)*`)
	})
	commaNumberPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[1-9]\d{0,2}(?:[. \x{a0}\x{202f}\x{2009}]\d{3})+|\d+)(?:,\d+)?$`)
	})
	// Each replacement is as long as what it replaces. Package prose drops the two invisible characters.
	toDecimalPoint = strings.NewReplacer(
		",", ".",
		".", ",",
		" ", ",",
		"\u00a0", "\u00ad",
		"\u202f", "\u2060",
		"\u2009", "\u2060",
	)
)

// WithDecimalPoint rewrites the numbers of a text that has decimal commas, 1.234,5 as 1,234.5, and keeps every offset.
func WithDecimalPoint(text string) string {
	return numberPattern().ReplaceAllStringFunc(text, func(number string) string {
		if !commaNumberPattern().MatchString(number) { // a date, a version or a list
			return number
		}
		return toDecimalPoint.Replace(number)
	})
}
