package resolve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Locked is the lock on a claim, with what that covers: the claim's own resource, or one that needs the claim.
type Locked struct {
	*overlay.Lock
	ID schema.ID
}

// Breach words an attempt on the claim.
func (k *Locked) Breach(at diag.Position, fix, format string, args ...any) diag.Problem {
	return k.Lock.Breach(k.ID, at, fix, format, args...)
}

// Refusal is the error of a command that would weaken the claim's resource.
func (k *Locked) Refusal(command string) error {
	return k.Breach(diag.Position{}, k.Undo("leave it as it is"), "%s would weaken it", command)
}

// lockedPart names the claims of a resource: those at one address, or with none all.
type lockedPart struct {
	id       schema.ID
	at       claims.Address
	personal bool // only the personal declaration's overlay locks them
}

// HasLocks reports whether anything is locked.
func (o ownership) HasLocks() bool { return len(o.locks) > 0 }

// LockOn returns the lock on a claim, or nil. A line that only lists a locked file for git has none.
func (o ownership) LockOn(claim *state.Claim) *Locked {
	if !o.HasLocks() || slices.Contains([]string{".gitignore", ".gitattributes", state.AnchorExclude}, claim.Path) {
		return nil
	}
	id, at := claim.Resource, claims.At(claim.Path, claim.Key, "")
	return cmp.Or(o.locks[lockedPart{id, at, false}], o.locks[lockedPart{id: id}],
		o.locks[lockedPart{id, at, claim.Personal}], o.locks[lockedPart{id: id, personal: claim.Personal}])
}

func (r *resolver) breach(found diag.Problem) {
	if !slices.Contains(r.Breaches, found) {
		r.Breaches = append(r.Breaches, found)
	}
}

// noteLocks takes over what a layer's overlays lock, and the attempts on that.
func (r *resolver) noteLocks(l *Layer) {
	if l.Personal {
		r.refusePersonalAttempts(l)
	}
	for id, k := range l.Locks {
		r.locks[lockedPart{id: id, personal: l.Personal && !r.w.Root.User}] = &Locked{k, id}
	}
	r.Breaches = append(r.Breaches, l.Breaches...)
}

// lockPart locks a claim that a locked resource needs.
func (r *resolver) lockPart(claim *state.Claim, k *Locked, personal bool) {
	for _, path := range []string{claim.Path, r.View.Real(claim.Path)} {
		part := lockedPart{claim.Resource, claims.At(path, claim.Key, ""), personal}
		r.locks[part] = cmp.Or(r.locks[part], k)
	}
}

// isSuperseded reports whether what an unavailable overlay installed stays in place of an overlay's resource or file.
func (r *resolver) isSuperseded(id schema.ID, from string, set *overlay.Set) bool {
	if !r.unavailableIDs[id] || from == "" {
		return false
	}
	personal := r.isPersonal(set)
	isLocked := r.LockOn(&state.Claim{Resource: id, Personal: personal}) != nil
	return !isLocked || r.unavailableOverlays[layered{from, personal}]
}

func (r *resolver) isPersonal(set *overlay.Set) bool {
	return len(r.Layers) > 1 && set == &r.Layers[1].Set
}

