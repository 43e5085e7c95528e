//go:build !windows

package core_test

import (
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const password = "canary-123"

// remote is a repository that a server on loopback offers. Below /private it wants the password.
type remote struct {
	t      *testing.T
	dir    string
	server *httptest.Server
	first  string
}

func newRemote(t *testing.T) *remote {
	r := &remote{t: t, dir: filepath.Join(testenv.Dir(t), "pack")}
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
	r.first = r.commit(testenv.Tree{
		"commands/hi.md": "One.\n", "memory/note.md": "A note.\n", "mcp-servers/wiki.mcp.json": `{"wiki": {"command": "wiki-mcp"}}`,
		"skills/lint/SKILL.md": "Lint.\n", "skills/lint/run.sh*": "#!/bin/sh\r\n\x00\xff",
	})
	return r
}

func (r *remote) commit(tree testenv.Tree) string {
	testenv.Write(r.t, r.dir, tree)
	testenv.Git(r.t, r.dir, "add", "--all")
	testenv.Git(r.t, r.dir, "commit", "--quiet", "-m", "change")
	return testenv.Git(r.t, r.dir, "rev-parse", "HEAD")
}

func (r *remote) url() string { return r.server.URL + "/pack" }

func declaring(source, more string) testenv.Tree {
	return testenv.Tree{"dotpack.cue": mainHosts + `overlays: pack: {source: "` + source + `", ` + more + "}\n"}
}

func wantState(t *testing.T, p *testenv.Project, commit, text string) {
	t.Helper()
	var ledger strings.Builder
	for _, content := range testenv.Read(t, filepath.Join(p.Dir, ".dotpack"), "local") {
		ledger.WriteString(content)
	}
	contains(t, ledger.String(), commit)
	contains(t, read(t, p.Dir, ".claude/commands/hi.md"), text)
}

func TestPinsMoveOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	for _, client := range []string{"http", "file", "http without git", "file without git"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			r := newRemote(t)
			source := r.url()
			if strings.HasPrefix(client, "file") {
				source = "file://" + r.dir
			}
			p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": mainHosts})
			if strings.HasSuffix(client, "without git") {
				p.Env = []string{"PATH=" + t.TempDir()}
			}
			contains(t, p.Must(0, "add", source).Stdout, "+ command/hi")
			p.Must(0, "apply")
			wantState(t, p, r.first, "One.")
			if got := testenv.Read(t, p.Dir)[".agents/skills/lint/run.sh*"]; got != "#!/bin/sh\r\n\x00\xff" {
				t.Errorf("the executable arrived as %q", got)
			}

			testenv.Git(t, r.dir, "tag", "-a", "-m", "first", "v1")
			second := r.commit(testenv.Tree{"commands/hi.md": "Two.\n", "hooks/new.hook.json": `{"event": "Stop", "command": "./new.sh"}`})
			p.Must(0, "check")
			clone := cloneOf(t, p)
			contains(t, clone.Must(0, "apply").Stdout, "No changes")

			out := p.Must(0, "update").Stdout
			contains(t, out, r.first[:12]+" -> "+second[:12])
			if before, _, _ := strings.Cut(out, "~ command/hi"); before == out || !strings.Contains(before, "./new.sh") {
				t.Errorf("the new command does not come before the changes:\n%s", out)
			}
			wantState(t, p, second, "Two.")
			contains(t, p.Must(0, "update", "pack").Stdout, "No changes")

			testenv.Write(t, p.Dir, declaring(source, `ref: "v1"`))
			p.Must(2, "check")
			p.Must(0, "apply")
			wantState(t, p, r.first, "One.")

			p.Must(0, "remove", "pack")
			p.Must(0, "apply", "--offline")
			sameTree(t, "after removal", testenv.Tree{}, testenv.Read(t, p.Dir, "dotpack.cue"))
		})
	}
}

func TestUnreachableSourceChangesNothing(t *testing.T) {
	t.Parallel()
	r := newRemote(t)
	p := testenv.NewProject(t, declaring(r.url(), ""))
	contains(t, p.Must(1, "apply", "--offline").Stderr, "dotpack.cue:2")
	p.Must(0, "apply")
	clone, before := cloneOf(t, p), testenv.Read(t, p.Dir)
	p.Must(1, "add", r.server.URL+"/absent")
	p.Must(1, "add", r.url(), "--name", "other", "--ref", "absent")
	r.server.Close()

	p.Must(0, "apply") // a cached pin needs no network
	p.Must(1, "update")
	p.Must(1, "update", "--offline")
	sameTree(t, "with a cache", before, testenv.Read(t, p.Dir))
	contains(t, clone.Must(1, "apply").Stderr, "dotpack.cue:2")
	clone.Must(1, "check")
	sameTree(t, "without a cache", before, testenv.Read(t, clone.Dir))
}

