package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// failer is a test, or one case of a property test.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func same[T any](t failer, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func contains(t failer, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// containsWords is contains without regard to how columns are padded.
func containsWords(t failer, text string, parts ...string) {
	t.Helper()
	contains(t, strings.Join(strings.Fields(text), " "), parts...)
}

func lacks(t failer, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q is in:\n%s", part, text)
		}
	}
}

func decode[T any](t failer, text string) (decoded T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return decoded
}

// holding returns the sorted paths of the files that hold a text.
func holding(files tree, text string) (paths []string) {
	for name, content := range files {
		if strings.Contains(content, text) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

// isSubsequence reports whether whole is part with bytes inserted.
func isSubsequence(part, whole string) bool {
	for i := 0; i < len(whole) && part != ""; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return part == ""
}

// wantLines wants one line for each pattern, in which "…" matches any text.
func wantLines(t *testing.T, got []string, patterns ...string) {
	t.Helper()
	matches := func(line, pattern string) bool {
		for part := range strings.SplitSeq(pattern, "…") {
			var found bool
			if _, line, found = strings.Cut(line, part); !found {
				return false
			}
		}
		return true
	}
	if !slices.EqualFunc(got, patterns, matches) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(patterns, "\n"))
	}
}
