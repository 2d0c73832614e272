// Package e2e drives the real batch binary against the scripted model, as a user would.
//
// Start with New. The binary is built once, with the race detector if the tests have it; set
// BATCH to the absolute name of another to test that.
package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

var binaryDir string // holds the binary while the tests run

// Main is the TestMain of a package that uses this one.
func Main(m *testing.M) {
	var err error
	binaryDir, err = os.MkdirTemp("", "batch-e2e")
	if err == nil {
		m.Run()
		err = os.RemoveAll(binaryDir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Binary returns the absolute name of the batch binary.
func Binary(tb testing.TB) string {
	tb.Helper()
	name, err := build()
	if err != nil {
		tb.Fatal(err)
	}
	return name
}

// BuildTemporalBinary puts batch-temporal beside the batch binary. Only the tests that need it pay for building it.
func BuildTemporalBinary(tb testing.TB) {
	tb.Helper()
	if err := buildTemporal(); err != nil {
		tb.Fatal(err)
	}
}

var buildTemporal = sync.OnceValue(func() error {
	if os.Getenv("BATCH") != "" {
		return nil // whoever installed that binary has put batch-temporal beside it
	}
	root, err := findRoot()
	if err == nil {
		_, err = compile(root, "batch-temporal")
	}
	return err
})

// Root returns the folder of the repository.
func Root(tb testing.TB) string {
	tb.Helper()
	root, err := findRoot()
	if err != nil {
		tb.Fatal(err)
	}
	return root
}

var findRoot = sync.OnceValues(func() (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	return filepath.Dir(strings.TrimSpace(string(module))), err
})

var build = sync.OnceValues(func() (string, error) {
	if name := os.Getenv("BATCH"); name != "" {
		return name, nil
	}
	root, err := findRoot()
	if err != nil {
		return "", err
	}
	// go test reuses a result until something that the test read has changed, so read the sources' folders.
	err = filepath.WalkDir(root, func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() && name != root && strings.HasPrefix(d.Name(), ".") {
			return fs.SkipDir // the compiler reports any source that cannot be read
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return compile(root, "batch")
})

// compile builds the command of that name, with the race detector if the tests have it.
func compile(root, name string) (string, error) {
	info, ok := debug.ReadBuildInfo()
	race := ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	// Linking is much quicker without the tables for debuggers, and a panic still names its lines.
	cmd := exec.Command("go", "build", fmt.Sprint("-race=", race), "-buildvcs=false", "-ldflags=-s -w",
		"-o", binaryDir, "./cmd/"+name)
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", name, err, out)
	}
	return exec.LookPath(filepath.Join(binaryDir, name))
}
