//go:build !windows

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const guardLib = "refuse() { exit 2; }\n"

// guarded returns a project whose hook runs a script that loads another. Neither is executable.
func guarded(t *testing.T, overlayFields, more string) project {
	return newProject(t, tree{
		"dotpack.cue": twoHosts + `overlays: main: {source: "./ov", ` + overlayFields + "}\n" + more,
		"ov/hooks/guard.hook.json": `{"event": "PreToolUse", "matcher": "Bash", ` +
			`"command": "sh ${AGENTS_OVERLAY_DIR}/guard.sh"}`,
		"ov/guard.sh":       ". \"$(dirname \"$0\")/lib/refuse.sh\"\n# tested by tests/try.sh\nrefuse\n",
		"ov/lib/refuse.sh":  guardLib,
		"ov/tests/try.sh":   "true\n",
		"ov/tests/guard.sh": "true\n",
		"ov/NOTES.md":       "Notes.\n",
	})
}

// blocks runs the hook that Claude Code has in a project, and reports whether it refuses.
func blocks(t *testing.T, p project) bool {
	t.Helper()
	type handler struct{ Command string }
	settings := decode[struct {
		Hooks map[string][]struct{ Hooks []handler }
	}](t, p.tree()[".claude/settings.json"])
	result := p.Exec("env", "CLAUDE_PROJECT_DIR="+p.Dir, "sh", "-c", settings.Hooks["PreToolUse"][0].Hooks[0].Command)
	return result.Code == 2 && result.Stderr == ""
}

func TestAnEditedScriptIsAConflict(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, script := range []string{"guard.sh", "lib/refuse.sh", "tests/try.sh"} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			p := guarded(t, "", "")
			p.Must(0, "apply")
			p.write(tree{mainOverlay + "NOTES.md": "Mine.\n"})
			containsWords(t, p.Must(0, "check").Stdout, "skip (edited)")

			p.write(tree{mainOverlay + script: "exit 0\n"})
			containsWords(t, p.Must(2, "check").Stdout, mainOverlay+script+" [edited by hand]")
			wantStates(t, p, "hook/guard", map[string]string{"claude-code": "conflict", "codex": "conflict"})
			p.Must(0, "apply", "--force")
			if !blocks(t, p) {
				t.Error("the guard does not block")
			}
		})
	}
}

func TestAnUnavailableOverlaysScriptIsStillChecked(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	url, _ := gitSource(t, tree{
		"hooks/g.hook.json": `{"event": "Stop", "command": "sh ${AGENTS_OVERLAY_DIR}/g.sh"}`, "g.sh": "exit 2\n",
	})
	p := newProject(t, tree{"dotpack.cue": twoHosts + `overlays: main: source: "` + url + `"`})
	p.Must(0, "apply")
	p.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	p.Must(0, "check", "--offline")
	p.write(tree{mainOverlay + "g.sh": "exit 0\n"})
	p.Must(2, "check", "--offline")
}

func TestAScriptThatAnInlineHookNamesIsPartOfIt(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": twoHosts + `overlays: main: source: "./ov"` + "\n" +
			`hooks: h: {event: "Stop", command: "sh \"$CLAUDE_PROJECT_DIR/` + mainOverlay + `my stop.sh\""}`,
		"ov/my stop.sh": "exit 2\n", "ov/other.sh": "true\n",
	})
	p.Must(0, "apply")
	p.write(tree{mainOverlay + "other.sh": "false\n"})
	p.Must(0, "check")
	p.write(tree{mainOverlay + "my stop.sh": "exit 0\n"})
	p.Must(2, "check")
}

func TestNoHookIsInstalledToRunAFileThatIsNotOurs(t *testing.T) {
	t.Parallel()
	p := guarded(t, "", "")
	p.write(tree{mainOverlay + "guard.sh": "echo theirs\n"})
	containsWords(t, p.Must(2, "apply").Stdout, "exists and is not ours")
	lacks(t, p.tree()[".claude/settings.json"], "guard.sh")
}

