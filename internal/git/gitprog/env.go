package gitprog

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Env is an environment, as NAME=value lines of which the last wins.
type Env []string

// Inherit returns env, or this process's environment if env is nil.
func Inherit(env []string) Env {
	if env == nil {
		return os.Environ()
	}
	return env
}

// Get returns the value of a variable.
func (e Env) Get(name string) string {
	for _, line := range slices.Backward(e) {
		if key, value, _ := strings.Cut(line, "="); sameName(key, name) {
			return value
		}
	}
	return ""
}

// With returns a copy with lines added.
func (e Env) With(lines ...string) Env { return slices.Concat(e, lines) }

// Without returns a copy that lacks the named variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(append(Env{}, e...), func(line string) bool {
		key, _, _ := strings.Cut(line, "=")
		return slices.ContainsFunc(names, func(name string) bool { return sameName(key, name) })
	})
}

// WithoutRepository returns a copy without the variables by which git ties a hook to its repository.
func (e Env) WithoutRepository() Env {
	return e.Without("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
		"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE", "GIT_PREFIX", "GIT_CONFIG")
}

// Program returns the location of git, as [Env.LookPath] finds it.
func (e Env) Program() string { return e.LookPath("git") }

// LookPath returns the location of a program on this environment's PATH, or "".
// A relative folder is skipped, since it would let a checkout supply the program.
func (e Env) LookPath(program string) string {
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if location, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return location
		}
	}
	return ""
}

func sameName(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}
