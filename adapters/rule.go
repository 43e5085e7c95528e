package adapters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters/internal/yamltext"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

var ruleCodec = codec{
	render:     (*job).draftRule,
	validate:   func(h *Host) bool { return h.Rules.Suffix != "" && h.Rules.GlobKey != "" },
	canShare:   func(*job, *installed, *draft) bool { return true }, // a second copy would be read twice
	sections:   (*job).ruleSections,
	isOptional: (*job).hasNoText,
	format:     func(h *Host) Format { return h.Rules.Format },
	storedAs: func(h *Host) schema.Kind {
		if _, hasFiles := h.Locations[schema.KindRule]; hasFiles {
			return schema.KindRule
		}
		return schema.KindMemory
	},
}

// hasRuleFile reports whether a target gets the resource as a rule file, rather than in its memory.
func (j *job) hasRuleFile(t *target) bool {
	r := j.Resource
	if _, imported := j.Imported[r.ID()][t.Name]; imported && r.Kind == schema.KindRule {
		return t.Rules.Suffix != ""
	}
	if t.resolved[schema.KindRule].Path == "" {
		return false
	}
	// Without a memory file, as in the local scope on some hosts, always-on text becomes a rule without globs.
	return len(r.Globs) > 0 || t.memoryPath() == "" && r.Dir == ""
}

func (j *job) draftRule(d *draft) error {
	source := j.frontmatter(kind.ScopeKeys...)
	if !d.Canonical {
		source = source.Without("name")
	}
	fields := d.keep(nil, source, d.Rules.Fields)
	return j.writeRule(d, j.nameIn(d.Rules.Format), fields, j.body())
}

// writeRule makes the draft a rule file, with the fields that say when it applies.
func (j *job) writeRule(d *draft, name string, fields value.Map, body string) error {
	r, table := j.Resource, d.Rules
	if len(r.Globs) == 0 {
		return j.writePage(d, table.Format, name, withAll(fields, table.Always), body)
	}
	var globs value.Value = value.Strings(r.Globs...)
	if table.Joined {
		var plain []string
		for _, glob := range r.Globs {
			plain = append(plain, expandBraces(glob)...)
		}
		globs = value.String(strings.Join(plain, ","))
		if table.Bare {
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
		globs = slices.Replace(globs, i, i+1, choices...)
		if len(globs) > most {
			return []string{glob}
		}
	}
	return globs
}

// ruleSections gives a rule to hosts without rule files. One with globs is copied into the store, and the block
// gets a line that sends the model there.
func (j *job) ruleSections(hosts []string) []state.Want {
	r := j.Resource
	if len(r.Globs) == 0 {
		return j.alwaysOnSections(hosts)
	}
	file := j.Root.Store + "/scoped-rules/" + r.Name + ".md"
	if j.Scope == schema.ScopeLocal && j.view.shared(file) {
		for _, host := range hosts {
			j.omit(host, loss{LossPlace, noPrivatePlace(r.Kind)})
		}
		return nil
	}
	data := yamltext.Markdown(nil, strings.TrimLeft(j.body(), "\n"))
	j.addFile(file, schema.File{Data: data}, hosts)
	globs := make([]string, len(r.Globs))
	for i, glob := range r.Globs {
		globs[i] = codeSpan(glob)
	}
	ending := "."
	if r.Description != "" {
		ending = ": " + strings.Join(strings.Fields(r.Description), " ")
	}
	line := "- Before working on " + strings.Join(globs, ", ") + ", read " + codeSpan(j.readable(file)) + ending
	return section(state.PartScopedRules, line)
}

// codeSpan returns text as a Markdown code span on one line.
func codeSpan(text string) string {
	return markdown.Code(cmp.Or(strings.Join(strings.Fields(text), " "), " "))
}
