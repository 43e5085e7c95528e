package adapters

// Enforcement says how a host applies its permission rules to a call.
type Enforcement struct{}
