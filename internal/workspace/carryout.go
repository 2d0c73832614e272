package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"batchwright/internal/input/config"
	"batchwright/internal/storage/durable"
	"batchwright/internal/storage/gitcommit"
	"batchwright/internal/storage/journal"
	"batchwright/internal/storage/lockfile"
	"batchwright/internal/topic"
)

// A Result says what a rename, a removal or an undo did. Files are named as Inputs.Display names them.
type Result struct {
	Summary  string   `json:"summary"`
	Done     []string `json:"done"`     // the topics, by their new names
	Relinked []string `json:"relinked"` // the other pages whose links were changed
	Kept     []string `json:"kept"`     // where the removed files are
	Left     []string `json:"left"`     // what a person must see to
}

func journals(cfg *config.Config) journal.Folder {
	return journal.Folder{Path: StatePath(cfg, ""), File: func(name string) string { return absoluteName(cfg, name) }}
}

// perform makes the changes of a journal that was planned for this workspace. The workspace is out of date afterwards.
func perform(w *Workspace, j *journal.Journal, done ...string) (Result, error) {
	if err := w.CheckGit(context.Background()); err != nil {
		return Result{}, err
	}
	if err := journals(w.Config).Begin(j); err != nil {
		return Result{}, err
	}
	// Reading a large workspace again only to write batch.lock would double the time.
	current := w
	if j.Renamed != nil {
		moved := w.byPath[j.Renamed.From]
		delete(w.byPath, j.Renamed.From)
		w.byPath[j.Renamed.To] = moved
	} else {
		current = nil
	}
	left, err := carryOut(Source{Config: w.Config, Now: w.Now}, w.Store.stateFiles, j, current)
	result := Result{Summary: j.Summary, Done: done, Relinked: []string{}, Kept: []string{}, Left: left}
	for _, e := range j.Edits {
		wasMoved := slices.ContainsFunc(j.Moves, func(m journal.Move) bool { return m.To == e.Name })
		if !wasMoved && !isState(e.Name) {
			result.Relinked = append(result.Relinked, e.Name)
		}
	}
	for _, m := range j.Moves {
		if j.Removed != nil {
			result.Kept = append(result.Kept, m.To)
		}
	}
	return result, err
}

func isState(name string) bool { return strings.HasPrefix(name, StateFolder+"/") }

// carryOut takes the steps of a begun journal: the files, the ledger, batch.lock and git. It opens the workspace,
// unless it is given one that is current but for the journal's records.
func carryOut(src Source, files *stateFiles, j *journal.Journal, w *Workspace) (left []string, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%q is not finished: %w; once that is mended, the next command finishes it", j.Summary, err)
		}
	}()
	left, err = new(Publisher).rearrange(src.Config, j)
	if err != nil {
		return nil, err
	}
	if err := j.Store(files.Ledger); err != nil {
		return nil, err
	}
	if w == nil {
		src.Sheet = absoluteName(src.Config, j.Sheet)
		in, err := Load(src)
		if err != nil {
			return nil, err
		}
		w, err = assemble(in, files)
		if err != nil {
			return nil, err
		}
	}
	for _, path := range j.Vacated() {
		delete(w.Store.Records(), path)
	}
	for path, r := range j.Records {
		topic.Relinking(r).MoveTo(path)
		w.Store.Records()[path] = r
	}
	if err := w.Store.WriteLock(); err != nil {
		return nil, err
	}
	return append(left, commitJournal(w.Config, j)...), journals(w.Config).End(j)
}

// rearrange moves and edits the journal's files. It leaves alone, and names, those that were saved since it was planned.
func (*Publisher) rearrange(cfg *config.Config, j *journal.Journal) (left []string, err error) {
	for _, m := range j.Moves {
		from := absoluteName(cfg, m.From)
		if err := durable.Move(from, absoluteName(cfg, m.To)); err != nil {
			return nil, err
		}
		removeEmptyFolders(cfg, filepath.Dir(from))
	}
	edits := slices.Concat(j.Sheets[1:], j.Edits)
	left = make([]string, len(edits))
	var writers errgroup.Group
	writers.SetLimit(syncsAtOnce)
	for i, e := range edits {
		writers.Go(func() error {
			err := journals(cfg).Apply(e)
			if errors.Is(err, durable.ErrChanged) {
				left[i] = e.Name + " was saved meanwhile, so it stays as it is; correct it by hand"
				return nil
			}
			return err
		})
	}
	err = writers.Wait()
	return slices.DeleteFunc(left, func(problem string) bool { return problem == "" }), err
}

// removeEmptyFolders removes a folder under the output or the kept files, and those above it, while they are empty.
func removeEmptyFolders(cfg *config.Config, folder string) {
	for isUnder(folder, cfg.Output) || isUnder(folder, StatePath(cfg, asideFolder)) {
		if info, err := os.Lstat(folder); err == nil && (!info.IsDir() || os.Remove(folder) != nil) {
			return
		}
		folder = filepath.Dir(folder)
	}
}

func isUnder(name, folder string) bool {
	return strings.HasPrefix(name, folder+string(filepath.Separator))
}

// commitJournal commits the change as a whole where runs commit, since the next run would commit only a part of it.
func commitJournal(cfg *config.Config, j *journal.Journal) (problems []string) {
	if !cfg.Git.Commit {
		return nil
	}
	removed := map[string]bool{lockfile.Name: false} // by name
	for _, m := range j.Moves {
		removed[m.From] = true
		removed[m.To] = false
	}
	for _, e := range slices.Concat(j.Sheets, j.Edits) {
		if !e.ByPerson {
			removed[e.Name] = false
		}
	}
	var files []gitcommit.File
	for name := range removed {
		if !isState(name) {
			files = append(files, gitcommit.File{Path: absoluteName(cfg, name), Removed: removed[name]})
		}
	}
	result, err := gitcommit.Commit(context.Background(), cfg.Dir, j.Summary, files)
	if err != nil {
		return append(result.Problems, err.Error())
	}
	return result.Problems
}

// finishInterrupted finishes a rename or removal that was killed, and returns its summary, or "" if there is none.
func finishInterrupted(src Source) (summary string, err error) {
	cfg := src.Config
	if !journals(cfg).HasUnfinished() {
		return "", nil
	}
	files, err := openState(cfg, Writing)
	if errors.Is(err, ErrBusy) {
		return "", nil // it is still at work
	}
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, files.close()) }()
	j, err := journals(cfg).Resume()
	if j == nil {
		return "", err
	}
	_, err = carryOut(src, files, j, nil)
	if j.Undoes != "" {
		return UndoSummary, err
	}
	return j.Summary, err
}
