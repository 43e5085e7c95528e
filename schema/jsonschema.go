package schema

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/value"
)

// JSONSchema returns the schema of dotpack.cue as JSON Schema 2020-12, for the given hosts and umbrellas.
func JSONSchema(hosts []string) ([]byte, error) {
	e := &exporter{hosts: slices.Sorted(slices.Values(hosts))}
	document := value.Map{}.
		With("$schema", value.String("https://json-schema.org/draft/2020-12/schema")).
		With("title", value.String("dotpack declaration"))
	document = append(document, e.expand(declarationSchema.Shape(declarationDefinition))...)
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
func (e *exporter) refer(s *cueval.Shape) value.Map {
	name := strings.TrimPrefix(s.Definition, "#")
	if name == "" {
		return e.expand(s)
	}
	if e.definitions.Get(name) == nil {
		expanded := e.expand(s)
		e.definitions = e.definitions.With(name, expanded)
	}
	return value.Map{}.With("$ref", value.String("#/$defs/"+name))
}

func (e *exporter) expand(s *cueval.Shape) value.Map {
	types := map[cueval.Type]value.String{
		cueval.Bool: "boolean", cueval.Integer: "integer", cueval.Number: "number",
		cueval.String: "string", cueval.List: "array", cueval.Struct: "object",
	}
	out := value.Map{}.With("type", types[s.Type])
	switch {
	case s.Type == cueval.Struct:
		return append(out, e.object(s)...)
	case s.Type == cueval.List && s.NonEmpty:
		return out.With("items", e.refer(s.Each)).With("minItems", value.Number("1"))
	case s.Type == cueval.List:
		return out.With("items", e.refer(s.Each))
	case s.Definition == hostDefinition:
		return out.With("enum", value.Strings(e.hosts...))
	case s.Enum != nil:
		return out.With("enum", value.Strings(s.Enum...))
	case s.NonEmpty:
		return out.With("minLength", value.Number("1"))
	case s.Positive:
		return out.With("exclusiveMinimum", value.Number("0"))
	}
	return out
}

func (e *exporter) object(s *cueval.Shape) value.Map {
	var out, properties value.Map
	var required []string
	for _, field := range s.Fields {
		property := e.refer(field.Shape)
		if field.Doc != "" {
			property = property.With("description", value.String(strings.TrimSpace(field.Doc)))
		}
		properties = properties.With(field.Name, property)
		if field.Required {
			required = append(required, field.Name)
		}
	}
	var others value.Value = value.Bool(s.Open)
	if s.Each != nil && s.Each.Definition == hostFieldsDefinition {
		for _, host := range e.hosts {
			properties = properties.With(host, e.refer(s.Each))
		}
	} else if s.Each != nil {
		others = e.refer(s.Each)
	}
	if properties != nil {
		out = out.With("properties", properties)
	}
	if required != nil {
		out = out.With("required", value.Strings(required...))
	}
	if s.Definition == serverDefinition {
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
