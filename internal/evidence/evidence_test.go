package evidence

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// sourcesOf makes one card. A fact's context stands before ">>", and its ID is its number.
func sourcesOf(facts ...string) Sources {
	list := make([]Fact, len(facts))
	for i, text := range facts {
		list[i] = Fact{ID: fmt.Sprint("f", i+1), Card: "card", Text: text}
		if context, rest, found := strings.Cut(text, ">>"); found {
			list[i].Context = context
			list[i].Text = rest
		}
	}
	return Sources{Facts: []*Facts{NewFacts(list)}}
}

func accountOf(t testing.TB, text string) Account {
	t.Helper()
	var account Account
	if err := json.Unmarshal([]byte(text), &account); err != nil {
		t.Fatal(err)
	}
	return account
}

// summary lists leftover figures, with "?" after those about which the reviewer is asked.
func summary(figures []Figure) string {
	var parts []string
	for _, f := range figures {
		if f.Incomplete {
			f.Text += "?"
		}
		parts = append(parts, f.Text)
	}
	return strings.Join(parts, "; ")
}

var storage = sourcesOf(
	"The Team plan costs $40 per seat per month.",
	"The Basic plan costs $12 a month.",
	"Each workspace has 2 TB of storage.",
	"Extra storage costs $0.02 per GB a month.",
	"Paying for a year in advance takes 20% off.",
	"Measured flow at the outlet: 417 litres per minute.",
	"A workspace holds up to 50 projects.",
	"The service has 33,333 customers.",
	"Setting up costs $90.",
)

