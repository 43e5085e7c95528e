//go:build linux || darwin

package statcache

import (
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
