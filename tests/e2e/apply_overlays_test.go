//go:build !windows

package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestNoOverlayInstallsADeclaration(t *testing.T) {
	t.Parallel()
	const declared = forClaude + `overlays: kit: {source: "~/kit", files: "flat"}`
	p := newProject(t, tree{"dotpack.cue": declared})
	p.home().write(tree{
		".agents/dotpack.cue": declared, "kit/kb/dotpack.cue": "fine", "kit/dotpack.cue": canary,
		"kit/dotpack.local.cue": canary,
		"kit/DotPack.team.CUE":  canary,
		"kit/hosts/x.cue":       canary,
		"kit/Hosts./y.cue":      canary,
	})
	for scope, store := range map[string]string{"project": p.Dir, "user": filepath.Join(p.Home, ".agents")} {
		contains(t, p.Must(0, "apply", "--scope", scope).Stderr, "hosts/x.cue: would be a declaration")
		if holdsCanary(t, store) {
			t.Fatalf("a declaration was installed in the %s scope", scope)
		}
	}
	same(t, p.has(".agents/kb/dotpack.cue"), true)
}

func TestABrokenManifestFailsTheCheck(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const ownershipRow = "[[prompts]]\nmode = \"plan\"\nlines = [\"From the kit.\"]\n"
	p := newProject(t, tree{
		"dotpack.cue":      withKit + `overlays: other: source: "./other", agents: bot: {spec: "bot.yaml", mode: "plan"}`,
		"kit/overlay.toml": ownershipRow, "other/skills/a/SKILL.md": plainSkill, "bot.yaml": canarySpec,
	})
	p.Must(0, "apply")
	p.write(tree{"kit/overlay.toml": "name = ", "other/skills/b/SKILL.md": plainSkill})
	contains(t, p.Must(0, "apply").Stdout, "skill/b")
	contains(t, p.read(".claude/agents/bot.md"), "From the kit.")
	lacks(t, p.Must(0, "plan").Output(), "in step")
	for _, format := range []string{"text", "json", "github", "markdown", "sarif"} {
		contains(t, p.Must(2, "check", "--format", format).Stdout, "kit/overlay.toml", "manifest cannot be read")
	}
	p.write(tree{"kit/overlay.toml": ownershipRow})
	p.Must(0, "check")
}

func TestLinksDoNotMultiplyASource(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	doubling := func(levels int, file string) tree {
		files := tree{fmt.Sprintf("kit/d%d/f", levels): file}
		for i := range levels {
			next := fmt.Sprintf("../d%d", i+1)
			maps.Copy(files, tree{fmt.Sprintf("kit/d%d/a@", i): next, fmt.Sprintf("kit/d%d/b@", i): next})
		}
		files["dotpack.cue"] = withKit
		return files
	}
	newProject(t, doubling(4, "x")).Must(0, "plan")
	for _, files := range []tree{doubling(40, "x"), doubling(8, strings.Repeat("x", 8<<20))} {
		contains(t, newProject(t, files).Must(1, "plan").Stderr, "kit: has links that repeat more than the limit")
	}
}

func TestASubmoduleThatIsNotCheckedOutIsNamed(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": withKit, "kit/": "", ".gitmodules": ""})
	lacks(t, p.Must(0, "check").Output(), "submodule")
	p.git("add", ".")
	p.git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",kit")
	contains(t, p.Must(0, "check").Stderr, "kit: is a submodule that is not checked out")
	contains(t, p.Must(0, "check", "--staged").Stderr, "kit: is a submodule that is not checked out")
}
