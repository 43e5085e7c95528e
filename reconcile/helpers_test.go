package reconcile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func rootAt(dir string) state.Root { return state.Root{Dir: dir, Store: ".agents"} }

func project(t testing.TB, tree testenv.Tree) state.Root {
	t.Helper()
	root := rootAt(testenv.Dir(t))
	testenv.Write(t, root.Dir, tree)
	return root
}

func create(path, content string) plan.Write {
	return plan.Write{Path: path, Content: &schema.File{Data: []byte(content)}}
}

func replace(path, before, content string) plan.Write {
	write := create(path, content)
	write.Before = digest.Exact([]byte(before))
	return write
}

func remove(path, before string, prune int) plan.Write {
	return plan.Write{Path: path, Before: digest.Exact([]byte(before)), Prune: prune}
}

func planOf(writes ...plan.Write) *plan.Plan { return &plan.Plan{Writes: writes} }

func applyWith(t testing.TB, f files, root state.Root, p *plan.Plan) error {
	s, err := lock(t.Context(), f, root, "apply", nil)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Apply(t.Context(), p, nil)
}

func apply(t testing.TB, root state.Root, writes ...plan.Write) error {
	return applyWith(t, files{}, root, planOf(writes...))
}

func recoverRoot(t testing.TB, root state.Root) bool {
	t.Helper()
	s, err := Lock(t.Context(), root, "apply", nil)
	must(t, err)
	must(t, s.Close())
	return s.Recovered()
}

func runs(t testing.TB, root state.Root) (list []history.Run) {
	t.Helper()
	summaries, err := history.List(root)
	must(t, err)
	for _, summary := range summaries {
		list = append(list, summary.Run)
	}
	return list
}

// snapshot gives the mode and bytes of all under dir, but for the lock's and the history's own files.
// A journal or a temporary file shows up in it.
func snapshot(t testing.TB, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch strings.TrimPrefix(name, ".dotpack/local/") {
		case ".", ".dotpack", ".dotpack/local", lockFile, holderFile, ignoreFile:
			return err
		case history.Folder:
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var data []byte
		if info.Mode().IsRegular() {
			data, err = os.ReadFile(filepath.Join(dir, name))
		}
		all[name] = info.Mode().String() + " " + string(data)
		return err
	}))
	return all
}

func same[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// busyTree and busyPlan have one of each thing that a run can do.
func busyTree() testenv.Tree {
	return testenv.Tree{
		"mine.txt": "mine", "shared.json": "{}", "tool*": "old tool", "source.bin": "streamed\x00",
		"old/deep/a": "a", "old/deep/b*": "b", "becomes-folder": "file", "becomes-file/sub/x": "x",
		".dotpack/ledger/skill/old.claims": "old",
	}
}

func busyPlan(root state.Root) *plan.Plan {
	tool := replace("tool", "old tool", "new tool")
	tool.SetMode = true
	return planOf(
		replace("shared.json", "{}", `{"a":1}`), tool, create("new.txt", "new"),
		create("fresh/one/a", "1"), create("fresh/two/b", "2"),
		plan.Write{
			Path:    "fresh/big",
			Content: &schema.File{Source: root.Abs("source.bin"), Hash: digest.Content([]byte("streamed\x00"))},
		},
		remove("old/deep/a", "a", 2), remove("old/deep/b", "b", 2),
		create("becomes-folder/inner/f", "f"), remove("becomes-folder", "file", 0),
		create("becomes-file", "now a file"), remove("becomes-file/sub/x", "x", 0),
		create(".dotpack/ledger/skill/new.claims", "new"), remove(".dotpack/ledger/skill/old.claims", "old", 2),
		create(".dotpack/local/originals/x", "original"),
	)
}

func busyProject(t testing.TB, dir string) state.Root {
	t.Helper()
	testenv.Write(t, dir, busyTree())
	must(t, os.Chmod(filepath.Join(dir, "shared.json"), 0o600))
	must(t, os.Chmod(filepath.Join(dir, "old", "deep"), 0o770))
	return rootAt(dir)
}

func busyStates(t testing.TB) (before, after map[string]string) {
	t.Helper()
	root := busyProject(t, testenv.Dir(t))
	before = snapshot(t, root.Dir)
	must(t, applyWith(t, files{}, root, busyPlan(root)))
	return before, snapshot(t, root.Dir)
}

// checkWhole fails if a real file is neither as before nor as after.
func checkWhole(t testing.TB, dir string, before, after map[string]string) {
	t.Helper()
	now := snapshot(t, dir)
	for name, got := range now {
		if got[0] != 'd' && !strings.Contains(name, ".dotpack-") && !strings.HasPrefix(name, ".dotpack/local/") &&
			got != before[name] && got != after[name] {
			t.Fatalf("%s is %q, neither %q nor %q", name, got, before[name], after[name])
		}
	}
	for name, was := range before {
		if was[0] == '-' && strings.HasPrefix(after[name], "-") && now[name] == "" {
			t.Fatalf("%s is missing", name)
		}
	}
}
