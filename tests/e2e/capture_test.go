package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	withSrc     = fourHosts + `overlays: main: source: "./src"` + "\n"
	reviewSkill = "---\nname: review\ndescription: Review a change\n---\n\nRead the diff.\n"
)

// applied returns a project in step, which declares ./src for four hosts unless the tree has a declaration.
func applied(t *testing.T, files tree) project {
	t.Helper()
	p := newProject(t, tree{"dotpack.cue": withSrc}, files)
	p.Must(0, "apply")
	return p
}

// captureAndApply captures, applies, and leaves nothing to do.
func (p project) captureAndApply(args ...string) {
	p.t.Helper()
	p.Must(0, append([]string{"capture"}, args...)...)
	p.Must(0, "apply")
	p.Must(0, "check")
	contains(p.t, p.Must(0, "capture").Stdout, "No changes")
}

// captureRefuses expects a conflict that says each of the texts and changes nothing.
func (p project) captureRefuses(texts ...string) string {
	p.t.Helper()
	before := p.tree()
	result := p.Must(2, "capture")
	contains(p.t, result.Stdout, texts...)
	same(p.t, p.tree(), before)
	return result.Output()
}

func TestAnEditReachesTheOtherHosts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const agent = "---\nname: scout\n# Kept short on purpose.\ndescription: 'Find code'\ncolor: green\n---\n\n" +
		"Search widely.\n"
	const server = "{\n  // The team's wiki.\n" +
		"  \"mcpServers\": {\"wiki\": {\"command\": \"wiki-mcp\", \"args\": [\"--stdio\"], " +
		"\"env\": {\"WIKI_TOKEN\": \"${WIKI_TOKEN}\"}}}\n}\n"
	sources := tree{
		"dotpack.cue":                   hostsField(everyHost()...) + `overlays: main: source: "./src"`,
		"src/skills/review/SKILL.md":    reviewSkill,
		"src/agents/scout.md":           agent,
		"src/mcp-servers/wiki.mcp.json": server,
	}
	// Each resource has its source, pairs of old and new texts, and a text that must stay.
	resources := map[string]struct {
		source string
		edit   []string
		stays  string
	}{
		"skill/review":    {"src/skills/review/SKILL.md", []string{"the diff", "the whole diff"}, "Review a change"},
		"agent/scout":     {"src/agents/scout.md", []string{"widely", "narrowly", "Find code", "Find callers"}, "Search"},
		"mcp-server/wiki": {"src/mcp-servers/wiki.mcp.json", []string{"--stdio", "--verbose"}, "wiki-mcp"},
	}
	copies := decode[planResult](t, newProject(t, sources).Must(0, "plan", "--format=json").Stdout).Changes
	for _, host := range adapters.Default().Hosts() {
		own := slices.DeleteFunc(slices.Clone(copies), func(c planChange) bool {
			return !slices.Contains(c.Hosts, host.Name) || resources[c.Resource].source == ""
		})
		if len(own) == 0 {
			t.Errorf("%s has no copy", host.Name)
		}
		t.Run(host.Name, func(t *testing.T) {
			t.Parallel()
			p := applied(t, sources)
			for _, c := range own {
				p.edit(c.Path, resources[c.Resource].edit...)
			}
			p.Must(2, "check")
			p.captureAndApply()
			for _, c := range own {
				r := resources[c.Resource]
				same(t, p.read(r.source), strings.NewReplacer(r.edit...).Replace(sources[r.source]))
				for _, other := range copies {
					if other.Resource == c.Resource {
						for pair := range slices.Chunk(r.edit, 2) {
							contains(t, p.read(other.Path), pair[1], r.stays)
						}
					}
				}
			}
		})
	}
}