func TestCheckOfflineHoldsToTheLedger(t *testing.T) {
	t.Parallel()
	r := newRemote(t)
	p := testenv.NewProject(t, declaring(r.url(), ""))
	before := testenv.Read(t, p.Dir)
	p.Must(0, "apply")
	r.server.Close()
	clone := cloneOf(t, p)
	contains(t, clone.Must(0, "check", "--offline").Stderr, "held to the ledger")

	for _, path := range []string{".claude/commands/hi.md", ".mcp.json", "AGENTS.md"} {
		content := read(t, clone.Dir, path)
		testenv.Write(t, clone.Dir, testenv.Tree{path: strings.NewReplacer("One", "Mine", "wiki-mcp", "mine", "A note", "Mine").Replace(content)})
		contains(t, clone.Must(2, "check", "--offline").Stdout, path, "edited by hand")
		must(t, os.Remove(filepath.Join(clone.Dir, path)))
		contains(t, clone.Must(2, "check", "--offline").Stdout, path, "missing")
		testenv.Write(t, clone.Dir, testenv.Tree{path: content})
	}

	// The ledger cannot vouch for another ref.
	testenv.Write(t, clone.Dir, declaring(r.url(), `ref: "other"`))
	clone.Must(1, "check", "--offline")
	testenv.Write(t, clone.Dir, before)
	clone.Must(0, "destroy", "--offline")
	sameTree(t, "after destroy", before, testenv.Read(t, clone.Dir))
}

func TestCredentialsAreNeverShown(t *testing.T) {
	t.Parallel()
	for name, env := range map[string][]string{"git": nil, "without git": {"PATH=" + t.TempDir()}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRemote(t)
			source := strings.Replace(r.server.URL, "//", "//me:"+password+"@", 1) + "/private/pack"
			p := testenv.NewProject(t, declaring(source, ""))
			p.Env = env
			seen := testenv.Tree{}
			run := func(code int, args ...string) {
				result := p.Must(code, args...)
				seen["the output of "+strings.Join(args, " ")] += result.Stdout + result.Stderr
			}
			run(0, "plan", "-v", "--diff", "--out", "saved.plan")
			run(0, "apply", "--format", "json")
			r.commit(testenv.Tree{"commands/hi.md": "Two.\n"})
			run(0, "update", "-v")
			run(0, "history")
			for _, broken := range []testenv.Tree{
				declaring(source+"-absent", ""), declaring(source, `ref: "absent"`), declaring(source, `dir: "absent"`), declaring(source, `typo: 1`),
			} {
				testenv.Write(t, p.Dir, broken)
				run(1, "plan")
			}
			must(t, os.Remove(filepath.Join(p.Dir, "dotpack.cue")))
			for _, tree := range []testenv.Tree{seen, testenv.Read(t, filepath.Dir(p.Dir))} {
				for where, content := range tree {
					if strings.Contains(where+content, password) {
						t.Errorf("%s holds the password:\n%s", where, content)
					}
				}
			}
		})
	}
}

func TestUpdateToABrokenManifestFreezesTheOverlay(t *testing.T) {
	t.Parallel()
	r := newRemote(t)
	p := testenv.NewProject(t, declaring(r.url(), ""))
	p.Must(0, "apply")
	before := testenv.Read(t, p.Dir, ".dotpack")
	r.commit(testenv.Tree{"overlay.toml": "routing = [\n", "commands/hi.md": "Two.\n"})
	contains(t, p.Must(0, "update").Stderr, "overlay.toml")
	sameTree(t, "while frozen", before, testenv.Read(t, p.Dir, ".dotpack"))
	// The pin must still name the commit that is installed, or a lost file could never come back.
	wantState(t, p, r.first, "One.")
	p.Must(0, "check")

	fixed := r.commit(testenv.Tree{"overlay.toml": ""})
	p.Must(0, "update")
	wantState(t, p, fixed, "Two.")
}

func TestUpdateMovesOnlyTheNamedOverlay(t *testing.T) {
	t.Parallel()
	r := newRemote(t)
	p := testenv.NewProject(t, declaring(r.url(), `include: ["command/*"]`))
	p.Must(0, "add", r.url(), "--name", "other")
	p.Must(0, "apply")
	r.commit(testenv.Tree{"commands/new.md": "New.\n"})
	out := p.Must(0, "update", "other").Stdout
	if contains(t, out, "other (", "+ command/new"); strings.Contains(out, "pack (") {
		t.Errorf("the other pin moved too:\n%s", out)
	}
	wantState(t, p, r.first, "One.")
	contains(t, p.Must(1, "update", "othr").Stderr, `did you mean "other"`)
}
