// Package resource turns the bytes of one source file into resources in canonical form.
// It does no I/O. Its problems have a line but no file, which the caller adds with diag.InFile.
package resource

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Reader reads resources. Where a method takes a file, that is a slash path below the folder of its kind.
type Reader struct {
	// HostNames are the registered hosts. A map under such a key moves to the resource's HostFields.
	HostNames []string
}

// suffixes returns the endings of a kind's files, longest first.
func suffixes(kind schema.Kind) []string {
	switch kind {
	case schema.KindAgent:
		return []string{".agent.md", ".md"}
	case schema.KindRule:
		return []string{".instructions.md", ".mdc", ".md"}
	case schema.KindCommand:
		return []string{".prompt.md", ".md"}
	case schema.KindMemory:
		return []string{".md"}
	case schema.KindServer:
		return []string{".mcp.json"}
	case schema.KindHook:
		return []string{".hook.json"}
	}
	return nil
}

// NameOf returns the name that a file gives a resource, and whether files so named are resources of that kind.
func NameOf(kind schema.Kind, file string) (string, bool) {
	if kind != schema.KindRule && kind != schema.KindCommand {
		file = path.Base(file)
	}
	base := path.Base(file)
	for _, suffix := range suffixes(kind) {
		if cut := len(base) - len(suffix); cut > 0 && strings.EqualFold(base[cut:], suffix) {
			isReadme := kind != schema.KindMemory && strings.EqualFold(base, "README.md")
			return file[:len(file)-len(suffix)], base[0] != '.' && !isReadme
		}
	}
	return strings.TrimSuffix(file, path.Ext(file)), false
}

// SafeName makes text fit to be a file's name: each run of other characters than letters,
// digits, "-", "_" and "." becomes a hyphen. The result may be empty.
func SafeName(text string) string {
	const longest = 128
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_.", r)
	})
	name := strings.Join(words, "-")
	return strings.Trim(strings.ToValidUTF8(name[:min(len(name), longest)], ""), "-.")
}

// Rename gives r another name, in its frontmatter too. A skill's SKILL.md keeps its other bytes.
func Rename(r *schema.Resource, name string) error {
	if r.Kind == schema.KindSkill {
		data, err := frontmatter.Set(r.Files[0].Data, "name", name)
		if err != nil {
			return err
		}
		// It is no longer the file on disk, so it must never be streamed from there.
		r.Files[0].Data, r.Files[0].Hash, r.Files[0].Source = data, digest.Content(data), ""
	}
	if r.Kind == schema.KindSkill || r.Fields.Get("name") != nil {
		r.Fields = r.Fields.With("name", value.String(name))
	}
	r.Name = name
	return nil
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

func problem(line int, fix, format string, args ...any) diag.Problem {
	return diag.Problem{Position: diag.Position{Line: line}, Message: fmt.Sprintf(format, args...), Mend: fix}
}
