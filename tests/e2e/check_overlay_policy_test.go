package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	namesPolicy  = "policy: \"policy.cue\"\n"
	onlyWiki     = "resources: [=~\"^mcp-server/\"]: command: \"wiki-mcp\"\n"
	wikiServer   = "mcp: wiki: command: \"wiki-mcp\"\n"
	strayServer  = "mcp: db: command: \"db-mcp\"\n"
	strayCommand = ".claude/commands/stray.md"
)

func policyOverlay(policy string) tree {
	return tree{"overlay.cue": namesPolicy, "policy.cue": policy, "rules/style.md": "Use tabs.\n"}
}

// underLocalPolicy returns an applied project whose overlay, in ./acme, has a policy.
func underLocalPolicy(t *testing.T, policy string, files ...tree) project {
	t.Helper()
	const overlay = "overlays: acme: source: \"./acme\"\n"
	p := newProject(t, tree{"dotpack.cue": hostsField("claude-code") + overlay + wikiServer})
	for name, content := range policyOverlay(policy) {
		p.write(tree{"acme/" + name: content})
	}
	p.write(files...)
	p.Must(0, "apply")
	return p
}

// underGitPolicy returns an applied and committed project whose git overlay, acme, has a policy.
func underGitPolicy(t *testing.T, policy string) project {
	t.Helper()
	url, _ := gitSource(t, policyOverlay(policy))
	overlay := fmt.Sprintf("overlays: acme: source: %q\n", url)
	p := newProject(t, tree{"dotpack.cue": hostsField("claude-code") + overlay + wikiServer})
	p.Must(0, "apply")
	p.commit()
	return p
}

func declareMore(p project, lines string) {
	p.write(tree{"dotpack.cue": p.read("dotpack.cue") + lines})
}

func TestAnOverlaysPolicyReachesEveryReport(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const total = "The policy is not met: 1 breach."
	p := underGitPolicy(t, onlyWiki)
	p.Must(0, "check")
	p.Must(0, "plan", "--detailed-exitcode")
	declareMore(p, strayServer)

	contains(t, p.Must(0, "plan").Stdout, "+ mcp-server/db", total)
	contains(t, p.Must(2, "apply").Stdout, "Applied: 1 added", total)
	contains(t, p.read(".mcp.json"), "db-mcp")
	contains(t, p.Must(2, "apply", "-q").Stdout, total)
	contains(t, p.Must(2, "apply", "-r").Stdout, total, "1 with conflicts or breaches")
	lacks(t, p.Must(2, "plan", "--detailed-exitcode").Stdout, "in step")
	contains(t, p.Must(2, "check").Stdout,
		"breach: acme:policy.cue:1:", "mcp-server/db is in dotpack.cue:4", "policy of overlay acme", total)
	contains(t, p.Must(2, "check", "--format", "github").Stdout, "title=dotpack%3A policy breach", "acme:policy.cue:1")
	contains(t, p.Must(2, "check", "--format", "markdown").Stdout, "**policy breach**", total)
	contains(t, p.Must(2, "check", "--format", "sarif").Stdout, `"ruleId": "policy-breach"`)
	type breach struct{ Path, Resource, Rule string }
	for _, command := range []string{"check", "apply"} {
		result := decode[struct{ Breaches []breach }](t, p.Must(2, command, "--format", "json").Stdout)
		same(t, result.Breaches, []breach{{"acme:policy.cue", "mcp-server/db", "policy"}})
	}

	p.write(tree{"own.cue": "hosts: [\"codex\"]\n"})
	contains(t, p.Must(2, "check", "--policy", "own.cue").Stdout, "acme:policy.cue", "own.cue", "2 breaches")
}

func TestACommandThatEditsShowsWhatThePolicyRefuses(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := underLocalPolicy(t, onlyWiki)
	lacks(t, p.Must(0, "mcp", "add", "second", "--apply", "--", "wiki-mcp").Stdout, "breach")
	contains(t, p.Must(0, "mcp", "add", "db", "--dry-run", "--", "db-mcp").Stdout, "breach: acme/policy.cue:1")
	contains(t, p.Must(2, "mcp", "add", "db", "--apply", "--", "db-mcp").Stdout, "breach: acme/policy.cue:1")
	lacks(t, p.Must(0, "remove", "mcp-server/db", "--apply").Stdout, "breach")
}

