package checks

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/prose"
)

const (
	// A sentence with one of these may be about a foreign word.
	namingWords wordList = "says|reads|called|named|known as|name|word|words|term|phrase|character|characters|means|" +
		"meaning|written|labelled|labeled|marked|literally|translates|translated|pronounced|称为|叫做|名为|意为|写作"
	// An article with one of these may be about a language, and show it anywhere.
	languageNames wordList = "chinese|mandarin|cantonese|pinyin|japanese|kanji|korean|russian|arabic|hindi|thai|" +
		"日语|日文|韩语|韩文|俄语"

	longestName = 8 // characters of Chinese or Japanese

	foreignMessage = "%s is not in %s, which the row asks for; translate it, or put a name in quotation marks"
)

// findForeignScript finds unquoted words in a script that the article's language does not use.
func (p languageChecker) findForeignScript(want int) {
	isForeign := func(r rune) bool { return isForeignLetter(r, want) }
	isAboutLanguage := false
	for found, from := 0, 0; found < maxOccurrences; found++ {
		n := strings.IndexFunc(p.Lower[from:], isForeign)
		if n < 0 {
			return
		}
		if found == 0 {
			isAboutLanguage = languageNames.foundIn(p.Lower)
		}
		at := foreignRun(p.Lower, from+n, isForeign)
		from = at.End
		if severity := p.foreignSeverity(at, isAboutLanguage); severity != off {
			p.reportProse(severity, at, foreignMessage, p.quote(at), languages[want].name)
		}
	}
}

// isForeignLetter reports whether r is in the script of another language that the check knows. Latin letters are at
// home everywhere, and Japanese and Korean use Chinese characters.
func isForeignLetter(r rune, want int) bool {
	switch {
	case r < 0x400:
		return false
	case isKana(r):
		return want != japanese
	case chars.IsCJK(r):
		return want != chinese && want != japanese && want != korean
	}
	return unicode.IsLetter(r) && !unicode.Is(languages[want].script, r) &&
		unicode.In(r, unicode.Hangul, unicode.Cyrillic, unicode.Arabic, unicode.Devanagari, unicode.Thai)
}

// foreignRun returns the foreign words that start at an offset, with the figures and marks between them.
func foreignRun(lower string, start int, isForeign func(rune) bool) span {
	at := span{Start: start, End: start}
	for i, r := range lower[start:] {
		if isForeign(r) {
			at.End = start + i + utf8.RuneLen(r)
		} else if !strings.ContainsRune(" ,、。0123456789", r) && !unicode.IsMark(r) {
			break
		}
	}
	return at
}

func (p languageChecker) foreignSeverity(at span, isAboutLanguage bool) Severity {
	text := at.Of(p.Plain)
	length := utf8.RuneCountInString(text)
	isShort := length <= longestName || !chars.IsCJK(chars.First(text)) && strings.Count(text, " ") < 3
	isGlossed := strings.HasPrefix(strings.TrimLeft(p.Lower[at.End:], " "), "(")
	isNamed := namingWords.foundIn(p.Lower[prose.SentenceAround(p.Lower, at).Start:at.Start]) ||
		wordList("means|is pronounced|translates").prefixLen(strings.TrimLeft(p.Lower[at.End:], " ,")) > 0
	if p.isSetApart(at.Start) || isShort && (isGlossed || isNamed) {
		return off
	}
	source := p.SourceSpan(at)
	isMarkedUp := strings.ContainsRune("*_[>", chars.Last(p.Source[:source.Start])) ||
		p.Blocks[p.BlockAt(at.Start)].Kind == prose.CellBlock
	isGiven := strings.Contains(p.page.Given, text) ||
		slices.ContainsFunc(p.page.Cards, func(c Card) bool { return strings.Contains(c.Text, text) })
	mayBeName := isShort && (isMarkedUp || isGiven || length == 1 || p.standsAsName(at))
	return errorUnless(isAboutLanguage && (isShort || isGlossed || isMarkedUp) || mayBeName)
}

// standsAsName reports whether a span of the prose has a capital, or stands as one in a list of people does.
func (p languageChecker) standsAsName(at span) bool {
	b := p.Blocks[p.BlockAt(at.Start)]
	before := strings.TrimSpace(p.Lower[max(b.Start, at.Start-20):at.Start])
	after := strings.TrimSpace(p.Lower[at.End:min(b.End, at.End+20)])
	isItem := b.Listed && before == "" && after == ""
	inSeries := wordList(",|and").ends(before) && wordList(",|and|.").prefixLen(after) > 0
	return isItem || inSeries || wordList("by|@").ends(before) || unicode.IsUpper(chars.First(p.Plain[at.Start:]))
}

// isSetApart reports whether an offset of the prose is quoted or in brackets, where a name keeps its own script.
func (p languageChecker) isSetApart(offset int) bool {
	before := p.Lower[max(0, offset-nearby/4):offset]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	return strings.LastIndexByte(before, '(') > strings.LastIndexByte(before, ')') || p.isQuoted(offset)
}

// findEnglishPassages finds a paragraph of English sentences in an article whose language has another script.
func (p languageChecker) findEnglishPassages(want string) {
	const fewestWords, fewestCommonWords = 10, 3
	for i, b := range p.Blocks {
		if b.Kind != prose.ParagraphBlock || b.Quoted || b.InFootnote {
			continue
		}
		text := withoutQuotations(p.BlockText(b))
		// The longest stretch without another script.
		stretch := ""
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r >= 0x400 && unicode.IsLetter(r) }) {
			if len(part) > len(stretch) && !strings.HasPrefix(part, "(") {
				stretch = part
			}
		}
		words := strings.Fields(stretch)
		common := 0
		for _, word := range words {
			if languages[english].commonWords.has(word) {
				common++
			}
		}
		if len(words) < fewestWords || common < fewestCommonWords {
			continue
		}
		// A title in a list of sources, a message, an example or a card's own wording may be meant to stay in English.
		isIntroduced := p.isIntroduced(i) || strings.HasPrefix(stretch, ":")
		doubt := b.Listed || b.EndsInMarkup || isIntroduced || wordList("英语|英文|英語").foundIn(p.Lower) ||
			p.isOnACard(strings.Join(words[:fewestWords/2], " "))
		p.reportProse(errorUnless(doubt), b.Span, foreignMessage, excerpt(stretch), want)
	}
}

// isOnACard reports whether one of the page's cards has these words of the prose.
func (p languageChecker) isOnACard(words string) bool {
	return slices.ContainsFunc(p.page.Cards, func(c Card) bool {
		return strings.Contains(string(foldPhrase(c.Text)), words)
	})
}
