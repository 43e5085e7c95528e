package overlay

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

// withDependencies is project, where each other top folder is the fetched source of the dependency of that name.
func withDependencies(t *testing.T, tree testenv.Tree, declared ...schema.Overlay) fixture {
	t.Helper()
	in := project(t, tree, declared...)
	for path := range tree {
		name, _, _ := strings.Cut(path, "/")
		if _, isDeclared := in.Sources[name]; !isDeclared {
			in.Sources[name] = Source{Dir: filepath.Join(in.Root.Dir, name), Remote: true}
		}
	}
	return in
}

func dependingOn(name, fields string) string {
	return fmt.Sprintf("overlays: %s: {source: \"github:acme/%s\", %s}\n", name, name, fields)
}

func overlayNamed(set *Set, name string) Overlay {
	return set.Overlays[slices.IndexFunc(set.Overlays, func(o Overlay) bool { return o.Name == name })]
}

func TestADependencyInheritsFromAllThatAskForIt(t *testing.T) {
	tree := testenv.Tree{
		"a/overlay.cue":   dependingOn("lib", `bridge: "required"`) + dependingOn("off", "enabled: false"),
		"b/overlay.cue":   dependingOn("lib", `hosts: ["beta"]`),
		"lib/overlay.cue": dependingOn("leaf", ""), "leaf/commands/hi.md": "Hi.\n", "leaf/setup": "#!/bin/sh\n",
	}
	a := schema.Overlay{Name: "a", Hosts: []string{"alpha"}, Setup: true}
	set := resolve(t, withDependencies(t, tree, a))
	equal(t, names(set.Overlays), "leaf<a lib<a a")
	equal(t, get(t, set, "command/hi").Hosts, []string{"alpha"})
	equal(t, get(t, set, "command/hi").Bridge, schema.BridgeRequired)
	equal(t, overlayNamed(set, "leaf").SetupScript, "setup")

	set = resolve(t, withDependencies(t, tree, schema.Overlay{Name: "b"}))
	equal(t, get(t, set, "command/hi").Hosts, []string{"beta"})
	equal(t, get(t, set, "command/hi").Bridge, "")

	set = resolve(t, withDependencies(t, tree, schema.Overlay{Name: "b"}, a))
	equal(t, get(t, set, "command/hi").Hosts, []string{"alpha", "beta"})
	equal(t, overlayNamed(set, "leaf").SetupScript, "")
}

func TestADependencyOutranksOnlyOtherDependencies(t *testing.T) {
	tree := testenv.Tree{
		"a/overlay.cue":       dependingOn("high", "priority: 99999") + dependingOn("low", ""),
		"high/commands/hi.md": "High.\n", "low/commands/hi.md": "Low.\n", "mine/commands/hi.md": "Mine.\n",
		"low/overlay.toml": "priority = 700\n",
	}
	a := schema.Overlay{Name: "a"}
	equal(t, get(t, resolve(t, withDependencies(t, tree, a)), "command/hi").Overlay, "high")
	mine := schema.Overlay{Name: "mine", Priority: new(-2000)}
	equal(t, get(t, resolve(t, withDependencies(t, tree, a, mine)), "command/hi").Overlay, "mine")
}

func TestADependencyGetsNothingThatOnlyADeclarationGrants(t *testing.T) {
	tree := testenv.Tree{
		"a/overlay.cue":   dependingOn("lib", `trust: ["*"], acceptHiddenText: ["*"], files: "flat", bridge: "off"`),
		"lib/overlay.cue": "locked: [\"command/hi\"]\npolicy: \"policy.cue\"\n", "lib/commands/hi.md": "Hi.\n",
		"lib/overlay.toml": "", "lib/policy.cue": "",
	}
	set := resolve(t, withDependencies(t, tree, schema.Overlay{Name: "a", Files: schema.FilesFlat}),
		"locked has no effect", "policy has no effect",
		"trust has no effect", "acceptHiddenText has no effect", "files has no effect", `bridge: "off" has no effect`)
	lib := overlayNamed(set, "lib")
	equal(t, fmt.Sprintf("%s %v %q", lib.Files, lib.CUE.Locked, lib.CUE.Policy), `dir [] ""`)
	equal(t, get(t, set, "command/hi").Bridge, "")

	set = resolve(t, withDependencies(t, tree, schema.Overlay{Name: "lib"}))
	equal(t, overlayNamed(set, "lib").CUE.Locked, []string{"command/hi"})
}

func TestRequiresAndDependenciesLeadToOneAnother(t *testing.T) {
	tree := testenv.Tree{
		"a/overlay.toml": `requires = ["side"]`, "side/overlay.toml": `requires = ["lib"]`,
		"side/overlay.cue": dependingOn("lib", ""), "lib/commands/hi.md": "Hi.\n",
	}
	equal(t, names(resolve(t, withDependencies(t, tree, schema.Overlay{Name: "a"})).Overlays), "lib<a a side<a")

	tree["a/overlay.cue"] = dependingOn("side", "")
	tree["b/overlay.toml"] = `requires = ["side"]`
	refuse(t, withDependencies(t, tree, schema.Overlay{Name: "a"}, schema.Overlay{Name: "b"}),
		`"side" is both a dependency (a -> side) and a folder that is required (b -> side)`)
}

func TestDependenciesAreBounded(t *testing.T) {
	chain := testenv.Tree{}
	for i := range limit.DependencyDepth + 1 {
		chain[fmt.Sprintf("o%d/overlay.cue", i)] = dependingOn(fmt.Sprintf("o%d", i+1), "")
	}
	refuse(t, withDependencies(t, chain, schema.Overlay{Name: "o0"}), "nest past the limit")
	equal(t, len(resolve(t, withDependencies(t, chain, schema.Overlay{Name: "o1"})).Overlays), limit.DependencyDepth+1)

	var entries strings.Builder
	for i := range limit.Dependencies + 1 {
		entries.WriteString(dependingOn(fmt.Sprintf("o%d", i), ""))
	}
	refuse(t, single(t, testenv.Tree{"overlay.cue": entries.String()}, schema.Overlay{}),
		"more dependencies than the limit")
}
