package schema

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
)

// CheckPolicy unifies a CUE policy with the resolved state, a JSON object. It returns the breaches
// in the order of the policy's lines, each with the id of the resource or overlay that it concerns.
// A field that the policy gives and the state lacks is a breach, except at the top level, where it
// is one of the policy's helpers. The error is for a policy that cannot be evaluated.
func CheckPolicy(file string, policy, stateJSON []byte) (breaches []diag.Problem, err error) {
	return cueval.CheckPolicy(file, policy, cueval.State{
		JSON:       string(stateJSON),
		Records:    "resources",
		IDPrefixes: map[string]string{"overlays": string(NewID(KindOverlay, ""))},
		ItemNames: map[string]string{
			"unmanaged": "path", "hostSettings": "path", "otherHosts": "path",
			"addedFields": "path", "embeddedHooks": "path", "toolGrants": "path", "declaration": "path",
		},
		ItemID: "id",
		OnlyIfNamed: []string{
			"hostSettings", "hostPermissions", "otherHosts",
			"addedFields", "embeddedHooks", "toolGrants", "declaration", "inputs",
		},
		Origin:  "the declaration",
		Example: `resources: "rule/security"!: _`,
	})
}
