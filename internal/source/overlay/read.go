package overlay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/source/agent"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// outcome is what a site holds. Its problems wait until it is known whether the declaration selects it.
type outcome struct {
	found    []*schema.Resource
	warnings []diag.Problem
	broken   error
}

func (s *site) location() string {
	if s.inline != nil {
		return s.inline.File
	}
	return s.file.location
}

func (l *layer) read(sites []*site, all []*layer) {
	reader := resource.Reader{HostNames: l.in.HostNames}
	isSpecSite := func(s *site) bool { return s.kind == schema.KindAgent && isSpec(s.file) }
	_ = parallel.Each(len(sites), func(i int) error {
		if !isSpecSite(sites[i]) {
			sites[i].broken = l.readSite(reader, sites[i])
		}
		return nil
	})
	var policy *agent.Policy
	numbers := map[string]int{}
	for _, s := range sites {
		if isSpecSite(s) {
			if policy == nil {
				policy = l.policy(all)
			}
			s.broken = l.readSpec(s, policy)
		}
		s.broken = diag.InFile(s.location(), s.broken)
		for i := range s.warnings {
			s.warnings[i].File = s.location()
		}
		for _, r := range s.found {
			r.Source.File, r.Overlay, r.Rank = s.location(), l.Name, l.Rank
			if s.numbered {
				key := s.plugin.Dir + "\x00" + s.plugin.Name + "\x00" + r.Hooks[0].Event
				numbers[key]++
				r.Name = fmt.Sprintf("%s-%s-%d", l.Name, r.Hooks[0].Event, numbers[key])
			}
		}
	}
}

func (l *layer) readSite(reader resource.Reader, s *site) error {
	if s.inline != nil {
		return s.readJSON(reader, s.inline.Node)
	}
	if s.kind == schema.KindSkill {
		return l.readSkill(reader, s)
	}
	data, err := l.tree.bytes(s.file)
	if err != nil {
		return err
	}
	var r *schema.Resource
	switch s.kind {
	case schema.KindAgent:
		r, err = reader.Agent(s.name, data)
	case schema.KindRule:
		r, err = reader.Rule(s.name, data)
	case schema.KindCommand:
		r, err = reader.Command(s.name, data)
	case schema.KindMemory:
		r, err = reader.Memory(s.name, data)
	default:
		root, err := resource.ParseJSON(data)
		if err != nil {
			return err
		}
		return s.readJSON(reader, root)
	}
	if err == nil {
		s.found, s.warnings = []*schema.Resource{r}, checkFences(r, data)
	}
	return err
}

func (s *site) readJSON(reader resource.Reader, root resource.Node) (err error) {
	switch {
	case s.kind == schema.KindServer:
		s.found, err = reader.Servers(s.name, root)
	case s.numbered:
		s.found, s.warnings, err = reader.EachHook(root)
	default:
		var r *schema.Resource
		if r, s.warnings, err = reader.Hook(s.name, root); r != nil {
			s.found = []*schema.Resource{r}
		}
	}
	return err
}

func (l *layer) readSkill(reader resource.Reader, s *site) error {
	file, err := l.tree.content(s.file)
	if err == nil && file.Data == nil {
		file.Data, err = l.tree.bytes(s.file)
	}
	if err != nil {
		return err
	}
	r, err := reader.Skill(s.name, file.Data)
	if err != nil {
		return err
	}
	if r.Name == "" {
		written, _ := r.Fields.Get("name").(value.String)
		r.Name = cmp.Or(resource.SafeName(string(written)), l.Name)
	}
	file.Path = resource.SkillFile
	r.Files[0], s.found = file, []*schema.Resource{r}
	return nil
}

// policy returns the prompt rows that a spec's mode draws on.
func (l *layer) policy(all []*layer) *agent.Policy {
	var overlays []agent.Overlay
	for _, other := range slices.Backward(all) {
		overlays = append(overlays, agent.Overlay{Name: other.Name, Rows: other.Prompts})
	}
	policy, err := agent.New(l.in.Config, overlays...)
	l.fail(err)
	return policy
}

func (l *layer) readSpec(s *site, policy *agent.Policy) error {
	data, err := l.tree.bytes(s.file)
	if err != nil || policy == nil {
		return err
	}
	spec, warnings, err := schema.LoadSpec(s.file.location, data)
	if s.warnings = warnings; err != nil {
		return err
	}
	s.found = []*schema.Resource{{
		Kind: schema.KindAgent, Name: cmp.Or(resource.SafeName(s.name), l.Name), Description: spec.Description,
		Model: spec.Model, Tools: spec.Tools, Body: agent.Compose(spec, schema.Agent{}, policy).Text,
	}}
	return nil
}

// readAssets adds to each skill the files beside its SKILL.md.
func (l *layer) readAssets(items []*item) {
	l.fail(parallel.Each(len(items), func(i int) error {
		it := items[i]
		if it.Kind != schema.KindSkill {
			return nil
		}
		dir := it.site.file.parent
		for _, e := range l.copied(dir) {
			name := e.below(dir)
			if strings.EqualFold(name, resource.SkillFile) || e.path == manifestFile {
				continue
			}
			file, err := l.tree.content(e)
			if err != nil {
				return err
			}
			file.Path = name
			it.Files = append(it.Files, file)
		}
		return nil
	}))
}

// copied returns the files below dir that may be copied, by path.
func (l *layer) copied(dir *entry) []*entry {
	own := l.tree.own
	all := l.tree.walk(dir, func(e *entry) bool { return dir != l.tree.root || !own.shares(e) })
	return slices.DeleteFunc(all, func(e *entry) bool { return e.dir || dir == l.tree.root && own.shares(e) })
}

// confine strips from plugins' agents what only their plugin kept from taking effect.
func (l *layer) confine(items []*item) {
	for _, it := range items {
		if it.Kind != schema.KindAgent || it.site.plugin == nil {
			continue
		}
		if removed := plugin.Confine(it.Resource); removed != nil {
			warning := problem(it.Source, "to use them, copy the agent into an overlay of your own",
				"a plugin's agent may not set %s, so %s is installed without that", strings.Join(removed, " or "), it.ID())
			warning.Resource = string(it.ID())
			l.warnings = append(l.warnings, warning)
		}
	}
}
