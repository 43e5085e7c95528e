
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
		// For hooks that are code, the file beside the definition that passes events to the runner, such as "plugin.js".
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
