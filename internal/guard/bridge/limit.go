package bridge

import (
	"slices"

	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
)

// overLimit returns why the subagent of that name may not make a call, or "" if it may.
func overLimit(name string, agent rulefile.Agent, call permission.Call, folders permission.Folders) string {
	covers := func(text string) bool {
		rule, err := permission.Parse(text)
		return err == nil && rule.Matches(call, folders)
	}
	isAllowed := agent.Tools == nil || slices.ContainsFunc(agent.Tools, covers)
	if !isAllowed || slices.ContainsFunc(agent.DisallowedTools, covers) {
		return "The subagent " + name + " may not make this " + call.Tool + " call."
	}
	return ""
}
