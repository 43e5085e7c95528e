// Package githooks installs the git hooks, and runs them for each declaration of a repository. Nobody asked
// for such a run, so it never forces, runs no setup script and uses no network. It prints nothing.
package githooks

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/schema"
)

// Call is one call from git.
type Call struct {
	Hook string
	Args []string // git's own
	Fix  bool     // pre-commit applies and stages, instead of checking

	repo *gitrepo.Repo // the work tree that it comes from
}

// IsBeforeCommit reports whether the call can stop its git command. No other hook does.
func (c Call) IsBeforeCommit() bool { return c.Hook == PreCommit }

// Result is what a hook has to say about one declaration.
type Result struct {
	Dir     string // from the top of the repository; usually empty
	User    bool   // it is the user's own
	Display func(location string) string

	Done *pipeline.Outcome // what it changed, or nil
	Left *pipeline.Outcome // what is still not in step, or is breached; or nil
	// Unstaged names the files that kept --fix from staging.
	Unstaged []string
	// NotStaged says that --fix left the staging to the user.
	NotStaged bool
	// StashedBy names the program that had taken unstaged work out of the work tree, so that nothing was changed.
	StashedBy string
	// Unread names the overlays of the user scope that could not be read.
	Unread []string
	// Unchecked are the warnings that the commit could not be held to a lock or a policy.
	Unchecked []diag.Problem
	Err       error
}

// Run handles a call, and returns a result for each declaration that there is something to say about.
func Run(ctx context.Context, options workspace.Options, call Call) ([]Result, error) {
	repo, err := gitrepo.Open(options.Dir, options.Env)
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	call.repo = repo
	if !call.isDue(options) {
		return nil, nil
	}
	options.Dir, options.Offline, options.Progress = repo.Root(), true, nil
	var results []Result
	if options.Scope != schema.ScopeUser {
		results, err = call.runForProjects(ctx, options)
	}
	if options.Scope == schema.ScopeUser || errors.Is(err, workspace.ErrInStore) {
		results, err = call.runForUser(ctx, options)
	}
	return slices.DeleteFunc(results, Result.isSilent), err
}

func (r Result) isSilent() bool {
	return r.Done == nil && r.Left == nil && r.Err == nil && r.StashedBy == "" && len(r.Unread)+len(r.Unchecked) == 0
}

func (c Call) isDue(options workspace.Options) bool {
	// The pre-commit framework passes git's argument in a variable.
	args := append(slices.Clone(c.Args), options.Getenv("PRE_COMMIT_REWRITE_COMMAND"))
	return c.IsBeforeCommit() || !c.isFromStashing(options) && ShouldReconcile(c.Hook, args, c.repo.Replaying())
}

func (c Call) runForProjects(ctx context.Context, options workspace.Options) ([]Result, error) {
	folders, err := projects.Folders(options, c.IsBeforeCommit())
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(folders))
	runOne := func(i int) error {
		results[i] = c.runIn(ctx, options, folders[i].Location)
		return ctx.Err()
	}
	if c.Fix { // git's index takes one writer at a time
		for i := 0; i < len(folders) && err == nil; i++ {
			err = runOne(i)
		}
	} else {
		err = parallel.Each(len(folders), runOne)
	}
	return results, err
}

// Verdict says whether the results of a call before a commit let that commit go ahead.
func Verdict(results []Result) (inStep bool, err error) {
	if slices.ContainsFunc(results, func(r Result) bool { return r.Err != nil }) {
		return false, diag.Problem{
			Message: "the commit was stopped",
			Mend:    "fix the above, or skip the hooks with `git commit --no-verify`",
		}
	}
	return !slices.ContainsFunc(results, func(r Result) bool { return r.Left != nil || r.NotStaged }), nil
}

func (c Call) runIn(ctx context.Context, options workspace.Options, dir string) Result {
	options.Dir = dir
	w, err := workspace.Here(options)
	if err != nil {
		return Result{Err: err}
	}
	r := Result{Dir: w.Subdir(), Display: w.Display}
	if c.IsBeforeCommit() {
		err = c.beforeCommit(ctx, w, &r)
	} else {
		err = c.afterCommand(ctx, w, &r)
	}
	r.Err = errors.Join(err, w.Close())
	return r
}

func (c Call) run(plan func() (*pipeline.Outcome, error)) pipeline.Run {
	return pipeline.Run{Command: c.Hook + " hook", Plan: plan, Unattended: true}
}

// isLocal reports whether a path lies in the folder of this checkout's own records, which ignores itself.
func isLocal(w *workspace.Workspace, path string) bool {
	return strings.HasPrefix(path, w.Root.LocalDir()+"/")
}

func isRecord(w *workspace.Workspace, path string) bool {
	return strings.HasPrefix(path, w.Root.LedgerDir()+"/")
}
