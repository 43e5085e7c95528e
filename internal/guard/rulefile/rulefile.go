// Package rulefile is the format of the files from which `dotpack bridge` takes the denials and the subagents' limits
// that it enforces. They are not in its command line, so that a new rule voids no approval of the hook.
package rulefile

// Version is the version of the format.
const Version = 1

// File is the rules for one host in one scope.
type File struct {
	Version int              `json:"version"`
	Deny    []string         `json:"deny"`
	Agents  map[string]Agent `json:"agents"` // by the name that the host gives the subagent
}

// Agent is the tools of a subagent, by their canonical names.
type Agent struct {
	Tools           []string `json:"tools"` // nil means all
	DisallowedTools []string `json:"disallowedTools"`
}
