package resource

import "slices"

// aliases are the other keys under which a source may have a field. Encode writes the canonical one.
var aliases = map[string][]string{
	"paths":           {"globs", "applyTo"},
	"disallowedTools": {"disallowed-tools"},
	"url":             {"httpUrl", "serverUrl"},
	"type":            {"transport"},
	"mcpServers":      {"servers"},
}

// Spellings returns the keys under which a source may have a field, the canonical one first:
// for "url", also "httpUrl" and "serverUrl".
func Spellings(key string) []string { return slices.Concat([]string{key}, aliases[key]) }

// ScopeKeys are the fields by which a rule's source may say when it applies. Encode writes the first.
var ScopeKeys = append(Spellings("paths"), "alwaysApply", "trigger")

// ToolKeys are the fields by which an agent's source may limit its tools.
var ToolKeys = append(Spellings("tools"), Spellings("disallowedTools")...)

// SkillFile is the file that makes a folder a skill.
const SkillFile = "SKILL.md"

// SkillFiles are the names that a source may give its [SkillFile], in order of preference.
var SkillFiles = []string{SkillFile, "skill.md", "Skill.md", "SKILL.MD"}

// SpecFiles are the names of an agent's spec, in order of preference.
var SpecFiles = []string{"spec.yaml", "spec.yml"}
