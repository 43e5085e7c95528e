package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// openRules opens a project and a home, which gets the files that start with ~/.
func openRules(t *testing.T, name string, files tree) (*scan.Files, *adapters.Host, permission.Folders) {
	project, home := tree{}, tree{}
	for path, content := range files {
		if rest, isAtHome := strings.CutPrefix(path, "~/"); isAtHome {
			home[rest] = content
		} else {
			project[path] = content
		}
	}
	folders := permission.Folders{Project: testenv.DirWith(t, project), Home: testenv.DirWith(t, home)}
	host, _ := adapters.Default().Host(name)
	root, user := state.Root{Dir: folders.Project}, state.Root{Dir: folders.Home, User: true}
	return scan.Open(disk.OS{}, adapters.Default(), root, user), host, folders
}

func policy(decision string, priority int, fields string) string {
	if !strings.Contains(fields, "toolName") {
		fields = "toolName = \"run_shell_command\"\n" + fields
	}
	return fmt.Sprintf("[[rule]]\n%s\ndecision = %q\npriority = %d\n", fields, decision, priority)
}

type calls = map[permission.Decision][]string

// Except for Cursor and Hermes, these follow what the real hosts were seen to do.
func TestCallsAreJudgedAsEachHostDoes(t *testing.T) {
	const deny, ask, allow, none = permission.Deny, permission.Ask, permission.Allow, permission.Default
	const profile = "default_permissions = 'p'\n[permissions.p.filesystem.':workspace_roots']\nkey = 'deny'\n"
	const noSandbox = "sandbox_mode = 'danger-full-access'\n"
	for _, c := range []struct {
		host  string
		files tree
		calls calls
	}{
		{"claude-code", tree{
			".claude/settings.json": `{"permissions": {"deny": ["Bash(git push *)", 7, "Read(.env)"],
				"allow": ["Bash(a)"]}}`,
			".claude/settings.local.json": `{"permissions": {"ask": ["Bash(git tag *)"]}}`,
			"~/.claude/settings.json":     `{"permissions": {"allow": ["Bash(git *)"], "deny": ["Read(/own)"]}}`,
		}, calls{
			deny:  {"Bash(A=1 git push)", "Bash(cat sub/.env)", "Write(.env)", "Read(~/.claude/own)"},
			ask:   {"Bash(git tag a)"},
			allow: {"Bash(git gc)", "Bash(a && git gc)"},
			none:  {"Bash(sh -c 'git push')", "Bash(git gc && b)", "Read(own)"},
		}},
		{"claude-code", tree{".claude/settings.json": `{"permissions": {"deny": ["Bash"], "defaultMode": "off"}}`},
			calls{none: {"Bash(ls)"}}},
		{"claude-code", tree{".claude/settings.json": `{"permissions": {"deny": ["Bash"], "allow": "Read"}}`},
			calls{none: {"Bash(ls)"}}},
		{"codex", tree{".codex/config.toml": profile, "~/.codex/config.toml": noSandbox}, calls{deny: {"Bash(cat key)"}}},
		{"codex", tree{".codex/config.toml": noSandbox, "~/.codex/config.toml": profile}, calls{none: {"Bash(cat key)"}}},
		{"qwen-code", tree{
			".qwen/settings.json": `{"tools": {"exclude": ["run_shell_command(git gc)"]}, "permissions": {
				"deny": ["Shell(git stash)", "Read(./.env)", "Read(~/.ssh/**)", "Edit(**/*.lock)"],
				"ask": ["Bash(git fetch:*)"], "allow": ["Bash(git *)"]}}`,
			".qwenignore": "*.pem\n",
		}, calls{
			deny: {
				"Bash(git stash list)", `Bash(A="a b" git  "stash")`, "Bash(git gc)", "Read(.env)", "Read(k.pem)",
				"Bash(sh -c 'cat ~/.ssh/id')", "Write(a/b.lock)", "Bash(echo > a.lock)",
			},
			ask:   {"Bash(git tag && git fetch)"},
			allow: {"Bash(git tag)"},
			none:  {"Bash((git stash))", "Bash(env git stash)", "Read(sub/.env)", "Write(.env)", "Bash(cat k.pem)"},
		}},
		{"opencode", tree{
			"~/.config/opencode/opencode.json": `{"tools": {"write": false, "off_ping": false},
				"permission": {"bash": {"git gc": "allow", "git g*": "allow"}}}`,
			"opencode.json": `{"agent": {"build": {"permission": {"bash": {"git tag ok": "allow"}}}}, "permission": {
				"bash": {"git gc": "deny", "git tag *": "deny", "git log": "allow", "git stash": "deny"},
				"read": {"secrets/*": "deny"}, "db_*": "deny"}}`,
			".opencode/opencode.json": `{"permission": {"bash": {"git log": "ask"}}}`,
		}, calls{
			deny: {"Bash(git tag)", "Bash(echo $(git stash))", "Read(secrets/a/b)", "Write(a)", "mcp__db__x",
				"mcp__off__ping"},
			ask:   {"Bash(git log)", "Read(sub/.env)"},
			allow: {"Bash(git gc)", "Bash(git tag ok)"},
			none: {
				"Bash(A=1 git tag)", "Bash(git  tag)", "Bash(git stash > a)", "Bash(cat secrets/a)", "Read(sub/secrets/a)",
				"Read(.env.example)", "mcp__off__pong",
			},
		}},
		{"opencode", tree{"opencode.json": `{"permission": {"bash": "deny", "*": "allow"}}`}, calls{allow: {"Bash(ls)"}}},
		{"gemini-cli", tree{
			".gemini/settings.json": `{"policyPaths": ["own/a.toml", "own/bad.toml"],
				"tools": {"exclude": ["mcp_wiki_ping"]}}`,
			"~/.gemini/settings.json": `{"policyPaths": ["~/.gemini/policies"]}`,
			"own/a.toml": policy("deny", 500, `commandPrefix = ["git tag", "git push"]`) +
				policy("ask_user", 1, `commandRegex = 'git stash"'`) +
				policy("deny", 900, "commandPrefix = \"git log\"\nmodes = [\"plan\"]") +
				policy("deny", 900, `commandRegex = '(a*)*|git show'`) +
				policy("deny", 1, "toolName = \"*\"\nmcpName = \"db\"") +
				policy("deny", 1, "toolName = \"read_file\"\nargsPattern = 'secrets/'") +
				policy("deny", 1, "toolName = \"write_file\"\nargsPattern = '\"file_path\":\"locked'"),
			"own/bad.toml":              policy("deny", 1, `commandPrefix = "git fetch"`) + policy("deny", 1000, ""),
			".gemini/policies/off.toml": policy("deny", 1, `commandPrefix = "git gc"`),
			"~/.gemini/policies/u.toml": policy("allow", 600, `commandPrefix = "git tag ok"`),
			".gitignore":                "*.pem\n!sub/k.pem\n",
		}, calls{
			deny: {
				"Bash(git tag ok && git push)", "Bash(/bin/sh -c 'git push')", "Read(a/secrets/b)", "Read(k.pem)", "Write(.env)",
				"mcp__db__x", "mcp__wiki__ping",
			},
			ask:   {"Bash(git stash > a)"},
			allow: {"Bash(git tag ok)"},
			none: {
				"Bash(git tagged)", "Bash(bash -lc 'git push')", "Bash(A=1 git push)", "Bash(git tag ok > a)", "Bash(git log)",
				"Bash(git show)", "Bash(git fetch)", "Bash(git gc)", "Read(sub/k.pem)", "Write(locked/a)",
			},
		}},
		{"gemini-cli", tree{"~/.gemini/policies/u.toml": policy("deny", 1, "")}, calls{deny: {"Bash(ls)"}}},
		{"gemini-cli", tree{
			"~/.gemini/policies/u.toml": policy("deny", 1, ""), ".gemini/settings.json": `{"policyPaths": ["x"]}`,
		}, calls{none: {"Bash(ls)"}}},
		{"gemini-cli", tree{"~/.gemini/settings.json": `{"tools": {"allowed": ["run_shell_command(ls)"]}}`},
			calls{allow: {"Bash(ls -l)"}, deny: {"Bash(pwd)"}}},
		{"gemini-cli", tree{
			"~/.gemini/policies/u.toml": policy("deny", 1, "") + policy("allow", 2, `commandRegex = "(?!rm)"`),
		}, calls{none: {"Bash(ls)", "Bash(rm)"}}},
		{"codex", tree{
			".codex/rules/a.rules": "SUB = ['gc', \"push\"]\nprefix_rule(\n  [\"git\", SUB],  # why\n" +
				"  decision = \"forbidden\",\n" +
				"  justification = \"\"\"no ) \"\"\",\n)\nprefix_rule(pattern=[\"git\", \"fetch\"], decision=\"prompt\")",
			"~/.codex/rules/default.rules": `prefix_rule(pattern=["git"])`,
			"~/.codex/config.toml": "default_permissions = 'me'\n[permissions.base.filesystem]\n'~/.ssh' = 'deny'\n" +
				"[permissions.me]\nextends = 'base'\n[permissions.me.filesystem.':workspace_roots']\n" +
				"sub = 'read'\n'sub/open' = 'write'\n'**/*.pem' = 'deny'\n",
			".codex/config.toml": "[mcp_servers.db]\ncommand = 'x'\ntools.drop.approval_mode = 'prompt'\n" +
				"tools.ping.approval_mode = 'approve'\n",
		}, calls{
			deny: {
				`Bash(true && /usr/bin/git "push")`, "Bash(git gc 'a~')", "Bash(sh -c 'cat ~/.ssh/id')", "Bash(cat a/k.pem)",
				"Write(sub/a)", "Bash(rm sub/a)",
			},
			ask:   {"Bash(git tag; git fetch)", "mcp__db__drop"},
			allow: {"Bash(git tag)", "Bash(git -C . push)", "mcp__db__ping"},
			none: {
				"Bash(echo > a && git push)", "Bash(git push $A)", "Bash(git push &)", "Bash(git push ~)", "Bash(cat sub/a)",
				"Write(sub/open/a)", "Write(subway)", "Write(new.pem)",
			},
		}},
		{"cursor", tree{
			".cursor/cli.json": `{"permissions": {"deny": ["Shell(git:push *)", "Write(locked/**)", "Mcp(db:*)"],
				"allow": ["Shell(git)", "WebFetch(example.com)"]}}`,
			".cursorignore": "# Ours\nsecrets/\n",
		}, calls{
			deny:  {"Bash(git push a)", "Edit(locked/a)", "Read(a/secrets/b)", "mcp__db__x"},
			allow: {"Bash(git tag)", "WebFetch(https://example.com/a)"},
			none:  {"Read(locked/a)", "Write(secrets/a)", "mcp__wiki__x"},
		}},
		{"hermes", tree{"~/.hermes/config.yaml": "approvals:\n  deny: [\"git push *\"]\n"},
			calls{deny: {"Bash(git push a)"}, none: {"Bash(true && git push a)"}}},
	} {
		files, host, folders := openRules(t, c.host, c.files)
		judge := scan.Judge(files, host, scan.Kind(files, host, schema.KindPermission), folders, folders.Project)
		for want, texts := range c.calls {
			for _, text := range texts {
				call, err := permission.ParseCall(text)
				if got := judge.Decide(call); err != nil || got.Decision != want {
					t.Errorf("%s: %s is %s by %+v, want %s (%v)", c.host, text, got.Decision, got.Rule, want, err)
				}
			}
		}
	}
}

