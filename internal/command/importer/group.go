package importer

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// version is one resource as it will be declared. Several may share an id, each with hosts of its own.
type version struct {
	*schema.Resource
	overlay string
	first   *found // the copy that a new one was made from; nil for one that was there before
	// copies has, by each host that gains it, what that host has of it. It is nil where that is ours already.
	copies map[string]*found
	// patch has the fields that its copies add to a source in place.
	patch value.Map
}

func (v *version) hosts() []string {
	hosts := slices.Clone(v.Hosts)
	for host := range v.copies {
		hosts = append(hosts, host)
	}
	return sets.Union(hosts)
}

// draft is one attempt at sorting the copies into resources.
type draft struct {
	*job
	versions []*version
	byID     map[schema.ID][]*version
	// lastHook has, by a hook's name, the highest number that has been put after it.
	lastHook map[string]int
	// hooks has the versions of hooks by what they run, since their names are made up.
	hooks map[string][]*version
	// importing lists where the resources live.
	importing []state.Claim
	claimed   map[*found]int // each copy's index there
	unused    map[*found]error
	differing []*found // the copies that mean something else than the one source in place
}

func (j *job) group() *draft {
	d := &draft{
		job: j, byID: map[schema.ID][]*version{}, lastHook: map[string]int{}, hooks: map[string][]*version{},
		claimed: map[*found]int{}, unused: map[*found]error{},
	}
	for _, r := range j.before.resources {
		d.add(&version{Resource: r, overlay: r.Overlay})
	}
	taken := map[*found]*version{}
	ordered := slices.SortedStableFunc(slices.Values(j.copies), j.compareCopies)
	for _, f := range ordered {
		taken[f] = d.take(f)
	}
	// A host that reads another's folder is served from there, unless it has a copy of its own.
	for _, f := range ordered {
		for _, host := range sets.Among(f.readers, j.hosts) {
			if v := taken[f]; v != nil && (d.lacksCopy(v, host) || !d.isUnrecorded(v) && !d.serves(v.ID(), host)) {
				d.give(v, host, f)
			}
		}
	}
	d.shareSources()
	d.shareManaged()
	d.settleModes()
	return d
}

// compareCopies puts first the copy that is the best source: the canonical host's, else one that says more.
// Before the folder that many hosts share, it puts those that fewer read.
func (j *job) compareCopies(a, b *found) int {
	rank := func(f *found) int {
		if slices.ContainsFunc(f.owners, j.isCanonical) {
			return 0
		}
		if f.Resource.Description != "" {
			return 1
		}
		return 2
	}
	return cmp.Or(
		cmp.Compare(j.sourceRank(a), j.sourceRank(b)),
		cmp.Compare(rank(a), rank(b)), cmp.Compare(len(a.readers), len(b.readers)),
	)
}

func (d *draft) add(v *version) {
	v.copies = map[string]*found{}
	d.versions, d.byID[v.ID()] = append(d.versions, v), append(d.byID[v.ID()], v)
	if len(v.Hooks) > 0 {
		d.hooks[readback.HookKey(v.Hooks[0])] = append(d.hooks[readback.HookKey(v.Hooks[0])], v)
	}
}

func (d *draft) serves(id schema.ID, host string) bool {
	return slices.ContainsFunc(d.byID[id], func(v *version) bool {
		_, gains := v.copies[host]
		return gains || slices.Contains(v.Hosts, host)
	})
}

func (d *draft) isUnrecorded(v *version) bool { return v.first == nil && d.unrecorded[v.ID()] }

// lacksCopy reports whether an unrecorded version is declared for a host, and has no copy of that host's yet.
func (d *draft) lacksCopy(v *version, host string) bool {
	return d.isUnrecorded(v) && slices.Contains(v.Hosts, host) && v.copies[host] == nil
}

// readopt gives an unrecorded version a copy that still means the same.
func (d *draft) readopt(v *version, f *found) bool {
	at := slices.IndexFunc(f.owners, func(host string) bool { return d.lacksCopy(v, host) })
	if at < 0 || !d.join(v, f) {
		return false
	}
	d.give(v, f.owners[at], f)
	return true
}

func (d *draft) give(v *version, host string, f *found) {
	v.copies[host] = f
	if d.isSource(v, f) {
		return
	}
	// A copy has one claim for all its hosts, as the renderer gives it.
	if at, isClaimed := d.claimed[f]; isClaimed {
		d.importing[at].Hosts = append(d.importing[at].Hosts, host)
		return
	}
	d.claimed[f], d.importing = len(d.importing), append(d.importing, f.claim(v.ID(), host))
}

