package config

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"batchwright/internal/input/problem"
	"batchwright/internal/input/suggest"
)

// reportUnknownKey records a key that is none of the known ones, with advice on the likeliest mistake.
func (d decoder) reportUnknownKey(at string, key *yaml.Node, known []string) {
	name := strings.ToLower(key.Value)
	before, _, hasColon := strings.Cut(name, ":")
	switch {
	case isSecretName(before) && strings.HasPrefix(at, "destinations"):
		d.problemAtf(key.Line, childKey(at, before), passwordInFile)
		return
	case isSecretName(before) && at != "budget":
		d.problemAtf(key.Line, childKey(at, before), apiKeyInFile)
		return
	case hasColon:
		d.problemAtf(key.Line, childKey(at, before), "needs a space after its colon")
		return
	case name != "" && strings.Trim(name, "0123456789") == "": // {tokens: 1,000} is two entries
		d.problemAtf(key.Line, at, "a comma splits a number; write it in plain digits, such as 1500 or 2.5")
		return
	}
	var elsewhere []string // keys of this name in other sections
	for _, other := range allKeys("", reflect.TypeFor[Config]()) {
		if other == name || strings.HasSuffix(other, "."+name) {
			elsewhere = append(elsewhere, other)
		}
	}
	advice := suggest.Hint(name, known)
	switch {
	case advice != "":
	case strings.HasSuffix(name, "tokens") && slices.Contains(known, "max_output"):
		advice = `; did you mean "max_output"?`
	case len(elsewhere) > 0:
		advice = "; did you mean " + strings.Join(elsewhere[:min(2, len(elsewhere))], " or ") + "? Mind the indentation"
	default:
		advice = "; the keys here are " + strings.Join(known, ", ")
	}
	d.problemAtf(key.Line, at, "unknown key %s%s", problem.Quote(key.Value), advice)
}

// fieldTypes returns the type of each key of the struct t.
func fieldTypes(t reflect.Type) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for f := range t.Fields() {
		switch tag := f.Tag.Get("mapstructure"); tag {
		case "-":
		case ",squash":
			maps.Copy(types, fieldTypes(f.Type))
		default:
			types[tag] = f.Type
		}
	}
	return types
}

// allKeys returns the full name of every key under the struct t, sections included.
func allKeys(at string, t reflect.Type) []string {
	var all []string
	types := fieldTypes(t)
	for _, name := range slices.Sorted(maps.Keys(types)) {
		all = append(all, childKey(at, name))
		if types[name].Kind() == reflect.Struct {
			all = append(all, allKeys(childKey(at, name), types[name])...)
		}
	}
	return all
}

func childKey(at, name string) string {
	if at == "" {
		return name
	}
	return at + "." + name
}

// itemKey is the key of a list's item i. People count from 1.
func itemKey(list string, i int) string { return list + "." + strconv.Itoa(i+1) }
