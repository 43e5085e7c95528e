package pipeline

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/run/planfile"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/state"
)

// SavePlan writes a plan to the file that the user named, for its owner alone: it holds shared files whole.
func SavePlan(w *workspace.Workspace, o *Outcome, name string) error {
	if o.isInterrupted() {
		return reconcile.ErrInterrupted // the rollback would outdate the plan
	}
	location := w.Argument(name)
	if err := cmp.Or(preflight(w, o), checkReadable(&o.Plan), refuseLinks(w, location)); err != nil {
		return err
	}
	reliesOn := slices.Concat(w.DeclarationFiles(), w.HostFiles(), []string{w.PersonalFile(), w.TagsPath()})
	data, err := planfile.Encode(w.FS, w.Root, &o.Plan, planfile.Extra{
		Setup: o.Setup, ReliesOn: reliesOn, Breaches: o.Breaches, PolicyBreaches: o.PolicyBreaches,
	})
	if err != nil {
		return err
	}
	// The user chose the place, so it may lie anywhere.
	anywhere := *w
	anywhere.Root = state.Root{Dir: filepath.Dir(location), User: true}
	write, err := anywhere.Rewrite(location, func([]byte) ([]byte, error) { return data, nil })
	if err != nil {
		return err
	}
	write.Mode = 0o600
	return reconcile.Edit(anywhere.Root, &plan.Plan{Writes: []plan.Write{write}})
}

// refuseLinks keeps a saved plan from landing somewhere that the user did not name.
// The file itself is never a link. Nor is a folder above it that a commit could have made one.
func refuseLinks(w *workspace.Workspace, location string) error {
	top := gitrepo.Root(disk.OS{}, w.Dir)
	if !w.Root.User {
		top = cmp.Or(top, w.Root.Dir)
	}
	for at := location; at != filepath.Dir(at); at = filepath.Dir(at) {
		if info, err := (disk.OS{}).Lstat(at); err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
			continue
		}
		parent, _, err := disk.Resolve(disk.OS{}, filepath.Dir(at))
		if err != nil {
			return err
		}
		if at == location || top != "" && disk.Within(top, parent) {
			return diag.Problem{
				Position: diag.Position{File: at},
				Message:  "is a link, and a plan is not saved through one",
				Mend:     "give --out another name, or the real place",
			}
		}
	}
	return nil
}

// LoadPlan reads a saved plan, and refuses it if a file has changed since.
func LoadPlan(w *workspace.Workspace, name string, noSetup bool) (*Outcome, error) {
	data, err := w.ReadArgument(name)
	if err != nil {
		return nil, err
	}
	p, extra, err := planfile.Decode(w.FS, w.Root, data, w.DeclarationFiles()[1:]...)
	if err == nil {
		err = keepOthersExclusions(w, p)
	}
	if err != nil {
		return nil, diag.InFile(name, err)
	}
	if noSetup {
		extra.Setup = nil
	}
	o := outcomeOf(w, p)
	o.Setup, o.Breaches, o.PolicyBreaches = extra.Setup, extra.Breaches, extra.PolicyBreaches
	return o, nil
}