func TestApplyJudgesTheStateThatItLeaves(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const policy = "hostPermissions: [_]: deny: \"Read(./.env)\"!: _\nresources: [_]: state: \"in step\"\n"
	p := underLocalPolicy(t, policy, tree{"acme/overlay.cue": namesPolicy + "permissions: deny: [\"Read(./.env)\"]\n"})
	p.Must(0, "check")
	p.remove(".claude/settings.json")
	contains(t, p.Must(2, "check").Stdout, "the policy requires")
	lacks(t, p.Must(0, "plan").Stdout, "breach")
	p.Must(0, "apply")
}

func TestThePolicyIsReadFromTheSource(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := underGitPolicy(t, onlyWiki)
	declareMore(p, strayServer+"unmanaged: [\".agents/overlays/acme\"]\n")
	p.write(tree{".agents/overlays/acme/policy.cue": "", ".agents/overlays/acme/overlay.cue": ""})
	p.Must(2, "apply")
	contains(t, p.Must(2, "check").Stdout, "acme:policy.cue:1", "mcp-server/db")
}

func TestAPolicyThatCannotBeUsedFailsCheck(t *testing.T) {
	testenv.Slow(t)
	testenv.Unix(t)
	t.Parallel()
	for name, cause := range map[string]string{
		"gone.cue":      `acme/overlay.cue:1:1: the policy of overlay acme cannot be used: "gone.cue" is missing`,
		"rules":         "is a folder",
		"../beside.cue": "outside the overlay",
		"link.cue":      "is a link out of the overlay",
		"broken.cue":    "acme/broken.cue:1",
		"inner.cue":     "",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := underLocalPolicy(t, "")
			p.write(tree{
				"beside.cue": "", "acme/broken.cue": "hosts: [", "acme/rules/new.md": "New.\n",
				"acme/overlay.cue": fmt.Sprintf("policy: %q\n", name),
			})
			must(t, os.Symlink("../beside.cue", filepath.Join(p.Dir, "acme", "link.cue")))
			must(t, os.Symlink("policy.cue", filepath.Join(p.Dir, "acme", "inner.cue")))
			p.Run("apply")
			if cause == "" {
				p.Must(0, "check")
				return
			}
			contains(t, p.Must(2, "check").Output(), cause)
		})
	}
}

func TestAPolicySeesItsOverlaysInputs(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const policy = "if inputs.tier == \"strict\" {\n\tunmanaged: []\n}\n"
	p := underLocalPolicy(t, policy, tree{
		"acme/overlay.cue": namesPolicy + "inputs: tier: *\"open\" | \"strict\"\n", strayCommand: "Do it.\n",
	})
	p.Must(0, "check")
	declareMore(p, "overlays: acme: with: tier: \"strict\"\n")
	contains(t, p.Must(2, "check").Stdout, strayCommand, "command/stray")
}

func TestOnlyADeclaredOverlaysPolicyCounts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := underLocalPolicy(t, "", tree{
		"acme/overlay.toml": "requires = [\"other\"]\n",
		"other/overlay.cue": namesPolicy, "other/policy.cue": "hosts: [\"codex\"]\n", "other/overlay.toml": "",
	})
	contains(t, p.Must(0, "list").Stdout, "other")
	p.Must(0, "check")
	declareMore(p, "overlays: other: source: \"./other\"\n")
	contains(t, p.Must(2, "apply").Stdout, "policy of overlay other")
}

func TestASharedPolicyGivesEveryoneTheSameAnswer(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const policy = onlyWiki + "hosts: [\"claude-code\"]\nunmanaged: []\notherHosts: []\nhostSettings: []\n" +
		"resources: \"mcp-server/wiki\"!: state: \"in step\"\n"
	for name, files := range map[string]tree{
		"a personal declaration": {
			"dotpack.local.cue": "hosts: [\"cursor\"]\ndisable: [\"mcp-server/wiki\"]\n" +
				"hooks: bell: {event: \"Stop\", command: \"bell\"}\n",
		},
		"a host's personal file": {".claude/settings.local.json": `{"model": "opus"}`},
		"personal memory":        {"CLAUDE.local.md": "Call me by my name.\n"},
		"an ignored file":        {".gitignore": "stray.md\n", strayCommand: "Do it.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := underLocalPolicy(t, policy)
			p.commit()
			p.write(files)
			p.Must(0, "apply")
			p.Must(0, "check")
			p.Must(2, "check", "--policy", "acme/policy.cue")
			if !p.has("dotpack.local.cue") {
				p.git("add", "--force", "--", ".", ":!.dotpack/local")
				p.Must(2, "check")
			}
		})
	}
}

