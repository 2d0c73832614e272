package workspace

import (
	"fmt"
	"maps"
	"slices"

	"batchwright/checks"
	"batchwright/internal/topic"
)

// Generation is 0 for an original, 1 for a translation of one, and so on. A run works in that order.
func (t *Topic) Generation() int {
	if t.Original == nil {
		return 0
	}
	return t.Original.Generation() + 1
}

// InLanguage returns the version of t's page that is in a language, or else t itself.
func (t *Topic) InLanguage(language string) *Topic {
	versions := []*Topic{t.root()}
	for i := 0; i < len(versions); i++ {
		if checks.SameLanguage(versions[i].Row.Language, language) {
			return versions[i]
		}
		versions = append(versions, versions[i].translations...)
	}
	return t
}

func (t *Topic) root() *Topic {
	if t.Original == nil {
		return t
	}
	return t.Original.root()
}

// FollowOriginal tells a translation how its original stands now.
func (t *Topic) FollowOriginal() {
	o := t.Original
	if o == nil {
		return
	}
	words := topic.NoText
	if o.Published != nil && o.Seen != nil {
		words = o.Seen.Words
	}
	ready := o.Fit() && !o.Unverified() && !o.AwaitsPublishing()
	t.Reconcile().SeeOriginal(o.Name, words, ready)
}

// LinksFromOriginal returns the topics that a translation must link to: those that its original links to,
// each in the translation's language where there is such a page.
func (in *Inputs) LinksFromOriginal(t *Topic) []*Topic {
	if t.Original.Seen == nil {
		return nil
	}
	var targets []*Topic
	for _, path := range t.Original.Seen.Links {
		linked := in.AtPath(path)
		if linked == nil || linked.root() == t.root() {
			continue
		}
		if target := linked.InLanguage(t.Row.Language); !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// compareWithOriginal finds where a text of a translation, which links to these paths, departs from its original.
func (w *Workspace) compareWithOriginal(t *Topic, text string, links []string) ([]checks.Finding, error) {
	original, err := w.Output.Article(t.Original)
	if err != nil {
		return nil, err
	}
	problems := checks.CompareTranslation(original, t.Original.Row.Language, text, t.Row.Language)
	wanted := w.LinksFromOriginal(t)
	for _, target := range wanted {
		if !slices.Contains(links, target.Row.Path) {
			problems = append(problems, fmt.Sprintf("it lacks the original's link to %s; link to %s",
				target.Name, RelativeLink(t, target)))
		}
	}
	for _, path := range links {
		if target := w.AtPath(path); target != nil && target.root() != t.root() && !slices.Contains(wanted, target) {
			problems = append(problems, fmt.Sprintf("it links to %s; link only to the pages that you are given", path))
		}
	}
	findings := make([]checks.Finding, len(problems))
	for i, problem := range problems {
		findings[i] = checks.Finding{Check: "translation", Severity: checks.Error, Message: problem}
	}
	return findings, nil
}

// ByGeneration returns the topics in the groups that a run works on one after another: originals, then their
// translations, then any translations of those. Each group keeps its order.
func ByGeneration(topics []*Topic) [][]*Topic {
	var groups [][]*Topic
	for _, t := range topics {
		generation := t.Generation()
		for len(groups) <= generation {
			groups = append(groups, nil)
		}
		groups[generation] = append(groups[generation], t)
	}
	return groups
}

func (in *Inputs) linkTranslations(originals map[int]int) {
	for _, row := range slices.Sorted(maps.Keys(originals)) {
		t, original := in.Topics[row], in.Topics[originals[row]]
		t.Original = original
		original.translations = append(original.translations, t)
		in.translations = append(in.translations, t)
	}
	in.translations = slices.Concat(ByGeneration(in.translations)...)
}

// followOriginals tells every translation how its original stands.
func (in *Inputs) followOriginals() {
	for _, t := range in.translations {
		t.FollowOriginal()
	}
}

// needsInspection reports whether the file must be read again. An original's words are hashed only once it
// has a translation.
func (t *Topic) needsInspection() bool {
	return t.Reconcile().NeedsInspection() || len(t.translations) > 0 && t.OnDisk() && t.Seen.Words == topic.NoText
}

// newDepartures says how a person's edit has given a translation other figures or headings than its original has.
// While the original itself has changed, the translation is stale, and a run compares the two.
func (w *Workspace) newDepartures(t *Topic, before, text string) ([]string, error) {
	if t.Original == nil || !t.Original.OnDisk() || t.Stale() {
		return nil, nil
	}
	original, err := w.Output.Article(t.Original)
	if err != nil {
		return nil, err
	}
	compare := func(text string) []string {
		return checks.CompareTranslation(original, t.Original.Row.Language, text, t.Row.Language)
	}
	var known, found []string
	if before != "" {
		known = compare(before)
	}
	for _, departure := range compare(text) {
		if !slices.Contains(known, departure) {
			found = append(found, "translation: "+departure)
		}
	}
	return found, nil
}
