package frontmatter

import (
	"strings"

	"github.com/dotpack/dotpack/value"
)

// entry is one top-level field, as text.
type entry struct {
	key        string   // empty for lines that belong to no field
	head       string   // what follows the colon on its first line
	rest       []string // its further lines, with tabs in the indent replaced
	line       int      // counted from 0
	start, end int      // byte offsets, without trailing blank and comment lines
}

// split cuts source before each line that starts a field.
func split(source string) []entry {
	var entries []entry
	indent := ""
	for at, number := 0, 0; at < len(source); number++ {
		line, next := lineAt(source, at)
		if len(entries) == 0 {
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		key, head, isField := cutKey(strings.TrimPrefix(line, indent))
		switch last := len(entries) - 1; {
		case isField && (last < 0 || !entries[last].continues(key)):
			entries = append(entries, entry{key: key, head: head, line: number, start: at, end: next})
		case last >= 0:
			content := strings.TrimLeft(line, "\t")
			entries[last].rest = append(entries[last].rest, strings.Repeat("  ", len(line)-len(content))+content)
			if strings.TrimSpace(line) != "" && line[0] != '#' {
				entries[last].end = next
			}
		case !isBlankOrComment(line):
			entries = append(entries, entry{line: number, start: at, end: next})
		}
		at = next
	}
	return entries
}

// continues reports whether a line that looks like the field key is more of e's prose:
// a description often runs on, unindented, into examples of the form `user: "…"`.
func (e entry) continues(key string) bool {
	if !isProse(e.key) {
		return false
	}
	switch key {
	case "Context", "user", "User", "assistant", "Assistant", "Example", "Examples":
		return true
	}
	return false
}

// cutKey splits a line that starts a field.
func cutKey(line string) (key, head string, ok bool) {
	key, head, ok = strings.Cut(line, ":")
	if !ok || strings.HasPrefix(head, "//") {
		return "", "", false
	}
	key = strings.TrimRight(key, " \t")
	if quoted := unquote(key); quoted != key && quoted != "" {
		return quoted, strings.TrimSpace(head), true
	}
	return key, strings.TrimSpace(head), isWord(key)
}

// isProse reports whether a field is free text, in which YAML's punctuation has no meaning.
func isProse(key string) bool { return key == "description" || key == "argument-hint" }

// isMisread reports whether v, which YAML made of the prose in e, is not what its writer meant:
// `argument-hint: [file]` is no list, and `description: Fixes #12` has no comment.
func (e entry) isMisread(v value.Value) bool {
	if e.head == "" {
		return false
	}
	switch v.(type) {
	case value.List:
		return !strings.HasPrefix(e.head, `["`) && !strings.HasPrefix(e.head, `['`) && e.head != "[]"
	case value.Map:
		return true
	case value.String:
		return !strings.ContainsAny(e.head[:1], `"'|>#&*`) && strings.Contains(e.head, " #")
	}
	return false
}

// text returns the value as it is written, without the quotes or the block marker around it.
func (e entry) text() string {
	head, separator := e.head, " "
	if marker := strings.TrimRight(head, "+-"); marker == "|" {
		head, separator = "", "\n"
	} else if marker == ">" {
		head = ""
	}
	var out strings.Builder
	out.WriteString(head)
	gap := separator
	for _, line := range e.rest {
		if strings.HasPrefix(line, "#") {
			continue
		}
		if line = strings.TrimSpace(line); line == "" {
			gap = "\n"
			continue
		}
		out.WriteString(gap + line)
		gap = separator
	}
	return unquote(strings.TrimSpace(out.String()))
}

// unquote removes one pair of quotes, unless text is a list of quoted items.
func unquote(text string) string {
	if len(text) < 2 || text[0] != text[len(text)-1] || text[0] != '"' && text[0] != '\'' {
		return text
	}
	quote, inner := text[:1], text[1:len(text)-1]
	if first := strings.Index(inner, quote); first >= 0 && strings.HasPrefix(inner[first+1:], ",") {
		return text
	}
	return inner
}

// dedent removes the indent of the first line that has content from each line.
func dedent(lines []string) []string {
	indent, out := "", make([]string, len(lines))
	for _, line := range lines {
		if !isBlankOrComment(line) {
			indent = line[:len(line)-len(strings.TrimLeft(line, " "))]
			break
		}
	}
	for i, line := range lines {
		out[i] = strings.TrimPrefix(line, indent)
	}
	return out
}