func TestCheck(t *testing.T) {
	for _, c := range []struct{ text, account, want string }{
		{"Team costs $40 a month.", `"evidence":[{"s":1,"facts":[1]}]`, ""},
		{"Team costs $40 a month.", `"evidence":[]`, "$40 a month?"},
		{"Team costs $40 a month.", `"evidence":[{"s":1,"facts":[3]}]`, "$40 a month?"},
		{"Team costs $45 a month.", `"evidence":[{"s":1,"facts":[1]}]`, "$45 a month"},
		{"Team costs $0 a month, with no contract.", `"evidence":[{"s":1,"facts":[1]}]`, "$0 a month"},
		{"Team costs €40 a month.", `"evidence":[{"s":1,"facts":[1]}]`, "€40 a month"},
		{"Team costs $40 a year.", `"evidence":[{"s":1,"facts":[1]}]`, "$40 a year"},
		{"Setting up costs $90 a month.", `"evidence":[{"s":1,"facts":[9]}]`, "$90 a month"},
		{"The annual price is $40.", `"evidence":[{"s":1,"facts":[1]}]`, "$40"},
		{"The pump moves 5417 litres per minute.", `"evidence":[{"s":1,"facts":[6]}]`, "5417 litres per minute"},
		{"The pump moves 417 gallons per minute.", `"evidence":[{"s":1,"facts":[6]}]`, "417 gallons per minute"},
		{"The pump moves 417 litres per hour.", `"evidence":[{"s":1,"facts":[6]}]`, "417 litres per hour"},
		{"You get 2,000 GB, or 2,048 GB.", `"evidence":[{"s":1,"facts":[3]}]`, ""},
		{"You get 2 GB.", `"evidence":[{"s":1,"facts":[3]}]`, "2 GB"},
		{"It has about 33,000 customers.", `"evidence":[{"s":1,"facts":[8]}]`, ""},
		{"It has 33,000 customers.", `"evidence":[{"s":1,"facts":[8]}]`, "33,000 customers"},
		{"It has about 35,000 customers.", `"evidence":[{"s":1,"facts":[8]}]`, "35,000 customers"},
		{"It holds 50 customers.", `"evidence":[{"s":1,"facts":[7]}]`, "50 customers"},
		{"# Team for $45\n\nText.", `"evidence":[{"s":1,"facts":[1]}]`, "$45"},
		{"---\ndescription: Team for $45\nweight: 10\ndate: 2026-01-02\n---\nText.", `"evidence":[{"s":1,"facts":[1]}]`, "$45"},
		{"| Plan | Price (USD a month) |\n|-|-|\n| Team | 40 |\n| Basic | 13 |",
			`"evidence":[{"s":2,"facts":[1]},{"s":3,"facts":[2]}]`, "13"},
		{"| Plan | Storage (GB) |\n|-|-|\n| Team | 2 |", `"evidence":[{"s":2,"facts":[3]}]`, "2"},

		// Sums.
		{"A seat costs $480 a year.", `"evidence":[{"s":1,"facts":[1],"sums":["40*12=480"]}]`, ""},
		{"Over 12 months a seat costs $480.", `"evidence":[{"s":1,"facts":[1],"sums":["40*12=480"]}]`, ""},
		{"A seat costs $490 a year.", `"evidence":[{"s":1,"facts":[1],"sums":["40*12=490"]}]`, "$490 a year"},
		{"A seat costs $480 a month.", `"evidence":[{"s":1,"facts":[1],"sums":["40*12=480"]}]`, "$480 a month"},
		{"A seat costs $52 a month.", `"evidence":[{"s":1,"facts":[1],"sums":["40+12=52"]}]`, "$52 a month"},
		{"Team costs $52 a month.", `"evidence":[{"s":1,"facts":[1,2],"sums":["40+12=52"]}]`, "$52 a month"},
		{"Together they cost $52 a month.", `"evidence":[{"s":1,"facts":[1,2],"sums":["40+12=52"]}]`, ""},
		{"Together they cost $52 a month.", `"evidence":[{"s":1,"facts":[1],"sums":["40+12=52"]}]`, "$52 a month?"},
		{"Team costs $45 a month.", `"evidence":[{"s":1,"facts":[1],"sums":["40+5=45"]}]`, "$45 a month"},
		{"Team costs $45 a month.", `"evidence":[{"s":1,"facts":[1],"sums":["45*1=45"]}]`, "$45 a month"},
		{"The pump moves 834 litres per minute.", `"evidence":[{"s":1,"facts":[6],"sums":["417+417=834"]}]`, "834 litres per minute"},
		{"The pump moves 834 litres per minute. Yes, 834 litres per minute.",
			`"evidence":[{"s":1,"facts":[6],"sums":["417*2=834"]}]`, "834 litres per minute; 834 litres per minute"},
		{"It moves 420 litres per minute. That is 420 litres per minute in all.",
			`"evidence":[{"s":2,"facts":[6],"sums":["417+3=420"]}]`, "420 litres per minute; 420 litres per minute"},
		{"| Storage | Speed |\n|-|-|\n| 2 PB | 2,000 GB |", `"evidence":[{"s":2,"facts":[3]}]`, "2 PB"},
		{"Suppose that you fill its 2 GB.", `"evidence":[{"s":1,"facts":[3]}],"supposed":["2 GB"]`, "2 GB"},
		{"So 3 × $40 = €120.", `"evidence":[{"s":1,"facts":[1]}]`, "€120"},
		{"So 3 × $45 = $135.", `"evidence":[{"s":1,"facts":[1]}]`, "$45; $135"},
		{"So 3 × $40 = $120.", `"evidence":[{"s":1,"facts":[1]}]`, ""},
		{"Team costs $28 more each month ($40 − $12).", `"evidence":[{"s":1,"facts":[1,2]}]`, ""},
		{"Two pumps move 834 litres per minute.", `"evidence":[{"s":1,"facts":[6],"sums":["417*2=834"]}]`, ""},
		{"In an hour it moves 25,020 litres.", `"evidence":[{"s":1,"facts":[6],"sums":["417*60=25020"]}]`, ""},
		{"The two plans average $26 a month.", `"evidence":[{"s":1,"facts":[1,2],"sums":["(40+12)/2"]}]`, ""},
		{"Paid yearly, a seat costs $384.", `"evidence":[{"s":1,"facts":[1,5],"sums":["40*12=480","480*0.8=384"]}]`, ""},
		{"Basic is 70% cheaper.", `"evidence":[{"s":1,"facts":[1,2],"sums":["(40-12)/40*100=70"]}]`, ""},
		{"A seat costs $40 × 12 = $480 a year.", `"evidence":[{"s":1,"facts":[1]}]`, ""},
		{"A seat costs $480 a year ($40 × 12).", `"evidence":[{"s":1,"facts":[1]}]`, ""},
		{"Suppose 10 seats: 10 × $40 = $450.", `"evidence":[{"s":1,"facts":[1]}],"supposed":["10 seats","$450"]`, "$450"},
		{"# $480 a year\n\nA seat costs $480 a year.", `"evidence":[{"s":2,"facts":[1],"sums":["40*12=480"]}]`, ""},
		{"Suppose you have 10 seats. They cost $400 a month.", `"evidence":[{"s":2,"facts":[1]}],"supposed":["10 seats"]`, "$400 a month?"},
		{"Suppose you have 10 seats. Those 10 seats cost $400 a month, or $4,800 a year.",
			`"evidence":[{"s":2,"facts":[1],"sums":["10*40=400","400*12=4800"]}],"supposed":["10 seats"]`, ""},
		{"For example, 1 TB more costs $20 a month.", `"evidence":[{"s":1,"facts":[4],"sums":["1000*0.02=20"]}],"supposed":["1 TB"]`, ""},

		{"That comes to $480.", `"evidence":[{"s":1,"facts":[1],"sums":["40*12=480"]}]`, ""},
		{"So 40 times 12 equals 480.", `"evidence":[{"s":1,"facts":[1]}]`, ""},
		{"So 40 + 12 = 417.", `"evidence":[{"s":1,"facts":[1,2,6]}]`, "417"},
		{"Half of the flow is 208.5 litres per minute.", `"evidence":[{"s":1,"facts":[6],"sums":["417/2"]}]`, ""},
		{"1 TB is 1,024 GB, so you get 2,048 GB.", `"evidence":[{"s":1,"facts":[3]}]`, ""},
		{"A year costs $40.", `"evidence":[{"s":1,"facts":[1]}]`, "$40"},
		{"一小时能抽 417 升。", `"evidence":[{"s":1,"facts":[6]}]`, "417 升"},

		// Supposed and general.
		{"Suppose you have 10 seats.", `"evidence":[]`, "10 seats?"},
		{"The plan includes 10 seats.", `"evidence":[],"supposed":["10 seats"]`, "10 seats"},
		{"Suppose you have 10 seats. The plan includes 10 seats.", `"evidence":[],"supposed":["10 seats"]`, "10 seats"},
		{"For example, the Team plan costs $45.", `"evidence":[{"s":1,"facts":[1]}],"supposed":["$45"]`, "$45"},
		{"Wait 10 minutes.", `"evidence":[],"general":["10 minutes"]`, ""},
		{"Wait 10 minutes.", `"evidence":[]`, "10 minutes?"},
		{"A coffee costs £3.", `"evidence":[],"general":["£3"]`, "£3"},
		{"A bath holds 150 litres.", `"evidence":[],"general":["150 litres"]`, "150 litres"},
		{"The pump moves 417 gallons per minute.", `"evidence":[],"general":["417 gallons"]`, "417 gallons per minute"},
		{"Call 911, use TLS 1.3, and go to step 4 on the 2nd page.\n\n```\nsleep 99\n```\n\nRun `seq 7`.", `"evidence":[]`, ""},

		// Chinese.
		{"团队版每月 40 美元，全年 480 美元。", `"evidence":[{"s":1,"facts":[1],"sums":["40*12=480"]}]`, ""},
		{"团队版每年 40 美元。", `"evidence":[{"s":1,"facts":[1]}]`, "40 美元"},
		{"团队版每月 40 元。", `"evidence":[{"s":1,"facts":[1]}]`, "40 元"},
		{"年付省两成，相当于八折。", `"evidence":[{"s":1,"facts":[5]}]`, ""},
		{"年付省三成。", `"evidence":[{"s":1,"facts":[5]}]`, "三成"},
		{"客户约 3.3 万家，也就是三万多家。", `"evidence":[{"s":1,"facts":[8]}]`, ""},
		{"假设你有 10 个席位，每月就是 400 美元。", `"evidence":[{"s":1,"facts":[1],"sums":["10*40=400"]}],"supposed":["10个席位"]`, ""},
	} {
		result := Check(storage, c.text, c.text, accountOf(t, "{"+c.account+"}"), nil)
		if got := summary(result.Leftover); got != c.want || result.Malformed != nil {
			t.Errorf("%q with %s:\ngot %q, want %q\n%v %v", c.text, c.account, got, c.want, result.Leftover, result.Malformed)
		}
	}
}

