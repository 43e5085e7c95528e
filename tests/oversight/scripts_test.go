//go:build !windows

package oversight

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	installed = ".agents/overlays/main/"
	guardLib  = "refuse() { exit 2; }\n"
)

// guarded returns a project whose hook runs a script that loads another. Neither is executable.
func guarded(t *testing.T, overlayFields, more string) *testenv.Project {
	t.Parallel()
	return testenv.NewProject(t, tree{
		"dotpack.cue":              twoHosts + `overlays: main: {source: "./ov", ` + overlayFields + "}\n" + more,
		"ov/hooks/guard.hook.json": `{"event": "PreToolUse", "matcher": "Bash", "command": "sh ${AGENTS_OVERLAY_DIR}/guard.sh"}`,
		"ov/guard.sh":              ". \"$(dirname \"$0\")/lib/refuse.sh\"\n# tested by tests/try.sh\nrefuse\n",
		"ov/lib/refuse.sh":         guardLib,
		"ov/tests/try.sh":          "true\n",
		"ov/tests/guard.sh":        "true\n",
		"ov/NOTES.md":              "Notes.\n",
	})
}

// blocks runs the hook that Claude Code has in a project, and reports whether it refuses.
func blocks(t *testing.T, p *testenv.Project) bool {
	t.Helper()
	type handler struct{ Command string }
	settings := decode[struct {
		Hooks map[string][]struct{ Hooks []handler }
	}](t, testenv.Read(t, p.Dir)[".claude/settings.json"])
	result := p.Exec("env", "CLAUDE_PROJECT_DIR="+p.Dir, "sh", "-c", settings.Hooks["PreToolUse"][0].Hooks[0].Command)
	return result.Code == 2 && result.Stderr == ""
}

type listed struct {
	Resources map[string]struct {
		Hosts  []string
		States map[string]string
	}
}

func wantStates(t *testing.T, p *testenv.Project, id string, want map[string]string) {
	t.Helper()
	got := decode[listed](t, p.Must(0, "list", "--format", "json").Stdout).Resources[id]
	for host, state := range want {
		isOnHost := state != "unmanaged" && state != "disabled"
		if got.States[host] != state || slices.Contains(got.Hosts, host) != isOnHost {
			t.Errorf("%s on %s: got %+v, want %q", id, host, got, state)
		}
	}
}

func TestAnEditedScriptIsAConflict(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"guard.sh", "lib/refuse.sh", "tests/try.sh"} {
		t.Run(script, func(t *testing.T) {
			p := guarded(t, "", "")
			p.Must(0, "apply")
			testenv.Write(t, p.Dir, tree{installed + "NOTES.md": "Mine.\n"})
			wantText(t, p.Must(0, "check").Stdout, "skip (edited)")

			testenv.Write(t, p.Dir, tree{installed + script: "exit 0\n"})
			wantText(t, p.Must(2, "check").Stdout, installed+script+" [edited by hand]")
			wantStates(t, p, "hook/guard", map[string]string{"claude-code": "conflict", "codex": "conflict"})
			p.Must(0, "apply", "--force")
			if !blocks(t, p) {
				t.Error("the guard does not block")
			}
		})
	}
}

func TestAHeldOverlaysScriptIsStillChecked(t *testing.T) {
	t.Parallel()
	url, _ := gitSource(t, tree{"hooks/g.hook.json": `{"event": "Stop", "command": "sh ${AGENTS_OVERLAY_DIR}/g.sh"}`, "g.sh": "exit 2\n"})
	p := testenv.NewProject(t, tree{"dotpack.cue": twoHosts + `overlays: main: source: "` + url + `"`})
	p.Must(0, "apply")
	p.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	p.Must(0, "check", "--offline")
	testenv.Write(t, p.Dir, tree{installed + "g.sh": "exit 0\n"})
	p.Must(2, "check", "--offline")
}

func TestAScriptThatAnInlineHookNamesIsPartOfIt(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, tree{
		"dotpack.cue": twoHosts + `overlays: main: source: "./ov"` + "\n" +
			`hooks: h: {event: "Stop", command: "sh \"$CLAUDE_PROJECT_DIR/` + installed + `my stop.sh\""}`,
		"ov/my stop.sh": "exit 2\n", "ov/other.sh": "true\n",
	})
	p.Must(0, "apply")
	testenv.Write(t, p.Dir, tree{installed + "other.sh": "false\n"})
	p.Must(0, "check")
	testenv.Write(t, p.Dir, tree{installed + "my stop.sh": "exit 0\n"})
	p.Must(2, "check")
}

func TestNoHookIsInstalledToRunAFileThatIsNotOurs(t *testing.T) {
	p := guarded(t, "", "")
	testenv.Write(t, p.Dir, tree{installed + "guard.sh": "echo theirs\n"})
	wantText(t, p.Must(2, "apply").Stdout, "exists and is not ours")
	wantNoText(t, testenv.Read(t, p.Dir)[".claude/settings.json"], "guard.sh")
}

