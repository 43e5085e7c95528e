package resolve

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// translator reads the parts of a plugin that are in one host's own form, as an import would.
type translator struct{ registry *adapters.Registry }

func (t translator) Hook(host, event string, element value.Value) (*schema.Resource, []string, error) {
	c := readback.Copy{Kind: schema.KindHook, Name: "hook", Form: state.FormElement, Value: element}
	return t.read(host, c, func(c *readback.Copy, at adapters.Location) {
		c.Path, c.Key = at.Project[0], append(append(c.Key, at.Key...), event)
	})
}

func (t translator) Page(host string, k schema.Kind, name string, data []byte) (*schema.Resource, []string, error) {
	c := readback.Copy{Kind: k, Name: name, Form: state.FormFile, Data: data}
	return t.read(host, c, func(c *readback.Copy, at adapters.Location) {
		known, _ := t.registry.Host(host)
		c.Path = at.Project[0] + "/" + name + known.Format(k).Suffix
	})
}

// read translates a copy, once place has put it where the host would have it.
func (t translator) read(
	name string, c readback.Copy, place func(*readback.Copy, adapters.Location),
) (*schema.Resource, []string, error) {
	host, isKnown := t.registry.Host(name)
	if !isKnown || len(host.Locations[c.Kind].Project) == 0 {
		return nil, nil, diag.Problem{
			Message: "dotpack does not know the form of a " + string(c.Kind) + " for " + name,
			Mend:    "install the plugin with its host's own command",
		}
	}
	place(&c, host.Locations[c.Kind])
	reading, err := readback.For(t.registry, host).Read(c)
	if err != nil {
		found := diag.All(err)[0]
		found.File = "" // the caller knows the real one
		return nil, nil, found
	}
	return reading.Resource, reading.Left, nil
}
