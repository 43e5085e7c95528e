package e2e

import "testing"

func TestImportSaysWhichCopiesAHostDoesNotLoad(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		".claude/agents/fine.md":     withFields("name: fine\ndescription: d"),
		".claude/agents/nameless.md": withFields("description: d"),
		".mcp.json":                  "// mine\n" + `{"mcpServers": {"db": {"command": "db"}}}`,
	})
	warnings := p.Must(0, "import").Stderr
	contains(t, warnings,
		"claude-code does not load agent/nameless, since it has no name",
		"claude-code does not load mcp-server/db, since its file has a comment")
	lacks(t, warnings, "agent/fine")
	p.Must(0, "check")
}
