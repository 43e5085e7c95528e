package adapters

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// job renders one resource for all of its hosts.
type job struct {
	*renderer
	Resource *schema.Resource
	codec    *codec

	skill    *repairedSkill // made on first use
	copies   []*installed
	wants    []state.Want
	losses   []Loss
	overlaps []overlap
	ownSteps []Step // beside those of the hosts' tables
	// What the warnings about skills need, once the copies have been freed.
	deviations []kind.Deviation
	catalog    []catalogEntry
	// droppedBy are the hosts that would drop any copy of it, whoever that is for.
	droppedBy []string
	// awaiting are the hosts of a memory in place. Which of them need a copy depends on the other resources.
	awaiting []*target

	// The hosts on which it calls the bridge, and those on which it is a guard that no bridge field covers.
	bridgedOn, unbridgedOn []string
	ruleHooks              []ruleHookRequest
}

// installed is a draft that was taken, with the hosts that it serves.
type installed struct {
	*draft
	hosts []string
}

func (j *job) render() error {
	kind := cmp.Or(j.codec.location, j.Resource.Kind)
	var inMemory []*target
	for _, t := range j.order[kind] {
		if !j.isFor(t) {
			continue
		}
		if j.codec.sections != nil && !j.hasRuleFile(t) {
			inMemory = append(inMemory, t)
		} else if err := j.renderFor(t, kind); err != nil {
			return err
		}
	}
	count := len(j.wants)
	for _, c := range j.copies {
		count += len(c.files) + len(c.wants)
	}
	j.wants = append(make([]state.Want, 0, count), j.wants...) // they are large, so no room is left over
	for _, c := range j.copies {
		j.emit(c)
	}
	j.findOverlaps(kind, inMemory)
	j.noteSkills()
	if j.Resource.Kind == schema.KindMemory && j.InPlace[j.Resource.ID()] != "" {
		j.awaiting = inMemory
		return nil
	}
	j.addToBlocks(inMemory)
	return j.checkComplete()
}

// isFor reports whether a target gets the resource. The block's base is for every host, unless it names some.
func (j *job) isFor(t *target) bool {
	r := j.Resource
	return slices.Contains(r.Hosts, t.Name) || r.Kind == schema.KindBlock && r.Hosts == nil
}

// checkComplete fails unless each of the resource's hosts got a want, or a loss that says why not.
// The exceptions are the codecs' isOptional: always-on text that is empty, and the base of the managed block.
func (j *job) checkComplete() error {
	id := j.Resource.ID()
	for _, t := range j.targets {
		isWanted := func(w state.Want) bool { return w.Resource == id && slices.Contains(w.Hosts, t.Name) }
		isOmitted := func(l Loss) bool { return l.Omitted && l.Host == t.Name }
		switch {
		case !j.isFor(t), slices.ContainsFunc(j.wants, isWanted), slices.ContainsFunc(j.losses, isOmitted):
		case j.codec.isOptional != nil && j.codec.isOptional(j):
		default:
			return internalError(j.Resource, "%s was neither rendered for %s nor reported as lost", id, t.Name)
		}
	}
	return nil
}

func internalError(r *schema.Resource, format string, args ...any) error {
	return diag.Problem{
		Position: r.Source,
		Message:  "internal error: " + fmt.Sprintf(format, args...),
		Mend:     "report this as a bug in dotpack, and exclude the resource meanwhile",
		Resource: string(r.ID()),
	}
}

func (j *job) renderFor(t *target, kind schema.Kind) error {
	d := j.newDraft(t, kind)
	if d.place.Path == "" && !j.codec.needsNoPlace {
		d.refuse(LossPlace, j.noPlace(t, kind))
	} else if err := j.codec.render(j, d); err != nil {
		return err
	}
	j.deliver(d, kind)
	return nil
}

func (j *job) newDraft(t *target, kind schema.Kind) *draft {
	at := t.resolved[kind]
	d := &draft{target: t, place: at.Place, realPlace: at.real, storedAs: kind}
	if place, ok := j.importedPlace(t); ok {
		d.place, d.realPlace, d.imported = place, j.view.real(place.Path), true
		holds := func(folder string) bool { return strings.HasPrefix(d.realPlace, folder+"/") }
		if i := slices.IndexFunc(at.reads, holds); i >= 0 {
			d.realPlace = at.reads[i]
		}
	}
	return d
}

// deliver takes a draft, lets its host share an earlier copy, or leaves the resource out for that host.
func (j *job) deliver(d *draft, kind schema.Kind) {
	shared := j.reusableCopy(d, kind)
	if !d.isRefused() && shared == nil && j.Scope == schema.ScopeLocal && j.touchesShared(d) {
		d.refuse(LossPlace, noPrivatePlace(j.Resource.Kind))
	}
	switch {
	case d.isRefused():
		j.omit(d.Name, d.refusal)
		return
	case j.widensTooMuch(d):
		j.omit(d.Name, d.widens...)
		return
	case shared == nil:
		j.copies = append(j.copies, &installed{d, []string{d.Name}})
	case !j.share(shared, d, kind):
		return
	}
	j.report(d.Name, slices.Concat(d.widens, d.losses)...)
	if shared != nil {
		d.folder = shared.folder
	}
	j.keepManual(d)
	j.listSkills(d)
	if d.callsBridge && shared == nil {
		j.bridgedOn = append(j.bridgedOn, d.Name)
	}
	if d.mayFailOpen {
		j.unbridgedOn = append(j.unbridgedOn, d.Name)
	}
}

// widensTooMuch reports whether a draft is left out because it would let an agent do more than was meant.
func (j *job) widensTooMuch(d *draft) bool {
	return len(d.widens) > 0 && j.Lossy != schema.LossyAllow && !d.imported
}

