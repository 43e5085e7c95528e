// Package schema holds the CUE schema of a declaration, loads one, and defines the Go model:
// [Config] for what is declared and [Resource] for what is installed. It exports no CUE type.
package schema

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/value"
)

// Scope is whose configuration a declaration describes.
type Scope string

// The scopes.
const (
	ScopeProject Scope = "project" // dotpack.cue, committed
	ScopeLocal   Scope = "local"   // dotpack.local.cue, personal
	ScopeUser    Scope = "user"    // $AGENTS_HOME/dotpack.cue
)

// Lossy says what to do when a host cannot hold all of a resource.
type Lossy string

// The values of the lossy field.
const (
	LossyWarn  Lossy = "warn"
	LossyAllow Lossy = "allow"
	LossyError Lossy = "error"
)

// Output says whether generated files are committed.
type Output string

// The values of the output field.
const (
	OutputCommit Output = "commit"
	OutputIgnore Output = "ignore"
)

// Files says how an overlay's plain files are installed.
type Files string

// The values of an overlay's files field.
const (
	FilesDir  Files = "dir"
	FilesFlat Files = "flat"
	FilesNone Files = "none"
)

// Config is one declaration. Paths and host names are as written, and named entries are sorted by name.
// In a personal declaration, Hosts, Lossy and Output are empty unless it sets them.
type Config struct {
	Hosts     []string
	Lossy     Lossy
	Output    Output
	Bridge    Bridge
	Base      string
	Unmanaged []string
	Disable   []string // only in a personal declaration
	Overlays  []Overlay
	Inline    []Resource // servers, hooks, permissions and settings; Hosts is as written, and nil for all
	Scopes    Registries
	Agents    []Agent
	Prompts   Prompts

	// GitAttributes says whether .gitattributes marks generated files and the ledger as linguist-generated.
	GitAttributes bool
	// Accept has, by glob over resource ids, the hosts whose losses are known.
	Accept map[string][]string
	// Warnings are about what the files say and has no effect.
	Warnings []diag.Problem
	// Tags are the names that the files' @tag and @if declare, short ones too, in order.
	Tags []string

	// Locate returns where the field at path is written, or else its nearest written parent.
	// A list index is its decimal string.
	Locate func(path ...string) diag.Position
}

// Overlay is one entry of overlays.
type Overlay struct {
	Name     string
	Source   string
	Ref      string
	Dir      string
	Priority *int // nil leaves it to the manifest
	Include  []string
	Exclude  []string
	Hosts    []string            // nil for all
	Except   map[string][]string // by glob over resource ids, the hosts that do not get them
	Prefix   string
	Paths    map[Kind][]string
	Files    Files  // empty lets the overlay's content decide
	Bridge   Bridge // empty leaves it to the declaration
	Setup    bool
	Enabled  bool
	// AcceptHiddenText lists globs over the resource ids or files that may hold hidden Unicode.
	AcceptHiddenText []string

	With    value.Map // values for its inputs
	Trust   []string  // globs over the ids of the settings and allow rules to let in
	Patches []Patch   // sorted by id

	// InPlace says that Paths name the hosts' own folders and files, and that nothing else of the source is read.
	InPlace bool
}

// Patch changes one resource of an overlay.
type Patch struct {
	ID     ID
	Fields value.Map // merged into the resource's
	Append string    // added to its text
}

// Registries are the folders in which agents are found. An empty one means its default.
type Registries struct {
	Project string
	User    string
	Extra   []string
}

// Agent is one entry of agents.
type Agent struct {
	Name  string
	Scope Scope // empty, project or user
	Spec  string
	Mode  string
	Lane  string
	Hosts []string // nil for all
}

// Prompts configures prompt overlays.
type Prompts struct {
	Rows      []PromptRow // nil if the declaration has none
	Overrides map[string][]string
	Live      bool
}

// PromptRow is the guidance for a mode, or for one lane of it.
type PromptRow struct {
	Mode     string
	Lane     string
	Lines    []string
	Disabled bool
}

// Spec is an agent's spec.yaml.
type Spec struct {
	Description string
	System      string
	Model       string
	Tools       []string // nil means all
	Mode        string
	Lane        string
	Fragments   []string // the bodies of context_profile.prompt_fragments
}
