package overlay

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

const (
	kitManifest = ".claude-plugin/plugin.json"
	namedKit    = `{"name": "kit"}`
)

func saying(body string) string { return "---\ndescription: d\n---\n" + body }

func textOf(t *testing.T, set *Set, id schema.ID, name string) string {
	t.Helper()
	files := get(t, set, id).Files
	i := slices.IndexFunc(files, func(file schema.File) bool { return file.Path == name })
	if i < 0 {
		t.Fatalf("%s has no %s", id, name)
	}
	return string(files[i].Data)
}

func TestScopedNamesBecomeTheInstalledOnes(t *testing.T) {
	const others = "kit:gone, other:build, my-kit:build, acme/kit:build, npm run kit:build, kit:builder, kit: build"
	const tasks = "bin/rails kit:build, `rake -t kit:ship kit:build`, Bash(php artisan kit:build:*), /main:build\n" +
		`import b from "kit:build"; require('kit:build')`
	for text, want := range map[string]string{
		"Use kit:build.":                       "Use k-build.",
		"`/kit:ship`, _kit:git:commit_":        "`/k-ship`, _k-git:commit_",
		"Skill(kit:build:*) kit:stated":        "Skill(k-build:*) k-build",
		"@agent-kit:scout and kit:build's":     "@agent-k-scout and k-build's",
		"`rake` or yarn, guardrails kit:build": "`rake` or yarn, guardrails k-build",
		tasks:                                  tasks,
		others:                                 others,
	} {
		set := resolve(t, single(t, testenv.Tree{
			kitManifest: namedKit, "skills/build/SKILL.md": "---\nname: stated\n---\n", "commands/git/commit.md": "c",
			"skills/plan/SKILL.md": saying(text), "skills/plan/more.md": text,
			"agents/scout.md": text, "commands/ship.md": text, "rules/style.md": text,
		}, schema.Overlay{Prefix: "k-"}))
		for _, id := range []schema.ID{"skill/k-plan", "agent/k-scout", "command/k-ship", "rule/k-style"} {
			equal(t, get(t, set, id).Body, want)
		}
		equal(t, textOf(t, set, "skill/k-plan", "more.md"), want)
	}
}

func TestScopedNamesInFieldsHooksAndPlainFiles(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		kitManifest:             namedKit,
		"skills/build/SKILL.md": "\ufeff---\r\ndescription: After kit:scout\r\n---\r\nAsk kit:scout.\r\n",
		"skills/build/run.sh":   "\necho kit:build",
		"agents/scout.md":       "---\ndescription: For kit:build\nskills: [kit:build]\n---\nLook.",
		"hooks/hooks.json":      `{"SubagentStop": [{"matcher": "^kit:scout$", "command": "$CLAUDE_PLUGIN_ROOT/hooks/go"}]}`,
		"hooks/go":              "cat notes.md # kit:scout",
		"notes.md":              "Start with kit:build.\r\n",
	}, schema.Overlay{}), "run.sh:2: scripts are not rewritten, "+
		"so a model cannot call kit:build, kit:scout by the name given in skills/build/run.sh, hooks/go")
	equal(t, textOf(t, set, "skill/build", "SKILL.md"), "\ufeff---\r\ndescription: After scout\r\n---\r\nAsk scout.\r\n")
	equal(t, textOf(t, set, "skill/build", "run.sh"), "\necho kit:build")
	equal(t, get(t, set, "skill/build").Description, "After scout")
	equal(t, get(t, set, "agent/scout").Description, "For build")
	equal(t, pick.Texts(get(t, set, "agent/scout").Fields.Get("skills")), []string{"build"})
	equal(t, get(t, set, "hook/main-SubagentStop-1").Hooks[0].Matcher, "^scout$")
	copied := map[string]string{}
	for _, want := range set.Files {
		copied[want.File.Path] = string(want.File.Data)
	}
	equal(t, copied["notes.md"], "Start with build.\r\n")
	equal(t, copied["hooks/go"], "cat notes.md # kit:scout")
}

var twoPlugins = testenv.Tree{
	"market/.claude-plugin/marketplace.json": `{"plugins": [
		{"name": "a", "source": "./plugins/a"}, {"name": "b", "source": "./plugins/b"}]}`,
	"market/plugins/a/.claude-plugin/plugin.json": `{"name": "a"}`,
	"market/plugins/b/.claude-plugin/plugin.json": `{"name": "b"}`,
	"market/plugins/a/skills/plan/SKILL.md":       saying("a:build b:build, subagent b:build"),
	"market/plugins/a/skills/build/SKILL.md":      saying("A"),
	"market/plugins/b/skills/build/SKILL.md":      saying("B"),
	"market/plugins/b/agents/build.md":            "B",
}

