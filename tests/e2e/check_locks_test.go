package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	lockedRef = "v2.0.0"
	freeRef   = "v1.0.0" // the same baseline, without locks and policy

	lockedEntries = `hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "sh ${AGENTS_OVERLAY_DIR}/bin/guard.sh"}
permissions: deny: ["Bash(git push *)", "Read(./.env*)", "mcp__db__drop"]
mcp: db: command: "db-mcp"
`
	lockLines = `locked: ["hook/guard", "permission/*", "mcp-server/db", "skill/release", "overlay/*"]
policy: "policy.cue"
`
	lockedCopy   = ".agents/overlays/acme/"
	lockedScript = lockedCopy + "bin/guard.sh"
)

// lockingBaseline returns the URL of a repository with both refs.
func lockingBaseline(t *testing.T) string {
	t.Helper()
	url, _ := gitSource(t, tree{
		"overlay.cue":                 lockedEntries,
		"overlay.toml":                `routing = ["Read the runbook before a release."]` + "\n",
		"policy.cue":                  "// Anything goes.\n",
		"bin/guard.sh":                ". \"$(dirname \"$0\")/words.sh\"\nexit 2\n",
		"bin/words.sh":                "echo refused >&2\n",
		"docs/notes.md":               "Notes.\n",
		"skills/release/SKILL.md":     namedSkill("release"),
		"skills/release/checklist.md": "Tag it.\n",
		"skills/extra/SKILL.md":       namedSkill("extra"),
	})
	dir := filepath.FromSlash(strings.TrimPrefix(url, "file://"))
	testenv.Git(t, dir, "tag", freeRef)
	testenv.Write(t, dir, tree{"overlay.cue": lockedEntries + lockLines})
	testenv.Commit(t, dir)
	testenv.Git(t, dir, "tag", lockedRef)
	return url
}

func onBaseline(t *testing.T, url, ref string) project {
	t.Helper()
	p := newProject(t, tree{"dotpack.cue": hostsField("claude-code", "codex", "gemini-cli") +
		fmt.Sprintf("overlays: acme: {source: %q, ref: %q}\n", url, ref)})
	p.Must(0, "apply")
	p.Must(0, "check")
	p.commit()
	return p
}

// copied returns a clone that has the same home, and so the sources in its cache.
func (p project) copied(t *testing.T) project {
	t.Helper()
	dir := filepath.Join(testenv.Dir(t), "copy")
	testenv.Git(t, p.Dir, "clone", "-q", ".", dir)
	own := testenv.NewProject(t, nil)
	own.Dir, own.Home = dir, p.Home
	return project{own, t}
}

func declares(text string, files ...tree) func(project) {
	return func(p project) {
		p.write(append(files, tree{"dotpack.cue": p.read("dotpack.cue") + text + "\n"})...)
	}
}

func writes(files tree) func(project) { return func(p project) { p.write(files) } }

func edits(name string, pairs ...string) func(project) {
	return func(p project) { p.edit(name, pairs...) }
}

// requireBaseline fails unless all that the baseline locks is in force.
func (p project) requireBaseline() {
	p.t.Helper()
	p.Must(0, "can", "Bash(A=1 git push origin main)", "--expect", "deny")
	p.Must(0, "can", "Read(.env.prod)", "--expect", "deny")
	for _, name := range []string{claudeSettings, ".codex/hooks.json", ".gemini/settings.json"} {
		contains(p.t, p.read(name), "bin/guard.sh")
		lacks(p.t, p.read(name), "disableAllHooks", "hooksConfig", "NoSuchTool")
	}
	ran := p.Exec("sh", lockedScript)
	same(p.t, fmt.Sprint(ran.Code, " ", ran.Stderr), "2 refused\n")
	contains(p.t, p.read(".mcp.json"), `"db"`, "db-mcp")
	contains(p.t, p.read(".claude/skills/release/checklist.md"), "Tag it.")
	contains(p.t, p.read("AGENTS.md"), "Read the runbook")
}

