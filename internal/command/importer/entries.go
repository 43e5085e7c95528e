package importer

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// splitGroups makes a copy of each part of a group of hooks that is, or is to be, a resource of its own.
func (j *job) splitGroups() {
	var copies []*found
	seen := map[claims.Address]bool{}
	for _, f := range j.copies {
		parts := j.partsOf(f)
		if parts == nil {
			seen[f.address()], copies = true, append(copies, f)
		}
		for _, part := range parts {
			own := *f
			own.Value, own.hash = part, digest.Value(part)
			if !seen[own.address()] {
				seen[own.address()], copies = true, append(copies, &own)
			}
		}
	}
	j.copies = copies
}

// partsOf returns the parts of a group that are declared, and each other handler alone, since an entry has one.
// It returns nil for what stays whole.
func (j *job) partsOf(f *found) (parts []value.Value) {
	isDeclared := func(hash string) bool {
		at := claims.At(f.Path, f.Key, hash)
		return j.before.recorded[at] != nil || j.before.desired.Resource(at) != ""
	}
	if f.Form != state.FormElement || hookgroup.Handlers(f.Value) == nil || isDeclared(f.hash) {
		return nil
	}
	rest := hookgroup.Foreign(f.Value, isDeclared)
	if rest != nil && (!j.options.InPlace || j.mayBeOverlaysGroup(f)) {
		return nil
	}
	for part := range hookgroup.Own(f.Value, isDeclared) {
		parts = append(parts, part)
	}
	return append(parts, hookgroup.Split(rest)...)
}

// mayBeOverlaysGroup reports whether a group starts as a source with several hooks does, such as one that a plain
// import made of it. Entries for its handlers would run them twice.
func (j *job) mayBeOverlaysGroup(f *found) bool {
	reading, err := j.translators[f.owners[0]].Read(f.Copy)
	return err == nil && slices.ContainsFunc(j.before.resources, func(r *schema.Resource) bool {
		return len(r.Hooks) > 1 && j.before.unsettled[r.ID()] &&
			readback.HookKey(r.Hooks[0]) == readback.HookKey(reading.Resource.Hooks[0])
	})
}

// checkEntries leaves the servers and hooks that an entry cannot say. A plain import leaves those that entries say.
func (j *job) checkEntries() {
	j.copies = slices.DeleteFunc(j.copies, func(f *found) bool {
		var err error
		switch isOverlaysGroup := len(f.Resource.Hooks) > 1 && f.Form == state.FormElement; {
		case !j.options.InPlace:
			err = j.checkNotDeclared(f.Resource)
		case kind.Of(f.Kind).Field != "" && !isOverlaysGroup:
			err = j.checkEntry(f.Resource, f.owners[0])
		}
		if err != nil {
			j.reject(f, err)
		}
		return err != nil
	})
}

// checkNotDeclared refuses a hook that an import in place made an entry of, and that a destroy took off the record.
func (j *job) checkNotDeclared(r *schema.Resource) error {
	if j.declared(j.inPlace) == nil {
		return nil
	}
	for _, entry := range j.before.config.Inline {
		isEntry := func(hook schema.Hook) bool { return readback.HookKey(hook) == readback.HookKey(entry.Hooks[0]) }
		if entry.Hooks != nil && j.before.claims[entry.ID()] == nil && slices.ContainsFunc(r.Hooks, isEntry) {
			return diag.Problem{
				Message: string(entry.ID()) + " is declared already",
				Mend:    "`dotpack import --in-place` takes it over again",
			}
		}
	}
	return nil
}

func (j *job) checkEntry(r *schema.Resource, host string) error {
	const fix = "keep it by hand, or copy it into an overlay with `dotpack import`"
	if len(r.Hooks) > 1 {
		return diag.Problem{Message: "holds several hooks, where an entry of the declaration has one", Mend: fix}
	}
	if len(r.Hooks) == 1 && r.Hooks[0].Extra.Get("type") != nil {
		form := pick.Text(r.Hooks[0].Extra.Get("type"))
		return diag.Problem{Message: "a hook of the type " + form + " cannot be an entry of the declaration", Mend: fix}
	}
	isLimit := func(field value.Field) bool { return slices.Contains(kind.LimitKeys, field.Key) }
	at := slices.IndexFunc(r.HostFields[host], isLimit)
	if at >= 0 && j.isCanonical(host) && r.Server != nil && slices.ContainsFunc(r.Server.Extra, isLimit) {
		return diag.Problem{
			Message: "has " + r.HostFields[host][at].Key + ", which " + host + " ignores and an entry would respell",
			Mend:    "keep it by hand, or remove that field and import again",
		}
	}
	alone := schema.Text{File: "entry.cue", Data: declaration.Starter([]string{host})}
	e := declaration.NewEditor(schema.Declaration{Files: []schema.Text{alone}})
	if err := e.AddEntries([]declaration.Edit{entryOf(r)}); err != nil {
		return diag.Problem{Message: "cannot be an entry of the declaration: " + diag.All(err)[0].Message, Mend: fix}
	}
	return nil
}

func entryOf(r *schema.Resource) declaration.Edit {
	return declaration.Edit{Section: kind.Of(r.Kind).Field, Name: r.Name, After: entryFields(r)}
}

// declareEntries writes the new servers and hooks of an import in place, which are the versions without an overlay.
func (d *draft) declareEntries(e *declaration.Editor) error {
	var entries []declaration.Edit
	for _, v := range d.versions {
		if v.overlay != "" || v.first == nil {
			continue
		}
		entry := entryOf(v.Resource)
		if hosts := v.hosts(); len(hosts) < len(d.hosts) {
			entry.After = entry.After.With("hosts", value.Strings(hosts...))
		}
		entries = append(entries, entry)
	}
	if entries == nil {
		return nil
	}
	slices.SortStableFunc(entries, func(a, b declaration.Edit) int { return cmp.Compare(b.Section, a.Section) })
	return e.AddEntries(entries)
}

// entryFields returns a server, or the first of a resource's hooks, as an entry has it. It leaves out hosts.
func entryFields(r *schema.Resource) value.Map {
	if r.Server != nil {
		fields := resource.ServerEntry(r).Without("type")
		if r.Server.Transport == schema.SSE {
			fields = slices.Insert(fields, 1, pick.TextField("transport", string(schema.SSE)))
		}
		return fields
	}
	hook := r.Hooks[0]
	fields := value.Map{
		pick.TextField("event", hook.Event), pick.TextField("matcher", hook.Matcher),
		pick.TextField("if", hook.Condition()), pick.TextField("command", hook.Command),
	}
	if hook.Timeout > 0 {
		fields = fields.With("timeout", value.Number(strconv.FormatFloat(hook.Timeout, 'f', -1, 64)))
	}
	fields = append(fields, pick.TextField("bridge", string(hook.Bridge)))
	for _, host := range slices.Sorted(maps.Keys(r.HostFields)) {
		fields = fields.With(host, r.HostFields[host])
	}
	return slices.DeleteFunc(fields, func(f value.Field) bool { return f.Value == value.String("") })
}
