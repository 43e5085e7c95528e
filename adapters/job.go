package adapters

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

const linkedAgents = "a folder of agents that is linked to another host's"

// job renders one resource for all of its hosts.
type job struct {
	*renderer
	Resource *schema.Resource

	skill     *repairedSkill // made on first use
	copies    []*installed
	wants     []state.Want
	losses    []Loss
	sightings []sighting
}

// draft is a resource in one host's form.
type draft struct {
	*target
	place    Place  // the folder or shared file, or the exact place of an imported resource
	area     string // that folder or shared file, with links resolved
	imported bool

	as      schema.Kind   // what the host takes it for
	folder  string        // of files
	files   []schema.File // relative to folder
	wants   []state.Want  // all that is not among files
	losses  []string
	widens  []string // losses that let an agent do more than was meant
	refusal string   // why it cannot be installed at all
}

func (d *draft) lose(what string) {
	if !slices.Contains(d.losses, what) {
		d.losses = append(d.losses, what)
	}
}

// installed is a draft that was taken, with the hosts that it serves.
type installed struct {
	*draft
	hosts []string
}

func (j *job) render() error {
	kind := j.Resource.Kind
	if !slices.Contains(schema.Kinds(), kind) || kind == schema.KindMemory {
		kind = schema.KindRule // the nearest that has files
	}
	var folded []*target
	for _, t := range j.order[kind] {
		switch {
		case !j.isFor(t):
		case kind == schema.KindRule && !j.hasRuleFile(t):
			folded = append(folded, t)
		default:
			if err := j.renderFor(t, kind); err != nil {
				return err
			}
		}
	}
	for _, c := range j.copies {
		j.emit(c)
	}
	j.watch(kind)
	j.fold(folded)
	return nil
}

func (j *job) isFor(t *target) bool {
	r := j.Resource
	return slices.Contains(r.Hosts, t.Name) || r.Kind == schema.KindBlock && r.Hosts == nil
}

func (j *job) renderFor(t *target, kind schema.Kind) error {
	d := j.newDraft(t, kind)
	var err error
	switch {
	case d.place.Path == "":
		d.refusal = j.noPlace(t, kind)
	case kind == schema.KindSkill:
		err = j.draftSkill(d)
	case kind == schema.KindAgent:
		err = j.draftAgent(d)
	case kind == schema.KindCommand:
		err = j.draftCommand(d)
	case kind == schema.KindRule:
		err = j.draftRule(d)
	case kind == schema.KindServer:
		j.draftServer(d)
	case kind == schema.KindHook:
		err = j.draftHooks(d)
	}
	if err == nil {
		j.deliver(d, kind)
	}
	return err
}

func (j *job) newDraft(t *target, kind schema.Kind) *draft {
	s := t.spots[kind]
	d := &draft{target: t, place: s.Place, area: s.real, as: kind}
	if place, ok := j.Imported[j.Resource.ID()][t.Name]; ok {
		d.place, d.area, d.imported = place, j.view.real(place.Path), true
		if at := slices.IndexFunc(s.reads, func(area string) bool { return strings.HasPrefix(d.area, area+"/") }); at >= 0 {
			d.area = s.reads[at]
		}
	}
	return d
}

// deliver takes a draft, lets its host share an earlier copy, or leaves the resource out for that host.
func (j *job) deliver(d *draft, kind schema.Kind) {
	lender := j.lender(d, kind)
	if d.refusal == "" && lender == nil && j.Scope == schema.ScopeLocal && j.touchesShared(d) {
		d.refusal = "no private place for kind " + string(j.Resource.Kind)
	}
	switch {
	case d.refusal != "":
		j.report(d.Name, true, d.refusal)
		return
	case len(d.widens) > 0 && j.Lossy != schema.LossyAllow && !d.imported:
		j.report(d.Name, true, d.widens...)
		return
	case lender == nil:
		j.copies = append(j.copies, &installed{d, []string{d.Name}})
	case !j.share(lender, d, kind):
		return
	}
	j.report(d.Name, false, slices.Concat(d.widens, d.losses)...)
	if lender != nil {
		d.folder = lender.folder
	}
	j.keepManual(d)
}