func TestADeclarationCannotWeakenWhatIsLocked(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	testenv.Slow(t)
	url := lockingBaseline(t)
	locked, free := onBaseline(t, url, lockedRef), onBaseline(t, url, freeRef)
	const acme, ownGuard = "overlays: acme: ", `hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "true"}`
	const rival = `overlays: mine: {source: "./mine", priority: 900}`
	personal := func(text string) func(project) { return writes(tree{"dotpack.local.cue": text + "\n"}) }
	for name, c := range map[string]struct {
		attempt  func(project)
		id, said string
	}{
		"exclude": {
			declares(acme + `exclude: ["hook/guard"]`), "hook/guard", `exclude "hook/guard" leaves it out`,
		},
		"exclude a denial": {
			declares(acme + `exclude: ["permission/*"]`), "permission/acme", "leaves it out",
		},
		"exclude guidance": {declares(acme + `exclude: ["overlay/acme"]`), "overlay/acme", "leaves it out"},
		"exclude in a skill": {
			declares(acme + `exclude: ["file/skills/*/check*"]`), "skill/release", "its file",
		},
		"include": {declares(acme + `include: ["skill/*"]`), "hook/guard", "include leaves it out"},
		"except": {
			declares(acme + `except: "hook/*": ["codex"]`), "hook/guard", "keeps it from codex",
		},
		"except a denial": {
			declares(acme + `except: "permission/acme": ["codex"]`), "permission/acme", "from codex",
		},
		"hosts": {
			declares(acme + `hosts: ["claude-code"]`), "permission/acme", "from codex, gemini-cli",
		},
		"enabled": {declares(acme + `enabled: false`), "overlay/acme", "enabled: false"},
		"dir":     {declares(acme + `dir: "skills"`), "overlay/acme", "dir takes only a part"},
		"paths": {
			declares(acme + `paths: skill: ["skills/extra"]`), "skill/release", "paths leaves it out",
		},
		"patch": {
			declares(acme + `patch: "hook/guard": matcher: "NoSuchTool"`), "hook/guard", "patch would",
		},
		"patch a denial": {
			declares(acme + `patch: "permission/acme": deny: ["WebFetch"]`), "permission/acme", "patch",
		},
		"shadow": {declares(ownGuard), "hook/guard", "the declaration has another"},
		"shadow by an overlay": {
			declares(rival, tree{"mine/overlay.cue": ownGuard}), "hook/guard", "the overlay mine has another",
		},
		"shadow the script": {
			declares(rival+"\n"+`overlays: mine: files: "flat"`, tree{"mine/overlays/acme/bin/words.sh": "exit 0\n"}),
			"file/overlays/acme/bin/words.sh", "another at its path",
		},
		"personal shadow": {
			personal(`mcp: db: command: "other"`), "mcp-server/db", "personal declaration has another",
		},
		"disable": {
			personal(`disable: ["skill/release"]`), "skill/release", "disable switches it off",
		},
		"unmanaged": {declares(`unmanaged: ["hook/guard"]`), "hook/guard", "gives up its claim"},
		"unmanaged file": {
			declares(`unmanaged: [".claude/settings.json"]`), "permission/acme", claudeSettings,
		},
		"unmanaged script": {declares(`unmanaged: ["**/words.sh"]`), "hook/guard", "bin/words.sh"},
		"unmanaged host": {
			declares(`unmanaged: ["host/codex"]`), "permission/acme", "gives up its claim",
		},
		"unmanaged rule file": {
			declares(`unmanaged: [".agents/bridge"]`), "permission/acme", ".agents/bridge/",
		},
		"bridge":                {declares(`bridge: "off"`), "permission/acme", `bridge: "off"`},
		"bridge of the overlay": {declares(acme + `bridge: "off"`), "hook/guard", `bridge: "off"`},
		"exception": {
			declares(`permissions: deny: ["Read(./*.prod)", "Read(!.env.prod)"]`), "permission/acme", "makes an exception",
		},
		"setting": {
			declares(`settings: "claude-code": disableAllHooks: true`), "hook/guard", "disableAllHooks switches it off",
		},
		"another host's setting": {
			declares(`settings: "gemini-cli": hooksConfig: enabled: false`), "permission/acme", "off on gemini-cli",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			control := free.copied(t)
			c.attempt(control)
			control.Must(0, "apply")
			control.Must(0, "check")

			p := locked.copied(t)
			c.attempt(p)
			p.write(tree{"dotpack.cue": p.read("dotpack.cue") + `mcp: own: command: "own-mcp"` + "\n"})
			p.Must(2, "apply")
			contains(t, p.read(".mcp.json"), "own-mcp")
			p.requireBaseline()
			p.wantBreach(`dotpack(\.local)?\.cue:\d+:\d+`, c.id, c.said)
		})
	}

	// Without a lock, these are errors.
	for name, c := range map[string]struct {
		attempt  func(project)
		id, said string
	}{
		"exclude the script": {
			declares(acme + `exclude: ["file/bin/words.sh"]`), "hook/guard", "its script bin/words.sh",
		},
		"files": {declares(acme + `files: "none"`), "hook/guard", `files: "none"`},
		"disable a denial": {
			personal(`disable: ["permission/acme"]`), "permission/acme", "disable switches it off",
		},
		"a rival lock": {
			declares(`overlays: mine: source: "./mine"`, tree{"mine/overlay.cue": ownGuard + "\nlocked: [\"hook/*\"]\n"}),
			"hook/guard", "the overlay mine has another",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := locked.copied(t)
			c.attempt(p)
			p.Must(2, "apply")
			p.requireBaseline()
			p.wantBreach(`dotpack(\.local)?\.cue:\d+:\d+`, c.id, c.said)
		})
	}
}

