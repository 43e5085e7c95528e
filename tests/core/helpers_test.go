// Package core_test takes real files, overlays and git sources through plan, apply, check and destroy.
package core_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const mainHosts = `hosts: ["claude-code", "codex", "gemini-cli", "opencode"]` + "\n"

// checkout drives the pipeline in this process, for tests that need hundreds of runs.
type checkout struct {
	dir, home string
}

func (c checkout) open() (*workspace.Workspace, error) {
	return workspace.Here(workspace.Options{Dir: c.dir, Env: testenv.Env(c.home), Offline: true})
}

func (c checkout) run(plan func(*workspace.Workspace) (*pipeline.Outcome, error)) (*pipeline.Outcome, error) {
	w, err := c.open()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	o, err := pipeline.Execute(context.Background(), w, pipeline.Run{Command: "test", Plan: func() (*pipeline.Outcome, error) { return plan(w) }})
	if err == nil && len(o.Conflicts) > 0 {
		err = fmt.Errorf("conflicts: %+v", o.Conflicts)
	}
	return o, err
}

func (c checkout) apply() (*pipeline.Outcome, error) {
	return c.run(func(w *workspace.Workspace) (*pipeline.Outcome, error) {
		return pipeline.Plan(context.Background(), w, resolve.Request{})
	})
}

func (c checkout) destroy() error {
	_, err := c.run(func(w *workspace.Workspace) (*pipeline.Outcome, error) { return pipeline.PlanDestroy(w, false) })
	return err
}

// settled fails unless check passes and an apply would write nothing.
func (c checkout) settled() error {
	w, err := c.open()
	if err != nil {
		return err
	}
	defer w.Close()
	o, err := pipeline.Plan(context.Background(), w, resolve.Request{Purpose: resolve.ForCheck})
	if err == nil && (!o.InStep() || o.HasWork()) {
		err = fmt.Errorf("not in step: %+v %+v", o.Changes, o.Conflicts)
	}
	return err
}

type failer interface {
	Helper()
	Fatal(args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sameTree(t failer, what string, want, got testenv.Tree) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(what + " (-want +got):\n" + diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

func read(t failer, parts ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(parts...))
	must(t, err)
	return string(data)
}

// cloneOf commits a project, and returns a clone of it that has an empty home and cache.
func cloneOf(t *testing.T, p *testenv.Project) *testenv.Project {
	t.Helper()
	testenv.Git(t, p.Dir, "add", "--all", "--force")
	testenv.Git(t, p.Dir, "commit", "--quiet", "--allow-empty", "-m", "state")
	clone := *p
	clone.Dir, clone.Home = filepath.Join(testenv.Dir(t), "the clone"), testenv.Dir(t)
	testenv.Git(t, p.Dir, "clone", "--quiet", ".", clone.Dir)
	return &clone
}
