// Package fingerprint tells whether files have changed, without reading them.
package fingerprint

import (
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// Of sums the names, sizes and times of these files, and of those under these folders.
func Of(paths []string) uint64 {
	var sum uint64
	for _, path := range paths {
		info, err := os.Stat(path)
		// A reader of an SQLite database makes an empty log beside it for a moment, which is no change.
		if err == nil && (info.Size() > 0 || !strings.HasSuffix(path, ".db-wal")) {
			sum += ofTree(path, info)
		}
	}
	return sum
}

func ofTree(path string, info os.FileInfo) uint64 {
	if !info.IsDir() {
		return ofFile(path, info)
	}
	dir, err := os.Open(path)
	if err != nil {
		return 0 // opening the workspace says what is wrong
	}
	names, _ := dir.Readdirnames(0) // as above; the entries that were read still count
	_ = dir.Close()                 // it was only read, so nothing is lost
	if len(names) <= entriesAtOnce {
		return ofEntries(path, names)
	}
	var sum atomic.Uint64
	var workers sync.WaitGroup
	for part := range slices.Chunk(names, entriesAtOnce) {
		workers.Go(func() { sum.Add(ofEntries(path, part)) })
	}
	workers.Wait()
	return sum.Load()
}

// entriesAtOnce is each goroutine's share of a large folder. Every page waits for the output folder's fingerprint.
const entriesAtOnce = 1000

func ofEntries(folder string, names []string) (sum uint64) {
	for _, name := range names {
		path := filepath.Join(folder, name)
		info, err := os.Lstat(path)
		if err != nil || strings.HasPrefix(name, ".") {
			continue // a file that went just now is missing from the sum, as it should be
		}
		if info.Mode()&os.ModeSymlink != 0 { // a card may be a link; one to a folder could lead in a circle
			if target, err := os.Stat(path); err == nil && !target.IsDir() {
				info = target
			}
		}
		sum += ofTree(path, info)
	}
	return sum
}

func ofFile(name string, info os.FileInfo) uint64 {
	h := fnv.New64a()
	name += " " + strconv.FormatInt(info.Size(), 36) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 36)
	_, _ = io.WriteString(h, name) // a hash never fails
	return h.Sum64()
}
