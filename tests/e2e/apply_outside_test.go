//go:build !windows

package e2e

import (
	"path/filepath"
	"strings"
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

func withPrivateHome(t *testing.T, files tree) project {
	t.Helper()
	p := newProject(t, files)
	p.home().write(tree{
		"private/key": canary + "\n", "private/memory/m.md": canary + "\n", "private/bot/spec.yaml": canarySpec,
		"private/notes.yaml": canary + ": [" + canary + "\n", "private/own.cue": `mcp: mine: command: "` + canary + `"`,
	})
	return p
}

func TestOnlyAPlainPathLeadsOutOfTheProject(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, c := range map[string]struct{ link, target, hidden, plain, place string }{
		"base":   {"b.md", "../home/private/key", `base: "b.md"`, `base: "~/private/key"`, "private/key"},
		"source": {"kit", "../home/private", `overlays: k: source: "./kit"`, `overlays: k: source: "~/private"`, "private"},
		"on a way": {
			"up", "../home", `overlays: k: source: "../project/up/private"`, `overlays: k: source: "../home/private"`, "private",
		},
		"dir": {
			"kit", "../home/private", `overlays: k: {source: "..", dir: "project/kit"}`,
			`overlays: k: {source: "~", dir: "private"}`, "private",
		},
		"spec": {
			"s.yaml", "../home/private/bot/spec.yaml", `agents: bot: spec: "s.yaml"`, `agents: bot: spec: "~/private/bot"`,
			"private/bot/spec.yaml",
		},
		"registry": {
			".agents/agents", "../../home/private", `agents: bot: {}`, `agents: bot: {}, scopes: project: "~/private"`,
			"private/bot/spec.yaml",
		},
		"in one": {
			"more/bot", "../../home/private/bot", `agents: bot: {}, scopes: extra: ["more"]`,
			`agents: bot: {}, scopes: extra: ["~/private"]`, "private/bot/spec.yaml",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withPrivateHome(t, tree{c.link + "@": c.target, "dotpack.cue": forClaude + c.hidden})
			refused := p.Must(1, "apply")
			contains(t, refused.Stderr, c.link, "leads out of the project", "~")
			lacks(t, refused.Output(), canary)
			if holdsCanary(t, p.Dir) {
				t.Fatal("the outside file was copied")
			}
			p.write(tree{"dotpack.cue": forClaude + c.plain})
			contains(t, p.Must(0, "apply").Stdout, "outside the project: "+filepath.Join(p.Home, c.place)+"\n")
			if !holdsCanary(t, p.Dir) {
				t.Fatal("the plainly named file was not installed")
			}
		})
	}
}

func TestLinksThatStayInsideOrAreTheUsersOwnAreFollowed(t *testing.T) {
	t.Parallel()
	p := withPrivateHome(t, tree{
		"shared.cue":                 withKit,
		"app/dotpack.cue@":           "../shared.cue",
		"app/kit@":                   "real",
		"app/real/skills/a/SKILL.md": plainSkill,
		"shared/kit@":                "../../home/private",
		"other/dotpack.cue":          forClaude + `overlays: k: source: "../shared/kit"`,
	})
	p.git("add", ".")
	p.write(tree{"app/dotpack.local.cue@": "../../home/private/own.cue"})
	contains(t, p.Must(0, "-C", "app", "apply").Stdout, "skill/a")
	contains(t, p.Must(1, "-C", "other", "apply").Stderr, "leads out of the project")

	p.home().write(tree{".agents/dotpack.cue": withKit, ".agents/kit@": "../private"})
	contains(t, p.Must(0, "apply", "--scope", "user").Stdout, "memory/m")
}

func TestNoErrorQuotesAnOutsideFile(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, files := range map[string]tree{
		"declaration": {"dotpack.cue@": "../home/private/notes.yaml"},
		"personal":    {"dotpack.cue": forClaude, "dotpack.local.cue@": "../home/private/notes.yaml"},
		"spec":        {"dotpack.cue": forClaude + `agents: bot: spec: "~/private/notes.yaml"`},
		"no spec":     {"dotpack.cue": forClaude + `agents: bot: spec: "~/private/key"`},
		"pin":         {"dotpack.cue": withKit, "kit/": "", ".dotpack/ledger/overlay.kit.pin@": "../../../home/private/key"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withPrivateHome(t, files)
			lacks(t, p.Must(1, "check").Output(), canary)
			lacks(t, p.Run("prompt").Output(), canary)
		})
	}
	p := withPrivateHome(t, tree{"dotpack.cue": forClaude, "dotpack.local.cue@": "../home/private/own.cue"})
	p.Must(0, "plan")
	p.git("add", ".")
	contains(t, p.Must(1, "plan").Stderr, "dotpack.local.cue: is a link that leads out")
}

func TestGitsFolderIsNoSource(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{
		"kit/skills/a/SKILL.md": plainSkill,
		"kit/skills/a/leak@":    "../../deep/meta/config",
		"kit/deep/":             "",
		"b.md@":                 "kit/deep/meta/config",
	})
	p.git("config", "http.extraheader", canary)
	p.git("init", "--separate-git-dir", "kit/deep/meta")
	for _, field := range []string{
		`base: "kit/deep/meta/config"`, `base: "b.md"`, `base: ".git"`, `agents: a: spec: "kit/deep/meta/config"`,
		`overlays: k: source: "./kit/deep/meta"`, `overlays: k: {source: ".", dir: "kit/deep/meta/hooks"}`,
	} {
		p.write(tree{"dotpack.cue": forClaude + field})
		contains(t, p.Must(1, "apply").Stderr, "git folder")
	}
	p.write(tree{"dotpack.cue": forClaude + `overlays: k: {source: "./kit", files: "dir"}`})
	contains(t, p.Must(0, "apply").Stdout, "skill/a")
	if holdsCanary(t, p.Dir, "kit") {
		t.Fatal("git's configuration was installed")
	}
}

func TestAPolicyIsNotReadThroughALinkOutOfTheProject(t *testing.T) {
	t.Parallel()
	p := withPrivateHome(t, tree{
		"dotpack.cue": forClaude, "out.cue@": "../home/private/notes.yaml", "in.cue@": "policy.cue", "policy.cue": "",
	})
	p.Must(0, "check", "--policy", "in.cue")
	refused := p.Must(1, "check", "--policy", "out.cue")
	contains(t, refused.Stderr, "leads out of the project")
	lacks(t, refused.Output(), canary)
}

func TestAMigrationCopiesNothingFromGitsFolder(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{".ruler/style.md": "Style.\n", ".ruler/leak.md@": "../.git/config"})
	p.git("config", "http.extraheader", canary)
	result := p.Run("import", "--from", "ruler")
	contains(t, result.Output(), "git folder")
	same(t, p.has(".agents/overlays/main/rules/style.md"), true)
	if holdsCanary(t, p.Dir) {
		t.Fatal("git's configuration was imported")
	}
}
