package bridge

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/command"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
)

// toolLimit is a subagent's lists of tools, parsed.
type toolLimit struct {
	hasAll          bool
	allowed, denied []permission.Rule
	folders         permission.Folders
}

// overLimit returns why the subagent of that name may not make a call, or "" if it may.
func overLimit(name string, agent rulefile.Agent, call permission.Call, folders permission.Folders) string {
	l := toolLimit{hasAll: agent.Tools == nil, folders: folders}
	for _, text := range agent.Tools {
		if rule, err := permission.Parse(text); err == nil {
			l.allowed = append(l.allowed, rule)
		}
	}
	for _, text := range agent.DisallowedTools {
		rule, err := permission.Parse(text)
		if err != nil { // what cannot be read must not widen the limit
			rule.Tool, _, _ = strings.Cut(text, "(")
		}
		l.denied = append(l.denied, rule)
	}
	refusal := "The subagent " + name + " may not make this " + call.Tool + " call."
	inPart := permission.Set{Deny: slices.DeleteFunc(slices.Clone(l.denied), permission.Rule.IsWhole)}
	if _, isDenied := inPart.Denies(call, folders); isDenied {
		return refusal
	} else if l.permits(call) {
		return ""
	}
	if call.Tool == "Bash" && l.reads() {
		refusal += " It may read and search, with: " + command.Readers + "."
	}
	if own := l.commands(); call.Tool == "Bash" && own != nil {
		refusal += " Its own commands are: " + strings.Join(own, ", ") + "."
	}
	return refusal
}

func (l toolLimit) permits(call permission.Call) bool {
	as := func(tool string) permission.Call { return permission.Call{Tool: tool, Subject: call.Subject} }
	switch {
	case call.Tool == "Bash":
		return l.runs(call)
	case call.Tool == "Edit": // whoever may replace a file may change it
		return !l.denies(call) && (l.has(call) || l.has(as("Write")) || l.has(as("MultiEdit")))
	case call.Tool == "Agent":
		// The agent that it starts has none of its limits, so its own list must say that it may.
		return !l.denies(call) && (l.lists(call) || l.lists(as("Task")))
	case strings.HasSuffix(call.Tool, "_agent") && !strings.HasPrefix(call.Tool, "mcp__"): // waits for one, or ends it
		return l.hasAll || slices.ContainsFunc(l.allowed, func(r permission.Rule) bool { return r.Concerns("Agent") })
	}
	return l.has(call)
}

func (l toolLimit) denies(call permission.Call) bool {
	return slices.ContainsFunc(l.denied, func(rule permission.Rule) bool { return rule.Matches(call, l.folders) })
}

// lists takes the tools as allow rules. As denials they would cover more: Read would match a write.
func (l toolLimit) lists(call permission.Call) bool {
	decision, _ := permission.Set{Allow: l.allowed}.Decide(call, l.folders)
	return decision == permission.Allow
}

func (l toolLimit) has(call permission.Call) bool {
	return !l.denies(call) && (l.hasAll || l.lists(call))
}

// hasWhole reports whether the agent has a tool for any argument.
func (l toolLimit) hasWhole(tool string) bool {
	names := func(rule permission.Rule) bool { return rule.Tool == tool && rule.IsWhole() }
	return !slices.ContainsFunc(l.denied, names) && (l.hasAll || slices.ContainsFunc(l.allowed, names))
}

func (l toolLimit) reads() bool { return l.hasWhole("Read") || l.hasWhole("Grep") }

// runs decides on a shell command. The hosts that need this have no other tool for reading or searching.
func (l toolLimit) runs(call permission.Call) bool {
	return l.hasWhole("Bash") || command.OnlyRuns(call.Subject, func(one string) bool {
		return l.reads() && command.OnlyReads(one) || l.has(permission.Call{Tool: call.Tool, Subject: one})
	})
}

// commands returns the agent's rules for the shell, such as Bash(git diff *).
func (l toolLimit) commands() (texts []string) {
	for _, rule := range l.allowed {
		if rule.Tool == "Bash" && !rule.IsWhole() {
			texts = append(texts, rule.Text)
		}
	}
	return texts
}
