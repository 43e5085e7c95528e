package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAMixOfOdditiesGetsCleanFrontmatter(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const loose = "---\nname: lint\ndescription: Use it: often\n---\nLint.\n"
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for host, folder := range map[string]string{"claude-code": ".claude/skills", "opencode": ".agents/skills"} {
		p := withOverlay(t, tree{"skills/lint/SKILL.md": loose}, host)
		p.Must(0, "apply")
		same(t, p.read(folder+"/lint/SKILL.md"), loose)

		p.write(tree{"o/skills/lint/SKILL.md": "\ufeff" + crlf(loose)})
		p.Must(0, "apply")
		same(t, p.read(folder+"/lint/SKILL.md"), crlf(strings.Replace(loose, "Use it: often", `"Use it: often"`, 1)))
	}
}

func TestASkillThatAHostWouldDropIsRepairedOrNamed(t *testing.T) {
	t.Parallel()
	p := withOverlay(t, tree{
		"skills/spaced/SKILL.md":    "---\nname: My Skill\ndescription: Does it.\n---\nDo it.\n",
		"skills/Bad_Name/SKILL.md":  namedSkill("Bad_Name"),
		"skills/long/SKILL.md":      "---\nname: long\ndescription: " + strings.Repeat("word ", 300) + "end\n---\nDo it.\n",
		"skills/outer/SKILL.md":     namedSkill("outer"),
		"skills/outer/in/SKILL.md":  namedSkill("inner"),
		"skills/twin-a/SKILL.md":    namedSkill("twin"),
		"skills/twin-b/SKILL.md":    namedSkill("twin"),
		"skills/ordinary/SKILL.md":  namedSkill("ordinary"),
		"skills/ordinary/notes.txt": "Notes.\n",
	}, "codex", "zed")
	warnings := p.Must(0, "apply").Stderr
	wantLines(t, []string{warnings}, "left out for zed: skill/Bad_Name (a skill with")
	contains(t, warnings, "the end of a long description", "skill/outer: a further SKILL.md inside")
	lacks(t, warnings, "ordinary")
	for _, name := range []string{"spaced", "twin-a", "twin-b"} {
		contains(t, p.read(".agents/skills/"+name+"/SKILL.md"), "name: "+name+"\n")
	}
	lacks(t, p.read(".agents/skills/long/SKILL.md"), "end")
	same(t, p.read(".agents/skills/ordinary/SKILL.md"), namedSkill("ordinary"))
}

func TestDoctorChecksSkillsAgainstHostsAndTheSpecification(t *testing.T) {
	t.Parallel()
	p := withOnlyGit(t, tree{
		"dotpack.cue":                       hostsField("claude-code", "zed"),
		".claude/skills/Odd_Name/SKILL.md":  namedSkill("Odd_Name"),
		".claude/skills/ordinary/SKILL.md":  namedSkill("ordinary"),
		".agents/skills/misnamed/SKILL.md":  namedSkill("other"),
		".agents/skills/ordinary2/SKILL.md": namedSkill("ordinary2"),
	})
	wantLines(t, findingLines(examine(t, p), "installed", "subfolder", "trust"),
		"warning spec .claude/skills/Odd_Name/SKILL.md", "error rejected…misnamed/SKILL.md…zed drops it")
}

func TestAHostsBlockInASkill(t *testing.T) {
	t.Parallel()
	const skill = "---\nname: lint\ndescription: Lints.\nclaude-code:\n  model: haiku\n" +
		"opencode:\n  description: Lints, on OpenCode.\ncodex:\n  metadata: {short-description: Lint}\n" +
		"gemini-cli:\n  description: Lints, on Gemini.\n---\nLint.\n"
	p := withOverlay(t, tree{"skills/lint/SKILL.md": skill}, "claude-code", "codex", "gemini-cli", "opencode")
	warnings := p.Must(0, "apply").Stderr
	same(t, p.read(".claude/skills/lint/SKILL.md"), "---\nname: lint\ndescription: Lints.\nmodel: haiku\n---\nLint.\n")
	contains(t, p.read(".opencode/skills/lint/SKILL.md"), "description: Lints, on OpenCode.")
	shared := p.read(".agents/skills/lint/SKILL.md")
	contains(t, shared, "description: Lints.\n", "short-description: Lint")
	lacks(t, shared, "haiku", "OpenCode", "Gemini")
	contains(t, warnings, "lost on gemini-cli: field description for one host")
	p.Must(0, "check")
}

func TestAFieldForWhichOneHostDropsASkill(t *testing.T) {
	t.Parallel()
	p := withOverlay(t, tree{
		"skills/plain/SKILL.md": "---\nname: plain\ndescription: Does it.\ntools: [Read]\n---\nDo it.\n",
		"skills/odd/SKILL.md":   "---\nname: odd\ndescription: Does it.\ntools: [{name: Read}]\n---\nDo it.\n",
	}, "factory-droid")
	p.says(0, "left out for factory-droid: skill/odd (a skill with a value for tools", "apply")
	same(t, holding(p.at(".agents/skills").tree(), "Do it."), []string{"plain/SKILL.md"})
}
