package adapters_test

import (
	"errors"
	"go/build"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

func TestTheShippedTablesAreValid(t *testing.T) {
	registry := adapters.Default()
	var written adapters.Registry // Validate passes over the tables that are made from a definition
	for _, host := range registry.Hosts() {
		written.Register(*host)
	}
	if err := errors.Join(registry.Validate(), written.Validate()); err != nil {
		t.Error(err)
	}
	want := []string{"antigravity-cli", "codex", "gemini-cli", "pi"}
	if got := registry.Expand([]string{"pi", "codex", "agents-cli"}); !slices.Equal(got, want) {
		t.Errorf("expanded to %v", got)
	}
	if got := registry.HomeVariables(); !slices.Contains(got, "CODEX_HOME") || !slices.IsSorted(got) {
		t.Errorf("home variables are %v", got)
	}
}

func TestValidateNamesEachFault(t *testing.T) {
	at := func(kind schema.Kind, path string) map[schema.Kind]adapters.Location {
		return map[schema.Kind]adapters.Location{kind: {Project: []string{path}}}
	}
	var registry adapters.Registry
	registry.Register(adapters.Host{Name: "a", Locations: at(schema.KindSkill, ".a")})
	registry.Register(adapters.Host{Name: "a"})
	registry.Register(adapters.Host{
		Name: "b", Locations: at(schema.KindAgent, "~/.b"), Servers: adapters.Servers{NamePattern: "("},
	})
	registry.RegisterDefined(adapters.Host{Name: "b"}, "version: 1")
	registry.Register(adapters.Host{Name: "Bad Name"})
	registry.RegisterUmbrella(adapters.Umbrella{
		Name: "u", Members: []string{"a", "b", "ghost"},
		Writers: map[schema.Kind]string{schema.KindSkill: "a", schema.KindHook: "Bad Name"},
	})
	got := registry.Validate().Error()
	for _, want := range []string{
		`"a" is registered twice`, `"b" is registered twice`,
		"does not describe its form", "in the wrong scope", "bad pattern", "lower-case",
		`member "ghost", which is not`, `writer "Bad Name"`, `member "b", which does not keep kind skill`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestTheRegistryImportsNoHost(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, imported := range pkg.Imports {
		if _, below, ok := strings.Cut(imported, "/adapters/"); ok && !strings.HasPrefix(below, "internal/") {
			t.Errorf("imports %s", imported)
		}
	}
}

func TestAnUnknownHostIsAnError(t *testing.T) {
	_, err := adapters.Default().Render(input("codx"))
	if err == nil || !strings.Contains(err.Error(), `did you mean "codex"`) {
		t.Errorf("got %v", err)
	}
}

func TestEventsAndToolsTranslateBack(t *testing.T) {
	for _, host := range adapters.Default().Hosts() {
		for _, names := range []adapters.Names{host.Hooks.Events, host.Hooks.Tools, host.Agents.Tools} {
			for _, pair := range names {
				native, _ := names.Native(pair[0])
				canonical, _ := names.Canonical(native)
				if again, _ := names.Native(canonical); again != native {
					t.Errorf("%s: %s becomes %s, then %s, then %s", host.Name, pair[0], native, canonical, again)
				}
			}
		}
	}
}
