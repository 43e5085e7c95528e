package core_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// onEveryHost declares the overlay ./pack for all hosts.
func onEveryHost() string {
	hosts := adapters.Default().Expand(adapters.Default().Names())
	return `hosts: ["` + strings.Join(hosts, `", "`) + `"]` + "\nlossy: \"allow\"\noverlays: pack: source: \"./pack\"\n"
}

func TestPrettierAndDotpackNeverFight(t *testing.T) {
	t.Parallel()
	program, err := exec.LookPath("prettier")
	if err != nil {
		testenv.Missing(t, "needs prettier on PATH")
	}
	p := testenv.NewProject(t, testenv.Tree{
		"dotpack.cue":                 onEveryHost(),
		"AGENTS.md":                   "Our own words\n=====\n",
		"pack/overlay.toml":           "routing = [\"* For *.go, read  __init__.py first\", \"Be *brief*\"]\n",
		"pack/memory/m.md":            "# Memory\n* one\n* two\n\n|a|b|\n|-|-|\n|1|2|\n",
		"pack/rules/a.md":             "1. First\n2. Second\n",
		"pack/rules/b.md":             "1. Third\n2. Fourth\n",
		"pack/rules/c.md":             "- tight\n- list\n",
		"pack/rules/d.md":             "- loose\n\n- list\n",
		"pack/rules/go.md":            "---\ndescription: For *.go and *.mod\nglobs: [\"*.go\", \"**/x_*.{a,b}\"]\n---\nRun gofmt.\n",
		"pack/skills/s/SKILL.md":      "---\nname: s\ndescription: 'Does: \"things\"'\n---\nBody\n",
		"pack/skills/s/data.json":     `{"a":[1,2]}`,
		"pack/agents/r.md":            "---\nname: r\ndescription: Reviews what's \"done\", at length, and for well over eighty columns of text\ntools: Read, Grep\n---\nReview.\n",
		"pack/commands/c.md":          "---\ndescription: A command\nargument-hint: \"[x]\"\n---\nDo $ARGUMENTS, given !`git status`\n",
		"pack/commands/bare.md":       "Do it.\n",
		"pack/mcp-servers/w.mcp.json": `{"w": {"command": "npx", "args": ["-y", "w"], "env": {"A": "${A}"}}, "v": {"command": "v", "args": ["-v"]}}`,
		"pack/hooks/g.hook.json":      `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "./guard.sh \"a\""}]}]}}`,
	})
	prettier := func(flag string) {
		t.Helper()
		cmd := exec.Command(program, flag, ".")
		cmd.Dir, cmd.Env = p.Dir, []string{"HOME=" + p.Home, "PATH=" + os.Getenv("PATH")}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("prettier %s: %v\n%s", flag, err, out)
		}
	}
	p.Must(0, "apply")
	prettier("--write")
	p.Must(0, "apply")
	p.Must(0, "check")
	prettier("--check")

	testenv.Write(t, p.Dir, testenv.Tree{"pack/memory/m.md": "Changed.\n", "pack/rules/e.md": "- more\n",
		"pack/memory/sub.md": "---\ndir: sub\n---\n\nA new block.\n", "pack/mcp-servers/x.mcp.json": `{ "x": { "command": "x", "args": ["-y", "x"] } }` + "\n"})
	p.Must(0, "apply")
	prettier("--check")

	formatted := testenv.Read(t, p.Dir, ".git", ".dotpack")
	for name, word := range map[string]string{
		"AGENTS.md": "Fourth", ".claude/agents/r.md": "eighty", ".opencode/plugins/g.js": "guard.sh", ".mcp.json": "npx",
	} {
		testenv.Write(t, p.Dir, testenv.Tree{name: strings.Replace(formatted[name], word, "edited", 1)})
		contains(t, p.Must(2, "check").Stdout, name, "edited by hand")
		testenv.Write(t, p.Dir, testenv.Tree{name: formatted[name]})
	}
	p.Must(0, "destroy")
	for name, content := range testenv.Read(t, p.Dir, ".git", ".dotpack", "pack", "dotpack.cue") {
		if name != "AGENTS.md" || strings.Contains(content, "dotpack") {
			t.Errorf("destroy left %s", name)
		}
	}
}
