package scripted

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"batchwright/checks"
	"batchwright/internal/text/edit"
)

// Article writes a sound article at the length asked for: the cards' facts, as many as fit into
// a third of it, and then advice that claims nothing. Each topic and each try has its own text.
func Article(r *Request) string { return ArticleOf(r, r.targetLength()) }

func (r *Request) targetLength() int {
	words := cmp.Or(r.Rules.Min*11/10, 80)
	if r.Rules.Max > 0 {
		words = min(words, (r.Rules.Min+r.Rules.Max)/2)
	}
	return words
}

// ArticleOf is Article at about that many words.
func ArticleOf(r *Request, words int) string {
	var b strings.Builder
	if keys := r.Rules.FrontMatter; len(keys) > 0 {
		b.WriteString("---\n")
		for _, key := range keys {
			fmt.Fprintf(&b, "%s: %q\n", key, cmp.Or(r.Cells[key], r.Topic))
		}
		b.WriteString("---\n\n")
	}
	b.WriteString("# " + r.Topic + "\n")
	room := words / 3
	for _, fact := range r.facts() {
		if room <= 0 {
			break
		}
		b.WriteString("\n" + withFullStop(fact) + "\n")
		room -= length(fact)
	}
	return b.String() + r.missingParts(b.String(), words)
}

// facts lists the first fact of each card, then the second and so on, so that a short article draws on every card.
func (r *Request) facts() (facts []string) {
	longest := 0
	for _, c := range r.Cards {
		longest = max(longest, len(c.Facts))
	}
	for i := range longest {
		for _, c := range r.Cards {
			if i < len(c.Facts) {
				facts = append(facts, c.Facts[i])
			}
		}
	}
	return facts
}

func withFullStop(fact string) string {
	if strings.TrimRight(fact, ".!?。！？") != fact {
		return fact
	}
	return fact + "."
}

// missingParts returns what text lacks: headings, required passages, and advice up to that many words.
func (r *Request) missingParts(text string, words int) string {
	var b strings.Builder
	random := r.random(uint64(len(text)))
	for _, heading := range r.Rules.Headings {
		if !strings.Contains(text, "# "+heading) {
			b.WriteString("\n## " + heading + "\n\n" + r.advice(random) + "\n")
		}
	}
	for _, passage := range r.Rules.Required {
		if !strings.Contains(text, passage) {
			b.WriteString("\n" + passage + "\n")
		}
	}
	for n := checks.Length(text + b.String()); n < words; {
		var paragraph []string
		for n < words && len(paragraph) < 4 {
			sentence := r.advice(random)
			paragraph = append(paragraph, sentence)
			n += length(sentence)
		}
		b.WriteString("\n" + strings.ReplaceAll(strings.Join(paragraph, " "), "。 ", "。") + "\n")
	}
	return b.String()
}

// random returns a generator that is seeded by the request, so that answers do not depend on the order of arrival.
func (r *Request) random(seed uint64) *rand.Rand {
	h := fnv.New64a()
	// Writing to a hash cannot fail.
	_, _ = fmt.Fprint(h, r.Model, "|", r.Role, "|", r.Topic, "|", r.Cells["language"], "|", r.Nth)
	return rand.New(rand.NewPCG(h.Sum64(), seed))
}

// A sentence of advice takes one word from each line.
var (
	english = splitEach(
		"Careful Patient Thrifty Seasoned Busy Prudent Tidy Curious "+
			"Sensible Watchful Practical Diligent Cautious Skilled Attentive Methodical",
		"owners fitters gardeners caretakers tenants installers mechanics farmers "+
			"neighbours stewards apprentices builders keepers crews buyers operators",
		"inspect rinse label tighten store compare photograph dry oil sort replace cover brush measure examine wipe",
		"worn loose spare outer muddy damp rusty older hidden narrow heavy dusty stiff faded upper bent",
		"seals hoses clamps filters cables valves brackets washers handles "+
			"gaskets nozzles hinges covers couplings straps bolts",
		"before after during between around despite following throughout",
		"spring autumn evening weekend rainy routine lengthy planned "+
			"seasonal sudden quiet early winter summer hurried regular",
		"repairs visits shifts storms moves checks jobs deliveries "+
			"outages rounds journeys cleanings trials breaks overhauls handovers",
	)
	chinese = splitEach(
		"细心 耐心 节俭 老练 忙碌 谨慎 勤快 认真 务实 稳妥 熟练 热心 踏实 机敏 沉着 周到",
		"房主 技工 园丁 管家 住户 师傅 学徒 农户 邻居 店员 工人 买家 领班 用户 船员 厂长",
		"春天 秋天 傍晚 周末 雨后 清晨 冬季 夏季 午后 节前 月初 年底 夜里 假期 饭后 课余",
		"检查 冲洗 标记 拧紧 收好 比较 拍摄 晾干 润滑 整理 更换 遮盖 刷净 测量 查看 擦拭",
		"磨损 松动 备用 外侧 沾泥 受潮 生锈 陈旧 隐蔽 狭窄 笨重 积灰 僵硬 褪色 上方 弯曲",
		"垫圈 软管 卡箍 滤网 电缆 阀门 支架 把手 喷嘴 铰链 盖板 接头 绑带 螺栓 插头 底座",
	)
)

func splitEach(lines ...string) (split [][]string) {
	for _, line := range lines {
		split = append(split, strings.Fields(line))
	}
	return split
}

func (r *Request) advice(random *rand.Rand) string {
	if r.Chinese() {
		return strings.Join(pickWords(chinese, random), "") + "。"
	}
	return strings.Join(pickWords(english, random), " ") + "."
}

func pickWords(lines [][]string, random *rand.Rand) []string {
	words := make([]string, len(lines))
	for i, choice := range lines {
		words[i] = choice[random.IntN(len(choice))]
	}
	return words
}

// words splits plain text into words and Chinese characters.
func words(text string) (split []string) {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for field := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		if strings.ContainsFunc(field, isHan) {
			split = append(split, strings.Split(field, "")...)
		} else {
			split = append(split, field)
		}
	}
	return split
}

func length(text string) int { return len(words(text)) }

// Repairs mends the article by edits: figures are corrected, false and banned claims are cut, and
// what it then lacks is added at its end.
func Repairs(r *Request) []edit.Edit {
	edits, invented := r.checkFigures()
	forbidden := slices.Clone(r.Rules.Banned)
	for _, c := range r.Cards {
		forbidden = append(forbidden, c.Wrong...)
	}
	text, _ := edit.Apply(r.Article, edits) // if they do not apply, the program will say so
	for _, s := range sentences(text) {
		isForbidden := slices.ContainsFunc(forbidden, func(phrase string) bool { return strings.Contains(s, phrase) })
		if isForbidden || slices.Contains(invented, s) {
			edits = append(edits, edit.Edit{Old: s})
			text = strings.Replace(text, s, "", 1)
		}
	}
	words := r.targetLength()
	if len(edits) == 0 {
		words = max(words, checks.Length(text)+1)
	}
	if more := r.missingParts(text, words); more != "" {
		end := strings.TrimRight(text, "\r\n")
		last := end[strings.LastIndex(strings.TrimRight(end, " \r\n"), "\n")+1:]
		edits = append(edits, edit.Edit{Old: last, New: last + "\n" + strings.TrimSuffix(more, "\n")})
	}
	return edits
}
