package adapters_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// permissions takes rules such as "deny Bash(git push *)". The bridge is off, so each gap shows as a loss.
func permissions(rules ...string) *schema.Resource {
	var p schema.Permissions
	for _, rule := range rules {
		decision, text, _ := strings.Cut(rule, " ")
		list := map[string]*[]string{"deny": &p.Deny, "ask": &p.Ask, "allow": &p.Allow}[decision]
		*list = append(*list, text)
	}
	return &schema.Resource{Kind: schema.KindPermission, Name: "declared", Permissions: &p, Bridge: schema.BridgeOff}
}

// nativeRules gives each element, each entry's key and each line of Starlark in short, then "lost" for each loss.
func nativeRules(out adapters.Output) string {
	var parts []string
	for _, want := range out.Wants {
		switch want.Form {
		case state.FormElement:
			parts = append(parts, pick.Text(want.Value))
		case state.FormEntry:
			parts = append(parts, strings.Join(want.Key[1:], ">"))
		default:
			parts = append(parts, regexp.MustCompile(`\[".*\]`).FindAllString(string(want.File.Data), -1)...)
		}
	}
	for range out.Losses {
		parts = append(parts, "lost")
	}
	return strings.Join(parts, " | ")
}

func TestARuleIsWrittenOnlyWhereItKeepsItsMeaning(t *testing.T) {
	const filler = " | Mcp(dotpack:none)"
	for host, cases := range map[string]map[string]string{
		"claude-code": {
			"deny Read(./.env)":       "Read(./.env)",
			"deny Agent(model:opus)":  "Agent(model:opus)",
			"deny Bash(curl *|sh*)":   "Bash(curl *|sh*) | lost",
			"deny Bash(a && b)":       "Bash(a && b)",
			"deny Bash(grep 'a|b' *)": "Bash(grep 'a|b' *)",
		},
		"qwen-code": {
			"deny Edit(./a.lock)":           "Edit(**/a.lock) | Edit(**/a.lock/**)",
			"deny Read(~/.ssh/**)":          "Read(~/.ssh/**) | Edit(~/.ssh/**)",
			"deny Edit(app/(a)/**)":         "Edit(./app/[(]a[)]/**)",
			"allow Edit(src/**)":            "Edit(./src/**)",
			"deny Edit(/a/**)":              "lost",
			"deny Bash(git push:*)":         "Bash(git push *)",
			"deny Bash(rm -rf $HOME *)":     "lost",
			"deny Bash(grep a$ *)":          "Bash(grep a$ *)",
			"deny Read":                     "Read | Edit",
			"deny Bash(git stash)":          "lost",
			"ask Bash(git stash)":           "Bash(git stash)",
			"allow Bash(git stash)":         "lost",
			"allow WebFetch(domain:go.dev)": "lost",
			"deny Agent(model:opus)":        "lost",
		},
		"opencode": {
			"deny Read(*.pem)":          "read *>*.pem | read *>*.pem/* | edit *>*.pem | edit *>*.pem/*",
			"deny Edit(.env*)":          "edit *>.env* | edit *>*/.env*",
			"deny Edit(a/**/b/**)":      "edit *>a/b/* | edit *>a/*/b/*",
			"deny Edit(config/*.json)":  "lost",
			"deny Edit(~/x)":            "lost",
			"deny Bash(cat {file:x} *)": "lost",
			"deny Bash":                 "bash *>*",
			"deny Bash(a && b)":         "bash *>a && b | lost",
			"deny Write":                "lost",
			"deny Task(scout)":          "task *>scout",
			"deny mcp__db":              "db_* *",
			"allow mcp__db":             "lost",
			"allow WebFetch(domain:go.dev)": "webfetch *>https://go.dev | webfetch *>https://go.dev/* | " +
				"webfetch *>http://go.dev | webfetch *>http://go.dev/*",
		},
		"codex": {
			"deny Bash(git push *)":  `["git", "push"]`,
			"deny Bash(git push)":    "lost",
			"deny Bash(git * main)":  "lost",
			`deny Bash(a") b *)`:     "lost",
			"allow Bash(npm test *)": "lost",
			"deny Read(.env)":        "lost",
			"deny mcp__db__drop":     "lost",
		},
		"cursor": {
			"deny Bash(rm *)":        "Shell(rm)" + filler,
			"allow Bash(rm)":         "lost",
			"allow Bash(npm test *)": "Shell(npm:test) | Shell(npm:test *)" + filler,
			"deny Edit(//etc/**)":    "Write(/etc/**)" + filler,
			"deny mcp__db":           "Mcp(db:*)" + filler,
			"ask Bash(rm *)":         "lost",
		},
		"hermes": {"deny Bash(ls [a] *)": "ls [[]a] | ls [[]a] *", "deny Bash": "*", "deny Read(.env)": "lost"},
		"antigravity-cli": {
			"deny Bash(./a.sh x *)": `command(\./a\.sh x)`,
			"deny Edit(a/b/**)":     "write_file(a/b)",
			"deny Edit(*.lock)":     "lost",
			"ask mcp__db__drop":     "mcp(db/drop)",
		},
		"pi": {"deny Bash(rm *)": "lost"},
	} {
		for rule, want := range cases {
			if got := nativeRules(render(t, atHome(input(host, permissions(rule))))); got != want {
				t.Errorf("%s, %s:\n got %s\nwant %s", host, rule, got, want)
			}
		}
	}
}

