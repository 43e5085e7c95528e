package backends_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// editor is a format whose errors fail the test.
type editor struct {
	t failer
	backends.Format
}

func editorFor(t failer, name string) editor {
	t.Helper()
	format, ok := backends.For(name)
	if !ok {
		t.Fatalf("no format for %s", name)
	}
	return editor{t, format}
}

func (e editor) decode(src string) value.Map {
	e.t.Helper()
	document, err := e.Decode([]byte(src))
	if err != nil {
		e.t.Fatalf("decoding %q: %v", src, err)
	}
	return document
}

func (e editor) patch(src string, want value.Map) string {
	e.t.Helper()
	data := []byte(src)
	patched, err := e.Patch(data, want)
	if err != nil {
		e.t.Fatalf("patching %q\nto %s: %v", src, value.JSON(want), err)
	}
	if string(data) != src {
		e.t.Fatalf("Patch changed its input %q", src)
	}
	return string(patched)
}

func (e editor) expect(what, got, want string) {
	e.t.Helper()
	if got != want {
		e.t.Fatalf("%s:\n got %q\nwant %q", what, got, want)
	}
}

// conform checks the promises for a want that only adds to the document in src, and returns the patched text.
func (e editor) conform(src string, want value.Map) string {
	e.t.Helper()
	have := e.decode(src)
	e.expect("patching to the same document", e.patch(src, have), src)
	patched := e.patch(src, want)
	if got := e.decode(patched); !value.Equal(got, want) {
		e.t.Fatalf("%q reads as %s, want %s", patched, value.JSON(got), value.JSON(want))
	}
	if !isSubsequence(src, patched) {
		e.t.Fatalf("adding changed bytes:\nfrom %q\n  to %q", src, patched)
	}
	e.expect("patching twice", e.patch(patched, want), patched)
	e.expect(fmt.Sprintf("patching back from %q", patched), e.patch(patched, have), src)
	return patched
}

func isSubsequence(part, whole string) bool {
	for i := range len(part) {
		at := strings.IndexByte(whole, part[i])
		if at < 0 {
			return false
		}
		whole = whole[at+1:]
	}
	return true
}

func crlf(src string) string { return strings.ReplaceAll(text.LF(src), "\n", "\r\n") }

// variants returns src as other systems and editors would save it.
func variants(src string) []string {
	bare := strings.TrimPrefix(src, text.BOM)
	return []string{src, crlf(src), text.BOM + bare, text.BOM + crlf(bare), strings.TrimRight(src, "\r\n")}
}

func doc(json string) value.Map {
	var document value.Map
	if err := document.UnmarshalJSON([]byte(json)); err != nil {
		panic(err)
	}
	return document
}

var (
	server = doc(`{"command": "wiki-mcp", "args": ["--stdio", "a b"], "env": {"TOKEN": "${TOKEN}"}, "timeout": 15}`)
	hook   = doc(`{"matcher": "Bash", "hooks": [{"type": "command", "command": "./guard.sh \"$1\""}]}`)
)

// withEntries adds what a host's file would get: a server and a hook, or lines of a block.
func withEntries(name string, have value.Map) value.Map {
	switch {
	case strings.HasSuffix(name, ".md"):
		block, _ := have.Get(backends.BlockKey).(value.String)
		return have.With(backends.BlockKey, block+"## Rules\n\nUse tabs.\n")
	case strings.HasSuffix(name, ".gitignore"):
		lines, _ := have.Get(backends.LinesKey).(value.List)
		return have.With(backends.LinesKey, slices.Concat(lines, value.Strings("/.claude/skills/lint/", "/b")))
	}
	key := "mcp_servers"
	for _, other := range []string{"mcpServers", "servers", "mcp"} {
		if _, ok := have.Get(other).(value.Map); ok {
			key = other
		}
	}
	servers, _ := have.Get(key).(value.Map)
	hooks, _ := have.Get("hooks").(value.Map)
	event, _ := hooks.Get("PreToolUse").(value.List)
	hooks = hooks.With("PreToolUse", append(slices.Clip(event), hook))
	return have.With(key, servers.With("added", server)).With("hooks", hooks)
}

// everywhere adds to each map and list in v, at its start or its end.
func everywhere(v value.Value, first bool, added value.Value) value.Value {
	switch v := v.(type) {
	case value.Map:
		grown := make(value.Map, len(v))
		for i, field := range v {
			grown[i] = value.Field{Key: field.Key, Value: everywhere(field.Value, first, added)}
		}
		if first && v.Get("added key") == nil {
			return slices.Insert(grown, 0, value.Field{Key: "added key", Value: added})
		}
		return grown.With("added key", added)
	case value.List:
		if first {
			return slices.Concat(value.List{value.Map{{Key: "added key", Value: added}}}, v)
		}
		return append(slices.Clip(v), value.Map{{Key: "added key", Value: added}})
	}
	return v
}

func hasBareLF(src string) bool {
	return strings.Count(src, "\n") != strings.Count(src, "\r\n")
}
