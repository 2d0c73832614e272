package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"batchwright/internal/storage/ledger"
	"batchwright/internal/topic"
)

// A Cache makes opening one workspace again cheaper, by what the last opening worked out. Each opening still reads
// the inputs, the drafts and the ledger, and looks at every article's file. The zero value is empty.
//
// An article is not read again while it is the same file, with the same size and time. So whoever changes an article,
// or rules on it, must read it first; the Publisher and the inbox do.
type Cache struct {
	records ledger.RecordCache

	mu       sync.Mutex
	articles map[string]cachedArticle // by path
}

type cachedArticle struct {
	info fs.FileInfo // from just before it was read
	file topic.File
}

// coarsestFileTime is how long a file can go on changing, on some file systems, and keep the same time.
const coarsestFileTime = 2 * time.Second

// ForgetArticles has the next opening read every article.
func (c *Cache) ForgetArticles() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.articles = nil
}

// recordCache returns nil for a nil Cache.
func (c *Cache) recordCache() *ledger.RecordCache {
	if c == nil {
		return nil
	}
	return &c.records
}

// seeArticles tells each topic what stands at its path. With a nil Cache, it reads every article.
func (c *Cache) seeArticles(w *Workspace) error {
	see := func(t *Topic, f topic.File, _ []byte) { t.Reconcile().SeeFile(f) }
	if c == nil {
		return w.Output.readAll(w.Topics, see)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	settled := w.Now().Add(-coarsestFileTime)
	infos := lookAtArticles(w)
	var changed []*Topic
	for i, t := range w.Topics {
		if cached, found := c.articles[t.Row.Path]; found && infos[i] != nil && isUnchanged(cached.info, infos[i]) {
			t.Reconcile().SeeFile(cached.file)
		} else {
			changed = append(changed, t)
		}
	}
	if err := w.Output.readAll(changed, see); err != nil {
		return err
	}
	c.articles = make(map[string]cachedArticle, len(w.Topics))
	for i, t := range w.Topics {
		if infos[i] != nil && t.OnDisk() && infos[i].ModTime().Before(settled) {
			c.articles[t.Row.Path] = cachedArticle{infos[i], t.File}
		}
	}
	return nil
}

// lookAtArticles describes each topic's file, or has nil for it. Reading such a file then says what is wrong.
func lookAtArticles(w *Workspace) []fs.FileInfo {
	infos := make([]fs.FileInfo, len(w.Topics))
	root, err := os.OpenRoot(w.Config.Output)
	if err != nil {
		return infos
	}
	for i, t := range w.Topics {
		if info, err := root.Lstat(filepath.FromSlash(t.Row.Path)); err == nil {
			infos[i] = info
		}
	}
	_ = root.Close() // it was only read, so nothing is lost
	return infos
}

func isUnchanged(then, now fs.FileInfo) bool {
	return os.SameFile(then, now) && then.Size() == now.Size() && then.Mode() == now.Mode() &&
		then.ModTime().Equal(now.ModTime())
}
