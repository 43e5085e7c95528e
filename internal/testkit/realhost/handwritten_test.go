//go:build realhosts

package realhost_test

import (
	"path"
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// ownFile is a hand-written file, with its place in a project and in the host's own folder at home.
type ownFile struct{ project, user, content string }

const (
	ownMemory = "OWN_MEMORY\n"
	ownSkill  = "---\nname: own\ndescription: OWN_SKILL\n---\nA body.\n"
	ownServer = `"mcpServers": {"own": {"command": "canary", "args": ["mcp", "own"]}}`
)

func ownHook(event string) string {
	return `"hooks": {"` + event + `": [{"hooks": [{"type": "command", "command": "canary hook own"}]}]}`
}

// handWritten is stated apart from the adapters' tables, so that a wrong table cannot agree with itself.
var handWritten = map[string]struct {
	folder          string // the host's own, at home
	variable, below string // what moves it, and where it then lies in the variable's folder
	hasHook         bool
	files           []ownFile
}{
	"claude-code": {".claude", "CLAUDE_CONFIG_DIR", "", true, []ownFile{
		{"CLAUDE.md", "CLAUDE.md", ownMemory},
		{".claude/skills/own/SKILL.md", "skills/own/SKILL.md", ownSkill},
		{".claude/settings.json", "settings.json", "{" + ownHook("Stop") + "}"},
		{".mcp.json", "../.claude.json", "{" + ownServer + "}"},
	}},
	"codex": {".codex", "CODEX_HOME", "", true, []ownFile{
		{"AGENTS.md", "AGENTS.md", ownMemory},
		{".agents/skills/own/SKILL.md", "skills/own/SKILL.md", ownSkill},
		{".codex/hooks.json", "hooks.json", "{" + ownHook("Stop") + "}"},
		{".codex/config.toml", "config.toml", "# Mine.\n[mcp_servers.own]\ncommand = 'canary'\nargs = ['mcp', 'own']\n"},
	}},
	"gemini-cli": {".gemini", "GEMINI_CLI_HOME", ".gemini", true, []ownFile{
		{"GEMINI.md", "GEMINI.md", ownMemory},
		{".gemini/skills/own/SKILL.md", "skills/own/SKILL.md", ownSkill},
		{".gemini/settings.json", "settings.json", "{ // Mine.\n" + ownServer + "," + ownHook("AfterAgent") + "}"},
	}},
	"opencode": {".config/opencode", "XDG_CONFIG_HOME", "opencode", false, []ownFile{
		{"CLAUDE.md", "AGENTS.md", ownMemory}, // a new AGENTS.md would hide it
		{".opencode/skills/own/SKILL.md", "skills/own/SKILL.md", ownSkill},
		{
			"opencode.jsonc", "opencode.jsonc",
			"{ // Mine.\n" + `"mcp": {"own": {"type": "local", "command": ["canary", "mcp", "own"]},}}`,
		},
	}},
	"pi": {".pi/agent", "PI_CODING_AGENT_DIR", "", false, []ownFile{
		{"AGENTS.md", "CLAUDE.md", ownMemory},
		{".pi/skills/own/SKILL.md", "skills/own/SKILL.md", ownSkill},
	}},
	"qwen-code": {".qwen", "QWEN_HOME", "", true, []ownFile{
		{"QWEN.md", "QWEN.md", ownMemory},
		{".qwen/skills/own/SKILL.md", "skills/own/SKILL.md", ownSkill},
		{".qwen/settings.json", "settings.json", "{" + ownServer + "," + ownHook("Stop") + "}"},
	}},
	"copilot-cli": {".copilot", "COPILOT_HOME", "", true, []ownFile{
		{".github/copilot-instructions.md", "copilot-instructions.md", ownMemory},
		{".github/skills/own/SKILL.md", "skills/own/SKILL.md", ownSkill},
		{
			".github/hooks/own.json", "hooks/own.json",
			`{"version": 1, "hooks": {"agentStop": [{"type": "command", "bash": "canary hook own"}]}}`,
		},
		{".github/mcp.json", "mcp-config.json", "{" + ownServer + "}"},
	}},
}

func writeOwnInProject(t *testing.T, project *testenv.Project, host string) {
	t.Helper()
	for _, file := range handWritten[host].files {
		testenv.Write(t, project.Dir, testenv.Tree{file.project: file.content})
	}
}

func writeOwnAtHome(t *testing.T, project *testenv.Project, host string) {
	t.Helper()
	own := handWritten[host]
	for _, file := range own.files {
		testenv.Write(t, project.Home, testenv.Tree{path.Join(own.folder, file.user): file.content})
	}
}

// writeOwnElsewhere sets the host's home variable to a folder outside the home, and writes there.
func writeOwnElsewhere(t *testing.T, project *testenv.Project, host string) {
	t.Helper()
	own, moved := handWritten[host], filepath.Join(filepath.Dir(project.Home), "moved")
	project.Env = append(project.Env, own.variable+"="+moved)
	for _, file := range own.files {
		testenv.Write(t, moved, testenv.Tree{path.Join("/", own.below, file.user): file.content})
	}
}

func wantOwn(t *testing.T, host *realhost.Host, result *realhost.Result) {
	t.Helper()
	result.Want("OWN_MEMORY", 1).Want("OWN_SKILL", 1)
	if host.Ping != nil {
		result.Server("own")
	}
	if handWritten[host.Name].hasHook {
		result.Hook("own")
	}
}
