package config

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"batchwright/internal/input/problem"
	"batchwright/internal/input/yamldoc"
)

// Viper alone would read `stall: 30` as nanoseconds, 2.9 as 2 and 1.10 as "1.1". It also lower-cases the keys of
// request bodies, and knows no line numbers. So the functions in this file check each YAML value against the type
// of its field, record a problem for each that does not fit, and give viper only the rest.

// A decoder reads the YAML of a file, and notes the line of each key that it sets.
type decoder struct{ *sourceFile }

// decodeStruct returns the settings in a mapping whose keys must be fields of the struct t.
// The mapping stands under the key at, which is empty for the top of the file.
func (d decoder) decodeStruct(at string, n *yaml.Node, t reflect.Type) map[string]any {
	known := fieldTypes(t)
	settings := map[string]any{}
	for _, p := range d.validEntries(at, n) {
		name := strings.ToLower(p.Key.Value)
		field, ok := known[name]
		if !ok {
			d.reportUnknownKey(at, p.Key, slices.Sorted(maps.Keys(known)))
			continue
		}
		v := d.decodeValue(childKey(at, name), p.Value, field)
		if v != nil {
			settings[name] = v
		}
	}
	return settings
}

// validEntries returns a mapping's entries. It reports and leaves out those whose key is repeated or malformed.
func (d decoder) validEntries(at string, n *yaml.Node) []yamldoc.Pair {
	var valid []yamldoc.Pair
	firstLine := map[string]int{}
	for _, p := range yamldoc.Pairs(n) {
		name := strings.ToLower(p.Key.Value)
		switch {
		case containsAPIKey(p.Key.Value):
			d.problemAtf(p.Key.Line, at, apiKeyInFile)
		case strings.ContainsFunc(name, unicode.IsControl):
			d.problemAtf(p.Key.Line, at, "the key %s has a control character; retype it", problem.Quote(name))
		case firstLine[name] > 0:
			d.problemAtf(p.Key.Line, childKey(at, name), "is set on line %d too; keep one", firstLine[name])
		default:
			firstLine[name] = p.Key.Line
			valid = append(valid, p)
		}
	}
	return valid
}

// decodeValue returns n as a value for a field of type t, or nil if it is left out or does not fit.
func (d decoder) decodeValue(key string, n *yaml.Node, t reflect.Type) any {
	if yamldoc.IsNull(n) {
		return nil
	}
	var v any
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.RawMessage]():
		v = d.decodeJSON(key, n)
	case kind == reflect.Slice:
		v = d.decodeList(key, n, t.Elem())
	case kind != reflect.Struct && kind != reflect.Map:
		v = d.decodeScalar(key, n, t)
	case n.Kind != yaml.MappingNode && kind == reflect.Struct:
		d.problemAtf(n.Line, key, "must hold keys, indented below it: %s",
			strings.Join(slices.Sorted(maps.Keys(fieldTypes(t))), ", "))
	case n.Kind != yaml.MappingNode:
		d.problemAtf(n.Line, key, "must hold lines of the form `name: value`, indented below it")
	case kind == reflect.Struct:
		v = d.decodeStruct(key, n, t)
	default:
		v = d.decodeMap(key, n, t)
	}
	if v != nil {
		d.lines[key] = n.Line
	}
	return v
}

// decodeMap returns a mapping whose keys the user chooses, such as headers or languages.
func (d decoder) decodeMap(key string, n *yaml.Node, t reflect.Type) any {
	texts := map[string]string{}
	sections := map[string]any{}
	for _, p := range d.validEntries(key, n) {
		value := d.decodeValue(childKey(key, strings.ToLower(p.Key.Value)), p.Value, t.Elem())
		switch v := value.(type) {
		case string:
			texts[p.Key.Value] = v
		case map[string]any:
			sections[p.Key.Value] = v
		}
	}
	if t.Elem().Kind() == reflect.String {
		return texts // viper lower-cases the keys of a map[string]any, but not of a map[string]string
	}
	return sections
}

