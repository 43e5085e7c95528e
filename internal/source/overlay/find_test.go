package overlay

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

func TestFindsEachKind(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		"skills/.curated/a/skill.md": skill, "skills/.curated/a/run.sh*": "#!/bin/sh", "skills/.curated/a/in/SKILL.md": skill,
		"skills/.curated/a/__pycache__/x": "", ".agents/skills/hidden/SKILL.md": skill,
		"agents/g/b.agent.md": "", "agents/README.md": "", "agents/s/spec.yaml": "description: d\nsystem: Plan.\nmode: m\n",
		"agents/s/notes.md":     "",
		".agents/rules/g/c.mdc": "", "commands/g/d.md": "", "memory/e.md": "", "AGENTS.md": "for contributors",
		"mcp-servers/f.mcp.json": `{"f": ` + aServer + `, "g": ` + aServer + `}`,
		"hooks/h.hook.json":      `{"event": "Stop", "command": "true"}`,
		"overlay.toml":           "[[prompts]]\nmode = 'm'\nlines = ['Row.']",
	}, schema.Overlay{Files: schema.FilesNone}))
	equal(t, ids(set), "agent/b agent/s command/g/d hook/h mcp-server/f mcp-server/g memory/e rule/g/c skill/a")
	a := get(t, set, "skill/a")
	equal(t, filesOf(a), "SKILL.md in/SKILL.md run.sh")
	equal(t, string(a.Files[0].Data), skill)
	equal(t, fmt.Sprintln(a.Files[2].Executable, a.Hosts, a.Overlay, a.Rank), "true [alpha beta] main {500 main}\n")
	equal(t, get(t, set, "agent/s").Body, "Plan.\n\nRow.")
}

func TestADirectoryThatIsOneSkill(t *testing.T) {
	tree := testenv.Tree{"SKILL.md": skill, "agents/helper.md": "", ".git/config": ""}
	set := resolve(t, single(t, tree, schema.Overlay{}))
	equal(t, ids(set)+": "+filesOf(set.Resources[0])+plain(set), "skill/main: SKILL.md agents/helper.md")
	equal(t, ids(resolve(t, remote(single(t, tree, schema.Overlay{})))), "skill/old")
}

func TestWhatLooksLikeAResourceIsNotDroppedSilently(t *testing.T) {
	resolve(t, single(t, testenv.Tree{"skills/SKILL.md": skill, "commands/c.toml": "", "mcp-servers/s.json": aServer},
		schema.Overlay{}),
		"SKILL.md: lies directly in", "reads: c.toml", "s.json")
}

func TestPathsReplaceTheUsualPlace(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		"skills/no/SKILL.md": skill, "packs/a/SKILL.md": skill, "packs/more/b/SKILL.md": skill, "packs/notes.md": "",
		"AGENTS.md": "Use tabs.", "p/g/c.md": "", "p/README.md": "",
	}, schema.Overlay{Paths: map[schema.Kind][]string{
		"skill": {"./packs/*", "gone/*"}, "memory": {"AGENTS.md"}, "command": {"p/**/*.md"},
	}}), `overlays.main.paths.skill.1: the pattern "gone/*" finds no skill`)
	equal(t, ids(set), "command/g/c memory/AGENTS skill/a skill/b")
	refuse(t, single(t, testenv.Tree{"x": ""}, schema.Overlay{Paths: map[schema.Kind][]string{"rule": {"../x"}}}),
		"not a pattern inside the overlay")
}

func TestSelection(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		"skills/a/SKILL.md": skill, "skills/x-b/SKILL.md": skill, "skills/broken/SKILL.md": "---\nname: a",
		"commands/g/c.md": "", "rules/r.md": "",
	}, schema.Overlay{
		Prefix: "p-", Include: []string{"skill/*", "command/*"}, Exclude: []string{"skill/broken", "skill/p-x-c"},
		Except: map[string][]string{"skill/p-x-*": {"umbrella"}},
	}), `did you mean "skill/p-x-b"?`)
	equal(t, list(set.Resources, func(r *schema.Resource) any { return fmt.Sprint(r.ID(), r.Hosts) }),
		"command/p-g/c[alpha beta] skill/p-a[alpha beta] skill/p-x-b[alpha]")
	file := get(t, set, "skill/p-a").Files[0]
	equal(t, string(file.Data), strings.Replace(skill, "old", "p-a", 1))
	equal(t, file.Hash, digest.Content(file.Data))
	set = resolve(t, single(t, testenv.Tree{"rules/r.md": ""}, schema.Overlay{Hosts: []string{"umbrella"}}))
	equal(t, set.Resources[0].Hosts, []string{"beta"})
}

func TestRepeatedNamesGetTheirFolder(t *testing.T) {
	equal(t, ids(resolve(t, single(t, testenv.Tree{
		"skills/.one/a/SKILL.md": skill, "skills/two/a/SKILL.md": skill, "agents/x.md": skill, "agents/y.md": skill,
	}, schema.Overlay{}))), "agent/x-old agent/y-old skill/one-a skill/two-a")
	refuse(t, single(t, testenv.Tree{"rules/a.md": "", "rules/a.mdc": ""}, schema.Overlay{}),
		"a.mdc: rule/a is also defined by a.md")
}

