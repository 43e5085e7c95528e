package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	heronFile  = ".agents/hosts/heron.cue"
	leastHeron = "version: 1\nskill: project:  \".heron/skills\"\nmemory: project: \"AGENTS.md\"\n"
	heronLint  = ".heron/skills/lint/SKILL.md"

	fullHeron = leastHeron + `
program: "heron"
agent: {project: ".heron/agents", statesName: true}
rule: {project: ".heron/rules", globKey: "files"}
command: {project: ".heron/prompts", arguments: "<input>"}
"mcp-server": {
	project: ".heron/config.json"
	key:     "servers"
	stdio: {command: "run", args: "with", env: "vars"}
	reference: {open: "%", close: "%"}
}
hook: {project: ".heron/config.json", key: "on", events: PreToolUse: "before", tools: Bash: "shell", layout: "flat"}
`
)

// withHeron returns a project that declares one skill for a host of its own.
func withHeron(t *testing.T, definition string) project {
	t.Helper()
	return newProject(t, tree{
		heronFile:                definition,
		"dotpack.cue":            hostsField("heron") + `overlays: o: source: "./o"` + "\n",
		"o/skills/lint/SKILL.md": lintSkill,
	})
}

// linkTo makes a link in the project, and the folders above it.
func (p project) linkTo(target, name string) {
	p.t.Helper()
	testenv.Unix(p.t)
	location := filepath.Join(p.Dir, name)
	must(p.t, os.MkdirAll(filepath.Dir(location), 0o755))
	must(p.t, os.Symlink(target, location))
}

func TestOwnHostGoesThroughApplyCheckDoctorAndDestroy(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, deletesDefinition := range map[string]bool{"with its file": false, "after its file is deleted": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, declaring("", "heron"), tree{
				heronFile: fullHeron, ".heron/config.json": "{\n  \"theme\": \"dark\"\n}\n",
			})
			before := p.tree()
			p.Must(2, "check")
			p.says(0, "", "apply")
			contains(t, p.read(heronLint), "Does lint.")
			contains(t, p.read(".heron/agents/scout.md"), "name: scout")
			contains(t, p.read(".heron/rules/go.md"), "files:")
			contains(t, p.read(".heron/prompts/ship.md"), "Ship it.")
			contains(t, p.read("AGENTS.md"), "Use tabs.")
			containsWords(t, p.read(".heron/config.json"),
				`"theme": "dark"`, `"run": "wiki-mcp"`, `"%WIKI_TOKEN%"`, `"before"`, `"matcher": "shell"`)
			p.Must(0, "check")
			containsWords(t, p.Run("doctor").Stdout, "heron (not installed)", "skill lint", "agent scout", "db, wiki")
			containsWords(t, p.Must(0, "hosts").Stdout, "heron your own P P P P P P P")
			contains(t, p.Must(0, "hosts", "heron").Stdout, "defined in "+heronFile)
			same(t, p.Must(0, "hosts", "heron", "--format=cue").Stdout, fullHeron)
			contains(t, p.Must(0, "schema", "--format=json").Stdout, `"heron"`)
			contains(t, p.Must(0, "__complete", "doctor", "").Stdout, "heron")

			if deletesDefinition {
				p.remove(".agents")
				delete(before, heronFile)
				p.says(1, `unknown host "heron"`, "check")
			}
			p.Must(0, "destroy")
			same(t, p.tree(".dotpack"), before)
		})
	}
}

func TestOwnHostIsFoundByInitAndImport(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{heronFile: leastHeron})
	p.says(0, "Wrote dotpack.cue for heron.", "init")

	files := tree{
		heronFile:                fullHeron,
		heronLint:                lintSkill,
		".heron/prompts/ship.md": "---\ndescription: Ships.\n---\nShip <input>.\n",
		".heron/config.json":     `{"servers": {"wiki": {"run": "wiki-mcp", "vars": {"TOKEN": "%TOKEN%"}}}}` + "\n",
	}
	p = newProject(t, files)
	p.says(0, "skill/lint", "import")
	contains(t, p.read("dotpack.cue"), `"heron"`)
	all := p.tree(".heron", ".dotpack")
	if len(holding(all, "Ship $ARGUMENTS.")) != 1 || len(holding(all, "${TOKEN}")) != 1 {
		t.Errorf("the sources are not in the canonical form: %v", all)
	}
	p.Must(0, "check")
	p.Must(0, "destroy")
	for name, content := range files {
		same(t, p.read(name), content)
	}
}

