// Package hookrun installs the git hooks, and is what one does for each declaration of a repository. Nobody
// asked for such a run, so it never forces, runs no setup script and uses no network. It prints nothing.
package hookrun

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/githooks"
	"github.com/dotpack/dotpack/internal/gitrepo"
	"github.com/dotpack/dotpack/internal/monorepo"
	"github.com/dotpack/dotpack/internal/parallel"
	"github.com/dotpack/dotpack/internal/workspace"
	"github.com/dotpack/dotpack/schema"
)

// Call is one call from git.
type Call struct {
	Hook string
	Args []string // git's own
	Fix  bool     // pre-commit applies and stages, instead of checking
}

// Result is what a hook has to say about one declaration.
type Result struct {
	Dir     string // from the top of the repository; usually empty
	Display func(location string) string

	Done *workspace.Outcome // what it changed, or nil
	Left *workspace.Outcome // what is still not in step, or nil
	// Unstaged names the files that kept --fix from staging.
	Unstaged []string
	Err      error
}

// Run serves a call, and returns a result for each declaration that there is something to say about.
func Run(ctx context.Context, options workspace.Options, call Call) ([]Result, error) {
	options.Scope, options.Offline, options.Progress = schema.ScopeProject, true, nil
	dirs, err := call.projects(options)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(dirs))
	serve := func(i int) error {
		results[i] = call.serve(ctx, options, dirs[i])
		return ctx.Err()
	}
	if call.Fix { // git's index takes one writer at a time
		for i := 0; i < len(dirs) && err == nil; i++ {
			err = serve(i)
		}
	} else {
		err = parallel.Each(len(dirs), serve)
	}
	return slices.DeleteFunc(results, func(r Result) bool { return r.Done == nil && r.Left == nil && r.Err == nil }), err
}

// projects returns the folders that the call is about.
func (c Call) projects(options workspace.Options) ([]string, error) {
	repo, err := gitrepo.Open(options.Dir, options.Env)
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if repo, err = gitrepo.Open(repo.Root(), options.Env); err != nil {
		return nil, err
	}
	var found []string
	if c.Hook == githooks.PreCommit {
		found, err = repo.FindStaged(workspace.DeclarationName)
	} else if githooks.ShouldReconcile(c.Hook, c.Args, repo.Replaying()) {
		found, err = repo.Find(workspace.DeclarationName)
	}
	if err != nil {
		return nil, err
	}
	options.Dir = repo.Root()
	return c.withoutCopies(options, found), nil
}

// withoutCopies returns the folders of the declarations, but for those that an overlay brought along.
func (c Call) withoutCopies(top workspace.Options, declarations []string) []string {
	// A second search reads ledgers, which only a declaration in a hidden folder calls for.
	projects := sync.OnceValue(func() monorepo.Projects {
		all, _ := monorepo.Find(top, c.Hook == githooks.PreCommit) // it fails if there is none
		_ = all.Close()                                            // only their folders are needed
		return all
	})
	var dirs []string
	for _, location := range declarations {
		dir := filepath.Dir(location)
		name := filepath.ToSlash(dir[len(top.Dir):])
		switch {
		case !isFolder(dir), strings.Contains(name+"/", "/.agents/"): // a store holds overlays, and no project
		case !strings.Contains(name, "/."), slices.ContainsFunc(projects(), func(p *monorepo.Project) bool { return "/"+p.Dir == name }):
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (c Call) serve(ctx context.Context, options workspace.Options, dir string) Result {
	options.Dir = dir
	w, err := workspace.Here(options)
	if err != nil {
		return Result{Err: err}
	}
	r := Result{Dir: w.Subdir(), Display: w.Display}
	switch {
	case dir == w.AgentsHome:
	case c.Hook == githooks.PreCommit:
		err = c.beforeCommit(ctx, w, &r)
	default:
		err = c.afterCommand(ctx, w, &r)
	}
	r.Err = errors.Join(err, w.Close())
	return r
}

func (c Call) run(plan func() (*workspace.Outcome, error)) workspace.Run {
	return workspace.Run{Command: c.Hook + " hook", Plan: plan, Unattended: true}
}

// isFolder is false for a project that a sparse checkout leaves out.
func isFolder(location string) bool {
	info, err := os.Stat(location)
	return err == nil && info.IsDir()
}

// isLocal reports whether a path lies in the folder of this checkout's own records, which ignores itself.
func isLocal(w *workspace.Workspace, path string) bool {
	return strings.HasPrefix(path, w.Root.LocalDir()+"/")
}
