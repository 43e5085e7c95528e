package e2e

import (
	"maps"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/report"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	autoLine = `bridge: "auto"`
	offField = `"bridge": "off"`
)

func shellGuard(more string) string {
	handler := `{"type": "command", "command": "guard"` + more + `}`
	return `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [` + handler + `]}]}}`
}

// importsUnchanged imports, and wants the files that were there to stay, but for the declaration.
func (p project) importsUnchanged(files tree, args ...string) report.ImportResult {
	p.t.Helper()
	printed := p.Must(0, append([]string{"import", "--format", "json"}, args...)...).Stdout
	for name, content := range files {
		if name != "dotpack.cue" {
			same(p.t, p.read(name), content)
		}
	}
	return decode[report.ImportResult](p.t, printed)
}

func TestAddBridgesAnOverlayWithHooksUnlessAModeHolds(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	sources := tree{"guards/hooks/guard.hook.json": shellGuard(""), "notes/memory/a.md": "Text.\n"}
	for declared, want := range map[string]int{"": 1, `bridge: "off"`: 0} {
		p := newProject(t, merged(sources, tree{"dotpack.cue": hostsField("codex") + declared + "\n"}))
		p.Must(0, "add", "./notes")
		lacks(t, p.read("dotpack.cue"), autoLine)
		p.Must(0, "add", "./guards")
		same(t, strings.Count(p.read("dotpack.cue"), autoLine), want)
	}
}

func TestRequiredOverlayHasTheStrictestModeOfThoseThatPullItIn(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue":                      hostsField("codex") + `overlays: a: {source: "./kit/a", bridge: "off"}` + "\n",
		"kit/a/overlay.toml":               `requires = ["guards"]`,
		"kit/b/overlay.toml":               `requires = ["guards"]`,
		"kit/guards/hooks/guard.hook.json": shellGuard(""),
	})
	lacks(t, p.Must(0, "apply").Output(), "may fail to block")
	lacks(t, p.read(".codex/hooks.json"), "dotpack bridge")
	p.Must(0, "add", "./kit/b")
	p.Must(0, "apply")
	contains(t, p.read(".codex/hooks.json"), "dotpack bridge")
}

func TestImportTurnsTheBridgeOffWhereAFileWouldChange(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const claude, codex = ".claude/settings.json", ".codex/hooks.json"
	conditional, withCopilot := shellGuard(`, "if": "Bash(git push *)"`), hostsField("claude-code", "copilot-cli")
	for name, c := range map[string]struct {
		files tree
		isOff bool
	}{
		"only Claude Code":     {tree{claude: conditional}, false},
		"two hosts":            {tree{claude: shellGuard(""), codex: shellGuard("")}, true},
		"a file that two read": {tree{claude: conditional, "dotpack.cue": withCopilot}, true},
		"a declared mode":      {tree{codex: shellGuard(""), "dotpack.cue": hostsField("codex") + autoLine}, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.files)
			result := p.importsUnchanged(c.files)
			same(t, len(result.Resources), 1)
			same(t, len(result.Unbridged) == 1, c.isOff)
			source := result.Resources[0].Source
			same(t, strings.Contains(p.read(source), offField), c.isOff)
			same(t, strings.Count(p.read("dotpack.cue"), autoLine), 1)
			p.Must(0, "check")
			if c.isOff {
				p.write(tree{source: strings.Replace(p.read(source), offField, `"bridge": "auto"`, 1)})
				p.Must(2, "check")
			}
		})
	}
}

func TestImportTakesTheHookInsideABridgedLineAndNoPlumbing(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	first := applied(t, tree{"dotpack.cue": hostsField("claude-code", "codex", "gemini-cli") + autoLine + `
hooks: guard: {event: "PreToolUse", matcher: "Write", command: "guard"}
permissions: deny: ["Bash(git push *)"]`})
	files := snapshot(t, first.Dir)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(strings.Trim(name, "."), "dotpack") })
	p := newProject(t, files)
	result := p.importsUnchanged(files)
	same(t, len(result.Resources), 1)
	same(t, result.Resources[0].Hosts, []string{"claude-code", "codex", "gemini-cli"})
	same(t, len(result.Left), 0)
	lacks(t, p.read(result.Resources[0].Source), "bridge")
	p.Must(0, "check")

	same(t, p.importsUnchanged(files, "--permissions").Permissions.Deny, []string{"Bash(git push *)"})
	p.Must(0, "check")
}

func TestImportTakesPermissionsOnlyWhenAsked(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const settings = ".claude/settings.json"
	files := tree{
		settings: `{"permissions": {"deny": ["Read(./.env)", "Write(./out/**)"], "allow": ["Bash(npm test:*)",` +
			` "Bash(curl -H \"Authorization: Bearer ghp_0123456789abcdefghijABCDEFGHIJ012345\" *)"]}}`,
		".claude/settings.local.json": `{"permissions": {"allow": ["Bash(mine)"]}}`,
		".qwen/settings.json":         `{}`,
		"opencode.json":               `{"permission": {"bash": {"git *": "deny", "git status": "allow", "rm *": "deny"}}}`,
	}
	p := newProject(t, files)
	same(t, len(p.importsUnchanged(files).Left), 0)
	lacks(t, p.read("dotpack.cue"), "\npermissions")

	printed := p.Must(0, "import", "--permissions", "--dry-run")
	containsWords(t, printed.Stdout, "Write(./out/**)", "holds a literal secret", "gives way to allow")
	containsWords(t, printed.Stderr, "qwen-code may do without asking what only other hosts allow: Bash(npm test:*)")
	lacks(t, printed.Stdout+printed.Stderr, "ghp_")
	same(t, p.importsUnchanged(files, "--permissions").Permissions, report.ImportedRules{
		Deny: []string{"Read(./.env)", "Bash(rm *)"}, Ask: []string{},
		Allow: []string{"Bash(npm test:*)", "Bash(git status)"},
	})
	p.Must(0, "apply")
	contains(t, p.Must(0, "import", "--permissions").Stdout, "Nothing new")

	p.write(tree{"dotpack.cue": strings.Replace(p.read("dotpack.cue"), `"Bash(npm test:*)",`, "", 1)})
	p.Must(0, "apply")
	p.Must(0, "destroy")
	lacks(t, p.read(settings), "npm test", "rm *")
	contains(t, p.read(settings), "Read(./.env)", "Write(./out/**)")
}

func TestImportLeavesARuleThatCouldUndoOneThatIsLeft(t *testing.T) {
	t.Parallel()
	files := tree{"opencode.json": `{"permission": {"bash": {"git *": "ask", "npm *": "ask", "git pu?h *": "deny"}}}`}
	p := newProject(t, files)
	same(t, p.importsUnchanged(files, "--permissions").Permissions.Ask, []string{"Bash(npm *)"})
}

func TestImportAddsAHostToADeclarationWithPermissions(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := applied(t, tree{"dotpack.cue": hostsField("claude-code") + `permissions: {deny: ["Read(./.env)"]}`})
	files := tree{".qwen/settings.json": `{"permissions": {"deny": ["Bash(rm *)"], "ask": ["Bash(npm publish *)"]}}`}
	p.write(files)
	p.importsUnchanged(files, "--permissions")
	contains(t, p.read("dotpack.cue"), `permissions: {deny: ["Read(./.env)", "Bash(rm *)"], ask: ["Bash(npm publish *)"]}`)
	p.Must(0, "apply")
	contains(t, p.read(".claude/settings.json"), "Bash(rm *)")
}
