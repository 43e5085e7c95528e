package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/report"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// TestRealSources installs each real resource on every host, or finds a reported reason why not.
func TestRealSources(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.EachCorpus(t, "sources", installSources)
}

func installSources(t *testing.T, corpus string) {
	t.Parallel()
	hosts := everyHost()
	declaration := hostsField(hosts...) + "lossy: \"allow\"\noverlays: real: source: \"./real\"\n"
	p := newProject(t)
	files := map[string]int{}
	for path, content := range testenv.Read(t, corpus) {
		kind, rest, _ := strings.Cut(path, "/")
		if document, _ := frontmatter.Parse(content); kind == "rules" && strings.TrimSpace(document.Body) == "" {
			continue // it has nothing to say
		}
		if kind != "skills" && kind != "hooks" ||
			kind == "skills" && strings.Count(rest, "/") == 1 && strings.HasSuffix(rest, "/SKILL.md") {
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
		p.at(name).write(tree{
			".claude-plugin/plugin.json": `{"name": "` + name + `"}`,
			"hooks/hooks.json":           testenv.ReadFile(t, corpus, "hooks", plugin.Name(), "hooks.json"),
		})
		declaration += `overlays: "` + name + `": source: "./` + name + "\"\n"
	}
	p.write(tree{"dotpack.cue": declaration})
	before := p.tree()

	result := decode[report.Result](t, p.Must(0, "apply", "--format", "json").Stdout)
	reached, omitted := map[string][]string{}, 0
	for _, change := range result.Changes {
		reached[string(change.Resource)] = append(reached[string(change.Resource)], change.Hosts...)
	}
	for _, loss := range result.Losses {
		id := string(loss.Resource)
		if loss.Omitted {
			reached[id], omitted = append(reached[id], loss.Host), omitted+1
			if slices.Contains([]string{"claude-code", "codex", "gemini-cli", "opencode"}, loss.Host) &&
				!strings.HasPrefix(id, "hook/") {
				t.Errorf("%s is left out for %s: %s", id, loss.Host, loss.What)
			}
		}
	}
	resources := map[string]int{}
	for id, got := range reached {
		kind, _, _ := strings.Cut(id, "/")
		resources[kind]++
		if files[kind] == 0 && kind != "hook" {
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
	same(t, p.tree(), before)
}

// targetPlaces says where each folder of real files belongs. A file's own extension replaces the "*".
var targetPlaces = map[string]string{
	"agents-md":       "AGENTS.md",
	"claude-settings": ".claude/settings.json",
	"codex-config":    ".codex/config.toml",
	"gemini-settings": ".gemini/settings.json",
	"mcp-json":        ".mcp.json",
	"opencode":        "opencode*",
}

var encodings = map[string]func(string) string{
	"as found": func(s string) string { return s },
	"CRLF":     func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\n", "\r\n") },
	"BOM":      func(s string) string { return "\ufeff" + s },
}

var mergedSource = tree{
	"dotpack.cue": fourHosts + `overlays: team: source: "./team"
mcp: "probe-local": {command: "probe-mcp", args: ["--stdio"], env: PROBE_TOKEN: "${PROBE_TOKEN}"}
mcp: "probe-remote": url: "https://docs.example.test/mcp"
hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "./probe-guard.sh", timeout: 15}
hooks: start: {event: "SessionStart", command: "./probe-start.sh"}
`,
	"team/memory/note.md": "A note.\n",
	"team/rules/tabs.md":  "Use tabs.\n",
}

// TestRealTargets puts one real file of each sort in a project, and the projects side by side in one repository.
func TestRealTargets(t *testing.T) {
	t.Parallel()
	testenv.EachCorpus(t, "targets", mergeIntoTargets)
}

func mergeIntoTargets(t *testing.T, corpus string) {
	t.Parallel()
	for name, vary := range encodings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			projects := targetProjects(t, corpus, vary)
			p := newProject(t)
			files, refusals := 0, 0
			for i, targets := range projects {
				c := inProcess{filepath.Join(p.Dir, fmt.Sprint(i)), p.Home}
				testenv.Write(t, c.dir, mergedSource)
				testenv.Write(t, c.dir, targets)
				files += len(targets)
				if _, err := c.apply(); err != nil {
					refusals++
					t.Errorf("project %d: %v", i, err)
					continue
				}
				must(t, c.settled())
				for path, before := range targets {
					if after := testenv.ReadFile(t, c.dir, path); after == before || !isSubsequence(before, after) {
						t.Errorf("project %d: %s did not just grow:\n%s", i, path, after)
					}
				}
			}
			t.Logf("%d files, %d refusals", files, refusals)
			clone := p.commitAndClone()
			for i, targets := range projects {
				c := inProcess{filepath.Join(clone.Dir, fmt.Sprint(i)), clone.Home}
				must(t, c.settled())
				must(t, c.destroy())
				maps.Copy(targets, mergedSource)
				same(t, testenv.Read(t, c.dir), targets)
			}
		})
	}
}

