// Package workspace opens a folder that holds a config.yaml, and gives each part of it one owner:
//
//	Inputs     the sheet, the cards, the spec and the prompts, which do not change once they are loaded
//	Output     the output folder, for reading
//	Store      the ledger and batch.lock
//	Sheets     the other sheets that runs have worked on
//	Drafts     the files of unpublished drafts, which a person may edit
//	Publisher  every change to the output folder
//	Checker    all checks that stand before publishing
//
// Opening reconciles them (reconcile.go), since people may have changed any file since the last command.
//
// Rename, Remove and Undo each plan their changes in a journal. carryout.go makes those changes, and opening a
// workspace finishes any that a killed command left.
package workspace

import (
	"errors"
	"time"

	"batchwright/internal/input/config"
	"batchwright/internal/storage/fingerprint"
	"batchwright/internal/storage/ledger"
	"batchwright/internal/topic"
)

// A Workspace is the inputs, the output folder and the stored state, as they were when it was opened.
type Workspace struct {
	*Inputs
	Output    *Output
	Store     *Store
	Drafts    *Drafts
	Publisher *Publisher
	Policy    topic.Policy
	Sheets    *Sheets
	// Finished is the summary of a killed rename or removal that opening the workspace has finished, or "".
	Finished string

	inputsFingerprint uint64 // of the input files, just before they were read for Writing
}

// A Clock tells the time. Commands pass time.Now.
type Clock func() time.Time

// A Source says which workspace to open.
type Source struct {
	Config *config.Config
	Sheet  string // "" is the configured one
	Now    Clock
	// SkipBadRows leaves out the rows that cannot be loaded, and tells of them in Inputs.Problems.
	// It is for Reading only, since a command that wrote would take those rows for removed.
	SkipBadRows bool
	// Cache is for a program that opens the workspace again and again. It may be nil.
	Cache *Cache
	// Loaded hears from Use how many topics the sheet has, before their records are read. It may be nil.
	Loaded func(topics int)

	only []string // see UseTopics
}

// Access is what a Workspace is opened for.
type Access string

// The kinds of access.
const (
	Reading Access = "reading" // works during a run, and changes no file except to finish a killed rename
	Writing Access = "writing" // has the workspace to itself
)

// Use opens the workspace, calls do and closes it.
func Use(src Source, access Access, do func(*Workspace) error) error {
	finished, err := finishInterrupted(src)
	if err != nil {
		return err
	}
	var before uint64
	if access == Writing {
		before = fingerprint.Of(src.InputPaths())
	}
	in, err := Load(src)
	if err != nil {
		return err
	}
	if err := in.narrowTo(src.only); err != nil {
		return err
	}
	if src.Loaded != nil {
		src.Loaded(len(in.Topics))
	}
	files, err := openState(src.Config, access)
	if err != nil {
		return err
	}
	if access == Writing && fingerprint.Of(src.InputPaths()) != before {
		// A command that held the lock until just now, such as a rename, may have changed them. Read them under the lock.
		before = fingerprint.Of(src.InputPaths())
		in, err = Load(src)
		if err != nil {
			return errors.Join(err, files.close())
		}
	}
	w, err := assemble(in, files)
	if err == nil {
		w.inputsFingerprint = before
		w.Finished = finished
		err = do(w)
	}
	if closeErr := files.close(); closeErr != nil {
		return errors.Join(err, closeErr)
	}
	return err // not wrapped, since callers compare it with ==
}

func assemble(in *Inputs, files *stateFiles) (*Workspace, error) {
	w := &Workspace{Inputs: in, Output: &Output{in}}
	w.Store = &Store{stateFiles: files, Disputes: new(topic.Disputes), in: in, output: w.Output}
	w.Store.cardEdits = map[cardVersion]*CardEdit{}
	w.Drafts = &Drafts{in: in, store: w.Store}
	w.Publisher = &Publisher{in: in, output: w.Output, store: w.Store, drafts: w.Drafts}
	w.Sheets = &Sheets{in: in, store: w.Store, rows: map[string]sheetRows{}}
	w.Policy = in.policy(w.Store.Disputes)
	return w, reconcile(w)
}

// Next decides what the topic needs in a run with no options.
func (w *Workspace) Next(t *Topic) topic.Decision { return topic.Next(&t.State, w.Policy) }

// Outcome derives the topic's verdict.
func (w *Workspace) Outcome(t *Topic) topic.Outcome { return topic.OutcomeOf(&t.State, w.Policy) }

// InputsChanged reports whether a person has saved an input since the workspace was opened for Writing.
func (w *Workspace) InputsChanged() bool {
	src := Source{Config: w.Config, Sheet: w.Sheet.File}
	return fingerprint.Of(src.InputPaths()) != w.inputsFingerprint
}

// WithSheet opens another sheet of the workspace. The result shares w's lock and ledger, and ends with them.
func (w *Workspace) WithSheet(name string) (*Workspace, error) {
	in, err := Load(Source{Config: w.Config, Sheet: absoluteName(w.Config, name), Now: w.Now})
	if err != nil {
		return nil, err
	}
	return assemble(in, w.Store.stateFiles)
}

// Reload reads the inputs and the disk again. The result shares w's lock and ledger, and ends with them.
func (w *Workspace) Reload() (*Workspace, error) {
	cfg, err := config.Load(w.Config.File)
	if err != nil {
		return nil, err
	}
	cfg.Encoding = w.Config.Encoding // a flag may have set it
	in, err := Load(Source{Config: cfg, Sheet: w.Sheet.File, Now: w.Now, Cache: w.cache})
	if err != nil {
		return nil, err
	}
	return assemble(in, w.Store.stateFiles)
}

// Reconnect opens the ledger for as long as do takes, for a Workspace that was kept in memory after Use.
// A reader that stayed connected would not see what later runs write.
func (w *Workspace) Reconnect(do func() error) (err error) {
	w.Store.Ledger, err = ledger.Read(StatePath(w.Config, ledgerFile))
	if err != nil {
		return err
	}
	return errors.Join(do(), w.Store.Ledger.Close())
}
