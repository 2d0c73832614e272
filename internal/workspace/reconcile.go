package workspace

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"batchwright/checks"
	"batchwright/internal/storage/lockfile"
	"batchwright/internal/topic"
)

// reconcile gives each topic its record, from the ledger and batch.lock, and brings that up to date with the disk.
// It changes no file; PrepareToWrite stores what it found.
func reconcile(w *Workspace) error {
	if err := readEverything(w); err != nil {
		return err
	}
	for _, t := range w.Topics {
		t.Reconcile().Attach(w.Store.record(t.Row.Path), w.Identity(t))
		t.upgradeRecord()
	}
	changed := Filter(w.Topics, (*Topic).needsInspection)
	if err := w.Output.Scan(changed...); err != nil {
		return err
	}
	if err := recallEarlierVerdicts(w, w.Topics); err != nil {
		return err
	}
	w.followOriginals()
	sharedDisputes, err := w.Store.mergeLock()
	if err != nil {
		return err
	}
	w.followOriginals() // a clone learns of its originals only from batch.lock
	disputes := slices.Concat(w.Store.stored.Disputes, upgradeSharedDisputes(w, sharedDisputes))
	if err := keepStandingDisputes(w, disputes); err != nil {
		return err
	}
	if err := followRetitledRows(w); err != nil {
		return err
	}
	if err := refuseOtherSheetsPaths(w); err != nil {
		return err
	}

	if err := w.Drafts.list(); err != nil {
		return err
	}
	for _, t := range w.Topics {
		if err := reconcileTopic(w, t); err != nil {
			return err
		}
	}
	return examineArticles(w)
}

// Rescan reads every article again, as opening the workspace did.
func (w *Workspace) Rescan() error {
	if err := w.Output.Scan(w.Topics...); err != nil {
		return err
	}
	if err := recallEarlierVerdicts(w, w.Topics); err != nil {
		return err
	}
	return examineArticles(w)
}

// examineArticles runs the checks that depend on more than one file.
func examineArticles(w *Workspace) error {
	if err := w.Output.recheckAnchors(); err != nil {
		return err
	}
	err := examineEdits(w, w.Topics)
	w.followOriginals()
	return err
}

// readEverything loads the ledger, and hashes batch.lock and the articles, side by side.
func readEverything(w *Workspace) error {
	s := w.Store
	storedLock, err := s.Ledger.StoredLock()
	if err != nil {
		return err
	}
	var readers errgroup.Group
	readers.Go(func() (err error) {
		if w.narrowed() {
			s.stored, err = s.Ledger.Records.LoadPaths(slices.Collect(maps.Keys(w.opened)))
		} else {
			s.stored, err = s.Ledger.Records.Load(w.cache.recordCache())
		}
		return err
	})
	readers.Go(func() error {
		unchanged, err := lockfile.HasHash(w.Config.Dir, storedLock)
		if unchanged {
			s.storedLock = storedLock
		}
		return err
	})
	readers.Go(func() error { return w.cache.seeArticles(w) })
	return readers.Wait()
}

func reconcileTopic(w *Workspace, t *Topic) error {
	t.upgradeRecord() // batch.lock or a move may have brought in another verdict
	t.Reconcile().FollowOutput(w.outputName)
	if err := carryOverUnaffected(w, t); err != nil {
		return err
	}
	t.Reconcile().Refresh()
	if t.Draft != nil {
		if err := w.Drafts.takeHandEdit(t); err != nil {
			return err
		}
		if err := recheckPassedDraft(w, t); err != nil {
			return err
		}
	}
	if t.Published == nil || t.OnDisk() || t.File.Kind == topic.FileBlocked {
		return nil
	}
	return inspectLostArticle(w, t)
}

// recheckPassedDraft keeps a draft that waits for a person from seeming to need a review when the rules change,
// as they do with an upgrade. Whoever publishes it runs the team's own checks too.
func recheckPassedDraft(w *Workspace, t *Topic) error {
	d := t.Draft
	reviewed := d.Passed || d.Withheld
	if !reviewed || d.Rules == t.RulesHash || d.Rules == topic.NoText {
		return nil
	}
	text, err := w.Drafts.Text(t)
	if err != nil || text == "" {
		return err
	}
	page, err := w.DraftPage(t, text)
	if err != nil {
		return err
	}
	if report := checks.Inspect(page, w.Site); len(report.Errors()) == 0 {
		d.RecordChecks(t.RulesHash, report.Length, topic.Flaws{})
	}
	return nil
}

// inspectLostArticle checks the text that would be restored in place of a deleted file. That is the file as it
// was last seen, unless a person's edit of it was unverified.
func inspectLostArticle(w *Workspace, t *Topic) error {
	text, err := w.Store.LastText(t)
	if err == nil && t.Seen != nil && t.Seen.Edit != nil && len(t.Seen.Edit.Problems) > 0 {
		text, err = w.Store.Text(t.Published.Text)
	}
	switch {
	case err != nil:
		return err
	case text == "":
		t.Reconcile().ForgetLostArticle()
	case t.Seen == nil || t.Seen.Text != topic.Sum(text) || t.Seen.Rules != t.RulesHash:
		w.Output.inspect(t, text)
	}
	return nil
}

// PrepareToWrite comes before a command's first change. It clears up after a command that was killed,
// and stores what opening the workspace found out. It returns what a person should be told of that.
func (w *Workspace) PrepareToWrite() (notices []string, err error) {
	if err := w.Publisher.clearStaged(); err != nil {
		return nil, err
	}
	for _, t := range w.Topics {
		if t.Draft != nil || !w.Drafts.hadFile(t) {
			continue
		}
		keptIn, err := w.Drafts.Discard(t)
		if err != nil {
			return nil, err
		}
		if keptIn != "" {
			notices = append(notices,
				fmt.Sprintf("%s has no draft any more; the one that you edited is kept in %s", t.Name, keptIn))
		}
	}
	return notices, w.Store.saveReconciled()
}
