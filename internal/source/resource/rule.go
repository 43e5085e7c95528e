package resource

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// parseRule reads a rule. One that always applies has no globs.
func parseRule(reader Reader, file string, data []byte) (Parsed, error) {
	name, _ := NameOf(schema.KindRule, file)
	r, err := reader.readPage(schema.KindRule, name, data, (*page).readGlobs)
	parsed, err := single(r, err)
	if err == nil && len(r.Globs) == 0 { // it goes into the managed block
		parsed.Warnings = checkFences(r.Body, data)
	}
	return parsed, err
}

func (p *page) readGlobs() {
	globs := sets.Unique(p.listAny("paths"))
	if found, ok := expansion.Globs(globs, len(p.source)-len(p.Body)); !ok {
		line := 1
		for _, key := range kind.Spellings("paths") {
			line = max(line, p.line(key))
		}
		p.fail(line, found.Mend, "%s", found.Message)
	}
	always, _ := scalarText(p.Fields.Get("alwaysApply"))
	excludes := slices.ContainsFunc(globs, func(glob string) bool { return strings.HasPrefix(glob, "!") })
	if !strings.EqualFold(always, "true") && (excludes || !slices.ContainsFunc(globs, matchesEverything)) {
		p.Globs = globs
	}
}

func matchesEverything(glob string) bool {
	switch strings.TrimPrefix(glob, "./") {
	case "*", "**", "**/*", "**/**", "**/*.*", "*.*":
		return true
	}
	return false
}

func encodeRule(r *schema.Resource) ([]byte, error) {
	fields := withText(r.Fields, "description", r.Description).Without(kind.ScopeKeys[1:]...)
	return encodePageOf(r, withOptional(fields, "paths", value.Strings(r.Globs...), len(r.Globs) > 0))
}
