package pack

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// formats returns the formats, each with the host whose renderer writes it, and their names.
func formats(registry *adapters.Registry) (all []plugin.Format, names []string) {
	for _, host := range registry.Hosts() {
		format := plugin.Format{Host: host.Name}
		switch {
		case host.Canonical:
		case host.Program == "" && plugin.HostCalled("agents", []string{host.Name}) != "": // it keeps to the specifications
			format.Style = plugin.Portable
		case host.Commands.Suffix == ".toml": // as an extension's commands are
			format.Style = plugin.Extension
		default:
			continue
		}
		all, names = append(all, format), append(names, format.Name())
	}
	return all, names
}

// Formats returns the values of --as.
func Formats(registry *adapters.Registry) []string {
	_, names := formats(registry)
	return names
}

func (p *packer) chooseFormat() error {
	all, names := formats(p.w.BuiltIn())
	i := slices.Index(names, p.As)
	fix := "give --as with one of " + strings.Join(names, ", ")
	if p.As == "" {
		return problem("", fix, "pack needs a format")
	} else if i < 0 {
		return problem("", text.Suggest(p.As, names, fix), "there is no format %q", p.As)
	}
	p.format, p.Format = all[i], p.As
	p.host, _ = p.w.BuiltIn().Host(p.format.Host)
	return nil
}

// registry returns the built-in hosts, of which the format's has a plugin's places. The others tell which fields take
// rights away.
func (p *packer) registry() *adapters.Registry {
	host := *p.host
	host.Locations = map[schema.Kind]adapters.Location{}
	for _, info := range kind.All() {
		if place := p.format.Place(info); place != "" && (info.PluginKey != "" || info.Shape == kind.Text) {
			location := adapters.Location{Project: []string{place}}
			if info.Runs {
				location.Key = value.Path{info.PluginKey}
			}
			host.Locations[info.Kind] = location
		}
	}
	// The bridge is dotpack itself, and a plugin has no permission rules.
	host.Hooks.Bridge.Name, host.Servers.DeniesByRule = "", false
	if p.format.Style == plugin.Portable {
		remote := func(form string) *adapters.Shape {
			return &adapters.Shape{Fixed: value.Map{pick.TextField("type", form)}, URL: "url", Headers: "headers"}
		}
		host.Servers = adapters.Servers{
			Stdio: &adapters.Shape{
				Fixed: value.Map{pick.TextField("type", "stdio")}, Command: "command", Args: "args", Env: "env",
			},
			HTTP: remote("streamable-http"), SSE: remote("sse"), Fields: []adapters.Field{{Name: "cwd"}},
		}
	}
	var registry adapters.Registry
	registry.Register(host)
	for _, other := range p.w.BuiltIn().Hosts() {
		if other != p.host {
			registry.Register(*other)
		}
	}
	return &registry
}
