package figure

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

// claims describes the quantities of a text that claim something.
func claims(text string) string {
	var parts []string
	for _, q := range Read(text) {
		if q.Role != Claim {
			continue
		}
		part := q.Key
		if q.Value != nil {
			part = []string{"", "~", ">", "<"}[q.Hedge] + q.Value.RatString()
		}
		parts = append(parts, strings.TrimSpace(part+" "+q.UnitName()))
	}
	return strings.Join(parts, "; ")
}

func TestValuesAndUnits(t *testing.T) {
	for text, want := range map[string]string{
		"417 litres per minute, 25 km/h and 60 mph":        "417 l/min; 25 km/h; 60 mph/h",
		"$40 per seat a month, US$5, 7 EUR or £3/yr":       "40 $/month; 5 USD; 7 EUR; 3 GBP/year",
		"$0.02 per GB-month, and $.50":                     "1/50 $/GB/month; 1/2 $",
		"1,500 build minutes, 10 seats, a 30-day trial":    "1500 min; 10 seat; 30 day",
		"from -20°C to 55 °C, or 5-32℃":                    "-20 °C; 55 °C; 5 °C; 32 °C",
		"between 3 and 5 million users":                    "3000000 user; 5000000 user",
		"$5-10 a week, or 10-20%":                          "5 $/week; 10 $/week; 10 %; 20 %",
		"RM550, a CHF 20 fee, KSh 1,200, NZ$3 or 38p":      "550 MYR; 20 CHF; 1200 KES; 3 NZD; 38 cent",
		"₹1,40,000 is ₹1.4 lakh":                           "140000 INR; 140000 INR",
		"6月1日至20日, or 1 to 20 June":                        "06-01; 06-20; 06-01; 06-20",
		"12% for 250–499 and 20% for 60 square inches":     "12 %; 250; 499; 20 %; 60 in2",
		"押金60+租金2000=2060元":                                "60; 2000; 2060 CNY",
		"160 x 75 x 8 mm":                                  "160 mm; 75 mm; 8 mm",
		"about 33,000, over 400 and nearly $1.2 million":   "~33000; >400; <1200000 $",
		"thirty days, two and a half hours, twenty people": "30 day; 5/2 h; 20 person",
		"by a fifth, or two thirds":                        "1/5 fraction; 2/3 fraction",
		"in 2019, on 2 November 2026 at 3 pm":              "2019; 2026-11-02; 15:00",
		"Add 11 seats. Rated 4.5 by users.":                "11 seat; 9/2",
		"It is 3x faster and holds 2000 GB.":               "3 times; 2000 GB",
		"售价1.5万元，约三千美元，每人500多元":                            "15000 CNY; ~3000 USD; >500 CNY",
		"3至5万元，5到32摄氏度，零下10度":                              "30000 CNY; 50000 CNY; 5 °C; 32 °C; -10 度",
		"省两成，打八五折，三分之一，百分之三十":                              "20 %; 17/2 折; 1/3 fraction; 30 %",
		"40元/席位/月，七天，3个工作日，20个席位，一个半小时":                    "40 CNY/month; 7 day; 3 workday; 20 席位; 3/2 h",
		"评分为87，共36.4亿元，2025年":                              "87; 3640000000 CNY; 2025",
	} {
		if got := claims(text); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestWhatClaimsNothing(t *testing.T) {
	for _, text := range []string{
		"Call 911, or dial 020 7946 0000.", "Ring +44 20 7946 0000 or (555) 010-0199 or 1-800-555-0199.", "Text 555-0142.",
		"Use TLS 1.3 and HTTP/2 on port 443.", "Python 3.12 runs on Windows 11 and the iPhone 15.", "Version 2.1, v3 and 1.2.3.",
		"It needs version 2.1 or 2.2.", "Go to 192.168.0.1:8080.", "It meets ISO 9001, SOC 2 and COVID-19 rules.",
		"It has 5G, 4K, 3D, 2FA and 1080p.", "Step 3: see figure 2 and steps 4 and 5.", "On the 2nd try, or the 21st, pick No. 5 or #7.",
		"Write to 221 Baker Street, Suite 400, Springfield, IL 62704.", "Mail 42@example.com.", "A 404 error, or status 500.",
		"Support is 24/7, and it is a 50/50 call.", "Here are 7 tips.", "One day you will find one way or two.",
		"A third option is half done.", "Thanks a million: that is my two cents.", "3. Open it.", "(2) Close it.", "See note [12].",
		"第3步，第十二章，步骤4，图2。", "请拨打110，或致电400-010-0199，手机13800138001。", "地址是中山路88号3楼502室。",
		"升级到2.0版本，支持小米14和沪深300。", "千万别三天两头换，万一不行，十分麻烦。", "一五一十地说，一举两得，三心二意，七上八下。",
		"以下5个技巧和3点建议，周三见。", "一成不变，一年四季，十几个，两三天。", "提供7×24小时服务。", "同一天的票。", "Pick Ten Days, or the R740 server.",
	} {
		if got := claims(text); got != "" {
			t.Errorf("%q claims %s", text, got)
		}
	}
}

func TestAgrees(t *testing.T) {
	for source, c := range map[string]struct{ yes, no string }{
		"2 TB":                  {"2,000 GB|2048 GB|two terabytes|2", "2 GB|2,024 GB|2 seats|2%|3 TB"},
		"417 litres per minute": {"417 L/min|25,020 litres an hour|about 420 litres|over 400 litres", "420 litres|417 litres per hour|417 ml|about 430 litres|nearly 400 litres"},
		"$1,234,567":            {"about $1.2 million|约123万美元|USD 1234567", "$1.2 million|€1,234,567|about $1.3 million|1234567元"},
		"20%":                   {"两成|百分之二十|八折|by a fifth|20 percent", "三成|$20|20 days|2%|七折"},
		"85 km":                 {"53 miles|85,000 m|85公里", "85 miles|50 miles"},
		"-5 °C":                 {"零下5度|23 °F|minus 5 degrees", "5 °C|-5 °F"},
		"90 minutes":            {"1.5 hours|1 hour 30 minutes|一个半小时", "2 hours|90 seconds"},
		"2 years":               {"24 months|两年", "2 months|25 months"},
		"5 business days":       {"5个工作日|five working days", "5 days"},
		"under 45 kg":           {"45 kg|90斤", "under 50 kg"},
		"2026-11-02":            {"November 2026|11月2日|2026|2 Nov 2026", "2026-11-03|December 2026|2025"},
		"15000元":                {"1.5万元|¥15,000|一万五千元", "1.5亿元|$15,000|15万元"},
	} {
		for want, texts := range map[bool]string{true: c.yes, false: c.no} {
			for text := range strings.SplitSeq(texts, "|") {
				if got := Read(text)[0].Agrees(&Read(source)[0]); got != want {
					t.Errorf("%q agrees with %q: got %v", text, source, got)
				}
			}
		}
	}
}

func TestDecimalComma(t *testing.T) {
	const text = "1.234,5 kg, 2,5 Liter, 1,200 m, 12 000 km, am 25.12.2026, 1,2,3"
	if got, want := claims(WithDecimalPoint(text)), "2469/2 kg; 5/2 l; 6/5 m; 12000 km; 2026-12-25; 1; 2; 3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for language, want := range map[string]bool{"de": true, "pt_BR": true, "French": true, "de-CH": false, "en": false, "中文": false} {
		if HasDecimalComma(language) != want {
			t.Errorf("%s: want %v", language, want)
		}
	}
}

func TestRespeltFiguresReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, text := range []string{"$1,200.50", "417", "1.5万元", "三千元", "forty days", "12.50%", "2 million"} {
		for range 300 {
			q := Read(text)[0]
			value := big.NewRat(2+random.Int64N(1<<(1+random.IntN(24))), 1)
			written, ok := q.Respell(q.Text, value, Style{})
			if got := Read(strings.Replace(text, q.Text, written, 1)); !ok || len(got) != 1 || got[0].Value.Cmp(value) != 0 {
				t.Fatalf("%s as %s is %q, which reads as %v", text, value, written, got)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("about -$1,200.50/mo, 3-5万元, 2019-20, 八五折, a fifth of 1 hour 30 minutes, call +1 555 010 0199, .5%")
	f.Add("１．５ 万 半个月 三分之一 ½ 1/3 of 2 nov 2026 零下5℃ (USD per GB) 1.234,5")
	f.Fuzz(func(t *testing.T, text string) {
		if len(WithDecimalPoint(text)) != len(text) {
			t.Fatal("the offsets moved")
		}
		UnitsIn(text)
		header := ReadHeader(text)
		found := Read(text)
		for _, q := range found {
			if q.Start < 0 || q.Start > q.Offset || q.End < q.Offset+len(q.Text) || q.End > len(text) ||
				!strings.HasPrefix(text[q.Offset:], q.Text) || !q.Agrees(&q) {
				t.Fatalf("%+v is misplaced, or does not agree with itself", q)
			}
			under := header.Under(q)
			under.Agrees(&found[0])
			q.Respell(q.Text, big.NewRat(25, 2), Style{})
			if q.Kind == Date {
				RespellDate(q.Text, q.Key, q.Key)
			}
		}
	})
}
