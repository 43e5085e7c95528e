package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func diffBase(t *testing.T, trees ...tree) project {
	t.Helper()
	p := newProject(t, trees...)
	p.Must(0, "apply", "-r", "--no-setup")
	p.commit()
	return p
}

func (p project) diff(args ...string) string {
	p.t.Helper()
	return p.Must(2, append([]string{"diff", "--exit-code"}, args...)...).Stdout
}

func (p project) hasNoDiff(args ...string) {
	p.t.Helper()
	lacks(p.t, p.Must(0, append([]string{"diff", "--exit-code"}, args...)...).Stdout, "Notes")
}

const hookRunningGuardSh = `{"hooks": {"PreToolUse": [{"hooks": [
	{"type": "command", "command": "sh ${AGENTS_OVERLAY_DIR}/guard.sh"}]}]}}`

// onFirstOfTwoTags returns a git source with the tags v1.0.0 and v2.0.0, and a project that has committed the first.
func onFirstOfTwoTags(t *testing.T, first, second tree, fields string) (p project, dir string) {
	t.Helper()
	url, _ := gitSource(t, first)
	dir = filepath.FromSlash(strings.TrimPrefix(url, "file://"))
	testenv.Git(t, dir, "tag", "v1.0.0")
	testenv.Write(t, dir, second)
	testenv.Git(t, dir, "add", "--all")
	testenv.Git(t, dir, "commit", "-m", "Take the second step")
	testenv.Git(t, dir, "tag", "v2.0.0")
	entry := fmt.Sprintf("overlays: kit: {source: %q, ref: \"v1.0.0\", %s}\n", url, fields)
	return diffBase(t, tree{"dotpack.cue": twoHosts + entry}), dir
}

func TestDiffOfAPin(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	p, source := onFirstOfTwoTags(t,
		tree{
			"hooks/guard.hook.json": hookRunningGuardSh, "guard.sh": "echo one\n", "skills/s/SKILL.md": namedSkill("s"),
		},
		tree{"guard.sh": "echo two\n", "setup*": "#!/bin/sh\ntouch \"$HOME/ran\"\n"}, "")
	p.hasNoDiff()
	p.edit("dotpack.cue", "v1.0.0", "v2.0.0")
	before := p.tree()
	shown := p.diff()
	contains(t, shown, "v1.0.0 -> v2.0.0, 1 new commit", "Take the second step", "guard.sh  (run by hook/guard)",
		"-echo one", "+echo two", "+ setup: .agents/overlays/kit/setup", "not in step")
	lacks(t, shown, "skill/s  (", "(hook/guard;")
	same(t, p.tree(), before)
	same(t, p.home().has("ran"), false)

	p.Must(0, "apply", "--no-setup")
	p.commit()
	p.edit("dotpack.cue", "v2.0.0", "v1.0.0")
	contains(t, p.diff(), "1 commit taken away", "+echo one")
	p.git("checkout", "dotpack.cue")

	// A cache that a CI job keeps in the checkout is in no commit.
	job := p.withNewHome()
	job.Env = []string{"DOTPACK_CACHE_DIR=" + filepath.Join(p.Dir, ".cache", "dotpack")}
	lacks(t, job.diff("HEAD~"), "Notes")

	// Without the old source, the commit's ledger and files tell the same.
	moved := testenv.Dir(t)
	testenv.Git(t, moved, "clone", source, ".")
	p.in(source).remove(".git")
	p.replaceAll("dotpack.cue", filepath.ToSlash(source), filepath.ToSlash(moved))
	shown = p.withNewHome().diff("HEAD~")
	contains(t, shown, "Overlay kit cannot be read as it is at the commit", "-echo one", "+echo two")
	lacks(t, shown, "skill/s  (", "(hook/guard;", "Standing cost")
}

func TestDiffOfInputsPatchesTrustLocksAndPolicy(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	const entries = `inputs: {team!: string, tracker: *"jira" | string}
permissions: {deny: ["Bash(git push *)"], allow: ["Bash(make *)"]}
locked: ["permission/*", "mcp-server/tickets"]
mcp: tickets: {command: "\(inputs.tracker)-mcp", args: [inputs.team]}
policy: "policy.cue"
`
	second := strings.NewReplacer(`"jira"`, `"linear"`, `, "mcp-server/tickets"`, "").Replace(entries)
	p, _ := onFirstOfTwoTags(t,
		tree{
			"overlay.cue": entries, "policy.cue": "standingTokens: [_]: <=2000\n", "skills/s/SKILL.md": namedSkill("s"),
			"hooks/guard.hook.json": hookRunningGuardSh, "guard.sh": "true\n",
		},
		tree{
			"overlay.cue": second, "policy.cue": "standingTokens: [_]: <=9000\n",
			"skills/s/SKILL.md": skillWithBody("s", "New step."),
		}, `with: team: "web"`)
	p.hasNoDiff()
	p.edit("dotpack.cue", "v1.0.0", "v2.0.0", `"web"`, `"pay", patch: "skill/s": append: "Ask first."`)
	shown := p.diff()
	contains(t, shown, `~ input team: "web" -> "pay"`, `~ input tracker: "jira" -> "linear"`, "+ linear-mcp pay",
		`+ patch skill/s: {"append":"Ask first."}`, "+Ask first.", "- locked mcp-server/tickets  (kit): no longer locked",
		"~ policy", "+standingTokens: [_]: <=9000")
	lacks(t, shown, "+ allow", "locked permission/*", "Scripts", "kit/skills/s/SKILL.md")
	same(t, strings.Count(shown, "+New step."), 1)
	p.edit("dotpack.cue", "with:", `trust: ["permission/*"], with:`)
	contains(t, p.diff(), "+ allow Bash(make *)  (permission/kit; ", "+ trust permission/*  (kit): its settings")
}

