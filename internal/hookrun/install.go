package hookrun

import (
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/githooks"
	"github.com/dotpack/dotpack/internal/gitrepo"
	"github.com/dotpack/dotpack/internal/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/state"
)

// Planner is [githooks.Install] or [githooks.Uninstall].
type Planner func(disk.FS, state.Root, githooks.Options) (plan.Plan, string, error)

// Edit changes the hooks of the workspace's repository. It returns what it did, and advice on what is left to the user.
// No other run has the folder of hooks in its root.
func Edit(w *workspace.Workspace, planner Planner, options githooks.Options) (*workspace.Outcome, string, error) {
	if w.Repo == nil {
		return nil, "", gitrepo.ErrNoRepository
	}
	hooks, err := w.Repo.HooksDir()
	if err != nil {
		return nil, "", err
	}
	root := state.Root{Dir: w.Repo.Root(), Anchors: map[string]string{state.AnchorHooks: hooks}}
	p, advice, err := planner(disk.OS{}, root, options)
	if err == nil {
		err = reconcile.Edit(root, &p)
	}
	for i, change := range p.Changes {
		p.Changes[i].Path = w.Display(root.Abs(change.Path))
	}
	for i, conflict := range p.Conflicts {
		p.Conflicts[i].Path = w.Display(root.Abs(conflict.Path))
	}
	return &workspace.Outcome{Plan: p}, advice, err
}