func (d decoder) decodeList(key string, n *yaml.Node, item reflect.Type) any {
	items := yamldoc.Phrases(n)
	if strings.HasSuffix(key, ".command") {
		if n.Kind == yaml.ScalarNode && strings.Contains(n.Value, " ") {
			d.problemAtf(n.Line, key, "no shell reads this; write a list, as in [program, argument, argument]")
		}
		items = yamldoc.Items(n)
	}
	values := []any{}
	for _, n := range items {
		if yamldoc.IsNull(n) && n.Value != "" { // in a list, the word null and ~ are ordinary text
			n = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: n.Value, Line: n.Line}
		}
		v := d.decodeValue(itemKey(key, len(values)), n, item)
		if v != nil {
			values = append(values, v)
		}
	}
	return values
}

func (d decoder) decodeScalar(key string, n *yaml.Node, t reflect.Type) any {
	if n.Kind != yaml.ScalarNode {
		d.problemAtf(n.Line, key, "must be a single value; put quotes around text that holds a colon or a bracket")
		return nil
	}
	if containsAPIKey(n.Value) {
		d.problemAtf(n.Line, key, apiKeyInFile)
		return nil
	}
	value, want := parseScalar(n.Value, t)
	if value == nil {
		d.problemAtf(n.Line, key, "is %s, but must be %s", problem.Quote(n.Value), want)
	}
	return value
}

// parseScalar returns text as a value of type t. If it does not fit, the value is nil and want says what would.
func parseScalar(text string, t reflect.Type) (value any, want string) {
	switch {
	case t.Kind() == reflect.String:
		return text, ""
	case t.Kind() == reflect.Bool:
		switch strings.ToLower(text) {
		case "true", "yes", "on":
			return true, ""
		case "false", "no", "off":
			return false, ""
		}
		return nil, "true or false"
	case t == reflect.TypeFor[time.Duration]():
		d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		if err != nil || d < 0 {
			return nil, "a length of time with its unit, such as 90s, 3m or 2h"
		}
		return d, ""
	}

	number, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	switch {
	case err != nil || math.IsNaN(number) || math.IsInf(number, 0):
		return nil, "a number in plain digits, such as 1500"
	case number < 0:
		return nil, "zero or more"
	case t.Kind() != reflect.Int:
		return number, ""
	case number != math.Trunc(number) || strings.HasSuffix(text, ".000"): // 5.000 may mean five thousand
		return nil, "a whole number in plain digits"
	case number > 1e15:
		return nil, "smaller"
	}
	return int(number), ""
}

// decodeJSON returns a mapping as a JSON object, or nil after it has recorded a problem.
func (d decoder) decodeJSON(key string, n *yaml.Node) any {
	if n.Kind != yaml.MappingNode {
		d.problemAtf(n.Line, key, "must hold the request's fields as `name: value`, indented below it")
		return nil
	}
	body, err := json.Marshal(jsonValue(n))
	switch {
	case err != nil:
		d.problemAtf(n.Line, key, "holds a number that JSON cannot carry; correct it")
	case containsAPIKey(string(body)):
		d.problemAtf(n.Line, key, apiKeyInFile)
	default:
		return json.RawMessage(body)
	}
	return nil
}

// jsonValue converts n to a value that json.Marshal takes. Keys and dates stay the text that the user wrote.
func jsonValue(n *yaml.Node) any {
	switch n.Kind {
	case yaml.MappingNode:
		object := map[string]any{}
		for _, p := range yamldoc.Pairs(n) {
			object[p.Key.Value] = jsonValue(p.Value)
		}
		return object
	case yaml.SequenceNode:
		array := []any{}
		for _, item := range yamldoc.Items(n) {
			array = append(array, jsonValue(item))
		}
		return array
	}
	var v any
	if n.ShortTag() == "!!timestamp" || n.Decode(&v) != nil {
		return n.Value
	}
	return v
}
