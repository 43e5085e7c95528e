//go:build !windows

package core_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	canary     = "CANARY"
	forClaude  = `hosts: ["claude-code"]` + "\n"
	withKit    = forClaude + `overlays: kit: source: "./kit"` + "\n"
	plainSkill = "---\ndescription: d\n---\nBody\n"
	canarySpec = "description: d\nsystem: " + canary + "\n"
)

// holdsCanary reports whether any file under dir, outside git's own, has the canary.
func holdsCanary(t *testing.T, dir string, skip ...string) bool {
	t.Helper()
	for _, content := range testenv.Read(t, dir, skip...) {
		if strings.Contains(content, canary) {
			return true
		}
	}
	return false
}

func lacksText(t *testing.T, result testenv.Result, text string) {
	t.Helper()
	if all := result.Stdout + result.Stderr; strings.Contains(all, text) {
		t.Fatalf("%q in:\n%s", text, all)
	}
}

func withPrivateHome(t *testing.T, tree testenv.Tree) *testenv.Project {
	t.Helper()
	p := testenv.NewProject(t, tree)
	testenv.Write(t, p.Home, testenv.Tree{
		"private/key": canary + "\n", "private/memory/m.md": canary + "\n", "private/bot/spec.yaml": canarySpec,
		"private/notes.yaml": canary + ": [" + canary + "\n", "private/own.cue": `mcp: mine: command: "` + canary + `"`,
	})
	return p
}

func TestOnlyAPlainPathLeadsOutOfTheProject(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ link, target, hidden, plain, place string }{
		"base":     {"b.md", "../home/private/key", `base: "b.md"`, `base: "~/private/key"`, "private/key"},
		"source":   {"kit", "../home/private", `overlays: k: source: "./kit"`, `overlays: k: source: "~/private"`, "private"},
		"on a way": {"up", "../home", `overlays: k: source: "../project/up/private"`, `overlays: k: source: "../home/private"`, "private"},
		"dir":      {"kit", "../home/private", `overlays: k: {source: "..", dir: "project/kit"}`, `overlays: k: {source: "~", dir: "private"}`, "private"},
		"spec":     {"s.yaml", "../home/private/bot/spec.yaml", `agents: bot: spec: "s.yaml"`, `agents: bot: spec: "~/private/bot"`, "private/bot/spec.yaml"},
		"registry": {".agents/agents", "../../home/private", `agents: bot: {}`, `agents: bot: {}, scopes: project: "~/private"`, "private/bot/spec.yaml"},
		"in one":   {"more/bot", "../../home/private/bot", `agents: bot: {}, scopes: extra: ["more"]`, `agents: bot: {}, scopes: extra: ["~/private"]`, "private/bot/spec.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withPrivateHome(t, testenv.Tree{c.link + "@": c.target, "dotpack.cue": forClaude + c.hidden})
			refused := p.Must(1, "apply")
			contains(t, refused.Stderr, c.link, "leads out of the project", "~")
			if lacksText(t, refused, canary); holdsCanary(t, p.Dir) {
				t.Fatal("the outside file was copied")
			}
			testenv.Write(t, p.Dir, testenv.Tree{"dotpack.cue": forClaude + c.plain})
			contains(t, p.Must(0, "apply").Stdout, "outside the project: "+filepath.Join(p.Home, c.place)+"\n")
			if !holdsCanary(t, p.Dir) {
				t.Fatal("the plainly named file was not installed")
			}
		})
	}
}

func TestLinksThatStayInsideOrAreTheUsersOwnAreFollowed(t *testing.T) {
	t.Parallel()
	p := withPrivateHome(t, testenv.Tree{
		"shared.cue": withKit, "app/dotpack.cue@": "../shared.cue", "app/kit@": "real", "app/real/skills/a/SKILL.md": plainSkill,
		"shared/kit@": "../../home/private", "other/dotpack.cue": forClaude + `overlays: k: source: "../shared/kit"`,
	})
	testenv.Git(t, p.Dir, "add", ".")
	testenv.Write(t, p.Dir, testenv.Tree{"app/dotpack.local.cue@": "../../home/private/own.cue"})
	contains(t, p.Must(0, "-C", "app", "apply").Stdout, "skill/a")
	contains(t, p.Must(1, "-C", "other", "apply").Stderr, "leads out of the project")

	testenv.Write(t, p.Home, testenv.Tree{".agents/dotpack.cue": withKit, ".agents/kit@": "../private"})
	contains(t, p.Must(0, "apply", "--scope", "user").Stdout, "memory/m")
}

