//go:build !windows

package gitrepo

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// TestMain doubles as a pre-commit hook, which prints the staged "a" and stages three files.
func TestMain(m *testing.M) {
	if os.Getenv("AS_HOOK") == "" {
		os.Exit(m.Run())
	}
	r := must(Open(".", nil))
	fmt.Printf("staged %s\n", must(disk.ReadFile(must(r.Index()), r.location("a"))))
	if err := r.Stage([]string{r.location("new"), r.location("changed"), r.location("gone")}); err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func committed(t testing.TB, tree testenv.Tree, initFlags ...string) string {
	dir := testenv.Dir(t)
	testenv.Write(t, dir, tree)
	testenv.Git(t, dir, append([]string{"init", "--template="}, initFlags...)...)
	testenv.Git(t, dir, "add", ".")
	testenv.Git(t, dir, "commit", "-qm", "first")
	return dir
}

func open(t testing.TB, dir string, env ...string) *Repo {
	r := must(Open(dir, append(testenv.Env(t.TempDir()), env...)))
	t.Cleanup(func() { r.Close() })
	return r
}

func readTree(fsys disk.FS, dir string) testenv.Tree {
	tree := testenv.Tree{}
	for _, entry := range must(fsys.ReadDir(dir)) {
		name, location := entry.Name(), filepath.Join(dir, entry.Name())
		switch mode := must(fsys.Lstat(location)).Mode(); {
		case name == ".git":
		case entry.IsDir():
			for below, content := range readTree(fsys, location) {
				tree[name+"/"+below] = content
			}
		case mode&fs.ModeSymlink != 0:
			tree[name+"@"] = must(fsys.Readlink(location))
		case mode&0o100 != 0:
			tree[name+"*"] = string(must(disk.ReadFile(fsys, location)))
		default:
			tree[name] = string(must(disk.ReadFile(fsys, location)))
		}
	}
	return tree
}

func (r *Repo) locations(names ...string) []string {
	var locations []string
	for _, name := range names {
		locations = append(locations, r.location(name))
	}
	return locations
}

func TestIndexIsNotTheWorkTree(t *testing.T) {
	for _, setup := range []string{
		"sha1 status", "sha256 status", "sha1 update-index --split-index", "sha1 update-index --index-version=4",
	} {
		t.Run(setup, func(t *testing.T) {
			t.Parallel()
			want := testenv.Tree{
				"a": "one", "d/run*": "x", "d/é \nflags: 1": "odd", "link@": "d/run", "empty": "", "gone/b": "b",
				"large": strings.Repeat("l", 2*bufferedBytes), "large2": strings.Repeat("m", 2*bufferedBytes),
			}
			words := strings.Fields(setup)
			dir := committed(t, want, "--object-format="+words[0])
			testenv.Git(t, dir, words[1:]...)
			testenv.Write(t, dir, testenv.Tree{
				"a": "two", "intended": "i", "untracked": "u", "own/local/cache": "c", "large2": want["large"],
			})
			testenv.Git(t, dir, "add", "-N", "intended")
			os.RemoveAll(dir + "/gone")
			index := must(open(t, dir+"/d").Index(dir+"/own/local", dir+"/absent"))
			want["own/local/cache"] = "c"
			same(t, readTree(index, dir), want)
			same(t, must(index.Lstat(dir+"/gone/b")).Size(), 1)
			same(t, Root(index, dir+"/d"), dir)
			same(t, must(index.Lstat(filepath.Dir(dir))).IsDir(), true)
			_, err := index.Open(dir + "/untracked")
			same(t, disk.IsAbsent(err), true)
		})
	}
}

func TestIndexHasSubmodules(t *testing.T) {
	dir := committed(t, testenv.Tree{"a": "a"})
	testenv.Git(t, dir, "clone", ".", "present")
	testenv.Git(t, dir, "add", "present")
	head := testenv.Git(t, dir, "rev-parse", "HEAD")
	testenv.Git(t, dir, "update-index", "--add", "--cacheinfo", "160000,"+head+",absent")
	index := must(open(t, dir).Index())
	same(t, readTree(index, dir), testenv.Tree{"a": "a", "present/a": "a"})
	same(t, Root(index, dir+"/absent"), dir+"/absent")
	same(t, Root(index, dir+"/present"), dir+"/present")
}

func TestIndexSeesThroughCleanFilters(t *testing.T) {
	dir := committed(t, testenv.Tree{".gitattributes": "*.big filter=upper\n"})
	testenv.Git(t, dir, "config", "filter.upper.clean", "tr a-z A-Z")
	testenv.Write(t, dir, testenv.Tree{"same.big": "same", "edited.big": "staged"})
	testenv.Git(t, dir, "add", ".")
	testenv.Write(t, dir, testenv.Tree{"edited.big": "edited"})
	got := readTree(must(open(t, dir).Index()), dir)
	same(t, []string{got["same.big"], got["edited.big"]}, []string{"same", "STAGED"})
}

func TestIndexRefusesConflicts(t *testing.T) {
	dir := committed(t, testenv.Tree{"a": "base"})
	for _, side := range []string{"left", "right"} {
		testenv.Git(t, dir, "checkout", "-b", side, "main")
		testenv.Write(t, dir, testenv.Tree{"a": side})
		testenv.Git(t, dir, "commit", "-am", side)
	}
	r := open(t, dir)
	same(t, r.Rebasing(), false)
	if r.command("rebase", "left").Run() == nil {
		t.Fatal("the rebase did not stop")
	}
	same(t, r.Rebasing(), true)
	_, err := r.Index()
	same(t, strings.Count(fmt.Sprint(err), "/a: has a merge conflict"), 1)
}

func TestSparsePartialClone(t *testing.T) {
	want := testenv.Tree{"top": "t", "in/a": "a", "in/deep/b": "b", "out/c*": "c", "out/link@": "c"}
	origin, dir := committed(t, want), testenv.Dir(t)
	testenv.Git(t, origin, "config", "uploadpack.allowFilter", "true")
	testenv.Git(t, dir, "clone", "--filter=blob:none", "--sparse", "file://"+origin, ".")
	testenv.Git(t, dir, "sparse-checkout", "set", "--sparse-index", "in")
	r := open(t, dir)
	same(t, readTree(must(r.Index()), dir), want)

	os.Remove(dir + "/in/a")
	delete(want, "in/a")
	fsys, outside, err := r.Sparse(disk.OS{})
	same(t, readTree(must(fsys, err), dir), want)
	for name, want := range map[string]bool{
		"out": true, "out/c": true, "out/new/x": true, "in/a": false, "new": false, "..": false,
	} {
		if outside(r.location(name)) != want {
			t.Errorf("outside(%s) is not %v", name, want)
		}
	}
	same(t, r.Stage(r.locations("out/c", "in/a")), nil)
	same(t, testenv.Git(t, dir, "status", "--short"), "D  in/a")

	testenv.Git(t, dir, "sparse-checkout", "disable")
	fsys, _, err = open(t, dir, "PATH=").Sparse(disk.OS{})
	same[disk.FS](t, must(fsys, err), disk.OS{})
}

func TestInsideARealHook(t *testing.T) {
	for _, test := range []struct{ commit, sees, status string }{
		{"-q", "staged", "M a"}, {"-a", "unstaged", ""}, {"other", "old", "MM a"}, {"--include other", "staged", "M a"},
	} {
		for _, linked := range []bool{false, true} {
			t.Run(fmt.Sprint(test.commit, linked), func(t *testing.T) {
				t.Parallel()
				dir := committed(t, testenv.Tree{"a": "old", "changed": "old", "gone": "old", "other": "old"})
				testenv.Write(t, dir, testenv.Tree{".git/hooks/pre-commit@": must(os.Executable())})
				if linked {
					main := dir
					dir = testenv.Dir(t)
					testenv.Git(t, main, "worktree", "add", "-b", "linked", dir)
					same(t, must(open(t, dir, "PATH=").ExcludeFile()), main+"/.git/info/exclude")
					same(t, must(open(t, dir).HooksDir()), main+"/.git/hooks")
				}
				testenv.Write(t, dir, testenv.Tree{"a": "staged"})
				testenv.Git(t, dir, "add", "a")
				testenv.Write(t, dir, testenv.Tree{"a": "unstaged", "changed": "new", "new": "new"})
				os.Remove(dir + "/gone")
				cmd := exec.Command("git", strings.Fields("commit -qm second --allow-empty "+test.commit)...)
				cmd.Dir, cmd.Env = dir, append(testenv.Env(t.TempDir()), "AS_HOOK=1")
				out, err := cmd.CombinedOutput()
				same(t, fmt.Sprint(string(out), err), "staged "+test.sees+"\n<nil>")
				same(t, testenv.Git(t, dir, "show", "--format=", "--name-status", "--", "changed", "gone", "new"),
					"M\tchanged\nD\tgone\nA\tnew")
				same(t, testenv.Git(t, dir, "status", "--short"), test.status)
			})
		}
	}
}

func TestAnotherRepositorysHookHasNoSay(t *testing.T) {
	outer, dir := committed(t, testenv.Tree{"outer": "o"}), committed(t, testenv.Tree{"inner": "i"})
	r := open(t, dir, "GIT_DIR="+outer+"/.git", "GIT_WORK_TREE="+outer, "GIT_INDEX_FILE="+outer+"/.git/index")
	same(t, readTree(must(r.Index()), dir), testenv.Tree{"inner": "i"})
}

func TestStatus(t *testing.T) {
	dir := committed(t, testenv.Tree{"a": "a", "b": "b", "c": "c", "kept.log": "k"})
	testenv.Write(t, dir, testenv.Tree{
		".git/info/exclude": "*.log\n", "a": "changed", "d/:new*x": "n", "x.log": "", "c": "staged",
	})
	testenv.Git(t, dir, "add", "c")
	os.Remove(dir + "/b")
	r := open(t, dir, "GIT_LITERAL_PATHSPECS=1")
	all := r.locations("a", "b", "d/:new*x", "kept.log", "x.log", ":(top)é.log", "../outside.log", "never")
	for _, r := range []*Repo{r, open(t, dir, "PATH=")} {
		same(t, slices.Sorted(maps.Keys(must(r.Tracked(all)))), r.locations("a", "b", "kept.log"))
	}
	same(t, slices.Sorted(maps.Keys(must(r.Ignored(all)))), r.locations(":(top)é.log", "x.log"))
	same(t, len(must(r.Ignored(all[:1]))), 0)
	same(t, must(r.Unstaged()), all[:3])
	same(t, r.Stage(all), nil)
	same(t, testenv.Git(t, dir, "status", "--short"), "M  a\nD  b\nM  c\nA  d/:new*x")

	_, err := open(t, dir, "PATH=").Index()
	same(t, errors.Is(err, ErrNoProgram), true)
}

func TestFind(t *testing.T) {
	dir := committed(t, testenv.Tree{"f": "", "[s]/f": "", "[s]/gone/f": "", "s/f": "", ".gitignore": "ignored\n"})
	testenv.Write(t, dir, testenv.Tree{"[s]/new/f": "", "[s]/ignored/f": "", "[s]/nested/f": "", "[s]/of": ""})
	testenv.Git(t, dir+"/[s]/nested", "init")
	os.RemoveAll(dir + "/[s]/gone")
	r := open(t, dir+"/[s]")
	same(t, must(r.Find("f")), r.locations("[s]/f", "[s]/new/f"))
	same(t, must(open(t, dir+"/[s]", "PATH=").Find("f")), r.locations("[s]/f", "[s]/ignored/f", "[s]/new/f"))
}

func TestOpenExplainsABrokenWorktree(t *testing.T) {
	dir := testenv.Dir(t)
	testenv.Write(t, dir, testenv.Tree{".git": "gitdir: ../moved\n"})
	_, err := Open(dir, nil)
	same(t, strings.Contains(fmt.Sprint(err), "git worktree repair"), true)
}

func BenchmarkIndex20000(b *testing.B) {
	tree := testenv.Tree{}
	for i := range 20_000 {
		tree[fmt.Sprintf("d%d/f%d", i/40, i)] = strings.Repeat(fmt.Sprintln(i), 200)
	}
	r := open(b, committed(b, tree))
	locations := r.locations(slices.Collect(maps.Keys(tree))...)
	for b.Loop() {
		index := must(r.Index())
		same(b, parallel.Each(len(locations), func(i int) error {
			_, err := disk.ReadFile(index, locations[i])
			return err
		}), nil)
	}
}
