package workload_test

import (
	"encoding/json"
	"maps"
	"path"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/internal/testkit/workload"
)

func generate(t *testing.T, layout workload.Layout, size workload.Size) testenv.Tree {
	t.Helper()
	dir := testenv.Dir(t)
	if err := layout.Write(dir, size); err != nil {
		t.Fatal(err)
	}
	return testenv.Read(t, dir)
}

func parse(name, content string) error {
	var parsed map[string]any
	switch ext := path.Ext(name); {
	case ext == ".json" || ext == ".jsonc":
		return json.Unmarshal([]byte(content), &parsed)
	case ext == ".toml":
		return toml.Unmarshal([]byte(content), &parsed)
	case strings.HasPrefix(content, "---\n"):
		frontmatter, _, _ := strings.Cut(content, "\n---\n")
		return yaml.Unmarshal([]byte(frontmatter), &parsed)
	}
	return nil
}

func TestLayoutsHoldTheSameResources(t *testing.T) {
	const skill = "/skill-0009/SKILL.md"
	want := generate(t, workload.Dotpack, workload.S)[workload.Dotpack.Skills+skill]
	if !strings.HasPrefix(want, "---\nname: skill-0009\ndescription: Use ") || len(want) < 2048 || len(want) > 4200 {
		t.Fatalf("a skill of %d bytes:\n%s", len(want), want)
	}
	for files, layout := range map[int]workload.Layout{
		56: workload.Dotpack, 53: workload.Rulesync, 46: workload.Ruler, 173: workload.Chezmoi,
	} {
		tree := generate(t, layout, workload.S)
		if len(tree) != files || tree[layout.Skills+skill] != want {
			t.Errorf("%s: %d files, want %d, and the skill is:\n%s", layout.Skills, len(tree), files, tree[layout.Skills+skill])
		}
		if !maps.Equal(tree, generate(t, layout, workload.S)) {
			t.Errorf("%s: two runs differ", layout.Skills)
		}
		for name, content := range tree {
			if err := parse(name, content); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestSizes(t *testing.T) {
	size, err := workload.ParseSize("m")
	if files := len(generate(t, workload.Dotpack, size)); err != nil || files != 551 {
		t.Errorf("M has %d files, want 551 (%v)", files, err)
	}
	if _, err := workload.ParseSize("XXL"); err == nil {
		t.Error("an unknown size was accepted")
	}
}

func TestHomeFileHasManyProjects(t *testing.T) {
	dir := testenv.Dir(t)
	if err := workload.WriteHome(dir, 100_000); err != nil {
		t.Fatal(err)
	}
	content := testenv.Read(t, dir)[workload.HomeFile]
	var parsed struct{ Projects, MCPServers map[string]json.RawMessage }
	if err := json.Unmarshal([]byte(content), &parsed); err != nil {
		t.Fatal(err)
	}
	if len(content) < 100_000 || len(content) > 110_000 || len(parsed.Projects) < 25 || len(parsed.MCPServers) != 1 {
		t.Errorf("%d bytes, %d projects and %d servers", len(content), len(parsed.Projects), len(parsed.MCPServers))
	}
}