func TestAPolicyMatchesTheArgumentsThatItsRuleDoes(t *testing.T) {
	host, _ := adapters.Default().Host("gemini-cli")
	for _, c := range []struct {
		rule, argument string
		denied, free   []string
	}{
		{"Bash(git push *)", "command", []string{"git push", "git push a"}, []string{"git pushy", "echo git push"}},
		{"Bash(git push)", "command", []string{"git push"}, []string{"git push a"}},
		{`Bash(a * "b.c")`, "command", []string{`a "x" "b.c"`}, []string{`a x "bxc"`, `a x "b.c" d`, "a x"}},
		{"Read(.env)", "file_path", []string{".env", "./a/.env", "/p/.env"}, []string{"a.env", ".envrc"}},
		{"Edit(/a/*.go)", "file_path", []string{"a/b.go", "./a/b.go", "/p/a/b.go"}, []string{"a/b/c.go", "x/a/b.go"}},
		{"Edit(./src/**)", "file_path", []string{"src/a", "./src/a", "b/src/a"}, []string{"/me/src/p/a", "C:/src/p/a"}},
		{"Read(**/*key*)", "file_path", []string{"a/my-key"}, []string{"/home/mickey/p/a"}},
		{"Edit(/README.md)", "file_path", []string{"README.md"}, []string{"a/README.md", "/p/a/README.md"}},
		{"Edit(//etc/**)", "file_path", []string{"/etc/a"}, []string{"etc/a", "/p/etc/a"}},
		{
			"WebFetch(domain:go.dev)", "prompt", []string{"https://go.dev", "get http://go.dev:1/a now"},
			[]string{"https://go.dev.example", "https://a.go.dev/"},
		},
	} {
		expression := regexp.MustCompile(pick.Text(host.Permissions.PolicyTables("deny", c.rule)[1].Get("argsPattern")))
		for _, text := range slices.Concat(c.denied, c.free) {
			arguments := value.Map{pick.TextField(c.argument, text), pick.TextField("z", ` "b.c"`)}
			if got := expression.Match(value.JSON(arguments)); got != slices.Contains(c.denied, text) {
				t.Errorf("%s as %s: matching %q is %t", c.rule, expression, text, got)
			}
		}
	}
	for decision, rule := range map[string]string{
		"allow": "Edit(src/**)", "deny": "Bash(a (b?) * c)", "ask": "Edit([z-a])",
	} {
		if tables := host.Permissions.PolicyTables(decision, rule); tables != nil {
			t.Errorf("%s %s is written as %s", decision, rule, value.JSON(tables[0]))
		}
	}
}

func TestAPolicyLeavesAbsolutePathsOnlyToABridge(t *testing.T) {
	for mode, isLeft := range map[schema.Bridge]bool{schema.BridgeOff: false, schema.BridgeAuto: true} {
		rules := permissions("deny Edit(./src/**)")
		rules.Bridge = mode
		out := render(t, input("gemini-cli", rules))
		isNamed := slices.ContainsFunc(out.Steps, func(s adapters.Step) bool {
			return strings.HasSuffix(s.Text, "only the bridge holds Edit(./src/**) for an absolute path")
		})
		holdsAll := slices.ContainsFunc(out.Wants, func(w state.Want) bool {
			return strings.Contains(string(w.File.Data), `(|[^\"]*/)src/`)
		})
		if isNamed != isLeft || holdsAll == isLeft || len(out.Losses) > 0 {
			t.Errorf("bridge %s: named %t, holds any path %t, losses %v", mode, isNamed, holdsAll, out.Losses)
		}
	}
}

