package disk_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/state"
)

// guarded returns a project "p" beside a folder "outside".
func guarded(t *testing.T) state.Root {
	t.Helper()
	testenv.Unix(t)
	dir := testenv.Dir(t)
	testenv.Write(t, dir, testenv.Tree{
		"outside/f": "", "p2/f": "", "p/file": "", "p/dir/f": "", "p/vendor/lib/.git": "", "p/vendor/lib/f": "",
		"p/.bare/HEAD": "", "p/.bare/objects/": "", "p/.bare/refs/": "", "p/.git/hooks/real": "",
		"p/dir/kept/HEAD": "", "p/dir/kept/objects/": "", "p/dir/kept/refs/": "", "p/dir/linked/HEAD": "",
		"p/dir/linked/commondir": "",
		"p/dir/kept/tree/.git":   "", "p/dir/plain/HEAD": "", "p/to-kept@": "dir/kept/config",
		"p/to-file@": "file", "p/to-dir@": "dir", "p/to-root@": ".", "p/chain@": "to-dir/f", "p/dangling@": "new/deep/f",
		"p/absolute@": filepath.Join(dir, "p", "file"), "p/round-trip@": "../p/file",
		"p/out@": "../outside", "p/sibling@": "../p2/f", "p/out-dangling@": "../outside/new",
		"p/out-by-missing@": "missing/../out/f",
		"p/to-git@":         ".git/hooks", "p/to-nested@": "vendor/lib", "p/loop@": "loop",
		"p/like-hooks@": "$GIT_HOOKS/pre-commit", "p/like-exclude@": "$GIT_EXCLUDE",
		"p/.git/hooks/alias@": "real", "p/.git/hooks/to-project@": "../../file", "p/.git/hooks/to-outside@": "../../out/f",
	})
	root := state.Root{Dir: filepath.Join(dir, "p"), Store: ".agents"}
	root.Anchors = map[string]string{
		state.AnchorHooks:   root.Abs(".git/hooks"),
		state.AnchorExclude: root.Abs(".git/info/exclude"),
	}
	return root
}

func TestGuardFindsTheRealFile(t *testing.T) {
	root := guarded(t)
	for _, c := range []struct {
		name, path, location string
		exists               bool
		missing              int
	}{
		{"file", "file", "file", true, 0},
		{"dir/a/b/new", "dir/a/b/new", "dir/a/b/new", false, 2},
		{"dir/plain/HEAD", "dir/plain/HEAD", "dir/plain/HEAD", true, 0},
		{".github/x", ".github/x", ".github/x", false, 1},
		{"to-file", "file", "file", true, 0},
		{"to-dir/new", "dir/new", "dir/new", false, 0},
		{"to-root/file", "file", "file", true, 0},
		{"chain", "dir/f", "dir/f", true, 0},
		{"absolute", "file", "file", true, 0},
		{"round-trip", "file", "file", true, 0},
		{"dangling", "new/deep/f", "new/deep/f", false, 2},
		{"$GIT_EXCLUDE", "$GIT_EXCLUDE", ".git/info/exclude", false, 1},
		{"$GIT_HOOKS/alias", "$GIT_HOOKS/alias", ".git/hooks/real", true, 0},
		{"$GIT_HOOKS/to-project", "$GIT_HOOKS/to-project", "file", true, 0},
	} {
		got, err := disk.NewGuard(disk.OS{}, root).Locate(c.name)
		if err != nil || got.Path != c.path || got.Location != root.Abs(c.location) ||
			(got.Info != nil) != c.exists || got.Missing != c.missing {
			t.Errorf("%s: got %+v, %v; want %+v", c.name, got, err, c)
		}
	}
}

