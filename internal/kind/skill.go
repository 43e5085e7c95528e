package kind

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/value"
)

// The limits of the Agent Skills specification, in characters.
const (
	LongestSkillName        = 64
	LongestSkillDescription = 1024
	longestCompatibility    = 500
)

var skillName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\p{Ll}\p{Lo}\pN]+(-[\p{Ll}\p{Lo}\pN]+)*$`)
})

// PortableName returns the nearest name that every host and plugin format takes, or "". A skill's is the strictest.
func PortableName(name string) string {
	isOther := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	name = strings.Join(strings.FieldsFunc(strings.ToLower(name), isOther), "-")
	return strings.TrimRight(name[:min(len(name), LongestSkillName)], "-")
}

// SkillKeys are the fields of a SKILL.md that mean the same to several hosts.
var SkillKeys = []string{
	"name", "description", "license", "compatibility", "allowed-tools", "disallowed-tools", "argument-hint",
	"disable-model-invocation", "user-invocable", "model", "hooks", "paths",
}

// Deviation is a way in which a skill departs from the Agent Skills specification.
type Deviation struct {
	What string // such as "a name that is not its folder's"
	Fix  string
}

// SkillDeviations checks the frontmatter of the skill in a folder. It passes a missing name or description,
// which dotpack adds for the hosts that need one, and further keys, which every host accepts.
func SkillDeviations(folder string, fields value.Map) []Deviation {
	var found []Deviation
	addIf := func(holds bool, what, fix string) {
		if holds {
			found = append(found, Deviation{what, fix})
		}
	}
	name := pick.Text(fields.Get("name"))
	addIf(name != "" && name != folder, "a name that is not its folder's", "make the two the same")
	addIf(!skillName().MatchString(folder) || utf8.RuneCountInString(folder) > LongestSkillName,
		"a folder whose name is not up to 64 small letters, digits and single hyphens", "rename the folder")
	addIf(utf8.RuneCountInString(pick.Text(fields.Get("description"))) > LongestSkillDescription,
		"a description of more than 1024 characters", "shorten it, since most hosts cut it there")
	return append(found, OptionalFieldDeviations(fields)...)
}

// OptionalFieldDeviations is the part of [SkillDeviations] that is about neither the name nor the description.
func OptionalFieldDeviations(fields value.Map) []Deviation {
	var found []Deviation
	if utf8.RuneCountInString(pick.Text(fields.Get("compatibility"))) > longestCompatibility {
		found = append(found, Deviation{"a compatibility of more than 500 characters", "shorten it"})
	}
	isNested := func(f value.Field) bool {
		_, isList := f.Value.(value.List)
		return isList || pick.Map(f.Value) != nil
	}
	if slices.ContainsFunc(pick.Map(fields.Get("metadata")), isNested) {
		found = append(found, Deviation{"a list or a map in its metadata", "write each value there as text"})
	}
	return found
}
