package githooks

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// PreCommit is the one hook that checks. The others reconcile.
const PreCommit = "pre-commit"

// Names returns the hooks that dotpack uses.
func Names() []string {
	return []string{PreCommit, "post-checkout", "post-merge", "post-rewrite", "post-commit"}
}

// ShouldReconcile reports whether a hook, called with git's arguments, should reconcile.
// A rebase is reconciled once, by its last hook, which runs while git still counts as rebasing.
func ShouldReconcile(hook string, args []string, rebasing bool) bool {
	switch hook {
	case "post-checkout", "post-commit":
		return !rebasing
	case "post-rewrite":
		return !rebasing || !slices.Contains(args, "amend")
	}
	return hook == "post-merge"
}

// Options are the flags of install and uninstall.
type Options struct {
	Fix   bool // pre-commit applies and stages, instead of checking
	Force bool // also write to a hooks folder outside the repository
	User  bool // the hooks are for the user scope, which has no check before a commit
}

// names returns the hooks that get a call.
func (o Options) names() []string {
	return slices.DeleteFunc(Names(), func(name string) bool { return o.User && name == PreCommit })
}

// Install plans the hooks in the folder that root has as [state.AnchorHooks].
// The advice, if any, is text for the user: what is left for them to do.
func Install(fsys disk.FS, root state.Root, options Options) (result plan.Plan, advice string, err error) {
	f, err := readFolder(fsys, root)
	if err != nil {
		return plan.Plan{}, "", err
	}
	if advice := f.managerAdvice(options); advice != "" {
		return plan.Plan{}, advice, nil
	}
	var notes []string
	for _, h := range f.hooks {
		switch {
		case !slices.Contains(options.names(), h.name):
		case h.isAlias():
			notes = append(notes, aliasAdvice(h))
		default:
			h.install(&result, options)
		}
	}
	switch {
	case len(result.Writes) == 0:
	case f.shared && !options.Force:
		return plan.Plan{}, sharedAdvice("install", options), nil
	case f.inWorkTree:
		notes = append(notes, inWorkTreeAdvice)
	}
	return result, strings.Join(notes, "\n"), nil
}

// Uninstall plans the removal of what [Install] wrote, or of just the calls for the user scope.
// Whatever else the hooks hold stays.
func Uninstall(fsys disk.FS, root state.Root, options Options) (result plan.Plan, advice string, err error) {
	f, err := readFolder(fsys, root)
	if err != nil {
		return plan.Plan{}, "", err
	}
	var notes []string
	for _, h := range f.hooks {
		if kept := h.otherCalls(true); options.User && kept != "" {
			content := h.block.replace(h.content, block(kept, h.block.ownsFile))
			h.write(&result, content, h.executable(), "the call for projects stays")
		} else if h.link == "" {
			h.uninstall(&result)
		}
		if len(calls(h.content)) > 0 && !h.block.found() && !h.isAlias() {
			note := "The %s hook calls dotpack from a line that dotpack did not write. Remove it by hand.\n"
			notes = append(notes, fmt.Sprintf(note, h.name))
		}
	}
	if len(result.Writes) > 0 && f.shared && !options.Force {
		return plan.Plan{}, sharedAdvice("uninstall", options), nil
	}
	return result, strings.Join(notes, ""), nil
}

// folder is the folder of hooks as it stands.
type folder struct {
	location   string
	hooks      []hook
	inWorkTree bool // so it is, or could be, tracked
	shared     bool // it lies outside the repository
}

func readFolder(fsys disk.FS, root state.Root) (folder, error) {
	workTree := gitrepo.Root(fsys, root.Dir)
	if workTree == "" || root.Anchors[state.AnchorHooks] == "" {
		return folder{}, gitrepo.ErrNoRepository
	}
	_, gitDir, err := gitrepo.Dirs(fsys, workTree)
	if err != nil {
		return folder{}, err
	}
	location, info, err := disk.Resolve(fsys, root.Anchors[state.AnchorHooks])
	if err != nil {
		return folder{}, err
	} else if info != nil && !info.IsDir() {
		return folder{}, diag.Problem{
			Position: diag.Position{File: location},
			Message:  "is where git looks for hooks, but is no folder, so no hook runs",
			Mend:     "run `git config --show-origin core.hooksPath`, and unset it there",
		}
	}
	f := folder{location: location}
	if !disk.Within(gitDir, location) {
		inMainWorkTree := filepath.Base(gitDir) == ".git" && disk.Within(filepath.Dir(gitDir), location)
		f.inWorkTree = disk.Within(workTree, location) || inMainWorkTree
		f.shared = !f.inWorkTree
	}
	var problems []error
	for _, name := range Names() {
		h, err := readHook(fsys, location, name)
		f.hooks, problems = append(f.hooks, h), append(problems, err)
	}
	return f, errors.Join(problems...)
}
