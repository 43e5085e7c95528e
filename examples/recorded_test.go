package examples_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var update = flag.Bool("update", false, "record again what the examples write and print")

// Ledgers hold the hashes of rendered files, so a changed byte is drift in every project that upgrades.
func TestOutputAndLedgersAreAsRecorded(t *testing.T) {
	t.Parallel()
	var lines []string
	for _, name := range exampleNames(t) {
		p := committedCopy(t, name)
		before := testenv.Read(t, p.Dir)
		p.Must(0, "apply")
		after := testenv.SplitFilesRecords(t, testenv.Read(t, p.Dir)) // as the release recorded the same claims
		for _, path := range slices.Sorted(maps.Keys(after)) {
			if after[path] != before[path] {
				lines = append(lines, fmt.Sprintf("%s/%s %x", name, path, sha256.Sum256([]byte(after[path]))))
			}
		}
	}
	if diff := cmp.Diff(recorded(t, "output.txt", lines), lines); diff != "" {
		t.Errorf("the output has changed; if that is meant, run this test with -update (-recorded +now):\n%s", diff)
	}
}

func TestJSONOutputKeepsItsKeysAndTypes(t *testing.T) {
	t.Parallel()
	p := committedCopy(t, "starter")
	// With only git on PATH, doctor finds the same on every machine.
	testenv.Write(t, p.Home, testenv.Tree{"bin/git@": testenv.Program(t, "git")})
	p.Env = []string{"PATH=" + filepath.Join(p.Home, "bin")}
	keys := map[string]bool{}
	for _, command := range []string{
		"plan", "check", "apply", "list", "why skill/release-notes", "hosts", "doctor", "history", "destroy",
	} {
		words := strings.Fields(command)
		var document any
		if err := json.Unmarshal([]byte(p.Run(append(words, "--format", "json")...).Stdout), &document); err != nil {
			t.Fatalf("dotpack %s --format json: %v", command, err)
		}
		addKeys(keys, words[0]+" ", document)
	}
	for _, key := range recorded(t, "json-keys.txt", slices.Sorted(maps.Keys(keys))) {
		if !keys[key] {
			t.Errorf("the JSON output has lost %q", key)
		}
	}
}

// addKeys adds a line such as "plan .changes[].path string" for each value in a document.
func addKeys(keys map[string]bool, path string, document any) {
	switch document := document.(type) {
	case map[string]any:
		for key, child := range document {
			addKeys(keys, path+"."+key, child)
		}
	case []any:
		keys[path+" list"] = true
		for _, child := range document {
			addKeys(keys, path+"[]", child)
		}
	default:
		keys[fmt.Sprintf("%s %T", path, document)] = true
	}
}

// recorded returns the lines of a file in testdata. With -update, it first writes the current ones there.
func recorded(t *testing.T, name string, current []string) []string {
	t.Helper()
	file := filepath.Join("testdata", name)
	if *update {
		testenv.Write(t, ".", testenv.Tree{file: strings.Join(current, "\n") + "\n"})
	}
	return strings.Split(strings.TrimSuffix(testenv.ReadFile(t, file), "\n"), "\n")
}