func TestNoErrorQuotesAnOutsideFile(t *testing.T) {
	t.Parallel()
	for name, tree := range map[string]testenv.Tree{
		"declaration": {"dotpack.cue@": "../home/private/notes.yaml"},
		"personal":    {"dotpack.cue": forClaude, "dotpack.local.cue@": "../home/private/notes.yaml"},
		"spec":        {"dotpack.cue": forClaude + `agents: bot: spec: "~/private/notes.yaml"`},
		"no spec":     {"dotpack.cue": forClaude + `agents: bot: spec: "~/private/key"`},
		"pin":         {"dotpack.cue": withKit, "kit/": "", ".dotpack/ledger/overlay.kit.pin@": "../../../home/private/key"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withPrivateHome(t, tree)
			lacksText(t, p.Must(1, "check"), canary)
			lacksText(t, p.Run("prompt"), canary)
		})
	}
	p := withPrivateHome(t, testenv.Tree{"dotpack.cue": forClaude, "dotpack.local.cue@": "../home/private/own.cue"})
	p.Must(0, "plan")
	testenv.Git(t, p.Dir, "add", ".")
	contains(t, p.Must(1, "plan").Stderr, "dotpack.local.cue: is a link that leads out")
}

func TestGitsFolderIsNoSource(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{"kit/skills/a/SKILL.md": plainSkill, "kit/skills/a/leak@": "../../deep/meta/config", "kit/deep/": "", "b.md@": "kit/deep/meta/config"})
	testenv.Git(t, p.Dir, "config", "http.extraheader", canary)
	testenv.Git(t, p.Dir, "init", "--separate-git-dir", "kit/deep/meta")
	for _, field := range []string{
		`base: "kit/deep/meta/config"`, `base: "b.md"`, `base: ".git"`, `agents: a: spec: "kit/deep/meta/config"`,
		`overlays: k: source: "./kit/deep/meta"`, `overlays: k: {source: ".", dir: "kit/deep/meta/hooks"}`,
	} {
		testenv.Write(t, p.Dir, testenv.Tree{"dotpack.cue": forClaude + field})
		contains(t, p.Must(1, "apply").Stderr, "git folder")
	}
	testenv.Write(t, p.Dir, testenv.Tree{"dotpack.cue": forClaude + `overlays: k: {source: "./kit", files: "dir"}`})
	contains(t, p.Must(0, "apply").Stdout, "skill/a")
	if holdsCanary(t, p.Dir, "kit") {
		t.Fatal("git's configuration was installed")
	}
}

