package checks

import (
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"sync"

	"batchwright/internal/text/prose"
)

var duplicateCheck = check{name: "duplicate"}

// A sketch is a short fingerprint of a page, made by MinHash. Each run of three words is hashed into one of the bins,
// and each bin keeps one byte of its smallest hash. The more runs two pages share, the more bins they agree on.
// A last byte says on how many bins another page must agree to be a duplicate.
const (
	bins       = 120
	sketchSize = bins + 1

	// Two texts that share two thirds of their runs agree on half of their bins.
	duplicateBins = bins / 2

	// Stock phrases make up much of a text with fewer than shortRuns runs, so it must agree on nearly all bins.
	shortRuns          = 60
	shortDuplicateBins = bins * 9 / 10

	fewestRuns = 25 // a text with fewer gets no sketch
)

// Duplicate returns the finding for a page that repeats the original, unless the check is off or waived.
func Duplicate(page Page, original string) (Finding, bool) {
	p := newPageChecker(page, nil)
	p.running = &duplicateCheck
	if p.reportSource(Error, wholePage, duplicateMessage, original) == off {
		return Finding{}, false
	}
	return p.result.Findings[0], true
}

const duplicateMessage = "mostly the same text as %s; write what is particular to this topic, or merge the two"

// sketch returns the fingerprint of a page without its boilerplate, or nil if the page is too short to compare.
func sketch(d *document) []byte {
	const emptyBin = math.MaxUint32
	var minimums [bins]uint32
	for i := range minimums {
		minimums[i] = emptyBin
	}
	var first, second uint64 // the hashes of the two words before this one
	words := 0
	for _, w := range d.words() {
		if d.Lower[w.Start] == prose.SetAside {
			continue
		}
		third := uint64(w.Hash)
		words++
		if words >= 3 {
			hash := mix(first<<32 ^ second<<16 ^ third)
			bin := hash >> 32 * bins >> 32 // the upper half, scaled to the number of bins
			minimums[bin] = min(minimums[bin], uint32(hash)>>1)
		}
		first, second = second, third
	}
	runs := words - 2
	if runs < fewestRuns {
		return nil
	}
	s := make([]byte, sketchSize)
	for i := range bins {
		// An empty bin takes the value of another, and every page tries the others in the same order.
		from := uint64(i)
		for try := uint64(1); minimums[from] == emptyBin; try++ {
			from = mix(uint64(i)<<32|try) % bins
		}
		s[i] = byte(mix(uint64(minimums[from])<<8 | uint64(i)))
	}
	s[bins] = duplicateBins
	if runs < shortRuns {
		s[bins] = shortDuplicateBins
	}
	return s
}

// mix is a hash of x in which every bit depends on all of its bits.
func mix(x uint64) uint64 {
	hi, lo := bits.Mul64(x^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	hi, lo = bits.Mul64(hi^lo, 0xe7037ed1a0b428db)
	return hi ^ lo
}

// findDuplicates reports both pages of each pair of duplicates.
func findDuplicates(pages []checkedFile) (findings []Finding) {
	var index DuplicateIndex
	indexed := map[string]*checkedFile{}
	reported := map[*checkedFile]bool{}
	for i := range pages {
		page := &pages[i]
		if page.duplicateSeverity == off || page.symlink {
			continue
		}
		original := indexed[index.Claim(page.displayPath, page.sketch)]
		if original == nil {
			indexed[page.displayPath] = page
			continue
		}
		if mayBeDeliberate(page, original) {
			findings = append(findings,
				page.finding(&duplicateCheck, Lead, fmt.Sprintf(duplicateMessage, original.displayPath)))
			continue
		}
		findings = append(findings,
			page.finding(&duplicateCheck, page.duplicateSeverity, fmt.Sprintf(duplicateMessage, original.displayPath)))
		if !reported[original] {
			reported[original] = true
			findings = append(findings, original.finding(&duplicateCheck, original.duplicateSeverity,
				fmt.Sprintf(duplicateMessage, page.displayPath)))
		}
	}
	return findings
}

// mayBeDeliberate reports whether two similar pages that are not topics may be meant so, as in a manual that has
// one page in two versions, years or languages, or reference entries that differ only in their code.
func mayBeDeliberate(a, b *checkedFile) bool {
	if a.topic || b.topic {
		return false
	}
	otherEdition := a.site != b.site || editionOf(a.site.relative(a.file)) != editionOf(b.site.relative(b.file))
	shared := sharedBins(a.sketch, b.sketch)
	referenceEntries := a.codeHash != b.codeHash || a.codeHash != 0 && shared < shortDuplicateBins
	return otherEdition || referenceEntries || IsSectionPage(a.file) || IsSectionPage(b.file) || shared < bins*3/5
}

var edition = sync.OnceValue(func() *regexp.Regexp {
	const (
		date              = `(19|20)\d\d(-\d+)*`
		version           = `(^|[/._-])(v?\d+(\.[\dx]+)+|v\d+|version-[^/]+)([/._-]|$)`
		channelOrLanguage = `(^|[/.])(latest|next|[a-z]{2}([-_][a-z]{2,4})?)[/.]`
	)
	return regexp.MustCompile(`(?i)` + date + `|` + version + `|` + channelOrLanguage)
})

// editionOf returns the parts of a path that name a version, a date or a language.
func editionOf(path string) string { return strings.Join(edition().FindAllString(path, -1), "") }

// codeHash is a hash of what a page holds beside its prose: code, shortcodes and includes. It is 0 for none.
func (d *document) codeHash() (hash uint32) {
	for _, s := range slices.Concat(d.Code, d.Templates) {
		hash = hash*31 + hashText(s.Of(d.Source))
	}
	if d.Generated {
		hash += hashText(d.Source)
	}
	return hash
}
