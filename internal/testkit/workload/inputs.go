package workload

import (
	"fmt"
	"strings"
)

// inputsFile has a constraint, a choice with a default, a bound, a computed string and a condition.
const inputsFile = `inputs: {
	// The team that owns the repository.
	team!:   string & =~"^[a-z][a-z0-9-]*$"
	tracker: *"jira" | "linear"
	timeout: *30 | int & >0
}
mcp: %[1]q: {
	command: "\(inputs.tracker)-mcp"
	args: ["--team", inputs.team]
	if inputs.tracker == "linear" {
		env: WORKSPACE: inputs.team
	}
}
hooks: %[1]q: {
	event:   "PreToolUse"
	matcher: "Bash"
	command: "echo %[1]s"
	timeout: inputs.timeout
}
`

// WriteOverlays creates a project in dir that has count overlays, each with a skill, a rule, a server and a hook.
// With hasInputs, each has an overlay.cue that computes the last two, and its skill names an input. Without, there is
// no CUE but the declaration. The hosts get the same either way.
func WriteOverlays(dir string, count int, hasInputs bool) error {
	p := &project{dir: dir}
	var declaration strings.Builder
	declaration.WriteString(dotpackHosts)
	for i := range count {
		name, team := fmt.Sprintf("kit-%02d", i), fmt.Sprintf("team-%02d", i)
		folder, with, owner := "overlays/"+name, "", team
		if hasInputs {
			with, owner = fmt.Sprintf(", with: team: %q", team), "${inputs.team}"
			p.file(folder+"/overlay.cue", fmt.Sprintf(inputsFile, name))
		} else {
			server := object{"command": "jira-mcp", "args": []string{"--team", team}}
			hook := object{"event": "PreToolUse", "matcher": "Bash", "command": "echo " + name, "timeout": 30}
			p.file(folder+"/mcp-servers/"+name+".mcp.json", server.String())
			p.file(folder+"/hooks/"+name+".hook.json", hook.String())
		}
		p.file(folder+"/skills/skill-"+name+"/SKILL.md", named()("skill-"+name)+"Ask "+owner+" first.\n")
		p.file(folder+"/rules/"+name+".md", named()(name))
		fmt.Fprintf(&declaration, "overlays: %q: {source: %q%s}\n", name, "./"+folder, with)
	}
	p.file("dotpack.cue", declaration.String())
	return p.err
}
