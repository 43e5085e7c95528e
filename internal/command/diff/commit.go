package diff

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// commit is the old side in one repository.
type commit struct {
	id    string
	repo  *gitrepo.Repo
	files *gitrepo.CommitFS
	err   error // why it could not be opened
}

// commits finds a ref once in each repository, however many projects that has.
type commits struct {
	ref   string
	byTop map[string]*commit
}

func topOf(w *workspace.Workspace) string {
	if w.Repo != nil {
		return w.Repo.Root()
	}
	return filepath.Dir(w.Declaration)
}

func (c commits) of(w *workspace.Workspace) *commit { return c.byTop[topOf(w)] }

func (c commits) open(w *workspace.Workspace) error {
	if past := c.of(w); past != nil {
		return past.err
	}
	env := w.Env
	if w.Offline { // a partial clone would ask its remote for the old files
		env = append(slices.Clip(env), "GIT_NO_LAZY_FETCH=1")
	}
	repo, err := gitrepo.Open(topOf(w), env)
	if errors.Is(err, gitrepo.ErrNoRepository) && w.Root.User {
		return diag.Problem{
			Message: w.Display(w.AgentsHome) + " is in no git repository, so there is no commit to compare with",
			Mend:    "run `git init` there, and commit",
		}
	} else if err != nil {
		return err
	}
	past := &commit{repo: repo}
	c.byTop[topOf(w)] = past
	if past.id, past.err = repo.Revision(c.ref); past.err != nil {
		return past.err
	}
	top, passThrough := repo.Root(), []string(nil)
	if w.Root.User { // claims are this machine's own, and so are the hosts' files
		passThrough = append(passThrough, w.Root.Abs(w.Root.LocalDir()))
		if disk.Within(top, w.Home) {
			top = w.AgentsHome
		}
	}
	if cache, err := fetch.CacheDir(w.Getenv); err == nil { // a CI job may keep it in the checkout
		cache, _, _ = disk.Resolve(disk.OS{}, cache) // fetching reports a failure
		passThrough = append(passThrough, cache)
	}
	past.files, past.err = repo.Commit(past.id, top, slices.DeleteFunc(passThrough, func(location string) bool {
		return location == "" || disk.Within(location, top)
	})...)
	return past.err
}

func (c commits) close() error {
	var errs []error
	for _, past := range c.byTop {
		errs = append(errs, past.repo.Close())
	}
	return errors.Join(errs...)
}

// removed returns the projects at or below the working directory that only a commit has.
func (c commits) removed(all projects.Projects) (gone projects.Projects) {
	searched := map[*commit]bool{}
	for _, p := range all {
		if !p.HasFailed() && !searched[c.of(p.Workspace)] {
			past := c.of(p.Workspace)
			searched[past], gone = true, append(gone, past.removedBeside(p)...)
		}
	}
	return gone
}

// removedBeside passes over hidden folders, where a declaration is only a file that an overlay installed.
func (c *commit) removedBeside(p *projects.Project) (gone projects.Projects) {
	dir := filepath.Clean(strings.TrimSuffix(p.Workspace.Root.Dir, filepath.FromSlash("/"+p.Dir)))
	for _, file := range c.files.Find(dir, workspace.DeclarationName) {
		name, _ := filepath.Rel(dir, filepath.Dir(file)) // it lies below
		name = filepath.ToSlash(name)
		if p.Workspace.Exists(file) || name != "." && strings.Contains("/"+name, "/.") {
			continue
		}
		w := *p.Workspace
		w.Dir, w.Root.Dir, w.Declaration = filepath.Dir(file), filepath.Dir(file), file
		gone = append(gone, &projects.Project{Dir: name, Workspace: w.With()})
	}
	return gone
}

// workspace returns w as the commit has it.
func (c *commit) workspace(w *workspace.Workspace) *workspace.Workspace {
	old := *w
	old.FS, old.Checkout, old.IsLeftOut = c.files, nil, nil
	if w.Root.User {
		return old.With()
	}
	old.Staged = true // as with the index, nothing is ignored or personal, and the ledger is the only record
	return old.With(plan.Write{Path: w.Root.LocalDir()})
}

// shared returns w without its personal declaration, so that a plan removes what that installed.
// The given tags become remembered ones, which a side need not declare.
func shared(w *workspace.Workspace) (*workspace.Workspace, error) {
	var writes []plan.Write
	if len(w.Tags) > 0 && w.Root.User {
		tags, err := w.TagsInForce()
		write, writeErr := w.WriteTags(tags)
		if err := cmp.Or(err, writeErr); err != nil {
			return nil, err
		}
		writes = append(writes, write)
	}
	without := *w
	without.FS, without.Tags = disk.Preview(w.FS, map[string]*schema.File{w.PersonalFile(): nil}), nil
	return without.With(writes...), nil
}