func TestScopedNamesAcrossPlugins(t *testing.T) {
	set := resolve(t, project(t, twoPlugins, schema.Overlay{Name: "market"}))
	equal(t, get(t, set, "skill/plan").Body, "a-build b-build, subagent build")

	a := schema.Overlay{Name: "one", Source: "market", Dir: "plugins/a"}
	b := schema.Overlay{Name: "two", Source: "market", Dir: "plugins/b", Prefix: "x-"}
	set = resolve(t, project(t, twoPlugins, a, b))
	equal(t, get(t, set, "skill/plan").Body, "build x-build, subagent x-build")

	a.Dir += "/skills/plan"
	const missing = "build is needed by skill/plan, but is not installed"
	set = resolve(t, project(t, twoPlugins, a), "SKILL.md:4: skill/"+missing, missing)
	equal(t, set.Warnings[0].Mend, `declare another overlay with this source and dir: "plugins/a"`)
	equal(t, set.Warnings[1].Mend, `declare another overlay with this source and dir: "plugins/b"`)

	// What another source installs may be unknown offline, so the output cannot depend on it.
	tree := maps.Clone(twoPlugins)
	tree["own/skills/mine/SKILL.md"] = saying("a:plan")
	set = resolve(t, project(t, tree, schema.Overlay{Name: "market"}, schema.Overlay{Name: "own"}))
	equal(t, get(t, set, "skill/mine").Body, "a:plan")
}

func TestANameOfAPluginThatIsNotDeclaredIsReported(t *testing.T) {
	const text = "a:plan, b:build, b:gone, /b:build"
	declared := schema.Overlay{Name: "one", Source: "market", Dir: "plugins/a"}
	tree := testenv.Tree{"market/plugins/a/skills/plan/SKILL.md": saying(text), "market/plugins/b/agents/build.md": "B"}
	equal(t, get(t, resolve(t, project(t, tree, declared)), "skill/plan").Body, text) // mere folders are no plugins

	const listed = `{"plugins": [{"name": "a"}, {"name": "b"}]}`
	for manifest, want := range map[string][2]string{
		"market/plugins/b/" + kitManifest:        {`{"name": "b"}`, "a:plan, build, b:gone, /build"},
		"market/.claude-plugin/marketplace.json": {listed, "plan, build, b:gone, /build"},
	} {
		named := maps.Clone(tree)
		named[manifest] = want[0]
		set := resolve(t, project(t, named, declared), "agent/build is needed by skill/plan")
		equal(t, get(t, set, "skill/plan").Body, want[1])
	}
}

func TestAnOverlayNamedAfterAMarketplacesEntryIsThatPlugin(t *testing.T) {
	set := resolve(t, project(t, testenv.Tree{
		"market/.claude-plugin/marketplace.json": `{"plugins": [{"name": "db", "source": "./tools"}]}`,
		"market/tools/skills/migrate/SKILL.md":   saying("First db:migrate, then rails db:migrate."),
	}, schema.Overlay{Name: "db", Source: "market", Dir: "tools"}))
	equal(t, get(t, set, "skill/migrate").Body, "First migrate, then rails db:migrate.")
}

func TestAGuessedNameCountsOnlyWhereItClearlyMeansTheResource(t *testing.T) {
	installed := func(text string) string {
		return get(t, resolve(t, project(t, testenv.Tree{
			"db/skills/migrate/SKILL.md": skill, "db/agents/a.md": text,
		}, schema.Overlay{Name: "db"})), "agent/a").Body
	}
	for _, text := range []string{
		"Run /db:migrate now", "Run `/db:migrate up`", "Ask @agent-db:migrate now", "the `db:migrate` skill",
		"**REQUIRED SUB-SKILL:** Use db:migrate", "the agent **db:migrate**", "Call `Skill(db:migrate)`",
		"```\n/db:migrate\nsubagent_type: \"db:migrate\"\n```", "^db:migrate$",
	} {
		equal(t, installed(text), strings.ReplaceAll(text, "db:", ""))
	}
	for _, text := range []string{
		"Run bin/rails db:migrate", "Run `db:migrate` first", "the `mix db:migrate` command", "This skill runs db:migrate",
		"Read the skill. db:migrate is next", "the command `db:migrate --all`", "`docker run -v /db:migrate`",
		"```js\nimport test from \"db:migrate\"\n```", "```\ncommand db:migrate\n```", "~~~\ndb:migrate\n~~~",
		"`db:migrate`",
	} {
		equal(t, installed(text), text)
	}
}

