package capture

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// target is what one argument names: a resource, or a file or folder.
type target struct {
	id       schema.ID
	location string // without links
}

// locator finds the real files behind the paths of claims.
type locator struct {
	w     *workspace.Workspace
	guard *disk.Guard
}

func newLocator(w *workspace.Workspace) locator { return locator{w, disk.NewGuard(w.FS, w.Root)} }

func (p locator) of(path string) disk.RealFile {
	place, err := p.guard.Locate(path)
	if err != nil { // the planner reports it, if it matters
		return disk.RealFile{Path: path, Location: p.w.Root.Abs(path)}
	}
	return place
}

// namesOf returns the targets that cover a claim: its resource, its file, and each folder around that.
func (p locator) namesOf(claim *state.Claim) []target {
	names := []target{{id: claim.Resource}}
	for at := p.of(claim.Path).Location; at != names[len(names)-1].location; at = filepath.Dir(at) {
		names = append(names, target{location: at})
	}
	return names
}

// coverage finds the claims that a target covers. It looks at them only when it is first asked.
type coverage struct {
	claims   []*state.Claim
	byTarget func() map[target][]*state.Claim
}

func (p locator) coverage(claims []*state.Claim) coverage {
	return coverage{claims, sync.OnceValue(func() map[target][]*state.Claim {
		covered := map[target][]*state.Claim{}
		for _, claim := range claims {
			for _, name := range p.namesOf(claim) {
				covered[name] = append(covered[name], claim)
			}
		}
		return covered
	})}
}

// allClaims returns what is recorded, then what is desired.
func allClaims(resolved *resolve.Resolved) []*state.Claim {
	claims := resolved.Ledger.Claims()
	for i := range resolved.Wants {
		claims = append(claims, &resolved.Wants[i].Claim)
	}
	return claims
}

// targets reads the arguments. A path starts from the working directory, or else from the root, as plans print it.
func (p locator) targets(arguments []string, known coverage) ([]target, error) {
	var targets []target
	var errs []error
	for _, argument := range arguments {
		candidates := []target{{id: schema.ID(argument)}}
		for _, location := range []string{p.w.Argument(argument), p.w.Root.Abs(filepath.ToSlash(argument))} {
			if resolved, _, err := disk.Resolve(p.w.FS, filepath.Clean(location)); err == nil && location != "" {
				candidates = append(candidates, target{location: resolved})
			}
		}
		at := slices.IndexFunc(candidates, func(t target) bool {
			return argument != "" && known.byTarget()[t] != nil
		})
		if at < 0 {
			errs = append(errs, unknown(argument, known.claims))
		} else {
			targets = append(targets, candidates[at])
		}
	}
	return targets, errors.Join(errs...)
}

func unknown(argument string, claims []*state.Claim) error {
	known := map[string]bool{}
	fix := "`dotpack list` shows what it manages"
	for _, claim := range claims {
		known[string(claim.Resource)], known[claim.Path] = true, true
		if claim.Resource.Name() == argument {
			fix = fmt.Sprintf("did you mean %q?", claim.Resource)
		}
	}
	return diag.Problem{
		Message: fmt.Sprintf("dotpack manages no resource or path %q", argument),
		Mend:    text.Suggest(argument, slices.Sorted(maps.Keys(known)), fix),
	}
}

func subjectOf(claim *state.Claim) plan.Subject {
	return plan.Subject{
		Path: claim.Path, Key: claim.Key, Resource: claim.Resource, Overlay: claim.Overlay,
		Hosts: append([]string{}, claim.Hosts...),
	}
}
