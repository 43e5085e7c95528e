package reconcile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

func TestApplyDoesThePlan(t *testing.T) {
	testenv.Unix(t)
	root := busyProject(t, testenv.Dir(t))
	p := busyPlan(root)
	p.Changes = []plan.Change{{Action: plan.Create}, {Action: plan.Create}, {Action: plan.Delete}}
	s, err := Lock(t.Context(), root, "update", nil)
	must(t, err)
	defer s.Close()
	var last [2]int
	must(t, s.Apply(t.Context(), p, func(done, total int) { last = [2]int{done, total} }))
	same(t, "tree", testenv.Tree{
		"mine.txt": "mine", "shared.json": `{"a":1}`, "tool": "new tool", "source.bin": "streamed\x00", "new.txt": "new",
		"fresh/one/a": "1", "fresh/two/b": "2", "fresh/big": "streamed\x00", "becomes-folder/inner/f": "f",
		"becomes-file": "now a file", ".dotpack/ledger/skill/new.claims": "new",
	}, testenv.Read(t, root.Dir))
	same(t, "progress", [2]int{15, 15}, last)
	list := runs(t, root)
	same(t, "history", []history.Run{
		{ID: "1", Time: list[0].Time, Command: "update", Counts: history.Counts{Created: 2, Deleted: 1, Files: 15}},
	}, list)
	must(t, filepath.WalkDir(root.Abs(root.LocalDir()), func(location string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil && info.Mode()&0o077 != 0 {
			t.Errorf("%s has mode %v", location, info.Mode())
		}
		return err
	}))
}

func TestAnEmptyPlanLeavesNoTraceInGit(t *testing.T) {
	root := project(t, nil)
	testenv.Git(t, root.Dir, "init")
	must(t, apply(t, root))
	same(t, "runs", 0, len(runs(t, root)))
	same(t, "status", "", testenv.Git(t, root.Dir, "status", "--porcelain"))
}

func TestAStaleFileChangesNothing(t *testing.T) {
	for name, write := range map[string]plan.Write{
		"edited":          replace("a", "planned", "new"),
		"edited, deleted": remove("a", "planned", 0),
		"gone":            replace("gone", "planned", "new"),
		"appeared":        create("a", "new"),
		"folder in use":   create("dir", "new"),
		"source changed":  {Path: "copy", Content: &schema.File{Source: "a", Hash: "planned"}},
	} {
		t.Run(name, func(t *testing.T) {
			root := project(t, testenv.Tree{"a": "actual", "b": "b", "dir/f": "f"})
			want := write.Path
			if write.Content != nil && write.Content.Source != "" {
				write.Content.Source, want = root.Abs("a"), "a"
			}
			before := snapshot(t, root.Dir)
			err := apply(t, root, replace("b", "b", "B"), create("x/y", ""), write)
			stale, _ := errors.AsType[StaleError](err)
			same(t, "stale path", want, stale.Path)
			same(t, "tree", before, snapshot(t, root.Dir))
		})
	}
}

func TestAFileThatChangesWhileWeRunIsKept(t *testing.T) {
	for _, theirs := range []testenv.Tree{
		{"a": "theirs"}, {"gone": "theirs"}, {"new": "theirs"}, {"new": "N"}, {"dir/other": "theirs"},
	} {
		t.Run(fmt.Sprint(theirs), func(t *testing.T) {
			want := testenv.Tree{"a": "a", "b": "b", "gone": "gone"}
			root := project(t, want)
			staged := files{fault: func(location string) error {
				if filepath.Base(location) == history.RecordFile {
					testenv.Write(t, root.Dir, theirs)
				}
				return nil
			}}
			p := planOf(replace("b", "b", "B"), replace("a", "a", "A"), remove("gone", "gone", 0),
				create("new", "N"), create("dir/f", "F"))
			if _, ok := errors.AsType[StaleError](applyWith(t, staged, root, p)); !ok {
				t.Fatal("no StaleError")
			}
			for name, content := range theirs {
				want[name] = content
			}
			same(t, "tree", want, testenv.Read(t, root.Dir, ".dotpack"))
		})
	}
}

func TestPathsOutOfBoundsAreRefused(t *testing.T) {
	testenv.Unix(t)
	for _, path := range []string{
		"../outside/f", "/f", "a/../../outside/f", ".git/config", ".GIT/hooks/x", "out/f", "link", "inner", "vendor/lib/f",
		"$GIT_HOOKS/pre-commit", "$GIT_EXCLUDE", ".dotpack/local/journal/run.json",
		".dotpack/local/History/9/run.json", "fine", "", ".",
	} {
		t.Run(path, func(t *testing.T) {
			dir := testenv.Dir(t)
			testenv.Write(t, dir, testenv.Tree{
				"outside/": "", "p/.git/": "", "p/out@": "../outside",
				"p/link@": "../outside/f", "p/inner@": "real", "p/vendor/lib/.git": "",
			})
			root := rootAt(filepath.Join(dir, "p"))
			before := testenv.Read(t, dir)
			if apply(t, root, create("fine", ""), create(path, "x")) == nil ||
				Edit(root, planOf(create("fine", ""), create(path, "x"))) == nil {
				t.Error("not refused")
			}
			same(t, "tree", before, testenv.Read(t, dir, "p/.dotpack"))
		})
	}
}

