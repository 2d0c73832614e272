package sheet

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"batchwright/internal/input/suggest"
	"batchwright/internal/text/chars"
)

// A role is what a column means to the program.
type role int

const (
	other role = iota
	title
	slug
	cards
	brief
	language
	minLength
	maxLength
	risk
	translationOf
	reported // added by WriteReport
	ignored  // has no header
)

// isInput reports whether the cells of a column with this role become part of a topic.
func (r role) isInput() bool { return r != reported && r != ignored }

// spellings holds each role's headers, in normalized form.
// If a sheet has several for one role, the column with the earliest spelling here gets the role.
var spellings = sync.OnceValue(func() [][]string {
	return [][]string{
		title:         {"title", "标题", "標題", "选题", "選題", "文章标题", "题目", "題目", "articletitle", "topic"},
		slug:          {"slug"},
		cards:         {"cards", "card", "factcards", "factcard", "事实卡", "事實卡", "事实卡片"},
		brief:         {"brief", "要点", "要點", "写作要点"},
		language:      {"language", "lang", "语言", "語言"},
		minLength:     {"minlength", "minimumlength", "minwords", "最少字数", "最小字数", "字数下限", "最小长度"},
		maxLength:     {"maxlength", "maximumlength", "maxwords", "最多字数", "最大字数", "字数上限", "最大长度"},
		risk:          {"risk", "风险", "風險", "风险等级"},
		translationOf: {"translationof", "译自", "譯自", "翻译自", "翻譯自"},
	}
})

// titleStandIns are what Notion, Feishu and keyword tools call their first column, in normalized form. One of them
// gives the titles where a sheet has no title column.
var titleStandIns = []string{
	"keyword", "keywords", "keyphrase", "query", "topqueries", "searchterm", "关键词", "关键字", "關鍵字", "關鍵詞", "搜索词",
	"name", "名称", "名稱", "文本", "多行文本",
}

// normalize returns a header without its case, width, spacing and punctuation.
func normalize(header string) string {
	return strings.Map(func(r rune) rune {
		if !isWordChar(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(header))
}

func isWordChar(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

// roleOf returns the role that a normalized header can have.
func roleOf(name string) role {
	for r, names := range spellings() {
		if slices.Contains(names, name) {
			return role(r)
		}
	}
	return other
}

// A header is the row that names the columns.
type header struct {
	row   int
	names []string
	roles []role
	// standIn says that no column is named as the titles', and that one of titleStandIns gives them.
	standIn bool
}

// roleAt returns the role of a column, counted from 0, which may lie past the header's last.
func (h header) roleAt(column int) role {
	if column >= len(h.roles) {
		return ignored
	}
	return h.roles[column]
}

func newHeader(row int, cells []string) header {
	h := header{row: row, names: make([]string, len(cells)), roles: make([]role, len(cells))}
	exact := map[string]int{}
	for i, cell := range cells {
		h.names[i] = oneLine(unescapeFormula(clean(cell))) // a report may have escaped it
		if h.names[i] == "" {
			h.roles[i] = ignored
		} else if slices.Contains(reportColumns[:], h.names[i]) {
			h.roles[i] = reported
		}
		exact[normalize(cell)] = i
		// A note may follow a header, as in "Title (required)".
		if bare, _, ok := strings.Cut(norm.NFKC.String(cell), "("); ok {
			if _, taken := exact[normalize(bare)]; !taken {
				exact[normalize(bare)] = i
			}
		}
	}
	for r, names := range spellings() {
		for _, name := range names {
			if i, ok := exact[name]; ok {
				h.roles[i] = role(r)
				break
			}
		}
	}
	for _, name := range titleStandIns {
		if i, ok := exact[name]; ok && !slices.Contains(h.roles, title) && !hasMisspeltTitle(cells) {
			h.roles[i] = title
			h.standIn = true
		}
	}
	return h
}

func hasMisspeltTitle(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool {
		_, near := suggest.Nearest(normalize(cell), []string{"title"})
		return near
	})
}

// rank orders the rows that could be the header: those that name the titles first, then by their known
// columns, then by their width. It is zero for a row that cannot be.
func (h header) rank() int {
	if !slices.Contains(h.roles, title) {
		return 0
	}
	rank := 0
	if !h.standIn {
		rank = maxColumns * maxColumns
	}
	for _, r := range h.roles {
		if r == other {
			rank++
		} else if r != ignored {
			rank += maxColumns
		}
	}
	return rank
}

// has reports whether Topic.Column can find a column of this name.
func (h header) has(name string) bool {
	name = normalize(name)
	r := roleOf(name)
	if r == slug { // every topic has one
		return true
	}
	if r != other && slices.Contains(h.roles, r) {
		return true
	}
	return name != "" && slices.ContainsFunc(h.names, func(known string) bool {
		return normalize(known) == name || keyOf(normalize(known)) == name
	})
}

// findHeader returns the likeliest header among the first rows, which may also hold a title or notes.
func findHeader(rows rows) header {
	var best header
	for row := range rows {
		if row.err != nil || row.number > headerWithin {
			break
		}
		if isBlank(row.cells) {
			continue
		}
		if h := newHeader(row.number, row.cells); h.rank() > best.rank() {
			best = h
		}
	}
	return best
}

var escapeSequence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`) })

// clean trims a cell, and drops terminal escape sequences and control characters.
func clean(cell string) string {
	if strings.Contains(cell, "\x1b") {
		cell = escapeSequence().ReplaceAllString(cell, "")
	}
	cell = strings.Map(func(r rune) rune {
		switch {
		case r == '\v' || r == '\f' || r == '\u0085':
			return '\n'
		case r != '\n' && r != '\t' && unicode.IsControl(r):
			return -1
		}
		return r
	}, cell)
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
}

func oneLine(cell string) string {
	if !strings.ContainsAny(cell, "\n\t\u00a0") {
		return cell
	}
	return chars.OneLine(cell)
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return clean(cell) != "" })
}

// notionLink matches the link that Notion's export puts after each item of a relation.
var notionLink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` \((?:https://[\w.]*notion\.\w+/\S*|\S*[0-9a-f]{32}\.(?:md|csv|html))\)`)
})

// SplitList returns the distinct items of a cell that lists several.
func SplitList(cell string) []string {
	if strings.Contains(cell, " (") {
		cell = notionLink().ReplaceAllString(cell, "")
	}
	var items []string
	seen := map[string]bool{}
	for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(";,；，、\n", r) }) {
		item = clean(item)
		if item != "" && !seen[item] {
			items = append(items, item)
			seen[item] = true
		}
	}
	return items
}
