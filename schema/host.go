package schema

import _ "embed" // the schema's text

//go:embed host.cue
var hostSchema string

// HostSource returns the CUE schema of a host's definition, #Host.
func HostSource() string { return hostSchema }
