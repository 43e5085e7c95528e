// Package kind has one row of facts for each kind of resource, and the spellings that sources may use.
// What to do with a kind is in three tables of codecs: source/resource reads and writes sources, adapters renders,
// and host/readback reads back.
package kind

import "github.com/dotpack/dotpack/schema"

// Shape is how a resource is laid out on a host. Code outside the kind tables branches on this, not on the kind.
type Shape int

// The shapes. The zero value is that of an owner of claims that is no resource, such as a plain file.
const (
	Tree     Shape = iota + 1 // a folder of files, such as .claude/skills/lint/
	Page                      // one file with fields and a body, such as .claude/agents/reviewer.md
	Text                      // a section of a memory file, such as AGENTS.md
	Entries                   // a named entry in a shared file, such as mcpServers.wiki
	Elements                  // elements of lists in a shared file, such as hooks.PreToolUse
)

// Info is the facts about one kind.
type Info struct {
	Kind     schema.Kind
	Folder   string   // in an overlay, such as "mcp-servers"; empty if only dotpack.cue can declare it
	Suffixes []string // of its source files, longest first
	Nested   bool     // a name may have folders, as command/git/commit has
	Field    string   // its field in dotpack.cue, such as "mcp"; empty if it cannot be written out there
	Shape    Shape
	Runs     bool // it holds commands, so its paths are rewritten and it is audited for secrets

	PluginKey  string // its key in a plugin's manifest, such as "mcpServers"; empty if there is none
	PluginFile string // the file that a plugin has for it without listing it, such as "hooks/hooks.json"
	// PortableFile is that file in the plugins of other makers, such as "mcp.json".
	PortableFile string
	OtherFolder  string // what other tools call Folder, such as "prompts"
}

//exhaustive:enforce
var table = map[schema.Kind]Info{
	schema.KindSkill: {Shape: Tree, Folder: "skills", PluginKey: "skills"},
	schema.KindAgent: {Shape: Page, Folder: "agents", Suffixes: []string{".agent.md", ".md"}, PluginKey: "agents"},
	schema.KindRule: {
		Shape: Page, Folder: "rules", Suffixes: []string{".instructions.md", ".mdc", ".md"}, Nested: true,
		OtherFolder: "instructions",
	},
	schema.KindCommand: {
		Shape: Page, Folder: "commands", Suffixes: []string{".prompt.md", ".md"}, Nested: true, PluginKey: "commands",
		OtherFolder: "prompts",
	},
	schema.KindMemory: {Shape: Text, Folder: "memory", Suffixes: []string{".md"}},
	schema.KindServer: {
		Shape: Entries, Folder: "mcp-servers", Suffixes: []string{".mcp.json"}, Field: "mcp", Runs: true,
		PluginKey: "mcpServers", PluginFile: ".mcp.json", PortableFile: "mcp.json",
	},
	schema.KindHook: {
		Shape: Elements, Folder: "hooks", Suffixes: []string{".hook.json"}, Field: "hooks", Runs: true,
		PluginKey: "hooks", PluginFile: "hooks/hooks.json", PortableFile: "hooks.json",
	},
	schema.KindPermission: {Shape: Elements, Field: "permissions"},
	schema.KindSetting:    {Shape: Entries, Field: "settings"},
}

// Suffix returns the ending that dotpack gives a source that it writes, such as ".md"; empty for a [Tree].
func (info Info) Suffix() string {
	if len(info.Suffixes) == 0 {
		return ""
	}
	return info.Suffixes[len(info.Suffixes)-1]
}

// IsWholeFiles reports whether a resource has files of its own on a host. Any other lies in a shared file.
func (info Info) IsWholeFiles() bool { return info.Shape == Tree || info.Shape == Page }

// Of returns the facts about a kind. For an owner of claims that is no resource, only Kind is set.
func Of(kind schema.Kind) Info {
	info := table[kind]
	info.Kind = kind
	return info
}

// All returns the facts about each kind, in the order of [schema.Kinds].
func All() []Info {
	var all []Info
	for _, kind := range schema.Kinds() {
		all = append(all, Of(kind))
	}
	return all
}
