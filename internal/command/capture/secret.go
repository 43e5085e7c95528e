package capture

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
)

const secretFix = "put the value in an environment variable, refer to it by name, and run this again"

// refuseSecret looks at the lines that an edit brings into a source.
func refuseSecret(old, now []byte) error {
	known := map[string]bool{}
	for line := range strings.Lines(text.LF(string(old))) {
		known[strings.TrimSpace(line)] = true
	}
	content := text.LF(string(now))
	masked := strings.Split(audit.MaskText(content), "\n")
	for i, line := range strings.Split(content, "\n") {
		if i < len(masked) && masked[i] != line && !known[strings.TrimSpace(line)] {
			return refusal("the edit holds a literal secret", secretFix+"; if it is no secret, edit the source yourself")
		}
	}
	return nil
}

// newSecret refuses a server or hook that has gained a literal secret.
func newSecret(before, after *schema.Resource) error {
	known := audit.Secrets(before)
	for _, secret := range audit.Secrets(after) {
		if !slices.Contains(known, secret) {
			return refusal(secret.Message, secret.Mend)
		}
	}
	return nil
}
