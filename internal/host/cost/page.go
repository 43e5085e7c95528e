package cost

import (
	"path"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Page is a file in a host's own form: an agent, a command, a rule, or a skill's SKILL.md.
type Page struct {
	Fields value.Map
	Body   string
}

// ParsePage reads the file with that name. It fails for one that no host would load.
func ParsePage(name string, data []byte) (Page, bool) {
	if extension := path.Ext(name); extension == ".toml" || extension == ".json" {
		format, _ := backends.For(name)
		fields, err := format.Decode(data)
		return Page{Fields: fields}, err == nil
	}
	content, err := text.Decode(data)
	if err != nil {
		return Page{}, false
	}
	document, err := frontmatter.Parse(content)
	return Page{document.Fields, document.Body}, err == nil
}

// On returns the standing tokens of the page on a host that loads it as the given resource.
func (p Page) On(host *adapters.Host, id schema.ID) int {
	standing := kinds[id.Kind()].standing
	if standing == nil {
		return 0
	}
	r := &schema.Resource{
		Kind: id.Kind(), Name: id.Name(), Description: pick.Text(p.Fields.Get("description")), Fields: p.Fields, Body: p.Body,
	}
	if r.Kind == schema.KindRule && host.Rules.GlobEffect != adapters.GlobsIgnored {
		r.Globs, r.Activation = host.Rules.Scope(p.Fields)
		if len(r.Globs) == 1 && r.Globs[0] == "**" {
			r.Globs = nil
		}
	}
	return standing(host, newEntry(r))
}
