package declaration_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
)

var pieces = []string{
	"", "// overlays: {", `hosts: ["one"] // é`, `base: "}"`, "overlays: {}", "overlays: {\n}", `overlays: p: source: "p"`,
	`overlays: {q: source: "q",}`,
	"overlays: {\n    r: {source: \"r\"}, // r\n\n    // last\n  }",
	"overlays: { // s\n\ts: source: \"s\" }",
	"mcp: m: command: \"\"\"\n\toverlays: {\n\t}\n\t\"\"\"",
}

// isRestored allows for an addition that happened to make the file clean, which the removal then keeps.
func isRestored(data, original []byte) bool {
	return string(data) == string(original) ||
		!isClean(original) && isClean(data) && slices.Equal(words(data), words(original))
}

func words(data []byte) []rune {
	return []rune(strings.Join(strings.Fields(strings.ReplaceAll(string(data), ",", "")), ""))
}

func TestAnyOrderOfRemovalRestoresTheBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		drawn := rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5).Draw(t, "pieces")
		original := rapid.SampledFrom([]string{"", text.BOM}).Draw(t, "bom") +
			strings.ReplaceAll(strings.Join(drawn, "\n"), "\n", newline)
		anyName := rapid.SampledFrom([]string{"a", "if", "my-x", "_b", "#c", "null", "é", "1"})
		names := rapid.SliceOfNDistinct(anyName, 1, 3, rapid.ID).Draw(t, "names")
		data, sources := []byte(original), map[string]string{}
		var err error
		for _, name := range names {
			o := overlay(name, rapid.StringN(1, 8, -1).Draw(t, "source"))
			o.Setup, sources[name] = rapid.Bool().Draw(t, "setup"), o.Source
			if data, err = declaration.AddOverlay(data, o); err != nil {
				t.Fatal(err)
			}
		}
		config, err := schema.Load("d.cue", data, schema.ScopeLocal, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range rapid.Permutation(names).Draw(t, "order") {
			isAdded := func(o schema.Overlay) bool { return o.Name == name && o.Source == sources[name] }
			if !slices.ContainsFunc(config.Overlays, isAdded) {
				t.Fatalf("%q does not declare %q from %q", data, name, sources[name])
			}
			if data, err = declaration.RemoveOverlay("d.cue", data, name); err != nil {
				t.Fatal(err)
			}
		}
		if !isRestored(data, []byte(original)) {
			t.Fatalf("got %q, want %q", data, original)
		}
	})
}

func FuzzEdit(f *testing.F) {
	for _, piece := range append(pieces, "unmanaged: [\r\n\"a\"\r\n]", "// c\r") {
		f.Add([]byte(piece), "x", "./x")
	}
	f.Fuzz(func(t *testing.T, data []byte, name, source string) {
		if listed, err := declaration.AddUnmanaged("d.cue", data, []string{source}); err == nil && len(listed) < len(data) {
			t.Fatalf("adding to %q left %q", data, listed)
		}
		added, err := declaration.AddOverlay(data, overlay(name, source))
		if err != nil {
			return
		}
		removed, err := declaration.RemoveOverlay("d.cue", added, name)
		if _, invalid := schema.Load("d.cue", data, schema.ScopeLocal, nil); err != nil && invalid != nil {
			return // a dangling reference may have found the new overlay
		}
		if err != nil || !isRestored(removed, data) {
			t.Fatalf("%q became %q, then %q, %v", data, added, removed, err)
		}
	})
}
