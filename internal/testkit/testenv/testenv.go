// Package testenv has the helpers that all tests share: a temporary HOME, trees of files, git, the corpus
// and the built binary.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// RequireVariable names the environment variable that turns a skip for a missing prerequisite into a failure.
const RequireVariable = "DOTPACK_TEST_REQUIRE"

// Missing skips the test for lack of a prerequisite, or fails it where all must run.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv(RequireVariable) != "" {
		t.Fatal(why)
	}
	t.Skip(why)
}

// Program returns the location of a program on PATH, without which the test cannot run.
func Program(t testing.TB, name string) string {
	t.Helper()
	unixIfShell(t, name)
	location, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "needs "+name+" on PATH")
	}
	return location
}

// Unix skips the test on Windows, which lacks file modes and a POSIX shell, and makes links only with a privilege.
func Unix(t testing.TB) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs links, file modes or a POSIX shell")
	}
}

// unixIfShell skips on Windows even where Git's shell is on PATH, since that spells paths and quotes in its own way.
func unixIfShell(t testing.TB, program string) {
	t.Helper()
	if program == "sh" || program == "bash" {
		Unix(t)
	}
}

// CaseCounts skips the test where two names that differ only by case are one file.
func CaseCounts(t testing.TB) {
	t.Helper()
	Write(t, t.TempDir(), Tree{"a": "", "A": ""})
}

// SlowVariable names the environment variable that turns on the slow tests.
const SlowVariable = "DOTPACK_TEST_SLOW"

// Slow skips a test that takes many seconds of CPU, to keep a first run of the suite under five minutes. CI runs it.
func Slow(t testing.TB) {
	t.Helper()
	if os.Getenv(SlowVariable) == "" {
		t.Skip("is slow; set " + SlowVariable + "=1 to run it")
	}
}

// startDir is the tested package's folder, taken before any test leaves it.
var startDir, _ = os.Getwd()

// ModuleDir returns the root of this repository.
func ModuleDir() string {
	dir := startDir
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// Dir returns a new folder, with links resolved.
func Dir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Env returns an environment that knows only PATH, the given home and a git identity.
func Env(home string) []string {
	env := []string{
		"HOME=" + home, "USERPROFILE=" + home, "PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=init.defaultBranch", "GIT_CONFIG_VALUE_0=main",
		"GIT_CONFIG_KEY_1=maintenance.auto", "GIT_CONFIG_VALUE_1=false",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.test",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.test",
	}
	if runtime.GOOS == "linux" {
		return env
	}
	// Downloads go where they do on Linux, so that a test can tell them from the rest of the home.
	env = append(env, "DOTPACK_CACHE_DIR="+filepath.Join(home, ".cache", "dotpack"))
	if runtime.GOOS == "windows" { // without TMP, temporary files would land in the home
		for _, name := range []string{"TMP", "TEMP", "PATHEXT", "ComSpec", "ProgramFiles"} {
			env = append(env, name+"="+os.Getenv(name))
		}
	}
	return env
}

// Git runs git in dir with an empty home, and returns its trimmed output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(Program(t, "git"), args...)
	cmd.Dir, cmd.Env = dir, Env(t.TempDir())
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit commits all that dir holds, first making it a repository if it is none, and returns the commit's id.
func Commit(t testing.TB, dir string) string {
	t.Helper()
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
		Git(t, dir, "init", "--quiet")
	}
	Git(t, dir, "add", "--all")
	Git(t, dir, "commit", "--quiet", "--allow-empty", "--message=change")
	return Git(t, dir, "rev-parse", "HEAD")
}
