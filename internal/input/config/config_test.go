package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"batchwright/internal/agent"
	"batchwright/internal/agent/provider"
)

// Loading calls no address. The usual one is on loopback all the same.
const usual, elsewhere = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"

func load(t *testing.T, text string) (*Config, error) {
	t.Helper()
	t.Setenv("OPENAI_BASE_URL", usual+"/")
	t.Chdir(t.TempDir())
	if err := os.WriteFile("config.yaml", []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load("config.yaml")
}

func mustLoad(t *testing.T, text string) *Config {
	t.Helper()
	c, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func TestDefaults(t *testing.T) {
	c := mustLoad(t, "# nothing\nlimits:\nreviewer: {}\n")
	equal(t, "output", c.Output, filepath.Join(c.Dir, "content"))
	equal(t, "limits", c.Limits, Limits{4, 3, 3 * time.Minute, 30 * time.Minute, false})
	equal(t, "agent", c.Reviewer, Agent{BaseURL: usual, APIKeyEnv: "OPENAI_API_KEY", API: "chat", Tools: true})
	equal(t, "the rest", []any{c.Path, c.Concurrency, c.Sandbox, c.Approve, c.Checks.Length, c.Panel.Sits},
		[]any{"{slug}.md", 16, true, "risky", Length{600, 0}, "on_doubt"})

	if _, err := Load("none.yaml"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	t.Setenv("OPENAI_BASE_URL", "")
	c, err := Load("config.yaml")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "with no variable", c.Implementer,
		Agent{BaseURL: provider.OpenAI, APIKeyEnv: "OPENAI_API_KEY", API: "responses", Tools: true})
}

func TestValuesKeepTheirSpelling(t *testing.T) {
	c := mustLoad(t, "\ufeff"+strings.ReplaceAll(`
Concurrency: "8"
sandbox: no
budget: {tokens: 1e6, time: 0}
limits: {stall: 1m 30s}
implementer: &first
  model: 3.10
  temperature: 0
  headers: {X-Team: Docs, Authorization: "Bearer ${TOKEN}"}
  extra_body: {topK: 5, logit_bias: {50256: -100}, stop: null, since: 2026-11-02, Empty: {}}
reviewer: {<<: *first, model: other}
checks:
  length: {min: 1_000}
  banned: [4,096 MB, no, 1.50, null]
  headings: Overview
  severity: {Link: off, vale: Lead}
  languages: {zh-CN: {length: {max: 2000}, headings: []}}
  commands: [{command: [/opt/vale,1,2]}]
`, "\n", "\r\n"))
	equal(t, "scalars", []any{c.Concurrency, c.Sandbox, c.Budget.Tokens, c.Limits.Stall, c.Limits.StallSet,
		c.Implementer.Model, c.Reviewer.Model, *c.Reviewer.Temperature},
		[]any{8, false, 1_000_000, 90 * time.Second, true, "3.10", "other", 0.0})
	equal(t, "headers", c.Implementer.Headers, map[string]string{"X-Team": "Docs", "Authorization": "Bearer ${TOKEN}"})
	equal(t, "body", string(c.Implementer.ExtraBody),
		`{"Empty":{},"logit_bias":{"50256":-100},"since":"2026-11-02","stop":null,"topK":5}`)
	equal(t, "banned", c.Checks.Banned, []string{"4,096 MB", "no", "1.50", "null"})
	equal(t, "headings", c.Checks.Headings, []string{"Overview"})
	equal(t, "severity", c.Checks.Severity, map[string]string{"link": "off", "vale": "lead"})
	equal(t, "languages", c.Checks.Languages, map[string]Shape{"zh-cn": {Length: Length{0, 2000}, Headings: []string{}}})
	equal(t, "commands", c.Checks.Commands, []CheckCommand{{Name: "vale", Command: []string{"/opt/vale", "1", "2"}}})
}

func TestTheReviewerInherits(t *testing.T) {
	const model = "{model: a, base_url: '" + elsewhere +
		"', api_key_env: K, api: responses, rpm: 9, headers: {A: b}, tools: false, price: {input: 1, output: 2}}"
	price := agent.Price{Input: 1, Cached: 1, Output: 2}
	headers := map[string]string{"A": "b"}
	for name, tc := range map[string]struct {
		implementer, reviewer string
		want                  Agent
	}{
		"a twin": {model, "", Agent{Model: "a", BaseURL: elsewhere, APIKeyEnv: "K",
			API: "responses", RPM: 9, Headers: headers, Price: price}},
		"no price with another model": {model, "{model: b, base_url: '" + elsewhere + "/'}",
			Agent{Model: "b", BaseURL: elsewhere, APIKeyEnv: "K", API: "responses", RPM: 9, Headers: headers}},
		"no key to another endpoint": {model, "{base_url: 'http://127.0.0.1:3'}",
			Agent{Model: "a", BaseURL: "http://127.0.0.1:3", API: "chat", Price: price}},
		"the usual key at home": {model, "{base_url: '" + usual + "'}",
			Agent{Model: "a", BaseURL: usual, APIKeyEnv: "OPENAI_API_KEY", API: "chat", Price: price}},
		"the usual key stays home": {"{model: a}", "{base_url: '" + elsewhere + "'}",
			Agent{Model: "a", BaseURL: elsewhere, API: "chat", Tools: true}},
		"empty is not left out": {model, "{api_key_env: '', headers: {}, rpm: 0, tools: true}", Agent{Model: "a",
			BaseURL: elsewhere, API: "responses", Headers: map[string]string{}, Tools: true, Price: price}},
		"nothing to a program": {model, "{agent: claude}", Agent{Preset: "claude"}},
		"nothing from a program": {"{command: [p], env: [E], base_url: '" + elsewhere + "'}", "{model: b}",
			Agent{Model: "b", BaseURL: usual, APIKeyEnv: "OPENAI_API_KEY", API: "chat", Tools: true}},
		"a program's twin": {"{agent: claude, model: a, env: [E]}", "",
			Agent{Preset: "claude", Model: "a", Env: []string{"E"}}},
		"no model to another preset": {"{agent: claude, model: a}", "{agent: codex}", Agent{Preset: "codex"}},
		"another command":            {"{agent: claude, model: a}", "{command: p}", Agent{Command: []string{"p"}}},
	} {
		t.Run(name, func(t *testing.T) {
			seats := mustLoad(t,
				"implementer: "+tc.implementer+"\nreviewer: "+tc.reviewer+"\npanel: {members: [{lens: reader}]}").Seats()
			equal(t, "reviewer", seats["reviewer"], tc.want)
			equal(t, "member", seats["panel-1"], tc.want)
		})
	}
}

func TestProgramsLowerTheConcurrency(t *testing.T) {
	for text, want := range map[string]int{
		"reviewer: {agent: codex}":                                     4,
		"reviewer: {agent: codex}\nconcurrency: 16":                    16,
		"reviewer: {agent: codex}\ntemporal: {address: '127.0.0.1:1'}": 4,
	} {
		equal(t, text, mustLoad(t, text).Concurrency, want)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"\nbudgte: {tokens: 1}":                              `config.yaml: line 2: unknown key "budgte"; did you mean "budget"?`,
		"panel: {members: [{modle: a}]}":                     `panel.members.1: unknown key "modle"; did you mean "model"?`,
		"model: a":                                           "implementer.model or reviewer.model",
		"budget: {token: 1}":                                 `did you mean "tokens"?`,
		"implementer: {max_tokens: 1}":                       "max_output",
		"implementer: a":                                     "must hold keys",
		"spec: a\nSpec: b":                                   "line 2: spec: is set on line 1 too",
		"limits: {stall: 30}":                                "with its unit",
		"limits: {turn: 0s}":                                 "more than zero",
		"limits: {rounds: 2.9}":                              "whole number",
		"concurrency: 0":                                     "more than zero",
		"budget: {cost: -1}":                                 "zero or more",
		"budget: {cost: nan}":                                "a number",
		"budget: {tokens: 1,000}":                            "digits",
		"budget: {cost: 2,50}":                               "digits",
		"budget: {tokens: 1.000}":                            "digits",
		"sandbox: maybe":                                     "true or false",
		"sentinels: 5":                                       "from 0 to 1",
		"approve: some":                                      "none, risky, all",
		"encoding: klingon":                                  "gbk",
		"path: {slug}.md":                                    "quotes",
		"spec: ''":                                           "empty",
		"checks: {banned: [a: b]}":                           "quotes",
		"checks: {length: {max: 400}}":                       "under the min of 600",
		"checks: {severity: {link: warn}}":                   "error, lead, off",
		"checks: {commands: [{name: a}]}":                    "names no program",
		"implementer: {command: my agent}":                   "write a list",
		"implementer: {command: [p], model: a}":              "in place of model",
		"implementer: {base_url: '127.0.0.1:1/v1'}":          "starts with https://",
		"implementer: {base_url: '" + usual + "/responses'}": "must end before",
		"implementer: {price: {input: 1}}":                   "both input and output",
		"panel: {members: [{name: reviewer}]}":               "is taken",
		"output: .":                                          "overlaps with config.yaml",
		"output: ..":                                         "overlaps",
		"output: .batch/out":                                 "overlaps with .batch",
		"output: factcards/out":                              "overlaps with factcards",
		"spec: content/spec.md":                              "overlaps",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestAllProblemsAtOnce(t *testing.T) {
	_, err := load(t, "budgte: 1\nlimits: {stall: 3, rounds: 0}\nimplementer: {api: rest}\napprove: x\n")
	if err == nil || strings.Count(err.Error(), "config.yaml: line") != 5 {
		t.Errorf("got %v", err)
	}
}

func TestOutputThroughALink(t *testing.T) {
	mustLoad(t, "")
	if err := os.Symlink(".", "content"); err != nil {
		t.Skip(err)
	}
	if _, err := Load("config.yaml"); err == nil || !strings.Contains(err.Error(), "overlaps") {
		t.Errorf("got %v", err)
	}
}

func TestKeysAreRefusedAndNeverRepeated(t *testing.T) {
	long := strings.Repeat("a1B2", 8)
	for _, text := range []string{
		"implementer: {api_key: hunter2}", "implementer: {api_key_env: sk-hunter2}",
		"implementer: {api_key_env: " + long + "}",
		"implementer: {api_key:hunter2}", "implementer: {api_key_env:sk-hunter2}",
		"implementer: {api_key_env: [hunter2]}",
		"implementer: {headers: {x-api-key: hunter2}}", "implementer: {headers: {Authorization: Bearer hunter2}}",
		"implementer: {base_url: 'http://me:hunter2@127.0.0.1:1'}",
		"implementer: {base_url: 'http://127.0.0.1:1?key=hunter2'}",
		"implementer: {command: [p], env: [KEY=hunter2]}", "implementer: {command: [p, --key=sk-" + long + "]}",
		"implementer: {extra_body: {a: sk-" + long + "}}", "concurrency: sk-" + long, "sk-" + long + ": 1", "sk-" + long,
	} {
		if _, err := load(t, text); err == nil || strings.Contains(err.Error(), "hunter2") ||
			strings.Contains(err.Error(), long) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	mustLoad(t, "implementer: {model: sk-learn-tuned-model-2026-11-02, api_key_env: my_team_key_2}")
}

func TestReadIsResolvedAndPassesBetweenPrograms(t *testing.T) {
	c := mustLoad(t, "implementer: {command: [a], read: [tools]}\nreviewer: {command: [b]}\n"+
		"panel: {members: [{command: [c], read: []}]}\nchecks: {commands: [{command: [d], read: [styles]}]}")
	equal(t, "the implementer's", c.Implementer.Read, []string{filepath.Join(c.Dir, "tools")})
	equal(t, "the reviewer's", c.Reviewer.Read, c.Implementer.Read)
	equal(t, "the length of the member's", len(c.Panel.Members[0].Read), 0)
	equal(t, "the check's", c.Checks.Commands[0].Read, []string{filepath.Join(c.Dir, "styles")})
}

func TestRequireAgents(t *testing.T) {
	const capped = "budget: {cost: 1}\n"
	for text, want := range map[string]string{
		"": "set implementer.model",
		"implementer: {agent: claude}\nreviewer: {base_url: '" + usual + "'}": "set reviewer.model",
		"implementer: {model: a}":                                                              "",
		capped + "implementer: {command: [p]}":                                                 "",
		capped + "implementer: {model: a, price: {input: 0, output: 0}}":                       "",
		capped + "implementer: {model: a, price: {input: 1, output: 2}}\nreviewer: {model: b}": "set reviewer.price",
	} {
		err := mustLoad(t, text).RequireAgents()
		if (err == nil) != (want == "") ||
			err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n")) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestTheReferenceHasEveryKey(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	own := slices.DeleteFunc(allKeys("", reflect.TypeFor[Config]()), func(key string) bool {
		return strings.HasPrefix(key, "implementer") || strings.HasPrefix(key, "reviewer") // a member has all their keys
	})
	all := slices.Concat(own, allKeys("", reflect.TypeFor[Member]()), allKeys("", reflect.TypeFor[CheckCommand]()))
	for _, key := range all {
		isSection := slices.ContainsFunc(all, func(other string) bool { return strings.HasPrefix(other, key+".") })
		if !isSection && !strings.Contains(string(page), "| `"+key+"` |") {
			t.Errorf("docs/reference/configuration.md has no row for %s", key)
		}
	}
	for _, example := range strings.Split(string(page), "```yaml\n")[1:] {
		text, _, _ := strings.Cut(example, "```")
		mustLoad(t, text)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("implementer: &a {model: a, price: {input: 1, output: 2}, extra_body: {a: [1]}, headers: {A: b}}\npanel: " +
		"{members: [*a]}")
	f.Add("checks: {languages: {zh: {length: {min: 1}}}, commands: [{command: [a]}], severity: {a: off}}\nlimits: " +
		"{stall: 1s}")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := load(t, text); err == nil && (c.Concurrency < 1 || len(c.Seats()) != 2+len(c.Panel.Members)) {
			t.Errorf("accepted %+v", c)
		} else if err != nil && strings.ContainsRune(err.Error(), '\x1b') {
			t.Errorf("an escape in %q", err)
		}
	})
}

// These addresses are only compared as text.
func TestEachQueueHasItsOwnDiscount(t *testing.T) {
	for address, want := range map[string]float64{
		provider.OpenAI:                                           5,
		"https://api.anthropic.com/v1":                            5,
		"https://api.moonshot.ai/v1":                              6,
		"https://api.deepseek.com/v1":                             10,
		"https://generativelanguage.googleapis.com/v1beta/openai": 10,
	} {
		a := Agent{BaseURL: address, Price: agent.Price{Input: 10, Cached: 10, Output: 10}}
		if got := a.QueuePrice(); got != (agent.Price{Input: want, Cached: want, Output: want}) ||
			a.HasQueue() != (want < 10) {
			t.Errorf("%s: %+v", address, got)
		}
	}
}
