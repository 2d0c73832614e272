package web

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// shownPackages are those whose messages reach a page, by their folders under the module's root.
var shownPackages = []string{
	"batch", "checks", "factcards", "internal/deliver", "internal/deliver/wordpress", "internal/evidence",
	"internal/inbox", "internal/input/sheet", "internal/plan", "internal/report", "internal/report/stats",
	"internal/sources", "internal/sources/document", "internal/storage/ledger", "internal/storage/lockfile",
	"internal/storage/journal", "internal/inputcheck", "internal/topic", "internal/translation", "internal/turns",
	"internal/workspace",
}

// neverShown holds words of the messages that name a command, and that no page shows.
var neverShown = []string{
	"--only does not name it", "--limit leaves it out", "--redo names it", // the plan of a run with those options
	"--queue", "a live `batch run --limit 25`", // no page uses a provider's queue
	"Commit this file with the articles",                                         // the first line of batch.lock
	"batch inbox ", "batch adopt NAME", "batch resolve NAME", "batch deliver --", // commands that pages make buttons of
}

var command = regexp.MustCompile("`batch |^batch (inbox|adopt|resolve|deliver) | --[a-z]|^--[a-z]+ ")

func TestNoMessageTellsAPageToTypeACommand(t *testing.T) {
	used := map[string]bool{}
	for _, message := range messagesIn(t, shownPackages) {
		for _, wording := range pageWording {
			_, _, found := findPhrase(message, wording.terminal)
			used[wording.terminal] = used[wording.terminal] || found
		}
		shown := !slices.ContainsFunc(neverShown, func(words string) bool { return strings.Contains(message, words) })
		if reworded := withoutCommands(message); shown && command.MatchString(reworded) {
			t.Errorf("a page would say %q; add its wording to pageWording", reworded)
		}
	}
	for terminal, found := range used {
		if !found && !strings.Contains(terminal, ".batch/") { // a file's name is no part of the source
			t.Errorf("no message says %q any more; correct that entry of pageWording", terminal)
		}
	}
}

func TestWhatPeopleWriteIsNotReworded(t *testing.T) {
	for _, text := range []string{
		"it names the wrong tool; the manual says `batch convert` here",
		"the option is misspelt; it is --card, not --cart",
	} {
		if got := withoutCommands(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

// messagesIn returns each text in the packages' source, with NAME for what is filled in when the program runs.
func messagesIn(t *testing.T, packages []string) (messages []string) {
	for _, folder := range packages {
		names, err := filepath.Glob(filepath.Join("../../..", folder, "*.go"))
		if err != nil || len(names) == 0 {
			t.Fatalf("%s has no source: %v", folder, err)
		}
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			ast.Inspect(file, func(node ast.Node) bool {
				text, isText := textOf(node)
				if isText {
					messages = append(messages, formatVerb.ReplaceAllString(text, "NAME"))
				}
				return !isText
			})
		}
	}
	return messages
}

var formatVerb = regexp.MustCompile(`%(\[\d\])?[a-z]`)

// textOf returns a string literal, or a sum of strings that holds one.
func textOf(node ast.Node) (text string, isText bool) {
	switch node := node.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(node.Value)
		return text, err == nil && node.Kind == token.STRING
	case *ast.BinaryExpr:
		left, leftIsText := textOf(node.X)
		right, rightIsText := textOf(node.Y)
		if node.Op == token.ADD && (leftIsText || rightIsText) {
			return left + right, true
		}
	}
	return "NAME", false
}
