package backends_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	gotoml "github.com/pelletier/go-toml/v2"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

func FuzzJSON(f *testing.F)      { fuzz(f, ".json") }
func FuzzTOML(f *testing.F)      { fuzz(f, ".toml") }
func FuzzYAML(f *testing.F)      { fuzz(f, ".yaml") }
func FuzzMarkdown(f *testing.F)  { fuzz(f, ".md") }
func FuzzGitignore(f *testing.F) { fuzz(f, ".gitignore") }

// fuzz checks that any bytes are either refused with a fix, or edited reversibly.
func fuzz(f *testing.F, extension string) {
	for i, src := range samples[extension] {
		f.Add(src, awkward[i%len(awkward)])
		f.Add(crlf(src), "")
	}
	f.Fuzz(func(t *testing.T, src, added string) {
		e := editorFor(t, extension)
		if extension == ".json" {
			requireSameInFocus(e, src)
		}
		have, err := e.Decode([]byte(src))
		if err != nil {
			requireFix(t, err)
			return
		}
		if extension == ".toml" {
			if err := gotoml.Unmarshal([]byte(strings.TrimPrefix(src, text.BOM)), new(map[string]any)); err != nil {
				t.Fatalf("accepted invalid TOML: %v", err)
			}
		}
		for _, want := range additions(extension, have, added) {
			if _, err := e.Patch([]byte(src), want); err != nil {
				requireFix(t, err)
				continue
			}
			e.conform(src, want)
		}
		for _, want := range []value.Map{nil, have[len(have)/2:]} {
			if _, err := e.Patch([]byte(src), want); err != nil {
				requireFix(t, err)
			}
		}
	})
}

func additions(extension string, have value.Map, added string) []value.Map {
	if !isTree(extension) {
		return []value.Map{withEntries(extension, have)}
	}
	if strings.Contains(string(value.Canonical(have)), "added key") {
		return nil
	}
	last, _ := everywhere(have, false, value.String(added)).(value.Map)
	first, _ := everywhere(have, true, server).(value.Map)
	return []value.Map{last, first, append(slices.Clip(have), value.Field{Key: "added key", Value: server})}
}

func requireFix(t *testing.T, err error) {
	t.Helper()
	if problem := diag.All(err)[0]; problem.Mend == "" || problem.Excerpt != "" {
		t.Fatalf("want a problem with a fix and no excerpt, got %v", err)
	}
}

func BenchmarkPatch3000Entries(b *testing.B) {
	servers := make(value.Map, 3000)
	for i := range servers {
		servers[i] = value.Field{Key: fmt.Sprintf("server-%04d", i), Value: server}
	}
	want := value.Map{{Key: "mcp_servers", Value: servers}}
	few := value.Map{{Key: "mcp_servers", Value: servers[1500:1501]}}
	for _, extension := range treeFormats {
		e := editorFor(b, extension)
		small, large := e.patch("", few), e.patch("", want)
		b.Run("add"+extension, func(b *testing.B) {
			for b.Loop() {
				e.patch(small, want)
			}
		})
		b.Run("remove"+extension, func(b *testing.B) {
			for b.Loop() {
				e.patch(large, few)
			}
		})
	}
}

func BenchmarkPatch20MBOfJSON(b *testing.B) {
	projects := make(value.Map, 40_000)
	for i := range projects {
		history := value.String(strings.Repeat("text ", 60))
		projects[i] = value.Field{Key: fmt.Sprint("/project/", i), Value: server.With("history", history)}
	}
	e, have := editorFor(b, ".json"), value.Map{{Key: "projects", Value: projects}}
	src, want := e.patch("", have), withEntries(".json", have)
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		e.patch(src, want)
	}
}

func BenchmarkWriteNewFile(b *testing.B) {
	for _, extension := range treeFormats {
		b.Run(extension, func(b *testing.B) {
			e := editorFor(b, extension)
			for b.Loop() {
				e.patch("", server)
			}
		})
	}
}
