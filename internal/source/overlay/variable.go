package overlay

import (
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// The names under which published resources refer to the folder that they came in.
var (
	overlayVariables = []string{"AGENTS_OVERLAY_DIR"}
	allVariables     = []string{"AGENTS_OVERLAY_DIR", plugin.RootVariable, "CURSOR_PLUGIN_ROOT", "extensionPath"}
)

func mentions(text string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
}

// replaceReferences replaces $NAME, ${NAME} and ${NAME:-default} for each of names.
func replaceReferences(text string, names []string, replacement string) string {
	if !mentions(text, names) {
		return text
	}
	var out strings.Builder
	for {
		at := strings.IndexByte(text, '$')
		if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		length := referenceLength(text[at:], names)
		if length > 0 && !strings.HasSuffix(text[:at], `\`) {
			out.WriteString(replacement)
		} else {
			length = 1
			out.WriteByte('$')
		}
		text = text[at+length:]
	}
}

// referenceLength returns the length of the reference to one of names that starts text, or 0.
func referenceLength(text string, names []string) int {
	inner, braced := strings.CutPrefix(text[1:], "{")
	rest := strings.TrimLeftFunc(inner, func(r rune) bool {
		return r == '_' || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z'
	})
	if !slices.Contains(names, inner[:len(inner)-len(rest)]) {
		return 0
	}
	if !braced {
		return len(text) - len(rest)
	}
	if operator := strings.TrimPrefix(rest, ":"); operator == "" || !strings.ContainsAny(operator[:1], "}-=?") {
		return 0
	}
	const longestDefault = 1024
	depth := 1
	for i := range min(len(rest), longestDefault) {
		switch rest[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return len(text) - len(rest) + i + 1
			}
		}
	}
	return 0
}

// substitute puts a path in place of each reference in text that a model reads.
func substitute(text string, names []string, installed string) string {
	replaced := replaceReferences(text, names, installed)
	if rest, ok := strings.CutPrefix(installed, "~/"); ok && replaced != text { // a shell leaves a quoted ~ alone
		return strings.ReplaceAll(replaced, `"`+installed, `"$HOME/`+rest)
	}
	return replaced
}

// rewriteRun passes each string of a hook or server through rewrite.
func rewriteRun(r *schema.Resource, rewrite func(string) string) {
	if !isJSON(r.Kind) {
		return
	}
	for i := range r.Hooks {
		hook := &r.Hooks[i]
		hook.Command, hook.Extra = rewrite(hook.Command), rewriteMap(hook.Extra, rewrite)
	}
	if s := r.Server; s != nil {
		s.Command, s.URL, s.Extra = rewrite(s.Command), rewrite(s.URL), rewriteMap(s.Extra, rewrite)
		for i := range s.Args {
			s.Args[i] = rewrite(s.Args[i])
		}
		for _, texts := range []map[string]string{s.Env, s.Headers} {
			for _, key := range slices.Sorted(maps.Keys(texts)) {
				texts[key] = rewrite(texts[key])
			}
		}
	}
	for _, host := range slices.Sorted(maps.Keys(r.HostFields)) {
		r.HostFields[host] = rewriteMap(r.HostFields[host], rewrite)
	}
}

func rewriteMap(fields value.Map, rewrite func(string) string) value.Map {
	fields = slices.Clone(fields)
	for i := range fields {
		fields[i].Value = rewriteValue(fields[i].Value, rewrite)
	}
	return fields
}

func rewriteValue(v value.Value, rewrite func(string) string) value.Value {
	switch v := v.(type) {
	case value.String:
		return value.String(rewrite(string(v)))
	case value.Map:
		return rewriteMap(v, rewrite)
	case value.List:
		list := slices.Clone(v)
		for i := range list {
			list[i] = rewriteValue(list[i], rewrite)
		}
		return list
	}
	return v
}