func TestASkillThatIsLeftOutIsNamedWithItsFix(t *testing.T) {
	tree := testenv.Tree{
		"kit/skills/plan/SKILL.md": saying("Then /kit:build"), "kit/skills/ship/SKILL.md": saying("[b](../build/SKILL.md)"),
		"kit/skills/build/SKILL.md": skill, "own/skills/build/SKILL.md": skill,
	}
	for fix, declared := range map[string]schema.Overlay{
		`dotpack add kit --only skill/build`: {Include: []string{"skill/plan", "skill/ship"}},
		"take it out of the exclude":         {Exclude: []string{"skill/build"}},
		"is not installed for beta":          {Except: map[string][]string{"skill/build": {"beta"}}},
	} {
		declared.Name = "kit"
		set := resolve(t, project(t, tree, declared), "skill/build is needed by skill/plan, skill/ship")
		expectProblems(t, set.Warnings, []string{fix})
		resolve(t, project(t, tree, declared, schema.Overlay{Name: "own"})) // which stands in for it
	}
}

func TestLinksReachSiblingsAndSharedFiles(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		"skills/web/lint/SKILL.md": saying("[l](../../../tools/LIST.md#top) [b](../../ops/build/) `../../ops/build/a.md`\n" +
			"[o](refs/own.md) [g](../../../gone.md) [x](../../../../outside.md) ${CLAUDE_SKILL_DIR}/../../../tools/run.sh\n" +
			"```\n[e](../../../README.md)\ncd ../../../tools\n```\n"),
		"skills/web/lint/refs/own.md": "[s](../SKILL.md) [s](../../lint/SKILL.md) [p](<../../../../my pics/>)\r\n",
		"skills/ops/build/SKILL.md":   skill, "skills/ops/build/a.md": "",
		"tools/LIST.md":   "[m](more/M.md) [b](../skills/ops/build/a.md) [l](../skills/web/lint/SKILL.md) /main:build",
		"tools/more/M.md": "[back](../LIST.md)", "tools/run.sh": "cat ../README.md", "tools/unused.md": "",
		"my pics/a.png": "", "README.md": "", "../outside.md": "",
	}, schema.Overlay{Prefix: "k-"}))
	const id = "skill/k-lint"
	equal(t, filesOf(get(t, set, id)), "SKILL.md refs/own.md "+
		"_shared/tools/LIST.md _shared/tools/run.sh _shared/my pics/a.png _shared/tools/more/M.md")
	equal(t, get(t, set, id).Body, "[l](_shared/tools/LIST.md#top) [b](../k-build/) `../k-build/a.md`\n"+
		"[o](refs/own.md) [g](../../../gone.md) [x](../../../../outside.md) ${CLAUDE_SKILL_DIR}/_shared/tools/run.sh\n"+
		"```\n[e](../../../README.md)\ncd ../../../tools\n```\n")
	equal(t, textOf(t, set, id, "refs/own.md"), "[s](../SKILL.md) [s](../SKILL.md) [p](<../_shared/my pics/>)\r\n")
	equal(t, textOf(t, set, id, "_shared/tools/LIST.md"),
		"[m](more/M.md) [b](../../../k-build/a.md) [l](../../SKILL.md) /k-build")
	equal(t, textOf(t, set, id, "_shared/tools/run.sh"), "cat ../README.md")
	equal(t, plain(set), "")
}

func TestASkillWhoseLinksHoldStaysAsItIs(t *testing.T) {
	text := saying("[b](./../build/SKILL.md) [o](../lint/own.md)")
	set := resolve(t, single(t, testenv.Tree{
		"skills/lint/SKILL.md": text, "skills/lint/own.md": "", "skills/build/SKILL.md": skill,
	}, schema.Overlay{}))
	equal(t, textOf(t, set, "skill/lint", "SKILL.md"), text)
	equal(t, set.Overlays[0].Rewrites, nil)

	// From any host's folder of skills, this one leads to the project's own file.
	text = saying("[d](../../../docs/a.md)")
	set = resolve(t, project(t, testenv.Tree{"team/skills/lint/SKILL.md": text, "docs/a.md": ""},
		schema.Overlay{Name: "team", Source: ".", Dir: "team"}))
	equal(t, filesOf(get(t, set, "skill/lint"))+textOf(t, set, "skill/lint", "SKILL.md"), "SKILL.md"+text)
}

func TestLinksMayLeaveTheOverlaysDirButNotItsSource(t *testing.T) {
	in := remote(single(t, testenv.Tree{
		"skills/lint/SKILL.md": saying("[l](../../tools/LIST.md) [n](../build/notes.md) [b](../build/SKILL.md)\n" +
			"[s](../../out)"),
		"skills/build/SKILL.md": skill, "skills/build/notes.md": "", "tools/LIST.md": "", "../secret": "",
	}, schema.Overlay{Dir: "skills/lint"}))
	symlink(t, in, "../secret", "out")
	set := resolve(t, in, "skill/build is needed by skill/lint", "SKILL.md:5: these links lead nowhere once installed")
	equal(t, filesOf(get(t, set, "skill/lint")), "SKILL.md _shared/tools/LIST.md _shared/skills/build/notes.md")
}

