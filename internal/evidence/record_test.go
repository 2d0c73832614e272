package evidence

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"batchwright/internal/text/prose"
)

func throughJSON(t testing.TB, record *Record) *Record {
	t.Helper()
	data, err := json.Marshal(record)
	if err != nil {
		t.Fatal(err)
	}
	var read *Record
	if err := json.Unmarshal(data, &read); err != nil {
		t.Fatal(err)
	}
	if again, err := json.Marshal(read); err != nil || string(again) != string(data) {
		t.Fatalf("%s was read as %s: %v", data, again, err)
	}
	return read
}

func TestRecordIsShortAndStable(t *testing.T) {
	const text = "Team costs $40 a month, or $480 a year. Thanks. Wait 10 minutes.\n"
	const want = `{"facts":["f1"],"sentences":["2b1fb4a4 g10~min","acc3d648 #0 =40*12=480 f40 s480~$/year"]}`
	account := accountOf(t, `{"evidence":[{"s":1,"facts":[1],"sums":["40 × 12"]}],"general":["10 minutes"]}`)
	for _, layout := range []string{text, "Team costs **$40** a\r\nmonth, or $480 a year.\r\n\r\n- Thanks.\r\n- Wait 10 minutes."} {
		record := Check(storage, layout, layout, account, nil).Record
		if got, err := json.Marshal(record); err != nil || string(got) != want {
			t.Errorf("got %s, %v", got, err)
		}
		withKey := func(key string) int { return record.count(func(f recordedFigure) bool { return f.key == key }) }
		general := record.count(func(f recordedFigure) bool { return f.how == General })
		if !slices.Equal(record.Cites(), []string{"f1"}) || withKey("480") == 0 || withKey("12") > 0 || general != 1 {
			t.Errorf("it cites %v", record.Cites())
		}
	}
	for _, bad := range []string{`{"sentences":["a #0"]}`, `{"sentences":["a ?1"]}`, `[]`} {
		if json.Unmarshal([]byte(bad), new(Record)) == nil {
			t.Errorf("%s was read", bad)
		}
	}
}

func TestAccountsAreReadTolerantly(t *testing.T) {
	want := Account{Evidence: Claims{{S: 4, Facts: []int{2}, Sums: []string{"1+1"}}}, Supposed: Texts{"10"}}
	for _, text := range []string{
		`{"evidence":[{"s":4,"facts":[2],"sums":["1+1"]}],"supposed":["10"]}`,
		`{"evidence":[{"s":"S4","facts":["[F2]"],"sums":"1+1"}],"supposed":[10],"general":null}`,
		`{"evidence":"[{\"s\":\"4\",\"facts\":2,\"sums\":[\"1+1\"]}]","supposed":"[\"10\"]"}`,
	} {
		if got := accountOf(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", text, got)
		}
	}
	for text, idle := range map[string]bool{`{}`: true, `{"evidence":null}`: true, `{"evidence":[]}`: false, `{"evidence":"[]"}`: false} {
		if got := accountOf(t, text).Evidence == nil; got != idle {
			t.Errorf("%s: no evidence is %v", text, got)
		}
	}
	for _, bad := range []string{`{"evidence":[4]}`, `{"evidence":[{"facts":[1]}]}`, `{"evidence":"all fine"}`, `{"evidence":[{"s":1,"facts":["x"]}]}`} {
		if json.Unmarshal([]byte(bad), new(Account)) == nil {
			t.Errorf("%s was read", bad)
		}
	}
	for _, claim := range []Claim{{S: 0}, {S: 2}, {S: 1, Facts: []int{0}}, {S: 1, Facts: []int{10}}} {
		if Check(storage, "One.", "One. Two.", Account{Evidence: Claims{claim}}, nil).Malformed == nil {
			t.Errorf("%+v is not malformed", claim)
		}
	}
}

func TestTheAccountFollowsEdits(t *testing.T) {
	const shown = "Hello. Team costs $45 a month. You get 2 TB. Goodbye."
	account := accountOf(t, `{"evidence":[{"s":2,"facts":[1]},{"s":3,"facts":[3]}]}`)
	for edited, want := range map[string]string{
		"Team costs $40 a month. You get 2 TB. Goodbye.":                               "",
		"Hello. Hi. Team is good. It costs $40 a month. You get 2 TB. Goodbye.":        "",
		"Hello. Team costs $40 a month, and you get 2 TB.":                             "",
		"Hello. Team costs $45 a month. You get 2 TB. That is 2,000 GB. Goodbye.":      "$45 a month",
		"Hello. Team costs $40 a month. You get 2 TB. Goodbye, and pay $7 on the way.": "$7 added",
	} {
		left := Check(storage, shown, edited, account, nil).Leftover
		got := summary(left)
		if len(left) > 0 && left[0].Added {
			got += " added"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", edited, got, want)
		}
	}
}

