package plugin

import (
	"strings"

	"github.com/dotpack/dotpack/schema"
)

// RootVariable is how a plugin refers to its own folder.
const RootVariable = "CLAUDE_PLUGIN_ROOT"

// Confine removes from a plugin's agent the fields that have no effect inside a plugin, and that
// would take effect once the agent is copied out of it. It returns their keys.
func Confine(agent *schema.Resource) []string {
	var removed []string
	for _, key := range []string{"hooks", "mcpServers", "permissionMode"} {
		found := agent.Fields.Get(key) != nil
		agent.Fields = agent.Fields.Without(key)
		for host, fields := range agent.HostFields {
			found = found || fields.Get(key) != nil
			agent.HostFields[host] = fields.Without(key)
		}
		if found {
			removed = append(removed, key)
		}
	}
	return removed
}

// Unavailable returns the first reference in text to something that only a host's own plugin system supplies, or "".
func Unavailable(text string) string {
	for _, start := range []string{"${user_config.", "${CLAUDE_PLUGIN_DATA}"} {
		if at := strings.Index(text, start); at >= 0 {
			reference, _, _ := strings.Cut(text[at:], "}")
			return reference + "}"
		}
	}
	return ""
}
