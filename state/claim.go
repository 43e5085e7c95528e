// Package state defines what dotpack owns: the [Claim], and the ledger that records claims and pins.
// It encodes and decodes the ledger, but does no I/O and knows no host.
package state

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Form is the shape of what a claim owns.
type Form string

// The forms.
const (
	FormFile    Form = "file"    // a whole file
	FormSection Form = "section" // some lines of the managed block in a Markdown file
	FormEntry   Form = "entry"   // the fields of the value at Key
	FormElement Form = "element" // one element of the list at Key, known by its hash
)

// Part is a region of the managed block.
type Part string

// The parts, in the order that a block has them.
const (
	PartImports     Part = "imports"      // lines that point a host at another memory file
	PartBase        Part = "base"         // the base's text before its headings
	PartMemory      Part = "memory"       // memory resources
	PartRulesBase   Part = "rules-base"   // the always-on heading, and the base's text under it
	PartRules       Part = "rules"        // always-on rules
	PartRoutingBase Part = "routing-base" // the load-on-demand heading, and the base's text under it
	PartRouting     Part = "routing"      // the manifests' routing lines
	PartScopedRules Part = "scoped-rules" // one line for each rule that does not always apply
	PartClosingBase Part = "closing-base" // the base's further headings
)

// Origin is how a thing came to be ours, which decides what removal does.
type Origin string

// The origins.
const (
	Created  Origin = "created"  // removal deletes it
	Adopted  Origin = "adopted"  // it was there first, so removal leaves it
	Imported Origin = "imported" // undeclaring deletes it, and destroy leaves it
	Replaced Origin = "replaced" // forced over something else, which removal restores
)

// Claim is one thing that dotpack owns.
type Claim struct {
	Resource schema.ID
	Overlay  string
	Via      string   // the declared overlay that pulled Overlay in, by requires or as a dependency
	Hosts    []string // sorted; empty for what serves no host in particular
	Personal bool     // it belongs to dotpack.local.cue, and is recorded in this checkout only

	// Path has slashes. In a project it is relative to the root. In the user scope
	// it starts with "~/", or with a variable such as "$AGENTS_HOME/".
	Path string
	Form Form
	Key  value.Path  // entry, element: where the entry or the list is
	Part Part        // section: a resource has at most one in each part of a block
	Rank schema.Rank // section: those of one part are sorted by rank, then by resource
	// Plain marks an overlay's plain file, which yields to a file of the user's without a conflict.
	Plain bool
	// Positional marks an element that its host knows by index, as Codex does a hook. It only ever goes last.
	Positional bool
	// Computed marks what an overlay.cue decides, which a dotpack that does not read that file would undo.
	Computed bool

	// The rest is filled in by planning.

	Hash       string       // of the file, the section, the element, or an entry's own fields
	Executable bool         // file
	Lines      int          // section: its length, so that it can be found by its hash
	Fields     []value.Path // entry: the leaves under Key that are ours, such as command and env.TOKEN
	Rendered   string       // imported or reformatted: the hash of our rendering, which means the same
	Origin     Origin
	// Made counts the containers around the claim that dotpack created, from the innermost outward:
	// the maps and lists along Key, the document or block, the file, then its folders.
	// A whole file has only folders around it. For mcpServers.wiki in a new .cursor/mcp.json in a new folder, it is 4.
	Made int
	// WasNull says that the next container outward was null before it held the claim.
	WasNull bool
}

// MadeOnDisk returns whether dotpack created the claim's file, and how many of the folders around it.
func (c Claim) MadeOnDisk() (file bool, folders int) {
	inner := 2 // the document and the file
	switch c.Form {
	case FormFile:
		return c.Origin == Created, c.Made
	case FormSection: // the block is its document
	case FormEntry:
		inner += len(c.Key) - 1
	case FormElement:
		inner += len(c.Key)
	}
	return c.Made >= inner, max(0, c.Made-inner)
}

// Equal reports whether two claims would be recorded alike.
func (c Claim) Equal(other Claim) bool {
	return c.Resource == other.Resource && c.Overlay == other.Overlay && c.Via == other.Via &&
		slices.Equal(c.Hosts, other.Hosts) && c.Personal == other.Personal &&
		c.Path == other.Path && c.Form == other.Form && slices.Equal(c.Key, other.Key) &&
		c.Part == other.Part && c.Rank == other.Rank && c.Plain == other.Plain && c.Positional == other.Positional &&
		c.Hash == other.Hash && c.Executable == other.Executable && c.Lines == other.Lines &&
		slices.EqualFunc(c.Fields, other.Fields, slices.Equal) && c.Rendered == other.Rendered &&
		c.Computed == other.Computed && c.Origin == other.Origin && c.Made == other.Made && c.WasNull == other.WasNull
}

// Want is a desired claim: one that should exist, with its content.
type Want struct {
	Claim
	File  schema.File // file; its Path is not used
	Text  string      // section: LF line endings, with no blank line at either end
	Value value.Value // entry, element

	// Order, unless it is zero, places an entry among those of its map, or an element among those of its list:
	// a lower one comes first, and equal ones stand in any order. With 1 for allow rules and 2 for deny rules,
	// the denials come last. It is not recorded, and a positional element has none.
	Order int

	// Runs lists the commands that a host will run because of this claim. For a script, it lists some that run it.
	Runs []string
	// Authored, for a hook or a server, is Runs as its author wrote it, without what dotpack adds for a host.
	Authored []string
	// RunBy lists the hooks and servers that may run a file, which makes it a part of them.
	RunBy []schema.ID
	// Private asks that a file created for this claim be readable only by its owner.
	Private bool
}

// Pin is the commit at which a git source stays.
type Pin struct {
	Overlay  string
	Personal bool
	Source   string // as declared, without credentials
	Ref      string
	Commit   string

	// These are set for a dependency, which no declaration names.

	Via      string // a declared overlay that leads to it
	NeededBy string // the overlays whose overlay.cue names it, sorted; see [Pin.Dependents]
}

// dependentSeparator is in no overlay's name. The names are one string so that pins stay comparable.
const dependentSeparator = "/"

// Dependents returns the names in NeededBy.
func (p Pin) Dependents() []string {
	if p.NeededBy == "" {
		return nil
	}
	return strings.Split(p.NeededBy, dependentSeparator)
}

// WithDependents returns the pin with those names in NeededBy.
func (p Pin) WithDependents(names []string) Pin {
	p.NeededBy = strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), dependentSeparator)
	return p
}
