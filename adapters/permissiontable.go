package adapters

// Permissions describes a host's permission rules.
type Permissions struct {
	Enforcement Enforcement
}