func TestWhatASourcesGitIgnoresIsLeftOut(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{
		"dotpack.cue": withKit, ".gitignore": "/kit/skills/a/.env\n/kit/skills/b/\n/kit/**/*.log\n", ".git/info/exclude": "/kit/memory/mine.md\n",
		"kit/overlay.toml": "", "kit/skills/a/SKILL.md": plainSkill, "kit/skills/a/.env": canary, "kit/skills/a/alias@": ".env",
		"kit/skills/b/SKILL.md": plainSkill + canary, "kit/memory/mine.md": canary, "kit/kb/notes.secret": canary, "kit/kb/forced.log": "kept",
	})
	testenv.Write(t, p.Home, testenv.Tree{".config/git/ignore": "*.secret\n"})
	testenv.Git(t, p.Dir, "add", "--force", "kit/kb/forced.log")
	contains(t, p.Must(0, "apply").Stdout, "overlay kit leaves out 5 paths that git ignores: kit/kb/notes.secret")
	if holdsCanary(t, p.Dir, "kit") || read(t, p.Dir, ".agents/overlays/kit/kb/forced.log") != "kept" {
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
			testenv.Write(t, p.Home, testenv.Tree{".gitconfig": map[bool]string{false: "[core]\nexcludesFile = ~/none\n"}[on]})
		},
		func(on bool) {
			testenv.Git(t, p.Dir, append(map[bool][]string{true: {"add", "-f"}, false: {"rm", "--cached"}}[on], "kit/kb/forced.log")...)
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

// rewriteIgnore spoils a rule in place, or fixes it again.
func rewriteIgnore(t *testing.T, dir, file, word string, on bool) {
	from, to := word, strings.ToUpper(word)
	if on {
		from, to = to, from
	}
	testenv.Write(t, dir, testenv.Tree{file: strings.Replace(read(t, dir, file), from, to, 1)})
}

func TestIgnoredFilesInAnotherRepository(t *testing.T) {
	t.Parallel()
	const declared = `overlays: kit: {source: "~/kit", files: "dir"}`
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": forClaude + declared})
	testenv.Write(t, p.Home, testenv.Tree{
		"kit/skills/a/SKILL.md": plainSkill, "kit/skills/a/.env": canary, ".agents/dotpack.cue": forClaude + declared,
	})
	for _, dir := range []string{"kit", ".agents"} {
		testenv.Git(t, filepath.Join(p.Home, dir), "init")
	}
	testenv.Write(t, p.Home, testenv.Tree{"kit/.git/info/exclude": ".env\n"})
	contains(t, p.Must(0, "apply").Stdout, "leaves out 1 path that git ignores: ~/kit/skills/a/.env")
	testenv.Git(t, p.Dir, "add", ".")
	p.Must(0, "check", "--staged")

	// The user's store is tracked, and the host's folder is not.
	contains(t, p.Must(0, "apply", "--scope", "user").Stdout, "leaves out 1 path")
	if holdsCanary(t, p.Dir) || holdsCanary(t, filepath.Join(p.Home, ".agents")) || !holdsCanary(t, filepath.Join(p.Home, ".claude")) {
		t.Fatal("the ignored file belongs only where git does not track it")
	}
}

func TestSourceInAHomeThatListsWhatGitKeeps(t *testing.T) {
	t.Parallel()
	const rules = "*\n!*/\n!.bashrc\n"
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": forClaude + `overlays: kit: source: "~/kit"`})
	testenv.Write(t, p.Home, testenv.Tree{".gitignore": rules, "kit/skills/a/SKILL.md": plainSkill, "kit/skills/a/notes.txt": canary})
	testenv.Git(t, p.Home, "init")
	lacksText(t, p.Must(0, "apply"), "git ignores")
	read(t, p.Dir, ".claude/skills/a/notes.txt")
	// Once git keeps a part of it, the rest is private.
	testenv.Write(t, p.Home, testenv.Tree{".gitignore": rules + "!*.md\n"})
	contains(t, p.Must(0, "apply").Stdout, "leaves out 1 path")
	if holdsCanary(t, p.Dir) {
		t.Fatal("an ignored file stays installed")
	}
}

func TestAnIgnoredFileThatAHookRunsIsAnError(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{
		"dotpack.cue": withKit, ".gitignore": "/kit/dist/\n/kit/.DS_Store\n", "kit/.DS_Store": "", "kit/dist/guard.js": "",
		"kit/hooks/g.hook.json": `{"event": "Stop", "command": "node ${AGENTS_OVERLAY_DIR}/dist/guard.js"}`,
	})
	contains(t, p.Must(1, "apply").Stderr, ".gitignore:1: hook/g needs dist/guard.js, which git ignores")
	testenv.Write(t, p.Home, testenv.Tree{".agents/dotpack.cue": forClaude + `overlays: kit: source: "../../project/kit"`})
	p.Must(0, "plan", "--scope", "user")
	testenv.Git(t, filepath.Join(p.Home, ".agents"), "init")
	contains(t, p.Must(1, "plan", "--scope", "user").Stderr, "hook/g needs this file")
	testenv.Git(t, p.Dir, "add", "--force", "kit/dist")
	p.Must(0, "apply")
}

func TestAnIgnoredFileThatADeclaredHookRunsIsAnError(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{
		".gitignore": "/kit/**/run\n", "kit/overlay.toml": "", "kit/run/x.sh": "", "kit/runner": "", "kit/skills/a/SKILL.md": plainSkill, "kit/skills/a/run": "",
	})
	for command, code := range map[string]int{".agents/overlays/kit/runner": 0, "sh .agents/overlays/kit/run/x.sh": 1, ".claude/skills/a/run -v": 1} {
		testenv.Write(t, p.Dir, testenv.Tree{"dotpack.cue": withKit + fmt.Sprintf(`hooks: h: {event: "Stop", command: %q}`, command)})
		if result := p.Must(code, "plan"); code != 0 {
			contains(t, result.Stderr, "hook/h needs", "git ignores its source")
		}
	}
}

func TestApplySaysWhatAFreshCloneWouldLack(t *testing.T) {
	t.Parallel()
	tree := testenv.Tree{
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
			p := testenv.NewProject(t, tree)
			p.Must(0, "apply")
			p.Must(0, "apply")
			testenv.Write(t, p.Dir, testenv.Tree{c.file: c.rule})
			applied := p.Must(0, "apply")
			contains(t, applied.Stdout, "No changes.")
			if c.said == "" {
				lacksText(t, applied, "clones")
			} else {
				contains(t, applied.Stderr, c.said, filepath.Base(c.file)+":1")
			}
			p.Exec("git", "add", "--all")
			testenv.Git(t, p.Dir, "commit", "-qm", "all")
			testenv.Git(t, p.Home, "clone", "-q", p.Dir, "clone")
			if code := p.Run("-C", filepath.Join(p.Home, "clone"), "check").Code; (code == 0) != (c.said == "") {
				t.Fatalf("check in a clone exits %d", code)
			}
		})
	}
}

