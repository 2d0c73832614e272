package batch

import (
	"fmt"

	"batchwright/internal/report"
	"batchwright/internal/topic"
	"batchwright/internal/turns"
	"batchwright/internal/workspace"
)

// A draft is the text of a topic's draft while a job works on it. It keeps the ledger and the draft's file in step.
type draft struct {
	w        *workspace.Workspace
	topic    *workspace.Topic
	recorder *recorder
	warn     func(string)

	text   string
	inFile string // what this run last wrote to the draft's file, or ""

	corrections []report.Change // that the program made in this run
}

// resume loads the draft that an earlier run left, if any. It is checked again, because the pages
// that it links to, or might duplicate, may have changed.
func (d *draft) resume() error {
	if d.topic.Draft == nil {
		return nil
	}
	text, err := d.w.Drafts.Text(d.topic)
	if err != nil {
		return err
	}
	if text == "" {
		d.topic.LoseDraft()
		return nil
	}
	d.text = text
	d.topic.Draft.ForgetChecks()
	if err := d.writeFile(); err != nil {
		return err
	}
	corrected, err := d.correctFigures()
	if err != nil || !corrected {
		return err
	}
	return d.save()
}

// reopen makes the published article the draft, as it stands on disk or else as the ledger last saw it.
func (d *draft) reopen() error {
	text, err := d.publishedText()
	if err != nil {
		return err
	}
	if text == "" {
		return turns.ErrStopping // the file went just now; the next run writes the topic anew
	}
	d.topic.Work().Reopen(d.setText(text))
	if current := d.w.ApplyFrontMatter(d.topic, text); !sameText(current, text) {
		d.topic.Draft.Revise(d.setText(current))
	}
	if _, err := d.correctFigures(); err != nil {
		return err
	}
	return d.save()
}

func (d *draft) publishedText() (string, error) {
	if d.topic.OnDisk() {
		text, err := d.w.Output.ScanArticle(d.topic)
		if err != nil || d.topic.OnDisk() {
			return text, err
		}
	}
	return d.w.Store.LastText(d.topic)
}

// setText takes a new text for the draft, and returns its hash for the transition that records it.
func (d *draft) setText(text string) topic.Hash {
	d.text = text
	d.recorder.pending.Texts = append(d.recorder.pending.Texts, text)
	return topic.Sum(text)
}

// save stores the topic with its new text. The ledger gets the text before the draft's file does.
func (d *draft) save() error {
	byHand, err := d.takeHandEdit()
	if err == nil && !byHand && d.inFile != "" {
		err = d.w.Drafts.Remove(d.topic)
	}
	if err != nil {
		return err
	}
	if err := d.recorder.save(); err != nil {
		return err
	}
	return d.writeFile()
}

func (d *draft) writeFile() error {
	d.inFile = d.text
	return d.w.Drafts.Write(d.topic, d.text)
}

// takeHandEdit looks whether a person has saved the draft's file during the run. If so, their text
// becomes the draft, in place of whatever the agents have made of the old one.
func (d *draft) takeHandEdit() (taken bool, err error) {
	if d.inFile == "" {
		return false, nil
	}
	text, err := d.w.Drafts.Read(d.topic)
	if err != nil || text == "" || sameText(text, d.inFile) {
		return false, err
	}
	d.useHandEdit(text)
	return true, nil
}

func (d *draft) useHandEdit(text string) {
	d.topic.Person().EditDraft(text)
	d.setText(text)
	d.inFile = text
}

// sameText reports whether two texts differ at most by a formatter's changes.
func sameText(a, b string) bool { return a == b || workspace.FormOf(a) == workspace.FormOf(b) }

// discardFile follows the dropping of the draft. A person's words in its file are kept, and they are told where.
func (d *draft) discardFile() error {
	keptIn, err := d.w.Drafts.Discard(d.topic)
	if keptIn != "" {
		d.warn(fmt.Sprintf("%s has no draft any more; the one that you edited is kept in %s", d.topic.Name, keptIn))
	}
	d.inFile = ""
	return err
}
