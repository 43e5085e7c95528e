package plan_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// foldingDisk finds the files below a folder under any case, and lists them as they were named.
type foldingDisk struct {
	disk.OS
	top string
}

func (f foldingDisk) find(location string) string {
	if len(location) <= len(f.top) {
		return location
	}
	dir := f.find(filepath.Dir(location))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), filepath.Base(location)) {
			return filepath.Join(dir, entry.Name())
		}
	}
	return filepath.Join(dir, filepath.Base(location))
}

func (f foldingDisk) Lstat(location string) (fs.FileInfo, error) { return f.OS.Lstat(f.find(location)) }
func (f foldingDisk) Open(location string) (fs.File, error)      { return f.OS.Open(f.find(location)) }
func (f foldingDisk) ReadDir(location string) ([]fs.DirEntry, error) {
	return f.OS.ReadDir(f.find(location))
}

func (p project) folding(wants ...state.Want) plan.Input {
	return plan.Input{Disk: foldingDisk{top: p.dir}, Wants: wants}
}

func TestAChangeOfCaseIsARename(t *testing.T) {
	for name, c := range map[string]struct {
		before   testenv.Tree
		from, to string
	}{
		"a file":                        {nil, "skills/a.md", "skills/A.md"},
		"a folder":                      {nil, "skills/notes/a.md", "skills/Notes/a.md"},
		"a folder and its file":         {nil, "skills/notes/a.md", "skills/Notes/b.md"},
		"a folder that was there first": {testenv.Tree{"skills/notes/": ""}, "skills/notes/a.md", "skills/Notes/a.md"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.before)
			p.expectWith("create a", p.folding(file("a", c.from, "Text.\n")))
			p.expectWith("create A, delete a", p.folding(file("A", c.to, "Text.\n")))
			p.holds(testenv.Tree{c.to: "Text.\n"})
			if records := testenv.Read(t, filepath.Join(p.dir, ".dotpack", "ledger")); len(records) != 1 {
				t.Errorf("the ledger is %q", records)
			}
		})
	}
}

func TestAFileThatIsRenamedAlreadyIsNotDeletedUnderItsOldName(t *testing.T) {
	p := newProject(t, nil)
	p.expectWith("create a", p.folding(file("a", "notes/a.md", "Text.\n")))
	if err := os.Rename(filepath.Join(p.dir, "notes"), filepath.Join(p.dir, "Notes")); err != nil {
		t.Fatal(err)
	}
	p.expectWith("adopt a, record a", p.folding(file("a", "Notes/a.md", "Text.\n")))
	p.holds(testenv.Tree{"Notes/a.md": "Text.\n"})
}

func TestAChangeOfCaseTakesNothingOfTheUsers(t *testing.T) {
	for _, mine := range []string{"notes/mine.md", "notes/a.md"} {
		p := newProject(t, nil)
		p.expectWith("create a", p.folding(file("a", "notes/a.md", "Text.\n")))
		p.write(testenv.Tree{mine: "Mine.\n"})
		_, err := p.compute(p.folding(file("A", "Notes/a.md", "Text.\n")))
		if err == nil || !strings.Contains(err.Error(), "is in the way") {
			t.Errorf("with %s, the error is %v", mine, err)
		}
	}
}
