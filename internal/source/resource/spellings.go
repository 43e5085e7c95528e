package resource

// SkillFile is the file that makes a folder a skill.
const SkillFile = "SKILL.md"

// SkillFiles are the names that a source may give its [SkillFile], in order of preference.
var SkillFiles = []string{SkillFile, "skill.md", "Skill.md", "SKILL.MD"}

// SpecFiles are the names of an agent's spec, in order of preference.
var SpecFiles = []string{"spec.yaml", "spec.yml"}
