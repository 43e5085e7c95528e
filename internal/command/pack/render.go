package pack

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// render gives the pack its manifests and its resources.
func (p *packer) render() error {
	resources, err := p.fitting()
	if err != nil {
		return err
	}
	registry, in := p.registry(), adapters.Input{
		Scope: schema.ScopeProject, Root: state.Root{Dir: p.w.Dir, Store: store}, Hosts: []string{p.host.Name},
		Resources: resources, View: readback.EmptyView(),
	}
	out, err := registry.Render(in)
	if err == nil && p.format.Style == plugin.Canonical { // what is left out keeps its name, since the user may have it
		isLeftOut := func(r *schema.Resource) bool {
			return !slices.ContainsFunc(out.Wants, func(want state.Want) bool { return want.Resource == r.ID() })
		}
		if err = p.scopeNames(slices.DeleteFunc(slices.Clone(resources), isLeftOut)); err == nil {
			out, err = registry.Render(in)
		}
	}
	if err != nil {
		return err
	}
	p.Warnings, p.documents = append(p.Warnings, out.Warnings...), p.format.Heads(p.about)
	arrives := map[schema.ID]bool{}
	for _, want := range out.Wants {
		if want.Resource.Kind() != schema.KindHost {
			arrives[want.Resource] = true
			p.add(want)
		}
	}
	for _, r := range resources {
		p.account(r, arrives[r.ID()], out.Losses)
	}
	if p.format.Style == plugin.Extension {
		p.declareVariables()
	}
	for name, document := range p.documents {
		data, encodeErr := encodeJSON(document)
		p.files[name] = schema.File{Data: bytes.ReplaceAll(data, []byte(rootMark), []byte(p.format.Root()))}
		err = errors.Join(err, encodeErr)
	}
	return err
}

// account adds a rendered resource to the result: whether it arrives, and what it loses.
func (p *packer) account(r *schema.Resource, arrives bool, losses []adapters.Loss) {
	id, isExplained := r.ID(), false
	for _, loss := range losses {
		switch {
		case loss.Resource != id:
		case loss.Omitted:
			isExplained = true
			p.omit(id, cmp.Or(guardCode(r), loss.Code), loss.What)
		case loss.Code == adapters.LossFeature: // such as an event, which may be the one that it guards
			p.lose(id, cmp.Or(guardCode(r), loss.Code), loss.What)
		default:
			p.lose(id, loss.Code, loss.What)
		}
	}
	if arrives {
		p.Resources = append(p.Resources, id)
	} else if !isExplained {
		p.omit(id, adapters.LossFeature, "a resource that is empty or switched off")
	}
	if arrives && kind.Of(r.Kind).PluginKey == "" {
		p.lose(id, adapters.LossName, "the name and kind, since all context is one file")
	}
}

// fitting returns the resources that the format can have, ready to be rendered.
func (p *packer) fitting() (resources []*schema.Resource, err error) {
	installed := p.set.Overlays[0].Installed
	for _, guidance := range p.set.Guidance {
		if p.format.Place(kind.Of(schema.KindMemory)) == "" {
			p.lose(guidance.ID(), adapters.LossPlace, "its rules and routing lines")
		} else {
			p.set.Resources = append(p.set.Resources, p.asMemory(guidance))
		}
	}
	for _, r := range p.set.Resources {
		if what := p.obstacle(r); what != "" {
			p.omit(r.ID(), cmp.Or(guardCode(r), adapters.LossPlace), what)
			continue
		}
		err = errors.Join(err, resource.MapStrings(r, strings.NewReplacer(installed, overlay.Variable).Replace))
		p.bridges[r.ID()] = bridgeOf(r)
		resources, err = append(resources, r), errors.Join(err, p.anchor(r))
	}
	return resources, err
}

// bridgeOf returns the strictest mode of a resource's hooks.
func bridgeOf(r *schema.Resource) schema.Bridge {
	modes, strictest := []schema.Bridge{schema.BridgeOff, "", schema.BridgeAuto, schema.BridgeRequired}, 0
	for _, hook := range r.Hooks {
		strictest = max(strictest, slices.Index(modes, cmp.Or(hook.Bridge, r.Bridge)))
	}
	return modes[strictest]
}

// asMemory returns the rules and routing lines of overlay.toml as a memory.
func (p *packer) asMemory(guidance *schema.Resource) *schema.Resource {
	r := *guidance
	r.Kind, r.Name, r.Body, r.Routing = schema.KindMemory, "overlay."+p.Name, strings.TrimSpace(r.Body)+"\n\n", nil
	for _, line := range guidance.Routing {
		r.Body += "- " + strings.TrimPrefix(strings.TrimSpace(line), "- ") + "\n"
	}
	r.Body = strings.TrimSpace(r.Body) + "\n"
	return &r
}

func (p *packer) add(want state.Want) {
	document := p.documents[want.Path]
	switch want.Form {
	case state.FormFile:
		p.files[want.Path] = want.File
	case state.FormSection:
		data := p.files[want.Path].Data
		if data != nil {
			data = append(data, '\n')
		}
		p.files[want.Path] = schema.File{Data: append(data, want.Text+"\n"...)}
	case state.FormEntry:
		p.documents[want.Path] = pick.WithAt(document, want.Key, want.Value)
	case state.FormElement:
		list, _ := document.At(want.Key).(value.List)
		p.documents[want.Path] = pick.WithAt(document, want.Key, append(list, want.Value))
		handlers, _ := pick.Map(want.Value).Get("hooks").(value.List)
		for range handlers {
			p.handlers[want.Key.String()] = append(p.handlers[want.Key.String()], want.Resource)
		}
	}
}

// packedHooks returns what the record says of each handler in the file of hooks.
func (p *packer) packedHooks() (hooks []plugin.PackedHook) {
	info := kind.Of(schema.KindHook)
	for _, event := range pick.Map(p.documents[info.PluginFile].Get(info.PluginKey)) {
		for _, id := range p.handlers[value.Path{info.PluginKey, event.Key}.String()] {
			hooks = append(hooks, plugin.PackedHook{Name: id.Name(), Bridge: p.bridges[id]})
		}
	}
	return hooks
}

// declareVariables lists the variables that an extension's servers refer to, since its host passes on no others.
func (p *packer) declareVariables() {
	manifest := p.documents[p.format.Manifest()]
	var names []string
	for found := range shell.Standard().All(string(value.JSON(pick.Map(manifest.Get("mcpServers"))))) {
		if !slices.Contains(names, found.Name) && found.Name != "HOME" {
			names = append(names, found.Name)
		}
	}
	var settings value.List
	for _, name := range names {
		settings = append(settings, value.Map{
			pick.TextField("name", name), pick.TextField("description", "The environment variable "+name),
			pick.TextField("envVar", name), {Key: "sensitive", Value: value.Bool(true)},
		})
	}
	if settings != nil {
		p.documents[p.format.Manifest()] = manifest.With("settings", settings)
	}
}

func encodeJSON(document value.Map) ([]byte, error) {
	format, _ := backends.For(".json")
	return format.Patch(nil, document)
}