func TestAPersonalOverlaysPolicyJudgesEverything(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const personal = "overlays: mine: source: \"./mine\"\n"
	p := underLocalPolicy(t, "", tree{
		"dotpack.local.cue": personal, "mine/overlay.cue": namesPolicy,
		"mine/policy.cue": "resources: [_]: kind: !=\"hook\"\n",
	})
	p.write(tree{"dotpack.local.cue": personal + "hooks: bell: {event: \"Stop\", command: \"bell\"}\n"})
	contains(t, p.Must(2, "apply").Stdout, "hook/bell is in dotpack.local.cue:2", "policy of overlay mine")
}

func TestAPolicyCountsIgnoredOutputThatACloneLacks(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := underLocalPolicy(t, "toolGrants: []\n")
	declareMore(p, "output: \"ignore\"\n")
	p.Must(0, "apply")
	p.commitAndClone().Must(0, "check")
	p.write(tree{"acme/skills/run/SKILL.md": withFields("name: run\ndescription: d\nallowed-tools: Bash")})
	p.Must(2, "apply")
	p.commit()
	contains(t, p.clone("later").Must(2, "check").Stdout, "toolGrants", "skill/run")
}

func TestTheStatCacheKeepsAPolicysAnswerUntilAFileChanges(t *testing.T) {
	testenv.Slow(t)
	testenv.Unix(t)
	t.Parallel()
	p := underLocalPolicy(t, "unmanaged: []\n")
	p.commit()
	cacheState := func() (state string) {
		files, _ := filepath.Glob(filepath.Join(p.Dir, ".dotpack", "local", "stat-????"))
		for _, file := range files {
			info, err := os.Stat(file)
			must(t, err)
			state += fmt.Sprint(info.ModTime())
		}
		return state
	}
	warm := func() {
		t.Helper()
		for range 100 { // a check that computes its answer rewrites the cache
			before := cacheState()
			if p.Must(0, "check"); before != "" && cacheState() == before {
				return
			}
		}
		t.Fatal("no check was answered from the stat cache")
	}
	warm()
	p.write(tree{strayCommand: "Do it.\n"})
	for range 3 {
		contains(t, p.Must(2, "check").Stdout, strayCommand, "    unmanaged: []")
		p.Must(2, "apply")
	}
	p.write(tree{".gitignore": "stray.md\n"})
	warm()
	p.git("add", "--force", strayCommand)
	p.Must(2, "check")
}

func TestPreCommitHoldsTheIndexToThePolicy(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	hook := []string{"git-hooks", "run", "pre-commit"}
	fixing := []string{"git-hooks", "run", "pre-commit", "--fix"}
	p := underGitPolicy(t, onlyWiki+"unmanaged: []\n")
	p.write(tree{strayCommand: "Do it.\n"})
	same(t, p.Must(0, hook...).Output(), "")
	p.git("add", strayCommand)
	contains(t, p.Must(2, hook...).Stdout, strayCommand, "dotpack: the commit was stopped. The policy is not met")
	p.Must(2, fixing...)
	p.git("rm", "--force", strayCommand)

	declareMore(p, "mcp: second: command: \"wiki-mcp\"\n")
	p.git("add", "dotpack.cue")
	p.Must(0, fixing...)
	declareMore(p, strayServer)
	p.git("add", "dotpack.cue")
	contains(t, p.Must(2, fixing...).Stdout, "applied and staged", "mcp-server/db", "the commit was stopped")
}

func TestAGitHookWithoutASourceWarnsAndPasses(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	url, _ := gitSource(t, tree{"rules/more.md": "More.\n"})
	p := underLocalPolicy(t, "unmanaged: []\n")
	declareMore(p, fmt.Sprintf("overlays: kit: source: %q\n", url))
	p.Must(0, "apply")
	p.write(tree{strayCommand: "Do it.\n"})
	p.commit()
	p.Must(2, "git-hooks", "run", "pre-commit")
	elsewhere := p.freshClone()
	const warning = "the policy of overlay acme was not checked, since the source of kit cannot be read here"
	contains(t, elsewhere.Must(0, "git-hooks", "run", "pre-commit").Stderr, warning)
	contains(t, elsewhere.Must(0, "check", "--offline").Stderr, warning)
	elsewhere.Must(2, "check")
}
