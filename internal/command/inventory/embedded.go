package inventory

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

const hooksField = "hooks"

// withholding are the values by which a field of [kind.GrantKeys] grants nothing.
var withholding = []string{"deny", "ask", "default", "plan", "read-only", "untrusted"}

// Carrier is a file of a skill, an agent or a command that a declared host loads.
type Carrier struct {
	ID      schema.ID `json:"id"`
	Path    string    `json:"path"`
	Hosts   []string  `json:"hosts"`
	Managed bool      `json:"managed"`
}

// EmbeddedHook is a handler in a carrier's own fields.
type EmbeddedHook struct {
	Carrier
	Hook
}

// ToolGrant is something that a carrier's own fields let an agent use, or do without asking.
type ToolGrant struct {
	Carrier
	Field string `json:"field"` // with dots, such as "allowed-tools" or "mcpServers.db.command"
	Grant string `json:"grant"` // such as "Bash(git *)"
}

type carried struct {
	Carrier
	fields   value.Map
	leadsOut bool // so nothing of it may be quoted
}

// findEmbedded reads the hosts' files, so that it sees hand edits, hosts' own blocks and unmanaged files alike.
func (s *Index) findEmbedded(applied disk.FS) (hooks []EmbeddedHook, grants []ToolGrant) {
	hooks, grants = []EmbeddedHook{}, []ToolGrant{}
	for _, c := range s.findCarriers(applied) {
		for _, field := range c.fields {
			switch {
			case !slices.Contains(kind.GrantKeys, field.Key):
			case field.Key == hooksField:
				for _, hook := range hooksIn(field.Value) {
					if c.leadsOut {
						hook = Hook{}
					}
					hooks = append(hooks, EmbeddedHook{c.Carrier, hook})
				}
			default:
				for _, grant := range grantsIn(value.Path{field.Key}, field.Value) {
					grant.Carrier = c.Carrier
					if c.leadsOut {
						grant.Field, grant.Grant = field.Key, ""
					}
					grants = append(grants, grant)
				}
			}
		}
	}
	return hooks, grants
}

// findCarriers returns each file once for all its hosts.
func (s *Index) findCarriers(applied disk.FS) []*carried {
	resolved, owners := s.Outcome.Resolved, map[string]schema.ID{}
	for id, forms := range s.resources { // a host may read a source where it lies
		for _, r := range forms {
			if name, ok := s.w.Root.Rel(r.Source.File); ok && !s.isForgotten(id) {
				owners[name] = id
			}
		}
	}
	for i := range resolved.Wants {
		if want := &resolved.Wants[i]; want.Form == state.FormFile && !resolved.IsUnmanaged(&want.Claim) {
			owners[s.view.Real(want.Path)] = want.Resource
		}
	}
	files, found := scan.Open(applied, s.w.Registry, s.w.Root), map[string]*carried{}
	files.Wide, files.Inner = true, true
	for _, name := range s.hosts() {
		host, _ := s.w.Registry.Host(name)
		for _, k := range schema.Kinds() {
			if shape := kind.Of(k).Shape; shape != kind.Tree && shape != kind.Page {
				continue
			}
			for _, listing := range scan.Kind(files, host, k) {
				for _, item := range listing.Items {
					if !mayLoad(host, item.Kind, item.Refused) {
						continue
					}
					file := s.view.Real(item.Path)
					if found[file] == nil {
						id := cmp.Or(owners[file], schema.NewID(item.Kind, item.Name))
						carrier := Carrier{ID: id, Path: file, Managed: owners[file] != ""}
						found[file] = &carried{carrier, item.Fields(), item.Place.LeadsOut(item.Location)}
					}
					found[file].Hosts = sets.Union(found[file].Hosts, []string{name})
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *carried) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Path, b.Path))
	})
}

// hooksIn returns the handlers in a map from events to groups. What has another shape still counts as a hook.
func hooksIn(v value.Value) []Hook {
	events, isMap := v.(value.Map)
	if !isMap {
		events = value.Map{{Value: v}}
	}
	var hooks []Hook
	for _, event := range events {
		for _, group := range itemsOf(event.Value) {
			handlers := hookgroup.Handlers(group)
			if handlers == nil {
				handlers = value.List{group}
			}
			for _, handler := range handlers {
				command := cmp.Or(scan.CommandOf(handler), pick.Text(handler))
				hooks = append(hooks, Hook{event.Key, pick.Text(pick.Map(group).Get("matcher")), audit.MaskText(command)})
			}
		}
	}
	return hooks
}

// grantsIn returns a grant for each tool of a list, and for each leaf of a map.
func grantsIn(key value.Path, v value.Value) []ToolGrant {
	var grants []ToolGrant
	for _, item := range itemsOf(audit.MaskValue(key[len(key)-1], v)) {
		if !claims.IsLeaf(item) {
			for _, field := range pick.Map(item) {
				grants = append(grants, grantsIn(append(slices.Clip(key), field.Key), field.Value)...)
			}
			continue
		}
		var names []string
		switch item := item.(type) {
		case value.Map: // an empty one
		case value.String:
			names = []string{string(item)}
			if len(key) == 1 {
				names = splitTools(string(item))
			}
		default:
			names = []string{string(value.JSON(item))}
		}
		for _, name := range sets.Without(names, withholding) {
			grants = append(grants, ToolGrant{Field: audit.MaskKey(key).String(), Grant: name})
		}
	}
	return grants
}

// splitTools splits at the commas and the spaces outside parentheses, since hosts take either.
func splitTools(list string) (tools []string) {
	for _, part := range frontmatter.SplitList(list) {
		depth := 0
		tools = append(tools, strings.FieldsFunc(part, func(r rune) bool {
			depth += strings.Count(string(r), "(") - strings.Count(string(r), ")")
			return depth <= 0 && r == ' '
		})...)
	}
	return tools
}

// itemsOf returns the items of a list, or else the value itself unless it is null.
func itemsOf(v value.Value) value.List {
	switch v := v.(type) {
	case value.List:
		return v
	case value.Null:
		return nil
	}
	return value.List{v}
}
