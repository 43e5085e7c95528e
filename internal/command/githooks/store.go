package githooks

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/schema"
)

func locateUser(options workspace.Options) (*workspace.Workspace, error) {
	options.Scope = schema.ScopeUser
	return workspace.Locate(options)
}

// storeRepo opens the work tree that holds the user's declaration, wherever links lead.
func storeRepo(user *workspace.Workspace) (*gitrepo.Repo, error) {
	named := user.Getenv("AGENTS_HOME")
	if named != "" && !filepath.IsAbs(named) && !strings.HasPrefix(filepath.ToSlash(named), "~/") {
		return nil, diag.Problem{
			Message: "AGENTS_HOME is a relative path, which would make a store of a folder in any repository",
			Mend:    "set it to an absolute path",
		}
	}
	declaration, _, err := disk.Resolve(user.FS, user.Declaration)
	if err != nil {
		return nil, err
	}
	return gitrepo.Open(filepath.Dir(declaration), user.Env)
}

// runForUser reconciles the user scope, if the call comes from the work tree that holds the store.
// A commit there is never stopped: the hosts' files belong to this machine, and are not in the commit.
func (c Call) runForUser(ctx context.Context, options workspace.Options) ([]Result, error) {
	if c.IsBeforeCommit() {
		return nil, nil
	}
	w, err := locateUser(options)
	if err != nil || !w.Declared {
		return nil, err
	}
	holder, err := storeRepo(w)
	if errors.Is(err, gitrepo.ErrNoRepository) || err == nil && holder.Root() != c.repo.Root() {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	r := Result{User: true, Display: w.Display}
	r.Err = c.afterCommand(ctx, w, &r)
	return []Result{r}, nil
}
