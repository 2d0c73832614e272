package command

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"batchwright/internal/input/config"
)

//go:embed presets/*.yaml
var builtIn embed.FS

// A preset is how to run one agent program. docs/reference/agent-programs.md describes the keys.
type preset struct {
	Command   []string          `yaml:"command"`
	ModelFlag string            `yaml:"model_flag"`
	Env       []string          `yaml:"env"`
	Set       map[string]string `yaml:"set"`
	Files     map[string]string `yaml:"files"` // in the working folder
	Settings  []settingsFile    `yaml:"settings"`
	Logins    []homeFile        `yaml:"logins"`
	Events    eventRules        `yaml:"events"`
	// FilesInAnswer is for a program that cannot write files, and gives them in its last message.
	FilesInAnswer bool `yaml:"files_in_answer"`
	// SilentAtWork is for a program that prints nothing while its model thinks and writes.
	SilentAtWork bool `yaml:"silent_at_work"`
}

// A homeFile is a file in a turn's HOME that comes from one of the user's own.
type homeFile struct {
	Path string `yaml:"path"`
	// From lists other places for the user's file. The first whose variables are set is the one.
	From []string `yaml:"from"`
}

// source is where the user keeps the file, which need not exist.
func (h homeFile) source() string {
	for _, from := range h.From {
		set := true
		path := os.Expand(expandHome(from), func(name string) string {
			set = set && os.Getenv(name) != ""
			return os.Getenv(name)
		})
		if set {
			return path
		}
	}
	return expandHome("~/" + h.Path)
}

// networkEnv is what a program needs to reach its model from behind a proxy.
var networkEnv = []string{
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
}

func presetLauncher(ws *config.Config, c config.Agent) (launcher, error) {
	p, err := loadPreset(ws.Dir, c.Preset)
	if err != nil {
		return launcher{}, err
	}
	if slices.Contains(c.Env, "HOME") {
		return launcher{}, fmt.Errorf("agent %s needs a HOME of its own, where your login is put for it; "+
			"take HOME out of env", c.Preset)
	}
	variables := slices.Concat(networkEnv, p.Env)
	read := slices.Concat(filesInVariables(variables), c.Read)
	l, err := newLauncher(ws, p.Command, slices.Concat(variables, c.Env), read)
	if err != nil {
		return launcher{}, fmt.Errorf("agent %s: %w", c.Preset, err)
	}
	l.name = c.Preset
	l.preset = p
	if c.Model != "" {
		l.args = append(l.args, cmp.Or(p.ModelFlag, "--model"), c.Model)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Set)) {
		l.env = append(l.env, name+"="+p.Set[name])
	}
	for i := range p.Settings {
		s := &p.Settings[i]
		if err := s.prepare(); err != nil {
			return launcher{}, fmt.Errorf("agent %s: %w", c.Preset, err)
		}
		l.secrets = append(l.secrets, s.secrets...)
	}
	return l, nil
}

// loadPreset reads the built-in preset of that name, and over it the workspace's own.
func loadPreset(workspace, name string) (*preset, error) {
	var p preset
	found := false
	for _, source := range presetSources(workspace) {
		file := source.dir + "/" + name + ".yaml"
		text, err := fs.ReadFile(source.fs, file)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
			continue
		}
		if err == nil {
			err = p.decode(text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		found = true
	}
	if !found {
		return nil, fmt.Errorf("unknown agent %q; use one of %s, or describe it in agents/%s.yaml",
			name, strings.Join(presetNames(workspace), ", "), name)
	}
	return &p, nil
}

func (p *preset) decode(text []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(p); err != nil {
		return fmt.Errorf("not a preset: %w", err)
	}
	if len(p.Command) == 0 {
		return errors.New("command is missing; write it as [program, argument, …]")
	}
	paths := slices.Collect(maps.Keys(p.Files))
	for _, s := range p.Settings {
		paths = append(paths, s.Path)
	}
	for _, login := range p.Logins {
		paths = append(paths, login.Path)
	}
	for _, path := range paths {
		if !filepath.IsLocal(path) {
			return fmt.Errorf("path %q leads out of the turn's folder; make it a relative one inside it", path)
		}
	}
	return nil
}

type presetSource struct {
	fs  fs.FS
	dir string
}

func presetSources(workspace string) []presetSource {
	return []presetSource{{builtIn, "presets"}, {os.DirFS(workspace), "agents"}}
}

func presetNames(workspace string) []string {
	var names []string
	for _, source := range presetSources(workspace) {
		files, _ := fs.Glob(source.fs, source.dir+"/*.yaml") // only a malformed pattern is an error
		for _, file := range files {
			names = append(names, strings.TrimSuffix(filepath.Base(file), ".yaml"))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// prepareFolder puts the preset's files and the user's logins in a turn's folder.
func (p *preset) prepareFolder(f *folder) error {
	var errs []error
	for path, content := range p.Files {
		errs = append(errs, writeFile(filepath.Join(f.work(), path), []byte(content)))
	}
	for _, s := range p.Settings {
		errs = append(errs, writeFile(filepath.Join(f.home(), s.Path), s.content))
	}
	errs = append(errs, f.copyLogins(p.Logins))
	return errors.Join(errs...)
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}
