package figure

import (
	"math/big"
	"strings"
	"unicode/utf8"

	"batchwright/internal/text/chars"
)

// labelWords stand before a number that only names or orders something.
var labelWords = setOf(`step steps tip part figure fig table option example chapter section page lesson phase stage level
	tier item note rule question method way reason mistake myth appendix article clause paragraph line row column
	version versions release build revision edition generation gen model series type class grade zone number
	port error code status room suite floor apartment apt unit box gate platform route highway exit channel
	call dial phone tel telephone fax hotline ext extension zip postcode day week round scenario case`)

// verbLabels are the labelWords that are as often verbs or plain nouns, so that a counted thing may follow the number.
var verbLabels = setOf(`steps page level note rule question way line row release build model type class number code room
	unit box exit channel route call phone day week round case stage item part table option example status error`)

var chineseLabels = []string{"第", "步骤", "步驟", "图", "圖", "表", "版本", "版本号", "型号", "编号", "端口", "错误码", "状态码", "代码",
	"拨打", "撥打", "拨", "致电", "电话", "電話", "热线", "邮编", "分机", "方案", "方法", "示例", "例", "附录", "误区", "技巧", "问题",
	"星期", "周", "礼拜", "#", "№", "§", "no.", "fig.", "p.", "ext.", "[^", "top", "双"}

// outlineNouns count the parts of the article itself.
var outlineNouns = setOf(`step tip way reason thing question mistake myth lesson idea example section takeaway
	步骤 技巧 方法 建议 问题 误区 理由 原因 要点 方面 例子`)

// sentenceOpeners start a sentence with a capital, and are no name.
var sentenceOpeners = setOf(`add allow buy choose count divide drink enter expect get give keep leave make multiply pay
	pick plan save say score select send set spend start store subtract suppose take try use wait price cost rated aged
	rating weight size limit maximum minimum max min average`)

var streetWords = setOf(`street st road rd avenue ave lane drive boulevard blvd way square place court parkway`)

// A labeller tells which quantities of a text only name or order something, and so claim nothing.
type labeller struct{ source }

// markLabels gives the role Label to each such quantity.
func (s labeller) markLabels(found []Quantity) {
	for i := range found {
		if s.isLabel(&found[i]) {
			found[i].Role = Label
		}
	}
	s.labelPatterns(found)
}

// isLabel reports whether q claims nothing. It makes q Possible where a name and a count look alike.
func (s labeller) isLabel(q *Quantity) bool {
	end := q.Offset + len(q.Text)
	switch {
	case q.Role == Label, strings.Count(q.Key, ".") > 1, q.Text[0]|0x20 == 'v' && !q.InWords():
		return true
	case q.Kind == Verbatim && strings.HasSuffix(q.Text, "点"):
		return s.match(end, "建议", "原因", "理由", "要求", "注意") > 0 || s.follows(q.Start, "第", "以下", "这") > 0
	case q.Value == nil:
		return false
	case s.follows(q.Start, "第", "几", "幾", "数", "數") > 0 && (q.InWords() || s.follows(q.Start, "第") > 0),
		q.Text == "一" && s.follows(q.Start, "同", "某", "哪", "那", "这", "另", "任") > 0,
		q.InWords() && s.match(end, "几", "幾") > 0, s.isOrdinal(q):
		return true
	case q.Unit != nil:
		return q.InWords() && s.follows(q.Start, "周", "星期", "礼拜") > 0
	case outlineNouns[q.Noun] && q.Value.Cmp(big.NewRat(30, 1)) <= 0,
		s.match(s.skipSpace(end), "步", "大") > 0 && len(q.Key) == 1:
		return true
	case s.isNumbering(q), s.isAddress(q), s.isInName(q):
		return true
	case q.Magnitude != one || q.Per != nil || q.Hedge != Exact, q.operand:
		return false
	}
	word, _ := s.wordBefore(q.Start)
	word = strings.ToLower(word)
	colon := max(s.follows(q.Start, ":", "：", "是", "为")-1, 0)
	afterASCII := s.text[max(q.Start-1, 0)] < utf8.RuneSelf
	if labelWords[word] && q.Kind != Year && (q.Noun == "" || !verbLabels[word]) ||
		q.Noun == "" && s.follows(colon, "电话", "热线", "邮编", "phone", "tel") > 0 ||
		(q.Noun == "" || afterASCII) && s.follows(q.Start, chineseLabels...) > 0 {
		return true
	}
	afterHyphen, _ := s.at(s.match(end, "-", "–"))
	isScore := s.match(end, "-", "–") > 0 && chars.IsDigit(afterHyphen)
	if q.Kind == Number && !q.InWords() && !isScore && s.followsName(q) {
		q.Role = Possible
		return q.Noun == "" && !chars.IsCJK(chars.Last(strings.TrimSuffix(s.text[:q.Start], " ")))
	}
	return false
}

