// The schema of a dotpack declaration. It is closed: a field that it does not list is an error.
// Defaults are given in the comments. Paths are relative to the declaration, and ~ expands.

// dotpack.cue, of a project or of the user.
#Declaration: {
	// The hosts and umbrellas to configure.
	hosts!: #Hosts
	#Settings
}

// dotpack.local.cue, which adds to a project for one person.
#Personal: {
	// The hosts and umbrellas to configure. Default: the project's.
	hosts?: #Hosts
	// Ids of the project's resources to switch off, such as "mcp-server/wiki".
	disable?: [...#Text]
	#Settings
}

// overlay.cue, at the top of an overlay.
#OverlayFile: {
	// The versions of dotpack that can read this overlay, such as ">=0.2".
	dotpack?: #Text
	// The values that a declaration gives in with, as CUE constraints and defaults.
	inputs?: {...}
	// The overlays that this one depends on, by name.
	overlays?: [string]: #Overlay
	// MCP servers, by name.
	mcp?: [string]: #Server
	// Hooks, by name.
	hooks?: [string]: #Hook
	// What agents may not do, must ask about, and may do without asking.
	permissions?: #Rules
	// By host, fields for its main settings file, unchanged.
	settings?: [string]: #HostFields
	// Guidance by mode and lane.
	prompts?: #Prompts
	// Globs over the ids of the resources that a declaration may not weaken.
	locked?: [...#Text]
	// A file of the overlay with a policy that check enforces.
	policy?: #Text
}

