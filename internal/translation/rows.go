// Package translation works out which rows of a sheet translate which, and what of an original a translation
// rests on. It reads no file.
package translation

import (
	"fmt"
	"slices"
	"strings"

	"batchwright/checks"
	"batchwright/internal/input/sheet"
)

// FindOriginals returns, for each row that is a translation, the index of the row that it translates.
func FindOriginals(rows []sheet.Topic, report func(row *sheet.Topic, problem string)) map[int]int {
	originals := map[int]int{}
	var byName map[string][]int
	for i := range rows {
		row := &rows[i]
		if row.TranslationOf == "" {
			continue
		}
		if byName == nil {
			byName = indexRows(rows)
		}
		named := byName[strings.ToLower(row.TranslationOf)]
		candidates := slices.DeleteFunc(slices.Clone(named), func(j int) bool { return j == i })
		if len(candidates) > 1 { // the languages of one page often share a slug, and only one of them is no translation
			candidates = slices.DeleteFunc(candidates, func(j int) bool { return rows[j].TranslationOf != "" })
		}
		switch {
		case len(candidates) != 1:
			report(row, fmt.Sprintf("translation_of is %q, which names no other row, or several; "+
				"give the original's slug or path", row.TranslationOf))
		case row.Language != "" && checks.SameLanguage(row.Language, rows[candidates[0]].Language):
			report(row, fmt.Sprintf("it is a translation of row %d, and in the same language; "+
				"correct its language, or clear translation_of", rows[candidates[0]].Row))
		default:
			originals[i] = candidates[0]
		}
	}
	for i := range rows {
		if inCycle(originals, i) {
			report(&rows[i], "translation_of leads in a cycle back to this row; clear it in the row that is the original")
			delete(originals, i)
		}
	}
	return originals
}

func indexRows(rows []sheet.Topic) map[string][]int {
	byName := map[string][]int{}
	for i := range rows {
		for _, name := range slices.Compact([]string{rows[i].Slug, rows[i].Path}) {
			byName[strings.ToLower(name)] = append(byName[strings.ToLower(name)], i)
		}
	}
	return byName
}

func inCycle(originals map[int]int, row int) bool {
	at, translated := originals[row]
	for steps := 0; translated && steps < len(originals); steps++ {
		if at == row {
			return true
		}
		at, translated = originals[at]
	}
	return false
}

// Cards returns the cards that a row names, after those of the rows that it translates.
func Cards(rows []sheet.Topic, originals map[int]int, row int) []string {
	original, translated := originals[row]
	if !translated {
		return rows[row].Cards
	}
	return slices.Concat(Cards(rows, originals, original), rows[row].Cards)
}

// Originals is FindOriginals for a sheet whose problems are reported when it is opened.
func Originals(rows []sheet.Topic) map[int]int {
	return FindOriginals(rows, func(*sheet.Topic, string) {})
}

// CellsAfterRename returns the translation_of cells that must change once the row at an index has been renamed,
// so that each still names its original. A cell keeps to a slug unless that would then name another row too.
func CellsAfterRename(before, after []sheet.Topic, renamed int) (cells []sheet.Cell) {
	originals := Originals(before)
	after = slices.Clone(after)
	for i, original := range originals {
		if original == renamed && strings.EqualFold(before[i].TranslationOf, before[renamed].Slug) {
			after[i].TranslationOf = after[renamed].Slug
		}
	}
	found := Originals(after)
	for i, original := range originals {
		if now, ok := found[i]; !ok || now != original {
			after[i].TranslationOf = after[original].Path
		}
		if after[i].TranslationOf != before[i].TranslationOf {
			cells = append(cells, sheet.Cell{Row: after[i].Row, Column: "translation_of", Value: after[i].TranslationOf})
		}
	}
	return cells
}
