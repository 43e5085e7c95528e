package agent

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

func testPolicy(t *testing.T) *Policy {
	t.Helper()
	policy, err := New(nil, Overlay{Name: "team", Rows: []schema.PromptRow{
		{Mode: "plan", Lines: []string{"PLAN"}}, {Mode: "plan", Lane: "narrow", Lines: []string{"NARROW"}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func (w *world) declare(
	t *testing.T, scope schema.Scope, recorded bool, entries ...schema.Agent,
) ([]*schema.Resource, []schema.ID, []diag.Problem, error) {
	t.Helper()
	w.DeclarationDir = w.at("repo")
	locate := func(path ...string) diag.Position { return diag.Position{File: strings.Join(path, "."), Line: 3} }
	config := &schema.Config{Agents: entries, Locate: locate}
	return w.Declared(config, scope, testPolicy(t), func(schema.ID) bool { return recorded })
}

func TestCompose(t *testing.T) {
	for _, test := range []struct {
		spec  schema.Spec
		entry schema.Agent
		want  string
	}{
		{schema.Spec{System: "  own \n", Lane: "narrow"}, schema.Agent{}, "  own \n"},
		{
			schema.Spec{System: "own\n", Fragments: []string{"one", " ", "two"}, Mode: "plan"}, schema.Agent{},
			"own\n\none\n\ntwo\n\nPLAN",
		},
		{schema.Spec{System: "own\n\n\n", Mode: "agent", Lane: "narrow"}, schema.Agent{Mode: "plan"}, "own\n\n\nNARROW"},
		{schema.Spec{System: "own", Mode: "plan", Lane: "narrow"}, schema.Agent{Lane: "wide"}, "own\n\nPLAN"},
		{schema.Spec{System: "own", Mode: "unknown"}, schema.Agent{}, "own"},
	} {
		if got := Compose(&test.spec, test.entry, testPolicy(t)).Text; got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestDeclaredAgentBecomesAResource(t *testing.T) {
	w := newWorld(t, testenv.Tree{
		inProject + "reviewer/spec.yaml": "description: Reviews\nsystem: Review.\nmodel: small\ntools: [Read]\n" +
			"mode: plan\ncolour: red\n" +
			"context_profile:\n  prompt_fragments:\n    - body: Be brief.\n",
		"repo/sub/.git": "gitdir: elsewhere", "repo/sub/.agents/agents/reviewer/spec.yaml": anySpec,
	})
	w.WorkDir = w.at("repo/sub")
	resources, _, warnings, err := w.declare(t, schema.ScopeProject, false, schema.Agent{
		Name: "critic", Spec: "reviewer", Hosts: []string{"one"},
	})
	want := []*schema.Resource{{
		Kind: schema.KindAgent, Name: "critic", Hosts: []string{"one"},
		Source:      diag.Position{File: w.at(inProject + "reviewer/spec.yaml")},
		Description: "Reviews", Body: "Review.\n\nBe brief.\n\nPLAN", Model: "small", Tools: []string{"Read"},
	}}
	if diff := cmp.Diff(want, resources); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0].Message, "colour") {
		t.Error(warnings)
	}
}

func TestDeclaredErrorsComeTogether(t *testing.T) {
	tree := specs(inProject+"reviewer", inProject+"twin", inUser+"twin")
	tree[inProject+"broken/spec.yaml"] = "description: d\nsystem: [1]\n"
	w := newWorld(t, tree)
	_, _, _, err := w.declare(t, schema.ScopeProject, false,
		schema.Agent{Name: "broken"}, schema.Agent{Name: "rev"}, schema.Agent{Name: "twin"})
	var got []string
	for _, problem := range diag.All(err) {
		got = append(got, problem.File)
	}
	wantPlaces := []string{w.at(inProject + "broken/spec.yaml"), "agents.rev", "agents.twin"}
	if diff := cmp.Diff(wantPlaces, got); diff != "" || !strings.Contains(err.Error(), `scope: "user"`) {
		t.Error(diff, err)
	}
}

func TestOutsideSpecsWarnInAProject(t *testing.T) {
	tree := specs(inUser+"a", inProject+"inside")
	tree[inProject+"link@"] = "../../../" + inUser + "a"
	w := newWorld(t, tree)
	for scope, want := range map[schema.Scope]int{schema.ScopeProject: 3, schema.ScopeLocal: 0, schema.ScopeUser: 0} {
		resources, _, warnings, err := w.declare(t, scope, false,
			schema.Agent{Name: "a"}, schema.Agent{Name: "inside"}, schema.Agent{Name: "link"},
			schema.Agent{Name: "path", Spec: "../" + inUser + "a"})
		if err != nil || len(resources) != 4 || len(warnings) != want {
			t.Errorf("%s: %v, %v", scope, warnings, err)
		}
	}
}

func TestAnAbsentOutsideSpecIsUnavailable(t *testing.T) {
	w := newWorld(t, testenv.Tree{inProject + "emptied/notes.md": "", inProject + "link@": "../../../gone"})
	for _, test := range []struct {
		entry          schema.Agent
		recorded, held bool
	}{
		{schema.Agent{Name: "a"}, true, true},
		{schema.Agent{Name: "a", Scope: "user"}, true, true},
		{schema.Agent{Name: "a", Spec: "~/a.yaml"}, true, true},
		{schema.Agent{Name: "link", Scope: "project"}, true, true},
		{schema.Agent{Name: "a", Scope: "user"}, false, false},
		{schema.Agent{Name: "a", Scope: "project"}, true, false},
		{schema.Agent{Name: "a", Spec: "specs/a.yaml"}, true, false},
		{schema.Agent{Name: "emptied"}, true, false},
	} {
		_, held, warnings, err := w.declare(t, schema.ScopeProject, test.recorded, test.entry)
		if !test.held {
			wantText(t, err, "agents."+test.entry.Name+":3: ", "not found")
		} else if err != nil || len(held) != 1 || held[0].Name() != test.entry.Name || len(warnings) != 1 {
			t.Errorf("%+v: %v, %v, %v", test, held, warnings, err)
		}
	}
}

func TestShow(t *testing.T) {
	w := newWorld(t, specs(inProject+"twin", inUser+"twin", inUser+"scout", inUser+"plain"))
	entries := []schema.Agent{{Name: "twin", Scope: "user", Mode: "plan"}, {Name: "scout", Mode: "plan", Lane: "narrow"}}
	for _, test := range []struct {
		argument string
		scope    schema.Scope
		want     string
	}{
		{"twin", "", "user: row 1 of overlay team"},
		{"twin", "project", "project: row 1 of overlay team"},
		{"sc", "", "user: row 2 of overlay team"},
		{"plain", "", "user: system in the spec"},
		{"~/.agents/agents/scout", "", "path: system in the spec"},
	} {
		shown, err := w.Show(test.argument, test.scope, entries, testPolicy(t))
		if err != nil {
			t.Fatal(err)
		}
		if got := string(shown.Registry) + ": " + shown.Parts[len(shown.Parts)-1].Origin; got != test.want {
			t.Errorf("%+v: %s", test, got)
		}
	}
}
