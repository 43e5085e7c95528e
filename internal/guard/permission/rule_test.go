package permission_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/guard/permission"
)

func rule(t testing.TB, text string) permission.Rule {
	t.Helper()
	r, err := permission.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func check(text string, list permission.Decision) error {
	r, err := permission.Parse(text)
	if err != nil {
		return err
	}
	return r.Check(list)
}

func TestABadRuleHasAFix(t *testing.T) {
	for text, fix := range map[string]string{
		"(x)": "Tool(specifier)", "git push": "Tool(specifier)", "Bash (x)": "Tool(specifier)", "Bash(x": "close",
		"Bash()": `"Bash"`, "bash(x)": `"Bash(x)"`, "Shell(x)": `"Bash(x)"`, "Raed(x)": `"Read(x)"`,
		"curl":        "Bash(COMMAND *)",
		"Write(a/**)": `"Edit(a/**)"`, "Grep(a)": `"Read(a)"`, "Read(file_path:a)": `"Read(a)"`,
		"Bash(command:rm *)": `"Bash(rm *)"`, "Bash(git:* push)": `"Bash(git * push)"`, "Bash(:*)": `"Bash"`,
		"Read(../a)": "//", "Read([a)": "close", "Read(*.{a,b})": "each choice", `Read(a\b)`: "write /", "Read(a//b)": "one",
		"Read($HOME/a)": "~/", "Read(!)": "after", "WebSearch(x)": `"WebSearch"`, "mcp__db__drop(x)": `"mcp__db__drop"`,
		"WebFetch(https://a.com/b)": "(domain:a.com)", "WebFetch(domain:a.com:80)": "(domain:a.com)",
		"mcp_db_drop": "two underscores", "mcp__": "SERVER", "mcp__a.b": "write _",
		"Bash(" + strings.Repeat("x", 5000): "shorten",
	} {
		problems := diag.All(check(text, permission.Deny))
		if len(problems) != 1 || !strings.Contains(problems[0].Mend, fix) {
			t.Errorf("%.40s: got %v, want a fix with %s", text, problems, fix)
		}
	}
}

func TestWhichListARuleFits(t *testing.T) {
	for text, isAllowable := range map[string]bool{
		"Bash": true, "Bash(*)": true, "Write(*)": true, "Bash(timeout:*)": true, "Bash(npm run test:*)": true,
		"Edit(./Finance (2024)/**)": true, `Read(\[a\].txt)`: true, "Read(//**/.env)": true, "Agent(plugin:name)": true,
		"WebFetch(domain:*.example.com)": true, "mcp__my-db__get_*": true, "Skill(review *)": true, "SomeNewTool": true,
		"*": false, "mcp__*": false, "Agent(model:opus)": false, "Read(!a)": false,
	} {
		if err := check(text, permission.Deny); err != nil {
			t.Error(err)
		}
		if err := check(text, permission.Allow); (err == nil) != isAllowable {
			t.Errorf("%s in allow: %v", text, err)
		}
	}
}

func TestParseCall(t *testing.T) {
	for text, want := range map[string]permission.Call{
		`Bash(cat \*.go)`:        {Tool: "Bash", Subject: "cat *.go"},
		"Write(a/b)":             {Tool: "Write", Subject: "a/b"},
		"WebFetch(domain:a.com)": {Tool: "WebFetch", Subject: "https://a.com/"},
		"mcp__db__drop":          {Tool: "mcp__db__drop"},
		"Bash(git push *)":       {}, "Bash(*)": {}, "mcp__db": {}, "mcp__db__*": {}, "Bsh(a)": {}, "": {},
	} {
		if got, err := permission.ParseCall(text); !cmp.Equal(got, want) || (err == nil) != (want.Tool != "") {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestCommandView(t *testing.T) {
	for text, want := range map[string]permission.CommandPattern{
		"Bash(npm test)":     {Glob: "npm test", Words: []string{"npm", "test"}, Rest: permission.Exact},
		"Bash(git push:*)":   {Glob: "git push *", Words: []string{"git", "push"}, Rest: permission.Open},
		"Bash(git * main *)": {Glob: "git * main *", Words: []string{"git"}, Rest: permission.Wild},
		"Bash(ls*)":          {Glob: "ls*", Words: []string{}, Rest: permission.Wild},
		`Bash(echo "a b")`:   {Glob: `echo "a b"`, Words: []string{"echo"}, Rest: permission.Wild},
		"Bash(A=1 a *)":      {Glob: "A=1 a *", Rest: permission.Wild},
		"Bash(*)":            {}, "Bash(run_in_background:true)": {}, "Read(a)": {},
	} {
		if got, ok := rule(t, text).Command(); !cmp.Equal(got, want) || ok != (want.Glob != "") {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestPathView(t *testing.T) {
	for text, want := range map[string]permission.PathPattern{
		"Read(./.env)":     {Glob: ".env", AnyDepth: true, AnyDepthAllowed: true},
		"Read(./a/**)":     {Glob: "a", AnyDepth: true, Folder: true},
		"Edit(a/b/)":       {Glob: "a/b", Folder: true},
		"Edit(/a)":         {Anchor: permission.Source, Glob: "a"},
		"Read(~/**)":       {Anchor: permission.Home, Glob: "**", Folder: true},
		"Read(//**/a/*.b)": {Anchor: permission.Root, Glob: "a/*.b", AnyDepth: true, AnyDepthAllowed: true},
		"Read(!a)":         {}, "Read": {}, "Bash(a)": {},
	} {
		if got, ok := rule(t, text).Path(); got != want || ok != (want.Glob != "") {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestConcerns(t *testing.T) {
	for text, want := range map[string]string{
		"Bash(a)": "Bash", "Read(a)": "Bash Read Grep Write", "Edit(a)": "Bash Write", "Edit": "Write",
		"mcp__my-db": "mcp__my_db__drop", "Task(a)": "Agent", "*r*": "Grep Write mcp__my_db__drop",
	} {
		var got []string
		for tool := range strings.FieldsSeq("Bash Read Grep Write Agent mcp__my_db__drop") {
			if rule(t, text).Concerns(tool) {
				got = append(got, tool)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}