// guardWants locks the claims on which a set's locked resources rely in each host. It drops the declared settings
// that would switch off what is locked, there or in the wants so far.
func (r *resolver) guardWants(wants []state.Want, in adapters.Input, set *overlay.Set) []state.Want {
	if !r.HasLocks() {
		return wants
	}
	personal := r.isPersonal(set)
	lockOn := func(want *state.Want) *Locked {
		return r.LockOn(&state.Claim{Resource: want.Resource, Path: want.Path, Key: want.Key, Personal: personal})
	}
	lockedAmong := func(wants []state.Want) (locked []state.Want) {
		for i := range wants {
			if lockOn(&wants[i]) != nil {
				locked = append(locked, wants[i])
			}
		}
		return locked
	}
	locked := lockedAmong(wants)
	for i := range wants {
		if want := &wants[i]; want.Resource.Kind() == schema.KindHost {
			if at := slices.IndexFunc(locked, func(own state.Want) bool { return r.supports(want, &own) }); at >= 0 {
				r.lockPart(&want.Claim, lockOn(&locked[at]), personal)
			}
		}
	}
	locked = append(lockedAmong(wants), lockedAmong(r.Wants)...)
	return slices.DeleteFunc(wants, func(setting state.Want) bool {
		if setting.Resource.Kind() != schema.KindSetting {
			return false
		}
		host, _ := r.w.Registry.Host(setting.Hosts[0])
		source := in.Resources[slices.IndexFunc(in.Resources, func(s *schema.Resource) bool {
			return s.ID() == setting.Resource
		})]
		isRefused := false
		for i := range locked {
			k := lockOn(&locked[i])
			if slices.Contains(locked[i].Hosts, host.Name) && scan.SwitchesOff(host, &setting, &locked[i]) {
				isRefused = true
				r.breach(k.Breach(source.Locate(setting.Key...), k.Undo("remove the setting"),
					"%s switches it off on %s", setting.Key, host.Name))
			}
		}
		return isRefused
	})
}

// supports reports whether a claim for a host itself may be what makes it act on another.
func (r *resolver) supports(support, want *state.Want) bool {
	switch {
	case len(sets.Among(support.Hosts, want.Hosts)) == 0:
		return false
	case support.Runs != nil:
		return strings.HasPrefix(want.Path, r.w.Root.Store+"/"+rulefile.Folder+"/")
	case support.Form == state.FormSection:
		return want.Form == state.FormSection
	}
	return true
}

// nameLockedLosses keeps lossy and accept from hiding what a host lacks of a locked resource.
func (r *resolver) nameLockedLosses() {
	for i := 0; i < len(r.Losses) && r.HasLocks(); i++ {
		loss := &r.Losses[i]
		if r.LockOn(&state.Claim{Resource: loss.Resource, Personal: true}) == nil {
			continue
		}
		loss.Accepted = false
		if r.Layers[0].Config.Lossy == schema.LossyAllow && loss.Code != adapters.LossAnswer {
			loss.Code = adapters.LossGuard
		}
	}
}

// refuseUnmanaged notes each entry of a layer's unmanaged that names a locked claim.
func (r *resolver) refuseUnmanaged(l *Layer) {
	all, entries := r.unmanaged, l.Config.Unmanaged
	if l.Personal {
		all = r.personalUnmanaged
	}
	if all.isEmpty() || !r.HasLocks() {
		return
	}
	each := sync.OnceValue(func() (lists []unmanagedList) {
		guard := disk.NewGuard(r.w.FS, r.w.Root)
		for i := range entries {
			lists = append(lists, newUnmanagedList(entries[i:i+1], guard))
		}
		return lists
	})
	seen := map[string]bool{}
	for i := range r.Wants {
		claim := r.Wants[i].Claim
		k := r.LockOn(&claim)
		if k == nil || l.Personal && !claim.Personal && !r.w.Root.User {
			continue
		}
		linked := state.Claim{Path: r.View.Real(claim.Path)}
		names := func(list unmanagedList) bool { return list.names(&claim) || list.names(&linked) }
		if !names(all) {
			continue
		}
		at := slices.IndexFunc(each(), names)
		subject := k.ID
		if claim.Plain { // a folder may have hundreds
			subject = schema.NewID(schema.KindFile, claim.Overlay)
		}
		if key := strconv.Itoa(at) + string(subject); at >= 0 && !seen[key] {
			seen[key] = true
			r.breach(k.Breach(l.Config.Locate("unmanaged", strconv.Itoa(at)), k.Undo("remove or narrow the entry"),
				"unmanaged %q gives up its claim on %s", entries[at], claim.Path))
		}
	}
}
