package e2e

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// manual returns the README and each page of the manual, by its path in the repository.
func manual(t *testing.T) map[string]string {
	pages := map[string]string{}
	repository := os.DirFS(Root(t))
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/reference/*.md"} {
		names, err := fs.Glob(repository, pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, name := range names {
			text, err := fs.ReadFile(repository, name)
			if err != nil {
				t.Fatal(err)
			}
			pages[name] = string(text)
		}
	}
	return pages
}

// shellBlocks returns a page's shell examples that call batch.
func shellBlocks(page string) (blocks []string) {
	for _, m := range regexp.MustCompile("(?s)```sh\n(batch .*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, m[1])
	}
	return blocks
}

func (w *Workspace) shell(script string) *Process {
	return w.Launch(w.Command("sh", "-ec", `PATH="$0:$PATH"; `+script, filepath.Dir(Binary(w.tb))))
}

func TestManualFirstBatch(t *testing.T) {
	t.Parallel()
	w, blocks := New(t).Elsewhere(), shellBlocks(manual(t)["README.md"])
	w.shell(strings.Join(blocks, "")).Wait(0).Says("2 of 2 articles on disk")
	if files := w.Files("site/content"); len(files) != 2 {
		t.Errorf("the README's commands left %d articles, want 2", len(files))
	}
}

func TestManualExamplesRun(t *testing.T) {
	t.Parallel()
	for name, page := range manual(t) {
		for _, block := range shellBlocks(page) {
			if name == "README.md" {
				continue
			}
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				w := New(t, "dns", "tls")
				w.Configure("approve: all")
				if w.Run(1); name != "docs/inbox.md" {
					w.Batch(0, "accept", "dns", "tls")
				}
				for line := range strings.Lines(block) {
					p := w.shell("exec " + line)
					if strings.HasPrefix(line, "batch serve") {
						p.Prints("Ctrl-C", 1)
						p.Signal(os.Interrupt)
					}
					if r := p.Wait(AnyExit); r.Exit > 1 {
						t.Errorf("%s exits with %d:\n%s", line, r.Exit, r.Stderr)
					}
				}
			})
		}
	}
}

func TestManualNamesWhatExists(t *testing.T) {
	t.Parallel()
	w, helps := New(t), map[string]string{}
	makefile, err := os.ReadFile(filepath.Join(Root(t), "Makefile"))
	w.must(err)
	for name, page := range manual(t) {
		for _, m := range regexp.MustCompile("(?m)(?:`|^)make ([a-z-]+)(?:`|$|  )").FindAllStringSubmatch(page, -1) {
			if !strings.Contains(string(makefile), "\n"+m[1]+":") {
				t.Errorf("%s: there is no target %q", name, m[1])
			}
		}
		for _, m := range regexp.MustCompile("`batch ((?:inbox )?[a-z][a-z-]*)([^`]*)`").FindAllStringSubmatch(page, -1) {
			if helps[m[1]] == "" {
				helps[m[1]] = w.Batch(0, append(strings.Fields(m[1]), "--help")...).Stdout
			}
			for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(m[2], -1) {
				if !strings.Contains(helps[m[1]], flag) {
					t.Errorf("%s: `batch %s` has no %s", name, m[1], flag)
				}
			}
		}
	}
}

// The product's own check follows each relative link and anchor. A lead about a link counts as a fault here.
// It reads a copy of the pages that `make release` packs, since a reader of the archive has no source code.
func TestManualLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	outside := New(t).Elsewhere()
	outside.must(os.CopyFS(outside.Path("docs"), os.DirFS(filepath.Join(Root(t), "docs"))))
	for _, name := range []string{"README.md", "CHANGELOG.md", "LICENSE"} {
		text, err := os.ReadFile(filepath.Join(Root(t), name))
		outside.must(err)
		outside.Write(name, string(text))
	}
	var checked struct {
		Findings []struct{ Path, Check, Severity, Message string }
	}
	outside.Batch(AnyExit, "check", "--json", "README.md", "CHANGELOG.md", "docs").Decode(&checked)
	for _, f := range checked.Findings {
		if f.Severity == "error" || f.Check == "link" {
			t.Errorf("%s: %s", f.Path, f.Message)
		}
	}
}

func TestManualIndexListsEveryPage(t *testing.T) {
	t.Parallel()
	pages := manual(t)
	for name := range pages {
		link := "](" + strings.TrimPrefix(name, "docs/") + ")"
		if path.Base(name) != "README.md" && !strings.Contains(pages["docs/README.md"], link) {
			t.Errorf("docs/README.md has no link to %s", name)
		}
	}
}

// Messages, comments and configuration files send their readers to pages of the manual.
func TestManualHasEveryPageThatTheCodeNames(t *testing.T) {
	t.Parallel()
	pages := manual(t)
	repository := os.DirFS(Root(t))
	mention := regexp.MustCompile(`(?:^|[^/\w])(docs/[\w/.-]+\.md)`)
	isSource := regexp.MustCompile(`(\.(go|yaml|yml|sh|js|html)|Makefile)$`)
	mentions := 0
	err := fs.WalkDir(repository, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !isSource.MatchString(name) || strings.HasSuffix(name, "_test.go") ||
			strings.Contains(name, "testdata/") {
			return err
		}
		text, err := fs.ReadFile(repository, name)
		for _, match := range mention.FindAllStringSubmatch(string(text), -1) {
			mentions++
			if pages[match[1]] == "" {
				t.Errorf("%s names %s, which does not exist", name, match[1])
			}
		}
		return err
	})
	if err != nil || mentions == 0 {
		t.Errorf("found %d mentions of the manual: %v", mentions, err)
	}
}
