package docs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// reader is someone who follows one page, with a project, a home and a shell.
type reader struct {
	t       *testing.T
	page    string
	line    int
	project *testenv.Project
	shell   *interp.Runner
	// screen takes stdout and stderr. A file keeps them in the order that they were written.
	screen *os.File
}

// newReader starts with the files of the named fixture, or with "" of the page's own.
func newReader(t *testing.T, page, files, remotes string) *reader {
	testenv.Unix(t)
	p := testenv.NewProject(t, nil)
	for name, content := range fixture(t, cmp.Or(files, strings.TrimSuffix(path.Base(page), ".md"))) {
		if inHome, found := strings.CutPrefix(name, "~/"); found {
			testenv.Write(t, p.Home, testenv.Tree{inHome: content})
		} else {
			testenv.Write(t, p.Dir, testenv.Tree{name: content})
		}
	}
	if page == "README.md" || page == "docs/guide/baseline.md" {
		copyExamples(t, p.Dir)
	}
	testenv.Write(t, p.Home, testenv.Tree{".gitconfig": fmt.Sprintf("[url %q]\ninsteadOf = https://\n", remotes)})
	programs := []string{filepath.Dir(testenv.Binary(t)), filepath.Join(p.Home, "bin"), os.Getenv("PATH")}
	p.Env = []string{"PATH=" + strings.Join(programs, string(os.PathListSeparator)), "EDITOR=true", "GIT_EDITOR=true"}

	screen, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { screen.Close() })
	shell, err := interp.New(interp.Dir(p.Dir), interp.Env(expand.ListEnviron(p.Environ()...)),
		interp.StdIO(nil, screen, screen))
	if err != nil {
		t.Fatal(err)
	}
	return &reader{t: t, page: page, project: p, shell: shell, screen: screen}
}

// fixture returns the files of an archive in testdata, or none if there is no such archive.
func fixture(t *testing.T, name string) testenv.Tree {
	data, err := os.ReadFile(filepath.Join("testdata", name+".txtar"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	tree := testenv.Tree{}
	for _, file := range txtar.Parse([]byte(strings.ReplaceAll(string(data), "\r\n", "\n"))).Files {
		tree[file.Name] = string(file.Data)
	}
	return tree
}

// copyExamples makes dir look like a fresh clone, whatever was applied in this one.
func copyExamples(t *testing.T, dir string) {
	testenv.Write(t, filepath.Join(dir, "examples"), testenv.Read(t, filepath.Join(testenv.ModuleDir(), "examples")))
	testenv.Commit(t, dir)
	testenv.Git(t, dir, "clean", "-qfdX")
}

// newRemotes makes the repository that examples name, and returns the URL that replaces https://.
func newRemotes(t *testing.T) string {
	dir := testenv.Dir(t)
	testenv.Write(t, dir, fixture(t, "remotes"))
	remote := filepath.Join(dir, "github.com", "obra", "superpowers.git")
	testenv.Git(t, remote, "init", "--quiet", "--initial-branch", "main")
	testenv.Git(t, remote, "add", "--all")
	testenv.Git(t, remote, "commit", "--quiet", "-m", "first")
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") + "/"
}

func (r *reader) errorf(format string, args ...any) {
	r.t.Errorf("%s:%d: %s", r.page, r.line, fmt.Sprintf(format, args...))
}

// run runs a script, checks each command's exit code, and returns what they printed.
func (r *reader) run(script string) string {
	script = strings.ReplaceAll(script, "go run ./cmd/dotpack", "dotpack")
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		r.errorf("%v", err)
		return ""
	}
	lines, printed := strings.Split(script, "\n"), ""
	for _, statement := range file.Stmts {
		command := script[statement.Pos().Offset():statement.End().Offset()]
		if slices.ContainsFunc(commandsNotRun, func(start string) bool { return strings.HasPrefix(command, start) }) {
			continue
		}
		want := 0
		if said := regexp.MustCompile(`#.*exits with (\d)`).FindStringSubmatch(lines[statement.End().Line()-1]); said != nil {
			want, _ = strconv.Atoi(said[1])
		}
		output, code := r.execute(statement)
		if code != want {
			r.errorf("`%s` exits with %d, want %d:\n%s", command, code, want, output)
		}
		printed += output
	}
	return printed
}

func (r *reader) execute(statement *syntax.Stmt) (output string, code int) {
	earlier := len(r.onScreen())
	var status interp.ExitStatus
	if err := r.shell.Run(r.t.Context(), statement); err != nil && !errors.As(err, &status) {
		r.t.Fatal(err)
	}
	return r.onScreen()[earlier:], int(status)
}

func (r *reader) onScreen() string {
	return testenv.ReadFile(r.t, r.screen.Name())
}
