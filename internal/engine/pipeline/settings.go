package pipeline

import (
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/source/audit"
)

// secretSettings warns of each declared setting that holds a literal secret.
func secretSettings(resolved *resolve.Resolved) []diag.Problem {
	var warnings []diag.Problem
	for _, l := range resolved.Layers {
		for _, r := range l.Resources {
			for _, part := range (adapters.Settings{}).Split(r.Settings) {
				if audit.HoldsSecret(part.Key[len(part.Key)-1], part.Value) {
					warnings = append(warnings, diag.Problem{
						Position: r.Locate(part.Key...), Resource: string(r.ID()),
						Message: audit.MaskText(part.Key.String()) + " holds a literal secret",
						Mend:    "give it to the host in an environment variable; if the secret was committed, replace it",
					})
				}
			}
		}
	}
	return slices.Compact(warnings)
}
