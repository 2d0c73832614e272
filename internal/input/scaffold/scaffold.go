// Package scaffold lays out a small workspace that is ready to run.
package scaffold

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"batchwright/internal/input/config"
	"batchwright/internal/input/textfile"
)

//go:embed workspace
var workspace embed.FS

const exampleCard = "factcards/larkspur-pump.md"

// Options name the agents of a new workspace: a Model, or an Agent program with an optional Model.
type Options struct{ Model, BaseURL, Provider, ReviewerModel, Agent string }

// Init writes the files that dir lacks, and returns their names and those of the files that it left
// alone, relative to dir. keyEnv is the variable that must hold the API key, or "" if none is needed.
func Init(dir string, o Options) (created, kept []string, keyEnv string, err error) {
	agents, err := o.settings()
	if err != nil {
		return nil, nil, "", err
	}
	for _, name := range []string{"config.yaml", "spec.md", "topics.csv", exampleCard, ".gitattributes"} {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if name == exampleCard && slices.Contains(kept, "topics.csv") && isAbsent(file) {
			continue // only the example sheet needs it
		}
		text := "batch.lock merge=union\n"
		if name != ".gitattributes" { // which is not embedded, because git would obey it in this source tree
			data, err := workspace.ReadFile("workspace/" + name)
			if err != nil {
				return created, kept, "", err
			}
			text = agents.Replace(string(data))
		}
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return created, kept, "", textfile.Error(filepath.Dir(file), err)
		}
		err := create(file, text)
		switch {
		case errors.Is(err, fs.ErrExist):
			kept = append(kept, name)
		case err != nil:
			return created, kept, "", textfile.Error(file, err)
		default:
			created = append(created, name)
		}
	}
	// Read the variable's name from the file on disk, which may have been there already.
	// If that file is not valid, the next command says so.
	if c, err := config.Load(filepath.Join(dir, "config.yaml")); err == nil && !c.Implementer.IsProgram() {
		keyEnv = c.Implementer.APIKeyEnv
	}
	return created, kept, keyEnv, nil
}

func isAbsent(file string) bool {
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist)
}

// create writes a new file. It follows no link, and leaves no part of a file behind.
func create(file, text string) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	err = errors.Join(err, f.Close())
	if err != nil {
		return errors.Join(err, os.Remove(file))
	}
	return nil
}

// settings returns what fills the blanks of config.yaml.
func (o Options) settings() (*strings.Replacer, error) {
	switch {
	case o.Model == "" && o.Agent == "":
		return nil, errors.New("name a model with --model, or an agent program with --agent")
	case o.Agent != "" && (o.BaseURL != "" || o.Provider != ""):
		return nil, errors.New("an agent program finds its own provider; drop --agent, or --provider and --base-url")
	}
	address, keyEnv, err := endpoint(o)
	if err != nil {
		return nil, err
	}
	implementer := line("agent", o.Agent) + line("model", o.Model) + line("base_url", address) +
		line("api_key_env", keyEnv)
	if note := o.Note(); note != "" {
		implementer += "  # " + strings.ReplaceAll(note, ". ", ".\n  # ") + "\n"
	}
	if o.Agent == "" {
		if keyEnv == "" && address != "" {
			implementer += "  # api_key_env: MY_API_KEY # the variable that holds the key, if this endpoint needs one\n"
		}
		implementer += "  # price: {input: 0.25, cached: 0.025, output: 2.0} # per million tokens, " +
			"to see and cap the cost\n"
	}
	reviewer := "# reviewer:\n#   model: another-model\n"
	if o.ReviewerModel != "" {
		reviewer = "reviewer:\n" + line("agent", o.Agent) + line("model", o.ReviewerModel)
	} else if o.Agent != "" {
		reviewer = "# reviewer:\n#   agent: another-agent\n"
	}
	return strings.NewReplacer("@IMPLEMENTER@", implementer, "@REVIEWER@", reviewer), nil
}

// line returns a setting of an agent, or "" if it has no value. Go's quoting is valid in YAML.
func line(key, value string) string {
	if value == "" {
		return ""
	}
	return "  " + key + ": " + strconv.Quote(value) + "\n"
}
