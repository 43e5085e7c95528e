package readback

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// page is a file of fields and a body: an agent, a command or a rule.
type page struct {
	fields value.Map
	body   string
}

func (t *Translator) parsePage(c Copy) (page, error) {
	bodyKey := t.host.Format(c.Kind).BodyKey
	if format, known := backends.For(c.Path); known && bodyKey != "" && path.Ext(c.Path) != ".md" {
		document, err := format.Decode(c.Data)
		body, isText := document.Get(bodyKey).(value.String)
		if err == nil && !isText {
			err = diag.Problem{Message: "has no " + bodyKey, Mend: "add it, or delete the file"}
		}
		return page{document.Without(bodyKey), text.LF(string(body))}, err
	}
	content, err := text.Decode(c.Data)
	if err != nil {
		return page{}, err
	}
	document, err := frontmatter.Parse(content)
	return page{document.Fields, document.Body}, err
}

// asSource reads a page whose fields are spelled canonically, as the source of the copy's kind.
func (t *Translator) asSource(c Copy, p page) (*schema.Resource, error) {
	source, err := resource.EncodePage(p.fields, p.body)
	if err != nil {
		return nil, err
	}
	parsed, err := t.reader.Parse(c.Kind, c.Name+".md", source)
	if err != nil {
		return nil, err
	}
	return parsed.Resources[0], nil
}

// portable returns the fields that mean something beyond this host, in their canonical spelling.
// The table lists those that the host accepts.
func (t *Translator) portable(table []adapters.Field, fields value.Map) value.Map {
	var kept value.Map
	for _, field := range fields {
		canonical, isListed := listed(table, field)
		switch {
		case isBlank(field.Value), slices.Contains(t.reader.HostNames, field.Key):
		case t.host.Canonical, field.Key == "description":
			kept = append(kept, field)
		case field.Key == "model" && value.Equal(canonical.Value, field.Value): // no other host knows it by that name
		case isListed:
			kept = append(kept, canonical)
		}
	}
	return kept
}

func equalPages(a, b *schema.Resource) bool {
	return strings.TrimSpace(a.Body) == strings.TrimSpace(b.Body) && a.Description == b.Description
}

// pageFields returns a page's fields, but for the description.
func (t *Translator) pageFields(c Copy) value.Map {
	p, _ := t.parsePage(c) // it has been read before, or is dotpack's own rendering
	return p.fields.Without("description")
}
