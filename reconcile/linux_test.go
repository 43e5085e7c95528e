//go:build linux

package reconcile

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
)

func TestModes(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	root := project(t, testenv.Tree{"secret": "", "open": "", "gains": "", "loses": "", "keeps": ""})
	for name, mode := range map[string]fs.FileMode{
		"secret": 0o600, "open": 0o666, "gains": 0o640, "loses": 0o755, "keeps": 0o744,
	} {
		must(t, os.Chmod(root.Abs(name), mode))
	}
	with := func(write plan.Write, executable, setMode, private bool) plan.Write {
		write.Content.Executable, write.SetMode, write.Private = executable, setMode, private
		return write
	}
	must(t, apply(t, root,
		replace("secret", "", "x"), with(replace("open", "", "x"), true, false, true),
		with(replace("gains", "", "x"), true, true, false), with(replace("loses", "", "x"), false, true, false),
		with(replace("keeps", "", "x"), true, true, false),
		create("dir/plain", "x"), with(create("script", "x"), true, false, false),
		with(create("private", "x"), false, false, true),
	))
	got := snapshot(t, root.Dir)
	same(t, "modes", map[string]string{
		"secret": "-rw------- x", "open": "-rw-rw-rw- x", "gains": "-rwxr-x--- x",
		"loses": "-rw-r--r-- x", "keeps": "-rwxr--r-- x",
		"dir": "drwxr-x--- ", "dir/plain": "-rw-r----- x", "script": "-rwxr-x--- x", "private": "-rw------- x",
	}, got)
}

func TestTheOwnerStays(t *testing.T) {
	root := project(t, testenv.Tree{"a": "a"})
	user, group := 1234, 5678
	if os.Geteuid() != 0 { // anyone else can only choose among their own groups
		groups, err := os.Getgroups()
		must(t, err)
		groups = slices.DeleteFunc(groups, func(id int) bool { return id == os.Getegid() })
		if len(groups) == 0 {
			testenv.Missing(t, "needs root, or a second group")
		}
		user, group = os.Geteuid(), groups[0]
	}
	if err := os.Chown(root.Abs("a"), user, group); err != nil {
		testenv.Missing(t, "needs the right to change a file's owner: "+err.Error())
	}
	must(t, apply(t, root, replace("a", "a", "b")))
	var stat syscall.Stat_t
	must(t, syscall.Stat(root.Abs("a"), &stat))
	same(t, "owner", [2]int{user, group}, [2]int{int(stat.Uid), int(stat.Gid)})
}

func TestRenamingByLinkNeverOverwrites(t *testing.T) {
	root := project(t, testenv.Tree{"a": "a", "b": "b", "dir/f": "f"})
	same(t, "refused", true, errors.Is(renameByLink(root.Abs("a"), root.Abs("b")), fs.ErrExist))
	must(t, renameByLink(root.Abs("a"), root.Abs("c")))
	must(t, renameByLink(root.Abs("dir"), root.Abs("moved")))
	same(t, "tree", testenv.Tree{"c": "a", "b": "b", "moved/f": "f"}, testenv.Read(t, root.Dir))
}

// inOwnMounts runs the calling test again in a mount namespace of its own, and is true there.
func inOwnMounts(t *testing.T) bool {
	if os.Getenv(roleVariable) == "mount" {
		return true
	}
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(testenv.Env(t.TempDir()), roleVariable+"=mount")
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	if os.Geteuid() != 0 { // anyone else may mount only as root of a user namespace
		cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	out, err := cmd.CombinedOutput()
	if cmd.Process == nil || strings.Contains(string(out), "--- SKIP") {
		t.Skip("needs the right to mount; injected faults cover a full disk")
	} else if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

func mount(t *testing.T, dir, options string) {
	must(t, os.MkdirAll(dir, 0o755))
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, options); err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { must(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
}

func TestAFullDisk(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	dir := testenv.Dir(t)
	mount(t, dir, "size=4m")
	root := busyProject(t, dir)
	before := snapshot(t, dir)
	recoverRoot(t, root)
	var stat syscall.Statfs_t
	for free := 0; ; free++ { // one more block each time, until the run fits
		must(t, syscall.Statfs(dir, &stat))
		must(t, os.WriteFile(root.Abs("filler"), make([]byte, (int(stat.Bavail)-free)*int(stat.Bsize)), 0o600))
		err := applyWith(t, files{}, root, busyPlan(root))
		must(t, os.Remove(root.Abs("filler")))
		if err == nil {
			same(t, "some runs failed", true, free > 1)
			return
		}
		if !errors.Is(err, syscall.ENOSPC) {
			t.Fatal(err)
		}
		same(t, "tree", before, snapshot(t, dir))
	}
}

func TestADestinationOnAnotherFileSystem(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	root := project(t, nil)
	mount(t, root.Abs("other"), "size=1m")
	must(t, apply(t, root, create("other/a", "a"), create("other/dir/b", "b")))
	must(t, apply(t, root, replace("other/a", "a", "A"), remove("other/dir/b", "b", 2)))
	same(t, "tree", testenv.Tree{"other/a": "A"}, testenv.Read(t, root.Dir, ".dotpack"))
}
