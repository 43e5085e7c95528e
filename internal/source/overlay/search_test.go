package overlay

import (
	"maps"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

func skillCalled(name string) string { return "---\nname: " + name + "\ndescription: d\n---\nBody\n" }

// skillsAt returns a tree with a skill in each folder, and the files of more.
func skillsAt(more testenv.Tree, dirs ...string) testenv.Tree {
	tree := testenv.Tree{"README.md": ""}
	for _, dir := range dirs {
		tree[dir+"/SKILL.md"] = skillCalled(dir[strings.LastIndex(dir, "/")+1:])
	}
	maps.Copy(tree, more)
	return tree
}

func surveyOf(t *testing.T, tree testenv.Tree) *Catalog {
	t.Helper()
	catalog, err := Survey(single(t, tree, schema.Overlay{Include: []string{"skill/none"}}).Input)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

// offers lists the ids, with a ? after each that is optional.
func offers(c *Catalog) string {
	return list(c.Offers, func(o Offer) any {
		if o.Optional {
			return o.ID() + "?"
		}
		return o.ID()
	})
}

func TestASkillIsFoundInEveryLayout(t *testing.T) {
	for _, dir := range []string{
		"shrink", "speed/shrink", ".claude/skills/shrink", ".apm/skills/shrink", "a/b/c/d/e/shrink",
	} {
		set := resolve(t, remote(single(t, skillsAt(nil, dir), schema.Overlay{})))
		equal(t, dir+": "+ids(set)+plain(set), dir+": skill/shrink")
	}
	set := resolve(t, single(t, skillsAt(nil, "skills/a", "skills/build"), schema.Overlay{Dir: "skills"}))
	equal(t, ids(set)+plain(set), "skill/a skill/build")
	for _, dir := range []string{"node_modules/x/shrink", "dist/shrink", "a/b/c/d/e/f/shrink"} {
		equal(t, offers(surveyOf(t, skillsAt(nil, dir))), "")
	}
}

func TestASkillBesideTheUsualOnesIsOptional(t *testing.T) {
	tree := skillsAt(nil, "skills/a", ".claude/skills/b", "packages/x/skills/c", "d/e/f/g/deep")
	const named = `the overlay "main" has more outside its usual places, which is left out: skill/b, skill/c`
	equal(t, ids(resolve(t, single(t, tree, schema.Overlay{}), named)), "skill/a")
	equal(t, offers(surveyOf(t, tree)), "skill/a skill/b? skill/c? skill/deep?")
	for want, declared := range map[string]schema.Overlay{
		"skill/a":             {Include: []string{"skill/*"}},
		"skill/a skill/deep":  {Include: []string{"*", "skill/deep"}},
		"skill/p-b skill/p-c": {Prefix: "p-", Include: []string{"skill/b", "skill/p-c"}},
		"skill/b":             {Paths: map[schema.Kind][]string{"skill": {".claude/skills"}}},
		"skill/unaffected-a":  {Prefix: "unaffected-", Exclude: []string{"skill/b", "skill/c", "skill/deep"}},
	} {
		equal(t, ids(resolve(t, single(t, tree, declared))), want)
	}
}

func TestOtherLayoutsAreOptionalWhereTheSourceSaysWhatItHolds(t *testing.T) {
	for want, more := range map[string]testenv.Tree{
		"skill/b?":           {"overlay.toml": ""},
		"command/c skill/b?": {".claude-plugin/plugin.json": "{}", "commands/c.md": ""},
		"command/c skill/b":  {"commands/c.md": ""},
		"skill/b":            {".claude-plugin/plugin.json": "{}"},
	} {
		equal(t, offers(surveyOf(t, skillsAt(more, "b"))), want)
	}
	equal(t, offers(surveyOf(t, skillsAt(nil, "examples/x", "b", "tests/fixtures/y"))), "skill/b skill/x?")
	equal(t, offers(surveyOf(t, skillsAt(nil, "tests/fixtures/y"))), "skill/y?")
	atRoot := testenv.Tree{"SKILL.md": skillCalled("all")}
	equal(t, offers(surveyOf(t, skillsAt(atRoot, "skills/a"))), "skill/a skill/main?")
}

func TestPlainFilesAreCopiedBesideASampleSkill(t *testing.T) {
	tree := skillsAt(nil, "examples/x")
	set := resolve(t, single(t, tree, schema.Overlay{}), "left out: skill/x")
	equal(t, ids(set)+plain(set), ".agents/overlays/main/README.md .agents/overlays/main/examples/x/SKILL.md")
	set = resolve(t, single(t, tree, schema.Overlay{Include: []string{"skill/x"}}))
	equal(t, ids(set)+plain(set), "skill/x")
}

func TestACopyIsNotOfferedAgain(t *testing.T) {
	catalog := surveyOf(t, skillsAt(testenv.Tree{
		"docs/de/a/SKILL.md": "---\nname: a\ndescription: anders\n---\n", "old/a/SKILL.md": skillCalled("another"),
	}, "skills/a", ".claude/skills/a", ".cursor/skills/b", "src/skills/b"))
	equal(t, list(catalog.Offers, func(o Offer) any { return o.Name + "=" + o.Path }),
		"a=skills/a old-a=old/a b=src/skills/b")
	expectProblems(t, catalog.Unread, []string{"are taken for copies of it: docs/de/a"})

	tree := skillsAt(testenv.Tree{"old/a/SKILL.md": skillCalled("another")}, "skills/a")
	equal(t, ids(resolve(t, single(t, tree, schema.Overlay{Include: []string{"skill/a"}}))), "skill/a")
}

func TestTheSearchReportsNothingOfFoldersWithoutResources(t *testing.T) {
	tree := skillsAt(testenv.Tree{"docs/gone@": "nowhere", "docs/loop@": "..", "linked@": "skills"}, "skills/a")
	equal(t, ids(resolve(t, single(t, tree, schema.Overlay{}))), "skill/a")
	tree["skills/gone@"] = "nowhere"
	resolve(t, single(t, tree, schema.Overlay{}), "skills/gone: is a link to nothing")
	resolve(t, single(t, tree, schema.Overlay{Include: []string{"skill/a"}}))
}

func TestAProjectIsSearchedOnlyInTheHostsFolders(t *testing.T) {
	tree := skillsAt(nil, ".gamma/skills/a", ".cache/skills/b", "src/c")
	equal(t, ids(resolve(t, project(t, tree, schema.Overlay{Name: "main", Source: "."}))), "skill/a")
	tree["rules/r.md"] = ""
	set := resolve(t, project(t, tree, schema.Overlay{Name: "main", Source: "."}), "left out: skill/a")
	equal(t, ids(set), "rule/r")
}

func TestAPackageOfAPM(t *testing.T) {
	set := resolve(t, single(t, skillsAt(testenv.Tree{
		".apm/agents/b.agent.md": "", ".apm/instructions/c.instructions.md": "", ".apm/prompts/d.prompt.md": "",
		".apm/hooks/e.json": "{}",
	}, ".apm/skills/a"), schema.Overlay{}), "the kind hook, and lie where it is not read: .apm/hooks/e.json")
	equal(t, ids(set), "agent/b command/d rule/c skill/a")
}

func TestWhatLooksLikeAResourceElsewhereIsNamed(t *testing.T) {
	more := testenv.Tree{".claude/agents/x.md": "", "prompts/y.prompt.md": "", "prompts/notes.md": "", "mcp.json": "{}"}
	const agent, command, server = "read: .claude/agents/x.md", "read: prompts/y.prompt.md", "read: mcp.json"
	resolve(t, single(t, skillsAt(more, ".claude/skills/a"), schema.Overlay{}), server, command, agent)
	// Beside skills in the usual place, a dot folder is the contributors'.
	resolve(t, single(t, skillsAt(more, "skills/a"), schema.Overlay{}), server, command)
	expectProblems(t, surveyOf(t, skillsAt(more, "skills/a")).Unread, []string{agent, server, command})
	resolve(t, single(t, skillsAt(more, "skills/a"), schema.Overlay{Include: []string{"*"}}))

	set := resolve(t, single(t, skillsAt(more, "skills/a"), schema.Overlay{Paths: map[schema.Kind][]string{
		"mcp-server": {"mcp.json"}, "command": {"prompts/*.prompt.md"},
	}}))
	equal(t, ids(set), "command/y skill/a")
}

func TestASurveyMarksInternalSkills(t *testing.T) {
	catalog := surveyOf(t, skillsAt(testenv.Tree{
		"skills/b/SKILL.md": "---\nmetadata: {internal: true}\n---\n", "skills/broken/SKILL.md": "---\nname: a",
	}, "skills/a"))
	equal(t, list(catalog.Offers, func(o Offer) any { return o.Internal }), "false true")
	expectProblems(t, catalog.Unread, []string{"skills/broken/SKILL.md:1"})
}
