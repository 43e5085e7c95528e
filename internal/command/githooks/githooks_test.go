//go:build !windows

package githooks

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/state"
)

// project is a repository with one commit, and a fake dotpack that logs its calls and drains stdin.
type project struct {
	*testing.T
	dir, hooks, home string
}

func newProject(t *testing.T, hooks testenv.Tree) project {
	t.Parallel()
	p := project{T: t, dir: filepath.Join(testenv.Dir(t), "my project"), home: testenv.Dir(t)}
	p.hooks = filepath.Join(p.dir, ".git", "hooks")
	const stub = "#!/bin/sh\necho \"${PWD##*/}: $*\" >>\"$HOME/log\"\ncat >/dev/null\nexit ${DOTPACK_EXIT:-0}\n"
	testenv.Write(t, p.home, testenv.Tree{"bin/dotpack*": stub})
	testenv.Write(t, p.dir, testenv.Tree{"sub/a": "a"})
	p.git("init", "--template=")
	p.git("add", ".")
	p.git("commit", "-m", "first")
	testenv.Write(t, p.hooks, hooks)
	return p
}

func (p project) try(env string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = p.dir, append(testenv.Env(p.home), "PATH="+p.home+"/bin:"+os.Getenv("PATH"), env)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (p project) git(args ...string) string {
	p.Helper()
	out, err := p.try("DOTPACK_EXIT=0", args...)
	p.must(err, out)
	return strings.TrimSpace(out)
}

func (p project) must(err error, context ...string) {
	p.Helper()
	if err != nil {
		p.Fatal(err, context)
	}
}

// log returns and clears what the hooks logged.
func (p project) log() string {
	data, _ := os.ReadFile(p.home + "/log")
	os.Remove(p.home + "/log")
	return string(data)
}

func (p project) root() state.Root {
	repo, err := gitrepo.Open(p.dir, testenv.Env(p.home))
	p.must(err)
	hooks, err := repo.HooksDir()
	p.must(err)
	return state.Root{Dir: p.dir, Anchors: map[string]string{state.AnchorHooks: hooks}}
}

func (p project) do(planner Planner, options Options) (plan.Plan, string) {
	p.Helper()
	root := p.root()
	result, advice, err := planner(disk.OS{}, root, options)
	p.must(err)
	p.must(reconcile.Edit(root, &result))
	return result, advice
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func contains(t testing.TB, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q lacks %q", got, want)
	}
}

func TestEveryHookCallsDotpackFromTheRoot(t *testing.T) {
	p := newProject(t, nil)
	p.do(Install, Options{})
	p.git("-C", "sub", "commit", "--allow-empty", "--amend", "-m", "again")
	same(t, p.log(), "my project: git-hooks run pre-commit\n"+
		"my project: git-hooks run post-commit --\n"+
		"my project: git-hooks run post-rewrite -- amend\n")

	head := p.git("rev-parse", "HEAD")
	p.git("worktree", "add", "../linked")
	contains(t, p.log(), "linked: git-hooks run post-checkout -- "+strings.Repeat("0", 40)+" "+head+" 1\n")
	linked := p
	linked.dir = filepath.Join(p.dir, "../linked")
	if again, advice := linked.do(Install, Options{}); len(again.Writes) > 0 || advice != "" {
		t.Errorf("installing again from a worktree gave %v and %q", again, advice)
	}
	linked.do(Install, Options{Fix: true})
	linked.git("commit", "--allow-empty", "-m", "second")
	contains(t, p.log(), "linked: git-hooks run pre-commit --fix\n")
	p.git("merge", "linked")
	same(t, p.log(), "my project: git-hooks run post-merge -- 0\n")

	switched, _ := p.do(Install, Options{})
	same(t, len(switched.Changes), 1)
	p.do(Uninstall, Options{})
	same(t, testenv.Read(t, p.hooks), testenv.Tree{})
}

func TestOnlyPreCommitFailsGit(t *testing.T) {
	p := newProject(t, nil)
	p.do(Install, Options{})
	if _, err := p.try("DOTPACK_EXIT=2", "commit", "--allow-empty", "-m", "stale"); err == nil {
		t.Error("the commit went through")
	}
	out, err := p.try("DOTPACK_EXIT=1", "checkout", "-b", "other")
	p.must(err, out)
	out, err = p.try("PATH="+p.git("--exec-path"), "commit", "--quiet", "--allow-empty", "-m", "without dotpack")
	p.must(err, out)
	same(t, out, "")
}

func TestExistingHooksKeepRunning(t *testing.T) {
	const body = `echo "${0##*/} ${1-} $(cat "${0%/*}/neighbour" "${0%/*}/../HEAD") $(wc -w | tr -d ' ')" ` +
		`>"${0%/*}/seen"; exit ${FAIL:-0}`
	for name, script := range map[string]string{
		"shell":      "#!/bin/sh -eu\n" + body,
		"env bash":   "#!/usr/bin/env bash\n" + body + "\n",
		"no shebang": body,
		"other":      "#!/usr/bin/env -S nice sh\n" + body,
		"polyglot":   "#!/bin/sh\n[ \"$AGAIN\" ] || AGAIN=1 exec sh \"$0\" \"$@\"\n" + body,
	} {
		t.Run(name, func(t *testing.T) {
			before := testenv.Tree{"post-rewrite*": script, "pre-commit*": script, "neighbour": "near "}
			p := newProject(t, before)
			p.must(os.Chmod(p.hooks+"/pre-commit", 0o750))
			p.do(Install, Options{})
			p.git("commit", "--allow-empty", "--amend", "-m", "again")
			same(t, testenv.Read(t, p.hooks)["seen"], "post-rewrite amend near ref: refs/heads/main 2\n")
			same(t, strings.Count(p.log(), "\n"), 3)
			if _, err := p.try("FAIL=1", "commit", "--allow-empty", "-m", "refused"); err == nil {
				t.Error("the hook's status was lost")
			}
			again, _ := p.do(Install, Options{})
			same(t, again, plan.Plan{})

			p.do(Uninstall, Options{})
			same(t, testenv.Read(t, p.hooks, "seen"), before)
			info, err := os.Stat(p.hooks + "/pre-commit")
			p.must(err)
			same(t, info.Mode(), 0o750)
			mirrors, _ := filepath.Glob(p.hooks + ".*")
			same(t, len(mirrors), 0)
		})
	}
}

func TestBinaryAndDisabledHooks(t *testing.T) {
	binary, err := os.ReadFile("/usr/bin/false")
	if err != nil {
		testenv.Missing(t, "needs /usr/bin/false")
	}
	before := testenv.Tree{
		"pre-commit*": string(binary),
		"post-commit": "#!/bin/sh\necho disabled >>\"$HOME/log\"\n",
		"post-merge*": shebang,
	}
	p := newProject(t, before)
	p.do(Install, Options{})
	if out, err := p.try("X=", "commit", "--allow-empty", "-m", "refused"); err == nil || out != "" {
		t.Errorf("got %v and %q, want a silent refusal", err, out)
	}
	p.git("commit", "--allow-empty", "--no-verify", "-m", "second")
	same(t, p.log(), "my project: git-hooks run pre-commit\nmy project: git-hooks run post-commit --\n")
	p.do(Uninstall, Options{})
	same(t, testenv.Read(t, p.hooks), before)
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	const edit = "echo edit >>\"$HOME/log\"\n"
	p := newProject(t, testenv.Tree{"pre-commit*": shebang + "true\n", "post-commit*": "echo kept >>\"$HOME/log\"\n"})
	p.do(Install, Options{})
	installed := testenv.Read(t, p.hooks)
	for _, name := range []string{"pre-commit*", "post-commit*", "post-merge*"} {
		testenv.Write(t, p.hooks, testenv.Tree{name: installed[name] + edit})
	}
	result, _ := p.do(Uninstall, Options{})
	same(t, len(result.Warnings), 1)
	same(t, testenv.Read(t, p.hooks)["pre-commit*"], shebang+"true\n"+edit)
	same(t, testenv.Read(t, p.hooks)["post-merge*"], shebang+edit)
	p.git("commit", "--allow-empty", "-m", "second")
	same(t, p.log(), "edit\nkept\nedit\n")
}

func TestNothingOfTheUsersIsOverwritten(t *testing.T) {
	p := newProject(t, testenv.Tree{
		"pre-commit*":             "new",
		"pre-commit" + keptSuffix: "old",
		"post-merge*":             shebang + callLine("post-merge", Options{}),
	})
	result, _ := p.do(Install, Options{})
	same(t, []int{len(result.Conflicts), len(result.Warnings), len(result.Writes)}, []int{1, 1, 3})

	testenv.Write(t, p.hooks, testenv.Tree{
		"post-commit*":  shebang + blockBegin + "\nmine\n",
		"post-rewrite*": shebang + blockBegin + "\nmine\n" + blockEnd,
	})
	_, _, err := Uninstall(disk.OS{}, p.root(), Options{})
	if err == nil {
		t.Fatal("damaged markers were accepted")
	}
	contains(t, err.Error(), "post-commit:2:1: dotpack's lines have no end marker")
	contains(t, err.Error(), "post-rewrite:2:1: lines were added")
}

func TestLinkedHookKeepsRunning(t *testing.T) {
	before := testenv.Tree{"pre-commit@": "../../scripts/check.sh", "post-merge@": "gone", "post-rewrite@": "post-merge"}
	scripts := testenv.Tree{"check.sh*": shebang + `echo "${0##*/} $(readlink "$0")" >>"$HOME/log"; exit ${FAIL:-0}`}
	p := newProject(t, before)
	testenv.Write(t, p.dir+"/scripts", scripts)
	_, advice := p.do(Install, Options{})
	contains(t, advice, "The post-rewrite hook is a link to the post-merge hook")
	p.git("commit", "--allow-empty", "-m", "second")
	same(t, p.log(), "my project: git-hooks run pre-commit\n"+
		"pre-commit ../../scripts/check.sh\n"+
		"my project: git-hooks run post-commit --\n")
	if _, err := p.try("FAIL=1", "commit", "--allow-empty", "-m", "refused"); err == nil {
		t.Error("the hook's status was lost")
	}
	again, _ := p.do(Install, Options{})
	same(t, again, plan.Plan{})
	_, advice = p.do(Uninstall, Options{})
	same(t, advice, "")
	same(t, testenv.Read(t, p.hooks), before)
	same(t, testenv.Read(t, p.dir+"/scripts"), scripts)
}

func TestHooksPath(t *testing.T) {
	p := newProject(t, nil)
	p.git("config", "core.hooksPath", ".githooks")
	_, advice := p.do(Install, Options{})
	contains(t, advice, "Commit the hooks")
	p.git("-C", "sub", "commit", "--allow-empty", "-m", "second")
	contains(t, p.log(), "run pre-commit")

	p.git("config", "core.hooksPath", "~/hooks")
	result, advice := p.do(Install, Options{})
	same(t, result, plan.Plan{})
	contains(t, advice, "install --force")
	p.do(Install, Options{Force: true})
	p.do(Uninstall, Options{})
	same(t, len(testenv.Read(t, p.home+"/hooks")), 5)
	p.do(Uninstall, Options{Force: true})
	same(t, len(testenv.Read(t, p.home+"/hooks")), 0)

	p.git("config", "core.hooksPath", os.DevNull)
	if _, _, err := Install(disk.OS{}, p.root(), Options{}); err == nil {
		t.Error("hooks that are switched off were accepted")
	}
}

func TestManagersGetAdvice(t *testing.T) {
	scripts := map[string]string{
		"husky": "", "lefthook": "call_lefthook run", "pre-commit": "# File generated by pre-commit",
	}
	for manager, script := range scripts {
		t.Run(manager, func(t *testing.T) {
			p := newProject(t, testenv.Tree{"pre-commit*": shebang + script})
			if manager == "husky" {
				p.git("config", "core.hooksPath", ".husky/_")
			}
			result, advice := p.do(Install, Options{Fix: true})
			same(t, result, plan.Plan{})
			headline, lines, _ := strings.Cut(advice, "\n")
			contains(t, headline, manager+" owns")
			contains(t, lines, "run pre-commit --fix")
			same(t, strings.Count(lines, runCommand), 5)
			if manager != "husky" {
				p.must(yaml.Unmarshal([]byte(lines), new(map[string]any)))
			}
		})
	}
}

func TestPreCommitManifestHasEveryHook(t *testing.T) {
	var got, want []struct{ ID, Entry string }
	data, err := os.ReadFile(filepath.Join(testenv.ModuleDir(), ".pre-commit-hooks.yaml"))
	if err != nil || yaml.Unmarshal(data, &got) != nil {
		t.Fatal("the manifest cannot be read:", err)
	}
	for _, name := range Names() {
		want = append(want, struct{ ID, Entry string }{"dotpack-" + name, command(name, Options{})})
	}
	same(t, got, want)
}

func TestShouldReconcile(t *testing.T) {
	for call, want := range map[string][2]bool{ // outside a rebase, and in one
		"pre-commit": {false, false}, "post-checkout a b 1": {true, false}, "post-commit": {true, false},
		"post-merge 0": {true, true}, "post-rewrite rebase": {true, true}, "post-rewrite amend": {true, false},
	} {
		words := strings.Fields(call)
		got := [2]bool{ShouldReconcile(words[0], words[1:], false), ShouldReconcile(words[0], words[1:], true)}
		if got != want {
			t.Errorf("%s: got %v, want %v", call, got, want)
		}
	}
}