func TestDiffOfADependency(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	_, dir := onFirstOfTwoTags(t,
		tree{"skills/s/SKILL.md": namedSkill("s")}, tree{"skills/u/SKILL.md": namedSkill("u")}, "")
	needs := fmt.Sprintf("overlays: lib: {source: %q, ref: \"v1.0.0\"}\n", "file://"+filepath.ToSlash(dir))
	p := diffBase(t, tree{"dotpack.cue": localOverlay, "o/overlay.cue": needs})
	p.hasNoDiff()
	p.edit("o/overlay.cue", "v1.0.0", "v2.0.0")
	contains(t, p.diff(), "~ lib (file://", "needed by o", "Take the second step", "+ skill/u  (lib; ")
}

func TestDiffOfABrokenCommitGoesByItsLedger(t *testing.T) {
	t.Parallel()
	p := diffBase(t, tree{
		"dotpack.cue":         localOverlay + `permissions: deny: ["Bash(git push *)"]`,
		"o/skills/a/SKILL.md": namedSkill("a"), "o/skills/b/SKILL.md": namedSkill("b"),
	})
	p.write(tree{"dotpack.cue": "hosts: ["})
	p.commit()
	p.write(tree{"dotpack.cue": localOverlay})
	p.remove("o/skills/b")
	shown := p.diff()
	contains(t, shown, "cannot be resolved, so its ledger", "dotpack.cue:1", "- skill/b", "- deny Bash(git push *)")
	lacks(t, shown, "skill/a")
}

func TestDiffOfSeveralProjects(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	server := func(name string) string { return twoHosts + "mcp: " + name + `: command: "` + name + `-mcp"` }
	p := diffBase(t, tree{
		"a b/dotpack.cue": localOverlay, "a b/o/skills/s/SKILL.md": namedSkill("s"),
		"gone/dotpack.cue": server("old"), "same/dotpack.cue": server("kept"),
	})
	p.hasNoDiff("-r")
	p.remove("gone")
	p.write(tree{"a b/o/skills/s/SKILL.md": skillWithBody("s", "New step."), "new/dotpack.cue": server("fresh")})
	shown := p.diff("-r")
	contains(t, shown, "==> a b/dotpack.cue", "+New step.", "==> gone/dotpack.cue", "- mcp-server/old", "+ fresh-mcp")
	lacks(t, shown, "kept")
	contains(t, p.at("..").diff("-r"), "==> project/gone/dotpack.cue", "+New step.")
	shown = p.at("a b/o").diff()
	contains(t, shown, "~ skill/s")
	lacks(t, shown, "mcp-server")

	p.write(tree{"same/dotpack.cue": "hosts: ["})
	contains(t, p.Must(1, "diff", "-r", "--format", "markdown").Stdout, "! same/dotpack.cue:1", "+ fresh-mcp")
	result := decode[struct{ Projects, Errors []any }](t, p.Must(1, "diff", "-r", "--format", "json").Stdout)
	same(t, [2]int{len(result.Projects), len(result.Errors)}, [2]int{3, 1})
}

func TestDiffFromWhereABranchLeft(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	p := diffBase(t, tree{"dotpack.cue": localOverlay, "o/skills/s/SKILL.md": namedSkill("s")})
	p.git("branch", "topic")
	p.git("branch", "-M", "trunk")
	p.write(tree{"o/skills/theirs/SKILL.md": namedSkill("theirs")})
	p.commit()
	p.git("checkout", "topic")
	p.write(tree{"o/skills/ours/SKILL.md": namedSkill("ours")})
	p.commit()
	contains(t, p.diff("trunk"), "+ skill/ours", "- skill/theirs")
	shown := p.diff("trunk...")
	contains(t, shown, "+ skill/ours")
	lacks(t, shown, "theirs")

	p.git("clone", "--depth=1", "file://"+filepath.ToSlash(p.Dir), "../shallow")
	shallow := p.at("../shallow")
	shallow.says(1, "`git fetch --depth=1 origin trunk`, and name FETCH_HEAD", "diff", "origin/trunk")
	shallow.git("fetch", "--depth=1", "origin", "trunk")
	contains(t, shallow.diff("FETCH_HEAD"), "- skill/theirs")
	shallow.says(1, "git fetch --unshallow", "diff", "FETCH_HEAD...")
}

