package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// ownership says which recorded claims stay although nothing wants them, and which are given up.
type ownership struct {
	frozen      map[layered]bool   // overlays that stay as recorded
	heldEntries map[schema.ID]bool // entries of a declaration that stay as recorded
	heldIDs     map[schema.ID]bool // resources with a claim that stays
	// holdsAny keeps what points hosts at shared files, which the claims that stay still need.
	holdsAny bool

	unmanaged, personalUnmanaged []string
}

type layered struct {
	name     string
	personal bool
}

func newOwnership(declarations Declarations) ownership {
	o := ownership{frozen: map[layered]bool{}, heldEntries: map[schema.ID]bool{}, heldIDs: map[schema.ID]bool{}}
	if declarations.Config != nil {
		o.unmanaged = declarations.Config.Unmanaged
	}
	if declarations.Personal != nil {
		o.personalUnmanaged = declarations.Personal.Unmanaged
	}
	return o
}

func (r *resolver) settleOwnership() {
	for _, l := range r.Layers {
		for _, o := range l.Overlays {
			if o.Frozen {
				r.frozen[layered{o.Name, l.Personal}] = true
			}
		}
	}
	if len(r.frozen)+len(r.heldEntries)+len(r.unmanaged)+len(r.personalUnmanaged) == 0 {
		return
	}
	for _, claim := range r.Ledger.Claims() {
		if r.isHeldItself(claim) {
			r.heldIDs[claim.Resource] = true
		}
		r.holdsAny = r.holdsAny || r.keeps(claim)
	}
}

// IsHeld reports whether a recorded claim stays as it is because its source cannot be read here.
func (o ownership) IsHeld(claim *state.Claim) bool {
	return o.isHeldItself(claim) || o.holdsAny && claim.Resource.Kind() == schema.KindHost
}

func (o ownership) isHeldItself(claim *state.Claim) bool {
	if claim.Overlay == "" {
		return o.heldEntries[claim.Resource]
	}
	return o.frozen[layered{claim.Overlay, claim.Personal}] || claim.Via != "" && o.frozen[layered{claim.Via, claim.Personal}]
}

// keeps reports whether a recorded claim stays on record without being wanted.
func (o ownership) keeps(claim *state.Claim) bool {
	return o.isHeldItself(claim) || claim.Form == state.FormSection && o.IsUnmanaged(claim)
}

// IsUnmanaged reports whether a declaration's unmanaged list names the claim's resource, its file or a folder around that.
func (o ownership) IsUnmanaged(claim *state.Claim) bool {
	matches := func(entry string) bool { return names(entry, claim) }
	return slices.ContainsFunc(o.unmanaged, matches) || claim.Personal && slices.ContainsFunc(o.personalUnmanaged, matches)
}

func names(entry string, claim *state.Claim) bool {
	entry = path.Clean(strings.ReplaceAll(entry, `\`, "/"))
	id := string(claim.Resource)
	return entry == id || strings.HasPrefix(claim.Path+"/", entry+"/") ||
		strings.ContainsAny(entry, "*?[{") && (doublestar.MatchUnvalidated(entry, id) || doublestar.MatchUnvalidated(entry, claim.Path))
}