func TestEachRuleIsListedWithItsLineAndMeaning(t *testing.T) {
	for _, c := range []struct {
		host, path, content string
		want                []string
	}{
		{"claude-code", ".claude/settings.json", `{"permissions": {"deny": [` +
			"\n\"Read(.env)\",\n\"Bash(\",\n\"Write(a)\"]}}", []string{
			"2 deny Read(.env)",
			"3 deny Bash(: it is not of the form Tool or Tool(specifier) (refused)",
			"4 deny Write(a): Write(a) would do nothing as a declared rule",
		}},
		{"qwen-code", ".qwen/settings.json", `{"permissions": {"deny": ["Shell(rm)", "Read(./.env)", "Write(**/a/**)"]}}`,
			[]string{"1 deny Bash(rm *)", "1 deny Read(/.env)", "1 deny Edit(./a/**)"}},
		{"opencode", "opencode.json", `{"mcp": {"my_db": {}}, "permission": {
			"bash": {"*": "ask", "ls *": "allow"},
			"read": {".env": "deny", "*/.env": "deny", "a/*.key": "deny", "./b": "deny"},
			"my_db_drop": "deny", "doom_loop": "ask"}}`, []string{
			"2 ask bash: it gives way to allow bash: ls *, which a declared rule would not", "2 allow Bash(ls *)",
			"3 deny Read(./.env)", "3 deny Read(./.env)", "3 deny Read(./a/**/*.key)",
			"3 deny read: ./b: it matches nothing, since the host compares it with a path from the project",
			"4 deny mcp__my_db__drop", "4 ask doom_loop: a declared rule has no such tool",
		}},
		{"opencode", "opencode.json", `{"permission": {"bash": "never"}}`,
			[]string{"has no valid decision at permission.bash"}},
		{"gemini-cli", "~/.gemini/policies/a.toml", policy("deny", 1, `commandPrefix = ["a", "b"]`) +
			"# \"Bash(rm *)\"\n" + policy("deny", 999, `commandRegex = "x"`), []string{
			"1 deny Bash(a *), Bash(b *)", "7 deny run_shell_command(x): it has a regular expression",
		}},
		{"gemini-cli", ".gemini/policies/a.toml", policy("deny", 1, ""),
			[]string{"is not among policyPaths", "1 deny Bash (refused)"}},
		{"codex", ".codex/rules/a.rules", "# Ours\nprefix_rule(['a', ['b', '*']])\n" +
			"for x in y:\n  prefix_rule(['c'])\n", []string{
			`2 allow Bash(a b *), Bash(a \* *)`,
			"3 default for x in y:: it is Starlark that dotpack does not evaluate",
			"4 default prefix_rule(['c']): it is Starlark that dotpack does not evaluate",
		}},
		{"codex", ".codex/rules/a.rules", "\nprefix_rule(['a'], 'deny')",
			[]string{"cannot be read (line 2: the rule has an unknown decision)"}},
		{"codex", ".codex/rules/a.rules", "\nprefix_rule(['a']\n",
			[]string{"cannot be read (line 2: a bracket or a quote has no match)"}},
		{"gemini-cli", "~/.gemini/policies/a.toml", "\ufeff" + policy("deny", 1, ""),
			[]string{"cannot be read (it starts with a byte order mark)"}},
		{"cursor", ".cursorignore", "/a\n*.env\n!my.env\nb/\n", []string{
			"1 deny Read(/a)", "2 deny *.env: it gives way to !my.env, which a declared rule would not", "4 deny Read(./b/**)",
		}},
	} {
		files, host, _ := openRules(t, c.host, tree{c.path: c.content})
		var got []string
		for _, listing := range scan.Kind(files, host, schema.KindPermission) {
			for _, fault := range listing.Faults {
				got = append(got, fault.Cause)
			}
			for _, item := range listing.Items {
				r := item.Rule
				line := fmt.Sprintf("%d %s %s", r.Line, r.Decision, strings.Join(r.Canonical, ", "))
				if r.Canonical == nil {
					line += r.Text + ": " + r.Why
				}
				if !item.Loads() {
					line += " (refused)"
				}
				got = append(got, line)
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s:\n%s", c.path, diff)
		}
	}
}
