package figure

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"batchwright/internal/text/chars"
)

var (
	aboutBefore = []string{"about", "around", "roughly", "approximately", "approx.", "approx", "some", "circa", "~", "≈",
		"close to", "an estimated", "rounded to", "rounds to", "约", "約", "约为", "约合", "约有", "约等于", "约是", "大概", "大致",
		"差不多", "接近", "etwa", "rund", "ca.", "environ", "unos"}
	overBefore = []string{"more than", "over", "above", "at least", "upwards of", "exceeds", "exceeding", "exceeded",
		">", "超过", "超過", "逾", "高于", "多于", "至少", "超"}
	underBefore = []string{"nearly", "almost", "under", "less than", "fewer than", "below", "<", "近", "不到", "不足", "低于",
		"少于"}
)

// readHedge reads the words by which a text says that a figure is rounded.
func (s quantityReader) readHedge(q *Quantity, from int) {
	start := q.Start
	if article := s.follows(start, "a"); article > 0 { // about a million
		start = article - 1
	}
	number := q.Offset + len(q.Text)
	clause := s.text[max(from, start-len(Clause(s.text, start))):max(from, start)]
	switch {
	case s.follows(start, "no more than", "not more than", "不超过", "不超過", "不低于", "不少于", "不高于") > 0:
	case s.follows(start, aboutBefore...) > 0, strings.Contains(clause, "大约"), strings.Contains(clause, "约需"),
		s.match(s.skipSpace(q.End), "左右", "上下", "or so", "(rounded", "rounded") > 0, s.match(q.End, ", rounded") > 0:
		q.Hedge = About
	case s.follows(start, overBefore...) > 0, s.match(number, "多", "个多", "余") > 0, s.match(q.End, "多", "还多", "以上", "出头") > 0,
		s.match(number, "+ ") > 0:
		q.Hedge = Over
	case s.follows(start, underBefore...) > 0:
		q.Hedge = Under
	}
}

var (
	spanLinks  = []string{"-", "--", "–", "—", "~", "～", "to", "至", "到"}
	rangeLinks = append([]string{"and", "or", "或", "、", "x", "×", "/", ","}, spanLinks...)
)

// join lets two neighbours share what is written only once: the unit of a range such as "5 to 32 °C", and the total
// of "1 hour 30 minutes".
func (s quantityReader) join(a, b *Quantity) {
	if a.End > b.Start || b.Start-a.End > len(" and ") {
		return
	}
	link := strings.Trim(s.text[a.End:b.Start], " ") // a line end parts two cells of a table, and joins nothing
	if slices.Contains(spanLinks, link) {
		s.joinDays(a, b)
	}
	if a.Value == nil || b.Value == nil {
		return
	}
	if a.Unit != nil && b.Unit != nil && (link == "" || link == "and" || link == "零") && a.Role != Label &&
		a.Unit.Dimension == b.Unit.Dimension && a.Unit.Size.Cmp(b.Unit.Size) > 0 && a.Per == nil {
		if larger := convert(a.Value, a.Unit, b.Unit); len(larger) > 0 {
			whole := *b
			whole.Value = new(big.Rat).Add(larger[0], b.Value)
			whole.Hedge = a.Hedge
			a.Whole = &whole
			b.Whole = &whole
		}
		return
	}
	if !slices.Contains(rangeLinks, link) || !s.isRange(a, b, link) {
		return
	}
	twoDigits := len(b.Text) == 2 && chars.IsDigit(rune(b.Text[0])) && chars.IsDigit(rune(b.Text[1])) && b.Value.IsInt()
	if a.Kind == Year && strings.ContainsAny(link, "-–/") && twoDigits && b.Unit == nil && b.Text > a.Key[2:] {
		b.Kind = Year // 2019-20
		b.Key = a.Key[:2] + b.Text
		b.Value = rat(b.Key)
		b.Noun = ""
	}
	if a.Kind == Year && b.Kind == Number && (b.Unit != nil || b.Noun != "") && b.Value.Cmp(a.Value) > 0 {
		a.Kind = Number
	}
	if a.Kind != Number || b.Kind != Number {
		return
	}
	if b.Hedge == Exact && a.Hedge == About && link != "and" && link != "," {
		b.Hedge = About
	}
	if a.Magnitude == one && b.Magnitude != one &&
		(a.Bare() || a.Unit.Measures(Money) && a.End == a.Offset+len(a.Text)) {
		if scaled := new(big.Rat).Mul(a.Value, b.Magnitude); scaled.Cmp(b.Value) < 0 { // 3 to 5 million
			if a.Unit != nil { // "from $1 to $5 million" may mean either
				asWritten := *a
				a.Whole = &asWritten
			}
			a.Value = scaled
			a.Magnitude = b.Magnitude
			a.Step = new(big.Rat).Mul(a.Step, b.Magnitude)
		}
	}
	switch {
	case a.Bare() && a.Per == nil:
		a.Unit = b.Unit
		a.Noun = b.Noun
		if a.Role == Possible && a.Unit != nil {
			a.Role = b.Role
		}
	case b.Bare() && a.Unit.Measures(Money) && a.Per == nil && link != "and" && link != "," && link != "or": // $5-10
		b.Unit = a.Unit
	}
	if a.Per == nil && a.Unit.Is(b.Unit) && link != "and" && link != "," && link != "or" {
		a.Per = b.Per
		a.PerUnit = b.PerUnit
	}
}

// isRange reports whether a link joins two numbers of one kind, and is neither a sum nor the start of a new clause.
func (s quantityReader) isRange(a, b *Quantity, link string) bool {
	switch link {
	case "x", "×": // 160 × 75 mm
		return b.Unit.Measures("length") || b.Unit.Measures("pixels")
	case "/": // 8/12 GB
		return b.Unit.Measures("data") && s.text[a.End] == '/'
	case ",": // 5, 10 or 20 GB
		return !s.followsName(a) && b.End == b.Offset+len(b.Text) && b.Start == b.Offset && !b.Unit.Measures(Share) && a.Kind == b.Kind
	case "and":
		return s.follows(a.Start, "between", ",") > 0 || a.InWords() == b.InWords() && !s.followsName(a) &&
			a.Kind == b.Kind && a.Value.Cmp(b.Value) < 0 && b.Start == b.Offset && !strings.ContainsAny(b.Text, "$€£¥")
	}
	return !s.followsName(a) || link != "or" && s.text[a.End] != ' '
}

// joinDays makes a date of a day that shares its month with its neighbour: 6月1日至20日, or "1 to 20 June".
func (s quantityReader) joinDays(a, b *Quantity) {
	date, day := a, b
	if b.Kind == Date && chars.IsDigit(rune(b.Text[0])) && !chars.IsCJK(chars.Last(b.Text)) {
		date, day = b, a
	}
	isDay := day.Bare() || day.Kind == Number && s.match(day.Offset+len(day.Text), "日") > 0
	if date.Kind != Date || len(date.Key) == len("2006-01") || !isDay || len(day.Key) > 2 || day.Value.Sign() <= 0 {
		return
	}
	month := date.Key[:len(date.Key)-2]
	key := fmt.Sprintf("%s%02s", month, day.Key)
	if key <= month+"31" && (key > date.Key) == (day == b) {
		*day = Quantity{Figure: Figure{day.Text, key, day.Offset}, Start: day.Start, End: day.End, Kind: Date}
	}
}
