package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/base/text"
)

func TestLoadSpec(t *testing.T) {
	const start = "description: d\nsystem: s\n"
	for _, c := range []struct {
		source string
		want   Spec
	}{
		{text.BOM + "---\r\ndescription: d\r\nsystem: |+\r\n  a \r\n   b\r\n\r\n", Spec{System: "a \n b\n\n"}},
		{start + "model: m\nmode: plan\nlane: l\ntools:\n---\n", Spec{System: "s", Model: "m", Mode: "plan", Lane: "l"}},
		{start + "tools: Read, Bash(a, b),", Spec{System: "s", Tools: []string{"Read", "Bash(a, b)"}}},
		{start + "tools: []", Spec{System: "s", Tools: []string{}}},
		{start + `tools: ""`, Spec{System: "s", Tools: []string{}}},
		{start + "<<: {system: other, tools: [&t Read, *t]}", Spec{System: "s", Tools: []string{"Read", "Read"}}},
		{
			start + "context_profile: {prompt_fragments: [a, {body: b, id: 1}]}",
			Spec{System: "s", Fragments: []string{"a", "b"}},
		},
	} {
		source, want := c.source, c.want
		want.Description = "d"
		got, warnings, err := LoadSpec("s.yaml", []byte(source))
		if diff := cmp.Diff(&want, got); err != nil || warnings != nil || diff != "" {
			t.Errorf("%q: %v, %v\n%s", source, err, warnings, diff)
		}
	}
}

func TestSpecWarnings(t *testing.T) {
	_, warnings, err := LoadSpec("s.yaml", []byte("system: s\nmodell: m\ncontext_profile:\n  other: {1: .inf}"))
	if err != nil || len(warnings) != 3 {
		t.Fatal(warnings, err)
	}
	wantError(t, warnings[0], "no description")
	wantError(t, warnings[1], `s.yaml:2:1: unknown key "modell"`, `did you mean "model"?`)
	wantError(t, warnings[2], `s.yaml:4:3: unknown key "other"`)
}

func TestSpecErrors(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 80 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for source, want := range map[string][]string{
		"":    {"s.yaml:1:1: the file has no system"},
		"- a": {"must be a set of fields"},
		"system: [a]\ntools: {a: b}": {
			"s.yaml:1:9: system must be a string", "s.yaml:2:8: tools must be a list or a string",
		},
		"system: s\nsystem: t":         {"s.yaml:2:1: the key \"system\" appears twice"},
		"system: s\n---\nsystem: t":    {"second YAML document"},
		"system: s\ndescription: a: b": {"s.yaml:2: invalid YAML"},
		"system: s\ncontext_profile:\n  prompt_fragments:\n  - id: x": {
			"s.yaml:4:5: context_profile.prompt_fragments[0] has no body",
		},
		bomb:         {"s.yaml:11:17: aliases expand to more than"},
		"a: &a [*a]": {"stands inside the value that it names"},
		"a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300): {"nested more than"},
	} {
		_, _, err := LoadSpec("s.yaml", []byte(source))
		wantError(t, err, want...)
	}
}
