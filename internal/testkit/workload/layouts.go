package workload

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Every layout is for Claude Code, Codex, Gemini CLI and OpenCode, as far as its tool allows.
var (
	// Dotpack is a declaration with one overlay.
	Dotpack = Layout{Skills: "overlays/bench/skills", write: writeDotpack}
	// Rulesync targets Qwen Code, a fork of Gemini CLI, since it has no working target for the original.
	Rulesync = Layout{Skills: ".rulesync/skills", write: writeRulesync}
	// Ruler has no commands or hooks.
	Ruler = Layout{Skills: ".ruler/skills", write: writeRuler}
	// Chezmoi only copies, so its source is the hosts' own files.
	Chezmoi = Layout{Skills: "dot_claude/skills", write: writeChezmoi}
)

const dotpackHosts = `hosts: ["claude-code", "codex", "gemini-cli", "opencode"]
lossy: "allow"
`

func writeDotpack(p *project) {
	p.file("dotpack.cue", dotpackHosts+`overlays: bench: source: "./overlays/bench"`+"\n")
	p.each("rule", "overlays/bench/rules/*.md", named())
	p.each("agent", "overlays/bench/agents/*.md", named())
	p.each("command", "overlays/bench/commands/*.md", described())
	p.each("server", "overlays/bench/mcp-servers/*.mcp.json", func(name string) string {
		return object{"mcpServers": servers(name)}.String()
	})
	p.each("hook", "overlays/bench/hooks/*.hook.json", func(name string) string {
		return object{"hooks": hooks("PreToolUse", "Bash", name)}.String()
	})
}

func writeRulesync(p *project) {
	const everywhere = `targets: ["*"]`
	p.file("rulesync.jsonc", object{
		// Of the targets that write AGENTS.md, the last one wins.
		"targets":  []string{"claudecode", "qwencode", "opencode", "codexcli"},
		"features": []string{"rules", "mcp", "commands", "subagents", "skills", "hooks"},
		"delete":   true,
	}.String())
	root := p.names("rule")[0]
	p.each("rule", ".rulesync/rules/*.md", func(name string) string {
		return described(fmt.Sprint("root: ", name == root), everywhere)(name)
	})
	p.each("agent", ".rulesync/subagents/*.md", named(everywhere))
	p.each("command", ".rulesync/commands/*.md", described(everywhere))
	p.file(".rulesync/mcp.jsonc", object{"mcpServers": servers(p.names("server")...)}.String())
	var flat []object
	for _, name := range p.names("hook") {
		flat = append(flat, object{"matcher": "Bash", "type": "command", "command": "echo " + name})
	}
	p.file(".rulesync/hooks.jsonc", object{"version": 1, "hooks": object{"preToolUse": flat}}.String())
}

func writeRuler(p *project) {
	p.file(".ruler/ruler.toml", `default_agents = ["claude", "codex", "gemini-cli", "opencode"]

[agents]
enabled = true

`+joined(p.names("server"), serverTable))
	p.each("rule", ".ruler/*.md", body)
	p.each("agent", ".ruler/agents/*.md", named())
}

func writeChezmoi(p *project) {
	for _, dir := range []string{"dot_agents", "dot_gemini", "dot_opencode"} {
		p.skills(dir + "/skills")
	}
	p.each("rule", "dot_claude/rules/*.md", body)
	for _, memory := range []string{"AGENTS.md", "GEMINI.md"} {
		p.file(memory, joined(p.names("rule"), body))
	}
	for _, dir := range []string{"dot_claude", "dot_gemini", "dot_opencode"} {
		p.each("agent", dir+"/agents/*.md", named())
	}
	p.each("agent", "dot_codex/agents/*.toml", func(name string) string {
		return fmt.Sprintf("name = %q\ndescription = %q\ndeveloper_instructions = %q\n", name, description(name), body(name))
	})
	for _, dir := range []string{"dot_claude", "dot_opencode"} {
		p.each("command", dir+"/commands/*.md", described())
	}
	p.each("command", "dot_gemini/commands/*.toml", func(name string) string {
		return fmt.Sprintf("description = %q\nprompt = %q\n", description(name), body(name))
	})
	writeChezmoiSettings(p)
}

func writeChezmoiSettings(p *project) {
	serverNames, hookNames := p.names("server"), p.names("hook")
	for _, file := range []string{"dot_claude/settings.json", "dot_codex/hooks.json"} {
		p.file(file, object{"hooks": hooks("PreToolUse", "Bash", hookNames...)}.String())
	}
	p.file("dot_mcp.json", object{"mcpServers": servers(serverNames...)}.String())
	p.file("dot_codex/config.toml", joined(serverNames, serverTable))
	p.file("dot_gemini/settings.json", object{
		"mcpServers": servers(serverNames...),
		"hooks":      hooks("BeforeTool", "run_shell_command", hookNames...),
	}.String())
	local := object{}
	for _, name := range serverNames {
		local[name] = object{"type": "local", "command": append([]string{"node"}, serverArgs(name)...)}
	}
	p.file("opencode.json", object{"mcp": local}.String())
}

// object is a JSON object.
type object map[string]any

func (o object) String() string {
	data, _ := json.MarshalIndent(o, "", "  ") // plain values cannot fail
	return string(data) + "\n"
}

func serverArgs(name string) []string { return []string{"tools/" + name + ".js", "--stdio"} }

func servers(names ...string) object {
	all := object{}
	for _, name := range names {
		all[name] = object{"command": "node", "args": serverArgs(name)}
	}
	return all
}

func serverTable(name string) string {
	return fmt.Sprintf("[mcp_servers.%s]\ncommand = \"node\"\nargs = [\"%s\"]\n", name,
		strings.Join(serverArgs(name), `", "`))
}

func hooks(event, matcher string, names ...string) object {
	groups := make([]object, len(names))
	for i, name := range names {
		groups[i] = object{"matcher": matcher, "hooks": []object{{"type": "command", "command": "echo " + name}}}
	}
	return object{event: groups}
}

func joined(names []string, render func(name string) string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = render(name)
	}
	return strings.Join(parts, "\n")
}