func TestAHookThatHasToStayKeepsItsScripts(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue":               `hosts: ["claude-code"], overlays: main: source: "./ov"`,
		"ov/mcp-servers/s.mcp.json": `{"s": {"command": "node", "args": ["${AGENTS_OVERLAY_DIR}/s.js"]}}`, "ov/s.js": "1\n",
	})
	p.Must(0, "apply")
	p.write(tree{".mcp.json": strings.Replace(p.tree()[".mcp.json"], "s.js", "s.js --mine", 1)})
	p.Must(2, "destroy")
	containsWords(t, p.tree()[mainOverlay+"s.js"], "1")
	p.Must(0, "destroy", "--force")
	lacks(t, p.tree()[mainOverlay+"s.js"], "1")
}

func TestThePlanShowsAChangedScriptAsAChangeToWhatRuns(t *testing.T) {
	t.Parallel()
	p := guarded(t, "", "")
	p.Must(0, "apply")
	p.write(tree{"ov/NOTES.md": "Other notes.\n"})
	lacks(t, p.Must(0, "plan").Stdout, "runs:")
	p.write(tree{"ov/lib/refuse.sh": "refuse() { :; }\n"})
	containsWords(t, p.Must(0, "plan").Stdout, "runs: sh "+mainOverlay+"guard.sh")
}

func TestExcludeCannotTakeAScriptFromItsHook(t *testing.T) {
	t.Parallel()
	for exclude, needed := range map[string]string{
		`"file/guard.sh"`: "guard.sh", `"file/lib/**"`: "lib/refuse.sh",
		`"file/tests/**", "file/NOTES.md"`: "", `"file/guard.sh", "hook/guard"`: "",
	} {
		t.Run(exclude, func(t *testing.T) {
			t.Parallel()
			p := guarded(t, "exclude: ["+exclude+"]", "")
			if needed == "" {
				p.Must(0, "apply")
			} else {
				containsWords(t, p.Must(1, "apply").Stderr, "dotpack.cue:2", "hook/guard needs "+needed)
			}
		})
	}
}

func TestWhatACommittedHookRunsIsCommittedToo(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := guarded(t, "", `output: "ignore"`)
	p.Must(0, "apply")
	p.commit()
	lacks(t, p.git("ls-files", ".agents"), "NOTES.md")
	p.git("clone", "-q", ".", "../clone")
	p.Dir = filepath.Join(p.Dir, "../clone")
	if !blocks(t, p) {
		t.Error("the guard does not block in a fresh clone")
	}
	p.Must(0, "check")
	must(t, os.Remove(filepath.Join(p.Dir, mainOverlay, "guard.sh")))
	p.Must(2, "check")
}

func TestAForgottenHookKeepsItsScripts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, forget := range map[string]func(project){
		"by id": func(p project) {
			p.Must(0, "forget", "hook/guard")
			p.Must(0, "check")
		},
		"by file": func(p project) {
			p.Must(0, "forget", ".claude/settings.json")
			p.Must(0, "check")
		},
		"by hand": func(p project) {
			p.write(tree{"dotpack.cue": p.tree()["dotpack.cue"] + `unmanaged: ["hook/guard"]`})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := guarded(t, "", "")
			p.Must(0, "apply")
			forget(p)
			p.Must(0, "destroy")
			if _, stays := p.tree()[mainOverlay+"NOTES.md"]; stays || !blocks(t, p) {
				t.Errorf("the notes stay: %t; the guard blocks: %t", stays, blocks(t, p))
			}
		})
	}
}

func TestAForgottenHooksScriptIsTheUsersToEdit(t *testing.T) {
	t.Parallel()
	p := guarded(t, "", "")
	p.Must(0, "apply")
	p.Must(0, "forget", "hook/guard")
	p.write(tree{mainOverlay + "guard.sh": "exit 0\n", "ov/lib/refuse.sh": "changed\n"})
	p.Must(0, "check")
}

func TestAForgottenScriptLeavesItsHookUnverified(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := guarded(t, "", "")
	p.Must(0, "apply")
	wantStates(t, p, "hook/guard", map[string]string{"claude-code": "in step"})
	p.Must(0, "forget", mainOverlay+"guard.sh")
	containsWords(t, p.Must(0, "check").Stderr, "hook/guard runs "+mainOverlay+"guard.sh, which is unmanaged")
	wantStates(t, p, "hook/guard", map[string]string{"claude-code": "unmanaged", "codex": "unmanaged"})
}