// report records what a host loses of a resource that it still gets.
func (j *job) report(host string, losses ...loss) {
	for _, l := range losses {
		j.losses = append(j.losses, Loss{Resource: j.Resource.ID(), Host: host, Code: l.code, What: l.what})
	}
}

// omit records why a host does not get the resource.
func (j *job) omit(host string, losses ...loss) {
	for _, l := range losses {
		j.report(host, l)
		j.losses[len(j.losses)-1].Omitted = true
	}
}

func (j *job) touchesShared(d *draft) bool {
	isSharedFile := func(f schema.File) bool { return j.view.shared(path.Join(d.folder, f.Path)) }
	isSharedWant := func(w state.Want) bool { return j.view.shared(w.Path) }
	return slices.ContainsFunc(d.files, isSharedFile) || slices.ContainsFunc(d.wants, isSharedWant)
}

// reusableCopy returns an earlier copy that lies in the draft's own place, or that serves its host as well.
func (j *job) reusableCopy(d *draft, kind schema.Kind) *installed {
	if d.isRefused() {
		return nil
	}
	for _, c := range j.copies {
		if c.realPlace != d.realPlace {
			continue
		}
		// Two imported copies may be different files of one folder.
		if !d.imported || !c.imported || j.view.real(c.place.Path) == j.view.real(d.place.Path) {
			return c
		}
	}
	if d.imported || j.hasHostFields(d) {
		return nil
	}
	for _, c := range j.copies {
		if slices.Contains(d.resolved[kind].reuses, c.realPlace) && j.codec.canShare(j, c, d) {
			return c
		}
	}
	return nil
}

// sharers returns the resource's hosts whose place for the kind is the draft's, with the draft's own first.
func (j *job) sharers(d *draft, kind schema.Kind) []*target {
	hosts := []*target{d.target}
	for _, t := range j.targets {
		if t != d.target && !d.imported && j.isFor(t) && t.resolved[kind].real == d.realPlace {
			hosts = append(hosts, t)
		}
	}
	return hosts
}

// hasHostFields reports whether the resource has fields for the draft's host alone.
func (j *job) hasHostFields(d *draft) bool { return j.Resource.HostFields[d.Name] != nil }

// isPortable reports whether a copy has no fields that are meant for its own host alone.
func (j *job) isPortable(c *installed, _ *draft) bool { return !j.hasHostFields(c.draft) }

// share adds the draft's host to a copy. It fails if a link makes one file of two forms that cannot be one.
func (j *job) share(c *installed, d *draft, kind schema.Kind) bool {
	if d.imported && j.isSource(d.place) { // the host reads it as it stands
		c.hosts = append(c.hosts, d.Name)
		return true
	}
	isLinked := c.realPlace == d.realPlace && !slices.Contains(d.resolved[kind].reuses, c.realPlace)
	servesBoth := c.Locations[kind].Primary && c.place.Path == d.place.Path
	for _, field := range j.Resource.HostFields[d.Name] {
		other := j.Resource.HostFields[c.Name].Get(field.Key)
		if servesBoth && other != nil && !value.Equal(other, field.Value) {
			d.lose(LossField, "its own "+field.Key+", in a file that it shares with "+c.Name)
		}
	}
	if isLinked && !servesBoth && !sameContent(c.draft, d) {
		if d.linkRefusal == "" {
			d.lose(LossPlace, "its own form, in a place that it shares with "+c.Name)
		} else {
			for _, host := range c.hosts {
				j.omit(host, loss{LossPlace, d.linkRefusal})
			}
			c.hosts, c.files = nil, nil
		}
	}
	if c.hosts == nil {
		j.omit(d.Name, loss{LossPlace, d.linkRefusal})
		return false
	}
	if len(d.runs) > len(c.runs) && sameContent(c.draft, d) { // it runs more of the same file
		c.runs = d.runs
	}
	c.hosts = append(c.hosts, d.Name)
	return true
}

// isSource reports whether the resource's own source lies at a place, as one of an overlay in place may.
func (j *job) isSource(place Place) bool {
	source := j.InPlace[j.Resource.ID()]
	return source != "" && j.view.real(place.Path) == j.view.real(source)
}

func sameContent(a, b *draft) bool {
	return slices.EqualFunc(a.files, b.files, func(x, y schema.File) bool { return bytes.Equal(x.Data, y.Data) }) &&
		slices.EqualFunc(a.wants, b.wants, func(x, y state.Want) bool { return value.Equal(x.Value, y.Value) })
}

// emit turns a copy into wants. One that has an owner already only supports the host, and stays that owner's.
func (j *job) emit(c *installed) {
	slices.Sort(c.hosts)
	for _, file := range c.files {
		j.addFile(path.Join(c.folder, file.Path), file, c.hosts)
		if file.Path == c.page {
			j.wants[len(j.wants)-1].Runs = c.runs
		}
	}
	for _, want := range c.wants {
		if want.Resource == "" {
			j.add(want, c.hosts)
		} else {
			j.wants = append(j.wants, want)
		}
	}
	if c.pointsAtStore && c.hosts != nil {
		j.storeRule(c.hosts)
	}
}

// add records a want as the resource's.
func (j *job) add(want state.Want, hosts []string) {
	want.Resource, want.Overlay, want.Hosts = j.Resource.ID(), j.Resource.Overlay, slices.Clone(hosts)
	j.wants = append(j.wants, want)
}

func (j *job) addFile(name string, file schema.File, hosts []string) {
	j.add(state.Want{Claim: state.Claim{Form: state.FormFile, Path: name}, File: file}, hosts)
}
