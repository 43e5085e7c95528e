//go:build !windows

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestWhatASourcesGitIgnoresIsLeftOut(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue":           withKit,
		".gitignore":            "/kit/skills/a/.env\n/kit/skills/b/\n/kit/**/*.log\n",
		".git/info/exclude":     "/kit/memory/mine.md\n",
		"kit/overlay.toml":      "",
		"kit/skills/a/SKILL.md": plainSkill,
		"kit/skills/a/.env":     canary,
		"kit/skills/a/alias@":   ".env",
		"kit/skills/b/SKILL.md": plainSkill + canary,
		"kit/memory/mine.md":    canary,
		"kit/kb/notes.secret":   canary,
		"kit/kb/forced.log":     "kept",
	})
	p.home().write(tree{".config/git/ignore": "*.secret\n"})
	p.git("add", "--force", "kit/kb/forced.log")
	contains(t, p.Must(0, "apply").Stdout, "overlay kit leaves out 5 paths that git ignores: kit/kb/notes.secret")
	if holdsCanary(t, p.Dir, "kit") || p.read(".agents/overlays/kit/kb/forced.log") != "kept" {
		t.Fatal("an ignored file was installed, or a tracked one was not")
	}
	p.Exec("git", "add", "--all")
	p.Must(0, "check", "--staged")

	// Each step turns an answer that the stat cache holds.
	for _, step := range []func(bool){
		func(on bool) { rewriteIgnore(t, p.Dir, ".gitignore", "skills/b", on) },
		func(on bool) { rewriteIgnore(t, p.Dir, ".git/info/exclude", "mine", on) },
		func(on bool) { rewriteIgnore(t, p.Home, ".config/git/ignore", "secret", on) },
		func(on bool) {
			p.home().write(tree{".gitconfig": map[bool]string{false: "[core]\nexcludesFile = ~/none\n"}[on]})
		},
		func(on bool) {
			p.git(append(map[bool][]string{true: {"add", "-f"}, false: {"rm", "--cached"}}[on], "kit/kb/forced.log")...)
		},
	} {
		p.Must(0, "check")
		p.Must(0, "check")
		step(false)
		p.Must(2, "check")
		step(true)
	}
	p.Env = []string{"PATH="}
	p.Must(0, "check")
}

// rewriteIgnore breaks a rule in place, or fixes it again.
func rewriteIgnore(t *testing.T, dir, file, word string, on bool) {
	from, to := word, strings.ToUpper(word)
	if on {
		from, to = to, from
	}
	testenv.Write(t, dir, tree{file: strings.Replace(testenv.ReadFile(t, dir, file), from, to, 1)})
}

func TestIgnoredFilesInAnotherRepository(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const declared = `overlays: kit: {source: "~/kit", files: "dir"}`
	p := newProject(t, tree{"dotpack.cue": forClaude + declared})
	p.home().write(tree{
		"kit/skills/a/SKILL.md": plainSkill, "kit/skills/a/.env": canary, ".agents/dotpack.cue": forClaude + declared,
	})
	for _, dir := range []string{"kit", ".agents"} {
		p.home().at(dir).git("init")
	}
	p.home().write(tree{"kit/.git/info/exclude": ".env\n"})
	contains(t, p.Must(0, "apply").Stdout, "leaves out 1 path that git ignores: ~/kit/skills/a/.env")
	p.git("add", ".")
	p.Must(0, "check", "--staged")

	// The user's store is tracked, and the host's folder is not.
	contains(t, p.Must(0, "apply", "--scope", "user").Stdout, "leaves out 1 path")
	if holdsCanary(t, p.Dir) || holdsCanary(t, filepath.Join(p.Home, ".agents")) ||
		!holdsCanary(t, filepath.Join(p.Home, ".claude")) {
		t.Fatal("the ignored file belongs only where git does not track it")
	}
}

func TestSourceInAHomeThatListsWhatGitKeeps(t *testing.T) {
	t.Parallel()
	const rules = "*\n!*/\n!.bashrc\n"
	p := newProject(t, tree{"dotpack.cue": forClaude + `overlays: kit: source: "~/kit"`})
	p.home().write(tree{".gitignore": rules, "kit/skills/a/SKILL.md": plainSkill, "kit/skills/a/notes.txt": canary})
	p.home().git("init")
	lacks(t, p.Must(0, "apply").Output(), "git ignores")
	same(t, p.has(".claude/skills/a/notes.txt"), true)
	// Once git keeps a part of it, the rest is private.
	p.home().write(tree{".gitignore": rules + "!*.md\n"})
	contains(t, p.Must(0, "apply").Stdout, "leaves out 1 path")
	if holdsCanary(t, p.Dir) {
		t.Fatal("an ignored file stays installed")
	}
}

