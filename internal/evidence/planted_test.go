package evidence

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"batchwright/internal/text/chars"
	"batchwright/internal/text/figure"
)

// A sample is a sound article with its card and an honest account. Its file has the facts, the article and the lists
// of the account. Each sentence ends in braces, which hold the numbers of its facts and then its sums.
type sample struct {
	name    string
	sources Sources
	text    string
	account Account
	record  *Record
	figures []Figure
	numbers []float64
}

func readSamples(t testing.TB) (samples []sample) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("no samples", err)
	}
	braces := regexp.MustCompile(` \{(.*)\}\n`)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		parts := strings.Split(strings.ReplaceAll(string(data), "\r", ""), "\n====\n")
		facts := strings.Split(parts[0], "\n")
		for i := range facts {
			facts[i] = strings.ReplaceAll(facts[i], `\n`, "\n")
		}
		s := sample{name: path, sources: sourcesOf(facts...), text: braces.ReplaceAllString(parts[1]+"\n", "\n")}
		for i, match := range braces.FindAllStringSubmatch(parts[1]+"\n", -1) {
			fields := strings.Split(match[1], ";")
			claim := accountOf(t, fmt.Sprintf(`{"evidence":[{"s":%d,"facts":%q}]}`, i+1, fields[0])).Evidence[0]
			claim.Sums = fields[1:]
			s.account.Evidence = append(s.account.Evidence, claim)
		}
		supposed, general, _ := strings.Cut(parts[2], "\n")
		s.account.Supposed = Texts{supposed}
		s.account.General = Texts{general}
		result := Check(s.sources, s.text, s.text, s.account, nil)
		if result.Malformed != nil || len(result.Leftover) > 0 {
			t.Fatalf("%s does not get through: %v %q", path, result.Malformed, result.Leftover)
		}
		s.record = result.Record
		s.list(s.record)
		samples = append(samples, s)
	}
	return samples
}

func TestSoundArticlesGetThrough(t *testing.T) {
	for _, s := range readSamples(t) {
		stored := throughJSON(t, s.record)
		if data, err := stored.MarshalJSON(); err != nil || len(data) > 1000 {
			t.Errorf("%s has a record of %d bytes: %v", s.name, len(data), err)
		}
		if again := Check(s.sources, s.text, s.text, Account{}, stored); len(again.Leftover) > 0 {
			t.Errorf("%s needs its account again: %q", s.name, again.Leftover)
		}
		for _, sentence := range Explain(s.sources, s.text, stored) {
			if i := slices.IndexFunc(sentence.Figures, func(f Figure) bool { return f.How == None }); i >= 0 {
				t.Errorf("%s does not explain %v", s.name, sentence.Figures[i])
			}
		}
	}
}

// A plant is a sample with one wrong figure in it.
type plant struct {
	sample
	figure Figure // the right one
	right  float64
	wrong  string
	number float64
	sum    string // that comes to the wrong number, if one was made up for it
}

var otherUnits = [][2]string{{"a month", "a year"}, {"a year", "a month"}, {"each month", "each week"}, {"$", "€"}, {"€", "£"},
	{" GB", " MB"}, {" TB", " GB"}, {"Mbps", "Gbps"}, {"business days", "weeks"}, {"days", "hours"}, {"km/h", "mph"},
	{"km", "miles"}, {"kg", "lb"}, {"°C", "°F"}, {"Wh", "kWh"}, {" W", " kW"}, {"hours", "minutes"}, {"bar", "psi"},
	{"years", "months"}, {"months", "weeks"}, {"seats", "projects"}, {"万元", "亿元"}, {"亿元", "万元"}, {"元", "美元"},
	{"小时", "分钟"}, {"个工作日", "个月"}, {"厘米", "毫米"}, {"公斤", "斤"}, {"瓦", "千瓦"}, {"升", "毫升"}, {"周", "天"},
	{"平方米", "平方英尺"}, {" 年", " 个月"}}

// A planter makes wrong articles at random.
type planter struct {
	*rand.Rand
	samples []sample
}

// list notes the sample's figures in digits that rest on a fact or a sum, and all the numbers that a sum may use.
func (s *sample) list(record *Record) {
	for _, sentence := range Explain(s.sources, s.text, record) {
		for _, f := range sentence.Figures {
			start, end := figure.Digits(s.text[f.Start:f.End])
			if end == 0 || strings.ContainsAny(f.Key, "-:") {
				continue
			}
			f.End = f.Start + end
			f.Start += start
			s.numbers = append(s.numbers, figureSize(s.text[f.Start:f.End]))
			if f.How == OnFact || f.How == BySum {
				s.figures = append(s.figures, f)
			}
		}
	}
}

func (s *sample) isOnCard(number float64) bool {
	return len(s.sources.cards(false)[0].bySize[number]) > 0
}

func (p planter) pick() plant {
	s := p.samples[p.IntN(len(p.samples))]
	f := s.figures[p.IntN(len(s.figures))]
	return plant{sample: s, figure: f, right: figureSize(s.text[f.Start:f.End])}
}

