//go:build !windows

package e2e

import (
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const password = "canary-123"

// httpRemote is a repository that a server on loopback offers. Below /private it wants the password.
type httpRemote struct {
	t      *testing.T
	dir    string
	server *httptest.Server
	first  string
}

func newHTTPRemote(t *testing.T) *httpRemote {
	r := &httpRemote{t: t, dir: filepath.Join(testenv.Dir(t), "pack")}
	testenv.Git(t, filepath.Dir(r.dir), "init", "--quiet", "pack")
	backend := &cgi.Handler{
		Path: filepath.Join(testenv.Git(t, r.dir, "--exec-path"), "git-http-backend"), Stderr: io.Discard,
		Env: append(testenv.Env(t.TempDir()), "GIT_PROJECT_ROOT="+filepath.Dir(r.dir), "GIT_HTTP_EXPORT_ALL=1"),
	}
	r.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var isPrivate bool
		request.URL.Path, isPrivate = strings.CutPrefix(request.URL.Path, "/private")
		if _, given, _ := request.BasicAuth(); isPrivate && given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, request)
	}))
	t.Cleanup(r.server.Close)
	r.first = r.commit(tree{
		"commands/hi.md":            "One.\n",
		"memory/note.md":            "A note.\n",
		"mcp-servers/wiki.mcp.json": `{"wiki": {"command": "wiki-mcp"}}`,
		"skills/lint/SKILL.md":      "Lint.\n", "skills/lint/run.sh*": "#!/bin/sh\r\n\x00\xff",
	})
	return r
}

func (r *httpRemote) commit(files tree) string {
	testenv.Write(r.t, r.dir, files)
	return testenv.Commit(r.t, r.dir)
}

func (r *httpRemote) url() string { return r.server.URL + "/pack" }

func declaringPack(source, more string) tree {
	return tree{"dotpack.cue": fourHosts + `overlays: pack: {source: "` + source + `", ` + more + "}\n"}
}

func wantPinned(t *testing.T, p project, commit, text string) {
	t.Helper()
	var ledger strings.Builder
	for _, content := range p.at(".dotpack").tree("local") {
		ledger.WriteString(content)
	}
	contains(t, ledger.String(), commit)
	contains(t, p.read(".claude/commands/hi.md"), text)
}

func TestPinsMoveOnlyWhenAsked(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, client := range []string{"http", "file", "http without git", "file without git"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			r := newHTTPRemote(t)
			source := r.url()
			if strings.HasPrefix(client, "file") {
				source = "file://" + r.dir
			}
			p := newProject(t, tree{"dotpack.cue": fourHosts})
			if strings.HasSuffix(client, "without git") {
				p.Env = []string{"PATH=" + t.TempDir()}
			}
			contains(t, p.Must(0, "add", source).Stdout, "+ command/hi")
			p.Must(0, "apply")
			wantPinned(t, p, r.first, "One.")
			if got := p.tree()[".agents/skills/lint/run.sh*"]; got != "#!/bin/sh\r\n\x00\xff" {
				t.Errorf("the executable arrived as %q", got)
			}

			testenv.Git(t, r.dir, "tag", "-a", "-m", "first", "v1")
			second := r.commit(tree{
				"commands/hi.md": "Two.\n", "hooks/new.hook.json": `{"event": "Stop", "command": "./new.sh"}`,
			})
			p.Must(0, "check")
			clone := p.commitAndClone()
			contains(t, clone.Must(0, "apply").Stdout, "No changes")

			out := p.Must(0, "update").Stdout
			contains(t, out, r.first[:12]+" -> "+second[:12])
			if before, _, _ := strings.Cut(out, "~ command/hi"); before == out || !strings.Contains(before, "./new.sh") {
				t.Errorf("the new command does not come before the changes:\n%s", out)
			}
			wantPinned(t, p, second, "Two.")
			contains(t, p.Must(0, "update", "pack").Stdout, "No changes")

			p.write(declaringPack(source, `ref: "v1"`))
			p.Must(2, "check")
			p.Must(0, "apply")
			wantPinned(t, p, r.first, "One.")

			p.Must(0, "remove", "pack")
			p.Must(0, "apply", "--offline")
			same(t, p.tree("dotpack.cue"), tree{})
		})
	}
}

