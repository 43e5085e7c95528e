package scan

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// ReservedFolders returns, by path, the host that fills and rewrites a folder among the skills in the home.
func ReservedFolders(registry *adapters.Registry, root state.Root) map[string]string {
	if !root.User {
		return nil
	}
	reserved := map[string]string{}
	for _, host := range registry.Hosts() {
		for _, place := range host.Writes(schema.KindSkill, schema.ScopeUser, root) {
			for _, name := range host.Checks.Reading[schema.KindSkill].Reserved {
				reserved[place.Path+"/"+name] = host.Name
			}
		}
	}
	return reserved
}
