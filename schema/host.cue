// The schema of a host's definition. It is closed: a field that it does not list is an error.
// The file's name is the host's, as in .agents/hosts/heron.cue.
//
// A field that is left out is off or empty, unless its comment gives a default. Resources are written in
// Claude Code's form, so "canonical" means Claude Code's spelling.
//
// Only built-in hosts may set quirks, whose names can change in any release. Other hosts get them by extends.

// A host is a program that reads configuration.
#Host: {
	// The version of this schema, which is 1.
	version!: 1
	// The built-in host to start from, such as "gemini-cli".
	extends?: #Text
	// Its name as its maker spells it, such as "Gemini CLI". Default: the host's name.
	title?: #Text
	// The name of its executable, without a folder, such as "gemini".
	program?: #Text
	// Files and folders that show that it is in use, such as [".gemini", "GEMINI.md"]. Default: its definition.
	markers?: #Paths
	// The variables that move its files in the home, each with what it replaces, such as {CODEX_HOME: "~/.codex"}.
	// For several paths, give each one's place under the variable: {"~/.copilot": "", "~/.agents/skills": "skills"}.
	homes?: [string]: #Path | #Moves
	// What it accepts in a JSON file beyond the standard, such as ["comments"].
	jsonAllows?: [...#JSONExtension]

	// Its skills, such as {project: ".heron/skills"}. For any kind, null takes away what extends gave.
	skill?: #Skill | null
	// Its subagents, such as {project: ".gemini/agents"}.
	agent?: #Agent | null
	// Its rule files, such as {project: ".qwen/rules", globKey: "paths"}. Without them, rules go into its memory.
	rule?: #Rule | null
	// Its slash commands, such as {project: ".pi/prompts"}.
	command?: #Command | null
	// Its always-on text, such as {project: "AGENTS.md"}.
	memory?: #Memory | null
	// Its MCP servers, such as {project: ".mcp.json", key: "mcpServers", http: {url: "url", headers: "headers"}}.
	"mcp-server"?: #Server | null
	// Its hooks, such as {project: ".qwen/settings.json", key: "hooks", events: ["PreToolUse"]}.
	hook?: #Hook | null
	// Its permission rules, such as {project: ".qwen/settings.json", key: "permissions"}.
	permission?: #Permission | null
	// Its main settings file, such as {project: ".qwen/settings.json"}.
	setting?: #MainSettings | null

	quirks?: {
		// Its name, if that has hyphens, which its package's folder cannot have, such as "gemini-cli".
		name?: #Text
		// The version at which the real program passed the tests, such as "0.61.0".
		proven?: #Text
		// Resources are written in its form, so it keeps every field. True only for Claude Code.
		canonical?: bool
		// Its further names in the tools that `import --from` reads, such as ["factory"].
		aliases?: [...#Text]
		// Where a folder of the home lies on one system, such as {system: "windows", from: "~/.hermes", to: "$APPDATA/h"}.
		systems?: [...#SystemPath]
		// Where it records the user's consent, such as in ~/.gemini/trustedFolders.json.
		approvals?: [...#Approval]
	}
}

// A folder of the home that one operating system has elsewhere.
#SystemPath: {
	// The system, such as "windows".
	system!: "linux" | "darwin" | "windows"
	// The folder as the other fields name it, such as "~/.config/zed".
	from!: #Text
	// Where it is, from the home or from a variable, such as "$APPDATA/Zed".
	to!: #Text
}

// The quirks that every kind with places may have.
#PlaceQuirks: {
	// The files whose key is not the kind's, such as {file: ".mcp.json", key: "mcpServers"}.
	keys?: [...#FileKey]
	// Places of its older versions or other programs, which import names and leaves, such as ".github/chatmodes".
	unread?: #Paths
	// Its form also serves the other hosts that write to its place, as that of VS Code does Copilot CLI.
	primary?: bool
	// dotpack never creates its file, which would replace its defaults, as on Continue.
	needsFile?: bool
	// The version that was run lacks the kind, such as "all", or with "user" its place in the home.
	documented?: "all" | "user"
}

// The key of a kind in one file.
#FileKey: {
	// The file, such as ".factory/hooks.json".
	file!: #Text
	// The key, such as "mcpServers". Default: the top of the file.
	key?: #Key
}

// Where a host keeps one kind. Every kind has these fields.
#Places: {
	// The folder or file that dotpack writes in a project, such as ".claude/skills".
	// Of several spellings, such as ["opencode.json", "opencode.jsonc"], it takes one that exists, else the first.
	project?: #Paths
	// The same in the user scope, such as "~/.claude/skills".
	user?: #Paths
	// A private place in a project, for dotpack.local.cue, such as ".claude/settings.local.json".
	local?: #Paths
	// Further places that the host reads, such as [".gemini/skills", "~/.gemini/skills"].
	alsoReads?: #Paths
	// Other hosts' places whose copies work here, so that it needs none of its own, such as ".claude/agents".
	reuses?: #Paths
	// Whether it loads "all" copies that share a name, or just "one". Default: "all".
	sameName?: "all" | "one"
	// What the user must do before a project's resource is active, such as "start codex here and trust the project".
	step?: string
	// The same in the user scope, such as "start hermes and approve each new or changed hook".
	userStep?: string
	// The setting by which one person turns a resource off, such as an element of mcp.excluded.
	disable?: #Disable | null
	// How it reads files that dotpack did not write, such as {subfolders: true}.
	reading?: #Reading
}

