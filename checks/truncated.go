package checks

import (
	"strings"
	"unicode"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/prose"
)

// No sentence ends with one of these.
const impossibleEndings wordList = ",|、|(|[|the|a|an|and|or|but|nor|because|although|whereas|unless|whether|" +
	"than|its|their|your|our|my|very|such as|which|whose|并且|而且|以及|或者|但是|因为|所以|如果|虽然|然后|从而|" +
	"以便|对于|关于|由于|例如|比如|包括|取决于|就是|需要先"

// A sentence may end with one of these, but seldom does.
const unlikelyEndings wordList = "of|to|in|on|at|for|with|from|by|into|as|if|when|while|that|is|are|was|were|be|" +
	"will|would|can|should|must|may|has|have|you|we|they|then|each|every|在|把|被|将|从|向|与|和|或|及|并|而|但|" +
	"是|让|给|就|才|再|还|也|都|可以|应该|应当|需要|通过|根据|一个"

var truncatedCheck = check{name: "truncated", run: func(p *pageChecker) { endingChecker{p}.run() }}

// An endingChecker judges whether a page stops before its text is finished.
type endingChecker struct{ *pageChecker }

func (p endingChecker) run() {
	if at := p.Unclosed; at.End > 0 {
		if p.Source[at.Start] == '<' {
			p.reportSource(Error, at, "this comment is never closed, and hides the rest of the page; end it with -->")
		} else {
			// In MDX, what looks like a fence may be part of a script.
			p.reportSource(errorUnless(!p.page.Topic && isMDX(p.page.Path) && p.Generated), at,
				"this code fence is never closed; finish the code and close the fence")
		}
		return
	}
	last, closed := p.lastBlock()
	if last < 0 {
		return
	}
	b := p.Blocks[last]
	lines := strings.TrimRight(p.Source, " \t\r\n")
	lastLine := span{Start: strings.LastIndexByte(lines, '\n') + 1, End: len(lines)}
	switch {
	case !closed && len(p.Blocks) > 1 && isBareMarker(lines[lastLine.Start:]):
		p.reportSource(errorUnless(!p.page.Topic), lastLine,
			"the text stops at an empty item or heading; finish it or remove it")
	case p.page.Topic && !closed && (b.Kind == prose.CellBlock || b.Kind == prose.ParagraphBlock) &&
		isTableHead(lines[lastLine.Start:], b.Kind == prose.CellBlock):
		p.reportSource(Error, lastLine, "the table stops before its first row; finish it")
	case b.Kind == prose.HeadingBlock:
		if !closed {
			p.checkLastHeading(b, lines)
		}
	case b.Kind == prose.CellBlock:
		if !closed {
			p.checkLastRow(lastLine)
		}
	case b.Kind == prose.ParagraphBlock:
		if s := p.endingSeverity(last, closed); s != off {
			tail := span{Start: p.words()[max(0, wordsBefore(p.words(), b.End)-6)].Offset(), End: b.End}
			tail.Start = max(tail.Start, b.Start)
			p.reportProse(s, tail, "the text stops in mid-sentence, at %s; finish the sentence and the article",
				p.quote(tail))
		}
	}
}

// checkLastRow reports a table whose last row lacks the closing bar that the row above it has.
func (p endingChecker) checkLastRow(line span) {
	row := line.Of(p.Source)
	above := strings.TrimSpace(p.Source[:line.Start])
	above = above[strings.LastIndexByte(above, '\n')+1:]
	if row[0] != '|' || strings.HasSuffix(row, "|") || !strings.HasSuffix(above, "|") {
		return
	}
	hasAllCells := strings.Count(row, "|") >= strings.Count(above, "|")-1
	lineIsEnded := line.End < len(p.Source)
	p.reportSource(errorUnless(hasAllCells && (!p.page.Topic || lineIsEnded)), line,
		"the table stops in mid-row; finish it")
}

