package e2e

import (
	"strings"
	"testing"
)

// Of a large file, only the parts with claims are decoded.
func TestALargeSharedFileIsEditedAsASmallOneIs(t *testing.T) {
	t.Parallel()
	const (
		file     = ".mcp.json"
		original = "{\n  \"projects\": [PADDING{\"short\": [1]}],\n  \"mcpServers\": {\n" +
			"    \"own\": {\"command\": \"own\"},\n    \"wiki\": { \"command\": \"theirs\" }\n  }\n}"
	)
	play := func(padding string) (seen []string) {
		padded := strings.Replace(original, "PADDING", padding, 1)
		p := newProject(t, tree{file: padded, "dotpack.cue": `hosts: ["claude-code"]
mcp: wiki: command: "wiki-mcp"
mcp: db: {command: "db-mcp", args: ["--stdio"]}
`})
		step := func(code int, args ...string) {
			seen = append(seen, p.Must(code, args...).Output(), strings.Replace(p.read(file), padding, "", 1))
		}
		step(2, "apply")
		step(0, "apply", "--force")
		p.edit(file, `"short": [1]`, `"short": [2]`)
		step(0, "check")
		step(0, "revert")
		step(0, "apply", "--force")
		p.edit(file, `"short": [2]`, `"short": [two]`)
		p.says(1, "is not valid JSON", "check")
		p.edit(file, `"short": [two]`, `"short": [1]`)
		p.edit(file, "      \"command\": \"db-mcp\",\n",
			"<<<<<<< ours\n      \"command\": \"db-mcp\",\n=======\n      \"command\": \"other\",\n>>>>>>> theirs\n")
		step(0, "apply")
		step(0, "destroy")
		if p.read(file) != padded {
			t.Errorf("destroy left %s", seen[len(seen)-1])
		}
		return seen
	}
	same(t, play(strings.Repeat(`{"cost": 1.5}, `, 30_000)), play(""))
}