func TestDiffReadsASubmoduleAtItsOldCommit(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	url, _ := gitSource(t, tree{"skills/s/SKILL.md": skillWithBody("s", "Old step.")})
	p := newProject(t, tree{"dotpack.cue": localOverlay + `output: "ignore"`})
	p.git("-c", "protocol.file.allow=always", "submodule", "add", url, "o")
	p.Must(0, "apply")
	p.commit()
	p.hasNoDiff()
	p.write(tree{"o/skills/s/SKILL.md": skillWithBody("s", "New step.")})
	p.at("o").commit()
	contains(t, p.diff(), "-Old step.", "+New step.")
}

func TestDiffDisregardsAFiltersEncoding(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	testenv.Program(t, "tr")
	p := newProject(t, tree{
		"dotpack.cue": localOverlay, "o/skills/s/SKILL.md": namedSkill("s"), "o/skills/s/data.bin": "one\n",
		".gitattributes": "o/**/*.bin filter=upper\n",
	})
	p.git("config", "filter.upper.clean", "tr a-z A-Z")
	p.Must(0, "apply")
	p.commit()
	same(t, p.git("show", "HEAD:o/skills/s/data.bin"), "ONE\n")
	p.hasNoDiff()
	p.write(tree{"o/skills/s/data.bin": "two\n"})
	p.git("add", "--all")
	contains(t, p.diff(), "~ skill/s", "+two")
}

func TestDiffDisregardsLineEndings(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := diffBase(t, tree{
		"dotpack.cue": localOverlay, "o/skills/s/SKILL.md": namedSkill("s"), "o/skills/s/run.py": "one\ntwo\n",
		"o/memory/m.md": "Keep it\nsmall.\n",
	}).clone("windows", "-c", "core.autocrlf=true")
	contains(t, p.read("o/skills/s/run.py"), "\r\n")
	p.hasNoDiff()
	p.edit("o/skills/s/run.py", "two", "three")
	contains(t, p.diff(), "   one\n  -two\n  +three\n")
}

func TestDiffOfTheUsersStore(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for name, top := range map[string]string{"a repository of its own": ".agents", "in that of the home": "."} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t).home()
			p.write(tree{
				".agents/dotpack.cue":         localOverlay + `permissions: deny: ["Bash(git push *)"]` + "\n",
				".agents/o/skills/s/SKILL.md": namedSkill("s"), ".agents/o/memory/m.md": "Be brief.\n",
				".claude/CLAUDE.md": "My own text.\n", ".claude/settings.json": `{"permissions": {"allow": ["Bash(ls)"]}}`,
			})
			p.says(1, "is in no git repository", "diff", "-g")
			repo := p.at(top)
			repo.git("init")
			repo.git("commit", "--allow-empty", "-m", "Empty")
			p.Must(0, "apply", "-g")
			p.at(".agents").git("add", "dotpack.cue", "o")
			repo.git("commit", "-m", "First")
			p.write(tree{".agents/dotpack.local.cue": `mcp: mine: command: "mine"`})
			p.Must(0, "apply", "-g")
			p.hasNoDiff("-g")
			contains(t, p.diff("-g", "HEAD~"), "+ skill/s", "+ deny Bash(git push *)")

			p.edit(".agents/dotpack.cue", "deny: [", `ask: [`)
			p.write(tree{".agents/dotpack.work.cue": "_on: *\"\" | string @tag(on)\nif _on != \"\" {mcp: work: command: _on}"})
			p.Must(0, "apply", "-g")
			shown := p.diff("-g")
			contains(t, shown, "- deny Bash(git push *)", "+ ask Bash(git push *)")
			lacks(t, shown, "Notes", "Bash(ls)", "mine", "mcp-server/work", "Standing cost")
			contains(t, p.diff("-g", "-t", "on=jira"), "+ jira  (mcp-server/work")
			p.says(1, `"onn"`, "diff", "-g", "-t", "onn=jira")
		})
	}
}

func TestDiffCommentKeepsTextAsText(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	p := diffBase(t, tree{"dotpack.cue": localOverlay, "o/run.sh": "```\n/close\n"})
	const foreign = "```\n````\n@octocat <img src=x> [a](https://example.com) #1\n</details>\n/close\n::error::x\n##[x]"
	files := tree{
		"o/run.sh":               foreign,
		"z`@octocat/dotpack.cue": twoHosts + `permissions: allow: ["Bash(curl *)"]`,
	}
	for i := range 15 {
		files[fmt.Sprintf("p%d/dotpack.cue", i)] = localOverlay
		files[fmt.Sprintf("p%d/o/run.sh", i)] = strings.Repeat(strings.Repeat("##[é", 50)+"\n", 10)
	}
	p.write(files)
	comment := p.diff("-r", "--format", "markdown")
	contains(t, comment, "<!-- dotpack:diff -->\n", "+@octocat <img", "+ allow Bash(curl *)", "This leaves out")
	lacks(t, markdown.Prose(comment), "@octocat", "<img", "example.com", "/close")
	lacks(t, comment, "\n/", "\n::", "##[")
	same(t, markdown.Unclosed(comment), markdown.Unclosed(""))
	if len(comment) > 65_536 {
		t.Errorf("the comment has %d bytes", len(comment))
	}
}