// checkLastHeading reports a heading with no text under it. lines is the source without the white space at its end.
func (p endingChecker) checkLastHeading(b prose.Block, lines string) {
	heading := p.Headings[len(p.Headings)-1]
	text := p.BlockText(b)
	rest := strings.TrimSpace(lines[min(len(lines), heading.End):]) // such as comments or footnotes

	isLink := b.EndsInMarkup && strings.Contains(p.Source[heading.Start:], "]")
	hasCodeOrImage := strings.ContainsRune(text, prose.Hidden)
	isTitlePage := len(p.Blocks) == 1
	headsFootnotes := len(p.Footnotes) > 0 &&
		(strings.Contains(rest, "[^") || wordList("notes|footnotes|references|sources|注|参考").foundIn(text))
	if isLink || headsFootnotes || !p.page.Topic && (hasCodeOrImage || isTitlePage) {
		return
	}
	// A generator may list pages under it or fill in a comment, and small print or a farewell may be set as a heading.
	mayBeFilled := IsSectionPage(p.page.Path) || p.Generated || strings.Trim(rest, "#=-") != ""
	mayBeText := strings.HasPrefix(p.Source[heading.Start:], "#####") || wordList(".|!|。").ends(text)
	p.reportProse(errorUnless(!p.page.Topic && (mayBeFilled || mayBeText)), b.Span,
		"nothing stands under the last heading, %s; write the section or remove the heading", p.quote(b.Span))
}

// lastBlock returns the index of the last block of the page's own text, or -1. closed says that boilerplate or a
// horizontal rule follows it, so that the file itself was not cut off there.
func (p endingChecker) lastBlock() (i int, closed bool) {
	for i = len(p.Blocks) - 1; i >= 0; i-- {
		b := p.Blocks[i]
		if b.Kind == prose.RuleBlock || b.End > b.Start && strings.Trim(p.BlockText(b), string(prose.SetAside)) == "" {
			closed = true
		} else if !b.InFootnote {
			break
		}
	}
	return i, closed
}

// isBareMarker reports whether a line is the mark of an item or a heading, and no more.
func isBareMarker(line string) bool {
	line = strings.TrimSpace(line)
	number := strings.TrimLeftFunc(line, chars.IsDigit)
	return line == "-" || line == "*" || strings.Trim(line, "#") == "" || number == "." && len(line) <= 3
}

// isTableHead reports whether a line is the row of hyphens under a table's header, or a header without that row.
func isTableHead(line string, inTable bool) bool {
	return strings.HasPrefix(line, "|") &&
		(!inTable || strings.Trim(line, "|-: ") == "" && strings.Contains(line, "--"))
}

// leavesOpen reports whether a text opens markup or a quotation that it does not close.
func leavesOpen(text string) bool {
	unclosed := func(opener, closer string) bool {
		return strings.LastIndex(text, opener) > strings.LastIndex(text, closer)
	}
	return strings.Count(text, "**") == 1 || strings.Contains(text, " `") || unclosed("[", "]") ||
		unclosed("《", "》") || unclosed("「", "」") ||
		strings.Count(text, `"`) == 1 && (strings.Contains(text, ` "`) || strings.Contains(text, `:"`))
}

// endingSeverity says how surely block i, the last paragraph of a page, stops in mid-sentence. closed says that
// boilerplate or a horizontal rule follows it.
func (p endingChecker) endingSeverity(i int, closed bool) Severity {
	b := p.Blocks[i]
	text := p.BlockText(b)
	if len(p.words()) == 0 {
		return off
	}
	if open := strings.LastIndex(text, "]("); open >= 0 && !strings.ContainsAny(text[open:], ") ") { // half a link
		return Error
	}
	if b.EndsInMarkup && !strings.HasSuffix(text, ":") || isPunctuated(text) || endsInAddress(text) {
		return off
	}
	sentence := prose.SentenceAround(p.Lower, span{Start: b.End - 1, End: b.End})
	words := wordsBefore(p.words(), b.End) - wordsBefore(p.words(), sentence.Start)
	if chars.IsCJK(chars.Last(text)) {
		words = words * characterWeight / wordWeight
	}
	var (
		topic = p.page.Topic
		// Someone who forgets a full stop still ends the line, but a reply that was cut off has no line end.
		endsFile        = !closed && p.SourceSpan(b.Span).End >= len(strings.TrimRight(p.Source, " "))
		startsParagraph = sentence.Start <= b.Start // no whole sentence stands before this one
		latin           = chars.InWord(chars.Last(text))
		endsInName      = unicode.IsUpper(chars.First(p.Plain[p.words()[max(0, wordsBefore(p.words(), b.End)-1)].Start:]))
		unlikely        = unlikelyEndings.ends(text) && !endsInName
		caption         = startsParagraph && words < 5 && (words < 2 || !unlikely)
		// A signature or a telephone number takes no full stop.
		signature = startsParagraph && (endsInName || words < 10 && !strings.Contains(text, ",")) ||
			chars.IsDigit(chars.Last(text))
	)
	switch {
	case strings.HasSuffix(text, ":") && closed:
		return off
	case strings.HasSuffix(text, ":"):
		return errorUnless(!topic)
	case impossibleEndings.ends(text) && (!startsParagraph || words > 2 || topic && !latin && words > 1) &&
		(!endsInName || words == 1):
		return errorUnless(b.Listed && !topic && !latin)
	case topic && leavesOpen(text),
		topic && b.Listed && !closed && !endsInName && words > 3 && !isLabel(text) && p.followsSentences(i),
		topic && b.Listed && (endsFile || unlikely || !startsParagraph && words > 3) && p.punctuatedBefore(i, true):
		return Error
	case b.Listed, b.Quoted && !endsFile, b.Multiline && startsParagraph && !topic, caption, isLabel(text):
		return off
	case startsParagraph && !p.punctuatedBefore(i, false): // the page does without full stops
		return errorUnless(!topic || !unlikely)
	case topic:
		return errorUnless(!endsFile && !unlikely && (closed || signature))
	case unlikely && (endsFile || latin), endsFile && !startsParagraph && latin && !endsInName:
		return Error
	}
	return Lead
}