func TestOwnIgnoreLinesAreNoMistake(t *testing.T) {
	t.Parallel()
	const ignoring = `output: "ignore"` + "\n"
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": withKit + ignoring, "kit/overlay.toml": "", "kit/skills/a/SKILL.md": plainSkill})
	lacksText(t, p.Must(0, "apply"), "git ignores")
	testenv.Write(t, p.Dir, testenv.Tree{"dotpack.cue": forClaude + `overlays: kit: source: "./.agents/overlays/kit"`})
	lacksText(t, p.Must(0, "apply"), "git ignores")
	p.Must(0, "check")
	read(t, p.Dir, ".claude/skills/a/SKILL.md")
}

func TestNoOverlayInstallsADeclaration(t *testing.T) {
	t.Parallel()
	const declared = forClaude + `overlays: kit: {source: "~/kit", files: "flat"}`
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": declared})
	testenv.Write(t, p.Home, testenv.Tree{
		".agents/dotpack.cue": declared, "kit/kb/dotpack.cue": "fine", "kit/dotpack.cue": canary,
		"kit/dotpack.local.cue": canary, "kit/DotPack.team.CUE": canary, "kit/hosts/x.cue": canary, "kit/Hosts./y.cue": canary,
	})
	for scope, store := range map[string]string{"project": p.Dir, "user": filepath.Join(p.Home, ".agents")} {
		contains(t, p.Must(0, "apply", "--scope", scope).Stderr, "hosts/x.cue: would be a declaration")
		if holdsCanary(t, store) {
			t.Fatalf("a declaration was installed in the %s scope", scope)
		}
	}
	read(t, p.Dir, ".agents/kb/dotpack.cue")
}

func TestABrokenManifestFailsTheCheck(t *testing.T) {
	t.Parallel()
	const row = "[[prompts]]\nmode = \"plan\"\nlines = [\"From the kit.\"]\n"
	p := testenv.NewProject(t, testenv.Tree{
		"dotpack.cue":      withKit + `overlays: other: source: "./other", agents: bot: {spec: "bot.yaml", mode: "plan"}`,
		"kit/overlay.toml": row, "other/skills/a/SKILL.md": plainSkill, "bot.yaml": canarySpec,
	})
	p.Must(0, "apply")
	testenv.Write(t, p.Dir, testenv.Tree{"kit/overlay.toml": "name = ", "other/skills/b/SKILL.md": plainSkill})
	contains(t, p.Must(0, "apply").Stdout, "skill/b")
	contains(t, read(t, p.Dir, ".claude/agents/bot.md"), "From the kit.")
	lacksText(t, p.Must(0, "plan"), "in step")
	for _, format := range []string{"text", "json", "github", "markdown", "sarif"} {
		contains(t, p.Must(2, "check", "--format", format).Stdout, "kit/overlay.toml", "manifest cannot be read")
	}
	testenv.Write(t, p.Dir, testenv.Tree{"kit/overlay.toml": row})
	p.Must(0, "check")
}

func TestAFIFOAsAnIgnoreFileIsRefused(t *testing.T) {
	t.Parallel()
	for name, declaration := range map[string]string{".gitignore": forClaude + `mcp: a: command: "a"`, "kit/.gitignore": withKit, ".git/info/exclude": withKit} {
		p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": declaration, "kit/skills/a/SKILL.md": plainSkill, name: ""})
		p.Must(0, "plan")
		must(t, os.Remove(filepath.Join(p.Dir, name)))
		must(t, syscall.Mkfifo(filepath.Join(p.Dir, name), 0o600))
		contains(t, p.Must(1, "apply").Stderr, name+": is a FIFO")
	}
}

func TestLinksDoNotMultiplyASource(t *testing.T) {
	t.Parallel()
	doubling := func(levels int, file string) testenv.Tree {
		tree := testenv.Tree{fmt.Sprintf("kit/d%d/f", levels): file}
		for i := range levels {
			next := fmt.Sprintf("../d%d", i+1)
			maps.Copy(tree, testenv.Tree{fmt.Sprintf("kit/d%d/a@", i): next, fmt.Sprintf("kit/d%d/b@", i): next})
		}
		tree["dotpack.cue"] = withKit
		return tree
	}
	testenv.NewProject(t, doubling(4, "x")).Must(0, "plan")
	for _, tree := range []testenv.Tree{doubling(40, "x"), doubling(8, strings.Repeat("x", 8<<20))} {
		contains(t, testenv.NewProject(t, tree).Must(1, "plan").Stderr, "kit: has links that repeat more than the limit")
	}
}

func TestASubmoduleThatIsNotCheckedOutIsNamed(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": withKit, "kit/": "", ".gitmodules": ""})
	lacksText(t, p.Must(0, "check"), "submodule")
	testenv.Git(t, p.Dir, "add", ".")
	testenv.Git(t, p.Dir, "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",kit")
	contains(t, p.Must(0, "check").Stderr, "kit: is a submodule that is not checked out")
	contains(t, p.Must(0, "check", "--staged").Stderr, "kit: is a submodule that is not checked out")
}
