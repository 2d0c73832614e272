package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"batchwright/internal/topic"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeTopics stands for a whole run. It saves so many topics, each with that number of turns.
func writeTopics(t *testing.T, file string, topics, turns int) {
	t.Helper()
	l, err := Open(file)
	must(t, err)
	var change Change
	for i := range topics {
		record := &topic.Record{Path: fmt.Sprintf("%s-%d.md", strings.Repeat("a", 100), i)}
		record.Turns = turns
		change.Records = append(change.Records, record)
	}
	must(t, l.Commit(&change))
	must(t, l.Close())
}

func wantOnlyTheLedger(t *testing.T, file string) {
	t.Helper()
	if files, err := os.ReadDir(filepath.Dir(file)); err != nil || len(files) != 1 {
		t.Errorf("the folder holds %v: %v", files, err)
	}
}

func TestReadSeesARunThatStartsMeanwhile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "ledger.db")
	writeTopics(t, file, 100, 1)
	reader, err := Read(file)
	must(t, err)
	writeTopics(t, file, 2000, 2)
	contents, err := reader.Records.Load(nil)
	must(t, err)
	must(t, reader.Close())
	if len(contents.Records) != 2000 {
		t.Errorf("it read %d topics of 2000", len(contents.Records))
	}
	wantOnlyTheLedger(t, file)
}

func TestReadChangesNoFile(t *testing.T) {
	for _, modes := range [][2]os.FileMode{{0o700, 0o600}, {0o500, 0o600}, {0o700, 0o400}, {0o500, 0o400}} {
		dir := t.TempDir()
		file := filepath.Join(dir, "ledger.db")
		writeTopics(t, file, 3, 1)
		must(t, os.Chmod(file, modes[1]))
		must(t, os.Chmod(dir, modes[0]))
		t.Cleanup(func() { must(t, os.Chmod(dir, 0o700)) })
		before, err := os.Stat(file)
		must(t, err)

		reader, err := Read(file)
		must(t, err)
		contents, err := reader.Records.Load(nil)
		must(t, err)
		must(t, reader.Close())
		after, err := os.Stat(file)
		must(t, err)
		if len(contents.Records) != 3 || !after.ModTime().Equal(before.ModTime()) {
			t.Errorf("%v: it read %d topics, and the file is from %v", modes, len(contents.Records), after.ModTime())
		}
		wantOnlyTheLedger(t, file)
	}
}

func TestReadWithoutLocksReportsARunThatStartedMeanwhile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "ledger.db")
	writeTopics(t, file, 100, 1)
	must(t, os.Chmod(file, 0o400))
	reader, err := Read(file)
	must(t, err)
	must(t, os.Chmod(file, 0o600))
	writeTopics(t, file, 2000, 2)
	_, loadErr := reader.Records.Load(nil)
	if err := reader.Close(); err == nil || !strings.Contains(err.Error(), "while it was being read") {
		t.Errorf("err = %v", err)
	}
	if loadErr != nil && strings.Contains(loadErr.Error(), "damaged") {
		t.Errorf("a sound ledger was called damaged: %v", loadErr)
	}
}
