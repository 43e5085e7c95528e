package overlay

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

const (
	skill          = "---\nname: old\ndescription: d\n---\nBody\n"
	aServer        = `{"command": "run"}`
	hookWithScript = `{"event": "Stop", "command": "${CLAUDE_PLUGIN_ROOT}/check.sh"}`
)

// fixture is a declaration, with the scope that it installs into.
type fixture struct {
	Input
	Destination
	generated func(location string) bool
}

func (f fixture) readAndPlace() (*Set, error) {
	f.Output = OutputOf(f.Root, f.generated)
	content, err := Read(f.Input)
	if err != nil {
		return nil, err
	}
	return content.Place(f.Destination)
}

// project writes a tree, and declares overlays in it. One with no source lies in the folder of its name.
func project(t testing.TB, tree testenv.Tree, overlays ...schema.Overlay) fixture {
	t.Helper()
	dir := testenv.Dir(t)
	testenv.Write(t, dir, tree)
	in := Input{
		FS: disk.OS{}, Sources: map[string]Source{},
		Hosts: []string{"alpha", "beta"}, HostNames: []string{"alpha", "beta", "gamma-cli"},
		Config: &schema.Config{
			Locate: func(path ...string) diag.Position { return diag.Position{File: strings.Join(path, ".")} },
		},
		Expand: func(hosts []string) []string {
			if slices.Contains(hosts, "umbrella") {
				return []string{"beta", "gamma-cli"}
			}
			return hosts
		},
	}
	for _, o := range overlays {
		o.Enabled = true
		if o.Source == "" {
			o.Source = o.Name
		}
		in.Config.Overlays = append(in.Config.Overlays, o)
		in.Sources[o.Name] = Source{Dir: filepath.Join(dir, o.Source)}
	}
	return fixture{Input: in, Destination: Destination{Root: state.Root{Dir: dir, Store: ".agents"}}}
}

// single declares one overlay, called main, that holds tree.
func single(t testing.TB, tree testenv.Tree, declared schema.Overlay) fixture {
	t.Helper()
	declared.Name = "main"
	in := project(t, nil, declared)
	testenv.Write(t, in.Sources["main"].Dir, tree)
	return in
}

func remote(in fixture) fixture {
	for name, source := range in.Sources {
		in.Sources[name] = Source{Dir: source.Dir, Remote: true}
	}
	return in
}

// resolve expects exactly one warning for each of warnings, in order, that holds that text.
func resolve(t *testing.T, in fixture, warnings ...string) *Set {
	t.Helper()
	set, err := in.readAndPlace()
	if err != nil {
		t.Fatal(err)
	}
	expectProblems(t, set.Warnings, warnings)
	return set
}

func refuse(t *testing.T, in fixture, wants ...string) {
	t.Helper()
	_, err := in.readAndPlace()
	expectProblems(t, diag.All(err), wants)
}

func expectProblems(t *testing.T, got []diag.Problem, wants []string) {
	t.Helper()
	if len(got) != len(wants) {
		t.Fatalf("got the problems %q, want %q", got, wants)
	}
	for i, found := range got {
		if !strings.Contains(filepath.ToSlash(found.Error()), wants[i]) || found.Mend == "" || found.File == "" {
			t.Errorf("got %q, want a file, a fix and %q", found.Error(), wants[i])
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func list[T any](items []T, describe func(T) any) string {
	var all []string
	for _, item := range items {
		all = append(all, fmt.Sprint(describe(item)))
	}
	return strings.Join(all, " ")
}

func ids(set *Set) string { return list(set.Resources, func(r *schema.Resource) any { return r.ID() }) }

func plain(set *Set) string { return list(set.Files, func(w state.Want) any { return w.Path }) }

func filesOf(r *schema.Resource) string {
	return list(r.Files, func(f schema.File) any { return f.Path })
}

func names(overlays []Overlay) string {
	return list(overlays, func(o Overlay) any { return strings.TrimSuffix(o.Name+"<"+o.Via, "<") })
}

func get(t *testing.T, set *Set, id schema.ID) *schema.Resource {
	t.Helper()
	i := slices.IndexFunc(set.Resources, func(r *schema.Resource) bool { return r.ID() == id })
	if i < 0 {
		t.Fatalf("no %s among %s", id, ids(set))
	}
	return set.Resources[i]
}