#Settings: {
	// The versions of dotpack that can read this declaration, such as ">=0.2".
	dotpack?: #Text
	// By glob over resource ids, the hosts whose losses are known. They are counted, not listed, and are no error.
	accept?: [string]: [...#Host]
	// What to do when a host cannot hold all of a resource. Default: "warn".
	lossy?: "warn" | "allow" | "error"
	// Whether generated files are committed or listed in .gitignore. Default: "commit".
	output?: "commit" | "ignore"
	// Whether .gitattributes marks generated files and the ledger, so that a review folds them. Default: false.
	gitattributes?: bool
	// Whether hooks and denials go through `dotpack bridge`, so that they hold on every host. Without dotpack, "auto"
	// runs a hook unbridged, and "required" refuses the tool call. Default: "auto" for denials and for a hook with if;
	// other hooks get each host's own input.
	bridge?: #Bridge
	// A file with the pristine text of the managed block.
	base?: #Text
	// Resource ids or paths to leave alone.
	unmanaged?: [...#Text]
	// Directories of resources and plain files, by name.
	overlays?: [string]: #Overlay
	// MCP servers, by name. Each beats an overlay's server of that name.
	mcp?: [string]: #Server
	// Hooks, by name. Each beats an overlay's hook of that name.
	hooks?: [string]: #Hook
	// What agents may not do, must ask about, and may do without asking.
	permissions?: #Permissions
	// By host, fields for its main settings file, unchanged.
	settings?: [string]: #HostFields
	// The registries in which agents are found.
	scopes?: #Registries
	// Agents to install as subagents, by name.
	agents?: [string]: #Agent
	// Guidance by mode and lane.
	prompts?: #Prompts
}

#Overlay: {
	// A folder, "github:owner/repo" or a git URL.
	source!: #Text
	// The branch, tag, commit or version range, such as "^2.1", of a git source. The ledger pins it.
	ref?: string
	// The overlay's folder inside the source. Default: ".".
	dir?: string
	// The higher one wins a clash. Default: the manifest's, else 500.
	priority?: int
	// Globs over the ids of the resources to install. Default: all.
	include?: [...#Text]
	// Globs over the ids of the resources to leave out.
	exclude?: [...#Text]
	// The hosts that get this overlay. Default: all.
	hosts?: #Hosts
	// By glob over resource ids, the hosts that do not get those resources.
	except?: [string]: [...#Host]
	// Text to put before each resource's name.
	prefix?: string
	// By kind, globs over the places where it lives, if not in the usual one.
	paths?: {
		skill?: [...#Text]
		agent?: [...#Text]
		rule?: [...#Text]
		command?: [...#Text]
		memory?: [...#Text]
		"mcp-server"?: [...#Text]
		hook?: [...#Text]
	}
	// Whether paths name the hosts' own folders and files, which are then the sources for the other hosts.
	// Nothing else of the source is read. Default: false.
	inPlace?: bool
	// How plain files are installed. Default: "dir", or "none" if nothing needs them.
	files?: "dir" | "flat" | "none"
	// The bridge mode of its hooks and agents. Default: the declaration's.
	bridge?: #Bridge
	// Whether the overlay's setup script runs. Default: true.
	setup?: bool
	// Whether the overlay is installed. Default: true.
	enabled?: bool
	// Globs over the resource ids or files that may hold hidden Unicode.
	acceptHiddenText?: [...#Text]
	// Values for the overlay's inputs.
	with?: {...}
	// Globs over the ids of a git overlay's settings and allow rules to let in, such as "setting/*".
	trust?: [...#Text]
	// By resource id, fields to merge into that resource. The field append adds to its text.
	patch?: [string]: #Patch
}

#Patch: {
	// Text to add at the end of the resource's own.
	append?: string
	...
}

// A server has either command or url. Its strings may hold ${VAR} and ${VAR:-default}.
#Server: {
	// The program of a local server.
	command?: #Text
	// The arguments of command.
	args?: [...string]
	// The environment variables of command.
	env?: [string]: string
	// The address of a remote server.
	url?: #Text
	// The HTTP headers sent to url.
	headers?: [string]: string
	// Default: "stdio" with command, "http" with url.
	transport?: "stdio" | "http" | "sse"
	// The folder that a local server starts in, from the project's.
	cwd?: #Text
	// Whether the server starts. Default: true.
	enabled?: bool
	// Which of the server's tools agents get. Default: all.
	tools?: #ServerTools
	// The hosts that get this server. Default: all.
	hosts?: #Hosts

	[!~"^(command|args|env|url|headers|transport|cwd|enabled|tools|hosts)$"]: #HostFields
}

#ServerTools: {
	// The only tools to offer, by the server's own names.
	allow?: [...#Text]
	// Tools to withhold.
	deny?: [...#Text]
}

#Hook: {
	// The canonical name of the event, such as "PreToolUse".
	event!: #Text
	// The tools that the hook applies to, such as "Edit|Write". Default: all.
	matcher?: string
	// A permission rule that the tool call must match too, such as "Bash(git push *)".
	if?: #Text
	// The shell command to run.
	command!: #Text
	// In seconds. Default: the host's.
	timeout?: number & >0
	// Its bridge mode. Default: the declaration's.
	bridge?: #Bridge
	// The hosts that get this hook. Default: all.
	hosts?: #Hosts

	[!~"^(event|matcher|if|command|timeout|bridge|hosts)$"]: #HostFields
}

// Rules have Claude Code's syntax, such as "Bash(git push *)", "Read(./.env)" or "mcp__db__drop".
#Permissions: {
	#Rules

	// The hosts that get these rules. Default: all.
	hosts?: #Hosts
	// The bridge mode of these denials. Default: the declaration's.
	bridge?: #Bridge
}

// An overlay's permissions. They have the overlay's hosts and bridge mode.
#Rules: {
	// Calls that are refused. These beat ask and allow.
	deny?: [...#Text]
	// Calls that need the user's consent. These beat allow.
	ask?: [...#Text]
	// Calls that run without asking.
	allow?: [...#Text]
}

#Registries: {
	// The project's registry. Default: ".agents/agents".
	project?: #Text
	// The user's registry. Default: "$AGENTS_HOME/agents".
	user?: #Text
	// Further registries, searched in every scope.
	extra?: [...#Text]
}

#Agent: {
	// The registry to search. Default: both.
	scope?: "project" | "user"
	// The path of a spec, which skips the search.
	spec?: #Text
	// The mode whose guidance the agent gets. Default: the spec's.
	mode?: string
	// The lane of that mode. Default: the spec's.
	lane?: string
	// The hosts that get this agent. Default: all.
	hosts?: #Hosts
}

#Prompts: {
	// The first row that matches wins. Default: the starter rows.
	rows?: [#Row, ...#Row]
	// By "mode" or "mode:lane", lines that replace the row's. An empty list silences it.
	overrides?: [string]: [...string]
	// Whether a hook adds the guidance on each turn. Default: false.
	live?: bool
}

#Row: {
	// The mode that the row is for.
	mode!: #Text
	// The lane that the row is for. Default: the whole mode.
	lane?: string
	// The guidance.
	lines!: [...string]
	// Whether the row counts. Default: true.
	enabled?: bool
}

// Under the name of a host, fields that reach only that host, unchanged.
#HostFields: {...}

// A host or an umbrella, as `dotpack hosts` lists them.
#Host: string

#Bridge: "auto" | "required" | "off"

#Hosts: [#Host, ...#Host]

#Text: string & !=""
