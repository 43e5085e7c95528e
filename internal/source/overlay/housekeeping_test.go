package overlay

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

func pluginWithHook(dir, command string) testenv.Tree {
	return testenv.Tree{
		dir + ".claude-plugin/plugin.json": `{}`,
		dir + "hooks/hooks.json":           `{"Stop": [{"hooks": [{"type": "command", "command": "` + command + `"}]}]}`,
	}
}

func joined(trees ...testenv.Tree) testenv.Tree {
	all := testenv.Tree{}
	for _, tree := range trees {
		maps.Copy(all, tree)
	}
	return all
}

// afterHousekeeping installs a source with the globs that Housekeeping gives, and returns its plain files and them.
// The resources must be the same with the globs as without, and there must be no warning.
func afterHousekeeping(t *testing.T, tree testenv.Tree) (files string, globs []string) {
	t.Helper()
	in := single(t, tree, schema.Overlay{})
	whole := resolve(t, in)
	catalog, err := Survey(in.Input)
	if err != nil {
		t.Fatal(err)
	}
	globs = Housekeeping(in.Input, in.Root, in.Config.Overlays[0], catalog)
	in.Config.Overlays[0].Exclude = globs
	set := resolve(t, in)
	withFiles := func(r *schema.Resource) any { return string(r.ID()) + ":" + filesOf(r) }
	if got, want := list(set.Resources, withFiles), list(whole.Resources, withFiles); got != want {
		t.Errorf("with %q the resources are %s, want %s", globs, got, want)
	}
	return strings.ReplaceAll(plain(set), ".agents/overlays/main/", ""), globs
}

func TestHousekeepingLeavesOutWhatNothingRefersTo(t *testing.T) {
	t.Parallel()
	repository := testenv.Tree{
		".github/ci.yml": "", ".gitignore": "", "README.md": "docs/a.md", "CLAUDE.md": "", "LICENSE": "",
		"docs/a.md": "", "docs/b.md": "", "tests/t.sh": "cat docs/b.md; ls skills/",
		"lib/x.js": "", "agents/review.md": "Review.",
		"skills/one/SKILL.md": skill + "See [more](more.md), and your docs/a.md.", "skills/one/more.md": "",
		"skills/one/tests/t.sh": "", "skills/a,{b}/SKILL.md": skill,
	}
	const always = "hooks/hooks.json hooks/run hooks/start lib/x.js"
	const one = "skills/one/SKILL.md skills/one/more.md"
	for script, want := range map[string]string{
		"echo 'read the docs for all skills'":      "LICENSE " + always,
		"# see docs/a.md":                          "LICENSE " + always,
		"open https://example.test/docs/a.md":      "LICENSE " + always,
		`cat "$ROOT/skills/one/SKILL.md"`:          "LICENSE " + always + " " + one,
		`cat "$(dirname "$0")/../docs/b.md"`:       "LICENSE docs/b.md " + always,
		`cat "$ROOT/docs/$name.md"`:                "LICENSE docs/a.md docs/b.md " + always,
		`read(join(root, 'docs', name))`:           "LICENSE docs/a.md docs/b.md " + always,
		"ls tests/":                                "LICENSE docs/b.md " + always + " tests/t.sh",
		"cd tests && ls":                           "LICENSE docs/b.md " + always + " tests/t.sh",
		"jq .version $ROOT/.claude-plugin/$f.json": ".claude-plugin/plugin.json LICENSE " + always,
	} {
		// No word names hooks/start: it is found as a neighbour of hooks/run.
		scripts := testenv.Tree{"hooks/run": `exec "$0/../$(next)"`, "hooks/start": script}
		got, _ := afterHousekeeping(t, joined(repository, scripts, pluginWithHook("", "${CLAUDE_PLUGIN_ROOT}/hooks/run")))
		if got != want {
			t.Errorf("for a script with %s:\n got %s\nwant %s", script, got, want)
		}
	}
}

