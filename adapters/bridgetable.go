package adapters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/value"
)

// Bridge describes what a host gives a hook, and the answers that it understands.
type Bridge struct {
	// Name is the built-in host whose table this is, such as "gemini-cli". A host that extends it has the same.
	// It is empty if the host's hooks cannot be bridged.
	Name string

	// Input says where the host has a canonical field of a hook's input, as in {"tool_name", "toolCall.name"}.
	// The first pair whose place is filled counts. "mcp_server" and "mcp_tool" are the parts of a server tool's name.
	Input Names
	// Words translates what a matcher is compared with on an event about no tool, as in {"startup", "new"}.
	Words Names
	// Tools has the tools that need more than [Hooks.Tools] says. The first that fits a call counts.
	Tools []BridgeTool
	// PathPrefixes are what its tools drop from the start of a path, such as "@".
	PathPrefixes []string
	// BashVariable, in the canonical host's table, is the variable that names the shell for hooks on Windows.
	BashVariable string

	ServerTool  string // the name of a server's tool in a hook's input, if it is not [Host.ServerTool]
	Underscores bool   // in that name, "-" becomes "_"
	LowerCase   bool   // in that name, the server's is in lower case
	// OtherTools and OtherServerTool are those of a host which shares this table. It ignores matchers, so none names them.
	OtherTools      []BridgeTool
	OtherServerTool string

	Answers     []BridgeAnswers // the first that has an answer for an event counts
	NoticeApart bool            // a notice is a line of its own before the answer
	OneContext  []string        // the events on which only one hook's added context reaches the model
}

// BridgeTool says how a call of a host's tool reads in canonical form.
type BridgeTool struct {
	Name string // the host's, such as "replace"
	As   string // the canonical one, such as "Edit"; empty if Split alone gives the calls
	// When has the arguments that a call must have, each with its text or "*", such as {"mode", "patch"}.
	When Names
	// Arguments translates their names, as in {"file_path", "path"}. "cwd" is the folder that the call runs in.
	Arguments Names
	Split     Split
	From      string // the argument that Split reads; "input" also stands for arguments that are one text
}

// Split is how one call of a host's tool becomes several.
type Split string

// The ways.
const (
	SplitList   Split = "list"   // one for each item, which is a value or has arguments of its own
	SplitURLs   Split = "urls"   // one for each URL in a text
	SplitPatch  Split = "patch"  // a Write or an Edit for each file of a patch
	SplitShell  Split = "shell"  // the call itself, and those of each patch that its command applies
	SplitServer Split = "server" // a call of a server's tool, with the arguments in From
)

// BridgeAnswers spells the answers that a host understands on some events. In each, the texts "{text}", "{event}"
// and "{input}" stand for the message, the canonical event and the rewritten arguments.
type BridgeAnswers struct {
	Events []string // canonical; empty means all

	Pass, Block, Ask, Allow, Halt, Rewrite, Context, Notice value.Map
}

// BridgeAnswer is one thing that a hook can say.
type BridgeAnswer int

// The answers.
const (
	AnswerPass    BridgeAnswer = iota // nothing, for a host that needs to hear so
	AnswerBlock                       // refuse a call or a prompt, give feedback after a tool, or go on after Stop
	AnswerAsk                         // ask the user, even where the host approves calls by itself
	AnswerAllow                       // do not ask the user
	AnswerHalt                        // end the turn
	AnswerRewrite                     // call the tool with other arguments
	AnswerContext                     // text for the model
	AnswerNotice                      // text for the user
)

// CountsOn reports whether the answer means anything on an event of the canonical host.
func (a BridgeAnswer) CountsOn(event string) bool {
	switch event {
	case "PreToolUse":
		return true
	case "PermissionRequest":
		return a != AnswerAsk && a != AnswerContext
	case "PostToolUse", "PostToolUseFailure", "PostToolBatch", "UserPromptSubmit", "UserPromptExpansion":
		return a == AnswerBlock || a == AnswerHalt || a == AnswerContext || a == AnswerNotice
	case "Stop", "SubagentStop", "PreCompact":
		return a == AnswerBlock || a == AnswerNotice
	case "SessionStart", "SubagentStart":
		return a == AnswerContext || a == AnswerNotice
	}
	return false
}

