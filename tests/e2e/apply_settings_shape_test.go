package e2e

import (
	"fmt"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestASettingChangesItsShape(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	shapes := []string{`"a"`, `["a"]`, `[]`, `{}`, `{"k": "a"}`, `{"k": ["a"]}`, `["b", "b"]`, `["c", "a"]`}
	p := newProject(t)
	for i, from := range shapes {
		for _, to := range shapes[i+1:] {
			for _, shape := range []string{from, to, from} {
				p.declareAndSettle(hostsField("codex", "opencode") +
					fmt.Sprintf("settings: {codex: x: %s, opencode: permission: %[1]s}", shape))
				same(t, decode[any](t, p.read("opencode.json")), decode[any](t, `{"permission": `+shape+`}`))
			}
		}
	}
	must(t, p.driven().destroy())
	same(t, p.has("opencode.json") || p.has(".codex"), false)
}

func TestSettingsKeepTheOrderThatOpenCodeGoesBy(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	const head = "hosts: [\"opencode\"]\nsettings: opencode: permission: "
	p.declareAndSettle(head + `{"*": "ask", bash: {"git push": "deny", "git *": "allow"}}`)
	containsWords(t, p.read("opencode.json"), `"*": "ask", "bash": { "git push": "deny", "git *": "allow" }`)
	p.declareAndSettle(head + `{bash: {"git *": "allow", "git push": "deny"}}`)
	containsWords(t, p.read("opencode.json"), `"bash": { "git *": "allow", "git push": "deny" }`)
	p.declareAndSettle(head + `{"*": "allow", bash: {"git *": "allow", "git push": "deny"}}`)
	containsWords(t, p.read("opencode.json"), `"*": "allow", "bash": {`)
}