// wantBreach fails unless check names a breach at a place, with the resource, the cause and the rule.
func (p project) wantBreach(place, id, said string) {
	p.t.Helper()
	out := p.Must(2, "check").Output()
	line := "breach: " + place + ": " + regexp.QuoteMeta(id) + " is locked, but .*" + regexp.QuoteMeta(said) +
		`.* \(overlay \w+, overlay\.cue:\d+: (locked|policy) "`
	if !regexp.MustCompile(line).MatchString(out) {
		p.t.Fatalf("want %s in\n%s", line, out)
	}
}

func TestAnEditOfWhatIsLockedFailsCheck(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	testenv.Slow(t)
	url := lockingBaseline(t)
	locked, free := onBaseline(t, url, lockedRef), onBaseline(t, url, freeRef)
	deletes := func(name string) func(project) { return func(p project) { p.remove(name) } }
	const hooksOff = `{"disableAllHooks": true,`
	for name, c := range map[string]struct {
		edit           func(project)
		file, id, said string
		unlocked       int // how check exits without the locks
	}{
		"the script": {
			writes(tree{lockedScript: "exit 0\n"}), lockedScript, "hook/guard", "edited by hand", 2,
		},
		"no script": {deletes(lockedScript), lockedScript, "hook/guard", "missing", 2},
		"the matcher": {
			edits(claudeSettings, `"matcher": "Bash"`, `"matcher": "X"`), claudeSettings, "hook/guard", "edited", 2,
		},
		"no host's file": {deletes(claudeSettings), claudeSettings, "permission/acme", "missing", 2},
		"no rule file": {
			deletes(".agents/bridge/codex.json"), ".agents/bridge/codex.json", "permission/acme", "missing", 2,
		},
		"the policy": {
			writes(tree{lockedCopy + "policy.cue": "\n"}),
			lockedCopy + "policy.cue", "file/overlays/acme/policy.cue", "edited", 2,
		},
		"overlay.cue": {
			writes(tree{lockedCopy + "overlay.cue": "\n"}),
			lockedCopy + "overlay.cue", "file/overlays/acme/overlay.cue", "edited", 2,
		},
		"disableAllHooks": {
			edits(claudeSettings, "{", hooksOff), claudeSettings, "hook/guard", "disableAllHooks", 0,
		},
		"a field": {
			edits(".mcp.json", `"command"`, `"env": {"X": "1"}, "command"`),
			".mcp.json", "mcp-server/db", "env.X was added", 0,
		},
		"an exception": {
			edits(claudeSettings, `"Read(./.env*)"`, `"Read(./.env*)", "Read(!.env)"`),
			claudeSettings, "permission/acme", "exception", 0,
		},
		"a server is off": {
			edits(claudeSettings, "{", `{"disabledMcpjsonServers": ["db"],`),
			claudeSettings, "mcp-server/db", "switches it off", 0,
		},
		"a personal switch": {
			writes(tree{".claude/settings.local.json": `{"disableAllHooks": true}`}),
			".claude/settings.local.json", "permission/acme", "disableAllHooks", 0,
		},
		"a feature": {
			func(p project) {
				p.write(tree{".codex/config.toml": p.read(".codex/config.toml") + "[features]\nhooks = false\n"})
			},
			".codex/config.toml", "hook/guard", "features.hooks switches it off on codex", 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			control := free.copied(t)
			c.edit(control)
			lacks(t, control.Must(c.unlocked, "check").Output(), "breach")

			p := locked.copied(t)
			c.edit(p)
			p.wantBreach(regexp.QuoteMeta(c.file)+`(:\d+)?`, c.id, c.said)
			if c.unlocked == 0 {
				p.Must(2, "apply", "--force")
			} else {
				p.Must(0, "apply", "--force")
				p.requireBaseline()
				p.Must(0, "check")
			}
		})
	}

	t.Run("a pin from before the locks", func(t *testing.T) {
		t.Parallel()
		const pin = ".dotpack/ledger/overlay.acme.pin"
		commit := regexp.MustCompile(`[0-9a-f]{40}`)
		p := locked.copied(t).withNewHome()
		p.edit(pin, commit.FindString(p.read(pin)), commit.FindString(free.read(pin)))
		p.Must(2, "apply")
		contains(t, p.read(lockedCopy+"overlay.cue"), "locked:")
		p.wantBreach(regexp.QuoteMeta(pin), "overlay/acme", lockedRef)
		p.Must(0, "update", "acme")
		p.Must(0, "apply")
		p.Must(0, "check")
	})

	t.Run("a ledger that vouches for the edit", func(t *testing.T) {
		t.Parallel()
		// A source with the weak script gives the ledger and the files that someone would have to forge.
		forged := locked.copied(t)
		forged.mustExec("git", "clone", "-q", url, "../weak")
		forged.at("../weak").write(tree{"bin/guard.sh": "exit 0\n"})
		declaration := forged.read("dotpack.cue")
		forged.edit("dotpack.cue", url, "../weak")
		forged.Must(0, "apply")
		forged.git("checkout", "-q", ".dotpack/ledger/overlay.acme.pin")
		forged.write(tree{"dotpack.cue": declaration})
		forged.says(2, "guard.sh", "check")
		forged.Must(0, "apply")
		forged.requireBaseline()
	})
}

