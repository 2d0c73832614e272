package checks

import (
	"math/bits"
	"strings"

	"batchwright/internal/text/prose"
)

const (
	repeatRun = 8 // words that must match before a passage counts as seen before
	// A repeat that weighs less than this (see wordWeight) is a term or a stock phrase.
	shortestRepeat = 10 * wordWeight
	// All the repeats of a page must weigh this much before they are reported.
	minPadding = 22 * wordWeight
)

var repetitionCheck = check{name: "repetition", run: func(p *pageChecker) {
	r := repeatFinder{p.document}.repeats()
	if r.all < minPadding {
		return
	}
	share := 100 * r.all / r.total
	if padded := p.isPadded(r); padded || share >= 15 || p.page.Topic && r.longestWeight >= minPadding {
		p.reportProse(errorUnless(!padded), r.longest,
			"%d%% of the text repeats what came before, such as %s; "+
				"cut the repeats, and add substance if it is then short",
			share, p.quote(r.longest))
	}
}}

// isPadded reports whether the repeats are padding. Padding repeats within running text, whereas a reference page
// rightly repeats itself from one entry to the next. The limits are lower for a topic's article.
func (p *pageChecker) isPadded(r repeats) bool {
	over := func(part, percent int) bool { return part >= minPadding && 100*part >= percent*r.total }
	hasCode := len(p.Code)+len(p.Templates) > 0
	if p.page.Topic {
		return over(r.running, 10) || r.running >= 2*minPadding || over(r.all, 50) ||
			over(r.paragraphs, 25) || over(r.paragraphs, 15) && !hasCode
	}
	return over(r.running, 20) || over(r.running, 10) && r.running >= 4*minPadding || over(r.paragraphs, 45) && !hasCode
}

// repeats says how much of a page repeats earlier text. The amounts are weights: see wordWeight.
type repeats struct {
	total, all    int
	paragraphs    int // outside lists and quotations
	running       int // of those, with nothing but plain text since the first time
	longest       span
	longestWeight int // the weight of the longest
}

// A repeat is one unbroken passage that the page has had before.
type repeat struct {
	span
	weight  int
	listed  bool // in a list or a quotation
	running bool // only plain paragraphs lie between it and its earlier occurrence
}

func (r *repeats) add(passage repeat) {
	if passage.weight < shortestRepeat {
		return
	}
	r.all += passage.weight
	if !passage.listed {
		r.paragraphs += passage.weight
	}
	if passage.running && !passage.listed {
		r.running += passage.weight
	}
	if passage.weight > r.longestWeight {
		r.longestWeight = passage.weight
		r.longest = passage.span
	}
}

// A runTable remembers the block in which each run of words last stood. It is a hash table with open addressing,
// because it is looked up once for every word of a page. Its length is a power of two.
type runTable []struct{ hash, block uint32 }

func newRunTable(words int) runTable { return make(runTable, 1<<bits.Len(uint(words*3/2))) }

// record notes that a run stands in a block, and returns the block in which it stood before, if any.
func (t runTable) record(run uint64, block int) (earlier int, seen bool) {
	hash := uint32(run>>32) | 1 // never 0, which marks a free place
	i := int(run) & (len(t) - 1)
	for t[i].hash != 0 && t[i].hash != hash {
		i = (i + 1) & (len(t) - 1)
	}
	before := t[i]
	t[i].hash = hash
	t[i].block = uint32(block)
	return int(before.block), before.hash != 0
}

// A repeatFinder measures how much of a page repeats earlier text.
type repeatFinder struct{ *document }

// repeats slides a window of repeatRun words over the paragraphs, and joins the windows that it has seen before
// into passages.
func (d repeatFinder) repeats() (r repeats) {
	words := d.words()
	if len(words) < 2*repeatRun {
		return r
	}
	var (
		runs        = newRunTable(len(words))
		window      [repeatRun]int // indexes of the latest words, as a ring
		filled      int            // how many words have entered the window
		next        int            // the index of the next word
		runningFrom int            // the first block since which there were only plain paragraphs
		current     repeat
	)
	for i, b := range d.Blocks {
		if i > 0 && b.Listed != d.Blocks[i-1].Listed {
			runningFrom = i
		}
		if !d.isPlainParagraph(b) {
			runningFrom = i + 1
		}
		if b.Kind != prose.ParagraphBlock {
			r.add(current)
			current.weight = 0
			filled = 0
		}
		for ; next < len(words) && words[next].Offset() < b.End; next++ {
			if d.Lower[words[next].Start] == prose.SetAside {
				continue
			}
			r.total += d.weight(words[next])
			if b.Kind != prose.ParagraphBlock {
				continue
			}
			window[filled%repeatRun] = next
			filled++
			if filled < repeatRun {
				continue
			}
			var run uint64
			for k := range repeatRun {
				run = run*0x100000001b3 + uint64(words[window[(filled+k)%repeatRun]].Hash)
			}
			earlier, seen := runs.record(mix(run), i)
			switch {
			case !seen:
				r.add(current)
				current.weight = 0
			case current.weight == 0:
				current.span = span{Start: words[window[filled%repeatRun]].Offset(), End: b.End}
				current.listed = b.Listed || b.Quoted
				current.running = earlier >= runningFrom
				for _, word := range window {
					current.weight += d.weight(words[word])
				}
			default:
				current.weight += d.weight(words[next])
				current.End = b.End
			}
		}
	}
	r.add(current)
	return r
}

// isPlainParagraph reports whether a block is running text: not a quotation, a link, code or a formula.
func (d repeatFinder) isPlainParagraph(b prose.Block) bool {
	return b.Kind == prose.ParagraphBlock && !b.Quoted && !b.EndsInMarkup && d.Lower[b.Start] != prose.Hidden &&
		strings.Count(d.BlockText(b), "$") <= 3
}

// weight returns the weight of a word. Its first byte shows whether it is Chinese or Japanese.
func (d repeatFinder) weight(word prose.Word) int {
	if d.Plain[word.Start] >= "一"[0]-1 {
		return characterWeight
	}
	return wordWeight
}
