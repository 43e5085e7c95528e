//go:build !windows

package packaging

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func (m machine) install(code int, args ...string) string {
	m.Helper()
	return m.run(code, filepath.Join(testenv.ModuleDir(), "packaging/install.sh"), args...)
}

func (m machine) files() testenv.Tree { return testenv.Read(m, m.home) }

func TestScriptInstallsThePlatformsProgram(t *testing.T) {
	for target, c := range map[string]struct{ system, cpu, version, program string }{
		"linux_amd64":   {"Linux", "x86_64", "1.2.3", "dotpack"},
		"linux_arm64":   {"Linux", "aarch64", "v1.2.3", "dotpack"},
		"darwin_arm64":  {"Darwin", "arm64", "latest", "dotpack"},
		"windows_amd64": {"MINGW64_NT-10.0", "x86_64", "", "dotpack.exe"},
	} {
		t.Run(target, func(t *testing.T) {
			m := newMachine(t, newReleases(t)).with("SYSTEM="+c.system, "CPU="+c.cpu, "DOTPACK_VERSION="+c.version)
			if c.program == "dotpack.exe" {
				testenv.Program(t, "unzip")
			}
			want := m.files()
			want[".local/bin/"+c.program+"*"] = standIn(target)
			testenv.Write(t, m.home, testenv.Tree{".local/bin/" + c.program + "*": standIn("older")})
			contains(t, m.install(0), "Installed dotpack 1.2.3 in "+m.home+"/.local/bin.\nAdd that folder to PATH")
			same(t, m.files(), want)
			for _, args := range [][]string{{"--dir", "stubs"}, {"--dir=~/stubs/"}} {
				same(t, m.install(0, args...), "Installed dotpack 1.2.3 in "+m.home+"/stubs.\n")
			}
		})
	}
}

func TestScriptMakesDoWithWgetAndShasum(t *testing.T) {
	m := newMachine(t, newReleases(t))
	for _, name := range strings.Fields("wget shasum awk sed head tar gzip mktemp mkdir chmod mv rm") {
		testenv.Write(t, m.home, testenv.Tree{"stubs/" + name + "@": testenv.Program(t, name)})
	}
	m = m.with("PATH=" + m.home + "/stubs")
	m.install(0)
	same(t, m.run(0, m.home+"/.local/bin/dotpack"), "linux_amd64\n")
	m.run(0, "rm", "stubs/shasum")
	contains(t, m.install(1), "needs sha256sum or shasum")
}

func TestScriptInstallsNothingOfADamagedRelease(t *testing.T) {
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			r := newReleases(t)
			damage.do(r)
			m := newMachine(t, r)
			testenv.Write(t, m.home, testenv.Tree{".local/bin/dotpack*": standIn("older")})
			before := m.files()
			for _, version := range []string{"1.2.3", "latest"} {
				contains(t, m.install(1, "--version", version), damage.want)
				same(t, m.files(), before)
			}
		})
	}
}

func TestScriptExplainsWhatItCannotInstall(t *testing.T) {
	m := newMachine(t, newReleases(t))
	before := m.files()
	contains(t, m.install(3, "--version", "9.9.9"), "/download/v9.9.9/checksums.txt; check the version")
	contains(t, m.with("SYSTEM=Plan9").install(3), "no release binary for Plan9")
	contains(t, m.with("CPU=riscv64").install(3), "no release binary for riscv64")
	for _, version := range []string{"1.2", "main", "1.2.3/../v1.2.3", "1.2.3\n::error::x"} {
		same(t, m.install(1, "--version", version), "error: the version must be a whole one, such as 0.2.0, or latest\n")
	}
	contains(t, m.install(1, "--dir"), "--dir needs a value")
	contains(t, m.install(1, "1.2.3"), "unknown argument 1.2.3")
	contains(t, m.install(1, "--dir", "stubs/uname"), "name another folder")
	same(t, m.files(), before)
}

func TestScriptThatIsCutShortRunsNothing(t *testing.T) {
	m := newMachine(t, newReleases(t))
	script, before := testenv.ReadFile(t, testenv.ModuleDir(), "packaging/install.sh"), m.files()
	for _, next := range []string{"usage()", "download \"$release/$archive\"", "printf 'Installed", "}\n"} {
		m.run(2, "sh", "-c", script[:strings.LastIndex(script, "\n"+next)])
		same(t, m.files(), before)
	}
	contains(t, m.run(0, "sh", "-c", script), "Installed")
}

func TestFormulaHasEachArchivesChecksum(t *testing.T) {
	r := newReleases(t)
	m := newMachine(t, r).with("DOTPACK_BASE_URL=http://127.0.0.1/releases/")
	testenv.Write(t, m.home, testenv.Tree{
		"good": r[checksums], "empty": "", "mixed": r[checksums] + strings.ReplaceAll(r[checksums], "1.2.3", "1.2.4"),
	})
	generator := filepath.Join(testenv.ModuleDir(), "packaging/homebrew/formula")
	formula := strings.Join(strings.Fields(m.run(0, generator, "good")), " ")
	block := func(cpu, target string) string {
		path := folder + "dotpack_1.2.3_" + target + ".tar.gz"
		return "on_" + cpu + ` do url "http://127.0.0.1/releases` + path + `" sha256 "` + sum(r[path]) + `" end `
	}
	contains(t, formula, `version "1.2.3"`)
	contains(t, formula, "on_macos do "+block("arm", "darwin_arm64")+block("intel", "darwin_amd64")+"end")
	contains(t, formula, "on_linux do "+block("arm", "linux_arm64")+block("intel", "linux_amd64")+"end")
	for _, bad := range []string{"empty", "mixed"} {
		contains(t, m.run(1, generator, bad), bad+" must list the archives of one version")
	}
}
