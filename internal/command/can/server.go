package can

import (
	"slices"

	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// isWithheld reports whether the call is of a server that is off, or of a tool that the server's entry leaves out.
func (h *hostQuestion) isWithheld() bool {
	server, tool, isServed := permission.Rule{Tool: h.call.Tool}.Server()
	if !isServed {
		return false
	}
	entries := slices.DeleteFunc(scan.Loaded(h.files, h.host, schema.KindServer), func(item *scan.Item) bool {
		return kind.InToolName(item.Name) != server
	})
	if len(entries) == 0 {
		h.note("dotpack finds no server called %s for %s", server, h.host.Title)
		return false
	}
	entry := entries[0].Fields()
	if h.host.Checks.Reading[schema.KindServer].Merges {
		entry = scan.Merge(h.host, entries).Entry
	}
	limits := kind.LimitsOf(slices.DeleteFunc(slices.Clone(entry), func(f value.Field) bool { return !h.obeys(f) }))
	isTool := func(name string) bool { return kind.InToolName(name) == tool }
	switch {
	case limits.Off || entries[0].Off:
		h.note("the server %s is switched off", server)
	case slices.ContainsFunc(limits.Deny, isTool) || limits.Allow != nil && !slices.ContainsFunc(limits.Allow, isTool):
		h.note("the server's entry withholds the tool")
	default:
		return false
	}
	h.Rule, h.File = h.call.Tool, h.w.Display(entries[0].Location)
	h.addSteps(scan.Subject{Item: &scan.Item{Kind: schema.KindSetting, Place: entries[0].Place}})
	return true
}

// obeys reports whether the host takes a field of a server's entry.
func (h *hostQuestion) obeys(field value.Field) bool {
	for _, known := range h.host.Servers.Fields {
		if known.Name == field.Key && known.Fits(field.Value) {
			return true
		}
	}
	return false
}
