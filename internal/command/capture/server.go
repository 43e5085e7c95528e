package capture

import (
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// readServer is [captureRun.read] without the fields that others added for one host, such as its saved approvals.
func (c *captureRun) readServer(e *edit, want *state.Want) (before, after *schema.Resource, err error) {
	if before, after, err = c.read(e, want); err != nil {
		return nil, nil, err
	}
	only := func(fields, known value.Map) value.Map {
		return slices.DeleteFunc(slices.Clone(fields), func(field value.Field) bool { return known.Get(field.Key) == nil })
	}
	after.Server.Extra = only(after.Server.Extra, before.Server.Extra)
	for host, fields := range after.HostFields {
		if after.HostFields[host] = only(fields, before.HostFields[host]); len(after.HostFields[host]) == 0 {
			delete(after.HostFields, host)
		}
	}
	return before, after, nil
}

// sameServer reports whether a desired entry means what an edited one does, in every field of ours.
func (c *captureRun) sameServer(e *edit, want *state.Want) (bool, error) {
	before, after, err := c.readServer(e, want)
	return err == nil && value.Equal(resource.ServerEntry(before), resource.ServerEntry(after)), err
}

// serverHasGrown reports whether someone added arguments, variables or headers to a server whose source is unchanged.
func (f *finder) serverHasGrown(claim *state.Claim, found value.Value) bool {
	if claim.Resource.Kind() != schema.KindServer || digest.Value(found) == claim.Hash {
		return false
	}
	wants := f.wantsAt(f.wants, claim).all
	if len(wants) == 0 || claims.Hash(wants[0]) != claims.RenderedHash(claim) {
		return false
	}
	isSame, err := f.sameServer(&edit{claim: claim, want: wants[0], value: found}, wants[0])
	return err == nil && !isSame
}

func (d *draft) server(e *edit, r *schema.Resource) error {
	if r.Kind != schema.KindServer {
		return errUnsupportedKind
	}
	before, after, err := d.readServer(e, e.want)
	if err == nil {
		err = newSecret(before, after)
	}
	if err != nil {
		return err
	}
	host := d.hostOf(e.claim).Name
	carryAll := func(entry value.Map) value.Map {
		was, now := resource.ServerEntry(before), resource.ServerEntry(after)
		if isRespelled(was, entry, host) {
			entry = carryLimits(kind.LimitsOf(was), kind.LimitsOf(now), entry)
			was, now = was.Without(kind.LimitKeys...), now.Without(kind.LimitKeys...)
		}
		return carryFields(was, now, entry, host, carryPlain)
	}
	if r.Overlay == "" {
		old := resource.ServerEntry(r)
		d.editEntry(r, kind.Of(r.Kind).Field, asDeclared(old), asDeclared(carryAll(old)))
		return nil
	}
	servers, err := d.serverFile(r.Source.File)
	if err != nil {
		return err
	}
	written := pick.Map(servers.find(r.Name).Value)
	entry := written
	if words, isList := entry.Get("command").(value.List); isList && len(words) > 0 {
		args, _ := entry.Get("args").(value.List)
		entry = entry.With("command", words[0]).With("args", slices.Concat(words[1:], args))
	}
	d.editEntry(r, "", written, carryAll(entry))
	return nil
}

// isRespelled reports whether a host's entry has a limit in another way than its source does.
func isRespelled(rendered, source value.Map, host string) bool {
	return slices.ContainsFunc(kind.LimitKeys, func(key string) bool {
		v := rendered.Get(key)
		return v != nil && !value.Equal(v, source.Get(key)) && pick.Map(source.Get(host)).Get(key) == nil
	})
}

// carryLimits makes in source the change of a server's limits, and then spells them as a declaration does.
func carryLimits(before, after kind.ServerLimits, source value.Map) value.Map {
	if value.Equal(before.Fields(), after.Fields()) {
		return source
	}
	l := kind.LimitsOf(source)
	l.Off, l.Allow = after.Off, after.Allow
	l.Deny = sets.Without(l.Deny, sets.Without(before.Deny, after.Deny))
	l.Deny = sets.Unique(append(l.Deny, sets.Without(after.Deny, before.Deny)...))
	source = source.Without(kind.LimitKeys...)
	return append(source, l.Fields()...)
}

// asDeclared spells a server's transport as the declaration does, which needs it only where the rest does not tell.
func asDeclared(entry value.Map) value.Map {
	if pick.Text(entry.Get("type")) == string(schema.SSE) {
		entry = entry.With("transport", entry.Get("type"))
	}
	return entry.Without("type")
}

// serverFile is a source of servers, whose entries can be changed in place.
type serverFile struct {
	root   value.Field
	byName map[string]*value.Field
}

func (c *captureRun) serverFile(location string) (*serverFile, error) {
	if c.serverFiles[location] == nil {
		format, err := formatOf(location)
		if err != nil {
			return nil, err
		}
		data, err := disk.ReadFile(c.w.FS, location)
		if err != nil {
			return nil, err
		}
		document, err := format.Decode(data)
		if err != nil {
			return nil, diag.InFile(location, err)
		}
		c.serverFiles[location] = newServerFile(document)
	}
	return c.serverFiles[location], nil
}

func newServerFile(document value.Map) *serverFile {
	s := &serverFile{value.Field{Value: document}, map[string]*value.Field{}}
	var groups []value.Map
	for _, wrapper := range kind.Spellings("mcpServers") {
		groups = append(groups, pick.Map(document.Get(wrapper)))
	}
	serverKeys := append(kind.Spellings("url"), "command")
	for _, fields := range append(groups, document) {
		for i, field := range fields {
			has := func(key string) bool { return pick.Map(field.Value).Get(key) != nil }
			if slices.ContainsFunc(serverKeys, has) && s.byName[field.Key] == nil {
				s.byName[field.Key] = &fields[i]
			}
		}
	}
	return s
}

// find returns a server's entry, whose key lacks any prefix that name has. A file that is one server is its entry.
func (s *serverFile) find(name string) *value.Field {
	for start := range name {
		if entry := s.byName[name[start:]]; entry != nil {
			return entry
		}
	}
	return &s.root
}