func TestOwnHostUnderItsHomeVariableIsRemovedAfterItsFileIsDeleted(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, command := range []string{"destroy", "apply", "revert"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			p := atHome(t, tree{
				heronFile:                        "version: 1\nhomes: HERON_HOME: \"~/.heron\"\nskill: user: \"~/.heron/skills\"\n",
				".agents/dotpack.cue":            hostsField("heron") + `overlays: o: source: "./o"` + "\n",
				".agents/o/skills/lint/SKILL.md": lintSkill,
			})
			moved := p.in(testenv.Dir(t))
			moved.write(tree{"own.txt": "mine\n"})
			p.Env = []string{"HERON_HOME=" + moved.Dir}
			p.says(0, "$HERON_HOME/skills/lint", "apply", userScope)
			same(t, moved.read("skills/lint/SKILL.md"), lintSkill)
			p.Must(0, "check", userScope)
			containsWords(t, p.Must(0, "doctor", userScope).Stdout, "skill lint")
			p.says(1, `"heron" is not a known host`, "hosts", "heron") // a project does not see it

			p.home().remove(heronFile)
			p.home().edit(".agents/dotpack.cue", "heron", "codex")
			unset := p.in(p.Dir)
			unset.Env = nil
			unset.says(1, "set that variable", "destroy", userScope)
			p.Must(0, command, userScope)
			same(t, moved.tree(), tree{"own.txt": "mine\n"})
			p.Must(0, "revert", userScope)
			same(t, moved.read("skills/lint/SKILL.md"), lintSkill)
		})
	}
}

func TestOwnHostsInterruptedRunIsRolledBackAfterItsFileIsDeleted(t *testing.T) {
	t.Parallel()
	p := atHome(t, tree{
		heronFile:                        "version: 1\nhomes: HERON_HOME: \"~/.heron\"\nskill: user: \"~/.heron/skills\"\n",
		".agents/dotpack.cue":            hostsField("heron") + `overlays: o: source: "./o"` + "\n",
		".agents/o/skills/lint/SKILL.md": lintSkill,
	})
	moved, unset := p.in(testenv.Dir(t)), p.in(p.Dir)
	p.Env = []string{"HERON_HOME=" + moved.Dir}
	p.Must(0, "apply", userScope)
	// A run's last step renames its journal into the history.
	local := filepath.Join(p.Home, ".agents", ".dotpack", "local")
	must(t, os.Rename(filepath.Join(local, "history", "1"), filepath.Join(local, "journal")))
	p.home().remove(heronFile)
	p.home().edit(".agents/dotpack.cue", "heron", "codex")

	unset.says(1, "set that variable", "apply", userScope)
	same(t, moved.has("skills"), true)
	p.Must(0, "apply", userScope)
	same(t, moved.has("skills"), false)
}

func TestOwnHostIsSeenByTheStatCacheAndTheIndex(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withHeron(t, leastHeron)
	p.Must(0, "apply")
	p.commit()
	warm := func() {
		for range 3 { // the first runs may find that the files are still changing
			p.warmStatCache()
		}
	}
	warm()
	p.edit(heronFile, ".heron/", ".egret/")
	p.says(2, ".egret/skills/lint", "check")
	p.Must(0, "check", "--staged")

	p.git("add", heronFile)
	p.write(tree{heronFile: leastHeron})
	p.says(2, ".egret/skills/lint", "check", "--staged")
	warm()

	p.write(tree{".agents/hosts/stork.cue": "version: 2\n"})
	p.says(1, "stork.cue:1", "check")
	p.Must(2, "check", "--staged")
	p.remove(".agents/hosts/stork.cue")
	warm()

	p.remove(".agents")
	p.says(1, `unknown host "heron"`, "check")
	p.git("add", "-A")
	p.write(tree{heronFile: leastHeron})
	p.says(1, `unknown host "heron"`, "check", "--staged")
}

func TestOwnHostOutdatesASavedPlan(t *testing.T) {
	t.Parallel()
	p := withHeron(t, leastHeron)
	p.Must(0, "plan", "--out", planFile)
	p.edit(heronFile, ".heron/", ".egret/")
	p.says(1, "heron.cue", "apply", planFile)
	p.write(tree{heronFile: leastHeron})
	p.Must(0, "apply", planFile)
}

func TestOwnHostThatIsWrongStopsAllButDestroy(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withHeron(t, leastHeron)
	p.Must(0, "apply")
	p.edit(heronFile, "skill: project", "skill: projet")
	want := []string{heronFile + ":2:8", `unknown field "projet"`, `fix: did you mean "project"?`}
	for _, command := range []string{"check", "apply", "list", "hosts", "import", "init"} {
		contains(t, p.Must(1, command).Stderr, want...)
	}
	contains(t, p.Run("doctor").Output(), want[:2]...)
	p.Must(0, "hosts", "codex", "--format=cue")
	p.Must(0, "destroy")
	same(t, p.has(".heron"), false)
}

