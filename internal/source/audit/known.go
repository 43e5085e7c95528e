package audit

import "strings"

// KnownSecretLine returns the line of the first private key, or token in a form that its issuer uses, or else 0.
// It suits documents and code, in which a name such as password says little.
func KnownSecretLine(text string) int {
	for _, found := range findSecrets(text) {
		const shortestKey = 64 // less is an abridged example
		secret := text[found.start:found.end]
		if isToken(secret) || found.name == "private-key" && len(secret) >= shortestKey {
			return strings.Count(text[:found.start], "\n") + 1
		}
	}
	return 0
}
