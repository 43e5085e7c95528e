package adapters

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// blockCodec renders the base of the managed block, whose text is the resource's Body. It belongs to the block and
// not to a host, so a host without a memory file loses nothing.
var blockCodec = codec{
	render:     (*job).draftTextAsRule,
	validate:   (*Host).hasMemory,
	canShare:   (*job).isPortable,
	location:   schema.KindRule,
	sections:   func(j *job, _ []string) []state.Want { return section(state.PartBase, j.body()) },
	isOptional: func(*job) bool { return true },
}

// overlayCodec renders what an overlay's manifest adds to the managed block: always-on rules and routing lines.
var overlayCodec = codec{
	render:     (*job).draftTextAsRule,
	validate:   (*Host).hasMemory,
	canShare:   (*job).isPortable,
	location:   schema.KindRule,
	sections:   (*job).alwaysOnSections,
	isOptional: (*job).hasNoText,
}

// addToBlocks puts the resource into the managed block of each target's memory file.
func (j *job) addToBlocks(targets []*target) {
	r := j.Resource
	var files, hosts []string
	readers := map[string][]string{}
	for _, t := range targets {
		file, whyNot := j.memoryOf(t)
		if whyNot != "" {
			if !j.codec.isOptional(j) {
				j.omit(t.Name, loss{LossPlace, whyNot})
			}
			continue
		}
		if r.HostFields[t.Name] != nil {
			j.report(t.Name, loss{LossField, "fields for one host, in always-on text"})
		}
		files, hosts, readers[file] = append(files, file), append(hosts, t.Name), append(readers[file], t.Name)
	}
	if j.Scope == schema.ScopeUser && len(targets) > 0 && r.Dir == "" {
		files = append(files, j.Root.Store+"/"+memoryFile)
	}
	if len(files) == 0 {
		return
	}
	sections := j.codec.sections(j, sortedSet(hosts))
	for _, file := range sortedSet(files) {
		for _, want := range sections {
			want.Path, want.Form, want.Rank = file, state.FormSection, r.Rank
			j.add(want, sortedSet(readers[file]))
		}
	}
}

// memoryOf returns the file whose block gives the resource to a target, or why there is none.
func (j *job) memoryOf(t *target) (file, whyNot string) {
	r, file := j.Resource, t.memoryPath()
	switch {
	case file == "" && r.Kind == schema.KindRule && j.Scope != schema.ScopeLocal && !t.Memory.Persona:
		return "", j.noPlace(t, r.Kind)
	case file == "":
		return "", j.noPlace(t, schema.KindMemory)
	case r.Dir == "":
		return file, ""
	case j.Scope == schema.ScopeUser:
		return "", "field dir, in the user scope"
	case j.Scope == schema.ScopeLocal && (tierOf(t.Memory.Tiers, file) < 0 || j.view.shared(path.Join(r.Dir, file))):
		return "", "no private place for a folder's memory"
	}
	return path.Join(r.Dir, file), ""
}

// section returns text as one part of a block, or nothing if it is blank.
func section(part state.Part, text string) []state.Want {
	text = markdown.TrimBlankLines(text)
	if text == "" {
		return nil
	}
	return []state.Want{{Claim: state.Claim{Part: part}, Text: text}}
}

func (j *job) alwaysOnSections([]string) []state.Want {
	return append(section(state.PartRules, j.body()), section(state.PartRouting, j.routing())...)
}

// hasNoText reports whether the resource would add nothing to a block.
func (j *job) hasNoText() bool { return strings.TrimSpace(j.Resource.Body) == "" && j.routing() == "" }

// routing returns the resource's routing lines as a bullet list.
func (j *job) routing() string {
	var bullets []string
	for _, line := range j.Resource.Routing {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if !strings.HasPrefix(line, "- ") && !strings.HasPrefix(line, "* ") {
			line = "- " + line
		}
		bullets = append(bullets, j.withInstalledPath(line))
	}
	// Mixed markers would make several lists, which a formatter then sets apart.
	if slices.ContainsFunc(bullets, func(bullet string) bool { return bullet[0] == '-' }) {
		for i, bullet := range bullets {
			bullets[i] = "-" + bullet[1:]
		}
	}
	return strings.Join(bullets, "\n")
}
