package schema

import "embed"

//go:embed host*.cue
var hostSchema embed.FS

// HostSource returns the CUE schema of a host's definition, #Host.
func HostSource() (source string) {
	parts, _ := hostSchema.ReadDir(".")
	for _, part := range parts {
		data, _ := hostSchema.ReadFile(part.Name())
		source += string(data)
	}
	return source
}