func TestHousekeepingKeepsWhatASkillsScriptMayLoad(t *testing.T) {
	t.Parallel()
	const run = "node ${CLAUDE_PLUGIN_ROOT}/skills/g/scripts/g.js"
	files := testenv.Tree{
		".claude-plugin/plugin.json": "{}", "skills/g/SKILL.md": skill, "skills/g/package.json": "{}",
		"skills/g/scripts/g.js": `const h = require("./helper")`, "skills/g/scripts/helper.js": "",
		"skills/g/lib/rules.py": "", "skills/h/SKILL.md": skill, "skills/h/other.js": "",
	}
	const want = "skills/g/lib/rules.py skills/g/package.json skills/g/scripts/g.js skills/g/scripts/helper.js"
	for by, tree := range map[string]testenv.Tree{
		"a skill": {"skills/g/SKILL.md": skill + run}, "a hook": pluginWithHook("", run),
	} {
		if got, _ := afterHousekeeping(t, joined(files, tree)); strings.TrimPrefix(got, "hooks/hooks.json ") != want {
			t.Errorf("for a script that %s runs, got %s", by, got)
		}
	}
}

func TestHousekeepingFollowsTheTextOfResources(t *testing.T) {
	t.Parallel()
	got, globs := afterHousekeeping(t, testenv.Tree{
		"overlay.toml": `routing = ["- Read ${AGENTS_OVERLAY_DIR}/docs/routed.md."]`,
		"agents/a.md":  "Use `${AGENTS_OVERLAY_DIR}/tests/data/`.", "kb/own.md": "", "tests/data/1": "", "tests/run": "",
		"docs/routed.md": "[next](next.md#top)", "docs/next.md": "", "docs/x.md": "", "docs/y.md": "",
	})
	if want := "docs/next.md docs/routed.md kb/own.md overlay.toml tests/data/1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	const front = "file/overlays/main/"
	if want := []string{front + "agents/**", front + "docs/{x.md,y.md}", front + "tests/run"}; !slices.Equal(globs, want) {
		t.Errorf("got %q, want %q", globs, want)
	}
}

func TestHousekeepingLeavesOutThePluginsThatNeedNoFile(t *testing.T) {
	t.Parallel()
	got, _ := afterHousekeeping(t, joined(pluginWithHook("p/a/", "npm --prefix ${CLAUDE_PLUGIN_ROOT} start"), testenv.Tree{
		".claude-plugin/marketplace.json": `{"plugins": [{"name": "a", "source": "./p/a"},
			{"name": "b", "source": "./p/b"}]}`,
		"LICENSE": "", "tools/release.sh": "", "p/b/commands/go.md": "Go.", "p/b/logo.txt": "",
		"p/a/package.json": `{"main": "docs/main.js"}`, "p/a/docs/main.js": "", "p/a/docs/guide.md": "", "p/a/tests/t": "",
		"p/a/.npmrc": "", "p/a/.gitignore": "",
	}))
	if want := "LICENSE p/a/.npmrc p/a/docs/main.js p/a/hooks/hooks.json p/a/package.json"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestHousekeepingLeavesAloneWhatMayNeedAnyFile(t *testing.T) {
	t.Parallel()
	for name, tree := range map[string]testenv.Tree{
		"a setup script":  {"setup": "", "agents/a.md": "A.", "docs/a.md": ""},
		"only files":      {"docs/a.md": ""},
		"no files at all": {"agents/a.md": "A.", "docs/a.md": ""},
	} {
		if _, globs := afterHousekeeping(t, tree); globs != nil {
			t.Errorf("an overlay with %s got %q", name, globs)
		}
	}
}

func TestAnExcludedFileThatIsReferredToIsNamed(t *testing.T) {
	t.Parallel()
	tree := joined(pluginWithHook("", "${CLAUDE_PLUGIN_ROOT}/run"), testenv.Tree{
		"run": `cat "$ROOT/docs/hook.md"; echo see README.md`, "agents/a.md": "Read ${CLAUDE_PLUGIN_ROOT}/docs/agent.md.",
		"docs/agent.md": "", "docs/hook.md": "", "docs/other.md": "", "README.md": "",
	})
	resolve(t, single(t, tree, schema.Overlay{Exclude: []string{"file/README.md", "file/docs/other.md"}}))
	resolve(t, single(t, tree, schema.Overlay{Exclude: []string{"file/docs/**"}}),
		"refers to its file docs/agent.md, which exclude leaves out", "refers to its file docs/hook.md")
}
