package bridge

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
)

func TestSubagentKeepsToItsTools(t *testing.T) {
	list := func(text string) []string { return strings.Split(text, ", ") }
	folders := permission.Folders{Project: "/p", Working: "/p", Home: "/h"}
	for name, c := range map[string]struct {
		agent          rulefile.Agent
		runs, isBarred string
	}{
		"reads": {
			rulefile.Agent{Tools: list("Read, Grep, Glob")},
			"Read(a.png), Bash(cat a), Bash(rg -n x . | head), Bash(sed -n 1,9p a), Bash(cat <<E\na\nE)",
			"Bash(make), Bash(cat a > b), Bash(cat a; rm a), Bash(find . -delete), Write(a), Edit(a), Agent(x), " +
				"Bash(cat < `sort \\\\-o b a`), mcp__db__ping, create_goal, v1wait_agent",
		},
		"has nothing": {rulefile.Agent{Tools: []string{}}, "", "Read(a), Bash(ls)"},
		"reads a folder": {
			rulefile.Agent{Tools: list("Read(./docs/**)")}, "Read(docs/a)", "Read(a), Write(docs/a), Bash(cat a)",
		},
		"writes": {rulefile.Agent{Tools: list("Write")}, "Write(a), Edit(a)", "Bash(cat a)"},
		"edits":  {rulefile.Agent{Tools: list("Edit, Bash")}, "Edit(a), Bash(make > log)", "Write(a)"},
		"has some commands": {
			rulefile.Agent{Tools: list("Read, Bash(git diff:*)")},
			"Bash(git diff main), Bash(git diff 2>/dev/null), Bash(ls), Bash(cd a && git diff | head -5)",
			"Bash(git push), Bash(git diff && git push), Bash(git diff > a), Bash(git diff | cat > a), " +
				"Bash(git diff | sh), Bash(PATH=. cat a), Bash(PATH=.; git diff), Bash(cat <(rm a))",
		},
		"has a server":  {rulefile.Agent{Tools: list("mcp__db")}, "mcp__db__ping", "mcp__wiki__ping"},
		"starts others": {rulefile.Agent{Tools: list("Task")}, "Agent(x), v1wait_agent", "Bash(ls)"},
		"lacks the shell": {
			rulefile.Agent{DisallowedTools: list("Bash, mcp__db__drop")},
			"Bash(cat a), Write(a), mcp__db__ping, create_goal", "Bash(make), mcp__db__drop, Agent(x)",
		},
		"lacks some calls": {
			rulefile.Agent{DisallowedTools: list("Write, Edit, Bash(rm *), Read(./.env), WebFetch(")},
			"Bash(make), Bash(cat a)", "Write(a), Edit(a), Bash(sh -c 'rm a'), Bash(cat .env), WebFetch(https://a.example)",
		},
	} {
		for calls, mayRun := range map[string]bool{c.runs: true, c.isBarred: false} {
			for text := range strings.SplitSeq(calls, ", ") {
				tool, subject, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
				reason := overLimit("scout", c.agent, permission.Call{Tool: tool, Subject: subject}, folders)
				if text != "" && (reason == "") != mayRun {
					t.Errorf("an agent that %s: %s gave %q", name, text, reason)
				}
			}
		}
	}
}