func TestCaptureOfASkillsFiles(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := applied(t, tree{
		"src/skills/review/SKILL.md":     reviewSkill,
		"src/skills/review/old/notes.md": "old\n",
		"src/skills/review/run.sh*":      "echo 1\n",
		".gitignore":                     "*.local\n",
	})
	p.remove(".claude/skills/review/old")
	p.edit(".claude/skills/review/run.sh", "1", "2")
	p.at(".claude/skills/review").write(tree{
		"bin/new.sh*": "\x00new", "mine.local": "x", "__pycache__/a.pyc": "x",
	})
	p.captureAndApply()
	for _, dir := range []string{"src", ".agents"} {
		got := testenv.Read(t, filepath.Join(p.Dir, dir, "skills/review"))
		if len(got) != 3 || got["bin/new.sh*"] != "\x00new" || got["run.sh*"] != "echo 2\n" {
			t.Errorf("%s has %q", dir, got)
		}
	}
}

func TestAMissingCopyIsNoEdit(t *testing.T) {
	t.Parallel()
	p := applied(t, tree{"src/skills/review/SKILL.md": reviewSkill, "src/skills/review/notes.md": "notes\n"})
	p.remove(".claude/skills/review")
	p.captureAndApply()
	same(t, p.read(".claude/skills/review/notes.md"), "notes\n")
}

func TestRenamesAndRepairsStayOutOfTheSource(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := applied(t, tree{
		"dotpack.cue":                   fourHosts + `overlays: main: {source: "./src", prefix: "x-"}`,
		"src/skills/review/SKILL.md":    "\xef\xbb\xbf---\r\nname: review\r\ndescription: Use when: asked\r\n---\r\nOne.\r\n",
		"src/skills/bare/SKILL.md":      "First.\n",
		"src/agents/scout.md":           "---\nname: scout\ndescription: Find\n---\nSearch widely here.\n",
		"src/mcp-servers/wiki.mcp.json": `{"wiki": {"command": "a"}}`,
	})
	p.edit(".agents/skills/x-review/SKILL.md", "One.", "Two.")
	p.edit(".agents/skills/x-bare/SKILL.md", "---\nFirst.\n", "---\nFirst.\n\nSecond.\n")
	p.edit(".claude/agents/x-scout.md", "widely", "well")
	p.edit(".mcp.json", `"a"`, `"b"`)
	p.captureAndApply()
	same(t, p.read("src/skills/review/SKILL.md"),
		"\xef\xbb\xbf---\r\nname: review\r\ndescription: Use when: asked\r\n---\r\nTwo.\r\n")
	same(t, p.read("src/skills/bare/SKILL.md"), "First.\n\nSecond.\n")
	same(t, p.read("src/agents/scout.md"), "---\nname: scout\ndescription: Find\n---\nSearch well here.\n")
	same(t, p.read("src/mcp-servers/wiki.mcp.json"), `{"wiki": {"command": "b"}}`)
}

func TestCaptureOfPages(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const tools = "---\nname: a\ndescription: d\ntools: Read, Grep, NotebookEdit\n---\nDo the work well.\n"
	const blocks = "---\nname: a\ndescription: d\nmodel: haiku\nclaude-code:\n  model: opus # costly\n---\n" +
		"Do the work well.\n"
	const command = "---\ndescription: Fix\nallowed-tools: Bash\n---\nFix $ARGUMENTS now.\n"
	const rule = "---\nglobs: \"*.go\"\n---\nUse gofmt.\n"
	for name, c := range map[string]struct{ source, content, copy, old, now, sourceOld, sourceNow string }{
		"a tool in the host's spelling": {
			"agents/a.md", tools, ".gemini/agents/a.md", "read_file", "run_shell_command", "Read, Grep, NotebookEdit",
			"Grep, NotebookEdit, Bash",
		},
		"a field from the host's block": {"agents/a.md", blocks, ".claude/agents/a.md", "opus", "sonnet", "opus", "sonnet"},
		"a field that only the host has": {
			"agents/a.md", blocks, ".opencode/agents/a.md", "mode: subagent", "mode: subagent\nmodel: a/b", "# costly\n",
			"# costly\nopencode:\n  model: a/b\n",
		},
		"a placeholder": {
			"commands/fix.md", command, ".gemini/commands/fix.toml", "now.", "now, and test {{args}}.", "now.",
			"now, and test $ARGUMENTS.",
		},
		"a command that is a skill": {
			"commands/fix.md", command, ".codex/skills/fix/SKILL.md", "now.", "soon.", "now.", "soon.",
		},
		"a rule's globs":          {"rules/go.md", rule, ".claude/rules/go.md", "*.go", "*.mod", "*.go", "*.mod"},
		"a rule's installed copy": {"rules/go.md", rule, ".agents/scoped-rules/go.md", "gofmt", "vet", "gofmt", "vet"},
		"only the form":           {"agents/a.md", blocks, ".codex/agents/a.toml", "name =", "name   =", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := applied(t, tree{"src/" + c.source: c.content})
			p.edit(c.copy, c.old, c.now)
			p.captureAndApply(c.copy)
			same(t, p.read("src/"+c.source), strings.Replace(c.content, c.sourceOld, c.sourceNow, 1))
		})
	}
}

