package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

// largeState returns some megabytes of a host's own state.
func largeState(startups int) string {
	var projects []string
	for i := range 4000 {
		projects = append(projects, fmt.Sprintf(`    "/work/p%d": {"history": [%q]}`, i, strings.Repeat("said ", 100)))
	}
	return fmt.Sprintf("{\n  \"numStartups\": %d,\n  \"projects\": {\n%s\n  }\n}\n", startups,
		strings.Join(projects, ",\n"))
}

// The rewrite is timed from inside the run, since a writer on a clock could land in the window that remains.
func TestARewriteDuringApplyLosesNothing(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Unix(t)
	for _, c := range []struct {
		name     string
		rewrites int
		fails    bool
	}{{"twice", 2, false}, {"without end", 100, true}} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := atHome(t, declaring(".agents/", "claude-code"), tree{".claude.json": largeState(0)})
			file, before := filepath.Join(p.Home, ".claude.json"), snapshot(t, p.Home)
			w, err := workspace.Open(workspace.Options{Dir: p.Dir, Scope: schema.ScopeUser, Env: testenv.Env(p.Home)})
			must(t, err)
			startups := 0
			_, err = pipeline.Execute(t.Context(), w, pipeline.Run{Command: "apply", Plan: func() (*pipeline.Outcome, error) {
				o, err := pipeline.Plan(t.Context(), w, resolve.Request{})
				if startups < c.rewrites {
					startups++
					host := exec.Command("sh", "-c", `cat >"$1.new" && mv "$1.new" "$1"`, "sh", file)
					host.Stdin = strings.NewReader(largeState(startups))
					must(t, host.Run())
				}
				return o, err
			}})
			if c.fails {
				contains(t, fmt.Sprint(err), ".claude.json", "keeps changing")
			} else {
				must(t, err)
				wantHostState(t, file, startups)
				p.Must(0, "check", userScope)
				p.Must(0, "destroy", userScope)
			}
			after := snapshot(t, p.Home)
			if after[".claude.json"] != largeState(startups) {
				t.Error("the file is not as the host last wrote it")
			}
			after[".claude.json"], before[".claude.json"] = "", ""
			same(t, after, before)
		})
	}
}

func wantHostState(t *testing.T, file string, startups int) map[string]any {
	t.Helper()
	data, err := os.ReadFile(file)
	must(t, err)
	var state map[string]any
	must(t, json.Unmarshal(data, &state))
	if state["numStartups"] != float64(startups) || !bytes.Contains(data, []byte("db-mcp")) {
		t.Errorf("numStartups is %v, want %d, and the servers are %v", state["numStartups"], startups, state["mcpServers"])
	}
	return state
}

func TestAHostThatReformatsItsFileCausesNoDrift(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := atHome(t, declaring(".agents/", "claude-code"), tree{".claude.json": largeState(1)})
	file := filepath.Join(p.Home, ".claude.json")
	p.Must(0, "apply", userScope)
	state := wantHostState(t, file, 1)
	state["numStartups"] = 2
	data, err := json.Marshal(state)
	must(t, err)
	must(t, os.WriteFile(file, data, 0o600))
	p.Must(0, "check", userScope)
	p.Must(0, "destroy", userScope)
	delete(state, "mcpServers")
	if data, err = json.Marshal(state); err != nil || snapshot(t, p.Home)[".claude.json"] != string(data) {
		t.Errorf("destroy did not leave the host's own state as it was: %v", err)
	}
}
