//go:build !windows

package fetch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

var verifiedTree = testenv.Tree{"a": "one", "d/b": "two", "d/run*": "echo", "link@": "a"}

// replace puts other files in the place of some, which are read-only.
func replace(t *testing.T, dir, gone string, tree testenv.Tree) {
	t.Helper()
	if gone != "" {
		same(t, os.RemoveAll(filepath.Join(dir, gone)), nil)
	}
	testenv.Write(t, dir, tree)
}

func TestDamageIsHealed(t *testing.T) {
	t.Parallel()
	o := newOrigin(t)
	request := Request{Source: "file://" + o.dir, Commit: o.commit(verifiedTree)}
	outside := testenv.Dir(t)
	testenv.Write(t, outside, testenv.Tree{"b": "two", "run*": "echo", "mine": "mine"})
	for name, damage := range map[string]struct {
		gone         string
		tree         testenv.Tree
		healsOffline bool
	}{
		"none":                  {healsOffline: true},
		"added":                 {"", testenv.Tree{"d/more": "x", "A": "x", "new/deep/f": "x", "out@": outside}, true},
		"bit lost":              {"d/run", testenv.Tree{"d/run": "echo"}, true},
		"bit gained":            {"a", testenv.Tree{"a*": "one"}, true},
		"missing file":          {gone: "d/b"},
		"missing folder":        {gone: "d"},
		"missing link":          {gone: "link"},
		"missing tree":          {gone: "."},
		"changed":               {gone: "a", tree: testenv.Tree{"a": "two"}},
		"redirected link":       {gone: "link", tree: testenv.Tree{"link@": "d/b"}},
		"link for a file":       {gone: "d/b", tree: testenv.Tree{"d/b@": outside + "/b"}},
		"link for a folder":     {gone: "d", tree: testenv.Tree{"d@": outside}},
		"from an older dotpack": {gone: "../" + objectsName},
		"broken tree objects":   {gone: "../" + objectsName, tree: testenv.Tree{"../" + objectsName: "{}"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := Cache{Dir: testenv.Dir(t), Env: testenv.Env(t.TempDir())}
			dir := fetched(t, c, request).Dir
			fetched(t, c, request) // leaves a verdict behind
			replace(t, dir, damage.gone, damage.tree)
			c.Offline = true
			same(t, errors.Is(fetch(c, request).Err, ErrNotCached), !damage.healsOffline)
			c.Offline = damage.healsOffline
			same(t, testenv.Read(t, fetched(t, c, request).Dir), verifiedTree)
			same(t, len(testenv.Read(t, outside)), 3)
		})
	}
}

func TestTreeObjectsOfAnotherCommitIsNoProof(t *testing.T) {
	t.Parallel()
	o, c := newOrigin(t), Cache{Dir: testenv.Dir(t), Env: testenv.Env(t.TempDir())}
	pinned := Request{Source: o.url, Commit: o.commit(verifiedTree)}
	other := fetched(t, c, Request{Source: o.url, Commit: o.commit(testenv.Tree{"a": "other"})})
	var forged treeObjects
	same(t, readJSON(disk.OS{}, filepath.Join(other.Dir, "..", objectsName), &forged), nil)
	forged[pinned.Commit] = forged[other.Commit]
	data, _ := json.Marshal(forged)
	replace(t, filepath.Dir(other.Dir), objectsName, testenv.Tree{objectsName: string(data)})
	same(t, os.Rename(filepath.Dir(other.Dir), filepath.Join(other.Dir, "..", "..", pinned.Commit)), nil)
	same(t, testenv.Read(t, fetched(t, c, pinned).Dir), verifiedTree)
}

func TestRunsHealOnce(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o, c := newOrigin(t), newCache()
		request := Request{Source: o.url, Commit: o.commit(verifiedTree)}
		dir := fetched(t, c, request).Dir
		replace(t, dir, "a", testenv.Tree{"added": "x"})
		same(t, syscall.Mkfifo(filepath.Join(dir, "a"), 0o644), nil)
		var fetches atomic.Int64
		c.Progress = func(_, what string) {
			if strings.HasPrefix(what, "fetching") {
				fetches.Add(1)
			}
		}
		var runs sync.WaitGroup
		for range 8 {
			runs.Go(func() { same(t, testenv.Read(t, fetch(c, request).Dir), verifiedTree) })
		}
		runs.Wait()
		same(t, fetches.Load(), 1)
	})
}

func TestLinkHeldAsTextIsALink(t *testing.T) {
	t.Parallel()
	o, c := newOrigin(t), Cache{Dir: testenv.Dir(t), Env: testenv.Env(t.TempDir())}
	request := Request{Source: o.url, Commit: o.commit(verifiedTree)}
	same(t, fetched(t, c, request).Modes, map[string]fs.FileMode{})
	replace(t, fetched(t, c, request).Dir, "link", testenv.Tree{"link": "a"})
	c.Offline = true
	result := fetched(t, c, request)
	data, err := disk.ReadFile(disk.WithModes(disk.OS{}, result.Modes), filepath.Join(result.Dir, "link"))
	same(t, fmt.Sprint(string(data), err), "one<nil>")
}

func TestPinIsHeldToItsRef(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o := newOrigin(t)
		first, second := o.commit(testenv.Tree{"a": "1"}), o.commit(testenv.Tree{"a": "2"})
		o.git("tag", "-am", "annotated", "v1", first)
		o.git("tag", "-am", "annotated", "v2", second)
		o.git("tag", "light", second)
		warned := func(c Cache, request Request, want string) {
			t.Helper()
			got := fmt.Sprint(fetched(t, c, request).Warnings)
			if (want == "") != (got == "[]") || !strings.Contains(got, want) {
				t.Errorf("%+v: warnings are %s, want %q", request, got, want)
			}
		}
		for _, url := range []string{o.url, "file://" + o.dir} {
			warm := newCache()
			fetched(t, warm, Request{Source: url, Ref: "v1"})
			warm.Offline = true
			for ref, want := range map[string]string{
				"v1": "", "main": "", "": "", first: "", first[:8]: "",
				"v2": "tag v2 was last seen at " + second[:12], "refs/tags/light": "tag light",
				second: "its ref is commit", second[:8]: "its ref is commit",
			} {
				warned(warm, Request{Source: url, Ref: ref, Commit: first}, want)
			}
			warned(newCache(), Request{Source: url, Ref: "v1", Commit: first}, "")
			warned(newCache(), Request{Source: url, Ref: "v2", Commit: first}, "tag v2")
			warned(newCache(), Request{Source: url, Ref: "v3", Commit: first}, "no tag or branch called v3")
			warned(warm, Request{Source: url, Ref: "v3", Commit: first}, "") // it may be newer than the cache
		}
		c := newCache()
		fetched(t, c, Request{Source: o.url, Ref: "v1"})
		o.git("tag", "-f", "v1", second)
		warned(c, Request{Source: o.url, Ref: "v1", Commit: first, Update: true}, "tag v1")
		warned(c, Request{Source: o.url, Ref: "v1", Commit: second}, "")
		warned(c, Request{Source: o.url, Ref: "main", Commit: first, Update: true}, "")
	})
}