func TestCaptureOfAPlainFile(t *testing.T) {
	t.Parallel()
	p := applied(t, tree{"src/kb/notes.md": "one\n"})
	p.edit(".agents/overlays/main/kb/notes.md", "one", "two")
	p.captureAndApply()
	same(t, p.read("src/kb/notes.md"), "two\n")
}

func TestCaptureOfADeclaredAgent(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const spec = "# Owned by docs.\ndescription: Plans\nmode: plan\nsystem: |\n  You plan the work.\n  Be brief.\n"
	p := applied(t, tree{
		"dotpack.cue": fourHosts +
			"agents: planner: {}\nprompts: rows: [{mode: \"plan\", lines: [\"Plan first.\"]}]\n",
		".agents/agents/planner/spec.yaml": spec,
	})
	p.edit(".codex/agents/planner.toml", "brief", "thorough", "Plans", "Plans well")
	p.captureAndApply()
	same(t, p.read(".agents/agents/planner/spec.yaml"),
		strings.NewReplacer("brief", "thorough", "Plans", "Plans well").Replace(spec))
	p.edit(".claude/agents/planner.md", "Plan first.", "Plan last.")
	p.captureRefuses("fragments", "dotpack agent show planner")
}

func TestCaptureConflicts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	files := tree{
		"src/skills/review/SKILL.md": reviewSkill,
		"src/agents/a.md":            "---\nname: a\ndescription: d\n---\nDo the work well.\n",
	}
	t.Run("different edits", func(t *testing.T) {
		t.Parallel()
		p := applied(t, files)
		p.edit(".claude/skills/review/SKILL.md", "diff", "code")
		p.edit(".agents/skills/review/SKILL.md", "diff", "tests")
		p.captureRefuses("skill/review", "edited in different ways")
		p.Must(2, "capture", ".claude/skills/review")
		p.edit(".claude/agents/a.md", "well", "fast")
		p.Must(2, "capture")
		contains(t, p.read("src/agents/a.md"), "fast")
		same(t, p.read("src/skills/review/SKILL.md"), reviewSkill)
	})
	t.Run("equal edits", func(t *testing.T) {
		t.Parallel()
		p := applied(t, files)
		p.edit(".claude/agents/a.md", "well", "fast")
		p.edit(".codex/agents/a.toml", "well", "fast")
		p.captureAndApply()
		contains(t, p.read(".gemini/agents/a.md"), "fast")
	})
	t.Run("the source changed too", func(t *testing.T) {
		t.Parallel()
		p := applied(t, files)
		p.edit(".claude/agents/a.md", "well", "fast")
		p.edit("src/agents/a.md", "Do", "Plan")
		p.captureRefuses("its source has changed too", "src/agents/a.md")
	})
	t.Run("a copy that does not parse", func(t *testing.T) {
		t.Parallel()
		p := applied(t, files)
		p.edit(".codex/agents/a.toml", "name =", "name")
		p.captureRefuses(".codex/agents/a.toml:1")
	})
	t.Run("a secret", func(t *testing.T) {
		t.Parallel()
		p := applied(t, files)
		secret := "ghp_" + strings.Repeat("aB3xY9", 6)
		p.edit(".claude/skills/review/SKILL.md", "the diff", "with "+secret)
		if strings.Contains(p.captureRefuses("literal secret"), secret) {
			t.Error("the secret was printed")
		}
	})
}