func TestOwnHostOfAProjectCannotReachOutside(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, c := range map[string]struct {
		folder string
		link   [2]string // its target, in which ~ is the home, and its name
		cause  string
	}{
		"control":                 {folder: ".heron/skills"},
		"control with a link":     {folder: ".heron/skills", link: [2]string{"docs", ".heron"}},
		"the home":                {folder: "~/.ssh", cause: "is in the home"},
		"above":                   {folder: "../other", cause: "is not a plain path"},
		"a variable":              {folder: "$GIT_HOOKS", cause: "is not a plain path"},
		"git's folder":            {folder: ".git/hooks", cause: "lies in .git"},
		"the ledger":              {folder: ".dotpack/local", cause: "lies in dotpack's ledger"},
		"the hosts, in capitals":  {folder: ".agents/HOSTS", cause: "definitions of hosts"},
		"a link out":              {".heron/skills", [2]string{"~", ".heron"}, "leads out of the project"},
		"a link to git's folder":  {".heron/hooks", [2]string{".git", ".heron"}, "which lies in .git"},
		"a link to the store":     {".heron", [2]string{".agents", ".heron"}, "which is the store"},
		"a link to the top":       {".heron", [2]string{".", ".heron"}, "a link to the project itself"},
		"a link below its folder": {".heron", [2]string{"~", ".heron/lint"}, "leads out of the project"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withHeron(t, "version: 1\nskill: project: \""+c.folder+"\"\n")
			p.write(tree{"docs/README.md": "Docs.\n"})
			if c.link[1] != "" {
				p.linkTo(strings.Replace(c.link[0], "~", p.Home, 1), c.link[1])
			}
			if c.cause == "" {
				p.Must(0, "apply")
				same(t, p.read(heronLint), lintSkill)
				return
			}
			before, home := p.tree(), p.home().tree()
			p.says(1, c.cause, "apply", "--force")
			same(t, p.tree(), before)
			same(t, p.home().tree(), home)
		})
	}
}

func TestOwnHostsDefinitionMayBeALinkOnlyInsideTheProject(t *testing.T) {
	t.Parallel()
	p := withHeron(t, leastHeron)
	p.remove(heronFile)
	p.home().write(tree{"secret.cue": "password: hunter2\n"})
	p.linkTo(filepath.Join(p.Home, "secret.cue"), heronFile)
	lacks(t, p.says(1, "leads out of the project", "apply"), "hunter2", "password")

	p.remove(heronFile)
	p.write(tree{"shared/heron.cue": leastHeron})
	p.linkTo("../../shared/heron.cue", heronFile)
	p.Must(0, "apply")
	p.commit()
	p.Must(0, "check", "--staged")
}

func TestOwnHostCannotReplaceABuiltInOneOrBringCode(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": hostsField("heron", "opencode") + `hooks: bell: {event: "Stop", command: "bell"}` + "\n",
		heronFile:     "version: 1\nextends: \"opencode\"\nhook: project: \".heron/plugins\"\n",
	})
	p.Must(0, "apply")
	same(t, p.read(".heron/plugins/bell.js"), p.read(".opencode/plugins/bell.js"))

	for added, cause := range map[[2]string]string{
		{".agents/hosts/opencode.cue", ""}:                                          "opencode is built in",
		{".agents/hosts/stork.cue", "quirks: canonical: true"}:                      "only built-in hosts have quirks",
		{".agents/hosts/stork.cue", `extends: "heron"`}:                             `"heron" is not a built-in host`,
		{".agents/hosts/stork.cue", `extends: "pi", hook: plugin: "run()"`}:         `unknown field "plugin"`,
		{".agents/hosts/stork.cue", `extends: "pi", hook: quirks: plugin: "run()"`}: "only built-in hosts have quirks",
	} {
		p.write(tree{added[0]: "version: 1\n" + added[1]})
		p.says(1, cause, "apply")
		p.remove(added[0])
	}
	p.Must(0, "check")
}

func TestOwnHostsProgramIsRunByDoctorOnlyForTheUsersOwn(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	const definition = "version: 1\nprogram: \"heron\"\n"
	p := withHeron(t, definition+`skill: project: ".heron/skills"`)
	bin := p.in(testenv.Dir(t))
	bin.write(tree{"heron": "#!/bin/sh\n: > '" + bin.Dir + "/ran'\necho 4.5.6\n"})
	bin.chmod(0o755, "heron")
	p.Env = []string{"PATH=" + bin.Dir + string(os.PathListSeparator) + os.Getenv("PATH")}

	lacks(t, p.says(0, "heron (installed", "doctor"), "4.5.6")
	same(t, bin.has("ran"), false)

	p.home().write(tree{heronFile: definition + `skill: user: "~/.heron/skills"`})
	p.Must(0, "doctor")
	same(t, bin.has("ran"), false)
	p.says(0, "heron 4.5.6", "doctor", "heron", userScope)
	same(t, bin.has("ran"), true)
}

