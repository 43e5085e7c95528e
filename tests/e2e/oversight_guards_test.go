package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAPlanOfManyRulesIsShort(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": hostsField(everyHost()...) +
		"permissions: deny: [" + numbered(200, "\"Bash(tool%d push *)\",\n") + "]\n" +
		`permissions: allow: ["Bash(npm test *)"]`})
	result := p.Must(0, "plan")
	contains(t, result.Stdout, "+ deny Bash(tool1 push *)", "and 190 more", "widens: + allow Bash(npm test *)")
	contains(t, result.Stderr, "left out for continue, hermes", "deny Bash(tool199 push *)")
	if lines := strings.Count(result.Output(), "\n"); lines > 4*len(everyHost()) {
		t.Errorf("the plan has %d lines:\n%s", lines, result.Output())
	}
}

func TestThePlanMarksWhatWidensRights(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t)
	p.declareAndSettle(fourHosts + `
permissions: {deny: ["Bash(git push *)", "Read(./.env)", "Bash(rm *)"], ask: ["Bash(npm publish *)"]}
settings: "claude-code": {model: "sonnet", sandbox: enabled: true}`)
	p.write(tree{"dotpack.cue": fourHosts + `
permissions: {deny: ["Bash(rm *)", "Bash(curl *)"], allow: ["Bash(make *)"]}
settings: "claude-code": {model: "opus", disableAllHooks: true, statusLine: command: "./line.sh"}`})
	widening := []string{
		"- deny Bash(git push *)", "- deny Read(./.env)", "- ask Bash(npm publish *)", "+ allow Bash(make *)",
		"+ disableAllHooks: true", "- sandbox.enabled: true",
	}

	var marked, others []string
	for _, d := range decode[struct{ Details []pipeline.Detail }](t, p.Must(0, "plan", "--format=json").Stdout).Details {
		line := map[string]string{"create": "+ ", "update": "~ ", "delete": "- "}[string(d.Action)] + d.What
		if d.Widens != "" {
			marked = append(marked, line)
		} else {
			others = append(others, line)
		}
	}
	same(t, sets.Union(marked), sets.Union(widening))
	same(t, others, []string{"+ deny Bash(curl *)", `~ model: "sonnet" -> "opus"`, `+ statusLine.command: "./line.sh"`})

	comment := p.Must(2, "check", "--format=markdown").Stdout
	contains(t, comment, append(widening, "widens an agent's rights")...)
	planned, applied := p.Must(0, "plan", "--out", planFile).Stdout, p.Must(0, "apply", planFile).Stdout
	for _, line := range widening {
		contains(t, planned, "widens: "+line)
		contains(t, applied, "widens: "+line)
	}
	contains(t, applied, "runs: ./line.sh")
	p.says(0, "widens: - deny Bash(curl *)", "destroy")
}

func TestThePlanSaysWhoseRuleItIs(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	const denial = "permissions: deny: [\"Bash(rm *)\"]\n"
	p.declareAndSettle(hostsField("claude-code", "pi") + denial)
	p.write(tree{"dotpack.cue": hostsField("claude-code", "pi") + denial + `bridge: "off"
permissions: allow: ["Bash(make *)"]
settings: "claude-code": permissions: allow: ["Bash(ls)"]`})
	var got []string
	for _, d := range decode[struct{ Details []pipeline.Detail }](t, p.Must(0, "plan", "--format=json").Stdout).Details {
		got = append(got, fmt.Sprint(d))
	}
	wantLines(t, sets.Union(got),
		"create permission/declared allow Bash(make *)", "create setting/declared/claude-code allow Bash(ls)",
		"delete permission/declared deny Bash(rm *) [claude-code] its other spellings",
		"delete permission/declared deny Bash(rm *) [pi] no longer refused")
	containsWords(t, p.Must(0, "hosts", "pi").Stdout, "permission (bridge) project .agents/bridge/pi.json")
}

