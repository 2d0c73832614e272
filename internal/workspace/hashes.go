package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"batchwright/checks"
	"batchwright/internal/input/config"
	"batchwright/internal/input/sheet"
	"batchwright/internal/text/chars"
	"batchwright/internal/text/prose"
	"batchwright/internal/topic"
)

// Ledgers and batch.lock files hold the hashes that this file computes. A change to what goes into one makes
// users pay for reviews again, so each field is named here, and hashes_test.go pins the results.

func hashRow(row *sheet.Topic, withoutTitle topic.Hash) topic.Hash {
	return topic.Sum(chars.OneLine(row.Title), string(withoutTitle))
}

// hashRowWithoutTitle ignores the order of the row's columns.
func hashRowWithoutTitle(row *sheet.Topic) topic.Hash {
	fixed := []string{
		chars.OneLine(row.Brief),
		strings.ToLower(row.Language),
		strconv.Itoa(row.MinLength),
		strconv.Itoa(row.MaxLength),
	}
	return topic.Sum(append(fixed, sortedCells(row.Extra)...)...)
}

// hashCells covers the cells that state facts. Front matter is left out, since the program can renew it by itself.
func hashCells(row *sheet.Topic, frontMatter []string) topic.Hash {
	facts := row.Facts(frontMatter...)
	if len(facts) == 0 {
		return topic.NoText
	}
	return topic.Sum(sortedCells(facts)...)
}

func sortedCells(fields []sheet.Field) []string {
	var cells []string
	for _, cell := range fields {
		cells = append(cells, strings.ToLower(chars.OneLine(cell.Name))+"="+chars.OneLine(cell.Value))
	}
	slices.Sort(cells)
	return cells
}

// FormOf hashes a text without its line ends and formatting. A verdict holds for every text of one form.
func FormOf(text string) topic.Hash { return topic.Sum(prose.Canonical(text)) }

func hashRules(version string, r checks.Rules, commands []config.CheckCommand) topic.Hash {
	list := func(items []string) string { return "[" + strings.Join(items, " ") + "]" }
	var severities, programs []string
	for _, check := range slices.Sorted(maps.Keys(r.Severity)) {
		severities = append(severities, check+":"+r.Severity[check])
	}
	for _, c := range commands {
		programs = append(programs, fmt.Sprintf("{%q %q %q}", c.Name, c.Command, c.Env))
	}
	fields := []string{
		"Min:" + strconv.Itoa(r.Min),
		"Max:" + strconv.Itoa(r.Max),
		"Language:" + r.Language,
		"FrontMatter:" + list(r.FrontMatter),
		"Headings:" + list(r.Headings),
		"Required:" + list(r.Required),
		"Banned:" + list(r.Banned),
		"Boilerplate:" + list(r.Boilerplate),
		"Severity:map" + list(severities),
	}
	for _, limit := range r.FieldLimits { // without any, the hash is the one that ledgers hold
		fields = append(fields, fmt.Sprintf("Limit:%s:%d:%d", limit.Key, limit.Min, limit.Max))
	}
	return topic.Sum(version, "{"+strings.Join(fields, " ")+"} "+list(programs))
}

// signature names an agent, and changes whenever the agent would answer differently.
func signature(a config.Agent, wording ...string) string {
	hash := topic.Sum(slices.Concat(wording, a.Command, []string{a.ReasoningEffort})...)
	return AgentName(a) + "@" + string(hash[:8])
}

// AgentName is how reports and the ledger name a model or a program.
func AgentName(a config.Agent) string {
	switch {
	case len(a.Command) > 0:
		return filepath.Base(a.Command[0])
	case a.Preset != "" && a.Model != "":
		return a.Preset + "/" + a.Model
	}
	return cmp.Or(a.Preset, a.Model)
}

func (in *Inputs) policy(disputes *topic.Disputes) topic.Policy {
	cfg := in.Config
	reviewer := signature(cfg.Reviewer, in.Reviewer.Wording, strings.Join(cfg.Criteria, "\n"))
	return topic.Policy{
		Tries:     2 * cfg.Limits.Attempts, // an attempt is a request and one remedy
		Rounds:    cfg.Limits.Rounds,
		Approve:   cfg.Approve,
		PanelSize: len(cfg.Panel.Members),
		Reviewer:  reviewer,
		Agents:    topic.Sum(signature(cfg.Implementer, in.Implementer.Wording), reviewer),
		Disputes:  disputes,
	}
}
