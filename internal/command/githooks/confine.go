package githooks

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// confinement says which writes of a plan a hook may make without asking. The declaration, the shared ledger and the
// ignore rules may be a stranger's, so a file that git could not restore changes only if this checkout's own records
// say that it is ours. Those are in the local folder, and no workspace opens while git tracks one of them.
type confinement struct {
	w        *workspace.Workspace
	resolved *resolve.Resolved
	files    map[string]*writtenFile // that the plan writes, by path
	folders  map[string]bool         // in which this checkout has put a resource's file, or a skill
	// ownsPersonal says that the personal declaration, if there is one, did not come through git.
	ownsPersonal bool
}

// writtenFile is what git, the records and the declarations say about a file that a plan writes.
type writtenFile struct {
	tracked, ignored bool
	written          *state.Claim // this checkout's record of writing it whole, as ignored output

	shared, personal bool // the layers that want or claim something in it
	pulled           bool // a shared record that git tracks claims it
	applied          bool // a shared record that git does not track claims it
	wanted           bool // a desired claim is in it
	whole            bool // a desired claim is for all of it
	named            bool // a host, the store or a personal record names this very path, not a link to it
	made             bool // this checkout created it, and owns only parts of it
	gainsShared      bool // one of the project's resources is new to it, for a personal host
	needsReview      bool // a setting in it changes, or its rules may allow more
}

func confine(w *workspace.Workspace, o *pipeline.Inspection) (*confinement, error) {
	isIndexed, err := w.Repo.IsTrackedFunc()
	if err != nil {
		return nil, err
	}
	view := w.View(w.FS, o.Resolved.Ledger)
	// Git may have brought a link of that name, or what a link leads to.
	cameThroughGit := func(name string) bool {
		link := path.Join(view.Real(path.Dir(name)), path.Base(name))
		return isIndexed(w.Root.Abs(link)) || isIndexed(w.Root.Abs(view.Real(name)))
	}
	c := &confinement{w: w, resolved: o.Resolved, ownsPersonal: !cameThroughGit(workspace.PersonalName)}
	if err := c.askGit(o.Writes); err != nil {
		return nil, err
	}
	c.noteWants(view, c.noteRecords(view, cameThroughGit))
	c.noteRights(view, &o.Outcome)
	return c, nil
}

// noteRights marks the files in which an agent may gain rights. No table knows every setting that grants some, and a
// new ask can outrank a user's own denial, so only further denials need no review. Hosts' claims call the bridge.
func (c *confinement) noteRights(view *workspace.View, o *pipeline.Outcome) {
	isLoosened := slices.ContainsFunc(o.Details, func(d pipeline.Detail) bool {
		return d.Resource.Kind() == schema.KindPermission && !d.IsNewDenial()
	})
	for _, change := range o.Changes {
		f, k := c.files[view.Real(change.Path)], change.Resource.Kind()
		if f != nil && change.Action != plan.Record && change.Action != plan.Adopt {
			isRule := k == schema.KindPermission || k == schema.KindHost
			f.needsReview = f.needsReview || k == schema.KindSetting || isRule && isLoosened
		}
	}
}

func (c *confinement) askGit(writes []plan.Write) error {
	locations := make([]string, len(writes))
	for i, write := range writes {
		locations[i] = c.w.Root.Abs(write.Path)
	}
	tracked, err := c.w.Repo.Tracked(locations)
	if err != nil {
		return err
	}
	ignored, err := c.w.Repo.Ignored(locations)
	c.files = make(map[string]*writtenFile, len(writes))
	for i, write := range writes {
		c.files[write.Path] = &writtenFile{
			tracked: tracked[locations[i]],
			ignored: ignored[locations[i]],
			named:   strings.HasPrefix(write.Path, c.w.Root.Store+"/"),
		}
	}
	return err
}

type placement struct {
	resource schema.ID
	file     *writtenFile
}

