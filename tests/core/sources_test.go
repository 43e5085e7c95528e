package core_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/report"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// TestRealSources installs each real resource on every host, or finds a reported reason why not.
func TestRealSources(t *testing.T) {
	t.Parallel()
	corpus := testenv.Shared(t, "corpus/sources")
	hosts := adapters.Default().Expand(adapters.Default().Names())
	declaration := `hosts: ["` + strings.Join(hosts, `", "`) + `"]` + "\nlossy: \"allow\"\noverlays: real: source: \"./real\"\n"
	p := testenv.NewProject(t, nil)
	files := map[string]int{}
	for path, content := range testenv.Read(t, corpus) {
		kind, rest, _ := strings.Cut(path, "/")
		if document, _ := frontmatter.Parse(content); kind == "rules" && strings.TrimSpace(document.Body) == "" {
			continue // it has nothing to say
		}
		if kind != "skills" && kind != "hooks" || kind == "skills" && strings.Count(rest, "/") == 1 && strings.HasSuffix(rest, "/SKILL.md") {
			files[strings.TrimSuffix(kind, "s")]++
		}
	}
	for _, kind := range []string{"skills", "agents", "commands", "rules"} {
		must(t, os.CopyFS(filepath.Join(p.Dir, "real", kind), os.DirFS(filepath.Join(corpus, kind))))
	}
	plugins, err := os.ReadDir(filepath.Join(corpus, "hooks"))
	must(t, err)
	for i, plugin := range plugins {
		name := "plugin-" + string(rune('a'+i))
		testenv.Write(t, filepath.Join(p.Dir, name), testenv.Tree{
			".claude-plugin/plugin.json": `{"name": "` + name + `"}`, "hooks/hooks.json": read(t, corpus, "hooks", plugin.Name(), "hooks.json"),
		})
		declaration += `overlays: "` + name + `": source: "./` + name + "\"\n"
	}
	testenv.Write(t, p.Dir, testenv.Tree{"dotpack.cue": declaration})
	before := testenv.Read(t, p.Dir)

	var result report.Result
	must(t, json.Unmarshal([]byte(p.Must(0, "apply", "--format", "json").Stdout), &result))
	reached, omitted := map[string][]string{}, 0
	for _, change := range result.Changes {
		reached[string(change.Resource)] = append(reached[string(change.Resource)], change.Hosts...)
	}
	for _, loss := range result.Losses {
		if id := string(loss.Resource); loss.Omitted {
			reached[id], omitted = append(reached[id], loss.Host), omitted+1
			if slices.Contains([]string{"claude-code", "codex", "gemini-cli", "opencode"}, loss.Host) && !strings.HasPrefix(id, "hook/") {
				t.Errorf("%s is left out for %s: %s", id, loss.Host, loss.What)
			}
		}
	}
	resources := map[string]int{}
	for id, got := range reached {
		kind, _, _ := strings.Cut(id, "/")
		if resources[kind]++; files[kind] == 0 && kind != "hook" {
			continue
		}
		for _, host := range hosts {
			if !slices.Contains(got, host) {
				t.Errorf("%s neither reaches %s nor is reported", id, host)
			}
		}
	}
	for kind, count := range files {
		if resources[kind] != count {
			t.Errorf("%d files of kind %s became %d resources", count, kind, resources[kind])
		}
	}
	if resources["hook"] < len(plugins) {
		t.Errorf("%d files of hooks became %d resources", len(plugins), resources["hook"])
	}
	t.Logf("%v on %d hosts; %d times a host cannot hold one", resources, len(hosts), omitted)

	p.Must(0, "check")
	p.Must(0, "destroy")
	sameTree(t, "after destroy", before, testenv.Read(t, p.Dir))
}
