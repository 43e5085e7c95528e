package capture

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/pick"
	"github.com/dotpack/dotpack/internal/reverse"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// readServer is read without the fields that others added for one host, such as its saved approvals. Those stay theirs.
func (c *capturing) readServer(e *edit, want *state.Want) (before, after *schema.Resource, err error) {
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

func (d *draft) server(e *edit, r *schema.Resource) error {
	before, after, err := d.readServer(e, e.want)
	if err == nil {
		err = newSecret(before, after)
	}
	if err != nil {
		return err
	}
	carryAll := func(entry value.Map) value.Map {
		return carryFields(reverse.ServerEntry(before), reverse.ServerEntry(after), entry, d.hostOf(e.claim).Name, carryPlain)
	}
	if r.Overlay == "" {
		old := reverse.ServerEntry(r)
		return d.editDeclared(r, "mcp", asDeclared(old), asDeclared(carryAll(old)))
	}
	return d.editDocument(r.Source.File, func(document value.Map) (value.Map, error) {
		at := serverPath(document, r.Name)
		entry := pick.Map(document.At(at))
		if words, isList := entry.Get("command").(value.List); isList && len(words) > 0 {
			args, _ := entry.Get("args").(value.List)
			entry = entry.With("command", words[0]).With("args", slices.Concat(words[1:], args))
		}
		return setAt(document, at, carryAll(entry)), nil
	})
}

// asDeclared spells a server's transport as the declaration does, which needs it only where the rest does not tell.
func asDeclared(entry value.Map) value.Map {
	if pick.Text(entry.Get("type")) == string(schema.SSE) {
		entry = entry.With("transport", entry.Get("type"))
	}
	return entry.Without("type")
}

// serverPath finds a server in a source, where its name has no prefix. It is empty for a file that is one server.
func serverPath(document value.Map, name string) value.Path {
	var found value.Path
	for _, wrapper := range []value.Path{{"mcpServers"}, {"servers"}, {}} {
		for _, field := range pick.Map(document.At(wrapper)) {
			isServer := slices.ContainsFunc([]string{"command", "url", "httpUrl", "serverUrl"}, func(key string) bool { return pick.Map(field.Value).Get(key) != nil })
			if isServer && strings.HasSuffix(name, field.Key) && (found == nil || len(field.Key) > len(found[len(found)-1])) {
				found = append(slices.Clip(wrapper), field.Key)
			}
		}
	}
	return found
}
