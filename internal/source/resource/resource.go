// Package resource turns the bytes of one source file into resources in canonical form, and back. codecs.go lists the
// kinds, and each kind has a file.
// It does no I/O. Its problems have a line but no file, which the caller adds with diag.InFile.
package resource

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Reader reads resources. Where a method takes a file, that is a slash path below the folder of its kind.
type Reader struct {
	// HostNames are the registered hosts. A map under such a key moves to the resource's HostFields.
	HostNames []string
	// SkipsSockets makes a server that is reached by WebSocket a warning with its id, where it would be an error.
	SkipsSockets bool
}

// takeHostFields moves the maps that are named after hosts from fields to r.
func (reader Reader) takeHostFields(r *schema.Resource, fields value.Map) value.Map {
	var taken []string
	for _, field := range fields {
		if block, ok := field.Value.(value.Map); ok && slices.Contains(reader.HostNames, field.Key) {
			if r.HostFields == nil {
				r.HostFields = map[string]value.Map{}
			}
			r.HostFields[field.Key] = block
			taken = append(taken, field.Key)
		}
	}
	if taken == nil {
		return fields
	}
	return fields.Without(taken...)
}

// withHostFields is the reverse of takeHostFields.
func withHostFields(fields value.Map, r *schema.Resource) value.Map {
	for _, host := range slices.Sorted(maps.Keys(r.HostFields)) {
		fields = fields.With(host, r.HostFields[host])
	}
	return fields
}

func mapHostFields(r *schema.Resource, rewrite func(string) string) {
	for _, host := range slices.Sorted(maps.Keys(r.HostFields)) {
		r.HostFields[host] = mapFields(r.HostFields[host], rewrite)
	}
}

// mapFields returns a copy of fields in which each string, however deep, has passed through rewrite.
func mapFields(fields value.Map, rewrite func(string) string) value.Map {
	return pick.ReplaceTexts(fields, func(text string) value.Value { return value.String(rewrite(text)) })
}

// checkWidth refuses a map with more fields than the limit, since rendering looks each one up among the others.
func checkWidth(v value.Value, line int) error {
	if pick.Any(v, func(inner value.Value) bool { return len(pick.Map(inner)) > limit.Fields }) {
		return problem(line, "remove the fields that no host reads",
			"a map here has more than the limit of %d fields", limit.Fields)
	}
	return nil
}

// scalarText returns the spelling of a scalar. What is absent or null is empty.
func scalarText(v value.Value) (string, bool) {
	switch v := v.(type) {
	case nil, value.Null:
		return "", true
	case value.String:
		return string(v), true
	case value.Number:
		return string(v), true
	case value.Bool:
		return strconv.FormatBool(bool(v)), true
	}
	return "", false
}

func encodeAs(extension string, document value.Map) ([]byte, error) {
	format, _ := backends.For(extension)
	data, err := format.Patch(nil, document)
	if err != nil {
		cause := diag.All(err)[0].Message
		return nil, problem(0, "write that value as a string", "cannot be written as a source: %s", cause)
	}
	return data, nil
}

// checker collects the problems of one source. They never quote a value of the wrong type, which may be a secret.
type checker struct{ errs []error }

func (c *checker) fail(line int, fix, format string, args ...any) {
	c.errs = append(c.errs, problem(line, fix, format, args...))
}

func problem(line int, fix, format string, args ...any) diag.Problem {
	return diag.Problem{Position: diag.Position{Line: line}, Message: fmt.Sprintf(format, args...), Mend: fix}
}
