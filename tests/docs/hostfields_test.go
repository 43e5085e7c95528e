package docs

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/host/define"
)

// fieldSections are the definitions of schema/host.cue that the reference has a table for, with their headings.
var fieldSections = [][2]string{
	{"#Host", "The host"}, {"#Places", "Every kind"}, {"#Format", "Kinds with a file for each resource"},
	{"#Skill", "skill"}, {"#Agent", "agent"}, {"#Rule", "rule"}, {"#Command", "command"}, {"#Memory", "memory"},
	{"#Server", "mcp-server"}, {"#LocalServer", "stdio"}, {"#RemoteServer", "http and sse"}, {"#Hook", "hook"},
	{"#Permission", "permission"}, {"#MainSettings", "setting"},
	{"#Field", "An entry of fields"}, {"#Disable", "disable"}, {"#Reading", "reading"},
	{"#Setting", "A setting"}, {"#Delimiters", "Delimiters"},
}

// namedTypes are explained by the page's own text.
var namedTypes = map[string]string{
	"#Path": "path", "#Paths": "paths", "#Key": "key", "#Names": "names", "#Fields": "fields", "#Values": "values",
	"#Scalar": "text, number or boolean", "#Moves": "map of paths",
}

func TestTheDocsHaveEachFieldOfADefinition(t *testing.T) {
	var tables []string
	for _, section := range fieldSections {
		rows := [][]string{{"Field", "Type", "Meaning"}}
		shape := define.Schema.Shape(section[0])
		var shared []string
		for _, part := range fieldSections[1:3] {
			if names := define.Schema.Shape(part[0]).Names(); part != section && hasAll(shape.Names(), names) {
				shared = append(shared, names...)
			}
		}
		for _, field := range shape.Fields {
			if field.Name == "quirks" || slices.Contains(shared, field.Name) {
				continue
			}
			if field.Doc == "" {
				t.Errorf("%s of %s has no comment", field.Name, section[0])
			}
			name := "`" + field.Name + "`"
			if field.Required {
				name += " (required)"
			}
			rows = append(rows, []string{name, typeOf(t, field.Shape), asMarkdown(field.Doc)})
		}
		tables = append(tables, fmt.Sprintf("## %s\n\n%s", section[1], markdownTable(rows)))
	}
	keepParts(t, "reference/host-definition.md", map[string]string{"fields": strings.Join(tables, "\n")})
}

func hasAll(list, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(list, word) })
}

func typeOf(t *testing.T, shape *cueval.Shape) string {
	section := slices.IndexFunc(fieldSections, func(section [2]string) bool { return section[0] == shape.Definition })
	switch {
	case namedTypes[shape.Definition] != "":
		return namedTypes[shape.Definition]
	case section >= 0:
		anchor := strings.ReplaceAll(strings.ToLower(fieldSections[section][1]), " ", "-")
		return "[see below](#" + anchor + ")"
	case shape.Enum != nil && shape.Type == cueval.String:
		return "`\"" + strings.Join(shape.Enum, "\"`, `\"") + "\"`"
	case shape.Choices != nil:
		var choices []string
		for _, choice := range shape.Choices {
			choices = append(choices, typeOf(t, choice))
		}
		return strings.Join(choices, " or ")
	case shape.Type == cueval.List:
		return "list of " + typeOf(t, shape.Each)
	case len(shape.Fields) > 0:
		t.Errorf("the reference has no section for %s", cmp.Or(shape.Definition, shape.Fields[0].Name))
	case shape.Type == cueval.Struct:
		return "map to " + typeOf(t, shape.Each)
	}
	simple := map[cueval.Type]string{
		cueval.String: "text", cueval.Bool: "boolean", cueval.Integer: "number", cueval.Null: "`null`",
	}
	return simple[shape.Type]
}

// literal matches a string, a list or a struct in a comment, or a word such as $NAME.
var literal = regexp.MustCompile(`"[^"]*"|\[\[.*?\]\]|\[[^\]]*\]|\{(?:"[^"]*"|\{[^{}]*\}|[^{}"])*\}|[$@][^\s,]*[\w}]`)

func asMarkdown(comment string) string {
	return literal.ReplaceAllString(strings.Join(strings.Fields(comment), " "), "`$0`")
}
