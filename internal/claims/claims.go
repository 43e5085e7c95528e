// Package claims holds the rules about claims that the planner shares with the commands.
package claims

import "github.com/dotpack/dotpack/state"

// WithWritten returns the recorded claims, and those on the ignored files that this checkout wrote.
func WithWritten(ledger *state.Ledger) []*state.Claim {
	claims := ledger.Claims()
	for i := range ledger.Written.Claims {
		claims = append(claims, &ledger.Written.Claims[i])
	}
	return claims
}