func TestAHookThatHasToStayKeepsItsScripts(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, tree{
		"dotpack.cue":               `hosts: ["claude-code"], overlays: main: source: "./ov"`,
		"ov/mcp-servers/s.mcp.json": `{"s": {"command": "node", "args": ["${AGENTS_OVERLAY_DIR}/s.js"]}}`, "ov/s.js": "1\n",
	})
	p.Must(0, "apply")
	testenv.Write(t, p.Dir, tree{".mcp.json": strings.Replace(testenv.Read(t, p.Dir)[".mcp.json"], "s.js", "s.js --mine", 1)})
	p.Must(2, "destroy")
	wantText(t, testenv.Read(t, p.Dir)[installed+"s.js"], "1")
	p.Must(0, "destroy", "--force")
	wantNoText(t, testenv.Read(t, p.Dir)[installed+"s.js"], "1")
}

func TestThePlanShowsAChangedScriptAsAChangeToWhatRuns(t *testing.T) {
	p := guarded(t, "", "")
	p.Must(0, "apply")
	testenv.Write(t, p.Dir, tree{"ov/NOTES.md": "Other notes.\n"})
	wantNoText(t, p.Must(0, "plan").Stdout, "runs:")
	testenv.Write(t, p.Dir, tree{"ov/lib/refuse.sh": "refuse() { :; }\n"})
	wantText(t, p.Must(0, "plan").Stdout, "runs: sh "+installed+"guard.sh")
}

func TestExcludeCannotTakeAScriptFromItsHook(t *testing.T) {
	t.Parallel()
	for exclude, needed := range map[string]string{
		`"file/guard.sh"`: "guard.sh", `"file/lib/**"`: "lib/refuse.sh",
		`"file/tests/**", "file/NOTES.md"`: "", `"file/guard.sh", "hook/guard"`: "",
	} {
		t.Run(exclude, func(t *testing.T) {
			p := guarded(t, "exclude: ["+exclude+"]", "")
			if needed == "" {
				p.Must(0, "apply")
			} else {
				wantText(t, p.Must(1, "apply").Stderr, "dotpack.cue:2", "hook/guard needs "+needed)
			}
		})
	}
}

func TestWhatACommittedHookRunsIsCommittedToo(t *testing.T) {
	p := guarded(t, "", `output: "ignore"`)
	p.Must(0, "apply")
	testenv.Git(t, p.Dir, "add", "-A")
	testenv.Git(t, p.Dir, "commit", "-qm", "Start")
	wantNoText(t, testenv.Git(t, p.Dir, "ls-files", ".agents"), "NOTES.md")
	testenv.Git(t, p.Dir, "clone", "-q", ".", "../clone")
	p.Dir = filepath.Join(p.Dir, "../clone")
	if !blocks(t, p) {
		t.Error("the guard does not block in a fresh clone")
	}
	p.Must(0, "check")
	if err := os.Remove(filepath.Join(p.Dir, installed, "guard.sh")); err != nil {
		t.Fatal(err)
	}
	p.Must(2, "check")
}

func TestAForgottenHookKeepsItsScripts(t *testing.T) {
	t.Parallel()
	for name, forget := range map[string]func(*testing.T, *testenv.Project){
		"by id": func(_ *testing.T, p *testenv.Project) { p.Must(0, "forget", "hook/guard"); p.Must(0, "check") },
		"by file": func(_ *testing.T, p *testenv.Project) {
			p.Must(0, "forget", ".claude/settings.json")
			p.Must(0, "check")
		},
		"by hand": func(t *testing.T, p *testenv.Project) {
			testenv.Write(t, p.Dir, tree{"dotpack.cue": testenv.Read(t, p.Dir)["dotpack.cue"] + `unmanaged: ["hook/guard"]`})
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := guarded(t, "", "")
			p.Must(0, "apply")
			forget(t, p)
			p.Must(0, "destroy")
			if _, stays := testenv.Read(t, p.Dir)[installed+"NOTES.md"]; stays || !blocks(t, p) {
				t.Errorf("the notes stay: %t; the guard blocks: %t", stays, blocks(t, p))
			}
		})
	}
}

func TestAForgottenHooksScriptIsTheUsersToEdit(t *testing.T) {
	p := guarded(t, "", "")
	p.Must(0, "apply")
	p.Must(0, "forget", "hook/guard")
	testenv.Write(t, p.Dir, tree{installed + "guard.sh": "exit 0\n", "ov/lib/refuse.sh": "changed\n"})
	p.Must(0, "check")
}

func TestAForgottenScriptLeavesItsHookUnverified(t *testing.T) {
	p := guarded(t, "", "")
	p.Must(0, "apply")
	wantStates(t, p, "hook/guard", map[string]string{"claude-code": "in step"})
	p.Must(0, "forget", installed+"guard.sh")
	wantText(t, p.Must(0, "check").Stderr, "hook/guard runs "+installed+"guard.sh, which is unmanaged")
	wantStates(t, p, "hook/guard", map[string]string{"claude-code": "unmanaged", "codex": "unmanaged"})
}
