//go:build !windows

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	skillA       = "---\nname: a\ndescription: d\n---\nBody\n"
	shellScript  = "#!/bin/sh\necho ok\n"
	skillScript  = ".agents/skills/a/run.sh"
	codexOverlay = `hosts: ["codex"], overlays: o: source: "./o"`
)

// withGitSource returns a project whose overlay is another repository, which has a skill with a script.
func withGitSource(t *testing.T) (p, source project) {
	t.Helper()
	source = newProject(t, tree{"skills/a/SKILL.md": skillA, "skills/a/run.sh*": shellScript})
	source.commit()
	source.git("tag", "-am", "first", "v1")
	return newProject(t, tree{
		"dotpack.cue": `hosts: ["codex"], overlays: o: {source: "file://` + source.Dir + `", ref: "v1"}`,
	}), source
}

func TestScriptThatGainedCRLFIsRepaired(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": codexOverlay, "o/skills/a/SKILL.md": skillA,
		"o/skills/a/run.sh*":  "echo ok\n",
		"o/skills/a/shebang":  shellScript,
		"o/skills/a/large":    shellScript + strings.Repeat("#\n", 200<<10),
		"o/skills/a/notes.md": "Text\n",
		"o/skills/a/run.bat*": "echo ok\n",
		"o/skills/a/mixed*":   shellScript + "printf 'a\r\n'\n",
		"o/guard.sh":          "exit 2\n",
		"o/hooks/g.hook.json": `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"sh ` +
			`${AGENTS_OVERLAY_DIR}/guard.sh"}]}]}}`,
	})
	p.Must(0, "apply")
	p.commit()
	for name, code := range map[string]int{
		skillScript: 2, ".agents/skills/a/shebang": 2, ".agents/skills/a/large": 2, ".agents/overlays/o/guard.sh": 2,
		".agents/skills/a/notes.md": 0, ".agents/skills/a/SKILL.md": 0, ".agents/skills/a/run.bat": 0,
	} {
		before := p.read(name)
		p.replaceAll(name, "\n", "\r\n")
		p.git("add", "-A")
		p.Must(code, "check")
		p.Must(code, "check", "--staged")
		p.Must(0, "apply")
		if code != 0 {
			same(t, p.read(name), before)
		}
	}
	same(t, p.git("status", "--porcelain", ".dotpack"), "")
}

func TestConvertedCheckoutStaysInStep(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	origin, _ := withGitSource(t)
	origin.Must(0, "apply")
	origin.commit()
	p := origin.freshClone("-c", "core.autocrlf=true")
	same(t, p.read(skillScript), strings.ReplaceAll(shellScript, "\n", "\r\n"))
	p.says(0, "text eol=lf", "check")
	p.says(0, "", "check", "--staged")
	must(t, os.MkdirAll(filepath.Join(p.Dir, ".dotpack", "local"), 0o700))
	p.warmStatCache()
	p.write(tree{".gitattributes": "*.sh text eol=lf\n"})
	p.Must(2, "check")
	p.Must(0, "apply")
	same(t, p.read(skillScript), shellScript)

	// A branch that asks for CRLF breaks the script for everyone.
	origin.write(tree{".gitattributes": "*.sh text eol=crlf\n"})
	origin.commit()
	origin.freshClone("-c", "core.autocrlf=true").says(2, "CRLF", "check")
}

// Git for Windows has its system file where it is installed, and turns core.autocrlf on there.
func TestConversionSetWhereOnlyGitLooks(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, _ := withGitSource(t)
	p.Must(0, "apply")
	p.commit()
	p.replaceAll(skillScript, "\n", "\r\n")
	git := testenv.Program(t, "git")
	prefix := testenv.Dir(t)
	testenv.Write(t, prefix, tree{
		"gitconfig": "[core]\nautocrlf = true\n",
		"git*": "#!/bin/sh\nGIT_CONFIG_NOSYSTEM=0 GIT_CONFIG_SYSTEM='" + prefix + "/gitconfig' exec '" + git +
			"' \"$@\"\n",
	})
	p.Env = []string{"PATH=" + prefix}
	p.says(0, "text eol=lf", "check")
	p.warmStatCache()
	testenv.Write(t, prefix, tree{"gitconfig": ""})
	p.Must(2, "check")
}

func withLinks(t *testing.T) project {
	t.Helper()
	p := newProject(t, tree{
		"dotpack.cue": `hosts: ["claude-code", "codex"], overlays: o: source: "./o"`,
		"CLAUDE.md":   "By hand.\n", "AGENTS.md@": "CLAUDE.md",
		".agents/skills/mine/SKILL.md": skillA, ".claude/skills@": "../.agents/skills",
		"o/memory/m.md": "Remember.\n", "o/skills/a/SKILL.md": skillA,
		"o/shared/run.sh*": shellScript, "o/skills/a/run.sh@": "../../shared/run.sh", "o/skills/a/lib@": "../../shared",
	})
	p.commit()
	return p
}

func TestLinksCheckedOutAsTextGiveTheSameCommit(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	origin := withLinks(t)
	p := origin.freshClone("-c", "core.symlinks=false")
	p.says(0, "AGENTS.md: is a link that git checked out as text", "apply")
	same(t, p.read("AGENTS.md"), "CLAUDE.md")
	p.warmStatCache()
	p.commit()
	origin.says(0, "", "apply")
	origin.commit()
	same(t, p.git("ls-tree", "-r", "HEAD"), origin.git("ls-tree", "-r", "HEAD"))
	p.says(0, "", "check", "--staged")
	p.Must(0, "destroy", "--yes")
	p.git("add", "-A")
	same(t, p.git("diff", "--cached", "HEAD~"), "")
}

func TestTextOfALinkIsGuarded(t *testing.T) {
	t.Parallel()
	p := withLinks(t).freshClone("-c", "core.symlinks=false")
	for text, cause := range map[string]string{
		"CLAUDE.md\n\nMore.\n": "checked out as text", "../outside.md": "leads out of the project",
	} {
		p.write(tree{"AGENTS.md": text})
		p.says(1, cause, "apply")
		same(t, p.read("AGENTS.md"), text)
	}
}