// isPunctuated reports whether a text ends as a sentence or a sign-off may.
func isPunctuated(text string) bool {
	r := chars.Last(text)
	lastWord := text[strings.LastIndexAny(text, " .!?")+1:]
	isEmoji := len(lastWord) > 1 && lastWord[0] == ':' || strings.HasSuffix(text, ":(") // such as :tada:
	if isEmoji {
		return true
	}
	return !chars.InWord(r) && !chars.IsCJK(r) && !strings.ContainsRune(",、:([-—%", r)
}

// endsInAddress reports whether a text ends with an e-mail address, a host or a file, after which people leave out
// the full stop.
func endsInAddress(text string) bool {
	last := text[len(strings.TrimRightFunc(text, func(r rune) bool { return chars.InWord(r) || chars.IsJoiner(r) })):]
	return strings.ContainsAny(last, "@.") && !chars.IsDigit(chars.First(last)) && chars.InWord(chars.First(last)) &&
		chars.InWord(chars.Last(last))
}

const (
	listLabels     wordList = "source|sources|tags|keywords|来源|标签|关键词|参考"
	bylineOpenings wordList = "last updated|updated|last reviewed|published|written by|by|photo|image|copyright|" +
		"thanks|thank you|best regards|regards|happy|更新于|最后更新|发布于|作者|本文由|版权|数据截至"
)

// isLabel reports whether a line is a byline, a date or a list of tags, which take no full stop.
func isLabel(text string) bool {
	isByline := len(text) < 100 && bylineOpenings.prefixLen(text) > 0
	if isByline || strings.ContainsRune("—–-#©@(", chars.First(text)) {
		return true
	}
	label, value, ok := strings.Cut(text, ":")
	if !ok || len(prose.SplitWords(label)) > 5 {
		return false
	}
	isSentence := strings.ContainsAny(value, "。!?") || strings.Contains(value, ". ") || unlikelyEndings.ends(value)
	return !isSentence && (len(prose.SplitWords(value)) <= 8 || listLabels.foundIn(label))
}

// followsSentences reports whether block i follows two list items that are whole sentences, in a list whose items
// all end with a mark.
func (p endingChecker) followsSentences(i int) bool {
	isSentence := func(b prose.Block) bool {
		return b.Listed && strings.ContainsRune(".。;", chars.Last(p.BlockText(b)))
	}
	return i >= 2 && isSentence(p.Blocks[i-1]) && isSentence(p.Blocks[i-2]) && p.punctuatedBefore(i, true)
}

// punctuatedBefore reports whether the nearest paragraphs before block i, or the items of its list, all end with a
// mark.
func (p endingChecker) punctuatedBefore(i int, listed bool) bool {
	seen := 0
	for j := i - 1; j >= 0 && seen < 8; j-- {
		b := p.Blocks[j]
		if listed && !b.Listed {
			break
		}
		if text := p.BlockText(b); b.Kind == prose.ParagraphBlock && b.Listed == listed && !b.EndsInMarkup {
			if !isPunctuated(text) && !strings.HasSuffix(text, ":") {
				return false
			}
			seen++
		}
	}
	return seen > 0
}
