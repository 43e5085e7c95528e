package agent

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

const (
	anySpec   = "description: d\nsystem: s\n"
	inProject = "repo/.agents/agents/"
	inUser    = "home/.agents/agents/"
)

// world is a home and a repository side by side.
type world struct {
	Resolver
	dir string
	env map[string]string
}

func newWorld(t *testing.T, tree testenv.Tree) *world {
	t.Helper()
	w := &world{dir: testenv.Dir(t), env: map[string]string{}}
	testenv.Write(t, w.dir, testenv.Tree{
		"repo/.git/HEAD": "ref: refs/heads/main", "repo/.git/objects/": "", "repo/.git/refs/": "", "repo/sub/": "",
		"home/": "",
	})
	testenv.Write(t, w.dir, tree)
	getenv := func(name string) string { return w.env[name] }
	w.Resolver = Resolver{FS: disk.OS{}, WorkDir: w.at("repo"), Home: w.at("home"), Getenv: getenv}
	return w
}

func specs(folders ...string) testenv.Tree {
	tree := testenv.Tree{}
	for _, folder := range folders {
		tree[folder+"/spec.yaml"] = anySpec
	}
	return tree
}

func (w *world) at(path string) string { return filepath.Join(w.dir, filepath.FromSlash(path)) }

// expect checks that an argument gives the spec at a path, or the error of a type.
func (w *world) expect(t *testing.T, argument string, scope schema.Scope, want string) {
	t.Helper()
	found, err := w.Resolve(argument, scope)
	got := filepath.ToSlash(strings.TrimPrefix(found.Path, w.dir+string(filepath.Separator)))
	if err != nil {
		got = strings.TrimPrefix(fmt.Sprintf("%T", err), "*agent.")
	}
	if got != want {
		t.Errorf("%q with scope %q and %v from %s: got %s (%v), want %s", argument, scope, w.env, w.WorkDir, got, err, want)
	}
}

func wantText(t *testing.T, err error, parts ...string) {
	t.Helper()
	problem, ok := errors.AsType[diag.Problem](err)
	for _, part := range parts {
		if !ok || !strings.Contains(problem.Error(), part) {
			t.Errorf("%q is not in the problem: %v", part, err)
		}
	}
}

func TestEachScopeByWhereTheNameIs(t *testing.T) {
	// A name's letters say which registries have it.
	w := newWorld(t, specs(
		inProject+"p-", inProject+"pu-", inProject+"px-", inProject+"pux-",
		inUser+"u-", inUser+"pu-", inUser+"ux-", inUser+"pux-",
		"extra/x-", "extra/px-", "extra/ux-", "extra/pux-",
	))
	testenv.Git(t, w.at("repo"), "init")
	testenv.Git(t, w.at("repo"), "add", ".")
	testenv.Git(t, w.at("repo"), "commit", "-m", "Add agents")
	testenv.Git(t, w.at("repo"), "worktree", "add", w.at("linked"))
	w.env[extraVariable] = w.at("extra")

	const unset, project, user = 0, 1, 2
	outcomes := map[string]string{
		"p-": "PP-", "u-": "U-U", "x-": "XXX", "pu-": "?PU", "px-": "PPX", "ux-": "UXU", "pux-": "?PU", "none": "---",
	}
	for start, root := range map[string]string{"repo": "repo", "repo/sub": "repo", "linked": "linked"} {
		for _, setting := range []struct {
			flag     schema.Scope
			variable string
			means    int
		}{
			{"", "", unset}, {"", "global", unset}, {"", "local", unset},
			{"project", "", project}, {"", " Project\t", project}, {"project", "user", project},
			{"user", "", user}, {"", "USER", user}, {"user", "project", user},
		} {
			w.WorkDir, w.env[scopeVariable] = w.at(start), setting.variable
			for name, outcome := range outcomes {
				spec := name + "/spec.yaml"
				w.expect(t, name, setting.flag, map[byte]string{
					'P': root + "/.agents/agents/" + spec, 'U': inUser + spec, 'X': "extra/" + spec,
					'?': "AmbiguousScopeError", '-': "NotFoundError",
				}[outcome[setting.means]])
			}
		}
	}
}

func TestOnlySpecFilesCount(t *testing.T) {
	w := newWorld(t, testenv.Tree{
		inProject + "both/spec.yaml": "", inProject + "both/spec.yml": "",
		inProject + "short/spec.yml": "", inProject + ".dot/spec.yaml": "",
		inProject + "flat.yaml": "", inProject + "md/agent.md": "",
		inProject + "dir/spec.yaml/": "", "repo/.agents/spec.yaml": "",
	})
	w.expect(t, "both", "", inProject+"both/spec.yaml")
	w.expect(t, "short", "", inProject+"short/spec.yml")
	for _, name := range []string{"flat", "md", "dir", ".dot", "..", ""} {
		w.expect(t, name, "", "NotFoundError")
	}
	if got := w.Names("", ""); !slices.Equal(got, []string{"both", "short"}) {
		t.Error(got)
	}
}