func TestUnreachableSourceChangesNothing(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	r := newHTTPRemote(t)
	p := newProject(t, declaringPack(r.url(), ""))
	contains(t, p.Must(1, "apply", "--offline").Stderr, "dotpack.cue:2")
	p.Must(0, "apply")
	clone, before := p.commitAndClone(), p.tree()
	p.Must(1, "add", r.server.URL+"/absent")
	p.Must(1, "add", r.url(), "--name", "other", "--ref", "absent")
	r.server.Close()

	p.Must(0, "apply") // a cached pin needs no network
	p.Must(1, "update")
	p.Must(1, "update", "--offline")
	same(t, p.tree(), before)
	contains(t, clone.Must(1, "apply").Stderr, "dotpack.cue:2")
	clone.Must(1, "check")
	same(t, clone.tree(), before)
}

func TestCheckOfflineHoldsToTheLedger(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	r := newHTTPRemote(t)
	p := newProject(t, declaringPack(r.url(), ""))
	before := p.tree()
	p.Must(0, "apply")
	r.server.Close()
	clone := p.commitAndClone()
	contains(t, clone.Must(0, "check", "--offline").Stderr, "compared with the ledger")

	for _, path := range []string{".claude/commands/hi.md", ".mcp.json", "AGENTS.md"} {
		content := clone.read(path)
		clone.write(tree{path: strings.NewReplacer("One", "Mine", "wiki-mcp", "mine", "A note", "Mine").Replace(content)})
		contains(t, clone.Must(2, "check", "--offline").Stdout, path, "edited by hand")
		clone.remove(path)
		contains(t, clone.Must(2, "check", "--offline").Stdout, path, "missing")
		clone.write(tree{path: content})
	}

	// The ledger says nothing about another ref.
	clone.write(declaringPack(r.url(), `ref: "other"`))
	clone.Must(1, "check", "--offline")
	clone.write(before)
	clone.Must(0, "destroy", "--offline")
	same(t, clone.tree(), before)
}

func TestCredentialsAreNeverShown(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, env := range map[string][]string{"git": nil, "without git": {"PATH=" + t.TempDir()}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newHTTPRemote(t)
			source := strings.Replace(r.server.URL, "//", "//me:"+password+"@", 1) + "/private/pack"
			p := newProject(t, declaringPack(source, ""))
			p.Env = env
			seen := tree{}
			run := func(code int, args ...string) {
				result := p.Must(code, args...)
				seen["the output of "+strings.Join(args, " ")] += result.Output()
			}
			run(0, "plan", "-v", "--diff", "--out", "saved.plan")
			run(0, "apply", "--format", "json")
			r.commit(tree{"commands/hi.md": "Two.\n"})
			run(0, "update", "-v")
			run(0, "history")
			for _, broken := range []tree{
				declaringPack(source+"-absent", ""), declaringPack(source, `ref: "absent"`), declaringPack(source, `dir: "absent"`),
				declaringPack(source, `typo: 1`),
			} {
				p.write(broken)
				run(1, "plan")
			}
			p.remove("dotpack.cue")
			for _, files := range []tree{seen, testenv.Read(t, filepath.Dir(p.Dir))} {
				for where, content := range files {
					if strings.Contains(where+content, password) {
						t.Errorf("%s holds the password:\n%s", where, content)
					}
				}
			}
		})
	}
}

func TestUpdateToABrokenManifestKeepsTheOverlay(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	r := newHTTPRemote(t)
	p := newProject(t, declaringPack(r.url(), ""))
	p.Must(0, "apply")
	before := p.tree(".dotpack")
	r.commit(tree{"overlay.toml": "routing = [\n", "commands/hi.md": "Two.\n"})
	contains(t, p.Must(0, "update").Stderr, "overlay.toml")
	same(t, p.tree(".dotpack"), before)
	// The pin must still name the commit that is installed, or a lost file could never come back.
	wantPinned(t, p, r.first, "One.")
	p.Must(0, "check")

	fixed := r.commit(tree{"overlay.toml": ""})
	p.Must(0, "update")
	wantPinned(t, p, fixed, "Two.")
}

func TestUpdateMovesOnlyTheNamedOverlay(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	r := newHTTPRemote(t)
	p := newProject(t, declaringPack(r.url(), `include: ["command/*"]`))
	p.Must(0, "add", r.url(), "--name", "other")
	p.Must(0, "apply")
	r.commit(tree{"commands/new.md": "New.\n"})
	out := p.Must(0, "update", "other").Stdout
	contains(t, out, "other (", "+ command/new")
	if strings.Contains(out, "pack (") {
		t.Errorf("the other pin moved too:\n%s", out)
	}
	wantPinned(t, p, r.first, "One.")
	contains(t, p.Must(1, "update", "othr").Stderr, `did you mean "other"`)
}
