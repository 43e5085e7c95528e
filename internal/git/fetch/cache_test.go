//go:build !windows

package fetch

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// origin is a repository behind a git server on loopback. Below /private it wants a password.
type origin struct {
	*testing.T
	dir, url string
	server   *httptest.Server
	requests atomic.Int64
}

func newOrigin(t *testing.T, initFlags ...string) *origin {
	o := &origin{T: t, dir: filepath.Join(testenv.Dir(t), "pack")}
	testenv.Git(t, filepath.Dir(o.dir), append([]string{"init", "--template=", "pack"}, initFlags...)...)
	backend := &cgi.Handler{Path: filepath.Join(o.git("--exec-path"), "git-http-backend"), Stderr: io.Discard,
		Env: append(testenv.Env(t.TempDir()), "GIT_PROJECT_ROOT="+filepath.Dir(o.dir), "GIT_HTTP_EXPORT_ALL=1")}
	o.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		o.requests.Add(1)
		path, private := strings.CutPrefix(r.URL.Path, "/private")
		if _, password, _ := r.BasicAuth(); private && password != "canary-123" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		path, old := strings.CutPrefix(path, "/old")
		if r.URL.Path = path; old { // the first protocol refuses a hash that is no tip
			r.Header.Del("Git-Protocol")
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(o.server.Close)
	o.url = o.server.URL + "/pack"
	return o
}

func (o *origin) git(args ...string) string { return testenv.Git(o, o.dir, args...) }

func (o *origin) commit(tree testenv.Tree) string {
	testenv.Write(o, o.dir, tree)
	o.git("add", ".")
	o.git("commit", "-m", "change")
	return o.git("rev-parse", "HEAD")
}

// object stores bytes that git's own commands would refuse to.
func (o *origin) object(kind, content string) string {
	testenv.Write(o, o.dir, testenv.Tree{".git/raw": content})
	return o.git("hash-object", "-w", "--literally", "-t", kind, ".git/raw")
}

func treeLine(modeAndName, id string) string {
	raw, _ := hex.DecodeString(id)
	return modeAndName + "\x00" + string(raw)
}

// eachClient runs a test with the git program and without it.
func eachClient(t *testing.T, test func(t *testing.T, newCache func() Cache)) {
	t.Parallel()
	for name, path := range map[string]string{"git": os.Getenv("PATH"), "go-git": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, func() Cache { return Cache{Dir: testenv.Dir(t), Env: append(testenv.Env(t.TempDir()), "PATH="+path)} })
		})
	}
}

func fetch(c Cache, request Request) Result {
	request.Name = "pack"
	return c.Fetch(context.Background(), []Request{request})[0]
}

func fetched(t *testing.T, c Cache, request Request) Result {
	t.Helper()
	result := fetch(c, request)
	if result.Err != nil {
		t.Fatalf("%+v: %v", request, result.Err)
	}
	return result
}

func TestRefsAndPins(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o := newOrigin(t)
		var commits []string
		for i := range 4 {
			commits = append(commits, o.commit(testenv.Tree{"n": fmt.Sprint(i)}))
		}
		o.git("tag", "-am", "annotated", "v1", commits[1])
		o.git("tag", "light", commits[2])
		o.git("branch", "topic/a", commits[2])
		for _, url := range []string{o.url, o.server.URL + "/old/pack", "file://" + o.dir} {
			for request, want := range map[Request]int{
				{}: 3, {Ref: "topic/a"}: 2, {Ref: "v1"}: 1, {Ref: "refs/tags/light"}: 2,
				{Ref: commits[0]}: 0, {Ref: commits[0][:8]}: 0,
				{Ref: "deleted", Commit: commits[0]}: 0, {Ref: "v1", Commit: commits[1]}: 1, {Commit: commits[3]}: 3,
			} {
				request.Source = url
				result := fetched(t, newCache(), request)
				same(t, result.Commit, commits[want])
				same(t, testenv.Read(t, result.Dir), testenv.Tree{"n": fmt.Sprint(want)})
			}
			says(t, fetch(newCache(), Request{Source: url, Ref: "mian"}).Err, `did you mean "main"?`)
			says(t, fetch(newCache(), Request{Source: url, Ref: "abcdef123"}).Err, "no branch, tag or single commit")
			says(t, fetch(newCache(), Request{Source: url, Commit: strings.Repeat("a", 40)}).Err, "dotpack update")
			says(t, fetch(newCache(), Request{Source: url + "-timeout"}).Err, "that you may read that repository")
		}
	})
}