// take finds or makes the version that a copy is one of, and gives it the copy for one of its owners.
func (d *draft) take(f *found) *version {
	candidates := d.byID[f.id()]
	if f.Kind == schema.KindHook {
		candidates = d.hooks[readback.HookKey(f.Resource.Hooks[0])]
	}
	for _, v := range candidates {
		if d.readopt(v, f) {
			return v
		}
	}
	for _, v := range candidates {
		if host := d.freeOwner(f, v.ID()); host != "" && d.join(v, f) {
			d.give(v, host, f)
			return v
		}
	}
	if d.options.InPlace && kind.Of(f.Kind).IsWholeFiles() {
		return d.takeInPlace(f)
	}
	r := *f.Resource
	if f.Kind == schema.KindHook {
		r.Name = d.freeHookName(r.Name)
	}
	host := d.freeOwner(f, r.ID())
	overlay, isFree := d.overlayFor(r.ID(), host)
	if host == "" || !isFree || d.before.unsettled[r.ID()] {
		d.unused[f] = d.whyUnused(f, host)
		return nil
	}
	v := &version{Resource: &r, overlay: overlay, first: f}
	d.add(v)
	d.give(v, host, f)
	return v
}

// freeOwner returns a host whose own a copy is, and that has no version of the id yet.
func (d *draft) freeOwner(f *found, id schema.ID) string {
	free := slices.DeleteFunc(sets.Among(f.owners, d.hosts), func(host string) bool { return d.serves(id, host) })
	// The host with the fewest other places to look in needs this one most.
	slices.SortStableFunc(free, func(a, b string) int {
		return cmp.Compare(d.placeCount(a, f.Kind), d.placeCount(b, f.Kind))
	})
	return cmp.Or(free...)
}

func (d *draft) placeCount(name string, kind schema.Kind) int {
	host, _ := d.w.Registry.Host(name)
	return len(host.Locations[kind].Reads)
}

func (d *draft) whyUnused(f *found, host string) error {
	switch {
	case d.unrecorded[f.id()]:
		return notApplied(f.id())
	case d.before.unsettled[f.id()]:
		return diag.Problem{
			Message: string(f.id()) + " is managed already, and is not in step",
			Mend:    "settle what `dotpack plan` shows, then import again",
		}
	case host != "" && d.options.InPlace && !kind.Of(f.Kind).IsWholeFiles() && d.byID[f.id()] != nil:
		return diag.Problem{
			Message: "differs from the " + string(f.id()) + " of " + strings.Join(d.byID[f.id()][0].hosts(), ", "),
			Mend:    "make the two equal or rename one, then import again",
		}
	case host == "":
		return diag.Problem{
			Message: "is a second " + string(f.id()) + " for " + strings.Join(f.owners, ", "),
			Mend:    "delete one of the two, or keep this one by hand",
		}
	}
	return diag.Problem{
		Message: "the overlays have a source for " + string(f.id()) + " that is not this one",
		Mend:    "rename one of the two, then import again",
	}
}

// join reports whether a version means the same as a copy, and gives it the host's fields that this takes.
// A source that exists is never rewritten, and only the overlays that imports fill gain hosts.
func (d *draft) join(v *version, f *found) bool {
	if v.first == nil && (d.before.unsettled[v.ID()] && !d.isUnrecorded(v) || !d.isOwnOverlay(v.overlay)) {
		return false
	}
	if v.overlay == d.inPlace {
		joined, patch, ok := d.joinInPlace(v, f)
		if ok {
			v.Resource, v.patch = joined, append(v.patch, patch...)
		}
		return ok
	}
	if kind.Of(f.Kind).Shape == kind.Tree {
		return sameFiles(v.Files, f.Resource.Files)
	}
	joined, ok := d.inModeOf(v, f)
	if ok && !callsBridgeFor(f, joined) {
		joined, ok = d.translators[f.owners[0]].Join(joined, f.Copy)
	}
	if !ok || v.first == nil && !reflect.DeepEqual(joined.HostFields, v.HostFields) {
		return false
	}
	v.Resource = joined
	return true
}

func (d *draft) freeHookName(base string) string {
	for {
		name := base
		d.lastHook[base]++
		if d.lastHook[base] > 1 {
			name += "-" + strconv.Itoa(d.lastHook[base])
		}
		id := schema.NewID(schema.KindHook, name)
		isKnown := d.byID[id] != nil || d.before.claims[id] != nil || d.before.isUnmanaged(&state.Claim{Resource: id})
		if _, isFree := d.overlayFor(id, ""); isFree && !isKnown {
			return name
		}
	}
}

// shareManaged gives a new host the resources that it already reads in another host's place.
func (d *draft) shareManaged() {
	added := sets.Without(d.hosts, d.before.hosts)
	for _, v := range d.versions {
		for _, claim := range d.before.claims[v.ID()] {
			if len(added) == 0 || claim.Overlay != v.overlay || v.first != nil || d.before.unsettled[v.ID()] {
				continue
			}
			for _, a := range d.areas {
				if a.kind == v.Kind && disk.PathWithin(a.path, claim.Path) {
					d.shareClaim(v, claim, sets.Among(a.readers, added))
				}
			}
		}
	}
}

func (d *draft) shareClaim(v *version, claim *state.Claim, hosts []string) {
	if v.Kind == schema.KindSkill && !strings.HasSuffix(claim.Path, "/"+v.Name+"/SKILL.md") {
		return
	}
	for _, host := range hosts {
		if d.serves(v.ID(), host) || d.withheld[hostPart{v.ID(), host}] {
			continue
		}
		v.copies[host] = nil
		if claim.Origin == state.Imported {
			shared := *claim
			shared.Hosts = []string{host}
			d.importing = append(d.importing, shared)
		}
	}
}
