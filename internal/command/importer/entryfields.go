package importer

import (
	"maps"
	"slices"
	"strconv"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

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