func TestGuardRefuses(t *testing.T) {
	guard := disk.NewGuard(disk.OS{}, guarded(t))
	for why, names := range map[string][]string{
		"not a plain relative path": {
			"", ".", "..", "../outside/f", "dir/../file", "/f", "dir//f", "dir/", `a\b`, "C:/f", "a\x00",
			"$GIT_HOOKS/../config", "$GIT_EXCLUDE/f",
		},
		"inside .git": {
			".git", ".git/config", ".GIT/config", "new/.git/config", ".git./config", "GIT~1/config", ".g\u200cit/config",
			".git::$INDEX_ALLOCATION/config", "to-root/.git/config",
		},
		"leads out of the project": {"out", "out/f", "sibling", "out-dangling", "out-by-missing", "$GIT_HOOKS/to-outside"},
		"link into .git":           {"to-git/pre-commit", "like-hooks", "like-exclude"},
		"nested repository": {
			"vendor/lib/f", "vendor/lib/new/f", "to-nested/f", ".bare/hooks/pre-commit", "dir/kept/hooks/x",
			"dir/linked/HEAD", "to-kept",
		},
		"loop of links":          {"loop", "loop/f"},
		"where a folder belongs": {"file/f"},
		"not known here":         {"$GIT_DIR/config"},
	} {
		for _, name := range names {
			if place, err := guard.Locate(name); err == nil || !strings.Contains(err.Error(), why) {
				t.Errorf("%q: got %+v, %v; want %q", name, place, err, why)
			}
		}
	}
}

func TestGuardRefusesAHooksFolderThatACommitLinksAway(t *testing.T) {
	root := guarded(t)
	for folder, allowed := range map[string]bool{"out": false, "to-git": false, "to-dir": true, "../outside": true} {
		root.Anchors[state.AnchorHooks] = filepath.Join(root.Dir, folder)
		if _, err := disk.NewGuard(disk.OS{}, root).Locate("$GIT_HOOKS/pre-commit"); (err == nil) != allowed {
			t.Errorf("hooks in %s: %v", folder, err)
		}
	}
}

func TestGuardFollowsLinksInTheUserScope(t *testing.T) {
	root := guarded(t)
	root.User, root.Anchors = true, nil
	guard := disk.NewGuard(disk.OS{}, root)
	got, err := guard.LocateReal("~/out/f", nil)
	if err != nil || got.Location != filepath.Join(root.Dir, "..", "outside", "f") {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := guard.Locate("~/to-dir/f"); err != nil || got.Path != "~/dir/f" {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, name := range []string{
		"file", "~/../outside/f", "$UNSET/f", "/f", "~/.git/config", "~/vendor/lib/.git", "~/to-git/x", "~/to-kept",
		"~/dir/kept/refs/new/x",
	} {
		if _, err := guard.Locate(name); err == nil {
			t.Errorf("%s was not refused", name)
		}
	}
}

func TestLocateRealRefusesLinksAndSeesPastARemovedFile(t *testing.T) {
	guard, goes := disk.NewGuard(disk.OS{}, guarded(t)), func(string) bool { return true }
	if got, err := guard.LocateReal("file/a/b", goes); err != nil || got.Missing != 2 {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, name := range []string{
		"to-file", "to-dir/f", "to-file/a", "file/.git/config", "file/../../f", "out/f/a", "/a/b",
	} {
		if _, err := guard.LocateReal(name, goes); err == nil {
			t.Errorf("%s was not refused", name)
		}
	}
}

func TestReadGuard(t *testing.T) {
	root := guarded(t)
	const out, git = "leads out of the project", "git folder"
	for name, c := range map[string]struct{ project, user string }{
		"file": {}, "chain": {}, "absolute": {}, "round-trip": {}, "../outside/f": {}, "vendor/lib/f": {},
		"dir/plain/HEAD": {}, "dir/kept/tree/f": {},
		"out/f": {project: out}, "sibling": {project: out}, "out-dangling": {project: out}, "../p/out": {project: out},
		".git/config": {git, git}, ".GIT/config": {git, git}, "vendor/lib/.git": {git, git}, ".bare": {git, git},
		"to-git/real": {git, git}, "to-kept": {git, git}, "dir/linked/HEAD": {git, git},
	} {
		for guard, want := range map[*disk.ReadGuard]string{
			disk.NewReadGuard(disk.OS{}, root.Dir): c.project,
			disk.NewReadGuard(disk.OS{}):           c.user,
		} {
			_, _, err := guard.Resolve(filepath.Join(root.Dir, name))
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", name, err, want)
			}
		}
	}
}
