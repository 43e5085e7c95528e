// Package rulefile is the format of the files from which `dotpack bridge` takes the denials and the subagents' limits
// that it enforces. They are not in its command line, so that a new rule voids no approval of the hook.
package rulefile

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// Version is the version of the format.
const Version = 1

// VersionValue returns the version as a file has it.
func VersionValue() value.Value { return value.Number(strconv.Itoa(Version)) }

// Folder is the folder in a store that holds the files.
const Folder = "bridge"

// The keys of a file.
const (
	VersionKey = "version"
	DenyKey    = "deny"
	AgentsKey  = "agents"
)

const (
	suffix         = ".json"
	personalSuffix = ".local.json"
)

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

// Value returns the agent as a file has it.
func (a Agent) Value() value.Map {
	var fields value.Map
	if a.Tools != nil {
		fields = fields.With("tools", value.Strings(a.Tools...))
	}
	if len(a.DisallowedTools) > 0 {
		fields = fields.With("disallowedTools", value.Strings(a.DisallowedTools...))
	}
	return fields
}

// Name returns the path of a host's file from the store, such as bridge/codex.json.
func Name(host string) string { return Folder + "/" + host + suffix }

// Personal returns the path of the personal file that goes with a project's, or "" if name is itself a personal one.
// A project's hook enforces both, since most hosts have no private place for a second hook.
func Personal(name string) string {
	if strings.HasSuffix(name, personalSuffix) {
		return ""
	}
	return strings.TrimSuffix(name, suffix) + personalSuffix
}

// IsName reports whether a path from the store is the file of one of the hosts, in any scope.
func IsName(name string, hosts []string) bool {
	return strings.HasPrefix(name, Folder+"/") && slices.ContainsFunc(hosts, func(host string) bool {
		return name == Name(host) || name == Personal(Name(host))
	})
}

// Parse reads the file at name. It refuses a version newer than this program's.
func Parse(name string, data []byte) (File, error) {
	var file File
	content, err := text.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(content), &file) // this sets the version even if another key has a new type
	}
	problem := diag.Problem{Position: diag.Position{File: name}}
	switch {
	case file.Version > Version:
		problem.Message = fmt.Sprintf("the rules have format version %d, and this dotpack reads up to %d",
			file.Version, Version)
		problem.Mend = "upgrade dotpack"
	case err != nil:
		problem.Message = "the rules cannot be read: " + err.Error()
		problem.Mend = "delete the file, and run `dotpack apply`"
	default:
		return file, nil
	}
	return File{}, problem
}
