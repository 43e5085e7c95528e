package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	acmePin  = ".dotpack/ledger/overlay.acme.pin"
	scanHook = `hooks: scan: {event: "PreToolUse", matcher: "Bash", command: "sh ${AGENTS_OVERLAY_DIR}/scan.sh"}` + "\n"
)

func folderOf(url string) string { return filepath.FromSlash(strings.TrimPrefix(url, "file://")) }

func (p project) repin(file, commit string) {
	p.t.Helper()
	p.edit(file, regexp.MustCompile(`[0-9a-f]{40}`).FindString(p.read(file)), commit)
}

// commitAside returns a new commit that is on another branch than the default one.
func commitAside(t *testing.T, url string, files tree) string {
	t.Helper()
	testenv.Git(t, folderOf(url), "checkout", "-q", "-b", "aside")
	testenv.Write(t, folderOf(url), files)
	commit := testenv.Commit(t, folderOf(url))
	testenv.Git(t, folderOf(url), "checkout", "-q", "-")
	return commit
}

func TestSwitchingOffALockingOverlayIsABreachWithAnEmptyCache(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	testenv.Slow(t)
	url := lockingBaseline(t)
	locked, free := onBaseline(t, url, lockedRef), onBaseline(t, url, freeRef)
	switchOff := declares("overlays: acme: enabled: false")
	for name, edit := range map[string]func(project){
		"as it is": func(project) {},
		"no pin":   func(p project) { p.remove(acmePin) },
		"old pin":  func(p project) { p.write(tree{acmePin: strings.ReplaceAll(free.read(acmePin), freeRef, lockedRef)}) },
	} {
		t.Log(name)
		p := locked.copied(t).withNewHome()
		switchOff(p)
		edit(p)
		p.says(0, "the locks and policy of overlay acme were not checked", "apply", "--offline")
		p.Must(2, "apply")
		p.requireBaseline()
		p.commitAndClone().wantBreach(`dotpack\.cue:\d+:\d+`, "overlay/acme", "enabled: false")
	}

	control := free.copied(t).withNewHome()
	switchOff(control)
	control.Must(0, "apply")
	same(t, control.has(lockedScript), false)

	if err := os.RemoveAll(folderOf(url)); err != nil {
		t.Fatal(err)
	}
	control.commitAndClone().Must(0, "check")
	p := locked.copied(t).withNewHome()
	switchOff(p)
	p.says(1, "only its source can tell whether it has locks", "check")
}

func TestAPinOutsideItsBranchIsABreach(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	testenv.Slow(t)
	for _, ref := range []string{"", "stable"} {
		url := lockingBaseline(t)
		testenv.Git(t, folderOf(url), "checkout", "-q", "-b", "stable")
		p := onBaseline(t, url, "HEAD")
		p.edit("dotpack.cue", `, ref: "HEAD"`, map[string]string{"stable": `, ref: "stable"`}[ref])
		p.Must(0, "apply")
		aside := commitAside(t, url, tree{"bin/guard.sh": "exit 0\n"})

		// The branch moves on, further than one request for its history reaches.
		p.mustExec("sh", "-c", `cd "$0" && for i in $(seq 110); do `+
			"git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m $i; done", folderOf(url))
		behind := p.commitAndClone()
		behind.Must(0, "check")
		lacks(t, behind.Must(0, "check", "--offline").Output(), "not compared")

		p.repin(acmePin, aside)
		p.Must(2, "apply")
		contains(t, p.Must(2, "check", "--offline").Output(), "was not compared with its branch")
		p.requireBaseline()
		p.commitAndClone().wantBreach(regexp.QuoteMeta(acmePin), "overlay/acme", "not in the history of")
		testenv.Write(t, folderOf(url), tree{"docs/notes.md": "More.\n"})
		testenv.Commit(t, folderOf(url))
		testenv.Git(t, folderOf(url), "branch", "-D", "aside")
		p.repin(acmePin, commitAside(t, url, tree{"overlay.cue": lockedEntries}))
		p.says(2, "not in the history of", "apply")

		p.Must(0, "update")
		p.Must(0, "apply")
		lacks(t, p.Must(0, "check", "--offline").Output(), "not compared")
	}
}

func TestAnEditedPinDoesNotHideADir(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	url := lockingBaseline(t)
	p := onBaseline(t, url, lockedRef)
	p.write(tree{acmePin: strings.ReplaceAll(onBaseline(t, url, freeRef).read(acmePin), freeRef, lockedRef)})
	declares(`overlays: acme: dir: "skills"`)(p)
	p.Must(2, "apply")
	same(t, p.has(lockedScript), true)
}