func TestALinkInOurOwnFolderIsRefused(t *testing.T) {
	testenv.Unix(t)
	for _, link := range []string{
		"", "/local", "/local/lock", "/local/holder", "/local/.gitignore", "/local/journal", "/local/history", "/local/trash",
	} {
		t.Run(link, func(t *testing.T) {
			outside := project(t, testenv.Tree{"keep": "keep"})
			root := project(t, testenv.Tree{".dotpack" + link + "@": outside.Dir})
			if err := apply(t, root, create("a", "a")); err == nil || !strings.Contains(err.Error(), "link") {
				t.Errorf("got %v", err)
			}
			same(t, "outside", testenv.Tree{"keep": "keep"}, testenv.Read(t, outside.Dir))
		})
	}
}

func TestTheUserScopeWritesThroughLinksAndAnchors(t *testing.T) {
	testenv.Unix(t)
	dir := testenv.Dir(t)
	testenv.Write(t, dir, testenv.Tree{"dotfiles/config": "old", "home/.config@": "../dotfiles/config"})
	root := state.Root{
		Dir: filepath.Join(dir, "home"), User: true, Store: "~/.agents",
		Anchors: map[string]string{"$HOST": filepath.Join(dir, "far", "host")},
	}
	must(t, apply(t, root, replace("~/.config", "old", "new"), create("$HOST/a", "a")))
	want := testenv.Tree{"dotfiles/config": "new", "home/.config@": "../dotfiles/config", "far/host/a": "a"}
	same(t, "tree", want, testenv.Read(t, dir, "home/.agents"))
	must(t, apply(t, root, remove("$HOST/a", "a", 99)))
	delete(want, "far/host/a")
	same(t, "pruned", want, testenv.Read(t, dir, "home/.agents"))
}

func TestPruningStopsAtItsCountAndAtOthersFiles(t *testing.T) {
	root := project(t, testenv.Tree{"a/b/c/f": "f", "x/y/f": "f", "x/theirs": "theirs"})
	must(t, apply(t, root, remove("a/b/c/f", "f", 2), remove("x/y/f", "f", 99)))
	same(t, "tree", testenv.Tree{"a/": "", "x/theirs": "theirs"}, testenv.Read(t, root.Dir, ".dotpack"))
}

func TestEditLeavesNoFolderOfOurs(t *testing.T) {
	root := project(t, testenv.Tree{"dotpack.cue": "a", ".git/HEAD": ""})
	root.Anchors = map[string]string{
		state.AnchorExclude: root.Abs(".git/info/exclude"), state.AnchorHooks: root.Abs(".git/hooks"),
	}
	p := planOf(replace("dotpack.cue", "a", "b"), create("$GIT_EXCLUDE", "x"), create("$GIT_HOOKS/pre-commit", "y"))
	must(t, Edit(root, p))
	same(t, "tree", testenv.Tree{"dotpack.cue": "b"}, testenv.Read(t, root.Dir))
	same(t, ".git", testenv.Tree{
		"HEAD": "", "info/exclude": "x", "hooks/pre-commit": "y",
	}, testenv.Read(t, root.Abs(".git")))
}

func TestHistoryIsBounded(t *testing.T) {
	root := project(t, nil)
	must(t, apply(t, root, create("first", "")))
	for id := 2; id <= history.MaxRuns; id++ {
		first := os.DirFS(root.Abs(".dotpack/local/history/1"))
		must(t, os.CopyFS(root.Abs(fmt.Sprint(".dotpack/local/history/", id)), first))
	}
	must(t, apply(t, root, create("second", "")))
	list := runs(t, root)
	same(t, "count, newest, oldest", []string{"50", "51", "2"},
		[]string{fmt.Sprint(len(list)), list[0].ID, list[len(list)-1].ID})

	must(t, os.Truncate(root.Abs(".dotpack/local/history/50/"+history.ContentFile), history.MaxBytes))
	must(t, apply(t, root, create("third", "")))
	same(t, "runs within the bytes", 2, len(runs(t, root)))
}

func largePlan(skills int) *plan.Plan {
	p, body := &plan.Plan{}, strings.Repeat("text ", 200)
	for i := range skills {
		for _, host := range []string{".agents", ".claude"} {
			p.Writes = append(p.Writes, create(fmt.Sprintf("%s/skills/s%d/SKILL.md", host, i), body))
			if i%7 != 0 {
				p.Writes = append(p.Writes, create(fmt.Sprintf("%s/skills/s%d/notes.md", host, i), body))
			}
		}
	}
	return p
}

func TestALargeRunAndItsRemoval(t *testing.T) {
	root, p := project(t, nil), largePlan(syncAllAbove)
	must(t, applyWith(t, files{}, root, p))
	same(t, "files", len(p.Writes), len(testenv.Read(t, root.Dir, ".dotpack")))
	for i, write := range p.Writes {
		p.Writes[i] = remove(write.Path, string(write.Content.Data), 3)
	}
	must(t, applyWith(t, files{}, root, p))
	same(t, "tree", testenv.Tree{}, testenv.Read(t, root.Dir, ".dotpack"))
}

// BenchmarkFirstApply writes 13,000 files in 7,000 folders. The goal is twice the time of cp.
func BenchmarkFirstApply(b *testing.B) {
	p, source := largePlan(3500), project(b, nil)
	must(b, applyWith(b, files{}, source, p))
	b.Run("apply", func(b *testing.B) {
		for b.Loop() {
			must(b, applyWith(b, files{}, project(b, nil), p))
		}
	})
	b.Run("cp", func(b *testing.B) {
		testenv.Unix(b)
		for b.Loop() {
			must(b, exec.Command("cp", "-r", source.Abs(".agents"), source.Abs(".claude"), b.TempDir()).Run())
		}
	})
}
