package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"

	"golang.org/x/sync/errgroup"

	"batchwright/checks"
	"batchwright/internal/storage/durable"
	"batchwright/internal/topic"
)

// Output reads the output folder. Only the Publisher changes it.
type Output struct{ in *Inputs }

// File is the absolute name of a path under the output folder.
func (o *Output) File(path string) string {
	return filepath.Join(o.in.Config.Output, filepath.FromSlash(path))
}

// Display is File as a person in the workspace would type it.
func (o *Output) Display(path string) string { return o.in.Display(o.File(path)) }

// Exists reports whether anything stands at a path under the output folder.
func (o *Output) Exists(path string) bool { return durable.Exists(o.File(path)) }

// Article reads the topic's file as it is now, or "" if there is none.
func (o *Output) Article(t *Topic) (text string, err error) {
	err = o.readAll([]*Topic{t}, func(_ *Topic, _ topic.File, content []byte) { text = string(content) })
	return text, err
}

// Scan looks at each topic's file again, and checks those that changed since they were last checked.
func (o *Output) Scan(topics ...*Topic) error { return o.readAll(topics, o.see) }

// ScanArticle is Scan for one topic, and returns the text that it saw.
func (o *Output) ScanArticle(t *Topic) (text string, err error) {
	err = o.readAll([]*Topic{t}, func(t *Topic, f topic.File, content []byte) {
		o.see(t, f, content)
		text = string(content)
	})
	return text, err
}

// recheckAnchors checks each article again that links to a place in a page which has changed since.
func (o *Output) recheckAnchors() error {
	if err := o.seeLinkedPages(); err != nil {
		return err
	}
	targets := map[*Topic]topic.Hash{}
	outdated := Filter(o.in.Topics, func(t *Topic) bool {
		if !t.OnDisk() || !t.Seen.LinksToAnchors {
			return false
		}
		var hashes []string
		for _, path := range t.Seen.Links {
			if to := o.in.AtPath(path); to != nil {
				hashes = append(hashes, string(to.File.Hash))
			}
		}
		targets[t] = topic.Sum(hashes...)
		return targets[t] != t.Seen.Targets
	})
	return o.readAll(outdated, func(t *Topic, f topic.File, content []byte) {
		if f == t.File { // a file that was saved just now is for the next command
			o.inspect(t, string(content))
			t.Reconcile().RecordTargets(targets[t])
		}
	})
}

func (o *Output) see(t *Topic, f topic.File, content []byte) {
	t.Reconcile().SeeFile(f)
	if t.needsInspection() {
		o.inspect(t, string(content))
	}
}

func (o *Output) inspect(t *Topic, text string) {
	page := t.Page(text)
	page.ErrorsOnly = true
	t.Reconcile().RecordInspection(t.inspection(text, checks.Inspect(page, o.in.Site)))
}

// readAll reads the file of each topic, on all processors. The content is only valid during the call of visit.
func (o *Output) readAll(topics []*Topic, visit func(t *Topic, f topic.File, content []byte)) error {
	root, err := os.OpenRoot(o.in.Config.Output)
	if errors.Is(err, fs.ErrNotExist) {
		for _, t := range topics {
			visit(t, topic.File{Kind: topic.FileAbsent}, nil)
		}
		return nil
	}
	if err != nil {
		return fmt.Errorf("the output folder cannot be read: %w", err)
	}
	var readers errgroup.Group
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(topics)) {
		readers.Go(func() error {
			var content bytes.Buffer
			for {
				i := int(taken.Add(1)) - 1
				if i >= len(topics) {
					return nil
				}
				f, err := readFile(root, filepath.FromSlash(topics[i].Row.Path), &content)
				if err != nil {
					return fmt.Errorf("an article cannot be read: %w", err)
				}
				visit(topics[i], f, content.Bytes())
			}
		})
	}
	return errors.Join(readers.Wait(), root.Close())
}

func readFile(root *os.Root, name string, content *bytes.Buffer) (topic.File, error) {
	content.Reset()
	info, err := root.Lstat(name)
	var cause *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return topic.File{Kind: topic.FileAbsent}, nil
	case errors.As(err, &cause): // a symlink that leads out of the folder, or a file in a folder's place
		return topic.File{Kind: topic.FileBlocked, Obstacle: cause.Err.Error()}, nil
	case err != nil:
		return topic.File{}, err
	case !info.Mode().IsRegular():
		return topic.File{Kind: topic.FileBlocked, Obstacle: "it is not a regular file"}, nil
	}
	// With O_NONBLOCK a pipe that has just taken the file's place cannot block us, and Go makes fewer system calls.
	f, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return topic.File{Kind: topic.FileAbsent}, nil
	}
	if err != nil {
		return topic.File{}, err
	}
	_, err = content.ReadFrom(io.LimitReader(f, checks.MaxArticle+1))
	return fileWith(content.Bytes()), errors.Join(err, f.Close())
}

func fileWith(content []byte) topic.File {
	if len(bytes.TrimSpace(content)) == 0 {
		return topic.File{Kind: topic.FileEmpty}
	}
	hash := topic.SumBytes(content)
	unixHash := hash
	if bytes.IndexByte(content, '\r') >= 0 {
		unixHash = topic.SumBytes(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
	}
	return topic.File{Kind: topic.FileWithText, Hash: hash, UnixHash: unixHash}
}

// MarkdownFiles lists the output folder's Markdown files, as paths under it.
func (o *Output) MarkdownFiles() ([]string, error) {
	var paths []string
	err := fs.WalkDir(os.DirFS(o.in.Config.Output), ".", func(path string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil // a topic's own file in such a folder has been reported already
		}
		if err != nil {
			return err
		}
		hidden := path != "." && entry.Name()[0] == '.'
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && checks.IsMarkdown(path):
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}