func TestBrokenResources(t *testing.T) {
	tree := testenv.Tree{
		"rules/ok.md": "", "rules/bad.md": "---\nname: a\n",
		"mcp-servers/s.mcp.json": "{\"a\": " + aServer + ",\n\"b\": {}}",
	}
	refuse(t, single(t, tree, schema.Overlay{}), "rules/bad.md:1: the frontmatter", `s.mcp.json:2: the server "b"`)
	set := resolve(t, remote(single(t, tree, schema.Overlay{})), `"rule/bad" to exclude`, "is installed without it")
	equal(t, ids(set), "mcp-server/a rule/ok")
}

func TestMissingSource(t *testing.T) {
	refuse(t, project(t, testenv.Tree{"b/packs/": ""},
		schema.Overlay{Name: "a"}, schema.Overlay{Name: "b", Dir: "pack"}, schema.Overlay{Name: "c", Source: "b", Dir: ".."}),
		"overlays.a.source: ", `did you mean "packs"?`, "overlays.c.dir: ")
}

func TestPlugin(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		".claude-plugin/plugin.json": `{"name": "p", "description": "D", "commands": "./cmd",
			"skills": ["./more"], "lspServers": {}, "hooks": ["./hooks/hooks.json",
			{"Stop": [{"command": "echo $CLAUDE_PLUGIN_ROOT ${CLAUDE_PLUGIN_ROOT:-${X}} $CLAUDE_PLUGIN_ROOTS"}]}],
			"mcpServers": {"inline": {"url": "${user_config.url}"}}}`,
		"hooks/hooks.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "one"}]}]}}`,
		".mcp.json":        `{"bare": {"command": "${CLAUDE_PLUGIN_ROOT}/s"}}`,
		"commands/no.md":   "",
		"cmd/c.md":         "---\nallowed-tools: Bash(${CLAUDE_PLUGIN_ROOT}/x)\n---\nRun ${CLAUDE_PLUGIN_ROOT}/x",
		"agents/a.md":      "---\npermissionMode: bypassPermissions\nhooks: {}\nmodel: m\n---\n", "skills/s/SKILL.md": skill,
		"more/t/SKILL.md": skill, "themes/": "",
	}, schema.Overlay{}), "left out: lspServers, themes/", "may not set hooks or permissionMode",
		"mcp-server/inline is left out")
	equal(t, ids(set), "agent/a command/c hook/main-Stop-1 hook/main-Stop-2 mcp-server/bare skill/s skill/t")
	equal(t, get(t, set, "hook/main-Stop-2").Hooks[0].Command,
		"echo ${AGENTS_OVERLAY_DIR} ${AGENTS_OVERLAY_DIR} $CLAUDE_PLUGIN_ROOTS")
	equal(t, get(t, set, "hook/main-Stop-1").PluginRoot, ".agents/overlays/main")
	equal(t, get(t, set, "mcp-server/bare").Server.Command, "${AGENTS_OVERLAY_DIR}/s")
	command := get(t, set, "command/c")
	equal(t, fmt.Sprint(command.Fields, command.Body),
		"[{allowed-tools Bash(.agents/overlays/main/x)}]Run .agents/overlays/main/x")
	equal(t, fmt.Sprint(get(t, set, "agent/a").Fields, set.Overlays[0].Description), "[{model m}]D")
}

func TestMarketplace(t *testing.T) {
	tree := testenv.Tree{
		".claude-plugin/marketplace.json": `{"metadata": {"pluginRoot": "./plugins"}, "plugins": [
			{"name": "one", "source": "./plugins/1"}, {"name": "two", "source": "2"},
			{"name": "root", "source": "./", "strict": false, "skills": ["./skills/listed"]},
			{"name": "far", "source": {"source": "url"}}, {"name": "run", "source": {"source": "command"}}]}`,
		"plugins/1/skills/a/SKILL.md": skill, "plugins/2/skills/a/SKILL.md": skill, "plugins/1/agents/old.md": skill,
		"plugins/2/agents/old.md":    skill,
		"plugins/2/hooks/hooks.json": hookWithScript, "skills/listed/SKILL.md": skill, "skills/unlisted/SKILL.md": skill,
	}
	set := resolve(t, single(t, tree, schema.Overlay{}), "other repositories are left out: far, run")
	equal(t, ids(set), "agent/one-old agent/two-old hook/main-Stop-1 skill/listed skill/one-a skill/two-a")
	hook := get(t, set, "hook/main-Stop-1")
	equal(t, []string{hook.Hooks[0].Command, hook.Installed, hook.PluginRoot},
		[]string{"${AGENTS_OVERLAY_DIR}/plugins/2/check.sh", ".agents/overlays/main", ".agents/overlays/main/plugins/2"})
	equal(t, fmt.Sprint(get(t, set, "agent/two-old").Fields.Get("name")), "two-old")
	tree[".claude-plugin/marketplace.json"] = "{\"plugins\": [{\"name\": \"a\", \"source\": \"../x\"},\n" +
		"{\"name\": \"b\", \"source\": \"./gone\"}]}"
	refuse(t, single(t, tree, schema.Overlay{}), `marketplace.json:1: the path "../x" leads out`,
		`marketplace.json:2: the path "./gone" does not exist`)
}