// The files of a kind that has one for each resource.
#Format: {
	// The end of each file's name, such as ".agent.md". Default: ".md".
	suffix?: #Suffix
	// The key that holds the body in a file that is not Markdown, such as "prompt".
	bodyKey?: string
	// Whether a name may have folders, as git/commit has.
	nested?: bool
	// The further keys that it accepts, such as {temperature: "number"}. Any other is reported as a loss.
	fields?: #Fields
	// Whether a file is Markdown with frontmatter although its suffix says otherwise, as ".yaml" does.
	frontmatter?: bool
	// The most characters that it reads of a file, such as 12000. 0 is no limit.
	maxLength?: #Size
}

// The fields under skill.
#Skill: {
	#Places

	// What it demands of a SKILL.md, such as ["name", "description"]. dotpack repairs a skill that falls short.
	// "plainName" allows only letters, digits and - _ . : in the name. "specFields" holds compatibility and metadata
	// to the Agent Skills specification; a skill that fails that is left out.
	requires?: [...#SkillDemand]
	// A regular expression that a skill's name must match, such as "^[a-z0-9-]+$".
	validNamePattern?: #Text
	// The most characters in a name, such as 64. 0 is no limit.
	maxName?: #Size
	// The most characters in a description, such as 1024. 0 is no limit.
	maxDescription?: #Size
	// Whether it obeys disable-model-invocation, as Claude Code does.
	manualInvocation?: bool

	quirks?: {
		#PlaceQuirks

		// A file in the skill's folder that has the effect of disable-model-invocation, such as "agents/openai.yaml".
		manualFile?: #Text
		// The text of that file, such as "policy:\n  allow_implicit_invocation: false\n".
		manualText?: #Text
		// It runs the hooks in a skill's frontmatter, as Qwen Code does.
		runsHooks?: bool
		// The mixes of oddities with which a run has shown it to read frontmatter, such as [["colon", "crlf"]].
		// Any other mix is repaired. Default: each oddity alone.
		forgives?: [...[...#Oddity]]
		// The most bytes of all names and descriptions together, such as 51200.
		maxCatalog?: #Size
		// Its own folders, whose copy wins over the shared one, such as ".qwen/skills". A host's block goes there.
		overriding?: #Paths
		// In a project's file for servers, the list that must name the folder, such as ["options", "skills_paths"].
		listedIn?: #Key
	}
}

// The fields under agent.
#Agent: {
	#Places
	#Format

	// Whether the file has a name field, as in name: reviewer.
	statesName?: bool
	// Fields that are written unless the resource sets them, such as {mode: "subagent"}.
	defaults?: #Values
	// Its names for the canonical tools, such as {Bash: "run_shell_command"}.
	tools?: #Names
	// How a file limits its tools: "text" joins canonical names with commas, "list" may be left out to allow all,
	// "requiredList" may not, and "switches" maps names to booleans. Default: "none".
	toolStyle?: "none" | "text" | "list" | "requiredList" | "switches"
	// Among switches, the pattern for the tools that it does not list, such as "*_*".
	otherTools?: string

	quirks?: {
		#PlaceQuirks

		// The fewest characters in a name, such as 2.
		minName?: #Size
		// The fewest bytes in a body, such as 10.
		minBody?: #Size
		// It refuses a name with an underscore, as Kimi Code does.
		kebabName?: bool
		// It has the editor's tools that have no canonical name, such as problems.
		editorTools?: bool
		// Names that it refuses, such as ["system"].
		reserved?: [...#Text]
		// Keys of another host's file for which it drops the agent unless the value fits, such as {skills: "list"}.
		checked?: #Fields
		// The name of an MCP server's tool in an agent's list, if that differs, such as "{server}/{tool}".
		serverTool?: #Text
		// On a host without tool lists, the fields that keep an agent from writing, such as {readonly: true}.
		readOnly?: #Values
		// Whether those fields can be relied on, as on Cursor.
		readOnlyHolds?: bool
		// A hook's input names the subagent that calls, so that the bridge can limit its tools, as on Codex.
		namedToHooks?: bool
		// The tools that the bridge cannot limit, since no hook sees them, such as ["WebSearch"].
		unhooked?: [...#Text]
	}
}

// The fields under rule.
#Rule: {
	#Places
	#Format

	// The key for the globs of the files that a rule applies to, such as "paths". Without it, every file applies.
	globKey?: #Text
	// How globs are written: as a "list", as one "text" with commas, or as that text without quotes. Default: "list".
	globStyle?: "list" | "text" | "unquotedText"
	// What that key does: it "scopes" the rule, is "ignored", or "hides" the rule for good. With the last two, a rule
	// with globs gets a line under "Load on demand". Default: "scopes".
	globEffect?: "scopes" | "ignored" | "hides"
	// The fields of a rule that has globs, such as {alwaysApply: false}.
	scopedFields?: #Values
	// The fields of a rule that always applies, such as {alwaysApply: true}.
	alwaysFields?: #Values
	// Its further sorts of rule: on "request" by the model, and "manual", which the user names. A rule of another
	// sort gets a line under "Load on demand".
	activations?: [...#Activation]
	// The fields of a rule on request, such as {trigger: "model_decision"}. The value "{name}" is the rule's name.
	requestFields?: #Values
	// The fields of a manual rule, such as {trigger: "manual"}. If they equal requestFields, it has no description.
	manualFields?: #Values

	quirks?: #PlaceQuirks
}

// The fields under command.
#Command: {
	#Places
	#Format

	// What a command becomes: a "file" with fields, a file of only its "body", or a "skill". Default: "file".
	form?: "file" | "body" | "skill"
	// Its placeholder for all arguments, such as "{{args}}". Leave it out if the host only appends them.
	arguments?: string
	// Whether $N gives one argument, as $1 does in Pi.
	positional?: bool
	// The N of the first argument, such as 1. Default: 0.
	firstPosition?: #Size
	// What surrounds a shell command whose output is put in, such as {open: "!{", close: "}"}.
	shell?: #Delimiters | null
	// Text that it would act on, with a spelling that it leaves alone, such as {"$@": "${@}"}. At most 8.
	escapes?: #Names

	quirks?: {
		#PlaceQuirks

		// The highest $N also takes the arguments after its own, as in OpenCode.
		greedy?: bool
		// What the user types after its name never reaches the model, as in Continue.
		dropsArguments?: bool
		// A file without frontmatter keeps the empty lines at its start, as released versions wrote for Cursor.
		keepsEmptyLines?: bool
		// A command takes the place of a skill with its name, as in VS Code.
		hidesSkill?: bool
	}
}

// The fields under memory.
#Memory: {
	#Places

	// The project's files that it loads, in groups. It loads the first group of which a file exists, so
	// [["AGENTS.md"], ["CLAUDE.md"]] reads CLAUDE.md only if there is no AGENTS.md. Default: project and local.
	loads?: [...#Group]
	// The same in the home, such as [["~/.gemini/GEMINI.md"]]. Default: user.
	userLoads?: [...#Group]
	// Whether a line such as @docs/style.md loads another file.
	imports?: bool
	// The file in which dotpack imports the project's memory, if the host would miss it, such as "GEMINI.md".
	importFile?: #Path | null
	// What the user must do before that import works, such as "allow it to import AGENTS.md".
	importStep?: string
	// Used in place of importFile while no file of the first group exists, such as ".claude/rules/dotpack-memory.md".
	fallbackImportFile?: #Path | null
	// A setting that lists further names of memory files, which dotpack prefers to importFile,
	// such as {file: ".gemini/settings.json", key: ["context", "fileName"]}.
	namesSetting?: #Setting | null
	// A setting that lists the names to try in a folder that has none of the files in loads,
	// such as {file: ".codex/config.toml", key: "project_doc_fallback_filenames"}.
	fallbackSetting?: #Setting | null
	// The number of bytes at which it cuts always-on text, such as 32768. 0 is no limit.
	limit?: #Size
	// Whether the limit is on the "total" or on "eachFile". Default: "total".
	limitOn?: "total" | "eachFile"
	// A setting that replaces the limit, such as {file: ".codex/config.toml", key: "project_doc_max_bytes"}.
	limitSetting?: #Setting | null

	quirks?: {
		#PlaceQuirks

		// It picks one group of loads for all the folders above its working directory, as OpenCode does.
		oneGroup?: bool
		// The limit spares the user's own file, as on Codex.
		limitProject?: bool
		// The limit applies only to that file, as on Windsurf.
		limitUser?: bool
		// It drops a whole file whose text, in lower case, matches one of these, such as ["system\\s+prompt\\s+override"].
		refuses?: [...#Text]
		// In its file for servers, a list of further files to load, such as "instructions".
		extra?: #Key
		// The user's file replaces its built-in prompt, as Hermes's SOUL.md does, so dotpack never creates it.
		persona?: bool
	}
}

// The fields under "mcp-server". At least one of stdio, http and sse is needed.
#Server: {
	#Places

	// The key in the file that holds the servers, such as "mcpServers". Default: the top of the file.
	key?: #Key | null
	// How it names a server's tool, such as "mcp__{server}__{tool}".
	toolName?: string
	#ServerForm

	quirks?: {
		#PlaceQuirks
		#ServerQuirks

		// It reads only the first of project that exists, as Copilot CLI does.
		exclusive?: bool
		// The whole form of its entries in the user scope, if that is another, as on Goose.
		atHome?: {
			#ServerForm
			#ServerQuirks
		}
	}
}

// The form of a host's entries for servers.
#ServerForm: {
	// The keys of a server that it starts, such as {command: "command", args: "args", env: "env"}.
	stdio?: #LocalServer | null
	// The keys of a server that it reaches by HTTP, such as {url: "httpUrl", headers: "headers"}.
	http?: #RemoteServer | null
	// The keys of a server that sends events, such as {fixed: type: "sse", url: "url", headers: "headers"}.
	sse?: #RemoteServer | null
	// The further keys that it accepts, such as {cwd: "text"}. Any other is reported as a loss.
	// A server's limits are written under the known ones among them, such as disabled and excludeTools.
	fields?: #Fields
	// What surrounds the name of an environment variable, such as {open: "${env:", close: "}"}.
	// Without it, the host does not get a server that refers to one.
	reference?: #Delimiters | null
	// The parts of an entry in which it fills those in, such as ["env", "headers"]. Default: all.
	referenceIn?: [...#EntryPart]
	// Whether a server gets the host's environment, as on Cline. A shell then fills in what the host does not.
	inherits?: bool
	// If the servers are a list, the key of each one's name, such as "name".
	nameKey?: #Text
	// Further forms of reference: "default" is ${NAME:-default}, and "unbraced" is $NAME.
	referenceAllows?: [...#ReferenceForm]
	// Its placeholder for the project's folder, such as "${workspaceFolder}".
	projectDir?: string
}

// The quirks of that form.
#ServerQuirks: {
	// A regular expression for the characters that a name may not have, such as "[^A-Za-z0-9_-]+".
	namePattern?: #Text
	// Text that it would act on and that cannot be escaped, such as ["{file:"].
	active?: [...#Text]
	// The key that lists the variables which a server inherits, such as "env_vars".
	forwardKey?: #Text
	// The key that names the variable with a bearer token, such as "bearer_token_env_var".
	bearerKey?: #Text
	// The key that maps headers to variables, such as "env_http_headers".
	headerVarsKey?: #Text
	// The parts of an OAuth client that it takes, each with its key, such as {clientId: native: "oauth.client_id"}.
	oauth?: #Fields
	// Its key timeout is that of a call, in milliseconds, as on Gemini CLI.
	milliseconds?: bool
	// Its entries have no list of denied tools, but a permission rule withholds one, as on Claude Code.
	deniesByRule?: bool
	// The key that lists the variables which an entry refers to, such as "env_keys".
	referenceKey?: #Text
	// It fills in ${workspaceFolder} and ${userHome}, as Cursor does.
	editorReferences?: bool
	// It takes an entry with an address and no type for SSE, as Cline does.
	untypedIsSSE?: bool
	// It refuses an address that is no URL as it stands, such as ${BASE}/mcp.
	needsURL?: bool
}

// The fields under hook.
#Hook: {
	#Places

	// The key in the file that holds a list for each event, such as "hooks". Default: the top of the file.
	key?: #Key | null
	// Its names for the canonical events that it has, such as {PreToolUse: "BeforeTool"}. It is needed.
	events?: #Names
	// Its names for the canonical tools in matchers, such as {Bash: "Shell"}. Default: the canonical names.
	tools?: #Names
	// Whether a word in a matcher must be a tool's "whole" name, or a "substring" of it. Default: "whole".
	toolMatch?: "whole" | "substring"
	// What a matcher is on an event that is about no tool, such as SessionStart: "ignored", a "pattern",
	// or one "exact" word. Default: "ignored".
	eventMatch?: "ignored" | "pattern" | "exact"
	// Whether an event's list has "groups" of handlers by matcher, or is "flat". Default: "groups".
	layout?: "groups" | "flat"
	// If all events share one list, the key under which a handler has its event, such as "event".
	eventKey?: #Text
	// If each hook has a file of its own, the end of its name, such as ".json". The places are then folders.
	suffix?: #Suffix | null
	// Fields that the file needs beside its hooks, such as {version: 1}.
	fileFields?: #Values
	// Fields of every handler, such as {type: "command"}.
	fixed?: #Values
	// The further keys of a handler that it accepts, such as {async: "boolean"}. Any other is reported as a loss.
	fields?: #Fields
	// The key of a handler's timeout, such as "timeoutSec". Default: "timeout".
	timeoutKey?: #Text
	// The unit of that timeout, such as "milliseconds". Default: "seconds".
	timeoutUnit?: "seconds" | "milliseconds"
	// The longest timeout in seconds, such as 300. 0 is no limit.
	maxTimeout?: #Size
	// Whether hooks find the project's folder in CLAUDE_PROJECT_DIR, as on Gemini CLI.
	setsProjectDir?: bool
	// Whether a UserPromptSubmit hook can add to the prompt by hookSpecificOutput.additionalContext, as on Codex.
	addsContext?: bool

	quirks?: {
		#PlaceQuirks

		// With eventKey, the key that holds a handler's command and fixed fields, such as "action".
		actionKey?: #Text
		// With eventKey, the key of a handler's name, such as "name".
		labelKey?: #Text
		// Files whose list for an event hides that in its place, such as ".factory/hooks.json". Such hooks go there.
		overriddenBy?: #Paths
		// Canonical events on which a matcher is a pattern whatever eventMatch says, such as ["SubagentStop"].
		matchedEvents?: [...#Text]
		// Canonical events about a tool on which it ignores the matcher, such as ["PermissionRequest"].
		unmatchedEvents?: [...#Text]
		// A regular expression for what it may put before the name of a server's tool, such as "dotpack_".
		serverPrefixPattern?: #Text
		// No hook fires for a subagent's tool calls, as on Goose.
		skipsSubagents?: bool
		// The user's hooks start in the folder of their file, as on Cursor.
		userStartsAside?: bool
		// Its events that have a flat list, if not all do, such as ["Stop"].
		flatEvents?: [...#Text]
		// Each hook's events are in an entry under the hook's name, as on Antigravity CLI.
		named?: bool
		// Any other key at the top makes it ignore the file, such as ["hooks", "description"].
		onlyKeys?: [...#Text]
		// It knows a hook by its index in the list, as Codex does.
		positional?: bool
		// The types of handler that it knows, such as ["command", "http"]. Another makes it ignore a file that it reuses.
		types?: [...#Text]
		// A project's hooks start in the folder of their file, as on Antigravity CLI.
		startsAside?: bool
		// It splits a command into words and runs no shell, as Hermes does.
		noShell?: bool
		// It takes additionalContext at the top of an answer, and sets this variable in hooks, such as "COPILOT_CLI".
		bareContext?: #Text
		// For hooks that are code, the file that passes events to the runner, from this folder, such as "plugin.js".
		plugin?: #Text
		// The file that takes its place for a hook that is bridged, such as "bridged.js".
		bridgedPlugin?: #Text
		// The shell of its hooks on Windows: "powershell", or "cmd" if it may be either. Default: sh.
		windowsShell?: "powershell" | "cmd"
		// The key of a handler that holds its command for Windows, such as "commandWindows".
		windowsKey?: #Text
		// It hands over the input as shell text: a here-document after the command, or in PowerShell a pipe before it.
		inputAsText?: bool
		// The seconds that a hook without a timeout may take, such as 600, if that is no less than on Claude Code.
		defaultTimeout?: #Size
		// Keys of a handler that it runs in place of command, in a file that it reuses too, such as ["bash"].
		preferredKeys?: [...#Text]
		// A variable by which a hook can tell that this host runs it, such as "CURSOR_PROJECT_DIR".
		variable?: =~"^[A-Z][A-Z0-9_]*$"
		// What it gives a hook and takes from one, for `dotpack bridge`.
		bridge?: #Bridge
	}
}

// A host's input to a hook, and the answers that it understands.
#Bridge: {
	// The built-in host whose table this is, such as "gemini-cli". A bridged command line carries it.
	// With another host's name, the table is that host's, and nothing else is set here.
	name?: #Text
	// Where it has the canonical fields of a hook's input, such as {tool_name: "toolCall.name"}. "mcp_server" and
	// "mcp_tool" are the parts of a server tool's name. Default: under the same name.
	input?: #Names
	// Its words for what a matcher is compared with on an event about no tool, such as {startup: "new"}.
	words?: #Names
	// The tools that need more than hook.tools says. The first that fits a call counts.
	tools?: [...#BridgeTool]
	// What its tools drop from the start of a path, such as ["@"].
	pathPrefixes?: [...#Text]
	// For the canonical host, the variable that names the shell for hooks on Windows, such as "GIT_BASH".
	bashVariable?: #Text
	// The name of a server's tool in a hook's input, such as "mcp_{server}_{tool}". Default: the servers' toolName.
	serverTool?: #Text
	// In that name, "-" becomes "_", as on Codex.
	underscores?: bool
	// In that name, the server's is in lower case, as on Goose.
	lowerCase?: bool
	// The tools of a host which shares this table and ignores matchers, such as {name: "create_file", as: "Write"}.
	otherTools?: [...#BridgeTool]
	// That host's name for a server's tool, such as "mcp_{server}_{tool}".
	otherServerTool?: #Text
	// The answers that it understands. The first entry that has an answer for an event counts.
	answers?: [...#BridgeAnswers]
	// A notice is a line of its own before the answer, as on Copilot CLI.
	noticeApart?: bool
	// The events on which only one hook's added context reaches the model, such as ["UserPromptSubmit"].
	oneContext?: [...#Text]
}

// How a call of a host's tool reads in canonical form.
#BridgeTool: {
	// The host's name for it, such as "replace".
	name!: #Text
	// The canonical name, such as "Edit".
	as?: #Text
	// The arguments that a call must have, each with its text or "*", such as {mode: "patch"}.
	when?: #Names
	// Its names for the canonical arguments, such as {file_path: "path"}. "cwd" is the folder that the call runs in.
	arguments?: #Names
	// How one call becomes several: by the items of a "list", the "urls" in a text, the files of a "patch", or the
	// patches in a "shell" command. With "server", it is the call of a server's tool.
	split?: "list" | "urls" | "patch" | "shell" | "server"
	// The argument that split reads, such as "edits". "input" also stands for arguments that are one text.
	from?: #Text
}

// A host's answers on some events. "{text}", "{event}" and "{input}" stand for the message, the canonical event and
// the rewritten arguments.
#BridgeAnswers: {
	// The canonical events, such as ["PreToolUse"]. Default: all.
	events?: [...#Text]
	// What it must hear from a hook that has nothing to say, such as {permission: "allow"}.
	pass?: #Values
	// Refuses a call or a prompt, gives feedback after a tool, or goes on after Stop, such as {decision: "deny"}.
	block?: #Values
	// Asks the user, such as {permissionDecision: "ask"}. Leave it out if an auto-approve mode would skip the question.
	ask?: #Values
	// Spares the user a question, such as {permissionDecision: "allow"}. Leave it out if it would lift a denial.
	allow?: #Values
	// Ends the turn, such as {continue: false}.
	halt?: #Values
	// Gives the tool other arguments, such as {modifiedArgs: "{input}"}.
	rewrite?: #Values
	// Adds text for the model, such as {additionalContext: "{text}"}.
	context?: #Values
	// Shows text to the user, such as {systemMessage: "{text}"}.
	notice?: #Values
}

// The fields under permission. The rules have Claude Code's form: the lists deny, ask and allow.
#Permission: {
	#Places

	// The key in the file that holds the lists, such as "permissions". Default: the top of the file.
	key?: #Key | null

	quirks?: {
		#PlaceQuirks

		// Another form than lists: a "map" by tool and pattern, a "policy" file, or a file of "prefix" rules.
		style?: "map" | "policy" | "prefix"
		// The decisions that it has, in its words, such as {deny: "forbidden", ask: "prompt"}. Default: all three.
		decisions?: #Names
		// Its names in a rule, such as {Bash: "Shell"}. Default: the canonical ones.
		tools?: #Names
		// With tools, a rule for an MCP server's tool, such as "Mcp({server}:{tool})".
		serverRule?: #Text
		// How a list has a command: as a "prefix" even without a wildcard, "split" as in git:push *,
		// as "words" that are regular expressions, as a bare "glob", as a glob for the whole "line", or as a "phrase".
		commands?: "prefix" | "split" | "words" | "glob" | "line" | "phrase"
		// How a list has a path: as a glob that is "anchored" by ./ and the like, a plain "glob", or a "literal".
		paths?: "anchored" | "glob" | "literal"
		// A rule for a domain also covers those below it, as on Qwen Code.
		subdomains?: bool
		// True if it fills in $NAME in a rule from its environment.
		expands?: bool
		// A rule that matches nothing, for a list that may not be missing, such as "Mcp(dotpack:none)".
		filler?: #Text
		// The end of dotpack's keys in a map, which keeps them apart from the user's, such as " *".
		keySuffix?: #Text
		// The ending of dotpack's own file, if the place is a folder, such as ".rules".
		suffix?: #Suffix
		// The argument that a policy looks at, such as {Read: "file_path"}.
		arguments?: #Names
		// The approval modes in which a policy's ask and allow hold, such as [{allow: "default"}].
		modes?: #Names
		// In its file for servers, the list of the rules' files and folders, such as "policyPaths".
		listKey?: #Key
		// The folder in the home that loads unlisted only while that list is empty, such as ".gemini/policies".
		listHome?: #Text
		// The list of withheld tools in a server's entry, such as "disabled_tools".
		serverDeny?: #Text
		// The key in a server's entry that takes the word for ask, such as ["tools", "{tool}", "approval_mode"].
		serverAsk?: #Key
		// In its file for servers, the key that names the sandbox's profile, such as "default_permissions".
		profileKey?: #Key
		// That profile's map of paths, such as ["permissions", "{profile}", "filesystem"].
		profilePaths?: #Key
		// The key in that map for the paths in the project, such as ":workspace_roots".
		profileProject?: #Text
		// What only a project's allow rules wait for, such as "start claude here and trust the folder".
		allowStep?: #Text
		// A file in git's syntax that also gets a project's read denials, such as ".cursorignore".
		ignoreFile?: #Path
		// How it applies its rules to a call, for `dotpack can`.
		enforcement?: #Enforcement
	}
}

// How a host applies its permission rules. One whose rules are Claude Code's applies them as Claude Code does.
#Enforcement: {
	// The ways to write a command that its rules see through, such as ["chained", "assigned"].
	spellings?: [...#Spelling]
	// It sees no command of a line that has a redirect, an assignment, an expansion or nesting, as on Codex.
	plainOnly?: bool
	// A rule that allows a command does not allow sending its output to a file, as on Gemini CLI.
	asksForRedirects?: bool
	// The programs to whose arguments it applies rules about paths, such as ["cat"]. Redirects then count too.
	filePrograms?: [...#Text]
	// Further names of tools, such as {Bash: "Shell"}.
	aliases?: #Names
	// Keys of a map that look like a server's tool and are none, such as ["doom_loop"].
	ownKeys?: [...#Text]
	// Keys beside the rules for whose wrong value it refuses the file, such as {defaultMode: values: ["plan"]}.
	checked?: #Fields
	// Its files, with the one that wins last, such as ["~/.config/opencode/opencode.json", "opencode.json"].
	loadOrder?: [...#Text]
	// Settings that list tools, such as [{key: ["tools", "exclude"], decision: "deny"}].
	lists?: [...#RuleSetting]
	// A setting that maps tools to booleans, such as "tools".
	switches?: #Key
	// The usual agent's rules, which follow the others, such as ["agent", "build", "permission"].
	agentKey?: #Key
	// The word that allows a tool at serverAsk, such as "approve".
	serverAllow?: #Text
	// Files whose lines deny reading, such as ".geminiignore", each with the key that can switch it off.
	ignores?: [...#Setting]
	// Rules that precede those of a map, such as {read: "*.env": "ask"}.
	builtIn?: #Values
	// Canonical denials that no rule can lift, such as ["Read(.env)"].
	refuses?: [...#Text]
	// The canonical tools that it does not have, such as ["Read"].
	lacks?: [...#Text]
}

// A setting that lists tools with one decision.
#RuleSetting: {
	// Its key, such as ["tools", "exclude"].
	key!: #Key
	// What it means for them, such as "deny".
	decision!: "deny" | "ask" | "allow"
	// Its place among policies, such as 400.
	priority?: #Size
}

#Spelling: "line" | "chained" | "nested" | "assigned" | "redirected" | "quoted" | "shell"

// A host's main settings file.
#MainSettings: {
	#Places

	// In these keys, "*" stands for any one key, and each covers all that lies below it.
	quirks?: {
		// The settings that bear on an agent's rights, such as disableAllHooks. The first that fits counts.
		effects?: [...#SettingEffect]
		// Keys whose value is a command, such as "apiKeyHelper". One that is called command needs no entry.
		runs?: [...#Key]
		// Lists of code that it loads, such as "plugin".
		plugins?: [...#Key]
		// Keys that it ignores in a project, such as "notify".
		userOnly?: [...#Key]
		// Maps in which the last key that matches wins, such as "permission".
		ordered?: [...#Key]
		// What a project loses if it is started in a subfolder, such as {kind: "hook", text: "hooks"}.
		rootOnly?: [...#RootOnly]
	}
}

// What a setting does to an agent's rights.
#SettingEffect: {
	// The setting's key, such as ["permissions", "defaultMode"].
	key!: #Key
	// The values that have the effect, such as ["bypassPermissions"]. Default: any but false.
	values?: [...#Scalar]
	// Its sort, such as "trust" for a record of the user's consent, which a declaration may not hold.
	// doctor names "hooksOff" and "guardsOff". The plan also marks "widens", and the removal of "narrows".
	change!: "hooksOff" | "guardsOff" | "widens" | "narrows" | "trust"
	// What it does, such as "switches off every hook".
	text!: #Text
}

// Something that holds only if the host starts in the project's own folder.
#RootOnly: {
	// Its kind, such as "permission".
	kind!: #Text
	// If only a part of the kind is lost, the key that holds it, such as "permissions".
	key?: #Key
	// What is lost, such as "rules for paths".
	text!: #Text
}

// The fields under reading. They serve doctor, list and import, and change nothing that is written.
#Reading: {
	// Whether it also looks in subfolders, as Codex does for skills.
	subfolders?: bool
	// Further endings of files that it reads, such as [".toml"].
	alsoSuffixes?: [...#Suffix]
	// Keys without which it refuses a file or an entry, such as ["name"].
	requiredKeys?: [...#Text]
	// Other hosts' keys that have no effect, such as ["disabled"].
	ignoredKeys?: [...#Text]

	quirks?: {
		// It looks in folders whose name starts with a dot, as Claude Code does for skills.
		dotted?: bool
		// It cannot use a file that is a link, as Codex cannot for a skill.
		noLinks?: bool
		// Subfolders in the home that it fills and rewrites by itself, such as ["synced"].
		reserved?: [...#Text]
		// A SKILL.md inside a skill is one more skill, as on Codex.
		inner?: bool
		// Equal copies act once, as Claude Code's hooks do.
		once?: bool
		// Entries with one name merge key by key, as Codex's servers do.
		merges?: bool
		// The only keys that it accepts beside the kind's fields, such as ["kind", "tools"].
		only?: [...#Text]
		// Keys whose value must fit, such as {tools: "list"}. A pattern holds for each item of a list.
		fields?: #Fields
		// A server must have the fixed fields of its transport, as on Claude Code.
		needsFixed?: bool
		// It does not start at all if it refuses one, as OpenCode does.
		fatal?: bool
		// It drops all that the file holds if it refuses one, as Cline does for servers.
		voids?: bool
	}
}

// An entry of fields. A type alone, such as "number", is short for {type: "number"}.
#Field: {
	// The type of its value, such as "count", a whole number above zero. Default: "text".
	type?: #FieldType
	// The host's name for the key, if that is not the canonical one, such as "max_turns".
	native?: #Text
	// Its words for the canonical ones, such as {haiku: "flash"}. "" is its default, which is not written.
	values?: #Names
	// A regular expression for other text that may pass, such as "^gemini-". Without it or values, all text does.
	pattern?: #Text
	// The values with which an agent's field takes rights away, such as ["plan"].
	// A host that would drop such a field does not get the agent.
	restricts?: [...#Scalar]
}

// The keys under stdio.
#LocalServer: {
	// Fields that mark the transport, such as {type: "local"}.
	fixed?: #Values
	// The key of the command, such as "command".
	command!: #Text
	// The key of the arguments, such as "args". Without it, the command is a list that includes them.
	args?: #Text
	// The key of the environment, such as "env".
	env!: #Text
}

// The keys under http and sse.
#RemoteServer: {
	// Fields that mark the transport, such as {type: "http"}.
	fixed?: #Values
	// The key of the address, such as "url".
	url!: #Text
	// The key of the headers, such as "headers". A dot leads to a nested one, as in "requestOptions.headers".
	headers!: #Text
}

// The fields under disable. {name} is the resource's name. Give either value or element.
#Disable: {
	// The files to choose from, such as ".claude/settings.local.json". The first that git does not track is used.
	files!: #Paths
	// The setting's key, such as ["skillOverrides", "{name}"].
	key!: #Key
	// What the key is set to, such as "off".
	value?: #Scalar
	// What is added to the list at the key, such as "Agent({name})".
	element?: #Text
}

// A setting in one of the host's files.
#Setting: {
	// The file, such as ".codex/config.toml".
	file!: #Path
	// The key in it, such as "project_doc_max_bytes".
	key!: #Key
}

// The text on both sides of something.
#Delimiters: {
	// What comes before, such as "${".
	open!: #Text
	// What comes after, such as "}".
	close!: #Text
}

// A record of consent in the host's own files. dotpack only reads it.
#Approval: {
	// The kinds that wait for it, such as ["hook"].
	kinds!: [...#Text]
	// The user's own resources need it too, as Codex's hooks do.
	user?: bool
	// Of permissions, only the shared allow rules need it, as on Claude Code.
	allowing?: bool
	// Where it is, such as the key ["projects", "{dir}", "trust_level"]. {dir} is the project's folder. A key may
	// also name a resource's {name} and {file}, and a hook's {event} in snake case, {group} and {index}.
	place!: #Setting
	// The values that mean consent, such as ["trusted"]. {sha256} is the file's hash. Default: any value.
	values?: [...#Text]
	// A record for a folder above the project counts, as on Gemini CLI.
	inherited?: bool
	// An environment variable that gives consent, such as "GEMINI_CLI_TRUST_WORKSPACE".
	variable?: #Text
	// How to give it, such as "start codex here and trust the project".
	step!: #Text
}

// One name for several hosts. Only built-in ones exist, each in an umbrella.cue.
#Umbrella: {
	// Its name, such as "agents-cli".
	name!: #Text
	// Its hosts, such as ["codex", "gemini-cli"].
	members!: [#Text, ...#Text]
	// For a kind of which one copy serves every member, the member whose place it is, such as {skill: "codex"}.
	writers?: [string]: #Text
}

// A path with slashes, from the project's root, or from the home if it starts with ~/.
#Path: #Text

// One path, or a list of them.
#Paths: #Path | [...#Path]

// The end of a file's name, with its dot, such as ".md".
#Suffix: #Text

// A whole number that is not negative.
#Size: int

// A list of paths.
#Group: [#Path, ...#Path]

// A key, or a list of the keys that lead to a nested one, such as ["context", "fileName"].
#Key: #Text | [#Text, ...#Text]

// Canonical words with the host's own, such as {Bash: "shell"}. In a list, a word alone is the same on both
// sides, and a word can come again: ["Read", {Edit: "edit"}, {Edit: "patch"}]. The first pair that fits counts.
#Names: #Pairs | [...#Name]

// Keys by their canonical name, each with a type or with the fields of #Field.
#Fields: [string]: #FieldType | #Field

// Fields with any values, which are written as they are.
#Values: [string]: _

#Name: #Text | #Pairs
#Pairs: [string]: string
#Moves: [string]: string
#Text:          string & !=""
#Scalar:        string | bool | number
#FieldType:     "text" | "number" | "count" | "boolean" | "list" | "map" | "texts"
#JSONExtension: "comments" | "trailingCommas"
#SkillDemand:   "name" | "description" | "nameIsFolder" | "plainName" | "strictYAML" | "noBOM" | "specFields"
#ReferenceForm: "default" | "unbraced"
#Activation:    "request" | "manual"
#Oddity:        "bom" | "crlf" | "fence" | "colon" | "brackets" | "escapes"
#EntryPart:     "command" | "args" | "env" | "url" | "headers"