// Say returns an answer as the host spells it on a canonical event, or nil if it has none.
func (b Bridge) Say(event string, answer BridgeAnswer, text string) value.Map {
	return fillAnswer(b.form(event, answer), event, "{text}", value.String(text))
}

// Rewrite returns the answer that gives a call other arguments, or nil if the host has none.
func (b Bridge) Rewrite(event string, arguments value.Map) value.Map {
	return fillAnswer(b.form(event, AnswerRewrite), event, "{input}", arguments)
}

func (b Bridge) form(event string, answer BridgeAnswer) value.Map {
	for _, a := range b.Answers {
		form := [...]value.Map{a.Pass, a.Block, a.Ask, a.Allow, a.Halt, a.Rewrite, a.Context, a.Notice}[answer]
		if len(form) > 0 && (len(a.Events) == 0 || slices.Contains(a.Events, event)) {
			return form
		}
	}
	return nil
}

func fillAnswer(form value.Map, event, placeholder string, content value.Value) value.Map {
	return pick.ReplaceTexts(form, func(text string) value.Value {
		switch text {
		case placeholder:
			return content
		case "{event}":
			return value.String(event)
		}
		return value.String(text)
	})
}

// Lacks names the answers that count on a canonical event, and that the host does not understand there.
// It leaves out ask, which refuses instead, and allow, without which the host only asks as it would anyway.
func (b Bridge) Lacks(event string) []string {
	var lacks []string
	for _, known := range []struct {
		answer BridgeAnswer
		name   string
	}{
		{AnswerBlock, "blocking"},
		{AnswerHalt, "continue: false"},
		{AnswerRewrite, "updatedInput (the call is refused)"},
		{AnswerContext, "additionalContext"},
		{AnswerNotice, "systemMessage"},
	} {
		if known.answer.CountsOn(event) && b.form(event, known.answer) == nil {
			lacks = append(lacks, known.name+" on "+event)
		}
	}
	if slices.Contains(b.OneContext, event) {
		lacks = append(lacks, "additionalContext on "+event+" (if another hook gave some)")
	}
	return lacks
}

// BridgedTools pairs each canonical tool with every tool of the host that can give a call of it. Where
// [Hooks.Tools] is nil, a canonical name also stands for itself.
func (h *Host) BridgedTools() Names {
	pairs := slices.Clone(h.Hooks.Tools)
	for _, tool := range h.Hooks.Bridge.Tools {
		gives := []string{tool.As}
		switch {
		case tool.Split == SplitPatch || tool.Split == SplitShell:
			gives = append(gives, "Write", "Edit")
		case tool.As == "Agent":
			gives = append(gives, "Task") // its earlier name
		}
		for _, canonical := range gives {
			if pair := [2]string{canonical, tool.Name}; canonical != "" && !slices.Contains(pairs, pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// BridgedServerTool returns a regular expression for the host's matcher that covers a canonical one, such as
// mcp__db__drop or mcp__db__.*. It fails for another tool, and if the host's hooks see no server tools.
func (h *Host) BridgedServerTool(canonical string) (string, bool) {
	table := h.Hooks.Bridge
	rest, isServed := strings.CutPrefix(canonical, "mcp__")
	template := cmp.Or(table.ServerTool, h.ServerTool)
	if !isServed || template == "" {
		return "", false
	}
	spell := func(part string) string {
		if !pattern(`^[\w-]+$`).MatchString(part) {
			return ".*"
		} else if table.Underscores {
			return strings.ReplaceAll(part, "-", "_")
		}
		return part
	}
	server, tool, _ := strings.Cut(rest, "__")
	if table.LowerCase {
		server = strings.ToLower(server)
	}
	expression := fillServerTool(template, spell(server), spell(tool))
	for _, tool := range table.Tools {
		if tool.Split == SplitServer {
			expression += "|" + tool.Name
		}
	}
	return expression, true
}
