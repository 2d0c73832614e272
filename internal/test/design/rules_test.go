package design

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

const (
	topicPackage  = "batchwright/internal/topic"
	ledgerPackage = "batchwright/internal/storage/ledger"
	maxMethods    = 25
)

// A rule returns the places where a package breaks it.
type rule func(source) []string

func (s source) at(pos token.Pos, format string, args ...any) string {
	return s.fset.Position(pos).String() + ": " + fmt.Sprintf(format, args...)
}

func declaredIn(object types.Object, path string) bool {
	return object != nil && object.Pkg() != nil && object.Pkg().Path() == path
}

// onlyTopicAssignsItsFields leaves transitions as the one way to change a topic's state.
func onlyTopicAssignsItsFields(s source) (broken []string) {
	if s.Path() == topicPackage {
		return nil
	}
	for _, file := range s.files {
		for node := range ast.Preorder(file) {
			for _, target := range assignedBy(node) {
				if s.changesTopic(target) {
					broken = append(broken, s.at(target.Pos(), "%s is assigned; call a transition",
						types.ExprString(target)))
				}
			}
		}
	}
	return broken
}

func assignedBy(node ast.Node) []ast.Expr {
	switch n := node.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	}
	return nil
}

// changesTopic reports whether the target is a field that package topic declares, a part of such a field,
// or all the fields of one of its structs at once.
func (s source) changesTopic(target ast.Expr) bool {
	switch e := target.(type) {
	case *ast.SelectorExpr:
		field := s.info.Selections[e]
		return field != nil && declaredIn(field.Obj(), topicPackage) || s.changesTopic(e.X)
	case *ast.IndexExpr:
		return s.changesTopic(e.X)
	case *ast.ParenExpr:
		return s.changesTopic(e.X)
	case *ast.StarExpr:
		named, isNamed := types.Unalias(s.info.TypeOf(e)).(*types.Named)
		if !isNamed {
			return s.changesTopic(e.X)
		}
		_, isStruct := named.Underlying().(*types.Struct)
		return isStruct && declaredIn(named.Obj(), topicPackage) || s.changesTopic(e.X)
	}
	return false
}

// withoutIO lists the packages that topic may import. None opens a file, a connection or a process.
// Package io only declares interfaces and copies between them, and package agent is plain data.
var withoutIO = []string{
	"batchwright/internal/agent", "batchwright/internal/text/chars",
	"bytes", "cmp", "crypto/sha256", "encoding/hex", "encoding/json", "errors", "fmt",
	"io", "iter", "maps", "math", "regexp", "slices", "strconv", "strings", "sync", "time", "unicode", "unicode/utf8",
	"unique",
}

// topicDoesNoIO keeps every decision a function of its arguments.
func topicDoesNoIO(s source) (broken []string) {
	if s.Path() != topicPackage {
		return nil
	}
	for _, imported := range s.Imports() {
		if !slices.Contains(withoutIO, imported.Path()) {
			broken = append(broken, "topic imports "+imported.Path()+", which is not listed as free of I/O")
		}
	}
	for name, object := range s.info.Uses {
		usesTerminal := strings.HasPrefix(name.Name, "Print") || strings.HasPrefix(name.Name, "Scan")
		if usesTerminal && declaredIn(object, "fmt") {
			broken = append(broken, s.at(name.Pos(), "fmt.%s does I/O", name.Name))
		}
	}
	return broken
}

// frontEndsLeaveTheLedgerAlone also finds what needs no import, such as w.Store.Ledger.Runs().
func frontEndsLeaveTheLedgerAlone(s source) (broken []string) {
	if !strings.HasPrefix(s.Path(), "batchwright/cmd/") && s.Path() != "batchwright/internal/ui/web" {
		return nil
	}
	for name, object := range s.info.Uses {
		if declaredIn(object, ledgerPackage) {
			broken = append(broken, s.at(name.Pos(), "%s is the ledger's; ask report or workspace", name.Name))
		}
	}
	return broken
}

// typesHaveFewMethods counts the methods that a type declares, and not those that it embeds.
func typesHaveFewMethods(s source) (broken []string) {
	for name, object := range s.info.Defs {
		if _, isType := object.(*types.TypeName); !isType {
			continue
		}
		named, isNamed := object.Type().(*types.Named)
		if !isNamed {
			continue
		}
		methods := named.NumMethods()
		if face, isInterface := named.Underlying().(*types.Interface); isInterface {
			methods = face.NumExplicitMethods()
		}
		if methods > maxMethods {
			broken = append(broken, s.at(name.Pos(), "%s has %d methods; split it", named, methods))
		}
	}
	return broken
}
