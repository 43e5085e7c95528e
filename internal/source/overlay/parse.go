package overlay

import (
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/agent"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

func (c *candidate) location() string {
	if c.file == nil {
		return c.manifest.location
	}
	return c.file.location
}

// parse fills in what each candidate holds. Specs go one at a time, since they are evaluated as CUE.
func (l *loader) parse(candidates []*candidate, all []*loader) {
	reader := resource.Reader{HostNames: l.in.HostNames, SkipsSockets: true}
	parallel.Do(len(candidates), func(i int) {
		if c := candidates[i]; !isSpec(c.kind, c.file) {
			c.Parsed, c.broken = l.parseCandidate(reader, c)
		}
	})
	policy := sync.OnceValue(func() *agent.Policy { return l.policy(all) })
	for _, c := range candidates {
		if isSpec(c.kind, c.file) {
			c.Parsed, c.broken = l.parseSpec(c, policy())
		}
		l.respell(c)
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
	switch {
	case c.file == nil && kind.Of(c.kind).Shape == kind.Page:
		return parseListedPage(reader, c, []byte(c.part.Inline.Text()))
	case c.file == nil:
		return l.parseEach(reader, c, c.part.Inline)
	case c.kind == schema.KindSkill:
		return l.parseSkill(reader, c)
	}
	data, err := l.tree.bytes(c.file)
	switch {
	case err != nil:
		return resource.Parsed{}, err
	case c.read != nil:
		return parseHostForm(c, data)
	case isInHostForm(c.part) && strings.HasSuffix(c.name, hostCommandSuffix):
		return l.parseHostPage(c, c.part.Format.Host, data)
	case c.kind == schema.KindAgent && c.isInPackedExtension() && l.in.Translator != nil:
		return l.parseHostPage(c, c.plugin.PackedAs.Host, data)
	case c.part != nil && c.part.Fields != nil:
		return parseListedPage(reader, c, data)
	case !c.numbered:
		return reader.Parse(c.kind, c.name, data)
	}
	root, err := decode.JSONC(data)
	if err != nil {
		return resource.Parsed{}, err
	}
	return l.parseEach(reader, c, root)
}

func (l *loader) parseEach(reader resource.Reader, c *candidate, root decode.Node) (resource.Parsed, error) {
	if c.numbered {
		if parsed, ok := l.parseHostHooks(c, root); ok {
			return parsed, nil
		}
	}
	return reader.ParseEach(c.kind, c.name, root)
}

// parseListedPage reads a page, with the fields that its plugin's manifest sets in place of its own.
func parseListedPage(reader resource.Reader, c *candidate, data []byte) (resource.Parsed, error) {
	source, err := text.Decode(data)
	if err != nil {
		return resource.Parsed{}, err
	}
	document, err := frontmatter.Parse(source)
	if err != nil {
		return resource.Parsed{}, err
	}
	for _, field := range c.part.Fields {
		document.Fields = document.Fields.With(field.Key, field.Value)
	}
	if data, err = resource.EncodePage(document.Fields, document.Body); err != nil {
		return resource.Parsed{}, err
	}
	return reader.Parse(c.kind, c.name, data)
}
