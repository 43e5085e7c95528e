package importer

import (
	"cmp"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// takeInPlace makes a source of a copy that is none of another's. Only one of an id can be that.
func (d *draft) takeInPlace(f *found) *version {
	others := d.byID[f.id()]
	isExcluded := func(o *schema.Overlay) bool {
		return o != nil && slices.Contains(o.Exclude, declaration.Pattern(f.id()))
	}
	switch {
	case others != nil && d.isMeantBy(others[0], f):
		d.unused[f] = d.whyUnused(f, d.freeOwner(f, f.id()))
	case others != nil:
		d.differing = append(d.differing, f)
	case d.before.unsettled[f.id()]:
		d.unused[f] = d.whyUnused(f, "")
	case f.isIgnored:
		d.unused[f] = diag.Problem{
			Message: "is ignored by git, so a clone would lack it as a source", Mend: "commit it, then import again",
		}
	case d.fromRoot(f.way) == "":
		d.unused[f] = diag.Problem{Message: "lies outside the home", Mend: "import it without --in-place"}
	case isExcluded(d.declared(d.inPlace)):
		d.unused[f] = diag.Problem{
			Message: "is under exclude in the overlay " + d.inPlace, Mend: "delete it there, then import again",
		}
	default:
		// Its hosts come last, so that another copy for one of them is imported too, and follows the source.
		v := &version{Resource: f.Resource, overlay: d.inPlace, first: f}
		d.add(v)
		return v
	}
	return nil
}

// isMeantBy reports whether a copy says what a version does, whether or not it can be one of its copies.
func (d *draft) isMeantBy(v *version, f *found) bool {
	_, _, isSame := d.joinInPlace(v, f)
	return isSame
}

// joinInPlace returns a version as it must be to render a copy too, and the patch that makes it so:
// a source in place is never written.
func (d *draft) joinInPlace(v *version, f *found) (joined *schema.Resource, patch value.Map, ok bool) {
	if kind.Of(f.Kind).Shape == kind.Tree {
		patch, differs := d.compareSkills(v, f)
		r := *v.Resource
		r.Fields = slices.Concat(r.Fields, patch)
		return &r, patch, differs == ""
	}
	host, other := f.owners[0], f.Copy
	other.Data = readback.WithoutHeader(other.Data)
	if joined, ok = d.translators[host].Join(withoutHeader(v.Resource), other); ok {
		own := slices.DeleteFunc(slices.Clone(joined.HostFields[host]), func(field value.Field) bool {
			return value.Equal(field.Value, v.HostFields[host].Get(field.Key))
		})
		if len(own) > 0 {
			patch = value.Map{{Key: host, Value: own}}
		}
	}
	return joined, patch, ok
}

// withoutHeader returns a copy of a resource whose text lacks a generator's comment.
func withoutHeader(r *schema.Resource) *schema.Resource {
	plain := *r
	plain.Body = string(readback.WithoutHeader([]byte(r.Body)))
	return &plain
}

// compareSkills names the first part in which a copy of a skill means something else than a version.
// One of the two may lack a field that its hosts do not read; extra has those that the version lacks.
func (d *draft) compareSkills(v *version, f *found) (extra value.Map, differs string) {
	source, other := withoutHeader(v.Resource), withoutHeader(f.Resource)
	source.Files, other.Files = source.Files[1:], other.Files[1:]
	if differs = difference(source, other); differs != "" {
		return nil, differs
	}
	isRead := func(key string, by *found) bool {
		return by == nil || slices.ContainsFunc(sets.Among(by.readers, d.hosts), func(host string) bool {
			return d.translators[host].ReadsSkillField(key)
		})
	}
	for _, field := range slices.Concat(source.Fields, other.Fields) {
		switch ours, theirs := source.Fields.Get(field.Key), other.Fields.Get(field.Key); {
		case value.Equal(ours, theirs), theirs == nil && !isRead(field.Key, f):
		case field.Key == "name" && ours == nil && value.Equal(theirs, value.String(v.Name)):
		case ours == nil && field.Key != "name" && !isRead(field.Key, cmp.Or(v.first, d.sourceCopies[v.ID()])):
			extra = append(extra, field)
		default:
			return nil, "its field " + field.Key
		}
	}
	return extra, ""
}

// differences tells where and in what each differing copy departs from its source.
func (d *draft) differences() []Difference {
	var all []Difference
	for _, f := range d.differing {
		v := d.byID[f.id()][0]
		source := withoutHeader(v.Resource)
		if source.Description == "" { // a description that only one host has is one of its fields
			source.Description = f.Resource.Description
		}
		how := difference(source, withoutHeader(f.Resource))
		if kind.Of(f.Kind).Shape == kind.Tree {
			_, how = d.compareSkills(v, f)
		}
		all = append(all, Difference{
			ID: f.id(), Path: d.w.Display(f.location), Source: d.shownSource(v), Hosts: sets.Union(f.owners),
			In: cmp.Or(how, "its other fields"),
		})
	}
	slices.SortStableFunc(all, func(a, b Difference) int { return cmp.Compare(a.Path, b.Path) })
	return all
}
