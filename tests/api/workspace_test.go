package api_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/command/doctor"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/report"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestTheWholePipelineTakesANewHostAndUmbrella(t *testing.T) {
	var registry adapters.Registry
	registry.RegisterUmbrella(adapters.Umbrella{Name: "birds", Members: []string{"heron"}})
	registry.Register(heron)
	dir := testenv.Dir(t)
	forBirds := strings.Replace(declared, "heron", "birds", 1)
	before := testenv.Tree{
		"dotpack.cue":               forBirds + `overlays: main: source: "./main"` + "\n",
		".heron/servers.pairs":      ownServers,
		"main/skills/lint/SKILL.md": "---\ndescription: Lints.\n---\nLint.\n",
		"main/commands/ship.md":     "Ship $ARGUMENTS\n",
		"main/rules/tabs.md":        "Use tabs.\n",
		"main/agents/scout.md":      "---\ndescription: Looks.\n---\nLook.\n",
	}
	testenv.Write(t, dir, before)
	w, err := workspace.Open(workspace.Options{Dir: dir, Env: []string{"HOME=" + testenv.Dir(t)}, Registry: &registry})
	if err != nil {
		t.Fatal(err)
	}
	run := func(plan func() (*pipeline.Outcome, error)) *pipeline.Outcome {
		t.Helper()
		o, err := pipeline.Execute(t.Context(), w, pipeline.Run{Command: "test", Plan: plan})
		if err != nil {
			t.Fatal(err)
		}
		return o
	}

	o := run(func() (*pipeline.Outcome, error) { return pipeline.Plan(t.Context(), w, resolve.Request{}) })
	if len(o.Losses) != 1 || o.Losses[0].What != "kind agent not yet supported by heron" || len(o.Steps) != 1 {
		t.Errorf("losses %+v, steps %+v", o.Losses, o.Steps)
	}
	after := testenv.Read(t, dir)
	for path, want := range map[string]string{
		".heron/servers.pairs": wikiLine + ownServers, ".heron/prompts/ship.md": "Ship <input>",
		"AGENTS.md": "Use tabs.", ".agents/skills/lint/SKILL.md": "Lint.",
	} {
		if !strings.Contains(after[path], want) {
			t.Errorf("%s lacks %q:\n%s", path, want, after[path])
		}
	}
	if o, err = pipeline.Plan(t.Context(), w, resolve.Request{Purpose: resolve.ForCheck}); err != nil || !o.InStep() {
		t.Errorf("check: %+v, %v", o, err)
	}

	examined, err := doctor.Examine(t.Context(), w, nil)
	if err != nil {
		t.Fatal(err)
	}
	var seen []string
	for _, item := range examined.Hosts[0].Loads {
		seen = append(seen, item.Name)
	}
	for _, finding := range examined.Findings {
		seen = append(seen, finding.Check)
	}
	want := []string{"lint", "ship", "AGENTS.md", "wiki", "db", "command", "variable", "command", "installed", "trust"}
	if diff := cmp.Diff(want, seen); diff != "" {
		t.Errorf("doctor (-want +got):\n%s", diff)
	}
	m, err := inventory.MatrixOf(&registry, nil)
	row := strings.Join(report.MatrixTable(m)[1], "|")
	if err != nil || strings.TrimRight(row, "|-") != "heron|documented|P U|-|P U (memory)|P U|P U|P U" {
		t.Errorf("matrix: %s, %v", row, err)
	}

	run(func() (*pipeline.Outcome, error) { return pipeline.PlanDestroy(w, false) })
	if diff := cmp.Diff(before, testenv.Read(t, dir, ".dotpack")); diff != "" {
		t.Errorf("destroy (-before +after):\n%s", diff)
	}
}
