//go:build !windows

package gitrepo

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// agreesWithGit compares the ignored files with those that git lists, and returns how many there are.
func agreesWithGit(t *testing.T, r *Repo, names []string) int {
	t.Helper()
	want := r.locations(must(r.run(nil, "ls-files", "-z", "--others", "--ignored", "--exclude-standard"))...)
	want = slices.DeleteFunc(want, func(location string) bool { return strings.HasSuffix(location, ignoreFile) })
	slices.Sort(want)
	same(t, fmt.Sprintf("%q", slices.Sorted(maps.Keys(must(r.Ignored(r.locations(names...)))))), fmt.Sprintf("%q", want))
	return len(want)
}

func TestIgnoresAgreeWithGit(t *testing.T) {
	files := testenv.Tree{}
	for _, folder := range []string{"", "a/", "a/b/", "a/b/c/", "b/", "b/a/", ".hid/"} {
		for _, name := range []string{
			"x", "X.Log", "y.log", ".env", "c1", "#n", "!n", "s ", "{x,y}", "[x]", "é.txt", "(x)+",
		} {
			files[folder+name] = ""
		}
	}
	lines := []string{
		"x", "/x", "a", "a/", "/a", "b/", "x/", "a/b", "a/b/", "a/*", "a/**", "a/**/", "**/b", "**/b/x", "a/**/x", "*",
		"*/", "/*", "**", "*.log", "?.log", "*.LOG", ".*", "c[0-9]", "c[!0-9]", "c[^a]", "c[[:digit:]]", "#n", `\#n`,
		`\!n`, "s ", `s\ `, "x  ", "{x,y}", `\[x]`, "[x]", "é*", "(x)+", "(*)+", "*/x", "b/*/x", "a**", `x\`, "/", "",
		"x\r",
	}
	dir := committed(t, testenv.Tree{"a/y.log": ""})
	testenv.Write(t, dir, files)
	random, total := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 120 {
		rules := testenv.Tree{}
		for _, file := range []string{ignoreFile, "a/" + ignoreFile, ".git/info/exclude", ".git/global"} {
			rules[file] = ""
			for range random.IntN(4) {
				rules[file] += []string{"", "", "!"}[random.IntN(3)] + lines[random.IntN(len(lines))] + "\n"
			}
		}
		rules[".git/user"] = fmt.Sprintf("[core]\nexcludesFile = .git/global\nignoreCase = %t\n", round%4 == 0)
		testenv.Write(t, dir, rules)
		total += agreesWithGit(t, open(t, dir, "GIT_CONFIG_GLOBAL="+dir+"/.git/user"), slices.Collect(maps.Keys(files)))
		if t.Failed() {
			t.Fatalf("with the rules %q", rules)
		}
	}
	same(t, total > 1000, true)
}

func TestIgnoresFindTheUsersOwnFile(t *testing.T) {
	dir := committed(t, testenv.Tree{"tracked": ""})
	testenv.Write(t, dir, testenv.Tree{"x": "", "y": ""})
	const names = "[core]\nexcludesfile = ~/mine\n"
	for name, c := range map[string]struct {
		home    testenv.Tree
		env     []string
		ignored int
	}{
		"default":     {testenv.Tree{".config/git/ignore": "\ufeffx"}, nil, 1},
		"named":       {testenv.Tree{".gitconfig": names, ".config/git/ignore": "x\ny"}, nil, 1},
		"linked":      {testenv.Tree{".gitconfig@": "dots", "dots": names}, nil, 1},
		"included":    {testenv.Tree{".gitconfig": "[include]\npath = more", "more": names}, nil, 1},
		"conditional": {testenv.Tree{".gitconfig": "[includeIf \"gitdir:/elsewhere/\"]\npath = more", "more": names}, nil, 0},
		"variable":    {nil, []string{"GIT_CONFIG_KEY_1=core.excludesFile", "GIT_CONFIG_VALUE_1=~/mine"}, 1},
		"null":        {testenv.Tree{".gitconfig": "[core]\nexcludesfile = /dev/null", ".config/git/ignore": "x"}, nil, 0},
	} {
		t.Run(name, func(t *testing.T) {
			home := testenv.Dir(t)
			testenv.Write(t, home, c.home)
			testenv.Write(t, home, testenv.Tree{"mine": "x"})
			same(t, agreesWithGit(t, open(t, dir, append(c.env, "HOME="+home)...), []string{"x", "y"}), c.ignored)
		})
	}
}

func TestIgnoresNeedNoGitAndNameTheRule(t *testing.T) {
	dir := committed(t, testenv.Tree{"kept.log": ""})
	testenv.Write(t, dir, testenv.Tree{ignoreFile: "# logs\n*.log\n" + strings.Repeat("*a", 40) + "*b*\n"})
	for _, env := range []string{"PATH=", "GIT_TEST_ASSUME_DIFFERENT_OWNER=1"} {
		ignores := NewIgnores(disk.OS{}, append(testenv.Env(t.TempDir()), env))
		same(t, ignores.Rule(dir+"/new.log", false).String(), dir+"/.gitignore:2")
		same(t, ignores.Rule(dir+"/kept.log", false), nil)
		same(t, ignores.Rule(dir+"/"+strings.Repeat("a", 200), false), nil)
		same(t, ignores.Err(), nil)
	}
}

func TestAFIFOHangsNothing(t *testing.T) {
	for _, name := range []string{
		ignoreFile, "d/" + ignoreFile, ".git/info/exclude", ".git/config", ".git/index", ".git/HEAD", ".git/global",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := committed(t, testenv.Tree{"d/f": ""})
			testenv.Write(t, dir, testenv.Tree{".git/info/": ""})
			testenv.Git(t, dir, "config", "core.excludesFile", ".git/global")
			same(t, len(must(open(t, dir).Find("f"))), 1)
			os.Remove(dir + "/" + name)
			same(t, syscall.Mkfifo(dir+"/"+name, 0o600), nil)
			_, err := open(t, dir).Find("f")
			same(t, strings.Contains(fmt.Sprint(err), name+": is a FIFO"), true)
		})
	}
}

func TestAnInvalidGitFolderIsNoRepository(t *testing.T) {
	outer := committed(t, testenv.Tree{"f": ""})
	testenv.Write(t, outer, testenv.Tree{
		"empty/.git/": "", "headless/.git/objects/": "", "headless/.git/refs/": "", "dangling/.git@": "gone",
		"junk/.git/HEAD": "junk", "junk/.git/objects/": "", "junk/.git/refs/": "",
		"least/.git/HEAD": "ref: refs/heads/main\n", "least/.git/objects/": "", "least/.git/refs/": "",
	})
	for _, name := range []string{"empty", "headless", "dangling", "junk", "least"} {
		dir := outer + "/" + name
		same(t, Root(disk.OS{}, dir), testenv.Git(t, dir, "rev-parse", "--show-toplevel"))
	}
}

func TestGitsAdviceKeepsItsPath(t *testing.T) {
	dir := committed(t, testenv.Tree{"f": ""})
	_, err := open(t, dir, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1").Index()
	same(t, strings.Contains(fmt.Sprint(err), "safe.directory "+dir), true)
}
