package overlay

import (
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/source/agent"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

func (c *candidate) location() string {
	if c.inline != nil {
		return c.inline.File
	}
	return c.file.location
}

// parse fills in what each candidate holds. Specs go one at a time, since they are evaluated as CUE.
func (l *loader) parse(candidates []*candidate, all []*loader) {
	reader := resource.Reader{HostNames: l.in.HostNames}
	_ = parallel.Each(len(candidates), func(i int) error {
		if c := candidates[i]; !isSpec(c.kind, c.file) {
			c.Parsed, c.broken = l.parseCandidate(reader, c)
		}
		return nil
	})
	policy := sync.OnceValue(func() *agent.Policy { return l.policy(all) })
	for _, c := range candidates {
		if isSpec(c.kind, c.file) {
			c.Parsed, c.broken = l.parseSpec(c, policy())
		}
		c.broken = diag.InFile(c.location(), c.broken)
		for i := range c.Warnings {
			c.Warnings[i].File = c.location()
		}
		for _, r := range c.Resources {
			r.Source.File, r.Overlay, r.Rank = c.location(), l.Name, l.Rank
		}
	}
	l.numberHooks(candidates)
}

func (l *loader) parseCandidate(reader resource.Reader, c *candidate) (resource.Parsed, error) {
	if c.inline != nil {
		return reader.ParseEach(c.kind, c.name, c.inline.Node)
	}
	if c.kind == schema.KindSkill {
		return l.parseSkill(reader, c)
	}
	data, err := l.tree.bytes(c.file)
	if err != nil {
		return resource.Parsed{}, err
	}
	if !c.numbered {
		return reader.Parse(c.kind, c.name, data)
	}
	root, err := decode.JSONC(data)
	if err != nil {
		return resource.Parsed{}, err
	}
	return reader.ParseEach(c.kind, c.name, root)
}
