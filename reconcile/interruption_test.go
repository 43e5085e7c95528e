package reconcile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

func TestNoCrashLeavesATemporaryFileThatGitWouldAdd(t *testing.T) {
	before, after := busyStates(t)
	for name, crash := range map[string]func(*fault) state.Root{
		"apply": func(f *fault) state.Root {
			root := busyProject(t, quickDir(t))
			_ = applyWith(t, f.files(), root, busyPlan(root))
			return root
		},
		"edit": func(f *fault) state.Root {
			root := busyProject(t, quickDir(t))
			_ = edit(f.files(), root, busyPlan(root))
			return root
		},
		"rollback": func(f *fault) state.Root {
			root := crashedLate(t)
			if s, err := lock(t.Context(), f.files(), root, "apply", nil); err == nil {
				s.Close()
			}
			return root
		},
	} {
		repository, staged := testenv.Dir(t), 0
		testenv.Git(t, repository, "init", "-q")
		for at := int64(1); ; at += 3 {
			f := &fault{at: at, crash: true}
			root := crash(f)
			if !f.fired() {
				break
			}
			for path, file := range snapshot(t, root.Dir) {
				if file[0] == '-' && strings.Contains(path, ".dotpack-") {
					staged++
				}
			}
			untracked := testenv.Git(t, repository, "--work-tree", root.Dir, "ls-files", "--others", "--exclude-standard")
			for path := range strings.FieldsSeq(untracked) {
				if before[path] == "" && after[path] == "" && path != ".dotpack/local/"+ignoreFile {
					t.Fatalf("%s, crash at %d: git would add %s", name, at, path)
				}
			}
		}
		same(t, "some crashes of "+name+" left staged files", true, staged > 0)
	}
}

// crashedIn returns a project whose run wrote all of p, and died just before it counted.
func crashedIn(t *testing.T, tree testenv.Tree, p *plan.Plan) state.Root {
	root := rootAt(quickDir(t))
	testenv.Write(t, root.Dir, tree)
	must(t, applyWith(t, files{}, root, p))
	must(t, os.Rename(root.Abs(".dotpack/local/history/1"), root.Abs(".dotpack/local/journal")))
	return root
}

func keyed(write plan.Write, key ...string) *plan.Plan {
	p := planOf(write)
	p.Changes = []plan.Change{{Action: plan.Create, Subject: plan.Subject{Path: write.Path, Key: value.Path(key)}}}
	return p
}

func TestARollbackTakesOnlyItsPartOutOfAnEditedFile(t *testing.T) {
	for name, c := range map[string]struct{ before, after, edited, want string }{
		"another key":     {`{"a": 1}`, `{"a": 1, "ours": 1}`, `{"a": 2, "ours": 1}`, `{"a": 2}`},
		"a changed entry": {`{"a": 1, "ours": 0}`, `{"a": 1, "ours": 1}`, `{"a": 2, "ours": 1}`, `{"a": 2, "ours": 0}`},
		"a removed entry": {`{"a": 1, "ours": 0}`, `{"a": 1}`, `{"a": 2}`, `{"a": 2, "ours": 0}`},
		"a list":          {`{"ours": [1]}`, `{"ours": [1, 2]}`, `{"ours": [0, 1, 2]}`, `{"ours": [0, 1]}`},
		"our own value":   {`{"a": 1}`, `{"a": 1, "ours": 1}`, `{"a": 1, "ours": 2}`, `{"a": 1, "ours": 2}`},
		"a new file":      {"", `{"ours": 1}`, `{"a": 2, "ours": 1}`, `{"a": 2}`},
		"reformatted":     {"", `{"ours": 1}`, `{ "ours": 1 }`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			const path = "dir/f.json"
			tree, write, want := testenv.Tree{}, create(path, c.after), testenv.Tree{}
			if c.before != "" {
				tree[path], write = c.before, replace(path, c.before, c.after)
			}
			if c.want != "" {
				want[path] = c.want
			}
			for at := int64(1); ; at++ { // the rollback may be killed too
				root, f := crashedIn(t, tree, keyed(write, "ours")), &fault{at: at, crash: true}
				testenv.Write(t, root.Dir, testenv.Tree{path: c.edited})
				if s, err := lock(t.Context(), f.files(), root, "apply", nil); err == nil {
					s.Close()
				}
				recoverRoot(t, root)
				same(t, "tree", want, testenv.Read(t, root.Dir, ".dotpack"))
				if !f.fired() {
					return
				}
			}
		})
	}
}

