package sources

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"batchwright/factcards"
	"batchwright/internal/input/config"
	"batchwright/internal/input/textfile"
	"batchwright/internal/storage/durable"
	"batchwright/internal/text/prose"
	"batchwright/internal/topic"
	"batchwright/internal/workspace"
)

// A proposal is the file that holds a card's next text until a person accepts it. A second file beside it has the hash
// of the card that it was made from, so that accepting never undoes an edit of the card.
type proposal struct {
	card     string
	cardFile string
	cardText string // "" if there is no such card yet
	file     string
	found    string // the text of file, or ""
	pending  string // the same, or "" if the card has changed since

	cardReadings    readings
	pendingReadings readings // of the sources that were read in full for pending
}

func openProposal(in *workspace.Inputs, typed string) (*proposal, error) {
	name := norm.NFC.String(strings.TrimSuffix(filepath.ToSlash(strings.TrimSpace(typed)), ".md"))
	name = strings.TrimPrefix(name, in.Display(in.Config.Factcards)+"/")
	isHidden := func(part string) bool { return part == "" || part[0] == '.' || part[0] == '~' }
	if !filepath.IsLocal(name) || strings.ContainsAny(name, ";,#\\\n") ||
		slices.ContainsFunc(strings.Split(name, "/"), isHidden) {
		return nil, fmt.Errorf("%q cannot be the name of a card; use a plain one such as prices or pumps/alder, "+
			"with none of ; , #", typed)
	}
	if names := in.Cards.Names(); !slices.Contains(names, name) {
		if at := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 {
			name = names[at]
		}
	}
	p := &proposal{
		card:     name,
		cardFile: filepath.Join(in.Config.Factcards, name+".md"),
		file:     workspace.ProposalFile(in.Config, name),
	}
	if card, err := in.Cards.Card(name); err == nil {
		p.cardFile = card.File
	}
	var cardErr, foundErr error
	p.cardText, cardErr = readIfThere(p.cardFile)
	p.found, foundErr = readIfThere(p.file)
	base, baseErr := readIfThere(p.baseFile())
	if base == string(topic.Sum(p.cardText)) {
		p.pending = p.found
	}
	return p, errors.Join(cardErr, foundErr, baseErr, p.loadReadings())
}

// loadReadings passes over those that a deleted card or an outdated proposal left behind.
func (p *proposal) loadReadings() error {
	p.cardReadings = readings{}
	p.pendingReadings = readings{}
	var cardErr, pendingErr error
	if p.cardText != "" {
		p.cardReadings, cardErr = loadReadings(p.cardFile)
	}
	if p.pending != "" {
		p.pendingReadings, pendingErr = loadReadings(p.file)
	}
	return errors.Join(cardErr, pendingErr)
}

func readIfThere(file string) (string, error) {
	data, err := textfile.Bytes(file, factcards.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}

func (p *proposal) baseFile() string { return strings.TrimSuffix(p.file, ".md") + ".base" }

func (p *proposal) save(text string) error {
	if len(text) > factcards.MaxSize {
		return errors.New("the facts would make a card of over 1 MiB; divide the document, and make a card of each part")
	}
	err := durable.WriteFile(p.file, text, func(content []byte) bool { return string(content) == p.found })
	if err != nil {
		return textfile.Error(p.file, err)
	}
	if err := p.pendingReadings.save(p.file); err != nil {
		return err
	}
	return durable.Overwrite(p.baseFile(), string(topic.Sum(p.cardText)))
}

// finish keeps the proposal's readings beside the card, and discards the rest of it.
func (p *proposal) finish() error {
	if len(p.pendingReadings) > 0 {
		maps.Copy(p.cardReadings, p.pendingReadings)
		if err := p.cardReadings.save(p.cardFile); err != nil {
			return err
		}
	}
	return p.discard()
}

func (p *proposal) discard() error {
	for _, file := range []string{p.file, p.baseFile(), readingsFile(p.file)} {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Accept makes the proposal for a card, with a person's edits, that card. It returns nil if the card exists and
// nothing is proposed for it.
func Accept(in *workspace.Inputs, name string) (*factcards.Card, error) {
	p, err := openProposal(in, name)
	switch {
	case err != nil:
		return nil, err
	case p.found == "" && p.cardText == "":
		return nil, fmt.Errorf("nothing is proposed for the card %q; make a proposal with `batch extract SOURCE --card %s`",
			p.card, p.card)
	case p.found == "":
		return nil, nil
	case p.pending == "":
		return nil, fmt.Errorf("%s has changed since %s was made from it; run `batch extract` again, which replaces "+
			"the proposal and keeps your edits of the card", in.Display(p.cardFile), in.Display(p.file))
	}
	card, err := factcards.Parse(p.card, p.file, p.pending)
	if err != nil {
		return nil, err
	}
	text := p.pending
	if p.verifies(card) {
		text = withVerified(p, text, in.Now())
	}
	file := p.cardFile
	if target, err := filepath.EvalSymlinks(file); err == nil { // a card may be a link to one that workspaces share
		file = target
	}
	err = durable.WriteFile(file, text, func(content []byte) bool { return string(content) == p.cardText })
	if err != nil {
		return nil, textfile.Error(p.cardFile, err)
	}
	return card, p.finish()
}

// verifies reports whether accepting the proposal, which reads as card, verifies every fact. It does for a new card,
// and for a dated one whose facts all rest on the sources that were just read. A day that a person typed into it stands.
func (p *proposal) verifies(card *factcards.Card) bool {
	if p.cardText == "" {
		return card.Verified.IsZero()
	}
	wasRead := func(q factcards.Quotation) bool {
		_, read := p.pendingReadings[q.Source]
		return read
	}
	isUnverified := func(f factcards.Fact) bool {
		return !slices.ContainsFunc(f.Quotations, wasRead) || f.UnquotedFigure() != ""
	}
	return !card.Verified.IsZero() && !slices.ContainsFunc(card.Facts, isUnverified) &&
		verifiedDay().FindString(p.pending) == verifiedDay().FindString(p.cardText)
}

// verifiedDay matches the key `verified`, which it captures, and its value.
var verifiedDay = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?mi)^((?:verified|核实|核实日期) *: +)[^#\r\n]*[^#\s]`)
})

// withVerified notes the day in a card's front matter, unless a person has laid that out so that it cannot.
func withVerified(p *proposal, text string, now time.Time) string {
	day := now.Format(time.DateOnly)
	front, body := prose.SplitFrontMatter(text)
	dated := strings.Replace(front, "\n---\n", "\nverified: "+day+"\n---\n", 1) + body
	if verifiedDay().MatchString(front) {
		dated = verifiedDay().ReplaceAllString(front, "${1}"+day) + body
	}
	if card, err := factcards.Parse(p.card, p.file, dated); err != nil || card.Verified.IsZero() {
		return text
	}
	return dated
}

// Waiting returns the names of the cards for which a proposal waits.
func Waiting(cfg *config.Config) ([]string, error) {
	proposals, err := factcards.Open(filepath.Dir(workspace.ProposalFile(cfg, "any")))
	if err != nil {
		return nil, err
	}
	return append([]string{}, proposals.Names()...), nil
}