func TestBytesSurviveSettings(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o, c := newOrigin(t), newCache()
		want := testenv.Tree{
			"lf": "a\n$Id$\n", "crlf": "a\r\n", "é d/run*": "\x00\xff", "link@": "lf", "empty": "",
			"big": lfsPointer + "v1\n",
		}
		o.commit(want)
		want[".gitattributes"] = "* text eol=crlf ident export-ignore\n"
		testenv.Write(t, o.dir, testenv.Tree{".gitattributes": want[".gitattributes"]})
		o.git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",vendor", ".gitattributes")
		o.git("commit", "-m", "attributes")
		hooked := testenv.Dir(t)
		c.Env = append(c.Env, "GIT_CONFIG_PARAMETERS='core.autocrlf=true'", "GIT_DIR="+hooked, "GIT_WORK_TREE="+hooked,
			"GIT_INDEX_FILE="+hooked+"/index", "GIT_OBJECT_DIRECTORY="+hooked)
		result := fetched(t, c, Request{Source: o.url})
		same(t, testenv.Read(t, result.Dir), want)
		same(t, testenv.Read(t, hooked), testenv.Tree{})
		says(t, fmt.Errorf("%v", result.Warnings), "submodules are not fetched: vendor")
		says(t, fmt.Errorf("%v", result.Warnings), "as pointers: big")

		before := o.requests.Load()
		c.Progress = func(_, what string) { t.Error("a cached pin reported", what) }
		same(t, fetched(t, c, Request{Source: o.url, Commit: result.Commit}), result)
		c.Offline = true
		same(t, fetched(t, c, Request{Source: o.url, Commit: result.Commit}), result)
		for _, request := range []Request{{Source: o.url}, {Source: o.url + "2", Commit: result.Commit}} {
			same(t, errors.Is(fetch(c, request).Err, ErrNotCached), true)
		}
		same(t, o.requests.Load(), before)
	})
}

func TestCredentialsStayOut(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o, c := newOrigin(t), newCache()
		o.commit(testenv.Tree{"a": "a"})
		var seen []any
		c.Progress = func(_, what string) { seen = append(seen, what) }
		as := func(user string) Request {
			return Request{Source: strings.Replace(o.server.URL, "://", "://"+user, 1) + "/private/pack"}
		}
		seen = append(seen, fetched(t, c, as("me:canary-123@")))
		for _, user := range []string{"", "me:canary-wrong@", "canary-token@"} {
			err := fetch(c, as(user)).Err
			says(t, err, "give it credentials")
			seen = append(seen, err)
		}
		o.server.Close()
		err := fetch(c, as("me:canary-123@")).Err
		says(t, err, "the network")
		if all := fmt.Sprint(seen, err, testenv.Read(t, c.Dir)); strings.Contains(all, "canary") {
			t.Error("a credential is in", all)
		}
	})
}

func TestRunsShareOneFetch(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o, c := newOrigin(t), newCache()
		request := Request{Source: o.url, Commit: o.commit(testenv.Tree{"a": "a"})}
		folder := c.folder(target{url: o.url})
		testenv.Write(t, folder, testenv.Tree{
			"lock": "", "tmp-killed/commit/tree/a": "half", request.Commit + "/tree/a": "without notes",
		})
		var fetches atomic.Int64
		c.Progress = func(_, what string) {
			if strings.HasPrefix(what, "fetching") {
				fetches.Add(1)
			}
		}
		var runs sync.WaitGroup
		for range 8 {
			runs.Go(func() { same(t, fetch(c, request).Err, nil) })
		}
		runs.Wait()
		same(t, fetches.Load(), 1)
		same(t, testenv.Read(t, folder, refsName, request.Commit+"/"+objectsName, request.Commit+"/"+verifiedName),
			testenv.Tree{"lock": "", request.Commit + "/tree/a": "a", request.Commit + "/notes.json": "null"})

		next := o.commit(testenv.Tree{"a": "b"})
		results := c.Fetch(t.Context(), []Request{{Source: o.url}, {Source: "./local"}, {Source: o.url}, request})
		same(t, []string{results[0].Commit, results[2].Commit, results[3].Commit}, []string{next, next, request.Commit})
		says(t, results[1].Err, "not a valid git URL")
		same(t, fetches.Load(), 2)
	})
}

