package toml

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/value"
)

// addedHeaderMark follows a header that dotpack added to an implicit table, which is removed with its last pair.
const addedHeaderMark = " # header added by dotpack"

// sectionDepth is the depth to which new tables get headers, as in [mcp_servers.name]. Deeper ones are inline.
const sectionDepth = 2

func syntax(src string) flow.Syntax {
	return flow.Syntax{
		Scalar: func(v value.Value) string {
			if v == (value.Null{}) {
				return ""
			}
			return flow.Literal(v)
		},
		Key:     func(key value.Path) string { return spellKey(key) + " = " },
		Comment: flow.HashComment,
		EOL:     splice.EOL(src), Unit: "  ", Gap: " ", Pad: " ",
	}
}

func spellKey(key value.Path) string {
	parts := slices.Clone(key)
	for i, part := range parts {
		if part == "" || strings.ContainsFunc(part, needsQuotes) {
			parts[i] = flow.Quote(part)
		}
	}
	return strings.Join(parts, ".")
}

func needsQuotes(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
}

// getsSection reports whether a new value at a depth is written under a header.
// Below an implicit table that is so at any depth, as a pair would need a header for its parent.
func getsSection(v value.Value, depth int, belowImplicit bool) bool {
	_, isMap := v.(value.Map)
	return (depth <= sectionDepth || belowImplicit) && (isMap || isTableList(v))
}

func isTableList(v value.Value) bool {
	list, _ := v.(value.List)
	return len(list) > 0 && !slices.ContainsFunc(list, func(element value.Value) bool {
		_, isMap := element.(value.Map)
		return !isMap
	})
}

// writeSections spells a table or a list of tables, with an empty line above each header.
func (e *editor) writeSections(v value.Value, path value.Path) string {
	if table, ok := v.(value.Map); ok {
		pairs, sections := e.writeFields(table, path)
		if pairs == "" && sections != "" {
			return sections
		}
		return e.EOL + "[" + spellKey(path) + "]" + e.EOL + pairs + sections
	}
	var out strings.Builder
	list, _ := v.(value.List)
	for _, element := range list {
		table, _ := element.(value.Map)
		pairs, sections := e.writeFields(table, path)
		out.WriteString(e.EOL + "[[" + spellKey(path) + "]]" + e.EOL + pairs + sections)
	}
	return out.String()
}

func (e *editor) writeFields(table value.Map, path value.Path) (pairs, sections string) {
	var above, below strings.Builder
	for _, field := range table {
		fieldPath := slices.Concat(path, value.Path{field.Key})
		if getsSection(field.Value, len(fieldPath), false) {
			below.WriteString(e.writeSections(field.Value, fieldPath))
		} else {
			above.WriteString(e.writePair(value.Path{field.Key}, field.Value, fieldPath))
		}
	}
	return above.String(), below.String()
}

func (e *editor) writePair(key value.Path, v value.Value, path value.Path) string {
	return e.Key(key) + e.writeValue(v, path) + e.EOL
}

// writeValue spells the value of a pair that has its own line.
func (e *editor) writeValue(v value.Value, path value.Path) string {
	// Readers disagree on what CRLF means inside a multi-line string, so a CRLF file gets escapes.
	if text, ok := v.(value.String); ok && e.EOL == "\n" && strings.Contains(string(text), "\n") {
		return multiLine(string(text))
	}
	return e.Write(v, flow.Context{Path: path})
}

// multiLine spells text over several lines, as a literal string where that saves escapes.
func multiLine(text string) string {
	hasControls := strings.ContainsFunc(text, func(r rune) bool { return flow.NeedsEscape(r) && r != '\n' && r != '\t' })
	hasEscapes := strings.Contains(text, `\`) || strings.Contains(text, `""`)
	if hasEscapes && !hasControls && !strings.Contains(text, "'''") && !strings.HasSuffix(text, "'") {
		return "'''\n" + text + "'''"
	}
	var out strings.Builder
	out.Grow(len(text) + len(`""""""`) + 1)
	out.WriteString(`"""` + "\n")
	for i, r := range text {
		switch {
		case r == '\n' || r == '\t' || r == '"' && i+1 < len(text) && text[i+1] != '"':
			out.WriteRune(r)
		case r == '"' || r == '\\' || flow.NeedsEscape(r):
			quoted := flow.Quote(string(r))
			out.WriteString(quoted[1 : len(quoted)-1])
		default:
			out.WriteRune(r)
		}
	}
	out.WriteString(`"""`)
	return out.String()
}