func (j *job) report(host string, omitted bool, losses ...string) {
	for _, what := range losses {
		j.losses = append(j.losses, Loss{Resource: j.Resource.ID(), Host: host, What: what, Omitted: omitted})
	}
}

func (j *job) touchesShared(d *draft) bool {
	return slices.ContainsFunc(d.files, func(f schema.File) bool { return j.view.shared(path.Join(d.folder, f.Path)) }) ||
		slices.ContainsFunc(d.wants, func(w state.Want) bool { return j.view.shared(w.Path) })
}

// lender returns an earlier copy that lies in the draft's own place, or that serves its host as well.
func (j *job) lender(d *draft, kind schema.Kind) *installed {
	if d.refusal != "" {
		return nil
	}
	for _, c := range j.copies {
		if c.area == d.area && (!d.imported || !c.imported || j.view.real(c.place.Path) == j.view.real(d.place.Path)) {
			return c
		}
	}
	partlyDeaf, deaf := d.deafTo(j.Resource)
	if d.imported || j.Resource.HostFields[d.Name] != nil || deaf {
		return nil
	}
	for _, c := range j.copies {
		if slices.Contains(d.spots[kind].borrows, c.area) && j.worksFor(c, d) {
			if partlyDeaf { // in a second copy, the rest would fire twice
				d.lose("a matcher for MCP tools, in a hook that also matches other things")
			}
			return c
		}
	}
	return nil
}

// worksFor reports whether another host's copy does for the draft's host what the draft would.
func (j *job) worksFor(c *installed, d *draft) bool {
	switch r := j.Resource; {
	case r.HostFields[c.Name] != nil:
		return r.Kind == schema.KindHook || r.Kind == schema.KindRule // a second copy would act twice
	case r.Kind == schema.KindServer:
		// A host fills in references only in its own files.
		return sameContent(c.draft, d) && !pattern(reference).Match(value.JSON(d.wants[0].Value))
	case r.Kind == schema.KindAgent:
		return len(r.DisallowedTools) == 0 && !slices.ContainsFunc(d.Agents.Checked, func(f Field) bool {
			_, fits := f.translate(r.Fields.Get(f.Name))
			return !fits && r.Fields.Get(f.Name) != nil
		})
	case r.Kind == schema.KindCommand:
		return c.as == schema.KindSkill || !strings.Contains(r.Name, "/") && d.Skills.takesName(r)
	}
	return true
}

// share adds the draft's host to a copy. It fails if a link makes one file of two forms that cannot be one.
func (j *job) share(c *installed, d *draft, kind schema.Kind) bool {
	if c.area == d.area && !slices.Contains(d.spots[kind].borrows, c.area) && !sameContent(c.draft, d) {
		if kind == schema.KindAgent && !isPlainAgent(j.Resource) {
			// One host's fields can stop another from starting, so that neither form is safe.
			for _, host := range append(c.hosts, d.Name) {
				j.report(host, true, linkedAgents)
			}
			c.hosts, c.files = nil, nil
			return false
		}
		d.lose("its own form, in a place that it shares with " + c.Name)
	}
	if c.hosts == nil {
		j.report(d.Name, true, linkedAgents)
		return false
	}
	c.hosts = append(c.hosts, d.Name)
	return true
}

func sameContent(a, b *draft) bool {
	return slices.EqualFunc(a.files, b.files, func(x, y schema.File) bool { return bytes.Equal(x.Data, y.Data) }) &&
		slices.EqualFunc(a.wants, b.wants, func(x, y state.Want) bool { return value.Equal(x.Value, y.Value) })
}

func (j *job) emit(c *installed) {
	slices.Sort(c.hosts)
	j.wants = slices.Grow(j.wants, len(c.files)+len(c.wants))
	for _, file := range c.files {
		j.add(state.Want{Claim: state.Claim{Form: state.FormFile, Path: path.Join(c.folder, file.Path)}, File: file}, c.hosts)
	}
	for _, want := range c.wants {
		if want.Resource == "" {
			j.add(want, c.hosts)
		} else {
			j.wants = append(j.wants, want)
		}
	}
}

// add records a want as the resource's.
func (j *job) add(want state.Want, hosts []string) {
	want.Resource, want.Overlay, want.Hosts = j.Resource.ID(), j.Resource.Overlay, slices.Clone(hosts)
	j.wants = append(j.wants, want)
}
