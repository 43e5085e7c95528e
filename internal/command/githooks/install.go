package githooks

import (
	"errors"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/state"
)

// Planner is [Install] or [Uninstall].
type Planner func(disk.FS, state.Root, Options) (plan.Plan, string, error)

// Edit changes the hooks of the workspace's repository. For the user scope, or from inside the store, that is the
// repository that holds the store. It returns what it did, and advice on what is left to the user.
// No other run may write to the folder of hooks.
func Edit(w *workspace.Workspace, planner Planner, options Options) (*pipeline.Outcome, string, error) {
	repo, isUser, err := hookedRepo(w)
	if err != nil {
		return nil, "", err
	}
	options.User = isUser
	if isUser && options.Fix {
		return nil, "", diag.Problem{
			Message: "the user scope has no check before a commit, and so nothing to fix",
			Mend:    "drop --fix",
		}
	}
	hooks, err := repo.HooksDir()
	if err != nil {
		return nil, "", err
	}
	root := state.Root{Dir: repo.Root(), Anchors: map[string]string{state.AnchorHooks: hooks}}
	p, advice, err := planner(disk.OS{}, root, options)
	if err == nil {
		err = reconcile.Edit(root, &p)
	}
	if err == nil {
		err = resetNotice(repo)
	}
	for i, change := range p.Changes {
		p.Changes[i].Path = w.Display(root.Abs(change.Path))
	}
	for i, conflict := range p.Conflicts {
		p.Conflicts[i].Path = w.Display(root.Abs(conflict.Path))
	}
	return &pipeline.Outcome{Plan: p}, advice, err
}

func hookedRepo(w *workspace.Workspace) (repo *gitrepo.Repo, isUser bool, err error) {
	// A repository of its own in the store, such as a cloned overlay, is a project.
	isInStore := w.AgentsHome != "" && disk.Within(w.AgentsHome, w.Dir) &&
		(w.Repo == nil || disk.Within(w.Repo.Root(), w.AgentsHome))
	if !w.Root.User && !isInStore {
		if w.Repo == nil {
			return nil, false, gitrepo.ErrNoRepository
		}
		return w.Repo, false, nil
	}
	user, err := locateUser(w.Options)
	if err == nil {
		repo, err = storeRepo(user)
	}
	if errors.Is(err, gitrepo.ErrNoRepository) {
		err = diag.Problem{
			Position: diag.Position{File: w.AgentsHome}, Message: "your store is not in a git repository",
			Mend: "run `git init` there, or link it into your dotfiles",
		}
	}
	return repo, true, err
}