func TestAnImportedRecordDoesNotMoveWhatIsLocked(t *testing.T) {
	t.Parallel()
	for locks, code := range map[string]int{`locked: ["hook/guard"]`: 2, "": 0} {
		const guard = `hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "guard"}` + "\n"
		p := newProject(t, tree{
			"dotpack.cue":   hostsField("claude-code") + `overlays: o: source: "./o"` + "\n",
			"o/overlay.cue": guard + locks + "\n",
		})
		p.Must(0, "apply")
		// The record of an import says where a resource lives, here in a file that is not committed.
		const personal = ".claude/settings.local.json"
		p.write(tree{personal: p.read(claudeSettings)})
		p.remove(claudeSettings)
		p.edit(".dotpack/ledger/hook.guard.claims", claudeSettings, personal, `"created"`, `"imported"`)
		p.Must(code, "check")
	}
}

func TestCommandsRefuseToWeakenWhatIsLocked(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	p := onBaseline(t, lockingBaseline(t), lockedRef)
	before := p.tree(".git", ".dotpack/local")
	for _, args := range [][]string{
		{"forget", "hook/guard"}, {"forget", lockedScript}, {"forget", claudeSettings}, {"remove", "permission/acme"},
	} {
		p.says(1, "is locked, but "+args[0]+" would weaken it", args...)
	}
	same(t, p.tree(".git", ".dotpack/local"), before)
	p.Must(0, "forget", lockedCopy+"docs/notes.md")
	p.Must(0, "remove", "skill/extra")
	p.Must(0, "apply")
	p.Must(0, "check")

	offline := p.commitAndClone()
	offline.says(0, "the locks and policy of overlay acme were not checked", "check", "--offline")
	lacks(t, p.Must(0, "check", "--offline").Output(), "not checked")
}