func TestCorpus(t *testing.T) { testenv.EachCorpus(t, "sources", checkCorpus) }

func checkCorpus(t *testing.T, dir string) {
	in := project(t, nil, schema.Overlay{Name: "main"})
	in.Sources["main"] = Source{Dir: dir}
	counts := map[schema.Kind]int{}
	var warnings []string
	for _, known := range []struct{ file, warning string }{
		// These agents have every tool, although they were meant to have a few.
		{"agents/nrwl__ci-monitor-subagent.md", `"allowed-tools" is not a field`},
		{"agents/shanraisshan__weather-agent.md", `"allowedTools" is not a field`},
		// It runs a script of the plugin that it was taken from.
		{"commands/anthropics__ralph-loop.md", "is not filled in for command/anthropics__ralph-loop"},
	} {
		if disk.Holds(dir)(known.file) {
			warnings = append(warnings, known.warning)
		}
	}
	for _, r := range resolve(t, in, warnings...).Resources {
		counts[r.Kind]++
		if r.Kind != schema.KindRule && r.Kind != schema.KindCommand && r.Fields != nil && r.Description == "" {
			t.Errorf("%s lost its description", r.ID())
		}
	}
	for kind, pattern := range map[schema.Kind]string{
		"skill": "skills/*", "agent": "agents/*", "command": "commands/*", "rule": "rules/*/*",
	} {
		if files, _ := filepath.Glob(filepath.Join(dir, pattern)); counts[kind] != len(files) || len(files) == 0 {
			t.Errorf("%d of %d files became a %s", counts[kind], len(files), kind)
		}
	}
	files, _ := filepath.Glob(filepath.Join(dir, "hooks/*/hooks.json"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		set, err := single(t, testenv.Tree{"hooks/hooks.json": string(data)}, schema.Overlay{}).readAndPlace()
		if err != nil || len(set.Resources)+len(set.Warnings) == 0 {
			t.Errorf("%s gave neither a hook nor a warning: %v", file, err)
		}
	}
}

func BenchmarkReadAndPlace(b *testing.B) {
	tree, body := testenv.Tree{}, strings.Repeat("Always run the tests before a commit.\n", 30)
	for i := range 1000 {
		for _, name := range []string{"SKILL.md", "references/guide.md", "scripts/run.sh*"} {
			tree[fmt.Sprintf("skills/s%d/%s", i, name)] = skill + body + body + body
		}
		tree[fmt.Sprintf("rules/r%d.md", i)] = skill + body
		if i < 500 {
			tree[fmt.Sprintf("agents/a%d.md", i)] = fmt.Sprintf("---\nname: a%d\ndescription: d\n---\n%s", i, body)
			tree[fmt.Sprintf("commands/c%d.md", i)] = skill + body
		}
		if i < 300 {
			tree[fmt.Sprintf("mcp-servers/m%d.mcp.json", i)] = aServer
		}
		if i < 200 {
			tree[fmt.Sprintf("hooks/h%d.hook.json", i)] = `{"event": "Stop", "command": "true"}`
		}
	}
	in := single(b, tree, schema.Overlay{})
	for b.Loop() {
		if set, err := in.readAndPlace(); err != nil || len(set.Resources) != 3500 {
			b.Fatal(err)
		}
	}
}

// faultyFS panics when it is asked for the content of one file or folder.
type faultyFS struct {
	disk.FS
	name string
}

func (f faultyFS) check(location string) {
	if filepath.Base(location) == f.name {
		panic("a fault in " + f.name)
	}
}

func (f faultyFS) Open(location string) (fs.File, error) {
	f.check(location)
	return f.FS.Open(location)
}

func (f faultyFS) ReadDir(location string) ([]fs.DirEntry, error) {
	f.check(location)
	return f.FS.ReadDir(location)
}

// A resource that went missing without a word would be uninstalled.
func TestAFaultInReadingNeverPassesForAMissingResource(t *testing.T) {
	for _, name := range []string{"r.md", "rules", "elsewhere"} {
		in := single(t, testenv.Tree{"rules/r.md": "Text\n", "elsewhere/s/SKILL.md": skill}, schema.Overlay{})
		equal(t, ids(resolve(t, in)), "rule/r skill/s")
		in.FS = faultyFS{in.FS, name}
		func() {
			defer func() {
				if fault := recover(); !strings.Contains(fmt.Sprint(fault), "a fault in "+name) {
					t.Errorf("with a fault in %s, got %v", name, fault)
				}
			}()
			_, _ = in.readAndPlace()
		}()
	}
}
