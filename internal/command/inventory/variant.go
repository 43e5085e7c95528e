package inventory

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// variants returns the forms of an id. A host whose own block changes something that a variant shows, as
// `claude-code: {model: opus}` does, has one to itself, so that a policy sees what that host really gets.
func (s *Index) variants(id schema.ID) []Variant {
	var variants, own []Variant
	for _, r := range s.resources[id] {
		var common []string
		for _, name := range r.Hosts {
			if v, differs := s.variantOn(r, name); differs {
				own = append(own, v)
			} else {
				common = append(common, name)
			}
		}
		if len(common) > 0 {
			variants = append(variants, s.describe(r, common))
		}
	}
	return append(variants, own...)
}

// variantOn returns a resource with one host's block applied, and whether that changes anything that shows.
func (s *Index) variantOn(r declared, name string) (Variant, bool) {
	fields := r.HostFields[name]
	isSection := func(want *state.Want) bool {
		return want.Form == state.FormSection && slices.Contains(want.Hosts, name)
	}
	if fields == nil || slices.ContainsFunc(s.wants()[r.ID()], isSection) { // a section of memory has no fields
		return Variant{}, false
	}
	host, _ := s.w.Registry.Host(name)
	common := s.describe(r, []string{name})
	b := hostBlock{Variant: common, host: host.In(s.w.Scope), fields: fields}
	switch shape := kind.Of(r.Kind).Shape; {
	case shape == kind.Page, shape == kind.Tree:
		b.applyToPage(func() []string { return s.toolsOn(r.ID(), host, fields.Get("tools")) })
	case r.Server != nil:
		b.applyToServer()
	case r.Hooks != nil:
		b.applyToHooks()
	}
	return b.Variant, !reflect.DeepEqual(b.unordered(), common.unordered())
}

// unordered returns the variant with the lists sorted whose order means nothing.
func (v Variant) unordered() Variant {
	v.Tools, v.Globs = sets.Union(v.Tools), sets.Union(v.Globs)
	return v
}

// hostBlock applies the fields that a source has under a host's name, which are in that host's spelling.
type hostBlock struct {
	Variant
	host   *adapters.Host
	fields value.Map
}

func (b *hostBlock) has(key string) bool { return key != "" && b.fields.Get(key) != nil }

func (b *hostBlock) applyToPage(tools func() []string) {
	modelKey := "model"
	for _, field := range b.host.Format(b.Kind).Fields {
		if field.Name == "model" {
			modelKey = cmp.Or(field.Native, field.Name)
		}
	}
	if b.has(modelKey) {
		b.Model = pick.Text(b.fields.Get(modelKey))
	}
	if b.has("description") {
		b.Description = audit.MaskText(pick.Text(b.fields.Get("description")))
	}
	if b.Kind == schema.KindAgent && b.has("tools") {
		b.Tools = tools()
	}
	if b.Kind == schema.KindRule {
		table := b.host.Rules
		decides := func(f value.Field) bool { return value.Equal(b.fields.Get(f.Key), f.Value) }
		if b.has(table.GlobKey) || slices.ContainsFunc(table.Always, decides) {
			globs, activation := table.Scope(b.fields)
			b.Globs, b.Activation = orEmpty(globs), activation
		}
	}
}

func (b *hostBlock) applyToServer() {
	launch := launchIn(b.host, b.fields)
	b.Command, b.URL = cmp.Or(launch.Command, b.Command), cmp.Or(launch.URL, b.URL)
	// Where a host has no key for arguments, they follow the command in one list.
	if stdio := b.host.Servers.Stdio; stdio != nil && b.has(cmp.Or(stdio.Args, stdio.Command)) {
		b.Args = launch.Args
	}
	names := func(key ...string) []string {
		return orEmpty(slices.Sorted(maps.Keys(pick.ByKey(pick.Map(b.fields.At(key))))))
	}
	if shape := b.host.Servers.Shape(b.Transport); shape != nil {
		if b.has(shape.Env) {
			b.Env = names(shape.Env)
		}
		if b.fields.At(shape.HeadersKey()) != nil {
			b.Headers = names(shape.HeadersKey()...)
		}
	}
}

func (b *hostBlock) applyToHooks() {
	tools := strings.Split(pick.Text(b.fields.Get("matcher")), "|")
	for i, tool := range tools {
		if canonical, known := b.host.Hooks.Tools.Canonical(tool); known {
			tools[i] = canonical
		}
	}
	b.Hooks = slices.Clone(b.Hooks)
	for i := range b.Hooks {
		hook := &b.Hooks[i]
		hook.Command = cmp.Or(audit.MaskText(scan.CommandOf(b.fields)), hook.Command)
		if b.host.Hooks.Flat && b.has("matcher") { // elsewhere a matcher belongs to the group, not to a handler
			hook.Matcher = strings.Join(tools, "|")
		}
	}
}

// toolsOn returns the tools of an agent whose block for a host lists them, by their canonical names. It reads back
// the host's file. A tool that has no such name keeps the host's, so that a policy sees it too.
func (s *Index) toolsOn(id schema.ID, host *adapters.Host, listed value.Value) []string {
	tools := []string{allTools}
	for _, want := range s.wants()[id] {
		if want.Form != state.FormFile || !slices.Contains(want.Hosts, host.Name) {
			continue
		}
		read, err := readback.For(s.w.Registry, host).Read(readback.CopyOf(*want))
		if err == nil && read.Resource.Tools != nil {
			tools = read.Resource.Tools
		}
	}
	if host.Canonical || slices.Contains(tools, allTools) {
		return tools
	}
	for _, written := range pick.Texts(listed) {
		for _, native := range frontmatter.SplitList(written) {
			_, isKnown := host.Agents.Tools.Canonical(native)
			if !isKnown && !slices.ContainsFunc(tools, func(tool string) bool { return serverTool(host, tool) == native }) {
				tools = append(tools, native)
			}
		}
	}
	if len(tools) == 0 && host.Agents.ToolStyle == adapters.ToolList { // it takes an empty list for no limit
		return []string{allTools}
	}
	return tools
}

// serverTool returns how a host's agent spells a tool such as mcp__wiki__find, and "" for any other tool.
func serverTool(host *adapters.Host, canonical string) string {
	parts := strings.SplitN(canonical, "__", 3)
	if len(parts) != 3 {
		return ""
	}
	template := cmp.Or(host.Agents.ServerTool, host.ServerTool)
	return strings.NewReplacer("{server}", parts[1], "{tool}", parts[2]).Replace(template)
}
