package workspace

import (
	"slices"

	"batchwright/internal/input/sheet"
	"batchwright/internal/text/prose"
)

// The keys of the front matter that set a page's address, and those that list its old ones.
var (
	addressKeys  = []string{"slug", "url", "permalink"}
	redirectKeys = []string{"aliases", "redirect_from"}
)

// KeepAddresses gives an agent's new text the address and the redirects of the topic's published article,
// so that links from other sites outlive a rewrite.
func KeepAddresses(w *Workspace, t *Topic, text string) (string, error) {
	if t.Published == nil {
		return text, nil
	}
	published, err := w.Output.Article(t)
	if err == nil && published == "" {
		published, err = w.Store.LastText(t)
	}
	if err != nil {
		return "", err
	}
	old, _ := prose.ReadFields(published) // broken front matter has no keys
	current, _ := prose.ReadFields(text)  // and gets none
	format := w.Config.FrontMatter.Format
	if prose.FindFrontMatter(published).Fence == prose.TOMLFence {
		format = "toml"
	}
	for _, key := range addressKeys {
		if address, _ := old.Value(key).(string); address != "" && current.Value(key) != address {
			text = sheet.SetText(text, format, key, address)
		}
	}
	for _, key := range redirectKeys {
		kept := current.Strings(key)
		lost := slices.DeleteFunc(old.Strings(key), func(address string) bool { return slices.Contains(kept, address) })
		if len(lost) > 0 {
			text = sheet.SetList(text, format, key, append(lost, kept...))
		}
	}
	return text, nil
}
