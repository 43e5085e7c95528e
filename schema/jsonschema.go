package schema

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/value"
)

// JSONSchema returns the schema of dotpack.cue as JSON Schema 2020-12, for the given hosts and umbrellas.
func JSONSchema(hosts []string) ([]byte, error) {
	e := &exporter{hosts: slices.Sorted(slices.Values(hosts))}
	document := value.Map{}.
		With("$schema", value.String("https://json-schema.org/draft/2020-12/schema")).
		With("title", value.String("dotpack declaration"))
	document = append(document, e.expand(shapes()[declarationDefinition])...)
	document = document.With("$defs", e.definitions)
	var out bytes.Buffer
	if err := json.Indent(&out, value.JSON(document), "", "  "); err != nil {
		return nil, err
	}
	return append(out.Bytes(), '\n'), nil
}

type exporter struct {
	hosts       []string
	definitions value.Map
}

// refer returns a reference to s if the CUE schema names it, and else s itself.
func (e *exporter) refer(s *shape) value.Map {
	name := strings.TrimPrefix(s.definition, "#")
	if name == "" {
		return e.expand(s)
	}
	if e.definitions.Get(name) == nil {
		expanded := e.expand(s)
		e.definitions = e.definitions.With(name, expanded)
	}
	return value.Map{}.With("$ref", value.String("#/$defs/"+name))
}

func (e *exporter) expand(s *shape) value.Map {
	types := map[form]value.String{
		formBool: "boolean", formInteger: "integer", formNumber: "number", formString: "string", formList: "array", formStruct: "object",
	}
	out := value.Map{}.With("type", types[s.form])
	switch {
	case s.form == formStruct:
		return append(out, e.object(s)...)
	case s.form == formList && s.nonEmpty:
		return out.With("items", e.refer(s.each)).With("minItems", value.Number("1"))
	case s.form == formList:
		return out.With("items", e.refer(s.each))
	case s.definition == hostDefinition:
		return out.With("enum", value.Strings(e.hosts...))
	case s.words != nil:
		return out.With("enum", value.Strings(s.words...))
	case s.nonEmpty:
		return out.With("minLength", value.Number("1"))
	case s.positive:
		return out.With("exclusiveMinimum", value.Number("0"))
	}
	return out
}

func (e *exporter) object(s *shape) value.Map {
	var out, properties value.Map
	var required []string
	for _, field := range s.fields {
		property := e.refer(field.shape)
		if field.doc != "" {
			property = property.With("description", value.String(strings.TrimSpace(field.doc)))
		}
		properties = properties.With(field.name, property)
		if field.required {
			required = append(required, field.name)
		}
	}
	var others value.Value = value.Bool(s.open)
	if s.takesHosts() {
		for _, host := range e.hosts {
			properties = properties.With(host, e.refer(s.each))
		}
	} else if s.each != nil {
		others = e.refer(s.each)
	}
	if properties != nil {
		out = out.With("properties", properties)
	}
	if required != nil {
		out = out.With("required", value.Strings(required...))
	}
	if s.definition == serverDefinition {
		out = out.With("oneOf", value.List{
			serverForm("command", value.Strings(string(Stdio)), "url", "headers"),
			serverForm("url", value.Strings(string(HTTP), string(SSE)), "command", "args", "env"),
		})
	}
	return out.With("additionalProperties", others)
}

// serverForm requires one field, and forbids those that do not fit it.
func serverForm(required string, transports value.List, forbidden ...string) value.Map {
	properties := value.Map{}.With("transport", value.Map{}.With("enum", transports))
	for _, name := range forbidden {
		properties = properties.With(name, value.Bool(false))
	}
	return value.Map{}.With("required", value.Strings(required)).With("properties", properties)
}
