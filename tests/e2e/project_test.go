package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// project is a folder in which dotpack and git run, with a home of its own. Paths are from that folder.
type project struct {
	*testenv.Project
	t *testing.T
}

// newProject returns a new repository that holds the trees, with nothing applied or committed.
func newProject(t *testing.T, trees ...tree) project {
	t.Helper()
	return project{testenv.NewProject(t, merged(trees...)), t}
}

// in returns the project with another working folder, given in full.
func (p project) in(dir string) project {
	other := *p.Project
	other.Dir = dir
	return project{&other, p.t}
}

// at is in for a relative path, such as "../second".
func (p project) at(dir string) project { return p.in(filepath.Join(p.Dir, dir)) }

func (p project) home() project { return p.in(p.Home) }

// withNewHome returns the project as another user sees it, who has an empty home and cache.
func (p project) withNewHome() project {
	other := p.in(p.Dir)
	other.Home = testenv.Dir(p.t)
	return other
}

func (p project) write(trees ...tree) {
	p.t.Helper()
	for _, files := range trees {
		testenv.Write(p.t, p.Dir, files)
	}
}

// writeExpanded is write, but "~/" starts a path in the home, and "<project>" in a content becomes the folder.
func (p project) writeExpanded(files tree) {
	p.t.Helper()
	for name, content := range files {
		target := p
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			target, name = p.home(), rest
		}
		target.write(tree{name: strings.ReplaceAll(content, "<project>", p.Dir)})
	}
}

func (p project) read(name string) string {
	p.t.Helper()
	return testenv.ReadFile(p.t, p.Dir, name)
}

// readOrEmpty returns "" for a file that is absent.
func (p project) readOrEmpty(name string) string {
	data, _ := os.ReadFile(filepath.Join(p.Dir, name))
	return string(data)
}

// tree returns all files but those of .git, .dotpack/local and the paths in skip.
func (p project) tree(skip ...string) tree {
	p.t.Helper()
	return testenv.Read(p.t, p.Dir, skip...)
}

func (p project) has(name string) bool {
	_, err := os.Lstat(filepath.Join(p.Dir, name))
	return err == nil
}

// edit takes pairs of texts, and replaces the first occurrence of each old one, which must be there.
func (p project) edit(name string, pairs ...string) {
	p.t.Helper()
	content := p.read(name)
	for pair := range slices.Chunk(pairs, 2) {
		contains(p.t, content, pair[0])
		content = strings.Replace(content, pair[0], pair[1], 1)
	}
	p.write(tree{name: content})
}

func (p project) replaceAll(name, old, replacement string) {
	p.t.Helper()
	p.write(tree{name: strings.ReplaceAll(p.read(name), old, replacement)})
}

// remove deletes a file or a whole folder, which must be there.
func (p project) remove(name string) {
	p.t.Helper()
	if !p.has(name) {
		p.t.Fatalf("there is no %s to remove", name)
	}
	must(p.t, os.RemoveAll(filepath.Join(p.Dir, name)))
}

// removeFiles deletes the files of a tree, and the folders that this empties.
func (p project) removeFiles(files tree) {
	p.t.Helper()
	for name := range files {
		location := filepath.Join(p.Dir, name)
		must(p.t, os.Remove(location))
		for dir := filepath.Dir(location); os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
}

func (p project) mode(name string) fs.FileMode {
	p.t.Helper()
	testenv.Unix(p.t)
	info, err := os.Stat(filepath.Join(p.Dir, name))
	must(p.t, err)
	return info.Mode().Perm()
}

func (p project) chmod(mode fs.FileMode, names ...string) {
	p.t.Helper()
	testenv.Unix(p.t)
	for _, name := range names {
		must(p.t, os.Chmod(filepath.Join(p.Dir, name), mode))
	}
}

// command prepares a run of dotpack, for a test that starts or signals it by itself.
func (p project) command(args ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Binary(p.t), args...)
	cmd.Dir, cmd.Env = p.Dir, p.Environ()
	return cmd
}

// mustExec runs a program that must succeed, and returns all that it printed.
func (p project) mustExec(program string, args ...string) string {
	p.t.Helper()
	result := p.Exec(program, args...)
	if result.Code != 0 {
		p.t.Fatalf("%s %s: exit code %d\n%s", program, strings.Join(args, " "), result.Code, result.Output())
	}
	return result.Output()
}

// git returns all that git and its hooks printed.
func (p project) git(args ...string) string {
	p.t.Helper()
	return p.mustExec("git", args...)
}

func (p project) gitFails(args ...string) string {
	p.t.Helper()
	result := p.Exec("git", args...)
	if result.Code == 0 {
		p.t.Fatalf("git %s went through\n%s", strings.Join(args, " "), result.Output())
	}
	return result.Output()
}

func (p project) commit() string {
	p.t.Helper()
	p.git("add", "-A")
	return p.git("commit", "-q", "--allow-empty", "-m", "change")
}

// clone returns a clone beside the project, with the same home.
func (p project) clone(name string, flags ...string) project {
	p.t.Helper()
	p.git(slices.Concat([]string{"clone", "-q"}, flags, []string{".", "../" + name})...)
	return p.at("../" + name)
}

// freshClone returns a clone with an empty home and cache, and a space in its path.
func (p project) freshClone(flags ...string) project {
	p.t.Helper()
	other := p.withNewHome().in(filepath.Join(testenv.Dir(p.t), "the clone"))
	p.git(slices.Concat([]string{"clone", "-q"}, flags, []string{".", other.Dir})...)
	return other
}

// commitAndClone commits everything, also what git ignores, and returns a fresh clone.
func (p project) commitAndClone() project {
	p.t.Helper()
	p.git("add", "--all", "--force")
	p.commit()
	return p.freshClone()
}

// says runs dotpack, and returns its output, which must hold part. An empty part means no warning.
func (p project) says(code int, part string, args ...string) string {
	p.t.Helper()
	result := p.Must(code, args...)
	out := result.Output()
	if !strings.Contains(out, part) || part == "" && strings.Contains(out, "warning") {
		p.t.Fatalf("dotpack %s: want %q in\n%s", strings.Join(args, " "), part, out)
	}
	return out
}

// warmStatCache leaves the answer of check in the stat cache, which takes only files that have stopped changing.
func (p project) warmStatCache() {
	p.t.Helper()
	for range 300 {
		p.Must(0, "check")
		saved, _ := filepath.Glob(filepath.Join(p.Dir, ".dotpack", "local", "stat-*"))
		for _, location := range saved {
			if info, err := os.Stat(location); err == nil && info.Size() > 0 {
				return
			}
		}
		time.Sleep(10 * time.Millisecond)
	}
	p.t.Fatal("the stat cache stays empty")
}
