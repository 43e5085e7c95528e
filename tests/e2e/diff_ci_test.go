package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// The tokens that a forge knows.
const (
	writeToken = "write-token"
	readToken  = "read-token"
)

// mockForge is a mock of the comments on one pull request, in the APIs of GitHub and of GitLab.
type mockForge struct {
	url      string
	mutex    sync.Mutex
	comments []forgeComment
}

type forgeComment struct {
	ID     int       `json:"id"`
	Body   string    `json:"body"`
	User   forgeUser `json:"user"`
	Author forgeUser `json:"author"`
}

type forgeUser struct {
	ID    int    `json:"id"`
	Login string `json:"login"`
	Type  string `json:"type"`
}

var forgeBot = forgeUser{1, "github-actions[bot]", "Bot"}

// newForge starts with more than a page of other people's comments.
func newForge(t *testing.T) *mockForge {
	t.Helper()
	testenv.Slow(t)
	testenv.Program(t, "curl")
	testenv.Program(t, "jq")
	f, mux := &mockForge{}, http.NewServeMux()
	for range 101 {
		f.add(forgeUser{2, "visitor", "User"}, "Looks good.")
	}
	const issues, notes = "/repos/acme/app/issues", "/projects/5/merge_requests/7/notes"
	list := func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		_ = json.NewEncoder(w).Encode(f.comments[min((page-1)*100, len(f.comments)):min(page*100, len(f.comments))])
	}
	save := func(w http.ResponseWriter, r *http.Request) {
		sent := forgeComment{Body: r.PostFormValue("body")}
		if sent.Body == "" && json.NewDecoder(r.Body).Decode(&sent) != nil {
			w.WriteHeader(http.StatusBadRequest)
		} else if id, err := strconv.Atoi(r.PathValue("id")); err == nil {
			f.comments[id-1].Body = sent.Body
		} else {
			f.add(forgeBot, sent.Body)
		}
	}
	mux.HandleFunc("GET "+issues+"/7/comments", list)
	mux.HandleFunc("GET "+notes, list)
	for _, route := range []string{
		"POST " + issues + "/7/comments", "PATCH " + issues + "/comments/{id}", "POST " + notes, "PUT " + notes + "/{id}",
	} {
		mux.HandleFunc(route, save)
	}
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Private-Token") == "" { // the token of a GitHub job is no user's
			w.WriteHeader(http.StatusForbidden)
			return
		}
		_ = json.NewEncoder(w).Encode(forgeBot)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		token := cmp.Or(r.Header.Get("Private-Token"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		if token == writeToken || token == readToken && r.Method == http.MethodGet {
			mux.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	t.Cleanup(server.Close)
	f.url = server.URL
	return f
}

func (f *mockForge) add(by forgeUser, body string) {
	f.comments = append(f.comments, forgeComment{len(f.comments) + 1, body, by, by})
}

// ours returns the job's comments, of which there must be count.
func (f *mockForge) ours(t *testing.T, count int) (bodies []string) {
	t.Helper()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, comment := range f.comments {
		if comment.User == forgeBot {
			bodies = append(bodies, comment.Body)
		}
	}
	if len(bodies) != count {
		t.Fatalf("the job has the comments %q, want %d", bodies, count)
	}
	return bodies
}

// quoteOurs makes the first comment, which is a visitor's, a copy of the job's. It returns a check that it stays so.
func (f *mockForge) quoteOurs(t *testing.T) (stays func()) {
	t.Helper()
	body := f.ours(t, 1)[0]
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.comments[0].Body = body
	return func() {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		same(t, f.comments[0].Body, body)
	}
}

// pullRequest is the branch topic of a repository. The branch trunk has since gained a server.
type pullRequest struct {
	project
	base string // where topic left trunk
	runs int
}

func newPullRequest(t *testing.T) *pullRequest {
	t.Helper()
	r := &pullRequest{project: ciExample(t, ".")}
	r.commit()
	r.base = r.id("HEAD")
	r.git("branch", "-M", "trunk")
	r.git("branch", "topic")
	r.write(tree{"other/dotpack.cue": twoHosts + `mcp: theirs: command: "theirs"`})
	r.Must(0, "apply", "-r")
	r.commit()
	r.git("checkout", "topic")
	r.push(tree{"README.md": "No concern of agents.\n"})
	return r
}

func (r *pullRequest) id(ref string) string { return strings.TrimSpace(r.git("rev-parse", ref)) }

func (r *pullRequest) push(files tree) {
	r.write(files)
	r.Must(0, "apply")
	r.commit()
}

// checkOut clones a branch as a runner does. The branch merge is topic merged into trunk.
func (r *pullRequest) checkOut(branch string, flags ...string) project {
	r.git("checkout", "-B", "merge", "trunk")
	r.git("merge", "--no-ff", "-m", "Merge", "topic")
	r.git("checkout", "topic")
	r.runs++
	dir := fmt.Sprint("../run", r.runs)
	r.git(append([]string{"clone", "--branch", branch, "file://" + filepath.ToSlash(r.Dir), dir}, flags...)...)
	return r.at(dir)
}

// runSteps runs the action's scripts after its build. It returns their log, the summary, and whether one failed.
func (r *pullRequest) runSteps(p project, f *mockForge, with map[string]string) (log, summary string, failed bool) {
	t := r.t
	t.Helper()
	a, temp := readYAML[githubAction](t, "action.yml"), testenv.Dir(t)
	known := map[string]string{
		"github.event.pull_request.number":   "7",
		"github.event.pull_request.base.sha": r.base,
		"github.event.pull_request.head.sha": r.id("topic"),
	}
	with["github-token"], with["recursive"] = cmp.Or(with["github-token"], writeToken), "true"
	for name, input := range a.Inputs {
		known["inputs."+name] = cmp.Or(with[name], input.Default)
	}
	for _, step := range a.Runs.Steps {
		if step.Run == "" || step.ID == "build" {
			continue
		}
		testenv.Write(t, temp, tree{"output": ""})
		p.Env = []string{
			"RUNNER_TEMP=" + temp, "GITHUB_STEP_SUMMARY=" + temp + "/summary", "GITHUB_OUTPUT=" + temp + "/output",
			"GITHUB_API_URL=" + f.url, "GITHUB_REPOSITORY=acme/app",
		}
		for variable, expression := range step.Env {
			given, isKnown := known[strings.Trim(expression, "${} ")]
			if !isKnown {
				t.Fatalf("step %s uses %s, which nothing sets", step.ID, expression)
			}
			p.Env = append(p.Env, variable+"="+given)
		}
		got := p.Exec("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		log, failed = log+got.Output(), failed || got.Code != 0
		for line := range strings.Lines(testenv.ReadFile(t, temp, "output")) {
			name, given, _ := strings.Cut(strings.TrimSpace(line), "=")
			known["steps."+step.ID+".outputs."+name] = given
		}
	}
	lacks(t, log, with["github-token"])
	return log, testenv.ReadFile(t, temp, "summary"), failed
}

func TestActionKeepsOneComment(t *testing.T) {
	t.Parallel()
	f, r := newForge(t), newPullRequest(t)
	passes := func(p project, with map[string]string) string {
		t.Helper()
		log, summary, failed := r.runSteps(p, f, with)
		if failed {
			t.Fatal(log)
		}
		return log + summary
	}
	lacks(t, passes(r.checkOut("merge", "--depth=2"), map[string]string{"comment": "all"}), "::")
	f.ours(t, 0)

	r.push(tree{"overlay/rules/tests.md": "First \"text\" \\ $(false).\n"})
	fork := passes(r.checkOut("merge", "--depth=2"), map[string]string{"github-token": readToken})
	contains(t, fork, "::notice::dotpack could not comment", "+First")
	f.ours(t, 0)
	lacks(t, passes(r.checkOut("merge", "--depth=1"), map[string]string{}), "::")
	contains(t, f.ours(t, 1)[0], "<!-- dotpack:diff -->\n", "+First \"text\" \\ $(false).")
	lacks(t, f.ours(t, 1)[0], "theirs")

	stays := f.quoteOurs(t)
	r.push(tree{"overlay/rules/tests.md": "Second text.\n"})
	passes(r.checkOut("topic"), map[string]string{})
	contains(t, f.ours(t, 1)[0], "+Second text.")
	stays()
	passes(r.checkOut("topic"), map[string]string{"base": "HEAD"})
	contains(t, f.ours(t, 1)[0], "Nothing that dotpack manages has changed")
	contains(t, passes(r.checkOut("topic", "--depth=1"), map[string]string{}), "::warning::")
	contains(t, f.ours(t, 1)[0], "shallow clone")

	drifted := r.checkOut("merge")
	drifted.write(tree{"overlay/rules/tests.md": "Not applied.\n"})
	_, _, failed := r.runSteps(drifted, f, map[string]string{"comment": "all"})
	same(t, failed, true)
	contains(t, f.ours(t, 2)[0], "+Not applied.")
	contains(t, f.ours(t, 2)[1], "<!-- dotpack:check -->", "source changed")
}

func TestGitLabJobKeepsOneComment(t *testing.T) {
	t.Parallel()
	f, r := newForge(t), newPullRequest(t)
	jobs := readYAML[map[string]struct{ Script []string }](t, "examples/ci/gitlab-ci.yml")
	run := func(branch string, env ...string) string {
		t.Helper()
		p := r.checkOut(branch, "--depth=1")
		p.Env = append([]string{
			"CI_API_V4_URL=" + f.url, "CI_MERGE_REQUEST_PROJECT_ID=5", "CI_MERGE_REQUEST_IID=7",
			"CI_MERGE_REQUEST_DIFF_BASE_SHA=" + r.base,
		}, env...)
		return p.mustExec("bash", "-ec", strings.Join(jobs["dotpack-diff"].Script, "\n")) + p.read("dotpack-diff.md")
	}
	const withToken = "DOTPACK_GITLAB_TOKEN=" + writeToken
	lacks(t, run("topic", withToken), "Could not comment")
	r.push(tree{"overlay/rules/tests.md": "First & a=b 100%.\n"})
	contains(t, run("topic"), "Could not comment", "+First")
	contains(t, run("topic", "DOTPACK_GITLAB_TOKEN="+readToken), "Could not comment")
	f.ours(t, 0)
	run("topic", withToken)
	contains(t, f.ours(t, 1)[0], "+First & a=b 100%.")

	stays := f.quoteOurs(t)
	r.push(tree{"overlay/rules/tests.md": "Second text.\n"})
	run("merge", withToken, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA="+r.id("trunk"))
	contains(t, f.ours(t, 1)[0], "+Second text.")
	lacks(t, f.ours(t, 1)[0], "theirs")
	stays()
}
