//go:build realhosts

package realhost_test

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

// miscounted has what a host lists although the estimate leaves it out, or the reverse. docs/reference/cost.md says so.
var miscounted = map[string][]string{
	"copilot-cli": {"rule/scoped"},
	"qwen-code":   {"command/plain-command", "command/manual-command", "skill/scoped-skill"},
}

func TestWhatHasAStandingCostReachesTheModelUnasked(t *testing.T) {
	t.Parallel()
	const manual, scoped = "disable-model-invocation: true\n", "paths: [\"*.rs\"]\n"
	fields := map[schema.ID]string{
		"skill/plain-skill": "", "skill/manual-skill": manual, "skill/scoped-skill": scoped,
		"agent/plain-agent": "", "agent/manual-agent": manual,
		"command/plain-command": "", "command/manual-command": manual, "rule/scoped": scoped,
	}
	mark := func(id schema.ID) string { return "ABOUT_" + strings.ToUpper(id.Name()) + "." }
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		files := testenv.Tree{"dotpack.cue": hostsField(host.Name) + `lossy: "allow", overlays: team: source: "./team"`}
		for id, more := range fields {
			file := path.Join("team", string(id.Kind())+"s", id.Name())
			if id.Kind() == schema.KindSkill {
				file += "/SKILL"
			}
			files[file+".md"] = "---\nname: " + id.Name() + "\ndescription: " + mark(id) + "\n" + more + "---\nON_USE only.\n"
		}
		project := newProject(t, nil)
		declare(t, project, schema.ScopeProject, files)
		var listed inventory.Inventory
		if err := json.Unmarshal([]byte(project.Must(0, "list", "--format", "json").Stdout), &listed); err != nil {
			t.Fatal(err)
		}
		result := host.In(t, project).Approve().Prompt("hello").Want("ON_USE", 0)
		for id := range fields {
			shown, table := mark(id), tableOf(host.Name, schema.ScopeProject)
			if table.StoredAs(id.Kind()) == schema.KindSkill {
				shown = listing(host, id.Name(), shown)
			}
			isCounted, isShown := listed.Resources[id].Tokens[host.Name] > 0, result.Count(shown) > 0
			if !table.isDocumented(id.Kind()) && (isCounted != isShown) != slices.Contains(miscounted[host.Name], string(id)) {
				t.Errorf("%s: counted: %t; shown to the model: %t", id, isCounted, isShown)
			}
		}
	}, sample(proven(nil), "claude-code", "codex")...)
}
