package plugin

import (
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// RootVariable is how a plugin refers to its own folder.
const RootVariable = kind.PluginVariable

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
