package adapters

import (
	"cmp"
	"path"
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
	validate:   func(h *Host) bool { return h.Rules.Suffix != "" || !h.hasRuleFolder() },
	canShare:   func(*job, *installed, *draft) bool { return true }, // a second copy would be read twice
	sections:   (*job).ruleSections,
	isOptional: (*job).hasNoText,
	format:     func(h *Host) Format { return h.Rules.Format },
	storedAs: func(h *Host) schema.Kind {
		if h.hasRuleFolder() {
			return schema.KindRule
		}
		return schema.KindMemory
	},
}

// hasRuleFolder reports whether the host has rule files of its own. It may still read another's.
func (h *Host) hasRuleFolder() bool {
	folders := h.Locations[schema.KindRule]
	return len(folders.Project)+len(folders.Local)+len(folders.User) > 0
}

// hasRuleFile reports whether a target gets the resource as a rule file, rather than in its memory.
func (j *job) hasRuleFile(t *target) bool {
	r := j.Resource
	if place, imported := j.Imported[r.ID()][t.Name]; imported && r.Kind == schema.KindRule {
		return t.Rules.Suffix != "" || j.isSource(place)
	}
	if t.resolved[schema.KindRule].Path == "" {
		return false
	}
	// Without a memory file, as in the local scope on some hosts, its text becomes a rule that always applies.
	return !alwaysApplies(r) && t.Rules.holds(r) || t.memoryPath() == "" && r.Dir == ""
}

func alwaysApplies(r *schema.Resource) bool {
	return len(r.Globs) == 0 && r.Activation == schema.ActivationAlways
}

func (j *job) draftRule(d *draft) error {
	r, table := j.Resource, d.Rules
	name := j.nameIn(table.Format)
	switch {
	case table.holds(r):
	case d.imported:
		d.lose(LossFeature, "when it applies, in an imported file (to have it written anew, exclude the rule for one apply)")
	case j.canStoreRule():
		d.pointsAtStore = true
		return j.writePage(d, table.Format, name, table.Always, j.loadOnDemandLine())
	default:
		d.refuse(LossPlace, noPrivatePlace(r.Kind))
		return nil
	}
	source := j.frontmatter(kind.ScopeKeys...)
	if !d.Canonical {
		source = source.Without("name")
	}
	fields := j.withScope(d, name, d.keep(nil, source, table.Fields))
	return j.writePage(d, table.Format, name, fields, j.body())
}

// withScope adds to a rule's fields those that say when it applies.
func (j *job) withScope(d *draft, name string, fields value.Map) value.Map {
	r, table := j.Resource, d.Rules
	switch {
	case len(r.Globs) > 0 && table.GlobKey != "":
		return withAll(fields.With(table.GlobKey, table.globValue(r.Globs)), table.Scoped)
	case r.Activation == schema.ActivationRequest && table.OnRequest:
		fields = withAll(fields.With("description", value.String(describe(r))), table.Request)
	case r.Activation == schema.ActivationManual && table.OnMention:
		fields = withAll(fields, table.Manual)
		if table.goesByDescription() {
			fields = fields.Without("description")
		}
	default:
		return withAll(fields, table.Always)
	}
	for _, field := range slices.Concat(table.Request, table.Manual) {
		if fields.Get(field.Key) == namePlaceholder {
			fields = fields.With(field.Key, value.String(path.Base(name)))
		}
	}
	return fields
}

func (t Rules) globValue(globs []string) value.Value {
	if !t.Joined {
		return value.Strings(globs...)
	}
	var plain []string
	for _, glob := range globs {
		plain = append(plain, expandBraces(glob)...)
	}
	if t.Bare {
		return yamltext.Bare(strings.Join(plain, ","))
	}
	return value.String(strings.Join(plain, ","))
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

// ruleSections gives a rule to hosts that get no rule file. Unless it always applies, it is copied into the store,
// and the block gets a line that sends the model there.
func (j *job) ruleSections(hosts []string) []state.Want {
	if alwaysApplies(j.Resource) {
		return j.alwaysOnSections(hosts)
	}
	if !j.canStoreRule() {
		for _, host := range hosts {
			j.omit(host, loss{LossPlace, noPrivatePlace(j.Resource.Kind)})
		}
		return nil
	}
	j.storeRule(hosts)
	return section(state.PartScopedRules, j.loadOnDemandLine())
}

func (j *job) storedRule() string { return j.Root.Store + "/scoped-rules/" + j.Resource.Name + ".md" }

func (j *job) canStoreRule() bool { return j.mayWrite(j.storedRule()) }

// storeRule adds the copy in the store, or adds the hosts to it.
func (j *job) storeRule(hosts []string) {
	file := j.storedRule()
	if at := slices.IndexFunc(j.wants, func(w state.Want) bool { return w.Path == file }); at >= 0 {
		j.wants[at].Hosts = sortedSet(append(j.wants[at].Hosts, hosts...))
		return
	}
	j.addFile(file, schema.File{Data: yamltext.Markdown(nil, strings.TrimLeft(j.body(), "\n"))}, hosts)
}

// loadOnDemandLine tells the model when to read the copy in the store.
func (j *job) loadOnDemandLine() string {
	r, file := j.Resource, codeSpan(j.readable(j.storedRule()))
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if r.Activation == schema.ActivationRequest {
		return "- Read " + file + " when this applies: " + oneLine(describe(r))
	}
	if r.Activation == schema.ActivationManual {
		return "- Read " + file + " only when the user names the rule " + codeSpan(r.Name) + "."
	}
	globs := make([]string, len(r.Globs))
	for i, glob := range r.Globs {
		globs[i] = codeSpan(glob)
	}
	ending := "."
	if r.Description != "" {
		ending = ": " + oneLine(r.Description)
	}
	return "- Before working on " + strings.Join(globs, ", ") + ", read " + file + ending
}

// codeSpan returns text as a Markdown code span on one line.
func codeSpan(text string) string {
	return markdown.Code(cmp.Or(strings.Join(strings.Fields(text), " "), " "))
}
