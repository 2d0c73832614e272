package workspace

import (
	"slices"

	"batchwright/internal/storage/lockfile"
	"batchwright/internal/topic"
)

// ApprovedText returns the text of a record that was last approved, or "" if there is none or it is not known here.
func (s *Store) ApprovedText(r *topic.Record) (string, error) {
	approval := r.Approvals.Last()
	if approval == nil {
		return "", nil
	}
	text, err := s.Text(approval.Text)
	if text != "" || err != nil {
		return text, err
	}
	// A clone may have the same text with other line ends.
	if r.Published != nil && r.Published.Form == approval.Form {
		return s.Text(r.Published.Text)
	}
	return "", nil
}

// writeReplacedApprovedTexts writes each text that was the last of its topic to be approved, and is no longer its
// article. With those in batch.lock, any clone can show what has changed since.
func (s *Store) writeReplacedApprovedTexts(w *lockfile.Writer) error {
	var paths []string
	for path, r := range s.Records() {
		approval := r.Approvals.Last()
		if approval == nil || r.Published == nil {
			continue
		}
		form := r.Published.Form
		if r.Seen != nil {
			form = r.Seen.Form
		}
		if form != approval.Form {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	for _, path := range paths {
		text, err := s.ApprovedText(s.Records()[path])
		if err != nil || w.Err() != nil {
			return err
		}
		if text != "" {
			w.Approved(text)
		}
	}
	return nil
}
