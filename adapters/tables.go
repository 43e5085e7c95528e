package adapters

import "github.com/dotpack/dotpack/value"

// Names pairs canonical words with a host's own. In either direction the first pair that fits counts.
type Names [][2]string

// Native returns the host's word for a canonical one.
func (n Names) Native(canonical string) (string, bool) { return n.find(0, canonical) }

// Canonical returns the canonical word for one of the host's.
func (n Names) Canonical(native string) (string, bool) { return n.find(1, native) }

func (n Names) find(side int, word string) (string, bool) {
	for _, pair := range n {
		if pair[side] == word {
			return pair[1-side], true
		}
	}
	return "", false
}

// Same returns names that a host spells canonically.
func Same(words ...string) Names {
	names := make(Names, len(words))
	for i, word := range words {
		names[i] = [2]string{word, word}
	}
	return names
}

// Field is a key that a host accepts. A value that does not fit it is a loss, and is not written.
type Field struct {
	Name   string // canonical
	Native string // if the host spells it otherwise
	Type   FieldType
	// Values translates text; an empty native word is the host's default, and is left out.
	Values Names
	// Pattern is a regular expression for other text that may pass. With neither, all text does.
	Pattern string
	// Restricts lists the values with which an agent's field takes rights away, such as "plan" for permissionMode.
	// In a Table they count as keys or values at any depth, as "deny" does in permission: {bash: deny}.
	// A host that would drop such a field does not get the agent.
	Restricts value.List
}

// FieldType is the type of value that a field takes.
type FieldType int

// The types.
const (
	Text FieldType = iota
	Number
	Count // a whole number above zero
	Flag
	List
	Table
)

// Format describes the files of a kind that has one for each resource.
type Format struct {
	Suffix  string // ends each file's name
	BodyKey string // holds the body, in a file that is not Markdown
	Nested  bool   // a name may have folders
	Fields  []Field
}

// Skills says what a host demands of a SKILL.md, on pain of dropping it.
type Skills struct {
	NeedsName, NeedsDescription bool
	NameIsFolder                bool
	PlainName                   bool // no spaces, and no signs but - _ . and :
	StrictYAML, NoBOM           bool
	MaxDescription              int // in characters

	// Manual is set if the host obeys disable-model-invocation.
	Manual bool
	// ManualFile and ManualText are a file in the skill's folder that has the same effect.
	ManualFile, ManualText string
}

// Agents describes a host's subagents.
type Agents struct {
	Format
	Named            bool      // the file states its name
	Defaults         value.Map // written unless the resource sets them
	MinName, MinBody int
	Reserved         []string // names that the host refuses
	Checked          []Field  // keys of another host's file for which it drops the agent, unless the value fits

	Tools     Names
	ToolStyle ToolStyle
	// ServerTool replaces the host's, where an agent's list spells such a tool otherwise.
	ServerTool string
	// OtherTools matches, among switches, the tools that Tools does not list.
	OtherTools string
	// ReadOnly holds the fields that keep an agent from writing, on a host without tool lists.
	ReadOnly value.Map
	// ReadOnlyHolds is set if those fields can be relied on, rather than being the best there is.
	ReadOnlyHolds bool
}

// ToolStyle is how an agent's file limits its tools.
type ToolStyle int

// The styles.
const (
	NoToolList   ToolStyle = iota
	ToolText               // names joined by commas
	ToolList               // a list; without one, the agent has every tool
	FullToolList           // a list, which is always needed
	ToolSwitches           // a map from names to booleans
)

// Commands describes a host's slash commands.
type Commands struct {
	Format
	AsSkill  bool // the host has none, so that a command becomes a skill that only the user calls
	BodyOnly bool // its files have no frontmatter

	Arguments  string    // stands for all arguments; empty if the host only appends them
	Positional bool      // $N stands for one argument
	First      int       // the N of the first
	Greedy     bool      // the highest $N also takes the arguments after its own
	Shell      [2]string // what stands around a command whose output is put in; empty if there is no such thing
	Escapes    Names     // text that the host would act on, and a spelling that it leaves alone
}

// Rules describes a host's rule files.
type Rules struct {
	Format
	GlobKey        string
	Joined         bool      // the globs are one text with commas, not a list
	Bare           bool      // that text has no quotes, even where YAML needs them
	Scoped, Always value.Map // the fields of a rule with globs, and of one without
}

// Servers describes a host's entries for MCP servers.
type Servers struct {
	// Stdio, HTTP and SSE are the shapes of the transports; nil for one that the host lacks.
	Stdio, HTTP, SSE *Shape
	Fields           []Field // further keys that it accepts
	NamePattern      string  // a regular expression for the characters that a name may not have

	// Reference stands around a variable's name; it is empty if the host expands none.
	Reference [2]string
	Defaults  bool     // ${NAME:-default} works
	Unbraced  bool     // $NAME is a reference too
	Active    []string // text that the host would act on, and that cannot be escaped
	// ProjectDir is the host's own placeholder for the project's folder, if it has one.
	ProjectDir string

	// Keys that name variables, on a host that expands none.
	ForwardKey    string // a list of variables that the server inherits
	BearerKey     string // the variable that holds a bearer token
	HeaderVarsKey string // a map from headers to variables
}

// Shape names the keys of a server's entry.
type Shape struct {
	Fixed   value.Map // fields that mark the transport
	Command string
	Args    string // empty if Command holds a list of the command and its arguments
	Env     string
	URL     string
	Headers string
}

// Hooks describes a host's hooks. Each event's list is at the location's key, under the event's name.
type Hooks struct {
	Events Names
	// Tools translates matchers; nil if the host knows the canonical names of its own tools.
	Tools     Names
	Substring bool // a plain word in a matcher also matches longer names
	Triggers  Triggers

	Flat       bool      // handlers stand in the list with their matcher, not in groups
	FlatEvents []string  // the host's events for which that is so, if not for all
	Named      bool      // each resource's events are in an entry under its name
	Suffix     string    // each resource has a file with this ending, in the location's folder
	Top        value.Map // fields that the file needs beside its hooks
	OnlyKeys   []string  // if set, any other key at the top makes the host ignore the file
	Fixed      value.Map // fields of every handler
	Fields     []Field   // further keys of a handler
	Positional bool      // the host knows an element by its index

	TimeoutKey   string
	Milliseconds bool
	MaxTimeout   float64 // in seconds

	// Types, if set, are the types of handler that it knows. Another makes it ignore all of a file that it borrows.
	Types []string

	SetsProjectDir bool // hooks find CLAUDE_PROJECT_DIR in their environment
	StartsAside    bool // a project's hooks do not start in the project's folder
	NoShell        bool // the command is split into words, not run by a shell
	// AddsContext is set if a UserPromptSubmit hook can add to the prompt by hookSpecificOutput.additionalContext.
	AddsContext bool
	// BareContext names a variable that is set in the hooks of a host which takes additionalContext at the top instead.
	BareContext string
	// Plugin, for a host whose hooks are code, is the JavaScript that passes its events to the shared runner.
	Plugin string
}

// Triggers says what a matcher does on an event that is not about a tool.
type Triggers int

// The ways.
const (
	TriggersIgnored Triggers = iota
	TriggersPattern          // as on the canonical host
	TriggersExact            // it is one word, compared as it stands
)
