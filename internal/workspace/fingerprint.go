package workspace

import (
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Fingerprint sums the names, sizes and times of these files, and of those under these folders.
func Fingerprint(paths []string) uint64 {
	var sum uint64
	for _, path := range paths {
		info, err := os.Stat(path)
		// A reader of the ledger makes an empty log beside it for a moment, which is no change.
		if err == nil && (info.Size() > 0 || filepath.Base(path) != ledgerFile+"-wal") {
			sum += fingerprintTree(path, info)
		}
	}
	return sum
}

func fingerprintTree(path string, info os.FileInfo) uint64 {
	if !info.IsDir() {
		return fingerprintFile(path, info)
	}
	dir, err := os.Open(path)
	if err != nil {
		return 0 // opening the workspace says what is wrong
	}
	entries, _ := dir.Readdir(0) // as above; the entries that were read still count
	_ = dir.Close()              // it was only read, so nothing is lost
	var sum uint64
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		name := filepath.Join(path, entry.Name())
		if entry.Mode()&os.ModeSymlink != 0 { // a card may be a link; one to a folder could lead in a circle
			if target, err := os.Stat(name); err == nil && !target.IsDir() {
				entry = target
			}
		}
		sum += fingerprintTree(name, entry)
	}
	return sum
}

func fingerprintFile(name string, info os.FileInfo) uint64 {
	h := fnv.New64a()
	name += " " + strconv.FormatInt(info.Size(), 36) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 36)
	_, _ = io.WriteString(h, name) // a hash never fails
	return h.Sum64()
}
