package backends_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// TestMain seeds the property tests. -rapid.seed and -rapid.checks still override.
func TestMain(m *testing.M) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "200", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var awkward = []string{
	"a", "b c", " ", "\n", "\r\n", "\r", "\t", `"`, `"""`, "'", "'''", `\`, "#", " #", ": ", ":", "- ", ",", "[",
	"}", "*", "&", "!", "|",
	"yes", "null", "~", "1", "1e3", "2001-01-01", "---", "<<", "//", "é", "😀", "\x00", "\x7f", "\u0085", "\u2028",
	"\ufeff", "\u00a0",
}

func drawText(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(awkward), 0, 4).Draw(t, "text"), "")
}

func drawValue(t *rapid.T, depth int) value.Value {
	switch rapid.IntRange(0, 2+min(depth, 1)*3).Draw(t, "kind") {
	case 0:
		return value.String(drawText(t))
	case 1:
		return rapid.SampledFrom([]value.Number{"0", "-7", "1.50", "2e3", "1E-2"}).Draw(t, "number")
	case 2:
		return value.Bool(rapid.Bool().Draw(t, "bool"))
	case 3:
		list := value.List{}
		for range rapid.IntRange(0, 3).Draw(t, "elements") {
			list = append(list, drawValue(t, depth-1))
		}
		return list
	}
	fields := value.Map{}
	for range rapid.IntRange(0, 3).Draw(t, "fields") {
		fields = fields.With(drawText(t), drawValue(t, depth-1))
	}
	return fields
}

// mutate adds entries anywhere in v. If destructive, it also drops and replaces some.
func mutate(t *rapid.T, v value.Value, destructive bool) value.Value {
	sometimes := func() bool { return rapid.IntRange(0, 3).Draw(t, "change") == 3 }
	child := func(old value.Value) value.Value {
		if _, opaque := old.(value.Opaque); destructive && !opaque && sometimes() {
			return drawValue(t, 2)
		}
		return mutate(t, old, destructive)
	}
	switch v := v.(type) {
	case value.Map:
		fields := value.Map{}
		for _, field := range v {
			if !destructive || !sometimes() {
				fields = append(fields, value.Field{Key: field.Key, Value: child(field.Value)})
			}
		}
		for sometimes() {
			if key := drawText(t); v.Get(key) == nil && fields.Get(key) == nil {
				at := rapid.IntRange(0, len(fields)).Draw(t, "at")
				fields = slices.Insert(fields, at, value.Field{Key: key, Value: drawValue(t, 3)})
			}
		}
		return fields
	case value.List:
		list := value.List{}
		for _, element := range v {
			if !destructive || !sometimes() {
				list = append(list, child(element))
			}
		}
		for sometimes() {
			added := value.Map{{Key: "added", Value: drawValue(t, 2)}}
			list = slices.Insert(list, rapid.IntRange(0, len(list)).Draw(t, "at"), value.Value(added))
		}
		return list
	}
	return v
}

// forSamples checks a property on each variant of each sample of the formats.
func forSamples(t *testing.T, extensions []string, property func(t *rapid.T, e editor, extension, src string)) {
	for _, extension := range extensions {
		t.Run(extension, rapid.MakeCheck(func(t *rapid.T) {
			src := rapid.SampledFrom(variants(rapid.SampledFrom(samples[extension]).Draw(t, "sample"))).Draw(t, "variant")
			property(t, editorFor(t, extension), extension, src)
		}))
	}
}

func TestAddingAnywhereIsReversible(t *testing.T) {
	forSamples(t, treeFormats, func(t *rapid.T, e editor, _, src string) {
		want, _ := mutate(t, e.decode(src), false).(value.Map)
		e.conform(src, want)
	})
}

func TestAnyChangeCanBeWritten(t *testing.T) {
	forSamples(t, treeFormats, func(t *rapid.T, e editor, extension, src string) {
		for range 3 {
			want, _ := mutate(t, e.decode(src), true).(value.Map)
			src = e.patch(src, want)
			// An emptied TOML table may vanish.
			if got := e.decode(src); extension != ".toml" && !value.Equal(got, want) {
				t.Fatalf("%q reads as %s, want %s", src, value.JSON(got), value.JSON(want))
			}
		}
	})
}

// drawOurs adds a sorted choice of servers and hooks to have, as the planner does.
func drawOurs(t *rapid.T, have value.Map) value.Map {
	servers, _ := have.Get("mcp_servers").(value.Map)
	hooks, _ := have.Get("hooks").(value.Map)
	event, _ := hooks.Get("PreToolUse").(value.List)
	for i := range 4 {
		name, entry := fmt.Sprint("ours-", i), value.Map{{Key: "command", Value: value.String(drawText(t))}}
		if args := rapid.SliceOfN(rapid.SampledFrom(awkward), 0, 3).Draw(t, "args"); len(args) > 0 {
			entry = entry.With("args", value.Strings(args...))
		}
		if rapid.Bool().Draw(t, "env") {
			entry = entry.With("env", value.Map{{Key: drawText(t), Value: value.String("x")}})
		}
		if rapid.Bool().Draw(t, "server") {
			servers = servers.With(name, entry)
			have = have.With("mcp_servers", servers)
		}
		if rapid.Bool().Draw(t, "hook") {
			event = append(slices.Clip(event), entry.With("name", value.String(name)))
			have = have.With("hooks", hooks.With("PreToolUse", event))
		}
	}
	return have
}

// inOrder sorts the top-level keys that were added to have.
func inOrder(have, want value.Map) value.Map {
	slices.SortFunc(want[len(have):], func(a, b value.Field) int { return strings.Compare(a.Key, b.Key) })
	return want
}

func TestResultDoesNotDependOnHistory(t *testing.T) {
	forSamples(t, treeFormats, func(t *rapid.T, e editor, _, src string) {
		have := e.decode(src)
		a, b := inOrder(have, drawOurs(t, have)), inOrder(have, drawOurs(t, have))
		e.expect("by way of another document", e.patch(e.patch(src, a), b), e.patch(src, b))
	})
}

func TestForeignEditsSurviveRemoval(t *testing.T) {
	forSamples(t, treeFormats, func(t *rapid.T, e editor, extension, src string) {
		have := e.decode(src)
		ours := drawOurs(t, have)
		theirs := value.Field{Key: "theirs", Value: drawValue(t, 2)}
		edited := e.patch(e.patch(src, ours), append(slices.Clip(ours), theirs))
		note := map[string]string{".json": "// note", ".toml": "# note", ".yaml": "# note"}[extension]
		edited = note + "\n" + strings.TrimPrefix(edited, text.BOM)

		want := append(slices.Clip(have), theirs)
		removed := e.patch(edited, want)
		if !value.Equal(e.decode(removed), want) || !isSubsequence(removed, edited) ||
			!isSubsequence(note+"\n"+strings.TrimPrefix(src, text.BOM), removed) {
			t.Fatalf("from %q\nremoval left %q", edited, removed)
		}
	})
}

func TestAnyTextSurvivesInTheBlock(t *testing.T) {
	pieces := []string{"<!-- dotpack:end -->", "<!-- dotpack:begin -->", "```", "<!--", "<<<<<<< HEAD", "\n", "\n"}
	pieces = append(pieces, awkward...)
	forSamples(t, []string{".md"}, func(t *rapid.T, e editor, _, src string) {
		draw := func() value.Map {
			block := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "block"), "") + "\n"
			return value.Map{{Key: backends.BlockKey, Value: value.String(block)}}
		}
		src = e.patch(src, nil)
		a, b := draw(), draw()
		e.expect("by way of another block", e.patch(e.conform(src, a), b), e.conform(src, b))
	})
}
