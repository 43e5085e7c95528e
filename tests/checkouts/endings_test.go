//go:build !windows

package checkouts

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestScriptThatGainedCRLFIsRepaired(t *testing.T) {
	t.Parallel()
	p := newProject(t, testenv.Tree{
		"dotpack.cue": localPack, "o/skills/a/SKILL.md": skill,
		"o/skills/a/run.sh*": "echo ok\n", "o/skills/a/shebang": script, "o/skills/a/large": script + strings.Repeat("#\n", 200<<10),
		"o/skills/a/notes.md": "Text\n", "o/skills/a/run.bat*": "echo ok\n", "o/skills/a/mixed*": script + "printf 'a\r\n'\n",
		"o/guard.sh":          "exit 2\n",
		"o/hooks/g.hook.json": `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"sh ${AGENTS_OVERLAY_DIR}/guard.sh"}]}]}}`,
	})
	p.Must(0, "apply")
	p.commit()
	for name, code := range map[string]int{
		installed: 2, ".agents/skills/a/shebang": 2, ".agents/skills/a/large": 2, ".agents/overlays/o/guard.sh": 2,
		".agents/skills/a/notes.md": 0, ".agents/skills/a/SKILL.md": 0, ".agents/skills/a/run.bat": 0,
	} {
		before := p.read(name)
		p.replace(name, "\n", "\r\n")
		p.git("add", "-A")
		p.Must(code, "check")
		p.Must(code, "check", "--staged")
		p.Must(0, "apply")
		if code != 0 {
			p.same(before, p.read(name))
		}
	}
	p.same("", p.git("status", "--porcelain", ".dotpack"))
}

func TestConvertedCheckoutStaysInStep(t *testing.T) {
	t.Parallel()
	origin, _ := withGitSource(t)
	origin.Must(0, "apply")
	origin.commit()
	p := origin.clone("core.autocrlf=true")
	p.same(strings.ReplaceAll(script, "\n", "\r\n"), p.read(installed))
	p.says(0, "text eol=lf", "check")
	p.says(0, "", "check", "--staged")
	p.ok(os.MkdirAll(filepath.Join(p.Dir, ".dotpack", "local"), 0o700))
	p.warm()
	p.write(testenv.Tree{".gitattributes": "*.sh text eol=lf\n"})
	p.Must(2, "check")
	p.Must(0, "apply")
	p.same(script, p.read(installed))

	// A branch that asks for CRLF breaks the script for everyone.
	origin.write(testenv.Tree{".gitattributes": "*.sh text eol=crlf\n"})
	origin.commit()
	origin.clone("core.autocrlf=true").says(2, "CRLF", "check")
}

// Git for Windows has its system file where it is installed, and turns core.autocrlf on there.
func TestConversionSetWhereOnlyGitLooks(t *testing.T) {
	t.Parallel()
	p, _ := withGitSource(t)
	p.Must(0, "apply")
	p.commit()
	p.replace(installed, "\n", "\r\n")
	git, err := exec.LookPath("git")
	p.ok(err)
	prefix := testenv.Dir(t)
	testenv.Write(t, prefix, testenv.Tree{
		"gitconfig": "[core]\nautocrlf = true\n",
		"git*":      "#!/bin/sh\nGIT_CONFIG_NOSYSTEM=0 GIT_CONFIG_SYSTEM='" + prefix + "/gitconfig' exec '" + git + "' \"$@\"\n",
	})
	p.Env = []string{"PATH=" + prefix}
	p.says(0, "text eol=lf", "check")
	p.warm()
	testenv.Write(t, prefix, testenv.Tree{"gitconfig": ""})
	p.Must(2, "check")
}
