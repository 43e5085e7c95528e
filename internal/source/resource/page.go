package resource

import (
	"cmp"
	"errors"
	"strings"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// page is a resource being read from Markdown with frontmatter.
type page struct {
	*schema.Resource
	checker
	source string
}

// readPage reads what all pages have. finish reads the fields of one kind.
func (reader Reader) readPage(k schema.Kind, name string, data []byte, finish func(*page)) (Parsed, error) {
	source, err := text.Decode(data)
	if err != nil {
		return Parsed{}, err
	}
	document, err := frontmatter.Parse(source)
	if err == nil {
		err = checkWidth(document.Fields, 1)
	}
	if err != nil {
		return Parsed{}, err
	}
	p := page{Resource: &schema.Resource{Kind: k, Name: name, Body: document.Body}, source: source}
	p.Fields = reader.takeHostFields(p.Resource, document.Fields)
	if lines, ok := p.Fields.Get("description").(value.List); ok {
		p.Description = strings.Join(p.texts("description", lines), "\n")
	} else {
		p.Description = p.text("description")
	}
	finish(&p)
	if p.errs != nil {
		return Parsed{}, errors.Join(p.errs...)
	}
	return Parsed{Resources: []*schema.Resource{p.Resource}, Slips: reader.slipsInPage(&p, document)}, nil
}

func (p *page) text(key string) string {
	content, ok := scalarText(p.Fields.Get(key))
	if !ok {
		p.mistyped(key, p.Fields.Get(key), "text")
	}
	return strings.TrimSpace(content)
}

func (p *page) texts(key string, list value.List) []string {
	var all []string
	for _, item := range list {
		content, ok := scalarText(item)
		if !ok {
			p.mistyped(key, item, "text")
			break
		}
		all = append(all, content)
	}
	return all
}

// list reads a list, or text with commas.
func (p *page) list(key string) []string {
	items, ok := p.Fields.Get(key).(value.List)
	if !ok {
		items = value.List{p.Fields.Get(key)}
	}
	var all []string
	for _, item := range p.texts(key, items) {
		for line := range strings.Lines(item) {
			all = append(all, frontmatter.SplitList(line)...)
		}
	}
	if len(all) > limit.Fields {
		p.fail(p.line(key), "shorten the list", "%s has more than the limit of %d items", key, limit.Fields)
		return nil
	}
	return all
}

// listAny joins the lists under each of a field's [kind.Spellings].
func (p *page) listAny(key string) []string {
	var all []string
	for _, spelling := range kind.Spellings(key) {
		all = append(all, p.list(spelling)...)
	}
	return all
}

// model takes the first of a list of models in order of preference.
func (p *page) model() string {
	if choices, ok := p.Fields.Get("model").(value.List); ok {
		return cmp.Or(p.texts("model", choices)...)
	}
	return p.text("model")
}

func (p *page) mistyped(key string, found value.Value, wanted string) {
	p.fail(p.line(key), "write it as "+wanted+", in quotes if it has punctuation",
		"%s holds %s, where %s belongs", key, value.Describe(found), wanted)
}

func (p *page) line(key string) int {
	number := 0
	for line := range strings.Lines(p.source) {
		number++
		if strings.HasPrefix(line, key+":") {
			return number
		}
	}
	return 1
}

// EncodePage returns a Markdown file with the fields as its frontmatter.
func EncodePage(fields value.Map, body string) ([]byte, error) {
	// A body that opens with a rule would be taken for frontmatter.
	if len(fields) == 0 && !strings.HasPrefix(strings.TrimSpace(body), "---") {
		return []byte(body), nil
	}
	var head []byte
	if len(fields) > 0 {
		var err error
		if head, err = encodeAs(".yaml", fields); err != nil {
			return nil, err
		}
	}
	return []byte("---\n" + string(head) + "---\n" + body), nil
}

func encodePageOf(r *schema.Resource, fields value.Map) ([]byte, error) {
	return EncodePage(withHostFields(fields, r), r.Body)
}

// withOptional sets a field where it stands, or removes it.
func withOptional(fields value.Map, key string, v value.Value, isSet bool) value.Map {
	if isSet {
		return fields.With(key, v)
	}
	return fields.Without(key)
}

// withText sets a field, or removes it if content is empty.
func withText(fields value.Map, key, content string) value.Map {
	return withOptional(fields, key, value.String(content), content != "")
}

func mapPageStrings(r *schema.Resource, rewrite func(string) string) {
	r.Body, r.Fields = rewrite(r.Body), mapFields(r.Fields, rewrite)
}

func pageParts(r *schema.Resource) Parts {
	fields := r.Fields
	// A spec, a command in a host's own form, and a memory file in place have no frontmatter.
	for _, field := range [][2]string{{"description", r.Description}, {"model", r.Model}, {"dir", r.Dir}} {
		if fields.Get(field[0]) == nil {
			fields = withText(fields, field[0], field[1])
		}
	}
	if fields.Get("tools") == nil && r.Tools != nil {
		fields = fields.With("tools", ToolList(r.Tools))
	}
	return Parts{Entries: []value.Map{withHostFields(fields, r)}, Text: r.Body}
}

var errTextAsFields = problem(0, "start the text with something else", "its text would be read as frontmatter")

// pageRebuilder returns the rebuild of the kind that parse reads.
func pageRebuilder(parse parser) rebuilder {
	return func(reader Reader, r *schema.Resource, file string, parts Parts) error {
		data, err := EncodePage(parts.Entries[0], parts.Text)
		if err != nil {
			return err
		}
		parsed, err := parse(reader, file, data)
		if err != nil {
			return err
		}
		now := parsed.Resources[0]
		if len(parts.Entries[0]) == 0 && len(now.Fields)+len(now.HostFields) > 0 {
			return errTextAsFields
		}
		r.Description, r.Body, r.Fields, r.HostFields = now.Description, now.Body, now.Fields, now.HostFields
		r.Tools, r.DisallowedTools, r.Model = now.Tools, now.DisallowedTools, now.Model
		r.Globs, r.Activation, r.Dir = now.Globs, now.Activation, now.Dir
		return nil
	}
}
