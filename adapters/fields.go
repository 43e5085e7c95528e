package adapters

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/adapters/internal/yamltext"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var compiled sync.Map

// pattern compiles an expression on first use. [Registry.Validate] has checked those of the tables.
func pattern(expression string) *regexp.Regexp {
	known, ok := compiled.Load(expression)
	if !ok {
		known, _ = compiled.LoadOrStore(expression, regexp.MustCompile(expression))
	}
	return known.(*regexp.Regexp)
}

// translate returns the host's spelling of v. That is nil for the host's default.
func (f Field) translate(v value.Value) (value.Value, bool) {
	switch v := v.(type) {
	case value.String:
		if native, ok := f.Values.Native(string(v)); ok && native == "" {
			return nil, true
		} else if ok {
			return value.String(native), true
		}
		if f.Pattern != "" {
			return v, pattern(f.Pattern).MatchString(string(v))
		}
		return v, f.Type == Text && f.Values == nil
	case value.Number:
		count, err := strconv.Atoi(string(v))
		return v, f.Type == Number || f.Type == Count && err == nil && count > 0
	case value.Bool:
		return v, f.Type == Flag
	case value.List:
		return v, f.Type == List
	case value.Map:
		return v, f.Type == Table
	}
	return nil, false
}

// accept adds to out those of the fields that the host takes, and returns the rest.
// The canonical host also takes the fields that its list does not know.
func (d *draft) accept(out, fields value.Map, allowed []Field) (_, rest value.Map) {
	for _, field := range fields {
		at := slices.IndexFunc(allowed, func(f Field) bool { return f.Name == field.Key || f.Native == field.Key })
		_, isNull := field.Value.(value.Null)
		switch {
		case isNull:
		case at < 0 && d.Canonical:
			out = append(out, field)
		case at < 0:
			rest = append(rest, field)
		default:
			if native, ok := allowed[at].translate(field.Value); !ok {
				rest = append(rest, field)
			} else if native != nil {
				out = out.With(cmp.Or(allowed[at].Native, allowed[at].Name), native)
			}
		}
	}
	return out, rest
}

// keep is accept, with the rest reported as lost.
func (d *draft) keep(out, fields value.Map, allowed []Field) value.Map {
	out, rest := d.accept(out, fields, allowed)
	for _, field := range rest {
		d.lose("field " + field.Key)
	}
	return out
}

// frontmatter returns the resource's fields without those that are rendered from its model.
func (j *job) frontmatter(handled ...string) value.Map {
	r := j.Resource
	fields := slices.DeleteFunc(slices.Clone(r.Fields), func(f value.Field) bool {
		return r.HostFields[f.Key] != nil || slices.Contains(handled, f.Key)
	})
	if r.Model != "" {
		fields = fields.With("model", value.String(r.Model))
	}
	return fields
}

// withHostFields sets the fields that are meant for the draft's host alone.
func (j *job) withHostFields(d *draft, fields value.Map) value.Map {
	return withAll(fields, j.Resource.HostFields[d.Name])
}

func withAll(fields, more value.Map) value.Map {
	for _, field := range more {
		fields = fields.With(field.Key, field.Value)
	}
	return fields
}

func textField(key, text string) value.Field { return value.Field{Key: key, Value: value.String(text)} }

// nameIn returns the resource's name in a folder of the given format.
func (j *job) nameIn(format Format) string {
	if format.Nested {
		return j.Resource.Name
	}
	return j.names[j.Resource.ID()]
}

// setFile makes one file the draft's content.
func (d *draft) setFile(name string, data []byte) {
	d.folder, d.files = d.place.Path, []schema.File{{Path: name, Data: data}}
	if d.imported {
		d.folder, d.files[0].Path = path.Split(d.place.Path)
	}
}

// writePage makes the draft a file of fields and a body, in the format that its name calls for.
func (j *job) writePage(d *draft, format Format, name string, fields value.Map, body string) error {
	d.setFile(name+format.Suffix, nil)
	fields = j.withHostFields(d, fields)
	file := &d.files[0]
	if format.BodyKey == "" || strings.HasSuffix(file.Path, ".md") {
		file.Data = yamltext.Markdown(fields, body)
		return nil
	}
	var err error
	file.Data, err = j.encode(d, file.Path, fields.With(format.BodyKey, value.String(strings.TrimLeft(body, "\n"))))
	return err
}

// encode writes a whole document.
func (j *job) encode(d *draft, name string, document value.Map) ([]byte, error) {
	cause := "no format is registered for " + path.Ext(name)
	if format, ok := backends.For(name); ok {
		data, err := format.Patch(nil, document)
		if err == nil {
			return data, nil
		}
		cause = diag.All(err)[0].Message
	}
	return nil, diag.Problem{
		Position: j.Resource.Source,
		Message:  fmt.Sprintf("%s cannot be written for %s: %s", j.Resource.ID(), d.Name, cause),
		Mend:     "change the field, or leave that host out for this resource",
		Resource: string(j.Resource.ID()),
	}
}
