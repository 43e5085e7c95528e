package adapters

import (
	"maps"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

func TestEveryKindHasACompleteCodec(t *testing.T) {
	for _, k := range append(schema.Kinds(), schema.KindBlock, schema.KindOverlay) {
		switch c := codecs[k]; {
		case c == nil || c.render == nil || c.validate == nil || c.canShare == nil:
			t.Errorf("kind %s lacks render, validate or canShare", k)
		case kind.Of(k).Shape == kind.Page && c.format == nil:
			t.Errorf("kind %s has the shape Page, but lacks format", k)
		case c.sections != nil && c.isOptional == nil:
			t.Errorf("kind %s has sections, but does not say when they may be empty", k)
		}
	}
}

// unlinked is a view that is only asked for real paths, of a project without links.
type unlinked struct{ View }

func (unlinked) Real(path string) string { return path }

// renderOnHeron renders one resource for a host that has agents and memory.
func renderOnHeron(table map[schema.Kind]*codec, r schema.Resource) (Output, error) {
	var registry Registry
	registry.Register(Host{
		Name:   "heron",
		Agents: Agents{Format: Format{Suffix: ".md"}},
		Locations: map[schema.Kind]Location{
			schema.KindAgent:  {Project: []string{".heron/agents"}},
			schema.KindMemory: {Project: []string{"AGENTS.md"}},
		},
	})
	r.Name, r.Hosts = "x", []string{"heron"}
	in := Input{Scope: schema.ScopeProject, Hosts: r.Hosts, Resources: []*schema.Resource{&r}, View: unlinked{}}
	return registry.render(in, table)
}

func TestAResourceThatVanishesIsAnInternalError(t *testing.T) {
	const vanished = "/x was neither rendered for heron nor reported as lost"
	silent := func(c *codec) { c.render = func(*job, *draft) error { return nil } }
	onlyPartlyLost := func(c *codec) { c.render = func(_ *job, d *draft) error { d.loseName(); return nil } }
	refusing := func(c *codec) { c.render = func(_ *job, d *draft) error { d.refuse(LossFeature, "a"); return nil } }
	noSections := func(c *codec) { c.sections = func(*job, []string) []state.Want { return nil } }
	agent := schema.Resource{Kind: schema.KindAgent, Body: "Look."}
	memory := schema.Resource{Kind: schema.KindMemory, Body: "Hi."}
	for _, c := range []struct {
		name          string
		resource      schema.Resource
		change        func(*codec)
		wants, losses int
		err           string
	}{
		{name: "an agent", resource: agent, wants: 1},
		{name: "a dropped agent", resource: agent, change: silent, err: "internal error: agent" + vanished},
		{name: "a loss that does not explain it", resource: agent, change: onlyPartlyLost, err: vanished},
		{name: "a refused agent", resource: agent, change: refusing, losses: 1},
		{name: "memory", resource: memory, wants: 1},
		{name: "dropped memory", resource: memory, change: noSections, err: "internal error: memory" + vanished},
		{name: "empty memory", resource: schema.Resource{Kind: schema.KindMemory, Body: " \n"}},
		{name: "an empty rule", resource: schema.Resource{Kind: schema.KindRule}},
		{name: "an empty manifest", resource: schema.Resource{Kind: schema.KindOverlay, Routing: []string{" "}}},
		{name: "a kind that the host lacks", resource: schema.Resource{Kind: schema.KindSkill}, losses: 1},
		{name: "no codec", resource: schema.Resource{Kind: "theme"}, err: `internal error: kind "theme" cannot`},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := maps.Clone(codecs)
			if c.change != nil {
				changed := *table[c.resource.Kind]
				c.change(&changed)
				table[c.resource.Kind] = &changed
			}
			out, err := renderOnHeron(table, c.resource)
			if (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
				t.Errorf("the error is %v, want %q", err, c.err)
			}
			if len(out.Wants) != c.wants || len(out.Losses) != c.losses {
				t.Errorf("got the wants %+v and the losses %+v", out.Wants, out.Losses)
			}
		})
	}
}