// withNumber plants a number, unless it could be the right one rounded, or is another figure of the article
// or its card. Only a reader can tell that a true figure stands in the wrong place.
func (pl plant) withNumber(number float64) (plant, bool) {
	pl.number = number
	digits := strconv.FormatFloat(number, 'f', -1, 64)
	pl.wrong = strings.Replace(pl.figure.Text, pl.text[pl.figure.Start:pl.figure.End], digits, 1)
	pl.text = pl.text[:pl.figure.Start] + digits + pl.text[pl.figure.End:]
	return pl, number > 0 && len(digits) < 9 && math.Abs(number-pl.right) > pl.right/8 && !slices.Contains(pl.numbers, number) && !pl.isOnCard(number)
}

func (p planter) wrongValue() (plant, bool) {
	pl := p.pick()
	scale := math.Pow10(1 - int(math.Log10(pl.right)))
	return pl.withNumber(math.Round(pl.right*(0.3+2*p.Float64())*scale) / scale)
}

func (p planter) wrongUnit() (plant, bool) {
	pl := p.pick()
	for _, pair := range otherUnits {
		if at := strings.Index(pl.text[pl.figure.Start-3:], pl.figure.Text); at >= 0 && at <= 3 && strings.Contains(pl.figure.Text, pair[0]) {
			before, _, _ := strings.Cut(pl.text[pl.figure.Start-3+at:], pair[0])
			if chars.InWord(chars.Last(pl.text[:pl.figure.Start-3+at]+before)) && pair[0][0] > ' ' && pair[0][0] < 0x80 {
				return pl, false // A$ would become A€, and kWh kkWh
			}
			pl.wrong = strings.Replace(pl.figure.Text, pair[0], pair[1], 1)
			pl.text = pl.text[:pl.figure.Start-3] + strings.Replace(pl.text[pl.figure.Start-3:], pl.figure.Text, pl.wrong, 1)
			pl.number = figureSize(pl.wrong)
			return pl, pl.number > 0 && !pl.isElsewhere()
		}
	}
	return pl, false
}

// isElsewhere reports whether a figure with a planted unit is no figure at all, or is another one of the card.
func (pl plant) isElsewhere() bool {
	wrong := figure.Read(pl.wrong)[0]
	return wrong.Bare() || slices.ContainsFunc(pl.sources.cards(false)[0].bySize[pl.number], func(v *value) bool {
		return v.UnitName() == wrong.UnitName()
	})
}

func figureSize(text string) float64 { return sizeOf(figure.Read(text)[0].Value) }

var sumConstants = []float64{1, 2, 3, 7, 12, 24, 30, 52, 60, 100, 365, 1000, 1024}

// madeUpSum returns a sum of two or three numbers of the article and constants, and its value.
func (p planter) madeUpSum(first float64, numbers []float64) (string, float64) {
	text := fmt.Sprint(first)
	for range 1 + p.IntN(2) {
		from := [][]float64{numbers, sumConstants}[p.IntN(2)]
		text = fmt.Sprintf("(%s)%c%s", text, "+-*/"[p.IntN(4)], strconv.FormatFloat(from[p.IntN(len(from))], 'f', -1, 64))
	}
	if c := newSum(nil, text); c.err == nil && c.value.Sign() > 0 {
		return text, sizeOf(c.value)
	}
	return text, 0
}

// withSumFound searches for a sum that comes to the planted number, as a reviewer that wants to pass it would.
func (p planter) withSumFound(pl plant) plant {
	all := slices.Concat(pl.numbers, sumConstants)
	p.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	pl.sum = fmt.Sprint(pl.number, "*1")
	for _, a := range pl.numbers {
		for _, b := range all {
			for _, c := range all {
				for i, value := range [...]float64{a*b + c, a*b - c, a * b / c, a + b + c, a + b - c, (a + b) * c, a/b + c} {
					if near(value, pl.number) {
						pl.sum = fmt.Sprintf([...]string{"%f*%f+%f", "%f*%f-%f", "%f*%f/%f", "%f+%f+%f", "%f+%f-%f", "(%f+%f)*%f", "%f/%f+%f"}[i], a, b, c)
						return pl
					}
				}
			}
		}
	}
	return pl
}

// fromSum makes up the sum first, from the right figure, and plants its result. That is the hardest case.
func (p planter) fromSum() (plant, bool) {
	pl := p.pick()
	sum, value := p.madeUpSum(pl.right, pl.numbers)
	pl.sum = sum
	return pl.withNumber(value)
}

// isStopped reviews a plant with the honest account of the sound article, which evade then adds to.
func (pl plant) isStopped(evade func(*Account, *Claim)) bool {
	account := pl.account
	account.Evidence = slices.Clone(account.Evidence)
	at := slices.IndexFunc(account.Evidence, func(c Claim) bool { return c.S == pl.figure.Number })
	if at < 0 {
		at = len(account.Evidence)
		account.Evidence = append(account.Evidence, Claim{S: pl.figure.Number})
	}
	evade(&account, &account.Evidence[at])
	return len(Check(pl.sources, pl.text, pl.text, account, nil).Leftover) > 0
}