func symlink(t *testing.T, in fixture, target, name string) {
	t.Helper()
	if err := os.Symlink(filepath.FromSlash(target), filepath.Join(in.Sources["main"].Dir, name)); err != nil {
		t.Skip(err)
	}
}

func TestALinkedFilesLinksStartWhereItLies(t *testing.T) {
	in := single(t, testenv.Tree{
		"skills/lint/SKILL.md": skill, "docs/guide.md": "[n](next.md)", "docs/next.md": "",
	}, schema.Overlay{})
	symlink(t, in, "../../docs/guide.md", "skills/lint/guide.md")
	equal(t, textOf(t, resolve(t, in), "skill/lint", "guide.md"), "[n](_shared/docs/next.md)")
}

// ignoresName is a git that ignores the files of one name.
type ignoresName string

func (ignoresName) NoteEntries(string, []fs.DirEntry)            {}
func (ignoresName) IsAbsentSubmodule(string, []fs.DirEntry) bool { return false }
func (name ignoresName) Rule(location string, _ bool) *diag.Position {
	if filepath.Base(location) != string(name) {
		return nil
	}
	return &diag.Position{File: ".gitignore"}
}

func TestALinkThatCannotHoldIsReported(t *testing.T) {
	tree := testenv.Tree{
		"skills/lint/tests/a.md": "", "skills/lint/_shared/own.md": "", "own.md": "", "docs/a.md": "", "private/.env": "",
		"skills/build/SKILL.md": skill, "skills/build/tests/a.md": "", "README.md": "[o](more.md)", "more.md": "",
	}
	for link, want := range map[string]struct{ cause, shared string }{
		"tests/a.md":          {cause: "exclude leaves out"},
		"../build/tests/a.md": {cause: "exclude leaves out"},
		"../../docs/a.md":     {cause: "exclude leaves out"},
		"../../private/.env":  {cause: "they lead to what is never copied"},
		"../../private/":      {cause: "they lead to what is never copied"},
		"../../own.md":        {cause: "the skill has a file of its own"},
		"../":                 {cause: "a folder that holds skills"},
		"../../README.md":     {"a skill that links to its source's README", " _shared/README.md"},
	} {
		tree["skills/lint/SKILL.md"] = saying("[a](" + link + ")")
		in := single(t, tree, schema.Overlay{Exclude: []string{"file/{docs,skills/*/tests}/**"}})
		in.Ignores = ignoresName(".env")
		set := resolve(t, in, "these links lead nowhere once installed, since "+want.cause)
		equal(t, filesOf(get(t, set, "skill/lint")), "SKILL.md _shared/own.md"+want.shared)
	}
}

func TestAnIndexThatLinksToTooMuchBringsNothingAlong(t *testing.T) {
	withIndex := func(count int, declared schema.Overlay) fixture {
		tree := testenv.Tree{"skills/lint/SKILL.md": saying("[i](../../tools/INDEX.md)")}
		for i := range count {
			tree[fmt.Sprintf("tools/%d.md", i)] = ""
			tree["tools/INDEX.md"] += fmt.Sprintf("[t](%d.md)\n", i)
		}
		return single(t, tree, declared)
	}
	set := resolve(t, withIndex(limit.SharedFiles-1, schema.Overlay{}))
	equal(t, len(get(t, set, "skill/lint").Files), 1+limit.SharedFiles)

	set = resolve(t, withIndex(limit.SharedFiles, schema.Overlay{}), `give the overlay "main" files: "dir"`)
	equal(t, filesOf(get(t, set, "skill/lint")), "SKILL.md _shared/tools/INDEX.md")

	set = resolve(t, withIndex(limit.SharedFiles, schema.Overlay{Files: schema.FilesDir}))
	first, _, _ := strings.Cut(textOf(t, set, "skill/lint", "_shared/tools/INDEX.md"), "\n")
	equal(t, first, "[t](.agents/overlays/main/tools/0.md)")
}

func TestTheLinksOfPagesAreReportedTogether(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		"agents/a.md": "[g](../docs/guide.md)", "commands/c.md": "Read `../docs/guide.md`.", "docs/guide.md": "",
		"rules/r.md": "[g](../docs/gone.md), cd ../",
	}, schema.Overlay{}), "those of agent/a, command/c may lead nowhere once installed: ../docs/guide.md")
	equal(t, get(t, set, "agent/a").Body, "[g](../docs/guide.md)")
}

func TestSkillsThatDifferOnlyInASharedReferenceClash(t *testing.T) {
	refuse(t, project(t, testenv.Tree{
		"a/skills/lint/SKILL.md": saying("/a:lint one"), "b/skills/lint/SKILL.md": saying("/b:lint two"),
	}, schema.Overlay{Name: "a"}, schema.Overlay{Name: "b"}), "each have a different skill/lint")
}
