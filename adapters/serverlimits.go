package adapters

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// A host's spelling of a limit is whichever of the known keys its table lists.

// keyAmong returns the first of keys that the host takes with that type, or "".
func (s Servers) keyAmong(t FieldType, keys ...string) string {
	for _, field := range s.Fields {
		if field.Type == t && slices.Contains(keys, field.Name) {
			return field.Name
		}
	}
	return ""
}

func (s Servers) lists(key string) bool {
	return slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Name == key })
}

func (s Servers) accepts(field value.Field) bool {
	return slices.ContainsFunc(s.Fields, func(f Field) bool {
		_, fits := f.translate(field.Value)
		return f.Name == field.Key && fits
	})
}

func (s Servers) hasSwitch() bool { return s.keyAmong(Flag, "enabled", "disabled") != "" }

func isOff(r *schema.Resource) bool { return kind.LimitsOf(r.Server.Extra).Off }

// staysUnwritten reports whether a server that is off gets no entry, since a host that reads the file has no switch
// in it. A switch in another file would not do: Claude Code, started in a subfolder, finds only the entry.
func (j *job) staysUnwritten(d *draft) bool {
	wouldStart := func(t *target) bool {
		reads := t == d.target || slices.Contains(t.resolved[schema.KindServer].reads, d.realPlace)
		return reads && !t.Servers.hasSwitch()
	}
	return !d.imported && isOff(j.Resource) && slices.ContainsFunc(j.targets, wouldStart)
}

// earlierEntry returns the copy that another host has in the draft's own file, or nil.
func (j *job) earlierEntry(d *draft) *installed {
	for _, c := range j.copies {
		if c.realPlace == d.realPlace {
			return c
		}
	}
	return nil
}

// keepsSpelling reports whether an imported entry may have keys that its host ignores. Translating those would
// change the file that was imported.
func (j *job) keepsSpelling(d *draft) bool {
	isReused := slices.Contains(d.resolved[schema.KindServer].reuses, d.realPlace)
	return d.imported && (d.Canonical || isReused || j.earlierEntry(d) != nil)
}

// spellLimits spells a server's limits in the host's way. It returns the rules that hold what its entry cannot.
func (j *job) spellLimits(d *draft, server *schema.Server) []state.Want {
	wanted, hosts := kind.LimitsOf(server.Extra), j.sharers(d, schema.KindServer)
	// Claude Code skips a remote server whose tools are names.
	refusesNames := server.URL != "" && slices.ContainsFunc(hosts, func(t *target) bool { return t.Canonical })
	if !j.keepsSpelling(d) {
		d.loseToolOptions(server.Extra)
		server.Extra = slices.DeleteFunc(slices.Clone(server.Extra), d.isForeignLimit)
		for _, t := range hosts {
			if t == d.target || d.Canonical {
				server.Extra = t.Servers.withLimits(server.Extra, wanted)
			}
		}
		if refusesNames && kind.IsToolFilter(server.Extra.Get("tools")) {
			server.Extra = server.Extra.Without("tools")
		}
	} else if pick.Map(server.Extra.Get("tools")) != nil { // it was added later, and would void a remote entry
		server.Extra = server.Extra.Without("tools")
	}
	held := kind.LimitsOf(slices.DeleteFunc(slices.Clone(server.Extra), func(f value.Field) bool {
		return !d.Servers.accepts(f)
	}))
	if wanted.Off && held.Off {
		return nil
	} else if wanted.Off {
		d.widenServer("the switch that turns it off")
	}
	cannotAllow := func(t *target) bool { return t.Servers.keyAmong(List, kind.AllowKeys...) == "" }
	if at := slices.IndexFunc(hosts[1:], cannotAllow); wanted.Allow != nil && at >= 0 && !cannotAllow(d.target) {
		if j.Lossy != schema.LossyAllow || held.Allow == nil {
			d.widenServer("its list of allowed tools, in an entry that " + hosts[1+at].Name + " reads too")
		}
	} else if wanted.Allow != nil && (held.Allow == nil || len(sets.Without(held.Allow, wanted.Allow)) > 0) {
		d.widenServer("its list of allowed tools")
	}
	open := sets.Without(wanted.Deny, held.Deny)
	if held.Allow != nil {
		open = sets.Among(open, held.Allow)
	}
	return j.denyByRule(d, open)
}