func TestTheNearestRepositoryWithTheFolder(t *testing.T) {
	tree := specs(inProject+"a", inProject+"outer", "repo/own/.agents/agents/a",
		"repo/sub/.agents/agents/a", "plain/.agents/agents/a")
	tree["repo/own/.git"], tree["repo/bare/.git"] = "gitdir: elsewhere", "gitdir: elsewhere"
	w := newWorld(t, tree)
	for start, want := range map[string]string{
		"repo/own": "repo/own/.agents/agents/a/spec.yaml", "repo/bare": inProject + "a/spec.yaml",
		"repo/sub": inProject + "a/spec.yaml", "plain": "NotFoundError",
	} {
		w.WorkDir = w.at(start)
		w.expect(t, "a", "", want)
	}
	w.WorkDir = w.at("repo/own")
	w.expect(t, "outer", "", "NotFoundError")
	w.WorkDir, w.DeclarationDir = w.at("plain"), w.at("plain")
	w.expect(t, "a", "", "plain/.agents/agents/a/spec.yaml")
}

func TestConfiguredRegistries(t *testing.T) {
	w := newWorld(t, specs("repo/team/p", "store/agents/u", "home/mine/u",
		"repo/first/x", "home/second/x", "home/second/y", "repo/sub/z"))
	w.WorkDir, w.DeclarationDir, w.AgentsHome = w.at("repo/sub"), w.at("repo"), w.at("store")
	w.expect(t, "u", "", "store/agents/u/spec.yaml")
	w.Registries = schema.Registries{Project: "team", User: "~/mine", Extra: []string{"first"}}
	w.env[extraVariable] = strings.Join([]string{"", "~/second", " ", ""}, string(filepath.ListSeparator))
	for name, want := range map[string]string{"p": "repo/team", "u": "home/mine", "x": "repo/first", "y": "home/second"} {
		w.expect(t, name, "", want+"/"+name+"/spec.yaml")
	}
	w.expect(t, "z", "", "NotFoundError")
}

func TestOneRealPathCountsOnce(t *testing.T) {
	w := newWorld(t, testenv.Tree{inUser + "a/spec.yaml": "", "repo/.agents/agents@": "../../home/.agents/agents"})
	w.expect(t, "a", "", inProject+"a/spec.yaml")
	w.expect(t, "a", "user", inUser+"a/spec.yaml")
	w = newWorld(t, testenv.Tree{inProject + "a/spec.yaml": "", inUser + "a@": "../../../" + inProject + "a"})
	w.expect(t, "a", "", inProject+"a/spec.yaml")
}

func TestPathsSkipTheSearch(t *testing.T) {
	tree := specs(inProject+"a", inUser+"a")
	tree["repo/one.yml"] = ""
	w := newWorld(t, tree)
	for argument, want := range map[string]string{
		"one.yml": "repo/one.yml", "~/.agents/agents/a/spec.yaml": inUser + "a/spec.yaml",
		".agents/agents/a": inProject + "a/spec.yaml",
		"a.yaml":           "NotFoundError", "./a": "NotFoundError", "sub/": "NotFoundError",
	} {
		w.expect(t, argument, "user", want)
	}
}

func TestPrefixes(t *testing.T) {
	w := newWorld(t, specs(inProject+"reviewer", inUser+"review", inProject+"scout", inProject+"twin", inUser+"twin"))
	w.expect(t, "review", "", inUser+"review/spec.yaml")
	w.expect(t, "rev", "project", inProject+"reviewer/spec.yaml")
	w.expect(t, "rev", "", "AmbiguousPrefixError")
	w.expect(t, "tw", "", "AmbiguousScopeError")
	for argument, want := range map[string]string{
		"sc": `using agent "scout", the only one that starts with "sc"`, "scout": "",
	} {
		if found, _ := w.Resolve(argument, ""); found.Notice != want {
			t.Errorf("%s: %q", argument, found.Notice)
		}
	}
	_, err := w.Resolve("rev", "")
	wantText(t, err, "review, reviewer")
}

func TestMessages(t *testing.T) {
	w := newWorld(t, specs(inProject+"twin", inUser+"twin"))
	_, err := w.Resolve("twin", "")
	wantText(t, err, "(.agents/agents/twin)", "(~/.agents/agents/twin)", "--scope project", scopeVariable)
	w.env[scopeVariable], w.env[extraVariable] = "project", w.at("extra")
	_, err = w.Resolve("twain", "")
	wantText(t, err, "project: .agents/agents\n", "~/.agents/agents (scoped out by DOTPACK_AGENT_SCOPE=project)",
		"../extra (no such folder)", `did you mean "twin"?`)
}

func TestList(t *testing.T) {
	w := newWorld(t, specs(inProject+"b", inProject+"c", inUser+"a", inUser+"b", "extra/b", "extra/c"))
	w.env[extraVariable] = w.at("extra")
	for scope, want := range map[schema.Scope]string{
		"":     "a user false; b project true user extra; c project false extra; ",
		"user": "a user false; b user false extra; c extra false; ",
	} {
		listed, err := w.List(scope)
		got := ""
		for _, entry := range listed {
			got += fmt.Sprintf("%s %s %t", entry.Name, entry.Registry, entry.Ambiguous)
			for _, shadowed := range entry.Shadows {
				got += " " + string(shadowed.Registry)
			}
			got += "; "
		}
		if err != nil || got != want {
			t.Errorf("scope %q: %s (%v)", scope, got, err)
		}
	}
}

func TestALinkLoopIsExplained(t *testing.T) {
	_, err := newWorld(t, testenv.Tree{inProject + "a@": "a"}).Resolve("a", "")
	wantText(t, err, "loop of links")
}
