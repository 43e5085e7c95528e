package adapters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters/internal/yamltext"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// scopeKeys are the fields that say when a rule applies, which a resource's globs stand for.
var scopeKeys = []string{"paths", "globs", "applyTo", "alwaysApply", "trigger"}

// hasRuleFile reports whether a target gets the resource as a rule file, rather than in its memory.
func (j *job) hasRuleFile(t *target) bool {
	r := j.Resource
	if _, imported := j.Imported[r.ID()][t.Name]; imported && r.Kind == schema.KindRule {
		return t.Rules.Suffix != ""
	}
	if t.spots[schema.KindRule].Path == "" {
		return false
	}
	// A rule that is always on can stand in for a private memory file.
	return len(r.Globs) > 0 || t.spots[schema.KindMemory].Path == "" && r.Dir == ""
}

func (j *job) draftRule(d *draft) error {
	r, table := j.Resource, d.Rules
	name, body := j.nameIn(table.Format), j.withInstalledPath(r.Body)
	var fields value.Map
	if r.Kind == schema.KindRule {
		source := j.frontmatter(scopeKeys...)
		if !d.Canonical {
			source = source.Without("name")
		}
		fields = d.keep(nil, source, table.Fields)
	} else {
		name = string(r.Kind) + "." + j.names[r.ID()]
		if body = strings.TrimSpace(body + "\n\n" + j.routing()); body == "" {
			return nil
		}
	}
	if len(r.Globs) == 0 {
		return j.writePage(d, table.Format, name, withAll(fields, table.Always), body)
	}
	var globs value.Value = value.Strings(r.Globs...)
	if table.Joined {
		var plain []string
		for _, glob := range r.Globs {
			plain = append(plain, expandBraces(glob)...)
		}
		if globs = value.String(strings.Join(plain, ",")); table.Bare {
			globs = yamltext.Bare(strings.Join(plain, ","))
		}
	}
	return j.writePage(d, table.Format, name, withAll(fields.With(table.GlobKey, globs), table.Scoped), body)
}

// expandBraces spells out *.{a,b}, whose comma would split a list of globs. It gives up on one that grows too far.
func expandBraces(glob string) []string {
	const most = 256
	globs := []string{glob}
	for i := 0; i < len(globs); {
		end := strings.IndexByte(globs[i], '}')
		start := strings.LastIndexByte(globs[i][:max(end, 0)], '{')
		if start < 0 {
			i++
			continue
		}
		choices := strings.Split(globs[i][start+1:end], ",")
		for n, choice := range choices {
			choices[n] = globs[i][:start] + choice + globs[i][end+1:]
		}
		if globs = slices.Replace(globs, i, i+1, choices...); len(globs) > most {
			return []string{glob}
		}
	}
	return globs
}

// installScopedRule copies a rule into the store, and returns the line that sends a model there.
func (j *job) installScopedRule(hosts []string) (line string, ok bool) {
	r := j.Resource
	file := j.Root.Store + "/scoped-rules/" + r.Name + ".md"
	if j.Scope == schema.ScopeLocal && j.view.shared(file) {
		return "", false
	}
	data := yamltext.Markdown(nil, strings.TrimLeft(j.withInstalledPath(r.Body), "\n"))
	j.add(state.Want{Claim: state.Claim{Form: state.FormFile, Path: file}, File: schema.File{Data: data}}, hosts)
	globs := make([]string, len(r.Globs))
	for i, glob := range r.Globs {
		globs[i] = code(glob)
	}
	line = "- Before working on " + strings.Join(globs, ", ") + ", read " + code(j.readable(file))
	if r.Description != "" {
		return line + ": " + strings.Join(strings.Fields(r.Description), " "), true
	}
	return line + ".", true
}

// code returns text as a Markdown code span on one line.
func code(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	fence, pad := "`", ""
	for strings.Contains(text, fence) {
		fence, pad = fence+"`", " "
	}
	return fence + pad + cmp.Or(text, " ") + pad + fence
}