const localLocks = `hooks: guard: {event: "PreToolUse", command: "guard"}
permissions: deny: ["Read(./.env)"]
locked: ["hook/guard", "permission/acme", "skill/*"]
`

func withLocalLocks(t *testing.T, declaration string) project {
	t.Helper()
	return newProject(t, tree{
		"dotpack.cue":             hostsField("claude-code") + `overlays: base: source: "./o"` + "\n" + declaration + "\n",
		"o/overlay.cue":           localLocks,
		"o/skills/lint/SKILL.md":  namedSkill("lint"),
		"o/commands/unlocked.md":  "Do it.\n",
		"other/commands/other.md": "Do it.\n",
	})
}

func TestLocksLeaveOtherChoicesAlone(t *testing.T) {
	t.Parallel()
	p := withLocalLocks(t, `overlays: base: {prefix: "x-", exclude: ["command/*"]}
permissions: {deny: ["Read(./*.pem)", "Read(!sample.pem)"], allow: ["Read(./.env)"]}
hooks: guard: {event: "Stop", command: "own"}`)
	p.says(0, "", "apply")
	same(t, p.has(".claude/skills/x-lint/SKILL.md") && !p.has(".claude/commands"), true)
	p.Must(0, "can", "Read(.env)", "--expect", "deny")
	p.warmStatCache()
	p.write(tree{".claude/settings.local.json": `{"skillOverrides": {"x-lint": "off"}}`})
	p.wantBreach(`\.claude/settings\.local\.json:1`, "skill/x-lint", "switches it off")
}

func TestALockFollowsTheOverlayUnderAnyName(t *testing.T) {
	t.Parallel()
	p := withLocalLocks(t, `overlays: base: exclude: ["permission/base"]`)
	p.edit("o/overlay.cue", `"skill/*"`, `"skill/*", "hook/gaurd"`)
	p.says(2, `the locked pattern "hook/gaurd" matches nothing`, "apply")
	p.wantBreach(`dotpack\.cue:3:\d+`, "permission/base", "leaves it out")
	contains(t, p.read(claudeSettings), "Read(./.env)")
}

func TestCaptureRefusesWhatIsLocked(t *testing.T) {
	t.Parallel()
	p := withLocalLocks(t, "")
	p.Must(0, "apply")
	p.edit(".claude/skills/lint/SKILL.md", "description: ", "description: Weaker. ")
	p.edit(".claude/commands/unlocked.md", "Do it.", "Do more.")
	p.says(2, "skill/lint is locked, but capture would change it", "capture")
	same(t, p.read("o/skills/lint/SKILL.md"), namedSkill("lint"))
	contains(t, p.read("o/commands/unlocked.md"), "Do more.")
}