// loseToolOptions names what a map of tools has beside the two lists, such as a tool's approval_mode for Codex.
func (d *draft) loseToolOptions(fields value.Map) {
	if d.Servers.keyAmong(Table, "tools") != "" {
		return
	}
	for _, option := range pick.Map(fields.Get("tools")).Without("allow", "deny", "include", "exclude") {
		d.loseGuard(lostField("tools." + option.Key).what)
	}
}

// widenServer records a limit that does not hold. An imported entry stays all the same, so its loss says what to do.
func (d *draft) widenServer(what string) {
	if d.imported {
		d.loseGuard(what + ", in an imported entry (to have it written anew, exclude the server for one apply)")
		return
	}
	d.widens = append(d.widens, loss{LossField, what})
}

// isForeignLimit reports whether a field is a limit in a spelling that the host's entry must not have.
// The canonical host keeps those that it ignores.
func (d *draft) isForeignLimit(field value.Field) bool {
	_, isMap := field.Value.(value.Map)
	_, isFlag := kind.Flag(field.Value)
	switch {
	case !slices.Contains(kind.LimitKeys, field.Key), !isMap && !isFlag && !kind.IsToolFilter(field.Value):
		return false
	case d.Canonical:
		return isMap
	}
	return !d.Servers.accepts(field)
}

// withLimits adds to an entry's fields those limits for which the host has a key.
func (s Servers) withLimits(fields value.Map, l kind.ServerLimits) value.Map {
	if key := s.keyAmong(Flag, "enabled", "disabled"); l.Off && key != "" {
		fields = fields.With(key, value.Bool(key == "disabled"))
	}
	deny := slices.DeleteFunc(slices.Clone(l.Deny), isToolPattern)
	if s.keyAmong(Table, "tools") != "" {
		tools := pick.Map(fields.Get("tools")).Without("allow", "deny")
		// With both lists such a host obeys only the first, and it may take an empty one for no limit.
		if allow := sets.Without(l.Allow, deny); len(allow) > 0 {
			tools = tools.With("include", value.Strings(allow...))
		}
		if tools = withNames(tools, "exclude", deny); len(tools) == 0 {
			return fields.Without("tools")
		}
		return fields.With("tools", tools)
	}
	allowKey, denyKey := s.keyAmong(List, kind.AllowKeys...), s.keyAmong(List, kind.DenyKeys...)
	if l.Allow != nil && allowKey != "" {
		if denyKey == "" {
			l.Allow = sets.Without(l.Allow, deny)
		}
		fields = fields.With(allowKey, value.Strings(l.Allow...))
	}
	return withNames(fields, denyKey, deny)
}

// isToolPattern reports whether a name has a wildcard, which most hosts take as text, so that it withholds nothing.
func isToolPattern(tool string) bool { return strings.Contains(tool, "*") }

// withNames adds to the list under key the names that it lacks.
func withNames(fields value.Map, key string, names []string) value.Map {
	list, isList := fields.Get(key).(value.List)
	if isList {
		names = sets.Without(names, pick.Texts(list))
	}
	if key == "" || len(names) == 0 {
		return fields
	}
	return fields.With(key, slices.Concat(list, value.Strings(names...)))
}

// denyByRule withholds tools by the host's permission rules.
func (j *job) denyByRule(d *draft, tools []string) []state.Want {
	if len(tools) == 0 {
		return nil
	}
	rules := make([]string, len(tools))
	for i, tool := range tools {
		rules[i] = "mcp__" + kind.InToolName(j.Resource.Name) + "__" + kind.InToolName(tool)
	}
	var wants []state.Want
	isHeld := d.Servers.DeniesByRule && !d.imported && !slices.ContainsFunc(tools, isToolPattern)
	if isHeld {
		wants, isHeld = j.nativeDenials(d.target, rules)
	}
	if !isHeld {
		d.widenServer("its list of denied tools")
		return nil
	}
	for i := range wants {
		wants[i].Resource, wants[i].Overlay, wants[i].Hosts = j.Resource.ID(), j.Resource.Overlay, []string{d.Name}
	}
	return wants
}