func TestAFollowUpGivesOnlyWhatWasMissing(t *testing.T) {
	const text = "You get 2 TB. Suppose you have 10 seats. They cost $400 a month."
	first := Check(storage, text, text, accountOf(t, `{"evidence":[{"s":1,"facts":[3]},{"s":3,"facts":[1],"sums":["10*40"]}]}`), nil)
	if got := summary(first.Leftover); got != "10 seats?; $400 a month?" {
		t.Fatalf("got %q", got)
	}
	second := Check(storage, text, text, accountOf(t, `{"evidence":[],"supposed":["10 seats"]}`), first.Record)
	if len(second.Leftover) > 0 {
		t.Errorf("got %v", second.Leftover)
	}
	changed := sourcesOf("The Team plan costs $45 per seat per month.", "Other.", "Each workspace has 2 TB of storage.")
	if got := summary(Check(changed, text, text, Account{}, second.Record).Leftover); got != "$400 a month" {
		t.Errorf("after the price changed: got %q", got)
	}
}

func TestAnAcceptanceLasts(t *testing.T) {
	const text = "It lifts water by 74 metres. Thanks."
	record := throughJSON(t, Accept(storage, text, nil))
	facts := slices.Clone(storage.Facts[0].list)
	slices.Reverse(facts)
	reordered := Sources{Facts: []*Facts{NewFacts(facts)}}
	for name, c := range map[string]struct {
		left []Figure
		want int
	}{
		"through a review":        {Check(storage, text, text, Account{}, record).Leftover, 0},
		"through a match":         {Match(storage, text, record).Leftover, 0},
		"through other edits":     {Unaccounted(reordered, "Hello. It lifts water\nby 74 metres.", record, ""), 0},
		"until its sentence goes": {Unaccounted(storage, "It lifts oil by 74 metres.", record, ""), 1},
		"until a fact changes":    {Unaccounted(sourcesOf("It lifts 60 metres."), text, record, ""), 1},
	} {
		if len(c.left) != c.want {
			t.Errorf("%s: got %v", name, c.left)
		}
	}
}

func TestWhatNeedsNoAccount(t *testing.T) {
	const text = "---\ntitle: Save 70% today\n---\nIt lifts 74 metres."
	for name, c := range map[string]struct {
		change func(*Sources)
		want   string
	}{
		"nothing":      {func(*Sources) {}, "70%; 74 metres"},
		"untraced":     {func(s *Sources) { s.Untraced = true }, ""},
		"program keys": {func(s *Sources) { s.ProgramKeys = []string{"Title"} }, "74 metres"},
		"the brief":    {func(s *Sources) { s.Given = []string{"Say that it lifts **74 m**."} }, "70%"},
		"other units":  {func(s *Sources) { s.Given = []string{"Write 74 words, or 70, on 74 feet."} }, "70%; 74 metres"},
		"a waiver": {func(s *Sources) {
			s.Waived = func(text string) func(prose.Span) bool {
				return func(at prose.Span) bool { return at.Of(text) == "74" }
			}
		}, "70%"},
	} {
		sources := storage
		c.change(&sources)
		if got := summary(Match(sources, text, nil).Leftover); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if got := summary(Unaccounted(storage, text+" It weighs 9 kg.", nil, text)); got != "9 kg" {
		t.Errorf("with no record: got %q", got)
	}
}

func TestFactsInContext(t *testing.T) {
	for _, c := range []struct{ fact, language, right, wrong string }{
		{"Prices in USD>>Team: 40", "", "Team costs $40.", "Team has 40 GB."},
		{"The 2 TB plan>>It has backups.", "", "The 2 TB plan has backups.", "The 3 TB plan has backups."},
		{" | Weight (kg) | Seats>>Pro | 31 | 5", "", "It weighs 31 kg and has 5 seats.", "It weighs 5 kg."},
		{"Plan | Build minutes a month>>Free | 1,500", "", "You get 1,500 minutes a month.", "You get 1,500 minutes a day."},
		{"型号 | 售价（万元）>>甲 | 1.5", "", "售价 15000 元。", "售价 1.5 元。"},
		{"price (EUR): 40", "", "It costs €40.", "It costs $40."},
		{"The box holds 3 adapters.", "", "The box holds three adapters.", "The box holds four adapters."},
		{"The tank holds 2.5 litres, and 1,200 fit in the hall.", "de", "Der Tank fasst 2,5 Liter, 1.200 passen hinein.", "Der Tank fasst 2.500 Liter."},
		{"Durchfluss: 1.200 Liter", "de", "Es sind 1200 Liter.", "Es sind 1,200 Liter."},
	} {
		sources := sourcesOf(c.fact)
		sources.Language = c.language
		account := Account{Evidence: Claims{{S: 1, Facts: []int{1}}}}
		if left := Check(sources, c.right, c.right, account, nil).Leftover; len(left) > 0 {
			t.Errorf("%q: %v", c.right, left)
		}
		result := Check(sources, c.wrong, c.wrong, account, nil)
		if wrong := slices.DeleteFunc(result.Leftover, func(f Figure) bool { return f.Incomplete }); len(wrong) != 1 {
			t.Errorf("%q: got %v", c.wrong, result.Leftover)
		}
	}
}

func (r *Record) count(matches func(recordedFigure) bool) (n int) {
	for _, e := range r.entries {
		for _, f := range e.figures {
			if matches(f) {
				n++
			}
		}
	}
	return n
}
