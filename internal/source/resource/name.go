package resource

import (
	"cmp"
	"path"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// NameOf returns the name that a file gives a resource, and whether files so named are resources of that kind.
func NameOf(k schema.Kind, file string) (string, bool) {
	info, base := kind.Of(k), path.Base(file)
	if !info.Nested {
		file = base
	}
	for _, suffix := range info.Suffixes {
		if cut := len(base) - len(suffix); cut > 0 && strings.EqualFold(base[cut:], suffix) {
			isReadme := info.Shape == kind.Page && strings.EqualFold(base, "README.md")
			return file[:len(file)-len(suffix)], base[0] != '.' && !isReadme
		}
	}
	return strings.TrimSuffix(file, path.Ext(file)), false
}

// SourcePath returns where a resource's source is in an overlay; for a skill, its SKILL.md.
func SourcePath(id schema.ID) string {
	info, name := kind.Of(id.Kind()), id.Name()
	switch info.Shape {
	case kind.Tree:
		name += "/" + SkillFile
	case kind.Entries: // the file states the name itself, so its own only has to be unique
		if safe := SafeName(name); safe != name {
			name = cmp.Or(safe, "server") + "-" + digest.Exact([]byte(name))[:6]
		}
	case kind.Page: // a name such as x.prompt would lose its end to the suffix .prompt.md
		if read, _ := NameOf(info.Kind, name+info.Suffix()); read != name {
			name += path.Ext(name)
		}
	case kind.Text, kind.Elements:
	}
	return info.Folder + "/" + name + info.Suffix()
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

// Rename gives r another name, in its frontmatter too.
func Rename(r *schema.Resource, name string) error {
	if r.Kind == schema.KindSkill {
		return renameSkill(r, name)
	}
	if r.Fields.Get("name") != nil {
		r.Fields = r.Fields.With("name", value.String(name))
	}
	r.Name = name
	return nil
}
