package sources

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"batchwright/internal/input/config"
	"batchwright/internal/sources/document"
	"batchwright/internal/storage/durable"
	"batchwright/internal/topic"
)

// keptFolder is the folder in a workspace for the documents that people hand in through a browser.
const keptFolder = "sources"

// IsAddress reports whether a source is a web address, and not a file.
func IsAddress(source string) bool { return document.IsAddress(source) }

// KeepDocument saves a document in the workspace, where a card can name it as its source, and returns its absolute
// name. It never replaces a file: another document with the same name gets a part of its hash added.
func KeepDocument(cfg *config.Config, name string, content []byte) (string, error) {
	if !filepath.IsLocal(name) || strings.ContainsAny(name, "/\\\n\x00") || strings.HasPrefix(name, ".") {
		return "", fmt.Errorf("%q cannot be the name of a document; give the file a plain one", name)
	}
	isSame := func(old []byte) bool { return bytes.Equal(old, content) }
	file := filepath.Join(cfg.Dir, keptFolder, name)
	err := durable.WriteFile(file, string(content), isSame)
	if errors.Is(err, durable.ErrChanged) {
		extension := filepath.Ext(name)
		file = fmt.Sprintf("%s-%.6s%s", strings.TrimSuffix(file, extension), topic.SumBytes(content), extension)
		err = durable.WriteFile(file, string(content), isSame)
	}
	return file, err
}