func TestALostDenialIsNamedWhateverLossySays(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": hostsField("pi") + `lossy: "allow", bridge: "off"
permissions: deny: ["Bash(git push *)"]`})
	contains(t, p.Must(0, "plan").Stderr, "permission/declared", "Bash(git push *)")
}

func TestPoliciesSeeRulesAndSettings(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const secret = "q8Zr2LmX9vTb4KwN7pYc"
	p := newProject(t, tree{
		claudeSettings: `{"env": {"API_KEY": "` + secret + `"}, "permissions": {"allow": ["Bash(ls *)"]}}`,
		"policy.cue": `unmanaged: []
hostSettings: [...{name: !="disableAllHooks"}]
hostPermissions: [_]: deny: "Bash(git push *)"!: _`,
		"strict.cue":            "otherHosts: []",
		".gemini/settings.json": `{"mcpServers": {"db": {"command": "db"}}, "model": {"name": "m"}}`,
	})
	hosts := hostsField("claude-code", "codex", "pi") + `settings: "claude-code": model: "m"` + "\n"
	p.declareAndSettle(hosts + `permissions: deny: ["Bash(git push *)"]`)
	p.Must(0, "check", "--policy=policy.cue")
	p.says(2, ".gemini/settings.json", "check", "--policy=strict.cue")

	listed := p.Must(0, "list", "--unmanaged", "--format=json").Stdout
	all := decode[struct {
		HostSettings    []struct{ Name, Value, Resource string }
		HostPermissions map[string]inventory.Rules
		OtherHosts      []inventory.Unmanaged
	}](t, listed)
	same(t, all.HostSettings, []struct{ Name, Value, Resource string }{
		{"env.API_KEY", "********", ""}, {"model", "m", "setting/declared/claude-code"},
	})
	same(t, all.HostPermissions["claude-code"]["allow"],
		map[string][]inventory.Where{"Bash(ls *)": {{Path: claudeSettings}}})
	same(t, len(all.OtherHosts), 2)
	out := p.says(0, "allow Bash(ls *)", "list", "--unmanaged")
	contains(t, out, "env.API_KEY", "mcp-server/db", "setting/gemini-cli")
	lacks(t, out+listed, secret)
	lacks(t, out, "git push")
	contains(t, p.Must(0, "why", claudeSettings).Stdout,
		"permission/declared", "setting/declared/claude-code", "env.API_KEY  [unmanaged]")

	p.declareAndSettle(hosts)
	p.write(tree{".claude/settings.local.json": `{"disableAllHooks": true}`})
	contains(t, p.Must(2, "check", "--policy=policy.cue").Output(), "disableAllHooks", ".claude/settings.local.json",
		`requires hostPermissions.pi.deny."Bash(git push *)"`)
}

func TestDoctorNamesWhatSwitchesGuardsOff(t *testing.T) {
	t.Parallel()
	p := withOnlyGit(t, tree{
		"dotpack.cue":                 hostsField("claude-code", "codex", "pi"),
		".claude/settings.local.json": `{"disableAllHooks": true, "permissions": {"defaultMode": "plan"}}`,
		".pi/settings.json":           "{",
	})
	p.home().write(tree{
		claudeSettings:       `{"disableAllHooks": false, "permissions": {"defaultMode": "bypassPermissions"}}`,
		".codex/config.toml": `sandbox_mode = "danger-full-access"`,
	})
	wantLines(t, findingLines(examine(t, p), "installed"),
		"warning guard .claude/settings.local.json: disableAllHooks: true switches off every hook",
		`warning guard ~/.claude/settings.json: permissions.defaultMode: "bypassPermissions"`,
		`warning guard ~/.codex/config.toml: sandbox_mode: "danger-full-access"`,
		"warning rejected .pi/settings.json")
}

func TestDoctorNamesWhatUndoesADenial(t *testing.T) {
	t.Parallel()
	p := withOnlyGit(t, nil)
	p.declareAndSettle(hostsField("claude-code", "opencode") + `bridge: "off"
permissions: deny: ["Bash(git push *)"]`)
	subfolder := "note subfolder : started in a subfolder, claude-code loses this project's permission rules"
	wantLines(t, findingLines(examine(t, p), "installed"), subfolder)
	p.write(tree{
		".claude/settings.local.json": `{"permissions": {"allow": ["Bash(git *)"]}}`,
		".opencode/opencode.json":     `{"permission": {"bash": {"ls *": "allow", "git push origin *": "allow"}}}`,
	})
	wantLines(t, findingLines(examine(t, p), "installed", "drift"), subfolder,
		"error guard .opencode/opencode.json:1: allow …git push origin *…undoes the denial of Bash(git push *)")
}

func TestCaptureLeavesRulesAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	declaration := hostsField("claude-code", "opencode") + `permissions: deny: ["Bash(git push *)"]`
	p.declareAndSettle(declaration)
	p.edit(claudeSettings, "git push *", "git push -f *")
	p.says(0, `"Bash(git push *)" of permission/declared is missing from permissions.deny`, "capture")
	p.edit("opencode.json", `"deny"`, `"allow"`)
	p.says(2, "change permissions in dotpack.cue", "capture")
	same(t, p.read("dotpack.cue"), declaration)

	p.Must(0, "forget", "permission/declared")
	must(t, p.driven().settled())
	contains(t, p.read("opencode.json"), `"allow"`)
}

func TestAnExceptionToADenialWidensRights(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.declareAndSettle(hostsField("claude-code") + `permissions: deny: ["Read(*.env)"]`)
	p.declareAndSettle(hostsField("claude-code") + `permissions: deny: ["Read(*.env)", "Read(!a.env)"]`)
	same(t, strings.Contains(p.Must(0, "revert").Stdout, "widens"), false)
	p.says(0, "widens: + deny Read(!a.env)", "plan")
}

func TestNoSecretIsShownFromAKeyOrAfterAnOption(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": hostsField("opencode") + `
permissions: deny: ["Bash(psql postgres://u:hunter2x9@h/db *)"]
settings: opencode: flags: ["--token", "hunter2x9q8w7e6r5t4y"]`})
	for _, command := range []string{"plan", "apply", "why permission/declared", "list --unmanaged"} {
		shown := p.Must(0, append(strings.Fields(command), "--format=json")...).Output()
		contains(t, shown, "psql")
		if strings.Contains(shown, "hunter2") {
			t.Errorf("%s shows a secret:\n%s", command, shown)
		}
	}
}

func TestAPolicySeesTheHostKeysOnlyByName(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.declareAndSettle(hostsField("claude-code") + `settings: "claude-code": model: "opus"`)
	p.write(tree{"pattern.cue": `[=~"^host"]: [...string]`, "named.cue": `hostSettings: []`})
	p.Must(0, "check", "--policy=pattern.cue")
	p.Must(2, "check", "--policy=named.cue")
}

func TestAnEditedRuleIsNotOfferedToCapture(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.declareAndSettle(hostsField("codex") + `permissions: deny: ["Bash(rm *)"]
settings: codex: model: "one"`)
	p.edit(".codex/rules/dotpack.rules", "forbidden", "prompt")
	same(t, strings.Contains(p.Must(2, "check").Output(), "dotpack capture"), false)
	p.edit(".codex/config.toml", "one", "two")
	p.says(2, "dotpack capture .codex/config.toml", "check")
}

func TestOrderedRulesDoNotDependOnWhichCameFirst(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	after := func(steps ...string) string {
		p := newProject(t)
		for _, rules := range steps {
			p.declareAndSettle(hostsField("opencode") + "permissions: deny: [" + rules + "]")
		}
		return p.read("opencode.json")
	}
	const leaf, maps = `"mcp__db__drop"`, `"Bash(rm *)", "Read(./.env)"`
	atOnce := after(leaf + "," + maps)
	same(t, after(leaf, leaf+","+maps), atOnce)
	same(t, after(maps, leaf+","+maps), atOnce)
}
