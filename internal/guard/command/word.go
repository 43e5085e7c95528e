package command

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/dotpack/dotpack/internal/base/limit"
)

// word is one argument of a command.
type word struct {
	// pattern is its value as a glob: a special character that was quoted has a backslash before it.
	// So has each byte of an expansion whose value is unknown.
	pattern string
	written string
}

const specials = `\*?[]{},`

func literal(text string) word { return word{escape(text), text} }

func (w word) text() string { return unescape(w.pattern) }

// after returns the rest of a word, such as the file in --output=file.
func (w word) after(prefix string) (word, bool) {
	rest, ok := strings.CutPrefix(w.pattern, prefix)
	return word{rest, strings.TrimPrefix(w.written, prefix)}, ok
}

func texts(words []word) []string {
	out := make([]string, len(words))
	for i, w := range words {
		out[i] = w.text()
	}
	return out
}

func join(words []word) string { return strings.Join(texts(words), " ") }

func escape(text string) string {
	if !strings.ContainsAny(text, specials) {
		return text
	}
	var out strings.Builder
	for i := range len(text) {
		if strings.IndexByte(specials, text[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// unknown returns the pattern of an expansion whose value is unknown.
func unknown(written string) string {
	pattern := make([]byte, 0, 2*len(written))
	for i := range len(written) {
		pattern = append(pattern, '\\', written[i])
	}
	return string(pattern)
}

// withoutUnknown puts a $ for each unknown expansion, since the text of $KEY_FILE is no part of a file's name.
func withoutUnknown(pattern string) string {
	var out strings.Builder
	isInside := false
	for i := 0; i < len(pattern); i++ {
		if pattern[i] != '\\' || i+1 == len(pattern) {
			isInside = false
			out.WriteByte(pattern[i])
			continue
		}
		switch i++; {
		case isInside:
		case strings.IndexByte(specials, pattern[i]) >= 0:
			out.WriteString(pattern[i-1 : i+1])
		default:
			isInside = true
			out.WriteByte('$')
		}
	}
	return out.String()
}

func hasUnknown(pattern string) bool {
	return strings.Contains(pattern, `\`) && withoutUnknown(pattern) != pattern
}

func unescape(pattern string) string { return unescapeOnly(pattern, "") }

// unescapeOnly removes the backslash before each of the given characters, or before any if none is given.
func unescapeOnly(text, characters string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (characters == "" || strings.IndexByte(characters, text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// indexBare returns where the first of the characters stands with no backslash before it, or -1.
func indexBare(pattern, characters string) int {
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' {
			i++
		} else if strings.IndexByte(characters, pattern[i]) >= 0 {
			return i
		}
	}
	return -1
}

func isGlob(pattern string) bool { return indexBare(pattern, "*?[") >= 0 }

// words expands what can be known of each word, and follows the commands in its substitutions.
func (w *walker) words(list []*syntax.Word, c context) (words []word, way Route) {
	for _, n := range list {
		pattern, written := w.pattern(n, c), c.text(n)
		values := w.braces(pattern)
		if len(values) > 1 || isGlob(pattern) || hasExpansion(n.Parts) {
			way = Expanded
		}
		if len(n.Parts) == 1 && isExpansion(n.Parts[0]) && !hasUnknown(pattern) {
			values = strings.Fields(pattern)
		}
		for _, value := range values {
			if w.spend(len(value) + len(written)) {
				words = append(words, word{value, written})
			}
			written = ""
		}
	}
	return words, way
}

func isExpansion(part syntax.WordPart) bool {
	switch part.(type) {
	case *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		return false
	}
	return true
}

func hasExpansion(parts []syntax.WordPart) bool {
	for _, part := range parts {
		if quoted, ok := part.(*syntax.DblQuoted); ok && hasExpansion(quoted.Parts) || isExpansion(part) {
			return true
		}
	}
	return false
}

func (w *walker) pattern(n *syntax.Word, c context) string {
	var out strings.Builder
	for i, part := range n.Parts {
		switch p := part.(type) {
		case *syntax.Lit:
			value := bare(p.Value)
			if i == 0 && (value != "~" || len(n.Parts) == 1) {
				value = w.fromHome(value)
			}
			out.WriteString(value)
		case *syntax.SglQuoted:
			if p.Dollar {
				out.WriteString(escape(ansiText(p.Value)))
			} else {
				out.WriteString(escape(p.Value))
			}
		case *syntax.DblQuoted:
			out.WriteString(w.quoted(p.Parts, "$`\\\"", c))
		default:
			out.WriteString(w.expansion(p, c))
		}
	}
	return out.String()
}

// bare returns unquoted text as a pattern, in which only special characters keep their backslash.
func bare(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] != '\\':
			out.WriteByte(text[i])
		case i+1 < len(text):
			i++
			out.WriteString(escape(text[i : i+1]))
		default:
			out.WriteString(`\\`)
		}
	}
	return out.String()
}

