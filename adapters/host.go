// Package adapters is the registry of hosts and umbrellas, and renders resources into what each host loads.
// A host is a table, [Host], that a package below this one registers. This package names no host,
// imports none and does no I/O.
package adapters

import (
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Host describes one program that reads configuration. Its tables can be read in both directions.
// A path in them that starts with "~/" belongs to the user scope.
type Host struct {
	Name    string
	Title   string   // as its maker spells it
	Program string   // the name of its executable
	Proven  string   // the version that it was run at; empty if it is known from documents only
	Markers []string // files and folders that show that it is in use
	Homes   []Home

	// Canonical marks the host whose form resources are in, and which therefore keeps every field.
	Canonical bool
	// Comments and TrailingCommas say what its JSON files may hold.
	Comments, TrailingCommas bool
	// ServerTool spells the name of an MCP server's tool, from {server} and {tool}.
	ServerTool string
	// MemoryLimit is the number of bytes at which it cuts always-on text; zero is none. See [Host.Limit].
	MemoryLimit int

	// Locations has an entry for each kind that the host has a form for.
	// Without one for rules, they fold into its memory.
	Locations map[schema.Kind]Location

	Memory   Memory
	Skills   Skills
	Agents   Agents
	Commands Commands
	Rules    Rules
	Servers  Servers
	Hooks    Hooks
	Checks   Checks
}

// Home is an environment variable that moves a host's user files.
type Home struct {
	Variable string
	Moves    map[string]string // from a path under "~" to its place under the variable; the longest match counts
}

// Location says where a host keeps one kind: in a folder, or in a shared file under Key.
type Location struct {
	// Project and User are where dotpack writes. Of several spellings, it takes one that exists, else the first.
	Project, User []string
	// Local are private places. After them, the local scope tries those of Project that are not shared.
	Local []string
	Key   value.Path
	// Reads are the further places that the host reads, in any scope.
	Reads []string
	// Borrows are places of other hosts whose copies work here, so that this host needs none of its own.
	Borrows []string

	Exclusive bool // only the first of Project that exists is read
	ByName    bool // of several copies with one name, only one is loaded

	// Step and UserStep say what the user must do before a resource is active, in a project and at home.
	Step, UserStep string
	// Off is how one person switches a resource off, if there is a way.
	Off *Switch
}

// Switch is a setting that turns a resource off. In Key and Element, {name} is the resource's name.
type Switch struct {
	Files   []string // the first that is not shared is used
	Key     value.Path
	Value   value.Value // what Key is set to, unless Element is added to the list there
	Element string
}

// Memory says how a host finds always-on text.
type Memory struct {
	// Tiers and UserTiers list memory files. The host loads those of the first tier that has any.
	Tiers, UserTiers [][]string
	Imports          bool // a line "@path" loads another file
	// Pointer is the file in which an import leads the host to the project's memory, where it needs leading.
	Pointer string
	// PointerStep is what the user must do before Pointer works everywhere.
	PointerStep string
	// Spare takes the place of Pointer while the host falls back on the project's memory by itself. It is
	// loaded without hiding that, and does its work once a file that is not the project's ends the fallback.
	Spare string
	// FileNames is a setting that lists further names of memory files. It is preferred to Pointer.
	FileNames Place
	// Extra is a setting that lists further files to load, in the host's file for servers.
	Extra value.Path
	// Persona is set if the user's file replaces the host's built-in prompt, so that it is never created.
	Persona bool

	LimitEach    bool  // MemoryLimit applies to each file, not to their sum
	LimitProject bool  // MemoryLimit spares the user's own file
	LimitSetting Place // a setting that replaces MemoryLimit
}

// Umbrella is one name for several hosts.
type Umbrella struct {
	Name    string
	Members []string
	// Writers names, for a kind of which one copy in a project serves every member, the member whose place it is.
	Writers map[schema.Kind]string
}

// Place is a file or folder, and for a shared file the key in it.
type Place struct {
	Path string
	Key  value.Path
}
