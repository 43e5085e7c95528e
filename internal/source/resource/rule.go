package resource

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// parseRule reads a rule. Only one that applies by its globs has any.
func parseRule(reader Reader, file string, data []byte) (Parsed, error) {
	name, _ := NameOf(schema.KindRule, file)
	parsed, err := reader.readPage(schema.KindRule, name, data, func(p *page) { p.readScope(file) })
	if err != nil {
		return parsed, err
	}
	r := parsed.Resources[0]
	if len(r.Globs) == 0 && r.Activation == schema.ActivationAlways { // it goes into the managed block
		parsed.Warnings = checkFences(r.Body, data)
	}
	return parsed, nil
}

// readScope fills in when a rule applies, from any host's way of saying so.
func (p *page) readScope(file string) {
	globs := p.globs()
	excludes := slices.ContainsFunc(globs, func(glob string) bool { return strings.HasPrefix(glob, "!") })
	isAlways, hasSwitch := kind.Flag(p.Fields.Get("alwaysApply"))
	mode := strings.ToLower(cmp.Or(pick.Text(p.Fields.Get("trigger")), pick.Text(p.Fields.Get("inclusion"))))
	switch {
	case isAlways, mode == "always_on", mode == "always":
	case mode == "model_decision", mode == "auto":
		p.Activation = schema.ActivationRequest
	case mode == "manual":
		p.Activation = schema.ActivationManual
	case !excludes && slices.ContainsFunc(globs, matchesEverything):
	case len(globs) > 0:
		p.Globs = globs
	case p.Description != "" && (hasSwitch || strings.HasSuffix(file, ".instructions.md")):
		p.Activation = schema.ActivationRequest
	case hasSwitch, mode == "glob", mode == "filematch": // nothing else would ever load it
		p.Activation = schema.ActivationManual
	}
}

func (p *page) globs() []string {
	globs := sets.Unique(p.listAny("paths"))
	if found, ok := expansion.Globs(globs, len(p.source)-len(p.Body)); !ok {
		line := 1
		for _, key := range kind.Spellings("paths") {
			line = max(line, p.line(key))
		}
		p.fail(line, found.Mend, "%s", found.Message)
	}
	return globs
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
	fields = withOptional(fields, "paths", value.Strings(r.Globs...), len(r.Globs) > 0)
	return encodePageOf(r, append(fields, ActivationFields(r.Activation, r.Description != "")...))
}

// ActivationFields returns the fields by which a source says that a rule does not always apply.
func ActivationFields(activation schema.Activation, hasDescription bool) value.Map {
	switch {
	case activation == schema.ActivationAlways:
		return nil
	case activation == schema.ActivationManual:
		return value.Map{pick.TextField("trigger", "manual")}
	case hasDescription:
		return value.Map{{Key: "alwaysApply", Value: value.Bool(false)}}
	}
	return value.Map{pick.TextField("trigger", "model_decision")}
}
