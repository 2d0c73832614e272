package inbox

import (
	"errors"
	"slices"
	"strings"

	"batchwright/internal/text/chars"
	"batchwright/internal/workspace"
)

// DismissGaps rules that these topics can do without the missing facts that hold the words given, or without all
// of their missing facts if words is "". It returns the names of the topics that had such a gap.
func DismissGaps(w *workspace.Workspace, topics []*workspace.Topic, words string) ([]string, error) {
	r, err := newRecorder(w)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, t := range topics {
		gaps := slices.DeleteFunc(slices.Clone(t.OpenGaps()), func(gap string) bool {
			return !strings.Contains(strings.ToLower(gap), strings.ToLower(chars.OneLine(words)))
		})
		if len(gaps) > 0 {
			t.Person().DismissGaps(gaps)
			r.record(t, actDismissGaps, strings.Join(gaps, "; "))
			names = append(names, t.Name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("there is no such gap; `batch gaps` lists them")
	}
	return names, r.finish()
}