func (w *walker) fromHome(pattern string) string {
	if w.folders.Home != "" && (pattern == "~" || strings.HasPrefix(pattern, "~/")) {
		return escape(w.folders.Home) + pattern[1:]
	}
	return pattern
}

// quoted returns the pattern of text in which a backslash escapes only the given characters.
func (w *walker) quoted(parts []syntax.WordPart, escapable string, c context) string {
	var out strings.Builder
	for _, part := range parts {
		if text, ok := part.(*syntax.Lit); ok {
			out.WriteString(escape(unescapeOnly(text.Value, escapable)))
		} else {
			out.WriteString(w.expansion(part, c))
		}
	}
	return out.String()
}

// ansiText returns the value of $'text'.
func ansiText(text string) string {
	var out strings.Builder
	for text != "" {
		r, isWide, rest, err := strconv.UnquoteChar(text, '\'')
		switch {
		case err != nil:
			out.WriteByte(text[0])
			rest = text[1:]
		case isWide:
			out.WriteRune(r)
		default:
			out.WriteByte(byte(r))
		}
		text = rest
	}
	return out.String()
}

func (w *walker) expansion(part syntax.WordPart, c context) string {
	c.input = ""
	pattern, isKnown := "", false
	switch p := part.(type) {
	case *syntax.ParamExp:
		pattern, isKnown = w.parameter(p, c)
	case *syntax.CmdSubst:
		pattern = escape(strings.TrimRight(w.subshell(p.Stmts, c.by(Nested)), "\n"))
		isKnown = pattern != ""
	default:
		w.inside(part, c)
	}
	if !isKnown {
		pattern, w.Opaque = unknown(c.text(part)), true
	}
	if !w.spend(len(pattern)) {
		return ""
	}
	return pattern
}

// parameter knows $NAME, ${NAME} and ${NAME:-default}.
func (w *walker) parameter(p *syntax.ParamExp, c context) (pattern string, isKnown bool) {
	if p.Param == nil || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil {
		w.inside(p, c)
		return "", false
	}
	pattern, isKnown = w.variable(p.Param.Value)
	if p.Exp == nil {
		return pattern, isKnown
	}
	if p.Exp.Word == nil || p.Exp.Op != syntax.DefaultUnsetOrNull && p.Exp.Op != syntax.DefaultUnset {
		w.inside(p, c)
		return "", false
	}
	return cmp.Or(pattern, w.pattern(p.Exp.Word, c)), true
}

func (w *walker) variable(name string) (pattern string, isKnown bool) {
	if pattern, isKnown = w.variables[name]; isKnown {
		return pattern, true
	}
	switch name {
	case "HOME", "USERPROFILE":
		pattern = w.folders.Home
	case "PWD":
		pattern = w.dir
	case "OLDPWD":
		pattern = w.previous
	case "CLAUDE_PROJECT_DIR":
		pattern = w.folders.Project
	}
	return escape(pattern), pattern != ""
}

// loose reads a word that no parser has read, or one of PowerShell or cmd, where a backslash separates folders.
func (w *walker) loose(written string) word {
	value := strings.ReplaceAll(strings.Trim(written, `"'`), `\`, "/")
	first, rest, hasMore := strings.Cut(value, "/")
	if name := strings.TrimPrefix(strings.Trim(first, "$%"), "env:"); name != first && hasMore {
		if folder, ok := w.variable(name); ok {
			value = folder + "/" + rest
		}
	}
	return word{w.fromHome(value), written}
}

// braces returns a and b for {a,b}.
func (w *walker) braces(pattern string) []string {
	if len(pattern) > limit.PatternBytes || indexBare(pattern, "{") < 0 || !w.spend(len(pattern)) {
		return []string{pattern}
	}
	var open [][]int // for each open brace, where it and its commas are
	for i := 0; i < len(pattern); i++ {
		last := len(open) - 1
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{':
			open = append(open, []int{i})
		case last < 0:
		case c == ',':
			open[last] = append(open[last], i)
		case c == '}' && len(open[last]) == 1:
			open = open[:last]
		case c == '}':
			var values []string
			marks := append(open[last], i) //nolint:gocritic // open is not used again
			for j := 1; j < len(marks) && w.spend(len(pattern)); j++ {
				values = append(values, w.braces(pattern[:marks[0]]+pattern[marks[j-1]+1:marks[j]]+pattern[i+1:])...)
			}
			return values
		}
	}
	return []string{pattern}
}
