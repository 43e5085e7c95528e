package audit

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

// TokenIn returns a problem for the first access token or private key in a file, if it has one. A value that only its
// name makes a secret does not count, since documents and scripts are full of examples of those.
func TokenIn(location string, data []byte) []diag.Problem {
	if isBinary(location, data) {
		return nil
	}
	content := string(data)
	for _, found := range findSecrets(content) {
		const shortestKey = 64
		secret := content[found.start:found.end]
		if isToken(secret) || found.name == "private-key" && len(secret) >= shortestKey {
			return []diag.Problem{{
				Position: diag.Position{File: location, Line: text.PositionAt(data, found.start).Line},
				Message:  "holds what looks like an access token or a private key",
				Mend:     "remove it, and replace it if it was committed; in an example, write xxxxxx in its place",
			}}
		}
	}
	return nil
}
