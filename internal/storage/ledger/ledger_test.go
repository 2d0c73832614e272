package ledger

import (
	"errors"
	"path/filepath"
	"testing"

	"batchwright/internal/topic"
)

// The record is spelt out, so that renaming a stored field fails here and not in a user's workspace.
func TestFirstSchemaOpensWhole(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a ledger?#.db")
	schema, err := migrations.ReadFile("migrations/001_start.sql")
	if err != nil {
		t.Fatal(err)
	}
	old, err := connect(file, "")
	if err != nil {
		t.Fatal(err)
	}
	_, err = old.db.Exec(string(schema) + `PRAGMA user_version = 1; INSERT INTO topics VALUES ('a.md',
		'{"published":{"verdict":"PASS","text":"t","spec":"s","row":"r","cards":"alder=c","rules":"u","reviewer":"judge"},
		  "draft":{"text":"d","base":"t","standing":{"passed":true}},"turns":2}')`)
	if err := errors.Join(err, old.close()); err != nil {
		t.Fatal(err)
	}

	l, err := Read(file)
	if err != nil {
		t.Fatal(err)
	}
	m, err := l.Records.Load(nil)
	_, pending, versionErr := l.version()
	if err := errors.Join(err, versionErr, l.Close()); err != nil || len(pending) > 0 {
		t.Fatalf("%v, with %q left to do", err, pending)
	}
	r, want := m.Records["a.md"], topic.Published{
		Verdict: topic.Pass, Text: "t", Basis: topic.Basis{Spec: "s", Row: "r", Cards: "alder=c"}, Rules: "u", Reviewer: "judge",
	}
	if *r.Published != want || r.Draft.Text != "d" || r.Draft.Base != "t" || !r.Draft.Passed || r.Turns != 2 {
		t.Errorf("got %+v with %+v and %+v", r, r.Published, r.Draft)
	}
}
