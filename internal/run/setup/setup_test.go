//go:build unix

package setup

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/state"
)

func project(t *testing.T, overlays testenv.Tree) state.Root {
	root := state.Root{Dir: filepath.Join(testenv.Dir(t), "a project"), Store: ".agents"}
	testenv.Write(t, root.Abs(".agents/overlays"), overlays)
	return root
}

func script(name, file string, requires ...string) Script {
	return Script{Overlay: name, File: file, Installed: ".agents/overlays/" + name, Hash: "1", Requires: requires}
}

func output(t *testing.T, root state.Root, env []string, scripts ...Script) (string, error) {
	var out, errOut strings.Builder
	err := Run(t.Context(), root, scripts, append(testenv.Env(t.TempDir()), env...), &out, &errOut)
	return out.String() + "|" + errOut.String(), err
}

func wantPending(t *testing.T, root state.Root, scripts []Script, rerun bool, want string) {
	t.Helper()
	var got []string
	for _, script := range Pending(disk.OS{}, root, scripts, rerun) {
		got = append(got, script.Overlay)
	}
	if strings.Join(got, " ") != want {
		t.Errorf("pending: got %v, want %s", got, want)
	}
}

func TestAScriptRunsOnceForEachVersion(t *testing.T) {
	root := project(t, testenv.Tree{"a/setup*": "#!/bin/sh\necho a", "c/setup*": "echo c, with no first line"})
	scripts := []Script{script("a", PlainFile, "b", "absent"), script("b", "", "c"), script("c", PlainFile)}
	wantPending(t, root, scripts, false, "c a")
	out, err := output(t, root, nil, Pending(disk.OS{}, root, scripts, false)...)
	if err != nil || out != "c, with no first line\na\n|" {
		t.Fatal(out, err)
	}
	wantPending(t, root, scripts, false, "")
	wantPending(t, root, scripts, true, "c a")
	if err := Forget(root, []string{"a"}); err != nil {
		t.Fatal(err)
	}
	wantPending(t, root, scripts, false, "c")
	scripts[0].Hash = "2"
	wantPending(t, root, scripts, false, "c a")
}

func TestAMarkerUnderItsFormerNameIsReadWrittenAndRenamed(t *testing.T) {
	root := project(t, testenv.Tree{"b/setup*": "#!/bin/sh\n"})
	local := root.Abs(root.LocalDir())
	testenv.Write(t, local, testenv.Tree{formerMarkerFile: `{"version":1,"ran":{"a":"1"}}`})
	scripts := []Script{script("a", PlainFile), script("b", PlainFile)}
	wantPending(t, root, scripts, false, "b")
	if out, err := output(t, root, nil, scripts[1]); err != nil {
		t.Fatal(out, err)
	}
	RenameMarker(root)
	want := testenv.Tree{markerFile: `{"version":1,"ran":{"a":"1","b":"1"}}` + "\n"}
	if diff := cmp.Diff(want, testenv.Read(t, local)); diff != "" {
		t.Error(diff)
	}
	if info, err := os.Stat(filepath.Join(local, markerFile)); err != nil || info.Mode().Perm() != 0o600 {
		t.Error("the marker is not private:", err)
	}
}

func TestForgettingNothingWritesNothing(t *testing.T) {
	root := state.Root{Dir: testenv.Dir(t)}
	if err := Forget(root, nil); err != nil || len(testenv.Read(t, root.Dir)) > 0 {
		t.Error(err, testenv.Read(t, root.Dir))
	}
}

func TestEnvironment(t *testing.T) {
	root := project(t, testenv.Tree{"a/setup*": `#!/bin/sh
printf '%s\n' "$(pwd -P)" "$AGENTS_OVERLAY_DIR" "$DOTAGENTS_OVERLAY_DIR" "$AGENTS_HOME" "$DOTAGENTS_AGENTS_DIR"
echo "$GIVEN" >&2`})
	dir, store := root.Abs(".agents/overlays/a")+"\n", root.Abs(".agents")+"\n"
	out, err := output(t, root, []string{"GIVEN=given", "AGENTS_HOME=other"}, script("a", PlainFile))
	if diff := cmp.Diff(dir+dir+dir+store+store+"|given\n", out); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestPython3ElsePython(t *testing.T) {
	const says = "#!/bin/sh\necho ${0##*/} $1"
	for want, programs := range map[string]testenv.Tree{
		"python3": {"python3*": says, "python*": says}, "python": {"python*": says},
	} {
		bin := testenv.Dir(t)
		testenv.Write(t, bin, programs)
		out, err := output(t, project(t, testenv.Tree{"a/setup.py": ""}), []string{"PATH=" + bin}, script("a", PythonFile))
		if err != nil || out != want+" setup.py\n|" {
			t.Error(out, err)
		}
	}
}

func TestAFailureIsNamedAndRunsAgain(t *testing.T) {
	for want, c := range map[string]struct {
		file string
		tree testenv.Tree
	}{
		"failed with exit code 7": {PlainFile, testenv.Tree{"a/setup*": "#!/bin/sh\nexit 7"}},
		"was ended by signal":     {PlainFile, testenv.Tree{"a/setup*": "#!/bin/sh\nkill $$"}},
		"is not executable":       {PlainFile, testenv.Tree{"a/setup": "#!/bin/sh\n"}},
		"cannot start":            {PlainFile, testenv.Tree{"a/setup*": "#!/bin/sh\r\n"}},
		"is not installed":        {PlainFile, testenv.Tree{"a/": ""}},
		"needs python3":           {PythonFile, testenv.Tree{"a/setup.py": ""}},
	} {
		root, scripts := project(t, c.tree), []Script{script("a", c.file), script("b", PlainFile)}
		_, err := output(t, root, []string{"PATH="}, scripts...)
		if err == nil || !strings.Contains(err.Error(), "overlay a "+want) || strings.Contains(err.Error(), root.Dir) {
			t.Errorf("got %v, want %q", err, want)
		}
		wantPending(t, root, scripts, false, "a b")
	}
}

func TestAFailedRerunIsPending(t *testing.T) {
	root, a := project(t, testenv.Tree{"a/setup*": "#!/bin/sh\nexit $CODE"}), script("a", PlainFile)
	for _, c := range [][2]string{{"0", ""}, {"1", "a"}} {
		if _, err := output(t, root, []string{"CODE=" + c[0]}, a); (err != nil) != (c[0] == "1") {
			t.Fatal(err)
		}
		wantPending(t, root, []Script{a}, false, c[1])
	}
}

func TestCancellingEndsTheChildrenToo(t *testing.T) {
	root := project(t, testenv.Tree{"a/setup*": "#!/bin/sh\n(trap '' INT; echo ready; sleep 20; echo survived) &\nwait"})
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer read.Close()
	ctx, cancel := context.WithCancel(t.Context())
	rest := make(chan string)
	go func() {
		lines := bufio.NewReader(read)
		_, _ = lines.ReadString('\n')
		cancel()
		data, _ := io.ReadAll(lines) // ends when no process holds the pipe
		rest <- string(data)
	}()
	scripts := []Script{script("a", PlainFile)}
	err = Run(ctx, root, scripts, testenv.Env(t.TempDir()), write, write)
	write.Close()
	if got := <-rest; !errors.Is(err, context.Canceled) || got != "" {
		t.Errorf("got %v and %q", err, got)
	}
	wantPending(t, root, scripts, false, "a")
}