func TestRulesGiveWayToWhatTheUserHas(t *testing.T) {
	const profile = "default_permissions = \"mine\"\n[permissions.mine]\nextends = \":workspace\"\n"
	for _, c := range []struct {
		name, host string
		view       files
		rules      []string
		want       string
	}{
		{
			"an ask does not follow a denial", "opencode", files{"opencode.json": `{"permission": {"*": "deny"}}`},
			[]string{"ask Bash(a *)"}, "lost",
		},
		{
			"a later file undoes a denial", "opencode",
			files{"opencode.json": "{}", ".opencode/opencode.json": `{"permission": {"bash": {"a *": "allow"}}}`},
			[]string{"deny Bash(a b *)", "deny Bash(c *)"}, "bash *>a b * | bash *>c * | lost",
		},
		{
			"a later key undoes a denial", "opencode",
			files{"opencode.json": `{"permission": {"bash *": {"a *": "deny"}, "*": "allow"}}`},
			[]string{"deny Bash(a *)"}, "bash *>a * | lost",
		},
		{
			"an earlier key does not", "opencode", files{"opencode.json": `{"permission": {"*": "allow"}}`},
			[]string{"deny Bash(a *)", "ask Bash(a:*)"}, "bash *>a * | lost", // the loss is the ask's usual one
		},
		{
			"one word takes no keys", "opencode", files{"opencode.json": `{"permission": "ask"}`},
			[]string{"deny Bash"}, "lost",
		},
		{
			"an exception spares the user's denial", "claude-code",
			files{".claude/settings.json": `{"permissions": {"deny": ["Read(.env*)"]}}`},
			[]string{"deny Read(.env.*)", "deny Read(!.env.example)"}, "Read(.env.*) | lost",
		},
		{
			"a rule with an exception would deny more", "qwen-code", nil,
			[]string{"deny Edit(*.lock)", "deny Edit(a/b/**)", "deny Edit(!my.lock)"}, "Edit(./a/b/**) | lost",
		},
		{
			"a profile gets only read denials", "codex", files{".codex/config.toml": profile},
			[]string{"deny Read(a/b/**)", "deny Read(~/.ssh/**)", "deny Edit(c/d)"},
			"mine>filesystem>:workspace_roots>a/b | mine>filesystem>~/.ssh | lost",
		},
		{
			"a server is defined by hand", "codex", files{".codex/config.toml": "[mcp_servers.db]\nurl = \"u\"\n"},
			[]string{"deny mcp__db__drop", "ask mcp__db__put", "deny mcp__other__drop"},
			"drop | db>tools>put>approval_mode | lost",
		},
	} {
		if got := nativeRules(render(t, seeing(input(c.host, permissions(c.rules...)), c.view))); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestOpenCodesPathsStartAtTheRepositorysRoot(t *testing.T) {
	in := input("opencode", permissions("deny Edit(a/b/**)"))
	in.Subdir = "services/api"
	if got := nativeRules(render(t, in)); got != "edit *>services/api/a/b/*" {
		t.Error(got)
	}
}

func TestADenialIsLostOnlyIfTheBridgeMissesItToo(t *testing.T) {
	rules := permissions("deny Read(.env)", "deny WebSearch", "deny Bash(rm *)")
	rules.Bridge = ""
	out := render(t, input("codex", rules))
	want := []adapters.Loss{{
		Resource: "permission/declared", Host: "codex", Code: adapters.LossGuard,
		What: "deny WebSearch, for which it has no rule, and its hooks do not see such a call",
	}}
	if diff := cmp.Diff(want, out.Losses); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	namesIt := func(s adapters.Step) bool { return strings.HasSuffix(s.Text, "only the bridge holds Read(.env)") }
	if !slices.ContainsFunc(out.Steps, namesIt) {
		t.Errorf("no step names what only the bridge holds: %v", out.Steps)
	}
}
