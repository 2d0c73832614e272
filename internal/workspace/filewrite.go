package workspace

import (
	"errors"
	"fmt"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"batchwright/internal/storage/durable"
	"batchwright/internal/topic"
)

// A fileWrite is one change to the output folder.
type fileWrite struct {
	topic    *Topic
	text     string     // "" removes the file
	replaces topic.Hash // the only content that may be lost
	refused  bool       // something else stood there, and stays
}

// syncsAtOnce lets the file system put many files into one flush.
const syncsAtOnce = 8

// writeFiles returns once each write that was not refused is durable, so that a record which says so is true.
func (p *Publisher) writeFiles(writes []*fileWrite) error {
	return p.inFolder(func(folder *durable.Folder) error {
		var writers errgroup.Group
		writers.SetLimit(syncsAtOnce)
		for _, w := range writes {
			writers.Go(func() error { return p.writeOrRefuse(folder, w) })
		}
		if err := writers.Wait(); err != nil {
			return err
		}
		var written []string
		for _, w := range writes {
			if !w.refused {
				written = append(written, filepath.FromSlash(w.topic.Path))
			}
		}
		return folder.Sync(written...)
	})
}

// writeOrRefuse does not fail for something that has come to stand at one topic's path, since that is
// no reason to stop the other topics.
func (p *Publisher) writeOrRefuse(folder *durable.Folder, w *fileWrite) error {
	err := w.apply(folder)
	if err == nil {
		return nil
	}
	scanErr := p.output.Scan(w.topic)
	w.refused = errors.Is(err, durable.ErrChanged) || w.topic.File.Kind == topic.FileBlocked
	if w.refused {
		return scanErr
	}
	return err
}

func (w *fileWrite) apply(folder *durable.Folder) error {
	name := filepath.FromSlash(w.topic.Path)
	replaceable := func(content []byte) bool {
		f := fileWith(content)
		return w.topic.Published != nil && (f.Kind == topic.FileEmpty || f.Hash == w.replaces)
	}
	if w.text == "" {
		return folder.Remove(name, replaceable)
	}
	isThisText := func(content []byte) bool { return string(content) == w.text }
	if topic.Sum(w.text) == w.replaces && folder.Matches(name, isThisText) {
		return nil // only its verdict is new
	}
	if err := folder.Stage(name, w.text); err != nil {
		return err
	}
	return folder.Install(name, replaceable)
}

// Probe proves that the output folder can be written to, before money is spent.
func (p *Publisher) Probe() error {
	const name = "probe"
	return p.inFolder(func(folder *durable.Folder) error {
		return errors.Join(folder.Stage(name, ""), folder.Discard(name))
	})
}

// clearStaged removes the temporary files that a killed command left in the output folder. It must come
// before batch.lock is next written, because after that nothing tells which topics that command worked on.
func (p *Publisher) clearStaged() error {
	var names []string
	for path, r := range p.store.Records() {
		if p.store.newerThanLock(r) && durable.Exists(durable.StagedName(p.output.File(path))) {
			names = append(names, filepath.FromSlash(path))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return p.inFolder(func(folder *durable.Folder) error {
		for _, name := range names {
			_ = folder.Discard(name) // a path that cannot be reached from the folder holds nothing of ours
		}
		return nil
	})
}

func (p *Publisher) inFolder(do func(*durable.Folder) error) error {
	folder, err := durable.Open(p.in.Config.Output)
	if err == nil {
		err = errors.Join(do(folder), folder.Close())
	}
	return explainUnwritable(p.in.outputName, err)
}

func explainUnwritable(folder string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w; make sure that the disk has room and the folder can be written to, "+
		"then run again: the drafts are kept", folder, err)
}
