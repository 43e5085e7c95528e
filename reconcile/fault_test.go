package reconcile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/state"
)

// fault fails the operation numbered at. A crash also fails all that follow, as if the process were gone.
type fault struct {
	at    int64
	crash bool
	count atomic.Int64
}

func (f *fault) files() files {
	return files{fault: func(string) error {
		if n := f.count.Add(1); n == f.at || f.crash && n > f.at {
			return syscall.ENOSPC
		}
		return nil
	}}
}

func (f *fault) fired() bool { return f.count.Load() >= f.at }

// quickDir prefers memory to a disk, since these tests sync thousands of times.
func quickDir(t testing.TB) string {
	if runtime.GOOS != "linux" {
		return testenv.Dir(t)
	}
	dir, err := os.MkdirTemp("/dev/shm", "dotpack-test-")
	if err != nil {
		return testenv.Dir(t)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func TestAFaultAtEveryOperation(t *testing.T) {
	testenv.Slow(t)
	before, after := busyStates(t)
	for _, crash := range []bool{false, true} {
		for at := int64(1); ; at++ {
			root, f := busyProject(t, quickDir(t)), &fault{at: at, crash: crash}
			err := applyWith(t, f.files(), root, busyPlan(root))
			if !f.fired() {
				t.Logf("crash=%v: %d operations", crash, at-1)
				break
			}
			checkWhole(t, root.Dir, before, after)
			if err != nil && !crash &&
				(Interrupted(root) || !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "free some space")) {
				t.Fatalf("at %d: interrupted %v, error %v", at, Interrupted(root), err)
			}
			same(t, "recovered", Interrupted(root), recoverRoot(t, root))
			if err != nil {
				same(t, "tree after a failure", before, snapshot(t, root.Dir))
				must(t, applyWith(t, files{}, root, busyPlan(root)))
			}
			same(t, "tree", after, snapshot(t, root.Dir))
			same(t, "runs", 1, len(runs(t, root)))
		}
	}
}

func TestAFaultAtEveryOperationOfAnEdit(t *testing.T) {
	for at := int64(1); ; at++ {
		root, f := busyProject(t, quickDir(t)), &fault{at: at}
		before := snapshot(t, root.Dir)
		if err := edit(f.files(), root, busyPlan(root)); (err != nil) != f.fired() {
			t.Fatalf("at %d: %v", at, err)
		} else if err == nil {
			return
		}
		same(t, "tree", before, snapshot(t, root.Dir))
	}
}

func TestCancellingAtEveryOperation(t *testing.T) {
	before, after := busyStates(t)
	for at, cancelled := int64(1), 0; ; at++ {
		root := busyProject(t, quickDir(t))
		ctx, cancel := context.WithCancel(t.Context())
		var count atomic.Int64
		s, err := lock(ctx, files{fault: func(string) error {
			if count.Add(1) == at {
				cancel()
			}
			return nil
		}}, root, "apply", nil)
		must(t, err)
		want := after
		if errors.Is(s.Apply(ctx, busyPlan(root), nil), context.Canceled) {
			want = before
			cancelled++
		}
		must(t, s.Close())
		cancel()
		same(t, "tree", want, snapshot(t, root.Dir))
		if count.Load() < at {
			same(t, "some runs were cancelled", true, cancelled > 0)
			return
		}
	}
}

// crashedLate returns a project whose run died with every file in place, just before it counted.
func crashedLate(t *testing.T) state.Root {
	root := busyProject(t, quickDir(t))
	var dead atomic.Bool
	err := applyWith(t, files{fault: func(location string) error {
		if filepath.Base(location) == history.Folder || dead.Load() {
			dead.Store(true)
			return syscall.EIO
		}
		return nil
	}}, root, busyPlan(root))
	same(t, "failed and interrupted", true, err != nil && Interrupted(root))
	return root
}

func TestACrashAtEveryOperationOfARollback(t *testing.T) {
	testenv.Slow(t)
	before, after := busyStates(t)
	for at := int64(1); ; at++ {
		root, f := crashedLate(t), &fault{at: at, crash: true}
		if s, err := lock(t.Context(), f.files(), root, "apply", nil); err == nil {
			s.Close()
		}
		checkWhole(t, root.Dir, before, after)
		recoverRoot(t, root)
		same(t, "tree", before, snapshot(t, root.Dir))
		if !f.fired() {
			return
		}
	}
}

func TestRollbackKeepsEditsMadeAfterTheCrash(t *testing.T) {
	testenv.Unix(t)
	root := crashedLate(t)
	edits := testenv.Tree{
		"shared.json": "edited", "fresh/one/a": "edited", "fresh/one/theirs": "new",
		"old/deep/a": "back", "becomes-file": "edited", "new.txt@": "mine.txt",
	}
	must(t, os.Remove(root.Abs("new.txt")))
	testenv.Write(t, root.Dir, edits)
	recoverRoot(t, root)
	want := busyTree()
	delete(want, "becomes-file/sub/x")
	for name, content := range edits {
		want[name] = content
	}
	same(t, "tree", want, testenv.Read(t, root.Dir))
}

func TestAVersion1JournalIsRolledBack(t *testing.T) {
	root := project(t, testenv.Tree{"config.json": "{\"a\":1}\n", "skills/new/SKILL.md": "new\n"})
	must(t, os.CopyFS(root.Abs(".dotpack/local/journal"), os.DirFS("../internal/run/history/testdata/v1")))
	same(t, "recovered", true, recoverRoot(t, root))
	same(t, "tree", testenv.Tree{"config.json": "{}\n", "rules/old.md": "old\n"}, testenv.Read(t, root.Dir, ".dotpack"))
}

func TestAJournalThatCannotBeTrustedIsRefused(t *testing.T) {
	testenv.Unix(t)
	const deleted = `","before":"2d711642b726b04401627ca9fbac32f5","mode":420,"old":{"offset":0,"size":1}}]}`
	for journal, want := range map[string]string{
		`{"version":2,"files":"another shape"}`:                                           "format version 2",
		`{"version":1,"files":[`:                                                          "damaged",
		`{"version":1,"token":"/../../x"}`:                                                "token",
		`{"version":1,"files":[{"path":"../outside/f` + deleted:                           "plain relative path",
		`{"version":1,"files":[{"path":"out/f` + deleted:                                  "leads out",
		`{"version":1,"files":[{"path":".git/hooks/f` + deleted:                           "inside .git",
		`{"version":1,"files":[{"path":"$GIT_HOOKS/f` + deleted:                           "not known",
		`{"version":1,"files":[{"path":"f","before":"wrong","old":{"size":1}}]}`:          "hash",
		`{"version":1,"files":[{"path":"f","before":"x","old":{"size":99999999999999}}]}`: "lacks a file",
	} {
		dir := testenv.Dir(t)
		testenv.Write(t, dir, testenv.Tree{
			"outside/": "", "p/.git/hooks/": "", "p/out@": "../outside",
			"p/.dotpack/local/journal/run.json": journal, "p/.dotpack/local/journal/content": "x",
		})
		before := testenv.Read(t, dir, "p/.dotpack")
		_, err := Lock(t.Context(), rootAt(filepath.Join(dir, "p")), "apply", nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", journal, err, want)
		}
		same(t, "tree", before, testenv.Read(t, dir, "p/.dotpack"))
	}
}