func TestMark(t *testing.T) {
	const text = "---\ndescription: >\n  Short.\nprice: $5\nweight: 3\n---\n# Title\n\nOne. Two\nlines.\n\n- 好。再来。\n\n| a |\n|-|\n| 1 |\n"
	const want = "---\ndescription: >\n  [S1] Short.\nprice: [S2] $5\nweight: 3\n---\n# [S3] Title\n\n[S4] One. [S5] Two\nlines.\n\n" +
		"- [S6] 好。[S7] 再来。\n\n[S8] | a |\n|-|\n[S9] | 1 |\n"
	if got := Mark(text); got != want || Unmark(got) != text {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCorrect(t *testing.T) {
	for _, c := range []struct{ old, new, text, sums, want string }{
		{"It moves 417 litres.", "It moves 1471 litres.", "It moves **417** litres.", "", "It moves **1471** litres."},
		{"A seat is $40 a month.", "A seat is $45 a month.", "A seat is $40 a month, or $480 a year.", `"40*12=480"`,
			"A seat is $45 a month, or $540 a year."},
		{"A seat is $40 a month.", "A seat is $95.50 a month.", "For example, 30 seats are 30 × $40 = $1,200 a month, or $14,400 a year.",
			`"1200*12"`, "For example, 30 seats are 30 × $95.50 = $2,865 a month, or $34,380 a year."},
		{"It has 2 TB.", "It has 3 TB.", "It has 2,048 GB, or two terabytes.", "", "It has 3,072 GB, or three terabytes."},
		{"限额为 15000 元。", "限额为 28000 元。", "限额是 1.5 万元，即一万五千元。", "", "限额是 2.8 万元，即两万八千元。"},
		{"It has 33,333 users.", "It has 41,700 users.", "It has about 33,000 users, so over 30,000.", "", "It has about 42,000 users, so over 40,000."},
		{"优惠 20%。", "优惠 30%。", "能省两成，也就是八折。", "", "能省三成，也就是七折。"},
		{"It ends on 2026-11-02.", "It ends on 2026-12-23.", "It ends on November 2nd, 2026.", "", "It ends on December 23rd, 2026."},
		{"Both are 5 kg and 5 kg.", "Both are 5 kg and 6 kg.", "One is 5 kg.", "", "One is 5 kg."},
	} {
		account := accountOf(t, `{"evidence":[{"s":1,"facts":[1],"sums":[`+c.sums+`]}],"supposed":["30 seats"]}`)
		first := Check(sourcesOf(c.old), c.text, c.text, account, nil)
		if len(first.Leftover) > 0 {
			t.Errorf("%q: %v", c.text, first.Leftover)
		}
		fact := Fact{ID: "new", Text: c.new}
		sources := Sources{Facts: []*Facts{NewFacts([]Fact{fact})}}
		got, record, changed := Correct(sources, c.text, first.Record, []Correction{{Old: Fact{ID: "f1", Text: c.old}, New: fact}})
		if got != c.want || (len(changed) == 1) != (c.want != c.text) || !slices.Equal(record.Cites(), []string{"new"}) {
			t.Errorf("got %q, want %q; changed %v, cites %v", got, c.want, changed, record.Cites())
		}
		if left := Check(sources, got, got, Account{}, record).Leftover; len(left) > 0 {
			t.Errorf("%q needs a new account: %v", got, left)
		}
	}
}

func TestCorrectMakesNoFractionOfACount(t *testing.T) {
	const text = "The pass pays off after 10 visits. One more: 11 × $198 = $2,178."
	account := accountOf(t, `{"evidence":[{"s":1,"facts":[1,2],"sums":["1980/198=10"]},{"s":2,"facts":[1],"sums":["10+1=11"]}]}`)
	before := sourcesOf("A visit is $198.", "A pass is $1,980.")
	after := sourcesOf("A visit is $218.", "A pass is $1,980.")
	record := Check(before, text, text, account, nil).Record
	got, _, _ := Correct(after, text, record, []Correction{{Old: before.Facts[0].list[0], New: after.Facts[0].list[0]}})
	if !strings.Contains(got, "11 × $218") {
		t.Errorf("got %q", got)
	}
}

func TestCorrectLeavesADoubtfulResultOver(t *testing.T) {
	const text = "Suppose your budget is $500 a month, which buys 12 seats."
	account := accountOf(t, `{"evidence":[{"s":1,"facts":[1],"sums":["500/40=12.5"]}],"supposed":["$500"]}`)
	before, after := sourcesOf("A seat is $40 a month."), sourcesOf("A seat is $60 a month.")
	record := Check(before, text, text, account, nil).Record
	got, record, _ := Correct(after, text, record, []Correction{{Old: before.Facts[0].list[0], New: after.Facts[0].list[0]}})
	if left := Check(after, got, got, Account{}, record).Leftover; got != text || len(left) != 1 || left[0].Key != "12" {
		t.Errorf("got %q, with %v left over", got, left)
	}
}

func TestAPersonsEdits(t *testing.T) {
	const text = "Team costs $40 a month, or $480 a year. Water boils at 100 °C.\n"
	account := accountOf(t, `{"evidence":[{"s":1,"facts":[1],"sums":["40*12"]}],"general":["100 °C"]}`)
	record := Check(storage, text, text, account, nil).Record
	for edited, want := range map[string]string{
		text + "\nThank you for reading.":                                       "",
		"Team costs $40 a\nmonth, or $480 a year.\n\nWater boils at 100 °C.":    "",
		"For $40 a month ($480 a year) you get Team. At 100 °C, water boils.":   "",
		text + "\nYou get 2 TB. Wait 10 minutes. Suppose you have 7 seats.":     "",
		text + "\nIt lifts water by 74 metres.":                                 "74 metres",
		text + "\nThe motor runs at 100 °C.":                                    "100 °C",
		"Team costs $45 a month, or $480 a year. Water boils at 100 °C.":        "$45 a month",
		text + "\nBasic costs $12 × 12 = $144 a year, and $12 + $40 = $53 too.": "$53",
	} {
		if got := summary(Unaccounted(storage, edited, record, "")); got != want {
			t.Errorf("%q: got %q, want %q", edited, got, want)
		}
		if left := Unaccounted(storage, edited, Accept(storage, edited, record), ""); len(left) > 0 {
			t.Errorf("%q: %v after a person accepted it", edited, left)
		}
	}
}
