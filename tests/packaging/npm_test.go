//go:build !windows

package packaging

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const linkedBin = "node_modules/.bin/dotpack"

// withPackage returns a machine that has the npm package as npm lays it out, and the folder of the platform's.
func withPackage(t *testing.T, program string) (m machine, platformDir string) {
	m = newMachine(t, nil)
	platform := "@dotpack/" + strings.TrimSpace(m.run(0, testenv.Program(t, "node"), "-p", `os.platform()+"-"+os.arch()`))
	platformDir = filepath.Join(m.home, "node_modules", platform)
	testenv.Write(t, platformDir, testenv.Tree{"package.json": `{"version": "1.2.3"}`, "bin/dotpack*": program})
	files := testenv.Read(t, filepath.Join(testenv.ModuleDir(), "packaging/npm/dotpack"))
	files["package.json"] = `{"version": "1.2.3", "optionalDependencies": {"` + platform + `": "1.2.3"}}`
	testenv.Write(t, m.home+"/node_modules/dotpack", files)
	testenv.Write(t, m.home, testenv.Tree{linkedBin + "@": "../dotpack/bin/dotpack.js", "own@": m.home + "/" + linkedBin})
	return m, platformDir
}

func TestLauncherStartsNodeOnce(t *testing.T) {
	m, _ := withPackage(t, "#!/bin/sh\nprintf '[%s]' \"$@\" \"$(cat)\"\nexit 2\n")
	const call, want = `echo in | "$@" 'a b' '' '$x'`, "[a b][][$x][in]"
	testenv.Write(t, m.home, testenv.Tree{"broken/node*": "#!/bin/sh\nexit 99\n"})
	withoutNode := []string{"-c", `PATH=$HOME/broken:$PATH; ` + call, "sh"}

	same(t, m.run(2, "sh", "-c", call, "sh", "node", "node_modules/dotpack/bin/dotpack.js"), want)
	m.run(99, "sh", append(withoutNode, linkedBin)...)
	same(t, m.run(2, "sh", "-c", call, "sh", linkedBin), want)
	for _, link := range []string{linkedBin, "./own"} {
		same(t, m.run(2, "sh", append(withoutNode, link)...), want)
	}
	same(t, m.run(2, "sh", "-c", call, "sh", "node", linkedBin), want)
}

func TestLauncherTurnsAnInterruptIntoAHangup(t *testing.T) {
	m, _ := withPackage(t, "#!/bin/sh\ntrap 'echo stopping; exit 7' HUP\nkill -INT $PPID\n"+
		"for second in $(seq 60); do sleep 1; done\n")
	same(t, m.run(7, linkedBin), "stopping\n")
}

func TestLauncherExplainsAWrongPlatformPackage(t *testing.T) {
	m, platformDir := withPackage(t, standIn("program"))
	testenv.Write(t, platformDir, testenv.Tree{"package.json": `{"version": "1.0.0"}`})
	contains(t, m.run(1, linkedBin), "has the version 1.0.0, not 1.2.3; install dotpack again")
	m.run(0, "rm", "-r", platformDir)
	contains(t, m.run(1, linkedBin), "is not installed; install dotpack again")
	testenv.Write(t, m.home, testenv.Tree{"node_modules/dotpack/package.json": `{"optionalDependencies": {}}`})
	contains(t, m.run(1, linkedBin), "has no npm package for")
}
