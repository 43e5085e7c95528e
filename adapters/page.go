package adapters

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/dotpack/dotpack/adapters/internal/yamltext"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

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
	d.page, d.pageFields = file.Path, fields
	if format.BodyKey == "" || strings.HasSuffix(file.Path, ".md") {
		file.Data = yamltext.Markdown(fields, body)
		if format.MaxLength > 0 && utf8.RuneCount(file.Data) > format.MaxLength {
			d.lose(LossFeature, fmt.Sprintf("its text past %d characters", format.MaxLength))
		}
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
