package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"dotpack": main})
}

// TestScript runs each script in a new git repository, with an empty home outside it.
// A script is named for its command, or starts with flag_ or usage_ if it is about all commands.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			// With slashes, since scripts write $HOME into URLs and CUE strings.
			path, home := env.Getenv("PATH"), filepath.ToSlash(testenv.Dir(t))
			env.Vars = append(append(env.Vars, testenv.Env(home)...), "PATH="+path,
				"DOTPACK_CACHE_DIR="+filepath.Join(home, "cache"))
			env.Values[scriptKey{}] = &scriptState{t: t, trees: map[string]testenv.Tree{}}
			testenv.Git(t, env.WorkDir, "init", "--quiet", "--template=")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"dotpack":   command(0, succeeds),
			"exits":     command(2, exits),
			"write":     command(2, write),
			"append":    command(2, appendText),
			"replace":   command(3, replace),
			"json":      command(3, jsonAt),
			"snapshot":  command(1, snapshot),
			"same":      command(1, same),
			"untouched": command(1, untouched),
			"nowhere":   command(1, nowhere),
		},
	})
}

type scriptKey struct{}

type scriptState struct {
	t     *testing.T
	trees map[string]testenv.Tree
}

func stateOf(ts *testscript.TestScript) *scriptState { return ts.Value(scriptKey{}).(*scriptState) }

func command(least int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < least {
			ts.Fatalf("this command takes at least %d arguments, and no !", least)
		}
		run(ts, args)
	}
}

// dotpack ARGS... must end with the code 0.
func succeeds(ts *testscript.TestScript, args []string) {
	exits(ts, append([]string{"0", "dotpack"}, args...))
}

// exits CODE PROGRAM ARGS... runs a program that must end with that very code.
func exits(ts *testscript.TestScript, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func unescape(text string) string { return strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace(text) }

// write FILE TEXT makes a file and its folders. Here and below, \n and \r are line ends.
func write(ts *testscript.TestScript, args []string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(unescape(args[1])), 0o644))
}

// append FILE TEXT
func appendText(ts *testscript.TestScript, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(ts.ReadFile(args[0])+unescape(args[1])), 0o644))
}

// replace FILE OLD NEW changes each occurrence, of which there must be one.
func replace(ts *testscript.TestScript, args []string) {
	content, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(content, old) {
		ts.Fatalf("no %q in %s:\n%s", old, args[0], content)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, old, unescape(args[2]))), 0o644))
}

// json FILE PATH WANT compares the value at a dotted path with a JSON text. The part "len" is a list's length.
func jsonAt(ts *testscript.TestScript, args []string) {
	var got, want any
	ts.Check(errors.Join(json.Unmarshal([]byte(ts.ReadFile(args[0])), &got), json.Unmarshal([]byte(args[2]), &want)))
	for _, part := range strings.FieldsFunc(args[1], func(r rune) bool { return r == '.' }) {
		object, _ := got.(map[string]any)
		list, isList := got.([]any)
		index, err := strconv.Atoi(part)
		switch member, isMember := object[part]; {
		case isMember:
			got = member
		case isList && part == "len":
			got = float64(len(list))
		case err == nil && index < len(list):
			got = list[index]
		default:
			ts.Fatalf("no %q in %v", part, got)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		ts.Fatalf("%s differs (-want +got):\n%s", args[1], diff)
	}
}

// snapshot NAME remembers the current folder for same, and the project and home for untouched.
func snapshot(ts *testscript.TestScript, args []string) {
	stateOf(ts).trees["bytes "+args[0]], stateOf(ts).trees["times "+args[0]] = contents(ts), stamps(ts)
}

// same NAME wants the snapshot's files and bytes in the current folder, but for .dotpack/local.
func same(ts *testscript.TestScript, args []string) { compare(ts, "bytes "+args[0], contents(ts)) }

// untouched NAME wants no file or folder of the project or the home written since the snapshot.
func untouched(ts *testscript.TestScript, args []string) {
	same(ts, args)
	compare(ts, "times "+args[0], stamps(ts))
}

func compare(ts *testscript.TestScript, name string, got testenv.Tree) {
	if diff := cmp.Diff(stateOf(ts).trees[name], got); diff != "" {
		ts.Fatalf("%s differ (-before +after):\n%s", name, diff)
	}
}

func contents(ts *testscript.TestScript) testenv.Tree {
	return testenv.Read(stateOf(ts).t, ts.MkAbs("."), ".tmp")
}

// stamps leaves out the inside of .dotpack/local, where a run may lock and keep a cache.
func stamps(ts *testscript.TestScript) testenv.Tree {
	tree := testenv.Tree{}
	walk(ts, func(location string, info fs.FileInfo) {
		if slashed := filepath.ToSlash(location); strings.HasSuffix(slashed, "/.dotpack/local") {
			tree[location] = "exists"
		} else if !strings.Contains(slashed, "/.dotpack/local/") {
			tree[location] = fmt.Sprint(info.ModTime().UnixNano(), info.Mode())
		}
	})
	return tree
}

// nowhere TEXT wants the text in no file of the project or the home, nor in the last output.
func nowhere(ts *testscript.TestScript, args []string) {
	locations := []string{"stdout", "stderr"}
	walk(ts, func(location string, info fs.FileInfo) {
		if info.Mode().IsRegular() {
			locations = append(locations, location)
		}
	})
	for _, location := range locations {
		if strings.Contains(ts.ReadFile(location), args[0]) {
			ts.Fatalf("%s holds %q", location, args[0])
		}
	}
}

func walk(ts *testscript.TestScript, visit func(location string, info fs.FileInfo)) {
	for _, dir := range []string{ts.Getenv("WORK"), ts.Getenv("HOME")} {
		ts.Check(filepath.Walk(dir, func(location string, info fs.FileInfo, err error) error {
			if err == nil {
				visit(location, info)
			}
			return err
		}))
	}
}
