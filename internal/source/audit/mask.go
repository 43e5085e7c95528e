package audit

import "strings"

// masked replaces a secret, whatever its length.
const masked = "********"

// MaskText hides the secrets in JSON, TOML, YAML, shell or Markdown, also those that span lines.
// References, ordinary text and line breaks stay.
func MaskText(text string) string { return hide(text, findSecrets(text)) }

// MaskConnections hides only the secrets in URLs and connection strings. It is for dotpack's own sentences,
// in which a name such as mcp-server/api-token may stand before a colon.
func MaskConnections(text string) string { return hide(text, connectionSecrets(text)) }

func hide(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	at := 0
	for _, secret := range spans {
		out.WriteString(text[at:secret.start])
		for line := range strings.Lines(text[secret.start:secret.end]) {
			if content := strings.TrimSpace(line); content != "" {
				line = strings.Replace(line, content, masked, 1)
			}
			out.WriteString(line)
		}
		at = secret.end
	}
	out.WriteString(text[at:])
	return out.String()
}
