
// A host's input to a hook, and the answers that it understands.
#Bridge: {
	// The built-in host whose table this is, such as "gemini-cli". A bridged command line carries it.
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