func TestARollbackWaitsForASharedFileToBeFixed(t *testing.T) {
	root := crashedIn(t, testenv.Tree{"f.json": `{"a": 1}`},
		keyed(replace("f.json", `{"a": 1}`, `{"a": 1, "ours": 1}`), "ours"))
	testenv.Write(t, root.Dir, testenv.Tree{"f.json": `{"a": , "ours": 1}`})
	if _, err := Lock(t.Context(), root, "apply", nil); err == nil || !strings.Contains(err.Error(), "f.json:1") {
		t.Fatalf("got %v", err)
	}
	testenv.Write(t, root.Dir, testenv.Tree{"f.json": `{"a": 2, "ours": 1}`})
	same(t, "recovered", true, recoverRoot(t, root))
	same(t, "tree", testenv.Tree{"f.json": `{"a": 2}`}, testenv.Read(t, root.Dir, ".dotpack"))
}

func TestAFirstRunThatFailsLeavesNoFolder(t *testing.T) {
	root := project(t, testenv.Tree{"a": "a"})
	full := files{fault: func(location string) error {
		if filepath.Base(location) == "z" {
			return syscall.ENOSPC
		}
		return nil
	}}
	first, err := lock(t.Context(), full, root, "apply", nil)
	must(t, err)
	p := planOf(replace("a", "a", "A"), create("dir/b", ""), create("z", ""))
	same(t, "failed", true, first.Apply(t.Context(), p, nil) != nil)
	// One who waited for the lock still gets it.
	second, err := Lock(t.Context(), root, "apply", func(string) {
		must(t, first.Close())
		entries, err := os.ReadDir(root.Dir)
		must(t, err)
		same(t, "entries", 1, len(entries))
	})
	must(t, err)
	must(t, second.Apply(t.Context(), planOf(replace("a", "a", "B")), nil))
	must(t, second.Close())

	same(t, "failed again", true, applyWith(t, full, root, planOf(create("z", ""))) != nil)
	same(t, "runs kept", 1, len(runs(t, root)))
}

func TestReadNeverSeesHalfARun(t *testing.T) {
	root := project(t, testenv.Tree{"a": "1", "b": "1"})
	content := func(name string) string {
		data, err := os.ReadFile(root.Abs(name))
		must(t, err)
		return string(data)
	}
	seen, calls := "", 0
	must(t, ReadBetweenRuns(t.Context(), root, nil, func() error {
		seen = content("a")
		switch calls++; calls {
		case 1:
			must(t, apply(t, root, replace("a", "1", "2"), replace("b", "1", "2")))
			return errors.New("what half a run causes")
		case 2:
			same(t, "failed", true, apply(t, root, replace("a", "2", "3"), replace("b", "stale", "3")) != nil)
		}
		seen += content("b")
		return nil
	}))
	same(t, "seen", "22", seen)
	same(t, "calls", 3, calls)

	// A live journal is waited for, and a lock without one is not.
	paused, resume, ended := make(chan struct{}), make(chan struct{}), make(chan error)
	pause := sync.OnceFunc(func() {
		close(paused)
		<-resume
	})
	s, err := lock(t.Context(), files{fault: func(location string) error {
		if filepath.Base(location) == history.Folder {
			pause()
		}
		return nil
	}}, root, "apply", nil)
	must(t, err)
	defer s.Close()
	go func() { ended <- s.Apply(context.Background(), planOf(replace("a", "2", "4")), nil) }()
	<-paused
	must(t, ReadBetweenRuns(t.Context(), root, func(string) { close(resume) }, func() error {
		same(t, "journal", false, Interrupted(root))
		return nil
	}))
	must(t, <-ended)
}