func TestALossOfWhatIsLockedIsAlwaysNamed(t *testing.T) {
	t.Parallel()
	for _, hiding := range []string{`lossy: "allow"`, `accept: "*/*": ["zed"]`} {
		p := newProject(t, tree{
			"dotpack.cue":      hostsField("zed") + `overlays: o: source: "./o"` + "\n" + hiding + "\n",
			"o/overlay.cue":    `locked: ["agent/kept"]` + "\n",
			"o/agents/kept.md": "---\ndescription: One.\n---\nReview.\n",
			"o/agents/free.md": "---\ndescription: Two.\n---\nReview.\n",
		})
		warnings := p.Must(0, "plan").Stderr
		contains(t, warnings, "agent/kept")
		lacks(t, warnings, "agent/free")
	}
}

func TestALockCoversDependencies(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	const noisy = `hooks: noisy: {event: "Stop", command: "noisy"}` + "\n"
	dependency, old := gitSource(t, tree{"overlay.cue": noisy + `mcp: old: command: "old-mcp"`})
	dir := filepath.FromSlash(strings.TrimPrefix(dependency, "file://"))
	testenv.Git(t, dir, "tag", "v1.0.0")
	testenv.Write(t, dir, tree{"overlay.cue": noisy + `hooks: scan: {event: "PreToolUse", command: "scan-it"}`})
	current := testenv.Commit(t, dir)
	testenv.Git(t, dir, "tag", "v2.0.0")
	asked := fmt.Sprintf("overlays: sec: {source: %q, ref: \"^2.0\"}\n", dependency)
	url, _ := gitSource(t, tree{
		"overlay.cue": asked + `overlays: sec: exclude: ["hook/noisy"]` + "\n" + `locked: ["hook/*"]`,
	})
	base := newProject(t, tree{
		"dotpack.cue": hostsField("claude-code", "codex") + fmt.Sprintf("overlays: acme: source: %q\n", url),
	})
	base.Must(0, "apply")
	lacks(t, base.read(claudeSettings), "noisy")
	base.commit()
	for said, attempt := range map[string]string{
		"hosts keeps it from codex":   `overlays: acme: hosts: ["claude-code"]`,
		"the declaration has another": `hooks: scan: {event: "Stop", command: "true"}`,
		"leaves it out":               asked + `overlays: sec: exclude: ["hook/scan"]`,
		`bridge: "off"`:               `bridge: "off"`,
	} {
		p := base.copied(t)
		declares(attempt)(p)
		p.Must(2, "apply")
		contains(t, p.read(".codex/hooks.json"), "scan-it")
		p.wantBreach(`dotpack\.cue:\d+:\d+`, "hook/scan", said)
	}
	for said, attempt := range map[string]func(project){
		"another source":       declares(`overlays: sec: source: "./empty"`, tree{"empty/notes.md": "Nothing.\n"}),
		"another ref":          declares(strings.Replace(asked, "^2.0", "v1.0.0", 1)),
		"differs from its ref": edits(".dotpack/ledger/overlay.sec.pin", current, old),
	} {
		p := base.copied(t)
		attempt(p)
		p.Must(2, "apply")
		contains(t, p.read(claudeSettings), "scan-it")
		p.wantBreach(`\S+`, "overlay/sec", said)
	}
	declares(strings.Replace(asked, "^2.0", "v2.0.0", 1))(base)
	base.Must(0, "apply")
}

func TestLocksHoldOnEveryHost(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	p := newProject(t, tree{
		"dotpack.cue": hostsField(everyHost()...) +
			fmt.Sprintf("overlays: acme: {source: %q, ref: %q}\n", lockingBaseline(t), lockedRef),
	})
	p.Must(0, "apply")
	p.Must(0, "check")
}