// noteRecords returns where the personal records have each resource.
func (c *confinement) noteRecords(view *workspace.View, cameThroughGit func(name string) bool) map[placement]bool {
	ledger, placed := c.resolved.Ledger, map[placement]bool{}
	c.folders = map[string]bool{}
	for i, claim := range ledger.Written.Claims {
		c.noteFolder(claim)
		switch f := c.files[claim.Path]; {
		case f == nil:
		case claim.Form == state.FormFile:
			f.written = &ledger.Written.Claims[i]
		default:
			made, _ := claim.MadeOnDisk()
			f.made = f.made || made
		}
	}
	for _, record := range ledger.Records {
		for _, claim := range record.Claims {
			if claim.Personal {
				c.noteFolder(claim)
			}
			switch f := c.files[view.Real(claim.Path)]; {
			case f == nil:
			case !claim.Personal:
				// A run may have moved the claim on a plain file out of a record that git brought.
				pulled := cameThroughGit(record.Path) || cameThroughGit(c.w.Root.ClaimsPath(claim.Resource, false))
				f.shared, f.pulled, f.applied = true, f.pulled || pulled, f.applied || !pulled
			case f == c.files[claim.Path]:
				made, _ := claim.MadeOnDisk()
				f.personal, f.named, f.made = true, true, f.made || made
				placed[placement{claim.Resource, f}] = true
			}
		}
	}
	return placed
}

func (c *confinement) noteFolder(claim state.Claim) {
	if claim.Form == state.FormFile {
		c.folders[path.Dir(strings.TrimSuffix(claim.Path, "/"+resource.SkillFile))] = true
	}
}

// isKnownPlace reports whether a desired claim's path is one that no branch chose. A project's own host may name
// any folder, such as .husky, so its path counts only where this checkout has written before.
func (c *confinement) isKnownPlace(want *state.Want, f *writtenFile) bool {
	isBuiltIn := func(host string) bool { return !c.w.IsProjectHost(host) }
	isKnown := f.made || len(want.Hosts) == 0 || slices.ContainsFunc(want.Hosts, isBuiltIn)
	for dir := path.Dir(want.Path); !isKnown && dir != "."; dir = path.Dir(dir) {
		isKnown = c.folders[dir]
	}
	return isKnown
}

func (c *confinement) noteWants(view *workspace.View, placed map[placement]bool) {
	own := map[schema.ID]bool{}
	for _, layer := range c.resolved.Layers[1:] {
		for _, r := range slices.Concat(layer.Resources, layer.Guidance) {
			own[r.ID()] = true
		}
		for _, id := range layer.Config.Disable {
			own[schema.ID(id)] = true
		}
	}
	for i := range c.resolved.Wants {
		want := &c.resolved.Wants[i]
		f := c.files[view.Real(want.Path)]
		if f == nil {
			continue
		}
		f.named = f.named || f == c.files[want.Path] && c.isKnownPlace(want, f)
		f.wanted, f.whole = true, f.whole || want.Form == state.FormFile
		f.shared, f.personal = f.shared || !want.Personal, f.personal || want.Personal
		isShared := !own[want.Resource] && want.Resource.Kind() != schema.KindHost
		if want.Personal && isShared && !placed[placement{want.Resource, f}] {
			f.gainsShared = true
		}
	}
}

// permits reports whether a write to a file that git ignores, or to a personal one, is this checkout's to make.
func (c *confinement) permits(write plan.Write) bool {
	f := c.files[write.Path]
	isPersonal := f.personal && !f.shared
	switch {
	case f.needsReview, f.personal && !c.ownsPersonal:
		return false
	case write.Before == "":
		return f.named && (isPersonal || f.whole)
	case f.written != nil:
		// An overlay that cannot be read here stays whole.
		return !c.resolved.IsUnavailable(f.written) && c.isAsWritten(f.written)
	case !f.personal:
		// The planner judges such a file by this checkout's record, so a pulled claim takes no entry from it.
		return f.made && (f.named || !f.wanted)
	}
	return isPersonal && f.named && (f.made || !f.gainsShared || write.Path == state.AnchorExclude)
}

func (c *confinement) isAsWritten(claim *state.Claim) bool {
	content, err := contentAt(c.w.FS, c.w.Root.Abs(claim.Path))
	return err == nil && disk.ContentHash(content) == claim.Hash
}

// mayReconcile reports whether the hooks that follow a git command may make a write. That includes the
// deletion of ignored output whose line in .gitignore has just gone.
func (c *confinement) mayReconcile(write plan.Write) bool {
	f := c.files[write.Path]
	return (f.ignored || write.Content == nil && !f.tracked && f.written != nil) && c.permits(write)
}

// mayCommit reports whether --fix may make a write for a commit: to a file that is tracked,
// or that is meant to be and holds nothing of the user's that only a pulled record claims.
func (c *confinement) mayCommit(write plan.Write) bool {
	f := c.files[write.Path]
	switch {
	case f.tracked:
		return true
	case f.personal && !f.shared, isLocal(c.w, write.Path):
		return false
	case isRecord(c.w, write.Path):
		return true
	}
	return !f.ignored && (write.Before == "" || f.applied && !f.pulled)
}
