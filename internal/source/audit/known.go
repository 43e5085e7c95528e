package audit

import "strings"

// KnownSecretLine returns the line of the first private key, or token in a form that its issuer uses, or else 0.
// It suits documents and code, in which a name such as password says little.
func KnownSecretLine(text string) int {
	for _, found := range findSecrets(text) {
		before := strings.TrimSpace(text[:found.start])
		if isToken(text[found.start:found.end]) || strings.HasSuffix(before, "PRIVATE KEY-----") {
			return strings.Count(text[:found.start], "\n") + 1
		}
	}
	return 0
}
