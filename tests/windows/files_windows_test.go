package windows

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/windows"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const installed = ".claude/commands/b.md"

// applied returns a project with three commands, which are installed.
func applied(t *testing.T) *testenv.Project {
	t.Helper()
	p := testenv.NewFolder(t, testenv.Tree{
		"dotpack.cue":       "hosts: [\"claude-code\"]\noverlays: kit: source: \"./kit\"\n",
		"kit/commands/a.md": "A.\n", "kit/commands/b.md": "B.\n", "kit/commands/c.md": "C.\n",
	})
	p.Must(0, "apply", "--yes")
	return p
}

// hold opens a file as another program would, and lets others do only what share says.
func hold(t *testing.T, location string, share uint32) (release func()) {
	t.Helper()
	name := windows.StringToUTF16Ptr(location)
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	file := os.NewFile(uintptr(handle), location)
	release = func() { file.Close() }
	t.Cleanup(release)
	return release
}

func TestAHeldFileIsNamedAndNothingChanges(t *testing.T) {
	for name, c := range map[string]struct {
		share   uint32
		command string
	}{
		"replaced":   {windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE, "apply"},
		"deleted":    {windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE, "destroy"},
		"unreadable": {0, "apply"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := applied(t)
			testenv.Write(t, p.Dir, testenv.Tree{
				"kit/commands/a.md": "New A.\n", "kit/commands/b.md": "New B.\n", "kit/commands/c.md": "New C.\n",
			})
			before := testenv.Read(t, p.Dir)
			release := hold(t, filepath.Join(p.Dir, installed), c.share)
			said := p.Must(1, c.command, "--yes").Output()
			release()
			if !strings.Contains(said, installed) || !strings.Contains(said, "another program has it open") ||
				strings.Contains(said, "permissions") {
				t.Errorf("the error does not give the file and the cause:\n%s", said)
			}
			if diff := cmp.Diff(before, testenv.Read(t, p.Dir)); diff != "" {
				t.Errorf("(-before +after)\n%s", diff)
			}
			p.Must(0, c.command, "--yes")
			if testenv.Read(t, p.Dir)[installed] == before[installed] {
				t.Error("once released, the file is still not changed")
			}
		})
	}
}

func TestAReadOnlyFileIsReplacedAndRemoved(t *testing.T) {
	p := applied(t)
	if err := os.Chmod(filepath.Join(p.Dir, installed), 0o444); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, p.Dir, testenv.Tree{"kit/commands/b.md": "New B.\n"})
	p.Must(0, "apply", "--yes")
	if got := testenv.ReadFile(t, p.Dir, installed); !strings.Contains(got, "New B.") {
		t.Errorf("got %q", got)
	}
	p.Must(0, "destroy", "--yes")
	if _, stays := testenv.Read(t, p.Dir)[installed]; stays {
		t.Error("destroy left the file")
	}
}

// spellings returns the other ways to write a location.
func spellings(t *testing.T, location string) map[string]string {
	t.Helper()
	short := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetShortPathName(windows.StringToUTF16Ptr(location), &short[0], uint32(len(short))); err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"a small drive letter": strings.ToLower(location[:1]) + location[1:],
		"capitals":             strings.ToUpper(location),
		"slashes":              filepath.ToSlash(location),
		"short names":          windows.UTF16ToString(short),
	}
}

func TestEverySpellingOfAPathMeansTheSameFile(t *testing.T) {
	p := applied(t)
	file := filepath.Join(p.Dir, installed)
	want := p.Must(0, "why", file).Stdout
	if !strings.Contains(want, "command/b") {
		t.Fatalf("why does not know the file:\n%s", want)
	}
	for name, dir := range spellings(t, p.Dir) {
		for _, args := range [][]string{{"why", spellings(t, file)[name]}, {"-C", dir, "why", file}} {
			if got := p.Run(args...).Output(); got != want {
				t.Errorf("with %s, %q gives\n%s\nwant\n%s", name, args, got, want)
			}
		}
	}
}

func TestEverySpellingOfTheStoreGivesTheSameRecord(t *testing.T) {
	p := testenv.NewFolder(t, nil)
	store := filepath.Join(p.Home, ".agents")
	testenv.Write(t, store, testenv.Tree{
		"dotpack.cue":           "hosts: [\"codex\"]\noverlays: kit: source: \"./kit\"\n",
		"kit/skills/s/SKILL.md": "---\nname: s\ndescription: Does s.\n---\nS.\n",
	})
	p.Must(0, "apply", "--yes", "--scope", "user")
	want := p.Must(0, "list", "--scope", "user", "--format", "json").Stdout
	for name, spelling := range spellings(t, store) {
		p.Env = []string{"AGENTS_HOME=" + spelling}
		p.Must(0, "check", "--scope", "user")
		if diff := cmp.Diff(want, p.Must(0, "list", "--scope", "user", "--format", "json").Stdout); diff != "" {
			t.Errorf("with %s (-want +got):\n%s", name, diff)
		}
	}
}
