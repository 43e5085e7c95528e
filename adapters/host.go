// Package adapters is the registry of hosts and umbrellas, and renders resources into what each host loads.
// A host is a table, [Host]. Each package below this one registers a table that is generated from its host.cue.
// This package names no host, imports none and does no I/O.
//
// [Registry.Render] first settles where each declared host keeps each kind (target.go). It then runs one job for each
// resource, in parallel (job.go). A job has its kind's codec (codecs.go) fill in one draft for each host, and lets
// hosts share a copy where they can. Last comes what depends on all resources, such as the imports of memory files
// (pointer.go) and the bridge's own hooks (hookown.go). A kind's files start with its name, and those that end in
// "table" hold its part of [Host].
package adapters

import (
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Host describes one program that reads configuration. Its tables serve both rendering and reading back.
// A path in them that starts with "~/" belongs to the user scope.
type Host struct {
	Name    string   // as a declaration spells it, such as "gemini-cli"
	Title   string   // as its maker spells it, such as "Gemini CLI"
	Program string   // the name of its executable, such as "gemini"
	Proven  string   // the version that it was run at, such as "0.61.0"; empty if it is known from documents only
	Markers []string // files and folders that show that it is in use, such as ".gemini"
	Homes   []Home
	Systems []SystemPath
	Aliases []string // its further names in the tools that `import --from` reads, such as "factory"

	// Canonical marks the host whose form resources are written in, Claude Code. It keeps every field.
	Canonical bool
	// Comments and TrailingCommas say what its JSON files may hold. OpenCode takes both.
	Comments, TrailingCommas bool
	// Forgives has the mixes of oddities with which it was seen to read a skill's frontmatter, such as
	// {"colon", "crlf"}. With none, it is taken to forgive each oddity alone.
	Forgives [][]string
	// ServerTool spells the name of an MCP server's tool, such as "mcp__{server}__{tool}".
	ServerTool string
	// MemoryLimit is the number of bytes at which it cuts always-on text, such as 32768; zero is none.
	// See [Host.Limit].
	MemoryLimit int

	// Locations has an entry for each kind that the host has a form for.
	// Without one for rules, they go into its memory.
	Locations map[schema.Kind]Location

	// The form of each kind. The tag names the part of a host.cue that fills it.
	Memory   Memory   `kind:"memory"`
	Skills   Skills   `kind:"skill"`
	Agents   Agents   `kind:"agent"`
	Commands Commands `kind:"command"`
	Rules    Rules    `kind:"rule"`
	Servers  Servers  `kind:"mcp-server"`
	Hooks    Hooks    `kind:"hook"`

	Permissions Permissions `kind:"permission"`
	Settings    Settings    `kind:"setting"`

	Checks Checks
}

// Home is an environment variable that moves a host's user files.
type Home struct {
	Variable string // such as "CODEX_HOME"
	// Moves maps a path under "~" to its place under the variable, such as "~/.codex" to "". The longest match counts.
	Moves map[string]string
}

// SystemPath is where a folder of the home lies on one operating system.
type SystemPath struct {
	System   string // as Go names it, such as "windows"
	From, To string // such as "~/.hermes" and "$LOCALAPPDATA/hermes"
}

// Location says where a host keeps one kind: in a folder, or in a shared file under Key.
type Location struct {
	// Project and User are where dotpack writes. Of several spellings, such as opencode.json and opencode.jsonc,
	// it takes one that exists, else the first.
	Project, User []string
	// Local are private places, such as .claude/settings.local.json. After them, the local scope tries those of
	// Project that are not shared.
	Local []string
	Key   value.Path // such as mcpServers
	Keys  []Place    // the files that have another key, or none
	// Reads are the further places that the host reads, in any scope, such as .gemini/skills.
	Reads []string
	// Borrows are other hosts' places whose copies work here, as .claude/agents does for Copilot CLI.
	// This host reuses such a copy, and needs none of its own.
	Borrows []string
	// Unread are places of its older versions or other programs, which dotpack only names, such as .github/chatmodes.
	Unread []string
	// Overriding are its own folders of skills, whose copy wins over the one in a folder that it shares.
	Overriding []string
	// ListedIn, in the project's file for servers, lists the folders of skills to read, such as options.skills_paths.
	ListedIn value.Path

	Exclusive bool // only the first of Project that exists is read, so .mcp.json hides .github/mcp.json
	ByName    bool // of several copies with one name, only one is loaded
	// NeedsFile is set if creating its file would replace the host's defaults, so that dotpack only adds to one.
	NeedsFile bool
	// Primary is set if its form also serves the other hosts that write to the same place.
	Primary bool
	// Documented is "all" or "user" if the version that was run lacks the kind, or its place in the home.
	Documented string

	// Step and UserStep say what the user must do before a resource is active, in a project and at home,
	// such as "start codex here and trust the project".
	Step, UserStep string
	// Off is how one person switches a resource off, if there is a way.
	Off *Switch
}

// Switch is a setting that turns a resource off. In Key and Element, {name} is the resource's name.
type Switch struct {
	Files   []string    // the first that is not shared is used, such as .claude/settings.local.json
	Key     value.Path  // such as skillOverrides.{name}
	Value   value.Value // what Key is set to, such as "off"
	Element string      // if set, what is added to the list at Key instead, such as "Agent({name})"
}

// Memory says how a host finds always-on text.
type Memory struct {
	// Tiers and UserTiers list memory files. The host loads those of the first tier that has any:
	// with {{"AGENTS.md"}, {"CLAUDE.md"}}, it reads CLAUDE.md only if there is no AGENTS.md.
	Tiers, UserTiers [][]string
	Imports          bool // a line such as @docs/style.md loads another file
	// Pointer is the file in which dotpack imports the project's memory if the host would miss it, such as GEMINI.md.
	Pointer string
	// PointerStep is what the user must do before that import works everywhere, such as allowing it.
	PointerStep string
	// Spare is written in place of Pointer when the project has no file of the first tier, such as
	// .claude/rules/dotpack-memory.md. It does not hide AGENTS.md, and keeps it loaded if a CLAUDE.local.md appears.
	Spare string
	// FileNames is a setting that lists further names of memory files, such as context.fileName.
	// It is preferred to Pointer.
	FileNames Place
	// FallbackSetting lists the names to try in a folder that has no file of Tiers, as
	// project_doc_fallback_filenames does.
	FallbackSetting Place
	// OneGroup is set if one tier holds for all the folders above the working directory: an AGENTS.md at the root
	// then hides a CLAUDE.md below it.
	OneGroup bool
	// Extra is a setting that lists further files to load, in the host's file for servers, such as instructions.
	Extra value.Path
	// Persona is set if the user's file replaces the host's built-in prompt, as SOUL.md does. It is never created.
	Persona bool

	LimitEach    bool  // MemoryLimit applies to each file, not to their sum
	LimitProject bool  // MemoryLimit spares the user's own file
	LimitUser    bool  // MemoryLimit applies only to that file
	LimitSetting Place // a setting that replaces MemoryLimit, such as project_doc_max_bytes

	// Refuses has regular expressions, in lower case. The host drops a whole file whose text matches one.
	Refuses []string
}

// Umbrella is one name for several hosts.
type Umbrella struct {
	Name    string // such as "agents-cli"
	Members []string
	// Writers names, for a kind of which one copy in a project serves every member, the member whose place it is.
	Writers map[schema.Kind]string
}

// Place is a file or folder, and for a shared file the key in it.
type Place struct {
	Path string
	Key  value.Path
}
