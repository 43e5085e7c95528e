package declaration

const starterExamples = `
// Hooks and denials go through dotpack, so that they hold on every host. With "required", a host that lacks
// dotpack refuses the calls that they guard.
bridge: "auto"
// permissions: deny: ["Read(./.env)", "Bash(git push *)"]

// An overlay is a folder or a git repository of skills, agents, rules, commands and more.
// overlays: main: source: "./.agents/overlays/main"
// overlays: superpowers: source: "github:obra/superpowers"

// An MCP server. A secret stays in the environment: write a reference to it.
// mcp: wiki: {command: "wiki-mcp", env: WIKI_TOKEN: "${WIKI_TOKEN}"}

// A hook.
// hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "./guard.sh"}
`

// Starter returns a new declaration for the hosts, with examples in comments.
func Starter(hosts []string) []byte {
	return []byte("// What this project's coding agents get. Edit it, then run `dotpack plan` and `dotpack apply`.\n" +
		"// `dotpack schema` lists every field, and `dotpack hosts` every host.\n" +
		"hosts: " + list(hosts) + "\n" + starterExamples)
}
