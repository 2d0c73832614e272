package batch

import (
	"context"
	"fmt"
	"strings"

	"batchwright/internal/storage/ledger"
)

// suspend frees the job's texts for as long as its turn waits in a provider's queue. The ledger holds them.
func (j *job) suspend() error {
	pending := &j.recorder.pending
	if len(pending.Texts) > 0 {
		if err := j.w.Store.Ledger.Commit(&ledger.Change{Texts: pending.Texts}); err != nil {
			return err
		}
		pending.Texts = nil
	}
	j.draft.text = ""
	j.draft.inFile = ""
	// A part of a string keeps all of it in memory.
	for i := range j.report.Links {
		j.report.Links[i] = strings.Clone(j.report.Links[i])
	}
	return nil
}

// load reads the texts that the job works on, when it starts and after each suspend.
func (j *job) load(ctx context.Context) error {
	switch {
	case !j.account.Waiting():
		if err := j.recorder.keepOriginal(); err != nil {
			return err
		}
		return j.draft.resume()
	case ctx.Err() != nil:
		return ctx.Err()
	case j.Draft == nil:
		return nil
	}
	text, err := j.w.Store.Text(j.Draft.Text)
	if err == nil && text == "" {
		return fmt.Errorf("the ledger has lost the draft of %s; run again", j.Name)
	}
	j.draft.text = text
	j.draft.inFile = text
	return err
}
