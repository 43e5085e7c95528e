package history

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

func rootWith(t *testing.T, ids ...string) state.Root {
	t.Helper()
	root := state.Root{Dir: testenv.Dir(t)}
	for _, id := range ids {
		if err := os.CopyFS(root.Abs(".dotpack/local/history/"+id), os.DirFS("testdata/v1")); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestVersion1LosesNothing(t *testing.T) {
	record, err := ReadRecord(disk.OS{}, "testdata/v1/run.json")
	if err != nil {
		t.Fatal(err)
	}
	want, _ := os.ReadFile("testdata/v1/run.json")
	got, _ := json.Marshal(record)
	if diff := cmp.Diff(string(want), string(got)+"\n"); diff != "" {
		t.Error(diff)
	}
}

func TestListGivesTheNewestFirst(t *testing.T) {
	got, err := List(rootWith(t, "9", "10", "notes", "007"))
	run := func(id string) Summary {
		return Summary{
			Run{id, time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), "apply", Counts{Created: 2, Deleted: 1, Files: 3}},
			[]Resource{
				{plan.Create, "mcp-server/a", "", []string{"config.json"}},
				{plan.Create, "skill/new", "main", []string{"skills/new/SKILL.md"}},
				{plan.Delete, "rule/old", "main", []string{"rules/old.md"}},
			},
			[]string{},
		}
	}
	if diff := cmp.Diff([]Summary{run("10"), run("9")}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestLookingWritesNothing(t *testing.T) {
	root := rootWith(t)
	runs, err := List(root)
	if err != nil || runs == nil || len(runs) > 0 || len(testenv.Read(t, root.Dir)) > 0 {
		t.Errorf("got %v, %v, %v", runs, err, testenv.Read(t, root.Dir))
	}
}

func TestBadRecordsAreRefused(t *testing.T) {
	for record, want := range map[string]string{
		`{"files":"another shape","version":2}`: "format version 2",
		`{"time":7,"version":3}`:                "format version 3",
		`{"version":1,"files":[`:                "damaged",
		`{}`:                                    "damaged",
	} {
		root := rootWith(t)
		testenv.Write(t, root.Dir, testenv.Tree{".dotpack/local/history/1/run.json": record})
		if _, err := List(root); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", record, err, want)
		}
	}
}
