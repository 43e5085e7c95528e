package readback

import (
	"slices"

	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var ruleCodec = codec{
	read:        (*Translator).readRule,
	equal:       func(a, b *schema.Resource) bool { return equalPages(a, b) && slices.Equal(a.Globs, b.Globs) },
	otherFields: func(t *Translator, c Copy) value.Map { return t.pageFields(c).Without(t.host.Rules.GlobKey) },
}

func (t *Translator) readRule(c Copy) (Reading, error) {
	p, err := t.parsePage(c)
	if err != nil {
		return Reading{}, err
	}
	var reading Reading
	globs, onRequest := scan.RuleScope(t.host.Rules, p.fields)
	p.fields = t.portable(t.host.Rules.Fields, p.fields).Without(kind.ScopeKeys...)
	if len(globs) > 0 {
		p.fields = p.fields.With("paths", value.Strings(globs...))
	} else if onRequest {
		reading.Left = []string{"a rule that applies only on request"}
	}
	if reading.Resource, err = t.asSource(c, p); err != nil {
		return Reading{}, err
	}
	reading.Resource.Name = c.Name
	return reading, nil
}
