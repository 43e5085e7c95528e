package permission

import "strings"

const serverPrefix = "mcp__"

// subject is what the specifier of a tool's rules is compared with.
type subject int

const (
	noSubject subject = iota
	aCommand
	aReadPath
	anEditedPath
	aURL
	aName
)

// toolFacts returns what a tool's rules are about, and the argument of a call that holds it.
func toolFacts(tool string) (_ subject, argument string) {
	switch tool {
	case "Bash", "PowerShell", "Monitor":
		return aCommand, "command"
	case "Read":
		return aReadPath, "file_path"
	case "Grep", "Glob", "LS":
		return aReadPath, "path"
	case "NotebookRead":
		return aReadPath, "notebook_path"
	case "Edit", "Write", "MultiEdit":
		return anEditedPath, "file_path"
	case "NotebookEdit":
		return anEditedPath, "notebook_path"
	case "WebFetch":
		return aURL, "url"
	case "Agent", "Task":
		return aName, "subagent_type"
	case "Skill":
		return aName, "skill"
	}
	return noSubject, ""
}

func subjectOf(tool string) subject {
	s, _ := toolFacts(tool)
	return s
}

func (s subject) isPath() bool { return s == aReadPath || s == anEditedPath }

// SubjectKey returns the argument of a tool's calls that a rule's specifier is about, or "" if there is none.
func SubjectKey(tool string) string {
	_, argument := toolFacts(tool)
	return argument
}

// Reads reports whether a tool reads or searches the path that it is given.
func Reads(tool string) bool { return subjectOf(tool) == aReadPath }

// Edits reports whether a tool writes the file that it is given.
func Edits(tool string) bool { return subjectOf(tool) == anEditedPath }

// knownTools returns the names of Claude Code's tools, past ones too. It keeps adding more.
func knownTools() []string {
	return strings.Fields(`
		Bash Read Edit Write Grep Glob WebFetch WebSearch Agent Task Skill PowerShell Monitor MultiEdit NotebookEdit
		NotebookRead LS LSP Cd TodoRead TodoWrite AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree
		TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate CronCreate CronDelete CronList BashOutput KillShell
		KillBash SlashCommand ToolSearch SendMessage SendFeedback TeamCreate TeamDelete ListMcpResourcesTool
		ReadMcpResourceTool ReadMcpResourceDirTool Artifact Workflow Projects RemoteTrigger ScheduleWakeup
		PushNotification EndConversation ReportFindings ListAgents`)
}

// names reports whether the rule's tool is the given one, by name, glob or server.
// With isLenient, "-" and "." equal "_" in the name of a server or its tool, since some hosts respell those.
func (r Rule) names(tool string, isLenient bool) bool {
	pattern := r.Tool
	if pattern == tool || (pattern == "Task" || pattern == "Agent") && (tool == "Task" || tool == "Agent") {
		return true
	}
	if _, name, ok := r.Server(); ok {
		if !strings.HasPrefix(tool, serverPrefix) {
			return false
		}
		if name == "" && !strings.HasSuffix(pattern, "*") {
			pattern += "__*"
		}
		if isLenient {
			pattern, tool = underscored(pattern), underscored(tool)
		}
	}
	return matchText(pattern, tool)
}

func underscored(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "-", "_"), ".", "_")
}

// covers is names, and also true of the tools that read, for Read, and of those that edit, for Edit.
func (r Rule) covers(tool string, isLenient bool) bool {
	return r.names(tool, isLenient) || r.isAboutFiles() && subjectOf(r.Tool) == subjectOf(tool)
}

func (r Rule) isAboutFiles() bool { return r.Tool == "Read" || r.Tool == "Edit" }

// Concerns reports whether the rule, as a denial, could stop a call of the tool in [Set.Denies].
// Names of servers are compared leniently.
func (r Rule) Concerns(tool string) bool {
	_, hasPath := r.Path()
	switch subject := subjectOf(tool); {
	case r.covers(tool, true):
		return true
	case subject == aCommand:
		return r.Tool == "Bash" || hasPath && r.isAboutFiles()
	default:
		return subject == anEditedPath && (hasPath || r.IsWhole()) && r.Tool == "Read"
	}
}

// matchText reports whether a pattern, in which * is any text and \* a star, matches all of text.
func matchText(pattern, text string) bool {
	piece, pattern, isWild := cutStar(pattern)
	text, ok := strings.CutPrefix(text, piece)
	if !ok || !isWild {
		return ok && text == ""
	}
	for {
		if piece, pattern, isWild = cutStar(pattern); !isWild {
			return strings.HasSuffix(text, piece)
		}
		if _, text, ok = strings.Cut(text, piece); !ok {
			return false
		}
	}
}

// cutStar splits a pattern at its first wildcard. The part before it is plain text.
func cutStar(pattern string) (before, after string, found bool) {
	before, after, found = strings.Cut(pattern, "*")
	for found && strings.HasSuffix(before, `\`) {
		var more string
		more, after, found = strings.Cut(after, "*")
		before = before[:len(before)-1] + "*" + more
	}
	return before, after, found
}