func TestNoOverlayInstallsAHostsDefinition(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const (
		stork   = "version: 1\nskill: project: \".stork\"\n"
		flat    = "hosts: [\"heron\"]\noverlays: o: {source: \"./o\", files: \"flat\"}\n"
		asPlain = "would be a declaration in the store, so it is left out"
		byLink  = "would be read as dotpack's own configuration"
	)
	for name, c := range map[string]struct {
		files tree
		link  [2]string // its target and its name
		cause string
	}{
		"control: a skill with a CUE file":       {files: tree{"o/skills/lint/stork.cue": stork}},
		"control: a plain file beside the hosts": {files: tree{"dotpack.cue": flat, "o/notes/stork.cue": stork}},
		"a plain file": {
			files: tree{"dotpack.cue": flat, "o/hosts/stork.cue": stork}, cause: asPlain,
		},
		"a plain file in other case": {
			files: tree{"dotpack.cue": flat, "o/Hosts/stork.cue": stork}, cause: asPlain,
		},
		"a skill whose folder is a link to the hosts": {
			tree{"o/skills/lint/stork.cue": stork}, [2]string{"../../.agents/hosts", ".heron/skills/lint"}, byLink,
		},
		"a skill's file that is a link to a definition": {
			tree{"o/skills/lint/a.txt": stork},
			[2]string{"../../../.agents/hosts/stork.cue", ".heron/skills/lint/a.txt"}, byLink,
		},
		"a skill's file that is a link to the personal declaration": {
			tree{"o/skills/lint/a.txt": "lossy: \"allow\"\n"},
			[2]string{"../../../dotpack.local.cue", ".heron/skills/lint/a.txt"}, byLink,
		},
		"a built-in host's folder that is a link to the store": {
			tree{
				"dotpack.cue":              claudeOverlay,
				"o/skills/hosts/SKILL.md":  namedSkill("hosts"),
				"o/skills/hosts/stork.cue": stork,
			},
			[2]string{"../.agents", ".claude/skills"}, byLink,
		},
		"a definition that is a link to a skill's file": {
			tree{"o/skills/lint/a.txt": stork, ".heron/skills/lint/a.txt": "version: 1\n"},
			[2]string{"../../.heron/skills/lint/a.txt", ".agents/hosts/egret.cue"}, byLink,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withHeron(t, leastHeron)
			p.write(c.files)
			if c.link[1] != "" {
				p.linkTo(c.link[0], c.link[1])
			}
			result := p.Run("apply", "--force")
			if c.cause == "" {
				same(t, len(holding(p.tree("o"), stork)), 1)
			} else {
				contains(t, result.Stderr, c.cause)
			}
			for _, name := range []string{".agents/hosts/stork.cue", ".agents/Hosts/stork.cue", "dotpack.local.cue"} {
				same(t, p.has(name), false)
			}
			lacks(t, p.Must(0, "hosts").Stdout, "stork")
		})
	}
}

func TestNoOverlayConfiguresANestedProject(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, name := range []string{".agents/hosts/stork.cue", "dotpack.local.cue"} {
		for declaration, isRefused := range map[string]bool{".heron/skills/lint": true, "o/skills/lint": false} {
			p := withHeron(t, leastHeron)
			p.write(tree{declaration + "/dotpack.cue": hostsField("codex")})
			p.Must(0, "apply")
			p.write(tree{"o/skills/lint/" + name: "// Nothing yet.\n"})
			if isRefused {
				p.says(1, "would be read as dotpack's own configuration", "apply")
			} else { // the skill brings a whole project as an example
				p.Must(0, "apply")
			}
			same(t, p.has(".heron/skills/lint/"+name), !isRefused)
		}
	}
}

func TestAPrintedDefinitionWorksAsTheBuiltInHostDoes(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, host := range everyHost() {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			builtIn, own := newProject(t, declaring("", host)), newProject(t, declaring("", "heron"))
			own.write(tree{heronFile: own.Must(0, "hosts", host, "--format=cue").Stdout})
			builtIn.Must(0, "apply")
			own.Must(0, "apply")
			skipped := []string{".dotpack", "dotpack.cue", ".agents/hosts"}
			got, want := own.tree(skipped...), builtIn.tree(skipped...)
			delete(got, ".agents/") // which is left empty without the hosts
			same(t, got, want)
		})
	}
	p := newProject(t)
	p.says(1, "prints one host", "hosts", "--format=cue")
	p.says(1, "is an umbrella", "hosts", "agents-cli", "--format=cue")
	contains(t, p.Must(0, "hosts", "codex", "--format=cue", userScope).Stdout, `CODEX_HOME: "~/.codex"`)
}