// isOperand reports whether q stands in a calculation, as the last number of 押金60+租金180 does.
func (s source) isOperand(q *Quantity) bool {
	if s.match(s.skipSpace(q.End), "+", "×", "÷", "=") > 0 {
		return true
	}
	clause := Clause(s.text, q.Start)
	at := strings.LastIndexAny(clause, "+×÷=")
	return at > 0 && !strings.Contains(strings.TrimSpace(clause[at:]), " ") && strings.ContainsFunc(clause[:at], chars.IsDigit)
}

func (s labeller) isOrdinal(q *Quantity) bool {
	end := q.Offset + len(q.Text)
	if q.InWords() {
		isTens := len(q.Key) == 2 && q.Key[1] == '0' && q.Unit == nil
		return isTens && s.match(end, "-first", "-second", "-third", "-fourth", "-fifth", "-sixth", "-seventh",
			"-eighth", "-ninth") > 0
	}
	return s.match(end, "st", "nd", "rd", "th") > 0
}

// isNumbering reports whether q numbers a heading, an item or a note.
func (s labeller) isNumbering(q *Quantity) bool {
	if len(q.Text) > len("10.10") || q.Kind == Year {
		return false
	}
	before := s.text[:q.Start]
	next, after := s.at(q.Offset + len(q.Text))
	following, _ := s.at(after)
	atStart := before == "" || strings.HasSuffix(before, "\n")
	switch {
	case strings.HasSuffix(before, "[") && next == ']':
		return true
	case next == ')' && len(q.Key) == 1:
		first, _ := s.at(s.skipSpace(after))
		return (atStart || strings.HasSuffix(before, "(")) && (isLetter(first) || chars.IsCJK(first))
	}
	return atStart && len(q.Key) <= 2 && strings.ContainsRune(".、:", next) && following != '\n' && following != 0
}

// isAddress reports whether q is the number of a house, or a postcode.
func (s labeller) isAddress(q *Quantity) bool {
	at := q.Offset + len(q.Text)
	if s.match(s.skipSpace(at), "号", "號", "室", "楼", "栋", "单元", "弄", "代", "版", "系列", "型") > 0 {
		return true
	}
	for n := range 4 {
		at = s.match(at, " ")
		if r, _ := s.at(at); at == 0 || r < 'A' || r > 'Z' {
			return false
		}
		var word string
		word, at = s.word(at)
		if n > 0 && streetWords[word] {
			return true
		}
	}
	return false
}

// isInName reports whether letters are joined to q, as in 1080p, 4K, COVID-19 and an email address.
func (s labeller) isInName(q *Quantity) bool {
	end := q.Offset + len(q.Text)
	if q.InWords() {
		return false
	}
	// Three small letters or more are a unit that the table lacks, and no name.
	letters, stop := s.word(end)
	isSuffix := letters != "" && letters != "x" && (len(letters) < 3 || letters != s.text[end:stop])
	if next, _ := s.at(end); isSuffix && q.End == end && q.Kind != Year || next == '@' || next == '_' {
		return true
	}
	if len(q.Text) == 2 && q.Text[1] == 'K' && strings.Contains("2458", q.Text[:1]) || s.match(end, "(k)") > 0 {
		return true
	}
	if s.match(s.skipSpace(end), "error", "errors", "status", "response", "redirect", "错误") > 0 {
		return len(q.Key) == 3 && "3" < q.Key && q.Key < "6"
	}
	before := s.text[:q.Start]
	word, _ := s.wordBefore(max(q.Start-1, 0))
	return strings.HasSuffix(before, word+"-") && word != "" && word != strings.ToLower(word) ||
		strings.HasSuffix(before, word+"/") && len(word) > 2 && word == strings.ToUpper(word) && spelt(word) == nil
}

// followsName reports whether q stands directly after what seems to be a name, as in "TLS 1.3" or 沪深300.
func (s source) followsName(q *Quantity) bool {
	word, start := s.wordBefore(q.Start)
	if word == "" {
		last := chars.Last(strings.TrimSuffix(s.text[:q.Start], " "))
		return q.Bare() && q.Value.IsInt() && chars.IsCJK(last) &&
			!strings.ContainsRune("为為是有达達约約到至共于於过過了近在和与或及从按以需要须得计价费数量率分值额度限高低多少加减乘除用付花月天年周仅只才收", last)
	}
	lower := strings.ToLower(word)
	if word == lower || functionWords[lower] || sentenceOpeners[lower] || commonVerbs[lower] || spelt(word) != nil {
		return false
	}
	// Any word has a capital at the start of a sentence, and in a heading in title case.
	opens := strings.TrimSpace(Clause(s.text, start)) == ""
	return word[1:] != lower[1:] || !opens || q.Noun == "" || !q.Value.IsInt()
}