func TestAGitSourceIsOverriddenAsTold(t *testing.T) {
	t.Parallel()
	url, _ := gitSource(t, tree{"skills/review/SKILL.md": reviewSkill})
	cue := fourHosts + `overlays: up: source: "` + url + "\"\n"
	p := applied(t, tree{"dotpack.cue": cue})
	p.edit(".claude/skills/review/SKILL.md", "diff", "code")
	const line = `overlays: overrides: {source: "./.agents/overlays/overrides", priority: 501}`
	p.captureRefuses("copy .claude/skills/review to .agents/overlays/overrides/skills/review", line)
	p.write(tree{".agents/overlays/overrides/skills/review/SKILL.md": p.read(".claude/skills/review/SKILL.md")})
	p.write(tree{"dotpack.cue": cue + line})
	p.Must(0, "apply", "--force")
	contains(t, p.read(".agents/skills/review/SKILL.md"), "Read the code")
}

func TestCaptureTakesArgumentsAndReverts(t *testing.T) {
	t.Parallel()
	p := applied(t, tree{"src/skills/review/SKILL.md": reviewSkill, "src/commands/fix.md": "Fix it.\n"})
	p.edit(".claude/skills/review/SKILL.md", "diff", "code")
	p.edit(".claude/commands/fix.md", "Fix", "Mend")
	before := p.tree()
	contains(t, p.Must(1, "capture", "skill/reveiw").Stderr, `did you mean "skill/review"?`)
	out := p.Must(0, "-C", ".claude", "capture", "skills/review", "--format", "json").Stdout
	result := decode[planResult](t, out)
	if result.Version != 1 || len(result.Changes) != 1 || result.Changes[0].Path != "src/skills/review/SKILL.md" {
		t.Errorf("got %+v", result)
	}
	same(t, p.read("src/commands/fix.md"), "Fix it.\n")
	p.Must(0, "revert")
	same(t, p.tree(), before)
}

func TestCaptureInTheUserScope(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.home().write(tree{
		".agents/dotpack.cue":                withSrc,
		".agents/src/skills/review/SKILL.md": reviewSkill,
		".agents/src/memory/me.md":           "Be brief.\n",
	})
	p.Must(0, "--scope", "user", "apply")
	home := p.home()
	home.edit(".claude/skills/review/SKILL.md", "diff", "code")
	home.edit(".codex/AGENTS.md", "brief", "kind")
	p.Must(0, "--scope", "user", "capture", filepath.Join(p.Home, ".claude/skills"), "memory/me")
	p.Must(0, "--scope", "user", "apply")
	contains(t, home.read(".agents/skills/review/SKILL.md"), "Read the code")
	contains(t, home.read(".claude/CLAUDE.md"), "Be kind.")
}

func TestAnImportedCopyKeepsItsForm(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{
		".claude/agents/a.md": "---\n# Mine.\ndescription:   d\nname: a\n---\nDo the work well.\n",
		".mcp.json":           `{"mcpServers": {"wiki": {"type": "stdio", "command": "wiki-mcp"}}}`,
	})
	p.Must(0, "import")
	p.edit(".claude/agents/a.md", "well", "fast")
	p.edit(".mcp.json", "wiki-mcp", "wiki2")
	agent, servers := p.read(".claude/agents/a.md"), p.read(".mcp.json")
	p.captureAndApply()
	contains(t, p.read(".agents/overlays/main/agents/a.md"), "fast")
	same(t, p.read(".claude/agents/a.md"), agent)
	same(t, p.read(".mcp.json"), servers)
}