func targetProjects(t *testing.T, corpus string, vary func(string) string) []tree {
	var projects []tree
	for folder, place := range targetPlaces {
		files, err := filepath.Glob(filepath.Join(corpus, folder, "*"))
		if err != nil || len(files) == 0 {
			t.Fatalf("no files in %s: %v", folder, err)
		}
		for i, file := range files {
			if i == len(projects) {
				projects = append(projects, tree{})
			}
			projects[i][strings.Replace(place, "*", filepath.Ext(file), 1)] = vary(testenv.ReadFile(t, file))
		}
	}
	return projects
}

func TestHermesConfigsOnlyGainBytes(t *testing.T) {
	t.Parallel()
	testenv.EachCorpus(t, "targets/hermes-config", mergeIntoHermesConfigs)
}

func mergeIntoHermesConfigs(t *testing.T, corpus string) {
	t.Parallel()
	const config = ".hermes/config.yaml"
	configs := testenv.Read(t, corpus)
	if len(configs) == 0 {
		t.Fatal("there are no configs")
	}
	for name, original := range configs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := atHome(t, tree{config: original, ".agents/dotpack.cue": `hosts: ["hermes"]
mcp: "canary-server": {command: "canary-mcp", env: TOKEN: "${CANARY_TOKEN}"}
hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "canary-guard", timeout: 5}
`})
			before := snapshot(t, p.Home)
			p.Must(0, "apply", userScope)
			applied := snapshot(t, p.Home)[config]
			contains(t, applied, "canary-server:", "${CANARY_TOKEN}", "pre_tool_call:", "canary-guard", "terminal")
			if !isSubsequence(original, applied) {
				t.Errorf("apply did more than insert:\n%s", applied)
			}
			p.Must(0, "check", userScope)
			p.Must(0, "destroy", userScope)
			same(t, snapshot(t, p.Home), before)
		})
	}
}

func TestAnInvalidTargetIsNamedAndNothingIsWritten(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	places := map[string]string{
		".json": ".mcp.json", ".jsonc": "opencode.jsonc", ".toml": ".codex/config.toml", ".yaml": ".hermes/config.yaml",
	}
	for name, content := range testenv.Read(t, testenv.Corpus("targets-invalid")) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, place := newProject(t), places[filepath.Ext(name)]
			target, scope := p, "--scope=project"
			if strings.HasPrefix(place, ".hermes/") { // Hermes has no file in a project
				target, scope = p.home(), userScope
				target.write(declaring(".agents/", "hermes"))
			} else {
				target.write(mergedSource)
			}
			target.write(tree{place: content})
			before := snapshot(t, target.Dir)
			refusal := p.Must(1, "apply", "--force", scope).Stderr
			if !regexp.MustCompile(regexp.QuoteMeta(place) + `:[1-9]`).MatchString(refusal) {
				t.Errorf("no line of %s in:\n%s", place, refusal)
			}
			contains(t, refusal, "fix:")
			same(t, snapshot(t, target.Dir), before)
		})
	}
}

func TestAnInvalidSourceIsNamedAndNothingIsWritten(t *testing.T) {
	t.Parallel()
	for name, content := range testenv.Read(t, testenv.Corpus("sources-invalid")) {
		overlay, source, _ := strings.Cut(name, "/")
		t.Run(overlay, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, tree{"dotpack.cue": claudeOverlay, "o/" + source: content, "o/commands/fine.md": "Fine.\n"})
			before := snapshot(t, p.Dir)
			contains(t, p.Must(1, "apply").Stderr, "o/"+source+":", "fix:")
			same(t, snapshot(t, p.Dir), before)
		})
	}
}
