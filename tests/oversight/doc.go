// Package oversight tests list, why, policies, the audit and the plan's text on the built binary.
package oversight
