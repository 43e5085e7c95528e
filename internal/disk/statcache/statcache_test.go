//go:build linux || darwin

package statcache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// compute reads a file, a listing, a link, an absence and a few hundred more files.
func compute(t *testing.T, r *Recorder, dir string) {
	t.Helper()
	_, err := disk.ReadFile(r, filepath.Join(dir, "file"))
	must(t, err)
	_, err = r.ReadDir(filepath.Join(dir, "listed"))
	must(t, err)
	_, _, err = disk.Resolve(r, filepath.Join(dir, "link", "absent"))
	must(t, err)
	for i := range 300 {
		_, err = r.Lstat(filepath.Join(dir, "many", fmt.Sprint(i)))
		must(t, err)
	}
}

// warm records until the files are old enough to be trusted.
func warm(t *testing.T) (dir, cache string) {
	t.Helper()
	dir, cache = testenv.Dir(t), filepath.Join(t.TempDir(), "cache")
	tree := testenv.Tree{"file": "one", "listed/a": "", "passed/": "", "link@": "passed"}
	for i := range 300 {
		tree[fmt.Sprint("many/", i)] = ""
	}
	testenv.Write(t, dir, tree)
	for range 1000 {
		r, _ := Record(cache)
		compute(t, r, dir)
		r.Save("key", []byte("result"))
		r.Close()
		if result, ok := Lookup(cache, "key"); ok && string(result) == "result" {
			return dir, cache
		}
		time.Sleep(5 * time.Millisecond)
	}
	t.Fatal("the cache never became warm")
	return "", ""
}

func TestNoChangeIsHidden(t *testing.T) {
	for name, change := range map[string]func(dir string) error{
		"an edit that keeps size and mtime": func(dir string) error {
			file := filepath.Join(dir, "file")
			info, _ := os.Stat(file)
			_ = os.WriteFile(file, []byte("two"), 0o644)
			return os.Chtimes(file, info.ModTime(), info.ModTime())
		},
		"a mode":       func(dir string) error { return os.Chmod(filepath.Join(dir, "file"), 0o755) },
		"a deletion":   func(dir string) error { return os.Remove(filepath.Join(dir, "many", "299")) },
		"a new entry":  func(dir string) error { return os.WriteFile(filepath.Join(dir, "listed", "b"), nil, 0o644) },
		"an arrival":   func(dir string) error { return os.WriteFile(filepath.Join(dir, "passed", "absent"), nil, 0o644) },
		"a moved link": func(dir string) error { _ = os.Remove(dir + "/link"); return os.Symlink("listed", dir+"/link") },
	} {
		dir, cache := warm(t)
		must(t, change(dir))
		if _, ok := Lookup(cache, "key"); ok {
			t.Errorf("%s is hidden", name)
		}
	}
}

func TestOnlyTheSameQuestionIsAnswered(t *testing.T) {
	dir, cache := warm(t)
	must(t, os.WriteFile(filepath.Join(dir, "passed", "unrelated"), nil, 0o644))
	if _, ok := Lookup(cache, "key"); !ok {
		t.Error("a file that was never asked about spoils the cache")
	}
	if _, ok := Lookup(cache, "other"); ok {
		t.Error("another key is answered")
	}
	data, _ := os.ReadFile(cache)
	must(t, os.WriteFile(cache, data[:len(data)/2], 0o600))
	if _, ok := Lookup(cache, "key"); ok {
		t.Error("half a cache is believed")
	}
}

// A second edit within the tick would leave the status as it is, so such a file must never be vouched for.
func TestAFileFromTheSameClockTickIsNotTrusted(t *testing.T) {
	dir, cache := warm(t)
	must(t, os.Remove(cache))
	r, _ := Record(cache)
	defer r.Close()
	r.started = statusOf(os.Lstat(filepath.Join(dir, "file"))).changed
	_, err := disk.ReadFile(r, filepath.Join(dir, "file"))
	must(t, err)
	r.Save("key", []byte("result"))
	if _, ok := Lookup(cache, "key"); ok {
		t.Error("the result was saved")
	}
}

func TestTheCacheIsNotWrittenThroughALink(t *testing.T) {
	dir := testenv.Dir(t)
	testenv.Write(t, dir, testenv.Tree{"precious": "mine", "cache@": "precious"})
	if _, ok := Record(filepath.Join(dir, "cache")); ok || testenv.Read(t, dir)["precious"] != "mine" {
		t.Error("the link was followed")
	}
}

// withPart saves a result in which listed/a and file are a part's, although file is opened twice.
func withPart(t *testing.T) (dir, cache string) {
	t.Helper()
	dir, cache = warm(t)
	inputs := []string{filepath.Join(dir, "listed", "a"), filepath.Join(dir, "file")}
	r, _ := Record(cache)
	defer r.Close()
	compute(t, r, dir)
	for _, location := range inputs {
		_, err := disk.ReadFile(r, location)
		must(t, err)
	}
	r.Save("key", nil, Part{Note: []byte("other")}, Part{Inputs: inputs, Note: []byte("part")})
	return dir, cache
}

func changedParts(cache string) string {
	if saved, ok := Find(cache, "key", nil); ok {
		return fmt.Sprintf("%s", saved.Changed)
	}
	return "void"
}

func TestOnlyNewContentOfAPartsOwnFileKeepsTheResult(t *testing.T) {
	write := func(location string) error { return os.WriteFile(location, []byte("new"), 0o644) }
	for name, c := range map[string]struct {
		change func(dir string) error
		want   string
	}{
		"nothing": {func(string) error { return nil }, "[]"},
		"an edit": {func(dir string) error { return write(dir + "/listed/a") }, "[part]"},
		"a save by a rename": {func(dir string) error {
			return errors.Join(write(dir+"/listed/b"), os.Rename(dir+"/listed/b", dir+"/listed/a"))
		}, "[part]"},
		"a file that was opened twice": {func(dir string) error { return write(dir + "/file") }, "void"},
		"a mode":                       {func(dir string) error { return os.Chmod(dir+"/listed/a", 0o755) }, "void"},
		"a new entry":                  {func(dir string) error { return write(dir + "/listed/b") }, "void"},
	} {
		dir, cache := withPart(t)
		must(t, c.change(dir))
		if got := changedParts(cache); got != c.want {
			t.Errorf("after %s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAPartCountsAsChangedUntilItIsDone(t *testing.T) {
	dir, cache := withPart(t)
	must(t, os.WriteFile(filepath.Join(dir, "listed", "a"), []byte("new"), 0o644))
	renew := func(isDone bool) {
		saved, _ := Find(cache, "key", nil)
		saved.Renew(func(disk.FS) []bool { return []bool{isDone} })
	}
	for range 1000 {
		if renew(false); changedParts(cache) != "[part]" {
			t.Fatal("a part that is not done counts as unchanged")
		}
		if renew(true); changedParts(cache) == "[]" {
			return
		}
		time.Sleep(5 * time.Millisecond) // the file is too new to be trusted
	}
	t.Error("the part stays changed")
}