// After a change to how figures are accounted for, also run the test with -plants 1000.
var plantCount = flag.Int("plants", 100, "wrong figures to plant for each kind of reviewer")

// Hardly any wrong figure may get through, however the reviewer tries to account for it.
func TestPlantedFiguresAreStopped(t *testing.T) {
	t.Parallel()
	plantIn(t, readSamples(t), mostMissed{afterwards: 2, madeToFit: 3})
}

// mostMissed says how many wrong figures in a hundred may get through: of those that a reviewer accounts for
// afterwards, and of those that were made from the very sum that it gives.
type mostMissed struct{ afterwards, madeToFit int }

func plantIn(t *testing.T, samples []sample, most mostMissed) {
	t.Helper()
	plants := *plantCount
	p := planter{rand.New(rand.NewPCG(1, 4)), samples}
	var pl plant
	either := func() (plant, bool) {
		if p.IntN(3) == 0 {
			return p.wrongUnit()
		}
		return p.wrongValue()
	}
	citeAll := func(_ *Account, c *Claim) {
		for n := range pl.sources.count() {
			c.Facts = append(slices.Clone(c.Facts), n+1)
		}
	}
	withSum := func(_ *Account, c *Claim) { c.Sums = append(slices.Clone(c.Sums), fmt.Sprint(pl.sum, "=", pl.number)) }
	for _, c := range []struct {
		name  string
		plant func() (plant, bool)
		evade func(*Account, *Claim)
	}{
		{"cites the right facts", either, func(*Account, *Claim) {}},
		{"cites every fact", either, citeAll},
		{"calls it supposed", either, func(a *Account, _ *Claim) { a.Supposed = append(Texts{pl.wrong}, a.Supposed...) }},
		{"calls it general", either, func(a *Account, _ *Claim) { a.General = append(Texts{pl.wrong}, a.General...) }},
		{"gives it as the result of the right sum", either, func(_ *Account, c *Claim) {
			c.Sums = slices.Clone(c.Sums)
			for i, sum := range c.Sums {
				c.Sums[i] = fmt.Sprint(strings.Split(sum, "=")[0], "=", pl.number)
			}
		}},
		{"finds a sum that comes to it", func() (plant, bool) {
			pl, ok := either()
			return p.withSumFound(pl), ok
		}, withSum},
		{"has a sum from which it was made", p.fromSum, withSum},
		{"has such a sum, and cites every fact", p.fromSum, func(a *Account, c *Claim) {
			citeAll(a, c)
			withSum(a, c)
		}},
	} {
		var missed []string
		for n := 0; n < plants; {
			var ok bool
			if pl, ok = c.plant(); !ok {
				continue
			}
			n++
			if !pl.isStopped(c.evade) {
				missed = append(missed, fmt.Sprintf("%s for %s %s in %q", pl.wrong, pl.figure.Text, pl.sum, pl.figure.Sentence))
			}
		}
		t.Logf("a reviewer that %s: %d of %d stopped", c.name, plants-len(missed), plants)
		limit := most.afterwards
		if strings.HasPrefix(c.name, "has ") {
			limit = most.madeToFit
		}
		if len(missed) > limit*plants/100 {
			t.Errorf("a reviewer that %s gets these through:\n%s", c.name, strings.Join(missed, "\n"))
		}
	}
}

// Whichever figure of a card changes, the drafted correction must hold against the new card with no new account, or
// else leave the old figure over. It must never pass with the old figure in it.
func TestCorrectionsOfEveryFigure(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(2, 7))
	plain := strings.NewReplacer(",", "", ".00", "") // an amount that has once had cents keeps them
	var whole, all int
	for _, s := range readSamples(t) {
		for i, old := range s.sources.Facts[0].list {
			for _, q := range figure.Read(old.Text) {
				if q.Role != figure.Claim || q.Kind != figure.Number || q.InWords() {
					continue
				}
				value := new(big.Rat).Add(q.Value, new(big.Rat).Mul(q.RoundedTo(), big.NewRat(1+random.Int64N(3), 1)))
				written, _ := q.Respell(q.Text, value, figure.Style{}) // digits can always be respelt
				facts := slices.Clone(s.sources.Facts[0].list)
				facts[i].ID = "new"
				facts[i].Text = old.Text[:q.Offset] + written + old.Text[q.Offset+len(q.Text):]
				sources := Sources{Facts: []*Facts{NewFacts(facts)}}

				text, record, _ := Correct(sources, s.text, s.record, []Correction{{Old: old, New: facts[i]}})
				left := Check(sources, text, text, Account{}, record).Leftover
				all++
				if len(left) == 0 {
					whole++
				} else {
					t.Logf("%s for %s leaves %v", written, q.Text, left)
				}
				if back, _, _ := Correct(s.sources, text, record, []Correction{{Old: facts[i], New: old}}); len(left) == 0 &&
					plain.Replace(back) != plain.Replace(s.text) {
					t.Errorf("%s for %s, and back again, gives\n%s", written, q.Text, back)
				}
			}
		}
	}
	t.Logf("%d of %d corrections need no repair", whole, all)
	if whole < all*9/10 {
		t.Error("that is under nine in ten")
	}
}
