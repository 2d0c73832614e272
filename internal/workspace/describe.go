package workspace

import (
	"path/filepath"

	"batchwright/checks"
	"batchwright/internal/input/sheet"
	"batchwright/internal/storage/durable"
)

// PageDescriber returns a function that tells the checks what the workspace asks of a file, by its
// absolute name. It needs no spec, and a workspace with no sheet still has its settings.
func PageDescriber(src Source) (func(name string) checks.Page, error) {
	if _, err := finishInterrupted(src); err != nil {
		return nil, err
	}
	in := newInputs(src)
	cfg := src.Config
	err := checks.Validate(cfg.Checks)
	if src.Sheet != "" || durable.Exists(cfg.Topics) {
		err = in.loadSheet(src.Sheet)
	}
	// The function keeps only this part of each topic in memory.
	type demands struct {
		row   *sheet.Topic
		cards *CardSet
		rules *checks.Rules
	}
	byPath := make(map[string]demands, len(in.Topics))
	for _, t := range in.Topics {
		byPath[t.Row.Path] = demands{t.Row, t.Cards, t.Rules}
	}
	return func(name string) checks.Page {
		path, err := filepath.Rel(cfg.Output, name)
		inOutput := err == nil && filepath.IsLocal(path)
		if d, isTopic := byPath[filepath.ToSlash(path)]; inOutput && isTopic {
			t := Topic{Row: d.row, Cards: d.cards, Rules: d.rules}
			return t.Page("")
		}
		rules := checks.RulesFor(cfg.Checks, "")
		if !inOutput || checks.IsSectionPage(name) {
			// It is no article, so an article's length and parts are not asked of it.
			rules = checks.Rules{Banned: rules.Banned, Boilerplate: rules.Boilerplate, Severity: rules.Severity}
		}
		return checks.Page{Rules: rules}
	}, err
}