func TestAnIgnoredFileThatAHookRunsIsAnError(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": withKit, ".gitignore": "/kit/dist/\n/kit/.DS_Store\n", "kit/.DS_Store": "", "kit/dist/guard.js": "",
		"kit/hooks/g.hook.json": `{"event": "Stop", "command": "node ${AGENTS_OVERLAY_DIR}/dist/guard.js"}`,
	})
	contains(t, p.Must(1, "apply").Stderr, ".gitignore:1: hook/g needs dist/guard.js, which git ignores")
	p.home().write(tree{".agents/dotpack.cue": forClaude + `overlays: kit: source: "../../project/kit"`})
	p.Must(0, "plan", "--scope", "user")
	p.home().at(".agents").git("init")
	contains(t, p.Must(1, "plan", "--scope", "user").Stderr, "hook/g needs this file")
	p.git("add", "--force", "kit/dist")
	p.Must(0, "apply")
}

func TestAnIgnoredFileThatADeclaredHookRunsIsAnError(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		".gitignore":            "/kit/**/run\n",
		"kit/overlay.toml":      "",
		"kit/run/x.sh":          "",
		"kit/runner":            "",
		"kit/skills/a/SKILL.md": plainSkill,
		"kit/skills/a/run":      "",
	})
	for command, code := range map[string]int{
		".agents/overlays/kit/runner": 0, "sh .agents/overlays/kit/run/x.sh": 1, ".claude/skills/a/run -v": 1,
	} {
		p.write(tree{"dotpack.cue": withKit + fmt.Sprintf(`hooks: h: {event: "Stop", command: %q}`, command)})
		result := p.Must(code, "plan")
		if code != 0 {
			contains(t, result.Stderr, "hook/h needs", "git ignores its source")
		}
	}
}

func TestApplySaysWhatAFreshCloneWouldLack(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	files := tree{
		"dotpack.cue": withKit + `base: "b.md", agents: bot: spec: "bot.yaml"`,
		"b.md":        "Base.\n", "bot.yaml": canarySpec, "kit/skills/a/SKILL.md": plainSkill,
	}
	for _, c := range []struct{ file, rule, said string }{
		{".gitignore", "unrelated", ""},
		{".gitignore", "kit/", "git ignores overlay kit"},
		{"kit/.gitignore", "*", "git ignores overlay kit"},
		{".git/info/exclude", "b.md", "git ignores the base"},
		{".git/info/exclude", "bot.yaml", "git ignores the spec of agent/bot"},
		{"../home/.config/git/ignore", "*.cue", "git ignores the declaration"},
		{".claude/.gitignore", "skills", "git ignores 1 file that dotpack writes"},
		{".gitignore", ".dotpack", "of the ledger"},
		{".gitignore", ".dotpack\n.claude\n*.md\n!b.md\n!SKILL.md", "neither the ledger nor the output"},
	} {
		t.Run(c.rule, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, files)
			p.Must(0, "apply")
			p.Must(0, "apply")
			p.write(tree{c.file: c.rule})
			applied := p.Must(0, "apply")
			contains(t, applied.Stdout, "No changes.")
			if c.said == "" {
				lacks(t, applied.Output(), "clones")
			} else {
				contains(t, applied.Stderr, c.said, filepath.Base(c.file)+":1")
			}
			p.Exec("git", "add", "--all")
			p.git("commit", "-qm", "all")
			p.home().git("clone", "-q", p.Dir, "clone")
			if code := p.Run("-C", filepath.Join(p.Home, "clone"), "check").Code; (code == 0) != (c.said == "") {
				t.Fatalf("check in a clone exits %d", code)
			}
		})
	}
}

func TestOwnIgnoreLinesAreNoMistake(t *testing.T) {
	t.Parallel()
	const ignoring = `output: "ignore"` + "\n"
	p := newProject(t, tree{
		"dotpack.cue": withKit + ignoring, "kit/overlay.toml": "", "kit/skills/a/SKILL.md": plainSkill,
	})
	lacks(t, p.Must(0, "apply").Output(), "git ignores")
	p.write(tree{"dotpack.cue": forClaude + `overlays: kit: source: "./.agents/overlays/kit"`})
	lacks(t, p.Must(0, "apply").Output(), "git ignores")
	p.Must(0, "check")
	same(t, p.has(".claude/skills/a/SKILL.md"), true)
}

func TestAFIFOAsAnIgnoreFileIsRefused(t *testing.T) {
	t.Parallel()
	for name, declaration := range map[string]string{
		".gitignore": forClaude + `mcp: a: command: "a"`, "kit/.gitignore": withKit, ".git/info/exclude": withKit,
	} {
		p := newProject(t, tree{"dotpack.cue": declaration, "kit/skills/a/SKILL.md": plainSkill, name: ""})
		p.Must(0, "plan")
		p.remove(name)
		must(t, syscall.Mkfifo(filepath.Join(p.Dir, name), 0o600))
		contains(t, p.Must(1, "apply").Stderr, name+": is a FIFO")
	}
}
