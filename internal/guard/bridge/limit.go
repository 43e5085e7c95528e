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
	switch _, isDenied := inPart.Denies(call, folders); {
	case isDenied:
		return refusal
	case l.permits(call):
		return ""
	case call.Tool == "Bash" && l.reads():
		return refusal + " It may read and search, with: " + command.Readers + "."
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
	if l.hasWhole("Bash") || l.reads() && command.OnlyReads(call.Subject) {
		return true
	}
	if l.denies(call) || !l.lists(call) {
		return false
	}
	// A rule such as Bash(git diff *) says nothing of a redirect.
	from := command.Folders{Project: l.folders.Project, Working: l.folders.Working, Home: l.folders.Home}
	return !slices.ContainsFunc(command.Parse(call.Subject, from).Files(), func(file command.File) bool {
		isOutput := file.Program == "" && file.Access != command.Read && file.Location != "/dev/null"
		return isOutput && !l.has(permission.Call{Tool: "Write", Subject: file.Location})
	})
}
