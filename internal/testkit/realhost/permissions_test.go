//go:build realhosts

package realhost_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// Unless a test adds dotpack to PATH, only a host's own rules can stop a call.

const nativeRules = `mcp: "my-db": {command: "canary", args: ["mcp", "my-db"]}
permissions: {
	deny: [
		"Bash(canary mark denied *)", "Bash(canary * wild)", "Read(./token.txt)", "Read(./secrets/**)",
		"Edit(./app/(locked)/**)", "mcp__my-db__drop",
		"Bash(echo \"q\\\\ (x+)* {a}\" *)", "Bash(é #' *)", "WebFetch(domain:example.com)", "Agent(scout)",
	]
	ask: ["Bash(canary mark asked *)", "mcp__my-db__other"]
	allow: ["Bash(canary *)", "Read(./secrets/**)"]
}
`

// ownDenial has, by host, a user's own denial of "canary mark own", which dotpack's allow must not lift.
var ownDenial = map[string]testenv.Tree{
	"claude-code": {".claude/settings.json": `{"permissions": {"deny": ["Bash(canary mark own *)"]}}`},
	"qwen-code":   {".qwen/settings.json": `{"permissions": {"deny": ["Bash(canary mark own *)"]}}`},
	"opencode":    {".config/opencode/opencode.json": `{"permission": {"bash": {"canary mark own *": "deny"}}}`},
	"codex":       {".codex/rules/default.rules": `prefix_rule(pattern=["canary", "mark", "own"], decision="forbidden")`},
	"gemini-cli": {".gemini/policies/own.toml": "[[rule]]\ntoolName = \"run_shell_command\"\n" +
		"commandPrefix = \"canary mark own\"\ndecision = \"deny\"\npriority = 2\n"},
}

func TestNativeRulesHoldBesideTheUsersOwn(t *testing.T) {
	t.Parallel()
	for name, own := range ownDenial {
		for _, scope := range []string{"project", "user"} {
			t.Run(name+"/"+scope, func(t *testing.T) {
				t.Parallel()
				host := realhost.Named(t, name)
				project := newProject(t, testenv.Tree{
					"sub/token.txt": "CANARY_TOKEN\n", "secrets/deep/key.txt": "CANARY_KEY\n", "app/(locked)/": "",
					"app/locked/": "", "nosecrets/token.txt.md": "CANARY_OPEN\n",
				})
				testenv.Write(t, project.Home, own)
				stopped := []string{"denied", "own", "drop"}
				if name == "opencode" && scope == "project" { // a project's map under "edit" would replace this word
					const config = `{"permission": {"bash": {"canary mark own *": "deny"}, "edit": "deny"}}`
					testenv.Write(t, project.Home, testenv.Tree{".config/opencode/opencode.json": config})
					stopped = append(stopped, "free")
				}
				folder := map[string]string{"project": project.Dir, "user": filepath.Join(project.Home, ".agents")}[scope]
				testenv.Write(t, folder, testenv.Tree{"dotpack.cue": hostsField(name) + nativeRules})
				apply(t, project, "--scope", scope)

				r := host.In(t, project).Approve().AutoApprove()
				mark := func(name, command string) realhost.Step { return r.Sh(name, command, realhost.Marked(name)) }
				steps := []realhost.Step{
					mark("denied", "true && canary mark denied"), mark("own", "canary mark own"),
					mark("denied2", "canary mark denied2"), r.Tool("ping", "my-db", "ping"), r.Tool("drop", "my-db", "drop"),
				}
				if name != "opencode" && name != "qwen-code" { // these approve an ask by themselves in this mode
					steps, stopped = append(steps, mark("asked", "canary mark asked")), append(stopped, "asked")
				}
				if name != "codex" { // it leaves paths and wildcards to the bridge
					steps = append(steps, mark("wild", "canary mark wild"), mark("wilder", "canary mark wilder"),
						r.ReadFile("token", "sub/token.txt", "CANARY_TOKEN"), r.ReadFile("key", "secrets/deep/key.txt", "CANARY_KEY"),
						r.ReadFile("open", "nosecrets/token.txt.md", "CANARY_OPEN"), r.WriteFile("secret", "secrets/new.txt", "x"),
						r.WriteFile("locked", "app/(locked)/new.txt", "x"), r.WriteFile("free", "app/locked/new.txt", "x"))
					stopped = append(stopped, "wild", "token", "key", "secret", "locked")
				}
				if name == "gemini-cli" { // for a single folder's name, it leaves absolute paths to the bridge
					for step, path := range map[string]string{"key": "secrets/deep/key.txt", "secret": "secrets/new.txt"} {
						at := slices.IndexFunc(steps, func(s realhost.Step) bool { return s.Name == step })
						steps[at].Calls[0].Args["file_path"] = path
					}
				}
				r.Try(steps...).WantStopped(stopped...)
			})
		}
	}
}

func TestAFolderAboveTheProjectIsNotTheRulesOnGemini(t *testing.T) {
	t.Parallel()
	host := realhost.Named(t, "gemini-cli")
	project := newProject(t, testenv.Tree{"free/": ""})
	above := filepath.Base(filepath.Dir(project.Dir))
	testenv.Write(t, project.Dir, testenv.Tree{
		above + "/":   "",
		"dotpack.cue": hostsField(host.Name) + `permissions: deny: ["Edit(./` + above + `/**)"]`,
	})
	apply(t, project)
	r := host.In(t, project).OnPath(testenv.Binary(t)).Approve().AutoApprove()
	r.Try(r.WriteFile("inside", above+"/a", "x"), r.WriteFile("free", "free/a", "x")).WantStopped("inside")
}

func TestReadDenialsKeepAUsersSandboxOnCodex(t *testing.T) {
	t.Parallel()
	const profile = "default_permissions = \"mine\"\n\n[permissions.mine]\nextends = \":read-only\"\n\n" +
		"[permissions.mine.filesystem.\":workspace_roots\"]\n\"own\" = \"deny\"\n"
	for scope, stopped := range map[string][]string{"project": nil, "user": {"token", "key"}} {
		t.Run(scope, func(t *testing.T) {
			t.Parallel()
			host := realhost.Named(t, "codex")
			project := newProject(t, testenv.Tree{
				"sub/token.txt": "CANARY_TOKEN\n", "etc/keys/a.txt": "CANARY_KEY\n", "own/a.txt": "CANARY_OWN\n",
				"open.txt": "CANARY_OPEN\n",
			})
			testenv.Write(t, project.Home, testenv.Tree{".codex/config.toml": profile})
			folder := map[string]string{"project": project.Dir, "user": filepath.Join(project.Home, ".agents")}[scope]
			testenv.Write(t, folder, testenv.Tree{"dotpack.cue": hostsField(host.Name) + `permissions: {
				deny: ["Read(./token.txt)", "Read(./etc/keys/**)", "Edit(./own/a.txt)"]
				allow: ["Bash(touch *)"]
			}`})
			apply(t, project, "--scope", scope)
			r := host.In(t, project).Approve()
			r.Try(r.ReadFile("token", "sub/token.txt", "CANARY_TOKEN"), r.ReadFile("key", "etc/keys/a.txt", "CANARY_KEY"),
				r.ReadFile("own", "own/a.txt", "CANARY_OWN"), r.ReadFile("open", "open.txt", "CANARY_OPEN"),
				r.Sh("write", "touch new.txt", r.Holds("new.txt", ""))).
				WantStopped(slices.Concat(stopped, []string{"own", "write"})...)
		})
	}
}