func TestFetchIsShallow(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o := newOrigin(t)
		o.commit(testenv.Tree{"a": "old"})
		old := o.git("rev-parse", "HEAD:a")
		tip := o.commit(testenv.Tree{"a": "new"})
		os.Remove(filepath.Join(o.dir, ".git", "objects", old[:2], old[2:])) // history can no longer be served
		fetched(t, newCache(), Request{Source: o.url})
		fetched(t, newCache(), Request{Source: o.url, Commit: tip})
	})
}

func TestOddTreesStayInTheirFolder(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		o, outside := newOrigin(t), testenv.Dir(t)
		inner := o.object("tree", treeLine("100644 f", o.object("blob", "x")))
		tree := o.object("tree", treeLine("40000 ..", inner)+treeLine("40000 .Git", inner)+treeLine("40000 a/../..", inner)+
			treeLine("120000 twin", o.object("blob", outside))+treeLine("40000 twin", inner))
		cache, ref := newCache(), o.publish(tree)
		result := fetched(t, cache, Request{Source: "file://" + o.dir, Ref: ref})
		note := filepath.Base(cache.branchNote(target{declared: ref}, result.Commit))
		same(t, testenv.Read(t, filepath.Dir(result.Dir), notesName, objectsName, verifiedName, note),
			testenv.Tree{"tree/twin/f": "x"})
		same(t, testenv.Read(t, outside), testenv.Tree{})
		same(t, len(result.Warnings), 2)

		wide := o.object("blob", "x")
		for _, mode := range []string{"100644", "40000"} {
			var lines strings.Builder
			for i := range 500 {
				lines.WriteString(treeLine(fmt.Sprintf("%s n%03d", mode, i), wide))
			}
			wide = o.object("tree", lines.String())
		}
		says(t, fetch(newCache(), Request{Source: "file://" + o.dir, Ref: o.publish(wide)}).Err, "more than 200000 files")
	})
}

func (o *origin) publish(tree string) string {
	o.git("update-ref", "refs/heads/odd", o.git("commit-tree", "-m", "odd", tree))
	return "odd"
}

func TestWhatOnlyTheProgramDoes(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, "--object-format=sha256")
	old := o.commit(testenv.Tree{"a": "old"})
	tip := o.commit(testenv.Tree{"a": "new"})
	home := testenv.Dir(t)
	testenv.Write(t, home, testenv.Tree{".gitconfig": fmt.Sprintf("[url %q]\ninsteadOf = %s/alias\n"+
		"[credential]\nhelper = \"!echo username=me; echo password=canary-123; :\"\n",
		o.server.URL+"/private/pack", o.server.URL)})
	c := Cache{Dir: testenv.Dir(t), Env: testenv.Env(home)}
	same(t, fetched(t, c, Request{Source: o.server.URL + "/alias"}).Commit, tip)
	same(t, fetched(t, c, Request{Source: o.url, Commit: old}).Commit, old)

	// A stand-in for ssh runs the server's side here.
	c.Env = append(c.Env, "GIT_SSH_VARIANT=simple", `GIT_SSH_COMMAND=serve() { sh -c "$2"; }; serve`)
	same(t, fetched(t, c, Request{Source: "git@localhost:" + o.dir}).Commit, tip)
}

func TestCancelEndsAStalledFetch(t *testing.T) {
	eachClient(t, func(t *testing.T, newCache func() Cache) {
		ctx, cancel := context.WithCancel(t.Context())
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			cancel()
			<-r.Context().Done()
		}))
		defer server.Close()
		same(t, errors.Is(newCache().Fetch(ctx, []Request{{Source: server.URL + "/a"}})[0].Err, context.Canceled), true)
	})
}