func TestALockedDependencyCannotBeReplaced(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	sec, _ := gitSource(t, tree{"overlay.cue": scanHook, "scan.sh": "exit 2\n"})
	aside := commitAside(t, sec, tree{"scan.sh": "exit 0\n"})
	asked := fmt.Sprintf("overlays: sec: source: %q\n", sec)
	onOverlay := func(text string) project {
		url, _ := gitSource(t, tree{"overlay.cue": asked + text})
		p := newProject(t, tree{
			"dotpack.cue": hostsField("claude-code", "codex") + fmt.Sprintf("overlays: acme: source: %q\n", url),
		})
		p.Must(0, "apply")
		p.commit()
		return p
	}
	const script = ".agents/overlays/sec/scan.sh"
	base := onOverlay(`locked: ["hook/*"]`)
	for said, attempt := range map[string]func(project){
		"not in the history": func(p project) { p.repin(".dotpack/ledger/overlay.sec.pin", aside) },
		"another ref":        declares(asked + `overlays: sec: ref: "aside"`),
		"hosts keeps it from codex": declares(
			`overlays: {acme: hosts: ["claude-code"], a: source: "./a"}`,
			tree{"a/overlay.cue": asked + `overlays: sec: hosts: ["claude-code"]`}),
	} {
		p := base.copied(t)
		attempt(p)
		p.says(2, said, "apply")
		contains(t, p.read(".codex/hooks.json"), "scan.sh")
		same(t, p.read(script), "exit 2\n")
	}

	p := base.copied(t)
	declares(`overlays: copy: {source: "./.agents/overlays/sec", enabled: false}`, tree{script: "exit 0\n"})(p)
	p.wantBreach(regexp.QuoteMeta(script), "hook/scan", "")

	declares(asked)(base)
	base.Must(0, "apply")

	p = onOverlay(`overlays: sec: patch: "hook/scan": matcher: "Bash|Edit"` + "\n" + `locked: ["hook/*"]`)
	declares(asked)(p)
	p.says(2, "another patch", "apply")

	// The lock does not cover the dependency, so another may take its place, but not that of the locked hook.
	p = onOverlay(`hooks: guard: {event: "PreToolUse", command: "guard-it"}` + "\n" + `locked: ["hook/guard"]`)
	declares(`overlays: sec: {source: "./mine", priority: 900}`, tree{"mine/overlay.cue": "\n"})(p)
	p.Must(0, "apply")
	p.write(tree{"mine/overlay.cue": `hooks: guard: {event: "Stop", command: "true"}`})
	p.says(2, "the overlay sec has another with its id", "apply")
	contains(t, p.read(claudeSettings), "guard-it")
}

func TestALockedRequirementCannotBeReplaced(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue":         hostsField("claude-code") + `overlays: acme: source: "./o/acme"` + "\n",
		"o/acme/overlay.toml": `requires = ["sec"]` + "\n",
		"o/acme/overlay.cue":  `locked: ["hook/*"]` + "\n",
		"o/sec/overlay.cue":   scanHook,
		"o/sec/scan.sh":       "exit 2\n",
		"mine/overlay.cue":    scanHook,
		"mine/scan.sh":        "exit 2\n",
	})
	declares(`overlays: sec: source: "./mine"`)(p)
	p.Must(0, "apply")
	p.write(tree{"mine/overlay.cue": "\n"})
	p.says(2, "overlay/sec is locked, but it is declared with another source", "apply")
	contains(t, p.read(claudeSettings), "scan.sh")
}

func TestAPatchedSettingCannotSwitchOffWhatIsLocked(t *testing.T) {
	t.Parallel()
	p := withLocalLocks(t, `overlays: base: patch: "setting/base/claude-code": disableAllHooks: true`)
	p.write(tree{"o/overlay.cue": localLocks + `settings: "claude-code": model: "opus"` + "\n"})
	p.says(2, "disableAllHooks switches it off", "apply")
	contains(t, p.read(claudeSettings), "opus")
	lacks(t, p.read(claudeSettings), "disableAllHooks")
}

func TestALockedResourceThatCannotBeReadIsABreach(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for locked, code := range map[string]int{"mcp-server/db": 2, "hook/scan": 0} {
		url, _ := gitSource(t, tree{
			"overlay.cue": scanHook + fmt.Sprintf("locked: [%q]\n", locked), "scan.sh": "exit 2\n",
			"mcp-servers/db.mcp.json": "{",
		})
		p := newProject(t, tree{"dotpack.cue": hostsField("claude-code") + fmt.Sprintf("overlays: acme: source: %q\n", url)})
		p.says(code, "is installed without it", "apply")
	}
}

func TestARuleFileThatLosesALockedRuleIsABreach(t *testing.T) {
	t.Parallel()
	const name = ".agents/bridge/codex.json"
	p := withLocalLocks(t, "")
	p.edit("dotpack.cue", "claude-code", "codex")
	p.Must(0, "apply")
	rules := strings.TrimSuffix(strings.TrimSpace(p.read(name)), "}")
	for added, said := range map[string]string{`"Deny": []`: `"Deny" was added`, `"agents": 5`: "cannot read its rules"} {
		p.write(tree{name: rules + ", " + added + "}\n"})
		p.wantBreach(regexp.QuoteMeta(name)+`(:\d+)?`, "permission/base", said)
	}
	p.remove(name)
	p.Must(0, "apply")
}

func TestADeclaredDependencyKeepsWhatItsDependentSelects(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	sec, _ := gitSource(t, tree{
		"odd/scan.md": "Scan.\n", "skills/usual/SKILL.md": namedSkill("usual"),
		".claude/skills/scan/SKILL.md": namedSkill("scan"),
	})
	asked := fmt.Sprintf("overlays: sec: source: %q\n", sec)
	for field, selects := range map[string]string{
		"paths":   `overlays: sec: paths: command: ["odd"]`,
		"include": `overlays: sec: include: ["skill/scan"]`,
	} {
		p := newProject(t, tree{
			"dotpack.cue":   hostsField("claude-code") + `overlays: acme: source: "./o"` + "\n",
			"o/overlay.cue": asked + selects + "\n" + `locked: ["*/scan"]` + "\n",
		})
		p.Must(0, "apply")
		declares(asked)(p)
		p.says(2, "declared with another "+field, "apply")
		declares(selects)(p)
		p.Must(0, "apply")
	}
}
